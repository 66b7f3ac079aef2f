//! `convert-index-to-llvm`.

use super::arith_to_llvm::resizing;
use super::llvm::{LlvmPattern, Lowering, Match, llvm_legality, one_to_one, with_attrs_of};
use crate::conversion::llvm::BuildLlvm;
use crate::ir::{Ir, MlirFault, Op, OpId, OpKind, Result, ValueId};
use crate::rewrite::{Conversion, Legality, Matched, Rewriter};
use crate::spec::cases::ICmpPredicate;
use crate::spec::field;
use crate::spec::ops::{index, llvm};
use crate::spec::prelude::*;

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::when(|def| counterpart(def.kind).is_some(), direct),
    LlvmPattern::on(&[index::CONSTANT, index::SIZEOF], constant),
    LlvmPattern::on(&[index::CASTS, index::CASTU], cast),
    LlvmPattern::on(&[index::CMP], compare),
    LlvmPattern::on(&[index::CEILDIVS], ceil_signed),
    LlvmPattern::on(&[index::CEILDIVU], ceil_unsigned),
    LlvmPattern::on(&[index::FLOORDIVS], floor_signed),
];

pub fn run(ir: &mut Ir, root: OpId, index_bits: i64) -> Result {
    let lowering = Lowering::without_layout(ir.op(root), index_bits);
    let legality = |op: Op| if op.dialect() == "index" { Legality::Illegal } else { llvm_legality(op) };
    Conversion::new(&lowering, legality).with(PATTERNS).run(ir, root)
}

fn counterpart(kind: OpKind) -> Option<OpKind> {
    Some(match kind {
        index::ADD => llvm::ADD,
        index::SUB => llvm::SUB,
        index::MUL => llvm::MUL,
        index::DIVS => llvm::SDIV,
        index::DIVU => llvm::UDIV,
        index::REMS => llvm::SREM,
        index::REMU => llvm::UREM,
        index::MAXS => llvm::INTR_SMAX,
        index::MAXU => llvm::INTR_UMAX,
        index::MINS => llvm::INTR_SMIN,
        index::MINU => llvm::INTR_UMIN,
        index::SHL => llvm::SHL,
        index::SHRS => llvm::ASHR,
        index::SHRU => llvm::LSHR,
        index::AND => llvm::AND,
        index::OR => llvm::OR,
        index::XOR => llvm::XOR,
        index::BOOL_CONSTANT => llvm::MLIR_CONSTANT,
        _ => return None,
    })
}

fn direct(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    one_to_one(rewriter, matched, with_attrs_of(rewriter.op(matched.op), counterpart(matched.def.kind)?))
}

fn constant(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, ty) = (rewriter.op(matched.op), matched.cx.index);
    let value = rewriter
        .llvm_int(ty, if op.is(index::SIZEOF) { ty.storage_width().into() } else { index::Constant(op).value() });
    rewriter.replace(matched.op, &[value])
}

fn cast(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (input, to) = (matched.operands[0], matched.cx.result_type(rewriter.op(matched.op))?);
    let kind = resizing(rewriter.ty(input), to, matched.def.kind == index::CASTS);
    let value = kind.map_or(input, |kind| rewriter.apply_as(kind, &[input], to));
    rewriter.replace(matched.op, &[value])
}

fn compare(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    one_to_one(
        rewriter,
        matched,
        rewriter.build(llvm::ICMP).with(field::predicate, index::Cmp(rewriter.op(matched.op)).pred()),
    )
}

/// The dividend, the divisor, and these constants.
fn division<const N: usize>(
    rewriter: &mut Rewriter,
    matched: &Match,
    numbers: [i64; N],
) -> (ValueId, ValueId, [ValueId; N]) {
    (matched.operands[0], matched.operands[1], numbers.map(|number| rewriter.llvm_int(matched.cx.index, number)))
}

