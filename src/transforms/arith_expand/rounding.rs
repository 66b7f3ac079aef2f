//! Conversions between any two float formats as integer arithmetic on their bits, rounded once and in any mode.

use super::lanes::Lanes;
use crate::ir::{Attr, Float, FloatKind, Round, Type, ValueId};
use crate::spec::cases::CmpIPredicate;
use crate::spec::ops::arith::*;

/// The numbers that describe a format. A *code* is the bits below the sign.
struct Format {
    width: u32,
    fraction_bits: i64,
    bias: i64,
    sign: i64,
    largest: i64,
    /// What an infinity and a NaN become, which may be the same or even finite.
    infinity: i64,
    nan: i64,
}

impl Format {
    fn of(kind: FloatKind) -> Format {
        let (bits, fraction_bits) = (|value| Float::from_f64(kind, value).bits as i64, i64::from(kind.precision()) - 1);
        Format {
            width: kind.width(),
            fraction_bits,
            bias: bits(1.0) >> fraction_bits,
            sign: i64::from(kind.has_sign_and_zero()) << (kind.width() - 1),
            largest: Float::largest(kind).bits as i64,
            infinity: bits(f64::INFINITY),
            nan: bits(f64::NAN),
        }
    }

    fn nan_is_negative_zero(&self) -> bool {
        self.nan == self.sign
    }
}

/// Whether [`narrow`] takes these formats.
pub fn can_narrow(from: FloatKind, to: FloatKind) -> bool {
    from.width() <= 64 && ![from, to].contains(&FloatKind::TF32)
}

/// The `f32` that a float of at most 8 bits stands for.
pub fn widen(lanes: &mut Lanes, value: ValueId, kind: FloatKind) -> ValueId {
    let (from, to) = (Format::of(kind), Format::of(FloatKind::F32));
    let bits = lanes.cast(BITCAST, value, Type::int(from.width));
    let bits = lanes.cast(EXTUI, bits, Type::I32);
    let code = lanes.with(bits, ANDI, !from.sign);
    let aligned = lanes.with(code, SHLI, to.fraction_bits - from.fraction_bits);
    let normal = lanes.with(aligned, ADDI, (to.bias - from.bias) << to.fraction_bits);
    let smallest = Float { kind, bits: kind.has_sign_and_zero().into() }.convert(FloatKind::F32);
    let subnormal = if kind.has_sign_and_zero() {
        let (count, unit) = (lanes.cast(UITOFP, code, Type::F32), lanes.constant(smallest.to_attr()));
        let product = lanes.chain(count, [(MULF, unit)]);
        lanes.cast(BITCAST, product, Type::I32)
    } else {
        lanes.int(32, smallest.bits as i64)
    };
    let is_subnormal = lanes.compare(code, CmpIPredicate::Ult, 1 << from.fraction_bits);
    let mut result = lanes.select(is_subnormal, subnormal, normal);
    if kind.has_nan() {
        let is_nan = match from.nan_is_negative_zero() {
            true => lanes.compare(bits, CmpIPredicate::Eq, from.nan),
            false => lanes.compare(code, CmpIPredicate::Ugt, from.largest),
        };
        result = lanes.select_number(is_nan, to.nan, result);
    }
    if from.infinity != from.nan {
        let is_infinite = lanes.compare(code, CmpIPredicate::Eq, from.infinity);
        result = lanes.select_number(is_infinite, to.infinity, result);
    }
    let sign = lanes.with(bits, ANDI, from.sign);
    let sign = lanes.with(sign, SHLI, (to.width - from.width).into());
    let result = lanes.chain(result, [(ORI, sign)]);
    lanes.cast(BITCAST, result, Type::F32)
}

