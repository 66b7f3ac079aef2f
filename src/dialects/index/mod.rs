//! The index dialect.

pub mod fold;

use super::common::cast::expect_compatible;
use crate::ir::{Op, Result, Value};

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
