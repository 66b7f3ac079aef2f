//! Removing what cannot run or cannot matter: unreachable blocks, and dead ops and block arguments.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::{BranchEdits, Rewriter};
use crate::ir::{Block, BlockId, IdSet, Ir, Op, OpId, Region, RegionId, Use, Value, ValueId};
use crate::spec::prelude::*;
use crate::verify::RegionKind;

/// What a walk of a region has found, while the IR stays as it was.
#[derive(Default)]
struct Survey {
    /// The region and all inside it that have several blocks.
    branching: Vec<RegionId>,
    /// Whether an op in a graph region has a result.
    has_graph_values: bool,
}

impl Survey {
    /// `visit` gets each op twice: with `true` before its contents, and with `false` after them.
    fn of(scope: Region, visit: &mut impl FnMut(OpId, bool)) -> Survey {
        let mut survey = Survey::default();
        survey.note(scope);
        survey.walk(scope, visit);
        survey
    }

    fn note(&mut self, region: Region) {
        self.branching.extend((!region.is_empty() && !region.has_one_block()).then_some(region.id));
    }

    fn walk(&mut self, region: Region, visit: &mut impl FnMut(OpId, bool)) {
        let is_graph = !region.is_ordered();
        for block in region.blocks() {
            for op in block.ops() {
                visit(op.id, true);
                self.has_graph_values |= is_graph && !op.results().is_empty();
                if !op.region_ids().is_empty() {
                    op.regions().for_each(|inner| self.note(inner));
                    op.regions().for_each(|inner| self.walk(inner, visit));
                }
                visit(op.id, false);
            }
        }
    }
}

/// The regions with several blocks, found again only after a change.
pub(super) struct Branching {
    scope: RegionId,
    revision: u64,
    survey: Survey,
}

impl Branching {
    /// Lists every op on the way, each before its contents if `top_down`, and after them if not.
    pub fn listing_ops(scope: Region, top_down: bool, ops: &mut Vec<OpId>) -> Branching {
        let survey = Survey::of(scope, &mut |op, is_before| {
            if is_before == top_down {
                ops.push(op);
            }
        });
        Branching { scope: scope.id, revision: scope.ir.revision(), survey }
    }

    fn survey(&mut self, ir: &Ir) -> &Survey {
        if std::mem::replace(&mut self.revision, ir.revision()) != ir.revision() {
            self.survey = Survey::of(ir.region(self.scope), &mut |_, _| {});
        }
        &self.survey
    }

    pub fn regions(&mut self, ir: &Ir) -> &[RegionId] {
        &self.survey(ir).branching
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
    ops: IdSet<OpId>,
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

/// Whether a short look shows that [`Liveness`] would keep it all. Dead code ends in an unused op or goes round a
/// cycle, and in an ordered region each cycle passes a block's argument.
fn is_plainly_live(ir: &Ir, branching: &mut Branching, has_no_unused_ops: bool) -> bool {
    fn has_unused_op(region: Region) -> bool {
        region.blocks().any(|block| block.ops().any(|op| op.is_trivially_dead() || op.regions().any(has_unused_op)))
    }
    let (scope, survey) = (ir.region(branching.scope), branching.survey(ir));
    let mut later_blocks = survey.branching.iter().flat_map(|&region| ir.region(region).blocks().skip(1));
    !survey.has_graph_values
        && (has_no_unused_ops || !has_unused_op(scope))
        && later_blocks.all(|block| block.arguments().all(is_needed_nearby))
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

pub(super) fn erase_dead_code(rewriter: &mut Rewriter, branching: &mut Branching, has_no_unused_ops: bool) -> bool {
    let scope = branching.scope;
    if is_plainly_live(rewriter.ir, branching, has_no_unused_ops) {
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
