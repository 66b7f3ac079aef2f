//! Products by four warps. An accumulator becomes a struct with a struct of registers for each band of 64 rows.

use super::{address, small_i64};
use crate::conversion::llvm::{BuildLlvm, LlvmPattern, Match};
use crate::dialects::llvm::types::{members, structure};
use crate::dialects::nvgpu::copy::swizzled_bytes;
use crate::dialects::nvgpu::warpgroup::ptx_element;
use crate::dialects::nvgpu::{described, element_bits};
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::{WARP_SIZE, wgmma};
use crate::ir::{Attr, OpKind, Param, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{Case, MMAIntOverflow, MMALayout, WGMMAScaleIn, WGMMAScaleOut, WGMMATypes};
use crate::spec::ops::{arith, llvm, memref, nvgpu, nvvm};
use crate::spec::prelude::*;
use crate::spec::{attrs, field};

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[nvgpu::WARPGROUP_GENERATE_DESCRIPTOR], describe),
    LlvmPattern::on(&[nvgpu::WARPGROUP_MMA_INIT_ACCUMULATOR], zeros),
    LlvmPattern::on(&[nvgpu::WARPGROUP_MMA], multiply),
    LlvmPattern::on(&[nvgpu::WARPGROUP_MMA_STORE], store),
];

/// A descriptor counts bytes in units of this many.
const GRANULE: i64 = 16;

/// Shared memory holds no matrix with a longer side.
const LARGEST_SIDE: i64 = 1 << 14;

pub fn accumulator_type(accumulator: Type) -> Option<Type> {
    let matrix = described(accumulator);
    let (&[m @ ..=LARGEST_SIDE, n @ ..=256], element) = (matrix.dims(), matrix.element()?) else { return None };
    let name = ptx_element(element).filter(|name| matches!(*name, "f16" | "f32" | "s32"))?;
    let band = structure(&vec![element; wgmma::accumulator_length(n, name) as usize]);
    Some(structure(&vec![band; (m as usize).div_ceil(wgmma::ROWS as usize)]))
}

fn with_constant(rewriter: &mut Rewriter, kind: OpKind, value: ValueId, constant: i64) -> ValueId {
    let constant = rewriter.llvm_int(rewriter.ty(value), constant);
    rewriter.apply(kind, &[value, constant])
}

fn describe(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    /// The descriptor's code for rows swizzled over 128 bytes, the only kind that the op allows.
    const SWIZZLE_128B: i64 = 1;
    let map = nvgpu::WarpgroupGenerateDescriptor(rewriter.op(matched.op)).tensor_map().ty();
    let (rows, row_bytes) = (*described(map).dims().first()?, swizzled_bytes(map)?);
    let [stride, leading] = [8, rows].map(|rows| rewriter.llvm_int(Type::I64, rows * row_bytes / GRANULE));
    let start = address(rewriter, matched, field::tensor, &[])?;
    // Bits 4 to 17 of the address.
    let start = rewriter.apply_as(llvm::PTRTOINT, &[start], Type::I64);
    let start = with_constant(rewriter, llvm::SHL, start, 46);
    let start = with_constant(rewriter, llvm::LSHR, start, 50);
    let mut descriptor = rewriter.llvm_int(Type::I64, 0);
    let mut put = |rewriter: &mut Rewriter, field: ValueId, bit: i64| {
        let shifted = with_constant(rewriter, llvm::SHL, field, bit);
        descriptor = rewriter.apply(llvm::OR, &[descriptor, shifted]);
    };
    for (constant, bit) in [(SWIZZLE_128B, 62), (0, 49)] {
        let field = rewriter.llvm_int(Type::I64, constant);
        put(rewriter, field, bit);
    }
    for (field, bit) in [(stride, 32), (leading, 16), (start, 0)] {
        put(rewriter, field, bit);
    }
    rewriter.replace(matched.op, &[descriptor])
}

/// Replaces the op with an accumulator of these bands, built on `empty`.
fn replace_with_bands(rewriter: &mut Rewriter, matched: &Match, empty: ValueId, bands: Vec<ValueId>) -> Matched {
    let whole =
        bands.into_iter().zip(0..).fold(empty, |whole, (band, index)| rewriter.llvm_insert(whole, band, &[index]));
    rewriter.replace(matched.op, &[whole])
}

fn zeros(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let ty = matched.cx.result_type(rewriter.op(matched.op))?;
    let registers = members(*members(ty)?.first()?)?;
    let zero = rewriter.llvm_constant(*registers.first()?, Attr::float_bits(registers[0], 0));
    let empty = rewriter.llvm_poison(ty);
    let band = |index| {
        let band = rewriter.llvm_extract(empty, &[index]);
        (0..registers.len() as i64).fold(band, |band, register| rewriter.llvm_insert(band, zero, &[register]))
    };
    let bands = (0..members(ty)?.len() as i64).map(band).collect();
    replace_with_bands(rewriter, matched, empty, bands)
}

fn advance(rewriter: &mut Rewriter, descriptor: ValueId, bytes: i64) -> ValueId {
    if bytes < GRANULE {
        return descriptor;
    }
    let distance = small_i64(rewriter, bytes / GRANULE);
    rewriter.apply(llvm::ADD, &[descriptor, distance])
}

