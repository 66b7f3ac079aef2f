//! Making, moving and erasing ops.

use rustc_hash::FxHashSet;

use super::{Editor, levels};
use crate::api::{Error, NewOp, OpId, Place, ValueId};
use crate::ir::{self, Mapping, Op};
use crate::spec::prelude::*;

impl Editor<'_> {
    /// Makes an op at the cursor.
    pub fn create(&mut self, op: NewOp) -> Result<OpId, Error> {
        self.change(|editor| {
            let (cursor, (groups, successors)) = (editor.cursor()?, op.ids());
            let groups = groups.iter().map(|group| editor.values(group)).collect::<Result<Vec<_>, _>>()?;
            let successors = successors.iter().map(|&block| editor.block(block)).collect::<Result<Vec<_>, _>>()?;
            editor.check_depth(editor.holder_of(cursor), 1)?;
            let op = op.make(editor.ir, editor.loc, &groups, &successors)?;
            editor.ir.insert(op, cursor);
            editor.touch([op]);
            Ok(editor.view(op).id())
        })
    }

    /// Makes an op that has one result, and gives that.
    pub fn value(&mut self, op: NewOp) -> Result<ValueId, Error> {
        let id = self.create(op)?;
        let op = self.get(id)?;
        let count = op.results().len();
        if count == 1 {
            return op.result(0).map(|result| result.id());
        }
        let error = op.error(format!("has {count} results, not one"));
        self.erase(id).and(Err(error))
    }

    /// Puts a copy of an op, with all that is in it, at the cursor. Where the op uses the first value of a pair from
    /// outside, the copy uses the second.
    pub fn copy(&mut self, op: OpId, substitutes: &[(ValueId, ValueId)]) -> Result<OpId, Error> {
        self.change(|editor| {
            let (op, cursor, mut mapping) = (editor.inner_op(op)?, editor.cursor()?, Mapping::default());
            for &(old, new) in substitutes {
                mapping.values.insert(editor.inner_value(old)?, editor.inner_value(new)?);
            }
            editor.check_depth(editor.holder_of(cursor), levels(editor.ir.op(op)))?;
            let copy = editor.ir.clone_op(op, &mut mapping);
            editor.ir.insert(copy, cursor);
            editor.touch(editor.ir.op(copy).preorder().map(|op| op.id).collect::<Vec<_>>());
            Ok(editor.view(copy).id())
        })
    }

    /// Moves an op with all that is in it.
    pub fn move_op(&mut self, op: OpId, to: Place) -> Result<(), Error> {
        self.change(|editor| {
            let (op, to) = (editor.inner_op(op)?, editor.place(to)?);
            let holder = editor.holder_of(to);
            if holder.is_some_and(|holder| editor.ir.op(op).contains(holder)) {
                return Err(editor.view(op).error("cannot be moved into itself"));
            }
            editor.check_depth(holder, levels(editor.ir.op(op)))?;
            if to != ir::Place::Before(op) && to != editor.settled(ir::Place::After(op)) {
                editor.release_cursor(op);
                editor.ir.insert(op, to);
                editor.touch([op]);
            }
            Ok(())
        })
    }

    /// Erases an op with all that is in it. Nothing else may still use any of that.
    pub fn erase(&mut self, op: OpId) -> Result<(), Error> {
        self.change(|editor| {
            let op = editor.inner_op(op)?;
            editor.check_unused(&[op], None, &[])?;
            editor.remove(op);
            Ok(())
        })
    }

    /// Gives the users of each of an op's results another value, and erases the op.
    pub fn replace(&mut self, op: OpId, values: &[ValueId]) -> Result<(), Error> {
        self.change(|editor| {
            let (op, values) = (editor.view(editor.inner_op(op)?), editor.values(values)?);
            let (id, results) = (op.op.id, op.op.results().id_list());
            if results.len() != values.len() {
                return Err(op.error(format!("has {} results, but is given {} values", results.len(), values.len())));
            }
            for value in editor.ir.values(&values) {
                let holder = value.defining_op().or_else(|| value.argument_of()?.parent_op());
                if holder.is_some_and(|holder| op.op.contains(holder)) {
                    return Err(op.error("cannot be replaced by a value that is erased with it"));
                }
                if value.defining_op().is_some_and(|own| own.operands().ids().iter().any(|it| results.contains(it))) {
                    return Err(op.error("cannot be replaced by a value that is made of its own result"));
                }
            }
            editor.check_unused(&[id], None, &results)?;
            results.iter().zip(values).for_each(|(&old, new)| editor.redirect(old, new));
            editor.remove(id);
            Ok(())
        })
    }

    /// Gives the users of one value another. The op that defines `new` keeps `old`, so a value can be wrapped.
    pub fn replace_uses(&mut self, old: ValueId, new: ValueId) -> Result<(), Error> {
        let (old, new) = (self.inner_value(old)?, self.inner_value(new)?);
        self.redirect(old, new);
        Ok(())
    }

    fn redirect(&mut self, old: ir::ValueId, new: ir::ValueId) {
        let (value, maker) = (self.ir.value(old), self.ir.value(new).defining_op());
        let uses = value.uses().filter(|operand| old != new && Some(operand.user) != maker);
        let uses: Vec<_> = uses.map(|operand| (operand.user.id, operand.index)).collect();
        self.touch(value.defining_op().map(|op| op.id).into_iter().chain(uses.iter().map(|&(user, _)| user)));
        uses.into_iter().for_each(|(user, index)| self.ir.set_operand(user, index, new));
    }

    /// Whether these ops, and their block if that is given, can go. `spared` will have no users by then.
    pub(super) fn check_unused(
        &self,
        ops: &[ir::OpId],
        block: Option<ir::BlockId>,
        spared: &[ir::ValueId],
    ) -> Result<(), Error> {
        let going = || ops.iter().flat_map(|&op| self.ir.op(op).preorder());
        let inner = || going().flat_map(Op::regions).flat_map(ir::Region::blocks);
        let blocks = || inner().chain(block.map(|block| self.ir.block(block)));
        let values = going().flat_map(Op::results).chain(blocks().flat_map(ir::Block::arguments));
        let users = values.filter(|value| !spared.contains(&value.id)).flat_map(ir::Value::users);
        let ids: FxHashSet<_> = going().map(|op| op.id).collect();
        let left =
            users.chain(blocks().flat_map(|it| it.branches().map(|(op, _)| op))).find(|op| !ids.contains(&op.id));
        let what = block.map_or_else(|| format!("the '{}' op", self.ir.op(ops[0]).name()), |_| "the block".into());
        left.map_or(Ok(()), |user| Err(self.view(user.id).error(format!("still uses {what} that is to be erased"))))
    }

    pub(super) fn remove(&mut self, op: ir::OpId) {
        self.release_cursor(op);
        self.touch_definitions(self.ir.op(op).preorder().map(|op| op.id).collect::<Vec<_>>());
        self.ir.erase(op);
    }

    /// Keeps the cursor where it is when the op after it leaves.
    fn release_cursor(&mut self, op: ir::OpId) {
        if self.cursor == Some(ir::Place::Before(op)) {
            self.cursor = Some(self.settled(ir::Place::After(op)));
        }
    }
}
