//! Where inlining may put affine ops, and what it may put in their bodies.

use super::mapped;
use super::scope::Scope;
use crate::ir::{Op, Value};
use crate::spec::ops::affine::{APPLY, LOAD, STORE, VECTOR_LOAD, VECTOR_STORE};
use crate::spec::prelude::*;
use crate::spec::{Trait, ops};

pub fn can_move(_: Op, call: Op) -> bool {
    call.parent().is_some_and(|parent| parent.dialect() == "affine" || parent.has(Trait::AffineScope))
}

/// Whether an op from the top level of a function is fit for the body of the affine op around `call`.
pub fn can_host(op: Op, call: Op) -> bool {
    if op.effects().is_some_and(|effects| effects.is_empty()) {
        return true;
    }
    if !matches!(op.kind(), APPLY | LOAD | STORE | VECTOR_LOAD | VECTOR_STORE) {
        return false;
    }
    let (subscripts, scope) = (mapped(op), Scope::around(call));
    let stays_valid = |(position, value): (usize, Value)| match value.defining_op() {
        Some(source) => source.has(Trait::Constant) || matches!(source.kind(), ops::memref::DIM | ops::tensor::DIM),
        None => call.as_call().and_then(|call| call.arguments.get(value.position())).is_some_and(|argument| {
            if position < subscripts.map.dims { scope.admits_dim(argument) } else { scope.admits_symbol(argument) }
        }),
    };
    subscripts.operands.enumerate().all(stays_valid)
}
