//! The vendors' conversions between floats and packed narrow ones.

use super::{Meaning, lacking, named, on};
use crate::ir::{Float, FloatKind, Op, Round};
use crate::simulate::coder::{Binary, Coded, Coder, Regs};
use crate::simulate::machine::registers::{F32, I32, Reg, Scalar};
use crate::spec::cases::{FPRoundingMode, SaturationMode};
use crate::spec::field;
use crate::spec::ops::{amdgpu, nvvm, rocdl};
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[amdgpu::EXT_PACKED_FP8], |c, op| {
        let (values, count) = (c.get(op.operand(0)), c.scalars_of(op.results())?.len());
        Ok(widen(c, &values, op.int(field::index).unwrap_or(0) as usize * count, count, F32))
    }),
    on(&[amdgpu::SCALED_EXT_PACKED], |c, op| {
        let (values, types) = (c.get(op.operand(0)), c.scalars_of(op.results())?);
        let pair = widen(c, &values, op.int(field::index).unwrap_or(0) as usize * 2, 2, F32);
        Ok(scaled(c, &pair, Binary::MulF, c.one(op.operand(1))).into_iter().map(|it| c.nearest(it, types[0])).collect())
    }),
    on(&[amdgpu::PACKED_TRUNC_2XFP8], |c, op| {
        let pair =
            [c.one(op.operand(0)), op.optional(field::sourceB).map(|it| c.one(it)).unwrap_or_else(|| c.poison(F32))];
        let all = existing(c, op)?;
        Ok(narrow_into(c, &pair, all, op.int(field::wordIndex).unwrap_or(0)))
    }),
    on(&[amdgpu::PACKED_SCALED_TRUNC], |c, op| {
        let (values, all) = (c.get(op.operand(0)), existing(c, op)?);
        let pair = widen(c, &values, 0, 2, F32);
        let pair = scaled(c, &pair, Binary::DivF, c.one(op.operand(1)));
        Ok(narrow_into(c, &pair, all, op.int(field::index).unwrap_or(0)))
    }),
    named(|name| packed_form(name).is_some(), amd_conversion),
    on(&[rocdl::CVT_PKRTZ], |c, op| {
        let halves =
            c.operands::<2>(op)?.map(|it| c.convert_float(it, Scalar::Float(FloatKind::F16), Round::TowardZero));
        c.bitcast(&halves, &c.scalars_of(op.results())?)
    }),
    on(&[nvvm::CONVERT_F32X2_TO_F8X2, nvvm::CONVERT_F16X2_TO_F8X2, nvvm::CONVERT_BF16X2_TO_F8X2], |c, op| {
        let kind = op.type_attr(field::dstTy).and_then(|ty| ty.as_float()).ok_or("has no format")?;
        nvidia_narrowing(c, op, kind, op.is(nvvm::CONVERT_F16X2_TO_F8X2))
    }),
    on(&[nvvm::CONVERT_F32X2_TO_F16X2], |c, op| nvidia_narrowing(c, op, FloatKind::F16, false)),
    on(&[nvvm::CONVERT_F32X2_TO_BF16X2], |c, op| nvidia_narrowing(c, op, FloatKind::BF16, false)),
    on(&[nvvm::CONVERT_FLOAT_TO_TF32], |c, op| nvidia_narrowing(c, op, FloatKind::TF32, false)),
    on(&[nvvm::CONVERT_F8X2_TO_F16X2, nvvm::CONVERT_F8X2_TO_BF16X2, nvvm::CONVERT_F4X2_TO_F16X2], |c, op| {
        let kind = op.type_attr(field::srcType).and_then(|ty| ty.as_float()).ok_or("has no format")?;
        let (values, ty) = (c.regroup(&c.get(op.operand(0)), Scalar::Float(kind)), c.scalars_of(op.results())?[0]);
        Ok(widen(c, &values, 0, 2, ty).into_iter().map(|value| rectified(c, op, value)).collect())
    }),
];

/// Only gfx94x has the formats without a negative zero.
pub fn amd_format(c: &Coder, name: &str) -> Coded<Scalar> {
    Ok(Scalar::Float(match (name, c.device()?.chip.version) {
        ("fp4", _) => FloatKind::F4E2M1FN,
        ("fp8", [9, 4, _]) => FloatKind::F8E4M3FNUZ,
        ("bf8", [9, 4, _]) => FloatKind::F8E5M2FNUZ,
        ("fp8", _) => FloatKind::F8E4M3FN,
        ("bf8", _) => FloatKind::F8E5M2,
        _ => FloatKind::from_name(name.as_bytes()).ok_or("has an unknown format")?,
    }))
}

/// Values beyond the last are undefined.
fn widen(c: &mut Coder, values: &[Reg], first: usize, count: usize, ty: Scalar) -> Regs {
    (first..first.saturating_add(count))
        .map(|at| values.get(at).map_or(c.poison(ty), |&value| c.nearest(value, ty)))
        .collect()
}

/// Only the scale's exponent counts.
fn scaled(c: &mut Coder, values: &[Reg], operation: Binary, scale: Reg) -> Regs {
    let exponent = c.bits_at(scale, 23, Scalar::Float(FloatKind::F8E8M0FNU));
    let scale = c.nearest(exponent, F32);
    values.iter().map(|&value| c.binary(operation, value, scale)).collect()
}

