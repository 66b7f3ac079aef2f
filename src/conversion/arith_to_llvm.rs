//! `convert-arith-to-llvm`.

use super::llvm::{
    LlvmPattern, Lowering, Match, has_unsupported_float, llvm_fastmath, one_to_one, per_vector, with_attrs_of,
};
use crate::conversion::llvm::BuildLlvm;
use crate::dialects::llvm::types;
use crate::ir::{Attr, Ir, OpId, OpKind, Result, Round, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{FPExceptionBehavior, LLVMRoundingMode};
use crate::spec::field;
use crate::spec::ops::{arith, llvm};
use crate::spec::prelude::*;
use crate::transforms::arith_expand::small_floats::{convert_exactly, rounding_mode};
use crate::transforms::arith_expand::{divide_signed, divide_unsigned_up};

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[arith::BITCAST], drop_identical_bitcast),
    LlvmPattern::when(|def| counterpart(def.kind).is_some(), direct),
    LlvmPattern::on(&[arith::CONSTANT], constant),
    LlvmPattern::on(&[arith::SELECT], select),
    LlvmPattern::on(&[arith::CMPI, arith::CMPF], compare),
    LlvmPattern::on(&[arith::INDEX_CAST, arith::INDEX_CASTUI], index_cast),
    LlvmPattern::on(&[arith::ADDUI_EXTENDED], sum_and_carry),
    LlvmPattern::on(&[arith::MULSI_EXTENDED, arith::MULUI_EXTENDED], product_halves),
    LlvmPattern::on(&[arith::CEILDIVUI], |rewriter, matched| divide_unsigned_up(rewriter, matched.op)),
    LlvmPattern::on(&[arith::CEILDIVSI, arith::FLOORDIVSI], |rewriter, matched| divide_signed(rewriter, matched.op)),
];

pub fn run(ir: &mut Ir, root: OpId, index_bits: i64) -> Result {
    Lowering::without_layout(ir.op(root), index_bits).conversion(&[PATTERNS]).run(ir, root)
}

fn counterpart(kind: OpKind) -> Option<OpKind> {
    Some(match kind {
        arith::ADDI => llvm::ADD,
        arith::SUBI => llvm::SUB,
        arith::MULI => llvm::MUL,
        arith::DIVSI => llvm::SDIV,
        arith::DIVUI => llvm::UDIV,
        arith::REMSI => llvm::SREM,
        arith::REMUI => llvm::UREM,
        arith::ANDI => llvm::AND,
        arith::ORI => llvm::OR,
        arith::XORI => llvm::XOR,
        arith::SHLI => llvm::SHL,
        arith::SHRSI => llvm::ASHR,
        arith::SHRUI => llvm::LSHR,
        arith::MAXSI => llvm::INTR_SMAX,
        arith::MAXUI => llvm::INTR_UMAX,
        arith::MINSI => llvm::INTR_SMIN,
        arith::MINUI => llvm::INTR_UMIN,
        arith::NEGF => llvm::FNEG,
        arith::ADDF => llvm::FADD,
        arith::SUBF => llvm::FSUB,
        arith::MULF => llvm::FMUL,
        arith::DIVF => llvm::FDIV,
        arith::REMF => llvm::FREM,
        arith::MAXIMUMF => llvm::INTR_MAXIMUM,
        arith::MINIMUMF => llvm::INTR_MINIMUM,
        arith::MAXNUMF => llvm::INTR_MAXNUM,
        arith::MINNUMF => llvm::INTR_MINNUM,
        arith::EXTSI => llvm::SEXT,
        arith::EXTUI => llvm::ZEXT,
        arith::TRUNCI => llvm::TRUNC,
        arith::EXTF => llvm::FPEXT,
        arith::TRUNCF => llvm::FPTRUNC,
        arith::SITOFP => llvm::SITOFP,
        arith::UITOFP => llvm::UITOFP,
        arith::FPTOSI => llvm::FPTOSI,
        arith::FPTOUI => llvm::FPTOUI,
        arith::BITCAST => llvm::BITCAST,
        _ => return None,
    })
}

