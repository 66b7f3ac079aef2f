//! Gives matrix products the one orientation that the instructions have, and moves transposes into reads.

use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::contract::Loops;
use crate::dialects::vector::mask::masking_op;
use crate::dialects::vector::shape::permuted;
use crate::dialects::vector::transfer::Transfer;
use crate::ir::{AffineMap, Attr, Op, OpId, Place, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::arith::{EXTF, EXTSI, EXTUI};
use crate::spec::ops::vector::{TRANSFER_READ, Transpose};
use crate::spec::prelude::*;
use crate::spec::{Effect, EffectKind, field};

const M: usize = 0;
const N: usize = 1;
const K: usize = 2;

/// The loops along the factors and the sum. `mma.sync` takes the right factor transposed.
fn orientation(is_transposed: bool) -> [[usize; 2]; 3] {
    [[M, K], if is_transposed { [N, K] } else { [K, N] }, [M, N]]
}

/// The same of a contraction that is a product of two matrices.
fn loops_of(op: Op) -> Option<[[usize; 2]; 3]> {
    let loops = Loops::of(op).filter(|loops| loops.reduces[..] == [false, false, true])?;
    let [lhs, rhs, acc] = loops.indexing.map(|levels| <[usize; 2]>::try_from(&levels[..]).ok());
    let found = [lhs?, rhs?, acc?];
    let is_either_way = |([a, b], wanted): (&[usize; 2], [usize; 2])| [*a, *b] == wanted || [*b, *a] == wanted;
    found.iter().zip(orientation(false)).all(is_either_way).then_some(found)
}

pub fn is_oriented(op: Op, is_transposed: bool) -> bool {
    loops_of(op) == Some(orientation(is_transposed))
}

/// With `before_extension`, an integer is transposed while it is narrow.
fn transposed(rewriter: &mut Rewriter, matrix: ValueId, before_extension: bool) -> ValueId {
    let extension =
        rewriter.value(matrix).defining_op().filter(|op| before_extension && matches!(op.kind(), EXTSI | EXTUI));
    let Some((kind, narrow)) = extension.map(|op| (op.kind(), op.operand(0).id)) else {
        return rewriter.vector_transpose(matrix, &[1, 0]);
    };
    let narrow = rewriter.vector_transpose(narrow, &[1, 0]);
    rewriter.apply_as(kind, &[narrow], rewriter.ty(narrow).with_element(rewriter.ty(matrix).element_or_self()))
}

pub fn orient(rewriter: &mut Rewriter, id: OpId, is_transposed: bool) -> Matched {
    let (op, wanted) = (rewriter.op(id), orientation(is_transposed));
    let found = loops_of(op).filter(|&found| found != wanted && masking_op(op).is_none())?;
    // A transposed sum is the product of the factors in the other order.
    let sides = if found[2] == wanted[2] { [0, 1] } else { [1, 0] };
    let mut state = rewriter.ir.state_of(id);
    let factors = sides.map(|side| state.operands[side]);
    for side in [1, 0] {
        let is_right = (found[sides[side]][0] == K) == (wanted[side][0] == K);
        state.operands[side] =
            if is_right { factors[side] } else { transposed(rewriter, factors[side], is_transposed) };
    }
    state.attributes.clear();
    let maps = wanted.map(|levels| AffineMap::of_dims(3, levels).to_attr());
    rewriter.replace_with(id, state.attr(field::indexing_maps, Attr::array(&maps)))
}

/// Whether a short search shows that a read would give the same right before a later op.
fn can_delay(read: Op, later: Op) -> bool {
    const MOST_OPS: usize = 512;
    let Some(end) = later.self_and_ancestors().find(|op| op.block() == read.block()) else { return false };
    let only_reads = &mut |_: Op, effect: Effect| matches!(effect.kind, EffectKind::Read | EffectKind::Allocate);
    let mut budget = MOST_OPS;
    for op in std::iter::successors(read.next(), |op| op.next()) {
        let size = op.preorder().take(budget + 1).count();
        if size > budget || !op.all_effects(only_reads) {
            return false;
        }
        if op == end {
            return true;
        }
        budget -= size;
    }
    false
}

pub fn read_transposed(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let extension = op.operand(0).defining_op().filter(|op| matches!(op.kind(), EXTSI | EXTUI | EXTF));
    let read = Transfer::of(extension.unwrap_or(op).operand(0).defined_by(TRANSFER_READ)?);
    let (ty, permutation) = (op.result(0).ty(), Transpose(op).permutation());
    if read.mask.is_some() || !read.is_in_bounds() || ty.rank() == 0 || read.map.results.len() != ty.rank() {
        return None;
    }
    let map = read.map.with_results(permuted(read.map.results, permutation));
    let mut state = rewriter.ir.state_of(read.op.id).attr(field::permutation_map, map.to_attr());
    state.result_types[0] = ty.with_element(read.vector.ty().element_or_self());
    (state.loc, state.attributes) = (rewriter.loc, Vec::new());
    let is_stable = read.base.ty().is_tensor() || can_delay(read.op, op);
    let (place, extension) = (Place::Before(if is_stable { id } else { read.op.id }), extension.map(Op::kind));
    let narrow = rewriter.at(place, |rewriter| rewriter.emit(state));
    let result = extension.map_or(narrow, |kind| rewriter.apply_as(kind, &[narrow], ty));
    rewriter.replace(id, &[result])
}
