//! `buffer-hoisting` and `buffer-loop-hoisting`: move allocations up the tree of dominating and enclosing blocks.

use std::iter::successors;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, BlockId, Ir, Op, OpId, Place, Region, Use, Value, ValueId};
use crate::spec::ops::{affine, bufferization, memref, scf};
use crate::spec::prelude::*;
use crate::spec::{EffectKind, field};
use crate::transforms::dependence::buffers::{is_buffer, is_fresh, sources};
use crate::verify::{Dominance, RegionKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// To the block that dominates all that a buffer becomes, but out of no loop.
    AboveUses,
    /// Out of the loops in which no iteration sees the buffer of another.
    OutOfLoops,
}

struct Node {
    parent: Option<BlockId>,
    /// The positions of the block and of those below it, in a preorder walk.
    span: Range<usize>,
    starts_cycle: bool,
}

/// The reachable blocks of a function. Above each is its immediate dominator, or else the block around its region.
#[derive(Default)]
struct Tree(FxHashMap<BlockId, Node>);

impl Tree {
    fn new(function: Op) -> Tree {
        let (mut tree, mut dominance, mut order) = (Tree::default(), Dominance::default(), Vec::new());
        let branching = function.preorder().flat_map(Op::regions).filter(|it| !it.is_empty() && !it.has_one_block());
        let headers: FxHashSet<_> = branching.flat_map(cycle_starts).collect();
        let mut pending = Vec::from_iter(function.body().map(|entry| (entry, None)));
        while let Some((block, parent)) = pending.pop() {
            let span = order.len()..order.len() + 1;
            tree.0.insert(block.id, Node { parent, span, starts_cycle: headers.contains(&block.id) });
            order.push((block.id, parent));
            let dominated = if block.successor_ids().is_empty() { &[][..] } else { dominance.children(block) };
            let nested = block.ops().flat_map(Op::regions).filter_map(Region::entry);
            let below = dominated.iter().map(|&id| function.ir.block(id)).chain(nested);
            pending.extend(below.map(|child| (child, Some(block.id))));
        }
        for (block, parent) in order.into_iter().rev() {
            let end = tree.0[&block].span.end;
            if let Some(node) = parent.and_then(|parent| tree.0.get_mut(&parent)) {
                node.span.end = node.span.end.max(end);
            }
        }
        tree
    }

    fn covers(&self, upper: BlockId, lower: BlockId) -> bool {
        self.0[&upper].span.contains(&self.0[&lower].span.start)
    }

    fn common(&self, first: BlockId, second: BlockId) -> BlockId {
        let mut above = successors(Some(second), |block| self.0[block].parent);
        if self.covers(first, second) { first } else { above.find(|&it| self.covers(it, first)).unwrap_or(first) }
    }
}

/// The blocks to which a branch goes back.
fn cycle_starts(region: Region) -> Vec<BlockId> {
    let (mut finished, mut found) = (FxHashSet::default(), Vec::new());
    for block in region.postorder_blocks() {
        found.extend(block.successor_ids().iter().filter(|next| !finished.contains(*next)));
        finished.insert(block.id);
    }
    found
}

/// What becomes of a buffer, and of all that may look into it.
#[derive(Clone, Copy, PartialEq)]
struct Reach {
    /// The lowest block above all their definitions.
    top: BlockId,
    is_freed: bool,
    is_stored: bool,
}

fn frees(Use { user, index }: Use) -> bool {
    let buffer = Some(user.operand(index).id);
    user.is(bufferization::DEALLOC)
        || user.effects().into_iter().flatten().any(|it| it.kind == EffectKind::Free && it.value == buffer)
}

