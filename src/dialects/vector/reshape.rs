//! The rules of the ops that repeat, reorder or reinterpret a vector's elements.

use super::shape::{Dim, POISON_INDEX, count, dims_of, row_length, vector_of, with_row_length};
use super::{bits_of, ensure};
use crate::ir::{Attr, Op, Result, Type, Value};
use crate::spec::ops::vector::{BROADCAST, SHAPE_CAST, Shuffle, Transpose};
use crate::spec::prelude::*;
use crate::spec::{Inference, field};

/// The first trailing dimension of `source` that cannot be stretched to its partner in `result`.
fn broadcast_mismatch(source: Type, result: Type) -> Option<(Dim, Dim)> {
    let partners = dims_of(result).skip(result.rank().saturating_sub(source.rank()));
    dims_of(source).zip(partners).find(|&(from, to)| from != to && from != Dim::UNIT)
}

pub fn can_broadcast(source: Type, result: Type) -> bool {
    match source.is_vector() {
        true => source.rank() <= result.rank() && broadcast_mismatch(source, result).is_none(),
        false => source == result.element_or_self(),
    }
}

/// What a vector repeats: the source of a broadcast, or of a shape cast that only adds leading ones.
pub fn repeated_source(vector: Value) -> Option<Value> {
    let op = vector.defining_op()?;
    let adds_ones = op.is(SHAPE_CAST) && vector.ty().dims().ends_with(op.operand(0).ty().dims());
    (op.is(BROADCAST) || adds_ones).then(|| op.operand(0))
}

pub fn verify_broadcast(op: Op) -> Result {
    let (source, result) = (op.operand(0).ty(), op.result(0).ty());
    if can_broadcast(source, result) {
        return Ok(());
    }
    ensure!(op, source.is_vector(), "source type is not a vector");
    match broadcast_mismatch(source, result).filter(|_| source.rank() <= result.rank()) {
        Some((from, to)) => Err(op.error(format!("dimension mismatch ({from} vs. {to})"))),
        None => Err(op.error("source rank higher than destination rank")),
    }
}

/// How many rows a shuffle can pick from an operand.
pub fn shuffle_rows(operand: Type) -> i64 {
    operand.dims().first().copied().unwrap_or(1)
}

pub fn shuffled(operand: Type, picks: usize) -> Type {
    let rows = Dim::fixed(picks.max(1) as i64);
    vector_of([rows].into_iter().chain(dims_of(operand).skip(1)), operand.element_or_self())
}

pub fn infer_shuffle(inference: &Inference) -> Result<Vec<Type>, String> {
    let first = inference.operands().types().next().filter(|ty| ty.is_vector());
    let first = first.ok_or("'vector.shuffle' op expected a vector as operand #0")?;
    Ok(vec![shuffled(first, inference.attr(field::mask).and_then(Attr::as_ints).map_or(0, <[i64]>::len))])
}

pub fn verify_shuffle(op: Op) -> Result {
    let (first, second, result) = (op.operand(0).ty(), op.operand(1).ty(), op.result(0).ty());
    ensure!(op, first.rank() == second.rank() && first.rank().max(1) == result.rank(), "rank mismatch");
    let row = |ty: Type| ty.dims().get(1..).unwrap_or_default();
    ensure!(op, row(first) == row(result) && row(second) == row(result), "dimension mismatch");
    let mask = Shuffle(op).mask();
    ensure!(op, !mask.is_empty(), "invalid mask length");
    ensure!(op, mask.len() as i64 == result.dims()[0], "mask length mismatch");
    let rows = shuffle_rows(first).saturating_add(shuffle_rows(second));
    for (pick, number) in mask.iter().zip(1..) {
        ensure!(op, (POISON_INDEX..rows).contains(pick), "mask index #{number} out of range");
    }
    Ok(())
}

pub fn interleaved(operand: Type) -> Option<Type> {
    operand.is_vector().then(|| with_row_length(operand, row_length(operand).saturating_mul(2)))
}

pub fn deinterleaved(source: Type) -> Option<Type> {
    source.is_vector().then(|| with_row_length(source, (row_length(source) / 2).max(1)))
}

pub fn has_even_rows(op: Op) -> bool {
    row_length(op.operand(0).ty()) % 2 == 0
}

/// Whether a transpose moves only dimensions of size 1, and so is a shape cast in effect.
pub fn keeps_element_order(transpose: Op) -> bool {
    let source = transpose.operand(0).ty();
    Transpose(transpose).permutation().iter().filter(|&&from| Dim::of(source, from as usize) != Dim::UNIT).is_sorted()
}

pub fn verify_transpose(op: Op) -> Result {
    let (source, result) = (op.operand(0).ty().dims(), op.result(0).ty().dims());
    let permutation = Transpose(op).permutation();
    ensure!(op, source.len() == result.len(), "vector result rank mismatch: {}", result.len());
    ensure!(op, permutation.len() == result.len(), "transposition length mismatch: {}", permutation.len());
    for (index, &from) in permutation.iter().enumerate() {
        ensure!(op, (0..source.len() as i64).contains(&from), "transposition index out of range: {from}");
        ensure!(op, !permutation[..index].contains(&from), "duplicate position index: {from}");
        ensure!(op, result[index] == source[from as usize], "dimension size mismatch at: {from}");
    }
    Ok(())
}

pub fn verify_shape_cast(op: Op) -> Result {
    let (source, result) = (op.operand(0).ty(), op.result(0).ty());
    ensure!(op, source.element() == result.element(), "has different source and result element types");
    let (from, to) = (count(source), count(result));
    ensure!(op, from == to, "has different number of elements at source ({from}) and result ({to})");
    let [from, to] = [source, result].map(|ty| dims_of(ty).filter(|dim| dim.scalable).count());
    ensure!(op, from == to, "has different number of scalable dims at source ({from}) and result ({to})");
    Ok(())
}

pub fn verify_bitcast(op: Op) -> Result {
    let (source, result) = (op.operand(0).ty(), op.result(0).ty());
    for index in 0..source.rank().saturating_sub(1) {
        ensure!(op, source.dims()[index] == result.dims()[index], "dimension size mismatch at: {index}");
    }
    let row_bits = |ty: Type| bits_of(op, ty.element_or_self()) * row_length(ty) as u128;
    let rows = if source.rank() == 0 { "0-D vector element types" } else { "minor 1-D vectors" };
    ensure!(op, row_bits(source) == row_bits(result), "source/result bitwidth of the {rows} must be equal");
    Ok(())
}

/// The shuffle mask that alternates the elements of two vectors of this type.
pub fn interleaving(operand: Type) -> impl Iterator<Item = i64> {
    (0..count(operand)).flat_map(move |lane| [lane, count(operand).saturating_add(lane)])
}
