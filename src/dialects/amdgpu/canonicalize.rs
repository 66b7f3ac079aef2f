//! The amdgpu dialect's folds and canonicalization patterns.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{self, Mixed, MixedLists};
use crate::dialects::common::strided::Strided;
use crate::dialects::gpu::canonicalize::erase_if_repeated;
use crate::dialects::gpu::unsigned;
use crate::dialects::memref::fold::more_static_source;
use crate::ir::{Attr, DYNAMIC, Op, OpId, Type, Value, ValueId};
use crate::rewrite::{ConstantValue, Fold, Folded, Folder, Matched, Pattern, Rewriter};
use crate::spec::ops::amdgpu::*;
use crate::spec::ops::vector;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(super::BUFFER_ACCESSES, erase_access_out_of_bounds),
    Pattern::on(&[GATHER_TO_LDS], skip_casts),
    Pattern::on(&[LDS_BARRIER], erase_if_repeated),
    Pattern::on(&[MEMORY_COUNTER_WAIT], merge_waits),
    Pattern::on(&[SCALED_MFMA], pack_scales),
];

/// Moves positive constants among a descriptor's sizes and strides into its attributes.
pub fn fold_descriptor(folder: &mut Folder) -> Folded {
    let mut outcome = None;
    for (group, attr) in super::dma::LISTS {
        let before = folder.op().mixed(group, attr);
        let fold = |entry: &Mixed| Some(entry.folded(folder.ir)).filter(|known| known.stored() > 0).unwrap_or(*entry);
        let after: Vec<_> = before.iter().map(fold).collect();
        if after != before {
            folder.ir.set_attr(folder.id, attr, Attr::i64_array(&mixed::stored(&after)));
            folder.ir.set_group(folder.id, group, &mixed::values(&after));
            outcome = Some(Fold::InPlace);
        }
    }
    outcome
}

/// The element that a buffer access names, if all that it depends on is constant.
fn constant_position(op: Op) -> Option<i64> {
    let word = |value: Value| Some(i64::from(value.constant_int()? as u32));
    let (strides, offset) = op.type_of(field::memref).strides_and_offset()?;
    let fixed = i64::from(unsigned(op, field::indexOffset).unwrap_or(0))
        + op.optional(field::sgprOffset).map_or(Some(0), word)?;
    let start = Some(offset).filter(|&offset| offset != DYNAMIC && !strides.contains(&DYNAMIC))?.checked_add(fixed)?;
    op.group(field::indices)
        .zip(strides)
        .try_fold(start, |sum, (index, stride)| sum.checked_add(stride.checked_mul(word(index)?)?))
}

/// Out of bounds, a checked load gives zero and a checked store does nothing. A position past 32 bits wraps around.
fn erase_access_out_of_bounds(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let access = Some(rewriter.op(op)).filter(|access| access.flag(field::boundsCheck))?;
    let outside = access.type_of(field::memref).element_count()?..=i64::from(u32::MAX);
    constant_position(access).filter(|position| outside.contains(position))?;
    let Some(ty) = access.results().types().next() else { return rewriter.erase(op) };
    let zero = rewriter.arith_number(ty, 0)?;
    rewriter.replace(op, &[zero])
}

fn skip_casts(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let skip = |rewriter: &mut Rewriter, name| {
        let source = more_static_source(rewriter.op(op).operand_named(name))?.id;
        let index = rewriter.op(op).group_range(name).start;
        rewriter.modify(op, |ir| ir.set_operand(op, index, source));
        Some(())
    };
    skip(rewriter, field::src).or(skip(rewriter, field::dst))
}

/// Two waits in a row are one with the lower limit for each counter.
fn merge_waits(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let next = rewriter.op(op).next().filter(|next| next.is(MEMORY_COUNTER_WAIT))?.id;
    rewriter.modify(op, |ir| {
        for counter in [field::load, field::store, field::ds, field::exp, field::tensor] {
            let limit = [op, next].into_iter().filter_map(|wait| unsigned(ir.op(wait), counter)).min();
            ir.set_attr(op, counter, limit.map(|limit| Attr::i32(limit.into())));
        }
    });
    rewriter.erase(next)
}

/// The vector from which a scale was moved on its own, and the scale's place there in row-major order.
fn origin_of_scale(scales: Value) -> Option<(ValueId, i64)> {
    let scale = scales.defined_by(vector::INSERT)?.operand(0);
    let extract = scale.defined_by(vector::EXTRACT).filter(|_| !scale.ty().is_vector())?;
    let (source, position) = (extract.operand(0), vector::Extract(extract).static_position());
    let append = |outer: i64, (&index, &size): (&i64, &i64)| {
        outer.checked_mul(size)?.checked_add(Some(index).filter(|&index| index >= 0)?)
    };
    let index = position.iter().zip(source.ty().dims()).try_fold(0, append)?;
    (source.ty().element_count()? > 4 && !source.ty().is_scalable()).then_some((source.id, index))
}

/// Passes the four scales around the wanted one, which share a register, and selects it by index.
fn pack_scale(rewriter: &mut Rewriter, op: OpId, operand: FieldName, selector: FieldName) -> Matched {
    let (source, index) = origin_of_scale(rewriter.op(op).operand_named(operand))?;
    let (count, element) = (rewriter.ty(source).element_count()?, rewriter.ty(source).element()?);
    let start = (index - index % 4).min(count - 4);
    let flat = rewriter.apply_as(vector::SHAPE_CAST, &[source], Type::vector(&[count], element));
    let bounds = [(field::offsets, start), (field::sizes, 4), (field::strides, 1)];
    let slice = rewriter.build(vector::EXTRACT_STRIDED_SLICE).operand(flat).result(Type::vector(&[4], element));
    let slice =
        bounds.into_iter().fold(slice, |state, (name, value)| state.attr(name, Attr::array(&[Attr::i64(value)])));
    let word = rewriter.emit(slice);
    rewriter.modify(op, |ir| {
        ir.set_operand(op, ir.op(op).group_range(operand).start, word);
        ir.set_attr(op, selector, Attr::i32(index - start));
    });
    Some(())
}

fn pack_scales(rewriter: &mut Rewriter, op: OpId) -> Matched {
    pack_scale(rewriter, op, field::scalesA, field::scalesIdxA)?;
    pack_scale(rewriter, op, field::scalesB, field::scalesIdxB).or(Some(()))
}
