//! `expand-strided-metadata`: turns each view of a memref into a `memref.reinterpret_cast` of its buffer, with the
//! offset, sizes and strides computed by `affine.apply`.

use crate::dialects::affine::folded_apply;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{self, Mixed, MixedLists};
use crate::dialects::common::strided::Strided;
use crate::dialects::memref::{Slice, view_types};
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, Ir, OpId, Result, Type, ValueId};
use crate::rewrite::{Greedy, Matched, Pattern, Patterns, Rewriter};
use crate::spec::field;
use crate::spec::ops::memref::*;
use crate::spec::prelude::*;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[SUBVIEW, EXPAND_SHAPE, COLLAPSE_SHAPE], reinterpret_view),
    Pattern::on(&[EXTRACT_STRIDED_METADATA], resolve_metadata),
    Pattern::on(&[EXTRACT_ALIGNED_POINTER_AS_INDEX], skip_view),
];

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    Greedy::default().run(ir, root, &mut Patterns::of(&[PATTERNS])).map(drop)
}

/// The buffer of a memref, and its layout in that buffer.
pub type Metadata = (ValueId, Slice);

pub fn extract(rewriter: &mut Rewriter, memref: ValueId) -> Metadata {
    let id = rewriter.create(rewriter.build(EXTRACT_STRIDED_METADATA).operand(memref));
    (rewriter.op(id).result(0).id, Slice::of_metadata(rewriter.op(id)))
}

fn evaluate(rewriter: &mut Rewriter, expr: AffineExpr, symbols: &[Mixed]) -> Mixed {
    folded_apply(rewriter, AffineMap::new(0, symbols.len(), [expr]), symbols)
}

fn product(rewriter: &mut Rewriter, factors: &[Mixed]) -> Mixed {
    evaluate(
        rewriter,
        (0..factors.len()).map(AffineExpr::symbol).fold(1.into(), |product, factor| product * factor),
        factors,
    )
}

fn of_subview(rewriter: &mut Rewriter, id: OpId) -> Option<Metadata> {
    let op = rewriter.op(id);
    let (slice, dropped) = (Slice::of(op), view_types::subview_dropped_dims(op)?);
    let (buffer, source) = extract(rewriter, op.operand(0).id);
    Some((buffer, slice_of(rewriter, &source, &slice, &dropped)))
}

/// The offset in its buffer of one element of a memref with this layout.
pub fn offset_in(rewriter: &mut Rewriter, layout: &Slice, indices: &[Mixed]) -> Mixed {
    let terms = indices.iter().zip(&layout.strides).flat_map(|(&index, &stride)| [index, stride]);
    let symbols: Vec<_> = layout.offsets.iter().copied().chain(terms).collect();
    let term = |dim| AffineExpr::symbol(2 * dim + 1) * AffineExpr::symbol(2 * dim + 2);
    evaluate(rewriter, (0..indices.len()).fold(AffineExpr::symbol(0), |sum, dim| sum + term(dim)), &symbols)
}

/// The layout of a subview, given that of its source.
pub fn slice_of(rewriter: &mut Rewriter, source: &Slice, slice: &Slice, dropped: &[bool]) -> Slice {
    let strides = slice.strides.iter().zip(&source.strides).map(|(&step, &stride)| product(rewriter, &[step, stride]));
    let strides: Vec<_> = strides.collect();
    let offsets = vec![offset_in(rewriter, source, &slice.offsets)];
    Slice { offsets, sizes: view_types::kept(&slice.sizes, dropped), strides: view_types::kept(&strides, dropped) }
}

