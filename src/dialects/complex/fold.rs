//! Folds of the complex ops. One that could change a value needs the fast-math flags that allow it.

use crate::dialects::common::cast::unchanged;
use crate::ir::{Attr, Float, MlirFault, Op, Value};
use crate::rewrite::{ConstantValue, Folded, Folder};
use crate::spec::cases::{Case, FastMathFlags};
use crate::spec::field;
use crate::spec::ops::complex::{ADD, CREATE, EXP, IM, LOG, RE, SUB};
use crate::spec::prelude::*;

fn allows(op: Op, flags: &[FastMathFlags]) -> bool {
    let given = op.enum_value(field::fastmath).unwrap_or_default();
    op.ir.settings.keeps(MlirFault::ComplexIdentities) || flags.iter().all(|flag| given & flag.value() == flag.value())
}

fn constant_parts(value: Value) -> Option<[Float; 2]> {
    let [real, imaginary] = value.constant()?.as_array()? else { return None };
    Some([real.as_float()?, imaginary.as_float()?])
}

/// The left operand, if the right one is a zero whose sign cannot show in the result.
fn without_zero(op: Op<'_>, neutral_is_negative: bool) -> Option<Value<'_>> {
    let any_sign = allows(op, &[FastMathFlags::NSZ]);
    let is_neutral = |part: Float| part.is_zero() && (any_sign || part.is_negative() == neutral_is_negative);
    constant_parts(op.operand(1))?.into_iter().all(is_neutral).then(|| op.operand(0))
}

pub fn create(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let whole = op.operand(0).defined_by(RE)?.operand(0);
    (op.operand(1).defined_by(IM)?.operand(0) == whole).then(|| whole.into())
}

pub fn part(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let position = usize::from(op.is(IM));
    match folder.constant(0).and_then(|constant| constant.as_array()) {
        Some(parts) => Some((*parts.get(position)?).into()),
        None => Some(op.operand(0).defined_by(CREATE)?.operand(position).into()),
    }
}

pub fn bitcast(folder: &mut Folder) -> Folded {
    unchanged(folder.op())
}

pub fn add(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let cancelled = |side: usize| {
        let difference = op.operand(side).defined_by(SUB).filter(|_| allows(op, &[FastMathFlags::FAST]))?;
        (difference.operand(1) == op.operand(1 - side)).then(|| difference.operand(0))
    };
    Some(cancelled(0).or_else(|| cancelled(1)).or_else(|| without_zero(op, true))?.into())
}

pub fn sub(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let sum = op.operand(0).defined_by(ADD);
    let cancelled = sum.filter(|sum| sum.operand(1) == op.operand(1) && allows(op, &[FastMathFlags::FAST]));
    Some(cancelled.map(|sum| sum.operand(0)).or_else(|| without_zero(op, false))?.into())
}

/// Multiplying or dividing by 1 + 0i also multiplies each part by that zero.
pub fn by_one(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let [real, imaginary] = constant_parts(op.operand(1))?;
    let is_one = real.to_attr() == Attr::float(real.to_attr().ty()?, 1.0) && imaginary.is_zero();
    let is_exact = allows(op, &[FastMathFlags::NNAN, FastMathFlags::NINF, FastMathFlags::NSZ]);
    (is_one && is_exact).then(|| op.operand(0).into())
}

pub fn involution(folder: &mut Folder) -> Folded {
    let op = folder.op();
    Some(op.operand(0).defined_by(op.kind())?.operand(0).into())
}

pub fn exp(folder: &mut Folder) -> Folded {
    let op = folder.op();
    Some(op.operand(0).defined_by(LOG).filter(|_| allows(op, &[FastMathFlags::FAST]))?.operand(0).into())
}

/// log(exp(z)) is not z outside the principal branch, whatever the flags.
pub fn log(folder: &mut Folder) -> Folded {
    let inner = folder.op().operand(0).defined_by(EXP)?;
    folder.ir.settings.keeps(MlirFault::ComplexIdentities).then(|| inner.operand(0).into())
}
