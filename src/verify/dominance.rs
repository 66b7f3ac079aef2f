//! Dominance between blocks, ops and values, and the check that each definition dominates its uses.

use easy_ext::ext;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::ir::{Block, BlockId, Diagnostic, IdSet, Loc, Op, OpId, Region, RegionId, Result, Value};
use crate::spec::Trait;
use crate::spec::prelude::*;

/// A reachable block's place in its region's dominator tree.
struct Node {
    children: SmallVec<[BlockId; 4]>,
    /// The positions of the block and all that it dominates, in a preorder walk of the tree.
    subtree: std::ops::Range<usize>,
}

/// Remembers the tree of each region that it is asked about, so it must not outlive a change to their branches.
#[derive(Default)]
pub struct Dominance {
    analysed: FxHashSet<RegionId>,
    /// The one of those that was asked about last.
    latest: Option<RegionId>,
    /// Those of each region in postorder, and where each block has its own.
    nodes: Vec<Node>,
    positions: FxHashMap<BlockId, usize>,
    /// No value from outside this op is available.
    boundary: Option<OpId>,
}

#[ext(RegionKind)]
pub impl<'a> Region<'a> {
    /// The blocks that the entry reaches, each after those that it first leads to.
    fn postorder_blocks(self) -> Vec<Block<'a>> {
        let count = self.blocks().count();
        let mut seen = IdSet::from_iter(self.entry().map(|entry| entry.id));
        let (mut order, mut path) = (Vec::with_capacity(count), Vec::with_capacity(count));
        path.extend(self.entry().map(|entry| (entry, 0)));
        while let Some((block, next)) = path.pop() {
            let Some(&successor) = block.successor_ids().get(next) else {
                order.push(block);
                continue;
            };
            path.push((block, next + 1));
            path.extend(seen.insert(successor).then(|| (self.ir.block(successor), 0)));
        }
        order
    }

    /// Of those that the entry reaches. In reverse postorder, what reaches a block and is not yet taken forms a cycle with it.
    fn blocks_on_cycles(self) -> Vec<BlockId> {
        let order = self.postorder_blocks();
        let (mut left, mut found): (FxHashSet<_>, _) = (order.iter().map(|block| block.id).collect(), Vec::new());
        for &first in order.iter().rev() {
            let mut pending = Vec::from_iter(first.predecessors().filter(|_| left.contains(&first.id)));
            while let Some(block) = pending.pop() {
                if left.remove(&block.id) {
                    found.push(block.id);
                    pending.extend(block.predecessors());
                }
            }
            left.remove(&first.id);
        }
        found
    }

    /// Whether a use must come after its definition. In a graph region it need not.
    fn is_ordered(self) -> bool {
        !self.has_one_block() || self.parent_op().is_none_or(|op| !op.def().might_have(Trait::GraphRegion))
    }
}

impl Dominance {
    /// The iterative algorithm of Cooper, Harvey and Kennedy, over postorder numbers.
    #[inline(never)]
    fn analyse(&mut self, region: Region) {
        if !self.analysed.insert(region.id) {
            return;
        }
        let (order, first) = (region.postorder_blocks(), self.nodes.len());
        self.positions.extend(order.iter().map(|block| block.id).zip(first..));
        let number_of = |block: Block| self.positions.get(&block.id)?.checked_sub(first);
        let Some(entry) = order.len().checked_sub(1) else { return };
        // Each block's predecessors, deepest first, so that a chain of blocks that all lead there is climbed once.
        let mut edges: SmallVec<[(usize, usize); 32]> = SmallVec::new();
        for number in (0..entry).rev() {
            let start = edges.len();
            order[number].predecessors().filter_map(number_of).for_each(|from| edges.push((number, from)));
            edges[start..].sort_unstable();
        }
        let mut parents: SmallVec<[Option<usize>; 16]> = smallvec![None; order.len()];
        parents[entry] = Some(entry);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for incoming in edges.chunk_by(|a, b| a.0 == b.0) {
                let (number, known) = (incoming[0].0, incoming.iter().map(|&(_, from)| from));
                let parent = known.filter(|&other| parents[other].is_some()).reduce(|mut left, mut right| {
                    while left != right {
                        let lower = if left < right { &mut left } else { &mut right };
                        *lower = parents[*lower].unwrap_or(entry);
                    }
                    left
                });
                changed |= std::mem::replace(&mut parents[number], parent) != parent;
            }
        }

