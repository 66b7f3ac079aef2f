//! `vector.reduction`, with and without a mask, as LLVM's reduction intrinsics.

use num_bigint::BigInt;

use crate::conversion::llvm::{BuildLlvm, Match, llvm_fastmath};
use crate::dialects::vector::mask::masked_op;
use crate::dialects::vector::reduce::{can_combine, kind_of};
use crate::dialects::vector::shape::count;
use crate::ir::{Attr, Op, OpKind, OpState, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{CombiningKind, ICmpPredicate, LLVMFastmathFlags};
use crate::spec::field;
use crate::spec::ops::llvm::*;
use crate::spec::ops::{arith, vector};
use crate::spec::prelude::*;

/// How the accumulator joins the reduced lanes.
#[derive(Clone, Copy)]
enum Join {
    /// The intrinsic starts from it.
    Start,
    AccFirst(OpKind),
    AccLast(OpKind),
    /// It is kept where this predicate holds for it.
    Compare(ICmpPredicate),
}

/// The intrinsic for all lanes, how the accumulator joins it, and the intrinsic for masked lanes if there is one.
fn intrinsics(kind: CombiningKind, is_float: bool) -> (OpKind, Join, Option<OpKind>) {
    match kind {
        CombiningKind::Add if is_float => (INTR_VECTOR_REDUCE_FADD, Join::Start, Some(INTR_VP_REDUCE_FADD)),
        CombiningKind::Mul if is_float => (INTR_VECTOR_REDUCE_FMUL, Join::Start, Some(INTR_VP_REDUCE_FMUL)),
        CombiningKind::Add => (INTR_VECTOR_REDUCE_ADD, Join::AccFirst(ADD), Some(INTR_VP_REDUCE_ADD)),
        CombiningKind::Mul => (INTR_VECTOR_REDUCE_MUL, Join::AccFirst(MUL), Some(INTR_VP_REDUCE_MUL)),
        CombiningKind::And => (INTR_VECTOR_REDUCE_AND, Join::AccFirst(AND), Some(INTR_VP_REDUCE_AND)),
        CombiningKind::Or => (INTR_VECTOR_REDUCE_OR, Join::AccFirst(OR), Some(INTR_VP_REDUCE_OR)),
        CombiningKind::Xor => (INTR_VECTOR_REDUCE_XOR, Join::AccFirst(XOR), Some(INTR_VP_REDUCE_XOR)),
        CombiningKind::Minui => (INTR_VECTOR_REDUCE_UMIN, Join::Compare(ICmpPredicate::Ule), Some(INTR_VP_REDUCE_UMIN)),
        CombiningKind::Minsi => (INTR_VECTOR_REDUCE_SMIN, Join::Compare(ICmpPredicate::Sle), Some(INTR_VP_REDUCE_SMIN)),
        CombiningKind::Maxui => (INTR_VECTOR_REDUCE_UMAX, Join::Compare(ICmpPredicate::Uge), Some(INTR_VP_REDUCE_UMAX)),
        CombiningKind::Maxsi => (INTR_VECTOR_REDUCE_SMAX, Join::Compare(ICmpPredicate::Sge), Some(INTR_VP_REDUCE_SMAX)),
        CombiningKind::Minnumf => (INTR_VECTOR_REDUCE_FMIN, Join::AccLast(INTR_MINNUM), Some(INTR_VP_REDUCE_FMIN)),
        CombiningKind::Maxnumf => (INTR_VECTOR_REDUCE_FMAX, Join::AccLast(INTR_MAXNUM), Some(INTR_VP_REDUCE_FMAX)),
        CombiningKind::Minimumf => (INTR_VECTOR_REDUCE_FMINIMUM, Join::AccLast(INTR_MINIMUM), None),
        CombiningKind::Maximumf => (INTR_VECTOR_REDUCE_FMAXIMUM, Join::AccLast(INTR_MAXIMUM), None),
    }
}

/// What stands for a missing accumulator or, for `minimumf` and `maximumf`, a lane that is masked off.
fn neutral(kind: CombiningKind, ty: Type) -> Option<Attr> {
    let sign_bit = || BigInt::from(1) << ty.storage_width().saturating_sub(1);
    Some(match (kind, ty.as_float()) {
        (CombiningKind::Add, Some(_)) => Attr::float(ty, 0.0),
        (CombiningKind::Mul, Some(_)) => Attr::float(ty, 1.0),
        (CombiningKind::Minnumf, Some(_)) => Attr::float(ty, -f64::NAN),
        (CombiningKind::Maxnumf, Some(_)) => Attr::float(ty, f64::NAN),
        (CombiningKind::Minimumf, Some(_)) => Attr::float(ty, f64::INFINITY),
        (CombiningKind::Maximumf, Some(_)) => Attr::float(ty, f64::NEG_INFINITY),
        (_, None) if !can_combine(kind, ty) => return None,
        (CombiningKind::Mul, _) => Attr::int(ty, 1),
        (CombiningKind::And | CombiningKind::Minui, _) => Attr::int(ty, -1),
        (CombiningKind::Minsi, _) => Attr::int(ty, sign_bit() - 1),
        (CombiningKind::Maxsi, _) => Attr::int(ty, sign_bit()),
        _ => Attr::int(ty, 0),
    })
}

/// One reduction, with its operands as llvm values.
struct Reduction {
    kind: CombiningKind,
    ty: Type,
    row: ValueId,
    acc: Option<ValueId>,
    /// For a reduction of floats.
    fastmath: Option<LLVMFastmathFlags>,
}

impl Reduction {
    fn new(op: Op, matched: &Match, operands: &[ValueId], reassociates: bool) -> Option<Reduction> {
        let own = LLVMFastmathFlags(llvm_fastmath(op.attr_or_default(field::fastmath)?)?.enum_value()?);
        let fastmath = if reassociates { own | LLVMFastmathFlags::REASSOC } else { own };
        let (ty, is_float) = (matched.cx.result_type(op)?, op.result(0).ty().is_float());
        let fastmath = is_float.then_some(fastmath);
        let (row, acc) = (operands[0], operands.get(1).copied());
        (ty.is_float() == is_float).then_some(Reduction { kind: kind_of(op), ty, row, acc, fastmath })
    }

    fn start(&self, rewriter: &mut Rewriter) -> Option<ValueId> {
        self.acc.or_else(|| Some(rewriter.llvm_constant(self.ty, neutral(self.kind, self.ty)?)))
    }

    fn of_all_lanes(&self, rewriter: &mut Rewriter) -> Option<ValueId> {
        let (intrinsic, join, _) = intrinsics(self.kind, self.ty.is_float());
        let start = if let Join::Start = join { Some(self.start(rewriter)?) } else { None };
        let state = rewriter.build(intrinsic).operands(start.as_slice()).operand(self.row).result(self.ty);
        let with_flags = |state: OpState, &flags: &LLVMFastmathFlags| state.with(field::fastmathFlags, flags);
        let reduced = rewriter.emit(self.fastmath.iter().fold(state, with_flags));
        Some(match (join, self.acc) {
            (Join::Start, _) | (_, None) => reduced,
            (Join::AccFirst(kind), Some(acc)) => rewriter.apply(kind, &[acc, reduced]),
            (Join::AccLast(kind), Some(acc)) => rewriter.apply(kind, &[reduced, acc]),
            (Join::Compare(predicate), Some(acc)) => {
                let keeps_acc = rewriter.llvm_icmp(predicate, acc, reduced);
                rewriter.apply_as(SELECT, &[keeps_acc, acc, reduced], self.ty)
            }
        })
    }

    fn of_lanes(self, rewriter: &mut Rewriter, mask: ValueId) -> Option<ValueId> {
        let row = rewriter.ty(self.row);
        let Some(intrinsic) = intrinsics(self.kind, self.ty.is_float()).2 else {
            let others = rewriter.llvm_constant(row, Attr::splat(row, neutral(self.kind, self.ty)?));
            let row = rewriter.apply_as(SELECT, &[mask, self.row, others], row);
            return Reduction { row, ..self }.of_all_lanes(rewriter);
        };
        let start = self.start(rewriter)?;
        let mut length = rewriter.llvm_int(Type::I32, count(row));
        if row.is_scalable() {
            let scale = rewriter.apply(vector::VSCALE, &[]);
            let scale = rewriter.apply_as(arith::INDEX_CAST, &[scale], Type::I32);
            length = rewriter.apply(arith::MULI, &[length, scale]);
        }
        Some(rewriter.apply_as(intrinsic, &[start, self.row, mask, length], self.ty))
    }
}

pub fn plain(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let reassociates = matched.cx.options.reassociates_reductions;
    let reduction = Reduction::new(rewriter.op(matched.op), matched, &matched.operands, reassociates)?;
    let result = reduction.of_all_lanes(rewriter)?;
    rewriter.replace(matched.op, &[result])
}

pub fn masked(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = masked_op(rewriter.op(matched.op)).filter(|op| op.is(vector::REDUCTION))?;
    let (id, loc, operands) = (op.id, op.loc(), op.operands().id_list());
    let operands: Vec<ValueId> =
        operands.into_iter().map(|value| rewriter.converted(value, matched.cx)).collect::<Option<_>>()?;
    rewriter.loc = loc;
    let result =
        Reduction::new(rewriter.op(id), matched, &operands, false)?.of_lanes(rewriter, matched.operand(field::mask))?;
    rewriter.replace(matched.op, &[result])
}
