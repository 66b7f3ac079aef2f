//! Calls into the vendor's sparse library. Matrices with 2:4 sparsity, and the dense ones that meet them, go to
//! cuSPARSELt, whose handles live on the stack.

use super::{call, call_returning, on_stream};
use crate::conversion::llvm::{Descriptor, Index, LlvmPattern, Match};
use crate::dialects::llvm::types;
use crate::ir::{Attr, Op, OpKind, Type, TypeKind, Value, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{gpu, llvm};

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::when(|def| CALLS.iter().any(|row| row.0 == def.kind), plain_call),
    LlvmPattern::on(&[gpu::CREATE_2TO4_SPMAT], |rewriter, matched| {
        on_stack(rewriter, matched, "mgpuCusparseLtCreate2To4SpMat", 44104, &["rows", "cols"])
    }),
    LlvmPattern::on(&[gpu::CREATE_DN_TENSOR], |rewriter, matched| {
        (matched.group("dims").len() == 2)
            .then(|| on_stack(rewriter, matched, "mgpuCreateCuSparseLtDnMat", 11032, &["dims"]))?
    }),
    LlvmPattern::on(&[gpu::SPMM_BUFFER_SIZE], structured_buffer_sizes),
    LlvmPattern::on(&[gpu::SPMAT_GET_SIZE], matrix_size),
];

