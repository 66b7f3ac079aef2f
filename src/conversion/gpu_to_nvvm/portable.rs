//! NVIDIA's part in the expansion of portable ops.

use crate::conversion::gpu::portable::Lanes;
use crate::dialects::arith::build::BuildArith;
use crate::ir::{Attr, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::{AllReduceOperation, ReduxKind, ShflKind, VoteSyncKind};
use crate::spec::field;
use crate::spec::ops::{arith, gpu, llvm, nvvm};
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
    reduce: redux,
    swap: |_, _, _| None,
    lacking: &[gpu::SUBGROUP_BROADCAST],
    has_several_sizes: false,
};

/// The instruction takes integers of 32 bits, and any set of lanes.
fn redux(rewriter: &mut Rewriter, operation: AllReduceOperation, [value, active]: [ValueId; 2]) -> Option<ValueId> {
    let ty = Some(rewriter.ty(value)).filter(|ty| ty.is_signless() && ty.width() <= Some(32))?;
    let (kind, extension) = match operation {
        AllReduceOperation::Add => (ReduxKind::Add, arith::EXTUI),
        AllReduceOperation::And => (ReduxKind::And, arith::EXTUI),
        AllReduceOperation::Or => (ReduxKind::Or, arith::EXTUI),
        AllReduceOperation::Xor => (ReduxKind::Xor, arith::EXTUI),
        AllReduceOperation::Minui => (ReduxKind::Umin, arith::EXTUI),
        AllReduceOperation::Maxui => (ReduxKind::Umax, arith::EXTUI),
        AllReduceOperation::Minsi => (ReduxKind::Min, arith::EXTSI),
        AllReduceOperation::Maxsi => (ReduxKind::Max, arith::EXTSI),
        _ => return None,
    };
    let word = if ty == Type::I32 { value } else { rewriter.apply_as(extension, &[value], Type::I32) };
    let state = rewriter.build(nvvm::REDUX_SYNC).operands(&[word, active]).with(field::kind, kind);
    let total = rewriter.emit(state.result(Type::I32));
    Some(if ty == Type::I32 { total } else { rewriter.apply_as(arith::TRUNCI, &[total], ty) })
}
