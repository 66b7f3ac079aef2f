//! Splitting the loops of a structured op, so that a reshape next to it moves to its other operands.

use rustc_hash::FxHashSet;

use super::producers::private_producer;
use crate::dialects::affine::folded_apply;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{self, Mixed};
use crate::dialects::linalg::build::{Access, Nest, index, indices, named, remake};
use crate::dialects::linalg::{Structured, is_on_tensors};
use crate::dialects::memref::canonicalize::regrouping::{output_shape, regroup};
use crate::dialects::memref::view_types::{Groups, groups};
use crate::dialects::tensor::build::{BuildTensor, collapsed_shape};
use crate::dialects::tensor::shapes::{encoding, is_ranked_tensor, reshaped};
use crate::ir::{AffineExpr, AffineMap, Attr, Op, OpId, Place, Value, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::linalg::{COPY, FILL, TRANSPOSE};
use crate::spec::ops::tensor::COLLAPSE_SHAPE;
use crate::spec::prelude::*;
use crate::verify::Dominance;

/// Consecutive numbers, in groups of these lengths.
pub fn groups_of(lengths: impl IntoIterator<Item = usize>) -> Groups {
    let mut numbers = 0..;
    lengths.into_iter().map(|length| numbers.by_ref().take(length).collect()).collect()
}

fn loops_of(access: Access) -> impl Iterator<Item = usize> {
    access.map.results.iter().filter_map(|result| result.as_dim())
}

/// The op, if its loops can be split as one operand's dimensions are into `shape`. Each operand must be able to follow.
fn splittable(op: Op, operand: usize, groups: &Groups, shape: &[i64]) -> Option<Nest> {
    let nest = (Structured::of(op).is_some() && is_on_tensors(op) && !groups.is_empty()).then(|| Nest::of(op))?;
    let mut sizes = Structured(op).loop_sizes()?;
    let is_plain = nest.accesses().all(|access| access.map.is_projected_permutation(false))
        && op.operands().types().all(|ty| encoding(ty).is_none());
    is_plain.then_some(())?;
    loops_of(nest.accesses().nth(operand)?)
        .zip(collapsed_shape(shape, groups))
        .for_each(|(dim, size)| sizes[dim] = size);
    let follows = |access: Access| {
        let ty = op.ir.type_of(access.value);
        !ty.is_tensor() || loops_of(access).map(|dim| sizes[dim]).eq(ty.dims().iter().copied())
    };
    let all_follow = nest.accesses().all(follows);
    all_follow.then_some(nest)
}

/// A collapse of an input moves to the results.
pub fn expand_consumer(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (input, nest, groups, source) = (0..Structured(op).inputs().len()).find_map(|input| {
        let collapse = private_producer(op, input).filter(|producer| producer.is(COLLAPSE_SHAPE))?;
        let (groups, source) = (groups(collapse), Some(collapse.operand(0)).filter(|it| is_ranked_tensor(it.ty()))?);
        Some((input, splittable(op, input, &groups, source.ty().dims())?, groups, source.id))
    })?;
    let sizes = rewriter.sizes(source);
    let results = split(rewriter, id, &nest, (input, Some(source)), &groups, &sizes)?;
    rewriter.replace(id, &results)
}

/// An expansion of a result moves to the operands.
pub fn expand_producer(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (producer, result, ty) = (private_producer(op, 0)?, op.operand(0).position(), op.result(0).ty());
    let (init, groups, sizes) = (Structured::of(producer)?.inputs().len() + result, groups(op), output_shape(op));
    let nest = splittable(producer, init, &groups, ty.shape().filter(|shape| **shape == mixed::stored(&sizes))?)?;
    let (moved, producer) = (ops_to_move(op.operands().skip(1), producer)?, producer.id);
    moved.into_iter().for_each(|op| rewriter.move_op(op, Place::Before(producer)));
    rewriter.go_to(producer);
    let results = split(rewriter, producer, &nest, (init, None), &groups, &sizes)?;
    let expanded = rewriter.value(results[result]).defined_by(COLLAPSE_SHAPE).map(|collapse| collapse.operand(0).id);
    rewriter.replace(id, &[expanded.unwrap_or(results[result])]);
    rewriter.replace(producer, &results)
}

/// The ops that must move up, in their order, for some values to be there before `target`.
pub fn ops_to_move<'a>(values: impl Iterator<Item = Value<'a>>, target: Op<'a>) -> Option<Vec<OpId>> {
    let (mut pending, mut found, mut dominance) =
        (values.collect::<Vec<_>>(), FxHashSet::default(), Dominance::default());
    while let Some(value) = pending.pop() {
        if !dominance.is_available(value, target) {
            let can_move = |op: &Op| *op != target && op.block() == target.block() && op.region_ids().is_empty();
            let op = value.defining_op().filter(|op| can_move(op) && op.is_effect_free())?;
            if found.insert(op.id) {
                pending.extend(op.operands());
            }
        }
    }
    let later = std::iter::successors(target.next(), |op| op.next()).map(|op| op.id);
    Some(later.filter(|op| found.contains(op)).take(found.len()).collect())
}

