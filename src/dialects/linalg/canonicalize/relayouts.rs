//! Patterns of `linalg.pack` and `linalg.unpack`.

use super::casts::replace_through_casts;
use crate::dialects::common::mixed::{Mixed, WithMixedLists};
use crate::dialects::linalg::build::remake;
use crate::dialects::linalg::{inits_of, relayout};
use crate::dialects::memref::Slice;
use crate::dialects::memref::fold::all_are;
use crate::dialects::tensor::casts::{cast_to, precise_source, retype};
use crate::dialects::tensor::shapes::{common_size, reshaped};
use crate::ir::{DYNAMIC, Op, OpId, Place, Type};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::linalg::{PACK, UNPACK};
use crate::spec::ops::tensor::EXTRACT_SLICE;
use crate::spec::prelude::*;

/// A pack of an unpack, or the reverse, with the same tiles and no padding.
pub fn cancel_relayouts(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let inner = op.operand(0).defined_by(if op.is(PACK) { UNPACK } else { PACK })?;
    let layout = |op: Op| {
        let tiles: Vec<Mixed> = relayout::tiles(op).into_iter().map(|tile| tile.folded(op.ir)).collect();
        (op.ints(field::inner_dims_pos), relayout::outer_order(op), tiles, relayout::is_padded(op))
    };
    let source = inner.operand(0).id;
    let cancels = inner.operand(0).ty() == op.result(0).ty() && layout(op) == layout(inner);
    cancels.then(|| rewriter.replace(id, &[source]))?
}

pub fn drop_unused_padding(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let is_static = op.operand(0).ty().has_static_shape() && op.group(field::inner_tiles).is_empty();
    let is_unused = relayout::is_padded(op) && is_static && !relayout::has_partial_tile(op);
    is_unused.then(|| rewriter.modify(id, |ir| ir.set_group(id, field::padding_value, &[])))
}

/// An unpack writes all of its destination, so what another op has put there does not matter.
pub fn skip_overwritten_dest(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let dest = rewriter.op(id).operand(1);
    let init = inits_of(dest.defining_op()?)?.get(dest.position())?.id;
    (init != dest.id).then(|| rewriter.modify(id, |ir| ir.set_operand(id, 1, init)))
}

/// Whether the op could relate these two types, where the packed one states the sizes of the tiles.
fn relates(op: Op, plain: Type, packed: Type) -> bool {
    let (counts, tiles) = packed.dims().split_at(plain.rank());
    let may_be_partial = op.is(UNPACK) || relayout::is_padded(op);
    relayout::outer_order(op).into_iter().zip(counts).all(|(dim, &count)| {
        let place = op.ints(field::inner_dims_pos).iter().position(|&tiled| tiled as usize == dim);
        let known = |place: usize| relayout::tiles(op)[place].constant(op.ir).filter(|_| tiles[place] == DYNAMIC);
        match (plain.dims()[dim], place.map_or(1, |place| known(place).unwrap_or(tiles[place]))) {
            (DYNAMIC, tile) => tile != 0,
            (size, DYNAMIC) => may_be_partial || count <= 0 || size % count == 0,
            (size, tile) => {
                tile > 0
                    && (may_be_partial || size % tile == 0)
                    && common_size(count, (size as u64).div_ceil(tile as u64) as i64).is_some()
            }
        }
    })
}

/// Reads the sources of casts that forget sizes. A tile's size follows the packed type.
pub fn skip_casts(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    op.operands().take(2).find_map(precise_source)?;
    let [source, dest] = [0, 1].map(|index| precise_source(op.operand(index)).unwrap_or(op.operand(index)));
    let (plain, packed) = if op.is(PACK) { (source.ty(), dest.ty()) } else { (dest.ty(), source.ty()) };
    relates(op, plain, packed).then_some(())?;
    let tiles = relayout::tiles(op).into_iter().zip(&packed.dims()[plain.rank()..]);
    let tiles: Vec<_> = tiles.map(|(tile, &size)| if size == DYNAMIC { tile } else { size.into() }).collect();
    let mut state = rewriter.build(op.kind()).operands(&[source.id, dest.id]).result(dest.ty());
    if op.is(PACK) {
        state = state.group(op.group(field::padding_value).ids());
    }
    let state = [field::outer_dims_perm, field::inner_dims_pos]
        .into_iter()
        .fold(state, |state, name| state.attr(name, op.attr(name)));
    let state = state.mixed(field::static_inner_tiles, &tiles).attrs(op.discardable_attrs().iter().copied());
    let new = rewriter.create(state);
    replace_through_casts(rewriter, id, new)
}

/// A dimension that is not tiled has one size on both sides.
pub fn share_sizes(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (types, is_pack) = ([0, 1].map(|index| op.operand(index).ty()), op.is(PACK));
    let mut shapes = types.map(|ty| ty.dims().to_vec());
    for (place, dim) in relayout::outer_order(op).into_iter().enumerate() {
        if !op.ints(field::inner_dims_pos).contains(&(dim as i64)) {
            let [from, to] = if is_pack { [dim, place] } else { [place, dim] };
            let size = common_size(shapes[0][from], shapes[1][to])?;
            (shapes[0][from], shapes[1][to]) = (size, size);
        }
    }
    let precise = Some([0, 1].map(|index| reshaped(types[index], &shapes[index]))).filter(|&new| new != types)?;
    let (mut operands, result) = (op.operands().id_list(), op.result(0).id);
    operands.iter_mut().zip(precise).for_each(|(operand, ty)| *operand = cast_to(rewriter, *operand, ty));
    if is_pack {
        rewriter.modify(id, |ir| ir.set_operands(id, &operands));
        retype(rewriter, result, precise[1], Place::After(id));
        return Some(());
    }
    let new = remake(rewriter, id, &operands);
    replace_through_casts(rewriter, id, new)
}

/// An unpack can itself drop what lies in its last tiles.
pub fn absorb_slice(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let slice = op.users().next().filter(|user| user.is(EXTRACT_SLICE) && op.result(0).has_one_use())?;
    let (window, ty, packed) = (Slice::of(slice), slice.result(0).ty(), op.operand(0).ty());
    let is_start = all_are(op, &window.offsets, 0) && all_are(op, &window.strides, 1);
    let is_static = ty.has_static_shape() && packed.has_static_shape() && slice.operands().len() == 1;
    (is_start && is_static && ty.rank() == window.sizes.len() && relates(op, ty, packed)).then_some(())?;
    let (slice, result) = (slice.id, op.result(0).id);
    let dest = rewriter.emit(window.add_to(rewriter.build(EXTRACT_SLICE).operand(op.operand(1).id)).result(ty));
    rewriter.modify(id, |ir| {
        ir.set_operand(id, 1, dest);
        ir.set_type(result, ty);
    });
    rewriter.replace(slice, &[result])
}
