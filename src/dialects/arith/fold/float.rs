//! Folds of floating-point arithmetic.

use std::cmp::Ordering;

use super::{NO_NANS, NO_SIGNED_ZEROS, has_flags, sides, source_of};
use crate::dialects::common::lanes::{self, float_of};
use crate::ir::{Float, Op, OpKind, Value};
use crate::rewrite::{Fold, Folded, Folder};
use crate::spec::field;
use crate::spec::ops::arith::*;

pub fn negation(folder: &mut Folder) -> Folded {
    let operand = folder.op().operand(0);
    let computed = || lanes::map_floats(folder.constants(), operand.ty(), |[value]| Some(-value)).map(Fold::from);
    source_of(operand, NEGF).map(Fold::from).or_else(computed)
}

pub fn binary(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let computed =
        || lanes::map_floats(folder.constants(), op.result(0).ty(), |[lhs, rhs]| Some(evaluate(op.kind(), lhs, rhs)));
    identity(op, float_of(folder.constant(1))).map(Fold::from).or_else(|| computed().map(Fold::from))
}

fn identity(op: Op<'_>, right: Option<Float>) -> Option<Value<'_>> {
    let (lhs, rhs) = sides(op);
    if lhs == rhs && matches!(op.kind(), MAXIMUMF | MAXNUMF | MINIMUMF | MINNUMF) {
        return Some(rhs);
    }
    let right = right?;
    let is_neutral = match op.kind() {
        ADDF => right.is_zero() && right.is_negative(),
        SUBF => right.is_zero() && !right.is_negative(),
        MULF if right.is_zero() => return has_flags(op, field::fastmath, NO_NANS | NO_SIGNED_ZEROS).then_some(rhs),
        MULF | DIVF => right == Float::from_f64(right.kind, 1.0),
        MAXIMUMF => right.is_infinite() && right.is_negative(),
        MINIMUMF => right.is_infinite() && !right.is_negative(),
        MAXNUMF | MINNUMF => right.is_nan(),
        _ => false,
    };
    is_neutral.then_some(lhs)
}

fn evaluate(kind: OpKind, lhs: Float, rhs: Float) -> Float {
    match kind {
        ADDF => lhs + rhs,
        SUBF => lhs - rhs,
        MULF => lhs * rhs,
        DIVF => lhs / rhs,
        REMF => lhs % rhs,
        _ => extremum(kind, lhs, rhs),
    }
}

/// -0 counts as less than +0.
fn extremum(kind: OpKind, lhs: Float, rhs: Float) -> Float {
    let Some(order) = lhs.compare(rhs) else {
        let (nan, other) = if lhs.is_nan() { (lhs, rhs) } else { (rhs, lhs) };
        return if matches!(kind, MAXNUMF | MINNUMF) && !nan.is_signalling() { other } else { nan + nan };
    };
    let wanted = if matches!(kind, MAXIMUMF | MAXNUMF) { Ordering::Greater } else { Ordering::Less };
    if order.then(rhs.is_negative().cmp(&lhs.is_negative())) == wanted { lhs } else { rhs }
}
