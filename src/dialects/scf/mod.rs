//! The scf dialect: loops and conditionals whose bodies are regions.

pub mod bufferize;
pub mod canonicalize;
pub mod control;
pub mod flow;
pub mod loops;
pub mod syntax;
pub mod verify;

use crate::ir::{Block, Op};
use crate::spec::{FieldName, field, ops};

/// The one block of a region of a valid op.
pub fn block_of(op: Op<'_>, region: usize) -> Block<'_> {
    op.region(region).entry().expect("the verifier demands a block")
}

/// The op that ends a region of a valid op.
pub fn terminator_of(op: Op<'_>, region: usize) -> Op<'_> {
    block_of(op, region).last_op().expect("the verifier demands a terminator")
}

/// Whether an op updates a shared output of an `scf.forall`.
fn is_combining(op: Op) -> bool {
    op.is(ops::tensor::PARALLEL_INSERT_SLICE)
}

/// The attribute and the operands that hold the lower bounds, the upper bounds and the steps of an `scf.forall`.
pub const FORALL_BOUNDS: [[FieldName; 2]; 3] = [
    [field::staticLowerBound, field::dynamicLowerBound],
    [field::staticUpperBound, field::dynamicUpperBound],
    [field::staticStep, field::dynamicStep],
];
