//! Folds of the tensor ops.

use super::casts::precise_source;
use crate::dialects::arith::fold::{read_from, source_of};
use crate::dialects::common::cast::unchanged;
use crate::dialects::common::mixed::{Mixed, dynamic_count};
use crate::dialects::memref::fold::all_are;
use crate::dialects::memref::{self, Slice};
use crate::ir::{Attr, DYNAMIC, Op, Type, TypeKind, Value};
use crate::rewrite::{ConstantValue, Fold, Folded, Folder};
use crate::spec::field;
use crate::spec::ops::tensor::*;
use crate::spec::prelude::*;

pub fn cast(folder: &mut Folder) -> Folded {
    unchanged(folder.op())
}

pub fn concat(folder: &mut Folder) -> Folded {
    unchanged(folder.op()).filter(|_| folder.op().operands().len() == 1)
}

/// Whether a dense attribute can hold the constant; it cannot hold poison.
fn is_element(constant: Attr, element: Type) -> bool {
    match element.kind() {
        TypeKind::Complex(_) => constant.as_array().is_some(),
        _ => (element.is_integer_or_index() || element.is_float()) && constant.ty() == Some(element),
    }
}

fn filled_with(ty: Type, value: Attr) -> Folded {
    let is_possible = is_element(value, ty.element_or_self()) && ty.element_count()? > 0;
    is_possible.then(|| Attr::splat(ty, value).into())
}

pub fn splat(folder: &mut Folder) -> Folded {
    filled_with(folder.op().result(0).ty(), folder.constant(0)?)
}

/// For an op that only picks or rearranges the elements of its first operand.
pub fn reshaped_splat(folder: &mut Folder) -> Folded {
    filled_with(folder.op().result(0).ty(), folder.constant(0)?.as_dense()?.splat()?)
}

pub fn from_elements(folder: &mut Folder) -> Folded {
    let ty = folder.op().result(0).ty();
    let element = |constant: &Option<Attr>| constant.filter(|&constant| is_element(constant, ty.element_or_self()));
    let values: Vec<_> = folder.constants().iter().map(element).collect::<Option<_>>()?;
    Some(Attr::dense(ty, values).into())
}

pub fn dim(folder: &mut Folder) -> Folded {
    let source = folder.op().operand(0);
    let (shape, dim) = (source.ty().shape()?, usize::try_from(folder.constant(1)?.as_i64()?).ok()?);
    if *shape.get(dim)? != DYNAMIC {
        return Some(Attr::index(shape[dim]).into());
    }
    let maker = source.defining_op()?;
    match maker.kind() {
        GENERATE => maker.operands().get(dynamic_count(&shape[..dim])).map(Fold::from),
        EXTRACT_SLICE if maker.operand(0).ty().rank() == shape.len() => {
            Slice::of(maker).sizes[dim].value().map(Fold::from)
        }
        _ => read_from(folder, precise_source(source)?.id),
    }
}

/// Whether the lists are sure to hold the same numbers.
pub fn are_equal(op: Op, first: impl Iterator<Item = Mixed>, second: impl Iterator<Item = Mixed>) -> bool {
    first.map(|entry| entry.folded(op.ir)).eq(second.map(|entry| entry.folded(op.ir)))
}

fn indices(op: Op<'_>) -> impl Iterator<Item = Mixed> {
    op.group(field::indices).map(|index| Mixed::from(index.id))
}

pub fn extract(folder: &mut Folder) -> Folded {
    let (op, dense) = (folder.op(), folder.constant(0).and_then(Attr::as_dense));
    let tensor = op.operand(0);
    if let Some(value) = dense.and_then(|dense| dense.splat()) {
        return Some(value.into());
    }
    let numbers: Vec<i64> = indices(op).map(|index| index.constant(op.ir)).collect::<Option<_>>()?;
    if let Some(insert) = tensor.defined_by(INSERT) {
        return are_equal(op, indices(op), indices(insert)).then(|| insert.operand(0).into());
    }
    let position = numbers.into_iter().zip(tensor.ty().dims()).try_fold(0, |position: i64, (index, &size)| {
        position.checked_mul(size)?.checked_add((0..size).contains(&index).then_some(index)?)
    })? as usize;
    match dense {
        Some(dense) => Some(dense.get(position).into()),
        None => tensor.defined_by(FROM_ELEMENTS)?.operands().get(position).map(Fold::from),
    }
}

