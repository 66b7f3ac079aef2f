//! Folds of the index ops. The target's index may have 32 or 64 bits, so a fold must be right for both.

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use crate::dialects::arith::fold::integer::rounded_quotient;
use crate::dialects::arith::predicate::Predicate;
use crate::dialects::common::lanes::{Int, bounds};
use crate::ir::{Attr, Op, OpKind, Type};
use crate::rewrite::{ConstantValue, Fold, Folded, Folder};
use crate::spec::field;
use crate::spec::ops::index::*;

const WIDTHS: [Type; 2] = [Type::I32, Type::I64];

/// An index constant as a target with this index type sees it.
fn on_target(constant: Option<Attr>, ty: Type) -> Option<Int> {
    Int::of(Attr::int(ty, constant?.as_i64()?))
}

fn evaluate(kind: OpKind, lhs: Int, rhs: Int) -> Option<BigInt> {
    let signed = !matches!(kind, DIVU | CEILDIVU | REMU | MAXU | MINU | SHRU);
    let shift = || rhs.unsigned().to_u32().filter(|&bits| bits < 32);

    let (lhs, rhs) = (lhs.read(signed), rhs.read(signed));
    Some(match kind {
        ADD => lhs + rhs,
        SUB => lhs - rhs,
        MUL => lhs * rhs,
        AND => lhs & rhs,
        OR => lhs | rhs,
        XOR => lhs ^ rhs,
        MAXS | MAXU => lhs.max(rhs),
        MINS | MINU => lhs.min(rhs),
        SHL => lhs << shift()?,
        SHRS | SHRU => lhs >> shift()?,
        _ if rhs.is_zero() => return None,
        DIVS | DIVU => lhs / rhs,
        REMS | REMU => lhs % rhs,

        _ => rounded_quotient(&lhs, &rhs, kind != FLOORDIVS),
    })
}

pub fn on_constants(kind: OpKind, left: Option<Attr>, right: Option<Attr>) -> Option<Attr> {
    let [narrow, wide] = WIDTHS.map(|ty| evaluate(kind, on_target(left, ty)?, on_target(right, ty)?));
    let wide = wide?;
    (Attr::int(Type::I32, narrow?) == Attr::int(Type::I32, wide.clone())).then(|| Attr::int(Type::INDEX, wide))
}

pub fn binary(folder: &mut Folder) -> Folded {
    let (op, right) = (folder.op(), folder.constant(1));
    if let Some(result) = on_constants(op.kind(), folder.constant(0), right) {
        return Some(result.into());
    }
    match (op.kind(), right?.as_i64()?) {
        (ADD | SUB, 0) | (MUL, 1) => Some(op.operand(0).into()),
        (MUL, 0) => right.map(Fold::from),
        _ => None,
    }
}

pub fn cast(folder: &mut Folder) -> Folded {
    let (op, input) = (folder.op(), folder.constant(0));
    let (result, signed) = (op.result(0).ty(), op.is(CASTS));
    if result.is_index() {
        return Some(Attr::int(result, Int::of(input)?.read(signed)).into());
    }
    let [narrow, wide] = WIDTHS.map(|ty| Some(Attr::int(result, on_target(input, ty)?.read(signed))));
    wide.filter(|_| narrow == wide).map(Fold::from)
}

/// The outcome of comparing a minimum or maximum that has a constant operand with a constant, where it is certain.
fn compare_clamped(clamp: Op, predicate: Predicate, constant: Option<Attr>, ty: Type) -> Option<bool> {
    let (limit, constant) = (on_target(clamp.operands().get(1)?.constant(), ty)?, on_target(constant, ty)?);
    let signed = matches!(clamp.kind(), MINS | MAXS);
    let (least, greatest) = bounds(limit.width, signed);
    let ends = match clamp.kind() {
        MINS | MINU => [least, limit.read(signed)],
        MAXS | MAXU => [limit.read(signed), greatest],
        _ => return None,
    };
    let ends = ends.map(|end| Int::of(Attr::int(ty, end)));
    let outcome = |signed: bool| {
        // Read with the other signedness, a range that crosses the sign bit takes in everything.
        let range = Some((ends[0]?.read(signed), ends[1]?.read(signed))).filter(|(low, high)| low <= high);
        let (low, high) = range.unwrap_or_else(|| bounds(limit.width, signed));
        let (first, last) = (low.cmp(&constant.read(signed)), high.cmp(&constant.read(signed)));
        let is_certain =
            predicate.admits(first) == predicate.admits(last) && (first == last || !predicate.is_equality());
        is_certain.then(|| predicate.admits(first))
    };
    let result = outcome(predicate.signed)?;
    (!predicate.is_equality() || outcome(false) == Some(result)).then_some(result)
}

pub fn compare(folder: &mut Folder) -> Folded {
    let (op, left, right) = (folder.op(), folder.constant(0), folder.constant(1));
    let predicate = Predicate::of(op, field::pred);
    let [narrow, wide] = WIDTHS.map(|ty| match op.operand(0).defining_op() {
        Some(clamp) if left.is_none() => compare_clamped(clamp, predicate, right, ty),
        _ => Some(predicate.holds(on_target(left, ty)?, on_target(right, ty)?)),
    });
    let of_equals = (op.operand(0) == op.operand(1)).then(|| predicate.admits(std::cmp::Ordering::Equal));
    wide.filter(|_| narrow == wide).or(of_equals).map(|truth| Attr::bool(truth).into())
}
