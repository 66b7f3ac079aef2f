//! `arith-expand`: spells out the arith ops that a target may lack in ones that every target has.

mod lanes;
mod rounding;
pub mod small_floats;

use crate::dialects::arith::build::BuildArith;
use crate::ir::{FloatKind, Ir, MlirFault, Op, OpId, Result, Type, ValueId};
use crate::rewrite::{Conversion, Legality, Matched, Pattern, Patterns, Rewriter};
use crate::spec::cases::{CmpFPredicate, CmpIPredicate};
use crate::spec::ops::arith::*;
use crate::spec::prelude::*;

static PATTERNS: &[Pattern] = &[
    Pattern::on(&[CEILDIVUI], divide_unsigned_up),
    Pattern::on(&[CEILDIVSI, FLOORDIVSI], divide_signed),
    Pattern::on(&[MAXSI, MAXUI, MINSI, MINUI], integer_extremum),
    Pattern::on(&[MAXIMUMF, MINIMUMF, MAXNUMF, MINNUMF], float_extremum),
    Pattern::on(&[SCALING_EXTF, SCALING_TRUNCF], small_floats::apply_scale),
];

/// Conversions to and from the `formats` are expanded too; of `bf16`, only those with `f32`.
pub fn run(ir: &mut Ir, root: OpId, formats: &[FloatKind]) -> Result {
    let legality = |op: Op| match op.kind() {
        CEILDIVUI | CEILDIVSI | FLOORDIVSI | MAXSI | MAXUI | MINSI | MINUI => Legality::Illegal,
        MAXIMUMF | MINIMUMF | MAXNUMF | MINNUMF | SCALING_EXTF | SCALING_TRUNCF => Legality::Illegal,
        EXTF | TRUNCF if small_floats::narrow_format(op).is_some_and(|format| formats.contains(&format)) => {
            Legality::Illegal
        }
        _ if matches!(op.dialect(), "arith" | "vector") => Legality::Legal,
        _ => Legality::Unknown,
    };
    let patterns = Patterns::of(&[PATTERNS]).with_closure(&[EXTF, TRUNCF], 1, small_floats::convert);
    Conversion::new(&(), legality).with_rewrites(patterns).run(ir, root)
}

/// Expands only the conversions that LLVM cannot make: those of floats of at most 8 bits, scaled or not.
pub fn run_on_small_floats(ir: &mut Ir, root: OpId) -> Result {
    let legality = |op: Op| match op.kind() {
        SCALING_EXTF | SCALING_TRUNCF => Legality::Illegal,
        EXTF | TRUNCF if small_floats::narrow_format(op).is_some_and(|format| format.width() <= 8) => Legality::Illegal,
        _ => Legality::Legal,
    };
    let patterns = Patterns::of(&[PATTERNS]).with_closure(&[EXTF, TRUNCF], 1, small_floats::convert_exactly);
    Conversion::new(&(), legality).with_rewrites(patterns).run(ir, root)
}

fn operands(rewriter: &Rewriter, id: OpId) -> (ValueId, ValueId, Type) {
    let op = rewriter.op(id);
    (op.operand(0).id, op.operand(1).id, op.result(0).ty())
}

fn replace_with_choice(rewriter: &mut Rewriter, id: OpId, operands: [ValueId; 3]) -> Matched {
    rewriter.replace_with(id, rewriter.build(SELECT).operands(&operands))
}

/// `n == 0 ? 0 : (n - 1) / m + 1`.
pub fn divide_unsigned_up(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (n, m, ty) = operands(rewriter, id);
    let zero = rewriter.arith_number(ty, 0)?;
    let is_zero = rewriter.cmpi(CmpIPredicate::Eq, n, zero);
    let one = rewriter.arith_number(ty, 1)?;
    let rounded = [(SUBI, one), (DIVUI, m), (ADDI, one)]
        .into_iter()
        .fold(n, |lhs, (kind, rhs)| rewriter.apply(kind, &[lhs, rhs]));
    replace_with_choice(rewriter, id, [is_zero, zero, rounded])
}

/// Divides toward zero, and steps away from it where that is inexact and went the wrong way. MLIR makes the
/// constants first when it rounds up, and where it needs them when it rounds down.
pub fn divide_signed(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let ((n, m, ty), up) = (operands(rewriter, id), rewriter.op(id).is(CEILDIVSI));
    let [zero, step] = [0, 1].map(|number| up.then(|| rewriter.arith_number(ty, number)).flatten());
    let quotient = rewriter.apply(DIVSI, &[n, m]);
    let product = rewriter.apply(MULI, &[quotient, m]);
    let is_inexact = rewriter.cmpi(CmpIPredicate::Ne, n, product);
    let zero = zero.or_else(|| rewriter.arith_number(ty, 0))?;
    let [n_is_negative, m_is_negative] = [n, m].map(|value| rewriter.cmpi(CmpIPredicate::Slt, value, zero));
    let went_wrong_way =
        rewriter.cmpi(if up { CmpIPredicate::Eq } else { CmpIPredicate::Ne }, n_is_negative, m_is_negative);
    let needs_step = rewriter.apply(ANDI, &[is_inexact, went_wrong_way]);
    let step = step.or_else(|| rewriter.arith_number(ty, -1))?;
    let stepped = rewriter.apply(ADDI, &[quotient, step]);
    replace_with_choice(rewriter, id, [needs_step, stepped, quotient])
}

fn integer_extremum(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (lhs, rhs, _) = operands(rewriter, id);
    let predicate = match rewriter.op(id).kind() {
        MAXSI => CmpIPredicate::Sgt,
        MAXUI => CmpIPredicate::Ugt,
        MINSI => CmpIPredicate::Slt,
        _ => CmpIPredicate::Ult,
    };
    let takes_lhs = rewriter.cmpi(predicate, lhs, rhs);
    replace_with_choice(rewriter, id, [takes_lhs, lhs, rhs])
}

/// The first choice takes the left side if either is NaN. The second mends that for the side that must win.
fn float_extremum(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let ((lhs, rhs, ty), kind) = (operands(rewriter, id), rewriter.op(id).kind());
    let takes_lhs = rewriter.cmpf(
        if matches!(kind, MAXIMUMF | MAXNUMF) { CmpFPredicate::Ugt } else { CmpFPredicate::Ult },
        lhs,
        rhs,
    );
    let mut chosen = rewriter.apply(SELECT, &[takes_lhs, lhs, rhs]);
    if matches!(kind, MAXIMUMF | MINIMUMF) && !rewriter.ir.settings.keeps(MlirFault::FloatExpansion) {
        // Equal numbers differ at most in the sign of a zero, and -0 is the lesser.
        let bits = [lhs, rhs].map(|side| {
            rewriter.apply_as(BITCAST, &[side], ty.with_element(Type::int(ty.element_or_self().storage_width())))
        });
        let merged = rewriter.apply(if kind == MAXIMUMF { ANDI } else { ORI }, &bits);
        let (merged, is_tie) = (rewriter.apply_as(BITCAST, &[merged], ty), rewriter.cmpf(CmpFPredicate::Oeq, lhs, rhs));
        chosen = rewriter.apply(SELECT, &[is_tie, merged, chosen]);
    }
    let tested = if matches!(kind, MAXIMUMF | MINIMUMF) { rhs } else { lhs };
    let is_nan = rewriter.cmpf(CmpFPredicate::Uno, tested, tested);
    replace_with_choice(rewriter, id, [is_nan, rhs, chosen])
}
