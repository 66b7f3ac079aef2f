//! Merging blocks that do the same, and dropping block arguments that are always one value.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::simplify::{Branching, has_known_branches};
use super::{BranchEdits, Rewriter};
use crate::ir::{Block, BlockId, Ir, Op, OpId, RegionId, Value, ValueId};
use crate::spec::prelude::*;

/// An operand, by the position of its op in the block and its own in the op.
type Slot = (usize, usize);

/// Blocks that differ only in some values from outside, which can become arguments. The first is kept.
struct Cluster {
    blocks: Vec<BlockId>,
    differing: BTreeSet<Slot>,
}

pub(super) fn simplify_branches(rewriter: &mut Rewriter, branching: &mut Branching) -> bool {
    let mut changed = false;
    for &region in branching.regions(rewriter.ir) {
        while merge_identical_blocks(rewriter, region) {
            changed = true;
        }
        let mut edits = BranchEdits::default();
        for block in rewriter.ir.region(region).blocks().map(|block| block.id).collect::<Vec<_>>() {
            changed |= drop_uniform_arguments(rewriter.ir, block, &mut edits);
        }
        edits.finish(rewriter.ir);
    }
    changed
}

fn is_self_contained(block: Block) -> bool {
    let mut values = block.arguments().chain(block.ops().flat_map(Op::results));
    block.ops().all(|op| op.regions().all(|region| region.is_empty()))
        && values.all(|value| value.users().all(|user| user.block() == Some(block)))
}

/// The operands in which two blocks differ, if they differ in nothing else.
fn differences(first: Block, second: Block) -> Option<Vec<Slot>> {
    let same_op = |(left, right): (Op, Op)| {
        left.kind() == right.kind()
            && left.properties() == right.properties()
            && left.discardable_attrs() == right.discardable_attrs()
            && left.operands().types().eq(right.operands().types())
            && left.results().types().eq(right.results().types())
    };
    let pairs = || first.ops().zip(second.ops());
    if !first.arguments().types().eq(second.arguments().types())
        || first.ops().count() != second.ops().count()
        || !pairs().all(same_op)
    {
        return None;
    }
    let positions: FxHashMap<OpId, usize> =
        pairs().zip(0..).flat_map(|((a, b), at)| [(a.id, at), (b.id, at)]).collect();
    let origin = |value: Value, block: Block| {
        let op = value.defining_op().and_then(|definition| positions.get(&definition.id));
        value.block().is_some_and(|own| own.id == block.id).then(|| (op, value.position()))
    };
    let comes_from_branch = |value: Value| value.defining_op().is_some_and(|op| !op.successor_ids().is_empty());
    let mut slots = Vec::new();
    for (position, (left, right)) in pairs().enumerate() {
        for (index, (left, right)) in
            left.operands().zip(right.operands()).enumerate().filter(|(_, (a, b))| a.id != b.id)
        {
            match (origin(left, first), origin(right, second)) {
                (None, None) if !comes_from_branch(left) && !comes_from_branch(right) => slots.push((position, index)),
                (Some(left), Some(right)) if left == right => {}
                _ => return None,
            }
        }
    }
    Some(slots)
}

