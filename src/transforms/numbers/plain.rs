//! The textbook formulas, in MLIR's order of ops. Most are wrong somewhere; `accurate` has the right ones.

use std::f64::consts::LN_2;

use num_bigint::BigInt;

use super::bits::truncated;
use super::term::Term;
use crate::spec::cases::CmpFPredicate::{Oeq, Ogt, Olt};
use crate::spec::ops::arith::{SITOFP, UITOFP};
use crate::spec::ops::math::*;

pub fn sinh(x: Term) -> Term {
    (x.map(EXP) - (-x).map(EXP)) * 0.5
}

pub fn cosh(x: Term) -> Term {
    (x.map(EXP) + (-x).map(EXP)) * 0.5
}

pub fn tanh(x: Term) -> Term {
    let [zero, one, minus_two] = [0.0, 1.0, -2.0].map(|value| x.float(value));
    let sign = x.cmpf(Olt, zero).cast(UITOFP, x.element()) * minus_two + one;
    let decay = (minus_two * (sign * x)).map(EXP);
    sign * ((one - decay) / (one + decay))
}

pub fn tan(x: Term) -> Term {
    x.map(SIN) / x.map(COS)
}

pub fn asinh(x: Term) -> Term {
    (x + x.fused(x, x.float(1.0)).map(SQRT)).map(LOG)
}

pub fn acosh(x: Term) -> Term {
    (x + x.fused(x, x.float(-1.0)).map(SQRT)).map(LOG)
}

pub fn atanh(x: Term) -> Term {
    let one = x.float(1.0);
    ((x + one) / (-x + one)).map(LOG) * 0.5
}

pub fn exp2(x: Term) -> Term {
    (x * LN_2).map(EXP)
}

pub fn rsqrt(x: Term) -> Term {
    x.float(1.0) / x.map(SQRT)
}

pub fn ceil(x: Term) -> Term {
    let whole = truncated(x);
    let (zero, one) = (x.float(0.0), x.float(1.0));
    whole + x.cmpf(Ogt, whole).select(one, zero)
}

/// The powers that need no logarithm.
pub fn small_power(x: Term, exponent: f64) -> Option<Term> {
    Some(match exponent {
        0.0 => x.float(1.0),
        1.0 => x,
        2.0 => x * x,
        3.0 => x * x * x,
        -1.0 => x.float(1.0) / x,
        -2.0 => x.float(1.0) / (x * x),
        0.5 => x.map(SQRT),
        -0.5 => x.map(RSQRT),
        _ => return None,
    })
}

pub fn power<'f>(x: Term<'f>, exponent: Term<'f>) -> Term<'f> {
    (exponent * x.map(LOG)).map(EXP)
}

pub fn integer_power<'f>(x: Term<'f>, exponent: Term<'f>) -> Term<'f> {
    x.with(POWF, exponent.cast(SITOFP, x.element()))
}

/// By repeated squaring. With `guards_zero`, the reciprocal of either zero is -infinity, as in MLIR.
pub fn constant_power<'f>(x: Term<'f>, exponent: &BigInt, guards_zero: bool) -> Term<'f> {
    let (one, count) = (x.float(1.0), exponent.magnitude());
    let (mut product, mut square) = (one, x);
    for bit in 0..count.bits() {
        product = if count.bit(bit) { square * product } else { product };
        square = square * square;
    }
    if *exponent >= BigInt::ZERO {
        return product;
    }
    if !guards_zero {
        return one / product;
    }
    let zeros = [0.0, -0.0].map(|value| x.float(value));
    let infinities = [f64::INFINITY, f64::NEG_INFINITY].map(|value| x.float(value));
    let guards = zeros.map(|zero| product.cmpf(Oeq, zero)).into_iter().zip(infinities);
    guards.fold(one / product, |result, (is_zero, infinity)| is_zero.select(infinity, result))
}
