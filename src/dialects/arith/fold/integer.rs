//! Folds of integer arithmetic.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, has_flags, sides, sides_of};
use crate::dialects::common::lanes::{self, Int, bounds, fits, is_all_ones, is_one, is_poison, is_zero};
use crate::ir::{Attr, Op, OpKind, Value};
use crate::rewrite::{ConstantValue, Fold, Folded, Folder};
use crate::spec::field;
use crate::spec::ops::arith::*;

pub fn binary(folder: &mut Folder) -> Folded {
    let (op, constants) = (folder.op(), folder.constants());
    identity(op, constants[1]).or_else(|| {
        let is_shift = matches!(op.kind(), SHLI | SHRUI | SHRSI);
        if is_shift && constants.iter().any(|&constant| is_poison(constant)) {
            return None;
        }
        lanes::map_ints(constants, op.result(0).ty(), |[lhs, rhs]| evaluate(op.kind(), lhs, rhs)).map(Fold::from)
    })
}

fn reads_signed(kind: OpKind) -> bool {
    !matches!(kind, DIVUI | CEILDIVUI | REMUI | SHRUI | MAXUI | MINUI | MULUI_EXTENDED)
}

/// The quotient rounded down, or up.
pub fn rounded_quotient(lhs: &BigInt, rhs: &BigInt, up: bool) -> BigInt {
    let is_cut_the_wrong_way = !(lhs % rhs).is_zero() && (lhs.is_negative() == rhs.is_negative()) == up;
    lhs / rhs + if is_cut_the_wrong_way { 2 * i8::from(up) - 1 } else { 0 }
}

/// `None` where the op is undefined.
fn evaluate(kind: OpKind, lhs: Int, rhs: Int) -> Option<BigInt> {
    let (signed, width) = (reads_signed(kind), lhs.width);
    let shift = || rhs.unsigned().to_u32().filter(|&bits| bits < width);
    let (lhs, rhs) = (lhs.read(signed), rhs.read(signed));
    let in_range = |value: BigInt| fits(&value, width, signed).then_some(value);
    Some(match kind {
        ADDI => lhs + rhs,
        SUBI => lhs - rhs,
        MULI => lhs * rhs,
        ANDI => lhs & rhs,
        ORI => lhs | rhs,
        XORI => lhs ^ rhs,
        MAXSI | MAXUI => lhs.max(rhs),
        MINSI | MINUI => lhs.min(rhs),
        SHLI => lhs << shift()?,
        SHRSI | SHRUI => lhs >> shift()?,
        _ if rhs.is_zero() => return None,
        REMSI | REMUI => lhs % rhs,
        DIVSI | DIVUI => in_range(lhs / rhs)?,
        FLOORDIVSI => in_range(rounded_quotient(&lhs, &rhs, false))?,
        // MLIR negates the operands on the way, so it leaves the least integer alone.
        CEILDIVSI if !lhs.is_zero() => {
            in_range(-&lhs).and(in_range(-&rhs)).map(|_| rounded_quotient(&lhs, &rhs, true))?
        }
        _ => rounded_quotient(&lhs, &rhs, true),
    })
}

/// The operand of a pair that is not `known`, if one is.
fn partner<'a>((first, second): (Value<'a>, Value<'a>), known: Value) -> Option<Value<'a>> {
    if second.id == known.id { Some(first) } else { (first.id == known.id).then_some(second) }
}

/// The all-ones operand of `value`, if `value` is `other` inverted.
fn inversion_mask<'a>(value: Value<'a>, other: Value) -> Option<Value<'a>> {
    sides_of(value, XORI)
        .filter(|(inner, mask)| inner.id == other.id && is_all_ones(mask.constant()))
        .map(|(_, mask)| mask)
}

