//! Verifiers of the arith ops.

use crate::dialects::common::cast::expect_compatible;
use crate::ir::{Attr, AttrKind, Op, Result, Type, TypeKind};
use crate::rewrite::ConstantOp;
use crate::spec::prelude::*;
use crate::verify::compatible_shape;

pub fn constant(op: Op) -> Result {
    let (ty, value) = (op.result(0).ty(), op.constant().unwrap_or(Attr::UNIT));
    if ty.is_integer() && !ty.is_signless() {
        return Err(op.error("integer return type must be signless"));
    }
    if !matches!(value.kind(), AttrKind::Integer(..) | AttrKind::Float(..)) && !value.is_elements() {
        return Err(op.error("value must be an integer, float, or elements attribute"));
    }
    if ty.is_scalable() && value.scalar_or_splat().is_none() {
        // The misspelling is MLIR's.
        let message =
            "intializing scalable vectors with elements attribute is not supported unless it's a vector splat";
        return Err(op.error(message));
    }
    Ok(())
}

pub fn same_tensor_dims(op: Op) -> bool {
    let dims = |ty: Type| if ty.is_tensor() { ty.dims() } else { &[] };
    dims(op.operand(0).ty()) == dims(op.result(0).ty())
}

/// Shapes and tensor encodings must agree, and the element types pass a test.
fn cast(op: Op, test: impl Fn(Type, Type) -> bool) -> Result {
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    let same_encoding = match (from.kind(), to.kind()) {
        (TypeKind::Tensor { encoding: from, .. }, TypeKind::Tensor { encoding: to, .. }) => from == to,
        _ => true,
    };
    let same_shape = compatible_shape(from, to);
    expect_compatible(op, same_encoding && same_shape && test(from.element_or_self(), to.element_or_self()))
}

pub fn widening(op: Op) -> Result {
    cast(op, |from, to| from.width() < to.width())
}

pub fn narrowing(op: Op) -> Result {
    cast(op, |from, to| from.width() > to.width())
}

pub fn conversion(op: Op) -> Result {
    cast(op, |_, _| true)
}

pub fn index_cast(op: Op) -> Result {
    cast(op, |from, to| from.is_index() != to.is_index())
}

pub fn bitcast(op: Op) -> Result {
    cast(op, |from, to| from.width() == to.width())
}

pub fn condition_fits(op: Op) -> bool {
    let (condition, result) = (op.operand(0).ty(), op.result(0).ty());
    condition == Type::I1 || (result.is_shaped() && condition.dims() == result.dims())
}

pub fn select(op: Op) -> Result {
    let (condition, result) = (op.operand(0).ty(), op.result(0).ty());
    if condition == Type::I1 {
        return Ok(());
    }
    if !result.is_vector() && !result.is_tensor() {
        return Err(op.error(format_args!("expected condition to be a signless i1, but got '{condition}'")));
    }
    let mask = result.with_element(Type::I1);
    if condition != mask {
        let message = "expected condition type to have the same shape as the result type";
        return Err(op.error(format_args!("{message}, expected '{mask}', but got '{condition}'")));
    }
    Ok(())
}
