//! Rounding and counting by way of a number's bits.

use super::term::Term;
use crate::ir::{Attr, Float, FloatKind, Type};
use crate::spec::cases::CmpIPredicate::{Eq, Ne, Sge, Slt, Ule};
use crate::spec::ops::arith::{FPTOSI, MAXSI, MINSI, SITOFP};
use crate::spec::ops::math::ROUND;

fn ones(count: u32) -> u128 {
    (1 << count) - 1
}

/// Toward zero, for a value that fits an integer as wide as its significand.
pub fn truncated(x: Term) -> Term {
    let integer = Type::int(x.format().precision().next_multiple_of(64));
    x.cast(FPTOSI, integer).cast(SITOFP, x.element()).signed_as(x)
}

/// Adds `half` and truncates. Only the number just below 0.5 leaves that number itself short of 1.
pub fn round(x: Term, half: f32) -> Option<Term> {
    let half = (x.element() == Type::F32).then(|| x.float(half.into()))?;
    let [fraction_bits, bias, exponents] = [23, 127, 255].map(|value| x.constant(Attr::i32(value)));
    let rounded = truncated(x + half.signed_as(x));
    let is_whole = (((x.bits() >> fraction_bits) & exponents) - bias).cmpi(Sge, fraction_bits);
    Some(is_whole.select(x, rounded))
}

/// The bits of the fraction and of the exponent, if the format is laid out and biased as IEEE 754 has it.
fn ieee_fields(format: FloatKind) -> Option<(u32, u32)> {
    let fraction = Some(format.precision() - 1).filter(|_| format.width() <= 64 && format.has_sign_and_zero())?;
    let exponent = format.width() - fraction - 1;
    let is_usual = format.has_nan() && Float::from_f64(format, 1.0).bits == ones(exponent - 1) << fraction;
    is_usual.then_some((fraction, exponent))
}

/// Rounds halves away from zero, and steps back where that gave an odd number.
pub fn round_to_even(x: Term) -> Option<Term> {
    let (fraction, exponent) = ieee_fields(x.format())?;
    let (width, unit) = (x.format().width(), x.float(1.0));
    let number = |value: i128| x.constant(Attr::int(Type::int(width), value));
    let [zero, one, minus_one, fraction_bits, last_bit] = [0, 1, -1, fraction.into(), (width - 1).into()].map(number);
    let [bias, half, fractions, exponents] =
        [ones(exponent - 1), 1 << (fraction - 1), ones(fraction), ones(exponent)].map(|mask| number(mask as i128));

    let (bits, away) = (x.bits(), x.map(ROUND));
    let away_bits = away.bits();
    let [scale, away_scale] = [bits, away_bits].map(|bits| ((bits >> fraction_bits) & exponents) - bias);
    let clamped = |shift| Term::with(shift, MAXSI, zero).with(MINSI, last_bit);

    // The units bit of 1 is the hidden one.
    let is_unit = away_scale.cmpi(Eq, zero);
    let is_odd = (away_bits & (fractions >> clamped(away_scale - one))).cmpi(Ne, zero) | is_unit;
    // And so is the halves bit of 0.5.
    let tie = scale.cmpi(Eq, minus_one).select(zero, half >> clamped(scale));
    let looks_tied = (bits & (fractions >> clamped(scale))).cmpi(Eq, tie);
    let (reaches_half, has_fraction) = (scale.cmpi(Sge, minus_one), scale.cmpi(Slt, fraction_bits));
    let is_tied = looks_tied & has_fraction & reaches_half;
    let back = away - unit.signed_as(x);
    Some((is_odd & is_tied).select(back, away).signed_as(x))
}

/// A binary search. Its steps are powers of two, so that they add up to any count at any width.
pub fn leading_zeros(x: Term) -> Option<Term> {
    let width = x.element().width().filter(|width| (1..=64).contains(width))?;
    let (mut rest, mut count) = (x, x.int(0));
    for step in (0..6).rev().map(|power| 1u32 << power).filter(|&step| step < width) {
        let (shift, limit) = (x.int(step), x.int(ones(width - step)));
        let (is_clear, counted, shifted) = (rest.cmpi(Ule, limit), count + shift, rest << shift);
        (rest, count) = (is_clear.select(shifted, rest), is_clear.select(counted, count));
    }
    Some(x.cmpi(Eq, x.int(0)).select(x.int(width), count))
}
