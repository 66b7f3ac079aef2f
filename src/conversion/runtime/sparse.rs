//! Calls into the vendor's sparse library. Matrices with 2:4 sparsity, and the dense ones that meet them, go to
//! cuSPARSELt, whose handles live on the stack.

use super::{call, call_returning, on_stream};
use crate::conversion::llvm::{BuildLlvm, Descriptor, Index, LlvmPattern, Match};
use crate::dialects::llvm::types;
use crate::ir::{Attr, Op, OpKind, Type, TypeKind, Value, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::SpGEMMWorkEstimationOrComputeKind;
use crate::spec::ops::{gpu, llvm};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

/// An operand group (a memref stands for its pointer), a mode or `computeType`; or, with `index:` or `data:` before it,
/// a memref that stands for the library's code of its element type.
type Argument = (FieldName<'static>, Option<FieldName<'static>>);

macro_rules! arguments {
    ($($first:ident $(: $memref:ident)?)*) => { &[$((field::$first, arguments!(@ $($memref)?))),*] };
    (@ $memref:ident) => { Some(field::$memref) };
    (@) => { None };
}

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::when(|def| CALLS.iter().any(|row| row.0 == def.kind), plain_call),
    LlvmPattern::on(&[gpu::CREATE_2TO4_SPMAT], |rewriter, matched| {
        on_stack(rewriter, matched, "mgpuCusparseLtCreate2To4SpMat", 44104, arguments!(rows cols))
    }),
    LlvmPattern::on(&[gpu::CREATE_DN_TENSOR], |rewriter, matched| {
        (matched.group(field::dims).len() == 2)
            .then(|| on_stack(rewriter, matched, "mgpuCreateCuSparseLtDnMat", 11032, arguments!(dims)))?
    }),
    LlvmPattern::on(&[gpu::SPMM_BUFFER_SIZE], structured_buffer_sizes),
    LlvmPattern::on(&[gpu::SPMAT_GET_SIZE], matrix_size),
];

