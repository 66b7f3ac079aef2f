//! Patterns of the ops that use a filled tensor.

use super::replace_with_named;
use crate::dialects::affine::folded_apply;
use crate::dialects::common::mixed::Mixed;
use crate::dialects::linalg::build::fill;
use crate::dialects::memref::Slice;
use crate::dialects::tensor::build::{BuildTensor, folded_amounts, uniform_value};
use crate::dialects::tensor::casts::cast_to;
use crate::dialects::tensor::result_sizes::result_sizes;
use crate::ir::{AffineExpr, AffineMap, Op, OpId, Value, ValueId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::linalg::{COPY, FILL, PACK};
use crate::spec::ops::tensor::{INSERT_SLICE, PAD};
use crate::spec::prelude::*;

/// The value in each element.
fn filling(tensor: Value<'_>) -> Option<Value<'_>> {
    Some(tensor.defined_by(FILL)?.operand(0)).filter(|value| tensor.ty().element() == Some(value.ty()))
}

fn are_same(first: Value, second: Value) -> bool {
    first == second || (first.constant().is_some() && first.constant() == second.constant())
}

/// Moving the elements of a filled tensor is filling the destination.
pub fn fill_directly(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (value, init) = (op.operand(0).defined_by(FILL)?.operand(0), op.operands().get(1)?);
    if op.is(PACK) {
        let is_value = |padding| are_same(value, padding);
        (op.optional(field::padding_value).is_none_or(is_value) && init.has_one_use()).then_some(())?;
    }
    let (value, init) = (init.ty().element() == Some(value.ty())).then_some((value.id, init.id))?;
    replace_with_named(rewriter, id, rewriter.build(FILL), value, init)
}

pub fn skip_overwritten_fill(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (input, init) = (op.operand(0).id, op.operands().get(1)?.defined_by(FILL)?.operand(1).id);
    let state = rewriter.build(COPY).attr(field::cast, op.attr(field::cast));
    replace_with_named(rewriter, id, state, input, init)
}

pub fn extract(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let value = filling(rewriter.op(id).operand(0))?.id;
    rewriter.replace(id, &[value])
}

/// Applies an op to the inits of the fills that make its first `count` operands, and fills its result.
fn fill_afterwards(rewriter: &mut Rewriter, id: OpId, count: usize) -> Matched {
    let op = rewriter.op(id);
    let (value, mut state) = (filling(op.operands().first()?)?, rewriter.ir.state_of(id));
    for (operand, tensor) in state.operands.iter_mut().zip(op.operands()).take(count) {
        are_same(filling(tensor)?, value).then_some(())?;
        *operand = tensor.defining_op()?.operand(1).id;
    }
    state.attributes.clear();
    let value = op.result(0).ty().shape().map(|_| value.id)?;
    let init = rewriter.emit(state);
    replace_with_named(rewriter, id, rewriter.build(FILL), value, init)
}

pub fn regroup(rewriter: &mut Rewriter, id: OpId) -> Matched {
    fill_afterwards(rewriter, id, 1)
}

pub fn concat(rewriter: &mut Rewriter, id: OpId) -> Matched {
    fill_afterwards(rewriter, id, usize::MAX)
}

pub fn pad(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let value = filling(op.operand(0)).filter(|&value| uniform_value(op) == Some(value))?.id;
    let (padded, ty) = (op.result(0).id, op.result(0).ty());
    let sizes = result_sizes(rewriter, padded)?;
    sizes.iter().all(|size| size.value().is_some() || size.stored() >= 0).then_some(())?;
    let empty = rewriter.empty(&sizes, ty);
    let filled = fill(rewriter, value, empty)?;
    let filled = cast_to(rewriter, filled, ty);
    rewriter.replace(id, &[filled])
}

/// Whether the numbers in two windows show that they share no element.
fn are_apart(first: &Slice, second: &Slice) -> bool {
    let span = |slice: &Slice, dim: usize| match [slice.offsets[dim], slice.sizes[dim], slice.strides[dim]] {
        [Mixed::Static(start), Mixed::Static(size), Mixed::Static(step)] => {
            let last = start.checked_add((size - 1).checked_mul(step)?)?;
            Some((start.min(last), start.max(last)))
        }
        _ => None,
    };
    (0..first.sizes.len())
        .any(|dim| span(first, dim).zip(span(second, dim)).is_some_and(|(a, b)| a.1 < b.0 || b.1 < a.0))
}

/// What a window of the destination holds, if it comes from a fill and no insertion since has touched it.
fn filling_of_window(insert: Op<'_>) -> Option<Value<'_>> {
    let (window, mut last) = (Slice::of(insert), insert);
    // Ops in a graph region may form a cycle.
    let precedes = |earlier: Op, later: Op| earlier.block() != later.block() || earlier.is_before(later);
    while let Some(earlier) = last.operand(1).defined_by(INSERT_SLICE) {
        let keeps_rank = earlier.operand(0).ty().rank() == window.sizes.len();
        (keeps_rank && precedes(earlier, last) && are_apart(&window, &Slice::of(earlier))).then_some(())?;
        last = earlier;
    }
    filling(last.operand(1))
}

/// Padding need not be inserted where the same value stands already.
pub fn insert_without_padding(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let pad = op.operand(0).defined_by(PAD).filter(|_| op.operand(0).ty().rank() == op.operand(1).ty().rank())?;
    (uniform_value(pad)? == filling_of_window(op)?).then_some(())?;
    let ([low, high], mut window) = (folded_amounts(pad), Slice::of(op));
    low.iter().chain(&high).all(|amount| amount.constant(op.ir).is_none_or(|amount| amount >= 0)).then_some(())?;
    let (source, dest): (ValueId, _) = (pad.operand(0).id, op.operand(1).id);
    let [amount, offset, step] = [0, 1, 2].map(AffineExpr::symbol);
    let start = AffineMap::new(0, 3, [amount * step + offset]);
    for ((offset, &step), amount) in window.offsets.iter_mut().zip(&window.strides).zip(low) {
        *offset = folded_apply(rewriter, start, &[amount, *offset, step]);
    }
    window.sizes = rewriter.sizes(source);
    window.fits(rewriter.ty(dest)).then_some(())?;
    let state = window.add_to(rewriter.build(INSERT_SLICE).operands(&[source, dest]));
    rewriter.replace_with(id, state.result(rewriter.ty(dest)))
}
