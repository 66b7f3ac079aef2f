//! Formulas that overflow only where the result does, keep their digits near zero, and treat signed zeros and
//! infinities as Annex G of the C standard does. They are meant for `f32` and wider formats.

use super::arithmetic::{Range, product, quotient};
use super::number::{ComplexTerm, Parts, pick};
use crate::spec::cases::CmpFPredicate::{Ogt, Olt, One, Ugt};
use crate::spec::ops::math::*;
use crate::transforms::numbers::term::Term;

/// The larger of the parts' sizes, and the smaller. A NaN ends up in one of them.
fn ordered([x, y]: Parts<'_>) -> Parts<'_> {
    let (x, y) = (x.abs(), y.abs());
    pick(x.cmpf(Ogt, y), [x, y], [y, x])
}

/// The square of the ratio of ordered sizes, also of two zeros or infinities.
fn slope([larger, smaller]: Parts<'_>) -> Term<'_> {
    let ratio = smaller.is(larger).select(larger.float(1.0), smaller / larger);
    ratio * ratio
}

/// An infinite part makes a distance infinite even beside a NaN.
fn or_infinite<'f>([x, y]: Parts<'f>, usual: Term<'f>) -> Term<'f> {
    (x.is_infinite() | y.is_infinite()).select(x.float(f64::INFINITY), usual)
}

/// The number times a power of four that takes it away from both ends of the format, and that factor.
fn rescaled(z: Parts<'_>) -> (Parts<'_>, Term<'_>) {
    let [larger, _] = ordered(z);
    let lift = 4f64.powi(larger.format().precision() as i32);
    let unless_huge = (larger * lift.recip()).equals(0.0).select(larger.float(lift), larger.float(1.0));
    let factor = (larger * 4.0).equals(f64::INFINITY).select(larger.float(0.25), unless_huge);
    (z.map(|part| part * factor), factor)
}

fn is_below<'f>(x: Term<'f>, limit: f64) -> Term<'f> {
    x.abs().cmpf(Olt, x.float(limit))
}

