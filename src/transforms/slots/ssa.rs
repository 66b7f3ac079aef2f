//! Where the values that are stored in a slot meet, and which block's reaches another.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BlockId, Ir, Region};
use crate::verify::{Dominance, RegionKind};

/// Of the blocks that can be reached.
#[derive(Default)]
pub struct Tree {
    pub parents: FxHashMap<BlockId, BlockId>,
    /// A block comes after those that dominate it.
    pub ranks: FxHashMap<BlockId, usize>,
    frontiers: FxHashMap<BlockId, Vec<BlockId>>,
}

impl Tree {
    pub fn new(region: Region) -> Tree {
        let (mut tree, mut dominance, blocks) = (Tree::default(), Dominance::default(), region.postorder_blocks());
        for (rank, &block) in blocks.iter().rev().enumerate() {
            tree.ranks.insert(block.id, rank);
            if !region.has_one_block() {
                tree.parents.extend(dominance.children(block).iter().map(|&child| (child, block.id)));
            }
        }
        for block in blocks {
            for predecessor in block.predecessors().filter(|it| tree.ranks.contains_key(&it.id)) {
                let mut next = Some(predecessor.id);
                while let Some(runner) = next.filter(|runner| tree.parents.get(&block.id) != Some(runner)) {
                    let frontier = tree.frontiers.entry(runner).or_default();
                    if frontier.last() == Some(&block.id) {
                        break;
                    }
                    frontier.push(block.id);
                    next = tree.parents.get(&runner).copied();
                }
            }
        }
        tree
    }

    /// The blocks that need an argument for a slot, which `readers` read before they write it.
    pub fn meetings(&self, ir: &Ir, writers: &FxHashSet<BlockId>, mut readers: Vec<BlockId>) -> Vec<BlockId> {
        let mut live = FxHashSet::default();
        while let Some(block) = readers.pop() {
            if live.insert(block) {
                readers.extend(ir.block(block).predecessors().map(|it| it.id).filter(|it| !writers.contains(it)));
            }
        }
        let (mut pending, mut found): (Vec<_>, _) = (writers.iter().copied().collect(), Vec::new());
        while let Some(block) = pending.pop() {
            for &meeting in self.frontiers.get(&block).into_iter().flatten().filter(|it| live.remove(it)) {
                found.push(meeting);
                pending.push(meeting);
            }
        }
        found.sort_by_key(|block| self.ranks[block]);
        found
    }
}
