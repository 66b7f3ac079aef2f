//! The ops that name a wave's lanes or move values between them.

use crate::conversion::gpu::index::{range, to_index};
use crate::conversion::gpu::shuffle::Route;
use crate::conversion::llvm::{BuildLlvm, LlvmPattern, Match, SplitWords};
use crate::dialects::amdgpu::Chipset;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::llvm::types;
use crate::ir::{Attr, MlirFault, NamedAttr, OpId, Type, ValueId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::cases::{ICmpPredicate, ShuffleMode};
use crate::spec::field;
use crate::spec::ops::{amdgpu, gpu, llvm, rocdl};
use crate::spec::prelude::*;

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[gpu::LANE_ID], lane_id),
    LlvmPattern::on(&[gpu::SUBGROUP_SIZE], subgroup_size),
    LlvmPattern::on(&[gpu::SUBGROUP_BROADCAST], broadcast),
    LlvmPattern::on(&[gpu::SHUFFLE], shuffle),
];

/// A butterfly over a whole wave of 64 has instructions that are cheaper than a general permutation.
pub fn promote_shuffle(rewriter: &mut Rewriter, op: OpId, chipset: Chipset) -> Matched {
    let shuffle = rewriter.op(op);
    (gpu::Shuffle(shuffle).mode() == ShuffleMode::Xor && gpu::Shuffle(shuffle).width().constant_int()? == 64)
        .then_some(())?;
    let (value, offset) = (gpu::Shuffle(shuffle).value(), gpu::Shuffle(shuffle).offset().constant_int()?);
    let state = match offset {
        16 | 32 if chipset >= Chipset::GFX950 => {
            rewriter.build(amdgpu::PERMLANE_SWAP).attr(field::row_length, Attr::i32(offset))
        }
        0..32 => {
            let masks = [("and_mask", 31), ("or_mask", 0), ("xor_mask", offset)];
            rewriter
                .build(amdgpu::SWIZZLE_BITMODE)
                .attrs(masks.map(|(name, mask)| NamedAttr::new(name, Attr::i32(mask))))
        }
        _ => return None,
    };
    let moved = rewriter.emit(state.operand(value.id).result(value.ty()));
    let valid = rewriter.arith_constant(Attr::bool(true));
    rewriter.replace(op, &[moved, valid])
}

/// Counts the lanes below this one, in each half of the wave.
fn own_lane(rewriter: &mut Rewriter) -> ValueId {
    let [zero, all] = [0, -1].map(|number| rewriter.llvm_int(Type::I32, number));
    [(rocdl::MBCNT_LO, 32), (rocdl::MBCNT_HI, 64)].into_iter().fold(zero, |below, (kind, bound)| {
        let facts = Attr::dictionary(&[
            NamedAttr::new("llvm.noundef", Attr::UNIT),
            NamedAttr::new("llvm.range", range(0, bound)),
        ]);
        rewriter.emit(
            rewriter
                .build(kind)
                .operands(&[all, below])
                .attr(field::res_attrs, Attr::array(&[facts]))
                .result(Type::I32),
        )
    })
}

fn lane_id(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let lane = own_lane(rewriter);
    let index = to_index(rewriter, matched.cx, lane);
    rewriter.replace(matched.op, &[index])
}

fn subgroup_size(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let least = if matched.cx.options.chipset.major < 10 { 64 } else { 32 };
    let bounds = rewriter.op(matched.op).int(field::upper_bound).map(|most| range(least, most.wrapping_add(1)));
    let size = rewriter.emit(rewriter.build(rocdl::WAVEFRONTSIZE).attr(field::range, bounds).result(Type::I32));
    let index = to_index(rewriter, matched.cx, size);
    rewriter.replace(matched.op, &[index])
}

fn broadcast(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let ty = rewriter.ty(matched.operand(field::src));
    let is_readable = match (ty.is_vector(), ty.element_or_self().width()) {
        (false, Some(16 | 32 | 64)) => true,
        (true, Some(32)) => ty.element_or_self().is_integer(),
        (true, Some(16)) => ty.element_count() == Some(2),
        _ => types::is_ptr(ty),
    };
    let kind = if matched.optional(field::lane).is_some() { rocdl::READLANE } else { rocdl::READFIRSTLANE };
    is_readable
        .then(|| rewriter.replace_with(matched.op, rewriter.build(kind).operands(&matched.operands).result(ty)))?
}

/// The source of a lane and whether it is valid, which is right only if `width` is a power of two and the source is not
/// below the lane's run.
fn route_as_mlir(
    rewriter: &mut Rewriter,
    mode: ShuffleMode,
    lane: ValueId,
    offset: ValueId,
    width: ValueId,
) -> [ValueId; 2] {
    let zero = rewriter.llvm_int(Type::I32, 0);
    let run_bits = rewriter.apply(llvm::SUB, &[zero, width]);
    let in_next_run = rewriter.apply(llvm::ADD, &[lane, width]);
    let end = rewriter.apply(llvm::AND, &[in_next_run, run_bits]);
    let source = match mode {
        ShuffleMode::Up => rewriter.apply(llvm::SUB, &[lane, offset]),
        ShuffleMode::Down => rewriter.apply(llvm::ADD, &[lane, offset]),
        ShuffleMode::Xor => rewriter.apply(llvm::XOR, &[lane, offset]),
        ShuffleMode::Idx => offset,
    };
    let is_valid = rewriter.llvm_icmp(ICmpPredicate::Slt, source, end);
    [rewriter.apply(llvm::SELECT, &[is_valid, source, lane]), is_valid]
}

fn shuffle(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let &[value, offset, width] = &matched.operands[..] else { return None };
    let (mode, lane) = (gpu::Shuffle(rewriter.op(matched.op)).mode(), own_lane(rewriter));
    let [source, is_valid] = if rewriter.ir.settings.keeps(MlirFault::Lanes) {
        route_as_mlir(rewriter, mode, lane, offset, width)
    } else {
        let route = Route::new(rewriter, mode, lane, offset, width);
        [route.source, route.is_valid]
    };
    let two = rewriter.llvm_int(Type::I32, 2);
    let address = rewriter.apply(llvm::SHL, &[source, two]);
    let parts = rewriter.llvm_split_words(value)?;
    let moved: Vec<_> =
        parts.into_iter().map(|word| rewriter.apply_as(rocdl::DS_BPERMUTE, &[address, word], Type::I32)).collect();
    let moved = rewriter.llvm_join_words(&moved, rewriter.ty(value))?;
    rewriter.replace(matched.op, &[moved, is_valid])
}
