//! Patterns that merge casts, or move them past other ops.

use super::merged;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::arith::fold::cast::lane_width;
use crate::dialects::arith::fold::{NO_SIGNED_WRAP, overflow_attr, overflow_flags, sides, source_of};
use crate::dialects::arith::predicate::Predicate;
use crate::dialects::common::lanes::Int;
use crate::ir::{Op, OpId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::arith::*;
use crate::spec::prelude::*;

/// A bitwise op or a test for equality can work on two values before the same extension.
pub fn operate_before_widening(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let ((lhs, rhs), kind, predicate) = (sides(op), op.kind(), op.attr(field::predicate));
    let extension = lhs.defining_op().map(|cast| cast.kind()).filter(|kind| matches!(*kind, EXTUI | EXTSI))?;
    let (left, right) = (source_of(lhs, extension)?, source_of(rhs, extension)?);
    if left.ty() != right.ty() || (kind == CMPI && !Predicate::of(op, field::predicate).is_equality()) {
        return None;
    }
    let (wide, narrow) = ([lhs.id, rhs.id], [left.id, right.id]);
    let state = match kind {
        CMPI => merged(rewriter, CMPI, id, &wide).operands(&narrow).attr(field::predicate, predicate),
        _ => merged(rewriter, extension, id, &wide).operand(rewriter.apply(kind, &narrow)),
    };
    rewriter.replace_with(id, state)
}

pub fn merge_casts(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (input, result) = (op.operand(0), op.result(0));
    let inner = input.defining_op()?;
    let source = inner.operands().first()?;
    let kind = match (inner.kind(), op.kind()) {
        (INDEX_CAST, INDEX_CAST) | (INDEX_CASTUI, INDEX_CASTUI)
            if source.ty() == result.ty() && lane_width(input) >= lane_width(source) =>
        {
            return rewriter.replace(id, &[source.id]);
        }
        (EXTSI, INDEX_CAST) | (EXTUI, INDEX_CASTUI) | (BITCAST, BITCAST) => op.kind(),
        (EXTUI, EXTSI) => EXTUI,
        (EXTSI | EXTUI, TRUNCI) if lane_width(source) < lane_width(result) => inner.kind(),
        (SITOFP | UITOFP, TRUNCF) if op.attr(field::roundingmode).is_none() && is_exact(inner) => inner.kind(),
        _ => return None,
    };
    let source = source.id;
    let state = merged(rewriter, kind, id, &[input.id]);
    rewriter.replace_with(id, state.operand(source))
}

/// Whether a conversion to a float never rounds. After one that does, a second rounding could undo a tie.
fn is_exact(conversion: Op) -> bool {
    let magnitude_bits = lane_width(conversion.operand(0)).saturating_sub(conversion.is(SITOFP).into());
    conversion.result(0).ty().element_or_self().as_float().is_some_and(|kind| kind.precision() >= magnitude_bits)
}

/// Where a truncation drops exactly the bits that a shift brought in, their sign does not matter.
pub fn shift_without_sign(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (input, shift) = (op.operand(0), op.operand(0).defined_by(SHRSI)?);
    let amount = shift.operand(1).constant()?;
    if Int::of(amount)?.unsigned() != (lane_width(input) - lane_width(op.result(0))).into() {
        return None;
    }
    // A negative value that fitted no longer does once zeros are shifted in.
    let flags = overflow_attr(overflow_flags(op) & !NO_SIGNED_WRAP);
    let (value, exact) = (shift.operand(0).id, shift.attr(field::isExact));
    let state = merged(rewriter, TRUNCI, id, &[input.id]);
    let amount = rewriter.arith_constant(amount);
    let shifted = rewriter.emit(rewriter.build(SHRUI).operands(&[value, amount]).attr(field::isExact, exact));
    rewriter.replace_with(id, state.operand(shifted).attr(field::overflowFlags, flags))
}
