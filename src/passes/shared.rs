//! Running passes on several ops at once. A thread has a copy of only the op that it works on, among the headers of
//! the siblings that it may name, and the finished copies take the places of the originals.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Observer;
use crate::ir::{BlockId, Copier, Diagnostic, Ir, Op, OpId, Place};
use crate::parallel;
use crate::spec::Trait;
use crate::spec::prelude::*;

/// Fewer ops are done before the copies are made.
const FEWEST_OPS: usize = 2048;
/// A thread starts anew from the headers once it has this many more ops, and four times as many as they are.
const MOST_LEFT_OPS: usize = 1 << 10;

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
    /// No symbol that is named in a table is one of its siblings, so work on tables needs only a place for them.
    fn of(parent: Op, chosen: &[OpId]) -> Headers {
        let mut copier = Copier::default();
        let (mut ir, block) = Ir::surroundings(parent, &mut copier);
        let mut by_child = FxHashMap::default();
        let are_tables = chosen.iter().all(|&child| parent.ir.op(child).has(Trait::SymbolTable));
        for child in parent.children().take(if are_tables { 1 } else { usize::MAX }) {
            let header = copier.copy_header(child, &mut ir);
            ir.insert(header, Place::End(block));
            by_child.insert(child.id, header);
        }
        Headers { ir, block, by_child }
    }

    /// The header whose place a child's copy takes.
    fn place_of(&self, child: OpId) -> OpId {
        let only = || self.ir.block(self.block).first_op().expect("the parent has children").id;
        self.by_child.get(&child).copied().unwrap_or_else(only)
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

/// The changed children that a thread has finished, each with the op that it replaces.
struct Finished {
    ir: Ir,
    replacements: Vec<(OpId, OpId)>,
}

impl Finished {
    fn hand_over(&mut self, ir: &mut Ir) {
        let (renamed, _) = ir.absorb(&mut self.ir);
        self.replacements.drain(..).for_each(|(child, copy)| swap(ir, child, renamed(copy)));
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
    let (headers, has_failed, quotes_ops) =
        (Headers::of(parent, children), AtomicBool::new(false), observer.quotes_ops());
    let most_ops = MOST_LEFT_OPS + 4 * headers.ir.op_bound();
    // Where the results outgrow the IR, a fork takes them while the threads work, and not the IR after they have ended.
    let (fork, most_finished) = (Mutex::new(None), ir.op_bound() / 2);
    let outcomes = parallel::share(NonZeroUsize::new(threads), children, |claims| {
        let (mut own, mut copier, mut reports) = (headers.ir.fork(), Copier::default(), Vec::new());
        let mut finished = Finished { ir: ir.empty_like(), replacements: Vec::new() };
        finished.ir.reserve_for_ops(2 * most_finished);
        for (position, &child) in claims {
            if own.op_bound() > most_ops {
                headers.are_unchanged_in(&own).then_some(())?;
                own.become_fork_of(&headers.ir);
            }
            let (header, copy) = (headers.place_of(child), copier.copy(ir.op(child), &mut own));
            swap(&mut own, header, copy);
            let before = own.revision();
            let mut held = Held { stage: 0, quotes_ops, child: copy, reports: Vec::new() };
            if has_failed.load(Relaxed) || !work(&mut own, copy, &mut held) {
                has_failed.store(true, Relaxed);
                return None;
            }
            if own.revision() != before {
                finished.replacements.push((child, copier.copy(own.op(copy), &mut finished.ir)));
            }
            reports.extend(
                held.reports.into_iter().map(|(stage, report, snapshot)| ((stage, position), report, snapshot)),
            );
            swap(&mut own, copy, header);
            if finished.ir.op_bound() > most_finished
                && let Ok(mut fork) = fork.try_lock()
            {
                finished.hand_over(fork.get_or_insert_with(|| growing_fork(ir)));
            }
        }
        headers.are_unchanged_in(&own).then_some((finished, reports))
    });
    let Some(outcomes) = outcomes.into_iter().collect::<Option<Vec<_>>>() else { return false };

    fork.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().for_each(|fork| ir.adopt(fork));
    let mut reports = Vec::new();
    for (mut finished, own) in outcomes {
        finished.hand_over(ir);
        reports.extend(own);
    }
    reports.sort_by_key(|&(order, ..)| order);
    reports
        .into_iter()
        .for_each(|(_, diagnostic, snapshot)| observer.report(snapshot.as_ref().unwrap_or(ir), diagnostic));
    true
}

fn growing_fork(ir: &Ir) -> Ir {
    /// Lowering makes several ops of one.
    const USUAL_GROWTH: usize = 10;
    let mut fork = ir.empty_like();
    fork.reserve_for_ops(USUAL_GROWTH * ir.op_bound());
    fork.become_fork_of(ir);
    fork
}

fn swap(ir: &mut Ir, old: OpId, new: OpId) {
    ir.insert(new, Place::Before(old));
    ir.detach(old);
}
