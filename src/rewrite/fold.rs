//! Folding: an op's result as a constant or as a value that already exists, found without making any op.

use smallvec::SmallVec;

use crate::ir::{Attr, Ir, Op, OpId, Value, ValueId};
use crate::spec::Trait;

/// `None` where nothing folds.
pub type Folded = Option<Fold>;

#[derive(Clone, PartialEq, Debug)]
pub enum Fold {
    /// The op's own operands or attributes were changed, through [`Folder::ir`].
    InPlace,
    Value(ValueId),
    Constant(Attr),
    /// A value or a constant for each of several results.
    Each(Vec<Fold>),
}

impl From<Attr> for Fold {
    fn from(constant: Attr) -> Fold {
        Fold::Constant(constant)
    }
}

impl From<ValueId> for Fold {
    fn from(value: ValueId) -> Fold {
        Fold::Value(value)
    }
}

impl From<Value<'_>> for Fold {
    fn from(value: Value) -> Fold {
        Fold::Value(value.id)
    }
}

/// What a `fold` hook is given.
pub struct Folder<'a> {
    pub ir: &'a mut Ir,
    pub id: OpId,
    constants: SmallVec<[Option<Attr>; 4]>,
}

impl Folder<'_> {
    pub fn op(&self) -> Op<'_> {
        self.ir.op(self.id)
    }

    /// The value of an operand that is a constant.
    pub fn constant(&self, operand: usize) -> Option<Attr> {
        self.constants[operand]
    }

    /// One entry for each operand.
    pub fn constants(&self) -> &[Option<Attr>] {
        &self.constants
    }

    /// The same for a group of operands.
    pub fn constants_of(&self, group: &str) -> &[Option<Attr>] {
        &self.constants[self.op().group_range(group)]
    }
}

impl Op<'_> {
    /// The value of an op with the trait `constant`: its first inherent attribute, or the attribute that
    /// `data constant_value(#dialect.name)` names.
    pub fn constant(self) -> Option<Attr> {
        if !self.has(Trait::Constant) {
            return None;
        }
        match self.def().data("constant_value") {
            Some([crate::spec::Term::Reference(name, _)]) => {
                Some(Attr::with_params(crate::spec::ParamDef::named(name)?.kind, &[]))
            }
            _ => *self.properties().first()?,
        }
    }
}

impl Value<'_> {
    pub fn constant(self) -> Option<Attr> {
        self.defining_op()?.constant()
    }

    /// The value of a scalar integer or index constant, sign-extended.
    pub fn constant_int(self) -> Option<i64> {
        self.constant()?.as_i64()
    }
}