/// An `f32` or `f64` in a narrower format. For `f8E8M0FNU` it must be an `f64`, in which no scale is subnormal.
pub fn narrow(lanes: &mut Lanes, value: ValueId, [source, kind]: [FloatKind; 2], round: Round) -> ValueId {
    let (from, to) = (Format::of(source), Format::of(kind));
    let bits = lanes.cast(BITCAST, value, Type::int(from.width));
    let (magnitude, is_negative) = (lanes.with(bits, ANDI, !from.sign), lanes.compare(bits, CmpIPredicate::Slt, 0));
    let field = lanes.with(magnitude, SHRUI, from.fraction_bits);
    let exponent = lanes.with(field, MAXSI, 1);
    // Taking all but 1 from the exponent field leaves the leading bit where a normal number has one.
    let excess = lanes.with(exponent, SUBI, 1);
    let excess = lanes.with(excess, SHLI, from.fraction_bits);
    let significand = lanes.chain(magnitude, [(SUBI, excess)]);

    // How many binades the value lies above the smallest normal number. Below that, more of its bits are lost.
    let above = lanes.with(exponent, ADDI, to.bias - from.bias - i64::from(kind.has_sign_and_zero()));
    let spare = lanes.int(from.width, from.fraction_bits - to.fraction_bits);
    let below = lanes.with(above, MINSI, 0);
    let shift = lanes.chain(spare, [(SUBI, below)]);
    let shift = lanes.with(shift, MINSI, from.fraction_bits + 2);
    let kept = lanes.chain(significand, [(SHRUI, shift)]);
    let is_outward = match round {
        Round::TowardPositive => lanes.compare(bits, CmpIPredicate::Sge, 0),
        Round::TowardNegative => is_negative,
        _ => lanes.constant(Attr::bool(round != Round::TowardZero)),
    };
    let bias = rounding_bias(lanes, [kept, shift, is_outward], from.width, round);
    let rounded = lanes.chain(significand, [(ADDI, bias), (SHRUI, shift)]);
    let binades = lanes.with(above, MAXSI, 0);
    let binades = lanes.with(binades, SHLI, to.fraction_bits);
    let mut code = lanes.chain(binades, [(ADDI, rounded)]);
    if !kind.has_sign_and_zero() {
        code = lanes.with(code, SUBI, 1);
        code = lanes.with(code, MAXSI, 0);
    }

    let largest = lanes.int(from.width, to.largest);
    let beyond = lanes.select_number(is_outward, to.infinity, largest);
    code = lanes.select_if((code, CmpIPredicate::Ugt, largest), beyond, code);
    for (relation, special) in [(CmpIPredicate::Eq, to.infinity), (CmpIPredicate::Ugt, to.nan)] {
        let is_special = lanes.compare(magnitude, relation, from.infinity);
        code = lanes.select_number(is_special, special, code);
    }
    let mut has_sign = is_negative;
    if to.nan_is_negative_zero() {
        let is_nonzero = lanes.compare(code, CmpIPredicate::Ne, 0);
        has_sign = lanes.chain(has_sign, [(ANDI, is_nonzero)]);
    }
    let signed = lanes.with(code, ORI, to.sign);
    let result = lanes.select(has_sign, signed, code);
    let result = lanes.cast(TRUNCI, result, Type::int(to.width));
    lanes.cast(BITCAST, result, Type::float(kind))
}

/// What to add before the low `shift` bits are cut off, so that cutting rounds as asked.
fn rounding_bias(lanes: &mut Lanes, [kept, shift, is_outward]: [ValueId; 3], width: u32, round: Round) -> ValueId {
    let [zero, one] = lanes.ints(width, [0, 1]);
    let unit = lanes.chain(one, [(SHLI, shift)]);
    match round {
        Round::NearestTiesToAway => lanes.chain(unit, [(SHRUI, one)]),
        Round::NearestTiesToEven => {
            let is_odd = lanes.chain(kept, [(ANDI, one)]);
            lanes.chain(unit, [(SHRUI, one), (SUBI, one), (ADDI, is_odd)])
        }
        _ => {
            let almost_unit = lanes.chain(unit, [(SUBI, one)]);
            lanes.select(is_outward, almost_unit, zero)
        }
    }
}
