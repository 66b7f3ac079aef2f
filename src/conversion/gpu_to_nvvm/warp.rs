//! Lanes, shuffles and reductions.

use crate::conversion::gpu::index::{range, to_index};
use crate::conversion::llvm::Match;
use crate::dialects::llvm::types::structure;
use crate::dialects::nvvm::WARP_SIZE;
use crate::ir::Type;
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{llvm, nvvm};

pub fn lane_id(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let bounds = range(0, rewriter.op(matched.op).int("upper_bound").unwrap_or(WARP_SIZE));
    let lane = rewriter.emit(rewriter.build(nvvm::READ_PTX_SREG_LANEID).attr("range", bounds).result(Type::I32));
    let lane = to_index(rewriter, matched.cx, lane);
    rewriter.replace(matched.op, &[lane])
}

pub fn shuffle(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (mode, tells_validity) = (op.enum_case("mode")?, !op.result(1).is_unused());
    let [value, offset, width] = ["value", "offset", "width"].map(|name| matched.operand(name));
    let [one, all_lanes, warp_size] = [1, -1, WARP_SIZE].map(|number| rewriter.llvm_int(Type::I32, number));
    let idle_lanes = rewriter.apply(llvm::SUB, &[warp_size, width]);
    let mask = rewriter.apply(llvm::LSHR, &[all_lanes, idle_lanes]);
    let clamp = if mode == "up" { idle_lanes } else { rewriter.apply(llvm::SUB, &[width, one]) };
    let ty = if tells_validity { structure(&[rewriter.ty(value), Type::I1]) } else { rewriter.ty(value) };
    let state = rewriter.build(nvvm::SHFL_SYNC).operands(&[mask, value, offset, clamp]).result(ty);
    let state = state.case("kind", if mode == "xor" { "bfly" } else { mode });
    let shuffled = rewriter.emit(state.flag("return_value_and_is_valid", tells_validity));
    // Any value can stand for a result that nothing uses.
    let results = if tells_validity { rewriter.llvm_members(shuffled) } else { vec![shuffled; 2] };
    rewriter.replace(matched.op, &results)
}

/// Only where every lane of the warp takes part.
pub fn reduce(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, value) = (rewriter.op(matched.op), matched.operand("value"));
    if op.attr("cluster_size").is_some() || !op.flag("uniform") || rewriter.ty(value) != Type::I32 {
        return None;
    }
    let kind = match op.enum_case("op")? {
        "minsi" => "min",
        "maxsi" => "max",
        same @ ("add" | "and" | "or" | "xor") => same,
        _ => return None,
    };
    let all_lanes = rewriter.llvm_int(Type::I32, -1);
    let state = rewriter.build(nvvm::REDUX_SYNC).operands(&[value, all_lanes]).case("kind", kind);
    rewriter.replace_with(matched.op, state.result(Type::I32))
}