/// The quotient of a sum or a difference.
fn quotient_of(
    rewriter: &mut Rewriter,
    kind: OpKind,
    terms: [ValueId; 2],
    division: OpKind,
    divisor: ValueId,
) -> ValueId {
    let dividend = rewriter.apply(kind, &terms);
    rewriter.apply(division, &[dividend, divisor])
}

fn replace_with_choice(rewriter: &mut Rewriter, matched: &Match, operands: [ValueId; 3]) -> Matched {
    rewriter.replace_with(matched.op, rewriter.build(llvm::SELECT).operands(&operands))
}

/// `n == 0 ? 0 : (n - 1) / m + 1`.
fn ceil_unsigned(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (n, m, [zero, one]) = division(rewriter, matched, [0, 1]);
    let quotient = quotient_of(rewriter, llvm::SUB, [n, one], llvm::UDIV, m);
    let rounded = rewriter.apply(llvm::ADD, &[quotient, one]);
    let is_zero = rewriter.llvm_icmp(ICmpPredicate::Eq, n, zero);
    replace_with_choice(rewriter, matched, [is_zero, zero, rounded])
}

/// Whether `n` is not zero, and its `sign` test relates to the divisor's as `agreement` says.
fn signs_relate(
    rewriter: &mut Rewriter,
    [sign, agreement]: [ICmpPredicate; 2],
    n: ValueId,
    zero: ValueId,
    of_divisor: ValueId,
) -> ValueId {
    let of_dividend = rewriter.llvm_icmp(sign, n, zero);
    let relate = rewriter.llvm_icmp(agreement, of_dividend, of_divisor);
    let is_nonzero = rewriter.llvm_icmp(ICmpPredicate::Ne, n, zero);
    rewriter.apply(llvm::AND, &[relate, is_nonzero])
}

/// A positive quotient is `(n - sign(m)) / m + 1`, and any other is `n / m`, for which MLIR has `-(-n / m)`.
fn ceil_signed(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (n, m, [zero, one, minus_one]) = division(rewriter, matched, [0, 1, -1]);
    let divisor_is_positive = rewriter.llvm_icmp(ICmpPredicate::Sgt, m, zero);
    let step = rewriter.apply(llvm::SELECT, &[divisor_is_positive, minus_one, one]);
    let quotient = quotient_of(rewriter, llvm::ADD, [n, step], llvm::SDIV, m);
    let positive = rewriter.apply(llvm::ADD, &[quotient, one]);
    let negative = if rewriter.ir.settings.keeps(MlirFault::CeilingDivision) {
        let quotient = quotient_of(rewriter, llvm::SUB, [zero, n], llvm::SDIV, m);
        rewriter.apply(llvm::SUB, &[zero, quotient])
    } else {
        rewriter.apply(llvm::SDIV, &[n, m])
    };
    let is_positive = signs_relate(rewriter, [ICmpPredicate::Sgt, ICmpPredicate::Eq], n, zero, divisor_is_positive);
    replace_with_choice(rewriter, matched, [is_positive, positive, negative])
}

/// A negative quotient is `-1 - (-sign(m) - n) / m`, and any other is `n / m`.
fn floor_signed(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (n, m, [zero, one, minus_one]) = division(rewriter, matched, [0, 1, -1]);
    let divisor_is_negative = rewriter.llvm_icmp(ICmpPredicate::Slt, m, zero);
    let step = rewriter.apply(llvm::SELECT, &[divisor_is_negative, one, minus_one]);
    let quotient = quotient_of(rewriter, llvm::SUB, [step, n], llvm::SDIV, m);
    let negative = rewriter.apply(llvm::SUB, &[minus_one, quotient]);
    let positive = rewriter.apply(llvm::SDIV, &[n, m]);
    let is_negative = signs_relate(rewriter, [ICmpPredicate::Slt, ICmpPredicate::Ne], n, zero, divisor_is_negative);
    replace_with_choice(rewriter, matched, [is_negative, negative, positive])
}