fn multiply(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let matrices = [0, 1, 2].map(|index| described(op.operand(index).ty()));
    let [a, b, d] = matrices.map(|matrix| ptx_element(matrix.element_or_self()));
    let (&[m, k @ 0..=LARGEST_SIDE], &[_, n]) = (matrices[0].dims(), matrices[1].dims()) else { return None };
    let (depth, element_bytes, pending) =
        (wgmma::depth(a?)?, element_bits(matrices[0]) / 8, op.number(field::waitGroup));
    let layout = |column_major| if column_major { MMALayout::Col } else { MMALayout::Row };
    let step = (rewriter.build(nvvm::WGMMA_MMA_ASYNC))
        .with(field::typeA, WGMMATypes::from_name(a?)?)
        .with(field::typeB, WGMMATypes::from_name(b?)?)
        .with(field::typeD, WGMMATypes::from_name(d?)?)
        .with(field::scaleA, WGMMAScaleIn::One)
        .with(field::scaleB, WGMMAScaleIn::One)
        .with(field::scaleD, WGMMAScaleOut::One)
        .with(field::layoutA, layout(nvgpu::WarpgroupMma(op).transpose_a()))
        .with(field::layoutB, layout(!nvgpu::WarpgroupMma(op).transpose_b()))
        .with(field::satfinite, MMAIntOverflow::Wrapped);
    let step = step.attr(field::shape, Attr::dialect(attrs::nvvm::SHAPE, &[wgmma::ROWS, n, depth].map(Param::Int)));

    let sums = matched.operand(field::matrixC);
    rewriter.create(rewriter.build(nvvm::WGMMA_FENCE_ALIGNED));
    let empty = rewriter.llvm_poison(rewriter.ty(sums));
    let band = |band: i64| {
        let start = rewriter.llvm_extract(sums, &[band]);
        (0..k / depth).fold(start, |sum, slice| {
            let a =
                advance(rewriter, matched.operand(field::descriptorA), (slice * depth + band * k * k) * element_bytes);
            let b = advance(rewriter, matched.operand(field::descriptorB), slice * depth * k * element_bytes);
            rewriter.emit(step.clone().operands(&[sum, a, b]).result(rewriter.ty(sum)))
        })
    };
    let bands = (0..m / wgmma::ROWS).map(band).collect();
    replace_with_bands(rewriter, matched, empty, bands)?;
    rewriter.create(rewriter.build(nvvm::WGMMA_COMMIT_GROUP_SYNC_ALIGNED));
    rewriter.create(rewriter.build(nvvm::WGMMA_WAIT_GROUP_SYNC_ALIGNED).attr(field::group, Attr::i64(pending)));
    Some(())
}

fn store(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (sums, target) =
        (matched.operand(field::matrixD), nvgpu::WarpgroupMmaStore(rewriter.op(matched.op)).dst_memref().id);
    for index in 0..members(rewriter.ty(sums))?.len() as i64 {
        let band = rewriter.llvm_extract(sums, &[index]);
        store_band(rewriter, band, target, index * wgmma::ROWS)?;
    }
    rewriter.erase(matched.op)
}

/// A warp has 16 rows of the band, as 8x8 tiles. Of each tile a lane holds two neighbours, and four lanes a row.
fn store_band(rewriter: &mut Rewriter, band: ValueId, target: ValueId, first_row: i64) -> Matched {
    let [one, two, four, eight, sixteen, warp_size] =
        [1, 2, 4, 8, 16, WARP_SIZE].map(|value| rewriter.llvm_int(Type::I32, value));
    let thread = rewriter.apply_as(nvvm::READ_PTX_SREG_TID_X, &[], Type::I32);
    let [lane, warp] = [llvm::UREM, llvm::UDIV].map(|kind| rewriter.apply(kind, &[thread, warp_size]));
    let [row_in_tile, pair_in_row] = [llvm::UDIV, llvm::UREM].map(|kind| rewriter.apply(kind, &[lane, four]));
    let left = rewriter.apply(llvm::MUL, &[pair_in_row, two]);
    let warp_row = rewriter.apply(llvm::MUL, &[warp, sixteen]);
    let mut top = rewriter.apply(llvm::ADD, &[row_in_tile, warp_row]);
    if first_row != 0 {
        top = with_constant(rewriter, llvm::ADD, top, first_row);
    }
    let tiles_on = |rewriter: &mut Rewriter, start: ValueId, tiles: i64| {
        let tiles = rewriter.llvm_int(Type::I32, tiles);
        let distance = rewriter.apply(llvm::MUL, &[tiles, eight]);
        rewriter.apply(llvm::ADD, &[start, distance])
    };
    let to_index = |rewriter: &mut Rewriter, value| rewriter.apply_as(arith::INDEX_CAST, &[value], Type::INDEX);
    for down in 0..2 {
        let row = tiles_on(rewriter, top, down);
        for across in 0..members(rewriter.ty(band))?.len() as i64 / 4 {
            let column = tiles_on(rewriter, left, across);
            let [row, first] = [row, column].map(|value| to_index(rewriter, value));
            let next = rewriter.apply(llvm::ADD, &[column, one]);
            let columns = [first, to_index(rewriter, next)];
            let values = [0, 1].map(|neighbour| rewriter.llvm_extract(band, &[4 * across + 2 * down + neighbour]));
            for (value, column) in values.into_iter().zip(columns) {
                rewriter.create(rewriter.build(memref::STORE).operands(&[value, target]).group(&[row, column]));
            }
        }
    }
    Some(())
}
