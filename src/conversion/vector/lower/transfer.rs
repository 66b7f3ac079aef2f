//! Transfers of one row as loads and stores, with a mask where they may leave the memref.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::strided::Strided;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::mask::masking_op;
use crate::dialects::vector::shape::{Ints, resized};
use crate::dialects::vector::transfer::{Transfer, in_bounds_attr};
use crate::ir::{DYNAMIC, OpId, Type};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::vector::{CREATE_MASK, LOAD, MASKEDLOAD, MASKEDSTORE, STORE, TransferRead};
use crate::spec::ops::{arith, memref};
use crate::spec::prelude::*;

/// Whether the transfer moves `row` to or from consecutive elements of a memref, all inside it.
fn is_consecutive(transfer: Transfer, row: Type) -> bool {
    let (base, element) = (transfer.base.ty(), transfer.base.ty().element_or_self());
    row.rank() <= 1
        && masking_op(transfer.op).is_none()
        && transfer.map.is_minor_identity_with_broadcasting()
        && base.has_unit_inner_stride()
        && (element == row || Some(element) == row.element())
        && transfer.is_in_bounds()
        && (transfer.mask.is_none() || row.rank() == 1)
}

pub fn read_as_load(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let read = Transfer::of(rewriter.op(id));
    let repeated: Ints = read.map.results.iter().filter(|result| result.as_dim().is_none()).map(|_| 1).collect();
    let (ty, padding, mask) = (read.vector.ty(), TransferRead(read.op).padding().id, read.mask.map(|mask| mask.id));
    let row = Some(resized(ty, &repeated)).filter(|&row| is_consecutive(read, row))?;
    let address = |kind| rewriter.build(kind).operand(read.base.id).group(read.indices.ids()).result(row);
    let state = match mask {
        None => address(LOAD),
        Some(mask) => address(MASKEDLOAD).operand(mask).operand(rewriter.vector_broadcast(padding, row)),
    };
    let loaded = rewriter.emit(state);
    let result = if repeated.is_empty() { loaded } else { rewriter.vector_broadcast(loaded, ty) };
    rewriter.replace(id, &[result])
}

pub fn write_as_store(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let write = Some(Transfer::of(rewriter.op(id))).filter(|&write| is_consecutive(write, write.vector.ty()))?;
    let (row, base, indices) = (write.vector.id, write.base.id, write.indices.ids());
    let state = match write.mask {
        None => rewriter.build(STORE).operands(&[row, base]).group(indices),
        Some(mask) => rewriter.build(MASKEDSTORE).operand(base).group(indices).operands(&[mask.id, row]),
    };
    rewriter.replace_with(id, state)
}

/// Masks off the lanes beyond the end of the dimension that the row runs along.
pub fn mask_what_is_outside(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let transfer = Transfer::of(rewriter.op(id));
    let (base, row) = (transfer.base.ty(), transfer.vector.ty());
    let along = transfer.map.results.first()?.as_dim()?;
    let (first, size) = (transfer.indices.at(along).id, base.dims()[along]);
    if transfer.is_in_bounds()
        || row.rank() > 1
        || masking_op(transfer.op).is_some()
        || (base.is_tensor() && size == DYNAMIC)
    {
        return None;
    }
    let (source, own_mask) = (transfer.base.id, transfer.mask.map(|mask| mask.id));
    let dimension = rewriter.index_constant(along as i64);
    let size = match base.is_tensor() {
        true => rewriter.index_constant(size),
        false => rewriter.emit_folded(rewriter.build(memref::DIM).operands(&[source, dimension])),
    };
    let room = rewriter.apply(arith::SUBI, &[size, first]);
    let inside = rewriter.apply_as(CREATE_MASK, &[room], row.with_element(Type::I1));
    let mask = own_mask.map_or(inside, |own| rewriter.apply(arith::ANDI, &[inside, own]));
    rewriter.modify(id, |ir| {
        ir.set_group(id, field::mask, &[mask]);
        ir.set_attr(id, field::in_bounds, in_bounds_attr([true]));
    });
    Some(())
}
