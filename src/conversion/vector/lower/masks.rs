//! Masks as constants and comparisons.

use std::cmp::Ordering;

use super::rows::{fill, slice_count};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::constants::{arith_constant, uniform_mask};
use crate::dialects::vector::shape::{count, inner_type, lanes_as_pieces};
use crate::ir::{Attr, MlirFault, OpId, Type, ValueId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::cases::CmpIPredicate;
use crate::spec::ops::arith::{EXTSI, INDEX_CAST, MAXSI, MINSI, TRUNCI};
use crate::spec::ops::vector::{CREATE_MASK, ConstantMask};
use crate::spec::prelude::*;

/// The type in which lane numbers are compared.
pub fn lane_type(narrow: bool) -> Type {
    if narrow { Type::I32 } else { Type::I64 }
}

/// The mask of the lanes whose number is below a scalar index or integer.
pub fn lanes_below(rewriter: &mut Rewriter, lanes: ValueId, mut bound: ValueId) -> ValueId {
    let (from, to) = (rewriter.ty(bound), rewriter.ty(lanes).element_or_self());
    let fits = from.storage_width() <= to.storage_width()
        || rewriter.value(bound).constant_int().is_some_and(|bound| i32::try_from(bound).is_ok());
    if !fits && !rewriter.ir.settings.keeps(MlirFault::NarrowedIndex) {
        for (clamp, limit) in [(MAXSI, 0), (MINSI, i32::MAX)] {
            let limit = rewriter.arith_constant(Attr::int(from, limit));
            bound = rewriter.apply(clamp, &[bound, limit]);
        }
    }
    let cast = match from.width().cmp(&to.width()) {
        _ if from.is_index() => Some(INDEX_CAST),
        Ordering::Less => Some(EXTSI),
        Ordering::Equal => None,
        Ordering::Greater => Some(TRUNCI),
    };
    let bound = cast.map_or(bound, |cast| rewriter.apply_as(cast, &[bound], to));
    let bounds = rewriter.vector_broadcast(bound, rewriter.ty(lanes));
    rewriter.cmpi(CmpIPredicate::Slt, lanes, bounds)
}

pub fn create_row(rewriter: &mut Rewriter, id: OpId, narrow: bool) -> Matched {
    let (mask, bound) = (rewriter.op(id).result(0).ty(), rewriter.op(id).operand(0).id);
    let lane = (mask.rank() <= 1 && !mask.is_scalable()).then_some(lane_type(narrow))?;
    rewriter.take_pieces(id, lanes_as_pieces(count(mask)), "pieces")?;
    let numbers = (0..count(mask)).map(|number| Attr::int(lane, number));
    let lanes = rewriter.arith_constant(Attr::dense(mask.with_element(lane), numbers));
    let result = lanes_below(rewriter, lanes, bound);
    rewriter.replace(id, &[result])
}

fn no_lanes(rewriter: &mut Rewriter, mask: Type) -> ValueId {
    rewriter.arith_constant(Attr::splat(mask, Attr::bool(false)))
}

pub fn create_by_slice(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (mask, sizes) = (rewriter.op(id).result(0).ty(), rewriter.op(id).operands().id_list());
    let (length, inner) = (slice_count(mask)?, inner_type(mask, 1));
    rewriter.take_pieces(id, length, "rows")?;
    let inside = rewriter.emit(rewriter.build(CREATE_MASK).group(&sizes[1..]).result(inner));
    let (outside, start) = (no_lanes(rewriter, inner), no_lanes(rewriter, mask));
    let result = fill(rewriter, start, length, |rewriter, index| {
        let index = rewriter.index_constant(index);
        let is_inside = rewriter.cmpi(CmpIPredicate::Slt, index, sizes[0]);
        rewriter.vector_select(Some(is_inside), inside, outside)
    });
    rewriter.replace(id, &[result])
}

pub fn constant(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (mask, (&length, sizes)) = (op.result(0).ty(), ConstantMask(op).mask_dim_sizes().split_first()?);
    let result = if mask.rank() <= 1 {
        let uniform = uniform_mask(op.result(0)).map(|lanes| Attr::splat(mask, Attr::bool(lanes)));
        rewriter.arith_constant(
            uniform.unwrap_or_else(|| Attr::dense(mask, (0..count(mask)).map(|lane| Attr::bool(lane < length)))),
        )
    } else {
        slice_count(mask).and_then(|_| rewriter.take_pieces(id, length, "rows"))?;
        let inside = rewriter.vector_constant_mask(sizes, inner_type(mask, 1));
        let start = no_lanes(rewriter, mask);
        fill(rewriter, start, length, |_, _| inside)
    };
    rewriter.replace(id, &[result])
}

/// A choice between a true and a false mask of one lane is the condition itself.
pub fn select_of_one_lane(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (op, mask) = (rewriter.op(id), Type::vector(&[1], Type::I1));
    let is =
        |operand: usize, lane: bool| arith_constant(op.operand(operand)) == Some(Attr::splat(mask, Attr::bool(lane)));
    let applies = op.result(0).ty() == mask && op.operand(0).ty() == Type::I1 && is(1, true) && is(2, false);
    let result = rewriter.vector_broadcast(applies.then_some(op.operand(0).id)?, mask);
    rewriter.replace(id, &[result])
}
