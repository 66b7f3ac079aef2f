//! Mathematical functions, as ops, as intrinsics and in the device libraries. All are as exact as `f64` allows,
//! approximate ones included.

use super::{Meaning, named, on};
use crate::ir::{Float, Op, Round};
use crate::simulate::coder::{Binary, Builtin, Coded, Coder, Relation, fixed};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::registers::{F64, Reg, Scalar, signed};
use crate::spec::ops::{llvm, math, nvvm, rocdl};
use crate::spec::prelude::*;

#[derive(Clone, Copy)]
enum Function {
    One(fn(f64) -> f64),
    Two(fn(f64, f64) -> f64),
    Integral(Round),
    Combine(Binary),
    /// Of the classes of `llvm.is.fpclass`.
    Test(i64),
    /// Of an integer's bits and its width.
    Bits(fn(u128, u32) -> u128),
    Other(fn(&mut Coder, &[Reg]) -> Coded<Reg>),
}

use crate::spec::ops::nvgpu::RCP;
use Function::*;

/// Each function under all of its names.
const FUNCTIONS: &[(&str, Function)] = &[
    ("sin", One(libm::sin)),
    ("cos", One(libm::cos)),
    ("tan", One(libm::tan)),
    ("asin", One(libm::asin)),
    ("acos", One(libm::acos)),
    ("atan", One(libm::atan)),
    ("sinh", One(libm::sinh)),
    ("cosh", One(libm::cosh)),
    ("tanh", One(libm::tanh)),
    ("asinh", One(libm::asinh)),
    ("acosh", One(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) })),
    ("atanh", One(libm::atanh)),
    ("exp", One(libm::exp)),
    ("exp2", One(libm::exp2)),
    ("exp10", One(libm::exp10)),
    ("expm1", One(libm::expm1)),
    ("log", One(libm::log)),
    ("log2", One(libm::log2)),
    ("log10", One(libm::log10)),
    ("log1p", One(libm::log1p)),
    ("sqrt", One(f64::sqrt)),
    ("rsqrt", One(|x| 1.0 / x.sqrt())),
    ("rcp", One(|x| 1.0 / x)),
    ("cbrt", One(libm::cbrt)),
    ("erf", One(libm::erf)),
    ("erfc", One(libm::erfc)),
    ("tgamma", One(libm::tgamma)),
    ("lgamma", One(libm::lgamma)),
    ("atan2", Two(libm::atan2)),
    ("pow powf", Two(libm::pow)),
    ("hypot", Two(libm::hypot)),
    ("fdim", Two(libm::fdim)),
    ("remainder", Two(libm::remainder)),
    ("ceil", Integral(Round::TowardPositive)),
    ("floor", Integral(Round::TowardNegative)),
    ("trunc", Integral(Round::TowardZero)),
    ("round", Integral(Round::NearestTiesToAway)),
    ("roundeven rint nearbyint", Integral(Round::NearestTiesToEven)),
    ("fmod", Combine(Binary::RemF)),
    ("fmin", Combine(Binary::MinNum)),
    ("fmax", Combine(Binary::MaxNum)),
    ("fdivide", Combine(Binary::DivF)),
    ("isnan", Test(0x3)),
    ("isinf", Test(0x204)),
    ("isfinite finite", Test(0x1F8)),
    ("isnormal", Test(0x108)),
    ("ctpop popc popcll", Bits(|x, _| x.count_ones().into())),
    ("ctlz clz clzll", Bits(|x, width| (x.leading_zeros() + width - 128).into())),
    ("cttz", Bits(|x, width| x.trailing_zeros().min(width).into())),
    ("bitreverse brev brevll", Bits(|x, width| x.reverse_bits() >> (128 - width))),
    ("bswap", Bits(|x, width| x.swap_bytes() >> (128 - width))),
    ("absi abs llabs", Bits(|x, width| signed(x, 1 << (width - 1)).unsigned_abs())),
    ("absf fabs", Other(|c, x| Ok(c.exactly(fixed(x)?, |[a]| Float::abs(a))))),
    ("copysign", Other(|c, x| Ok(c.exactly(fixed(x)?, |[a, b]| a.copy_sign(b))))),
    ("fma fmuladd", Other(|c, x| c.fused(fixed(x)?))),
    ("fpowi powi pown", Other(|c, x| with_integer(c, x, libm::pow))),
    ("ldexp", Other(|c, x| with_integer(c, x, |a, power| libm::ldexp(a, power as i32)))),
    ("ipowi", Other(integer_power)),
    ("clampf", Other(clamp)),
    ("fmed3", Other(median)),
];

fn find(stem: &str) -> Option<Function> {
    FUNCTIONS.iter().find(|(names, _)| names.split(' ').any(|name| name == stem)).map(|&(_, function)| function)
}

fn of_op(name: &str) -> Option<Function> {
    find(["math.", "llvm.intr.", "rocdl."].into_iter().find_map(|prefix| name.strip_prefix(prefix))?)
}

/// Such as `__nv_fast_sinf`, `__ocml_sin_f32`, `llvm.sin.f32` or the C library's `sinf`.
fn of_symbol(name: &str) -> Option<Function> {
    if let Some(rest) = ["__ocml_native_", "__ocml_", "llvm."].into_iter().find_map(|it| name.strip_prefix(it)) {
        return find(rest.split_once(['_', '.'])?.0);
    }
    let stem = name.strip_prefix("__nv_").map_or(name, |stem| stem.strip_prefix("fast_").unwrap_or(stem));
    find(stem).or_else(|| find(stem.strip_suffix(['f', 'd'])?))
}

