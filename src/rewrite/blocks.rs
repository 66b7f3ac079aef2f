//! The rewriter's changes to blocks and regions.

use super::Rewriter;
use super::deferred::Change;
use crate::ir::{BlockId, Mapping, Op, OpId, OpState, Place, RegionId, Type, ValueId};

impl Rewriter<'_> {
    /// Makes a block before another or at the end, and goes to its end.
    pub fn create_block(&mut self, region: RegionId, before: Option<BlockId>, arguments: &[Type]) -> BlockId {
        let block = self.ir.new_block();
        for &ty in arguments {
            self.ir.add_argument(block, ty, self.loc);
        }
        self.move_block(block, region, before);
        self.set_place(Place::End(block));
        block
    }

    fn record_position(&mut self, block: BlockId) {
        let view = self.ir.block(block);
        let position = view.region().map(|region| (region.id, view.next().map(|next| next.id)));
        self.record(Change::BlockMoved(block, position));
    }

    pub fn move_block(&mut self, block: BlockId, region: RegionId, before: Option<BlockId>) {
        self.record_position(block);
        self.ir.insert_block(block, region, before);
    }

    /// Moves every block of one region into another.
    pub fn inline_region(&mut self, from: RegionId, to: RegionId, before: Option<BlockId>) {
        while let Some(block) = self.ir.region(from).entry() {
            self.move_block(block.id, to, before);
        }
    }

    /// Makes an op that takes over all the regions of another, which is about to be replaced.
    pub fn create_with_regions(&mut self, mut state: OpState, donor: OpId) -> OpId {
        for old in self.op(donor).region_ids().to_vec() {
            let new = self.ir.new_region();
            self.inline_region(old, new, None);
            state.regions.push(new);
        }
        self.create(state)
    }

    pub fn clone_region(&mut self, from: RegionId, to: RegionId, before: Option<BlockId>, mapping: &mut Mapping) {
        let originals: Vec<_> = self.ir.region(from).blocks().map(|block| block.id).collect();
        self.ir.clone_region(from, to, before, mapping);
        for copy in originals.iter().map(|block| mapping.blocks[block]) {
            self.record(Change::BlockMoved(copy, None));
            self.ops_of(copy).into_iter().for_each(|op| self.inserted_with_contents(op));
        }
    }

    fn ops_of(&self, block: BlockId) -> Vec<OpId> {
        self.ir.block(block).ops().map(|op| op.id).collect()
    }

    /// An empty block right after this one, which must be in a region.
    pub fn block_after(&mut self, block: BlockId) -> BlockId {
        let view = self.ir.block(block);
        let (region, next) = (view.region().expect("the block is in a region").id, view.next().map(|next| next.id));
        let new = self.ir.new_block();
        self.move_block(new, region, next);
        new
    }

    /// Moves the ops from a place on into a new block after theirs, and returns that.
    pub fn split_block(&mut self, place: Place) -> BlockId {
        let (block, first) = self.ir.resolve_place(place);
        let tail = self.block_after(block);
        // As in MLIR, the greedy driver visits the moved ops again, unless that has come to cost too much.
        let length = |first: Op, most| std::iter::successors(Some(first), |op| op.next()).take(most).count();
        if let Some(first) = first.filter(|&first| self.worklist.is_none() || !self.pay(first, length)) {
            self.record(Change::Split(block, tail));
            self.ir.move_tail(first, tail);
            return tail;
        }
        while let Some(last) = self.ir.block(block).last_op().map(|op| op.id).filter(|_| first.is_some()) {
            self.move_op(last, Place::Start(tail));
            if Some(last) == first {
                break;
            }
        }
        tail
    }

    /// Moves a block's ops to a place, with `arguments` for its own, and removes the block.
    pub fn inline_block(&mut self, block: BlockId, place: Place, arguments: &[ValueId]) {
        for (old, &new) in self.ir.block(block).arguments().id_list().into_iter().zip(arguments) {
            self.replace_uses(old, new);
        }
        let (target, next) = self.ir.resolve_place(place);
        let place = next.map_or(Place::End(target), Place::Before);
        self.ops_of(block).into_iter().for_each(|op| self.move_op(op, place));
        if self.place() == Place::End(block) {
            self.set_place(place);
        }
        self.erase_block(block);
    }

    pub fn erase_block(&mut self, block: BlockId) {
        self.ops_of(block).into_iter().rev().for_each(|op| _ = self.erase(op));
        self.record_position(block);
        self.ir.detach_block(block);
    }

    /// Points every branch to one block at another.
    pub fn redirect_branches(&mut self, from: BlockId, to: BlockId) {
        for (op, index) in self.ir.block(from).branches().map(|(op, index)| (op.id, index)).collect::<Vec<_>>() {
            self.record(Change::Redirected(op, index, from));
            self.ir.set_successor(op, index, to);
        }
    }

    /// In a conversion: the block that takes this one's place, in which each argument has become one of each of its
    /// `types`, and `extra` more follow. It is the same block if that changes nothing.
    pub fn convert_signature(&mut self, block: BlockId, types: &[Vec<Type>], extra: &[Type]) -> BlockId {
        let old = self.ir.block(block).arguments();
        if old.types().eq(types.iter().flatten().chain(extra).copied()) {
            return block;
        }
        let (old, new) = (old.id_list(), self.block_after(block));
        self.ops_of(block).into_iter().for_each(|op| self.move_op(op, Place::End(new)));
        self.redirect_branches(block, new);
        for (argument, types) in old.into_iter().zip(types) {
            let loc = self.value(argument).loc();
            let values: Vec<_> = types.iter().map(|&ty| self.ir.add_argument(new, ty, loc)).collect();
            // An argument with no types is the caller's to replace.
            if let Some(deferred) = self.deferred.as_mut().filter(|_| !values.is_empty()) {
                deferred.replace_value(argument, &values);
            }
        }
        extra.iter().for_each(|&ty| _ = self.ir.add_argument(new, ty, self.loc));
        self.erase_block(block);
        new
    }
}
