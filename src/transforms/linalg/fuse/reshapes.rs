//! Moving expansions up and collapses down, past pads and each other.

use super::expansion::groups_of;
use super::producers::private_producer;
use crate::dialects::common::mixed::{self, Mixed, dynamic_count};
use crate::dialects::memref::canonicalize::regrouping::{output_shape, regroup};
use crate::dialects::memref::view_types::{Groups, groups};
use crate::dialects::tensor::build::{Amounts, BuildTensor, amounts, collapsed_shape, folded_amounts, uniform_value};
use crate::dialects::tensor::shapes::{is_ranked_tensor, reshaped};
use crate::ir::{Op, OpId, Place};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::tensor::{COLLAPSE_SHAPE, PAD};
use crate::verify::Dominance;

/// The amounts of a pad whose dimensions are split into groups. One that is padded must stay whole.
fn split_amounts(pad: Op, groups: &Groups) -> Option<Amounts> {
    let (amounts, _) = (amounts(pad), uniform_value(pad)?);
    let is_unpadded = |dim: usize| amounts.iter().all(|list| list[dim] == 0.into());
    groups.iter().enumerate().all(|(dim, group)| group.len() == 1 || is_unpadded(dim)).then_some(())?;
    Some(
        folded_amounts(pad)
            .map(|list| list.into_iter().zip(groups).flat_map(|(amount, group)| vec![amount; group.len()]).collect()),
    )
}

/// `split`, but for the dimensions that are a group of their own, which come from `whole`.
fn with_lone_dims<T: Copy>(split: &[T], groups: &Groups, whole: &[T]) -> Vec<T> {
    let part = |(group, &whole): (&Vec<usize>, &T)| match group[..] {
        [_] => vec![whole],
        _ => group.iter().map(|&dim| split[dim]).collect(),
    };
    groups.iter().zip(whole).flat_map(part).collect()
}

pub fn pad_before_collapse(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let collapse =
        private_producer(op, 0).filter(|op| op.is(COLLAPSE_SHAPE) && is_ranked_tensor(op.operand(0).ty()))?;
    let (groups, source, ty) =
        (Some(groups(collapse)).filter(|it| !it.is_empty())?, collapse.operand(0), op.result(0).ty());
    let (amounts, shape) = (split_amounts(op, &groups)?, with_lone_dims(source.ty().dims(), &groups, ty.dims()));
    let source = (collapsed_shape(&shape, &groups) == ty.dims()).then_some(source.id)?;
    let padded = rewriter.pad_with_value_of(id, source, &amounts, reshaped(ty, &shape))?;
    rewriter.replace_with(id, regroup(rewriter, padded, &groups, None, ty))
}

pub fn expand_before_pad(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let pad = private_producer(op, 0).filter(|op| op.is(PAD))?;
    let (groups, source, ty) = (Some(groups(op)).filter(|it| !it.is_empty())?, pad.operand(0), op.result(0).ty());
    let (amounts, split) = (split_amounts(pad, &groups)?, output_shape(op));
    let shape = with_lone_dims(ty.shape()?, &groups, source.ty().dims());
    (collapsed_shape(&shape, &groups) == source.ty().dims()).then_some(())?;
    // The expansion stands right after the source, if its sizes are known there.
    let early = source.defining_op().map_or(source.block()?.first_op(), Op::next)?;
    let mut needed = groups.iter().filter(|group| group.len() > 1).flatten().filter_map(|&dim| split[dim].value());
    let is_known = needed.all(|size| Dominance::default().is_available(op.ir.value(size), early));
    let (place, source, pad) = (Place::Before(if is_known { early.id } else { id }), source.id, pad.id);
    let expanded = rewriter.at(place, |rewriter| {
        let sizes = with_lone_dims(&split, &groups, &rewriter.sizes(source));
        rewriter.emit(regroup(rewriter, source, &groups, Some(&sizes), reshaped(ty, &shape)))
    });
    let padded = rewriter.pad_with_value_of(pad, expanded, &amounts, ty)?;
    rewriter.replace(id, &[padded])
}

/// A collapse and an expansion that touch different dimensions change places.
pub fn expand_before_collapse(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let collapse = op.operand(0).defined_by(COLLAPSE_SHAPE)?;
    let (source, ty, expanded_sizes) = (collapse.operand(0), op.result(0).ty(), output_shape(op));
    let pairs: Vec<_> = groups(collapse).into_iter().zip(groups(op)).collect();
    let (from, to) = (source.ty().shape()?, ty.shape().filter(|shape| **shape == mixed::stored(&expanded_sizes))?);
    let are_apart = |(merged, split): &(Vec<usize>, Vec<usize>)| {
        let [before, after] = [(from, merged), (to, split)].map(|(shape, group)| &shape[group[0]..][..group.len()]);
        if before.len() == after.len() {
            before == after && dynamic_count(before) <= 1
        } else {
            before.len().min(after.len()) == 1
        }
    };
    (!pairs.is_empty() && pairs.iter().all(are_apart)).then_some(())?;

    let source = source.id;
    let (source_sizes, mut sizes) = (rewriter.sizes(source), Vec::<Mixed>::new());
    let (mut splits, mut merges) = (Vec::new(), Vec::new());
    for (merged, split) in &pairs {
        let (group, known) =
            if merged.len() > split.len() { (merged, &source_sizes) } else { (split, &expanded_sizes) };
        sizes.extend(group.iter().map(|&dim| known[dim]));
        splits.extend(vec![group.len() / merged.len(); merged.len()]);
        merges.extend(vec![group.len() / split.len(); split.len()]);
    }
    let mut value = source;
    if splits.len() != sizes.len() {
        let between = reshaped(ty, &mixed::stored(&sizes));
        value = rewriter.emit(regroup(rewriter, value, &groups_of(splits), Some(&sizes), between));
    }
    if merges.len() != sizes.len() {
        value = rewriter.emit(regroup(rewriter, value, &groups_of(merges), None, ty));
    }
    rewriter.replace(id, &[value])
}