pub fn library(name: &str) -> Option<Builtin> {
    if matches!(name, "__nv_sincos" | "__nv_sincosf" | "__nv_fast_sincosf") {
        return Some(|c, _, arguments, _| {
            let [angle, sine, cosine] = fixed(arguments)?;
            for (address, value) in [sine, cosine].into_iter().zip(sine_and_cosine(c, &[angle])?) {
                c.store(address, 0, value, 1, Manner::PLAIN);
            }
            Ok(Vec::new())
        });
    }
    of_symbol(name)?;
    Some(|c, name, arguments, results| {
        let function = of_symbol(name).ok_or("calls no mathematical function")?;
        // An intrinsic takes vectors too, and after them flags that only allow poison.
        let (width, operands) = (results.len().max(1), if matches!(function, Bits(_)) { 1 } else { usize::MAX });
        let element =
            |at: usize| arguments.chunks(width).take(operands).map(move |it| it[at % it.len()]).collect::<Vec<_>>();
        let value = |(at, &ty)| apply(c, function, &element(at)).map(|value| c.resize(value, ty, false));
        results.iter().enumerate().map(value).collect()
    })
}

pub static OPS: &[Meaning] = &[
    named(|name| of_op(name).is_some(), function),
    on(&[math::SINCOS, llvm::INTR_SINCOS], |c, op| sine_and_cosine(c, &c.get(op.operand(0)))),
    on(&[nvvm::RCP_APPROX_FTZ_F, RCP], |c, op| {
        c.elementwise(op, |c, x, ty| c.real([x[0]], ty, |[x]| flushed(1.0 / flushed(x))))
    }),
];

fn flushed(x: f64) -> f64 {
    if x.abs() < f32::MIN_POSITIVE.into() { 0f64.copysign(x) } else { x }
}

fn function(c: &mut Coder, op: Op) -> Coded {
    use crate::spec::field::{is_int_min_poison, is_zero_poison};
    // AMD's instructions take turns and not radians, and its logarithm has the base 2.
    let function = match op.kind() {
        rocdl::SIN => One(|x| libm::sin(x * std::f64::consts::TAU)),
        rocdl::COS => One(|x| libm::cos(x * std::f64::consts::TAU)),
        rocdl::LOG => One(libm::log2),
        _ => of_op(op.name()).ok_or("is no mathematical function")?,
    };
    c.elementwise(op, |c, x, ty| {
        let result = apply(c, function, x)?;
        let excluded = if op.flag(is_zero_poison) {
            0
        } else if op.flag(is_int_min_poison) {
            ty.sign_bit()
        } else {
            return Ok(result);
        };
        let excluded = c.constant(ty, excluded);
        let is_allowed = c.relate(Relation::Ne, x[0], excluded);
        Ok(c.poison_unless(is_allowed, result))
    })
}

fn apply(c: &mut Coder, function: Function, x: &[Reg]) -> Coded<Reg> {
    let ty = x.first().ok_or("has no argument")?.ty;
    Ok(match function {
        One(function) => c.real(fixed(x)?, ty, move |[a]| function(a))?,
        Two(function) => c.real(fixed(x)?, ty, move |[a, b]| function(a, b))?,
        Integral(round) => c.exactly(fixed(x)?, move |[a]| a.round_to_integral(round)),
        Combine(operation) => fixed(x).map(|[a, b]| c.binary(operation, a, b))?,
        Test(classes) => c.is_of_class(x[0], classes),
        Bits(function) => c.formula([x[0]], ty, move |[a]| function(a, ty.width())),
        Other(code) => code(c, x)?,
    })
}

fn sine_and_cosine(c: &mut Coder, angles: &[Reg]) -> Coded {
    let all =
        [libm::sin, libm::cos].into_iter().flat_map(|function| angles.iter().map(move |&angle| (function, angle)));
    all.map(|(function, angle)| apply(c, One(function), &[angle])).collect()
}

fn with_integer(c: &mut Coder, x: &[Reg], function: fn(f64, f64) -> f64) -> Coded<Reg> {
    let [value, number] = fixed(x)?;
    let number = c.int_to_float(number, F64, true);
    c.real([value, number], value.ty, move |[a, b]| function(a, b))
}

/// A negative power is the quotient, rounded towards zero.
fn integer_power(c: &mut Coder, x: &[Reg]) -> Coded<Reg> {
    let [base, power]: [Reg; 2] = fixed(x)?;
    let (sign, ones): (u128, u128) = (Scalar::sign_bit(base.ty), base.ty.ones());
    Ok(c.partial([base, power], base.ty, move |[base, power]| match base {
        _ if power & sign == 0 || base == 1 || base == ones => Some((0..128).rev().fold(1u128, |result, bit| {
            result.wrapping_mul(result).wrapping_mul(if power >> bit & 1 == 1 { base } else { 1 })
        })),
        0 => None,
        _ => Some(0),
    }))
}

fn clamp(c: &mut Coder, x: &[Reg]) -> Coded<Reg> {
    let [value, least, most] = fixed(x)?;
    let below = c.binary(Binary::MinNum, value, most);
    Ok(c.binary(Binary::MaxNum, below, least))
}

fn median(c: &mut Coder, x: &[Reg]) -> Coded<Reg> {
    c.real(fixed(x)?, x[0].ty, |[a, b, c]| match a.is_nan() || b.is_nan() || c.is_nan() {
        true => a.min(b).min(c),
        false => a.min(b).max(a.max(b).min(c)),
    })
}
