//! Affine expressions as arith ops on indices.

use crate::dialects::affine::Applied;
use crate::dialects::arith::build::BuildArith;
use crate::ir::{AffineExpr, AffineExprKind, AffineOp, Diagnostic, MlirFault, OpKind, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::{CmpIPredicate, IntegerOverflowFlags};
use crate::spec::field;
use crate::spec::ops::arith::{ADDI, DIVSI, MULI, REMSI, SELECT, SUBI};
use crate::spec::prelude::*;

/// An addition or a multiplication with overflow flags.
pub fn flagged(rewriter: &mut Rewriter, kind: OpKind, operands: [ValueId; 2], flags: IntegerOverflowFlags) -> ValueId {
    rewriter.emit(rewriter.build(kind).operands(&operands).with(field::overflowFlags, flags))
}

/// A signed remainder, moved into `0..modulus`. `zero` is asked for after the remainder is made.
pub fn modulo(
    rewriter: &mut Rewriter,
    [value, modulus]: [ValueId; 2],
    zero: impl FnOnce(&mut Rewriter) -> ValueId,
    flags: IntegerOverflowFlags,
) -> ValueId {
    let remainder = rewriter.apply(REMSI, &[value, modulus]);
    let zero = zero(rewriter);
    let is_negative = rewriter.cmpi(CmpIPredicate::Slt, remainder, zero);
    let corrected = flagged(rewriter, ADDI, [remainder, modulus], flags);
    rewriter.apply(SELECT, &[is_negative, corrected, remainder])
}

/// For a negative dividend, `-1 - (-1 - dividend) / divisor`.
fn floor_div(rewriter: &mut Rewriter, dividend: ValueId, divisor: ValueId) -> ValueId {
    let [zero, minus_one] = [0, -1].map(|value| rewriter.index_constant(value));
    let is_negative = rewriter.cmpi(CmpIPredicate::Slt, dividend, zero);
    let mirror = |rewriter: &mut Rewriter, value| {
        let mirrored = rewriter.apply(SUBI, &[minus_one, value]);
        rewriter.apply(SELECT, &[is_negative, mirrored, value])
    };
    let magnitude = mirror(rewriter, dividend);
    let quotient = rewriter.apply(DIVSI, &[magnitude, divisor]);
    mirror(rewriter, quotient)
}

/// `(dividend - 1) / divisor + 1` for a positive dividend, else `dividend / divisor`. MLIR negates the latter before and
/// after dividing.
fn ceil_div(rewriter: &mut Rewriter, dividend: ValueId, divisor: ValueId) -> ValueId {
    let negates = rewriter.ir.settings.keeps(MlirFault::CeilingDivision);
    let [zero, one] = [0, 1].map(|value| rewriter.index_constant(value));
    let is_not_positive = rewriter.cmpi(CmpIPredicate::Sle, dividend, zero);
    let step_if_positive = |rewriter: &mut Rewriter, step, value| {
        let otherwise = if negates { rewriter.apply(SUBI, &[zero, value]) } else { value };
        let stepped = rewriter.apply(step, &[value, one]);
        rewriter.apply(SELECT, &[is_not_positive, otherwise, stepped])
    };
    let magnitude = step_if_positive(rewriter, SUBI, dividend);
    let quotient = rewriter.apply(DIVSI, &[magnitude, divisor]);
    step_if_positive(rewriter, ADDI, quotient)
}

pub fn expand_expr(rewriter: &mut Rewriter, expr: AffineExpr, inputs: &Applied) -> Option<ValueId> {
    let (op, lhs, rhs) = match expr.kind() {
        AffineExprKind::Binary(op, lhs, rhs) => (op, lhs, rhs),
        AffineExprKind::Constant(value) => return Some(rewriter.index_constant(value)),
        _ => return inputs.operand_of(expr),
    };
    if !matches!(op, AffineOp::Add | AffineOp::Mul) && rhs.as_constant().is_some_and(|divisor| divisor <= 0) {
        let what = if op == AffineOp::Mod { "modulo" } else { "division" };
        return rewriter
            .fail(Diagnostic::error(rewriter.loc, format!("{what} by non-positive value is not supported")));
    }
    let operands @ [lhs, rhs] = [expand_expr(rewriter, lhs, inputs)?, expand_expr(rewriter, rhs, inputs)?];
    Some(match op {
        AffineOp::Add => rewriter.apply(ADDI, &operands),
        AffineOp::Mul => flagged(rewriter, MULI, operands, IntegerOverflowFlags::NSW),
        AffineOp::Mod => modulo(rewriter, operands, |rewriter| rewriter.index_constant(0), IntegerOverflowFlags::NONE),
        AffineOp::FloorDiv => floor_div(rewriter, lhs, rhs),
        AffineOp::CeilDiv => ceil_div(rewriter, lhs, rhs),
    })
}

pub fn expand(rewriter: &mut Rewriter, applied: &Applied) -> Option<Vec<ValueId>> {
    applied.results.iter().map(|&result| expand_expr(rewriter, result, applied)).collect()
}

/// The results, combined from left to right.
pub fn extremum(rewriter: &mut Rewriter, applied: &Applied, combine: OpKind) -> Option<ValueId> {
    expand(rewriter, applied)?.into_iter().reduce(|lhs, rhs| rewriter.apply(combine, &[lhs, rhs]))
}
