//! Folds of `vector.extract` and `vector.insert`.

use crate::dialects::common::lanes::is_poison;
use crate::dialects::common::mixed::{self, Mixed};
use crate::dialects::vector::constants::{as_element, overwritten, picked, poison};
use crate::dialects::vector::elements::{fixed_position, position_of};
use crate::dialects::vector::reshape::repeated_source;
use crate::dialects::vector::shape::{
    Ints, POISON_INDEX, array_ints, count, delinearize, inner_type, inverse, linearize, permuted,
};
use crate::ir::{Attr, Op, Type, Value, ValueId};
use crate::rewrite::{Chains, Fold, Folded, Folder, MOST_LOOKS};
use crate::spec::field;
use crate::spec::ops::vector::{
    EXTRACT, EXTRACT_STRIDED_SLICE, Extract, FROM_ELEMENTS, INSERT, INSERT_STRIDED_SLICE, Insert, SHAPE_CAST, SHUFFLE,
    Shuffle, TRANSPOSE, Transpose,
};
use crate::spec::prelude::*;

/// A constant of more elements than this is only copied with a change where that costs nothing.
pub const LARGE_CONSTANT: i64 = 256;

/// Where else an extract can find its result.
enum Found {
    Whole(ValueId),
    Inside(ValueId, Vec<Mixed>),
}

impl Found {
    fn at(source: Value, position: &[i64]) -> Option<Found> {
        Some(Found::Inside(source.id, position.iter().map(|&index| index.into()).collect()))
    }
}

fn set_position(folder: &mut Folder, position: &[Mixed]) {
    folder.ir.set_group(folder.id, field::dynamic_position, &mixed::values(position));
    folder.ir.set_attr(folder.id, field::static_position, Attr::i64_array(&mixed::stored(position)));
}

/// Writes the indices that are constants in bounds as numbers.
fn absorb_constant_indices(folder: &mut Folder, vector: Type) -> Folded {
    if fixed_position(folder.op()).is_some() {
        return None;
    }
    let position = position_of(folder.op());
    let absorb = |(&index, &size): (&Mixed, &i64)| {
        index.constant(folder.ir).filter(|number| (POISON_INDEX..size).contains(number)).map_or(index, Mixed::Static)
    };
    let absorbed: Vec<Mixed> = position.iter().zip(vector.dims()).map(absorb).collect();
    (absorbed != position).then(|| {
        set_position(folder, &absorbed);
        Fold::InPlace
    })
}

pub fn extract(folder: &mut Folder) -> Folded {
    let (source, result) = (folder.op().operand(0).ty(), folder.op().result(0).ty());
    if source == result && Extract(folder.op()).static_position().is_empty() {
        return Some(folder.op().operand(0).into());
    }
    if is_poison(folder.constant(0)) {
        return Some(poison().into());
    }
    let absorbed = absorb_constant_indices(folder, source);
    let op = folder.ir.op(folder.id);
    if Extract(op).static_position().contains(&POISON_INDEX) {
        return Some(poison().into());
    }
    if let Some(part) = folder.constant(0).and_then(|constant| part_of_constant(op, constant)) {
        return Some(part.into());
    }
    match find_elsewhere(op, &mut folder.memo.chains) {
        None => absorbed,
        Some(Found::Whole(value)) => Some(value.into()),
        Some(Found::Inside(source, position)) => {
            folder.ir.set_operand(folder.id, 0, source);
            set_position(folder, &position);
            Some(Fold::InPlace)
        }
    }
}

fn part_of_constant(op: Op, constant: Attr) -> Option<Attr> {
    let (dense, source, result) = (constant.as_dense()?, op.operand(0).ty(), op.result(0).ty());
    let start = match dense.is_splat() {
        true => 0,
        false => linearize(fixed_position(op).filter(|_| !source.is_scalable())?, source.dims()),
    };
    Some(if result.is_vector() {
        picked(dense, start..start + count(result), result)
    } else {
        dense.get(start as usize)
    })
}