/// An op that does not say where its result comes from may give any of its operands.
fn possible_sources(value: Value<'_>) -> Vec<Value<'_>> {
    let maker = value.defining_op().filter(|_| !is_fresh(value));
    sources(value).unwrap_or_else(|| maker.into_iter().flat_map(Op::operands).filter(is_buffer).collect())
}

fn reaches(function: Op, tree: &Tree) -> FxHashMap<ValueId, Reach> {
    let (mut reaches, mut pending) = (FxHashMap::default(), Vec::new());
    let blocks = function.preorder().flat_map(Op::regions).flat_map(Region::blocks);
    for block in blocks.filter(|block| tree.0.contains_key(&block.id)) {
        for value in block.arguments().chain(block.ops().flat_map(Op::results)).filter(is_buffer) {
            let stores = |user: Op| {
                matches!(user.kind(), memref::STORE | affine::STORE) && user.operand_named(field::value) == value
            };
            let (is_freed, is_stored) = (value.uses().any(frees), value.users().any(stores));
            reaches.insert(value.id, Reach { top: block.id, is_freed, is_stored });
            pending.push(value);
        }
    }
    while let Some(value) = pending.pop() {
        let later = reaches[&value.id];
        for source in possible_sources(value) {
            let Some(reach) = reaches.get_mut(&source.id) else { continue };
            let joined = Reach {
                top: tree.common(later.top, reach.top),
                is_freed: reach.is_freed || later.is_freed,
                is_stored: reach.is_stored || later.is_stored,
            };
            pending.extend((std::mem::replace(reach, joined) != joined).then_some(source));
        }
    }
    reaches
}

/// The iterations of a parallel loop cannot share a buffer.
fn is_sequential_loop(op: Op) -> bool {
    op.is_loop() && op.branches_to_regions() && !matches!(op.kind(), scf::PARALLEL | scf::FORALL | affine::PARALLEL)
}

fn destination(alloc: Op, reach: Reach, tree: &Tree, goal: Goal) -> Option<Place> {
    // What frees the buffer would no longer run once for each allocation.
    if reach.is_freed || (reach.is_stored && goal == Goal::OutOfLoops) {
        return None;
    }
    let (mut block, mut place) = (alloc.block()?, None);
    let is_highest = |block: Block| {
        alloc.operands().any(|size| size.block() == Some(block)) || (goal == Goal::AboveUses && block.id == reach.top)
    };
    while !is_highest(block) {
        let node = &tree.0[&block.id];
        let Some(parent) = node.parent.map(|parent| alloc.ir.block(parent)) else { break };
        let holder = block.parent_op().filter(|_| block.is_entry());
        let may_leave = match (goal, holder) {
            (Goal::AboveUses, Some(op)) => op.branches_to_regions() && !op.is_loop(),
            (Goal::AboveUses, None) => !node.starts_cycle,
            (Goal::OutOfLoops, Some(op)) => is_sequential_loop(op) && !tree.covers(reach.top, parent.id),
            // A buffer that a branch passes on may meet that of a later round.
            (Goal::OutOfLoops, None) => !node.starts_cycle || !tree.covers(reach.top, block.id),
        };
        if !may_leave {
            break;
        }
        block = parent;
        if goal == Goal::AboveUses || holder.is_some() {
            place = holder.or(block.last_op());
        }
    }
    // A branch may define a size itself.
    place
        .filter(|&next| alloc.operands().all(|size| size.defining_op() != Some(next)))
        .map(|next| Place::Before(next.id))
}

pub fn run(ir: &mut Ir, function: OpId, goal: Goal) {
    let function = ir.op(function);
    let tree = Tree::new(function);
    let reaches = reaches(function, &tree);
    let kinds: &[_] = if goal == Goal::OutOfLoops { &[memref::ALLOC, memref::ALLOCA] } else { &[memref::ALLOC] };
    let allocs = kinds.iter().flat_map(|&kind| function.postorder().filter(move |op| op.is(kind)));
    let moves = allocs.filter_map(|op| Some((op.id, destination(op, *reaches.get(&op.result(0).id)?, &tree, goal)?)));
    for (alloc, place) in moves.collect::<Vec<_>>() {
        ir.insert(alloc, place);
    }
}
