//! `convert-complex-to-llvm`: a complex number becomes a struct of its parts.

use std::iter::successors;

use super::accurate;
use super::arithmetic::{Range, quotient};
use super::number::{ComplexTerm, Parts, flags_of};
use super::to_standard::harmless;
use crate::conversion::llvm::{BuildLlvm, LlvmPattern, Lowering, Match, llvm_legality, with_attrs_of};
use crate::dialects::complex::part_type;
use crate::dialects::llvm::types::is_compatible;
use crate::ir::{Attr, AttrKind, Ir, MlirFault, Op, OpId, OpKind, Place, Result, Type, ValueId};
use crate::rewrite::{Conversion, Legality, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::complex::*;
use crate::spec::ops::{arith, llvm, math};
use crate::spec::prelude::*;
use crate::transforms::numbers::term::{Term, evaluate};

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[CONSTANT], constant),
    LlvmPattern::on(&[CREATE], |rewriter, it| {
        let whole = rewriter.llvm_aggregate(it.cx.result_type(rewriter.op(it.op))?, &it.operands);
        rewriter.replace(it.op, &[whole])
    }),
    LlvmPattern::on(&[RE, IM], |rewriter, it| {
        let part = rewriter.llvm_extract(it.operands[0], &[i64::from(it.def.kind == IM)]);
        rewriter.replace(it.op, &[part])
    }),
    LlvmPattern::on(&[BITCAST], bitcast),
    LlvmPattern::on(&[ABS, ADD, SUB, MUL, DIV], |rewriter, it| {
        let is_plain = rewriter.ir.settings.keeps(MlirFault::ComplexExpansion);
        compute(rewriter, it, if is_plain { Range::Basic } else { Range::Improved })
    }),
];

/// The llvm op for each op that a formula makes.
static TRANSLATIONS: &[(OpKind, OpKind)] = &[
    (arith::ADDF, llvm::FADD),
    (arith::ANDI, llvm::AND),
    (arith::CMPF, llvm::FCMP),
    (arith::CONSTANT, llvm::MLIR_CONSTANT),
    (arith::DIVF, llvm::FDIV),
    (arith::EXTF, llvm::FPEXT),
    (arith::MULF, llvm::FMUL),
    (arith::ORI, llvm::OR),
    (arith::SELECT, llvm::SELECT),
    (arith::SUBF, llvm::FSUB),
    (arith::TRUNCF, llvm::FPTRUNC),
    (math::ABSF, llvm::INTR_FABS),
    (math::COPYSIGN, llvm::INTR_COPYSIGN),
    (math::SQRT, llvm::INTR_SQRT),
];

pub fn run(ir: &mut Ir, root: OpId, range: Option<Range>) -> Result {
    let division: &[LlvmPattern] = match range {
        Some(Range::Improved) => {
            const { &[LlvmPattern::on(&[DIV], |rewriter, it| compute(rewriter, it, Range::Improved))] }
        }
        Some(_) => const { &[LlvmPattern::on(&[DIV], |rewriter, it| compute(rewriter, it, Range::Basic))] },
        None => &[],
    };
    let legality = |op: Op| if op.dialect() == "complex" { Legality::Illegal } else { llvm_legality(op) };
    let lowering = Lowering::without_layout(ir.op(root), 0);
    Conversion::new(&lowering, legality).with(division).with(PATTERNS).run(ir, root)
}

/// The llvm dialect holds the smallest floats as integers.
fn constant(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let converted = |&part: &Attr| {
        let ty = matched.cx.convert(part.ty()?)?;
        Some(match part.kind() {
            AttrKind::Float(_, bits) if ty.is_integer() => Attr::int(ty, bits),
            AttrKind::Integer(..) => Attr::int(ty, part.as_big_int()?.clone()),
            _ => part,
        })
    };
    let parts = op.array(field::value).iter().map(converted).collect::<Option<Vec<_>>>()?;
    let state = with_attrs_of(op, llvm::MLIR_CONSTANT).attr(field::value, Attr::array(&parts));
    rewriter.replace_with(matched.op, state.result(matched.cx.result_type(op)?))
}

