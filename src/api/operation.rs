//! Reading one op.

use std::fmt;

use super::Position;
use crate::ir::{Name, Op, Values};
use crate::lease::Lease;
use crate::spec::FieldName;
use crate::spec::prelude::*;
use crate::stack::with_large_stack;

/// An op of a [`Module`](super::Module). Types and attributes are given as MLIR text.
#[derive(Clone, Copy)]
pub struct Operation<'m>(pub(super) Op<'m>);

fn type_texts(values: Values) -> Vec<String> {
    reading(|| values.types().map(|ty| ty.to_string()).collect())
}

impl<'m> Operation<'m> {
    /// Such as `gpu.func`.
    pub fn name(self) -> &'m str {
        self.0.name()
    }

    /// The symbol that it defines, without `@`.
    pub fn symbol_name(self) -> Option<&'m str> {
        self.0.symbol_name().map(Name::as_str)
    }

    /// An inherent or discardable attribute.
    pub fn attribute(self, name: &str) -> Option<String> {
        self.0.attr(FieldName::new(name)).map(|attr| reading(|| attr.to_string()))
    }

    /// The type of each operand.
    pub fn operand_types(self) -> Vec<String> {
        type_texts(self.0.operands())
    }

    /// The type of each result.
    pub fn result_types(self) -> Vec<String> {
        type_texts(self.0.results())
    }

    /// Where it comes from, unless its location names no file.
    pub fn position(self) -> Option<Position> {
        Lease::new().run(|| Position::of(self.0.loc(), &self.0.ir.source))
    }

    /// The op that holds it; none for the module.
    pub fn parent(self) -> Option<Operation<'m>> {
        self.0.parent().map(Operation)
    }

    /// The ops directly inside it, through all its regions and blocks.
    pub fn children(self) -> impl Iterator<Item = Operation<'m>> {
        self.0.children().map(Operation)
    }
}

impl fmt::Debug for Operation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Operation").field("name", &self.name()).field("position", &self.position()).finish()
    }
}

/// For work whose result holds no handle.
fn reading<T>(work: impl FnOnce() -> T) -> T {
    Lease::new().run(|| with_large_stack(work))
}
