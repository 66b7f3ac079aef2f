//! Looking through casts of tensors, and making them, for the folds and patterns of any dialect.

use super::verify::refines;
use crate::dialects::arith::fold::source_of;
use crate::dialects::common::mixed::{self, Mixed};
use crate::ir::{Op, OpId, OpState, Place, Type, Value, ValueId, Values};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::Field;
use crate::spec::ops::tensor::CAST;
use crate::spec::prelude::*;

/// The source of a cast that only forgets sizes, so that a user could take it directly.
pub fn precise_source(value: Value<'_>) -> Option<Value<'_>> {
    source_of(value, CAST).filter(|source| refines(source.ty(), value.ty()))
}

/// The tensor itself if it has the type already.
pub fn cast_to(rewriter: &mut Rewriter, tensor: ValueId, ty: Type) -> ValueId {
    if rewriter.ty(tensor) == ty { tensor } else { rewriter.apply_as(CAST, &[tensor], ty) }
}

/// Replaces an op with a new one, whose result is cast to the old type.
pub fn replace_through_cast(rewriter: &mut Rewriter, id: OpId, state: OpState) -> Matched {
    let (value, ty) = (rewriter.emit(state), rewriter.op(id).result(0).ty());
    let value = cast_to(rewriter, value, ty);
    rewriter.replace(id, &[value])
}

/// Gives a result or a block argument another type. Its users read a cast to the old one, made at `place`.
pub fn retype(rewriter: &mut Rewriter, value: ValueId, ty: Type, place: Place) {
    let old = rewriter.ty(value);
    if old != ty {
        rewriter.ir.set_type(value, ty);
        let state = rewriter.build(CAST).operand(value).result(old);
        let cast = rewriter.at(place, |rewriter| rewriter.create(state));
        rewriter.replace_uses_where(value, rewriter.op(cast).result(0).id, |operand| operand.user.id != cast);
    }
}

/// A size as a number, if it is a constant that a type could state.
pub fn stated_size(op: Op, size: Mixed) -> Mixed {
    size.constant(op.ir).filter(|&size| size >= 0).map_or(size, Mixed::Static)
}

/// The sizes of an op's result, where some of the operands that give the dynamic ones are constants.
pub fn more_static_sizes(op: Op, given: Values) -> Option<Vec<Mixed>> {
    let sizes = mixed::merge(op.result(0).ty().dims(), given);
    let stated: Vec<_> = sizes.iter().map(|&size| stated_size(op, size)).collect();
    (stated != sizes).then_some(stated)
}

/// The place of the operand that a result is a new version of, in an op whose definition says
/// `data updates_second_operand`, `data updates_last_operands` or `data destination_style`.
pub fn updated_operand(result: Value) -> Option<usize> {
    let op = result.defining_op()?;
    if op.def().data("destination_style").is_some() {
        return op.range_of(Field::Operands(1)).nth(result.position());
    }
    let last = || (op.operands().len() + result.position()).checked_sub(op.results().len());
    op.def().data("updates_second_operand").map(|_| 1).or_else(|| op.def().data("updates_last_operands").and(last()))
}
