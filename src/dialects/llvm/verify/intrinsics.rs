//! Checks of the few intrinsics whose types depend on each other.

use crate::dialects::llvm::types;
use crate::ir::{Op, Result, Type};
use crate::spec::field;
use crate::spec::prelude::*;

pub fn sincos(op: Op) -> Result {
    let (angle, result) = (op.operand(0).ty(), op.result(0).ty());
    if types::members(result) == Some(&[angle, angle]) {
        return Ok(());
    }
    let expected = "expected result type to be an homogeneous struct with two elements matching the operand type";
    Err(op.error(format!("{expected}, but got '{result}'")))
}

fn check_pointers(op: Op, values: Type, number: usize) -> Result {
    let pointers = op.operand_named(field::ptrs).ty();
    match values.with_element(pointers.element_or_self()) {
        expected if expected == pointers => Ok(()),
        expected => Err(op.error(format!("expected operand #{number} type to be '{expected}'"))),
    }
}

pub fn gather(op: Op) -> Result {
    check_pointers(op, op.result(0).ty(), 1)
}

pub fn scatter(op: Op) -> Result {
    check_pointers(op, op.operand(0).ty(), 2)
}

fn length(vector: Type) -> i64 {
    vector.element_count().unwrap_or(0)
}

pub fn has_small_vectors(op: Op) -> bool {
    let bits = |vector: Type| length(vector).saturating_mul(vector.element_or_self().storage_width().into());
    op.operands().types().chain(op.results().types()).all(|vector| bits(vector) <= 1 << 17)
}

pub fn inserts_fitting_vector(op: Op) -> bool {
    op.operand(0).ty().is_scalable() || !op.operand(1).ty().is_scalable()
}

pub fn extracts_fitting_vector(op: Op) -> bool {
    op.operand(0).ty().is_scalable() || !op.result(0).ty().is_scalable()
}

pub fn doubles_length(op: Op) -> bool {
    let (half, whole) = (op.operand(0).ty(), op.result(0).ty());
    whole == Type::scalable_vector(&[length(half).saturating_mul(2)], half.scalable_dims(), half.element_or_self())
}
