//! `fold-memref-alias-ops`: makes loads and stores go to the source of a subview, an expansion or a collapse.

use super::source_indices::{View, in_sliced};
use crate::dialects::common::mixed::Mixed;
use crate::dialects::common::strided::Strided;
use crate::dialects::memref::indexed::Indexed;
use crate::dialects::memref::{Slice, view_types};
use crate::dialects::vector::transfer::Transfer;
use crate::ir::{AffineExpr, AffineMap, Ir, MlirFault, Op, OpId, Place, Result, Type, ValueId};
use crate::rewrite::{ConstantValue, Greedy, Matched, Pattern, Patterns, Rewriter};
use crate::spec::ops::{gpu, memref, nvgpu, vector};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

static PATTERNS: &[Pattern] = &[
    Pattern::on(&[memref::LOAD, memref::STORE], fold_element_access),
    Pattern::on(&[vector::LOAD, vector::STORE, vector::MASKEDLOAD, vector::MASKEDSTORE], fold_vector_access),
    Pattern::on(&[vector::TRANSFER_READ, vector::TRANSFER_WRITE], fold_transfer),
    Pattern::on(&[gpu::SUBGROUP_MMA_LOAD_MATRIX, nvgpu::LDMATRIX], |rewriter, id| {
        fold_addresses(rewriter, id, &[(field::srcMemref, field::indices)])
    }),
    Pattern::on(&[gpu::SUBGROUP_MMA_STORE_MATRIX], |rewriter, id| {
        fold_addresses(rewriter, id, &[(field::dstMemref, field::indices)])
    }),
    Pattern::on(&[nvgpu::DEVICE_ASYNC_COPY], |rewriter, id| {
        fold_addresses(rewriter, id, &[(field::src, field::srcIndices), (field::dst, field::dstIndices)])
    }),
    Pattern::on(&[memref::SUBVIEW], merge_subviews),
];

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    Greedy::default().run(ir, root, &mut Patterns::of(&[PATTERNS])).map(drop)
}

/// The operand that is a memref, and the group of its indices.
type Address = (FieldName<'static>, FieldName<'static>);

/// The view that an operand is, and its source.
fn view_in(op: Op, operand: FieldName) -> Option<(View, ValueId)> {
    let view = op.operand_named(operand).defining_op()?;
    Some((View::of(view)?, view.operand(0).id))
}

/// Points an op at the source of its view. As in MLIR, it loses its alignment and its discardable attributes.
fn redirect(rewriter: &mut Rewriter, id: OpId, (memref, indices): Address, (view, source): (View, ValueId)) -> Matched {
    let op = rewriter.op(id);
    let (old, is_inside) = (op.group(indices).id_list(), matches!(op.kind(), memref::LOAD | memref::STORE));
    // A mask's region holds one op alone.
    let outermost = op.parent().filter(|parent| parent.is(vector::MASK)).unwrap_or(op).id;
    let new = rewriter.at(Place::Before(outermost), |rewriter| view.resolve(rewriter, source, &old, is_inside));
    let copy = rewriter.create(rewriter.ir.state_of(id));
    rewriter.ir.set_group(copy, memref, &[source]);
    rewriter.ir.set_group(copy, indices, &new);
    rewriter.ir.set_discardable_attrs(copy, &[]);
    rewriter.ir.set_attr(copy, field::alignment, None);
    rewriter.replace(id, &rewriter.op(copy).results().id_list())
}

fn fold_element_access(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let view = view_in(rewriter.op(id), field::memref)?;
    redirect(rewriter, id, (field::memref, field::indices), view)
}

/// Whether a run of elements is known to stay inside a row, or MLIR's text is wanted where that cannot be known.
fn stays_in_row(ir: &Ir, start: Option<i64>, length: i64, row: i64) -> bool {
    match start.filter(|_| length > 0 && row > 0) {
        Some(start) => start.rem_euclid(row) <= row - length,
        None => ir.settings.keeps(MlirFault::ViewRows),
    }
}

