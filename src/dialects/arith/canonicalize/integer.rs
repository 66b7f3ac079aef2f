//! Patterns of integer sums and products.

use num_bigint::BigInt;

use super::merged;
use crate::dialects::arith::fold::{sides, sides_of};
use crate::dialects::common::lanes::{self, is_all_ones, is_one};
use crate::ir::{Attr, Op, OpId, Param, Type, Value};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::attrs;
use crate::spec::ops::arith::*;

fn scalar(value: Value) -> Option<&'static BigInt> {
    value.constant()?.as_big_int()
}

/// The promises about overflow that both ops make.
fn common_flags(first: Op, second: Op) -> Attr {
    let [first, second] = [first, second].map(|op| op.enum_value("overflowFlags").unwrap_or(0));
    Attr::dialect(attrs::arith::OVERFLOW, &[Param::Int(first & second)])
}

/// A sum or difference with a constant operand, read as `±variable + offset`.
struct Line<'a> {
    variable: Value<'a>,
    negated: bool,
    offset: BigInt,
}

/// The readings of an op: with the constant on the right, and then for a difference on the left.
fn lines(op: Op<'_>) -> impl Iterator<Item = Line<'_>> {
    let on_right = || {
        let (variable, constant) = sides(Some(op).filter(|op| matches!(op.kind(), ADDI | SUBI))?);
        let offset = scalar(constant)? * if op.is(SUBI) { -1 } else { 1 };
        Some(Line { variable, negated: false, offset })
    };
    let on_left = || {
        let (constant, variable) = sides(Some(op).filter(|op| op.is(SUBI))?);
        Some(Line { variable, negated: true, offset: scalar(constant)?.clone() })
    };
    on_right().into_iter().chain(on_left())
}

/// Two sums or differences with a constant each become one.
pub fn merge_constant_terms(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (outer, inner_op, inner) = lines(op).find_map(|outer| {
        let inner_op = outer.variable.defining_op()?;
        Some((outer, inner_op, lines(inner_op).next()?))
    })?;
    let offset = if outer.negated { outer.offset - inner.offset } else { outer.offset + inner.offset };
    let negated = outer.negated != inner.negated;
    let stays_a_difference = op.is(SUBI) && inner_op.is(SUBI) && !outer.negated && !inner.negated;
    let (flags, variable, ty) = (common_flags(op, inner_op), inner.variable.id, inner.variable.ty());
    let state = merged(rewriter, if negated || stays_a_difference { SUBI } else { ADDI }, id, &[outer.variable.id]);
    let constant = rewriter.arith_constant(Attr::int(ty, if stays_a_difference { -offset } else { offset }));
    let operands = if negated { [constant, variable] } else { [variable, constant] };
    rewriter.replace_with(id, state.operands(&operands).attr("overflowFlags", flags))
}

/// `x + y * -1` is `x - y`.
pub fn subtract_negated(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (lhs, rhs) = sides(rewriter.op(id));
    let (operands, product) = [(lhs, rhs), (rhs, lhs)].into_iter().find_map(|(minuend, product)| {
        let (subtrahend, factor) = sides_of(product, MULI)?;
        is_all_ones(factor.constant()).then_some(([minuend.id, subtrahend.id], product.id))
    })?;
    let state = merged(rewriter, SUBI, id, &[product]);
    rewriter.replace_with(id, state.operands(&operands))
}

/// `(x - y) - x` is `0 - y`.
pub fn cancel_minuend(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (lhs, rhs) = sides(op);
    let inner = lhs.defined_by(SUBI).filter(|inner| inner.operand(0) == rhs)?;
    let (zero, subtrahend, flags) = (lanes::number(lhs.ty(), 0)?, inner.operand(1).id, common_flags(op, inner));
    let state = merged(rewriter, SUBI, id, &[lhs.id]);
    let zero = rewriter.arith_constant(zero);
    rewriter.replace_with(id, state.operands(&[zero, subtrahend]).attr("overflowFlags", flags))
}

pub fn merge_constant_factors(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (lhs, rhs) = sides(op);
    let inner = lhs.defined_by(MULI)?;
    let factor = Attr::int(lhs.ty(), scalar(inner.operand(1))? * scalar(rhs)?);
    let (variable, flags) = (inner.operand(0).id, common_flags(op, inner));
    let state = merged(rewriter, MULI, id, &[lhs.id]);
    let factor = rewriter.arith_constant(factor);
    rewriter.replace_with(id, state.operands(&[variable, factor]).attr("overflowFlags", flags))
}

/// An extended op whose second result is unused is the plain one.
pub fn drop_unused_half(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|op| op.result(1).is_unused())?;
    let plain = rewriter.apply(if op.is(ADDUI_EXTENDED) { ADDI } else { MULI }, &op.operands().id_list());
    rewriter.replace(id, &[plain, plain])
}

/// The high half of a signed `x * 1` is the sign of `x`. An `i1` has no +1.
pub fn extend_sign(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (lhs, rhs) = sides(rewriter.op(id));
    let element = lhs.ty().element_or_self();
    let (value, ty) =
        (is_one(rhs.constant()) && element != Type::I1 && !element.is_index()).then(|| (lhs.id, lhs.ty()))?;
    let zero = rewriter.arith_number(ty, 0)?;
    let is_negative = rewriter.cmpi("slt", value, zero);
    let sign = rewriter.apply_as(EXTSI, &[is_negative], ty);
    rewriter.replace(id, &[value, sign])
}
