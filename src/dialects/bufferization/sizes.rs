//! The dynamic sizes of a tensor, from the operands of the op that makes it where that is possible.

use crate::dialects::affine::{composed_apply, folded_apply};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{self, Mixed, MixedLists};
use crate::dialects::linalg::Structured;
use crate::dialects::memref::Slice;
use crate::dialects::memref::view_types::{groups, kept};
use crate::dialects::tensor::shapes::{concatenated, dropped_dims};
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, OpId, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::bufferize::Sizes;
use crate::spec::field;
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

fn folded(rewriter: &mut Rewriter, value: ValueId, dim: usize) -> ValueId {
    let kind = if rewriter.ty(value).is_tensor() { tensor::DIM } else { memref::DIM };
    let dim = rewriter.index_constant(dim as i64);
    rewriter.emit_folded(rewriter.build(kind).operands(&[value, dim]).result(Type::INDEX))
}

/// All sizes of a value, as numbers where its type has them.
pub fn all(rewriter: &mut Rewriter, value: ValueId) -> Vec<Mixed> {
    let shape = rewriter.ty(value).dims();
    let size = |(dim, &size): (usize, &i64)| match size {
        DYNAMIC => folded(rewriter, value, dim).into(),
        _ => size.into(),
    };
    shape.iter().enumerate().map(size).collect()
}

fn open_ones(rewriter: &mut Rewriter, ty: Type, sizes: &[Mixed]) -> Found {
    dynamic_dims(ty).map(|dim| Some(rewriter.index_value(*sizes.get(dim)?))).collect()
}

pub fn sum(rewriter: &mut Rewriter, terms: &[Mixed]) -> Mixed {
    let total = (0..terms.len()).map(AffineExpr::dim).fold(AffineExpr::constant(0), |sum, term| sum + term);
    folded_apply(rewriter, AffineMap::new(terms.len(), 0, [total]), terms)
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
            let sizes = all(rewriter, like);
            open_ones(rewriter, ty, &sizes)
        }
        Sizes::Hook(hook) => {
            let (op, position) = (op.id, result.position());
            hook(rewriter, op, position)
        }
    }
}

pub fn slice(rewriter: &mut Rewriter, id: OpId, _: usize) -> Found {
    let op = rewriter.op(id);
    let (sizes, ty) = (Slice::of(op).sizes, op.result(0).ty());
    open_ones(rewriter, ty, &kept(&sizes, &dropped_dims(&mixed::stored(&sizes), ty.dims())?))
}

pub fn expand(rewriter: &mut Rewriter, id: OpId, _: usize) -> Found {
    let op = rewriter.op(id);
    let (sizes, ty) = (op.mixed(field::output_shape, field::static_output_shape), op.result(0).ty());
    open_ones(rewriter, ty, &sizes)
}

pub fn collapse(rewriter: &mut Rewriter, id: OpId, _: usize) -> Found {
    let op = rewriter.op(id);
    let (source, groups, ty) = (op.operand(0).id, groups(op), op.result(0).ty());
    let product = |dim: usize| {
        let factors: Vec<Mixed> = groups.get(dim)?.iter().map(|&dim| folded(rewriter, source, dim).into()).collect();
        let product = (0..factors.len()).map(AffineExpr::symbol).reduce(|product, factor| product * factor)?;
        Some(composed_apply(rewriter, AffineMap::new(0, factors.len(), [product]), &factors))
    };
    dynamic_dims(ty).map(product).collect()
}

/// The low and the high padding of a `tensor.pad`.
pub fn padding(rewriter: &Rewriter, id: OpId) -> [Vec<Mixed>; 2] {
    [(field::low, field::static_low), (field::high, field::static_high)].map(|(group, attr)| {
        rewriter.op(id).mixed(group, attr).into_iter().map(|amount| amount.folded(rewriter.ir)).collect()
    })
}

pub fn pad(rewriter: &mut Rewriter, id: OpId, _: usize) -> Found {
    let op = rewriter.op(id);
    let (source, ty, [low, high]) = (op.operand(0).id, op.result(0).ty(), padding(rewriter, id));
    let padded = |dim: usize| {
        let terms = [folded(rewriter, source, dim).into(), low[dim], high[dim]];
        sum(rewriter, &terms)
    };
    let sizes: Vec<_> = dynamic_dims(ty).map(padded).collect();
    Some(sizes.into_iter().map(|size| rewriter.index_value(size)).collect())
}

pub fn concat(rewriter: &mut Rewriter, id: OpId, _: usize) -> Found {
    let op = rewriter.op(id);
    let (inputs, ty, along) = (op.operands().id_list(), op.result(0).ty(), op.int(field::dim)? as usize);
    let known = concatenated(&op.operands().type_list(), along).ok()?;
    let across = |dim: usize| match known[dim] {
        DYNAMIC => query(rewriter, inputs[0], dim),
        size => rewriter.index_constant(size),
    };
    let mut sizes: Vec<_> = dynamic_dims(ty).filter(|&dim| dim != along).map(across).collect();
    if ty.dims()[along] == DYNAMIC {
        let lengths: Vec<Mixed> = inputs.iter().map(|&input| folded(rewriter, input, along).into()).collect();
        let total = sum(rewriter, &lengths);
        sizes.insert(mixed::dynamic_count(&ty.dims()[..along]), rewriter.index_value(total));
    }
    Some(sizes)
}

/// A size that is the length of a loop comes from the first operand that states it.
pub fn structured(rewriter: &mut Rewriter, id: OpId, result: usize) -> Found {
    let op = Structured::of(rewriter.op(id))?;
    let (operands, first_init, ty) = (op.0.operands().id_list(), op.inputs().len(), op.0.result(result).ty());
    let (map, sources) = (*op.maps().get(first_init + result)?, op.loop_sources()?);
    let sizes: Vec<_> = operands.iter().map(|&operand| all(rewriter, operand)).collect();
    let size = |dim: usize| {
        let source = map.results.get(dim)?.as_dim().map(|position| sources[position]);
        let size = match source.filter(|&(operand, _)| operand < first_init) {
            Some((operand, dim)) => sizes[operand].get(dim)?.folded(rewriter.ir),
            None => folded(rewriter, operands[first_init + result], dim).into(),
        };
        Some(rewriter.index_value(size))
    };
    dynamic_dims(ty).map(size).collect()
}
