//! Changing a module. Each change checks all that it is given before it touches anything, and leaves no op that uses
//! what has been erased. Whether the result is valid IR is the verifier's to say.

mod blocks;
mod fields;
mod ops;

use std::fmt;

use super::guard::{guarded, retain};
use super::handle::Origin;
use super::types::parse_whole;
use super::{Attribute, BlockId, Error, Id, OpId, Operation, Place, Position, Type, ValueId};
use crate::ir::{self, Ir, Loc, Op};
use crate::syntax::TOO_DEEP;

/// As deep as text may be.
const MOST_LEVELS: usize = 4096;

/// Changes a module, or in a pass the op that the pass runs on.
///
/// New ops go to its cursor, one after another. A call that fails has changed nothing.
pub struct Editor<'m> {
    pub(super) ir: &'m mut Ir,
    origin: &'m Origin,
    root: ir::OpId,
    /// Before an op or at the end of a block.
    cursor: Option<ir::Place>,
    loc: Loc,
    /// The ops that were made or changed, or have lost a user, if a driver of patterns wants to know.
    pub(super) touched: Option<Vec<ir::OpId>>,
}

impl<'m> Editor<'m> {
    pub(super) fn new(ir: &'m mut Ir, origin: &'m Origin, root: ir::OpId) -> Editor<'m> {
        let (cursor, loc) = (ir.op(root).body().map(|body| ir::Place::End(body.id)), ir.op(root).loc());
        Editor { ir, origin, root, cursor, loc, touched: None }
    }

    pub(super) fn view(&self, op: ir::OpId) -> Operation<'_> {
        Operation { op: self.ir.op(op), origin: self.origin }
    }

    /// The op whose contents and attributes may be changed. What is around it can only be read.
    pub fn root(&self) -> Operation<'_> {
        self.view(self.root)
    }

    /// The op, value or block that an id stands for.
    pub fn get<I: Id>(&self, id: I) -> Result<I::View<'_>, Error> {
        id.view(self.root())
    }

    /// Moves the cursor. New ops get the position of the op that the place names, or of the block's op.
    pub fn go_to(&mut self, place: Place) -> Result<(), Error> {
        let cursor = self.place(place)?;
        self.loc = match place {
            Place::Before(op) | Place::After(op) => self.get(op)?.op.loc(),
            Place::Start(block) | Place::End(block) => self.get(block)?.region().parent().op.loc(),
        };
        self.cursor = Some(cursor);
        Ok(())
    }

    /// Gives new ops this position, until the cursor is moved.
    pub fn come_from(&mut self, position: &Position) -> Result<(), Error> {
        self.loc = self.change(|_| Ok(position.to_loc()))?;
        Ok(())
    }

    /// [`Type::parse`] with the module's dialects.
    pub fn parse_type(&self, text: &str) -> Result<Type, Error> {
        Type::make(|| parse_whole(text, self.ir.settings, |parser| parser.ty()))
    }

    /// [`Attribute::parse`] with the module's dialects.
    pub fn parse_attribute(&self, text: &str) -> Result<Attribute, Error> {
        Attribute::make(|| parse_whole(text, self.ir.settings, |parser| parser.attr()))
    }

    fn change<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        guarded(self.origin.lease.as_ref(), || change(self))
    }

    fn touch(&mut self, ops: impl IntoIterator<Item = ir::OpId>) {
        if let Some(touched) = &mut self.touched {
            touched.extend(ops);
        }
    }

    /// For the ops that are about to go or to change their operands.
    fn touch_definitions(&mut self, ops: impl IntoIterator<Item = ir::OpId>) {
        if let Some(touched) = &mut self.touched {
            let operands = ops.into_iter().flat_map(|op| self.ir.op(op).operands());
            touched.extend(operands.filter_map(|operand| Some(operand.defining_op()?.id)));
        }
    }

    fn check_reach(&self, holder: Option<Op>) -> Result<(), Error> {
        match holder.is_some_and(|holder| self.ir.op(self.root).contains(holder)) {
            true => Ok(()),
            false => Err(self.root().error("is the root here, and only what is inside it can be changed")),
        }
    }

    /// The root, or an op inside it.
    fn op(&self, op: OpId) -> Result<ir::OpId, Error> {
        let op = self.get(op)?.op;
        self.check_reach(Some(op)).map(|()| op.id)
    }

    fn inner_op(&self, op: OpId) -> Result<ir::OpId, Error> {
        let op = self.get(op)?.op;
        self.check_reach(op.parent()).map(|()| op.id)
    }

    fn block(&self, block: BlockId) -> Result<ir::BlockId, Error> {
        let block = self.get(block)?.block;
        self.check_reach(block.parent_op()).map(|()| block.id)
    }

    fn inner_value(&self, value: ValueId) -> Result<ir::ValueId, Error> {
        let value = self.get(value)?.value;
        self.check_reach(value.block().and_then(ir::Block::parent_op)).map(|()| value.id)
    }

    fn values(&self, values: &[ValueId]) -> Result<Vec<ir::ValueId>, Error> {
        values.iter().map(|&value| self.inner_value(value)).collect()
    }

    /// Inside [`Editor::change`].
    fn ty(&self, ty: &Type) -> Result<ir::Type, Error> {
        retain(Some(self.ir.settings.dialects), |it| it.ty(ty.ty)).map(|()| ty.ty)
    }

    fn settled(&self, place: ir::Place) -> ir::Place {
        let (block, next) = self.ir.resolve_place(place);
        next.map_or(ir::Place::End(block), ir::Place::Before)
    }

    fn place(&self, place: Place) -> Result<ir::Place, Error> {
        Ok(self.settled(match place {
            Place::Before(op) => ir::Place::Before(self.inner_op(op)?),
            Place::After(op) => ir::Place::After(self.inner_op(op)?),
            Place::Start(block) => ir::Place::Start(self.block(block)?),
            Place::End(block) => ir::Place::End(self.block(block)?),
        }))
    }

    fn holder_of(&self, place: ir::Place) -> Option<Op<'_>> {
        match place {
            ir::Place::Before(op) | ir::Place::After(op) => self.ir.op(op).parent(),
            ir::Place::Start(block) | ir::Place::End(block) => self.ir.block(block).parent_op(),
        }
    }

    fn cursor(&self) -> Result<ir::Place, Error> {
        let cursor = self.cursor.filter(|&cursor| self.check_reach(self.holder_of(cursor)).is_ok());
        cursor.ok_or_else(|| "the cursor is in no block; move it with `go_to`".into())
    }

    /// Whether ops with so many levels, their own included, may stand in `holder`.
    fn check_depth(&self, holder: Option<Op>, levels: usize) -> Result<(), Error> {
        let around = holder.map_or(0, |holder| holder.ancestors().count());
        if around + levels > MOST_LEVELS { Err(TOO_DEEP.into()) } else { Ok(()) }
    }
}

fn levels(op: Op) -> usize {
    1 + op.children().map(levels).max().unwrap_or(0)
}

impl fmt::Debug for Editor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Editor").field("root", &self.root()).finish_non_exhaustive()
    }
}
