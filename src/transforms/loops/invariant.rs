//! `affine-loop-invariant-code-motion`: moves ops out of `affine.for` loops, affine loads and stores among them.

use crate::dialects::affine::{Applied, loop_bounds};
use crate::dialects::memref::indexed::Indexed;
use crate::ir::{Ir, MlirFault, Op, OpId, Place, Value};
use crate::spec::Trait;
use crate::spec::ops::affine;
use crate::spec::prelude::*;
use crate::transforms::dependence::buffers::{AccessIndex, Aliasing};

/// Inner loops come first, so that an op can leave several.
pub fn run(ir: &mut Ir, root: OpId) {
    for id in ir.op(root).postorder().filter(|op| op.is(affine::FOR)).map(|op| op.id).collect::<Vec<_>>() {
        hoist(ir, id);
    }
}

/// Whether the body runs at all, where the bounds show it.
fn is_entered(op: Op) -> Option<bool> {
    let [lower, upper] = loop_bounds(op).map(Applied::from);
    let mut distances = Applied::default();
    let (starts, ends) = (distances.absorb(lower), distances.absorb(upper));
    distances.results = starts.iter().flat_map(|&start| ends.iter().map(move |&end| end - start)).collect();
    distances.compose(op.ir);
    let are_positive: Vec<_> = distances.results.iter().map(|distance| Some(distance.as_constant()? > 0)).collect();
    if are_positive.contains(&Some(false)) {
        Some(false)
    } else {
        are_positive.iter().all(Option::is_some).then_some(true)
    }
}

fn hoist(ir: &mut Ir, id: OpId) {
    let (nest, aliasing) = (ir.op(id), Aliasing::of(ir));
    let mut accesses = AccessIndex::new(aliasing);
    for access in nest.preorder().flat_map(|op| aliasing.accesses(op)) {
        accesses.add(access.memref.map(|memref| ir.value(memref)), access.writes, access.op);
    }
    let mut is_reached = is_entered(nest).unwrap_or(ir.settings.keeps(MlirFault::LoopBounds));
    for child in nest.children().filter(|op| !op.has(Trait::Terminator)).map(|op| op.id).collect::<Vec<_>>() {
        let (op, body) = (ir.op(child), ir.op(id).region(0));
        // What a region inside the body defines can only be used there, so it is the op's own.
        let varies = |value: Value| value.region() == Some(body);
        if !op.preorder().flat_map(Op::operands).any(varies) && can_leave(op, &accesses, is_reached) {
            ir.insert(child, Place::Before(id));
        } else if is_reached && aliasing == Aliasing::Possible {
            // An op that may do anything may end the program.
            is_reached = op.preorder().flat_map(|op| aliasing.accesses(op)).all(|access| access.memref.is_some());
        }
    }
}

/// Whether running an op once before the loop does the same. Unless it `is_reached`, the loop might never have run it.
fn can_leave(op: Op, accesses: &AccessIndex<OpId>, is_reached: bool) -> bool {
    match op.kind() {
        affine::FOR | affine::IF | affine::PARALLEL => op.children().all(|it| can_leave(it, accesses, is_reached)),
        affine::LOAD | affine::STORE | affine::VECTOR_LOAD | affine::VECTOR_STORE => {
            Indexed::of(op).is_some_and(|it| {
                let writes = op.results().is_empty();
                (is_reached || (op.is(affine::LOAD) && is_in_bounds(it)))
                    && accesses.conflicts(Some(it.memref), writes).all(|&other| other == op.id)
            })
        }
        _ => op.is_effect_free() && (is_reached || op.is_speculatable()),
    }
}

fn is_in_bounds(access: Indexed) -> bool {
    let is_inside = |(index, &size): (&i64, &i64)| (0..size).contains(index);
    access.subscripts.map.constants().is_some_and(|at| at.iter().zip(access.memref.ty().dims()).all(is_inside))
}
