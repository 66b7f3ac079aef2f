//! Exact arithmetic on constant floats of each of LLVM's formats.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::Signed;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::BinaryOp;
use crate::ir::{FloatKind, Type};
use crate::target::llvm_ir::writer::Value;

/// Evaluates `$body` with `$format` naming the format of the type `$ty`.
macro_rules! with_format {
    ($ty:expr, $format:ident => $body:expr) => {
        with_format!($ty, $format, $body, F16 Half, BF16 BFloat, F32 Single, F64 Double, F80 X87DoubleExtended, F128 Quad)
    };
    ($ty:expr, $format:ident, $body:expr, $($kind:ident $apfloat:ty),*) => {
        match $ty.as_float()? {
            $(FloatKind::$kind => { type $format = $apfloat; $body })*
            _ => return None,
        }
    };
}

fn read<F: Float>(value: Value) -> Option<F> {
    value.as_float_bits().map(F::from_bits)
}

pub fn binary(op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    fn apply<F: Float>(op: BinaryOp, left: F, right: F) -> Option<u128> {
        let result = match op {
            BinaryOp::FAdd => left + right,
            BinaryOp::FSub => left - right,
            BinaryOp::FMul => left * right,
            BinaryOp::FDiv => left / right,
            BinaryOp::FRem => left % right,
            _ => return None,
        };
        Some(result.value.to_bits())
    }
    Some(Value::float_bits(left.ty, with_format!(left.ty, F => apply::<F>(op, read(left)?, read(right)?)?)))
}

pub fn negate(value: Value) -> Option<Value> {
    Some(Value::float_bits(value.ty, value.as_float_bits()? ^ 1 << (value.ty.width()? - 1)))
}

pub fn nan(ty: Type) -> Option<Value> {
    Some(Value::float_bits(ty, with_format!(ty, F => F::NAN.to_bits())))
}

/// The inner `None` means unordered.
pub fn compare(left: Value, right: Value) -> Option<Option<Ordering>> {
    Some(with_format!(left.ty, F => read::<F>(left)?.partial_cmp(&read(right)?)))
}

/// Goes through the widest format, which holds every other exactly.
pub fn convert(value: Value, to: Type) -> Option<Value> {
    let wide: Quad = with_format!(value.ty, F => read::<F>(value)?.convert(&mut false).value);
    Some(Value::float_bits(to, with_format!(to, F => FloatConvert::<F>::convert(wide, &mut false).value.to_bits())))
}

pub fn from_integer(value: &BigInt, to: Type) -> Option<Value> {
    let text = format!("{}0x{:x}p0", if value.is_negative() { "-" } else { "" }, value.magnitude());
    Some(Value::float_bits(
        to,
        with_format!(to, F => F::from_str_r(&text, Round::NearestTiesToEven).ok()?.value.to_bits()),
    ))
}

/// Poison where the value is out of range.
pub fn to_integer(value: Value, to: Type, is_signed: bool) -> Option<Value> {
    let width = to.width().filter(|&width| width <= 128)? as usize;
    let converted = with_format!(value.ty, F => {
        let value = read::<F>(value)?;
        if is_signed { value.to_i128(width).map(BigInt::from) } else { value.to_u128(width).map(BigInt::from) }
    });
    Some(if converted.status.contains(Status::INVALID_OP) {
        Value::poison(to)
    } else {
        Value::int(to, converted.value)
    })
}
