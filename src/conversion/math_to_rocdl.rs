//! `convert-math-to-rocdl`: math ops become calls into AMD's `ocml` library.

use super::amdgpu_to_rocdl;
use super::gpu::library::{self, Functions};
use super::llvm::{LlvmPattern, Lowering, Match, per_vector};
use crate::ir::{Ir, Op, OpId, OpKind, Result, Type};
use crate::rewrite::{Conversion, Legality, Matched, Rewriter};
use crate::spec::ops::math::*;
use crate::spec::ops::{arith, llvm, rocdl};
use crate::spec::prelude::*;

#[rustfmt::skip]
const IN_LIBRARY: &[OpKind] = &[
    ACOS, ACOSH, ASIN, ASINH, ATAN, ATAN2, ATANH, CBRT, CEIL, COS, COSH, ERF, ERFC, EXP, EXP2, EXPM1, FLOOR, FPOWI, LOG,
    LOG10, LOG1P, LOG2, POWF, RSQRT, SIN, SINH, TAN, TANH, arith::REMF,
];

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(IN_LIBRARY, library::scalarize),
    LlvmPattern::on(IN_LIBRARY, call),
    LlvmPattern::on(&[CLAMPF], clamp),
];

/// The llvm ops that the back end cannot compile for every type, or not as exactly as the library.
pub fn needs_library(op: Op) -> bool {
    use llvm::*;
    let intrinsics =
        [INTR_COS, INTR_SIN, INTR_EXP, INTR_EXP2, INTR_LOG, INTR_LOG2, INTR_LOG10, INTR_POW, INTR_CEIL, INTR_FLOOR];
    op.is(FREM) || intrinsics.contains(&op.kind())
}

pub fn run(ir: &mut Ir, module: OpId, chip: &str) -> Result {
    let mut lowering = Lowering::new(ir.op(module), 0);
    if !chip.is_empty() {
        lowering.options.chipset = amdgpu_to_rocdl::chipset(chip, ir.op(module))?;
    }
    let legality = |op: Op| match op.dialect() {
        _ if needs_library(op) || op.is(llvm::INTR_FABS) || op.is(llvm::INTR_SQRT) => Legality::Illegal,
        "builtin" | "func" | "vector" | "llvm" | "rocdl" => Legality::Legal,
        _ => Legality::Unknown,
    };
    Conversion::new(&lowering, legality).with(PATTERNS).run(ir, module)
}

fn call(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let stem = match matched.def.kind {
        POWF => "pow",
        FPOWI => "pown",
        arith::REMF => "fmod",
        _ => matched.def.name.strip_prefix("math.")?,
    };
    let [f16, f32, f64] = [16, 32, 64].map(|bits| format!("__ocml_{stem}_f{bits}"));
    // The back end has these two for `f32` itself.
    let f32 = if matches!(matched.def.kind, EXP | LOG) { "" } else { &f32 };
    library::call(rewriter, matched, Functions { f16: &f16, f32, f64: &f64, ..Functions::default() })
}

/// The median of a value and its bounds.
fn clamp(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let element = rewriter.op(matched.op).result(0).ty().element_or_self();
    (matched.cx.options.chipset.major >= 9 && [Type::F16, Type::F32].contains(&element)).then_some(())?;
    per_vector(rewriter, matched, |rewriter, ty, operands| Some(rewriter.apply_as(rocdl::FMED3, operands, ty)))
}
