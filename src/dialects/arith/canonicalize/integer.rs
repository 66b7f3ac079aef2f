//! Patterns of integer sums and products.

use num_bigint::BigInt;

use super::merged;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::arith::fold::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, overflow_attr, overflow_flags, sides, sides_of};
use crate::dialects::common::lanes::{self, Int, is_all_ones, is_one};
use crate::ir::{Attr, Op, OpId, Type, Value};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::cases::CmpIPredicate;
use crate::spec::field;
use crate::spec::ops::arith::*;
use crate::spec::prelude::*;

fn scalar(value: Value) -> Option<Int> {
    Int::of(value.constant().filter(|constant| constant.as_big_int().is_some()))
}

/// The promises about overflow that both ops make.
fn common_flags(first: Op, second: Op) -> i64 {
    overflow_flags(first) & overflow_flags(second)
}

/// Each promise, and whether it reads the operands as signed.
const PROMISES: [(i64, bool); 2] = [(NO_SIGNED_WRAP, true), (NO_UNSIGNED_WRAP, false)];

/// The promises that still hold where two constants are merged: those under which `exact` gives a number that fits.
fn surviving_flags(flags: i64, ty: Type, exact: impl Fn(bool) -> BigInt) -> Attr {
    let holds = |signed| lanes::fits(&exact(signed), ty.storage_width(), signed);
    overflow_attr(
        PROMISES.iter().filter(|&&(flag, signed)| flags & flag != 0 && holds(signed)).map(|(flag, _)| flag).sum(),
    )
}

/// A sum or difference with a constant operand, read as `±variable + offset`.
struct Line<'a> {
    variable: Value<'a>,
    negated: bool,
    constant: Int,
    is_subtracted: bool,
}

impl Line<'_> {
    fn offset(&self, signed: bool) -> BigInt {
        if self.is_subtracted { -self.constant.read(signed) } else { self.constant.read(signed) }
    }
}

/// The readings of an op: with the constant on the right, and then for a difference on the left.
fn lines(op: Op<'_>) -> impl Iterator<Item = Line<'_>> {
    let on_right = || {
        let (variable, constant) = sides(Some(op).filter(|op| matches!(op.kind(), ADDI | SUBI))?);
        Some(Line { variable, negated: false, constant: scalar(constant)?, is_subtracted: op.is(SUBI) })
    };
    let on_left = || {
        let (constant, variable) = sides(Some(op).filter(|op| op.is(SUBI))?);
        Some(Line { variable, negated: true, constant: scalar(constant)?, is_subtracted: false })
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

    let negated = outer.negated != inner.negated;
    let stays_a_difference = op.is(SUBI) && inner_op.is(SUBI) && !outer.negated && !inner.negated;
    let constant = |signed| {
        let offset = outer.offset(signed) + if outer.negated { -inner.offset(signed) } else { inner.offset(signed) };
        if stays_a_difference { -offset } else { offset }
    };
    let (variable, ty) = (inner.variable.id, inner.variable.ty());
    let flags = surviving_flags(common_flags(op, inner_op), ty, constant);
    let constant = Attr::int(ty, constant(true));
    let state = merged(rewriter, if negated || stays_a_difference { SUBI } else { ADDI }, id, &[outer.variable.id]);
    let constant = rewriter.arith_constant(constant);
    let operands = if negated { [constant, variable] } else { [variable, constant] };
    rewriter.replace_with(id, state.operands(&operands).attr(field::overflowFlags, flags))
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
    let (zero, subtrahend, flags) =
        (lanes::number(lhs.ty(), 0)?, inner.operand(1).id, overflow_attr(common_flags(op, inner)));
    let state = merged(rewriter, SUBI, id, &[lhs.id]);
    let zero = rewriter.arith_constant(zero);
    rewriter.replace_with(id, state.operands(&[zero, subtrahend]).attr(field::overflowFlags, flags))
}

pub fn merge_constant_factors(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (lhs, rhs) = sides(op);
    let inner = lhs.defined_by(MULI)?;
    let (first, second, variable) = (scalar(inner.operand(1))?, scalar(rhs)?, inner.operand(0).id);
    let factor = Attr::int(lhs.ty(), first.signed() * second.signed());
    let flags = surviving_flags(common_flags(op, inner), lhs.ty(), |signed| first.read(signed) * second.read(signed));
    let state = merged(rewriter, MULI, id, &[lhs.id]);
    let factor = rewriter.arith_constant(factor);
    rewriter.replace_with(id, state.operands(&[variable, factor]).attr(field::overflowFlags, flags))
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
    let is_negative = rewriter.cmpi(CmpIPredicate::Slt, value, zero);
    let sign = rewriter.apply_as(EXTSI, &[is_negative], ty);
    rewriter.replace(id, &[value, sign])
}
