//! Folds of the math ops. The transcendental functions fold for `f32` and `f64` only, through the C library.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::common::lanes::{self, Int};
use crate::ir::{Attr, Float, FloatKind, OpKind, Round};
use crate::rewrite::{ConstantValue, Fold, Folded, Folder};
use crate::spec::ops::math::*;

/// Rust's own versions of these are missing, or round differently from the ones that MLIR calls.
mod c {
    // SAFETY: these are the C standard's signatures, and the functions are defined for every argument.
    unsafe extern "C" {
        pub safe fn erf(x: f64) -> f64;
        pub safe fn erff(x: f32) -> f32;
        pub safe fn erfc(x: f64) -> f64;
        pub safe fn erfcf(x: f32) -> f32;
        pub safe fn asinh(x: f64) -> f64;
        pub safe fn asinhf(x: f32) -> f32;
        pub safe fn acosh(x: f64) -> f64;
        pub safe fn acoshf(x: f32) -> f32;
        pub safe fn atanh(x: f64) -> f64;
        pub safe fn atanhf(x: f32) -> f32;
    }
}

/// Defines `$name`, which evaluates an op in one of the host's float types. An op with one operand ignores `y`.
macro_rules! host_functions {
    ($name:ident, $float:ty, $erf:ident, $erfc:ident, $asinh:ident, $acosh:ident, $atanh:ident) => {
        fn $name(kind: OpKind, x: $float, y: $float) -> Option<$float> {
            Some(match kind {
                LOG | LOG2 | LOG10 | SQRT if x.is_sign_negative() => return None,
                LOG1P if (x + 1.0).is_sign_negative() => return None,
                SIN => x.sin(),
                COS => x.cos(),
                TAN => x.tan(),
                ASIN => x.asin(),
                ACOS => x.acos(),
                ATAN => x.atan(),
                ATAN2 => x.atan2(y),
                SINH => x.sinh(),
                COSH => x.cosh(),
                TANH => x.tanh(),
                ASINH => c::$asinh(x),
                ACOSH => c::$acosh(x),
                ATANH => c::$atanh(x),
                EXP => x.exp(),
                EXP2 => x.exp2(),
                EXPM1 => x.exp_m1(),
                LOG => x.ln(),
                LOG2 => x.log2(),
                LOG10 => x.log10(),
                LOG1P => x.ln_1p(),
                POWF => x.powf(y),
                SQRT => x.sqrt(),
                ERF => c::$erf(x),
                ERFC => c::$erfc(x),
                ROUND => x.round(),
                TRUNC => x.trunc(),
                _ => return None,
            })
        }
    };
}

host_functions!(single, f32, erff, erfcf, asinhf, acoshf, atanhf);
host_functions!(double, f64, erf, erfc, asinh, acosh, atanh);

fn evaluate(kind: OpKind, x: Float, y: Float) -> Option<Float> {
    let bits = match (kind, x.kind) {
        (ABSF, _) => x.abs().bits,
        (COPYSIGN, _) => x.copy_sign(y).bits,
        (CEIL, _) => x.round_to_integral(Round::TowardPositive).bits,
        (FLOOR, _) => x.round_to_integral(Round::TowardNegative).bits,
        (ROUNDEVEN, _) => x.round_to_integral(Round::NearestTiesToEven).bits,

        (_, FloatKind::F32) => {
            single(kind, f32::from_bits(x.bits as u32), f32::from_bits(y.bits as u32))?.to_bits().into()
        }
        (_, FloatKind::F64) => {
            double(kind, f64::from_bits(x.bits as u64), f64::from_bits(y.bits as u64))?.to_bits().into()
        }
        _ => return None,
    };
    Some(Float { bits, ..x })
}

pub fn fold_floats(folder: &mut Folder) -> Folded {
    let (op, constants) = (folder.op(), folder.constants());
    let operands = [constants[0], constants[constants.len() - 1]];
    lanes::map_floats(&operands, op.result(0).ty(), |[x, y]| evaluate(op.kind(), x, y)).map(Fold::from)
}

fn is_normal(value: Float) -> bool {
    let exponent = value.abs().bits >> (value.kind.precision() - 1);
    value.is_finite() && (exponent != 0 || !value.kind.has_sign_and_zero())
}

pub fn fold_test(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let test = match op.kind() {
        ISFINITE => Float::is_finite,
        ISINF => Float::is_infinite,
        ISNAN => Float::is_nan,
        _ => is_normal,
    };
    let value = lanes::float_of(folder.constant(0))?;
    lanes::filled(op.result(0).ty(), Attr::bool(test(value))).map(Fold::from)
}

pub fn fold_integer(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let compute = |[lane]: [Int; 1]| {
        let (bits, width) = (lane.unsigned(), u64::from(lane.width));
        Some(match op.kind() {
            CTLZ => (width - bits.bits()).into(),
            CTTZ => bits.trailing_zeros().unwrap_or(width).into(),
            CTPOP => bits.magnitude().count_ones().into(),
            _ => lane.signed().abs(),
        })
    };
    lanes::map_ints(folder.constants(), op.result(0).ty(), compute).map(Fold::from)
}

/// A negative power is the reciprocal cut to an integer, and of zero it is undefined.
pub fn fold_integer_power(folder: &mut Folder) -> Folded {
    /// Wider powers take too long.
    const MOST_BITS: u32 = 4096;
    let power = |[base, exponent]: [Int; 2]| match (base.signed(), exponent.signed()) {
        _ if base.width > MOST_BITS => None,
        (base, exponent) if exponent.is_negative() && !base.abs().is_one() => (!base.is_zero()).then_some(BigInt::ZERO),
        (_, signed) => Some(base.unsigned().modpow(&signed.abs(), &(BigInt::one() << exponent.width))),
    };
    lanes::map_ints(folder.constants(), folder.op().result(0).ty(), power).map(Fold::from)
}

/// A negative power divides, and traps on zero.
pub fn has_natural_exponent(op: crate::ir::Op) -> bool {
    Int::of(op.operand(1).constant()).is_some_and(|exponent| !exponent.signed().is_negative())
}
