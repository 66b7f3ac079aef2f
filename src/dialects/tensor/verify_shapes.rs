//! Verifiers of the ops that slice a tensor or regroup its dimensions.

use super::shapes::{dropped_dims, reshaped};
use crate::dialects::memref::verify::require;
use crate::dialects::memref::verify_views::{output_shape_operands, slice_lists};
use crate::dialects::memref::view_types::{self, Groups, SLICE_LISTS, group_size};
use crate::ir::{DYNAMIC, Op, Result, Type, Value};
use crate::spec::field;
use crate::spec::ops::{scf, tensor};
use crate::spec::prelude::*;

/// Of an op that extracts or inserts a slice: the tensor with the window, and the one that fills it.
pub fn whole_and_part(op: Op<'_>) -> (Value<'_>, Value<'_>) {
    if op.is(tensor::EXTRACT_SLICE) { (op.operand(0), op.result(0)) } else { (op.operand(1), op.operand(0)) }
}

pub fn slice(op: Op) -> Result {
    let (whole, part) = whole_and_part(op);
    let (whole, part) = (whole.ty(), part.ty());
    slice_lists(op, [whole.rank(); 3])?;
    let fail = |message: String| Err(op.plain_error(message));
    let is_misplaced = |parent: &Op| op.is(tensor::PARALLEL_INSERT_SLICE) && !parent.is(scf::FORALL_IN_PARALLEL);
    if let Some(parent) = op.parent().filter(is_misplaced) {
        return fail(format!("expected InParallelOpInterface parent, got:\n{}", parent.name()));
    }
    let [offsets, sizes, steps] = SLICE_LISTS.map(|(_, attr)| op.ints(attr));
    if part.rank() > sizes.len() {
        return fail("expected rank to be smaller or equal to the other rank. ".into());
    }
    if dropped_dims(sizes, part.dims()).is_none() {
        let full = reshaped(whole, sizes);
        return fail(format!("expected type to be '{full}' or a rank-reduced version. (size mismatch) "));
    }
    if part.element() != whole.element() {
        return fail(format!("expected element type to be '{}'", whole.element_or_self()));
    }
    view_types::slice_overrun(whole.dims(), offsets, sizes, steps).map_or(Ok(()), fail)
}

/// The groups count up through the dimensions of the expanded shape.
fn contiguous_groups(op: Op, groups: &Groups, rank: usize) -> Result {
    let Some(last) = groups.len().checked_sub(1) else { return Ok(()) };
    let covered = groups.iter().flatten().max().map_or(0, |dim| dim.wrapping_add(1));
    if covered != rank {
        return Err(op.error(format_args!(
            "expected reassociation map #0 to have size equal to the expanded rank ({rank}), but it is  {covered}."
        )));
    }
    let mut expected = 0..;
    let broken = groups.iter().position(|group| group.iter().any(|&dim| Some(dim) != expected.next()));
    let Some(position) = broken.or((expected.start != rank).then_some(last)) else { return Ok(()) };
    Err(op.error(format_args!("expected reassociation map #{position} to be valid and contiguous.")))
}

fn regrouping(op: Op, expanded: Type, collapsed: Type) -> Result {
    let groups = view_types::groups(op);
    let fail = |message: String| Err(op.error(message));
    require(op, expanded.shape().and(collapsed.shape()).is_some(), "expects ranked tensor types")?;
    require(op, groups.iter().all(|group| !group.is_empty()), "reassociation indices must not be empty")?;
    if expanded.rank() < collapsed.rank() {
        return fail(format!(
            "expected the expanded type, '{expanded}' to have a higher (or same) rank than the collapsed type, \
             '{collapsed}'."
        ));
    }
    if collapsed.rank() != groups.len() {
        let (rank, count) = (collapsed.rank(), groups.len());
        return fail(format!("expected collapsed rank ({rank}) to equal the number of reassociation maps ({count})."));
    }
    contiguous_groups(op, &groups, expanded.rank())?;
    for (position, (group, &size)) in groups.iter().zip(collapsed.dims()).enumerate() {
        let is_dynamic = group.iter().any(|&dim| expanded.dims()[dim] == DYNAMIC);
        let expected = match group_size(expanded.dims(), group) {
            _ if is_dynamic && size != DYNAMIC => {
                "dynamic since one or more of the corresponding dimensions in the expanded type is dynamic".into()
            }
            product if !is_dynamic && size != product => format!("static value of {product}"),
            _ => continue,
        };
        return fail(format!("expected dimension {position} of collapsed type to be {expected}"));
    }
    if expanded.element() != collapsed.element() {
        let expected = Type::tensor(collapsed.dims(), expanded.element_or_self());
        return fail(format!("expected collapsed type to be '{expected}', but got '{collapsed}'"));
    }
    Ok(())
}

pub fn collapse_shape(op: Op) -> Result {
    regrouping(op, op.operand(0).ty(), op.result(0).ty())
}

pub fn expand_shape(op: Op) -> Result {
    let (result, count) = (op.result(0).ty(), op.ints(field::static_output_shape).len());
    if let Some(rank) = result.shape().map(<[i64]>::len).filter(|&rank| rank != count) {
        return Err(op.error(format_args!(
            "expected number of static shape dims to be equal to the output rank ({rank}) but found {count} inputs instead"
        )));
    }
    output_shape_operands(op)?;
    regrouping(op, result, op.operand(0).ty())
}
