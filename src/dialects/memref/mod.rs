//! The memref dialect.

pub mod canonicalize;
pub mod dma;
pub mod fold;
pub mod indexed;
pub mod slice;
pub mod syntax;
pub mod verify;
pub mod verify_views;
pub mod view_types;

pub use slice::Slice;

use crate::dialects::common::strided::Strided;
use crate::ir::{Op, Result, Type};
use crate::rewrite::ConstantValue;
use crate::spec::Inference;

pub fn dim_is_in_bounds(op: Op) -> bool {
    let source = op.operand(0).ty();
    source.is_memref() && op.operand(1).constant_int().is_some_and(|index| index < source.rank() as i64)
}

pub fn infer_metadata(op: &Inference) -> Result<Vec<Type>, String> {
    let source = op.operands().types().next().filter(|ty| ty.is_memref()).ok_or_else(String::new)?;
    let mut types = vec![Type::INDEX; 2 + 2 * source.rank()];
    types[0] = source.with_shape_and_layout(&[], None);
    Ok(types)
}

pub fn infer_distinct_objects(op: &Inference) -> Result<Vec<Type>, String> {
    Ok(op.operands().types().collect())
}
