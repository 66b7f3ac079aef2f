//! Barriers and fences.

use super::{Translator, Value, call, call_with_operands, is_shared, name, when};
use crate::dialects::llvm::types::{ptr, void};
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::space;
use crate::ir::{Op, Result, Type};
use crate::spec::cases::{MemOrderKind, MemScopeKind, SharedSpace};
use crate::spec::field;
use crate::spec::ops::nvvm;
use crate::spec::prelude::*;
use crate::target::llvm_ir::writer::{CastOp, FastMath};

pub fn barrier(t: &mut Translator, op: Op) -> Result {
    let (mut arguments, reduction) = (t.operands(op), op.case_name(field::reductionOp));
    if op.is(nvvm::BARRIER) && !reduction.is_empty() {
        let vote = t.out.compare("ne", FastMath::default(), arguments[0], Value::i32(0));
        let ty = if reduction == "popc" { Type::I32 } else { Type::I1 };
        let result =
            t.intrinsic(ty, &name(&["barrier.cta.red", reduction, "aligned.all"]), &[], &[Value::i32(0), vote]);
        let result = t.out.cast(CastOp::ZExt, "", result, Type::I32);
        t.define(op, result);
        return Ok(());
    }
    op.refuse(&[(op.users().next().is_some(), "has a result but no reduction")])?;
    if arguments.is_empty() {
        arguments.push(Value::i32(0));
    }
    let threads = if arguments.len() == 1 { "all" } else { "count" };
    t.intrinsic(void(), &name(&["barrier.cta.sync.aligned", threads]), &[], &arguments);
    Ok(())
}

pub fn cluster_barrier(t: &mut Translator, op: Op) -> Result {
    call(
        t,
        op,
        &["barrier", op.name().trim_start_matches("nvvm."), when(nvvm::ClusterArriveRelaxed(op).aligned(), "aligned")],
        &[],
    )
}

/// An op's name as the intrinsics spell it.
fn stem(op: Op) -> String {
    op.name().trim_start_matches("nvvm.").replace('_', ".").replace("nocomplete", "noComplete")
}

/// The ops with one intrinsic for generic pointers and one for shared ones.
pub fn mbarrier(t: &mut Translator, op: Op) -> Result {
    call_with_operands(
        t,
        op,
        &[&stem(op), when(op.flag(field::noinc), "noinc"), when(is_shared(op, field::addr), "shared")],
        &[],
    )
}

pub fn scoped_mbarrier(t: &mut Translator, op: Op) -> Result {
    let mut arguments = t.operands(op);
    if op.space(field::addr) == Some(space::GENERIC) {
        arguments[0] = t.out.cast(CastOp::AddrSpaceCast, "", arguments[0], ptr(space::SHARED));
    }
    let (scope, relaxed, remote) =
        (op.get::<MemScopeKind>(field::scope), op.flag(field::relaxed), op.space(field::addr) == Some(space::CLUSTER));
    let waits = matches!(op.kind(), nvvm::MBARRIER_TEST_WAIT | nvvm::MBARRIER_TRY_WAIT);
    // This form alone exists on sm_80.
    let intrinsic =
        if op.is(nvvm::MBARRIER_ARRIVE) && arguments.len() == 1 && scope == MemScopeKind::Cta && !relaxed && !remote {
            name(&["mbarrier.arrive.shared"])
        } else {
            if arguments.len() == 1 {
                arguments.push(Value::i32(1));
            }
            name(&[
                &stem(op),
                when(waits && arguments[1].ty == Type::I32, "parity"),
                when(arguments.len() == 3, "tl"),
                when(relaxed, "relaxed"),
                "scope",
                scope.name(),
                if remote { "space.cluster" } else { "space.cta" },
            ])
        };
    // A local arrival returns the phase, whether or not the op asks for it.
    let ty = match op.kind() {
        _ if waits => Type::I1,
        nvvm::MBARRIER_EXPECT_TX | nvvm::MBARRIER_COMPLETE_TX => void(),
        _ if remote => void(),
        _ => Type::I64,
    };
    let result = t.intrinsic(ty, &intrinsic, &[], &arguments);
    t.define(op, result);
    Ok(())
}

pub fn fence(t: &mut Translator, op: Op) -> Result {
    let restricted = match op.case(field::order) {
        Some(MemOrderKind::Acquire) => "acquire.sync_restrict.space.cluster.scope.cluster",
        _ => "release.sync_restrict.space.cta.scope.cluster",
    };
    let parts = match (op.kind(), op.case_name(field::scope)) {
        (nvvm::MEMORY_BARRIER, "cluster") => ["fence.sc", "cluster"],
        (nvvm::MEMORY_BARRIER, "gpu") => ["membar", "gl"],
        (nvvm::MEMORY_BARRIER, scope) => ["membar", scope],
        (nvvm::FENCE_PROXY_ACQUIRE, scope) => ["fence.proxy.tensormap_generic.acquire", scope],
        (nvvm::FENCE_PROXY_RELEASE, scope) => ["fence.proxy.tensormap_generic.release", scope],
        (nvvm::FENCE_SYNC_RESTRICT, _) => ["fence", restricted],
        (nvvm::FENCE_PROXY_SYNC_RESTRICT, _) => ["fence.proxy.async_generic", restricted],
        _ => match nvvm::FenceProxy(op).space() {
            Some(SharedSpace::Cta) => ["fence.proxy", "async.shared_cta"],
            Some(SharedSpace::Cluster) => ["fence.proxy", "async.shared_cluster"],
            _ => ["fence.proxy", op.case_name(field::kind)],
        },
    };
    call_with_operands(t, op, &parts, &[])
}
