//! Running passes on several ops at once. A thread has a copy of only the op that it works on, among the headers of
//! that op's siblings, and the finished copies take the places of the originals.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::Observer;
use crate::ir::{BlockId, Copier, Diagnostic, Ir, Op, OpId, Place};
use crate::parallel;
use crate::spec::prelude::*;

/// Fewer ops are done before the copies are made.
const FEWEST_OPS: usize = 2048;
/// A thread starts anew from the headers once it has this many more ops, and four times as many as they are.
const MOST_LEFT_OPS: usize = 1 << 12;

/// Keeps what is reported about one child, to be passed on in the order of one thread.
pub struct Held {
    /// Reports are ordered by this first, and then by child.
    pub stage: usize,
    quotes_ops: bool,
    child: OpId,
    /// Each with its stage, and a copy of the child as it was then if the report is to quote an op.
    reports: Vec<(usize, Diagnostic, Option<Ir>)>,
}

impl Observer for Held {
    fn report(&mut self, ir: &Ir, mut diagnostic: Diagnostic) {
        let (mut copier, child) = (Copier::default(), ir.op(self.child));
        let snapshot = child.parent().filter(|_| self.quotes_ops).map(|parent| {
            let (mut snapshot, block) = Ir::surroundings(parent, &mut copier);
            let copy = copier.copy(child, &mut snapshot);
            snapshot.insert(copy, Place::End(block));
            snapshot
        });
        diagnostic.op = diagnostic.op.and_then(|op| copier.copy_of(op));
        diagnostic.followers.iter_mut().for_each(|next| next.op = next.op.and_then(|op| copier.copy_of(op)));
        self.reports.push((self.stage, diagnostic, snapshot));
    }

    fn quotes_ops(&self) -> bool {
        self.quotes_ops
    }
}

/// The parent and what is around it, with only the header of each child.
struct Headers {
    ir: Ir,
    block: BlockId,
    by_child: FxHashMap<OpId, OpId>,
}

impl Headers {
    fn of(parent: Op) -> Headers {
        let mut copier = Copier::default();
        let (mut ir, block) = Ir::surroundings(parent, &mut copier);
        let mut by_child = FxHashMap::default();
        for child in parent.children() {
            let header = copier.copy_header(child, &mut ir);
            ir.insert(header, Place::End(block));
            by_child.insert(child.id, header);
        }
        Headers { ir, block, by_child }
    }

    /// A pass that adds a declaration beside its op, or marks the module, cannot be shared.
    fn are_unchanged_in(&self, fork: &Ir) -> bool {
        let [before, after] = [&self.ir, fork].map(|ir| {
            let block = ir.block(self.block);
            let around = block.parent_op().into_iter().flat_map(Op::self_and_ancestors);
            around
                .map(|op| (op.all_attrs(), op.children().map(|child| child.id).collect()))
                .collect::<Vec<(_, Vec<_>)>>()
        });
        before == after
    }
}

fn worthwhile_threads(ir: &Ir, children: &[OpId]) -> usize {
    let ops = || children.iter().map(|&child| ir.op(child));
    let is_large = children.len() > 1 && ops().flat_map(|op| op.preorder()).nth(FEWEST_OPS).is_some();
    if !is_large || ops().any(|op| !op.results().is_empty() || !op.operands().is_empty()) {
        return 0;
    }
    parallel::count(ir.threads).min(children.len())
}

/// Does the work on isolated ops of one parent, which may get new ids. Changes nothing and gives `false` if that does not
/// pay, or if the work fails on an op: where a run stops, and what it leaves, is for one thread to show.
pub fn run(
    ir: &mut Ir,
    children: &[OpId],
    observer: &mut dyn Observer,
    work: impl Fn(&mut Ir, OpId, &mut Held) -> bool + Sync,
) -> bool {
    let threads = worthwhile_threads(ir, children);
    let Some(parent) = children.first().and_then(|&child| ir.op(child).parent()).filter(|_| threads > 1) else {
        return false;
    };
    let (headers, has_failed, quotes_ops) = (Headers::of(parent), AtomicBool::new(false), observer.quotes_ops());
    let most_ops = MOST_LEFT_OPS + 4 * headers.ir.op_bound();
    let outcomes = parallel::share(NonZeroUsize::new(threads), children, |claims| {
        let (mut own, mut finished, mut copier, mut done) =
            (headers.ir.fork(), ir.empty_like(), Copier::default(), Vec::new());
        // Lowering makes several ops of one.
        finished.reserve_for_ops(8 * ir.op_bound() / threads);
        own.reserve_for_ops(2 * most_ops);
        for (position, &child) in claims {
            if own.op_bound() > most_ops {
                headers.are_unchanged_in(&own).then_some(())?;
                own.become_fork_of(&headers.ir);
            }
            let (header, copy) = (headers.by_child[&child], copier.copy(ir.op(child), &mut own));
            swap(&mut own, header, copy);
            let before = own.revision();
            let mut held = Held { stage: 0, quotes_ops, child: copy, reports: Vec::new() };
            if has_failed.load(Relaxed) || !work(&mut own, copy, &mut held) {
                has_failed.store(true, Relaxed);
                return None;
            }
            let changed = (own.revision() != before).then(|| copier.copy(own.op(copy), &mut finished));
            done.push((position, changed, held.reports));
            swap(&mut own, copy, header);
        }
        headers.are_unchanged_in(&own).then_some((finished, done))
    });
    let Some(outcomes) = outcomes.into_iter().collect::<Option<Vec<_>>>() else { return false };

    let mut reports = Vec::new();
    for (finished, done) in outcomes {
        let (renamed, _) = ir.absorb(finished);
        for (position, changed, own) in done {
            changed.inspect(|&copy| swap(ir, children[position], renamed(copy)));
            reports
                .extend(own.into_iter().map(|(stage, diagnostic, snapshot)| ((stage, position), diagnostic, snapshot)));
        }
    }
    reports.sort_by_key(|&(order, ..)| order);
    reports
        .into_iter()
        .for_each(|(_, diagnostic, snapshot)| observer.report(snapshot.as_ref().unwrap_or(ir), diagnostic));
    true
}

fn swap(ir: &mut Ir, old: OpId, new: OpId) {
    ir.insert(new, Place::Before(old));
    ir.detach(old);
}