/// The vector runs along the last dimensions of whatever memref it is given, so those must be the same.
fn fold_vector_access(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (access, (view, source)) = (Indexed::of(op)?, view_in(op, field::base)?);
    let unchecked = || op.ir.settings.keeps(MlirFault::ViewRows).then(Vec::new);
    let (ty, lengths) = (rewriter.ty(source), access.lengths().or_else(unchecked)?);
    let is_kept = |(dim, &length): (usize, &i64)| {
        length == 1
            || view.along(dim).is_some_and(|along| {
                let start = access.subscripts.operands.at(dim).constant_int();
                let is_split = matches!(view, View::Collapse(_)) && !along.is_whole;
                ty.rank() - along.dim == lengths.len() - dim
                    && (!is_split || stays_in_row(op.ir, start, length, ty.dims()[along.dim]))
            })
    };
    let is_valid = matches!(op.kind(), vector::MASKEDLOAD | vector::MASKEDSTORE)
        || (ty.rank() >= access.moved.rank() && (ty.has_unit_inner_stride() || is_one_element(access.moved)));
    (is_valid && lengths.iter().enumerate().all(is_kept)).then_some(())?;
    if matches!(view, View::Slice(..)) {
        rewriter.ir.set_attr(id, field::nontemporal, None);
    }
    redirect(rewriter, id, (field::base, field::indices), (view, source))
}

fn is_one_element(vector: Type) -> bool {
    !vector.is_scalable() && vector.element_count() == Some(1)
}

fn fold_transfer(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (transfer, (view, source)) = (Transfer::of(op), view_in(op, field::base)?);
    let rank = rewriter.ty(source).rank();
    let is_foldable = match &view {
        View::Slice(slice, _) => transfer.is_in_bounds() && has_unit_steps(slice),
        View::Expansion(..) => {
            op.is(vector::TRANSFER_READ) && transfer.map.is_minor_identity() && rank >= transfer.vector.ty().rank()
        }
        View::Collapse(_) => false,
    };
    let in_source = |(&result, is_in_bounds): (&AffineExpr, bool)| {
        let Some(dim) = result.as_dim() else { return Some(result) };
        // Past the end of an expanded row the source goes on, where the view gave padding.
        let keeps_padding = || op.ir.settings.keeps(MlirFault::ViewRows);
        view.along(dim)
            .filter(|along| is_in_bounds || along.is_whole || keeps_padding())
            .map(|it| AffineExpr::dim(it.dim))
    };
    let results = transfer.map.results.iter().zip(transfer.in_bounds()).map(in_source).collect::<Option<Vec<_>>>();
    let map = AffineMap::new(rank, 0, results.filter(|_| is_foldable)?);
    rewriter.ir.set_attr(id, field::permutation_map, map.to_attr());
    redirect(rewriter, id, (field::base, field::indices), (view, source))
}

/// For ops that take only an address from a memref, and demand that its rows are contiguous.
fn fold_addresses(rewriter: &mut Rewriter, id: OpId, addresses: &[Address]) -> Matched {
    let foldable = |&address: &Address| {
        let view = view_in(rewriter.op(id), address.0)?;
        (matches!(view.0, View::Slice(..)) && rewriter.ty(view.1).has_unit_inner_stride()).then_some((address, view))
    };
    let (address, view) = addresses.iter().find_map(foldable)?;
    redirect(rewriter, id, address, view)
}

fn has_unit_steps(slice: &Slice) -> bool {
    slice.strides.iter().all(|&stride| stride == Mixed::Static(1))
}

fn merge_subviews(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (inner, ty) = (Slice::of(op), op.result(0).ty());
    let (View::Slice(outer, dropped), source) = view_in(op, field::source)? else { return None };
    (has_unit_steps(&inner) && has_unit_steps(&outer) && source != op.result(0).id).then_some(())?;
    let mut inner_sizes = inner.sizes.iter();
    let size = |(&own, &is_dropped): (&Mixed, &bool)| if is_dropped { Some(own) } else { inner_sizes.next().copied() };
    let sizes = outer.sizes.iter().zip(&dropped).map(size).collect::<Option<_>>()?;
    let offsets = in_sliced(rewriter, &outer, &dropped, &inner.offsets);
    let folded = offsets.iter().map(|&offset| Mixed::from(offset).folded(rewriter.ir)).collect();
    let mut merged = Slice { offsets: folded, sizes, strides: outer.strides };
    if !fits(&merged, rewriter.ty(source), ty) {
        merged.offsets = offsets.into_iter().map(Mixed::from).collect();
    }
    rewriter.replace_with(id, merged.add_to(rewriter.build(memref::SUBVIEW).operand(source)).result(ty))
}

/// An offset that became a number may contradict a type that calls it dynamic, or show the slice to be out of bounds.
fn fits(slice: &Slice, source: Type, result: Type) -> bool {
    let [offsets, sizes, steps] = slice.stored();
    let offset = |ty: Type| Some(ty.strides_and_offset()?.1);
    view_types::subview(source, &offsets, &sizes, &steps).and_then(offset) == offset(result)
        && view_types::slice_overrun(source.dims(), &offsets, &sizes, &steps).is_none()
        && slice.offsets.iter().all(|offset| offset.value().is_some() || offset.stored() >= 0)
}