/// Makes the op with the loops of one operand split into `sizes`, and gives its results in their old shapes. `given`
/// is that operand in its new shape, where it exists.
fn split(
    rewriter: &mut Rewriter,
    id: OpId,
    nest: &Nest,
    (operand, given): (usize, Option<ValueId>),
    groups: &Groups,
    sizes: &[Mixed],
) -> Option<Vec<ValueId>> {
    let (sources, fused) = (Structured(rewriter.op(id)).loop_sources()?, nest.accesses().nth(operand)?);
    let mut sizes_of = |value| if rewriter.ty(value).is_tensor() { rewriter.sizes(value) } else { Vec::new() };
    let all_sizes: Vec<_> = nest.accesses().map(|access| sizes_of(access.value)).collect();
    let mut parts: Vec<Vec<Mixed>> = sources.iter().map(|&(operand, dim)| vec![all_sizes[operand][dim]]).collect();
    loops_of(fused).zip(groups).for_each(|(dim, group)| parts[dim] = group.iter().map(|&dim| sizes[dim]).collect());
    let new_loops = groups_of(parts.iter().map(Vec::len));
    let groups_for = |access: Access| groups_of(loops_of(access).map(|dim| parts[dim].len()));

    let mut new = nest.clone();
    new.loops = nest.loops.iter().zip(&parts).flat_map(|(&kind, parts)| vec![kind; parts.len()]).collect();
    let count = new.loops.len();
    for (place, access) in new.accesses_mut().enumerate() {
        let (ty, sizes) = (rewriter.ty(access.value), loops_of(*access).flat_map(|dim| parts[dim].clone()));
        let sizes: Vec<_> = sizes.collect();
        access.value = match given.filter(|_| place == operand) {
            Some(given) => given,
            None if !ty.is_tensor() || sizes.len() == ty.rank() => access.value,
            None => {
                let ty = reshaped(ty, &mixed::stored(&sizes));
                rewriter.emit(regroup(rewriter, access.value, &groups_for(*access), Some(&sizes), ty))
            }
        };
        access.map = AffineMap::of_dims(count, loops_of(*access).flat_map(|dim| new_loops[dim].clone()));
    }

    let operands: Vec<_> = new.accesses().map(|access| access.value).collect();
    let op = match rewriter.op(id).kind() {
        FILL | COPY => remake(rewriter, id, &operands),
        TRANSPOSE => {
            let order = (0..count).map(|dim| Some(new.inputs[0].map.result_position(dim)? as i64));
            let order = Attr::i64_array(&order.collect::<Option<Vec<_>>>()?);
            named(rewriter, rewriter.build(TRANSPOSE).attr(field::permutation, order), operands[0], operands[1])?
        }
        _ => rewriter.create_with_regions(new.state(rewriter), id),
    };
    for (old, dim) in indices(rewriter.op(op)).into_iter().filter(|&(_, dim)| new_loops[dim] != [dim]) {
        let joined = rewriter.at(Place::After(old), |rewriter| join_indices(rewriter, &new_loops[dim], &parts[dim]));
        rewriter.replace(old, &[joined]);
    }
    let results = rewriter.op(op).results().id_list().into_iter().zip(&nest.inits).map(|(result, &init)| {
        let ty = rewriter.ty(init.value);
        if rewriter.ty(result) == ty {
            result
        } else {
            rewriter.emit(regroup(rewriter, result, &groups_for(init), None, ty))
        }
    });
    Some(results.collect())
}

/// The position in a loop that was split into these, of these sizes.
fn join_indices(rewriter: &mut Rewriter, loops: &[usize], sizes: &[Mixed]) -> ValueId {
    let inner: Vec<_> = loops[1..].iter().map(|&dim| index(rewriter, dim)).collect();
    let step = AffineMap::new(2, 1, [AffineExpr::dim(0) + AffineExpr::dim(1) * AffineExpr::symbol(0)]);
    let joined = inner.into_iter().zip(&sizes[1..]).fold(index(rewriter, loops[0]).into(), |outer, (inner, &size)| {
        folded_apply(rewriter, step, &[inner.into(), outer, size])
    });
    rewriter.index_value(joined)
}
