//! What the tensor ops become on buffers, and the layouts of their views.

use super::build::{BuildTensor, folded_amounts};
use super::result_sizes::sum;
use super::shapes::dropped_dims;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::bufferization::buffers::{self, Buffers, contiguous};
use crate::dialects::bufferization::sizes;
use crate::dialects::common::mixed::{self, Mixed};
use crate::dialects::common::strided::{Strided, dynamic_mul};
use crate::dialects::memref::Slice;
use crate::dialects::memref::canonicalize::regrouping::regroup;
use crate::dialects::memref::fold::all_are;
use crate::dialects::memref::view_types::{self, groups};
use crate::ir::{AffineExpr, AffineMap, Attr, DYNAMIC, MlirFault, Op, OpId, Place, Result, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::ops::{affine, bufferization, linalg, memref, tensor};
use crate::spec::prelude::*;
use crate::spec::{EffectKind, field};

/// Whether an insertion of a slice leaves nothing of this operand.
pub fn is_overwritten(op: Op, position: usize) -> bool {
    if position != 1 {
        return false;
    }
    let (slice, shape) = (Slice::of(op), op.operand(1).ty().dims());
    // MLIR takes it that the threads of a forall insert all of a shared output between them.
    let is_trusted = op.results().is_empty() && op.ir.settings.keeps(MlirFault::WholeBuffers);
    let spans = |(size, &whole): (&Mixed, &i64)| whole != DYNAMIC && size.constant(op.ir) == Some(whole);
    is_trusted
        || (all_are(op, &slice.offsets, 0)
            && all_are(op, &slice.strides, 1)
            && slice.sizes.iter().zip(shape).all(spans))
}

fn window_type(slice: &Slice, whole: Type, part: Type) -> Option<Type> {
    slice.subview_type(whole, &dropped_dims(&mixed::stored(&slice.sizes), part.dims())?)
}

pub fn slice_type(op: Op, source: Type) -> Option<Type> {
    window_type(&Slice::of(op), source, op.result(0).ty())
}

pub fn expanded_type(op: Op, source: Type) -> Option<Type> {
    view_types::expanded(source, op.result(0).ty().shape()?, &groups(op))
}

pub fn reshaped_type(op: Op, source: Type) -> Option<Type> {
    Some(contiguous(op.result(0).ty(), source.memory_space()))
}

/// The type of a collapsed view, if the layout shows that the merged dimensions lie together.
fn collapsed_view(op: Op, source: Type) -> Option<Type> {
    let groups = groups(op);
    let ty = view_types::collapsed(source, op.result(0).ty().shape()?, &groups)?;
    let (strides, merged) = (source.strides_and_offset()?.0, ty.strides_and_offset()?.0);
    let is_known = |(group, mut span): (&Vec<usize>, i64)| {
        group[1..].iter().rev().all(|&dim| {
            span = dynamic_mul(span, source.dims()[dim]);
            span != DYNAMIC && strides[dim - 1] != DYNAMIC
        })
    };
    (source.has_identity_layout() || groups.iter().zip(merged).all(is_known)).then_some(ty)
}

pub fn collapsed_type(op: Op, source: Type) -> Option<Type> {
    collapsed_view(op, source).or_else(|| reshaped_type(op, source))
}

/// The buffer of a tensor that is about to get one with the identity layout.
fn contiguous_buffer(rewriter: &mut Rewriter, tensor: ValueId, space: Option<Attr>) -> ValueId {
    rewriter.apply_as(bufferization::TO_BUFFER, &[tensor], contiguous(rewriter.ty(tensor), space))
}

fn contiguous_copy(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId, buffer: ValueId) -> Result<ValueId> {
    let (source, space) = (rewriter.op(id).operand(0).id, rewriter.ty(buffer).memory_space());
    let copy = buffers.new_tensor(rewriter, source, true)?;
    Ok(contiguous_buffer(rewriter, copy, space))
}

pub fn collapse_shape(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let mut source = buffers.operand(rewriter, id, 0)?;
    if collapsed_view(rewriter.op(id), rewriter.ty(source)).is_none() {
        source = contiguous_copy(rewriter, buffers, id, source)?;
    }
    let op = rewriter.op(id);
    let view = rewriter.emit(regroup(rewriter, source, &groups(op), None, buffers.type_of(op.result(0))?));
    buffers::replace(rewriter, id, &[view])
}

pub fn reshape(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let mut operands = buffers.operands(rewriter, id)?;
    if !rewriter.ty(operands[0]).has_identity_layout() {
        operands[0] = contiguous_copy(rewriter, buffers, id, operands[0])?;
    }
    let ty = buffers.type_of(rewriter.op(id).result(0))?;
    let view = rewriter.apply_as(memref::RESHAPE, &operands, ty);
    buffers::replace(rewriter, id, &[view])
}

fn subview(rewriter: &mut Rewriter, id: OpId, whole: ValueId, slice: &Slice, part: Type) -> Result<ValueId> {
    let ty = window_type(slice, rewriter.ty(whole), part);
    let ty = ty.ok_or_else(|| rewriter.op(id).error("needs a buffer with a strided layout"))?;
    Ok(rewriter.emit(slice.add_to(rewriter.build(memref::SUBVIEW).operand(whole)).result(ty)))
}

pub fn insert_slice(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let (slice, part) = (Slice::of(rewriter.op(id)), rewriter.op(id).operand(0).ty());
    let whole = buffers.operand(rewriter, id, 1)?;
    let window = subview(rewriter, id, whole, &slice, part)?;
    let source = buffers.operand(rewriter, id, 0)?;
    buffers::copy(rewriter, source, window);
    buffers::replace(rewriter, id, &[whole])
}

pub fn parallel_insert_slice(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let op = rewriter.op(id);
    let (slice, part) = (Slice::of(op), op.operand(0).ty());
    let end = op.parent().map_or(id, |end| end.id);
    rewriter.set_place(Place::Before(end));
    let (source, whole) = (buffers.operand(rewriter, id, 0)?, buffers.operand(rewriter, id, 1)?);
    let window = subview(rewriter, id, whole, &slice, part)?;
    buffers::copy(rewriter, source, window);
    // The source must live until it is copied.
    let frees = |user: &Op| user.effects().is_some_and(|all| all.iter().any(|it| it.kind == EffectKind::Free));
    let block = rewriter.op(end).block();
    let release = rewriter.value(source).users().find(|user| user.block() == block && frees(user)).map(|op| op.id);
    if let Some(release) = release {
        rewriter.move_op(release, Place::Before(end));
    }
    buffers::replace(rewriter, id, &[])
}

pub fn empty(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    if rewriter.op(id).is_unused() {
        rewriter.erase(id);
        return Ok(());
    }
    let tensor = new_result(rewriter, buffers, id)?;
    rewriter.replace(id, &[tensor]);
    Ok(())
}

/// A tensor like the op's result, with no contents yet.
fn new_result(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result<ValueId> {
    let result = rewriter.op(id).result(0).id;
    buffers.new_tensor(rewriter, result, false)
}

/// The same with its buffer.
fn new_buffer(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result<ValueId> {
    let space = buffers.type_of(rewriter.op(id).result(0))?.memory_space();
    let tensor = new_result(rewriter, buffers, id)?;
    Ok(contiguous_buffer(rewriter, tensor, space))
}

pub fn from_elements(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let buffer = new_buffer(rewriter, buffers, id)?;
    let (elements, shape) = (rewriter.op(id).operands().id_list(), rewriter.ty(buffer).dims());
    let longest = shape.iter().copied().max().filter(|_| !elements.is_empty()).unwrap_or(0);
    let numbers: Vec<_> = (0..longest).map(|number| rewriter.index_constant(number)).collect();
    for (mut rest, element) in elements.into_iter().enumerate() {
        let mut indices = vec![element; shape.len()];
        for (index, &size) in indices.iter_mut().zip(shape).rev() {
            (*index, rest) = (numbers[rest % size as usize], rest / size as usize);
        }
        rewriter.create(rewriter.build(memref::STORE).operands(&[element, buffer]).group(&indices));
    }
    buffers::replace(rewriter, id, &[buffer])
}

/// A `linalg.map` that sets each element of a new tensor like the op's result to what `element` makes.
fn tabulate(
    rewriter: &mut Rewriter,
    buffers: &mut Buffers,
    id: OpId,
    element: impl FnOnce(&mut Rewriter) -> ValueId,
) -> Result<ValueId> {
    let tensor = new_result(rewriter, buffers, id)?;
    let (ty, region) = (rewriter.ty(tensor), rewriter.ir.new_region());
    let table = rewriter.emit(rewriter.build(linalg::MAP).group(&[]).operand(tensor).result(ty).region(region));
    rewriter.at(rewriter.place(), |rewriter| {
        rewriter.create_block(region, None, &[ty.element_or_self()]);
        let value = element(rewriter);
        rewriter.create(rewriter.build(linalg::YIELD).group(&[value]));
    });
    Ok(table)
}

/// The same with the op's body, which takes the indices.
fn tabulate_body(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result<ValueId> {
    let op = rewriter.op(id);
    let body = op.body().and_then(|body| Some((body.id, body.arguments().len(), body.terminator()?.id)));
    let (body, rank, end) = body.ok_or_else(|| op.error("has no body"))?;
    tabulate(rewriter, buffers, id, |rewriter| {
        let index = |dim| rewriter.emit(linalg::Index::build(rewriter.loc, dim).result(Type::INDEX));
        let indices: Vec<_> = (0..rank as i64).map(index).collect();
        rewriter.inline_block(body, rewriter.place(), &indices);
        let element = rewriter.op(end).operand(0).id;
        rewriter.loc = rewriter.op(end).loc();
        rewriter.erase(end);
        element
    })
}

pub fn splat(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let value = rewriter.op(id).operand(0).id;
    let table = tabulate(rewriter, buffers, id, |_| value)?;
    rewriter.replace(id, &[table]);
    Ok(())
}

pub fn generate(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let table = tabulate_body(rewriter, buffers, id)?;
    rewriter.replace(id, &[table]);
    Ok(())
}

pub fn pad(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let op = rewriter.op(id);
    let (source, ty, [low, high]) = (op.operand(0).id, op.result(0).ty(), folded_amounts(op));
    // Nothing uses these sums, but MLIR's output has them.
    let sum = AffineMap::new(0, 3, [AffineExpr::symbol(0) + AffineExpr::symbol(1) + AffineExpr::symbol(2)]).to_attr();
    for dim in sizes::dynamic_dims(ty) {
        let terms =
            [sizes::query(rewriter, source, dim), rewriter.index_value(low[dim]), rewriter.index_value(high[dim])];
        rewriter.create(rewriter.build(affine::APPLY).attr(field::map, sum).group(&terms).result(Type::INDEX));
    }
    let table = tabulate_body(rewriter, buffers, id)?;
    let slice = Slice { offsets: low, sizes: rewriter.sizes(source), strides: vec![1.into(); ty.rank()] };
    rewriter.replace_with(id, slice.add_to(rewriter.build(tensor::INSERT_SLICE).operands(&[source, table])).result(ty));
    Ok(())
}

pub fn concat(rewriter: &mut Rewriter, buffers: &mut Buffers, id: OpId) -> Result {
    let whole = new_buffer(rewriter, buffers, id)?;
    let (ty, along) = (rewriter.ty(whole), tensor::Concat(rewriter.op(id)).dim() as usize);
    let size = |rewriter: &mut Rewriter, buffer: ValueId, dim: usize| match rewriter.ty(buffer).dims()[dim] {
        DYNAMIC => Mixed::from(sizes::query(rewriter, buffer, dim)),
        size => size.into(),
    };
    let sizes = (0..ty.rank()).map(|dim| size(rewriter, whole, dim)).collect();
    let mut slice = Slice { offsets: vec![0.into(); ty.rank()], sizes, strides: vec![1.into(); ty.rank()] };
    for position in 0..rewriter.op(id).operands().len() {
        let part = buffers.operand(rewriter, id, position)?;
        slice.sizes[along] = size(rewriter, part, along);
        let shape = Type::tensor(&mixed::stored(&slice.sizes), ty.element_or_self());
        let window = subview(rewriter, id, whole, &slice, shape)?;
        buffers::copy(rewriter, part, window);
        slice.offsets[along] = sum(rewriter, &[slice.offsets[along], slice.sizes[along]]);
    }
    buffers::replace(rewriter, id, &[whole])
}
