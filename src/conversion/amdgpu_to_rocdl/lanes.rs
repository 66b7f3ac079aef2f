//! Exchanges between lanes, which the hardware does a word at a time.

use super::{bitcast, demand, word};
use crate::conversion::llvm::Match;
use crate::dialects::amdgpu::Chipset;
use crate::dialects::llvm::types;
use crate::ir::{Attr, Op, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{llvm, rocdl};

/// The permutation as the instruction encodes it.
fn dpp_control(op: Op) -> Option<i64> {
    let distance = op.int("permArgument");
    Some(match op.enum_case("kind")? {
        "quad_perm" => op.array("permArgument").iter().try_rfold(0, |later, lane| Some(later << 2 | lane.as_i64()?))?,
        "row_shl" => 0x100 + distance?,
        "row_shr" => 0x110 + distance?,
        "row_ror" => 0x120 + distance?,
        "wave_shl" => 0x130,
        "wave_rol" => 0x134,
        "wave_shr" => 0x138,
        "wave_ror" => 0x13c,
        "row_mirror" => 0x140,
        "row_half_mirror" => 0x141,
        "row_bcast_15" => 0x142,
        "row_bcast_31" => 0x143,
        _ => return None,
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
    let (op, ty) = (rewriter.op(m.op), rewriter.ty(m.operand("src")));
    let state = rewriter.build(rocdl::UPDATE_DPP).attr("dppCtrl", Attr::i32(dpp_control(op)?));
    let state = state
        .attr("rowMask", op.attr("row_mask"))
        .attr("bankMask", op.attr("bank_mask"))
        .attr("boundCtrl", op.attr("bound_ctrl"));
    let Some(bits) = ty.width().filter(|bits| (1..32).contains(bits)) else {
        return rewriter.replace_with(m.op, state.operands(&m.operands).result(ty));
    };
    let [source, old] = ["src", "old"].map(|name| widen_to_word(rewriter, m.operand(name), bits));
    let moved = rewriter.emit(state.operands(&[old, source]).result(Type::I32));
    let result = rewriter.llvm_join_words(&[moved], ty)?;
    rewriter.replace(m.op, &[result])
}

pub fn swizzle(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let [and, or, xor] = ["and_mask", "or_mask", "xor_mask"].map(|name| rewriter.op(m.op).int(name).unwrap_or(0));
    let (parts, pattern) = (rewriter.llvm_split_words(m.operands[0])?, word(rewriter, and | or << 5 | xor << 10));
    let parts: Vec<_> =
        parts.into_iter().map(|part| rewriter.apply_as(rocdl::DS_SWIZZLE, &[part, pattern], Type::I32)).collect();
    let result = rewriter.llvm_join_words(&parts, rewriter.ty(m.operands[0]))?;
    rewriter.replace(m.op, &[result])
}

pub fn permlane_swap(rewriter: &mut Rewriter, m: &Match) -> Matched {
    demand(rewriter, m, m.cx.options.chipset >= Chipset::GFX950, "permlane_swap is only supported on gfx950+")?;
    let op = rewriter.op(m.op);
    let kind = if op.int("row_length") == Some(16) { rocdl::PERMLANE16_SWAP } else { rocdl::PERMLANE32_SWAP };
    let swap = rewriter.build(kind).attr("fi", op.attr("fetch_inactive")).attr("boundControl", op.attr("bound_ctrl"));
    let mut parts = rewriter.llvm_split_words(m.operands[0])?;
    for part in &mut parts {
        // Of the two results, one is the lane's own word and the other is its neighbour's.
        let pair = rewriter.emit(swap.clone().operands(&[*part; 2]).result(types::structure(&[Type::I32; 2])));
        let [first, second] = [0, 1].map(|member| rewriter.llvm_extract(pair, &[member]));
        let is_own = rewriter.llvm_icmp("eq", first, *part);
        *part = rewriter.apply(llvm::SELECT, &[is_own, second, first]);
    }
    let result = rewriter.llvm_join_words(&parts, rewriter.ty(m.operands[0]))?;
    rewriter.replace(m.op, &[result])
}
