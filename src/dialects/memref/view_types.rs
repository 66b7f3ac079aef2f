//! The result types of the ops that view a memref in another way.

use crate::dialects::common::strided::{Strided, Strides, dynamic_add, dynamic_mul};
use crate::ir::{AffineMap, Attr, DYNAMIC, Op, OpKind, Type};
use crate::spec::ops::{memref, tensor};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

/// For each dimension of a collapsed shape, the dimensions of the expanded one that it stands for.
pub type Groups = Vec<Vec<usize>>;

/// The ops that regroup and cast a type. Tensors share the folds and most patterns of these with memrefs.
pub struct RegroupingKinds {
    pub expand: OpKind,
    pub collapse: OpKind,
    pub cast: OpKind,
}

impl RegroupingKinds {
    pub fn of(ty: Type) -> RegroupingKinds {
        if ty.is_tensor() {
            RegroupingKinds { expand: tensor::EXPAND_SHAPE, collapse: tensor::COLLAPSE_SHAPE, cast: tensor::CAST }
        } else {
            RegroupingKinds { expand: memref::EXPAND_SHAPE, collapse: memref::COLLAPSE_SHAPE, cast: memref::CAST }
        }
    }
}

/// A negative index comes out too large to be valid.
pub fn groups(op: Op) -> Groups {
    let index = |index: &Attr| index.as_i64().unwrap_or(-1) as usize;
    op.array(field::reassociation)
        .iter()
        .map(|group| group.as_array().unwrap_or_default().iter().map(index).collect())
        .collect()
}

pub fn permutation(op: Op) -> AffineMap<'static> {
    op.attr(field::permutation).and_then(Attr::as_affine_map).unwrap_or_else(|| AffineMap::identity(0))
}

/// The type of a subview that drops no dimension; `None` where the source is not strided.
pub fn subview(source: Type, offsets: &[i64], sizes: &[i64], steps: &[i64]) -> Option<Type> {
    let (strides, start) = source.strides_and_offset()?;
    let offset =
        offsets.iter().zip(&strides).fold(start, |sum, (&at, &stride)| dynamic_add(sum, dynamic_mul(at, stride)));
    let strides: Strides = steps.iter().zip(strides).map(|(&step, stride)| dynamic_mul(step, stride)).collect();
    Some(source.with_shape_and_layout(sizes, Some(Attr::strided(offset, &strides))))
}

/// The entries of a list that are not marked.
pub fn kept<T: Copy>(entries: &[T], dropped: &[bool]) -> Vec<T> {
    entries.iter().zip(dropped).filter(|(_, dropped)| !**dropped).map(|(&entry, _)| entry).collect()
}

/// A strided memref less the marked dimensions.
pub fn without_dims(ty: Type, dropped: &[bool]) -> Option<Type> {
    let (strides, offset) = ty.strides_and_offset()?;
    Some(ty.with_shape_and_layout(&kept(ty.dims(), dropped), Some(Attr::strided(offset, &kept(&strides, dropped)))))
}

/// Which dimensions of `full` a slice with these sizes leaves out of `reduced`. Only those of size 1 can go, and
/// where more have that size than are missing, the strides tell them apart.
pub fn dropped_dims(full: Type, reduced: Type, sizes: &[i64]) -> Option<Vec<bool>> {
    let missing = full.rank().checked_sub(reduced.rank())?;
    let mut dropped: Vec<bool> = sizes.iter().map(|&size| missing > 0 && size == 1).collect();
    let is_complete = |dropped: &[bool]| dropped.iter().filter(|&&dropped| dropped).count() == missing;
    if is_complete(&dropped) {
        return Some(dropped);
    }
    let ((strides, _), (reduced_strides, _)) = (full.strides_and_offset()?, reduced.strides_and_offset()?);
    let count = |strides: &[i64], wanted: i64| strides.iter().filter(|&&stride| stride == wanted).count();
    let mut gone = Vec::new();
    for (dropped, &stride) in dropped.iter_mut().zip(&strides).filter(|(dropped, _)| **dropped) {
        let spare = (count(&strides, stride) - count(&gone, stride)).checked_sub(count(&reduced_strides, stride))?;
        *dropped = spare > 0;
        gone.extend(dropped.then_some(stride));
    }
    is_complete(&dropped).then_some(dropped)
}

