//! `arith.extf` and `arith.truncf`, two lanes at a time.

use super::lanes::{can_unroll, convert, first_lanes, pieces, resize};
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::count;
use crate::ir::{Float, FloatKind, MlirFault, Op, OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{CmpFPredicate, RoundingMode};
use crate::spec::ops::amdgpu::{ExtPackedFp8, PackedTrunc2xfp8};
use crate::spec::ops::arith::{MAXIMUMF, MINIMUMF, Truncf};
use crate::spec::ops::{llvm, rocdl};
use crate::spec::prelude::*;
use crate::transforms::numbers::term::{Term, evaluate};
use crate::transforms::numbers::to_odd;

/// The operand, the result's type, and the formats of both.
fn sides(op: Op) -> Option<(ValueId, Type, [FloatKind; 2])> {
    let (input, ty) = (op.operand(0), op.result(0).ty());
    let formats = [input.ty().element_or_self().as_float()?, ty.element_or_self().as_float()?];
    can_unroll(ty).then_some((input.id, ty, formats))
}

pub fn extend(rewriter: &mut Rewriter, id: OpId, formats: &[FloatKind]) -> Matched {
    let (input, ty, _) = sides(rewriter.op(id)).filter(|(.., [from, _])| formats.contains(from))?;
    rewriter.take_pieces(id, count(ty), "elements")?;
    let unpack = |rewriter: &mut Rewriter, word, index, unpacked| {
        let singles = rewriter.emit(ExtPackedFp8::build(rewriter.loc, word, index).result(unpacked));
        resize(rewriter, singles, ty.element_or_self())
    };
    let row = |rewriter: &mut Rewriter, row, mut result| {
        for (start, length) in pieces(count(ty), 4) {
            let word = rewriter.vector_extract_slice(row, &[start], &[length]);
            for (lane, length) in pieces(length, 2) {
                result = if length == 2 {
                    let pair = unpack(rewriter, word, lane / 2, Type::vector(&[2], Type::F32));
                    rewriter.vector_insert_slice(pair, result, &[start + lane])
                } else {
                    let last = unpack(rewriter, word, lane, Type::F32);
                    rewriter.vector_insert(last, result, &[start + lane])
                };
            }
        }
        result
    };
    let result = convert(rewriter, input, ty, |rewriter, lane| unpack(rewriter, lane, 0, Type::F32), row);
    rewriter.replace(id, &[result])
}

/// Finite values go no further than the largest of a format.
fn saturated(x: Term, format: FloatKind) -> Term {
    let largest = Float::largest(format).convert(x.format());
    let [least, most] = [-largest, largest].map(|limit| x.constant(limit.to_attr()));
    let infinities = [f64::INFINITY, f64::NEG_INFINITY].map(|value| x.float(value));
    let [is_above, is_below] = infinities.map(|infinity| x.cmpf(CmpFPredicate::Oeq, infinity));
    let is_nan = x.cmpf(CmpFPredicate::Uno, x);
    (is_above | is_below | is_nan).select(x, x.with(MAXIMUMF, least).with(MINIMUMF, most))
}

pub fn truncate(rewriter: &mut Rewriter, id: OpId, formats: &[FloatKind], saturates: bool) -> Matched {
    let op = Some(rewriter.op(id)).filter(|&op| Truncf(op).roundingmode().is_none())?;
    let (mut input, ty, [from, to]) = sides(op).filter(|(.., [_, to])| formats.contains(to))?;
    rewriter.take_pieces(id, count(ty), "elements")?;
    if saturates {
        input = evaluate(rewriter, input, |x| Some(saturated(x, to)))?;
    }
    if from.width() > 32 && !rewriter.ir.settings.keeps(MlirFault::FloatExpansion) {
        input = evaluate(rewriter, input, |x| Some(to_odd::single(x)))?;
    }
    let pack = |rewriter: &mut Rewriter, first, second, word, index| {
        let state = PackedTrunc2xfp8::build(rewriter.loc, first, second, word, index);
        rewriter.emit(state.result(Type::vector(&[4], Type::float(to))))
    };
    let scalar = |rewriter: &mut Rewriter, lane| {
        let single = resize(rewriter, lane, Type::F32);
        let word = pack(rewriter, single, None, None, 0);
        rewriter.vector_extract(word, &[0])
    };
    let row = |rewriter: &mut Rewriter, row, start| {
        pieces(count(ty), 4).fold(start, |result, (start, length)| {
            let word = pieces(length, 2).fold(None, |word, (lane, length)| {
                let mut single = |offset: i64| {
                    let value = rewriter.vector_extract(row, &[start + lane + offset]);
                    resize(rewriter, value, Type::F32)
                };
                let (first, second) = (single(0), (length == 2).then(|| single(1)));
                Some(pack(rewriter, first, second, word, lane / 2))
            });
            word.map_or(result, |word| {
                let filled = first_lanes(rewriter, word, length);
                rewriter.vector_insert_slice(filled, result, &[start])
            })
        })
    };
    let result = convert(rewriter, input, ty, scalar, row);
    rewriter.replace(id, &[result])
}

/// An op that names another rounding mode keeps it.
pub fn truncate_to_half(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let may_round = |op: &Op| Truncf(*op).roundingmode().is_none_or(|mode| mode == RoundingMode::TowardZero);
    let op = Some(rewriter.op(id)).filter(may_round)?;
    let (input, ty, _) = sides(op).filter(|(.., formats)| *formats == [FloatKind::F32, FloatKind::F16])?;
    rewriter.take_pieces(id, count(ty), "elements")?;
    let poison = |rewriter: &mut Rewriter| rewriter.apply_as(llvm::MLIR_POISON, &[], Type::F32);
    let pack = |rewriter: &mut Rewriter, pair: [ValueId; 2]| {
        rewriter.apply_as(rocdl::CVT_PKRTZ, &pair, Type::vector(&[2], Type::F16))
    };
    let scalar = |rewriter: &mut Rewriter, lane| {
        let unused = poison(rewriter);
        let pair = pack(rewriter, [lane, unused]);
        rewriter.vector_extract(pair, &[0])
    };
    let row = |rewriter: &mut Rewriter, row, start| {
        pieces(count(ty), 2).fold(start, |result, (start, length)| {
            let first = rewriter.vector_extract(row, &[start]);
            let second = if length == 2 { rewriter.vector_extract(row, &[start + 1]) } else { poison(rewriter) };
            let pair = pack(rewriter, [first, second]);
            let filled = first_lanes(rewriter, pair, length);
            rewriter.vector_insert_slice(filled, result, &[start])
        })
    };
    let result = convert(rewriter, input, ty, scalar, row);
    rewriter.replace(id, &[result])
}