/// An op, when the row applies, its function, the arguments before the stream, and those of them that are made first.
///
/// An argument is an operand group (a memref stands for its pointer), a mode, `computeType`, or `index:` or `data:`
/// and a memref, for the library's code of its element type.
type Row = (OpKind, fn(Op) -> bool, &'static str, &'static str, &'static str);

const ALWAYS: fn(Op) -> bool = |_| true;

#[rustfmt::skip]
static CALLS: [Row; 24] = [
    (gpu::CREATE_DN_TENSOR, |op| rank(op.result(0)) == 1, "mgpuCreateDnVec", "dims memref data:memref", ""),
    (gpu::CREATE_DN_TENSOR, |op| rank(op.result(0)) == 2 && !meets_2to4(op.result(0)), "mgpuCreateDnMat", "dims memref data:memref", ""),
    (gpu::DESTROY_DN_TENSOR, |op| rank(op.operand_named("dnTensor")) == 1, "mgpuDestroyDnVec", "dnTensor", ""),
    (gpu::DESTROY_DN_TENSOR, |op| meets_2to4(op.operand_named("dnTensor")), "mgpuDestroyCuSparseLtDnMat", "dnTensor", ""),
    (gpu::DESTROY_DN_TENSOR, |op| rank(op.operand_named("dnTensor")) == 2, "mgpuDestroyDnMat", "dnTensor", ""),
    (gpu::CREATE_COO, ALWAYS, "mgpuCreateCoo", "rows cols nnz rowIdxs colIdxs values index:colIdxs data:values", ""),
    (gpu::CREATE_COO_AOS, ALWAYS, "mgpuCreateCooAoS", "rows cols nnz idxs values index:idxs data:values", ""),
    (gpu::CREATE_CSR, ALWAYS, "mgpuCreateCsr", "rows cols nnz rowPos colIdxs values index:rowPos index:colIdxs data:values", ""),
    (gpu::CREATE_CSC, ALWAYS, "mgpuCreateCsc", "rows cols nnz colPos rowIdxs values index:colPos index:rowIdxs data:values", ""),
    (gpu::CREATE_BSR, ALWAYS, "mgpuCreateBsr",
        "brows bcols bnnz rBlockSize cBlockSize bRowPos bColIdxs values index:bRowPos index:bColIdxs data:values", ""),
    (gpu::DESTROY_SP_MAT, |op| is_2to4(op, "spmat"), "mgpuDestroyCuSparseLtSpMat", "spmat", ""),
    (gpu::DESTROY_SP_MAT, ALWAYS, "mgpuDestroySpMat", "spmat", ""),
    (gpu::SET_CSR_POINTERS, ALWAYS, "mgpuSetCsrPointers", "spmat positions coordinates values", ""),
    (gpu::SPMV_BUFFER_SIZE, ALWAYS, "mgpuSpMVBufferSize", "modeA spmatA dnX dnY computeType", ""),
    (gpu::SPMV, ALWAYS, "mgpuSpMV", "modeA spmatA dnX dnY computeType buffer", ""),
    (gpu::SPMM_BUFFER_SIZE, |op| !is_2to4(op, "spmatA"), "mgpuSpMMBufferSize", "modeA modeB spmatA dnmatB dnmatC computeType", ""),
    (gpu::SPMM, |op| is_2to4(op, "spmatA"), "mgpuCuSparseLtSpMM", "spmatA dnmatB dnmatC buffers", "modeA modeB computeType"),
    (gpu::SPMM, |op| op.group("buffers").len() == 1, "mgpuSpMM", "modeA modeB spmatA dnmatB dnmatC computeType buffers", ""),
    (gpu::SDDMM_BUFFER_SIZE, ALWAYS, "mgpuSDDMMBufferSize", "modeA modeB dnmatA dnmatB spmatC computeType", ""),
    (gpu::SDDMM, ALWAYS, "mgpuSDDMM", "modeA modeB dnmatA dnmatB spmatC computeType buffer", "computeType"),
    (gpu::SPGEMM_CREATE_DESCR, ALWAYS, "mgpuSpGEMMCreateDescr", "", ""),
    (gpu::SPGEMM_DESTROY_DESCR, ALWAYS, "mgpuSpGEMMDestroyDescr", "desc", ""),
    (gpu::SPGEMM_COPY, ALWAYS, "mgpuSpGEMMCopy", "desc modeA modeB spmatA spmatB spmatC computeType", "computeType"),
    (gpu::SPGEMM_WORK_ESTIMATION_OR_COMPUTE, ALWAYS, "mgpuSpGEMMCompute",
        "desc modeA modeB spmatA spmatB spmatC computeType bufferSz buffer", "computeType"),
];

/// Each element type with its `cudaDataType_t`, and that of a complex number of it.
const DATA_TYPES: [(Type, i64, i64); 7] = [
    (Type::F32, 0, 4),
    (Type::F64, 1, 5),
    (Type::F16, 2, 6),
    (Type::I8, 3, 7),
    (Type::I32, 10, 11),
    (Type::BF16, 14, 15),
    (Type::I16, 20, 21),
];

fn data_type_code(ty: Type) -> Option<i64> {
    let part = if let TypeKind::Complex(part) = ty.kind() { part } else { ty };
    let part = if part.is_integer() { Type::int(part.storage_width()) } else { part };
    let &(_, real, complex) = DATA_TYPES.iter().find(|row| row.0 == part)?;
    Some(if matches!(ty.kind(), TypeKind::Complex(_)) { complex } else { real })
}

/// A `cusparseIndexType_t`.
fn index_type_code(ty: Type) -> i64 {
    match ty.width().filter(|_| ty.is_integer()) {
        Some(16) => 1,
        Some(32) => 2,
        _ => 3,
    }
}

/// 0 where the handle's origin is not known.
fn rank(dense: Value) -> usize {
    dense.defined_by(gpu::CREATE_DN_TENSOR).map_or(0, |op| op.group("dims").len())
}

fn is_2to4(op: Op, operand: &str) -> bool {
    op.operand_named(operand).defined_by(gpu::CREATE_2TO4_SPMAT).is_some()
}

fn meets_2to4(dense: Value) -> bool {
    dense.users().any(|user| user.is(gpu::SPMM) && is_2to4(user, "spmatA"))
}

fn argument(rewriter: &mut Rewriter, matched: &Match, name: &str) -> Option<Vec<ValueId>> {
    let view = rewriter.op(matched.op);
    let code = match name.split_once(':') {
        Some(("index", memref)) => index_type_code(view.type_of(memref).element()?),
        Some((_, memref)) => data_type_code(view.type_of(memref).element()?)?,
        None if name == "computeType" => data_type_code(view.type_attr(name)?)?,
        None if matched.def.slot(name).is_some() => view.enum_value(name)?,
        None if view.group(name).any(|value| value.ty().is_memref()) => {
            return Some(matched.group(name).iter().map(|&memref| Descriptor(memref).allocated(rewriter)).collect());
        }
        None => return Some(matched.group(name).to_vec()),
    };
    Some(vec![rewriter.llvm_int(Type::I32, code)])
}

fn arguments<'a>(
    rewriter: &mut Rewriter,
    matched: &Match,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<Vec<ValueId>> {
    Some(names.into_iter().map(|name| argument(rewriter, matched, name)).collect::<Option<Vec<_>>>()?.concat())
}

fn plain_call(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let view = rewriter.op(matched.op);
    let &(_, _, function, names, early) = CALLS.iter().find(|row| view.is(row.0) && row.1(view))?;
    let function =
        if view.enum_case("kind") == Some("WORK_ESTIMATION") { "mgpuSpGEMMWorkEstimation" } else { function };
    let value = view.results().next().filter(|&first| Some(first) != view.optional("asyncToken"));
    let result = value.map_or(Some(types::void()), |value| matched.cx.convert(value.ty()))?;
    on_stream(rewriter, matched, |rewriter, stream| {
        let made = early.split_whitespace().map(|name| Some((name, argument(rewriter, matched, name)?)));
        let made: Vec<_> = made.collect::<Option<_>>()?;
        let mut values = Vec::new();
        for name in names.split_whitespace() {
            let known = made.iter().find(|(other, _)| *other == name).map(|(_, values)| values.clone());
            values.extend(known.or_else(|| argument(rewriter, matched, name))?);
        }
        values.push(stream);
        Some(Vec::from_iter(call_returning(rewriter, function, &values, result)?))
    })
}

fn stack_array(rewriter: &mut Rewriter, matched: &Match, element: Type, length: i64) -> ValueId {
    let length = rewriter.llvm_index(matched.cx.index, length);
    let state = rewriter.build(llvm::ALLOCA).operand(length).attr("elem_type", Attr::of_type(element));
    rewriter.emit(state.attr("alignment", Attr::i64(16)).result(types::ptr(0)))
}

fn slot(rewriter: &mut Rewriter, matched: &Match, array: ValueId, index: i64) -> ValueId {
    let index = rewriter.llvm_index(matched.cx.index, index);
    rewriter.llvm_gep(array, types::ptr(0), &[Index::Value(index)])
}

/// Creates a cuSPARSELt handle, of the size in bytes that the runtime insists on.
fn on_stack(rewriter: &mut Rewriter, matched: &Match, function: &str, bytes: i64, sizes: &[&str]) -> Matched {
    on_stream(rewriter, matched, |rewriter, stream| {
        let described = arguments(rewriter, matched, sizes.iter().copied().chain(["memref", "data:memref"]))?;
        let storage = stack_array(rewriter, matched, Type::I8, bytes);
        let handle = rewriter.apply_as(llvm::BITCAST, &[storage], types::ptr(0));
        call(rewriter, function, &[vec![handle], described, vec![stream]].concat()).map(|()| vec![handle])
    })
}

fn structured_buffer_sizes(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let view = rewriter.op(matched.op);
    let pruning = view.operand_named("spmatA").defined_by(gpu::CREATE_2TO4_SPMAT)?.enum_value("pruneFlag")?;
    let precision = [Type::F16, Type::I32].iter().position(|&ty| Some(ty) == view.type_attr("computeType"))?;
    on_stream(rewriter, matched, |rewriter, stream| {
        let operands = arguments(rewriter, matched, ["modeA", "modeB", "spmatA", "dnmatB", "dnmatC"])?;
        let [pruning, precision] = [pruning, precision as i64].map(|code| rewriter.llvm_int(Type::I32, code));
        let sizes = stack_array(rewriter, matched, types::ptr(0), 3);
        let all = [vec![sizes], operands, vec![precision, pruning, stream]].concat();
        call(rewriter, "mgpuCuSparseLtSpMMBufferSize", &all)?;
        let slots = [sizes, slot(rewriter, matched, sizes, 1), slot(rewriter, matched, sizes, 2)];
        Some(slots.map(|address| rewriter.llvm_load(Type::I64, address)).into())
    })
}

fn matrix_size(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    on_stream(rewriter, matched, |rewriter, stream| {
        let sizes = stack_array(rewriter, matched, Type::I64, 3);
        let slots = [0, 1, 2].map(|index| slot(rewriter, matched, sizes, index));
        call(rewriter, "mgpuSpMatGetSize", &[&[matched.operand("spmat")], &slots[..], &[stream]].concat())?;
        Some(slots.map(|address| rewriter.llvm_load(Type::I64, address)).into())
    })
}
