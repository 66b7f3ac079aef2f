//! Patterns of `tensor.pad`.

use crate::dialects::affine::folded_apply;
use crate::dialects::common::mixed::{self, Mixed, WithMixedLists};
use crate::dialects::memref::Slice;
use crate::dialects::memref::canonicalize::views::fold_constants;
use crate::dialects::memref::fold::all_are;
use crate::dialects::tensor::build::{Amounts, amounts, uniform_value};
use crate::dialects::tensor::casts::{precise_source, replace_through_cast};
use crate::dialects::tensor::shapes::{self, common_size, reshaped};
use crate::dialects::tensor::verify::{can_cast, refines};
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, Op, OpId, OpState, Type, ValueId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::tensor::*;
use crate::spec::prelude::*;

/// The type of a padded `source`, with the sizes that the op states as well. `None` if they contradict it.
fn padded_type(op: Op, source: Type, [low, high]: &Amounts) -> Option<Type> {
    let (inferred, stated) =
        (shapes::padded(source.dims(), &mixed::stored(low), &mixed::stored(high)), op.result(0).ty());
    let size = |(&size, &stated)| common_size(size, stated).filter(|&size| size >= 0 || size == DYNAMIC);
    Some(reshaped(stated, &inferred.iter().zip(stated.dims()).map(size).collect::<Option<Vec<_>>>()?))
}

/// A pad that takes over the body and the other attributes of an old one.
fn pad_like(rewriter: &mut Rewriter, old: OpId, source: ValueId, [low, high]: &Amounts, ty: Type) -> OpState {
    let region = rewriter.ir.new_region();
    rewriter.inline_region(rewriter.op(old).region(0).id, region, None);
    let (old, state) = (rewriter.op(old), rewriter.build(PAD).operand(source).region(region).result(ty));
    let state = state.mixed(field::static_low, low).mixed(field::static_high, high);
    state.flag(field::nofold, old.flag(field::nofold)).attrs(old.discardable_attrs().iter().copied())
}

fn foldable(op: Op<'_>) -> Option<Op<'_>> {
    (op.is(PAD) && !op.flag(field::nofold)).then_some(op)
}

pub fn drop_empty_padding(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = foldable(rewriter.op(id)).filter(|&op| amounts(op).iter().all(|list| all_are(op, list, 0)))?;
    let (source, ty) = (op.operand(0), op.result(0).ty());
    let source = can_cast(source.ty(), ty).then_some(source.id)?;
    rewriter.replace_with(id, rewriter.build(CAST).operand(source).result(ty))
}

pub fn pad_before_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, amounts) = (precise_source(op.operand(0))?, amounts(op));
    let (source, ty) = (source.id, padded_type(op, source.ty(), &amounts)?);
    let state = pad_like(rewriter, id, source, &amounts, ty);
    replace_through_cast(rewriter, id, state)
}

pub fn absorb_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let padded = Some(op.result(0)).filter(|padded| padded.has_one_use())?;
    let cast = padded.users().find(|user| user.is(CAST) && refines(user.result(0).ty(), padded.ty()))?;
    let (source, amounts, cast, ty) = (op.operand(0).id, amounts(op), cast.id, cast.result(0).ty());
    let state = pad_like(rewriter, id, source, &amounts, ty);
    rewriter.replace_with(cast, state);
    rewriter.erase(id)
}

pub fn state_constant_amounts(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, mut amounts) = (op.operand(0), amounts(op));
    amounts.iter_mut().for_each(|list| _ = fold_constants(op.ir, list, true));
    let (source, ty) = (source.id, padded_type(op, source.ty(), &amounts).filter(|&ty| ty != op.result(0).ty())?);
    let state = pad_like(rewriter, id, source, &amounts, ty);
    replace_through_cast(rewriter, id, state)
}

pub fn merge_consecutive(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = foldable(rewriter.op(id))?;
    let inner = foldable(op.operand(0).defining_op()?).filter(|&inner| inner != op)?;
    (uniform_value(op)? == uniform_value(inner)?).then_some(())?;
    let (source, stated) = (inner.operand(0), op.result(0).ty());
    let (source, from, [mut sums, added]) = (source.id, source.ty(), [op, inner].map(amounts));
    let sum = AffineMap::new(2, 0, [AffineExpr::dim(0) + AffineExpr::dim(1)]);
    for (sums, added) in sums.iter_mut().zip(added).rev() {
        sums.iter_mut().zip(added).for_each(|(own, added)| *own = folded_apply(rewriter, sum, &[*own, added]));
    }
    // Amounts that were constants are numbers now, and the type must state the sizes that follow from them.
    let inferred = shapes::padded(from.dims(), &mixed::stored(&sums[0]), &mixed::stored(&sums[1]));
    let ty = padded_type(rewriter.op(id), from, &sums).unwrap_or_else(|| reshaped(stated, &inferred));
    let state = pad_like(rewriter, id, source, &sums, ty);
    replace_through_cast(rewriter, id, state)
}

/// The slice that a pad extends at the end only, if it has unit strides and drops no dimension.
fn padded_slice(pad: Op<'_>) -> Option<Op<'_>> {
    let extract = pad.operand(0).defined_by(EXTRACT_SLICE).filter(|_| all_are(pad, &amounts(pad)[0], 0))?;
    let keeps_rank = extract.operand(0).ty().rank() == extract.result(0).ty().rank();
    (keeps_rank && all_are(pad, &Slice::of(extract).strides, 1)).then_some(extract)
}

/// Slicing and padding some dimensions, and then the others, is one slice and one pad.
pub fn merge_across_slice(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let later = padded_slice(op)?;
    let first = foldable(later.operand(0).defining_op()?).filter(|&first| first != op)?;
    let earlier = padded_slice(first)?;
    (uniform_value(op)?.constant()? == uniform_value(first)?.constant()?).then_some(())?;
    let (mut slice, outer, mut merged, [_, first_high]) =
        (Slice::of(later), Slice::of(earlier), amounts(op), amounts(first));
    let is_zero = |entry: Mixed| entry.constant(op.ir) == Some(0);
    for (dim, &padded_size) in first.result(0).ty().dims().iter().enumerate() {
        let (is_padded, was_padded) = (!is_zero(merged[1][dim]), !is_zero(first_high[dim]));
        if !is_padded && is_zero(slice.offsets[dim]) {
            slice.offsets[dim] = outer.offsets[dim];
        } else if was_padded || !is_zero(outer.offsets[dim]) {
            return None;
        }
        if was_padded {
            (slice.sizes[dim].constant(op.ir)? == padded_size).then_some(())?;
            (slice.sizes[dim], merged[1][dim]) = (outer.sizes[dim], first_high[dim]);
        }
    }
    let source = Some(earlier.operand(0)).filter(|source| slice.fits(source.ty()))?;
    let part = reshaped(source.ty(), &mixed::stored(&slice.sizes));
    let ty = padded_type(op, part, &merged)?;
    let part = rewriter.emit(slice.add_to(rewriter.build(EXTRACT_SLICE).operand(source.id)).result(part));
    let state = pad_like(rewriter, id, part, &merged, ty);
    replace_through_cast(rewriter, id, state)
}
