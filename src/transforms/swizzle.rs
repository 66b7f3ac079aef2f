//! `nvgpu-optimize-shared-memory`: permutes the 128-bit chunks of each row of a shared buffer by the row's number, so
//! that the same column of neighbouring rows lies in different banks.

use std::cmp::Ordering;

use crate::dialects::arith::build::BuildArith;
use crate::dialects::nvgpu::{element_bits, is_shared};
use crate::dialects::vector::shape::count;
use crate::ir::{Ir, MlirFault, Op, OpId, Use, Value};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::ops::{affine, arith, memref, nvgpu, vector};
use crate::spec::prelude::*;
use crate::spec::{EffectKind, field};

const CHUNK_BITS: i64 = 128;
/// All banks together.
const LINE_BITS: i64 = 1024;

pub fn run(ir: &mut Ir, root: OpId) {
    let ops = || ir.op(root).postorder();
    if ops().any(|op| op.is(memref::SUBVIEW)) {
        return;
    }
    let buffers = ops().filter(|op| op.is(memref::ALLOC) && is_shared(op.result(0).ty().memory_space()));
    // As in MLIR, the first buffer that has nothing to gain ends the pass.
    let buffers = buffers.map_while(|op| Some((op.result(0), Swizzle::of(op.result(0))?)));
    let plans: Vec<_> = buffers.filter_map(|(buffer, swizzle)| Some((swizzle, swizzle.columns(buffer)?))).collect();
    for (swizzle, columns) in plans {
        columns.into_iter().for_each(|(op, column)| swizzle.apply(&mut Rewriter::new(ir, op), op, column));
    }
}

/// An access whose last two indices can be changed.
struct Access<'a> {
    /// The position of the last index among the operands.
    column: usize,
    index: Value<'a>,
    /// The elements from the index on, unless the hardware demands that they lie in one chunk.
    length: Option<i64>,
}

impl<'a> Access<'a> {
    fn of(operand: Use<'a>) -> Option<Access<'a>> {
        let op = operand.user;
        let of_vector = |value: Value| Some(value.ty()).filter(|ty| ty.rank() <= 1 && !ty.is_scalable()).map(count);
        let (indices, length) = match op.kind() {
            memref::LOAD | memref::STORE => (field::indices, Some(1)),
            vector::LOAD => (field::indices, Some(of_vector(op.result(0)).unwrap_or(i64::MAX))),
            vector::STORE => (field::indices, Some(of_vector(op.operand(0)).unwrap_or(i64::MAX))),
            nvgpu::LDMATRIX => (field::indices, None),
            nvgpu::DEVICE_ASYNC_COPY => (field::dstIndices, None),
            _ => return None,
        };
        let indices = Some(op.group_range(indices)).filter(|it| it.start == operand.index + 1 && it.len() >= 2)?;
        Some(Access { column: indices.end - 1, index: op.operand(indices.end - 1), length })
    }
}

/// How many of an index's lowest bits are surely zero, from at most `depth` ops back.
fn zero_bits(index: Value, depth: u32) -> u32 {
    if let Some(constant) = index.constant_int() {
        return constant.trailing_zeros();
    }
    let Some(op) = index.defining_op().filter(|_| depth > 0) else { return 0 };
    let of = |operand| zero_bits(op.operand(operand), depth - 1);
    match op.kind() {
        arith::MULI => of(0) + of(1),
        arith::ADDI | arith::SUBI | arith::ORI | arith::XORI => of(0).min(of(1)),
        arith::ANDI => of(0).max(of(1)),
        arith::SHLI => of(0) + op.operand(1).constant_int().map_or(0, |shift| shift.clamp(0, 63) as u32),
        affine::APPLY => {
            let map = affine::Apply(op).map().as_affine_map();
            map.map_or(0, |map| map.results[0].largest_known_divisor().trailing_zeros())
        }
        _ => 0,
    }
}

#[derive(Clone, Copy)]
struct Swizzle {
    /// In elements.
    row: i64,
    chunk: i64,
    /// How many rows share a line, and so a permutation.
    rows_per_line: i64,
}

impl Swizzle {
    /// `None` if the buffer is not both read and written by plain accesses, or eight of its rows fit one line.
    fn of(buffer: Value) -> Option<Swizzle> {
        let bits = Some(element_bits(buffer.ty())).filter(|bits| (1..=CHUNK_BITS).contains(bits))?;
        let row = *buffer.ty().dims().last().filter(|&&row| row > 0)?;
        let does =
            |op: Op, kind| op.effects().iter().flatten().any(|it| it.kind == kind && it.value == Some(buffer.id));
        let uses = |kind| buffer.uses().filter(move |operand| does(operand.user, kind));
        let is_plain = |kind| uses(kind).next().is_some() && uses(kind).all(|operand| Access::of(operand).is_some());
        let rows_per_line = LINE_BITS / bits / row;
        let swizzle = Swizzle { row, chunk: CHUNK_BITS / bits, rows_per_line: rows_per_line.max(1) };
        (rows_per_line < 8 && is_plain(EffectKind::Read) && is_plain(EffectKind::Write)).then_some(swizzle)
    }

    /// Each access with the position of its last index. `None` if the permutation would leave a row, tear an access
    /// apart, or be missed by some user.
    fn columns(self, buffer: Value) -> Option<Vec<(OpId, usize)>> {
        let trusts_alignment = buffer.ir.settings.keeps(MlirFault::WorkgroupMemory);
        let stays_in_chunk = |access: &Access| match (access.length, access.index.constant_int()) {
            (None, _) => true,
            (Some(length), _) if length > self.chunk => false,
            (Some(length), Some(index)) => index.rem_euclid(self.chunk) + length <= self.chunk,
            (Some(length), None) => trusts_alignment || length <= 1 << zero_bits(access.index, 6).min(8),
        };
        let is_regular = [self.row, element_bits(buffer.ty())].iter().all(|size| size.count_ones() == 1);
        let accesses = buffer.uses().filter(|operand| !matches!(operand.user.kind(), memref::DEALLOC | memref::DIM));
        let column = |operand: Use| Some((operand.user.id, Access::of(operand).filter(stays_in_chunk)?.column));
        accesses.map(column).collect::<Option<_>>().filter(|_| is_regular)
    }

    fn apply(self, rewriter: &mut Rewriter, op: OpId, column: usize) {
        let [row, index] = [column - 1, column].map(|position| rewriter.op(op).operand(position).id);
        let mask = rewriter.index_constant((self.row / self.chunk - 1) * self.rows_per_line);
        let mut key = rewriter.apply(arith::ANDI, &[row, mask]);
        let shift = i64::from(self.chunk.ilog2()) - i64::from(self.rows_per_line.ilog2());
        let kind = match shift.cmp(&0) {
            Ordering::Less => Some(arith::SHRUI),
            Ordering::Equal if self.rows_per_line > 1 => None,
            _ => Some(arith::SHLI),
        };
        if let Some(kind) = kind {
            let shift = rewriter.index_constant(shift.abs());
            key = rewriter.emit_folded(rewriter.build(kind).operands(&[key, shift]));
        }
        let permuted = rewriter.apply(arith::XORI, &[index, key]);
        rewriter.ir.set_operand(op, column, permuted);
    }
}