/// An op, when the row applies, its function, the arguments before the stream, and those of them that are made first.
type Row = (OpKind, fn(Op) -> bool, &'static str, &'static [Argument], &'static [Argument]);

const ALWAYS: fn(Op) -> bool = |_| true;

#[rustfmt::skip]
static CALLS: [Row; 24] = [
    (gpu::CREATE_DN_TENSOR, |op| rank(op.result(0)) == 1, "mgpuCreateDnVec", arguments!(dims memref data:memref), arguments!()),
    (gpu::CREATE_DN_TENSOR, |op| rank(op.result(0)) == 2 && !meets_2to4(op.result(0)), "mgpuCreateDnMat", arguments!(dims memref data:memref), arguments!()),
    (gpu::DESTROY_DN_TENSOR, |op| rank(gpu::DestroyDnTensor(op).dn_tensor()) == 1, "mgpuDestroyDnVec", arguments!(dnTensor), arguments!()),
    (gpu::DESTROY_DN_TENSOR, |op| meets_2to4(gpu::DestroyDnTensor(op).dn_tensor()), "mgpuDestroyCuSparseLtDnMat", arguments!(dnTensor), arguments!()),
    (gpu::DESTROY_DN_TENSOR, |op| rank(op.operand_named(field::dnTensor)) == 2, "mgpuDestroyDnMat", arguments!(dnTensor), arguments!()),
    (gpu::CREATE_COO, ALWAYS, "mgpuCreateCoo", arguments!(rows cols nnz rowIdxs colIdxs values index:colIdxs data:values), arguments!()),
    (gpu::CREATE_COO_AOS, ALWAYS, "mgpuCreateCooAoS", arguments!(rows cols nnz idxs values index:idxs data:values), arguments!()),
    (gpu::CREATE_CSR, ALWAYS, "mgpuCreateCsr", arguments!(rows cols nnz rowPos colIdxs values index:rowPos index:colIdxs data:values), arguments!()),
    (gpu::CREATE_CSC, ALWAYS, "mgpuCreateCsc", arguments!(rows cols nnz colPos rowIdxs values index:colPos index:rowIdxs data:values), arguments!()),
    (gpu::CREATE_BSR, ALWAYS, "mgpuCreateBsr", arguments!(brows bcols bnnz rBlockSize cBlockSize bRowPos bColIdxs values index:bRowPos index:bColIdxs data:values), arguments!()),
    (gpu::DESTROY_SP_MAT, |op| is_2to4(op, field::spmat), "mgpuDestroyCuSparseLtSpMat", arguments!(spmat), arguments!()),
    (gpu::DESTROY_SP_MAT, ALWAYS, "mgpuDestroySpMat", arguments!(spmat), arguments!()),
    (gpu::SET_CSR_POINTERS, ALWAYS, "mgpuSetCsrPointers", arguments!(spmat positions coordinates values), arguments!()),
    (gpu::SPMV_BUFFER_SIZE, ALWAYS, "mgpuSpMVBufferSize", arguments!(modeA spmatA dnX dnY computeType), arguments!()),
    (gpu::SPMV, ALWAYS, "mgpuSpMV", arguments!(modeA spmatA dnX dnY computeType buffer), arguments!()),
    (gpu::SPMM_BUFFER_SIZE, |op| !is_2to4(op, field::spmatA), "mgpuSpMMBufferSize", arguments!(modeA modeB spmatA dnmatB dnmatC computeType), arguments!()),
    (gpu::SPMM, |op| is_2to4(op, field::spmatA), "mgpuCuSparseLtSpMM", arguments!(spmatA dnmatB dnmatC buffers), arguments!(modeA modeB computeType)),
    (gpu::SPMM, |op| op.group(field::buffers).len() == 1, "mgpuSpMM", arguments!(modeA modeB spmatA dnmatB dnmatC computeType buffers), arguments!()),
    (gpu::SDDMM_BUFFER_SIZE, ALWAYS, "mgpuSDDMMBufferSize", arguments!(modeA modeB dnmatA dnmatB spmatC computeType), arguments!()),
    (gpu::SDDMM, ALWAYS, "mgpuSDDMM", arguments!(modeA modeB dnmatA dnmatB spmatC computeType buffer), arguments!(computeType)),
    (gpu::SPGEMM_CREATE_DESCR, ALWAYS, "mgpuSpGEMMCreateDescr", arguments!(), arguments!()),
    (gpu::SPGEMM_DESTROY_DESCR, ALWAYS, "mgpuSpGEMMDestroyDescr", arguments!(desc), arguments!()),
    (gpu::SPGEMM_COPY, ALWAYS, "mgpuSpGEMMCopy", arguments!(desc modeA modeB spmatA spmatB spmatC computeType), arguments!(computeType)),
    (gpu::SPGEMM_WORK_ESTIMATION_OR_COMPUTE, ALWAYS, "mgpuSpGEMMCompute", arguments!(desc modeA modeB spmatA spmatB spmatC computeType bufferSz buffer), arguments!(computeType)),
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
    dense.defined_by(gpu::CREATE_DN_TENSOR).map_or(0, |op| gpu::CreateDnTensor(op).dims().len())
}

fn is_2to4(op: Op, operand: FieldName) -> bool {
    op.operand_named(operand).defined_by(gpu::CREATE_2TO4_SPMAT).is_some()
}

fn meets_2to4(dense: Value) -> bool {
    dense.users().any(|user| user.is(gpu::SPMM) && is_2to4(user, field::spmatA))
}

fn argument(rewriter: &mut Rewriter, matched: &Match, (name, memref): Argument) -> Option<Vec<ValueId>> {
    let view = rewriter.op(matched.op);
    let code = match memref {
        Some(memref) if name == field::index => index_type_code(view.type_of(memref).element()?),
        Some(memref) => data_type_code(view.type_of(memref).element()?)?,
        None if name == field::computeType => data_type_code(view.type_attr(name)?)?,
        None if matched.def.slot(name).is_some() => view.enum_value(name)?,
        None if view.group(name).any(|value| value.ty().is_memref()) => {
            return Some(matched.group(name).iter().map(|&memref| Descriptor(memref).allocated(rewriter)).collect());
        }
        None => return Some(matched.group(name).to_vec()),
    };
    Some(vec![rewriter.llvm_int(Type::I32, code)])
}

fn arguments(rewriter: &mut Rewriter, matched: &Match, names: &[Argument]) -> Option<Vec<ValueId>> {
    Some(names.iter().map(|&name| argument(rewriter, matched, name)).collect::<Option<Vec<_>>>()?.concat())
}

fn plain_call(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let view = rewriter.op(matched.op);
    let &(_, _, function, names, early) = CALLS.iter().find(|row| view.is(row.0) && row.1(view))?;
    let function = if view.case(field::kind) == Some(SpGEMMWorkEstimationOrComputeKind::WorkEstimation) {
        "mgpuSpGEMMWorkEstimation"
    } else {
        function
    };
    let value = view.results().next().filter(|&first| Some(first) != view.optional(field::asyncToken));
    let result = value.map_or(Some(types::void()), |value| matched.cx.convert(value.ty()))?;
    on_stream(rewriter, matched, |rewriter, stream| {
        let made = early.iter().map(|&name| Some((name, argument(rewriter, matched, name)?)));
        let made: Vec<_> = made.collect::<Option<_>>()?;
        let mut values = Vec::new();
        for &name in names {
            let known = made.iter().find(|(other, _)| *other == name).map(|(_, values)| values.clone());
            values.extend(known.or_else(|| argument(rewriter, matched, name))?);
        }
        values.push(stream);
        Some(Vec::from_iter(call_returning(rewriter, function, &values, result)?))
    })
}

fn stack_array(rewriter: &mut Rewriter, matched: &Match, element: Type, length: i64) -> ValueId {
    let length = rewriter.llvm_index(matched.cx.index, length);
    let state = rewriter.build(llvm::ALLOCA).operand(length).attr(field::elem_type, Attr::of_type(element));
    rewriter.emit(state.attr(field::alignment, Attr::i64(16)).result(types::ptr(0)))
}

fn slot(rewriter: &mut Rewriter, matched: &Match, array: ValueId, index: i64) -> ValueId {
    let index = rewriter.llvm_index(matched.cx.index, index);
    rewriter.llvm_gep(array, types::ptr(0), &[Index::Value(index)])
}

/// Creates a cuSPARSELt handle, of the size in bytes that the runtime insists on.
fn on_stack(rewriter: &mut Rewriter, matched: &Match, function: &str, bytes: i64, sizes: &[Argument]) -> Matched {
    on_stream(rewriter, matched, |rewriter, stream| {
        let described = arguments(rewriter, matched, &[sizes, arguments!(memref data:memref)].concat())?;
        let storage = stack_array(rewriter, matched, Type::I8, bytes);
        let handle = rewriter.apply_as(llvm::BITCAST, &[storage], types::ptr(0));
        call(rewriter, function, &[vec![handle], described, vec![stream]].concat()).map(|()| vec![handle])
    })
}

fn structured_buffer_sizes(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let view = rewriter.op(matched.op);
    let pruning =
        gpu::SpmmBufferSize(view).spmat_a().defined_by(gpu::CREATE_2TO4_SPMAT)?.enum_value(field::pruneFlag)?;
    let precision = [Type::F16, Type::I32].iter().position(|&ty| Some(ty) == view.type_attr(field::computeType))?;
    on_stream(rewriter, matched, |rewriter, stream| {
        let operands = arguments(rewriter, matched, arguments!(modeA modeB spmatA dnmatB dnmatC))?;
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
        call(rewriter, "mgpuSpMatGetSize", &[&[matched.operand(field::spmat)], &slots[..], &[stream]].concat())?;
        Some(slots.map(|address| rewriter.llvm_load(Type::I64, address)).into())
    })
}
