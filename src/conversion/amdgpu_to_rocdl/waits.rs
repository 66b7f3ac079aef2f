//! Barriers, and waits for memory counters.

use super::demand;
use crate::conversion::llvm::Match;
use crate::dialects::amdgpu::Chipset;
use crate::dialects::gpu::unsigned;
use crate::ir::{Attr, OpKind, Param, Type};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{AsmDialect, AtomicOrdering};
use crate::spec::ops::{llvm, rocdl};
use crate::spec::prelude::*;
use crate::spec::{FieldName, attrs, field};

/// From gfx12 on, each counter has its own instruction.
const SEPARATE_COUNTERS: [(FieldName, OpKind); 5] = [
    (field::ds, rocdl::S_WAIT_DSCNT),
    (field::load, rocdl::S_WAIT_LOADCNT),
    (field::store, rocdl::S_WAIT_STORECNT),
    (field::exp, rocdl::S_WAIT_EXPCNT),
    (field::tensor, rocdl::S_WAIT_TENSORCNT),
];

/// The operand of `s_waitcnt`. A counter without a limit gets the largest that its field holds.
fn pack_limits(major: u32, memory: Option<u32>, export: Option<u32>, lds: Option<u32>) -> u32 {
    let fit = |limit: Option<u32>, bits: u32| limit.unwrap_or(u32::MAX).min((1 << bits) - 1);
    let (memory, export, lds) =
        (fit(memory, if major < 9 { 4 } else { 6 }), fit(export, 3), fit(lds, if major < 10 { 4 } else { 6 }));
    match major {
        11.. => memory << 10 | lds << 4 | export,
        _ => (memory >> 4) << 14 | lds << 8 | export << 4 | memory & 15,
    }
}

pub fn counter_wait(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let (op, major) = (rewriter.op(m.op), m.cx.options.chipset.major);
    let limits = SEPARATE_COUNTERS.map(|(counter, _)| unsigned(op, counter));
    if major >= 12 {
        for (kind, limit) in SEPARATE_COUNTERS.iter().zip(limits).filter_map(|(&(_, kind), limit)| Some((kind, limit?)))
        {
            rewriter.create(rewriter.build(kind).attr(field::count, Attr::int(Type::I16, limit)));
        }
        return rewriter.erase(m.op);
    }
    let [lds, load, store, export, tensor] = limits;
    demand(rewriter, m, tensor.is_none(), "unsupported chipset")?;
    let packed = pack_limits(major, load.into_iter().chain(store).reduce(u32::wrapping_add), export, lds);
    rewriter.replace_with(m.op, rewriter.build(rocdl::S_WAITCNT).attr(field::bitfield, Attr::i32(packed.into())))
}

/// A fence that orders only the accesses to LDS.
fn lds_fence(rewriter: &mut Rewriter, ordering: AtomicOrdering) {
    let tag = [Param::Text("amdgpu-synchronize-as".into()), Param::Text("local".into())];
    let fence =
        rewriter.build(llvm::FENCE).with(field::ordering, ordering).attr(field::syncscope, Attr::string("workgroup"));
    rewriter.create(fence.attr(field::llvm::mmra, Attr::dialect(attrs::llvm::MMRA_TAG, &tag)));
}

pub fn lds_barrier(rewriter: &mut Rewriter, m: &Match) -> Matched {
    lds_fence(rewriter, AtomicOrdering::Release);
    let chip = m.cx.options.chipset;
    if chip < Chipset::GFX90A {
        // On these chips LLVM would make the intrinsic wait for global memory too.
        let text = Attr::string(";;;WARNING: BREAKS DEBUG WATCHES\ns_barrier");
        let assembly =
            rewriter.build(llvm::INLINE_ASM).attr(field::asm_string, text).attr(field::constraints, Attr::string(""));
        rewriter.create(assembly.flag(field::has_side_effects, true).with(field::asm_dialect, AsmDialect::Att));
    } else if chip.major < 12 {
        rewriter.create(rewriter.build(rocdl::S_BARRIER));
    } else {
        const WORKGROUP_BARRIER: i64 = -1;
        rewriter.create(rewriter.build(rocdl::S_BARRIER_SIGNAL).attr(field::id, Attr::i32(WORKGROUP_BARRIER)));
        rewriter.create(rewriter.build(rocdl::S_BARRIER_WAIT).attr(field::id, Attr::int(Type::I16, WORKGROUP_BARRIER)));
    }
    lds_fence(rewriter, AtomicOrdering::Acquire);
    rewriter.erase(m.op)
}

pub fn sched_barrier(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let mask = Attr::i32(rewriter.op(m.op).enum_value(field::opts)?);
    rewriter.replace_with(m.op, rewriter.build(rocdl::SCHED_BARRIER).attr(field::mask, mask))
}
