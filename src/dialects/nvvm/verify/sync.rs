//! Barriers and fences.

use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::space;
use crate::ir::{Op, Result};
use crate::spec::cases::{MemOrderKind, MemScopeKind, ProxyKind};
use crate::spec::field;
use crate::spec::ops::nvvm;
use crate::spec::prelude::*;

pub fn barrier(op: Op) -> Result {
    let (numbered, reduces, votes) =
        (op.takes(field::barrierId), op.attr(field::reductionOp).is_some(), op.takes(field::reductionPredicate));
    op.refuse(&[
        (op.takes(field::numberOfThreads) && !numbered, "barrier id is missing, it should be set between 0 to 15"),
        (numbered && (reduces || votes), "reduction are only available when id is 0"),
        (reduces != votes, "reduction predicate and reduction operation must be specified together"),
    ])
}

pub fn mbarrier(op: Op) -> Result {
    let (scope, remote) = (op.get::<MemScopeKind>(field::scope), op.space(field::addr) == Some(space::CLUSTER));
    let returns = !op.results().is_empty();
    // With a predicate the op becomes inline assembly, which has only the plainest form.
    if op.is(nvvm::MBARRIER_ARRIVE_EXPECT_TX) && op.takes(field::predicate) {
        op.refuse_plainly(&[
            (scope != MemScopeKind::Cta, "mbarrier scope must be CTA when using predicate"),
            (remote, "mbarrier in shared_cluster space is not supported when using predicate"),
            (returns, "return-value is not supported when using predicate"),
            (
                nvvm::MbarrierArriveExpectTx(op).relaxed(),
                "mbarrier with relaxed semantics is not supported when using predicate",
            ),
        ])?;
    }
    op.refuse_plainly(&[
        (!matches!(scope, MemScopeKind::Cta | MemScopeKind::Cluster), "mbarrier scope must be either CTA or Cluster"),
        (remote && returns, "mbarrier in shared_cluster space cannot return any value"),
    ])
}

pub fn restricted_fence(op: Op) -> Result {
    op.refuse(&[(
        !matches!(op.get::<MemOrderKind>(field::order), MemOrderKind::Acquire | MemOrderKind::Release),
        "only acquire and release semantics are supported",
    )])
}

pub fn proxy_fence(op: Op) -> Result {
    let (kind, has_space) = (nvvm::FenceProxy(op).kind(), op.attr(field::space).is_some());
    op.refuse(&[
        (kind == ProxyKind::Tensormap, "tensormap proxy is not a supported proxy kind"),
        (kind == ProxyKind::Generic, "generic proxy not a supported proxy kind"),
        (kind == ProxyKind::AsyncShared && !has_space, "async_shared fence requires space attribute"),
        (kind != ProxyKind::AsyncShared && has_space, "only async_shared fence can have space attribute"),
    ])
}

pub fn one_way_fence(op: Op) -> Result {
    op.refuse(&[
        (
            op.get::<ProxyKind>(field::fromProxy) != ProxyKind::Generic,
            "uni-directional proxies only support generic for from_proxy attribute",
        ),
        (
            op.get::<ProxyKind>(field::toProxy) != ProxyKind::Tensormap,
            "uni-directional proxies only support tensormap for to_proxy attribute",
        ),
    ])
}

pub fn restricted_proxy_fence(op: Op) -> Result {
    restricted_fence(op)?;
    op.refuse(&[
        (
            op.get::<ProxyKind>(field::fromProxy) != ProxyKind::Generic,
            "only generic is support for from_proxy attribute",
        ),
        (op.get::<ProxyKind>(field::toProxy) != ProxyKind::Async, "only async is supported for to_proxy attribute"),
    ])
}
