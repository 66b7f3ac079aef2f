//! `math-expand-ops`: says math ops with more basic ones.

use super::term::{Term, can_hold_constants, evaluate};
use super::{accurate, bits, plain};
use crate::dialects::common::lanes::{Int, float_of};
use crate::ir::{FloatKind, Ir, MlirFault, OpId, OpKind, Result, Type};
use crate::rewrite::{ConstantValue, Greedy, Matched, Pattern, Patterns, Rewriter};
use crate::spec::cases::FastMathFlags;
use crate::spec::ops::arith::{ADDF, MAXIMUMF, MAXNUMF, MINIMUMF, MINNUMF, MULF};
use crate::spec::ops::math::*;
use crate::spec::prelude::*;
use crate::spec::{OpDef, field};

type Formula = for<'f> fn(Term<'f>) -> Term<'f>;

/// Each function with MLIR's formula and the right one.
static FUNCTIONS: &[(OpKind, Formula, Formula)] = &[
    (SINH, plain::sinh, accurate::sinh),
    (COSH, plain::cosh, accurate::cosh),
    (TANH, plain::tanh, accurate::tanh),
    (ASINH, plain::asinh, accurate::asinh),
    (ACOSH, plain::acosh, accurate::acosh),
    (ATANH, plain::atanh, accurate::atanh),
    (CEIL, plain::ceil, accurate::ceil),
    (EXP2, plain::exp2, plain::exp2),
];

static PATTERNS: &[Pattern] = &[
    Pattern::when(|def| FUNCTIONS.iter().any(|row| row.0 == def.kind), function),
    Pattern::on(&[TAN], |rewriter, op| replace(rewriter, op, false, |x| Some(plain::tan(x)))),
    Pattern::on(&[RSQRT], |rewriter, op| expand(rewriter, op, |x| Some(plain::rsqrt(x)))),
    Pattern::on(&[CTLZ], |rewriter, op| expand(rewriter, op, bits::leading_zeros)),
    Pattern::on(&[ROUNDEVEN], |rewriter, op| expand(rewriter, op, bits::round_to_even)),
    Pattern::on(&[ROUND], round),
    Pattern::on(&[POWF], power),
    Pattern::on(&[FPOWI], integer_power),
    Pattern::on(&[CLAMPF], clamp),
];

/// `names` are those of the ops to expand, without their dialect; none stands for all.
pub fn run(ir: &mut Ir, root: OpId, names: &[String]) -> Result {
    let is_named = |def: &OpDef| names.iter().any(|name| def.name.strip_prefix("math.") == Some(name.as_str()));
    let splits_every_fma = ir.settings.keeps(MlirFault::FloatExpansion) || is_named(FMA.def());
    let patterns =
        Patterns::of(&[PATTERNS]).with_closure(&[FMA], 1, |rewriter, op| fma(rewriter, op, splits_every_fma));
    Greedy::default().run(ir, root, &mut patterns.restricted(|def| names.is_empty() || is_named(def))).map(drop)
}

fn is_plain(rewriter: &Rewriter) -> bool {
    rewriter.ir.settings.keeps(MlirFault::FloatExpansion)
}

/// Replaces an op with a formula of its first operand.
fn replace(
    rewriter: &mut Rewriter,
    op: OpId,
    needs_constants: bool,
    formula: impl for<'f> FnOnce(Term<'f>) -> Option<Term<'f>>,
) -> Matched {
    let input = rewriter.op(op).operand(0);
    let has_zero = input.ty().element_or_self().as_float().is_none_or(FloatKind::has_sign_and_zero);
    let input = (has_zero && (!needs_constants || can_hold_constants(input.ty()))).then_some(input.id)?;
    let result = evaluate(rewriter, input, formula)?;
    rewriter.replace(op, &[result])
}

fn expand(rewriter: &mut Rewriter, op: OpId, formula: impl for<'f> FnOnce(Term<'f>) -> Option<Term<'f>>) -> Matched {
    replace(rewriter, op, true, formula)
}

/// In a narrow format the errors of a formula's steps would leave few digits.
fn widened(x: Term) -> Term {
    if x.format().width() < 32 { x.resize(Type::F32) } else { x }
}

fn function(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let &(_, plain, accurate) = FUNCTIONS.iter().find(|row| rewriter.op(op).is(row.0))?;
    let is_plain = is_plain(rewriter);
    expand(rewriter, op, |x| Some(if is_plain { plain(x) } else { accurate(widened(x)).resize(x.element()) }))
}

fn round(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let half = if is_plain(rewriter) { 0.5 } else { 0.5f32.next_down() };
    expand(rewriter, op, |x| bits::round(x, half))
}

fn power(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let exponent = rewriter.op(op).operand(1);
    let constant =
        float_of(exponent.constant()).filter(|&it| it.convert(FloatKind::F64).convert(it.kind).bits == it.bits);
    let constant = constant.map(|it| f64::from_bits(it.convert(FloatKind::F64).bits as u64));
    let (exponent, is_plain) = (exponent.id, is_plain(rewriter));
    expand(rewriter, op, |x| {
        let small = if is_plain { plain::small_power } else { accurate::small_power };
        Some(constant.and_then(|constant| small(x, constant)).unwrap_or_else(|| match is_plain {
            true => plain::power(x, x.other(exponent)),
            false => accurate::power(widened(x), widened(x.other(exponent))).resize(x.element()),
        }))
    })
}

fn integer_power(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let exponent = rewriter.op(op).operand(1);
    let constant = Int::of(exponent.constant()).map(Int::signed).filter(|constant| constant.bits() <= 64);
    let is_index = exponent.ty().element_or_self().is_index();
    let (exponent, is_plain) = (exponent.id, is_plain(rewriter));
    replace(rewriter, op, constant.is_some(), |x| {
        Some(match &constant {
            Some(constant) => plain::constant_power(x, constant, is_plain),
            None if is_plain && !is_index => plain::integer_power(x, x.other(exponent)),
            None => accurate::integer_power(widened(x), x.other(exponent)).resize(x.element()),
        })
    })
}

/// A product and a sum round twice, so the op or the user has to allow it.
fn fma(rewriter: &mut Rewriter, id: OpId, is_allowed: bool) -> Matched {
    let op = Fma(rewriter.op(id));
    let is_loose = [FastMathFlags::REASSOC, FastMathFlags::AFN].iter().any(|&flag| op.fastmath().contains(flag));
    let [a, b, c] = (is_allowed || is_loose).then(|| [op.a().id, op.b().id, op.c().id])?;
    let product = rewriter.apply(MULF, &[a, b]);
    rewriter.replace_with(id, rewriter.build(ADDF).operands(&[product, c]))
}

fn clamp(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Clampf(rewriter.op(id));
    let (value, min, max, flags) = (op.value().id, op.min().id, op.max().id, op.fastmath());
    // MLIR swaps the limits. A NaN is passed over, as the instruction that the op stands for does.
    let limits = if is_plain(rewriter) { [(MINIMUMF, min), (MAXIMUMF, max)] } else { [(MINNUMF, max), (MAXNUMF, min)] };
    let result = limits.into_iter().fold(value, |value, (kind, limit)| {
        rewriter.emit(rewriter.build(kind).operands(&[value, limit]).with(field::fastmath, flags))
    });
    rewriter.replace(id, &[result])
}
