//! The complex dialect. Sums and products are those of the parts; all else is computed in `f64` and rounded once.

use std::f64::consts::LN_2;

use libm::{atan2, cos, cosh, exp, expm1, hypot, log, log1p, sin, sinh, tanh};

use super::{Meaning, named, on, same};
use crate::simulate::coder::{Binary, Coded, Coder, fixed};
use crate::simulate::machine::registers::{F64, Reg};
use crate::spec::cases::{Case, CmpFPredicate};
use crate::spec::field;
use crate::spec::ops::complex;
use crate::spec::prelude::*;

/// The real and the imaginary part.
type Number = [f64; 2];
type Function = fn(Number) -> Number;

const FUNCTIONS: &[(&str, Function)] = &[
    ("exp", exponential),
    ("expm1", |[x, y]| [expm1(x) * cos(y) - 2.0 * sin(y / 2.0).powi(2), exponential([x, y])[1]]),
    ("log", logarithm),
    ("log1p", logarithm_of_successor),
    ("sqrt", root),
    ("rsqrt", |z| quotient([1.0, 0.0], root(z))),
    ("sign", |[x, y]| if x == 0.0 && y == 0.0 { [x, y] } else { direction([x, y]) }),
    ("sin", |[x, y]| [scaled(cosh(y), sin(x)), scaled(sinh(y), cos(x))]),
    ("cos", |[x, y]| [scaled(cosh(y), cos(x)), -scaled(sinh(y), sin(x))]),
    ("tanh", hyperbolic_tangent),
    ("tan", |[x, y]| {
        let [a, b] = hyperbolic_tangent([-y, x]);
        [b, -a]
    }),
];

fn function_of(name: &str) -> Option<Function> {
    FUNCTIONS.iter().find(|(own, _)| name.strip_prefix("complex.") == Some(own)).map(|&(_, function)| function)
}

pub static OPS: &[Meaning] = &[
    on(&[complex::CONSTANT], |c, op| {
        c.constant_value(op.ir, op.attr(field::value).ok_or("has no value")?, op.result(0).ty())
    }),
    on(&[complex::CREATE], same),
    on(&[complex::BITCAST], |c, op| c.bitcast(&c.get(op.operand(0)), &c.scalars_of(op.results())?)),
    on(&[complex::RE, complex::IM], |c, op| Ok(vec![c.operands::<2>(op)?[usize::from(op.is(complex::IM))]])),
    on(&[complex::NEG, complex::CONJ], |c, op| {
        let [x, y] = c.operands(op)?;
        Ok(vec![if op.is(complex::NEG) { c.exactly([x], |[x]| -x) } else { x }, c.exactly([y], |[y]| -y)])
    }),
    on(&[complex::EQ, complex::NEQ], |c, op| {
        let [a, b, x, y] = c.operands(op)?;
        let (predicate, join) =
            if op.is(complex::EQ) { (CmpFPredicate::Oeq, Binary::And) } else { (CmpFPredicate::Une, Binary::Or) };
        let [real, imaginary] = [[a, x], [b, y]].map(|[a, b]| c.compare_floats(Some(predicate.value()), a, b));
        Ok(vec![c.binary(join, real, imaginary)])
    }),
    on(&[complex::ADD, complex::SUB], |c, op| {
        let operation = if op.is(complex::ADD) { Binary::AddF } else { Binary::SubF };
        Ok(c.combine_all(operation, &c.get(op.operand(0)), &c.get(op.operand(1))))
    }),
    on(&[complex::MUL], |c, op| {
        let [a, b, x, y] = c.operands(op)?;
        let [ax, by, bx, ay] = fixed(&c.combine_all(Binary::MulF, &[a, b, b, a], &[x, y, x, y]))?;
        Ok(vec![c.binary(Binary::SubF, ax, by), c.binary(Binary::AddF, bx, ay)])
    }),
    on(&[complex::ABS, complex::ANGLE], |c, op| {
        let ([x, y], function) = (c.operands(op)?, if op.is(complex::ABS) { hypot } else { atan2 });
        Ok(vec![c.real([y, x], x.ty, move |[y, x]| function(y, x))?])
    }),
    on(&[complex::DIV], |c, op| compute(c, c.operands(op)?, |[a, b, x, y]| quotient([a, b], [x, y]))),
    on(&[complex::POW], |c, op| compute(c, c.operands(op)?, |[a, b, x, y]| power([a, b], [x, y]))),
    on(&[complex::ATAN2], |c, op| compute(c, c.operands(op)?, |[a, b, x, y]| arctangent([a, b], [x, y]))),
    on(&[complex::POWI], |c, op| {
        let [a, b, exponent] = c.operands(op)?;
        let exponent = c.int_to_float(exponent, F64, true);
        compute(c, [a, b, exponent], |[a, b, exponent]| power([a, b], [exponent, 0.0]))
    }),
    named(
        |name| function_of(name).is_some(),
        |c, op| compute(c, c.operands(op)?, function_of(op.name()).ok_or("is no complex function")?),
    ),
];

