//! Canonicalization patterns of the memref ops.

mod allocation;
pub mod regrouping;
pub mod views;

use super::fold::more_static_source;
use super::view_types::{collapsed, group_size};
use crate::ir::{OpId, OpState, Place};
use crate::rewrite::{Matched, Pattern, Rewriter};
use crate::spec::ops::arith;
use crate::spec::ops::memref::*;
use crate::spec::prelude::*;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[ALLOC, ALLOCA, VIEW], allocation::state_constant_sizes),
    Pattern::on(&[ALLOC, ALLOCA, REALLOC], allocation::erase_unread),
    Pattern::on(&[ALLOCA_SCOPE], allocation::inline_scope),
    Pattern::on(&[ALLOCA_SCOPE], allocation::hoist_out_of_scope),
    Pattern::on(&[COPY], erase_idle_copy),
    Pattern::on(&[DIM], load_dim_of_reshape),
    Pattern::on(&[VIEW], views::view_allocation_directly),
    Pattern::on(&[REINTERPRET_CAST], views::skip_metadata),
    Pattern::on(&[REINTERPRET_CAST], views::state_constant_layout),
    Pattern::on(&[SUBVIEW], views::state_constant_slice),
    Pattern::on(&[SUBVIEW], views::slice_before_cast),
    Pattern::on(&[SUBVIEW], views::drop_whole_slice),
    Pattern::on(&[EXPAND_SHAPE, COLLAPSE_SHAPE], regrouping::merge_alike),
    Pattern::on(&[EXPAND_SHAPE], regrouping::expand_collapsed),
    Pattern::on(&[EXPAND_SHAPE], regrouping::expand_before_cast),
    Pattern::on(&[COLLAPSE_SHAPE], regrouping::collapse_expanded),
    Pattern::on(&[COLLAPSE_SHAPE], |rewriter, id| {
        regrouping::collapse_before_cast(rewriter, id, more_static_source, |ty, groups| {
            collapsed(ty, &groups.iter().map(|group| group_size(ty.dims(), group)).collect::<Vec<_>>(), groups)
        })
    }),
];

/// Replaces an op with a new one, whose result is cast to the old type.
fn replace_through_cast(rewriter: &mut Rewriter, id: OpId, state: OpState) -> Matched {
    let (value, ty) = (rewriter.emit(state), rewriter.op(id).result(0).ty());
    rewriter.replace_with(id, rewriter.build(CAST).operand(value).result(ty))
}

fn erase_idle_copy(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let is_idle = op.operand(0) == op.operand(1) || op.operands().types().any(|ty| ty.dims().contains(&0));
    is_idle.then(|| rewriter.erase(id))?
}

/// A size of a reshaped memref is read from the shape right after the reshape, before anything can change it.
fn load_dim_of_reshape(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (reshape, index) = (op.operand(0).defined_by(RESHAPE)?, op.operand(1));
    let is_available = if index.block() == reshape.block() {
        index.defining_op().is_none_or(|definition| !reshape.is_before(definition))
    } else {
        let (outer, inner) = (index.region()?, reshape.parent_region()?);
        op.block() == reshape.block() || (outer != inner && outer.contains(inner))
    };
    let (shape, index, ty) = is_available.then(|| (reshape.operand(1).id, index.id, op.result(0).ty()))?;
    rewriter.set_place(Place::After(reshape.id));
    let mut size = rewriter.apply(LOAD, &[shape, index]);
    if rewriter.ty(size) != ty {
        size = rewriter.apply_as(arith::INDEX_CAST, &[size], ty);
    }
    rewriter.replace(id, &[size])
}
