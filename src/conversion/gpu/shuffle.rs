//! Which lane a `gpu.shuffle` reads. It is computed in the llvm dialect, for both vendors.

use crate::conversion::llvm::BuildLlvm;
use crate::ir::{Op, Type, ValueId};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::cases::{ICmpPredicate, ShuffleMode};
use crate::spec::ops::gpu::Shuffle;
use crate::spec::ops::llvm::{ADD, AND, SELECT, SUB, XOR};

/// RDNA runs a wave of 64 as two halves, and permutes only within each.
pub const HALF_WAVE: i64 = 32;

pub fn constant_width(shuffle: Op) -> Option<i64> {
    Shuffle(shuffle).width().constant_int()
}

pub fn may_cross_halves(shuffle: Op) -> bool {
    let is_near = Shuffle(shuffle).mode() == ShuffleMode::Xor
        && Shuffle(shuffle).offset().constant_int().is_some_and(|offset| (0..HALF_WAVE).contains(&offset));
    !is_near && constant_width(shuffle).is_none_or(|width| width > HALF_WAVE)
}

pub struct Route {
    /// The lane itself where it has no source.
    pub source: ValueId,
    pub takes_part: ValueId,
    pub is_valid: ValueId,
}

impl Route {
    /// Lanes from `width` on get an unspecified value. If `width` is a power of two, each further run of that many
    /// shuffles among itself.
    pub fn new(rewriter: &mut Rewriter, mode: ShuffleMode, lane: ValueId, offset: ValueId, width: ValueId) -> Route {
        let (zero, takes_part) = (rewriter.llvm_int(Type::I32, 0), rewriter.llvm_icmp(ICmpPredicate::Ult, lane, width));
        let run_bits = rewriter.apply(SUB, &[zero, width]);
        let later_start = rewriter.apply(AND, &[lane, run_bits]);
        let start = rewriter.apply(SELECT, &[takes_part, zero, later_start]);
        let own = rewriter.apply(SUB, &[lane, start]);
        let wanted = match mode {
            ShuffleMode::Up => rewriter.apply(SUB, &[own, offset]),
            ShuffleMode::Down => rewriter.apply(ADD, &[own, offset]),
            ShuffleMode::Xor => rewriter.apply(XOR, &[own, offset]),
            ShuffleMode::Idx => offset,
        };
        let (exists, other) =
            (rewriter.llvm_icmp(ICmpPredicate::Ult, wanted, width), rewriter.apply(ADD, &[start, wanted]));
        Route {
            source: rewriter.apply(SELECT, &[exists, other, lane]),
            takes_part,
            is_valid: rewriter.apply(AND, &[exists, takes_part]),
        }
    }
}
