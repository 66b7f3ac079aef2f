//! Patterns of the strided slices.

use super::become_op;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::constants::{overwritten, splat_source};
use crate::dialects::vector::fold::position::LARGE_CONSTANT;
use crate::dialects::vector::shape::{Ints, array_ints, count};
use crate::dialects::vector::slice::numbers_in_box;
use crate::ir::{Op, OpId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::vector::{BROADCAST, EXTRACT_STRIDED_SLICE, SHAPE_CAST};
use crate::spec::prelude::*;

pub fn insert_of_what_is_there(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (part, dest) = (op.operand(0), op.operand(1));
    let is_same_box =
        |extract: Op| extract.operand(0) == dest && extract.attr(field::offsets) == op.attr(field::offsets);
    let is_same_splat = splat_source(part).is_some_and(|scalar| splat_source(dest) == Some(scalar));
    let dest = (is_same_splat || part.defined_by(EXTRACT_STRIDED_SLICE).is_some_and(is_same_box)).then_some(dest.id)?;
    rewriter.replace(id, &[dest])
}

pub fn insert_of_constants(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.ir.op(id);
    let (part, dest) = (op.operand(0), op.operand(1));
    let whole = dest
        .constant()
        .filter(|_| !dest.ty().is_scalable() && (count(dest.ty()) <= LARGE_CONSTANT || dest.has_one_use()))?
        .as_dense()?;
    let numbers = numbers_in_box(dest.ty(), array_ints(op, field::offsets), part.ty());
    let result = overwritten(whole, numbers, part.constant()?.as_dense()?, &mut rewriter.memo)
        .filter(|_| whole.ty() == dest.ty())?;
    let result = rewriter.arith_constant(result);
    rewriter.replace(id, &[result])
}

pub fn extract_of_broadcast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, result) = (op.operand(0).defined_by(BROADCAST)?.operand(0), op.result(0).ty());
    let (mut source, shape) = (source.id, source.ty().dims());
    let leading = result.rank() - shape.len();
    if shape.iter().zip(&result.dims()[leading..]).any(|(&size, &wanted)| size != 1 && size != wanted) {
        let bounds = array_ints(op, field::offsets).into_iter().zip(array_ints(op, field::sizes)).skip(leading);
        let (offsets, sizes): (Ints, Ints) =
            bounds.zip(shape).map(|(bound, &size)| if size == 1 { (0, 1) } else { bound }).unzip();
        source = rewriter.vector_extract_slice(source, &offsets, &sizes);
    }
    become_op(rewriter, id, BROADCAST, &[source])
}

/// A slice of one index in each leading dimension and all of the others is a plain extract.
pub fn extract_of_whole_rows(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, offsets, sizes) = (op.operand(0), array_ints(op, field::offsets), array_ints(op, field::sizes));
    let cut = sizes.iter().zip(source.ty().dims()).rposition(|(size, whole)| size != whole)? + 1;
    let ones = sizes.iter().take_while(|&&size| size == 1).count();
    if source.ty().is_scalable() || cut == source.ty().rank() || ones < cut {
        return None;
    }
    let depth = ones.min(sizes.len() - 1).max(cut);
    let rows = rewriter.vector_extract(source.id, &offsets[..depth]);
    become_op(rewriter, id, SHAPE_CAST, &[rows])
}
