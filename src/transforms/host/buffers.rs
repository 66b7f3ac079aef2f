//! Which buffer a memref is a view of, and whether two may be the same.

use crate::ir::{Op, Value};
use crate::spec::prelude::*;
use crate::spec::{EffectKind, Trait};

/// The memref that a view is taken of.
pub fn viewed(value: Value<'_>) -> Option<Value<'_>> {
    value.defining_op().filter(|_| value.position() == 0)?.viewed()
}

fn buffer_of(value: Value<'_>) -> Value<'_> {
    std::iter::successors(Some(value), |&value| viewed(value)).take(value.ir.op_bound()).last().unwrap_or(value)
}

pub fn may_alias(first: Value, second: Value) -> bool {
    let (first, second) = (buffer_of(first), buffer_of(second));
    let is_fresh = |value: Value| {
        let effects = value.defining_op().and_then(Op::effects).unwrap_or_default();
        effects.iter().any(|effect| effect.kind == EffectKind::Allocate && effect.value == Some(value.id))
    };
    let is_parameter = |value: Value| {
        value.argument_of().and_then(|block| block.parent_op()).is_some_and(|op| op.has(Trait::Function))
    };
    let is_apart = |fresh: Value, other: Value| is_fresh(fresh) && (is_fresh(other) || is_parameter(other));
    first.id == second.id || !(is_apart(first, second) || is_apart(second, first))
}
