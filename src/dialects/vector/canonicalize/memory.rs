//! Patterns of the loads, stores and transfers.

use super::become_op;
use crate::dialects::common::strided::Strided;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::constants::uniform_mask;
use crate::dialects::vector::mask::masking_op;
use crate::dialects::vector::shape::{Ints, inverse, transposed};
use crate::dialects::vector::transfer::Transfer;
use crate::ir::{Attr, OpId, Value};
use crate::rewrite::{ConstantValue, MOST_LOOKS, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::vector::{
    COMPRESSSTORE, GATHER, Gather, LOAD, MASKEDLOAD, MASKEDSTORE, Maskedload, SCATTER, STEP, STORE, TRANSFER_WRITE,
};
use crate::spec::prelude::*;

pub fn under_uniform_mask(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (&vector, address) = op.operands().ids().split_last()?;
    let address = address[..address.len() - 1].to_vec();
    match (uniform_mask(op.operand_named(field::mask)).filter(|_| masking_op(op).is_none())?, op.kind()) {
        (false, _) if op.results().is_empty() => rewriter.erase(id),
        (false, SCATTER) => rewriter.replace(id, &address[..1]),
        (false, _) => rewriter.replace(id, &[vector]),
        (true, GATHER | SCATTER) => None,
        (true, _) if !Maskedload(op).base().ty().has_unit_inner_stride() => None,
        (true, MASKEDSTORE | COMPRESSSTORE) => become_op(rewriter, id, STORE, &[&[vector], &address[..]].concat()),
        (true, _) => become_op(rewriter, id, LOAD, &address),
    }
}

fn counts_from_zero(offsets: Value) -> bool {
    let dense = offsets.constant().and_then(Attr::as_dense);
    let counts = dense.is_some_and(|dense| dense.values().zip(0..).all(|(offset, lane)| offset.as_u64() == Some(lane)));
    offsets.ty().rank() == 1 && !offsets.ty().is_scalable() && (counts || offsets.defined_by(STEP).is_some())
}

pub fn at_consecutive_offsets(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    if !op.operand(0).ty().is_memref() || masking_op(op).is_some() || !counts_from_zero(Gather(op).indices()) {
        return None;
    }
    let (kind, mut operands) = (if op.is(GATHER) { MASKEDLOAD } else { MASKEDSTORE }, op.operands().id_list());
    operands.remove(op.group_range(field::indices).start);
    become_op(rewriter, id, kind, &operands)
}

/// A read of just what was written to a tensor, perhaps repeated or in another order.
pub fn read_of_written_vector(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let read = Transfer::of(rewriter.op(id));
    let write = Transfer::of(read.base.defined_by(TRANSFER_WRITE)?);
    let is_plain = |transfer: Transfer| {
        let is_unmasked = transfer.mask.is_none() && masking_op(transfer.op).is_none();
        is_unmasked && transfer.is_in_bounds() && transfer.vector.ty().element() == transfer.base.ty().element()
    };
    let length =
        |transfer: Transfer, along| transfer.map.result_position(along).map_or(1, |at| transfer.vector.ty().dims()[at]);
    let same_box = (0..read.map.dims).all(|along| length(read, along) == length(write, along));
    if !is_plain(read) || !is_plain(write) || read.indices.ids() != write.indices.ids() || !same_box {
        return None;
    }
    // Where in the result each dimension of the broadcast goes: first those that repeat, then the written ones.
    let written = write.map.results.iter().map(|along| Some(read.map.result_position(along.as_dim()?)? as i64));
    let written: Ints = written.collect::<Option<_>>()?;
    let repeated = (0..read.map.results.len() as i64).filter(|index| !written.contains(index));
    let places: Ints = repeated.chain(written.iter().copied()).collect();
    let repeated = rewriter.vector_broadcast(write.vector.id, transposed(read.vector.ty(), &places));
    let result = rewriter.vector_transpose(repeated, &inverse(&places));
    rewriter.replace(id, &[result])
}

/// Takes a write that is overwritten whole out of a chain of writes to a tensor.
pub fn write_over_earlier_write(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let write = Some(Transfer::of(rewriter.op(id))).filter(|write| masking_op(write.op).is_none())?;
    let mut later = write;
    for _ in 0..MOST_LOOKS {
        let earlier = Transfer::of(later.base.defined_by(TRANSFER_WRITE).filter(|earlier| earlier.id != id)?);
        if earlier.has_same_place(write) && earlier.mask == write.mask {
            let (later, base) = (later.op.id, earlier.base.id);
            rewriter.modify(later, |ir| ir.set_operand(later, 1, base));
            return Some(());
        }
        later = (earlier.is_apart_from(write) && later.base.has_one_use()).then_some(earlier)?;
    }
    None
}
