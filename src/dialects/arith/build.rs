//! Making arith's constants and comparisons.

use crate::dialects::common::lanes;
use crate::dialects::common::mixed::Mixed;
use crate::ir::{Attr, AttrKind, Loc, OpState, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::{attrs, ops};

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
    Some(OpState::new(kind, loc).attr("value", value).result(ty))
}

impl Rewriter<'_> {
    pub fn arith_constant(&mut self, value: Attr) -> ValueId {
        self.emit(self.build(ops::arith::CONSTANT).attr("value", value))
    }

    /// A whole number in every lane; `None` for a shape that no constant can have.
    pub fn arith_number(&mut self, ty: Type, value: i64) -> Option<ValueId> {
        Some(self.arith_constant(lanes::number(ty, value)?))
    }

    pub fn index_constant(&mut self, value: i64) -> ValueId {
        self.arith_constant(Attr::index(value))
    }

    /// The value itself, or a new constant.
    pub fn index_value(&mut self, index: Mixed) -> ValueId {
        index.value().unwrap_or_else(|| self.index_constant(index.stored()))
    }

    pub fn cmpi(&mut self, predicate: &str, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.emit(self.build(ops::arith::CMPI).case("predicate", predicate).operands(&[lhs, rhs]))
    }

    pub fn cmpf(&mut self, predicate: &str, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.emit(self.build(ops::arith::CMPF).case("predicate", predicate).operands(&[lhs, rhs]))
    }
}
