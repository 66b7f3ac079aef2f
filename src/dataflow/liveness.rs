//! Which values some effect or some result of a public function depends on.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::CallGraph;
use super::constants;
use super::links::Links;
use crate::ir::{Op, ValueId};
use crate::spec::Trait;
use crate::spec::prelude::*;

/// Code that is never reached needs nothing.
pub fn live_values(root: Op, calls: &CallGraph, links: &Links) -> FxHashSet<ValueId> {
    let reach = constants::solve(root, calls);
    let (mut needs, mut pending) = (FxHashMap::<ValueId, Vec<ValueId>>::default(), Vec::new());
    // The op stays if one of these is live, or in any case for `None`.
    let keepers = |op: Op| {
        let goes = if op.region_ids().is_empty() { op.would_be_dead() } else { op.is_effect_free() };
        goes.then(|| op.results().id_list())
    };
    for op in root.preorder().filter(|op| op.block().is_some_and(|block| reach.is_reached(block))) {
        let holder = op.parent().filter(|_| op.has(Trait::Terminator) && op.successor_ids().is_empty());
        let is_public_exit = holder.is_some_and(|it| it.has(Trait::Function) && !calls.has_only_known_callers(it));
        let own = keepers(holder.filter(|it| it.branches_to_regions()).unwrap_or(op));
        let is_public_call = calls.callee(op).is_some_and(|callee| !calls.has_only_known_callers(callee));
        for (position, operand) in op.operands().enumerate() {
            match links.targets(op, position).filter(|_| !is_public_exit && !is_public_call).or(own.as_deref()) {
                Some(targets) => targets.iter().for_each(|&target| needs.entry(target).or_default().push(operand.id)),
                None => pending.push(operand.id),
            }
        }
    }
    let mut live = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(needs.remove(&value).unwrap_or_default());
        }
    }
    live
}
