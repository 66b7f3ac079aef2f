//! The rules of the ops that read or replace a box of a vector.

use super::ensure;
use super::shape::{Ints, array_ints, count, dims_of, linearize, positions, resized};
use crate::ir::{Attr, Op, Result, Type};
use crate::spec::field;
use crate::spec::prelude::*;

/// The row-major numbers, in `whole`, of the elements of a box. Missing offsets are 0, and missing leading sizes 1.
pub fn numbers_in_box(whole: Type, offsets: Ints, part: Type) -> impl Iterator<Item = i64> {
    let corner = linearize(&offsets, whole.dims());
    let inner = &whole.dims()[whole.rank() - part.rank()..];
    positions(part.dims()).map(move |position| corner + linearize(&position, inner))
}

fn verify_offsets(op: Op, offsets: &[i64], shape: &[i64]) -> Result {
    for (index, (offset, &size)) in offsets.iter().zip(shape).enumerate() {
        ensure!(op, (0..size).contains(offset), "expected offsets dimension {index} to be confined to [0, {size})");
    }
    Ok(())
}

/// The box has unit strides and ends inside the shape.
fn verify_extent(op: Op, offsets: &[i64], sizes: &[i64], sizes_name: &str, shape: &[i64]) -> Result {
    ensure!(
        op,
        array_ints(op, field::strides).iter().all(|&stride| stride == 1),
        "expected strides to be confined to [1, 2)"
    );
    for (index, ((offset, size), &limit)) in offsets.iter().zip(sizes).zip(shape).enumerate() {
        ensure!(
            op,
            *size <= limit - offset,
            "expected sum(offsets, {sizes_name}) dimension {index} to be confined to [1, {})",
            i128::from(limit) + 1
        );
    }
    Ok(())
}

fn verify_whole_scalable_dim(op: Op, index: usize, size: i64, whole: i64) -> Result {
    let expected = "to match the corresponding base size from the input vector";
    ensure!(op, size == whole, "expected size at idx={index} {expected} ({size} vs {whole})");
    Ok(())
}

pub fn verify_extract(op: Op) -> Result {
    let source = op.operand(0).ty();
    let [offsets, sizes, strides] = [field::offsets, field::sizes, field::strides].map(|name| array_ints(op, name));
    let same_length = offsets.len() == sizes.len() && offsets.len() == strides.len();
    ensure!(op, same_length, "expected offsets, sizes and strides attributes of same size");
    ensure!(op, offsets.len() <= source.rank(), "expected offsets attribute of rank no greater than vector rank");
    verify_offsets(op, &offsets, source.dims())?;
    for (index, (size, &limit)) in sizes.iter().zip(source.dims()).enumerate() {
        let end = i128::from(limit) + 1;
        ensure!(op, (1..=limit).contains(size), "expected sizes dimension {index} to be confined to [1, {end})");
    }
    verify_extent(op, &offsets, &sizes, "sizes", source.dims())?;
    let expected = resized(source, &sizes);
    ensure!(op, op.result(0).ty() == expected, "expected result type to be '{expected}'");
    let mut scalable = sizes.iter().zip(dims_of(source)).enumerate().filter(|(_, (_, dim))| dim.scalable);
    scalable.try_for_each(|(index, (&size, dim))| verify_whole_scalable_dim(op, index, size, dim.size))
}

pub fn verify_insert(op: Op) -> Result {
    let (source, dest) = (op.operand(0).ty(), op.operand(1).ty());
    let (offsets, strides) = (array_ints(op, field::offsets), array_ints(op, field::strides));
    ensure!(op, offsets.len() == dest.rank(), "expected offsets of same size as destination vector rank");
    ensure!(op, strides.len() == source.rank(), "expected strides of same size as source vector rank");
    ensure!(op, source.rank() <= dest.rank(), "expected source rank to be no greater than destination rank");
    verify_offsets(op, &offsets, dest.dims())?;
    let leading = dest.rank() - source.rank();
    let sizes: Ints = std::iter::repeat_n(0, leading).chain(source.dims().iter().copied()).collect();
    verify_extent(op, &offsets, &sizes, "source vector shape", dest.dims())?;
    for (index, (part, whole)) in dims_of(source).zip(dims_of(dest).skip(leading)).enumerate() {
        ensure!(op, part.scalable == whole.scalable, "mismatching scalable flags (at source vector idx={index})");
        if part.scalable {
            verify_whole_scalable_dim(op, index, part.size, whole.size)?;
        }
    }
    Ok(())
}

fn starts_at_multiple_of(op: Op, length: i64) -> bool {
    op.attr(field::pos).and_then(Attr::as_u64).is_some_and(|position| position.is_multiple_of(length as u64))
}

pub fn extracts_aligned_run(op: Op) -> bool {
    starts_at_multiple_of(op, count(op.result(0).ty()))
}

pub fn inserts_aligned_run(op: Op) -> bool {
    starts_at_multiple_of(op, count(op.operand(0).ty()))
}
