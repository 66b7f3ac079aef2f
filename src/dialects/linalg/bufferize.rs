//! Which operands of a structured op matter to its results, and which may share a buffer.

use super::Structured;
use crate::ir::{AffineExpr, DYNAMIC, MlirFault, Op};
use crate::spec::cases::LoopKind;

/// Whether the results are the same whatever the operand holds. An init also shows wherever the op writes nothing.
pub fn is_unread(op: Op, position: usize) -> bool {
    Structured::of(op).is_some_and(|op| !op.reads(position) && (position < op.inputs().len() || fills(op, position)))
}

/// Whether the loops reach every element of an operand.
fn fills(op: Structured, position: usize) -> bool {
    let Some(map) = op.maps().get(position).copied() else { return false };
    if map.is_permutation() {
        return true;
    }
    let trusts_sizes = op.0.ir.settings.keeps(MlirFault::WholeBuffers);
    let is_reached = |(dim, (subscript, &size)): (usize, (&AffineExpr, &i64))| {
        let is_own_loop = subscript.as_dim().is_some() && !map.results[..dim].contains(subscript);
        is_own_loop || size == 1 || (size == DYNAMIC && trusts_sizes)
    };
    let runs =
        |(dim, size): (usize, i64)| size > 0 || map.result_position(dim).is_some() || (size == DYNAMIC && trusts_sizes);
    map.results.iter().zip(op.0.operand(position).ty().dims()).enumerate().all(is_reached)
        && op.loop_sizes().is_some_and(|sizes| sizes.into_iter().enumerate().all(runs))
}

/// Whether each point of the loops touches both operands at the same place, which no other point does.
pub fn is_elementwise_in(op: Structured, positions: [usize; 2]) -> bool {
    let maps = op.maps();
    op.iterators().iter().all(|&kind| kind == LoopKind::Parallel)
        && positions.iter().all(|&position| maps.get(position).is_some_and(|map| map.is_identity()))
}
