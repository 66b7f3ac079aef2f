//! Loads and stores of one row, and `vector.type_cast`.

use crate::conversion::arith_to_llvm::resizing;
use crate::conversion::llvm::{BuildLlvm, Descriptor, Index, Lowering, Match};
use crate::dialects::common::strided::{Strided, row_major_strides};
use crate::dialects::llvm::types::as_array;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::{count, row_length};
use crate::ir::{Attr, MlirFault, NamedAttr, OpKind, OpState, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::llvm;
use crate::spec::ops::vector::LOAD;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

/// The preferred alignment of a type, in bytes, under LLVM's default data layout.
fn preferred_alignment(ty: Type) -> i64 {
    if let Some((element, _)) = as_array(ty) {
        return preferred_alignment(element);
    }
    let bits = u64::from(ty.element_or_self().storage_width()).saturating_mul(count(ty) as u64);
    let natural = bits.div_ceil(8).next_power_of_two().min(1 << 30) as i64;
    if ty.is_integer() { natural.min(8) } else { natural }
}

/// The type that fills the room of one element of an array. A vector packs its lanes closer than that if they are
/// integers of an odd width, such as `i1`.
fn padded(element: Type) -> Type {
    element
        .width()
        .filter(|_| element.is_integer())
        .map_or(element, |width| Type::int(width.max(8).next_power_of_two()))
}

/// What the loads and stores have in common.
struct Access {
    memref: Type,
    /// The converted type of what is read or written, and the type that it has in memory.
    row: Type,
    stored: Type,
    address: ValueId,
    alignment: i64,
}

impl Access {
    fn emit(rewriter: &mut Rewriter, matched: &Match, indices: FieldName) -> Option<Access> {
        let (op, cx) = (rewriter.op(matched.op), matched.cx);
        let memref = Some(op.type_of(field::base)).filter(|base| base.is_memref())?;
        let vector = op.results().first().unwrap_or_else(|| op.operand_named(field::valueToStore)).ty();
        let (row, element) = (cx.convert(vector).filter(|_| vector.rank() <= 1)?, cx.element_type(memref)?);
        let stored = if element.is_integer() { row.with_element(padded(element)) } else { row };
        let aligned = if cx.options.vector_alignment { stored } else { element };
        let alignment = op.int(field::alignment).unwrap_or_else(|| preferred_alignment(aligned));
        let address =
            Descriptor(matched.operand(field::base)).element(rewriter, cx, memref, matched.group(indices), false)?;
        Some(Access { memref, row, stored, address, alignment })
    }

    /// The operand that is stored, or that fills the lanes that are not loaded, as it is in memory.
    fn data(&self, rewriter: &mut Rewriter, matched: &Match, name: FieldName) -> ValueId {
        let value = matched.operand(name);
        if self.stored == self.row { value } else { rewriter.apply_as(llvm::ZEXT, &[value], self.stored) }
    }

    /// The state of one of a pair of masked intrinsics: the load, or the store.
    fn masked(
        &self,
        rewriter: &mut Rewriter,
        matched: &Match,
        [load, store]: [OpKind; 2],
        address: ValueId,
    ) -> OpState {
        let mask = matched.operand(field::mask);
        if rewriter.op(matched.op).results().is_empty() {
            let value = self.data(rewriter, matched, field::valueToStore);
            return rewriter.build(store).operands(&[value, address, mask]);
        }
        let others = self.data(rewriter, matched, field::pass_thru);
        rewriter.build(load).operands(&[address, mask, others]).result(self.stored)
    }

    fn finish(&self, rewriter: &mut Rewriter, matched: &Match, state: OpState) -> Matched {
        if self.stored == self.row || state.result_types.is_empty() {
            return rewriter.replace_with(matched.op, state);
        }
        let loaded = rewriter.emit(state);
        rewriter.replace_with(matched.op, rewriter.build(llvm::TRUNC).operand(loaded).result(self.row))
    }

    /// Reads or writes the elements at these distances along the last dimension.
    fn at_offsets(&self, rewriter: &mut Rewriter, matched: &Match, mut offsets: ValueId) -> Matched {
        if !self.memref.has_unit_inner_stride() {
            let wide = self.row.with_element(matched.cx.index);
            if let Some(cast) = resizing(rewriter.ty(offsets).element_or_self(), matched.cx.index, true) {
                offsets = rewriter.apply_as(cast, &[offsets], wide);
            }
            let stride = Descriptor(matched.operand(field::base)).stride(rewriter, self.memref.rank() - 1);
            let strides = rewriter.vector_broadcast(stride, wide);
            offsets = rewriter.apply(llvm::MUL, &[offsets, strides]);
        }
        let mut addresses =
            rewriter.llvm_gep_state(self.address, matched.cx.element_type(self.memref)?, &[Index::Value(offsets)]);
        addresses.result_types[0] = self.row.with_element(rewriter.ty(self.address));
        let addresses = rewriter.emit(addresses);
        let state = self.masked(rewriter, matched, [llvm::INTR_MASKED_GATHER, llvm::INTR_MASKED_SCATTER], addresses);
        self.finish(rewriter, matched, state.attr(field::alignment, Attr::i32(self.alignment)))
    }
}

pub fn plain(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let access = Access::emit(rewriter, matched, field::indices)?;
    let state = if matched.def.kind == LOAD {
        rewriter.build(llvm::LOAD).operand(access.address).result(access.stored)
    } else {
        let value = access.data(rewriter, matched, field::valueToStore);
        rewriter.build(llvm::STORE).operands(&[value, access.address])
    };
    let state = state.attr(field::alignment, Attr::i64(access.alignment));
    access.finish(rewriter, matched, state.flag(field::nontemporal, rewriter.op(matched.op).flag(field::nontemporal)))
}

pub fn masked(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let access = Access::emit(rewriter, matched, field::indices)?;
    if !access.memref.has_unit_inner_stride() {
        // A stated alignment is that of the first element alone.
        let alignment = access.alignment.min(preferred_alignment(access.stored.element_or_self()));
        let lanes = rewriter.apply_as(llvm::INTR_STEPVECTOR, &[], access.row.with_element(matched.cx.index));
        return Access { alignment, ..access }.at_offsets(rewriter, matched, lanes);
    }
    let state = access.masked(rewriter, matched, [llvm::INTR_MASKED_LOAD, llvm::INTR_MASKED_STORE], access.address);
    access.finish(rewriter, matched, state.attr(field::alignment, Attr::i32(access.alignment)))
}

pub fn scattered(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    if rewriter.ir.settings.keeps(MlirFault::Strides)
        && !rewriter.op(matched.op).type_of(field::base).has_unit_inner_stride()
    {
        return None;
    }
    Access::emit(rewriter, matched, field::offsets)?.at_offsets(rewriter, matched, matched.operand(field::indices))
}

pub fn compressed(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let access = Access::emit(rewriter, matched, field::indices)?;
    if !access.memref.has_unit_inner_stride() {
        return rewriter.fail(rewriter.op(matched.op).error("can be lowered only for a memref whose last stride is 1"));
    }
    let state = access.masked(
        rewriter,
        matched,
        [llvm::INTR_MASKED_EXPANDLOAD, llvm::INTR_MASKED_COMPRESSSTORE],
        access.address,
    );
    let aligned =
        rewriter.op(matched.op).attr(field::alignment).filter(|bytes| bytes.as_i64() != Some(1)).map(|bytes| {
            let align = [NamedAttr::new("llvm.align", bytes)];
            let attrs_of = |&operand: &ValueId| Attr::dictionary(if operand == access.address { &align } else { &[] });
            Attr::array(&state.operands.iter().map(attrs_of).collect::<Vec<_>>())
        });
    access.finish(rewriter, matched, state.attr(field::arg_attrs, aligned))
}

/// Whether vectors lie in memory as the same elements in an array do. LLVM pads each row to a power of two of bytes.
fn has_layout_of_elements(memref: Type, cx: &Lowering) -> bool {
    let vector = memref.element_or_self();
    let is_one_row = count(vector) == row_length(vector) && memref.element_count() == Some(1);
    cx.element_type(vector).is_some_and(|element| padded(element) == element)
        && (is_one_row || (row_length(vector) as u64).is_power_of_two())
}

pub fn type_cast(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, cx) = (rewriter.op(matched.op), matched.cx);
    let (source, result) = (Descriptor(matched.operands[0]), op.result(0).ty());
    op.operand(0).ty().has_unit_inner_stride().then_some(())?;
    if !op.operand(0).ty().element_or_self().is_vector() && !has_layout_of_elements(result, cx) {
        let error = op.error("cannot be lowered: the rows of these vectors are packed or padded otherwise than the elements of the memref");
        return rewriter.fail(error.with_help("use vector.transfer_read or vector.transfer_write"));
    }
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
