//! The sizes of a tensor in terms of the operands of the op that makes it.

use super::build::{BuildTensor, folded_amounts};
use super::casts::updated_operand;
use super::shapes::{concatenated, dropped_dims};
use crate::dialects::affine::{composed_apply, folded_apply};
use crate::dialects::common::mixed::{Mixed, dynamic_count};
use crate::dialects::memref::Slice;
use crate::dialects::memref::canonicalize::regrouping::output_shape;
use crate::dialects::memref::view_types::{groups, kept};
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::ops::bufferization::ALLOC_TENSOR;
use crate::spec::ops::tensor::*;
use crate::spec::prelude::*;

pub fn sum(rewriter: &mut Rewriter, terms: &[Mixed]) -> Mixed {
    let total = (0..terms.len()).map(AffineExpr::dim).reduce(|sum, term| sum + term);
    folded_apply(rewriter, AffineMap::new(terms.len(), 0, total), terms)
}

/// `None`, with nothing made, for an op that does not tell.
pub fn result_size(rewriter: &mut Rewriter, tensor: ValueId, dim: usize) -> Option<Mixed> {
    let value = rewriter.value(tensor);
    let (op, shape) = (value.defining_op()?, value.ty().shape()?);
    if *shape.get(dim)? != DYNAMIC {
        return Some(shape[dim].into());
    }
    let (operands, place) = (op.operands().id_list(), dynamic_count(&shape[..dim]));
    Some(match op.kind() {
        ALLOC_TENSOR if let Some(copy) = op.optional(field::copy).map(|copy| copy.id) => rewriter.size(copy, dim),
        EMPTY | GENERATE | ALLOC_TENSOR => (*operands.get(place)?).into(),
        SPLAT => (*operands.get(place + 1)?).into(),
        EXPAND_SHAPE => *output_shape(op).get(dim)?,
        EXTRACT_SLICE => *kept(&Slice::of(op).sizes, &dropped_dims(op.ints(field::static_sizes), shape)?).get(dim)?,
        COLLAPSE_SHAPE => {
            let group = groups(op).into_iter().nth(dim).filter(|_| op.operand(0).ty().shape().is_some())?;
            let sizes: Vec<_> = group.iter().map(|&dim| rewriter.size(operands[0], dim)).collect();
            let product = (0..sizes.len()).map(AffineExpr::symbol).reduce(|product, size| product * size);
            composed_apply(rewriter, AffineMap::new(0, sizes.len(), product), &sizes).into()
        }
        PAD => {
            let [low, high] = folded_amounts(op);
            let size = rewriter.size(operands[0], dim);
            sum(rewriter, &[size, low[dim], high[dim]])
        }
        CONCAT => {
            let along = op.int(field::dim)? as usize;
            match concatenated(&op.operands().type_list(), along).ok()?[dim] {
                DYNAMIC if dim == along => {
                    let sizes: Vec<_> = operands.iter().map(|&input| rewriter.size(input, dim)).collect();
                    sum(rewriter, &sizes)
                }
                DYNAMIC => rewriter.size(operands[0], dim),
                size => size.into(),
            }
        }
        _ => {
            let updated = operands[updated_operand(value)?];
            rewriter.size(updated, dim)
        }
    })
}

pub fn result_sizes(rewriter: &mut Rewriter, tensor: ValueId) -> Option<Vec<Mixed>> {
    let rank = rewriter.ty(tensor).shape()?.len();
    // As in MLIR, the length of a concatenation is made last.
    let last = rewriter.value(tensor).defined_by(CONCAT).and_then(|op| op.int(field::dim)).map(|dim| dim as usize);
    let mut sizes = vec![Mixed::Static(0); rank];
    for dim in (0..rank).filter(|&dim| Some(dim) != last).chain(last) {
        sizes[dim] = result_size(rewriter, tensor, dim)?;
    }
    Some(sizes)
}
