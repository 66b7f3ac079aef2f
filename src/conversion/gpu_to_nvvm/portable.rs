//! NVIDIA's part in the expansion of portable ops.

use crate::conversion::gpu::portable::Lanes;
use crate::dialects::arith::build::BuildArith;
use crate::ir::{Attr, Type};
use crate::spec::cases::{ShflKind, VoteSyncKind};
use crate::spec::field;
use crate::spec::ops::{gpu, llvm, nvvm};
use crate::spec::prelude::*;

pub static LANES: Lanes = Lanes {
    active: |rewriter, _, is_uniform| {
        if !is_uniform {
            let call = rewriter.build(llvm::CALL_INTRINSIC).attr(field::intrin, Attr::string("llvm.nvvm.activemask"));
            return rewriter.emit(call.attr(field::op_bundle_sizes, Attr::i32_array(&[])).result(Type::I32));
        }
        // The lanes may have drifted apart; the vote waits for all that have not exited.
        let [yes, all] = [Attr::bool(true), Attr::i32(-1)].map(|value| rewriter.arith_constant(value));
        rewriter.emit(nvvm::VoteSync::build(rewriter.loc, all, yes, VoteSyncKind::Ballot).result(Type::I32))
    },
    read: |rewriter, subgroup, [word, source, active]| {
        let last = rewriter.arith_constant(Attr::i32(subgroup.size - 1));
        rewriter.emit(nvvm::ShflSync::build(rewriter.loc, active, word, source, last, ShflKind::Idx).result(Type::I32))
    },
    lacking: &[gpu::SUBGROUP_BROADCAST],
    has_several_sizes: false,
};
