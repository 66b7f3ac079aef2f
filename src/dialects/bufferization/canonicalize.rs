//! Folds and canonicalization patterns of the bufferization ops.

use super::dealloc;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::arith::fold::source_of;
use crate::dialects::common::mixed;
use crate::dialects::common::strided::Strided;
use crate::dialects::memref::verify_views::can_cast;
use crate::dialects::tensor::casts::{more_static_sizes, replace_through_cast};
use crate::dialects::tensor::shapes::reshaped;
use crate::ir::{DYNAMIC, Op, OpId, Type, Value, ValueId};
use crate::rewrite::{Folded, Folder, Matched, Pattern, Rewriter};
use crate::spec::ops::bufferization::*;
use crate::spec::ops::{memref, tensor};
use crate::spec::prelude::*;
use crate::spec::{EffectKind, field};

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[ALLOC_TENSOR], state_constant_sizes),
    Pattern::on(&[CLONE], skip_clone),
    Pattern::on(&[DEALLOC], dealloc::merge_repeated_buffers),
    Pattern::on(&[DEALLOC], dealloc::merge_repeated_retained),
    Pattern::on(&[DEALLOC], dealloc::erase_if_empty),
    Pattern::on(&[DEALLOC], dealloc::drop_never_freed),
    Pattern::on(&[DEALLOC], dealloc::free_allocation_directly),
    Pattern::on(&[DEALLOC], dealloc::drop_unused_allocations),
    Pattern::on(&[memref::DIM, tensor::DIM], dim_of_source),
    Pattern::on(&[memref::LOAD], load_from_tensor),
    Pattern::on(&[TO_BUFFER], buffer_before_cast),
    Pattern::on(&[TO_BUFFER], reuse_buffer),
];

/// Any op between the two could have written to the buffer.
pub fn fold_to_tensor(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let tensor = op.operand(0).defined_by(TO_BUFFER).filter(|inverse| inverse.next() == Some(op))?.operand(0);
    (tensor.ty() == op.result(0).ty()).then(|| tensor.into())
}

pub fn fold_to_buffer(folder: &mut Folder) -> Folded {
    let op = folder.op();
    source_of(op.operand(0), TO_TENSOR).filter(|buffer| buffer.ty() == op.result(0).ty()).map(Into::into)
}

fn state_constant_sizes(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|op| op.optional(field::copy).is_none())?;
    let sizes = more_static_sizes(op, op.group(field::dynamic_sizes))?;
    let state = rewriter.build(ALLOC_TENSOR).group(&mixed::values(&sizes)).group(&[]);
    let state = state.group(op.group(field::size_hint).ids()).attr(field::memory_space, op.attr(field::memory_space));
    replace_through_cast(rewriter, id, state.result(reshaped(op.result(0).ty(), &mixed::stored(&sizes))))
}

fn dim_of_source(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (conversion, query) = if op.is(tensor::DIM) { (TO_TENSOR, memref::DIM) } else { (TO_BUFFER, tensor::DIM) };
    let operands = [source_of(op.operand(0), conversion)?.id, op.operand(1).id];
    rewriter.replace_with(id, rewriter.build(query).operands(&operands).result(Type::INDEX))
}

/// The buffer holds the tensor only as long as nothing writes to it.
fn load_from_tensor(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (buffer, conversion) = (op.operand(0), op.operand(0).defined_by(TO_BUFFER)?);
    let only_reads = |user: Op| matches!(user.kind(), memref::LOAD | memref::DIM | memref::RANK | TO_TENSOR);
    let is_intact = conversion.flag(field::read_only) || buffer.users().all(only_reads);
    let state = rewriter.build(tensor::EXTRACT).operand(is_intact.then_some(conversion.operand(0).id)?);
    rewriter.replace_with(id, state.group(op.group(field::indices).ids()).result(op.result(0).ty()))
}

fn cast_buffer(rewriter: &mut Rewriter, buffer: ValueId, ty: Type) -> ValueId {
    if rewriter.ty(buffer) == ty { buffer } else { rewriter.apply_as(memref::CAST, &[buffer], ty) }
}

