//! Running passes on several ops at once: each thread works in its own fork of the IR.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::ir::{Ir, OpId};
use crate::parallel;
use crate::spec::prelude::*;

/// Bounds the memory of the forks.
const MOST_COPIED_OPS: usize = 4 << 20;
/// Fewer ops are done before the forks are made.
const FEWEST_OPS: usize = 2048;

fn worthwhile_forks(ir: &Ir, children: &[OpId]) -> usize {
    let ops = || children.iter().map(|&child| ir.op(child));
    let is_large = children.len() > 1 && ops().flat_map(|op| op.preorder()).nth(FEWEST_OPS).is_some();
    if !is_large || ops().any(|op| !op.results().is_empty() || !op.operands().is_empty()) {
        return 0;
    }
    parallel::count(ir.threads).min(children.len()).min(MOST_COPIED_OPS / ir.op_bound())
}

/// Does the work on isolated ops of one parent. Changes nothing and gives `false` if that does not pay, or if the work
/// does not succeed on every op.
pub fn run(ir: &mut Ir, children: &[OpId], work: impl Fn(&mut Ir, OpId) -> bool + Sync) -> bool {
    let forks = worthwhile_forks(ir, children);
    if forks < 2 {
        return false;
    }
    let surroundings = |ir: &Ir| -> Vec<_> {
        let around = ir.op(children[0]).ancestors();
        around.map(|op| (op.all_attrs(), op.children().map(|child| child.id).collect::<Vec<_>>())).collect()
    };
    let has_failed = AtomicBool::new(false);
    let outcomes = parallel::share(NonZeroUsize::new(forks), &parallel::runs(ir.threads, children), |claims| {
        let mut fork = ir.fork();
        let mut share = claims.flat_map(|(_, &run)| run);
        let is_done = share.all(|&child| !has_failed.load(Relaxed) && work(&mut fork, child));
        has_failed.fetch_or(!is_done, Relaxed);
        // A pass that adds a declaration beside its op cannot be shared.
        (is_done && surroundings(&fork) == surroundings(ir)).then(|| fork.changes_from(ir))
    });
    let Some(mut changes) = outcomes.into_iter().collect::<Option<Vec<_>>>() else { return false };
    ir.adopt(changes.remove(0));
    changes.into_iter().for_each(|further| _ = ir.join(further));
    true
}
