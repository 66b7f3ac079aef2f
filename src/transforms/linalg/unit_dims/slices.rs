//! Slices that drop their own dimensions of size 1, next to a reshape that may then cancel.

use crate::dialects::memref::Slice;
use crate::dialects::memref::view_types::Groups;
use crate::dialects::tensor::build::{BuildTensor, collapsed_shape};
use crate::dialects::tensor::shapes::reshaped;
use crate::ir::{OpId, Place, Type};
use crate::rewrite::{Matched, Pattern, Rewriter};
use crate::spec::ops::tensor::*;
use crate::spec::prelude::*;

pub static PATTERNS: &[Pattern] =
    &[Pattern::on(&[EXTRACT_SLICE], extract), Pattern::on(&[INSERT_SLICE, PARALLEL_INSERT_SLICE], insert)];

/// A dimension of size 1 joins the next larger one, or else the last. `None` if there is no such dimension.
fn groups_without_ones(ty: Type) -> Option<Groups> {
    let dims: Vec<_> = ty.dims().contains(&1).then(|| (0..ty.rank()).collect())?;
    let mut groups: Groups = dims.split_inclusive(|&dim| ty.dims()[dim] != 1).map(<[usize]>::to_vec).collect();
    if let Some(trailing) = groups.pop_if(|_| ty.dims().last() == Some(&1)) {
        groups.last_mut().into_iter().for_each(|last| last.extend(&trailing));
    }
    Some(groups)
}

fn extract(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (ty, groups) = (op.result(0).ty(), groups_without_ones(op.result(0).ty())?);
    let state = Slice::of(op).add_to(rewriter.build(EXTRACT_SLICE).operand(op.operand(0).id));
    let slice = rewriter.emit(state.result(reshaped(ty, &collapsed_shape(ty.dims(), &groups))));
    let expanded = rewriter.add_unit_dims(slice, &groups, ty);
    rewriter.replace(id, &[expanded])
}

fn insert(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, groups) = (op.operand(0).id, groups_without_ones(op.operand(0).ty())?);
    // Only insertions may stand in the terminator of a forall.
    let place = Place::Before(if op.is(INSERT_SLICE) { id } else { op.parent()?.id });
    let source = rewriter.at(place, |rewriter| rewriter.collapse(source, &groups));
    let op = rewriter.op(id);
    let state = Slice::of(op).add_to(rewriter.build(op.kind()).operands(&[source, op.operand(1).id]));
    rewriter.replace_with(id, state.results(op.results().types()))
}
