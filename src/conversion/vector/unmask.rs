//! `vector.mask` around an op that takes a mask itself: the op gets the mask, and leaves the region.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::constants::uniform_mask;
use crate::dialects::vector::mask::masked_op;
use crate::dialects::vector::shape::{Ints, dims_of, inverse, vector_of};
use crate::dialects::vector::transfer::Transfer;
use crate::ir::{AffineMap, OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::arith::ANDI;
use crate::spec::ops::vector::{GATHER, Mask, TRANSFER_READ, TRANSFER_WRITE};
use crate::spec::prelude::*;

/// A read with a `passthru` needs a select as well, and stays unless `takes_passthru`.
pub fn memory_access(rewriter: &mut Rewriter, id: OpId, takes_passthru: bool) -> Matched {
    let outer = Mask(rewriter.op(id));
    let op = masked_op(outer.0).filter(|op| matches!(op.kind(), TRANSFER_READ | TRANSFER_WRITE | GATHER))?;
    let (selected, passthru) = (outer.mask().id, outer.passthru().map(|passthru| passthru.id));
    let read = passthru.map(|passthru| (passthru, Transfer::of(op).map));
    if read.is_some_and(|(passthru, map)| !takes_passthru || map.results.len() != rewriter.ty(passthru).rank()) {
        return None;
    }
    let own = op.optional(field::mask).filter(|&own| uniform_mask(own) != Some(true)).map(|own| own.id);
    // Without a mask of its own, a gather never gives its `pass_thru`.
    let unused = (op.is(GATHER) && own.is_none()).then(|| op.result(0).ty());
    let op = op.id;
    let mask = own.map_or(selected, |own| rewriter.emit_folded(rewriter.build(ANDI).operands(&[selected, own])));
    let zeros = unused.and_then(|ty| rewriter.arith_number(ty, 0));
    let mut state = rewriter.ir.state_of(op);
    (state.loc, state.attributes) = (rewriter.loc, Vec::new());
    let new = rewriter.create(state);
    rewriter.ir.set_group(new, field::mask, &[mask]);
    zeros.inspect(|&zeros| rewriter.ir.set_group(new, field::pass_thru, &[zeros]));
    let mut results = rewriter.op(new).results().id_list();
    if let Some((passthru, map)) = read {
        let lanes = lanes_of(rewriter, selected, map, rewriter.ty(passthru));
        results[0] = rewriter.vector_select(Some(lanes), results[0], passthru);
    }
    rewriter.replace(id, &results)
}

/// The mask of a read, which has the order of the memory and no repeated dimensions, in the shape of its result.
fn lanes_of(rewriter: &mut Rewriter, mask: ValueId, map: AffineMap, result: Type) -> ValueId {
    let mut order: Ints = (0..map.results.len() as i64).collect();
    order.sort_by_key(|&dim| map.results[dim as usize].as_dim());
    let dims: Vec<_> = dims_of(result).collect();
    let sorted = rewriter.vector_broadcast(mask, vector_of(order.iter().map(|&dim| dims[dim as usize]), Type::I1));
    rewriter.vector_transpose(sorted, &inverse(&order))
}
