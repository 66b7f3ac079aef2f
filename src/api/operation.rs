//! Reading ops, values, blocks and regions. A view borrows its module, so it is always good.

use std::fmt;

use super::coerce::enum_of;
use super::guard::{self, reading};
use super::handle::Origin;
use super::{Attribute, Error, Literal, Position, Type};
use crate::ir::{self, Attr, Name, Op, Values};
use crate::rewrite::ConstantValue;
use crate::spec::prelude::*;
use crate::spec::{Field, FieldName, Form};
use crate::syntax::{PrintOptions, print_op};
use crate::verify::verify;

/// An op of a [`Module`](super::Module). It displays as MLIR text.
#[derive(Clone, Copy)]
pub struct Operation<'m> {
    pub(super) op: Op<'m>,
    pub(super) origin: &'m Origin,
}

/// A result of an op, or an argument of a block.
#[derive(Clone, Copy)]
pub struct Value<'m> {
    pub(super) value: ir::Value<'m>,
    pub(super) origin: &'m Origin,
}

/// A list of ops, with arguments.
#[derive(Clone, Copy)]
pub struct Block<'m> {
    pub(super) block: ir::Block<'m>,
    pub(super) origin: &'m Origin,
}

/// A list of blocks in an op. An [`Editor`](super::Editor) names it by that op and its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region<'m> {
    parent: Operation<'m>,
    index: usize,
}

fn values<'m>(values: Values<'m>, origin: &'m Origin) -> impl ExactSizeIterator<Item = Value<'m>> {
    values.map(move |value| Value { value, origin })
}

impl<'m> Operation<'m> {
    pub(super) fn beside(self, op: Op<'m>) -> Operation<'m> {
        Operation { op, ..self }
    }

    fn owned(self, attr: Attr) -> Attribute {
        Attribute { attr, lease: self.origin.lease.clone() }
    }

    /// Such as `gpu.func`.
    pub fn name(self) -> &'m str {
        self.op.name()
    }

    /// The symbol that it defines, without `@`.
    pub fn symbol_name(self) -> Option<&'m str> {
        self.op.symbol_name().map(Name::as_str)
    }

    /// The plain value of an inherent or discardable attribute, or else of its default. This is the form in which
    /// [`Editor::set`](super::Editor::set) takes it.
    pub fn get(self, name: &str) -> Option<Literal> {
        let (name, def) = (FieldName::new(name), self.op.def());
        let (attr, constraint) = (self.op.attr_or_default(name), def.slot(name).map(|it| &def.attrs[it].constraint));
        if constraint.is_some_and(|constraint| matches!(constraint.form(), Form::Unit)) {
            return Some(attr.is_some().into());
        }
        let case = constraint.and_then(enum_of).and_then(|cases| Some(cases.spell(attr?.enum_value()?).into_owned()));
        case.map(Literal::Text).or_else(|| Some(self.owned(attr?).value()))
    }

    /// An inherent or discardable attribute.
    pub fn attr(self, name: &str) -> Option<Attribute> {
        self.op.attr(FieldName::new(name)).map(|attr| self.owned(attr))
    }

    /// All that it has, the inherent first.
    pub fn attrs(self) -> impl Iterator<Item = (&'m str, Attribute)> {
        let all = self.op.inherent_attrs().chain(self.op.discardable_attrs().iter().copied());
        all.map(move |entry| -> (&'m str, _) { (entry.name.as_str(), self.owned(entry.value)) })
    }

    /// [`Operation::attr`] as MLIR text.
    pub fn attribute(self, name: &str) -> Option<String> {
        self.attr(name).map(|attr| attr.to_string())
    }

    /// In order.
    pub fn operands(self) -> impl ExactSizeIterator<Item = Value<'m>> {
        values(self.op.operands(), self.origin)
    }

    /// In order.
    pub fn results(self) -> impl ExactSizeIterator<Item = Value<'m>> {
        values(self.op.results(), self.origin)
    }

    /// One of its operands, or an error at the op.
    pub fn operand(self, index: usize) -> Result<Value<'m>, Error> {
        self.operands().nth(index).ok_or_else(|| self.error(format!("has no operand #{index}")))
    }

    /// One of its results, or an error at the op.
    pub fn result(self, index: usize) -> Result<Value<'m>, Error> {
        self.results().nth(index).ok_or_else(|| self.error(format!("has no result #{index}")))
    }

    /// The operands or results that its definition calls `name`, such as the `indices` of a `memref.load`.
    pub fn group(self, name: &str) -> Result<impl ExactSizeIterator<Item = Value<'m>> + use<'m>, Error> {
        match self.op.def().field(FieldName::new(name)) {
            Some(field @ (Field::Operands(_) | Field::Results(_))) => Ok(values(self.op.values_of(field), self.origin)),
            _ => Err(self.error(format!("has no operands or results called '{name}'"))),
        }
    }

    /// The type of each operand, as MLIR text.
    pub fn operand_types(self) -> Vec<String> {
        self.operands().map(|value| value.ty().to_string()).collect()
    }

    /// The type of each result, as MLIR text.
    pub fn result_types(self) -> Vec<String> {
        self.results().map(|value| value.ty().to_string()).collect()
    }

    /// In order.
    pub fn regions(self) -> impl ExactSizeIterator<Item = Region<'m>> {
        (0..self.op.region_ids().len()).map(move |index| Region { parent: self, index })
    }

    /// The first block of its first region.
    pub fn body(self) -> Option<Block<'m>> {
        self.op.body().map(|block| Block { block, origin: self.origin })
    }

    /// The blocks to which it branches.
    pub fn successors(self) -> impl ExactSizeIterator<Item = Block<'m>> {
        self.op.successors().map(move |block| Block { block, origin: self.origin })
    }

    /// Where it comes from, unless its location names no file.
    pub fn position(self) -> Option<Position> {
        reading(|| Position::of(self.op.loc(), &self.op.ir.source)).ok()?
    }

    /// The block that it is in; none for the module.
    pub fn block(self) -> Option<Block<'m>> {
        self.op.block().map(|block| Block { block, origin: self.origin })
    }

    /// The op that holds it; none for the module.
    pub fn parent(self) -> Option<Operation<'m>> {
        self.op.parent().map(|op| self.beside(op))
    }

    /// The op before it in its block.
    pub fn previous(self) -> Option<Operation<'m>> {
        self.op.previous().map(|op| self.beside(op))
    }

    /// The op after it in its block.
    pub fn next(self) -> Option<Operation<'m>> {
        self.op.next().map(|op| self.beside(op))
    }

    /// The ops directly inside it, through all its regions and blocks.
    pub fn children(self) -> impl Iterator<Item = Operation<'m>> {
        self.op.children().map(move |op| self.beside(op))
    }

    /// This op and every op inside it, in the order of the text.
    pub fn walk(self) -> impl Iterator<Item = Operation<'m>> {
        self.op.preorder().map(move |op| self.beside(op))
    }

    /// An error at this op, which reads `'name' op message`.
    pub fn error(self, message: impl fmt::Display) -> Error {
        reading(|| Error::of([self.op.error(message)], &self.op.ir.source)).unwrap_or_else(|error| error)
    }
}