fn existing(c: &mut Coder, op: Op) -> Coded {
    let types = c.scalars_of(op.results())?;
    Ok(op.optional(field::existing).map(|it| c.get(it)).unwrap_or_else(|| c.poisons(&types)))
}

fn narrow_into(c: &mut Coder, pair: &[Reg], mut all: Regs, index: i64) -> Regs {
    all.iter_mut().skip(2 * index as usize).zip(pair).for_each(|(place, &value)| *place = c.nearest(value, place.ty));
    all
}

/// Of a `rocdl.cvt` on one word: whether it scales, whether it works on a pair, and the formats that it gives and takes.
fn packed_form(name: &str) -> Option<(bool, bool, [&str; 2])> {
    let rest = name.strip_prefix("rocdl.cvt.")?;
    let (scales, rest) = rest.strip_prefix("scalef32.").map_or((false, rest), |rest| (true, rest));
    let (is_pair, rest) = rest.strip_prefix("pk.").map_or((false, rest), |rest| (true, rest));
    let (to, from) = rest.split_once('.')?;
    let [is_wide, is_narrow] =
        [["f32", "f16", "bf16"], ["fp8", "bf8", "fp4"]].map(|names| move |name| names.contains(&name));
    let is_known =
        is_narrow(from) && (to == "f32" || is_pair && is_wide(to)) || is_pair && is_narrow(to) && is_wide(from);
    is_known.then_some((scales, is_pair, [to, from]))
}

fn amd_conversion(c: &mut Coder, op: Op) -> Coded {
    let (scales, is_pair, [to, from]) = packed_form(op.name()).ok_or("has an unknown form")?;
    let (to, from, count) = (amd_format(c, to)?, amd_format(c, from)?, 1 + usize::from(is_pair));
    // Its one attribute picks the part of the word.
    let part = op.inherent_attrs().find_map(|it| it.value.as_u64()).unwrap_or(0) as usize % 4;
    let (mut operands, scale) = (op.operands(), scales.then(|| c.one(op.operand_named(field::scale))));
    operands = operands.slice(..operands.len() - usize::from(scales));
    let scaled =
        |c: &mut Coder, values: Regs, operation| scale.map(|it| scaled(c, &values, operation, it)).unwrap_or(values);
    let results = if from.width() < to.width() {
        let narrow = c.regroup(&c.all(operands), from);
        let values = widen(c, &narrow, part * count, count, F32);
        scaled(c, values, Binary::MulF).into_iter().map(|value| c.nearest(value, to)).collect()
    } else {
        let (old, wide) =
            if scales { (operands.at(0), operands.slice(1..)) } else { (operands.at(2), operands.slice(..2)) };
        let (pair, all) = (widen(c, &c.all(wide), 0, 2, F32), c.regroup(&c.get(old), to));
        let pair = scaled(c, pair, Binary::DivF);
        narrow_into(c, &pair, all, part as i64)
    };
    c.bitcast(&results, &c.scalars_of(op.results())?)
}

fn rectified(c: &mut Coder, op: Op, value: Reg) -> Reg {
    let zero = if op.flag(field::relu) { c.float(value.ty, 0.0) } else { return value };
    c.binary(Binary::Maximum, value, zero)
}

/// Of two operands the first goes to the upper half.
fn nvidia_narrowing(c: &mut Coder, op: Op, kind: FloatKind, always_saturates: bool) -> Coded {
    let saturates = always_saturates || op.case(field::sat) == Some(SaturationMode::Satfinite);
    let round = match if always_saturates { FPRoundingMode::Rn } else { op.get(field::rnd) } {
        FPRoundingMode::None | FPRoundingMode::Rn => Round::NearestTiesToEven,
        FPRoundingMode::Rm => Round::TowardNegative,
        FPRoundingMode::Rp => Round::TowardPositive,
        FPRoundingMode::Rz => Round::TowardZero,
        FPRoundingMode::Rna => Round::NearestTiesToAway,
        FPRoundingMode::Rs => return lacking("stochastic rounding"),
    };
    let wide: Regs = op.operands().rev().flat_map(|operand| c.get(operand)).collect();
    let narrow = |value: Reg| {
        let value = rectified(c, op, value);
        let value = c.nearest(value, F32);
        let (ty, shift) = if kind == FloatKind::TF32 { (I32, 13) } else { (Scalar::Float(kind), 0) };
        c.formula([value], ty, move |[bits]| {
            let value = Float { kind: FloatKind::F32, bits };
            // The result may be read as an integer. Only `rna` keeps some of a NaN's bits.
            if value.is_nan() && kind.has_sign_and_zero() && round != Round::NearestTiesToAway {
                return ((1 << (kind.width() - 1)) - 1) << shift;
            }
            let (value, largest) = (if kind.has_sign_and_zero() { value } else { value.abs() }, Float::largest(kind));
            let is_beyond = value.abs().compare(largest.convert(FloatKind::F32)).is_some_and(|it| it.is_gt());
            let result =
                if saturates && is_beyond { largest.copy_sign(value) } else { value.convert_rounding(kind, round).0 };
            result.bits << shift
        })
    };
    let values: Regs = wide.into_iter().map(narrow).collect();
    c.bitcast(&values, &c.scalars_of(op.results())?)
}
