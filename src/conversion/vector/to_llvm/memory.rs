//! Loads and stores of one row, and `vector.type_cast`.

use crate::conversion::llvm::{Descriptor, Index, Match};
use crate::dialects::common::strided::row_major_strides;
use crate::dialects::llvm::types::as_array;
use crate::dialects::vector::shape::count;
use crate::ir::{Attr, NamedAttr, OpState, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::llvm;
use crate::spec::ops::vector::{GATHER, LOAD, MASKEDLOAD, STORE};

/// The preferred alignment of a type, in bytes, under LLVM's default data layout.
fn preferred_alignment(ty: Type) -> i64 {
    if let Some((element, _)) = as_array(ty) {
        return preferred_alignment(element);
    }
    let bits = u64::from(ty.element_or_self().storage_width()).saturating_mul(count(ty) as u64);
    let natural = bits.div_ceil(8).next_power_of_two().min(1 << 30) as i64;
    if ty.is_integer() { natural.min(8) } else { natural }
}

/// What the loads and stores have in common.
struct Access {
    memref: Type,
    /// The converted type of what is read or written.
    row: Type,
    address: ValueId,
    alignment: i64,
}

impl Access {
    fn emit(rewriter: &mut Rewriter, matched: &Match, indices: &str) -> Option<Access> {
        let (op, cx) = (rewriter.op(matched.op), matched.cx);
        let memref = Some(op.type_of("base")).filter(|base| base.is_memref())?;
        let vector = op.results().first().unwrap_or_else(|| op.operand_named("valueToStore")).ty();
        let row = cx.convert(vector).filter(|_| vector.rank() <= 1)?;
        let aligned = if cx.options.vector_alignment { row } else { cx.element_type(memref)? };
        let alignment = op.int("alignment").unwrap_or_else(|| preferred_alignment(aligned));
        let address =
            Descriptor(matched.operand("base")).element(rewriter, cx, memref, matched.group(indices), false)?;
        Some(Access { memref, row, address, alignment })
    }
}

pub fn consecutive(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let Access { row, address, alignment, .. } = Access::emit(rewriter, matched, "indices")?;
    let op = rewriter.op(matched.op);
    let plain =
        |state: OpState| state.attr("alignment", Attr::i64(alignment)).flag("nontemporal", op.flag("nontemporal"));
    let masked = |state: OpState| state.attr("alignment", Attr::i32(alignment));
    let state = match op.kind() {
        LOAD => plain(rewriter.build(llvm::LOAD).operand(address).result(row)),
        STORE => plain(rewriter.build(llvm::STORE).operands(&[matched.operand("valueToStore"), address])),
        MASKEDLOAD => masked(masked_load(rewriter.build(llvm::INTR_MASKED_LOAD), matched, address, row)),
        _ => masked(masked_store(rewriter.build(llvm::INTR_MASKED_STORE), matched, address)),
    };
    rewriter.replace_with(matched.op, state)
}

fn masked_load(state: OpState, matched: &Match, address: ValueId, row: Type) -> OpState {
    state.operands(&[address, matched.operand("mask"), matched.operand("pass_thru")]).result(row)
}

fn masked_store(state: OpState, matched: &Match, address: ValueId) -> OpState {
    state.operands(&[matched.operand("valueToStore"), address, matched.operand("mask")])
}

pub fn scattered(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let is_gather = op.is(GATHER);
    if !op.type_of("base").has_unit_inner_stride() || (!is_gather && !op.results().is_empty()) {
        return None;
    }
    let Access { memref, row, address, alignment } = Access::emit(rewriter, matched, "offsets")?;
    let element = matched.cx.element_type(memref)?;
    let mut addresses = rewriter.llvm_gep_state(address, element, &[Index::Value(matched.operand("indices"))]);
    addresses.result_types[0] = row.with_element(rewriter.ty(address));
    let addresses = rewriter.emit(addresses);
    let state = match is_gather {
        true => masked_load(rewriter.build(llvm::INTR_MASKED_GATHER), matched, addresses, row),
        false => masked_store(rewriter.build(llvm::INTR_MASKED_SCATTER), matched, addresses),
    };
    rewriter.replace_with(matched.op, state.attr("alignment", Attr::i32(alignment)))
}

pub fn compressed(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let Access { row, address, .. } = Access::emit(rewriter, matched, "indices")?;
    let op = rewriter.op(matched.op);
    let state = match op.results().is_empty() {
        false => masked_load(rewriter.build(llvm::INTR_MASKED_EXPANDLOAD), matched, address, row),
        true => masked_store(rewriter.build(llvm::INTR_MASKED_COMPRESSSTORE), matched, address),
    };
    let aligned = op.attr("alignment").filter(|bytes| bytes.as_i64() != Some(1)).map(|bytes| {
        let align = [NamedAttr::new("llvm.align", bytes)];
        let attrs_of = |&operand: &ValueId| Attr::dictionary(if operand == address { &align } else { &[] });
        Attr::array(&state.operands.iter().map(attrs_of).collect::<Vec<_>>())
    });
    rewriter.replace_with(matched.op, state.attr("arg_attrs", aligned))
}

pub fn type_cast(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, cx) = (rewriter.op(matched.op), matched.cx);
    let (source, result) = (Descriptor(matched.operands[0]), op.result(0).ty());
    op.operand(0).ty().has_unit_inner_stride().then_some(())?;
    let mut view = Descriptor::poison(rewriter, cx, result)?;
    let allocated = source.allocated(rewriter);
    view.set_allocated(rewriter, allocated);
    let aligned = source.aligned(rewriter);
    view.set_aligned(rewriter, aligned);
    let offset = rewriter.llvm_index(cx.index, 0);
    view.set_offset(rewriter, offset);
    for (dim, (&size, stride)) in result.dims().iter().zip(row_major_strides(result.dims())).enumerate() {
        let size = rewriter.llvm_index(cx.index, size);
        view.set_size(rewriter, dim, size);
        let stride = rewriter.llvm_index(cx.index, stride);
        view.set_stride(rewriter, dim, stride);
    }
    rewriter.replace(matched.op, &[view.0])
}
