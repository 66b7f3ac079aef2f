//! Patterns that move what is known of sizes into types, and casts out of the way.

use crate::dialects::common::mixed::{self, Mixed, dynamic_count};
use crate::dialects::memref::canonicalize::regrouping::{output_shape, regroup};
use crate::dialects::memref::view_types::groups;
use crate::dialects::tensor::build::collapsed_shape;
use crate::dialects::tensor::casts::{
    cast_to, more_static_sizes, precise_source, replace_through_cast, retype, stated_size, updated_operand,
};
use crate::dialects::tensor::may_have_dims;
use crate::dialects::tensor::shapes::{self, common_size, reshaped};
use crate::dialects::tensor::verify::{can_cast, refines};
use crate::ir::{DYNAMIC, Op, OpId, Place, Type, Value};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::ops::tensor::*;
use crate::spec::ops::{arith, bufferization};
use crate::spec::prelude::*;
use crate::spec::{OpDef, field};
use crate::verify::compatible_shape;

pub fn takes_precise_operands(def: &OpDef) -> bool {
    def.data("updates_second_operand").is_some()
}

/// An op that updates a tensor can do so before a cast that forgets sizes. A slice's type must follow its window.
pub fn update_before_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|op| !op.is(INSERT_SLICE))?;
    op.operands().find_map(precise_source)?;
    let operands: Vec<_> = op.operands().map(|operand| precise_source(operand).unwrap_or(operand)).collect();
    let ty = operands[1].ty();
    if op.is(bufferization::MATERIALIZE_IN_DESTINATION) && !compatible_shape(operands[0].ty(), ty) {
        return None;
    }
    let (operands, results) = (operands.iter().map(|operand| operand.id).collect::<Vec<_>>(), op.results().id_list());
    rewriter.modify(id, |ir| ir.set_operands(id, &operands));
    results.into_iter().for_each(|result| retype(rewriter, result, ty, Place::After(id)));
    Some(())
}

/// The middle type of two casts may go unless it alone states a size or the rank, which the program relies on.
pub fn merge_casts(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let source = op.operand(0).defined_by(op.kind())?.operand(0);
    let (from, middle, to) = (source.ty(), op.operand(0).ty(), op.result(0).ty());
    let is_stated = |dim: usize| [from, to].iter().any(|end| end.dims().get(dim).is_some_and(|&size| size != DYNAMIC));
    let adds_nothing = middle.shape().is_none_or(|shape| {
        from.shape().or(to.shape()).is_some() && (0..shape.len()).all(|dim| shape[dim] == DYNAMIC || is_stated(dim))
    });
    let source = (compatible_shape(from, to) && (adds_nothing || op.is(BITCAST))).then_some(source.id)?;
    rewriter.replace_with(id, rewriter.build(op.kind()).operand(source).result(to))
}

pub fn absorb_cast_of_empty(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    let empty = op.operand(0).defined_by(EMPTY).filter(|_| refines(to, from))?;
    let sizes = mixed::merge(from.dims(), empty.operands()).into_iter().zip(to.dims());
    let open: Vec<_> = sizes.filter(|(_, stated)| **stated == DYNAMIC).filter_map(|(size, _)| size.value()).collect();
    rewriter.replace_with(id, rewriter.build(EMPTY).group(&open).result(to))
}

pub fn state_constant_sizes(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let sizes = more_static_sizes(op, op.operands())?;
    let ty = reshaped(op.result(0).ty(), &mixed::stored(&sizes));
    let mut state = rewriter.build(op.kind()).group(&mixed::values(&sizes)).result(ty);
    if let Some(&body) = op.region_ids().first() {
        let region = rewriter.ir.new_region();
        rewriter.inline_region(body, region, None);
        state = state.region(region);
    }
    replace_through_cast(rewriter, id, state)
}

pub fn concat_of_one(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|op| op.operands().len() == 1)?;
    rewriter.replace_with(id, rewriter.build(CAST).operand(op.operand(0).id).result(op.result(0).ty()))
}

/// The dimension along which a `tensor.concat` joins, and the shape that its inputs give.
fn joined_shape(op: Op) -> Option<(usize, Vec<i64>)> {
    let along = op.int(field::dim)? as usize;
    Some((along, shapes::concatenated(&op.operands().type_list(), along).ok()?))
}