pub fn insert(folder: &mut Folder) -> Folded {
    (folder.constant(1)?.as_dense()?.splat()? == folder.constant(0)?).then(|| folder.op().operand(1).into())
}

pub fn reshape(folder: &mut Folder) -> Folded {
    if let Some(splat) = reshaped_splat(folder) {
        return Some(splat);
    }
    let op = folder.op();
    let (source, result) = (op.operand(0), op.result(0).ty());
    if let Some(earlier) = source_of(source, RESHAPE) {
        let counts = earlier.ty().element_count().zip(result.element_count());
        return read_from(folder, counts.is_none_or(|(from, to)| from == to).then_some(earlier.id)?);
    }
    let shape = result.shape().filter(|_| source.ty() == result)?;
    let is_own_size = |(size, dim): (Value, usize)| match size.defined_by(DIM) {
        Some(query) => query.operand(0) == source && query.operand(1).constant_int() == Some(dim as i64),
        None => size.constant_int() == Some(shape[dim]),
    };
    let keeps_sizes = |sizes: Op| sizes.operands().zip(0..).all(is_own_size);
    (shape.len() <= 1 || op.operand(1).defined_by(FROM_ELEMENTS).is_some_and(keeps_sizes)).then(|| source.into())
}

pub fn regrouping(folder: &mut Folder) -> Folded {
    let ty = folder.op().result(0).ty();
    let dense = folder.constant(0).and_then(Attr::as_dense);
    match dense.filter(|dense| dense.ty() != ty && dense.ty().element_count() == ty.element_count()) {
        Some(dense) => Some(Attr::dense_from_bytes(ty, dense.data()).into()),
        None => memref::fold::regrouping(folder),
    }
}

pub fn pad(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let shifts = op.ints(field::static_low).iter().any(|&amount| amount != 0 && amount != DYNAMIC);
    unchanged(op).filter(|_| op.result(0).ty().has_static_shape() && !op.flag(field::nofold) && !shifts)
}

/// Whether the window is all of a tensor, and the op's first operand has the type of its result.
fn is_whole(op: Op) -> bool {
    let (slice, ty) = (Slice::of(op), op.result(0).ty());
    op.operand(0).ty() == ty
        && all_are(op, &slice.offsets, 0)
        && all_are(op, &slice.strides, 1)
        && are_equal(op, slice.sizes.iter().copied(), ty.dims().iter().map(|&size| size.into()))
}

fn same_window(op: Op, other: Op) -> bool {
    Slice::of(op) == Slice::of(other)
}

pub fn extract_slice(folder: &mut Folder) -> Folded {
    reshaped_splat(folder).or_else(|| {
        let op = folder.op();
        if is_whole(op) {
            return Some(op.operand(0).into());
        }
        let inserted = op.operand(0).defined_by(INSERT_SLICE).filter(|&insert| same_window(op, insert))?.operand(0);
        (inserted.ty() == op.result(0).ty()).then(|| inserted.into())
    })
}

pub fn insert_slice(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let (source, dest) = (op.operand(0), op.operand(1));
    if is_whole(op) {
        return Some(source.into());
    }
    let is_overwritten = |earlier: &Op| earlier.operand(0).ty() == source.ty() && same_window(op, *earlier);
    if let Some(original) = dest.defined_by(INSERT_SLICE).filter(is_overwritten).map(|earlier| earlier.operand(1).id) {
        folder.ir.set_operand(folder.id, 1, original);
        return Some(Fold::InPlace);
    }
    let puts_back =
        source.defined_by(EXTRACT_SLICE).is_some_and(|read| read.operand(0) == dest && same_window(op, read));
    (puts_back || Slice::of(op).sizes.iter().any(|size| size.constant(op.ir) == Some(0))).then(|| dest.into())
}
