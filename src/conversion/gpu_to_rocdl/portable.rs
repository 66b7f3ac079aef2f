//! AMD's part in the expansion of portable ops.

use crate::conversion::gpu::portable::{Lanes, Subgroup, Swap};
use crate::dialects::arith::build::BuildArith;
use crate::ir::{Attr, Type};
use crate::spec::field;
use crate::spec::ops::{cf, rocdl};
use crate::spec::prelude::*;

pub static LANES: Lanes = Lanes {
    active: |rewriter, subgroup, _| {
        let yes = rewriter.arith_constant(Attr::bool(true));
        rewriter.apply_as(rocdl::BALLOT, &[yes], Type::int(subgroup.size as u32))
    },
    read: |rewriter, _, [word, source, _]| rewriter.apply_as(rocdl::READLANE, &[word, source], Type::I32),
    reduce: |_, _, _| None,
    swap,
    lacking: &[cf::ASSERT],
    has_several_sizes: true,
};

/// DPP's controls. They work within rows of 16 lanes.
const SWAP_NEIGHBOURS: i64 = 0b10_11_00_01;
const SWAP_PAIRS: i64 = 0b01_00_11_10;
const ROTATE_BY_8: i64 = 0x128;
const MIRROR_HALVES: i64 = 0x141;
const FLIP_BITS: i64 = 0x160;

fn swap(subgroup: Subgroup, bit: i64, are_runs_alike: bool) -> Option<Swap> {
    let is_rdna = subgroup.generation >= 10;
    let control = match bit {
        1 => SWAP_NEIGHBOURS,
        2 => SWAP_PAIRS,
        4 if is_rdna => FLIP_BITS | 4,
        4 if are_runs_alike => MIRROR_HALVES,
        8 => ROTATE_BY_8,
        16 if is_rdna => return Some(swap_rows()),
        _ => return None,
    };
    // With every lane written and `boundCtrl` set, LLVM makes the move a part of the instruction that uses it.
    Some(Box::new(move |rewriter, word| {
        let state = rewriter.build(rocdl::UPDATE_DPP).operands(&[word, word]).attr(field::dppCtrl, Attr::i32(control));
        let state = state.attr(field::rowMask, Attr::i32(15)).attr(field::bankMask, Attr::i32(15));
        rewriter.emit(state.attr(field::boundCtrl, Attr::bool(true)).result(Type::I32))
    }))
}

/// Each four bits of the two numbers name the lane of the other row that one lane reads.
fn swap_rows() -> Swap {
    Box::new(|rewriter, word| {
        let [low, high] = [0x7654_3210, 0xFEDC_BA98].map(|lanes| rewriter.arith_constant(Attr::i32(lanes)));
        let state = rewriter.build(rocdl::PERMLANEX16).operands(&[word, word, low, high]);
        let state = state.attr(field::fi, Attr::bool(false)).attr(field::boundControl, Attr::bool(true));
        rewriter.emit(state.result(Type::I32))
    })
}
