//! Taking a conversion's operand apart into the pieces that one instruction takes.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::count;
use crate::ir::{Type, ValueId};
use crate::rewrite::Rewriter;
use crate::transforms::numbers::term::evaluate;

/// Whether it is a scalar, or a vector whose lanes can be listed.
pub fn can_unroll(ty: Type) -> bool {
    !ty.is_tensor() && !ty.is_scalable()
}

/// The start and the length of each piece of at most `most` lanes.
pub fn pieces(length: i64, most: i64) -> impl Iterator<Item = (i64, i64)> {
    (0..length).step_by(most as usize).map(move |start| (start, most.min(length - start)))
}

pub fn resize(rewriter: &mut Rewriter, value: ValueId, element: Type) -> ValueId {
    evaluate(rewriter, value, |x| Some(x.resize(element))).unwrap_or(value)
}

pub fn zeros(rewriter: &mut Rewriter, ty: Type) -> ValueId {
    rewriter.arith_number(ty, 0).unwrap_or_else(|| rewriter.vector_poison(ty))
}

/// The first lanes of a row, or all of it.
pub fn first_lanes(rewriter: &mut Rewriter, row: ValueId, length: i64) -> ValueId {
    if length < count(rewriter.ty(row)) { rewriter.vector_extract_slice(row, &[0], &[length]) } else { row }
}

/// Converts a value of any rank by one function for a scalar, and one that fills a row from another.
pub fn convert(
    rewriter: &mut Rewriter,
    input: ValueId,
    ty: Type,
    scalar: impl FnOnce(&mut Rewriter, ValueId) -> ValueId,
    row: impl FnOnce(&mut Rewriter, ValueId, ValueId) -> ValueId,
) -> ValueId {
    if !ty.is_vector() {
        return scalar(rewriter, input);
    }
    if ty.rank() == 0 {
        let (start, lane) = (zeros(rewriter, ty), rewriter.vector_extract(input, &[]));
        let lane = scalar(rewriter, lane);
        return rewriter.vector_insert(lane, start, &[]);
    }
    let flat = |of: Type| Type::vector(&[count(ty)], of.element_or_self());
    let start = zeros(rewriter, flat(ty));
    if ty.rank() == 1 {
        return row(rewriter, input, start);
    }
    let input = rewriter.vector_shape_cast(input, flat(rewriter.ty(input)));
    let result = row(rewriter, input, start);
    rewriter.vector_shape_cast(result, ty)
}
