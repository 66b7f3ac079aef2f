//! Rewrites of gpu ops into simpler ones, which run before a vendor's conversion.

use super::all_reduce;
use super::build::BuildGpu;
use crate::ir::{OpId, Type};
use crate::rewrite::{Matched, Pattern, Rewriter};
use crate::spec::ops::{arith, gpu, index};

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[gpu::FUNC], all_reduce::expand_all),
    Pattern::on(&[gpu::GLOBAL_ID], global_id),
    Pattern::on(&[gpu::SHUFFLE], wide_shuffle),
];

fn global_id(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let dimension = gpu::GlobalId(rewriter.op(op)).dimension();
    let factors = [gpu::BLOCK_ID, gpu::BLOCK_DIM].map(|kind| rewriter.grid_index(kind, dimension));
    let first_in_block = rewriter.apply(index::MUL, &factors);
    let thread = rewriter.grid_index(gpu::THREAD_ID, dimension);
    let sum = rewriter.apply(index::ADD, &[thread, first_in_block]);
    rewriter.replace(op, &[sum])
}

/// Hardware moves 32 bits at a time.
fn wide_shuffle(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let shuffle = rewriter.op(op);
    let (mode, &[mut value, offset, width]) = (gpu::Shuffle(shuffle).mode(), shuffle.operands().ids()) else {
        return None;
    };
    let ty = Some(rewriter.ty(value)).filter(|&ty| ty == Type::I64 || ty == Type::F64)?;
    let (own_loc, value_loc) = (rewriter.loc, rewriter.value(value).loc());

    rewriter.loc = value_loc;
    if ty.is_float() {
        value = rewriter.apply_as(arith::BITCAST, &[value], Type::I64);
    }
    let low = rewriter.apply_as(arith::TRUNCI, &[value], Type::I32);
    let half = rewriter.integer(Type::I64, 32);
    let high = rewriter.apply(arith::SHRUI, &[value, half]);
    let high = rewriter.apply_as(arith::TRUNCI, &[high], Type::I32);
    rewriter.loc = own_loc;
    let [[low, low_valid], [high, high_valid]] = [low, high].map(|part| rewriter.shuffle(mode, part, offset, width));
    let [low, high] = [low, high].map(|part| rewriter.apply_as(arith::EXTUI, &[part], Type::I64));
    let high = rewriter.apply(arith::SHLI, &[high, half]);
    value = rewriter.apply(arith::ORI, &[high, low]);
    if ty.is_float() {
        value = rewriter.apply_as(arith::BITCAST, &[value], ty);
    }
    let valid = rewriter.apply(arith::ANDI, &[low_valid, high_valid]);
    rewriter.replace(op, &[value, valid])
}