fn find_elsewhere(op: Op, chains: &mut Chains) -> Option<Found> {
    let (source, result) = (op.operand(0), op.result(0).ty());
    let producer = source.defining_op()?;
    // The verifier lets a vector of one element stand for a scalar, which no other place would provide.
    if result != inner_type(source.ty(), Extract(op).static_position().len()) {
        return None;
    }
    if let Some(found) = repeated_source(source).and_then(|repeated| through_broadcast(op, repeated)) {
        return Some(found);
    }
    let position = fixed_position(op)?;
    match producer.kind() {
        EXTRACT => through_extracts(source, position),
        INSERT | TRANSPOSE => through_inserts_and_transposes(source, position, chains),
        SHUFFLE => through_shuffle(producer, position),
        SHAPE_CAST => through_shape_cast(producer, position, result),
        EXTRACT_STRIDED_SLICE => through_slice(producer, position),
        INSERT_STRIDED_SLICE => through_inserted_slices(source, position, result),
        FROM_ELEMENTS if !result.is_vector() => {
            Some(Found::Whole(producer.operand(linearize(position, source.ty().dims()) as usize).id))
        }
        _ => None,
    }
}

fn through_broadcast(op: Op, repeated: Value) -> Option<Found> {
    let result = op.result(0).ty();
    if repeated.ty() == result {
        return Some(Found::Whole(repeated.id));
    }
    let outer = repeated.ty().dims().strip_suffix(result.dims()).filter(|_| repeated.ty().is_vector())?;
    let position = position_of(op);
    let indices = position[position.len() - outer.len()..].iter().zip(outer);
    Some(Found::Inside(repeated.id, indices.map(|(&index, &size)| if size == 1 { 0.into() } else { index }).collect()))
}

fn through_extracts(mut source: Value, position: &[i64]) -> Option<Found> {
    let mut position = Ints::from_slice(position);
    while let Some(outer) = source.defined_by(EXTRACT) {
        position.insert_from_slice(0, fixed_position(outer)?);
        source = outer.operand(0);
    }
    Found::at(source, &position).filter(|_| position.len() <= source.ty().rank())
}

fn as_insert(op: Op) -> Option<(usize, &'static [i64])> {
    op.is(INSERT).then(|| (1, Insert(op).static_position()))
}

fn through_inserts_and_transposes(start: Value, position: &[i64], chains: &mut Chains) -> Option<Found> {
    // The dimensions that are kept whole get negative marks, which must come out of all transposes in order.
    let marks = (1..=(start.ty().rank() - position.len()) as i64).map(|number| -number);
    let mut position: Ints = position.iter().copied().chain(marks.clone()).collect();
    let (mut source, mut looks) = (start, 0..MOST_LOOKS);
    let without_marks = |position: &[i64]| {
        let (indices, whole) = position.split_at(position.len().checked_sub(marks.clone().count())?);
        whole.iter().copied().eq(marks.clone()).then(|| Ints::from_slice(indices))
    };
    while let Some(op) = source.defining_op().filter(|op| op.is(INSERT) || op.is(TRANSPOSE)) {
        let looks = looks.next()?;
        if op.is(TRANSPOSE) {
            (position, source) = (permuted(&position, &inverse(Transpose(op).permutation())), op.operand(0));
            continue;
        }
        let inserted = Insert(op).static_position();
        if let Some(rest) = position.strip_prefix(inserted) {
            let (value, rest) = (op.operand(0), without_marks(rest)?);
            let fits = value.ty() == inner_type(source.ty(), inserted.len());
            return if rest.is_empty() { Some(Found::Whole(value.id)) } else { Found::at(value, &rest) }
                .filter(|_| fits);
        }
        if position.iter().zip(inserted).all(|(&read, &written)| read < 0 || written < 0 || read == written) {
            return None;
        }
        source = chains.skip(op.operand(1), &position, looks, as_insert);
    }
    Found::at(source, &without_marks(&position)?)
}