/// The sizes and strides that one dimension splits into. The dynamic size, if there is one, is what the others leave.
fn split(rewriter: &mut Rewriter, size: Mixed, stride: Mixed, parts: &[i64]) -> (Vec<Mixed>, Vec<Mixed>) {
    let known_product =
        |parts: &[i64]| parts.iter().filter(|&&part| part != DYNAMIC).fold(1, |all: i64, &part| all.wrapping_mul(part));
    let [first, second] = [0, 1].map(AffineExpr::symbol);
    let dynamic = parts.iter().position(|&part| part == DYNAMIC);
    let part_size = |&part: &i64| {
        if part == DYNAMIC { evaluate(rewriter, first.floor_div(known_product(parts)), &[size]) } else { part.into() }
    };
    let sizes = parts.iter().map(part_size).collect();
    let part_stride = |position: usize| {
        let inner = known_product(&parts[position + 1..]);
        if dynamic > Some(position) {
            evaluate(rewriter, (first * inner).floor_div(known_product(parts)) * second, &[size, stride])
        } else {
            evaluate(rewriter, first * inner, &[stride])
        }
    };
    (sizes, (0..parts.len()).map(part_stride).collect())
}

/// As [`split`], for a group with several dynamic sizes, which only the op's operands tell apart.
fn split_as_given(rewriter: &mut Rewriter, stride: Mixed, sizes: &[Mixed]) -> (Vec<Mixed>, Vec<Mixed>) {
    let part_stride = |position: usize| product(rewriter, &[&sizes[position + 1..], &[stride]].concat());
    (sizes.to_vec(), (0..sizes.len()).map(part_stride).collect())
}

fn of_expansion(rewriter: &mut Rewriter, id: OpId) -> Metadata {
    let op = rewriter.op(id);
    let (shape, groups, given) =
        (op.result(0).ty().dims(), view_types::groups(op), op.mixed(field::output_shape, field::static_output_shape));
    let (buffer, source) = extract(rewriter, op.operand(0).id);
    let ones = vec![Mixed::Static(1); if groups.is_empty() { shape.len() } else { 0 }];
    let mut result = Slice { offsets: source.offsets, sizes: ones.clone(), strides: ones };
    for ((group, size), stride) in groups.iter().zip(source.sizes).zip(source.strides) {
        let dims = result.sizes.len()..result.sizes.len() + group.len();
        let (sizes, strides) = match mixed::dynamic_count(&shape[dims.clone()]) {
            0 => split(rewriter, size, stride, &shape[dims]),
            1 if !shape[dims.clone()].contains(&0) => split(rewriter, size, stride, &shape[dims]),
            _ => split_as_given(rewriter, stride, &given[dims]),
        };
        result.sizes.extend(sizes);
        result.strides.extend(strides);
    }
    (buffer, result)
}

/// A group has the stride of its innermost dimension that is not of size 1.
fn of_collapse(rewriter: &mut Rewriter, id: OpId) -> Option<Metadata> {
    let op = rewriter.op(id);
    let (shape, result, groups) = (op.operand(0).ty().dims(), op.result(0).ty(), view_types::groups(op));
    let (stated_strides, _) = result.strides_and_offset()?;
    let (buffer, source) = extract(rewriter, op.operand(0).id);
    let (mut sizes, mut strides) = (Vec::new(), Vec::new());
    for ((group, &size), stated) in groups.iter().zip(result.dims()).zip(stated_strides) {
        let factors: Vec<_> = group.iter().map(|&dim| source.sizes[dim]).collect();
        sizes.push(if size == DYNAMIC { product(rewriter, &factors) } else { size.into() });
        let innermost = group.iter().rfind(|&&dim| shape[dim] != 1);
        let dim =
            innermost.or_else(|| group.iter().find(|&&dim| stated == DYNAMIC && source.strides[dim].value().is_some()));
        strides.push(dim.map_or(Mixed::Static(if stated == DYNAMIC { 1 } else { stated }), |&dim| source.strides[dim]));
    }
    Some((buffer, Slice { offsets: source.offsets, sizes, strides }))
}

