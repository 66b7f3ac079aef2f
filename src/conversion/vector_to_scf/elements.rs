//! Transfers that are done by a loop over single elements.

use super::Options;
use super::transfer::{Access, Data, extract, insert, load, store};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::Mixed;
use crate::dialects::common::strided::Strided;
use crate::dialects::scf::control::{for_loop, if_else, times_vscale};
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::inner_type;
use crate::ir::{Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::{arith, vector};
use crate::spec::prelude::*;

/// A transfer of rank 1 whose elements are not adjacent in memory.
pub fn one_by_one(rewriter: &mut Rewriter, access: &Access, _: Options) -> Matched {
    let base = rewriter.ty(access.base);
    let is_adjacent = access.map.is_minor_identity() && base.has_unit_inner_stride();
    if !base.is_memref() || access.ty.rank() != 1 || access.ty.element() != base.element() || is_adjacent {
        return None;
    }
    let [start, length] = [0, access.ty.dims()[0]].map(|limit| rewriter.index_constant(limit));
    let end = if access.ty.is_scalable() { times_vscale(rewriter, length) } else { length };
    let limits = [start, end, rewriter.index_constant(1)];
    let init = if let Data::Read { padding } = access.data {
        Some(rewriter.vector_broadcast(padding, access.ty))
    } else {
        None
    };
    let result = for_loop(rewriter, limits, init, |rewriter, lane, so_far| {
        let indices = access.row(rewriter, lane).indices;
        let transfer = |rewriter: &mut Rewriter| {
            if let Data::Written(value) = access.data {
                let element = extract(rewriter, value, &[lane.into()]);
                store(rewriter, element, access.base, &indices);
            }
            so_far.map(|so_far| {
                let element = load(rewriter, access.base, &indices);
                insert(rewriter, element, so_far, &[lane.into()])
            })
        };
        let guard = access.guard(rewriter, lane);
        if_else(rewriter, guard, so_far.map(|_| access.ty), transfer, |_| so_far)
    });
    rewriter.replace(access.op, result.as_slice())
}

fn vscale_multiple(rewriter: &mut Rewriter, factor: i64) -> ValueId {
    let vscale = rewriter.apply_as(vector::VSCALE, &[], Type::INDEX);
    let factor = rewriter.index_constant(factor);
    rewriter.apply(arith::MULI, &[vscale, factor])
}

/// The rows and the columns that a mask of a `vector<[N]xM>` selects.
fn mask_sizes(rewriter: &mut Rewriter, mask: ValueId) -> Option<(ValueId, Mixed)> {
    let op = rewriter.value(mask).defining_op()?;
    match op.kind() {
        vector::CREATE_MASK => Some((op.operand(0).id, op.operand(1).id.into())),
        vector::CONSTANT_MASK => {
            let sizes = op.ints(field::mask_dim_sizes);
            Some((vscale_multiple(rewriter, sizes[0]), sizes[1].into()))
        }
        _ => None,
    }
}

/// A write of a `vector<[N]xM>` that is the transpose of another, which no target could hold, row by row.
pub fn write_transposed(rewriter: &mut Rewriter, access: &Access, _: Options) -> Matched {
    let Data::Written(value) = access.data else { return None };
    let transpose =
        rewriter.value(value).defined_by(vector::TRANSPOSE).filter(|&op| vector::Transpose(op).permutation() == [1, 0]);
    let (source, &[rows, columns]) = (transpose?.operand(0).id, access.ty.dims()) else { return None };
    let fits = access.ty.scalable_dims() == [true, false] && access.map.is_identity();
    let sizes = match access.mask {
        _ if !fits || access.in_bounds.len() != 2 || !access.in_bounds[0] => return None,
        Some(mask) => Some(mask_sizes(rewriter, mask)?),
        None => None,
    };

    rewriter.take_pieces(access.op, columns, "columns")?;
    let columns: Vec<_> = (0..columns).map(|column| rewriter.vector_extract(source, &[column])).collect();
    let start = rewriter.index_constant(0);
    let end = sizes.map_or_else(|| vscale_multiple(rewriter, rows), |(rows, _)| rows);
    let limits = [start, end, rewriter.index_constant(1)];
    let mask = sizes.map(|(_, selected)| {
        let (selected, ty) = (rewriter.index_value(selected), inner_type(access.ty, 1).with_element(Type::I1));
        rewriter.apply_as(vector::CREATE_MASK, &[selected], ty)
    });
    let result = for_loop(rewriter, limits, access.written_tensor(rewriter), |rewriter, row, tensor| {
        let part = access.row(rewriter, row);
        let elements: Vec<_> = columns.iter().map(|&column| extract(rewriter, column, &[row.into()])).collect();
        let value = rewriter.emit(rewriter.build(vector::FROM_ELEMENTS).group(&elements).result(part.ty));
        Access { base: tensor.unwrap_or(part.base), mask, data: Data::Written(value), ..part }.emit(rewriter)
    });
    rewriter.replace(access.op, result.as_slice())
}
