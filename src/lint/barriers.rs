//! Barriers that only some threads of a block reach, because a condition on the thread's id stands before them.

use rustc_hash::FxHashSet;

use super::mistakes::always_runs;
use super::thread_values::{Fact, ThreadValues};
use crate::ir::{Block, BlockId, Diagnostic, Op};
use crate::spec::field;
use crate::spec::ops::{cf, gpu, llvm, scf};
use crate::spec::prelude::*;

/// Bounds the search among the blocks of one kernel.
const MOST_VISITS: usize = 1 << 20;

/// `kernel` is a function or a `gpu.launch`, and `launch` the function's only launch.
pub fn check<'a>(kernel: Op<'a>, launch: Option<Op<'a>>, found: &mut Vec<Diagnostic>) {
    let mut barriers = kernel.preorder().filter(|op| matches!(op.kind(), gpu::BARRIER | gpu::ALL_REDUCE)).peekable();
    if barriers.peek().is_none() {
        return;
    }
    let (mut values, mut visits) = (ThreadValues::new(kernel, launch), 0);
    for barrier in barriers {
        let parting = barrier.self_and_ancestors().take_while(|&op| op != kernel).find_map(|op| {
            let branches = op.block().filter(|block| !block.is_entry()).map(|it| deciding_branches(it, &mut visits));
            let mut deciders = branches.into_iter().flatten().chain(op.parent().filter(|&parent| parent != kernel));
            deciders.find_map(|decider| Some((decider, parts_threads(decider, &mut values)?)))
        });
        let Some((decider, is_proved)) = parting else { continue };
        let is_certain = is_proved && always_runs(decider) && is_directly_under(barrier, decider);
        let reach = if is_certain { "is reached by only some threads" } else { "may be reached by only some threads" };
        let error = barrier.error(format!("{reach} of a block, but waits for all"));
        let what = if decider.is_loop() { "the number of trips" } else { "this condition" };
        let error = error.with_note(decider.loc(), format!("{what} depends on the thread id"));
        let error = error.with_help("move the barrier to where every thread passes, and guard only the accesses");
        found.push(if is_certain { error } else { error.into_warning() });
    }
}

fn is_directly_under(barrier: Op, decider: Op) -> bool {
    barrier.parent() == Some(decider) || barrier.block().is_some_and(|it| decider.successor_ids().contains(&it.id))
}

/// `Some` if the op may send threads of one block different ways, and `true` if it is known to.
fn parts_threads(op: Op, values: &mut ThreadValues) -> Option<bool> {
    let is_proved = |fact: &Fact, values: &ThreadValues| fact.numbers.is_some() && values.knows_block();
    match op.kind() {
        scf::IF | cf::COND_BR => Some(values.of(op.operand(0))).filter(|it| it.varies).map(|it| is_proved(&it, values)),
        // A loop that starts at the thread's id mostly takes as many trips in each, so only a proof counts.
        scf::FOR if !op.flag(field::unsignedCmp) => {
            let bounds = [0, 1, 2].map(|at| values.of(op.operand(at)));
            let trips = values.combine(&bounds, |x| {
                let length = u64::try_from(x[1].checked_sub(x[0])?).unwrap_or(0);
                (x[2] > 0).then(|| length.div_ceil(x[2] as u64) as i64)
            });
            (trips.varies && is_proved(&trips, values)).then_some(true)
        }
        _ if op.branches_to_regions() && !op.is_loop() => {
            op.operands().any(|operand| values.of(operand).varies).then_some(false)
        }
        _ => None,
    }
}

/// The conditional branches from which one way leads to the block and the other never does.
fn deciding_branches<'a>(block: Block<'a>, visits: &mut usize) -> Vec<Op<'a>> {
    let (mut before, mut seen, mut done) = (vec![block], FxHashSet::<BlockId>::from_iter([block.id]), 0);
    while let Some(&next) = before.get(done) {
        if *visits > MOST_VISITS {
            return Vec::new();
        }
        before.extend(next.predecessors().filter(|earlier| seen.insert(earlier.id)));
        (done, *visits) = (done + 1, *visits + 1);
    }
    // A failed assertion ends the whole kernel.
    let passes_by = |way: Block| !seen.contains(&way.id) && way.last_op().is_some_and(|it| !it.is(llvm::UNREACHABLE));
    let branches = before.into_iter().filter_map(Block::last_op).filter(|op| op.is(cf::COND_BR));
    branches.filter(|branch| branch.successors().any(passes_by)).collect()
}