fn compute(rewriter: &mut Rewriter, matched: &Match, range: Range) -> Matched {
    let op = rewriter.op(matched.op);
    let part = part_type(op.operand(0).ty()).filter(|&part| is_compatible(part))?;
    let (kind, flags, ty) = (op.kind(), flags_of(op), matched.cx.result_type(op)?);
    let is_plain = rewriter.ir.settings.keeps(MlirFault::ComplexExpansion);
    let members: Vec<_> = matched.operands.iter().map(|&operand| rewriter.llvm_members(operand)).collect();
    let empty = (kind != ABS).then(|| rewriter.llvm_poison(ty));
    let before = rewriter.op(matched.op).previous()?.id;
    let result = evaluate(rewriter, members[0][0], |x| {
        let [z, w] = [0, members.len() - 1].map(|side| [0, 1].map(|index| x.other(members[side][index])));
        let Some(empty) = empty else {
            return Some(match is_plain {
                true => {
                    let square = x.under(flags, || z[0] * z[0] + z[1] * z[1]);
                    square.strictly(|| square.map(math::SQRT))
                }
                false => x.under(harmless(flags), || accurate::abs(widened(z)).resize(part)),
            });
        };
        let ([a, b], [c, d]) = (z, w);
        let [re, im] = match kind {
            ADD => x.under(flags, || [a + c, b + d]),
            SUB => x.under(flags, || [a - c, b - d]),
            MUL => x.under(flags, || [c * a - d * b, b * c + a * d]),
            _ if is_plain || range != Range::Improved => x.under(flags, || quotient(range, z, w)),
            _ => x.under(harmless(flags), || accurate::div(widened(z), widened(w)).map(|it| it.resize(part))),
        };
        Some(x.make(|rewriter| {
            let half = rewriter.llvm_insert(empty, re.id(), &[0]);
            rewriter.llvm_insert(half, im.id(), &[1])
        }))
    })?;
    let result = translate(rewriter, before, matched.op, result);
    rewriter.replace(matched.op, &[result])
}

fn widened(z: Parts<'_>) -> Parts<'_> {
    z.map(|part: Term| if part.format().width() < 32 { part.resize(Type::F32) } else { part })
}

/// Replaces the arith and math ops between two others, and gives what then stands for `result`.
fn translate(rewriter: &mut Rewriter, after: OpId, before: OpId, mut result: ValueId) -> ValueId {
    let between = successors(rewriter.op(after).next(), |op| op.next()).map(|op| op.id);
    for id in between.take_while(|&op| op != before).collect::<Vec<_>>() {
        let op = rewriter.op(id);
        let Some(&(_, kind)) = TRANSLATIONS.iter().find(|row| op.is(row.0)) else { continue };
        let (old, state) = (op.result(0).id, with_attrs_of(op, kind).operands(op.operands().ids()));
        let new = rewriter.at(Place::Before(id), |rewriter| rewriter.emit(state.result(rewriter.ty(old))));
        rewriter.ir.replace_all_uses(old, new);
        rewriter.erase(id);
        result = if result == old { new } else { result };
    }
    result
}

/// The real part lies in the low bits, as it does in the memory of every target.
fn bitcast(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (from, to, ty) = (op.operand(0).ty(), op.result(0).ty(), matched.cx.result_type(op)?);
    let part = matched.cx.convert(part_type(from).or(part_type(to))?)?;
    let bits = part.width()?;
    let (half, whole) = (Type::int(bits), Type::int(bits.checked_mul(2)?));
    let recast = |rewriter: &mut Rewriter, value: ValueId, ty: Type| {
        if rewriter.ty(value) == ty { value } else { rewriter.apply_as(llvm::BITCAST, &[value], ty) }
    };
    let shift = rewriter.llvm_int(whole, bits.into());
    let result = if part_type(from).is_some() {
        let [low, high] = [0, 1].map(|index| {
            let member = rewriter.llvm_extract(matched.operands[0], &[index]);
            let member = recast(rewriter, member, half);
            rewriter.apply_as(llvm::ZEXT, &[member], whole)
        });
        let high = rewriter.apply_as(llvm::SHL, &[high, shift], whole);
        let both = rewriter.apply_as(llvm::OR, &[low, high], whole);
        recast(rewriter, both, ty)
    } else {
        let low = recast(rewriter, matched.operands[0], whole);
        let members = [low, rewriter.apply_as(llvm::LSHR, &[low, shift], whole)].map(|wide| {
            let member = rewriter.apply_as(llvm::TRUNC, &[wide], half);
            recast(rewriter, member, part)
        });
        rewriter.llvm_aggregate(ty, &members)
    };
    rewriter.replace(matched.op, &[result])
}
