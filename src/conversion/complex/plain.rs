//! The formulas whose ops, in their order and with their flags, are those of MLIR's output. Each takes and gives whole
//! numbers, and may leave simpler complex ops.

use super::number::{ComplexTerm, Parts, join, pick};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::complex::part_type;
use crate::ir::Attr;
use crate::spec::cases::CmpFPredicate::{Oge, Ogt, Ole, Olt, One};
use crate::spec::cases::FastMathFlags;
use crate::spec::ops::arith::{MAXIMUMF, MINIMUMF, SITOFP, XORI};
use crate::spec::ops::complex;
use crate::spec::ops::math::*;
use crate::transforms::numbers::term::Term;

const FINITE: FastMathFlags = FastMathFlags(FastMathFlags::NNAN.0 | FastMathFlags::NINF.0);

/// A piece that counts on NaN and infinity, whatever the operands are promised to be.
fn with_specials<T>(x: Term, piece: impl FnOnce() -> T) -> T {
    x.under(FastMathFlags(x.flags().0 & !FINITE.0), piece)
}

fn ordered([x, y]: Parts<'_>) -> Parts<'_> {
    let (x, y) = (x.abs(), y.abs());
    [x.with(MAXIMUMF, y), x.with(MINIMUMF, y)]
}

/// `finish` takes the larger and the smaller part's size and 1 + their ratio squared, and gives a power of the distance
/// from zero and what to take if that is NaN.
fn distance<'f>(z: Parts<'f>, finish: impl FnOnce(Parts<'f>, Term<'f>) -> Parts<'f>) -> Term<'f> {
    let (one, [larger, smaller]) = (z[0].float(1.0), ordered(z));
    with_specials(one, || {
        let ratio = smaller / larger;
        let [result, fallback] = finish([larger, smaller], ratio * ratio + one);
        result.is_nan().select(fallback, result)
    })
}

pub fn abs(z: Term) -> Term {
    distance(z.parts(), |[larger, smaller], stretch| [larger * stretch.map(SQRT), smaller])
}

pub fn exp(z: Term) -> Term {
    let [x, y] = z.parts();
    let [zero, half, infinity] = [0.0, 0.5, f64::INFINITY].map(|value| x.float(value));
    let (growth, root, turn) = (x.map(EXP), (x * half).map(EXP), [y.map(COS), y.map(SIN)]);
    let (overflows, is_real) = (growth.is(infinity), y.strictly(|| y.is(zero)));
    let [re, im] = turn.map(|factor| {
        let usual = growth * factor;
        overflows.select(root * factor * root, usual)
    });
    join([re, is_real.select(zero, im)])
}

/// `cos(x) - 1`, by a polynomial in the square of `x` below a quarter of pi.
fn cosm1(x: Term) -> Term {
    const LEADING: f64 = 4.737_750_796_424_621E-14;
    const COEFFICIENTS: [f64; 6] = [
        -1.147_028_484_342_536E-11,
        2.087_675_428_708_152E-9,
        -2.755_731_921_499_979E-7,
        2.480_158_730_157_055E-5,
        -1.388_888_888_888_887_2E-3,
        4.166_666_666_666_666_4E-2,
    ];
    let [minus_half, minus_one] = [-0.5, -1.0].map(|value| x.float(value));
    let (far, square) = (x.map(COS) + minus_one, x * x);
    let fourth = square * square;
    let series = COEFFICIENTS.into_iter().fold(x.float(LEADING), |sum, next| sum.fused(square, x.float(next)));
    let (tail, head) = (fourth * series, minus_half * square);
    let near = x.strictly(|| tail + head);
    square.cmpf(Oge, x.float(0.61685)).select(far, near)
}

pub fn expm1(z: Term) -> Term {
    let [x, y] = z.parts();
    let (zero, one, excess) = (x.float(0.0), x.float(1.0), x.map(EXPM1));
    let (growth, sine, dip) = (excess + one, y.map(SIN), cosm1(y));
    join([excess * (dip + one) + dip, y.is(zero).select(zero, growth * sine)])
}

pub fn log(z: Term) -> Term {
    let (size, [x, y]) = (z.map(complex::ABS).map(LOG), z.parts());
    join([size, y.with(ATAN2, x)])
}

pub fn log1p(z: Term) -> Term {
    let [x, y] = z.parts();
    let (half, one) = (x.float(0.5), x.float(1.0));
    let shifted = x + one;
    let [width, height] = [shifted.abs(), y.abs()];
    let [larger, smaller] = [MAXIMUMF, MINIMUMF].map(|kind| width.with(kind, height));
    let excess = shifted.cmpf(Ogt, height).select(x, larger - one);
    let (ratio, main) = (with_specials(x, || smaller / larger), excess.map(LOG1P));
    let rest = with_specials(x, || (ratio * ratio).map(LOG1P));
    let size = with_specials(x, || {
        let sum = half * rest + main;
        sum.is_nan().select(smaller, sum)
    });
    join([size, y.with(ATAN2, shifted)])
}

/// A float constant of the type of a number's parts, before any op has given one.
fn constant<'f>(z: Term<'f>, value: f64) -> Term<'f> {
    z.make(|rewriter| {
        let ty = rewriter.ty(z.id());
        rewriter.arith_constant(Attr::float(part_type(ty).unwrap_or(ty), value))
    })
}

