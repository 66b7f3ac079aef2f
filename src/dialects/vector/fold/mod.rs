//! Folds of the vector ops.

pub mod position;
pub mod slice;
pub mod transfer;

use super::constants::{as_element, picked, poison, splat_source, uniform_mask};
use super::mask::masked_op;
use super::reshape::{can_broadcast, keeps_element_order, shuffle_rows};
use super::shape::{POISON_INDEX, count};
use crate::dialects::arith::fold::read_from;
use crate::dialects::common::lanes::is_poison;
use crate::ir::{Attr, AttrKind, Place, Type, Values};
use crate::rewrite::{Fold, Folded, Folder};
use crate::spec::ops::vector::{BITCAST, BROADCAST, FROM_ELEMENTS, Mask, SHAPE_CAST, Shuffle, TO_ELEMENTS, TRANSPOSE};

fn each(values: Values) -> Fold {
    Fold::Each(values.map(Fold::from).collect())
}

pub fn broadcast(folder: &mut Folder) -> Folded {
    let (source, result) = (folder.op().operand(0), folder.op().result(0).ty());
    if source.ty() == result {
        return Some(source.into());
    }
    if let Some(uncast) = source.defined_by(SHAPE_CAST).map(|cast| cast.operand(0)) {
        let same_rows = uncast.ty().dims().iter().rev().zip(source.ty().dims().iter().rev()).all(|(a, b)| a == b);
        if same_rows && can_broadcast(uncast.ty(), result) {
            return read_from(folder, uncast.id);
        }
    }
    if is_poison(folder.constant(0)) {
        return Some(poison().into());
    }
    let element = folder.constant(0)?.scalar_or_splat().filter(|element| element.ty() == result.element())?;
    Some(Attr::splat(result, element).into())
}

pub fn to_elements(folder: &mut Folder) -> Folded {
    let source = folder.op().operand(0);
    match source.defined_by(FROM_ELEMENTS) {
        Some(built) => Some(each(built.operands())),
        None => Some(Fold::Each(vec![splat_source(source)?.into(); folder.op().results().len()])),
    }
}

pub fn from_elements(folder: &mut Folder) -> Folded {
    let (elements, result) = (folder.op().operands(), folder.op().result(0).ty());
    let split = elements.first()?.defined_by(TO_ELEMENTS);
    if let Some(split) =
        split.filter(|split| split.operand(0).ty() == result && split.results().ids() == elements.ids())
    {
        return Some(split.operand(0).into());
    }
    let scalars = folder.constants().iter().map(|&scalar| as_element(scalar?, result.element_or_self()));
    Some(Attr::dense(result, scalars.collect::<Option<Vec<_>>>()?).into())
}

pub fn shuffle(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let (first, second, mask) = (op.operand(0), op.operand(1), Shuffle(op).mask());
    let (first_rows, second_rows) = (*first.ty().dims().first()?, shuffle_rows(second.ty()));
    if mask.iter().copied().eq(0..first_rows) {
        return Some(first.into());
    }
    if mask.iter().copied().eq(first_rows..first_rows.saturating_add(second_rows)) {
        return Some(second.into());
    }
    let constants = [folder.constant(0)?, folder.constant(1)?];
    if constants.iter().all(|&constant| is_poison(Some(constant))) {
        return Some(poison().into());
    }
    let [first, second] = constants.map(Attr::as_dense);
    let is_known = |constant: &Attr| constant.as_dense().is_some() || is_poison(Some(*constant));
    if op.result(0).ty().rank() != 1 || !constants.iter().all(is_known) {
        return None;
    }
    // A constant cannot be poison in part, so any element stands in.
    let filler = first.or(second)?.get(0);
    let element = |&pick: &i64| match pick {
        POISON_INDEX => None,
        _ if pick < first_rows => Some(first?.get(pick as usize)),
        _ => Some(second?.get((pick - first_rows) as usize)),
    };
    let result = op.result(0).ty();
    let elements = mask.iter().map(|pick| as_element(element(pick).unwrap_or(filler), result.element_or_self()));
    Some(Attr::dense(result, elements.collect::<Option<Vec<_>>>()?).into())
}

pub fn transpose(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let (source, result) = (op.operand(0), op.result(0).ty());
    if let Some(splat) = folder.constant(0).and_then(Attr::as_dense).filter(|dense| dense.is_splat()) {
        return Some(picked(splat, 0..1, result).into());
    }
    if is_poison(folder.constant(0)) {
        return Some(poison().into());
    }
    (source.ty() == result && keeps_element_order(op)).then(|| source.into())
}

pub fn shape_cast(folder: &mut Folder) -> Folded {
    let (source, result) = (folder.op().operand(0), folder.op().result(0).ty());
    if source.ty() == result {
        return Some(source.into());
    }
    let producer = source.defining_op()?;
    if producer.is(SHAPE_CAST) || (producer.is(TRANSPOSE) && keeps_element_order(producer)) {
        return read_from(folder, producer.operand(0).id);
    }
    if producer.is(BROADCAST) && producer.operand(0).ty() == result {
        return Some(producer.operand(0).into());
    }
    if is_poison(folder.constant(0)) {
        return Some(poison().into());
    }
    Some(picked(folder.constant(0)?.as_dense()?, 0..count(result), result).into())
}

pub fn bitcast(folder: &mut Folder) -> Folded {
    let (source, result) = (folder.op().operand(0), folder.op().result(0).ty());
    if source.ty() == result {
        return Some(source.into());
    }
    if let Some(original) = source.defined_by(BITCAST).map(|cast| cast.operand(0)) {
        return if original.ty() == result { Some(original.into()) } else { read_from(folder, original.id) };
    }
    let (splat, wide) = (folder.constant(0)?.as_dense()?.splat()?, result.element_or_self());
    let repeated = match splat.kind() {
        AttrKind::Float(narrow, bits) if (narrow, wide) == (Type::F16, Type::F32) => {
            Attr::float_bits(wide, bits << 16 | bits)
        }
        AttrKind::Integer(narrow, _) if wide.is_integer() => {
            let (from, to, bits) = (narrow.width().filter(|&width| width > 0)?, wide.width()?, splat.as_unsigned()?);
            if to <= from || to % from != 0 {
                return None;
            }
            let one = num_bigint::BigUint::from(1u8);
            let copies = ((&one << to) - 1u8) / ((&one << from) - 1u8);
            Attr::int(wide, bits * copies)
        }
        _ => return None,
    };
    Some(Attr::splat(result, repeated).into())
}

pub fn constant_mask(folder: &mut Folder) -> Folded {
    let mask = folder.op().result(0);
    Some(Attr::splat(mask.ty(), Attr::bool(uniform_mask(mask)?)).into())
}

pub fn mask(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let terminator = op.children().last()?;
    let results = (!op.results().is_empty()).then(|| each(terminator.operands()));
    let Some(masked) = masked_op(op) else { return results.filter(|_| Mask(op).passthru().is_none()) };
    if uniform_mask(op.operand(0)) != Some(true) {
        return None;
    }
    folder.ir.insert(masked.id, Place::Before(folder.id));
    results.or(Some(Fold::InPlace))
}
