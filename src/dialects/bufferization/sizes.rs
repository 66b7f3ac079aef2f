//! The dynamic sizes of a tensor, from the operands of the op that makes it where that is possible.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{self, Mixed};
use crate::dialects::linalg::Structured;
use crate::dialects::tensor::build::BuildTensor;
use crate::dialects::tensor::result_sizes::result_sizes;
use crate::ir::{DYNAMIC, OpId, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::bufferize::Sizes;
use crate::spec::ops::{memref, tensor};
use crate::spec::prelude::*;

type Found = Option<Vec<ValueId>>;

pub fn dynamic_dims(ty: Type) -> impl Iterator<Item = usize> {
    ty.dims().iter().enumerate().filter(|(_, size)| **size == DYNAMIC).map(|(dim, _)| dim)
}

/// A `tensor.dim` or a `memref.dim`.
pub fn query(rewriter: &mut Rewriter, value: ValueId, dim: usize) -> ValueId {
    let kind = if rewriter.ty(value).is_tensor() { tensor::DIM } else { memref::DIM };
    let dim = rewriter.index_constant(dim as i64);
    rewriter.apply_as(kind, &[value, dim], Type::INDEX)
}

/// Asks a value for each size that a type leaves open.
pub fn queried(rewriter: &mut Rewriter, value: ValueId, ty: Type) -> Vec<ValueId> {
    dynamic_dims(ty).map(|dim| query(rewriter, value, dim)).collect()
}

fn open_ones(rewriter: &mut Rewriter, ty: Type, sizes: &[Mixed]) -> Found {
    dynamic_dims(ty).map(|dim| Some(rewriter.index_value(*sizes.get(dim)?))).collect()
}

/// The dynamic sizes of a ranked tensor.
pub fn of(rewriter: &mut Rewriter, tensor: ValueId) -> Vec<ValueId> {
    let ty = rewriter.ty(tensor);
    let stated = from_maker(rewriter, tensor).filter(|sizes| sizes.len() == mixed::dynamic_count(ty.dims()));
    stated.unwrap_or_else(|| queried(rewriter, tensor, ty))
}

fn from_maker(rewriter: &mut Rewriter, tensor: ValueId) -> Found {
    let result = rewriter.value(tensor);
    let (op, ty) = (result.defining_op()?, result.ty());
    match op.def().bufferize.as_ref()?.sizes? {
        Sizes::Given(group) => Some(op.values_of(group).ids().to_vec()),
        Sizes::Like(group) => {
            let like = op.values_of(group).first()?.id;
            let sizes = rewriter.sizes(like);
            open_ones(rewriter, ty, &sizes)
        }
        Sizes::Hook(hook) => {
            let (op, position) = (op.id, result.position());
            hook(rewriter, op, position)
        }
    }
}

pub fn from_operands(rewriter: &mut Rewriter, id: OpId, result: usize) -> Found {
    let result = rewriter.op(id).result(result).id;
    let sizes = result_sizes(rewriter, result)?;
    open_ones(rewriter, rewriter.ty(result), &sizes)
}

/// A size that is the length of a loop comes from the first operand that states it.
pub fn structured(rewriter: &mut Rewriter, id: OpId, result: usize) -> Found {
    let op = Structured::of(rewriter.op(id))?;
    let (operands, first_init, ty) = (op.0.operands().id_list(), op.inputs().len(), op.0.result(result).ty());
    let (map, sources) = (*op.maps().get(first_init + result)?, op.loop_sources()?);
    let sizes: Vec<_> = operands.iter().map(|&operand| rewriter.sizes(operand)).collect();
    let size = |dim: usize| {
        let source = map.results.get(dim)?.as_dim().map(|position| sources[position]);
        let size = match source.filter(|&(operand, _)| operand < first_init) {
            Some((operand, dim)) => sizes[operand].get(dim)?.folded(rewriter.ir),
            None => rewriter.size(operands[first_init + result], dim),
        };
        Some(rewriter.index_value(size))
    };
    dynamic_dims(ty).map(size).collect()
}
