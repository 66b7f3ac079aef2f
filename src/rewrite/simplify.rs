//! Removing what cannot run or cannot matter: unreachable blocks, and dead ops and block arguments.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rewriter;
use super::op_set::OpSet;
use crate::ir::{Block, BlockId, Ir, Op, Region, RegionId, Value, ValueId};

/// A region and all inside it that have several blocks.
pub(super) fn branching_regions(ir: &Ir, scope: RegionId) -> Vec<RegionId> {
    let nested =
        ir.region(scope).ops().flat_map(Op::preorder).filter(|op| !op.region_ids().is_empty()).flat_map(Op::regions);
    let all = std::iter::once(ir.region(scope)).chain(nested);
    all.filter(|region| !region.is_empty() && !region.has_one_block()).map(|region| region.id).collect()
}

pub(super) fn erase_unreachable_blocks(rewriter: &mut Rewriter, scope: RegionId) -> bool {
    let mut unreachable = Vec::new();
    for region in branching_regions(rewriter.ir, scope).into_iter().map(|id| rewriter.ir.region(id)) {
        let reachable: FxHashSet<BlockId> = region.postorder_blocks().iter().map(|block| block.id).collect();
        unreachable.extend(region.blocks().map(|block| block.id).filter(|block| !reachable.contains(block)));
    }
    unreachable.iter().for_each(|&block| rewriter.erase_block(block));
    !unreachable.is_empty()
}

/// Whether every branch to the block says which of its operands become the arguments.
pub(super) fn has_known_branches(block: Block) -> bool {
    let passes_all = |(op, index): (Op, usize)| {
        op.successor_range(index).is_some_and(|range| range.len() == block.arguments().len())
    };
    !block.is_entry() && block.branches().all(passes_all)
}

/// Removes the arguments at some positions, in ascending order, and what the branches pass for them.
pub(super) fn erase_arguments(ir: &mut Ir, block: BlockId, positions: &[usize]) {
    for (op, index) in ir.block(block).branches().map(|(op, index)| (op.id, index)).collect::<Vec<_>>() {
        let mut passed = ir.op(op).successor_operands(index).id_list();
        positions.iter().rev().for_each(|&position| _ = passed.remove(position));
        ir.set_successor_operands(op, index, &passed);
    }
    positions.iter().rev().for_each(|&position| ir.erase_argument(block, position));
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
        scope.ops().flat_map(Op::preorder).filter(|op| !op.would_be_dead()).for_each(|op| live.mark_op(op));
        while let Some(value) = live.pending.pop() {
            live.mark_value(scope.ir.value(value));
        }
        live
    }

    fn mark_op(&mut self, op: Op) {
        if !self.ops.insert(op.id) {
            return;
        }
        if op.successor_ids().is_empty() {
            return self.pending.extend(op.operands().ids());
        }
        let mut forwarded = FxHashSet::default();
        for (index, block) in op.successors().enumerate() {
            if *self.known_branches.entry(block.id).or_insert_with(|| has_known_branches(block)) {
                forwarded.extend(op.successor_range(index).into_iter().flatten());
            }
        }
        let own = op.operands().enumerate().filter(|(index, _)| !forwarded.contains(index));
        self.pending.extend(own.map(|(_, value)| value.id));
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

pub(super) fn erase_dead_code(rewriter: &mut Rewriter, scope: RegionId) -> bool {
    let live = Liveness::of(rewriter.ir.region(scope));
    for region in branching_regions(rewriter.ir, scope) {
        let blocks = rewriter.ir.region(region).blocks().filter(|&block| has_known_branches(block));
        for block in blocks.map(|block| block.id).collect::<Vec<_>>() {
            let dead = rewriter.ir.block(block).arguments().filter(|value| !live.arguments.contains(&value.id));
            let positions: Vec<_> = dead.map(Value::position).collect();
            if !positions.is_empty() {
                erase_arguments(rewriter.ir, block, &positions);
            }
        }
    }
    let all = rewriter.ir.region(scope).ops().flat_map(Op::postorder).map(|op| op.id);
    let dead: Vec<_> = all.filter(|op| !live.ops.contains(op)).collect();
    dead.iter().for_each(|&op| rewriter.ir.erase(op));
    !dead.is_empty()
}