pub fn sqrt(z: Term) -> Term {
    let (zero, half, [x, y]) = (constant(z, 0.0), constant(z, 0.5), z.parts());
    let size = distance([x, y], |[larger, smaller], stretch| {
        let quarter = x.float(0.25);
        [larger.map(SQRT) * stretch.with(POWF, quarter), smaller]
    });
    let angle = y.with(ATAN2, x) * half;
    let (cosine, sine) = (angle.map(COS), angle.map(SIN));
    let is_real = sine.is(zero);
    let [mut re, mut im] = [size * cosine, is_real.select(zero, size * sine)];
    if !z.flags().contains(FINITE) {
        let [infinity, lowest, nan] = [f64::INFINITY, f64::NEG_INFINITY, f64::NAN].map(|value| x.float(value));
        let height = y.abs();
        let (is_tall, is_flat) = (height.is(infinity), height.cmpf(One, infinity));
        let (is_right, is_left) = (x.is(infinity), x.is(lowest));
        re = (is_left & is_flat).select(zero, re);
        re = (is_tall | is_right).select(infinity, re);
        let pole = infinity.signed_as(y);
        im = x.strictly(|| size.is_nan()).select(nan, im);
        im = (is_tall | is_left).select(pole, im);
    }
    join(pick(size.is(zero), [zero, zero], [re, im]))
}

pub fn rsqrt(z: Term) -> Term {
    let [zero, infinity, minus_half, nan] = [0.0, f64::INFINITY, -0.5, f64::NAN].map(|value| constant(z, value));
    let [x, y] = z.parts();
    let size = distance([x, y], |[larger, smaller], stretch| {
        let [stretch, smaller, larger] = [stretch, smaller, larger].map(|it| it.map(RSQRT));
        [larger * stretch.map(SQRT), smaller]
    });
    let angle = y.with(ATAN2, x) * minus_half;
    let mut result = [angle.map(COS), angle.map(SIN)].map(|factor| size * factor);
    if !z.flags().contains(FINITE) {
        let minus_one = x.float(-1.0);
        let vanished = [zero.signed_as(x), minus_one * zero.signed_as(y)];
        let [width, height] = [x.abs(), y.abs()];
        let (is_tall, is_unknown, is_wide) = (height.is(infinity), x.is_nan(), width.is(infinity));
        result = pick(is_tall & is_unknown | is_wide, vanished, result);
    }
    join(pick(x.is(zero) & y.is(zero), [infinity, nan], result))
}

pub fn sign(z: Term) -> Term {
    let [x, y] = z.parts();
    let zero = x.float(0.0);
    let (is_zero, size) = (z.strictly(|| x.is(zero) & y.is(zero)), z.map(complex::ABS));
    is_zero.select(z, join([x / size, y / size]))
}

/// Half of `exp(y)` and of `exp(-y)`, and the sine and cosine of `x`.
fn waves(z: Term<'_>) -> [Term<'_>; 4] {
    let [x, y] = z.parts();
    let (half, growth) = (x.float(0.5), y.map(EXP));
    [half * growth, half / growth, x.map(SIN), x.map(COS)]
}

pub fn sin(z: Term) -> Term {
    let [rising, falling, sine, cosine] = waves(z);
    join([(rising + falling) * sine, (rising - falling) * cosine])
}

