//! Patterns of `memref.view`, `memref.reinterpret_cast` and `memref.subview`.

use super::replace_through_cast;
use crate::dialects::arith::fold::source_of;
use crate::dialects::common::mixed::Mixed;
use crate::dialects::common::strided::Strided;
use crate::dialects::memref::fold::{all_are, more_static_source};
use crate::dialects::memref::{Slice, view_types};
use crate::ir::{Attr, DYNAMIC, Ir, Op, OpId, ValueId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::memref::*;
use crate::spec::prelude::*;

pub fn view_allocation_directly(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let buffer = source_of(op.operand(0), CAST).filter(|buffer| buffer.defined_by(ALLOC).is_some())?;
    let state = rewriter.build(VIEW).operands(&[buffer.id, op.operand(1).id]).group(op.group(field::sizes).ids());
    rewriter.replace_with(id, state.result(op.result(0).ty()))
}

/// Replaces an op with a memref, cast if its type differs.
fn replace_with_memref(rewriter: &mut Rewriter, id: OpId, memref: ValueId) -> Matched {
    let ty = rewriter.op(id).result(0).ty();
    let memref = if rewriter.ty(memref) == ty { memref } else { rewriter.apply_as(CAST, &[memref], ty) };
    rewriter.replace(id, &[memref])
}

/// Puts numbers in the place of constants; negative ones only if allowed. Gives whether there were any.
pub fn fold_constants(ir: &Ir, list: &mut [Mixed], allow_negative: bool) -> bool {
    list.iter_mut().fold(false, |changed, entry| {
        let folded = entry.folded(ir);
        let applies = folded != *entry && (allow_negative || folded.stored() >= 0);
        *entry = if applies { folded } else { *entry };
        changed || applies
    })
}

/// The lists of a `memref.reinterpret_cast`, with all that its type and its constants tell.
fn known_layout(op: Op) -> Slice {
    let mut slice = Slice::of(op).refined_by(op.result(0).ty());
    for (list, allow_negative) in slice.lists_mut().into_iter().zip([false, false, true]) {
        fold_constants(op.ir, list, allow_negative);
    }
    slice
}

/// The buffer of a memref can be reinterpreted through the memref, and under its own layout it is that memref.
pub fn skip_metadata(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let metadata = op.operand(0).defined_by(EXTRACT_STRIDED_METADATA)?;
    let source = metadata.operand(0).id;
    if known_layout(op).entries().eq(Slice::of_metadata(metadata).entries()) {
        return replace_with_memref(rewriter, id, source);
    }
    rewriter.modify(id, |ir| ir.set_operand(id, 0, source));
    Some(())
}

pub fn state_constant_layout(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let slice = Some(known_layout(op)).filter(|known| *known != Slice::of(op))?;
    let [offsets, sizes, strides] = slice.stored();
    let ty = op.result(0).ty().with_shape_and_layout(&sizes, Some(Attr::strided(offsets[0], &strides)));
    let state = slice.add_to(rewriter.build(REINTERPRET_CAST).operand(op.operand(0).id)).result(ty);
    replace_through_cast(rewriter, id, state)
}

/// Moves the constants of the first list that has any into the attributes and the type.
pub fn state_constant_slice(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, mut slice) = (op.operand(0), Slice::of(op));
    let lists = slice.lists_mut().into_iter().zip([false, false, true]);
    lists.map(|(list, allow_negative)| fold_constants(op.ir, list, allow_negative)).find(|&changed| changed)?;
    if slice.strides.contains(&Mixed::Static(0)) || !slice.fits(source.ty()) {
        return None;
    }
    let ty = slice.subview_type(source.ty(), &view_types::subview_dropped_dims(op)?)?;
    replace_through_cast(rewriter, id, slice.add_to(rewriter.build(SUBVIEW).operand(source.id)).result(ty))
}

pub fn slice_before_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let source =
        more_static_source(op.operand(0)).filter(|_| op.operands().all(|operand| operand.constant_int().is_none()))?;
    let slice = Some(Slice::of(op)).filter(|slice| slice.fits(source.ty()))?;
    let ty = slice.subview_type(source.ty(), &view_types::subview_dropped_dims(op)?)?;
    replace_through_cast(rewriter, id, slice.add_to(rewriter.build(SUBVIEW).operand(source.id)).result(ty))
}

pub fn drop_whole_slice(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, slice) = (op.operand(0), Slice::of(op));
    let shape = source.ty().dims();
    let is_whole = shape.len() == op.result(0).ty().rank()
        && all_are(op, &slice.offsets, 0)
        && all_are(op, &slice.strides, 1)
        && slice.sizes.iter().zip(shape).all(|(size, &whole)| whole != DYNAMIC && size.constant(op.ir) == Some(whole));
    replace_with_memref(rewriter, id, is_whole.then_some(source.id)?)
}