fn through_shuffle(shuffle: Op, position: &[i64]) -> Option<Found> {
    let (&[rows], &[index]) = (shuffle.operand(0).ty().dims(), position) else { return None };
    match Shuffle(shuffle).mask()[index as usize] {
        pick if pick < rows => Found::at(shuffle.operand(0), &[pick]),
        pick => Found::at(shuffle.operand(1), &[pick - rows]),
    }
}

fn through_shape_cast(cast: Op, position: &[i64], result: Type) -> Option<Found> {
    let outer = cast.operand(0).ty().dims().strip_suffix(result.dims())?;
    let number = linearize(position, &cast.result(0).ty().dims()[..position.len()]);
    Found::at(cast.operand(0), &delinearize(number, outer))
}

fn through_slice(slice: Op, position: &[i64]) -> Option<Found> {
    let (whole, depth) = (slice.operand(0), position.len());
    let offsets = array_ints(slice, field::offsets).into_iter().chain(std::iter::repeat(0));
    let shifted: Ints = position.iter().zip(offsets).map(|(index, offset)| index + offset).collect();
    Found::at(whole, &shifted).filter(|_| whole.ty().dims()[depth..] == slice.result(0).ty().dims()[depth..])
}

fn through_inserted_slices(mut source: Value, position: &[i64], result: Type) -> Option<Found> {
    for _ in 0..MOST_LOOKS {
        let insert = source.defined_by(INSERT_STRIDED_SLICE)?;
        let part = Some(insert.operand(0)).filter(|part| part.ty().rank() >= result.rank())?;
        let leading = source.ty().rank() - part.ty().rank();
        let sizes = std::iter::repeat_n(1, leading).chain(part.ty().dims().iter().copied());
        let inside: Ints =
            position.iter().zip(array_ints(insert, field::offsets)).map(|(index, offset)| index - offset).collect();
        if inside.iter().zip(sizes).all(|(index, size)| (0..size).contains(index)) {
            return Found::at(part, &inside[leading..]).filter(|_| part.ty().dims().ends_with(result.dims()));
        }
        source = insert.operand(1);
    }
    None
}

pub fn insert(folder: &mut Folder) -> Folded {
    let (value, result) = (folder.op().operand(0), folder.op().result(0).ty());
    if value.ty() == result {
        return Some(value.into());
    }
    let absorbed = absorb_constant_indices(folder, result);
    let op = folder.op();
    let is_same_place = |earlier: &Op| {
        earlier.attr(field::static_position) == op.attr(field::static_position)
            && earlier.operands().ids()[2..] == op.operands().ids()[2..]
    };
    if let Some(overwritten) = op.operand(1).defined_by(INSERT).filter(is_same_place) {
        folder.ir.set_operand(folder.id, 1, overwritten.operand(1).id);
        return Some(Fold::InPlace);
    }
    if Insert(op).static_position().contains(&POISON_INDEX) {
        return Some(poison().into());
    }
    insert_into_constant(folder).map(Fold::from).or(absorbed)
}

fn insert_into_constant(folder: &mut Folder) -> Option<Attr> {
    let op = folder.ir.op(folder.id);
    let (value, dest, result) = (folder.constant(0)?, folder.constant(1)?.as_dense()?, op.result(0));
    let (position, ty) = (fixed_position(op)?, result.ty());
    let is_too_large = count(ty) > LARGE_CONSTANT && !result.has_one_use();
    if is_too_large || ty.is_scalable() || op.operand(0).ty() != inner_type(ty, position.len()) {
        return None;
    }
    let element = ty.element_or_self();
    let part = match value.as_dense() {
        Some(part) if part.ty().element() == Some(element) => value,
        Some(part) => {
            let elements = part.values().map(|scalar| as_element(scalar, element));
            Attr::dense(op.operand(0).ty(), elements.collect::<Option<Vec<_>>>()?)
        }
        None => Attr::splat(ty, as_element(value, element)?),
    };
    let start = linearize(position, ty.dims());
    overwritten(dest, start..start.saturating_add(count(op.operand(0).ty())), part.as_dense()?, folder.memo)
}