fn buffer_before_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, to) = (source_of(op.operand(0), tensor::CAST)?, op.result(0).ty());
    let ty = Some(to.with_shape_and_layout(source.ty().shape()?, to.layout())).filter(|&ty| can_cast(ty, to))?;
    let state = rewriter.build(TO_BUFFER).operand(source.id).flag(field::read_only, op.flag(field::read_only));
    let buffer = rewriter.emit(state.result(ty));
    let buffer = cast_buffer(rewriter, buffer, to);
    rewriter.replace(id, &[buffer])
}

/// Whether a cast promises no stride or offset that the source leaves open.
fn keeps_layout(from: Type, to: Type) -> bool {
    from.strides_and_offset().zip(to.strides_and_offset()).is_some_and(|((strides, offset), (wanted, start))| {
        strides.into_iter().zip(wanted).chain([(offset, start)]).all(|(from, to)| from != DYNAMIC || to == DYNAMIC)
    })
}

/// The buffer of a tensor that was read from a buffer is that one, or a copy of it under the other layout.
fn reuse_buffer(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, to) = (source_of(op.operand(0), TO_TENSOR)?, op.result(0).ty());
    let (source, from) = (source.id, source.ty());
    if can_cast(from, to) && keeps_layout(from, to) {
        let buffer = cast_buffer(rewriter, source, to);
        return rewriter.replace(id, &[buffer]);
    }
    // An allocation would need a value for each symbol of the layout.
    if !to.is_memref()
        || from.memory_space() != to.memory_space()
        || (to.layout().is_some() && to.layout_map().symbols > 0)
    {
        return None;
    }
    let mut sizes = Vec::new();
    for (_, dim) in to.dims().iter().zip(0..).filter(|(size, _)| **size == DYNAMIC) {
        let dim = rewriter.index_constant(dim);
        sizes.push(rewriter.apply_as(memref::DIM, &[source, dim], Type::INDEX));
    }
    let copy = rewriter.emit(rewriter.build(memref::ALLOC).group(&sizes).group(&[]).result(to));
    rewriter.create(rewriter.build(memref::COPY).operands(&[source, copy]));
    rewriter.replace(id, &[copy])
}

fn frees(op: Op, test: impl Fn(Option<ValueId>) -> bool) -> bool {
    op.effects()
        .is_some_and(|effects| effects.iter().any(|effect| effect.kind == EffectKind::Free && test(effect.value)))
}

/// The op that frees a buffer, if there is one; `None` if there are several.
fn release_of(buffer: Value<'_>) -> Option<Option<Op<'_>>> {
    let mut releases = buffer.users().filter(|&user| frees(user, |freed| freed == Some(buffer.id)));
    Some(releases.next()).filter(|_| releases.next().is_none())
}

/// A clone and its source can be one buffer if either is the next thing in the block to be freed.
fn skip_clone(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, ty) = (op.operand(0), op.result(0).ty());
    (source.ty() == ty || can_cast(source.ty(), ty)).then_some(())?;
    // Views in a graph region may form a cycle, which stepping only backwards leaves.
    let viewed = |view: &Value<'_>| {
        let maker = rewriter.value(view.id).defining_op()?;
        let is_earlier = |earlier: Op| earlier.block() != maker.block() || earlier.is_before(maker);
        maker.viewed().filter(|viewed| viewed.defining_op().is_none_or(is_earlier))
    };
    let allocation = std::iter::successors(Some(source), viewed).last()?;
    let releases = [release_of(op.result(0))?, release_of(allocation)?];
    let here = releases.map(|release| release.filter(|release| release.block() == op.block()));
    let redundant = here[0].xor(here[1]).filter(|release| release.results().is_empty())?;
    let next_release = std::iter::successors(op.next(), |op| op.next()).find(|&op| frees(op, |_| true))?;
    let (source, redundant) = (source.id, (next_release == redundant).then_some(redundant.id)?);
    let source = cast_buffer(rewriter, source, ty);
    rewriter.replace(id, &[source]);
    rewriter.erase(redundant)
}