/// A size that one input states holds for all, but along the joined dimension.
pub fn share_sizes_of_inputs(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let ((along, mut shape), mut changed) = (joined_shape(rewriter.op(id))?, false);
    for (position, input) in rewriter.op(id).operands().id_list().into_iter().enumerate() {
        let ty = rewriter.ty(input);
        shape[along] = ty.dims()[along];
        if shape != ty.dims() {
            let cast = cast_to(rewriter, input, reshaped(ty, &shape));
            rewriter.modify(id, |ir| ir.set_operand(id, position, cast));
            changed = true;
        }
    }
    changed.then_some(())
}

pub fn state_size_of_concat(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (stated, (_, shape)) = (op.result(0).ty(), joined_shape(op)?);
    let inferred = reshaped(stated, &shape);
    let mut sizes = shape.iter().zip(stated.dims());
    if !can_cast(inferred, stated) || sizes.all(|(&size, &stated)| common_size(size, stated) == Some(stated)) {
        return None;
    }
    let state = rewriter.build(CONCAT).group(op.operands().ids()).attr(field::dim, op.attr(field::dim));
    replace_through_cast(rewriter, id, state.result(inferred))
}

/// A tensor has the sizes of the one that it is a cast, an update or a copy of.
pub fn dim_of_origin(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (tensor, maker) = (op.operand(0), op.operand(0).defining_op()?);
    let origin = match maker.kind() {
        CAST => maker.operand(0),
        bufferization::ALLOC_TENSOR => maker.optional(field::copy).filter(|_| op.operand(1).constant().is_some())?,
        _ => maker.operand(updated_operand(tensor)?),
    };
    let origin = (origin != tensor && may_have_dims(origin.ty())).then_some(origin.id)?;
    rewriter.modify(id, |ir| ir.set_operand(id, 0, origin));
    Some(())
}

/// The operand, among the first of the op that makes a tensor, that gives a dynamic size.
fn given_size<'a>(tensor: Value<'a>, dim: Value) -> Option<Value<'a>> {
    let (shape, dim) = (tensor.ty().dims(), usize::try_from(dim.constant_int()?).ok()?);
    shape.get(dim).filter(|&&size| size == DYNAMIC)?;
    tensor.defining_op()?.operands().get(dynamic_count(&shape[..dim]))
}

/// A size that the op which makes the tensor was given.
pub fn dim_of_operands(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (tensor, dim, maker) = (op.operand(0), op.operand(1), op.operand(0).defining_op()?);
    let size = match maker.kind() {
        EMPTY => given_size(tensor, dim)?.id,
        bufferization::ALLOC_TENSOR if maker.optional(field::copy).is_none() => given_size(tensor, dim)?.id,
        RESHAPE => {
            let (operands, ty) = ([maker.operand(1).id, dim.id], maker.operand(1).ty().element_or_self());
            let size = rewriter.apply_as(EXTRACT, &operands, ty);
            if ty.is_index() { size } else { rewriter.apply_as(arith::INDEX_CAST, &[size], Type::INDEX) }
        }
        _ => return None,
    };
    rewriter.replace(id, &[size])
}

/// States the constant sizes of each group whose dimension the cast's source has static.
pub fn expand_before_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (input, result, groups) = (op.operand(0), op.result(0).ty(), groups(op));
    let (known, mut sizes, mut shape) = (precise_source(input)?.ty().dims(), output_shape(op), result.dims().to_vec());
    for &dim in groups.iter().zip(known).filter(|(_, size)| **size != DYNAMIC).flat_map(|(group, _)| group) {
        if let (DYNAMIC, Mixed::Static(size @ 0..)) = (shape[dim], stated_size(op, sizes[dim])) {
            (shape[dim], sizes[dim]) = (size, size.into());
        }
    }
    let collapsed = collapsed_shape(&shape, &groups);
    let (input, from) = (input.id, (shape != result.dims()).then(|| reshaped(input.ty(), &collapsed))?);
    let input = cast_to(rewriter, input, from);
    replace_through_cast(rewriter, id, regroup(rewriter, input, &groups, Some(&sizes), reshaped(result, &shape)))
}
