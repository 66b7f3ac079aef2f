//! Where a position in a subview, an expansion or a collapse lies in its source.

use crate::dialects::affine::folded_apply;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{Mixed, MixedLists, WithMixedLists};
use crate::dialects::memref::Slice;
use crate::dialects::memref::view_types::{self, Groups};
use crate::ir::{AffineExpr, AffineMap, Op, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::ops::{affine, memref};
use crate::spec::prelude::*;
use crate::transforms::expand_strided_metadata::extract;

pub enum View {
    /// With the dimensions that it drops.
    Slice(Slice, Vec<bool>),
    /// With its sizes.
    Expansion(Groups, Vec<Mixed>),
    Collapse(Groups),
}

/// The dimension of the source along which one of a view runs.
#[derive(Clone, Copy)]
pub struct Along {
    pub dim: usize,
    /// The two are not just parts of each other, so they end at the same place.
    pub is_whole: bool,
}

impl View {
    pub fn of(op: Op) -> Option<View> {
        // A basis cannot hold a size of zero.
        let has_elements = || !op.operand(0).ty().dims().contains(&0) && !op.result(0).ty().dims().contains(&0);
        match op.kind() {
            memref::SUBVIEW => Some(View::Slice(Slice::of(op), view_types::subview_dropped_dims(op)?)),
            memref::EXPAND_SHAPE if has_elements() => {
                Some(View::Expansion(view_types::groups(op), op.mixed(field::output_shape, field::static_output_shape)))
            }
            memref::COLLAPSE_SHAPE if has_elements() => Some(View::Collapse(view_types::groups(op))),
            _ => None,
        }
    }

    /// `None` unless a step along the dimension is one step in the source.
    pub fn along(&self, dim: usize) -> Option<Along> {
        match self {
            View::Slice(slice, dropped) => {
                let dim = (0..dropped.len()).filter(|&dim| !dropped[dim]).nth(dim)?;
                (slice.strides[dim] == Mixed::Static(1)).then_some(Along { dim, is_whole: true })
            }
            View::Expansion(groups, _) => {
                let dim = groups.iter().position(|group| group.last() == Some(&dim))?;
                Some(Along { dim, is_whole: groups[dim].len() == 1 })
            }
            View::Collapse(groups) => Some(Along { dim: *groups.get(dim)?.last()?, is_whole: groups[dim].len() == 1 }),
        }
    }

    /// `is_inside` promises that each index is less than its size.
    pub fn resolve(
        &self,
        rewriter: &mut Rewriter,
        source: ValueId,
        indices: &[ValueId],
        is_inside: bool,
    ) -> Vec<ValueId> {
        match self {
            View::Slice(slice, dropped) => {
                in_sliced(rewriter, slice, dropped, &indices.iter().map(|&index| index.into()).collect::<Vec<_>>())
            }
            View::Expansion(groups, sizes) => {
                let join = |group: &Vec<usize>| match group[..] {
                    [only] => indices[only],
                    _ => {
                        let (parts, basis): (Vec<_>, Vec<_>) =
                            group.iter().map(|&dim| (indices[dim], sizes[dim])).unzip();
                        let state =
                            rewriter.build(affine::LINEARIZE_INDEX).group(&parts).mixed(field::static_basis, &basis);
                        rewriter.emit(state.flag(field::disjoint, is_inside).result(Type::INDEX))
                    }
                };
                groups.iter().map(join).collect()
            }
            View::Collapse(groups) if groups.is_empty() => {
                (0..rewriter.ty(source).rank()).map(|_| rewriter.index_constant(0)).collect()
            }
            View::Collapse(groups) => {
                let sizes = extract(rewriter, source).1.sizes;
                let split = |(group, &index): (&Vec<usize>, &ValueId)| {
                    if group.len() == 1 {
                        return vec![index];
                    }
                    let basis: Vec<_> = group.iter().map(|&dim| sizes[dim]).collect();
                    let state =
                        rewriter.build(affine::DELINEARIZE_INDEX).operand(index).mixed(field::static_basis, &basis);
                    let op = rewriter.create(state.results(group.iter().map(|_| Type::INDEX)));
                    rewriter.op(op).results().ids().to_vec()
                };
                groups.iter().zip(indices).flat_map(split).collect()
            }
        }
    }
}

/// `offset + index * stride` for each dimension of the source of a subview.
pub fn in_sliced(rewriter: &mut Rewriter, slice: &Slice, dropped: &[bool], indices: &[Mixed]) -> Vec<ValueId> {
    let [offset, index, stride] = [0, 1, 2].map(AffineExpr::symbol);
    let (map, mut indices) = (AffineMap::new(0, 3, [offset + index * stride]), indices.iter().copied());
    let resolve = |(dim, &is_dropped): (usize, &bool)| {
        let index = if is_dropped { None } else { indices.next() };
        let sum = folded_apply(rewriter, map, &[slice.offsets[dim], index.unwrap_or(0.into()), slice.strides[dim]]);
        rewriter.index_value(sum)
    };
    dropped.iter().enumerate().map(resolve).collect()
}
