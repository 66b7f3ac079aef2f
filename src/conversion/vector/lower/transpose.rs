//! `vector.transpose` piece by piece, by shuffles, or as LLVM's intrinsic.

use super::TransposeLowering;
use super::rows::fill;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::reshape::keeps_element_order;
use crate::dialects::vector::shape::{Dim, count, dims_of, lanes_as_pieces, permuted, positions, product};
use crate::ir::{Attr, OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::llvm::INTR_MATRIX_TRANSPOSE;
use crate::spec::ops::vector::{INSERT, Transpose};
use crate::spec::prelude::*;

pub fn flattened(rewriter: &mut Rewriter, vector: ValueId) -> ValueId {
    let ty = rewriter.ty(vector);
    rewriter.vector_shape_cast(vector, Type::vector(&[count(ty)], ty.element_or_self()))
}

pub fn lower(rewriter: &mut Rewriter, id: OpId, strategy: TransposeLowering) -> Matched {
    let op = rewriter.op(id);
    let (source, ty, permutation) = (op.operand(0).id, op.result(0).ty(), Transpose(op).permutation());
    let long_dims: Vec<i64> = op.operand(0).ty().dims().iter().copied().filter(|&size| size > 1).collect();
    let result = match long_dims[..] {
        _ if permutation == [1, 0] && dims_of(ty).any(|dim| dim == Dim::UNIT) => rewriter.vector_shape_cast(source, ty),
        _ if ty.is_scalable() => return None,
        [rows, columns]
            if matches!(strategy, TransposeLowering::Shuffle | TransposeLowering::Shuffle16x16)
                && !keeps_element_order(op) =>
        {
            rewriter.take_pieces(id, lanes_as_pieces(count(ty)), "pieces")?;
            let flat = flattened(rewriter, source);
            let shuffled = if strategy == TransposeLowering::Shuffle16x16 && [rows, columns] == [16, 16] {
                shuffle_16x16(rewriter, flat)
            } else {
                let picks: Vec<i64> = positions(&[columns, rows]).map(|at| at[1] * columns + at[0]).collect();
                rewriter.vector_shuffle(flat, flat, &picks)
            };
            rewriter.vector_shape_cast(shuffled, ty)
        }
        _ => piece_by_piece(rewriter, id, permutation, ty)?,
    };
    rewriter.replace(id, &[result])
}

/// Trailing dimensions that stay where they are move as whole vectors.
fn piece_by_piece(rewriter: &mut Rewriter, id: OpId, permutation: &[i64], ty: Type) -> Option<ValueId> {
    let source = rewriter.op(id).operand(0).id;
    let depth =
        permutation.iter().enumerate().rposition(|(index, &from)| from != index as i64).map_or(0, |last| last + 1);
    let moved = &rewriter.ty(source).dims()[..depth];
    rewriter.take_pieces(id, product(moved), "pieces")?;
    let start = rewriter.vector_poison(ty);
    Some(positions(moved).fold(start, |whole, position| {
        let piece = rewriter.emit_folded(rewriter.vector_extract_state(source, &position));
        let place = Attr::i64_array(&permuted(&position, &permutation[..depth]));
        rewriter.emit_folded(rewriter.build(INSERT).operands(&[piece, whole]).attr(field::static_position, place))
    }))
}

/// Four rounds of 16 shuffles, each of which is one AVX-512 instruction for 32-bit elements.
fn shuffle_16x16(rewriter: &mut Rewriter, flat: ValueId) -> ValueId {
    let ty = Type::vector(&[16, 16], rewriter.ty(flat).element_or_self());
    let square = rewriter.vector_shape_cast(flat, ty);
    let mut rows: Vec<ValueId> =
        (0..16).map(|row| rewriter.emit_folded(rewriter.vector_extract_state(square, &[row]))).collect();
    // For a new row: the first of its two old rows, the distance to the second, and the lane that each lane picks.
    type Round = (fn(usize) -> usize, usize, fn(i64, i64) -> i64);
    let rounds: [Round; 4] = [
        (|row| row & !1, 1, |row, lane| (lane & !3) + (row & 1) * 2 + (lane >> 1 & 1) + (lane & 1) * 16),
        (|row| (row & !3) + (row >> 1 & 1), 2, |row, lane| (lane & !3) + (row & 1) * 2 + (lane & 1) + (lane & 2) * 8),
        (|row| row & !4, 4, |row, lane| (lane & !3) * 2 + (row & 4) + (lane & 3)),
        (|row| row & !8, 8, |row, lane| (lane & !3) * 2 + (row & 8) / 2 + (lane & 3)),
    ];
    for (first, distance, pick) in rounds {
        let shuffle = |row: usize| {
            let picks: Vec<i64> = (0..16).map(|lane| pick(row as i64, lane)).collect();
            rewriter.vector_shuffle(rows[first(row)], rows[first(row) + distance], &picks)
        };
        rows = (0..16).map(shuffle).collect();
    }
    let start = rewriter.vector_poison(ty);
    fill(rewriter, start, 16, |_, row| rows[row as usize])
}

pub fn as_intrinsic(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, ty) = (op.operand(0).id, op.result(0).ty());
    let (&[rows, columns], [1, 0], false) = (ty.dims(), op.ints(field::permutation), ty.is_scalable()) else {
        return None;
    };
    let flat = flattened(rewriter, source);
    let state = rewriter.build(INTR_MATRIX_TRANSPOSE).operand(flat).result(rewriter.ty(flat));
    let transposed = rewriter.emit(state.attr(field::rows, Attr::i32(rows)).attr(field::columns, Attr::i32(columns)));
    let result = rewriter.vector_shape_cast(transposed, ty);
    rewriter.replace(id, &[result])
}
