//! Patterns of the ops that extract and insert slices.

use crate::dialects::common::mixed::{self, Mixed};
use crate::dialects::memref::Slice;
use crate::dialects::memref::canonicalize::views::fold_constants;
use crate::dialects::memref::fold::all_are;
use crate::dialects::memref::view_types::kept;
use crate::dialects::tensor::casts::{cast_to, precise_source, replace_through_cast};
use crate::dialects::tensor::fold::are_equal;
use crate::dialects::tensor::shapes::{dropped_dims, reshaped};
use crate::dialects::tensor::verify::refines;
use crate::dialects::tensor::verify_shapes::whole_and_part;
use crate::dialects::vector::transfer::{Transfer, in_bounds_attr};
use crate::ir::{DYNAMIC, Op, OpId, Place, ValueId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::tensor::*;
use crate::spec::ops::vector::TRANSFER_WRITE;
use crate::spec::prelude::*;

/// The dimensions of the window that the slice's type leaves out.
fn dropped(op: Op) -> Option<Vec<bool>> {
    dropped_dims(op.ints(field::static_sizes), whole_and_part(op).1.ty().dims())
}

/// Puts the static sizes among `sizes`, which go with the dimensions that are not dropped, into a window.
fn state_sizes(slice: &mut Slice, dropped: &[bool], sizes: impl Iterator<Item = i64>) {
    let kept = slice.sizes.iter_mut().zip(dropped).filter(|(_, dropped)| !**dropped);
    kept.zip(sizes).filter(|(_, size)| *size != DYNAMIC).for_each(|((entry, _), size)| *entry = size.into());
}

/// Replaces an insertion with one of other operands.
fn insert_instead(rewriter: &mut Rewriter, id: OpId, source: ValueId, dest: ValueId, slice: &Slice) -> Matched {
    let kind = rewriter.op(id).kind();
    let state = slice.add_to(rewriter.build(kind).operands(&[source, dest]));
    if kind == PARALLEL_INSERT_SLICE {
        return rewriter.replace_with(id, state);
    }
    replace_through_cast(rewriter, id, state.result(rewriter.ty(dest)))
}

/// Moves the constants of the first list that has any into the attributes and the slice's type.
pub fn state_constant_window(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let ((whole, part), mut slice) = (whole_and_part(op), Slice::of(op));
    let lists = slice.lists_mut().into_iter().zip([false, false, true]);
    lists.map(|(list, allow_negative)| fold_constants(op.ir, list, allow_negative)).find(|&changed| changed)?;
    let ty = reshaped(part.ty(), &kept(&mixed::stored(&slice.sizes), &dropped(op)?));
    let (whole, part) = (slice.fits(whole.ty()).then_some(whole.id)?, part.id);
    // Only insertions may stand in the terminator of a forall.
    let place = match op.kind() {
        EXTRACT_SLICE => {
            let state = slice.add_to(rewriter.build(EXTRACT_SLICE).operand(whole));
            return replace_through_cast(rewriter, id, state.result(ty));
        }
        PARALLEL_INSERT_SLICE => Place::Before(op.parent()?.id),
        _ => Place::Before(id),
    };
    let part = rewriter.at(place, |rewriter| cast_to(rewriter, part, ty));
    insert_instead(rewriter, id, part, whole, &slice)
}

/// The op, once [`state_constant_window`] has no constants left to work on.
fn without_constants(op: Op<'_>) -> Option<Op<'_>> {
    op.operands().all(|operand| operand.constant_int().is_none()).then_some(op)
}

pub fn extract_before_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = without_constants(rewriter.op(id))?;
    let (source, slice) = (precise_source(op.operand(0))?, Slice::of(op));
    let state = slice.fits(source.ty()).then(|| slice.add_to(rewriter.build(EXTRACT_SLICE).operand(source.id)))?;
    rewriter.replace_with(id, state.result(op.result(0).ty()))
}

/// The sizes that a cast states become those of the window.
pub fn absorb_cast_of_slice(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    let extract = op.operand(0).defined_by(EXTRACT_SLICE).filter(|_| refines(to, from) && to != from)?;
    let (source, mut slice) = (extract.operand(0), Slice::of(extract));
    state_sizes(&mut slice, &dropped(extract)?, to.dims().iter().copied());
    let state = slice.fits(source.ty()).then(|| slice.add_to(rewriter.build(EXTRACT_SLICE).operand(source.id)))?;
    rewriter.replace_with(id, state.result(to))
}

/// As in MLIR, the window takes over the source's sizes only up to the first dynamic one.
pub fn insert_before_casts(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = without_constants(rewriter.op(id))?;
    op.operands().find_map(precise_source)?;
    let [source, dest] = [0, 1].map(|index| precise_source(op.operand(index)).unwrap_or(op.operand(index)));
    let (shape, dropped, mut slice) = (source.ty().dims(), dropped(op)?, Slice::of(op));
    state_sizes(&mut slice, &dropped, shape.iter().copied().take_while(|&size| size != DYNAMIC));
    let is_valid = kept(&mixed::stored(&slice.sizes), &dropped) == shape && slice.fits(dest.ty());
    insert_instead(rewriter, id, is_valid.then_some(source.id)?, dest.id, &slice)
}

/// A vector that fills a tensor, of which the start is then inserted elsewhere, is written straight into that window.
pub fn write_into_window(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let extract = op.operand(0).defined_by(EXTRACT_SLICE).filter(|extract| extract.result(0).has_one_use())?;
    let write = extract.operand(0).defined_by(TRANSFER_WRITE).filter(|write| write.result(0).has_one_use())?;
    let (window, start, transfer) = (Slice::of(op), Slice::of(extract), Transfer::of(write));
    let (ty, shape, vector) = (op.operand(0).ty(), transfer.base.ty().dims(), transfer.vector.ty());
    let covered = transfer.map.results.iter().map(|dim| shape.get(dim.as_dim()?));
    let indices: Vec<Mixed> = transfer.indices.map(|index| index.id.into()).collect();
    let fills = transfer.mask.is_none()
        && !vector.is_scalable()
        && [ty.rank(), transfer.map.results.len()] == [shape.len(); 2]
        && covered.eq(vector.dims().iter().map(Some));
    let lines_up = [&window, &start].iter().all(|slice| all_are(op, &slice.strides, 1))
        && [&start.offsets, &indices].iter().all(|list| all_are(op, list, 0))
        && are_equal(op, window.sizes.iter().copied(), start.sizes.iter().copied());
    let unchecked = in_bounds_attr(shape.iter().map(|_| false));
    let mut state = (fills && lines_up).then(|| rewriter.ir.state_of(write.id))?.attr(field::in_bounds, unchecked);
    let extract = window.add_to(rewriter.build(EXTRACT_SLICE).operand(op.operand(1).id));
    state.operands[1] = rewriter.emit(extract.result(ty));
    state.result_types[0] = ty;
    let written = rewriter.emit(state);
    rewriter.modify(id, |ir| ir.set_operand(id, 0, written));
    Some(())
}
