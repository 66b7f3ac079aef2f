//! `loop-invariant-subset-hoisting`: a part of a tensor that each trip reads and writes back is read once before the loop,
//! carried through it, and written once after it.

use rustc_hash::FxHashSet;

use crate::ir::{Ir, MlirFault, Op, OpId, OpState, Place, Value, ValueId};
use crate::rewrite::ConstantValue;
use crate::spec::field;
use crate::spec::ops::{scf, vector};
use crate::spec::prelude::*;

/// The start and the size of a transfer in each dimension of its tensor.
fn extent(op: Op<'_>) -> Option<Vec<(Value<'_>, i64)>> {
    let lanes = if op.is(vector::TRANSFER_READ) { op.result(0) } else { op.operand(0) }.ty();
    let map = op.attr(field::permutation_map)?.as_affine_map()?;
    let size = |dim| map.result_position(dim).map_or(1, |at| lanes.dims()[at]);
    (!lanes.is_scalable()).then(|| op.group(field::indices).enumerate().map(|(dim, it)| (it, size(dim))).collect())
}

fn are_disjoint(first: Op, second: Op) -> bool {
    let apart = |((a, a_size), (b, b_size)): ((Value, i64), (Value, i64))| {
        a.constant_int()
            .zip(b.constant_int())
            .is_some_and(|(a, b)| a.saturating_add(a_size) <= b || b.saturating_add(b_size) <= a)
    };
    extent(first).zip(extent(second)).is_some_and(|(a, b)| a.into_iter().zip(b).any(apart))
}

/// Lanes that are masked or out of bounds would get the padding again on each trip.
fn reads_back(read: Op, write: Op) -> bool {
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

/// The transfers on a carried tensor, in order, if nothing else uses it on its way to the same place of the yield.
fn transfers<'a>(carried: Value<'a>, position: usize, found: &mut Vec<Op<'a>>) -> Option<()> {
    let (mut value, body) = (carried, carried.argument_of()?);
    loop {
        let mut next = None;
        for used in value.uses() {
            let user = used.user;
            let follower = match user.kind() {
                vector::TRANSFER_READ => None,
                vector::TRANSFER_WRITE => Some(Some(user.result(0))),
                scf::FOR => {
                    let inner = used.index.checked_sub(3)?;
                    transfers(user.region(0).arguments().at(inner + 1), inner, found)?;
                    Some(Some(user.result(inner)))
                }
                scf::YIELD if user.block() == Some(body) && used.index == position => Some(None),
                _ => return None,
            };
            found.extend(matches!(user.kind(), vector::TRANSFER_READ | vector::TRANSFER_WRITE).then_some(user));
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
    all.iter().filter(|it| it.is(vector::TRANSFER_READ) && is_invariant(**it, 1)).find_map(|&read| {
        let is_partner = |it: &&Op| it.is(vector::TRANSFER_WRITE) && is_invariant(**it, 2) && reads_back(read, **it);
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
        let tensors = ir.op(op).results().filter(|result| result.ty().is_tensor()).map(Value::position);
        for position in tensors.collect::<Vec<_>>() {
            while let Some(new) = hoistable_pair(ir.op(op), position).and_then(|pair| hoist(ir, op, position, pair)) {
                op = new;
            }
        }
    }
}