fn of_view(rewriter: &mut Rewriter, view: OpId) -> Option<Metadata> {
    rewriter.loc = rewriter.op(view).loc();
    match rewriter.op(view).kind() {
        SUBVIEW => of_subview(rewriter, view),
        EXPAND_SHAPE => Some(of_expansion(rewriter, view)),
        _ => of_collapse(rewriter, view),
    }
}

fn reinterpret_view(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let ((buffer, slice), ty) = (of_view(rewriter, id)?, rewriter.op(id).result(0).ty());
    // A number that the type states must be given as one, even where the arithmetic did not fold to it.
    rewriter.replace_with(id, slice.refined_by(ty).add_to(rewriter.build(REINTERPRET_CAST).operand(buffer)).result(ty))
}

/// Of an allocation or a global with the identity layout, which is its own buffer.
fn of_contiguous(
    rewriter: &mut Rewriter,
    memref: ValueId,
    dynamic_sizes: &[ValueId],
    buffer_type: Option<Type>,
) -> Metadata {
    let ty = rewriter.ty(memref);
    let sizes = mixed::merge(ty.dims(), rewriter.ir.values(dynamic_sizes));
    let mut strides: Vec<_> = (0..sizes.len()).rev().map(|dim| product(rewriter, &sizes[dim + 1..])).collect();
    strides.reverse();
    let scalar = Slice { offsets: vec![Mixed::Static(0)], sizes: Vec::new(), strides: Vec::new() };
    let buffer = match buffer_type.filter(|&buffer_type| buffer_type != ty) {
        Some(buffer_type) => {
            rewriter.emit(scalar.add_to(rewriter.build(REINTERPRET_CAST).operand(memref)).result(buffer_type))
        }
        None => memref,
    };
    (buffer, Slice { sizes, strides, ..scalar })
}

/// Answers an extraction from the op that made the memref.
fn resolve_metadata(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (memref, maker) = (op.operand(0), op.operand(0).defining_op()?);
    let used_buffer_type = Some(op.result(0)).filter(|buffer| !buffer.is_unused()).map(|buffer| buffer.ty());
    let source = maker
        .operands()
        .first()
        .filter(|source| crate::dialects::common::strided::is_strided(source.ty()))
        .map(|source| source.id);
    let (buffer, slice) = match maker.kind() {
        SUBVIEW | EXPAND_SHAPE | COLLAPSE_SHAPE => of_view(rewriter, maker.id)?,
        ALLOC | ALLOCA | GET_GLOBAL if memref.ty().has_identity_layout() => {
            of_contiguous(rewriter, memref.id, &maker.operands().id_list(), used_buffer_type)
        }
        REINTERPRET_CAST => {
            let slice = Slice::of(maker);
            (extract(rewriter, source?).0, slice)
        }
        ASSUME_ALIGNMENT | MEMORY_SPACE_CAST => {
            let cast_type = used_buffer_type.filter(|_| maker.is(MEMORY_SPACE_CAST));
            let inner = rewriter.create(rewriter.build(EXTRACT_STRIDED_METADATA).operand(source?));
            let mut results = rewriter.op(inner).results().id_list();
            results[0] = cast_type.map_or(results[0], |ty| rewriter.apply_as(MEMORY_SPACE_CAST, &results[..1], ty));
            return rewriter.replace(id, &results);
        }
        EXTRACT_STRIDED_METADATA => {
            (memref.id, Slice { offsets: vec![Mixed::Static(0)], sizes: Vec::new(), strides: Vec::new() })
        }
        _ => return None,
    };
    let results: Vec<_> =
        std::iter::once(buffer).chain(slice.entries().map(|entry| rewriter.index_value(entry))).collect();
    rewriter.replace(id, &results)
}

/// These views keep the pointer of their source.
fn skip_view(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let view =
        rewriter.op(id).operand(0).defining_op().filter(|view| matches!(view.kind(), SUBVIEW | REINTERPRET_CAST))?;
    let source = view.operand(0).id;
    rewriter.modify(id, |ir| ir.set_operand(id, 0, source));
    Some(())
}