fn merge_identical_blocks(rewriter: &mut Rewriter, region: RegionId) -> bool {
    let mut blocks: Vec<_> =
        rewriter.ir.region(region).blocks().skip(1).map(|it| (it.successor_ids(), it.id)).collect();
    blocks.sort_by_key(|&(successors, _)| successors);
    let groups = blocks.chunk_by(|first, second| first.0 == second.0).filter(|group| group.len() > 1);
    let groups: Vec<SmallVec<[BlockId; 4]>> = groups.map(|group| group.iter().map(|&(_, id)| id).collect()).collect();
    let mut changed = false;
    for mut candidates in groups {
        let first_kind = |&id: &BlockId| rewriter.ir.block(id).first_op().map(Op::kind);
        let mut kinds: SmallVec<[_; 8]> = candidates.iter().map(|id| first_kind(id).map(|kind| kind.0)).collect();
        kinds.sort_unstable();
        let has_twin = |id: &BlockId| {
            let kind = first_kind(id).map(|kind| kind.0);
            kinds.get(kinds.partition_point(|&other| other < kind) + 1) == Some(&kind)
        };
        candidates.retain(|id| has_twin(id) && is_self_contained(rewriter.ir.block(*id)));
        if candidates.len() < 2 {
            continue;
        }
        let mut clusters: Vec<Cluster> = Vec::new();
        let mut by_outline = FxHashMap::default();
        for block in candidates.into_iter().map(|id| rewriter.ir.block(id)) {
            let outline: Vec<_> = block.ops().map(|op| (op.kind(), op.properties(), op.discardable_attrs())).collect();
            let similar: &mut Vec<usize> = by_outline.entry(outline).or_default();
            let compare =
                |&index: &usize| Some((differences(block.ir.block(clusters[index].blocks[0]), block)?, index));
            match similar.iter().find_map(compare) {
                Some((slots, index)) => {
                    clusters[index].blocks.push(block.id);
                    clusters[index].differing.extend(slots);
                }
                None => {
                    similar.push(clusters.len());
                    clusters.push(Cluster { blocks: vec![block.id], differing: BTreeSet::new() });
                }
            }
        }
        for cluster in clusters.into_iter().filter(|cluster| cluster.blocks.len() > 1) {
            changed |= merge(rewriter, &cluster);
        }
    }
    changed
}

fn merge(rewriter: &mut Rewriter, Cluster { blocks, differing }: &Cluster) -> bool {
    let (ir, leader) = (&mut *rewriter.ir, blocks[0]);
    if !differing.is_empty() && !blocks.iter().all(|&block| has_known_branches(ir.block(block))) {
        return false;
    }
    let ops: Vec<Vec<OpId>> = blocks.iter().map(|&block| ir.block(block).ops().map(|op| op.id).collect()).collect();
    let branches = || blocks.iter().flat_map(|&block| ir.block(block).branches());
    let mut passed = differing.iter().map(|&(position, index)| ir.op(ops[0][position]).operand(index).ty());
    if !passed.all(|ty| branches().all(|(branch, successor)| branch.can_pass(successor, ty))) {
        return false;
    }
    // Each new argument, with the value that each block has for it.
    let mut arguments: Vec<(ValueId, Vec<ValueId>)> = Vec::new();
    for &(position, index) in differing {
        let values: Vec<_> = ops.iter().map(|ops| ir.op(ops[position]).operand(index).id).collect();
        let argument = arguments.iter().find(|(_, other)| *other == values).map(|&(argument, _)| argument);
        let argument = argument.unwrap_or_else(|| {
            let argument = ir.add_argument(leader, ir.type_of(values[0]), ir.value(values[0]).loc());
            arguments.push((argument, values));
            argument
        });
        ir.set_operand(ops[0][position], index, argument);
    }
    let mut edits = BranchEdits::default();
    for (member, &block) in blocks.iter().enumerate().filter(|_| !arguments.is_empty()) {
        edits.append(ir, block, &arguments.iter().map(|(_, values)| values[member]).collect::<Vec<_>>());
    }
    edits.finish(ir);
    for &block in &blocks[1..] {
        rewriter.redirect_branches(block, leader);
        rewriter.erase_block(block);
    }
    true
}

fn drop_uniform_arguments(ir: &mut Ir, block: BlockId, edits: &mut BranchEdits) -> bool {
    if ir.block(block).arguments().is_empty() || !has_known_branches(ir.block(block)) {
        return false;
    }
    let mut dropped = Vec::new();
    for (position, argument) in ir.block(block).arguments().id_list().into_iter().enumerate() {
        let common = {
            let mut passed = ir.block(block).branches().map(|(op, index)| op.successor_operands(index).at(position).id);
            passed.next().filter(|&first| first != argument && passed.all(|other| other == first))
        };
        if let Some(value) = common {
            ir.replace_all_uses(argument, value);
            dropped.push(position);
        }
    }
    if !dropped.is_empty() {
        edits.erase_arguments(ir, block, &dropped);
    }
    !dropped.is_empty()
}
