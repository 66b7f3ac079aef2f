//! What a loop's bounds say about it.

use crate::ir::{Attr, Op, Value};
use crate::spec::Trait;

pub fn constant(value: Value) -> Option<Attr> {
    value.defining_op().filter(|op| op.has(Trait::Constant))?.attr("value").filter(|value| value.as_big_int().is_some())
}

/// With any other step, an `scf.for` might step past the largest integer and never end.
pub fn surely_ends(op: Op) -> bool {
    constant(op.operand_named("step")).and_then(Attr::as_u64) == Some(1)
}
