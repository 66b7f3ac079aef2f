//! Folds of the transfers.

use smallvec::SmallVec;

use crate::dialects::arith::fold::read_from;
use crate::dialects::memref::fold::skip_casts;
use crate::dialects::tensor::casts::precise_source;
use crate::dialects::vector::constants::uniform_mask;
use crate::dialects::vector::transfer::{Transfer, in_bounds_attr};
use crate::ir::{DYNAMIC, Value};
use crate::rewrite::{ConstantValue, Fold, Folded, Folder, MOST_LOOKS};
use crate::spec::field;
use crate::spec::ops::vector::{TRANSFER_READ, TRANSFER_WRITE};
use crate::spec::prelude::*;

pub fn read(folder: &mut Folder) -> Folded {
    let folded = written_earlier(Transfer::of(folder.op())).map(Fold::from).or_else(|| simplify(folder));
    folded.or_else(|| read_from(folder, precise_source(folder.op().operand(0))?.id))
}

pub fn write(folder: &mut Folder) -> Folded {
    read_earlier(Transfer::of(folder.op())).map(Fold::from).or_else(|| simplify(folder))
}

fn simplify(folder: &mut Folder) -> Folded {
    let transfer = Transfer::of(folder.op());
    let proven = proven_in_bounds(transfer);
    if !transfer.in_bounds().eq(proven.iter().copied()) {
        folder.ir.set_attr(folder.id, field::in_bounds, in_bounds_attr(proven));
    } else if transfer.mask.and_then(uniform_mask) == Some(true) {
        folder.ir.set_group(folder.id, field::mask, &[]);
    } else {
        return skip_casts(folder);
    }
    Some(Fold::InPlace)
}

fn proven_in_bounds(transfer: Transfer) -> SmallVec<[bool; 6]> {
    let fits = |along: usize, length: i64| {
        let end = transfer.indices.at(along).constant_int()?.checked_add(length)?;
        Some(transfer.base.ty().dims()[along]).filter(|&size| size != DYNAMIC).map(|size| end <= size)
    };
    let dims = transfer.map.results.iter().zip(transfer.vector.ty().dims()).zip(transfer.in_bounds());
    let moving = dims.map(|((result, &length), known)| Some(known || fits(result.as_dim()?, length) == Some(true)));
    // A dimension that repeats stays in bounds once all others do.
    let all_inside = moving.clone().all(|inside| inside != Some(false));
    moving.map(|inside| inside.unwrap_or(all_inside)).collect()
}

/// The vector that a write left in the tensor where `read` looks.
fn written_earlier(read: Transfer) -> Option<Value> {
    let mut base = read.base;
    for _ in 0..MOST_LOOKS {
        let write = Transfer::of(base.defined_by(TRANSFER_WRITE)?);
        if write.is_in_bounds() && write.has_same_place(read) && masks_make_no_difference(write, read) {
            return Some(write.vector);
        }
        base = write.is_apart_from(read).then_some(write.base)?;
    }
    None
}

/// Lanes that a read masks off are padded, which does no harm where the same value was written everywhere.
fn masks_make_no_difference(write: Transfer, read: Transfer) -> bool {
    let splat = || write.vector.constant()?.as_dense()?.splat();
    let pads_with_splat =
        || splat().is_some_and(|splat| read.op.operand_named(field::padding).constant() == Some(splat));
    match read.mask {
        None => write.mask.is_none(),
        Some(mask) => write.mask.is_none_or(|own| own == mask) && pads_with_splat(),
    }
}

/// The tensor that `write` recreates by putting back what was read from it.
fn read_earlier(write: Transfer) -> Option<Value> {
    let read = Transfer::of(write.vector.defined_by(TRANSFER_READ)?);
    let tensor = Some(write.base.ty()).filter(|&ty| ty.is_tensor() && ty == read.base.ty())?;
    let is_whole = |transfer: Transfer| {
        !transfer.map.results.is_empty()
            && transfer.map.is_minor_identity()
            && transfer.is_in_bounds()
            && transfer.vector.ty().dims() == tensor.dims()
            && transfer.indices.clone().all(|index| index.constant_int() == Some(0))
    };
    let in_place = read.base == write.base && write.has_same_place(read);
    let is_unmasked = read.mask.is_none() && write.mask.is_none();
    (is_unmasked && (in_place || (is_whole(read) && is_whole(write)))).then_some(read.base)
}
