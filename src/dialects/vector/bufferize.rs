//! What bufferization must know of masks and transfers.

use super::transfer::Transfer;
use crate::dialects::bufferization::buffers::{self, Buffers};
use crate::ir::{Op, OpId, Result, Value};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::ops::vector::MASK;
use crate::spec::prelude::*;

/// Whether a `vector.transfer_write` leaves nothing of its tensor.
pub fn is_overwritten(op: Op, _: usize) -> bool {
    let transfer = Transfer::of(op);
    let (tensor, lanes) = (transfer.base.ty(), transfer.vector.ty().dims());
    let written = |dim: usize| transfer.map.result_position(dim).and_then(|at| lanes.get(at).copied()).unwrap_or(1);
    tensor.has_static_shape()
        && transfer.mask.is_none()
        && !op.parent().is_some_and(|parent| parent.is(MASK))
        && transfer.indices.map(|index| index.constant_int()).all(|index| index == Some(0))
        && tensor.dims().iter().enumerate().all(|(dim, &size)| size <= written(dim))
}

/// A masked write to a buffer has no result, so the mask loses its own.
pub fn mask(rewriter: &mut Rewriter, _: &mut Buffers, id: OpId) -> Result {
    let op = rewriter.op(id);
    let Some(end) = op.body().and_then(|body| body.terminator()) else { return Ok(()) };
    let pairs = || end.operands().zip(op.results());
    let is_lost = |(yielded, result): (Value, Value)| result.ty().is_tensor() && op.region(0).defines(yielded);
    if pairs().any(is_lost) {
        return Err(op.error("body must bufferize in-place"));
    }
    let buffers: Vec<_> = pairs().map(|(yielded, result)| result.ty().is_tensor().then_some(yielded.id)).collect();
    let kept: Vec<_> = pairs().filter(|(_, result)| !result.ty().is_tensor()).map(|(yielded, _)| yielded.id).collect();
    let (end, mut state) = (end.id, rewriter.ir.state_of(id));
    state.result_types.retain(|ty| !ty.is_tensor());
    state.attributes.clear();
    rewriter.ir.set_operands(end, &kept);
    let new = rewriter.create_with_regions(state, id);
    let mut results = rewriter.op(new).results().id_list().into_iter();
    let values: Vec<_> = buffers.into_iter().filter_map(|buffer| buffer.or_else(|| results.next())).collect();
    buffers::replace(rewriter, id, &values)
}
