//! Folds and patterns of `affine.delinearize_index` and `affine.linearize_index`.
//!
//! Here a basis has an entry for every index; the first is `None` where the op leaves the outer bound out.

use super::compose::{Applied, emit_apply};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{self, Mixed, MixedLists, WithMixedLists};
use crate::ir::{AffineExpr, Attr, Op, OpId, Place, Type, ValueId};
use crate::rewrite::{ConstantValue, Fold, Folded, Folder, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::affine::{DELINEARIZE_INDEX, LINEARIZE_INDEX};
use crate::spec::prelude::*;

type Basis = [Option<Mixed>];

/// The indices that an op splits into or joins, and the size of each.
pub struct Parts {
    pub indices: Vec<ValueId>,
    pub basis: Vec<Option<Mixed>>,
    pub disjoint: bool,
}

impl Parts {
    pub fn of(op: Op) -> Parts {
        let (indices, written) =
            (op.group(field::multi_index).ids().to_vec(), op.mixed(field::dynamic_basis, field::static_basis));
        let unbounded = std::iter::repeat_n(None, indices.len() - written.len());
        Parts {
            basis: unbounded.chain(written.into_iter().map(Some)).collect(),
            indices,
            disjoint: op.flag(field::disjoint),
        }
    }

    /// The sizes of all indices but the first, if they are numbers.
    fn inner_sizes(&self) -> Option<Vec<i64>> {
        self.basis.iter().skip(1).map(|size| size.filter(|size| size.value().is_none()).map(Mixed::stored)).collect()
    }
}

/// A size that is known only at run time may be zero, and a split divides by it.
pub fn has_known_divisors(op: Op) -> bool {
    Parts::of(op).basis.iter().skip(1).flatten().all(|size| size.constant(op.ir) > Some(0))
}

fn written(basis: &Basis) -> Vec<Mixed> {
    basis.iter().flatten().copied().collect()
}

fn delinearize(rewriter: &mut Rewriter, index: ValueId, basis: &Basis) -> Vec<ValueId> {
    let state = rewriter.build(DELINEARIZE_INDEX).operand(index).mixed(field::static_basis, &written(basis));
    let op = rewriter.create(state.results(basis.iter().map(|_| Type::INDEX)));
    rewriter.op(op).results().ids().to_vec()
}

fn linearize(rewriter: &mut Rewriter, indices: &[ValueId], basis: &Basis, disjoint: bool) -> ValueId {
    let state = rewriter.build(LINEARIZE_INDEX).group(indices).mixed(field::static_basis, &written(basis));
    rewriter.emit(state.flag(field::disjoint, disjoint).result(Type::INDEX))
}

/// Puts constant operands of the basis in line. A size that is not positive would make the op invalid.
fn fold_sizes(folder: &mut Folder) -> Folded {
    let old = folder.op().mixed(field::dynamic_basis, field::static_basis);
    let folded = |&size: &Mixed| Some(size.folded(folder.ir)).filter(|size| size.stored() > 0).unwrap_or(size);
    let new = Some(old.iter().map(folded).collect::<Vec<_>>()).filter(|new| *new != old)?;
    folder.ir.set_attr(folder.id, field::static_basis, Attr::i64_array(&mixed::stored(&new)));
    folder.ir.set_group(folder.id, field::dynamic_basis, &mixed::values(&new));
    Some(Fold::InPlace)
}

pub fn fold_delinearize(folder: &mut Folder) -> Folded {
    fold_sizes(folder).or_else(|| {
        let op = folder.op();
        if op.results().len() == 1 {
            return Some(op.operand(0).into());
        }
        let mut rest = folder.constant(0)?.as_i64().filter(|_| op.operands().len() == 1 && !op.results().is_empty())?;
        let mut indices = Vec::new();
        for &size in Parts::of(op).inner_sizes()?.iter().rev() {
            indices.push(rest.rem_euclid(size));
            rest = rest.div_euclid(size);
        }
        indices.push(rest);
        Some(Fold::Each(indices.into_iter().rev().map(|index| Attr::index(index).into()).collect()))
    })
}

pub fn fold_linearize(folder: &mut Folder) -> Folded {
    fold_sizes(folder).or_else(|| {
        let parts = Parts::of(folder.op());
        if let [only] = parts.indices[..] {
            return Some(only.into());
        }
        let sizes = parts.inner_sizes().filter(|_| folder.constants_of(field::dynamic_basis).is_empty())?;
        let mut terms = folder.constants_of(field::multi_index).iter().zip([0].into_iter().chain(sizes));
        let sum =
            terms.try_fold(0i64, |sum, (&index, size)| Some(sum.wrapping_mul(size).wrapping_add(index?.as_i64()?)));
        Some(Attr::index(sum?).into())
    })
}

fn is_unit(rewriter: &Rewriter, size: Option<Mixed>) -> bool {
    size.and_then(|size| size.constant(rewriter.ir)) == Some(1)
}

/// An index of size 1 is zero.
pub fn drop_unit_parts(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (Parts { basis, .. }, whole) = (Parts::of(rewriter.op(op)), rewriter.op(op).operand(0).id);
    let units: Vec<_> = basis.iter().map(|&size| is_unit(rewriter, size)).collect();
    let zero = units.contains(&true).then(|| rewriter.index_constant(0))?;
    let kept: Vec<_> = basis.iter().zip(&units).filter(|&(_, &unit)| !unit).map(|(&size, _)| size).collect();
    let mut others = if kept.is_empty() { Vec::new() } else { delinearize(rewriter, whole, &kept) }.into_iter();
    let indices: Vec<_> = units.iter().map(|&unit| if unit { zero } else { others.next().unwrap_or(zero) }).collect();
    rewriter.replace(op, &indices)
}

/// The disjoint linearization that an op splits up again.
fn disjoint_source(op: Op) -> Option<(OpId, Parts)> {
    op.operand(0)
        .defined_by(LINEARIZE_INDEX)
        .map(|source| (source.id, Parts::of(source)))
        .filter(|(_, parts)| parts.disjoint)
}

/// Splits all but the last `joined_tail` indices of the source by all but the last `split_tail` sizes of the op.
fn redo_heads(rewriter: &mut Rewriter, op: OpId, joined_tail: usize, split_tail: usize) -> Option<Vec<ValueId>> {
    let (split, (source, joined)) = (Parts::of(rewriter.op(op)), disjoint_source(rewriter.op(op))?);
    let head = joined.indices.len() - joined_tail;
    rewriter.loc = rewriter.op(source).loc();
    let whole = linearize(rewriter, &joined.indices[..head], &joined.basis[..head], true);
    rewriter.loc = rewriter.op(op).loc();
    Some(delinearize(rewriter, whole, &split.basis[..split.basis.len() - split_tail]))
}

pub fn cancel_common_tail(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (split, (_, joined)) = (Parts::of(rewriter.op(op)), disjoint_source(rewriter.op(op))?);
    let pairs = split.basis.iter().rev().zip(joined.basis.iter().rev());
    let common =
        Some(pairs.take_while(|(own, other)| own.is_some() && own == other).count()).filter(|&count| count > 0)?;
    if split.basis == joined.basis {
        return rewriter.replace(op, &joined.indices);
    }
    let heads = redo_heads(rewriter, op, common, common)?;
    rewriter.replace(op, &[&heads, &joined.indices[joined.indices.len() - common..]].concat())
}

/// Where the last few sizes multiply to that of the source's last index, that index is split by itself.
pub fn split_off_last_index(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (split, (_, joined)) = (Parts::of(rewriter.op(op)), disjoint_source(rewriter.op(op))?);
    let Mixed::Static(target) = (*joined.basis.last()?)? else { return None };
    let mut products = split.basis.iter().rev().scan(1i64, |product, &size| {
        let Mixed::Static(size) = size? else { return None };
        *product = product.checked_mul(size)?;
        Some(*product)
    });
    let count = 1 + products.position(|product| product == target).filter(|&position| position > 0)?;
    let heads = redo_heads(rewriter, op, 1, count)?;
    let tails = delinearize(rewriter, *joined.indices.last()?, &split.basis[split.basis.len() - count..]);
    rewriter.replace(op, &[heads, tails].concat())
}

pub fn drop_leading_zero(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let Parts { indices, basis, disjoint } = Parts::of(rewriter.op(op));
    let zero = *indices.first().filter(|&&first| rewriter.value(first).constant_int() == Some(0))?;
    let value = if indices.len() == 1 { zero } else { linearize(rewriter, &indices[1..], &basis[1..], disjoint) };
    rewriter.replace(op, &[value])
}

/// An index of size 1 adds nothing if it is known to be zero, or to be in range.
pub fn drop_unit_indices(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let Parts { indices, basis, disjoint } = Parts::of(rewriter.op(op));
    let is_idle =
        |index, size| is_unit(rewriter, size) && (disjoint || rewriter.value(index).constant_int() == Some(0));
    let (kept, basis): (Vec<_>, Vec<_>) =
        indices.iter().copied().zip(basis).filter(|&(index, size)| !is_idle(index, size)).unzip();
    let value = match kept.len() {
        count if count == indices.len() => return None,
        0 => rewriter.index_constant(0),
        _ => linearize(rewriter, &kept, &basis, disjoint),
    };
    rewriter.replace(op, &[value])
}

fn product(rewriter: &mut Rewriter, sizes: &Basis) -> Option<Mixed> {
    let (mut product, mut symbols) = (AffineExpr::constant(1), Vec::new());
    for &size in sizes {
        let factor = size?.constant(rewriter.ir).map(AffineExpr::constant);
        product = product * factor.unwrap_or(AffineExpr::symbol(symbols.len()));
        symbols.extend(size?.value().filter(|_| factor.is_none()));
    }
    let applied = Applied { results: vec![product], dims: Vec::new(), symbols };
    Some(product.as_constant().map_or_else(|| emit_apply(rewriter, &applied).into(), Mixed::Static))
}

/// How many of the indices from `start` on are consecutive results of one split, with the same sizes; and that split.
fn run_at(rewriter: &Rewriter, joined: &Parts, start: usize) -> Option<(usize, OpId, usize)> {
    let index = rewriter.value(joined.indices[start]);
    let (source, first) = (index.defined_by(DELINEARIZE_INDEX)?, index.position());
    let split = Parts::of(source);
    let bound_is_known = first == 0 && (start == 0 || (joined.disjoint && split.basis[0].is_none()));
    let after = |parts: &Parts, at: usize| {
        parts.indices.iter().copied().zip(parts.basis.clone()).skip(at + 1).collect::<Vec<_>>()
    };
    let more =
        after(joined, start).into_iter().zip(after(&split, first)).take_while(|(own, other)| own == other).count();
    (more > 0 && (bound_is_known || split.basis[first] == joined.basis[start])).then_some((more + 1, source.id, first))
}

/// Indices that are split only to be joined again are not split.
pub fn merge_runs(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let joined = Parts::of(rewriter.op(op));
    let (mut indices, mut basis, mut sources) = (Vec::new(), Vec::new(), Vec::<(OpId, Vec<ValueId>)>::new());
    let mut start = 0;
    while start < joined.indices.len() {
        let run = run_at(rewriter, &joined, start).filter(|run| sources.iter().all(|&(source, _)| source != run.1));
        let (length, mut index, mut size) = (run.map_or(1, |run| run.0), joined.indices[start], joined.basis[start]);
        if let Some((_, source, first)) = run {
            let (mut split, sizes) = (Parts::of(rewriter.op(source)), &joined.basis[start..start + length]);
            let results = rewriter.at(Place::Before(source), |rewriter| {
                (index, size) = (rewriter.op(source).operand(0).id, product(rewriter, sizes));
                if length == split.indices.len() {
                    return Vec::new();
                }
                rewriter.go_to(source);
                split.basis.splice(first..first + length, [size]);
                let mut results = delinearize(rewriter, index, &split.basis);
                index = results[first];
                results.splice(first..=first, delinearize(rewriter, index, sizes));
                results
            });
            sources.push((source, results));
        }
        indices.push(index);
        basis.push(size);
        start += length;
    }
    let value = sources.first().map(|_| linearize(rewriter, &indices, &basis, joined.disjoint))?;
    rewriter.replace(op, &[value]);
    sources
        .iter()
        .filter(|(_, results)| !results.is_empty())
        .try_for_each(|(source, results)| rewriter.replace(*source, results))
}