fn compute<const N: usize>(c: &mut Coder, inputs: [Reg; N], function: fn([f64; N]) -> Number) -> Coded {
    (0..2).map(|part| c.real(inputs, inputs[0].ty, move |inputs| function(inputs)[part])).collect()
}

/// A zero stays one, however large the factor.
fn scaled(factor: f64, value: f64) -> f64 {
    if value == 0.0 { value * 1f64.copysign(factor) } else { value * factor }
}

fn product([a, b]: Number, [x, y]: Number) -> Number {
    [a * x - b * y, a * y + b * x]
}

/// The larger magnitude of the parts, and the number divided by it.
fn normalized(z: Number) -> (f64, Number) {
    let size = z[0].abs().max(z[1].abs());
    (size, z.map(|part| if part.is_infinite() { part.signum() } else { part / size }))
}

fn direction(z: Number) -> Number {
    let (_, [x, y]) = normalized(z);
    [x, y].map(|part| part / hypot(x, y))
}

/// Both are scaled first, so that nothing overflows on the way.
fn quotient(dividend: Number, divisor: Number) -> Number {
    if divisor == [0.0; 2] {
        return dividend.map(|part| part / divisor[0]);
    }
    let (above, dividend) = if dividend == [0.0; 2] { (1.0, dividend) } else { normalized(dividend) };
    let (below, [x, y]) = normalized(divisor);
    product(dividend, [x, -y]).map(|part| scaled(above / below, part / (x * x + y * y)))
}

fn exponential([x, y]: Number) -> Number {
    if x == f64::NEG_INFINITY && !y.is_finite() { [0.0; 2] } else { [cos(y), sin(y)].map(|it| scaled(exp(x), it)) }
}

fn logarithm([x, y]: Number) -> Number {
    let size = hypot(x, y);
    [if size.is_infinite() { log(hypot(x / 2.0, y / 2.0)) + LN_2 } else { log(size) }, atan2(y, x)]
}

fn logarithm_of_successor([x, y]: Number) -> Number {
    if hypot(x, y) < 0.5 { [log1p(x * (2.0 + x) + y * y) / 2.0, atan2(y, 1.0 + x)] } else { logarithm([1.0 + x, y]) }
}

fn root([x, y]: Number) -> Number {
    let (size, [a, b]) = normalized([x, y]);
    let larger = size.sqrt() * ((a.abs() + hypot(a, b)) / 2.0).sqrt();
    match () {
        () if y.is_infinite() => [f64::INFINITY, y],
        () if x == 0.0 && y == 0.0 => [0.0, y],
        () if x < 0.0 => [y.abs() / (2.0 * larger), larger.copysign(y)],
        () => [larger, y / (2.0 * larger)],
    }
}

fn hyperbolic_tangent([x, y]: Number) -> Number {
    // Beyond this the real part is 1 in every format.
    const FLAT: f64 = 20.0;
    if x.abs() > FLAT {
        return [tanh(x), 4.0 * sin(y) * cos(y) * exp(-2.0 * x.abs())];
    }
    [sinh(x) * cosh(x), sin(y) * cos(y)].map(|part| part / (sinh(x).powi(2) + cos(y).powi(2)))
}

fn power(base: Number, exponent: Number) -> Number {
    match () {
        () if exponent == [0.0; 2] => [1.0, 0.0],
        () if base == [0.0; 2] && exponent[0] > 0.0 => [0.0; 2],
        () => exponential(product(exponent, logarithm(base))),
    }
}

/// -i log((x + iy) / sqrt(x² + y²)).
fn arctangent(y: Number, x: Number) -> Number {
    let (xx, yy) = (product(x, x), product(y, y));
    let [a, b] = logarithm(quotient([x[0] - y[1], x[1] + y[0]], root([xx[0] + yy[0], xx[1] + yy[1]])));
    [b, -a]
}
