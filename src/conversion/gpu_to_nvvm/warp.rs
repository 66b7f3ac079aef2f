//! Lanes, shuffles and reductions.

use crate::conversion::gpu::index::{range, to_index};
use crate::conversion::gpu::shuffle::{Route, constant_width};
use crate::conversion::llvm::{BuildLlvm, Match, SplitWords};
use crate::dialects::llvm::types::structure;
use crate::dialects::nvvm::WARP_SIZE;
use crate::ir::{MlirFault, Type};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::cases::{AllReduceOperation, ReduxKind, ShflKind, ShuffleMode};
use crate::spec::field;
use crate::spec::ops::gpu::{LaneId, Shuffle, SubgroupReduce};
use crate::spec::ops::{llvm, nvvm};
use crate::spec::prelude::*;

pub fn lane_id(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let bounds = range(0, LaneId(rewriter.op(matched.op)).upper_bound().unwrap_or(WARP_SIZE));
    let lane = rewriter.emit(rewriter.build(nvvm::READ_PTX_SREG_LANEID).attr(field::range, bounds).result(Type::I32));
    let lane = to_index(rewriter, matched.cx, lane);
    rewriter.replace(matched.op, &[lane])
}

pub fn shuffle(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (width, ty) = (constant_width(op), rewriter.ty(matched.operand(field::value)));
    if let Some(width) = width.filter(|&width| width > WARP_SIZE) {
        return rewriter.fail(op.error(format!("has a width of {width}, but a warp has {WARP_SIZE} lanes")));
    }
    // The instruction reads five bits of the offset.
    let has_small_offset = Shuffle(op).offset().constant_int().is_some_and(|offset| (0..WARP_SIZE).contains(&offset));
    let is_plain = width == Some(WARP_SIZE) && (has_small_offset || op.result(1).is_unused());
    match [Type::I32, Type::F32].contains(&ty) && (is_plain || op.ir.settings.keeps(MlirFault::Lanes)) {
        true => shuffle_by_mode(rewriter, matched),
        false => shuffle_by_source(rewriter, matched),
    }
}

/// A lane may run the instruction only if its mask names it, so each lane from `width` on shuffles with itself alone.
fn shuffle_by_source(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let [value, offset, width] = [field::value, field::offset, field::width].map(|name| matched.operand(name));
    let lane = rewriter.apply_as(nvvm::READ_PTX_SREG_LANEID, &[], Type::I32);
    let route = Route::new(rewriter, Shuffle(rewriter.op(matched.op)).mode(), lane, offset, width);
    let [one, all_lanes, warp_size, last] =
        [1, -1, WARP_SIZE, WARP_SIZE - 1].map(|number| rewriter.llvm_int(Type::I32, number));
    let idle_lanes = rewriter.apply(llvm::SUB, &[warp_size, width]);
    let masks = [rewriter.apply(llvm::LSHR, &[all_lanes, idle_lanes]), rewriter.apply(llvm::SHL, &[one, lane])];
    let [mask, source] = [masks, [route.source, lane]]
        .map(|[inside, outside]| rewriter.apply(llvm::SELECT, &[route.takes_part, inside, outside]));
    let words = rewriter.llvm_split_words(value)?.into_iter().map(|word| {
        rewriter.emit(
            rewriter
                .build(nvvm::SHFL_SYNC)
                .operands(&[mask, word, source, last])
                .with(field::kind, ShflKind::Idx)
                .result(Type::I32),
        )
    });
    let words: Vec<_> = words.collect();
    let moved = rewriter.llvm_join_words(&words, rewriter.ty(value))?;
    rewriter.replace(matched.op, &[moved, route.is_valid])
}

fn shuffle_by_mode(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (mode, tells_validity) = (Shuffle(op).mode(), !op.result(1).is_unused());
    let [value, offset, width] = [field::value, field::offset, field::width].map(|name| matched.operand(name));
    let [one, all_lanes, warp_size] = [1, -1, WARP_SIZE].map(|number| rewriter.llvm_int(Type::I32, number));
    let idle_lanes = rewriter.apply(llvm::SUB, &[warp_size, width]);
    let mask = rewriter.apply(llvm::LSHR, &[all_lanes, idle_lanes]);
    let clamp = if mode == ShuffleMode::Up { idle_lanes } else { rewriter.apply(llvm::SUB, &[width, one]) };
    let ty = if tells_validity { structure(&[rewriter.ty(value), Type::I1]) } else { rewriter.ty(value) };
    let state = rewriter.build(nvvm::SHFL_SYNC).operands(&[mask, value, offset, clamp]).result(ty);
    let kind = match mode {
        ShuffleMode::Xor => ShflKind::Bfly,
        ShuffleMode::Up => ShflKind::Up,
        ShuffleMode::Down => ShflKind::Down,
        ShuffleMode::Idx => ShflKind::Idx,
    };
    let state = state.with(field::kind, kind);
    let shuffled = rewriter.emit(state.flag(field::return_value_and_is_valid, tells_validity));
    // Any value can stand for a result that nothing uses.
    let results = if tells_validity { rewriter.llvm_members(shuffled) } else { vec![shuffled; 2] };
    rewriter.replace(matched.op, &results)
}

/// Only where every lane of the warp takes part.
pub fn reduce(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, value) = (rewriter.op(matched.op), matched.operand(field::value));
    if op.attr(field::cluster_size).is_some() || !SubgroupReduce(op).uniform() || rewriter.ty(value) != Type::I32 {
        return None;
    }
    let kind = match SubgroupReduce(op).op() {
        AllReduceOperation::Minsi => ReduxKind::Min,
        AllReduceOperation::Maxsi => ReduxKind::Max,
        AllReduceOperation::Add => ReduxKind::Add,
        AllReduceOperation::And => ReduxKind::And,
        AllReduceOperation::Or => ReduxKind::Or,
        AllReduceOperation::Xor => ReduxKind::Xor,
        _ => return None,
    };
    let all_lanes = rewriter.llvm_int(Type::I32, -1);
    let state = rewriter.build(nvvm::REDUX_SYNC).operands(&[value, all_lanes]).with(field::kind, kind);
    rewriter.replace_with(matched.op, state.result(Type::I32))
}
