//! Products and quotients of complex numbers.

use super::number::{ComplexTerm, Parts, pick};
use crate::spec::cases::CmpFPredicate::{Olt, One, Ord, Uno};
use crate::spec::cases::choice;
use crate::transforms::numbers::term::Term;

// How a quotient is computed. `Basic` and `Unchecked` both square the divisor's parts, which may overflow.
choice!(Range Improved "improved", Basic "basic", Unchecked "none");

pub fn product<'f>([a, b]: Parts<'f>, [c, d]: Parts<'f>) -> Parts<'f> {
    [a * c - b * d, b * c + a * d]
}

pub fn quotient<'f>(range: Range, dividend: Parts<'f>, divisor: Parts<'f>) -> Parts<'f> {
    let ([a, b], [c, d]) = (dividend, divisor);
    if range != Range::Improved {
        let square = c * c + d * d;
        return [a * c + b * d, b * c - a * d].map(|part| part / square);
    }
    // Smith's method divides through by the larger part of the divisor.
    let ratio = c / d;
    let scale = d + ratio * c;
    let by_imaginary = [(a * ratio + b) / scale, (b * ratio - a) / scale];
    let ratio = d / c;
    let scale = c + ratio * d;
    let by_real = [(a + b * ratio) / scale, (b - a * ratio) / scale];

    // Where that gives no number, Annex G of the C standard has limits for zero and infinite operands.
    let zero = a.float(0.0);
    let test = |x: Term<'f>, predicate, y: Term<'f>| x.strictly(|| x.cmpf(predicate, y));
    let sized = |x: Term<'f>, y: Term<'f>| {
        let size = x.abs();
        (size, x.strictly(|| size.is(y)))
    };
    let [(c_size, c_is_zero), (d_size, d_is_zero)] = [c, d].map(|part| sized(part, zero));
    let is_by_zero = (test(a, Ord, zero) | test(b, Ord, zero)) & (c_is_zero & d_is_zero);
    let infinity = a.float(f64::INFINITY);
    let pole = a.strictly(|| infinity.signed_as(c));
    let by_zero = [pole * a, pole * b];

    let is_by_finite = test(c_size, One, infinity) & test(d_size, One, infinity);
    let [(a_size, a_is_infinite), (b_size, b_is_infinite)] = [a, b].map(|part| sized(part, infinity));
    let is_of_infinity = (a_is_infinite | b_is_infinite) & is_by_finite;
    let one = a.float(1.0);
    let direction = |is_infinite: Term<'f>, x: Term<'f>| x.strictly(|| is_infinite.select(one, zero).signed_as(x));
    let [p, q] = [direction(a_is_infinite, a), direction(b_is_infinite, b)];
    let (real, crossed) = (infinity * (p * c + q * d), p * d);
    let of_infinity = [real, infinity * (q * c - crossed)];

    let is_of_finite = test(a_size, One, infinity) & test(b_size, One, infinity);
    let [c_is_infinite, d_is_infinite] = a.strictly(|| [c_size.is(infinity), d_size.is(infinity)]);
    let is_by_infinity = is_of_finite & (c_is_infinite | d_is_infinite);
    let [p, q] = [direction(c_is_infinite, c), direction(d_is_infinite, d)];
    let by_infinity = [zero * (a * p + b * q), zero * (b * p - a * q)];

    let usual = pick(test(c_size, Olt, d_size), by_imaginary, by_real);
    let limits = [(is_by_infinity, by_infinity), (is_of_infinity, of_infinity), (is_by_zero, by_zero)];
    let limit = limits.into_iter().fold(usual, |otherwise, (applies, limit)| pick(applies, limit, otherwise));
    pick(test(usual[0], Uno, zero) & test(usual[1], Uno, zero), limit, usual)
}
