//! Removing what cannot run or cannot matter: unreachable blocks, and dead ops and block arguments.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::op_set::OpSet;
use super::{BranchEdits, Rewriter};
use crate::ir::{Block, BlockId, Ir, Op, Region, RegionId, Use, Value, ValueId};
use crate::spec::prelude::*;
use crate::verify::RegionKind;

/// A region and all inside it that have several blocks.
fn branching_regions(ir: &Ir, scope: RegionId) -> Vec<RegionId> {
    fn visit(holder: Region, found: &mut Vec<RegionId>) {
        for op in holder.ops().filter(|op| !op.region_ids().is_empty()) {
            found.extend(op.regions().filter(|&region| is_branching(region)).map(|region| region.id));
            op.regions().for_each(|region| visit(region, found));
        }
    }
    fn is_branching(region: Region) -> bool {
        !region.is_empty() && !region.has_one_block()
    }
    let mut found = Vec::from_iter(is_branching(ir.region(scope)).then_some(scope));
    visit(ir.region(scope), &mut found);
    found
}

/// [`branching_regions`], found again only after a change.
pub(super) struct Branching {
    scope: RegionId,
    found: Option<(u64, Vec<RegionId>)>,
}

impl Branching {
    pub fn new(scope: RegionId) -> Branching {
        Branching { scope, found: None }
    }

    pub fn regions(&mut self, ir: &Ir) -> &[RegionId] {
        self.found.take_if(|(revision, _)| *revision != ir.revision());
        &self.found.get_or_insert_with(|| (ir.revision(), branching_regions(ir, self.scope))).1
    }
}

pub(super) fn erase_unreachable_blocks(rewriter: &mut Rewriter, branching: &mut Branching) -> bool {
    let mut unreachable = Vec::new();
    for region in branching.regions(rewriter.ir).iter().map(|&id| rewriter.ir.region(id)) {
        let reachable = region.postorder_blocks();
        if reachable.len() != region.blocks().count() || reachable.iter().any(|block| block.region() != Some(region)) {
            let reachable: FxHashSet<BlockId> = reachable.iter().map(|block| block.id).collect();
            unreachable.extend(region.blocks().map(|block| block.id).filter(|block| !reachable.contains(block)));
        }
    }
    unreachable.iter().for_each(|&block| rewriter.erase_block(block));
    !unreachable.is_empty()
}

/// Whether every branch to the block says which of its operands become the arguments.
pub fn has_known_branches(block: Block) -> bool {
    let passes_all = |(op, index): (Op, usize)| {
        op.successor_range(index).is_some_and(|range| range.len() == block.arguments().len())
    };
    !block.is_entry() && block.branches().all(passes_all)
}

/// What an op with effects needs, directly or not. Values that only feed each other round a loop are not in it.
#[derive(Default)]
struct Liveness {
    ops: OpSet,
    arguments: FxHashSet<ValueId>,
    pending: Vec<ValueId>,
    known_branches: FxHashMap<BlockId, bool>,
}

impl Liveness {
    fn of(scope: Region) -> Liveness {
        let mut live = Liveness::default();
        live.mark_needed_in(scope);
        while let Some(value) = live.pending.pop() {
            live.mark_value(scope.ir.value(value));
        }
        live
    }

    fn mark_needed_in(&mut self, region: Region) {
        for op in region.ops() {
            if !op.would_be_dead() {
                self.mark_op(op);
            }
            op.regions().for_each(|inner| self.mark_needed_in(inner));
        }
    }

    fn mark_op(&mut self, op: Op) {
        if !self.ops.insert(op.id) {
            return;
        }
        if op.successor_ids().is_empty() || op.operands().is_empty() {
            return op.operands().for_each(|value| self.pending.push(value.id));
        }
        self.mark_own_operands(op);
    }

    /// Those of a branch that it does not merely pass on.
    fn mark_own_operands(&mut self, op: Op) {
        let mut is_own: SmallVec<[bool; 16]> = smallvec![true; op.operands().len()];
        for (index, block) in op.successors().enumerate() {
            if !block.arguments().is_empty()
                && *self.known_branches.entry(block.id).or_insert_with(|| has_known_branches(block))
            {
                op.successor_range(index)
                    .and_then(|range| is_own.get_mut(range))
                    .into_iter()
                    .for_each(|it| it.fill(false));
            }
        }
        self.pending.extend(op.operands().zip(is_own).filter_map(|(value, is_own)| is_own.then_some(value.id)));
    }

    fn mark_value(&mut self, value: Value) {
        if let Some(op) = value.defining_op() {
            self.mark_op(op);
        } else if let Some(block) = value.argument_of().filter(|_| self.arguments.insert(value.id)) {
            let passed = block.branches().filter_map(|(op, index)| op.successor_operands(index).get(value.position()));
            self.pending.extend(passed.map(|value| value.id));
        }
    }
}

/// Whether a look at each op shows that [`Liveness`] would keep it all. Dead code ends in an unused op or goes round
/// a cycle, and in an ordered region each cycle passes a block's argument.
fn is_plainly_live(region: Region) -> bool {
    let is_ordered = region.is_ordered();
    let is_live = |op: Op| {
        !op.is_trivially_dead() && (is_ordered || op.results().is_empty()) && op.regions().all(is_plainly_live)
    };
    region
        .blocks()
        .all(|block| block.ops().all(is_live) && (block.is_entry() || block.arguments().all(is_needed_nearby)))
}

/// Whether a short search along the uses finds an op that stays in any case.
fn is_needed_nearby(value: Value) -> bool {
    const MOST_USES: usize = 32;
    let mut reached: SmallVec<[Value; MOST_USES]> = smallvec![value];
    let (mut next, mut uses_left) = (0, MOST_USES);
    while let Some(value) = reached.get(next).copied() {
        for Use { user, index } in value.uses().take(uses_left) {
            let receiver = user.successors().enumerate().find_map(|(successor, block)| {
                let passed = user.successor_range(successor).filter(|passed| passed.contains(&index))?;
                block.arguments().get(index - passed.start)
            });
            if receiver.is_none() && !user.would_be_dead() {
                return true;
            }
            let follower = receiver.or_else(|| user.results().first());
            reached.extend(follower.filter(|follower| !reached.contains(follower)));
            uses_left -= 1;
        }
        next += 1;
    }
    false
}

pub(super) fn erase_dead_code(rewriter: &mut Rewriter, branching: &mut Branching) -> bool {
    let scope = branching.scope;
    if is_plainly_live(rewriter.ir.region(scope)) {
        return false;
    }
    let (live, mut edits) = (Liveness::of(rewriter.ir.region(scope)), BranchEdits::default());
    for &region in branching.regions(rewriter.ir) {
        let has_dead = |block: Block| block.arguments().any(|value| !live.arguments.contains(&value.id));
        let blocks = rewriter.ir.region(region).blocks().filter(|&block| has_dead(block) && has_known_branches(block));
        for block in blocks.map(|block| block.id).collect::<Vec<_>>() {
            let dead = rewriter.ir.block(block).arguments().filter(|value| !live.arguments.contains(&value.id));
            let positions: Vec<_> = dead.map(Value::position).collect();
            if !positions.is_empty() {
                edits.erase_arguments(rewriter.ir, block, &positions);
            }
        }
    }
    edits.finish(rewriter.ir);
    let all = rewriter.ir.region(scope).ops().flat_map(Op::postorder).map(|op| op.id);
    let dead: Vec<_> = all.filter(|op| !live.ops.contains(op)).collect();
    dead.iter().for_each(|&op| rewriter.ir.erase(op));
    !dead.is_empty()
}
