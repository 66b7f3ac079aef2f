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

use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::strided::Strided;
use crate::ir::{DYNAMIC, Op, Result, Type, ValueId};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::{Inference, ops};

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

/// The size of a ranked memref's dimension, as a constant if its type knows it.
pub fn size_of(rewriter: &mut Rewriter, memref: ValueId, dim: usize) -> ValueId {
    let size = rewriter.ty(memref).dims()[dim];
    if size != DYNAMIC {
        return rewriter.index_constant(size);
    }
    let which = rewriter.index_constant(dim as i64);
    rewriter.apply_as(ops::memref::DIM, &[memref, which], Type::INDEX)
}

/// What it takes to allocate another of the same shape.
pub fn dynamic_sizes_of(rewriter: &mut Rewriter, memref: ValueId) -> Vec<ValueId> {
    let dims = rewriter.ty(memref).dims();
    (0..dims.len()).filter(|&dim| dims[dim] == DYNAMIC).map(|dim| size_of(rewriter, memref, dim)).collect()
}
