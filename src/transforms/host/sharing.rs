//! What it takes to spread an inner parallel loop over threads, which then all run the code around it too.

use crate::ir::{Op, ValueId};
use crate::spec::EffectKind;
use crate::spec::ops::{affine, memref, scf, vector};
use crate::spec::prelude::*;
use crate::transforms::dependence::buffers::may_alias;

#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    /// Running the code around it many times cannot be told from running it once.
    Harmless,
    /// One thread must make each change, between barriers.
    NeedsFences,
    /// A change gives a value, which only one thread would have.
    Impossible,
}

/// The buffers that some code reads and writes. `None` stands for any.
#[derive(Default)]
struct Accesses {
    read: Vec<Option<ValueId>>,
    written: Vec<Option<ValueId>>,
}

impl Accesses {
    fn add(&mut self, op: Op) {
        let is_known = op.all_effects(&mut |_, effect| {
            if effect.kind == EffectKind::Read { &mut self.read } else { &mut self.written }.push(effect.value);
            true
        });
        self.written.extend((!is_known).then_some(None));
    }
}

pub fn changes_memory(op: Op) -> bool {
    !op.all_effects(&mut |_, effect| effect.kind == EffectKind::Read)
}

/// `inner` is a parallel loop inside the parallel loop `outermost`, with only such loops between them.
pub fn of(outermost: Op, inner: Op) -> Sharing {
    let path: Vec<Op> = inner.self_and_ancestors().take_while(|op| outermost.contains(*op)).collect();
    let around =
        path[1..].iter().flat_map(|level| level.children()).filter(|op| !path.contains(op) && !op.is(scf::REDUCE));
    let changes: Vec<Op> = around.clone().filter(|&op| changes_memory(op)).collect();
    if changes.iter().any(|op| !op.is_unused()) {
        return Sharing::Impossible;
    }
    let (mut inside, mut outside) = (Accesses::default(), Accesses::default());
    inside.add(inner);
    around.for_each(|op| outside.add(op));
    let meet = |first: &[Option<ValueId>], second: &[Option<ValueId>]| {
        let aliases = |one: Option<ValueId>, other| {
            one.zip(other).is_none_or(|(one, other)| may_alias(inner.ir.value(one), inner.ir.value(other)))
        };
        first.iter().any(|&one| second.iter().any(|&other| aliases(one, other)))
    };
    let only_stores = changes.iter().all(|op| matches!(op.kind(), memref::STORE | vector::STORE | affine::STORE));
    let mut writes = outside.written.iter().enumerate();
    let conflicts = meet(&outside.read, &inside.written)
        || [&outside.read, &inside.read, &inside.written].iter().any(|others| meet(&outside.written, others))
        || writes.any(|(index, &written)| meet(&[written], &outside.written[..index]));
    if only_stores && !conflicts { Sharing::Harmless } else { Sharing::NeedsFences }
}
