//! Ops on vectors of several dimensions, as the same op on each row or each slice of the first dimension.

use smallvec::SmallVec;

use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::mask::masking_op;
use crate::dialects::vector::shape::{Dim, count, inner_type, lanes_as_pieces, positions, product, row_count};
use crate::ir::{Attr, OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::vector::{BITCAST, FMA, FROM_ELEMENTS, GATHER};
use crate::spec::prelude::*;

/// `start` with what `slice` makes at each of the first `length` indices of its first dimension.
pub fn fill(
    rewriter: &mut Rewriter,
    start: ValueId,
    length: i64,
    mut slice: impl FnMut(&mut Rewriter, i64) -> ValueId,
) -> ValueId {
    (0..length).fold(start, |whole, index| {
        let slice = slice(rewriter, index);
        rewriter.vector_insert(slice, whole, &[index])
    })
}

/// Zeros made by a broadcast, which folds to a constant later than a plain one would be placed.
pub fn broadcast_zeros(rewriter: &mut Rewriter, ty: Type) -> Option<ValueId> {
    let scalar = rewriter.arith_number(ty.element_or_self(), 0)?;
    Some(rewriter.vector_broadcast(scalar, ty))
}

/// The size of the first dimension, where it is fixed and there are others.
pub fn slice_count(ty: Type) -> Option<i64> {
    (ty.rank() > 1).then(|| Dim::of(ty, 0)).filter(|dim| !dim.scalable).map(|dim| dim.size)
}

/// Counts the slices of a vector's first dimension, for an op that will go on to each of its rows.
pub fn take_slices(rewriter: &mut Rewriter, id: OpId, ty: Type) -> Matched {
    rewriter.limit_pieces(id, row_count(ty), "rows")?;
    rewriter.take_pieces(id, ty.dims()[0], "rows")
}

/// Replaces an op with a copy at each position of its first `depth` dimensions, each inserted into `start`.
fn unroll(rewriter: &mut Rewriter, id: OpId, depth: usize, start: ValueId) -> Matched {
    let (op, ty) = (rewriter.op(id), rewriter.ty(start));
    let (kind, operands, alignment) =
        (op.kind(), op.operands().id_list(), op.attr(field::alignment).filter(|_| op.is(GATHER)));
    let mut results: SmallVec<[ValueId; 2]> = op.results().map(|_| start).collect();
    for position in positions(&ty.dims()[..depth]) {
        let mut state = rewriter
            .build(kind)
            .attr(field::alignment, alignment)
            .results(results.iter().map(|_| inner_type(ty, depth)));
        for &operand in &operands {
            let is_vector = rewriter.ty(operand).is_vector();
            state.operands.push(if is_vector { rewriter.vector_extract(operand, &position) } else { operand });
        }
        let part = rewriter.create(state);
        for (index, whole) in results.iter_mut().enumerate() {
            *whole = rewriter.vector_insert(rewriter.op(part).result(index).id, *whole, &position);
        }
    }
    rewriter.replace(id, &results)
}

pub fn each_row(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let ty = rewriter.op(id).result(0).ty();
    let (_, leading) = ty.scalable_dims().split_last()?;
    let depth = Some(leading.iter().take_while(|&&scalable| !scalable).count()).filter(|&depth| depth > 0)?;
    rewriter.take_pieces(id, product(&ty.dims()[..depth]), "rows")?;
    let start = (!rewriter.op(id).is(BITCAST)).then(|| rewriter.arith_number(ty, 0)).flatten();
    let start = start.unwrap_or_else(|| rewriter.vector_poison(ty));
    unroll(rewriter, id, depth, start)
}

pub fn each_slice(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let ty = Some(op.result(0).ty()).filter(|&ty| slice_count(ty).is_some() && masking_op(op).is_none())?;
    take_slices(rewriter, id, ty)?;
    let start = if rewriter.op(id).is(FMA) { broadcast_zeros(rewriter, ty)? } else { rewriter.vector_poison(ty) };
    unroll(rewriter, id, 1, start)
}

pub fn from_elements(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (ty, elements) = (rewriter.op(id).result(0).ty(), rewriter.op(id).operands().id_list());
    let (length, inner) = (slice_count(ty)?, inner_type(ty, 1));
    let (start, size) = (rewriter.vector_poison(ty), count(inner) as usize);
    let result = fill(rewriter, start, length, |rewriter, index| {
        rewriter.emit(rewriter.build(FROM_ELEMENTS).group(&elements[index as usize * size..][..size]).result(inner))
    });
    rewriter.replace(id, &[result])
}

pub fn to_elements(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let source = rewriter.op(id).operand(0).id;
    let (ty, length) = (rewriter.ty(source), slice_count(rewriter.ty(source))?);
    rewriter.limit_pieces(id, row_count(ty), "rows")?;
    rewriter.take_pieces(id, length + lanes_as_pieces(count(ty)), "pieces")?;
    let slices: Vec<_> = (0..length).map(|index| rewriter.vector_extract(source, &[index])).collect();
    let elements: Vec<_> = slices.into_iter().flat_map(|slice| rewriter.vector_elements(slice)).collect();
    rewriter.replace(id, &elements)
}

pub fn step(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let ty = Some(rewriter.op(id).result(0).ty()).filter(|ty| !ty.is_scalable())?;
    rewriter.take_pieces(id, lanes_as_pieces(count(ty)), "pieces")?;
    let lanes = rewriter.arith_constant(Attr::dense(ty, (0..count(ty)).map(Attr::index)));
    rewriter.replace(id, &[lanes])
}

/// Leaves only broadcasts of scalars.
pub fn broadcast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (source, ty) = (rewriter.op(id).operand(0).id, rewriter.op(id).result(0).ty());
    let from = Some(rewriter.ty(source)).filter(|from| from.is_vector())?;
    let (length, inner) = (if ty.rank() == 1 { count(ty) } else { slice_count(ty)? }, inner_type(ty, 1));
    if ty.rank() > 1 {
        rewriter.take_pieces(id, length, "rows")?;
    }
    let stretch = |rewriter: &mut Rewriter, index: i64| {
        let slice = rewriter.vector_extract(source, &[index]);
        rewriter.vector_broadcast(slice, inner)
    };
    let result = if ty.rank() == 1 {
        let scalar = rewriter.vector_first_element(source);
        rewriter.vector_broadcast(scalar, ty)
    } else if from.rank() < ty.rank() {
        let slice = rewriter.vector_broadcast(source, inner);
        let start = rewriter.vector_poison(ty);
        fill(rewriter, start, length, |_, _| slice)
    } else if from.dims()[0] != length {
        let start = rewriter.vector_poison(ty);
        let slice = stretch(rewriter, 0);
        fill(rewriter, start, length, |_, _| slice)
    } else {
        let start = rewriter.vector_poison(ty);
        fill(rewriter, start, length, stretch)
    };
    rewriter.replace(id, &[result])
}
