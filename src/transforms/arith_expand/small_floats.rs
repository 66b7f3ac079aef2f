//! Conversions of `bf16` and the floats of at most 8 bits, in MLIR's forms where those are right or asked for.

use super::lanes::Lanes;
use super::rounding;
use crate::dialects::arith::build::BuildArith;
use crate::ir::{Attr, FloatKind, MlirFault, Op, OpId, Round, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{CmpFPredicate, CmpIPredicate, RoundingMode};
use crate::spec::field;
use crate::spec::ops::arith::*;
use crate::spec::prelude::*;

const F32_FRACTION_BITS: i64 = 23;
const SCALE: Type = Type::float(FloatKind::F8E8M0FNU);

/// The narrower format of an `arith.extf` or `arith.truncf`; `bf16` only where the other is `f32`.
pub fn narrow_format(op: Op) -> Option<FloatKind> {
    let [from, to] = [op.operand(0), op.result(0)].map(|value| value.ty().element_or_self());
    let (narrow, wide) = if op.is(EXTF) { (from, to) } else { (to, from) };
    narrow.as_float().filter(|_| narrow != Type::BF16 || wide == Type::F32)
}

pub fn rounding_mode(op: Op) -> Round {
    match Truncf(op).roundingmode() {
        Some(RoundingMode::Downward) => Round::TowardNegative,
        Some(RoundingMode::Upward) => Round::TowardPositive,
        Some(RoundingMode::TowardZero) => Round::TowardZero,
        Some(RoundingMode::ToNearestAway) => Round::NearestTiesToAway,
        _ => Round::NearestTiesToEven,
    }
}

pub fn convert(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let is_right_in_mlir =
        matches!((narrow_format(op)?, op.kind()), (FloatKind::BF16, _) | (FloatKind::F4E2M1FN, EXTF));
    let follows_mlir = (is_right_in_mlir || op.ir.settings.keeps(MlirFault::FloatExpansion))
        && rounding_mode(op) == Round::NearestTiesToEven;
    follows_mlir.then(|| convert_as_mlir(rewriter, id)).flatten().or_else(|| convert_exactly(rewriter, id))
}

/// An `arith.truncf` to any format, or an `arith.extf` from one of at most 8 bits.
pub fn convert_exactly(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (input, shape, round, widens) = (op.operand(0).id, op.result(0).ty(), rounding_mode(op), op.is(EXTF));
    let (from, to) = (op.operand(0).ty().element_or_self().as_float()?, shape.element_or_self().as_float()?);
    let is_possible = if widens { from.width() <= 8 } else { rounding::can_narrow(from, to) };
    if !is_possible || (shape.is_shaped() && !shape.has_static_shape()) {
        return None;
    }
    let lanes = &mut Lanes { rewriter, shape, fastmath: None };
    let mut value = if from.width() <= 8 { rounding::widen(lanes, input, from) } else { input };
    if !widens || to.width() <= 8 {
        let source = if from == FloatKind::F64 || !to.has_sign_and_zero() { FloatKind::F64 } else { FloatKind::F32 };
        value = lanes.resize(value, Type::float(source), None);
        value = rounding::narrow(lanes, value, [source, to], round);
    }
    let value = lanes.resize(value, Type::float(to), None);
    rewriter.replace(id, &[value])
}

fn convert_as_mlir(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (input, shape, format, widens) = (op.operand(0).id, op.result(0).ty(), narrow_format(op)?, op.is(EXTF));
    let (is_f4, result) = (format == FloatKind::F4E2M1FN, shape.element_or_self());
    if (shape.is_shaped() && !shape.has_static_shape()) || (op.attr(field::roundingmode).is_some() && !is_f4) {
        return None;
    }
    let expand = match (format, widens) {
        (FloatKind::BF16, true) => from_bf16,
        (FloatKind::BF16, false) => to_bf16,
        (FloatKind::F8E8M0FNU, true) => from_scale,
        (FloatKind::F8E8M0FNU, false) => to_scale,
        (FloatKind::F4E2M1FN, true) => from_f4,
        (FloatKind::F4E2M1FN, false) => to_f4,
        _ => return None,
    };
    let lanes = &mut Lanes { fastmath: op.attr(field::fastmath).filter(|_| !is_f4), rewriter, shape };
    let input = if widens {
        lanes.cast(BITCAST, input, Type::int(format.width()))
    } else {
        lanes.resize(input, Type::F32, None)
    };
    let bits = expand(lanes, input);
    let value = lanes.cast(BITCAST, bits, if widens { Type::F32 } else { result });
    let value = lanes.resize(value, result, None);
    rewriter.replace(id, &[value])
}

fn from_bf16(lanes: &mut Lanes, bits: ValueId) -> ValueId {
    let (wide, shift) = (lanes.cast(EXTUI, bits, Type::I32), lanes.int(32, 16));
    lanes.chain(wide, [(SHLI, shift)])
}

/// Adds just under half of the last place kept, and one more if that place is odd, so that ties go to even.
fn to_bf16(lanes: &mut Lanes, value: ValueId) -> ValueId {
    let is_nan = lanes.rewriter.cmpf(CmpFPredicate::Une, value, value);
    let (almost_half, nan, [shift, one]) = (lanes.int(32, 0x7fff), lanes.int(16, 0x7fc0), lanes.ints(32, [16, 1]));
    let bits = lanes.cast(BITCAST, value, Type::I32);
    let bias = lanes.chain(bits, [(SHRUI, shift), (ANDI, one), (ADDI, almost_half)]);
    let biased = lanes.chain(bits, [(ADDI, bias)]);
    let rounded = lanes.bits_from(biased, shift, 16);
    lanes.select(is_nan, nan, rounded)
}

/// A scale is the exponent field of an `f32`, with all ones for NaN.
fn from_scale(lanes: &mut Lanes, bits: ValueId) -> ValueId {
    let (narrow_nan, [nan, shift]) = (lanes.int(8, -1), lanes.ints(32, [-1, F32_FRACTION_BITS]));
    let wide = lanes.cast(EXTUI, bits, Type::I32);
    let power = lanes.chain(wide, [(SHLI, shift)]);
    lanes.select_if((bits, CmpIPredicate::Eq, narrow_nan), nan, power)
}

fn to_scale(lanes: &mut Lanes, value: ValueId) -> ValueId {
    let (bits, shift) = (lanes.cast(BITCAST, value, Type::I32), lanes.int(32, F32_FRACTION_BITS));
    lanes.bits_from(bits, shift, 8)
}

/// The `f32` is the sum of three fields. Its bits 22 and 23 are the low two of the input, except for 0.5. Its high
/// exponent bits are those of 2.0, of 0.5, or of zero. The sign is copied.
fn from_f4(lanes: &mut Lanes, bits: ValueId) -> ValueId {
    let [zero, one, two, four, seven] = lanes.ints(4, [0, 1, 2, 4, 7]);
    let (magnitude, shift) = (lanes.chain(bits, [(ANDI, seven)]), lanes.int(32, 20));
    let low = lanes.chain(magnitude, [(SHLI, two)]);
    let low = lanes.select_if((magnitude, CmpIPredicate::Eq, one), zero, low);
    let low = lanes.cast(EXTUI, low, Type::I32);
    let low = lanes.chain(low, [(SHLI, shift)]);
    let [nothing, large, small] = lanes.ints(32, [0.0f32, 2.0, 0.5].map(|value| value.to_bits().into()));
    let high = lanes.select_if((magnitude, CmpIPredicate::Uge, four), large, small);
    let high = lanes.select_if((magnitude, CmpIPredicate::Eq, zero), nothing, high);
    let (negative, sign_bit) = (lanes.int(32, 1 << 31), lanes.int(4, 8));
    let sign = lanes.select_if((bits, CmpIPredicate::Uge, sign_bit), negative, nothing);
    lanes.chain(low, [(ADDI, high), (ADDI, sign)])
}

/// Clamps to ±6, packs the sign, the exponent and the first fraction bit, and then rounds. Below 1 the packed code is
/// replaced by one less than the answer, since rounding always adds one there.
fn to_f4(lanes: &mut Lanes, value: ValueId) -> ValueId {
    let ([one, sign_place], first_place) = (lanes.ints(4, [1, 3]), lanes.int(32, F32_FRACTION_BITS - 1));
    let ([below_one, below_half], no_fraction) = (lanes.ints(8, [0, -1]), lanes.int(32, 0));
    let [greatest, least] = [6.0, -6.0].map(|limit| lanes.constant(Attr::float(Type::F32, limit)));
    let clamped = lanes.chain(value, [(MINNUMF, greatest), (MAXNUMF, least)]);
    let (bits, shift) = (lanes.cast(BITCAST, clamped, Type::I32), lanes.int(32, 31));
    let sign = lanes.bits_from(bits, shift, 4);
    let sign = lanes.chain(sign, [(SHLI, sign_place)]);

    let [bias, shift] = lanes.ints(32, [126, F32_FRACTION_BITS]);
    let exponent = lanes.chain(bits, [(SHRUI, shift), (SUBI, bias)]);
    let field = lanes.cast(TRUNCI, exponent, Type::int(4));
    let field = lanes.chain(field, [(SHLI, one)]);
    let (code, first_bit) = (lanes.chain(sign, [(ADDI, field)]), lanes.int(32, 1 << 22));
    let field = lanes.chain(bits, [(ANDI, first_bit)]);
    let field = lanes.bits_from(field, first_place, 4);
    let code = lanes.chain(code, [(ADDI, field)]);

    let (fraction_mask, exponent) = (lanes.int(32, (1 << 23) - 1), lanes.cast(TRUNCI, exponent, Type::I8));
    let (is_small, is_near_quarter) =
        (lanes.test(exponent, CmpIPredicate::Sle, below_one), lanes.test(exponent, CmpIPredicate::Eq, below_half));
    let fraction = lanes.chain(bits, [(ANDI, fraction_mask)]);
    let has_fraction = lanes.test(fraction, CmpIPredicate::Ugt, no_fraction);
    let rises_to_half = lanes.chain(is_near_quarter, [(ANDI, has_fraction)]);
    let (is_near_half, [before_zero, before_half]) =
        (lanes.test(exponent, CmpIPredicate::Eq, below_one), lanes.ints(4, [-1, 0]));
    let small = lanes.select(is_small, before_zero, code);
    let small = lanes.select(rises_to_half, before_half, small);
    let code = lanes.select(is_near_half, code, small);

    let [rest_mask, half] = lanes.ints(32, [(1 << 22) - 1, 1 << 21]);
    let rest = lanes.chain(bits, [(ANDI, rest_mask)]);
    let is_past_half = lanes.test(rest, CmpIPredicate::Uge, half);
    let (rounds_up, next) = (lanes.chain(is_past_half, [(ORI, is_small)]), lanes.chain(code, [(ADDI, one)]));
    lanes.select(rounds_up, next, code)
}

/// Multiplies or divides by the scale, which is first cut to a power of two if it has 16 bits or more.
pub fn apply_scale(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (input, scale, shape, widens) = (op.operand(0).id, op.operand(1).id, op.result(0).ty(), op.is(SCALING_EXTF));
    let scale_type = Some(rewriter.ty(scale)).filter(|ty| ty.is_shaped() == shape.is_shaped())?.element_or_self();
    let (rounding, fastmath) = (op.attr(field::roundingmode), op.attr(field::fastmath));
    let wide = if widens { shape } else { rewriter.ty(input) }.element_or_self();
    if (scale_type != SCALE && scale_type.width() < Some(16)) || wide.width() <= SCALE.width() {
        return None;
    }
    let lanes = &mut Lanes { rewriter, shape, fastmath };
    let scale = lanes.resize(scale, SCALE, None);
    let (scale, input) = (lanes.resize(scale, wide, None), lanes.resize(input, wide, None));
    let state = lanes.rewriter.build(if widens { MULF } else { DIVF }).operands(&[input, scale]);
    let scaled = lanes.rewriter.emit(state.attr(field::fastmath, fastmath));
    let value = lanes.resize(scaled, shape.element_or_self(), rounding);
    rewriter.replace(id, &[value])
}
