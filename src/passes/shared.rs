//! Running passes on several ops at once: each thread works in its own copy of the IR, and the results are copied back.

use crate::ir::{Importer, Ir, OpId, Place};
use crate::parallel;

/// Bounds the memory of the copies.
const MOST_COPIED_OPS: usize = 4 << 20;
/// Fewer ops are done before the copies are made.
const FEWEST_OPS: usize = 2048;

/// What is kept if the work does not succeed on every op.
#[derive(PartialEq)]
pub enum Merge {
    Each,
    AllOrNothing,
}

fn worthwhile_copies(ir: &Ir, children: &[OpId]) -> usize {
    let ops = || children.iter().map(|&child| ir.op(child));
    let is_large = children.len() > 1 && ops().flat_map(|op| op.preorder()).nth(FEWEST_OPS).is_some();
    if !is_large || ops().any(|op| !op.results().is_empty() || !op.operands().is_empty()) {
        return 0;
    }
    parallel::count(ir.threads).min(children.len()).min(MOST_COPIED_OPS / ir.op_bound())
}

/// Does the work on isolated ops of one parent, where that pays. Returns the ops that are still as they were.
pub fn run(ir: &mut Ir, children: &[OpId], merge: Merge, work: impl Fn(&mut Ir, OpId) -> bool + Sync) -> Vec<OpId> {
    let copies = worthwhile_copies(ir, children);
    if copies < 2 {
        return children.to_vec();
    }
    let surroundings = |ir: &Ir| -> Vec<_> {
        let around = ir.op(children[0]).ancestors();
        around.map(|op| (op.all_attrs(), op.children().map(|child| child.id).collect::<Vec<_>>())).collect()
    };
    // Fixed shares keep the ids, and so the result, the same from run to run.
    let shares: Vec<&[OpId]> = children.chunks(children.len().div_ceil(copies)).collect();
    let outcomes = parallel::map(ir.threads, &shares, |share| {
        let mut copy = ir.fork();
        let finished: Vec<bool> = share.iter().map(|&child| work(&mut copy, child)).collect();
        (copy, finished)
    });
    // A pass that adds a declaration beside its op cannot be shared.
    let is_spoilt = |(copy, finished): &(Ir, Vec<bool>)| {
        surroundings(copy) != surroundings(ir) || (merge == Merge::AllOrNothing && finished.contains(&false))
    };
    if outcomes.iter().any(is_spoilt) {
        return children.to_vec();
    }

    let mut left = Vec::new();
    for (position, (share, (copy, finished))) in shares.into_iter().zip(outcomes).enumerate() {
        // The first copy is the IR with its share done, and the other shares untouched.
        if position == 0 && !finished.contains(&false) {
            *ir = copy;
            continue;
        }
        let mut importer = Importer::new(&copy);
        for (&child, is_finished) in share.iter().zip(finished) {
            match is_finished.then(|| importer.import(ir, child)).flatten() {
                Some(new) => {
                    ir.insert(new, Place::Before(child));
                    ir.erase(child);
                }
                None => left.push(child),
            }
        }
    }
    left
}
