//! Patterns of the ops that repeat or reorder elements.

use super::become_op;
use crate::dialects::vector::reshape::{can_broadcast, interleaving, keeps_element_order};
use crate::dialects::vector::shape::{
    Dim, Ints, dims_of, has_same_count, inner_type, inverse, linearize, permuted, positions,
};
use crate::ir::{Attr, OpId, Type};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::vector::{BROADCAST, FROM_ELEMENTS, INTERLEAVE, SHAPE_CAST, Shuffle, TRANSPOSE, Transpose};
use crate::spec::prelude::*;

pub fn broadcast_of_broadcast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let source = rewriter.op(id).operand(0).defined_by(BROADCAST)?.operand(0).id;
    become_op(rewriter, id, BROADCAST, &[source])
}

pub fn shuffle_that_interleaves(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (ty, operands) = (op.operand(0).ty(), op.operands().id_list());
    let interleaves =
        ty.rank() <= 1 && ty == op.operand(1).ty() && Shuffle(op).mask().iter().copied().eq(interleaving(ty));
    interleaves.then(|| become_op(rewriter, id, INTERLEAVE, &operands))?
}

pub fn shuffle_of_scalars(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (&[pick], 0) = (Shuffle(op).mask(), op.operand(0).ty().rank()) else { return None };
    let picked = op.operand(usize::from(pick != 0)).id;
    become_op(rewriter, id, BROADCAST, &[picked])
}

pub fn shape_cast_of_broadcast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (repeated, result) = (rewriter.op(id).operand(0), rewriter.op(id).result(0).ty());
    let source = repeated.defined_by(BROADCAST)?.operand(0);
    let (source, ty, repeated) = (source.id, source.ty(), repeated.ty());
    if ty.is_vector() && has_same_count(ty, result) {
        return become_op(rewriter, id, SHAPE_CAST, &[source]);
    }
    // Each dimension that is not repeated must keep its distance between neighbours.
    let inner_part = |whole: Type, inner: usize| inner_type(whole, whole.rank() - inner);
    let mut moving = dims_of(ty).rev().enumerate().filter(|&(_, dim)| dim != Dim::UNIT);
    let is_same = can_broadcast(ty, result)
        && moving.all(|(inner, _)| has_same_count(inner_part(repeated, inner), inner_part(result, inner)));
    is_same.then(|| become_op(rewriter, id, BROADCAST, &[source]))?
}

pub fn transpose_of_shape_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let source = op.operand(0).defined_by(SHAPE_CAST).filter(|_| keeps_element_order(op))?.operand(0).id;
    become_op(rewriter, id, SHAPE_CAST, &[source])
}

pub fn transpose_of_transpose(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let first = op.operand(0).defined_by(TRANSPOSE)?;
    let both = Attr::i64_array(&permuted(Transpose(first).permutation(), Transpose(op).permutation()));
    let state = rewriter.build(TRANSPOSE).operand(first.operand(0).id).attr(field::permutation, both);
    rewriter.replace_with(id, state.result(op.result(0).ty()))
}

pub fn transpose_of_from_elements(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (scalars, back) =
        (op.operand(0).defined_by(FROM_ELEMENTS)?.operands().ids(), inverse(op.ints(field::permutation)));
    let origin = |position: Ints| scalars[linearize(&permuted(&position, &back), op.operand(0).ty().dims()) as usize];
    let elements: Vec<_> = positions(op.result(0).ty().dims()).map(origin).collect();
    become_op(rewriter, id, FROM_ELEMENTS, &elements)
}

/// The transpose only swaps neighbouring dimensions along which the broadcast repeats.
pub fn transpose_of_broadcast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, permutation) = (op.operand(0).defined_by(BROADCAST)?.operand(0), op.ints(field::permutation));
    let leading = permutation.len() - source.ty().rank();
    let mut moving = dims_of(source.ty()).zip(leading..).filter(|&(dim, _)| dim != Dim::UNIT);
    let stays = |index: usize| {
        permutation[index] == index as i64 && permutation[..index].iter().all(|&from| from < index as i64)
    };
    let is_local = moving.all(|(_, index)| stays(index)) && can_broadcast(source.ty(), op.result(0).ty());
    let source = is_local.then_some(source.id)?;
    become_op(rewriter, id, BROADCAST, &[source])
}
