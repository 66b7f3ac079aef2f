//! `vector.shape_cast` as moves of the largest pieces that both shapes have in common.

use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::{Ints, count, delinearize, inner_type, lanes_as_pieces, product, row_length};
use crate::ir::affine::gcd;
use crate::ir::{Attr, OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::vector::{SCALABLE_EXTRACT, SCALABLE_INSERT};
use crate::spec::prelude::*;

pub fn fixed(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (source, ty) = (rewriter.op(id).operand(0).id, rewriter.op(id).result(0).ty());
    let (from, to) = (!ty.is_scalable()).then_some((rewriter.ty(source).dims(), ty.dims()))?;
    let common = from.iter().rev().zip(to.iter().rev()).take_while(|(a, b)| a == b).count();
    let (from, to) = (&from[..from.len() - common], &to[..to.len() - common]);
    let run = from.last().zip(to.last()).map_or(1, |(&a, &b)| gcd(a, b));
    let moves = product(from) / run;
    if run > 1 {
        // Each run becomes its rows, or a shuffle as long as the row that it goes into.
        let later = if common > 0 { product(from) } else { lanes_as_pieces(moves.saturating_mul(row_length(ty))) };
        rewriter.limit_pieces(id, later, "pieces")?;
    }
    rewriter.take_pieces(id, moves, "pieces")?;
    let start = rewriter.vector_poison(ty);
    let result = match run {
        1 => (0..product(from)).fold(start, |whole, number| {
            let piece = rewriter.vector_extract(source, &delinearize(number, from));
            rewriter.vector_insert(piece, whole, &delinearize(number, to))
        }),
        run => move_runs(rewriter, [source, start], [from, to], run),
    };
    rewriter.replace(id, &[result])
}

/// Moves `run` indices at a time of the last dimension in which the shapes differ; `from` and `to` end with it.
fn move_runs(rewriter: &mut Rewriter, [source, mut whole]: [ValueId; 2], [from, to]: [&[i64]; 2], run: i64) -> ValueId {
    let (from_depth, to_depth) = (from.len() - 1, to.len() - 1);
    let target_type = inner_type(rewriter.ty(whole), to_depth);
    let sizes: Ints = [run].into_iter().chain(target_type.dims()[1..].iter().copied()).collect();
    let offsets = |first: i64| -> Ints { [first].into_iter().chain(sizes[1..].iter().map(|_| 0)).collect() };
    let empty = rewriter.vector_poison(target_type);
    let (mut origin, mut target) = (source, empty);
    for number in (0..product(from)).step_by(run as usize) {
        let (read, written) = (delinearize(number, from), delinearize(number, to));
        if read[from_depth] == 0 {
            origin = rewriter.vector_extract(source, &read[..from_depth]);
        }
        let piece = rewriter.vector_extract_slice(origin, &offsets(read[from_depth]), &sizes);
        target = rewriter.vector_insert_slice(piece, target, &offsets(written[to_depth]));
        if written[to_depth] + run == to[to_depth] {
            (whole, target) = (rewriter.vector_insert(target, whole, &written[..to_depth]), empty);
        }
    }
    whole
}

/// For vectors in which only the last dimension is scalable, and one's rows hold whole rows of the other.
pub fn scalable(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (source, to) = (rewriter.op(id).operand(0).id, rewriter.op(id).result(0).ty());
    let from = rewriter.ty(source);
    let has_scalable_rows =
        |ty: Type| ty.scalable_dims().iter().position(|&scalable| scalable).is_some_and(|dim| dim + 1 == ty.rank());
    let run = row_length(from).min(row_length(to));
    if ![from, to].into_iter().all(|ty| has_scalable_rows(ty) && row_length(ty) % run == 0) {
        return None;
    }
    rewriter.take_pieces(id, count(from) / run, "pieces")?;
    let row_at = |rewriter: &mut Rewriter, vector: ValueId, position: &[i64]| match position {
        [] => vector,
        _ => rewriter.vector_extract(vector, position),
    };
    let mut whole = rewriter.vector_poison(to);
    let (mut origin, mut target) = (source, whole);
    for number in (0..count(from)).step_by(run as usize) {
        let (mut read, mut written) = (delinearize(number, from.dims()), delinearize(number, to.dims()));
        let (read_lane, written_lane) = (read.pop()?, written.pop()?);
        if read_lane == 0 {
            origin = row_at(rewriter, source, &read);
        }
        let mut piece = origin;
        if run < row_length(from) {
            let state = rewriter.build(SCALABLE_EXTRACT).operand(origin).attr(field::pos, Attr::i64(read_lane));
            piece = rewriter.emit(state.result(Type::scalable_vector(&[run], &[true], to.element_or_self())));
        }
        if run < row_length(to) {
            let row = if written_lane == 0 { row_at(rewriter, whole, &written) } else { target };
            piece = rewriter.emit(
                rewriter.build(SCALABLE_INSERT).operands(&[piece, row]).attr(field::pos, Attr::i64(written_lane)),
            );
        }
        target = piece;
        if written_lane + run == row_length(to) {
            whole = rewriter.vector_insert(target, whole, &written);
        }
    }
    rewriter.replace(id, &[whole])
}
