//! `loop-invariant-subset-hoisting`: a part of a tensor that each trip reads and writes back is read once before the loop,
//! carried through it, and written once after it.

use rustc_hash::FxHashSet;

use crate::dialects::memref::Slice;
use crate::dialects::tensor::fold::are_equal;
use crate::ir::{Ir, MlirFault, Op, OpId, OpState, Place, Value, ValueId};
use crate::rewrite::ConstantValue;
use crate::spec::field;
use crate::spec::ops::{scf, tensor, vector};
use crate::spec::prelude::*;

fn is_read(op: Op) -> bool {
    matches!(op.kind(), vector::TRANSFER_READ | tensor::EXTRACT_SLICE)
}

fn is_write(op: Op) -> bool {
    matches!(op.kind(), vector::TRANSFER_WRITE | tensor::INSERT_SLICE)
}

fn is_slice(op: Op) -> bool {
    matches!(op.kind(), tensor::EXTRACT_SLICE | tensor::INSERT_SLICE)
}

/// The first and the last place that an access touches in one dimension of its tensor, if both are constants.
fn extent(op: Op, dim: usize) -> Option<(i64, i64)> {
    let [start, size, step] = if is_slice(op) {
        let slice = Slice::of(op);
        [slice.offsets[dim], slice.sizes[dim], slice.strides[dim]].map(|entry| entry.constant(op.ir))
    } else {
        let lanes = Some(if is_read(op) { op.result(0) } else { op.operand(0) }.ty()).filter(|ty| !ty.is_scalable())?;
        let map = op.attr(field::permutation_map)?.as_affine_map()?;
        let size = map.result_position(dim).map_or(1, |at| lanes.dims()[at]);
        [op.group(field::indices).get(dim)?.constant_int(), Some(size), Some(1)]
    };
    let last = start?.checked_add(size?.checked_sub(1)?.checked_mul(step?)?)?;
    Some((start?.min(last), start?.max(last)))
}

fn are_disjoint(read: Op, other: Op) -> bool {
    let apart = |dim| extent(read, dim).zip(extent(other, dim)).is_some_and(|(a, b)| a.1 < b.0 || b.1 < a.0);
    (0..read.operand(0).ty().rank()).any(apart)
}

/// Lanes that are masked or out of bounds would get the padding again on each trip.
fn reads_back(read: Op, write: Op) -> bool {
    if is_slice(read) || is_slice(write) {
        return is_slice(read)
            && is_slice(write)
            && read.result(0).ty() == write.operand(0).ty()
            && are_equal(read, Slice::of(read).entries(), Slice::of(write).entries());
    }
    let is_whole = |op: Op| {
        op.optional(field::mask).is_none() && op.array(field::in_bounds).iter().all(|it| it.as_bool() == Some(true))
    };
    let same_start =
        |(a, b): (Value, Value)| a == b || a.constant_int().is_some() && a.constant_int() == b.constant_int();
    read.result(0).ty() == write.operand(0).ty()
        && read.attr(field::permutation_map) == write.attr(field::permutation_map)
        && read.group(field::indices).zip(write.group(field::indices)).all(same_start)
        && (is_whole(read) && is_whole(write) || read.ir.settings.keeps(MlirFault::PaddedSubsets))
}

/// The transfers and slices of a carried tensor, in order, if nothing else uses it on its way to the same place of the yield.
fn transfers<'a>(carried: Value<'a>, position: usize, found: &mut Vec<Op<'a>>) -> Option<()> {
    let (mut value, body) = (carried, carried.argument_of()?);
    loop {
        let mut next = None;
        for used in value.uses() {
            let user = used.user;
            let follower = match user.kind() {
                _ if is_read(user) => None,
                _ if is_write(user) && used.index == 1 => Some(Some(user.result(0))),
                scf::FOR => {
                    let inner = used.index.checked_sub(3)?;
                    transfers(user.region(0).arguments().at(inner + 1), inner, found)?;
                    Some(Some(user.result(inner)))
                }
                scf::YIELD if user.block() == Some(body) && used.index == position => Some(None),
                _ => return None,
            };
            found.extend((is_read(user) || is_write(user)).then_some(user));
            if follower.is_some() && std::mem::replace(&mut next, follower).is_some() {
                return None;
            }
        }
        let Some(follower) = next? else { return Some(()) };
        value = follower;
    }
}

fn hoistable_pair(op: Op, position: usize) -> Option<[OpId; 2]> {
    let (body, mut all) = (op.region(0), Vec::new());
    transfers(body.arguments().at(position + 1), position, &mut all)?;
    let is_invariant = |transfer: Op, skipped| {
        transfer.parent() == Some(op) && transfer.operands().skip(skipped).all(|value| !body.defines(value))
    };
    let mut tried = FxHashSet::default();
    all.iter().filter(|it| is_read(**it) && is_invariant(**it, 1)).find_map(|&read| {
        let is_partner = |it: &&Op| is_write(**it) && is_invariant(**it, 2) && reads_back(read, **it);
        let write = *all.iter().find(is_partner).filter(|it| tried.insert(it.id) && read.is_before(**it))?;
        let is_alone = all.iter().all(|&other| other == read || other == write || are_disjoint(read, other));
        is_alone.then_some([read.id, write.id])
    })
}

/// Gives the loop that takes the place of this one.
fn hoist(ir: &mut Ir, op: OpId, position: usize, [read, write]: [OpId; 2]) -> Option<OpId> {
    let (body, terminator) = (ir.op(op).body()?.id, ir.op(op).body()?.terminator()?.id);
    let (part, written) = (ir.op(read).result(0).id, ir.op(write).result(0).id);
    let carried = ir.add_argument(body, ir.type_of(part), ir.value(part).loc());
    ir.replace_all_uses(part, carried);
    ir.set_operands(terminator, &[ir.op(terminator).operands().ids(), &[ir.op(write).operand(0).id]].concat());
    ir.replace_all_uses(written, ir.op(write).operand(1).id);
    let (mut state, region): (OpState, _) = (ir.state_of(op).result(ir.type_of(part)), ir.new_region());
    state.operands.push(part);
    ir.move_blocks(ir.op(op).region(0).id, region, None);
    let new = ir.create_verbatim(&state.region(region));
    ir.insert(read, Place::Before(op));
    ir.insert(new, Place::Before(op));
    ir.insert(write, Place::Before(op));
    let results: Vec<ValueId> = ir.op(new).results().ids().to_vec();
    for (at, old) in ir.op(op).results().id_list().into_iter().enumerate() {
        ir.replace_all_uses(old, if at == position { written } else { results[at] });
    }
    ir.set_operand(read, 0, ir.op(new).operand(3 + position).id);
    ir.set_operand(write, 0, *results.last()?);
    ir.set_operand(write, 1, results[position]);
    ir.erase(op);
    Some(new)
}

pub fn run(ir: &mut Ir, root: OpId) {
    for mut op in ir.op(root).postorder().filter(|op| op.is(scf::FOR)).map(|op| op.id).collect::<Vec<_>>() {
        // A slice that is carried from now on may have parts of its own.
        let mut position = 0;
        while let Some(result) = ir.op(op).results().get(position) {
            let pair = result.ty().is_tensor().then(|| hoistable_pair(ir.op(op), position)).flatten();
            match pair.and_then(|pair| hoist(ir, op, position, pair)) {
                Some(new) => op = new,
                None => position += 1,
            }
        }
    }
}
