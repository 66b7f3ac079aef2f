//! `vector.mask` around a memory access, which takes the mask itself, and around a contraction.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::constants::uniform_mask;
use crate::dialects::vector::contract::Loops;
use crate::dialects::vector::mask::{masked_op, masking_op};
use crate::dialects::vector::reduce::kind_of;
use crate::dialects::vector::shape::{Ints, MAX_SPELLED_OUT, count, inverse, transposed, vector_of};
use crate::dialects::vector::transfer::Transfer;
use crate::ir::{AffineMap, Op, OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::CombiningKind;
use crate::spec::field;
use crate::spec::ops::arith::{ANDI, EXTF, EXTSI, MULF, MULI};
use crate::spec::ops::vector::{CONTRACT, GATHER, Mask, MultiReduction, TRANSFER_READ, TRANSFER_WRITE};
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

/// Repeats a value to the shape of `ty`. `along` has the dimension of `ty` that each of the value's own runs along.
fn spread(rewriter: &mut Rewriter, value: ValueId, along: &[i64], ty: Type) -> ValueId {
    let repeated = (0..ty.rank() as i64).filter(|dim| !along.contains(dim));
    let order: Ints = repeated.chain(along.iter().copied()).collect();
    let element = rewriter.ty(value).element_or_self();
    let sorted = rewriter.vector_broadcast(value, transposed(ty, &order).with_element(element));
    rewriter.vector_transpose(sorted, &inverse(&order))
}

/// The mask of a read, which has the order of the memory and no repeated dimensions, in the shape of its result.
fn lanes_of(rewriter: &mut Rewriter, mask: ValueId, map: AffineMap, result: Type) -> ValueId {
    let source = |dim: &i64| map.results[*dim as usize].as_dim();
    let mut along: Ints = (0..map.results.len() as i64).filter(|dim| source(dim).is_some()).collect();
    along.sort_by_key(source);
    let mask = if along.is_empty() { rewriter.vector_first_element(mask) } else { mask };
    spread(rewriter, mask, &along, result)
}

/// Whether a contraction is masked, or is anything but a sum in the type of its factors.
pub fn is_unusual_contraction(op: Op) -> bool {
    let widens = || op.operand(0).ty().element_or_self() != op.result(0).ty().element_or_self();
    op.is(CONTRACT) && (masking_op(op).is_some() || kind_of(op) != CombiningKind::Add || widens())
}

/// An unusual contraction as all its products, and a `vector.multi_reduction` of them.
pub fn contraction(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|&op| is_unusual_contraction(op))?;
    let (loops, kind, operands, result) = (Loops::of(op)?, kind_of(op), op.operands().id_list(), op.result(0).ty());
    let (narrow, element) = (op.operand(0).ty().element_or_self(), result.element_or_self());
    let (extend, multiply) = if element.is_float() { (EXTF, MULF) } else { (EXTSI, MULI) };
    let is_widened =
        narrow.is_float() == element.is_float() && narrow.width().is_some() && narrow.width() < element.width();
    let is_signless = [narrow, element].iter().all(|ty| ty.is_signless() == ty.is_integer());
    let reducing = (0..loops.reduces.len()).filter(|level| !loops.indexing[2].contains(level));
    let reduced: Ints = (0..reducing.clone().count() as i64).collect();
    let levels: Vec<usize> = reducing.chain(loops.indexing[2].iter().copied()).collect();
    let space = vector_of(levels.iter().map(|&level| loops.extent(op, level)).collect::<Option<Vec<_>>>()?, element);
    let keeps_rank = !result.is_vector() || result.rank() > 0;
    if !(narrow == element || is_widened)
        || !is_signless
        || !keeps_rank
        || space.is_scalable()
        || count(space) > MAX_SPELLED_OUT
    {
        return None;
    }
    let order: Ints = levels.iter().map(|&level| level as i64).collect();
    let (places, (root, mask)) = (inverse(&order), rewriter.leave_vector_mask(id));
    let factors = [0, 1].map(|side| {
        let (factor, ty) = (operands[side], rewriter.ty(operands[side]).with_element(element));
        let factor = if is_widened { rewriter.apply_as(extend, &[factor], ty) } else { factor };
        spread(rewriter, factor, &loops.indexing[side].iter().map(|&level| places[level]).collect::<Ints>(), space)
    });
    let products = rewriter.apply(multiply, &factors);
    let mask = mask.map(|mask| rewriter.vector_transpose(mask, &order));
    let state = MultiReduction::build(rewriter.loc, products, operands[2], kind, &reduced);
    let sum = rewriter.vector_masked(state.result(result), mask);
    rewriter.replace(root, &[sum])
}