pub fn cos(z: Term) -> Term {
    let [rising, falling, sine, cosine] = waves(z);
    join([(falling + rising) * cosine, (falling - rising) * sine])
}

fn hyperbolic_tangent<'f>([x, y]: Parts<'f>, minus_one: Term<'f>) -> Parts<'f> {
    let (infinity, four, double) = (x.float(f64::INFINITY), x.float(4.0), x + x);
    let [rising, falling] = [double, minus_one * double].map(|it| it.map(EXPM1));
    let (difference, cosine) = (rising - falling, y.map(COS));
    let (ripple, turn) = (cosine * cosine * four, four * (cosine * y.map(SIN)));
    let sum = rising + falling;
    let divisor = sum + ripple;
    let [re, im] = [sum.is(infinity).select(minus_one.signed_as(x), difference / divisor), turn / divisor];
    if x.flags().contains(FINITE) {
        return [re, im];
    }
    let (width, zero, nan) = (x.abs(), x.float(0.0), x.float(f64::NAN));
    let (is_wide, is_real) = (width.is(infinity), y.is(zero));
    let is_narrow = is_wide.with(XORI, is_wide.constant(Attr::bool(true)));
    let has_no_angle = turn.is_nan();
    let is_unknown = has_no_angle & is_narrow;
    let is_flat = is_real | is_wide & has_no_angle;
    [is_unknown.select(nan, re), is_flat.select(zero, im)]
}

pub fn tanh(z: Term) -> Term {
    let [x, y] = z.parts();
    join(hyperbolic_tangent([x, y], x.float(-1.0)))
}

pub fn tan(z: Term) -> Term {
    let [x, y] = z.parts();
    let minus_one = x.float(-1.0);
    let [re, im] = hyperbolic_tangent([y * minus_one, x], minus_one);
    join([im, re * minus_one])
}

pub fn pow<'f>(base: Term<'f>, exponent: Term<'f>) -> Term<'f> {
    let ([c, d], [a, b], size) = (exponent.parts(), base.parts(), base.map(complex::ABS));
    let (power, damping, angle) = (size.with(POWF, c), -d, b.with(ATAN2, a));
    let (length, logarithm) = (power * (damping * angle).map(EXP), size.map(LOG));
    let phase = c * angle + d * logarithm;
    let turn = [phase.map(COS), phase.map(SIN)];
    let [infinity, zero, one] = [f64::INFINITY, 0.0, 1.0].map(|value| a.float(value));
    let [unit, origin, pole] = [one, zero, infinity].map(|re| join([re, zero]));
    let [is_zero, by_real, by_imaginary, is_real] = [size, d, c, b].map(|it| it.is(zero));
    let (grows, usual) = (zero.cmpf(Ole, c), turn.map(|factor| length * factor));
    let (of_zero, usual) = (by_imaginary.select(unit, origin), join(usual));
    let result = (is_zero & by_real & grows).select(of_zero, usual);
    let result = (by_imaginary & by_real).select(unit, result);
    let result = (a.is(one) & is_real).select(unit, result);
    let is_pole = a.is(infinity) & is_real;
    let limits = [(Ogt, pole), (Olt, origin)].into_iter();
    limits.fold(result, |result, (side, limit)| (is_pole & (by_real & c.cmpf(side, zero))).select(limit, result))
}

pub fn powi<'f>(base: Term<'f>, exponent: Term<'f>) -> Term<'f> {
    let real = exponent.make(|rewriter| {
        let ty = rewriter.ty(base.id());
        rewriter.apply_as(SITOFP, &[exponent.id()], part_type(ty).unwrap_or(ty))
    });
    base.with(complex::POW, join([real, real.float(0.0)]))
}

pub fn atan2<'f>(y: Term<'f>, x: Term<'f>) -> Term<'f> {
    use complex::{ADD, DIV, MUL};
    let radius = x.with(MUL, x).with(ADD, y.with(MUL, y)).map(complex::SQRT);
    let zero = constant(x, 0.0);
    let point = x.with(ADD, join([zero, zero.float(1.0)]).with(MUL, y));
    let logarithm = point.with(DIV, radius).map(complex::LOG);
    join([zero, zero.float(-1.0)]).with(MUL, logarithm)
}
