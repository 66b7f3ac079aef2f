//! The index dialect.

pub mod canonicalize;
pub mod fold;

use super::common::cast::expect_compatible;
use crate::ir::{Attr, Loc, Op, OpState, Result, Type, Value};
use crate::rewrite::ConstantOp;
use crate::spec::field;
use crate::spec::ops::index::{BOOL_CONSTANT, CONSTANT};
use crate::spec::prelude::*;

pub fn name_constant(op: Op, name: &mut dyn FnMut(Value, &str)) {
    let Some(value) = op.constant() else { return };
    match value.as_bool() {
        Some(truth) => name(op.result(0), if truth { "true" } else { "false" }),
        None => name(op.result(0), &format!("idx{}", value.as_i64().unwrap_or_default())),
    }
}

pub fn verify_cast(op: Op) -> Result {
    expect_compatible(op, op.operand(0).ty().is_index() != op.result(0).ty().is_index())
}

pub fn materialize(value: Attr, ty: Type, loc: Loc) -> Option<OpState> {
    let kind = if ty.is_index() { CONSTANT } else { (ty == Type::I1).then_some(BOOL_CONSTANT)? };
    (value.ty() == Some(ty)).then(|| OpState::new(kind, loc).attr(field::value, value))
}