fn direct(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = Some(rewriter.op(matched.op)).filter(|&op| op.is(arith::BITCAST) || !has_unsupported_float(op))?;
    let template = match op.attr(field::roundingmode).filter(|_| op.is(arith::TRUNCF)).map(|_| rounding_mode(op)) {
        None => with_attrs_of(op, counterpart(op.kind())?),
        Some(Round::NearestTiesToEven) => {
            let state = with_attrs_of(op, llvm::INTR_EXPERIMENTAL_CONSTRAINED_FPTRUNC);
            state
                .with(field::roundingmode, LLVMRoundingMode::Tonearest)
                .with(field::fpExceptionBehavior, FPExceptionBehavior::Ignore)
        }
        // The intrinsic only assumes that the processor is in the mode that it names, and does not set it.
        Some(_) => return convert_exactly(rewriter, matched.op),
    };
    one_to_one(rewriter, matched, template)
}

fn drop_identical_bitcast(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let is_identical = matched.cx.result_type(rewriter.op(matched.op))? == rewriter.ty(matched.operands[0]);
    is_identical.then(|| rewriter.replace(matched.op, &matched.operands))?
}

/// One op for the whole value, whatever its shape.
fn whole(rewriter: &mut Rewriter, matched: &Match, kind: OpKind) -> Matched {
    let op = rewriter.op(matched.op);
    let state = with_attrs_of(op, kind).operands(&matched.operands).result(matched.cx.result_type(op)?);
    rewriter.replace_with(matched.op, state)
}

fn constant(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    whole(rewriter, matched, llvm::MLIR_CONSTANT)
}

fn select(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    match types::as_array(rewriter.ty(matched.operands[0])) {
        Some(_) => one_to_one(rewriter, matched, with_attrs_of(rewriter.op(matched.op), llvm::SELECT)),
        None => whole(rewriter, matched, llvm::SELECT),
    }
}

/// Both dialects number their predicates alike.
fn compare(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = Some(rewriter.op(matched.op)).filter(|&op| !has_unsupported_float(op))?;
    let template = match op.kind() {
        arith::CMPI => rewriter.build(llvm::ICMP),
        _ => rewriter.build(llvm::FCMP).attr(field::fastmathFlags, llvm_fastmath(op.attr(field::fastmath)?)),
    };
    one_to_one(rewriter, matched, template.attr(field::predicate, op.attr(field::predicate)))
}

/// The cast that takes integers of one width to another, unless they are the same.
pub fn resizing(from: Type, to: Type, signed: bool) -> Option<OpKind> {
    let extension = if signed { llvm::SEXT } else { llvm::ZEXT };
    (from.width() != to.width()).then_some(if from.width() > to.width() { llvm::TRUNC } else { extension })
}

fn index_cast(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let [from, to] = [op.operand(0), op.result(0)].map(|value| matched.cx.convert(value.ty().element_or_self()));
    match resizing(from?, to?, op.is(arith::INDEX_CAST)) {
        None => rewriter.replace(matched.op, &matched.operands),
        Some(_) if op.result(0).ty().is_memref() => None,
        Some(kind) => {
            per_vector(rewriter, matched, |rewriter, ty, operands| Some(rewriter.apply_as(kind, operands, ty)))
        }
    }
}

/// The type of the operands, unless it has several dimensions.
fn flat_type(rewriter: &Rewriter, matched: &Match) -> Option<Type> {
    Some(rewriter.ty(matched.operands[0])).filter(|&ty| types::as_array(ty).is_none())
}

fn sum_and_carry(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    flat_type(rewriter, matched)?;
    one_to_one(rewriter, matched, rewriter.build(llvm::INTR_UADD_WITH_OVERFLOW))
}

/// Multiplies at twice the width.
fn product_halves(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let ty = flat_type(rewriter, matched)?;
    let width = ty.element_or_self().width().filter(|&width| width <= Type::MAX_INTEGER_WIDTH / 2)?;
    let wide = ty.with_element(Type::int(2 * width));
    let extension = if matched.def.kind == arith::MULSI_EXTENDED { llvm::SEXT } else { llvm::ZEXT };
    let factors: Vec<ValueId> =
        matched.operands.iter().map(|&factor| rewriter.apply_as(extension, &[factor], wide)).collect();
    let product = rewriter.apply(llvm::MUL, &factors);
    let low = rewriter.apply_as(llvm::TRUNC, &[product], ty);
    let shift = rewriter.llvm_constant(wide, Attr::splat(wide, Attr::int(wide.element_or_self(), width)));
    let shifted = rewriter.apply(llvm::LSHR, &[product, shift]);
    let high = rewriter.apply_as(llvm::TRUNC, &[shifted], ty);
    rewriter.replace(matched.op, &[low, high])
}
