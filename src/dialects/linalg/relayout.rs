//! What `pack` and `unpack` share: how their tiles relate the two shapes.

use super::distinct_positions;
use crate::dialects::common::mixed::{self, Mixed};
use crate::ir::{DYNAMIC, Op, Result, Type};
use crate::spec::field;
use crate::spec::ops::linalg::PACK;
use crate::spec::prelude::*;
use crate::verify::compatible_shape;

/// The types without tiles and with them.
fn plain_and_packed(op: Op) -> (Type, Type) {
    let (source, dest) = (op.operand(0).ty(), op.operand(1).ty());
    if op.is(PACK) { (source, dest) } else { (dest, source) }
}

pub fn tiles(op: Op) -> Vec<Mixed> {
    mixed::merge(op.ints(field::static_inner_tiles), op.group(field::inner_tiles))
}

/// For each outer dimension of the packed type, the plain dimension that it stands for.
pub fn outer_order(op: Op) -> Vec<usize> {
    match op.ints(field::outer_dims_perm) {
        [] => (0..plain_and_packed(op).0.rank()).collect(),
        order => order.iter().map(|&dim| dim as usize).collect(),
    }
}

pub fn is_padded(op: Op) -> bool {
    op.is(PACK) && op.optional(field::padding_value).is_some()
}

/// Whether the types show that some tile reaches past the end of its dimension.
pub fn has_partial_tile(op: Op) -> bool {
    let ((plain, packed), order) = (plain_and_packed(op), outer_order(op));
    op.ints(field::inner_dims_pos).iter().zip(tiles(op)).any(|(&dim, tile)| {
        let count = order.iter().position(|&outer| outer == dim as usize).map(|place| packed.dims()[place]);
        let (size, divisor) = (plain.dims()[dim as usize], tile.constant(op.ir).or(count).unwrap_or(DYNAMIC));
        size != DYNAMIC && divisor != DYNAMIC && size.checked_rem(divisor).is_some_and(|rest| rest != 0)
    })
}

pub fn is_speculatable(op: Op) -> bool {
    let plain = plain_and_packed(op).0.dims();
    let is_static = |(&dim, tile): (&i64, Mixed)| plain[dim as usize] != DYNAMIC && tile.constant(op.ir).is_some();
    is_padded(op) || op.ints(field::inner_dims_pos).iter().zip(tiles(op)).all(is_static)
}

fn verify_lists(op: Op) -> Result<(), String> {
    let (sizes, tiled, order) =
        (op.ints(field::static_inner_tiles), op.ints(field::inner_dims_pos), op.ints(field::outer_dims_perm));
    let (plain, packed) = plain_and_packed(op);
    let (rank, wanted) = (plain.rank(), plain.rank() + sizes.len());
    let message = if mixed::dynamic_count(sizes) != op.group(field::inner_tiles).len() {
        "expected one operand for each dynamic entry of 'static_inner_tiles'"
    } else if tiles(op).iter().any(|tile| tile.constant(op.ir) == Some(0)) {
        "invalid zero tile factor"
    } else if distinct_positions(tiled, rank).is_none() {
        "invalid inner_dims_pos vector"
    } else if distinct_positions(order, rank).is_none() {
        "invalid outer_dims_perm vector"
    } else if !order.is_empty() && order.len() != rank {
        "outer_dims_perm must be a permutation or empty"
    } else if sizes.len() > rank {
        "tiling factors must be less than or equal to the input rank for pack or output rank for unpack"
    } else if sizes.len() != tiled.len() {
        "tiling factors must equal the number of dimensions to tile"
    } else if packed.rank() != wanted {
        return Err(format!("packed rank != (unpacked rank + num tiling factors), got {} != {wanted}", packed.rank()));
    } else if packed.dims()[rank..] != *sizes {
        "mismatch in inner tile sizes specified and shaped of tiled dimension in the packed type"
    } else {
        return Ok(());
    };
    Err(message.into())
}

pub fn verify(op: Op) -> Result {
    verify_lists(op).map_err(|message| op.plain_error(message))?;
    let ((plain, packed), sizes) = (plain_and_packed(op), op.ints(field::static_inner_tiles));
    let mut counts = plain.dims().to_vec();
    for (&dim, &tile) in op.ints(field::inner_dims_pos).iter().zip(sizes) {
        let count = &mut counts[dim as usize];
        let is_known = *count != DYNAMIC && tile != DYNAMIC;
        *count = if is_known { (*count as u64).div_ceil(tile as u64) as i64 } else { DYNAMIC };
    }
    let shape: Vec<_> = outer_order(op).into_iter().map(|dim| counts[dim]).chain(sizes.iter().copied()).collect();
    let (element, expected) = (plain.element_or_self(), Type::tensor(&shape, plain.element_or_self()));
    if !compatible_shape(expected, packed) {
        return Err(op.plain_error(format!("expected '{expected}' for the packed domain value, got '{packed}'")));
    }
    if !op.is(PACK) {
        return Ok(());
    }
    match op.optional(field::padding_value).map(|padding| padding.ty()) {
        Some(ty) if ty != element => {
            Err(op.error(format_args!("expected padding_value has '{element}' but got: '{ty}'")))
        }
        None if has_partial_tile(op) => Err(op.error(
            "invalid tile factor or output size provided. Only full tiles are supported when padding_value is not set",
        )),
        _ => Ok(()),
    }
}
