//! What the branches and loops of several dialects share.

use easy_ext::ext;
use rustc_hash::FxHashSet;

use crate::ir::{Block, Op, Result};
use crate::spec::prelude::*;
use crate::spec::{Trait, field, ops};

/// `branch_weights`, if given, has a weight for each successor.
pub fn verify_branch_weights(op: Op) -> Result {
    match (op.ints(field::branch_weights), op.successor_ids().len()) {
        ([], _) => Ok(()),
        (weights, successors) if weights.len() != successors => Err(op.plain_error(format!(
            "expects number of branch weights to match number of successors: {} vs {successors}",
            weights.len()
        ))),
        (weights, _) if weights.iter().all(|&weight| weight == 0) => {
            Err(op.plain_error("branch weights cannot all be zero"))
        }
        _ => Ok(()),
    }
}

#[ext(Repetition)]
pub impl Op<'_> {
    /// Whether one call of its function may run the op more than once.
    fn may_repeat(self) -> bool {
        let runs_regions_once = |op: Op| op.branches_to_regions() && !op.is_loop();
        let mut inside =
            self.self_and_ancestors().take_while(|op| !op.has(Trait::Function) && !op.is(ops::gpu::LAUNCH));
        inside.any(|op| (op != self && !runs_regions_once(op)) || op.block().is_some_and(is_on_cycle))
    }
}

fn is_on_cycle(block: Block) -> bool {
    let (mut pending, mut seen): (Vec<Block>, _) = (block.predecessors().collect(), FxHashSet::default());
    while let Some(earlier) = pending.pop() {
        if earlier == block {
            return true;
        }
        if seen.insert(earlier.id) {
            pending.extend(earlier.predecessors());
        }
    }
    false
}
