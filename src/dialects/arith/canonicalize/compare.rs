//! Patterns of comparisons and of `arith.select`.

use std::cmp::Ordering;

use num_bigint::BigInt;

use super::merged;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::arith::fold::compare::float_predicate_admits;
use crate::dialects::arith::fold::{sides, sides_of};
use crate::dialects::arith::predicate::Predicate;
use crate::dialects::common::lanes::{bounds, fits, is_all_ones, is_one, is_zero};
use crate::ir::{Attr, Float, OpId, Type, Value};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::arith::*;
use crate::spec::prelude::*;

pub fn negate_comparison(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (lhs, rhs) = sides(rewriter.op(id));
    let comparison = lhs.defined_by(CMPI).filter(|_| rhs.constant() == Some(Attr::bool(true)))?;
    let (operands, predicate) =
        (comparison.operands().id_list(), Predicate::of(comparison, field::predicate).negated());
    let state = merged(rewriter, CMPI, id, &[lhs.id]);
    rewriter.replace_with(id, state.operands(&operands).attr(field::predicate, predicate.to_attr()))
}

/// Whether rounding an integer of this width to a float could change how it compares with `bound`.
fn rounding_could_matter(bound: Float, width: u32, signed: bool) -> bool {
    let exponent = |value: Float| value.to_int().map(|whole| whole.bits() as i64 - 1);
    let (precision, magnitude_bits) = (i64::from(bound.kind.precision()), i64::from(width) - i64::from(signed));
    i64::from(width) > precision
        && match exponent(bound) {
            Some(exponent) => (precision..=magnitude_bits).contains(&exponent),
            None => exponent(Float::largest(bound.kind)) < Some(magnitude_bits),
        }
}

/// The integer test that stands for comparing a converted integer with `bound`, or its outcome if that is fixed.
fn integer_test(name: &str, bound: Float, width: u32, signed: bool) -> Option<Result<(Predicate, BigInt), bool>> {
    let outcome = |order| Some(Err(float_predicate_admits(name, Some(order))));
    if matches!(name, "ord" | "uno" | "true" | "false") {
        return outcome(Ordering::Equal);
    }
    let order_of = |whole: &BigInt| Float::from_int(bound.kind, whole).compare(bound);
    let (least, greatest) = bounds(width, signed);
    for (end, beyond) in [(greatest, Ordering::Less), (least, Ordering::Greater)] {
        if order_of(&end) == Some(beyond) {
            return outcome(beyond);
        }
    }
    let whole = bound.to_int().filter(|whole| fits(whole, width, signed))?;
    let (predicate, tie) = (Predicate::with_relation(&name[1..], signed), order_of(&whole)?);
    if tie.is_ne() && predicate.is_equality() { outcome(tie) } else { Some(Ok((predicate.with_ties_as(tie), whole))) }
}

/// A comparison of a converted integer with a constant is one of integers.
pub fn compare_as_integers(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let bound = op.operand(1).constant()?.as_float().filter(|bound| !bound.is_nan())?;
    let conversion = op.operand(0).defining_op().filter(|cast| matches!(cast.kind(), SITOFP | UITOFP))?;
    let (integer, ty, signed) = (conversion.operand(0).id, conversion.operand(0).ty(), conversion.is(SITOFP));
    let width = ty.width().filter(|&width| !rounding_could_matter(bound, width, signed))?;
    let result = match integer_test(Cmpf(op).predicate().name(), bound, width, signed)? {
        Err(outcome) => rewriter.arith_constant(Attr::bool(outcome)),
        Ok((predicate, whole)) => {
            let whole = rewriter.arith_constant(Attr::int(ty, whole));
            rewriter.cmpi(predicate.case(), integer, whole)
        }
    };
    rewriter.replace(id, &[result])
}

/// Looks through a choice that the same condition has decided, or through a negated condition.
pub fn simplify_select(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let [condition, yes, no] = [0, 1, 2].map(|index| rewriter.op(id).operand(index));
    let decided = |value: Value, index| {
        value
            .defined_by(SELECT)
            .filter(|inner| inner.operand(0).id == condition.id)
            .map(|inner| inner.operand(index).id)
    };
    let (operands, absorbed) = if let Some(inner) = decided(no, 2) {
        ([condition.id, yes.id, inner], no.id)
    } else if let Some(inner) = decided(yes, 1) {
        ([condition.id, inner, no.id], yes.id)
    } else {
        let is_scalar_true = |mask: Value| mask.ty() == Type::I1 && is_all_ones(mask.constant());
        let (inner, _) = sides_of(condition, XORI).filter(|&(_, mask)| is_scalar_true(mask))?;
        ([inner.id, no.id, yes.id], condition.id)
    };
    let state = merged(rewriter, SELECT, id, &[absorbed]);
    rewriter.replace_with(id, state.operands(&operands))
}

/// A choice between the integers 0 and 1 is the condition, perhaps negated and widened.
pub fn select_as_arithmetic(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (mut result, ty, yes, no) =
        (op.operand(0).id, op.result(0).ty(), op.operand(1).constant(), op.operand(2).constant());
    let negates = is_zero(yes) && is_one(no);
    if !ty.is_integer() || !(negates || (is_one(yes) && is_zero(no))) {
        return None;
    }
    if negates {
        let truth = rewriter.arith_constant(Attr::bool(true));
        result = rewriter.apply(XORI, &[result, truth]);
    }
    if ty != Type::I1 {
        result = rewriter.apply_as(EXTUI, &[result], ty);
    }
    rewriter.replace(id, &[result])
}
