//! Rewrites of gpu ops into simpler ones, which run before a vendor's conversion.

use easy_ext::ext;

use super::all_reduce;
use crate::dialects::arith::build::BuildArith;
use crate::ir::{Attr, OpId, OpKind, Type, ValueId};
use crate::rewrite::{Matched, Pattern, Rewriter};
use crate::spec::cases::{AllReduceOperation, Dimension, ShuffleMode};
use crate::spec::field;
use crate::spec::ops::{arith, gpu, index};
use crate::spec::prelude::*;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[gpu::FUNC], all_reduce::expand_all),
    Pattern::on(&[gpu::GLOBAL_ID], global_id),
    Pattern::on(&[gpu::SHUFFLE], wide_shuffle),
];

#[ext(BuildGpu)]
pub impl Rewriter<'_> {
    fn grid_index(&mut self, kind: OpKind, dimension: Dimension) -> ValueId {
        self.emit(self.build(kind).with(field::dimension, dimension))
    }

    /// The value and whether it is valid.
    fn shuffle(&mut self, mode: ShuffleMode, value: ValueId, offset: ValueId, width: ValueId) -> [ValueId; 2] {
        let state = gpu::Shuffle::build(self.loc, value, offset, width, mode);
        let shuffle = self.create(state.results([self.ty(value), Type::I1]));
        [0, 1].map(|index| self.op(shuffle).result(index).id)
    }

    fn integer(&mut self, ty: Type, value: i64) -> ValueId {
        self.arith_constant(Attr::int(ty, value))
    }

    /// Applies one of `#gpu.all_reduce_op`.
    fn combine(&mut self, operation: AllReduceOperation, lhs: ValueId, rhs: ValueId) -> Option<ValueId> {
        let kind = match (operation, self.ty(lhs).element_or_self().is_float()) {
            (AllReduceOperation::Add, true) => arith::ADDF,
            (AllReduceOperation::Mul, true) => arith::MULF,
            (AllReduceOperation::Add, _) => arith::ADDI,
            (AllReduceOperation::Mul, _) => arith::MULI,
            (AllReduceOperation::And, _) => arith::ANDI,
            (AllReduceOperation::Or, _) => arith::ORI,
            (AllReduceOperation::Xor, _) => arith::XORI,
            (extremum, _) => crate::spec::OpDef::named(&format!("arith.{extremum}"))?.kind,
        };
        Some(self.emit_folded(self.build(kind).operands(&[lhs, rhs])))
    }
}

fn global_id(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let dimension = gpu::GlobalId(rewriter.op(op)).dimension();
    let factors = [gpu::BLOCK_ID, gpu::BLOCK_DIM].map(|kind| rewriter.grid_index(kind, dimension));
    let first_in_block = rewriter.apply(index::MUL, &factors);
    let thread = rewriter.grid_index(gpu::THREAD_ID, dimension);
    let sum = rewriter.apply(index::ADD, &[thread, first_in_block]);
    rewriter.replace(op, &[sum])
}

/// Hardware moves 32 bits at a time.
fn wide_shuffle(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let shuffle = rewriter.op(op);
    let (mode, &[mut value, offset, width]) = (gpu::Shuffle(shuffle).mode(), shuffle.operands().ids()) else {
        return None;
    };
    let ty = Some(rewriter.ty(value)).filter(|&ty| ty == Type::I64 || ty == Type::F64)?;
    let (own_loc, value_loc) = (rewriter.loc, rewriter.value(value).loc());

    rewriter.loc = value_loc;
    if ty.is_float() {
        value = rewriter.apply_as(arith::BITCAST, &[value], Type::I64);
    }
    let low = rewriter.apply_as(arith::TRUNCI, &[value], Type::I32);
    let half = rewriter.integer(Type::I64, 32);
    let high = rewriter.apply(arith::SHRUI, &[value, half]);
    let high = rewriter.apply_as(arith::TRUNCI, &[high], Type::I32);
    rewriter.loc = own_loc;
    let [[low, low_valid], [high, high_valid]] = [low, high].map(|part| rewriter.shuffle(mode, part, offset, width));
    let [low, high] = [low, high].map(|part| rewriter.apply_as(arith::EXTUI, &[part], Type::I64));
    let high = rewriter.apply(arith::SHLI, &[high, half]);
    value = rewriter.apply(arith::ORI, &[high, low]);
    if ty.is_float() {
        value = rewriter.apply_as(arith::BITCAST, &[value], ty);
    }
    let valid = rewriter.apply(arith::ANDI, &[low_valid, high_valid]);
    rewriter.replace(op, &[value, valid])
}
