//! Folds of the strided slices.

use crate::dialects::vector::constants::picked;
use crate::dialects::vector::shape::{Ints, array_ints, int_array};
use crate::dialects::vector::slice::numbers_in_box;
use crate::ir::{Op, ValueId};
use crate::rewrite::{Fold, Folded, Folder, MOST_LOOKS};
use crate::spec::field;
use crate::spec::ops::vector::INSERT_STRIDED_SLICE;
use crate::spec::prelude::*;

pub fn insert(folder: &mut Folder) -> Folded {
    let op = folder.op();
    (op.operand(0).ty() == op.operand(1).ty()).then(|| op.operand(0).into())
}

pub fn extract(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let (source, result) = (op.operand(0), op.result(0).ty());
    if source.ty() == result {
        return Some(source.into());
    }
    if let Some((part, offsets)) = inside_inserted_slice(op) {
        folder.ir.set_operand(folder.id, 0, part);
        folder.ir.set_attr(folder.id, field::offsets, int_array(&offsets));
        return Some(Fold::InPlace);
    }
    let numbers = numbers_in_box(source.ty(), array_ints(op, field::offsets), result);
    Some(picked(folder.constant(0)?.as_dense()?, numbers, result).into())
}

/// The slice, inserted earlier, that holds all that is extracted, and the offsets into it.
fn inside_inserted_slice(op: Op) -> Option<(ValueId, Ints)> {
    let (mut source, sizes) = (op.operand(0), op.result(0).ty().dims());
    for _ in 0..MOST_LOOKS {
        let insert = source.defined_by(INSERT_STRIDED_SLICE)?;
        let part = Some(insert.operand(0)).filter(|part| part.ty().rank() == sizes.len())?;
        let starts = array_ints(op, field::offsets).into_iter().zip(array_ints(insert, field::offsets));
        let inside: Ints = starts.map(|(read, written)| read - written).collect();
        let room = part.ty().dims();
        if inside.iter().zip(room).all(|(offset, &room)| (0..room).contains(offset)) {
            let fits = |index: usize| inside.get(index).unwrap_or(&0) + sizes[index] <= room[index];
            return (0..sizes.len()).all(fits).then_some((part.id, inside));
        }
        // A box that starts before the inserted one can still reach into it.
        let is_apart = |((&offset, &size), &room): ((&i64, &i64), &i64)| offset >= room || offset + size <= 0;
        if !inside.iter().zip(sizes).zip(room).any(is_apart) {
            return None;
        }
        source = insert.operand(1);
    }
    None
}