fn identity(op: Op, right: Option<Attr>) -> Folded {
    let (kind, (lhs, rhs)) = (op.kind(), sides(op));
    let zero = || lanes::number(lhs.ty(), 0).map(Fold::from);
    let either_way = [(lhs, rhs), (rhs, lhs)].into_iter();
    let inverted = || inversion_mask(rhs, lhs).or_else(|| inversion_mask(lhs, rhs));
    let value = match kind {
        SUBI if lhs == rhs && zero().is_some() => return zero(),
        ADDI | SUBI | ORI | XORI | SHLI | SHRUI | SHRSI if is_zero(right) => lhs,
        MULI | ANDI if is_zero(right) => rhs,
        MULI | DIVUI | DIVSI | CEILDIVUI | CEILDIVSI | FLOORDIVSI if is_one(right) => lhs,
        REMUI | REMSI if is_one(right) => return zero(),
        ADDI => either_way.filter_map(|(first, second)| sides_of(first, SUBI).filter(|sub| sub.1 == second)).next()?.0,
        SUBI => partner(sides_of(lhs, ADDI)?, rhs)?,
        DIVUI | DIVSI => {
            let flag = if kind == DIVSI { NO_SIGNED_WRAP } else { NO_UNSIGNED_WRAP };
            partner(
                sides(lhs.defined_by(MULI).filter(|&product| has_flags(product, field::overflowFlags, flag))?),
                rhs,
            )?
        }
        ANDI if is_all_ones(right) => lhs,
        ANDI if inverted().is_some() => return zero(),
        ANDI => {
            either_way.filter_map(|(first, second)| partner(sides_of(first, ANDI)?, second).and(Some(first))).next()?
        }
        ORI if is_all_ones(right) => return right.map(Fold::from),
        ORI => inverted()?,
        XORI if lhs == rhs => return zero(),
        XORI => either_way.filter_map(|(first, second)| partner(sides_of(first, XORI)?, second)).next()?,
        MAXSI | MAXUI | MINSI | MINUI if lhs == rhs => rhs,
        MAXSI | MAXUI | MINSI | MINUI => {
            let limit = Int::of(right)?;
            let (limit, (least, greatest)) = (limit.read(reads_signed(kind)), bounds(limit.width, reads_signed(kind)));
            let (absorbing, neutral) =
                if matches!(kind, MAXSI | MAXUI) { (greatest, least) } else { (least, greatest) };
            if limit == absorbing { rhs } else { (limit == neutral).then_some(lhs)? }
        }
        _ => return None,
    };
    Some(value.into())
}

fn pair(first: impl Into<Fold>, second: Attr) -> Folded {
    Some(Fold::Each(vec![first.into(), second.into()]))
}

pub fn sum_and_carry(folder: &mut Folder) -> Folded {
    let (op, constants) = (folder.op(), folder.constants());
    if is_zero(constants[1]) {
        return pair(op.operand(0), lanes::number(op.result(1).ty(), 0)?);
    }
    let sum = |[lhs, rhs]: [Int; 2]| lhs.unsigned() + rhs.unsigned();
    let low = lanes::map_ints(constants, op.result(0).ty(), |lanes| Some(sum(lanes)))?;
    pair(low, lanes::map_ints(constants, op.result(1).ty(), |lanes| Some(sum(lanes) >> lanes[0].width))?)
}

pub fn product_halves(folder: &mut Folder) -> Folded {
    let (op, constants) = (folder.op(), folder.constants());
    let (ty, signed) = (op.result(0).ty(), reads_signed(op.kind()));
    if is_zero(constants[1]) {
        return pair(constants[1]?, constants[1]?);
    }
    if !signed && is_one(constants[1]) {
        return pair(op.operand(0), lanes::number(ty, 0)?);
    }
    let product = |[lhs, rhs]: [Int; 2]| lhs.read(signed) * rhs.read(signed);
    let low = lanes::map_ints(constants, ty, |lanes| Some(product(lanes)))?;
    pair(low, lanes::map_ints(constants, ty, |lanes| Some(product(lanes) >> lanes[0].width))?)
}
