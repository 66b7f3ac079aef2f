//! Making, moving and erasing blocks and their arguments.

use super::{Editor, levels};
use crate::api::{Block, BlockId, Error, OpId, Type, Value, ValueId};
use crate::ir;

impl Editor<'_> {
    fn region(&self, op: OpId, index: usize) -> Result<ir::RegionId, Error> {
        let op = self.view(self.op(op)?);
        op.op.region_ids().get(index).copied().ok_or_else(|| op.error(format!("has no region #{index}")))
    }

    fn block_view(&self, block: ir::BlockId) -> Block<'_> {
        Block { block: self.ir.block(block), origin: self.origin }
    }

    fn ops_of(&self, block: ir::BlockId) -> Vec<ir::OpId> {
        self.ir.block(block).ops().map(|op| op.id).collect()
    }

    /// Appends a block to one of an op's regions, and gives it with its arguments. The cursor stays.
    pub fn add_block(&mut self, op: OpId, region: usize, arguments: &[Type]) -> Result<(BlockId, Vec<ValueId>), Error> {
        self.change(|editor| {
            let (region, loc) = (editor.region(op, region)?, editor.get(op)?.op.loc());
            let types = arguments.iter().map(|ty| editor.ty(ty)).collect::<Result<Vec<_>, _>>()?;
            let block = editor.ir.append_block(region);
            types.into_iter().for_each(|ty| _ = editor.ir.add_argument(block, ty, loc));
            let block = editor.block_view(block);
            Ok((block.id(), block.arguments().map(Value::id).collect()))
        })
    }

    /// Moves an op and those after it into a new block, right after theirs.
    pub fn split_block(&mut self, first: OpId) -> Result<BlockId, Error> {
        let first = self.inner_op(first)?;
        let head = self.ir.block(self.ir.resolve_place(ir::Place::Before(first)).0);
        let (region, next) = (head.region().ok_or("the block is in no region")?.id, head.next().map(|next| next.id));
        let tail = self.ir.new_block();
        self.ir.insert_block(tail, region, next);
        self.ir.move_tail(first, tail);
        Ok(self.block_view(tail).id())
    }

    /// Moves a block to the end of one of an op's regions.
    pub fn move_block(&mut self, block: BlockId, op: OpId, region: usize) -> Result<(), Error> {
        self.change(|editor| {
            let (block, region, op) = (editor.block(block)?, editor.region(op, region)?, editor.get(op)?);
            if op.op.self_and_ancestors().any(|around| around.block().is_some_and(|it| it.id == block)) {
                return Err(op.error("is inside the block that is to be moved into it"));
            }
            editor.check_depth(Some(op.op), editor.ir.block(block).ops().map(levels).max().unwrap_or(0))?;
            editor.ir.insert_block(block, region, None);
            editor.touch(editor.ops_of(block));
            Ok(())
        })
    }

    /// Erases a block with all that is in it. Nothing else may still use any of that, or branch to it.
    pub fn erase_block(&mut self, block: BlockId) -> Result<(), Error> {
        self.change(|editor| {
            let block = editor.block(block)?;
            let ops = editor.ops_of(block);
            editor.check_unused(&ops, Some(block), &[])?;
            ops.into_iter().rev().for_each(|op| editor.remove(op));
            editor.ir.detach_block(block);
            Ok(())
        })
    }

    /// Appends an argument to a block.
    pub fn add_argument(&mut self, block: BlockId, ty: &Type) -> Result<ValueId, Error> {
        self.change(|editor| {
            let (block, ty) = (editor.block(block)?, editor.ty(ty)?);
            let loc = editor.block_view(block).region().parent().op.loc();
            let argument = editor.ir.add_argument(block, ty, loc);
            Ok(Value { value: editor.ir.value(argument), origin: editor.origin }.id())
        })
    }

    /// Erases an argument of a block, which nothing may still use.
    pub fn erase_argument(&mut self, argument: ValueId) -> Result<(), Error> {
        let argument = self.ir.value(self.inner_value(argument)?);
        let (block, position) = (argument.argument_of().ok_or("the value is no argument")?.id, argument.position());
        if let Some(user) = argument.users().next() {
            return Err(self.view(user.id).error("still uses the argument that is to be erased"));
        }
        self.ir.erase_argument(block, position);
        Ok(())
    }
}
