//! Loop-invariant code motion: moves pure ops whose operands come from outside a loop to just before it.

use std::collections::VecDeque;

use crate::ir::{Ir, Op, OpId, Place, Region, RegionId, Value};
use crate::spec::Trait;
use crate::spec::prelude::*;

/// Inner loops come first, so that an op can leave several.
pub fn run(ir: &mut Ir, root: OpId) {
    let bodies = ir.op(root).postorder().flat_map(|op| op.repeated_regions().map(move |region| (op.id, region.id)));
    for (op, body) in bodies.collect::<Vec<_>>() {
        hoist(ir, body, Place::Before(op));
    }
}

fn hoist(ir: &mut Ir, body: RegionId, destination: Place) {
    let mut pending: VecDeque<OpId> = ir.region(body).ops().map(|op| op.id).collect();
    while let Some(op) = pending.pop_front() {
        if is_invariant(ir.op(op), ir.region(body)) {
            ir.insert(op, destination);
            pending.extend(ir.op(op).users().map(|user| user.id));
        }
    }
}

fn is_invariant(op: Op, body: Region) -> bool {
    // What a region inside the body defines can only be used there, so it is the op's own.
    let varies = |value: Value| value.region().is_some_and(|region| region.id == body.id);
    op.parent_region().is_some_and(|region| region.id == body.id)
        && !op.has(Trait::Terminator)
        && !op.operands().any(varies)
        && op.is_effect_free()
        && op.is_speculatable()
        && !op.preorder().skip(1).flat_map(Op::operands).any(varies)
}