/// Which dimensions a `memref.subview` leaves out. [`dropped_dims`] only counts strides, so its answer stands only if it
/// leaves the result's sizes and strides in their order.
pub fn subview_dropped_dims(op: Op) -> Option<Vec<bool>> {
    let (source, result) = (op.operand(0).ty(), op.result(0).ty());
    let [offsets, sizes, steps] = SLICE_LISTS.map(|(_, attr)| op.ints(attr));
    let layout = |ty: Type| Some(ty.dims().iter().copied().zip(ty.strides_and_offset()?.0).collect::<Vec<_>>());
    let (full, wanted) = (layout(subview(source, offsets, sizes, steps)?)?, layout(result)?);
    let in_order = |fits: fn((i64, i64), (i64, i64)) -> bool| {
        let mut rest = wanted.iter().peekable();
        let dropped: Vec<bool> = full.iter().map(|&dim| rest.next_if(|&&next| fits(dim, next)).is_none()).collect();
        (rest.next().is_none() && dropped.iter().zip(sizes).all(|(&dropped, &size)| !dropped || size == 1))
            .then_some(dropped)
    };
    let counted = dropped_dims(source, result, sizes).filter(|dropped| kept(&full, dropped) == wanted);
    counted.or_else(|| in_order(|dim, next| dim == next)).or_else(|| in_order(|dim, next| dim.0 == next.0))
}

/// The operand group and the attribute of each list of a `memref.subview` or `memref.reinterpret_cast`.
pub const SLICE_LISTS: [(FieldName, FieldName); 3] = [
    (field::offsets, field::static_offsets),
    (field::sizes, field::static_sizes),
    (field::strides, field::static_strides),
];

/// What is known to lie outside the shape, as a diagnostic.
pub fn slice_overrun(shape: &[i64], offsets: &[i64], sizes: &[i64], steps: &[i64]) -> Option<String> {
    shape.iter().zip(offsets).zip(sizes).zip(steps).enumerate().find_map(|(dim, (((&bound, &first), &size), &step))| {
        if bound == DYNAMIC || first == DYNAMIC {
            return None;
        }
        if first >= bound {
            return Some(format!("offset {dim} is out-of-bounds: {first} >= {bound}"));
        }
        let last = first.wrapping_add(size.wrapping_sub(1).wrapping_mul(step));
        (size != DYNAMIC && step != DYNAMIC && last >= bound)
            .then(|| format!("slice along dimension {dim} runs out-of-bounds: {last} >= {bound}"))
    })
}

/// The groups must be valid for the two shapes.
pub fn expanded(source: Type, shape: &[i64], groups: &Groups) -> Option<Type> {
    if source.has_identity_layout() {
        return Some(source.with_shape_and_layout(shape, None));
    }
    let (source_strides, offset) = source.strides_and_offset()?;
    let mut strides = vec![1; shape.len()];
    for (group, mut stride) in groups.iter().zip(source_strides) {
        for &dim in group.iter().rev() {
            strides[dim] = stride;
            stride = dynamic_mul(stride, shape[dim]);
        }
    }
    Some(source.with_shape_and_layout(shape, Some(Attr::strided(offset, &strides))))
}

pub fn group_size(shape: &[i64], group: &[usize]) -> i64 {
    group.iter().fold(1, |size, &dim| dynamic_mul(size, shape[dim]))
}

/// The stride of a merged group; `None` where its dimensions are known not to be contiguous. The stride of a
/// dimension of size 1 means nothing.
fn collapsed_stride(shape: &[i64], strides: &[i64], group: &[usize]) -> Option<i64> {
    let outermost = *group.first()?;
    let innermost = group.iter().copied().rfind(|&dim| shape[dim] != 1).unwrap_or(outermost);
    // A dynamic size may turn out to be 1.
    let result = if shape[innermost] == DYNAMIC && innermost != outermost { DYNAMIC } else { strides[innermost] };
    let mut span = result;
    for &dim in group[1..].iter().rev() {
        span = dynamic_mul(span, shape[dim]);
        let outer = strides[dim - 1];
        if shape[dim - 1] != 1 && span != DYNAMIC && outer != DYNAMIC && span != outer {
            return None;
        }
    }
    Some(result)
}

/// The groups must be valid for the two shapes.
pub fn collapsed(source: Type, shape: &[i64], groups: &Groups) -> Option<Type> {
    if source.has_identity_layout() {
        return Some(source.with_shape_and_layout(shape, None));
    }
    let (strides, offset) = source.strides_and_offset()?;
    let strides: Option<Strides> =
        groups.iter().map(|group| collapsed_stride(source.dims(), &strides, group)).collect();
    Some(source.with_shape_and_layout(shape, Some(Attr::strided(offset, &strides?))))
}

/// The map must be a permutation of the source's dimensions.
pub fn transposed(source: Type, permutation: AffineMap) -> Option<Type> {
    let (strides, offset) = source.strides_and_offset()?;
    let permute =
        |list: &[i64]| permutation.results.iter().filter_map(|dim| Some(list[dim.as_dim()?])).collect::<Strides>();
    Some(source.with_shape_and_layout(&permute(source.dims()), Some(Attr::strided(offset, &permute(&strides)))))
}