pub fn abs(z: Parts<'_>) -> Term<'_> {
    let sizes = ordered(z);
    or_infinite(z, sizes[0] * (slope(sizes) + 1.0).map(SQRT))
}

pub fn div<'f>(dividend: Parts<'f>, divisor: Parts<'f>) -> Parts<'f> {
    let ((dividend, above), (divisor, below)) = (rescaled(dividend), rescaled(divisor));
    let factor = below / above;
    quotient(Range::Improved, dividend, divisor).map(|part| part * factor)
}

pub fn sign(z: Parts<'_>) -> Parts<'_> {
    let (scaled, _) = rescaled(z);
    let size = abs(scaled);
    pick(size.equals(0.0), z, scaled.map(|part| part / size))
}

/// The cosine or sine of an angle that is not finite counts as 1 where it cannot matter.
fn or_one<'f>(wave: Term<'f>, is_moot: Term<'f>) -> Term<'f> {
    (is_moot & wave.is_nan()).select(wave.float(1.0), wave)
}

pub fn exp([x, y]: Parts<'_>) -> Parts<'_> {
    let (growth, root) = (x.map(EXP), (x * 0.5).map(EXP));
    let turn = [or_one(y.map(COS), x.is_infinite()), or_one(y.map(SIN), x.equals(f64::NEG_INFINITY))];
    let overflows = growth.equals(f64::INFINITY);
    let [re, im] = turn.map(|factor| overflows.select(root * factor * root, growth * factor));
    [re, y.equals(0.0).select(y, im)]
}

pub fn expm1(z: Parts<'_>) -> Parts<'_> {
    let ([x, y], [re, im]) = (z, exp(z));
    let sine = (y * 0.5).map(SIN);
    [is_below(x, 1.0).select(x.map(EXPM1) * y.map(COS) - sine * sine * 2.0, re - 1.0), im]
}

fn log_of_size(z: Parts<'_>) -> Term<'_> {
    let sizes @ [larger, smaller] = ordered(z);
    let is_near_one = larger.cmpf(Ogt, larger.float(0.5)) & is_below(larger, 2.0);
    let excess = is_near_one.select((larger - 1.0) * (larger + 1.0) + smaller * smaller, slope(sizes));
    or_infinite(z, is_near_one.select(larger.float(0.0), larger.map(LOG)) + excess.map(LOG1P) * 0.5)
}

pub fn log([x, y]: Parts<'_>) -> Parts<'_> {
    [log_of_size([x, y]), y.with(ATAN2, x)]
}

pub fn log1p([x, y]: Parts<'_>) -> Parts<'_> {
    let [re, im] = log([x + 1.0, y]);
    [(is_below(x, 0.5) & is_below(y, 1.0)).select((x * (x + 2.0) + y * y).map(LOG1P) * 0.5, re), im]
}

pub fn sqrt([x, y]: Parts<'_>) -> Parts<'_> {
    let (scaled, factor) = rescaled([x, y]);
    let major = ((scaled[0].abs() + abs(scaled)) * 0.5).map(SQRT) / factor.map(SQRT);
    let minor = major.equals(0.0).select(major, y.abs() / (major + major));
    let [re, im] = pick(x.cmpf(Olt, x.float(0.0)), [minor, major], [major, minor]);
    pick(y.is_infinite(), [y.abs(), y], [re, im.signed_as(y)])
}

pub fn rsqrt(z: Parts<'_>) -> Parts<'_> {
    let [re, im] = sqrt(z);
    let (size, zero) = (abs([re, im]), re.float(0.0));
    let [re, im] = pick(size.is_infinite(), [zero, zero.signed_as(im)], [re, im].map(|part| part / size / size));
    [size.equals(0.0).select(re.float(f64::INFINITY), re), -im]
}

/// `even * cosh(y)` and `odd * sinh(y)`, which are finite for longer than `cosh(y)` is.
fn hyperbolic<'f>(y: Term<'f>, even: Term<'f>, odd: Term<'f>) -> Parts<'f> {
    let root = (y.abs() * 0.5).map(EXP);
    let grown = |factor: Term<'f>| factor.equals(0.0).select(factor, factor * root * 0.5 * root);
    let cosh = y.map(COSH);
    let near = [even * cosh, or_one(odd, y.equals(0.0)) * y.map(SINH)];
    pick(cosh.is_infinite() | y.is_nan(), [grown(even), grown(odd) * y.float(1.0).signed_as(y)], near)
}

pub fn sin([x, y]: Parts<'_>) -> Parts<'_> {
    hyperbolic(y, x.map(SIN), or_one(x.map(COS), y.is_infinite()))
}

pub fn cos([x, y]: Parts<'_>) -> Parts<'_> {
    hyperbolic(y, or_one(x.map(COS), y.is_infinite()), -x.map(SIN))
}

/// Whether `exp(-|x|)` vanishes beside `exp(|x|)`, or `x` is NaN.
fn is_far(x: Term) -> Term {
    x.abs().cmpf(Ugt, x.float(f64::from(x.format().precision()) * 0.35 + 1.0))
}

/// Kahan's formula, in which nothing cancels.
pub fn tanh([x, y]: Parts<'_>) -> Parts<'_> {
    let (tangent, sinh) = (or_one(y.map(TAN), x.is_infinite()), x.map(SINH));
    let secant_squared = tangent * tangent + 1.0;
    let divisor = secant_squared * sinh * sinh + 1.0;
    let near = [secant_squared * x.map(COSH) * sinh / divisor, tangent / divisor];
    let decay = (-x.abs()).map(EXP);
    let im = tangent * 4.0 / secant_squared * decay * decay;
    let far = [im.is_nan().select(im, x.float(1.0).signed_as(x)), im];
    let [re, im] = pick(is_far(x), far, near);
    [re, y.equals(0.0).select(y, im)]
}

pub fn tan([x, y]: Parts<'_>) -> Parts<'_> {
    let [im, re] = tanh([y, x]);
    [re, im]
}

/// A product in which zero wins over infinity and NaN.
fn weighted<'f>(x: Term<'f>, y: Term<'f>) -> Term<'f> {
    let usual = x * y;
    (usual.is_nan() & (x.equals(0.0) | y.equals(0.0))).select(x.float(0.0), usual)
}

pub fn pow<'f>(base: Parts<'f>, [c, d]: Parts<'f>) -> Parts<'f> {
    let [logarithm, angle] = log(base);
    let damping = weighted(d, angle);
    // The power is more exact, but either factor may leave the format where their product does not.
    let (power, decay) = (abs(base).with(POWF, c), (-damping).map(EXP));
    let length = power * decay;
    let fits = |it: Term<'f>| (it + it.float(1.0) / it).cmpf(One, it.float(f64::INFINITY));
    let phase = weighted(c, angle) + weighted(d, logarithm);
    let usual = [phase.map(COS), phase.map(SIN)].map(|factor| length * factor);
    pick(fits(power) & fits(decay) & fits(length), usual, exp([weighted(c, logarithm) - damping, phase]))
}

/// By repeated squaring, which is exact where the result can be.
pub fn whole_power(base: Parts<'_>, exponent: i64) -> Parts<'_> {
    let one = || [1.0, 0.0].map(|value| base[0].float(value));
    let Some(highest) = exponent.unsigned_abs().checked_ilog2() else { return one() };
    let base = if exponent < 0 { div(one(), base) } else { base };
    (0..highest).rev().fold(base, |power, bit| {
        let square = product(power, power);
        if exponent.unsigned_abs() >> bit & 1 == 1 { product(square, base) } else { square }
    })
}

/// `-i log((x + iy) / sqrt(x² + y²))`, which a positive factor on both operands does not change.
pub fn atan2<'f>(y: Parts<'f>, x: Parts<'f>) -> Parts<'f> {
    let of_reals = [y[0].with(ATAN2, x[0]), y[0].float(0.0)];
    let are_real = y[1].equals(0.0) & x[1].equals(0.0);
    let [largest, _] = ordered([ordered(y)[0], ordered(x)[0]]);
    let [y, x] = [y, x].map(|z| z.map(|part| part / largest));
    let (point, mirrored) = ([x[0] - y[1], x[1] + y[0]], [x[0] + y[1], x[1] - y[0]]);
    // The product keeps the digits of the real part, but not the side of the root's cut.
    let square = [point[0] * mirrored[0] - point[1] * mirrored[1], (x[0] * x[1] + y[0] * y[1]) * 2.0];
    let [size, angle] = log(div(point, sqrt(square)));
    pick(are_real, of_reals, [angle, -size])
}
