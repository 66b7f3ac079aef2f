//! Conversions between float formats.

use super::{Translator, name, when};
use crate::dialects::nvvm::verify::convert::{direction, narrow_format};
use crate::ir::{FloatKind, Op, Result, Type};
use crate::spec::cases::SaturationMode;
use crate::spec::field;
use crate::spec::prelude::*;
use crate::target::llvm_ir::writer::CastOp;

fn ptx_format(format: FloatKind) -> &'static str {
    match format {
        FloatKind::F4E2M1FN => "e2m1",
        FloatKind::F6E2M3FN => "e2m3",
        FloatKind::F6E3M2FN => "e3m2",
        FloatKind::F8E4M3FN => "e4m3",
        FloatKind::F8E5M2 => "e5m2",
        _ => "ue8m0",
    }
}

pub fn convert(t: &mut Translator, op: Op) -> Result {
    let ((from, to), format) = (direction(op), narrow_format(op).map_or("", ptx_format));
    let (rounding, relu, saturation) = (
        op.case_name(field::rnd),
        when(op.flag(field::relu), "relu"),
        when(op.case(field::sat) == Some(SaturationMode::Satfinite), "satfinite"),
    );
    let source = if from == "f32x2" { "ff" } else { from };
    let (widens, pair) = (matches!(from, "f4x2" | "f6x2" | "f8x2"), format!("{format}x2"));
    let intrinsic = match (from, to) {
        (_, "tf32") => name(&["f2tf32", rounding, relu, saturation]),
        ("f32x2", "f16x2" | "bf16x2") => name(&[&format!("ff2{to}"), rounding, relu, saturation]),
        ("f32x4", _) => name(&[&format!("f32x4.to.{format}x4.rs"), relu, "satfinite"]),
        (_, "bf16x2") => name(&[&pair, "to", to]),
        (_, "f16x2") => name(&[&pair, "to", to, "rn", relu]),
        _ if format == "ue8m0" => name(&[source, "to", &pair, rounding, saturation]),
        _ => name(&[source, "to", &pair, "rn", relu, when(to != "f8x2", "satfinite")]),
    };

    // The intrinsics pass a pair of narrow floats as an i16.
    let (mut arguments, result) = (t.operands(op), op.result(0).ty());
    let repack = |ty: Type, resize| if ty == Type::I8 { resize } else { CastOp::Bitcast };
    if widens {
        arguments[0] = t.out.cast(repack(arguments[0].ty, CastOp::ZExt), "", arguments[0], Type::I16);
    }
    let narrows = matches!(to, "f4x2" | "f6x2" | "f8x2");
    let converted = t.intrinsic(if narrows { Type::I16 } else { result }, &intrinsic, &[], &arguments);
    let converted = t.out.cast(repack(result, CastOp::Trunc), "", converted, result);
    t.define(op, converted);
    Ok(())
}
