//! `convert-math-to-llvm`. Ops that llvm has no intrinsic for stay as they are.

use super::gpu::library::may_approximate;
use super::llvm::{LlvmPattern, Lowering, Match, has_unsupported_float, one_to_one, per_vector, with_attrs_of};
use crate::conversion::llvm::BuildLlvm;
use crate::dialects::common::lanes;
use crate::ir::{Attr, Ir, MlirFault, OpId, OpKind, Result, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::FCmpPredicate;
use crate::spec::field;
use crate::spec::ops::{llvm, math};
use crate::spec::prelude::*;

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::when(|def| counterpart(def.kind).is_some(), direct),
    LlvmPattern::on(&[math::ABSI, math::CTLZ, math::CTTZ], without_poison),
    LlvmPattern::on(&[math::ISNAN, math::ISFINITE], classify),
    LlvmPattern::on(&[math::EXPM1, math::RSQRT, math::LOG1P], composite),
];

pub fn run(ir: &mut Ir, root: OpId, approximate_log1p: Option<bool>) -> Result {
    let mut lowering = Lowering::without_layout(ir.op(root), 0);
    lowering.options.approximate_log1p = approximate_log1p;
    lowering.conversion(&[PATTERNS]).run(ir, root)
}

fn counterpart(kind: OpKind) -> Option<OpKind> {
    Some(match kind {
        math::ABSF => llvm::INTR_FABS,
        math::COPYSIGN => llvm::INTR_COPYSIGN,
        math::CEIL => llvm::INTR_CEIL,
        math::FLOOR => llvm::INTR_FLOOR,
        math::TRUNC => llvm::INTR_TRUNC,
        math::ROUND => llvm::INTR_ROUND,
        math::ROUNDEVEN => llvm::INTR_ROUNDEVEN,
        math::SIN => llvm::INTR_SIN,
        math::COS => llvm::INTR_COS,
        math::TAN => llvm::INTR_TAN,
        math::SINCOS => llvm::INTR_SINCOS,
        math::ASIN => llvm::INTR_ASIN,
        math::ACOS => llvm::INTR_ACOS,
        math::ATAN => llvm::INTR_ATAN,
        math::ATAN2 => llvm::INTR_ATAN2,
        math::SINH => llvm::INTR_SINH,
        math::COSH => llvm::INTR_COSH,
        math::TANH => llvm::INTR_TANH,
        math::EXP => llvm::INTR_EXP,
        math::EXP2 => llvm::INTR_EXP2,
        math::LOG => llvm::INTR_LOG,
        math::LOG2 => llvm::INTR_LOG2,
        math::LOG10 => llvm::INTR_LOG10,
        math::POWF => llvm::INTR_POW,
        math::FPOWI => llvm::INTR_POWI,
        math::SQRT => llvm::INTR_SQRT,
        math::FMA => llvm::INTR_FMA,
        math::CTPOP => llvm::INTR_CTPOP,
        _ => return None,
    })
}

fn direct(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = Some(rewriter.op(matched.op)).filter(|&op| !has_unsupported_float(op))?;
    let ty = op.result(0).ty();
    let fits = match op.kind() {
        math::SINCOS => ty.rank() < 2,
        math::FPOWI => !ty.is_shaped(),
        _ => true,
    };
    one_to_one(rewriter, matched, with_attrs_of(op, counterpart(op.kind()).filter(|_| fits)?))
}

/// These intrinsics can be told to give poison at one input; the math ops are defined there.
fn without_poison(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (kind, flag) = match matched.def.kind {
        _ if rewriter.op(matched.op).result(0).ty().rank() > 1 => return None,
        math::ABSI => (llvm::INTR_ABS, field::is_int_min_poison),
        math::CTLZ => (llvm::INTR_CTLZ, field::is_zero_poison),
        _ => (llvm::INTR_CTTZ, field::is_zero_poison),
    };
    one_to_one(rewriter, matched, rewriter.build(kind).attr(flag, Attr::bool(false)))
}

fn classify(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    const NANS: i64 = 0b11;
    const FINITE: i64 = 0b1_1111_1000;
    let op = Some(rewriter.op(matched.op)).filter(|&op| !has_unsupported_float(op))?;
    let classes = if op.is(math::ISNAN) { NANS } else { FINITE };
    one_to_one(rewriter, matched, rewriter.build(llvm::INTR_IS_FPCLASS).attr(field::bit, Attr::i32(classes)))
}

/// `1 / sqrt(x)`; and `exp(x) - 1` and `log(1 + x)`, which are corrected unless they may be approximate.
fn composite(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, kind) = (rewriter.op(matched.op), matched.def.kind);
    let asked = matched.cx.options.approximate_log1p.filter(|_| kind == math::LOG1P);
    if has_unsupported_float(op) || asked == Some(false) {
        return None;
    }
    let is_rough = kind == math::RSQRT
        || asked.is_some()
        || may_approximate(op)
        || op.ir.settings.keeps(MlirFault::FloatExpansion);
    per_vector(rewriter, matched, |rewriter, ty, operands| {
        let (x, one) = (operands[0], rewriter.llvm_constant(ty, lanes::number(ty, 1)?));
        let mut step = |kind, operands: &[ValueId]| {
            rewriter.emit(with_attrs_of(rewriter.op(matched.op), kind).operands(operands).result(ty))
        };
        let (last, operands) = match kind {
            math::EXPM1 => (llvm::FSUB, vec![step(llvm::INTR_EXP, &[x]), one]),
            math::RSQRT => (llvm::FDIV, vec![one, step(llvm::INTR_SQRT, &[x])]),
            _ => (llvm::INTR_LOG, vec![step(llvm::FADD, &[one, x])]),
        };
        let rough = step(last, &operands);
        Some(if is_rough { rough } else { corrected(rewriter, kind, [x, one, operands[0], rough]) })
    })
}

/// Kahan's correction. `u` is the rounded `1 + x` or `exp(x)`, and the ratio of `log(u)` to `u - 1` hardly depends on
/// that rounding.
fn corrected(rewriter: &mut Rewriter, kind: OpKind, [x, one, u, rough]: [ValueId; 4]) -> ValueId {
    let rough_x =
        if kind == math::LOG1P { rewriter.apply(llvm::FSUB, &[u, one]) } else { rewriter.apply(llvm::INTR_LOG, &[u]) };
    let ratio = rewriter.apply(llvm::FDIV, &[x, rough_x]);
    let product = rewriter.apply(llvm::FMUL, &[rough, ratio]);
    // Far from zero nothing was lost, and there the ratio may be of infinities.
    let size = rewriter.apply(llvm::INTR_FABS, &[x]);
    let (is_near, is_tiny) =
        (rewriter.llvm_fcmp(FCmpPredicate::Olt, size, one), rewriter.llvm_fcmp(FCmpPredicate::Oeq, u, one));
    let result = rewriter.apply(llvm::SELECT, &[is_near, product, rough]);
    rewriter.apply(llvm::SELECT, &[is_tiny, x, result])
}
