//! Patterns of `expand_shape` and `collapse_shape`. Those that compose two of them serve tensors too.

use super::replace_through_cast;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{self, Mixed, MixedLists, WithMixedLists, dynamic_count};
use crate::dialects::common::strided::Strided;
use crate::dialects::memref::fold::more_static_source;
use crate::dialects::memref::view_types::{self, Groups, RegroupingKinds, group_size, groups};
use crate::ir::{Attr, DYNAMIC, Op, OpId, OpKind, OpState, Type, Value, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::arith;
use crate::spec::prelude::*;

fn kinds(op: Op) -> RegroupingKinds {
    RegroupingKinds::of(op.result(0).ty())
}

pub fn output_shape(op: Op) -> Vec<Mixed> {
    op.mixed(field::output_shape, field::static_output_shape)
}

/// An expansion to these sizes, or without them a collapse.
pub fn regroup(rewriter: &Rewriter, source: ValueId, groups: &Groups, sizes: Option<&[Mixed]>, ty: Type) -> OpState {
    let group = |group: &Vec<usize>| Attr::array(&group.iter().map(|&dim| Attr::i64(dim as i64)).collect::<Vec<_>>());
    let groups = Attr::array(&groups.iter().map(group).collect::<Vec<_>>());
    let state = |kind| rewriter.build(kind).operand(source).attr(field::reassociation, groups).result(ty);
    let RegroupingKinds { expand, collapse, .. } = RegroupingKinds::of(ty);
    sizes.map_or_else(|| state(collapse), |sizes| state(expand).mixed(field::static_output_shape, sizes))
}

/// The op of this kind that makes the operand, if no layout is involved.
fn contiguous_producer(op: Op<'_>, kind: OpKind) -> Option<Op<'_>> {
    let inner = op.operand(0).defined_by(kind)?;
    [inner.operand(0), op.operand(0), op.result(0)]
        .iter()
        .all(|value| value.ty().has_identity_layout())
        .then_some(inner)
}

/// Two expansions, or two collapses, are one.
pub fn merge_alike(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let inner = contiguous_producer(op, op.kind())?;
    let (coarse, fine) =
        if op.is(kinds(op).expand) { (groups(inner), groups(op)) } else { (groups(op), groups(inner)) };
    if coarse.len() == fine.len() {
        return None;
    }
    let merged = coarse.iter().map(|group| group.iter().flat_map(|&dim| fine[dim].iter().copied()).collect()).collect();
    let sizes = op.is(kinds(op).expand).then(|| output_shape(op));
    rewriter.replace_with(id, regroup(rewriter, inner.operand(0).id, &merged, sizes.as_deref(), op.result(0).ty()))
}

/// Groups of the `fine` groups that make up the `coarse` ones, where no fine group straddles two.
fn nesting(fine: &Groups, coarse: &Groups) -> Option<Groups> {
    let mut start = 0;
    let nest = |group: &Vec<usize>| {
        let end = 1 + fine.iter().position(|part| part.last() == group.last())?;
        Some((std::mem::replace(&mut start, end)..end).collect())
    };
    coarse.iter().map(nest).collect()
}

/// The product of the sizes in a group.
fn product(rewriter: &mut Rewriter, sizes: &[Mixed], group: &[usize]) -> Mixed {
    let factors: Vec<_> = group.iter().map(|&dim| sizes[dim].folded(rewriter.ir)).collect();
    let known = factors
        .iter()
        .filter(|factor| factor.value().is_none())
        .fold(1, |known: i64, factor| known.wrapping_mul(factor.stored()));
    let Some(unknown) = mixed::values(&factors).into_iter().reduce(|lhs, rhs| rewriter.apply(arith::MULI, &[lhs, rhs]))
    else {
        return known.into();
    };
    if known == 1 {
        return unknown.into();
    }
    let known = rewriter.index_constant(known);
    rewriter.apply(arith::MULI, &[unknown, known]).into()
}

pub fn collapse_expanded(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let expansion = contiguous_producer(op, kinds(op).expand)?;
    let (source, from) = (expansion.operand(0).id, expansion.operand(0).ty());
    let to = Some(op.result(0).ty()).filter(|&to| to != from)?;
    let (expanded, collapsed, sizes) = (groups(expansion), groups(op), output_shape(expansion));
    let state = if from.rank() > to.rank() {
        regroup(rewriter, source, &nesting(&expanded, &collapsed)?, None, to)
    } else if from.rank() < to.rank() {
        let nested = nesting(&collapsed, &expanded)?;
        let sizes: Vec<_> = collapsed.iter().map(|group| product(rewriter, &sizes, group)).collect();
        regroup(rewriter, source, &nested, Some(&sizes), to)
    } else {
        nesting(&collapsed, &expanded)?;
        rewriter.build(kinds(op).cast).operand(source).result(to)
    };
    rewriter.replace_with(id, state)
}

/// How to group the dimensions of `fine` so that they give `coarse`, which has fewer. A dimension of size 1 between
/// two groups joins the later one.
fn find_groups(fine: &[i64], coarse: &[i64]) -> Option<Groups> {
    let Some((&size, rest)) = coarse.split_first() else {
        return fine.iter().all(|&size| size == 1).then(Vec::new);
    };
    let ends = if rest.is_empty() { fine.len()..=fine.len() } else { 1..=fine.len().checked_sub(rest.len())? };
    let end = ends.into_iter().find(|&end| {
        let group: Vec<_> = (0..end).collect();
        group_size(fine, &group) == size
            && (size != DYNAMIC || rest.is_empty() || dynamic_count(&fine[end..]) >= dynamic_count(rest))
    });
    // Two dynamic sizes in a row could divide the dimensions between them in more than one way.
    let mut end = end.filter(|_| size != DYNAMIC || dynamic_count(rest) == 0 || rest[0] != DYNAMIC)?;
    let later = loop {
        match find_groups(&fine[end..], rest) {
            Some(later) => break later,
            None if size == DYNAMIC && dynamic_count(rest) == 0 && end + rest.len() < fine.len() => end += 1,
            None => return None,
        }
    };
    let later = later.into_iter().map(|group| group.into_iter().map(|dim| dim + end).collect());
    Some(std::iter::once((0..end).collect()).chain(later).collect())
}

/// The groups that take `fine` to `coarse`, given how each collapses to one shape.
fn groups_between(fine: &[i64], fine_groups: &Groups, coarse: &[i64], coarse_groups: &Groups) -> Option<Groups> {
    if fine_groups.is_empty() {
        return find_groups(fine, coarse);
    }
    let mut all = Groups::new();
    for (fine_group, coarse_group) in fine_groups.iter().zip(coarse_groups) {
        let part = |shape: &[i64], group: &[usize]| group.iter().map(|&dim| shape[dim]).collect::<Vec<_>>();
        let (fine, coarse) = (part(fine, fine_group), part(coarse, coarse_group));
        if fine.len() < coarse.len() || dynamic_count(&fine).min(dynamic_count(&coarse)) >= 2 {
            return None;
        }
        let local = match fine.len() == coarse.len() {
            true => (fine == coarse).then(|| (0..fine.len()).map(|dim| vec![dim]).collect())?,
            false => find_groups(&fine, &coarse)?,
        };
        all.extend(local.into_iter().map(|group| group.into_iter().map(|dim| fine_group[dim]).collect()));
    }
    Some(all)
}

pub fn expand_collapsed(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let collapse = contiguous_producer(op, kinds(op).collapse)?;
    let (source, to) = (collapse.operand(0), op.result(0).ty());
    let from = Some(source.ty().dims()).filter(|from| from.len() != to.rank())?;
    let state = if from.len() > to.rank() {
        regroup(rewriter, source.id, &groups_between(from, &groups(collapse), to.dims(), &groups(op))?, None, to)
    } else {
        let between = groups_between(to.dims(), &groups(op), from, &groups(collapse))?;
        regroup(rewriter, source.id, &between, Some(&output_shape(op)), to)
    };
    rewriter.replace_with(id, state)
}

/// `precise_source` looks through a cast that only forgets, and `collapsed` gives the type of a collapse.
pub fn collapse_before_cast(
    rewriter: &mut Rewriter,
    id: OpId,
    precise_source: fn(Value) -> Option<Value>,
    collapsed: fn(Type, &Groups) -> Option<Type>,
) -> Matched {
    let op = rewriter.op(id);
    let (source, groups, stated) = (precise_source(op.operand(0))?, groups(op), op.result(0).ty());
    let (source, ty, cast) = (source.id, collapsed(source.ty(), &groups)?, kinds(op).cast);
    if ty != stated {
        let collapse = rewriter.emit(regroup(rewriter, source, &groups, None, ty));
        return rewriter.replace_with(id, rewriter.build(cast).operand(collapse).result(stated));
    }
    rewriter.modify(id, |ir| ir.set_operand(id, 0, source));
    Some(())
}

/// Applies where the constant sizes make static exactly the groups that the cast's source has static.
pub fn expand_before_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, groups) = (more_static_source(op.operand(0))?, groups(op));
    let fold = |size: Mixed| size.constant(op.ir).filter(|&size| size >= 0).map_or(size, Mixed::Static);
    let sizes: Vec<_> = output_shape(op).into_iter().map(fold).collect();
    let shape = mixed::stored(&sizes);
    let fits = |(group, &size): (&Vec<usize>, &i64)| match group.iter().any(|&dim| shape[dim] == DYNAMIC) {
        true => size == DYNAMIC,
        false => size == group_size(&shape, group),
    };
    let ty = groups
        .iter()
        .zip(source.ty().dims())
        .all(fits)
        .then(|| view_types::expanded(source.ty(), &shape, &groups))??;
    replace_through_cast(rewriter, id, regroup(rewriter, source.id, &groups, Some(&sizes), ty))
}
