//! Strided slices as extracts, inserts and shuffles.

use super::rows::{broadcast_zeros, fill, slice_count};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::{array_ints, count, lanes_as_pieces, product, row_count, row_length};
use crate::ir::OpId;
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;

pub fn extract(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, ty, offsets, sizes) =
        (op.operand(0).id, op.result(0).ty(), array_ints(op, field::offsets), array_ints(op, field::sizes));
    let (&first, &length) =
        offsets.first().zip(sizes.first()).filter(|_| ty != rewriter.ty(source) && !ty.scalable_dims()[0])?;
    if ty.rank() > 1 {
        rewriter.limit_pieces(id, product(&sizes[..sizes.len().min(ty.rank() - 1)]), "pieces")?;
    }
    rewriter.take_pieces(id, if ty.rank() == 1 { lanes_as_pieces(length) } else { length }, "pieces")?;
    let result = if offsets.len() == 1 && !ty.is_scalable() {
        let picks: Vec<i64> = (first..first + length).collect();
        rewriter.vector_shuffle(source, source, &picks)
    } else if offsets.len() == 1 {
        let slices: Vec<_> = (first..first + length).map(|index| rewriter.vector_extract(source, &[index])).collect();
        let start = rewriter.arith_number(ty, 0).unwrap_or_else(|| rewriter.vector_poison(ty));
        fill(rewriter, start, length, |_, index| slices[index as usize])
    } else {
        let start = broadcast_zeros(rewriter, ty).unwrap_or_else(|| rewriter.vector_poison(ty));
        fill(rewriter, start, length, |rewriter, index| {
            let slice = rewriter.vector_extract(source, &[first + index]);
            rewriter.vector_extract_slice(slice, &offsets[1..], &sizes[1..])
        })
    };
    rewriter.replace(id, &[result])
}

pub fn insert(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (part, dest, offsets) = (op.operand(0).id, op.operand(1).id, array_ints(op, field::offsets));
    let (part_type, ty) = (rewriter.ty(part), rewriter.ty(dest));
    let (outer, inner) = offsets.split_at(ty.rank() - part_type.rank());
    let (first, length) = (inner[0], part_type.dims()[0]);
    let result = if !outer.is_empty() {
        let slice = rewriter.vector_extract(dest, outer);
        let slice = rewriter.vector_insert_slice(part, slice, inner);
        rewriter.vector_insert(slice, dest, outer)
    } else if ty.rank() == 1 {
        // LLVM shuffles only vectors of one length, so the part is widened first.
        let lanes = (!ty.is_scalable()).then(|| 0..count(ty))?;
        rewriter.take_pieces(id, lanes_as_pieces(count(ty)), "pieces")?;
        let widening: Vec<i64> = lanes.clone().map(|lane| if lane < length { lane } else { 0 }).collect();
        let wide = rewriter.vector_shuffle(part, part, &widening);
        let pick = |lane| if (first..first + length).contains(&lane) { lane - first } else { count(ty) + lane };
        rewriter.vector_shuffle(wide, dest, &lanes.map(pick).collect::<Vec<_>>())
    } else {
        let (slices, lanes) = (slice_count(part_type)?, row_count(part_type).saturating_mul(row_length(ty)));
        rewriter.limit_pieces(id, lanes_as_pieces(lanes), "pieces")?;
        rewriter.take_pieces(id, slices, "pieces")?;
        (0..slices).fold(dest, |whole, index| {
            let new = rewriter.vector_extract(part, &[index]);
            let old = rewriter.vector_extract(dest, &[first + index]);
            let slice = rewriter.vector_insert_slice(new, old, &inner[1..]);
            rewriter.vector_insert(slice, whole, &[first + index])
        })
    };
    rewriter.replace(id, &[result])
}
