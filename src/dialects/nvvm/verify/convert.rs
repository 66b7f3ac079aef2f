//! Conversions between float formats. An op's name, `convert.FROM.to.TO`, says which formats it allows.

use crate::dialects::nvvm::fields::Fields;
use crate::ir::{Attr, FloatKind, Op, Result, Type};
use crate::spec::cases::{FPRoundingMode, SaturationMode};
use crate::spec::field;
use crate::spec::ops::nvvm::{ConvertF32x2ToF8x2, ConvertFloatToTf32};
use crate::spec::prelude::*;

/// The packed shapes that an op converts from and to, such as `f32x2` and `f6x2`.
pub fn direction(op: Op) -> (&'static str, &'static str) {
    op.name().trim_start_matches("nvvm.convert.").split_once(".to.").unwrap_or_default()
}

/// The format of fewer than 16 bits that an op names in an attribute.
pub fn narrow_format(op: Op) -> Option<FloatKind> {
    let widens = matches!(direction(op).1, "f16x2" | "bf16x2");
    op.attr(if widens { field::srcType } else { field::dstTy }).and_then(Attr::as_type)?.as_float()
}

pub fn format(op: Op) -> Result {
    use FloatKind::*;
    let (from, to) = direction(op);
    let involves = |prefix| from.starts_with(prefix) || to.starts_with(prefix);
    let allowed: &[FloatKind] = match () {
        () if involves("f4x") => &[F4E2M1FN],
        () if involves("f6x") => &[F6E2M3FN, F6E3M2FN],
        () if involves("bf16x") => &[F8E8M0FNU],
        () => &[F8E4M3FN, F8E5M2],
    };
    if narrow_format(op).is_some_and(|format| allowed.contains(&format)) {
        return Ok(());
    }
    let names: Vec<_> = allowed.iter().map(|&format| format!("'{}'", Type::float(format))).collect();
    let verb = if names.len() == 1 { "type is" } else { "types are" };
    Err(op.error(format!("Only {} {verb} supported for conversions from {from} to {to}.", names.join(" and "))))
}

pub fn to_tf32(op: Op) -> Result {
    let rounding = op.get::<FPRoundingMode>(field::rnd);
    op.refuse_plainly(&[
        (
            rounding == FPRoundingMode::Rna && ConvertFloatToTf32(op).relu(),
            "Relu not supported with rna rounding mode.",
        ),
        (
            !matches!(rounding, FPRoundingMode::Rn | FPRoundingMode::Rz | FPRoundingMode::Rna),
            "Only {rn,rz,rna} rounding modes supported for ConvertFloatToTF32Op.",
        ),
    ])
}

pub fn f32_to_f8(op: Op) -> Result {
    match narrow_format(op) {
        Some(FloatKind::F8E4M3FN | FloatKind::F8E5M2) => op.refuse(&[
            (
                op.get::<FPRoundingMode>(field::rnd) != FPRoundingMode::Rn,
                "Only RN rounding mode is supported for conversions from f32x2 to 'f8E4M3FN' and 'f8E5M2' types",
            ),
            (
                op.get::<SaturationMode>(field::sat) != SaturationMode::Satfinite,
                "Only SATFINITE saturation mode is supported for conversions from f32x2 to 'f8E4M3FN' and 'f8E5M2' types",
            ),
        ]),
        Some(FloatKind::F8E8M0FNU) => op.refuse(&[
            (
                !matches!(op.get::<FPRoundingMode>(field::rnd), FPRoundingMode::Rz | FPRoundingMode::Rp),
                "Only RZ and RP rounding modes are supported for conversions from f32x2 to 'f8E8M0FNU' type",
            ),
            (ConvertF32x2ToF8x2(op).relu(), "relu not supported for conversions to 'f8E8M0FNU' type"),
        ]),
        _ => Err(op.error("Only 'f8E4M3FN', 'f8E5M2', and 'f8E8M0FNU' types are supported for conversions from f32x2 to f8x2")),
    }
}

pub fn bf16_to_f8(op: Op) -> Result {
    format(op)?;
    op.refuse(&[(
        !matches!(op.get::<FPRoundingMode>(field::rnd), FPRoundingMode::Rz | FPRoundingMode::Rp),
        "Only RZ and RP rounding modes are supported for conversions from bf16x2 to f8x2.",
    )])
}

pub fn f32_to_half(op: Op) -> Result {
    Err(match (op.get::<FPRoundingMode>(field::rnd), op.takes(field::random_bits)) {
        (FPRoundingMode::Rn | FPRoundingMode::Rz, false) | (FPRoundingMode::Rs, true) => return Ok(()),
        (FPRoundingMode::Rn | FPRoundingMode::Rz, true) => {
            op.error("random_bits not supported for RN and RZ rounding modes.")
        }
        (FPRoundingMode::Rs, false) => op.error("random_bits is required for RS rounding mode."),
        _ => op.error(format!(
            "Only RN, RZ, and RS rounding modes are supported for conversions from f32x2 to {}.",
            direction(op).1
        )),
    })
}
