//! Exchanges between lanes, which the hardware does a word at a time.

use super::{bitcast, demand, word};
use crate::conversion::llvm::{BuildLlvm, Match, SplitWords};
use crate::dialects::amdgpu::Chipset;
use crate::dialects::llvm::types;
use crate::ir::{Attr, Op, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{DPPPerm, ICmpPredicate};
use crate::spec::field;
use crate::spec::ops::amdgpu::Dpp;
use crate::spec::ops::{llvm, rocdl};
use crate::spec::prelude::*;

/// The permutation as the instruction encodes it.
fn dpp_control(op: Op) -> Option<i64> {
    let distance = op.int(field::permArgument);
    Some(match Dpp(op).kind() {
        DPPPerm::QuadPerm => {
            op.array(field::permArgument).iter().try_rfold(0, |later, lane| Some(later << 2 | lane.as_i64()?))?
        }
        DPPPerm::RowShl => 0x100 + distance?,
        DPPPerm::RowShr => 0x110 + distance?,
        DPPPerm::RowRor => 0x120 + distance?,
        DPPPerm::WaveShl => 0x130,
        DPPPerm::WaveRol => 0x134,
        DPPPerm::WaveShr => 0x138,
        DPPPerm::WaveRor => 0x13c,
        DPPPerm::RowMirror => 0x140,
        DPPPerm::RowHalfMirror => 0x141,
        DPPPerm::RowBcast15 => 0x142,
        DPPPerm::RowBcast31 => 0x143,
    })
}

/// A word whose low bits are the value's.
fn widen_to_word(rewriter: &mut Rewriter, value: ValueId, bits: u32) -> ValueId {
    let value = rewriter.llvm_reinterpret(value, Type::int(bits));
    if !bits.is_power_of_two() {
        return rewriter.llvm_resize(value, Type::I32);
    }
    let (padding, first) =
        (rewriter.llvm_undef(Type::vector(&[(32 / bits).into()], Type::int(bits))), word(rewriter, 0));
    let padded = rewriter.apply(llvm::INSERTELEMENT, &[padding, value, first]);
    bitcast(rewriter, padded, Type::I32)
}

pub fn dpp(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let (op, ty) = (rewriter.op(m.op), rewriter.ty(m.operand(field::src)));
    let state = rewriter.build(rocdl::UPDATE_DPP).attr(field::dppCtrl, Attr::i32(dpp_control(op)?));
    let state = state
        .attr(field::rowMask, op.attr(field::row_mask))
        .attr(field::bankMask, op.attr(field::bank_mask))
        .attr(field::boundCtrl, op.attr(field::bound_ctrl));
    let Some(bits) = ty.width().filter(|bits| (1..32).contains(bits)) else {
        return rewriter.replace_with(m.op, state.operands(&m.operands).result(ty));
    };
    let [source, old] = [field::src, field::old].map(|name| widen_to_word(rewriter, m.operand(name), bits));
    let moved = rewriter.emit(state.operands(&[old, source]).result(Type::I32));
    let result = rewriter.llvm_join_words(&[moved], ty)?;
    rewriter.replace(m.op, &[result])
}

pub fn swizzle(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let [and, or, xor] =
        [field::and_mask, field::or_mask, field::xor_mask].map(|name| rewriter.op(m.op).int(name).unwrap_or(0));
    let (parts, pattern) = (rewriter.llvm_split_words(m.operands[0])?, word(rewriter, and | or << 5 | xor << 10));
    let parts: Vec<_> =
        parts.into_iter().map(|part| rewriter.apply_as(rocdl::DS_SWIZZLE, &[part, pattern], Type::I32)).collect();
    let result = rewriter.llvm_join_words(&parts, rewriter.ty(m.operands[0]))?;
    rewriter.replace(m.op, &[result])
}

pub fn permlane_swap(rewriter: &mut Rewriter, m: &Match) -> Matched {
    demand(rewriter, m, m.cx.options.chipset >= Chipset::GFX950, "permlane_swap is only supported on gfx950+")?;
    let op = rewriter.op(m.op);
    let kind = if op.int(field::row_length) == Some(16) { rocdl::PERMLANE16_SWAP } else { rocdl::PERMLANE32_SWAP };
    let swap = rewriter
        .build(kind)
        .attr(field::fi, op.attr(field::fetch_inactive))
        .attr(field::boundControl, op.attr(field::bound_ctrl));
    let mut parts = rewriter.llvm_split_words(m.operands[0])?;
    for part in &mut parts {
        // Of the two results, one is the lane's own word and the other is its neighbour's.
        let pair = rewriter.emit(swap.clone().operands(&[*part; 2]).result(types::structure(&[Type::I32; 2])));
        let [first, second] = [0, 1].map(|member| rewriter.llvm_extract(pair, &[member]));
        let is_own = rewriter.llvm_icmp(ICmpPredicate::Eq, first, *part);
        *part = rewriter.apply(llvm::SELECT, &[is_own, second, first]);
    }
    let result = rewriter.llvm_join_words(&parts, rewriter.ty(m.operands[0]))?;
    rewriter.replace(m.op, &[result])
}
