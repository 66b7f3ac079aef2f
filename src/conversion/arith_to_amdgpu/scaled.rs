//! `arith.scaling_extf` and `arith.scaling_truncf`, by blocks of lanes that share a scale.

use super::lanes::{can_unroll, first_lanes, pieces, resize, zeros};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::{Ints, count, delinearize, linearize, positions, product};
use crate::ir::{FloatKind, MlirFault, OpId, Type, Value, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::amdgpu::{PackedScaledTrunc, ScaledExtPacked};
use crate::spec::ops::arith::{DIVF, MULF, SCALING_EXTF};
use crate::spec::ops::vector::{BROADCAST, SHAPE_CAST};
use crate::spec::prelude::*;

const SMALL: [FloatKind; 3] = [FloatKind::F8E5M2, FloatKind::F8E4M3FN, FloatKind::F4E2M1FN];
const WIDE: [FloatKind; 3] = [FloatKind::F32, FloatKind::F16, FloatKind::BF16];

/// The shape of blocks in which the scale is known to be the same in all lanes.
fn block_shape(scale: Value, shape: &[i64]) -> Ints {
    if !scale.ty().is_vector() {
        return Ints::from_slice(shape);
    }
    let uncast = std::iter::successors(Some(scale), |value| Some(value.defined_by(SHAPE_CAST)?.operand(0))).take(64);
    let single = Ints::from_elem(1, shape.len());
    let Some(broadcast) = uncast.last().and_then(|value| value.defined_by(BROADCAST)) else { return single };
    let (source, repeated) = (broadcast.operand(0).ty().dims(), broadcast.result(0).ty().dims());
    let origin = |position: &[i64]| -> Ints {
        let at = delinearize(linearize(position, shape), repeated);
        source.iter().rev().zip(at.iter().rev()).map(|(size, index)| index % size).collect()
    };
    let is_uniform = |block: &Ints| {
        let corner = |position: &Ints| position.iter().zip(block).map(|(at, size)| at - at % size).collect::<Ints>();
        positions(shape).all(|position| origin(&position) == origin(&corner(&position)))
    };
    let block_of = |counts: Ints| {
        let divides = counts.len() == shape.len() && shape.iter().zip(&counts).all(|(size, count)| size % count == 0);
        divides.then(|| shape.iter().zip(&counts).map(|(size, count)| size / count).collect::<Ints>())
    };
    // MLIR lines the source up with the first dimensions; a broadcast lines it up with the last.
    let ones = &single[source.len().min(shape.len())..];
    let candidates = [[source, ones], [ones, source]].map(|parts| block_of(Ints::from_vec(parts.concat())));
    candidates.into_iter().flatten().find(is_uniform).unwrap_or(single)
}

/// The op rounds its scale to the nearest power of two, whereas the instruction ignores the fraction.
fn single_scale(rewriter: &mut Rewriter, scale: ValueId) -> ValueId {
    let power = Type::float(FloatKind::F8E8M0FNU);
    if rewriter.ty(scale).element_or_self() == power || rewriter.ir.settings.keeps(MlirFault::FloatExpansion) {
        return resize(rewriter, scale, Type::F32);
    }
    let wide = if rewriter.ty(scale).element_or_self().storage_width() > 8 {
        scale
    } else {
        resize(rewriter, scale, Type::F32)
    };
    [power, Type::F32].into_iter().fold(wide, |scale, element| resize(rewriter, scale, element))
}

struct Scaling {
    extends: bool,
    element: Type,
    /// The small floats in 32 bits.
    word: i64,
}

impl Scaling {
    /// One instruction, on the pair at `index` of a word.
    fn pair(
        &self,
        rewriter: &mut Rewriter,
        [lanes, scale]: [ValueId; 2],
        word: Option<ValueId>,
        index: i64,
    ) -> ValueId {
        rewriter.emit(match self.extends {
            true => ScaledExtPacked::build(rewriter.loc, lanes, scale, index).result(Type::vector(&[2], self.element)),
            false => PackedScaledTrunc::build(rewriter.loc, lanes, scale, word, index).result(self.word_type()),
        })
    }

    fn word_type(&self) -> Type {
        Type::vector(&[self.word], self.element)
    }

    fn row(&self, rewriter: &mut Rewriter, row: ValueId, scale: ValueId) -> ValueId {
        let total = count(rewriter.ty(row));
        let mut result = zeros(rewriter, Type::vector(&[total], self.element));
        let mut put = |rewriter: &mut Rewriter, part, start, length| {
            let filled = first_lanes(rewriter, part, length);
            result = rewriter.vector_insert_slice(filled, result, &[start]);
        };
        for (start, length) in pieces(total, self.word) {
            if self.extends {
                let word = rewriter.vector_extract_slice(row, &[start], &[length]);
                for (lane, length) in pieces(length, 2) {
                    let pair = self.pair(rewriter, [word, scale], None, lane / 2);
                    put(rewriter, pair, start + lane, length);
                }
                continue;
            }
            let mut word = (length > 2).then(|| zeros(rewriter, self.word_type()));
            for (lane, length) in pieces(length, 2) {
                let pair = rewriter.vector_extract_slice(row, &[start + lane], &[length]);
                word = Some(self.pair(rewriter, [pair, scale], word, lane / 2));
            }
            word.inspect(|&word| put(rewriter, word, start, length));
        }
        result
    }
}

pub fn convert(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (input, scale, ty, extends) = (op.operand(0), op.operand(1), op.result(0).ty(), op.is(SCALING_EXTF));
    let (from, element) = (input.ty().element_or_self(), ty.element_or_self());
    let (small, wide) = if extends { (from, element) } else { (element, from) };
    let small = small.as_float().filter(|format| SMALL.contains(format))?;
    if !WIDE.contains(&wide.as_float()?) || !can_unroll(ty) || ty.is_vector() && ty.rank() == 0 {
        return None;
    }
    let scaling = Scaling { extends, element, word: (32 / small.width()).into() };
    let (input, scale) = (input.id, scale.id);
    rewriter.take_pieces(id, product(ty.dims()), "elements")?;
    let block = block_shape(rewriter.value(scale), ty.dims());
    let scale = single_scale(rewriter, scale);
    if wide != Type::F16 || rewriter.ir.settings.keeps(MlirFault::FloatExpansion) {
        let result = by_blocks(rewriter, &scaling, [input, scale], &block, ty);
        return rewriter.replace(id, &[result]);
    }
    // The op makes its scale an `f16`, which may overflow, and rounds the scaled value to one. The instruction does not.
    let mut scale = resize(rewriter, scale, Type::F16);
    if ty.is_vector() && !rewriter.ty(scale).is_vector() {
        scale = rewriter.vector_broadcast(scale, ty.with_element(Type::F16));
    }
    let one = rewriter.arith_number(Type::F32, 1)?;
    let input = if extends { input } else { rewriter.apply(DIVF, &[input, scale]) };
    let result = by_blocks(rewriter, &scaling, [input, one], ty.dims(), ty);
    let result = if extends { rewriter.apply(MULF, &[result, scale]) } else { result };
    rewriter.replace(id, &[result])
}

fn by_blocks(
    rewriter: &mut Rewriter,
    scaling: &Scaling,
    [input, scale]: [ValueId; 2],
    block: &[i64],
    ty: Type,
) -> ValueId {
    let (from, element) = (rewriter.ty(input).element_or_self(), scaling.element);
    if !ty.is_vector() {
        let lane = rewriter.vector_broadcast(input, Type::vector(&[1], from));
        let converted = scaling.pair(rewriter, [lane, scale], None, 0);
        return rewriter.emit(rewriter.vector_extract_state(converted, &[0]));
    }
    let counts: Ints = ty.dims().iter().zip(block).map(|(size, part)| size / part).collect();
    let mut result = zeros(rewriter, ty);
    for position in positions(&counts) {
        let corner: Ints = position.iter().zip(block).map(|(index, size)| index * size).collect();
        let part = rewriter.vector_extract_slice(input, &corner, block);
        let row = rewriter.vector_shape_cast(part, Type::vector(&[product(block)], from));
        let scale = if rewriter.ty(scale).is_vector() { rewriter.vector_extract(scale, &corner) } else { scale };
        let row = scaling.row(rewriter, row, scale);
        let part = rewriter.vector_shape_cast(row, Type::vector(block, element));
        result = rewriter.vector_insert_slice(part, result, &corner);
    }
    result
}
