//! Folds of the arith ops. Each tries identities first, in MLIR's order, and then computes on constants.

pub mod cast;
pub mod compare;
pub mod float;
pub mod integer;

use crate::ir::{Attr, Op, OpKind, Param, Value, ValueId};
use crate::rewrite::{Fold, Folded, Folder};
use crate::spec::prelude::*;
use crate::spec::{FieldName, attrs, field};

pub fn sides(op: Op<'_>) -> (Value<'_>, Value<'_>) {
    (op.operand(0), op.operand(1))
}

/// The two operands of the op that defines a value, if it is of this kind.
pub fn sides_of(value: Value<'_>, kind: OpKind) -> Option<(Value<'_>, Value<'_>)> {
    value.defined_by(kind).map(sides)
}

/// The first operand of the op that defines a value, if it is of this kind.
pub fn source_of(value: Value<'_>, kind: OpKind) -> Option<Value<'_>> {
    value.defined_by(kind).map(|op| op.operand(0))
}

/// Makes the op read `source` in place of its first operand.
pub fn read_from(folder: &mut Folder, source: ValueId) -> Folded {
    folder.ir.set_operand(folder.id, 0, source);
    Some(Fold::InPlace)
}

/// Whether a set of flags, such as `fastmath`, holds all of these.
pub fn has_flags(op: Op, attr: FieldName, flags: i64) -> bool {
    op.enum_value(attr).is_some_and(|set| set & flags == flags)
}

pub fn overflow_flags(op: Op) -> i64 {
    op.enum_value(field::overflowFlags).unwrap_or(0)
}

pub fn overflow_attr(flags: i64) -> Attr {
    Attr::dialect(attrs::arith::OVERFLOW, &[Param::Int(flags)])
}

pub const NO_SIGNED_WRAP: i64 = 1;
pub const NO_UNSIGNED_WRAP: i64 = 2;
const NO_NANS: i64 = 2;
const NO_SIGNED_ZEROS: i64 = 8;
const CONTRACT: i64 = 32;
