//! Whether two iterations of a loop may touch the same memory, one of them to write it.
//!
//! [`buffers`] says which memrefs may overlap at all. For two accesses to one memref, [`footprint`] turns subscripts
//! and loop bounds into linear constraints, and [`linear`] looks for a contradiction among them.

pub mod allocations;
pub mod buffers;
mod footprint;
pub mod linear;

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::ir::{Op, OpKind, ValueId};
use buffers::{Access, AccessIndex, Aliasing, is_allocated_in};
use footprint::Footprint;

/// An access as seen from a loop around it. Those that are equal conflict with the same others.
#[derive(PartialEq, Eq, Hash)]
pub struct Reference {
    pub kind: OpKind,
    pub memref: Option<ValueId>,
    pub writes: bool,
    /// It runs in every iteration.
    pub is_unconditional: bool,
    footprint: Footprint,
}

impl Reference {
    /// All that a loop does to memory that outlives one iteration.
    pub fn all_in(nest: Op, aliasing: Aliasing) -> Vec<Reference> {
        let is_private = |access: &Access| access.memref.is_some_and(|it| is_allocated_in(nest.ir.value(it), nest));
        let accesses = nest.preorder().skip(1).flat_map(|op| aliasing.accesses(op));
        let describe = |access: Access| {
            let op = nest.ir.op(access.op);
            Reference {
                kind: op.kind(),
                memref: access.memref,
                writes: access.writes,
                is_unconditional: op.parent() == Some(nest),
                footprint: Footprint::of(op, access.memref, nest),
            }
        };
        accesses.filter(|access| !is_private(access)).map(describe).collect()
    }
}

/// Tests that any loop may have, and those that each reference adds. Beyond them all pairs count as conflicts, which
/// keeps the time linear.
const FREE_TESTS: usize = 4096;
const TESTS_PER_REFERENCE: usize = 32;

/// The references of one loop, or of several that count alike.
pub struct Dependences {
    index: AccessIndex<Rc<Reference>>,
    known: FxHashSet<Rc<Reference>>,
    tests_left: usize,
}

impl Dependences {
    pub fn new(aliasing: Aliasing) -> Dependences {
        Dependences { index: AccessIndex::new(aliasing), known: FxHashSet::default(), tests_left: FREE_TESTS }
    }

    /// Gives the reference back if no equal one was there.
    pub fn add(&mut self, nest: Op, reference: Reference) -> Option<Rc<Reference>> {
        let reference = Some(Rc::new(reference)).filter(|new| self.known.insert(new.clone()))?;
        self.index.add(reference.memref.map(|memref| nest.ir.value(memref)), reference.writes, reference.clone());
        Some(reference)
    }

    /// Whether a reference may meet one that was added, and is not excused, in another iteration.
    pub fn crosses(&mut self, nest: Op, reference: &Reference, is_excused: impl Fn(&Reference) -> bool) -> bool {
        self.tests_left += TESTS_PER_REFERENCE;
        let memref = reference.memref.map(|memref| nest.ir.value(memref));
        self.index.conflicts(memref, reference.writes).any(|other| {
            self.tests_left = self.tests_left.saturating_sub(1);
            self.tests_left == 0
                || (!is_excused(other) && other.footprint.meets_across_iterations(&reference.footprint))
        })
    }

    /// Whether one iteration of a loop may depend on another. As in MLIR, it does where two references to one memref
    /// are not all linear.
    pub fn are_carried_by(nest: Op, aliasing: Aliasing) -> bool {
        let mut dependences = Dependences::new(aliasing);
        let references = Reference::all_in(nest, aliasing);
        let written: FxHashSet<_> = references.iter().filter(|it| it.writes).map(|it| it.memref).collect();
        references.into_iter().any(|reference| {
            (!reference.footprint.is_linear && written.contains(&reference.memref))
                || dependences.add(nest, reference).is_some_and(|new| dependences.crosses(nest, &new, |_| false))
        })
    }
}