        // Until its parent gives it a place, a subtree starts at 0.
        self.nodes.resize_with(first + order.len(), || Node { children: SmallVec::new(), subtree: 0..1 });
        let (nodes, parent_of) = (&mut self.nodes[first..], |number: usize| parents[number].unwrap_or(entry));
        (0..entry).for_each(|number| nodes[parent_of(number)].subtree.end += nodes[number].subtree.end);
        let mut next_free: SmallVec<[usize; 16]> = smallvec![1; order.len()];
        for number in (0..entry).rev() {
            let (parent, size) = (parent_of(number), nodes[number].subtree.end);
            let start = next_free[parent];
            (next_free[parent], next_free[number]) = (start + size, start + 1);
            nodes[parent].children.push(order[number].id);
            nodes[number].subtree = start..start + size;
        }
    }

    #[inline]
    fn node(&mut self, block: Block) -> Option<&Node> {
        if let Some(region) = block.region().filter(|region| self.latest.replace(region.id) != Some(region.id)) {
            self.analyse(region);
        }
        self.positions.get(&block.id).map(|&position| &self.nodes[position])
    }

    pub fn is_reachable(&mut self, block: Block) -> bool {
        block.is_entry() || self.node(block).is_some()
    }

    /// The blocks that this one immediately dominates.
    pub fn children(&mut self, block: Block) -> &[BlockId] {
        self.node(block).map_or(&[], |node| &node.children)
    }

    /// Both blocks must be in one region. Every block dominates itself and those that are unreachable.
    pub fn block_dominates(&mut self, first: Block, second: Block) -> bool {
        if first == second || first.is_entry() {
            return true;
        }
        let Some(position) = self.node(second).map(|node| node.subtree.start) else { return true };
        self.node(first).is_some_and(|node| node.subtree.contains(&position))
    }

    /// Whether `user` may have the value as an operand.
    #[inline(always)]
    pub fn is_available(&mut self, value: Value, user: Op) -> bool {
        value.is_just_above(user) || value.block().is_some_and(|block| self.is_available_from(block, value, user))
    }

    #[inline(never)]
    fn is_available_from(&mut self, block: Block, value: Value, user: Op) -> bool {
        let Some(region) = block.region() else { return false };
        let mut user = user;
        while user.parent_region().is_none_or(|other| other.id != region.id) {
            let Some(parent) = user.parent().filter(|parent| Some(parent.id) != self.boundary) else { return false };
            user = parent;
        }
        match (value.defining_op(), user.block()) {
            (Some(definition), Some(other)) if other == block => definition.is_before(user) || !region.is_ordered(),
            (_, other) => other.is_some_and(|other| self.block_dominates(block, other)),
        }
    }
}

pub fn verify(root: Op) -> Result {
    first_misplaced(root, Dominance::default()).map_or(Ok(()), |(op, index)| Err(explain(op, index)))
}

/// Whether every use in an isolated op is surely dominated by a definition inside it.
pub fn holds_within(root: Op) -> bool {
    first_misplaced(root, Dominance { boundary: Some(root.id), ..Dominance::default() }).is_none()
}

/// An op, and the index of its operand. With a boundary, any operand in an unreachable block counts.
fn first_misplaced(root: Op<'_>, mut dominance: Dominance) -> Option<(Op<'_>, usize)> {
    let mut pending: SmallVec<[Op; 8]> = smallvec![root];
    while let Some(parent) = pending.pop() {
        for block in parent.regions().flat_map(Region::blocks) {
            let is_reachable = dominance.is_reachable(block);
            let is_checked = is_reachable || dominance.boundary.is_some();
            for op in block.ops() {
                let is_misplaced = |value| !is_reachable || !dominance.is_available(value, op);
                if is_checked && let Some(index) = op.operands().position(is_misplaced) {
                    return Some((op, index));
                }
                if !op.region_ids().is_empty() && !op.has(Trait::Isolated) {
                    pending.push(op);
                }
            }
        }
    }
    None
}

fn explain(op: Op, index: usize) -> Diagnostic {
    let (value, error) = (op.operand(index), op.plain_error(format!("operand #{index} does not dominate this use")));
    let (Some(block), Some(defined), Some(used)) = (value.block(), value.region(), op.parent_region()) else {
        return error;
    };
    let place = match () {
        _ if op.block() == Some(block) => "in the same block",
        _ if defined == used => "in the same region",
        _ if defined.contains(used) => "in a parent region",
        _ if used.contains(defined) => "in a child region",
        _ => "neither in a parent nor in a child region",
    };
    if let Some(definition) = value.defining_op() {
        let verb = if place.starts_with("neither") { "is " } else { "" };
        return error.with_note(definition.loc(), format!("operand defined here (op {verb}{place})"));
    }
    let number = defined.blocks().position(|other| other == block).unwrap_or(0);
    let loc = defined.parent_op().map_or(Loc::Unknown, Op::loc);
    error.with_note(loc, format!("operand defined as a block argument (block #{number} {place})"))
}
