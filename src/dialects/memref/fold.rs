//! Folds of the memref ops.

use super::Slice;
use super::verify_views::can_cast;
use super::view_types::{self, RegroupingKinds, kept};
use crate::dialects::arith::fold::{read_from, source_of};
use crate::dialects::common::cast::unchanged;
use crate::dialects::common::mixed::{Mixed, dynamic_count};
use crate::dialects::common::strided::Strided;
use crate::ir::{Attr, DYNAMIC, Op, OpState, Place, Value, ValueId};
use crate::rewrite::{ConstantValue, Fold, Folded, Folder};
use crate::spec::field;
use crate::spec::ops::arith;
use crate::spec::ops::memref::*;
use crate::spec::prelude::*;

/// The ranked memref that a value is a cast of.
pub fn ranked_source(value: Value<'_>) -> Option<Value<'_>> {
    source_of(value, CAST).filter(|source| source.ty().is_memref())
}

/// The source of a cast that only forgets sizes, strides or the offset, so that a user could take it directly.
pub fn more_static_source(value: Value<'_>) -> Option<Value<'_>> {
    let source = ranked_source(value)?;
    let ((strides, offset), (cast_strides, cast_offset)) =
        (source.ty().strides_and_offset()?, value.ty().strides_and_offset()?);
    let sizes = source.ty().dims().iter().zip(value.ty().dims());
    let mut pairs = sizes.chain(strides.iter().zip(&cast_strides)).chain([(&offset, &cast_offset)]);
    pairs.all(|(&before, &after)| before != DYNAMIC || after == DYNAMIC).then_some(source)
}

/// Makes the op read the source of each operand that is a cast of a ranked memref, but for `except`.
pub fn skip_casts_except(folder: &mut Folder, except: Option<ValueId>) -> Folded {
    let operands = folder.op().operands().enumerate().filter(|(_, operand)| Some(operand.id) != except);
    let sources: Vec<_> = operands.filter_map(|(index, operand)| Some((index, ranked_source(operand)?.id))).collect();
    sources.iter().for_each(|&(index, source)| folder.ir.set_operand(folder.id, index, source));
    (!sources.is_empty()).then_some(Fold::InPlace)
}

pub fn skip_casts(folder: &mut Folder) -> Folded {
    skip_casts_except(folder, None)
}

/// For an op whose first operand is a value to store, which must keep its type.
pub fn skip_casts_of_address(folder: &mut Folder) -> Folded {
    skip_casts_except(folder, Some(folder.op().operand(0).id))
}

pub fn copy(folder: &mut Folder) -> Folded {
    let mut operands = folder.op().operands().enumerate();
    let (index, source) = operands.find_map(|(index, operand)| Some((index, more_static_source(operand)?.id)))?;
    folder.ir.set_operand(folder.id, index, source);
    Some(Fold::InPlace)
}

pub fn assume_alignment(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let inner = op.operand(0).defined_by(ASSUME_ALIGNMENT)?;
    (inner.attr(field::alignment) == op.attr(field::alignment)).then(|| op.operand(0).into())
}

pub fn rank(folder: &mut Folder) -> Folded {
    Some(Attr::index(folder.op().operand(0).ty().shape()?.len() as i64).into())
}

pub fn dim(folder: &mut Folder) -> Folded {
    let source = folder.op().operand(0);
    let (shape, dim) = (source.ty().shape()?, usize::try_from(folder.constant(1)?.as_i64()?).ok()?);
    if *shape.get(dim)? != DYNAMIC {
        return Some(Attr::index(shape[dim]).into());
    }
    let dynamic_size = |maker: Op, group| maker.group(group).get(dynamic_count(&shape[..dim])).map(|size| size.id);
    let size = match source.defining_op().map(|maker| (maker.kind(), maker)) {
        Some((ALLOC | ALLOCA, maker)) => dynamic_size(maker, field::dynamicSizes),
        Some((VIEW, maker)) => dynamic_size(maker, field::sizes),
        Some((SUBVIEW, maker)) => {
            kept(&Slice::of(maker).sizes, &view_types::subview_dropped_dims(maker)?).get(dim)?.value()
        }
        _ => return skip_casts(folder),
    };
    size.map(Fold::from)
}

/// Only some of the results may be known, which a fold cannot say, so this gives their uses constants itself.
pub fn extract_strided_metadata(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let metadata = Slice::of_metadata(op);
    let known = op.results().skip(1).zip(metadata.entries()).filter(|(result, _)| !result.is_unused());
    let known: Vec<_> =
        known.filter(|(_, known)| known.value().is_none()).map(|(result, known)| (result.id, known.stored())).collect();
    let (source, loc) = (ranked_source(op.operand(0)).map(|source| source.id), op.loc());
    for &(result, number) in &known {
        let constant = folder.ir.create(OpState::new(arith::CONSTANT, loc).attr(field::value, Attr::index(number)));
        folder.ir.insert(constant, Place::Before(folder.id));
        folder.ir.replace_all_uses(result, folder.ir.op(constant).result(0).id);
    }
    source.and_then(|source| read_from(folder, source)).or((!known.is_empty()).then_some(Fold::InPlace))
}

/// Two casts that contradict each other stay, since no single one could say the same.
pub fn cast(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let source = ranked_source(op.operand(0)).filter(|source| can_cast(source.ty(), op.result(0).ty()));
    let skipped = source.map(|source| source.id).and_then(|source| read_from(folder, source));
    unchanged(folder.op()).or(skipped)
}

pub fn memory_space_cast(folder: &mut Folder) -> Folded {
    let source = source_of(folder.op().operand(0), MEMORY_SPACE_CAST).map(|source| source.id);
    let skipped = source.and_then(|source| read_from(folder, source));
    unchanged(folder.op()).or(skipped)
}

/// Whether every entry is this number.
pub fn all_are(op: Op, list: &[Mixed], number: i64) -> bool {
    list.iter().all(|entry| entry.constant(op.ir) == Some(number))
}

pub fn reinterpret_cast(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let source = op.operand(0);
    let keeps_start = |view: &Op| match view.kind() {
        SUBVIEW => all_are(op, &Slice::of(*view).offsets, 0),
        kind => matches!(kind, REINTERPRET_CAST | CAST),
    };
    if let Some(view) = source.defining_op().filter(keeps_start) {
        return read_from(folder, view.operand(0).id);
    }
    let states_all =
        source.ty().strides_and_offset().is_some_and(|(strides, offset)| offset == 0 && !strides.contains(&DYNAMIC));
    keeps_static_type(op).filter(|_| states_all && ReinterpretCast(op).static_offsets() == [0])
}

fn keeps_static_type(op: Op) -> Folded {
    let source = op.operand(0);
    (source.ty() == op.result(0).ty() && source.ty().has_static_shape()).then(|| source.into())
}

pub fn view(folder: &mut Folder) -> Folded {
    keeps_static_type(folder.op())
        .filter(|_| folder.op().operand_named(field::byte_shift).constant_int() == Some(0))
        .or_else(|| skip_casts(folder))
}

pub fn subview(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let source = Some(op.operand(0)).filter(|source| source.ty() == op.result(0).ty())?;
    let has_dynamic_layout = source.ty().layout().is_some()
        && source
            .ty()
            .strides_and_offset()
            .is_none_or(|(strides, offset)| offset == DYNAMIC || strides.contains(&DYNAMIC));
    let takes_all_of = |inner: Op| {
        let slice = Slice::of(op);
        all_are(op, &slice.offsets, 0) && all_are(op, &slice.strides, 1) && slice.sizes == Slice::of(inner).sizes
    };
    let is_whole =
        (source.ty().has_static_shape() && !has_dynamic_layout) || source.defined_by(SUBVIEW).is_some_and(takes_all_of);
    is_whole.then(|| source.into())
}

/// An expansion or a collapse that changes nothing, or that undoes the other.
pub fn regrouping(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let (input, result) = (op.operand(0), op.result(0).ty());
    if input.ty() == result {
        return Some(input.into());
    }
    let RegroupingKinds { expand, collapse, .. } = RegroupingKinds::of(result);
    let inverse = input.defined_by(if op.is(expand) { collapse } else { expand })?;
    let source = Some(inverse.operand(0)).filter(|source| source.ty() == result)?;
    let is_determined = |group: &Vec<usize>| group.iter().filter(|&&dim| result.dims()[dim] == DYNAMIC).count() < 2;
    let undoes = dynamic_count(result.dims()) < 2
        || (op.attr(field::reassociation) == inverse.attr(field::reassociation)
            && (op.is(collapse) || view_types::groups(op).iter().all(is_determined)));
    undoes.then(|| source.into())
}

pub fn transpose(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let (input, permutation) = (op.operand(0), view_types::permutation(op));
    if permutation.is_identity() && input.ty() == op.result(0).ty() {
        return Some(input.into());
    }
    let inner = input.defined_by(TRANSPOSE)?;
    let (source, both) = (inner.operand(0).id, permutation.compose(view_types::permutation(inner)));
    folder.ir.set_attr(folder.id, field::permutation, both.to_attr());
    read_from(folder, source)
}
