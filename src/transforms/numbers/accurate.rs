//! Formulas that keep their digits near zero, overflow only where the result does, and get signs and special values
//! right. They are meant for `f32` and wider formats.

use std::f64::consts::LN_2;

use super::bits::truncated;
use super::plain;
use super::term::Term;
use crate::ir::Type;
use crate::spec::cases::CmpFPredicate::{Oeq, Ogt, Olt, One};
use crate::spec::ops::arith::{INDEX_CAST, TRUNCI};
use crate::spec::ops::math::*;

/// `exp(x) / 2`, which is finite a little longer than `exp(x)`.
fn half_exp(x: Term) -> Term {
    let root = (x * 0.5).map(EXP);
    root * 0.5 * root
}

pub fn sinh(x: Term) -> Term {
    let size = x.abs();
    let growth = size.map(EXPM1);
    let moderate = (growth + growth / (growth + 1.0)) * 0.5;
    growth.equals(f64::INFINITY).select(half_exp(size), moderate).signed_as(x)
}

pub fn cosh(x: Term) -> Term {
    let half = half_exp(x.abs());
    half + x.float(0.25) / half
}

pub fn tanh(x: Term) -> Term {
    let decay = (x.abs() * -2.0).map(EXPM1);
    (decay / (decay + 2.0)).signed_as(x)
}

/// `log(2x)` where 1 vanishes beside the square of `x`, which may overflow, and `moderate` below that.
fn or_log_of_double<'f>(x: Term<'f>, moderate: Term<'f>) -> Term<'f> {
    let limit = x.float(2f64.powi(x.format().precision() as i32 / 2 + 1));
    x.cmpf(Ogt, limit).select(x.map(LOG) + LN_2, moderate)
}

pub fn asinh(x: Term) -> Term {
    let size = x.abs();
    let square = size * size;
    let excess = size + square / ((square + 1.0).map(SQRT) + 1.0);
    or_log_of_double(size, excess.map(LOG1P)).signed_as(x)
}

pub fn acosh(x: Term) -> Term {
    let above = x - 1.0;
    or_log_of_double(x, (above + above.map(SQRT) * (x + 1.0).map(SQRT)).map(LOG1P))
}

pub fn atanh(x: Term) -> Term {
    let size = x.abs();
    (((size + size) / (x.float(1.0) - size)).map(LOG1P) * 0.5).signed_as(x)
}

/// Large values are whole already, and may fit no integer.
pub fn ceil(x: Term) -> Term {
    let limit = x.float(2f64.powi(x.format().precision() as i32 - 1));
    let whole = truncated(x);
    let rounded = x.cmpf(Ogt, whole).select(whole + 1.0, whole);
    x.abs().cmpf(Olt, limit).select(rounded, x)
}

/// Unlike a square root, a power has no sign at -0 and is a number at -infinity.
pub fn small_power(x: Term, exponent: f64) -> Option<Term> {
    let result = plain::small_power(x, exponent)?;
    if exponent.fract() == 0.0 {
        return Some(result);
    }
    let limit = x.float(if exponent > 0.0 { f64::INFINITY } else { 0.0 });
    Some(x.equals(f64::NEG_INFINITY).select(limit, result.abs()))
}

pub fn power<'f>(x: Term<'f>, exponent: Term<'f>) -> Term<'f> {
    let (size, one) = (x.abs(), x.float(1.0));
    let is_one = size.cmpf(Oeq, one) & exponent.abs().equals(f64::INFINITY) | x.cmpf(Oeq, one) | exponent.equals(0.0);
    let magnitude = is_one.select(one, exponent.cmpf(Oeq, one).select(size, plain::power(size, exponent)));
    let whole = exponent.map(FLOOR);
    let is_odd = exponent.cmpf(Oeq, whole) & ((exponent * 0.5).map(FLOOR) * 2.0).cmpf(One, exponent);
    let is_complex = x.cmpf(Olt, x.float(0.0)) & x.cmpf(Ogt, x.float(f64::NEG_INFINITY)) & exponent.cmpf(One, whole);
    is_complex.select(x.float(f64::NAN), is_odd.select(magnitude.signed_as(x), magnitude))
}

/// A large exponent loses its parity on the way to a float, so the sign comes from the integer.
pub fn integer_power<'f>(x: Term<'f>, exponent: Term<'f>) -> Term<'f> {
    let exponent = if exponent.element().is_index() { exponent.cast(INDEX_CAST, Type::I64) } else { exponent };
    let magnitude = plain::integer_power(x.abs(), exponent);
    let is_odd = if exponent.element() == Type::I1 { exponent } else { exponent.cast(TRUNCI, Type::I1) };
    is_odd.select(magnitude.signed_as(x), magnitude)
}
