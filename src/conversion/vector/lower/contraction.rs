//! What the ways of lowering a `vector.contract` share.

use crate::dialects::vector::contract::Loops;
use crate::ir::{OpId, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::CombiningKind;
use crate::spec::ops::arith::{ADDF, ADDI, MULF, MULI};

pub struct Contraction {
    pub op: OpId,
    /// The two factors and the accumulator.
    pub operands: [ValueId; 3],
    pub loops: Loops,
    pub kind: CombiningKind,
    pub mask: Option<ValueId>,
}

pub fn add(rewriter: &mut Rewriter, lhs: ValueId, rhs: ValueId) -> ValueId {
    rewriter.apply(if rewriter.ty(lhs).element_or_self().is_float() { ADDF } else { ADDI }, &[lhs, rhs])
}

pub fn multiply(rewriter: &mut Rewriter, lhs: ValueId, rhs: ValueId) -> ValueId {
    rewriter.apply(if rewriter.ty(lhs).element_or_self().is_float() { MULF } else { MULI }, &[lhs, rhs])
}
