//! `bufferization.clone`, as an allocation and a copy.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::bufferization::buffers::cast;
use crate::dialects::bufferization::sizes::dynamic_dims;
use crate::dialects::common::strided::Strided;
use crate::dialects::memref::verify_views::can_cast;
use crate::dialects::scf::control::for_loop;
use crate::dialects::tensor::build::BuildTensor;
use crate::ir::{DYNAMIC, OpId, OpKind, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{arith, memref};
use crate::spec::prelude::*;

pub fn allocate(rewriter: &mut Rewriter, kind: OpKind, sizes: &[ValueId], ty: Type) -> ValueId {
    rewriter.emit(rewriter.build(kind).group(sizes).group(&[]).result(ty))
}

pub fn lower(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (source, ty) = (rewriter.op(id).operand(0).id, rewriter.op(id).result(0).ty());
    let from = rewriter.ty(source);
    (from.element() == ty.element() && crate::verify::compatible_shape(from, ty)).then_some(())?;
    let copy = if ty.is_memref() { ranked(rewriter, source, ty)? } else { unranked(rewriter, source, ty)? };
    rewriter.create(rewriter.build(memref::COPY).operands(&[source, copy]));
    rewriter.replace(id, &[copy])
}

/// Declines a layout that no new buffer has.
fn ranked(rewriter: &mut Rewriter, source: ValueId, ty: Type) -> Option<ValueId> {
    let dense = Some(ty.with_shape_and_layout(ty.dims(), None)).filter(|&dense| dense == ty || can_cast(dense, ty))?;
    let size = |dim| {
        let size = rewriter.size(source, dim);
        rewriter.index_value(size)
    };
    let sizes: Vec<_> = dynamic_dims(ty).map(size).collect();
    let buffer = allocate(rewriter, memref::ALLOC, &sizes, dense);
    Some(cast(rewriter, buffer, ty))
}

fn unranked(rewriter: &mut Rewriter, source: ValueId, ty: Type) -> Option<ValueId> {
    let [zero, one] = [0, 1].map(|value| rewriter.index_constant(value));
    let rank = rewriter.apply_as(memref::RANK, &[source], Type::INDEX);
    let shape = allocate(rewriter, memref::ALLOCA, &[rank], Type::memref(&[DYNAMIC], Type::INDEX, None, None));
    let count = for_loop(rewriter, [zero, rank, one], Some(one), |rewriter, dim, count| {
        let size = rewriter.apply_as(memref::DIM, &[source, dim], Type::INDEX);
        rewriter.create(memref::Store::build(rewriter.loc, size, shape, &[dim]));
        Some(rewriter.apply(arith::MULI, &[count?, size]))
    })?;
    let flat = Type::memref(&[DYNAMIC], ty.element_or_self(), None, ty.memory_space());
    let buffer = allocate(rewriter, memref::ALLOC, &[count], flat);
    Some(rewriter.apply_as(memref::RESHAPE, &[buffer, shape], ty))
}
