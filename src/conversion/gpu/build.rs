//! Builds the gpu ops that rewrites are made of.

use easy_ext::ext;

use crate::dialects::arith::build::BuildArith;
use crate::ir::{Attr, OpKind, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::{AllReduceOperation, Dimension, ShuffleMode};
use crate::spec::field;
use crate::spec::ops::{arith, gpu};
use crate::spec::prelude::*;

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
