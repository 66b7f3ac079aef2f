//! Passes on the code that launches kernels: from parallel loops to launches, and from those to kernels of their own.

pub mod async_region;
pub mod loops_to_launch;
pub mod map_loops;
pub mod moved_functions;
pub mod offload;
pub mod outline;
mod reach;
mod sharing;
pub mod sink;
pub mod structured;

use rustc_hash::FxHashSet;

use crate::ir::{Ir, Op, OpId, OpKind, Region, ValueId};

/// The ops of a kind at or inside `root`, each after those inside it.
fn ops_of_kind(ir: &Ir, root: OpId, kind: OpKind) -> Vec<OpId> {
    ir.op(root).postorder().filter(|op| op.is(kind)).map(|op| op.id).collect()
}

/// The values from outside that a region uses, in the order of their first use.
fn captured_values(region: Region) -> Vec<ValueId> {
    let mut seen = FxHashSet::default();
    let used = region.ops().flat_map(Op::postorder).flat_map(Op::operands);
    used.filter(|&value| !region.defines(value) && seen.insert(value.id)).map(|value| value.id).collect()
}
