//! `gpu-eliminate-barriers`: erases each `gpu.barrier` that separates no two accesses which could race.
//!
//! Blocks are walked from their ends. A barrier is judged by the accesses back to the barrier before it, and on to the
//! next one that stays, together with those around the ops that hold it.

mod places;

use places::{Accesses, Buffers};
use rustc_hash::FxHashSet;

use crate::ir::{Block, Ir, MlirFault, Op, OpId, Result};
use crate::rewrite::{Greedy, Patterns};
use crate::spec::Trait;
use crate::spec::ops::{gpu, memref, scf};
use crate::spec::prelude::*;

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    // A load that nothing uses must not hold a barrier.
    Greedy::default().run(ir, root, &mut Patterns::default())?;
    let mut search = Search::default();
    for barrier in ir.op(root).preorder().filter(|op| op.is(gpu::BARRIER)) {
        let unseen: Vec<_> = barrier.ancestors().take_while(|op| !search.holders.contains(&op.id)).collect();
        search.holders.extend(unseen.iter().map(|op| op.id));
    }
    search.inside(ir.op(root), &Around::default());
    if search.needless.is_empty() {
        return Ok(());
    }
    search.needless.into_iter().for_each(|barrier| ir.erase(barrier));
    Greedy::default().run(ir, root, &mut Patterns::default()).map(drop)
}

/// What may run before and after a place with no barrier in between.
#[derive(Default, Clone)]
struct Around<'a> {
    before: Vec<&'a Accesses>,
    after: Vec<&'a Accesses>,
}

impl<'a> Around<'a> {
    fn with(&self, before: &[&'a Accesses], after: &[&'a Accesses]) -> Around<'a> {
        Around { before: [&self.before[..], before].concat(), after: [&self.after[..], after].concat() }
    }

    fn can_race(&self) -> bool {
        self.before.iter().any(|earlier| self.after.iter().any(|later| earlier.must_precede(later)))
    }
}

#[derive(Default)]
struct Search {
    buffers: Buffers,
    /// The ops that have a barrier inside.
    holders: FxHashSet<OpId>,
    needless: Vec<OpId>,
}

impl Search {
    fn inside(&mut self, op: Op, outside: &Around) {
        let is_kernel = op.is(gpu::LAUNCH);
        let starts_afresh = is_kernel || op.has(Trait::Isolated);
        let wider = match op.kind() {
            scf::FOR | scf::IF | memref::ALLOCA_SCOPE => Accesses::default(),
            _ if is_kernel || op.has(Trait::Function) => Accesses::default(),
            // The regions may run in any order and any number of times.
            _ => Accesses::of([op], &mut self.buffers),
        };
        let (nothing, anything) = (Around::default(), Accesses::anything());
        let around = if starts_afresh { &nothing } else { outside }.with(&[&wider], &[&wider]);
        for region in op.regions().rev() {
            let around = if region.has_one_block() { around.clone() } else { nothing.with(&[&anything], &[&anything]) };
            region.blocks().for_each(|block| self.block(op, block, &around));
        }
    }

    fn block(&mut self, owner: Op, block: Block, outside: &Around) {
        let ops: Vec<Op> = block.ops().collect();
        let is_barrier = |op: &Op| op.is(gpu::BARRIER);
        let run_of = |ops: &[Op]| Accesses::of(ops.iter().copied(), &mut self.buffers);
        let mut runs: Vec<Accesses> = ops.split(is_barrier).map(run_of).collect();
        let mut after = Accesses::default();
        if owner.has(Trait::Function) && !owner.ir.settings.keeps(MlirFault::Barriers) {
            // The caller may do anything before the call and after it.
            runs[0].add_anything();
            after.add_anything();
        }
        let head = runs[0].clone();
        let mut before = runs.pop().unwrap_or_default();
        // What follows the last barrier that stays, once that has been found.
        let mut tail = None;
        for &op in ops.iter().rev() {
            match is_barrier(&op) {
                true => before = runs.pop().unwrap_or_default(),
                false => before.count(op, -1, &mut self.buffers),
            }
            if is_barrier(&op) || self.holders.contains(&op.id) {
                let own = Accesses::of([op], &mut self.buffers);
                let mut around = outside.with(&[&before], &[&after]);
                if owner.is(scf::FOR) {
                    // The end of one iteration comes before the start of the next.
                    around.before.extend(tail.as_ref().map_or(vec![&own, &after], |tail| vec![tail]));
                    around.after.push(&head);
                }
                if !is_barrier(&op) {
                    self.inside(op, &around);
                } else if around.can_race() {
                    tail.get_or_insert(std::mem::take(&mut after));
                } else {
                    self.needless.push(op.id);
                }
            }
            after.count(op, 1, &mut self.buffers);
        }
    }
}
