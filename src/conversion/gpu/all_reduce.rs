//! Expands `gpu.all_reduce`: each group of 32 threads reduces by shuffles and stores its result in workgroup memory,
//! then the first group reduces those.

use crate::conversion::gpu::build::BuildGpu;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::gpu::{DIMENSIONS, address_space, attribution};
use crate::ir::{Attr, BlockId, Mapping, MlirFault, OpId, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{AddressSpace, CmpIPredicate, ShuffleMode};
use crate::spec::ops::{arith, cf, gpu, memref};
use crate::spec::prelude::*;

/// Every wave size is a multiple of this.
const GROUP: i64 = 32;

/// Barriers need all threads, so every reduction of the function must be uniform.
pub fn expand_all(rewriter: &mut Rewriter, function: OpId) -> Matched {
    let reductions = rewriter.op(function).postorder().filter(|op| op.is(gpu::ALL_REDUCE));
    let is_possible = |op: crate::ir::Op| {
        gpu::AllReduce(op).uniform() && (op.result(0).ty().is_signless() || op.result(0).ty().is_float())
    };
    let reductions: Vec<OpId> = reductions.map(|op| is_possible(op).then_some(op.id)).collect::<Option<_>>()?;
    reductions.first()?;
    reductions.into_iter().try_for_each(|reduction| expand(rewriter, function, reduction))
}

fn expand(rewriter: &mut Rewriter, function: OpId, op: OpId) -> Matched {
    rewriter.go_to(op);
    let value = rewriter.op(op).operand(0).id;
    let (thread, threads) = linear_thread(rewriter);
    let lane_mask = rewriter.integer(Type::I32, GROUP - 1);
    let lane = rewriter.apply(arith::ANDI, &[thread, lane_mask]);
    let zero = rewriter.integer(Type::I32, 0);
    let is_first_lane = rewriter.cmpi(CmpIPredicate::Eq, lane, zero);
    let group_start = rewriter.apply(arith::SUBI, &[thread, lane]);
    let remaining = rewriter.apply(arith::SUBI, &[threads, group_start]);
    // The total has a slot of its own, after those of the groups. So in a loop, a barrier lies between each read of a slot
    // and the next write to it. MLIR puts the total in the first slot, from every lane.
    let follows_mlir = rewriter.ir.settings.keeps(MlirFault::Lanes);
    let reduce = |rewriter: &mut Rewriter, width, value| match follows_mlir {
        true => reduce_group_as_mlir(rewriter, op, width, value),
        false => reduce_group(rewriter, op, lane, width, value),
    };
    let total_slot = if follows_mlir { 0 } else { GROUP };
    let partial = reduce(rewriter, remaining, value)?;
    let buffer = add_buffer(rewriter, function, rewriter.ty(value), GROUP.max(total_slot + 1))?;
    only_if(rewriter, is_first_lane, |rewriter| {
        let group = in_groups(rewriter, thread);
        let slot = rewriter.apply_as(arith::INDEX_CAST, &[group], Type::INDEX);
        rewriter.create(rewriter.build(memref::STORE).operands(&[partial, buffer, slot]));
        Some(())
    })?;
    rewriter.create(rewriter.build(gpu::BARRIER));

    let rounded_up = rewriter.apply(arith::ADDI, &[threads, lane_mask]);
    let groups = in_groups(rewriter, rounded_up);
    // All of the first group takes part in its shuffles, also the lanes that have no slot to read.
    let readers = if follows_mlir { groups } else { rewriter.integer(Type::I32, GROUP) };
    let reads = rewriter.cmpi(CmpIPredicate::Slt, thread, readers);
    let total_slot = rewriter.integer(Type::INDEX, total_slot);
    only_if(rewriter, reads, |rewriter| {
        let mut slot = thread;
        if !follows_mlir {
            let has_slot = rewriter.cmpi(CmpIPredicate::Slt, thread, groups);
            slot = rewriter.apply(arith::SELECT, &[has_slot, thread, zero]);
        }
        let slot = rewriter.apply_as(arith::INDEX_CAST, &[slot], Type::INDEX);
        let partial = rewriter.apply(memref::LOAD, &[buffer, slot]);
        let total = reduce(rewriter, groups, partial)?;
        let store = |rewriter: &mut Rewriter| {
            rewriter.create(rewriter.build(memref::STORE).operands(&[total, buffer, total_slot]));
            Some(())
        };
        if follows_mlir { store(rewriter) } else { only_if(rewriter, is_first_lane, store) }
    })?;
    rewriter.create(rewriter.build(gpu::BARRIER));
    let total = rewriter.apply(memref::LOAD, &[buffer, total_slot]);
    rewriter.replace(op, &[total])
}

/// The thread's number in its block, and the block's size, as `i32`.
pub(super) fn linear_thread(rewriter: &mut Rewriter) -> (ValueId, ValueId) {
    let [[width, height, depth], [x, y, z]] = [gpu::BLOCK_DIM, gpu::THREAD_ID].map(|kind| {
        DIMENSIONS.map(|dimension| {
            let index = rewriter.grid_index(kind, dimension);
            rewriter.apply_as(arith::INDEX_CAST, &[index], Type::I32)
        })
    });
    let planes = rewriter.apply(arith::MULI, &[z, height]);
    let row = rewriter.apply(arith::ADDI, &[planes, y]);
    let rows = rewriter.apply(arith::MULI, &[row, width]);
    let area = rewriter.apply(arith::MULI, &[width, height]);
    (rewriter.apply(arith::ADDI, &[rows, x]), rewriter.apply(arith::MULI, &[area, depth]))
}

fn in_groups(rewriter: &mut Rewriter, threads: ValueId) -> ValueId {
    let size = rewriter.integer(Type::I32, GROUP);
    rewriter.apply(arith::DIVSI, &[threads, size])
}

fn add_buffer(rewriter: &mut Rewriter, function: OpId, element: Type, slots: i64) -> Option<ValueId> {
    let op = rewriter.op(function);
    let (entry, position, count) = (op.body()?.id, attribution::first_private(op), attribution::workgroup(op).len());
    let (ty, loc) = (Type::memref(&[slots], element, None, Some(address_space(AddressSpace::Workgroup))), rewriter.loc);
    rewriter.ir.set_attr(function, attribution::COUNT, Attr::i64(count as i64 + 1));
    Some(rewriter.ir.insert_argument(entry, position, ty, loc))
}

/// Reduces over the first `width` lanes of a group, or all of it. Only the first lane's result is right.
///
/// In a wave of 64, the second group relies on how [`Route`](super::shuffle::Route) treats lanes past a shuffle's width.
fn reduce_group(rewriter: &mut Rewriter, op: OpId, lane: ValueId, width: ValueId, start: ValueId) -> Option<ValueId> {
    let size = rewriter.integer(Type::I32, GROUP);
    (0..GROUP.ilog2()).try_fold(start, |value, step| {
        let offset = rewriter.integer(Type::I32, 1 << step);
        let [other, _] = rewriter.shuffle(ShuffleMode::Xor, value, offset, size);
        let partner = rewriter.apply(arith::XORI, &[lane, offset]);
        let counts = rewriter.cmpi(CmpIPredicate::Slt, partner, width);
        if rewriter.op(op).region(0).is_empty() {
            let sum = accumulate(rewriter, op, value, other)?;
            return Some(rewriter.apply(arith::SELECT, &[counts, sum, value]));
        }
        // A region may trap on the value of a lane that does not exist.
        accumulate_if(rewriter, op, counts, value, other)
    })
}

fn accumulate_if(rewriter: &mut Rewriter, op: OpId, condition: ValueId, lhs: ValueId, rhs: ValueId) -> Option<ValueId> {
    branch(rewriter, condition, |rewriter, holds| {
        Some(Some(if holds { accumulate(rewriter, op, lhs, rhs)? } else { lhs }))
    })?
}

fn reduce_group_as_mlir(rewriter: &mut Rewriter, op: OpId, width: ValueId, start: ValueId) -> Option<ValueId> {
    let size = rewriter.integer(Type::I32, GROUP);
    let is_partial = rewriter.cmpi(CmpIPredicate::Slt, width, size);
    branch(rewriter, is_partial, |rewriter, is_partial| {
        let total = (0..GROUP.ilog2()).try_fold(start, |value, step| {
            let offset = rewriter.integer(Type::I32, 1 << step);
            let [other, is_valid] =
                rewriter.shuffle(ShuffleMode::Xor, value, offset, if is_partial { width } else { size });
            if is_partial {
                accumulate_if(rewriter, op, is_valid, value, other)
            } else {
                accumulate(rewriter, op, value, other)
            }
        });
        total.map(Some)
    })?
}

fn accumulate(rewriter: &mut Rewriter, op: OpId, lhs: ValueId, rhs: ValueId) -> Option<ValueId> {
    let body = rewriter.op(op).region(0);
    let Some(entry) = body.entry() else { return rewriter.combine(gpu::AllReduce(rewriter.op(op)).op()?, lhs, rhs) };
    let mut mapping = Mapping::default();
    mapping.values.extend(entry.arguments().ids().iter().copied().zip([lhs, rhs]));
    let (body, blocks): (_, Vec<BlockId>) = (body.id, body.blocks().map(|block| block.id).collect());

    let (before, _) = rewriter.ir.resolve_place(rewriter.place());
    let after = rewriter.split_block(rewriter.place());
    rewriter.clone_region(body, rewriter.ir.block(after).region()?.id, Some(after), &mut mapping);
    rewriter.set_place(Place::End(before));
    jump(rewriter, mapping.blocks[&blocks[0]], None);
    for block in blocks.iter().map(|block| mapping.blocks[block]) {
        if let Some((last, value)) =
            rewriter.ir.block(block).last_op().filter(|op| op.is(gpu::YIELD)).map(|op| (op.id, op.operand(0).id))
        {
            rewriter.set_place(Place::End(block));
            jump(rewriter, after, Some(value));
            rewriter.erase(last);
        }
    }
    rewriter.set_place(Place::Start(after));
    Some(rewriter.ir.add_argument(after, rewriter.ty(lhs), rewriter.value(lhs).loc()))
}

fn jump(rewriter: &mut Rewriter, to: BlockId, value: Option<ValueId>) {
    rewriter.create(rewriter.build(cf::BR).optional(value).successor(to));
}

/// Builds the two arms of a branch, and goes on where they join. Each gives a value, or both give none.
fn branch(
    rewriter: &mut Rewriter,
    condition: ValueId,
    mut arm: impl FnMut(&mut Rewriter, bool) -> Option<Option<ValueId>>,
) -> Option<Option<ValueId>> {
    let (current, _) = rewriter.ir.resolve_place(rewriter.place());
    let taken = rewriter.split_block(rewriter.place());
    let other = rewriter.split_block(Place::Start(taken));
    let join = rewriter.split_block(Place::Start(other));
    rewriter.set_place(Place::End(current));
    rewriter.create(rewriter.build(cf::COND_BR).operand(condition).successor(taken).successor(other));
    let mut first = None;
    for (block, holds) in [(taken, true), (other, false)] {
        rewriter.set_place(Place::Start(block));
        let value = arm(rewriter, holds)?;
        jump(rewriter, join, value);
        first = first.or(value);
    }
    rewriter.set_place(Place::Start(join));
    Some(first.map(|value| rewriter.ir.add_argument(join, rewriter.ty(value), rewriter.value(value).loc())))
}

fn only_if(rewriter: &mut Rewriter, condition: ValueId, mut build: impl FnMut(&mut Rewriter) -> Matched) -> Matched {
    branch(rewriter, condition, |rewriter, holds| if holds { build(rewriter).map(|()| None) } else { Some(None) })
        .map(drop)
}
