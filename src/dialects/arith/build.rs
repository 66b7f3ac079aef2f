//! Making arith's constants and comparisons.

use easy_ext::ext;

use crate::dialects::common::lanes;
use crate::dialects::common::mixed::Mixed;
use crate::ir::{Attr, AttrKind, Loc, OpState, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::{CmpFPredicate, CmpIPredicate};
use crate::spec::prelude::*;
use crate::spec::{attrs, field, ops};

/// The `arith.constant` or `ub.poison` for a fold's result.
pub fn materialize(value: Attr, ty: Type, loc: Loc) -> Option<OpState> {
    let element = ty.element_or_self();
    let is_number = matches!(value.kind(), AttrKind::Integer(..) | AttrKind::Float(..)) || value.is_elements();
    let kind = if value.is(attrs::ub::POISON) {
        ops::ub::POISON
    } else {
        (is_number && value.ty() == Some(ty) && element.is_integer() == element.is_signless())
            .then_some(ops::arith::CONSTANT)?
    };
    Some(OpState::new(kind, loc).attr(field::value, value).result(ty))
}

#[ext(BuildArith)]
pub impl Rewriter<'_> {
    fn arith_constant(&mut self, value: Attr) -> ValueId {
        self.emit(self.build(ops::arith::CONSTANT).attr(field::value, value))
    }

    /// A whole number in every lane; `None` for a shape that no constant can have.
    fn arith_number(&mut self, ty: Type, value: i64) -> Option<ValueId> {
        Some(self.arith_constant(lanes::number(ty, value)?))
    }

    fn index_constant(&mut self, value: i64) -> ValueId {
        self.arith_constant(Attr::index(value))
    }

    /// The value itself, or a new constant.
    fn index_value(&mut self, index: Mixed) -> ValueId {
        index.value().unwrap_or_else(|| self.index_constant(index.stored()))
    }

    fn cmpi(&mut self, predicate: CmpIPredicate, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.emit(ops::arith::Cmpi::build(self.loc, lhs, rhs, predicate))
    }

    fn cmpf(&mut self, predicate: CmpFPredicate, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.emit(ops::arith::Cmpf::build(self.loc, lhs, rhs, predicate))
    }
}