impl<'m> Value<'m> {
    /// Its type.
    pub fn ty(self) -> Type {
        Type { ty: self.value.ty(), lease: self.origin.lease.clone() }
    }

    /// The op whose result it is.
    pub fn defining_op(self) -> Option<Operation<'m>> {
        self.value.defining_op().map(|op| Operation { op, origin: self.origin })
    }

    /// The block whose argument it is.
    pub fn argument_of(self) -> Option<Block<'m>> {
        self.value.argument_of().map(|block| Block { block, origin: self.origin })
    }

    /// Which result or argument it is.
    pub fn index(self) -> usize {
        self.value.position()
    }

    /// Each op that uses it, with the index of the operand.
    pub fn uses(self) -> impl Iterator<Item = (Operation<'m>, usize)> {
        self.value.uses().map(move |operand| (Operation { op: operand.user, origin: self.origin }, operand.index))
    }

    /// Its value, if a constant op of any dialect defines it.
    pub fn constant(self) -> Option<Literal> {
        let attribute = Attribute::make(|| self.value.constant().ok_or_else(|| Error::new("")));
        attribute.ok().map(|attribute| attribute.value())
    }
}

impl<'m> Block<'m> {
    /// In order.
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'m>> {
        values(self.block.arguments(), self.origin)
    }

    /// In order.
    pub fn operations(self) -> impl Iterator<Item = Operation<'m>> {
        self.block.ops().map(move |op| Operation { op, origin: self.origin })
    }

    /// The region that it is in.
    pub fn region(self) -> Region<'m> {
        let region = self.block.region().expect("a view is of a block in a region");
        let op = region.parent_op().expect("a view is of a region in an op");
        Region { parent: Operation { op, origin: self.origin }, index: region.position() }
    }

    /// The block of each branch to it.
    pub fn predecessors(self) -> impl Iterator<Item = Block<'m>> {
        self.block.predecessors().map(move |block| Block { block, ..self })
    }
}

impl<'m> Region<'m> {
    /// The op that has it.
    pub fn parent(self) -> Operation<'m> {
        self.parent
    }

    /// Which of that op's regions it is.
    pub fn index(self) -> usize {
        self.index
    }

    /// The entry first.
    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> {
        self.parent.op.region(self.index).blocks().map(move |block| Block { block, origin: self.parent.origin })
    }
}

/// It is written in the generic form unless the whole of its function verifies, since naming values looks at all that.
impl fmt::Display for Operation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_isolated = |op: &Op| op.has(crate::spec::Trait::Isolated);
        let scope = self.op.self_and_ancestors().find(is_isolated).unwrap_or(self.op);
        let generic = reading(|| verify(scope).is_err()).unwrap_or(true);
        f.write_str(&guard::text(|| {
            print_op(self.op, PrintOptions { generic, local_scope: true, ..Default::default() })
        }))
    }
}

impl fmt::Debug for Operation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Operation").field("name", &self.name()).field("position", &self.position()).finish()
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = f.debug_struct("Value");
        fields.field("defining_op", &self.defining_op()).field("index", &self.index()).field("ty", &self.ty()).finish()
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Block").field("region", &self.region()).finish_non_exhaustive()
    }
}
