//! Making an op again without its dimensions of size 1.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::Mixed;
use crate::dialects::common::strided::Strided;
use crate::dialects::linalg::build::{Nest, index, indices, loop_sizes};
use crate::dialects::linalg::{Structured, shape_of};
use crate::dialects::memref::canonicalize::regrouping::regroup;
use crate::dialects::memref::view_types::{Groups, kept};
use crate::dialects::tensor::build::{BuildTensor, folded_amounts, leading_window, uniform_value};
use crate::dialects::tensor::shapes::{dropped_dims, encoding, reshaped};
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, MlirFault, OpId, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{memref, tensor};
use crate::spec::prelude::*;

/// A dropped dimension joins the last one before it that stays, or else the first.
fn groups_around(dropped: &[bool]) -> Groups {
    let starts: Vec<_> = (0..dropped.len()).filter(|&dim| !dropped[dim]).collect();
    let group = |place: usize| {
        let start = if place == 0 { 0 } else { starts[place] };
        (start..starts.get(place + 1).copied().unwrap_or(dropped.len())).collect()
    };
    (0..starts.len()).map(group).collect()
}

fn can_shrink(ty: Type) -> bool {
    if ty.is_tensor() { encoding(ty).is_none() } else { ty.has_identity_layout() }
}

/// The value without the marked dimensions.
fn shrink(rewriter: &mut Rewriter, value: ValueId, dropped: &[bool], by_slices: bool) -> Option<ValueId> {
    let whole = rewriter.ty(value);
    let shape = kept(whole.dims(), dropped);
    let ty = if whole.is_tensor() { reshaped(whole, &shape) } else { whole.with_shape_and_layout(&shape, None) };
    if !by_slices {
        return Some(rewriter.emit(regroup(rewriter, value, &groups_around(dropped), None, ty)));
    }
    let window = leading_window(rewriter.sizes(value));
    let (kind, ty) = match whole.is_tensor() {
        true => (tensor::EXTRACT_SLICE, ty),
        false => (memref::SUBVIEW, window.subview_type(whole, &dropped_dims(whole.dims(), &shape)?)?),
    };
    Some(rewriter.emit_folded(window.add_to(rewriter.build(kind).operand(value)).result(ty)))
}

/// Undoes [`shrink`], for a tensor that takes the place of `dest`.
fn restore(rewriter: &mut Rewriter, value: ValueId, dest: ValueId, dropped: &[bool], by_slices: bool) -> ValueId {
    let ty = rewriter.ty(dest);
    if !by_slices {
        return rewriter.add_unit_dims(value, &groups_around(dropped), ty);
    }
    let window = leading_window(rewriter.sizes(dest));
    rewriter.emit_folded(window.add_to(rewriter.build(tensor::INSERT_SLICE).operands(&[value, dest])).result(ty))
}

pub fn of_generic(rewriter: &mut Rewriter, id: OpId, by_slices: bool) -> Matched {
    let op = rewriter.op(id);
    let old = Some(Nest::of(op)).filter(|nest| !nest.loops.is_empty())?;
    let runs_once: Vec<_> = Structured(op).loop_sizes()?.into_iter().map(|size| size == 1).collect();
    let (mut new, mut numbers) = (Nest { loops: kept(&old.loops, &runs_once), ..old.clone() }, 0..);
    let renumbered: Vec<_> = runs_once.iter().map(|&once| if once { None } else { numbers.next() }).collect();
    let counters: Vec<_> = renumbered.iter().map(|dim| dim.map_or(0.into(), AffineExpr::dim)).collect();

    let (mut dropped, mut shapes, loops) = (Vec::new(), Vec::new(), new.loops.len());
    for (access, ty) in new.accesses_mut().zip(op.operands().types()) {
        let subscripts: Vec<_> = access.map.results.iter().map(|it| it.replace_inputs(&counters, &[])).collect();
        let is_unit = |(subscript, &size): (&AffineExpr, &i64)| size == 1 && subscript.as_constant() == Some(0);
        let marks: Vec<_> = subscripts.iter().zip(shape_of(ty)).map(is_unit).collect();
        // A window of one element leaves a bare subscript, which would give its loop the size of the whole image.
        let mut changes = access.map.results.iter().zip(&subscripts).zip(shape_of(ty));
        let may_grow =
            changes.any(|((old, new), &size)| old.as_dim().is_none() && new.as_dim().is_some() && size == DYNAMIC);
        if may_grow && !op.ir.settings.keeps(MlirFault::LoopBounds) || marks.contains(&true) && !can_shrink(ty) {
            return None;
        }
        access.map = AffineMap::new(loops, 0, kept(&subscripts, &marks));
        shapes.push(kept(shape_of(ty), &marks));
        dropped.push(marks);
    }
    let sizes = loop_sizes(loops, new.accesses().zip(&shapes).map(|(access, shape)| (access.map, &shape[..])));
    (sizes.is_some() && new.accesses().ne(old.accesses())).then_some(())?;

    for (access, dropped) in new.accesses_mut().zip(&dropped).filter(|(_, dropped)| dropped.contains(&true)) {
        access.value = shrink(rewriter, access.value, dropped, by_slices)?;
    }
    let op = rewriter.create_with_regions(new.state(rewriter), id);
    for (old, dim) in indices(rewriter.op(op)).into_iter().filter(|&(_, dim)| renumbered[dim] != Some(dim)) {
        let counter = rewriter.at(Place::Before(old), |rewriter| match renumbered[dim] {
            Some(dim) => index(rewriter, dim),
            None => rewriter.index_constant(0),
        });
        rewriter.replace(old, &[counter]);
    }
    let results = rewriter.op(op).results().id_list().into_iter().zip(&old.inits).zip(&dropped[old.inputs.len()..]);
    let results = results.map(|((result, init), dropped)| match dropped.contains(&true) {
        true => restore(rewriter, result, init.value, dropped, by_slices),
        false => result,
    });
    let results: Vec<_> = results.collect();
    rewriter.replace(id, &results)
}

pub fn of_pad(rewriter: &mut Rewriter, id: OpId, by_slices: bool) -> Matched {
    let op = rewriter.op(id);
    let (source, result, amounts) = (op.operand(0), op.result(0), folded_amounts(op));
    let is_unit = |dim: usize| {
        [source, result].iter().all(|value| value.ty().dims()[dim] == 1)
            && amounts.iter().all(|list| list[dim].constant(op.ir) == Some(0))
    };
    let dropped: Vec<_> = (0..source.ty().rank()).map(is_unit).collect();
    let is_plain = can_shrink(source.ty()) && can_shrink(result.ty()) && uniform_value(op).is_some();
    let (source, mut dest, ty) = (is_plain && dropped.contains(&true)).then(|| (source.id, result.id, result.ty()))?;
    let (source, amounts) = (shrink(rewriter, source, &dropped, by_slices)?, amounts.map(|list| kept(&list, &dropped)));
    let padded = rewriter.pad_with_value_of(id, source, &amounts, reshaped(ty, &kept(ty.dims(), &dropped)))?;
    if by_slices {
        let mut rest = rewriter.sizes(padded).into_iter();
        let sizes =
            dropped.iter().filter_map(|&is_dropped| if is_dropped { Some(Mixed::Static(1)) } else { rest.next() });
        dest = rewriter.empty(&sizes.collect::<Vec<_>>(), ty);
    }
    let restored = restore(rewriter, padded, dest, &dropped, by_slices);
    rewriter.replace(id, &[restored])
}
