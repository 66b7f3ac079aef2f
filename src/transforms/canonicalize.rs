//! `canonicalize` and `reconcile-unrealized-casts`.

use std::cell::Cell;

use crate::ir::{Ir, OpId, Result};
use crate::lease;
use crate::rewrite::{self, Greedy, Pattern, Patterns};
use crate::spec::{OpDef, ops};

/// Every dialect's canonicalization patterns.
static TABLES: &[&[Pattern]] = &[
    // One line for each table.
    crate::dialects::affine::canonicalize::PATTERNS,
    crate::dialects::arith::canonicalize::PATTERNS,
    crate::dialects::bufferization::canonicalize::PATTERNS,
    crate::dialects::cf::canonicalize::PATTERNS,
    crate::dialects::complex::canonicalize::PATTERNS,
    crate::dialects::func::canonicalize::PATTERNS,
    crate::dialects::scf::canonicalize::PATTERNS,
    crate::dialects::amdgpu::canonicalize::PATTERNS,
    crate::dialects::gpu::canonicalize::PATTERNS,
    crate::dialects::index::canonicalize::PATTERNS,
    crate::dialects::linalg::canonicalize::OF_DIALECT,
    crate::dialects::linalg::canonicalize::PATTERNS,
    crate::dialects::linalg::canonicalize::OF_FILLS,
    crate::dialects::linalg::canonicalize::OF_RELAYOUTS,
    crate::dialects::memref::canonicalize::PATTERNS,
    crate::dialects::tensor::canonicalize::PATTERNS,
    crate::dialects::vector::canonicalize::PATTERNS,
];

pub fn patterns() -> Patterns<'static> {
    Patterns::of(TABLES)
}

/// Which patterns run. A pattern goes by the name of the op that it starts from, or by that op's dialect.
pub struct Selection<'a> {
    /// Empty for all.
    pub enabled: &'a [String],
    pub disabled: &'a [String],
}

/// Gives whether a fixed point was reached.
pub fn canonicalize(ir: &mut Ir, root: OpId, driver: Greedy, selection: &Selection) -> Result<bool> {
    thread_local!(static KEPT: Cell<Option<(u64, Patterns<'static>)>> = const { Cell::new(None) });
    if selection.enabled.is_empty() && selection.disabled.is_empty() {
        // Indexing the patterns takes longer than a small function does. Under another lease a kind may mean another op.
        let lease = lease::current_id();
        let mut all = KEPT.take().filter(|&(own, _)| own == lease).map_or_else(patterns, |(_, kept)| kept);
        let converged = driver.run(ir, root, &mut all);
        KEPT.set(Some((lease, all)));
        return converged;
    }
    let lists = |labels: &[String], def: &OpDef| labels.iter().any(|label| label == def.name || label == def.dialect);
    let is_selected = |def: &OpDef| {
        (selection.enabled.is_empty() || lists(selection.enabled, def)) && !lists(selection.disabled, def)
    };
    driver.run(ir, root, &mut patterns().restricted(is_selected))
}

pub fn reconcile_casts(ir: &mut Ir, root: OpId) {
    let casts = ir.op(root).postorder().filter(|op| op.is(ops::builtin::UNREALIZED_CONVERSION_CAST));
    rewrite::reconcile_casts(ir, &casts.map(|op| op.id).collect::<Vec<_>>());
}
