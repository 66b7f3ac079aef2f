//! Outlining copies what a kernel calls into its module. An original that only the kernel called is left on the host,
//! where device ops have no lowering.

use rustc_hash::FxHashMap;

use crate::dialects::gpu::is_async;
use crate::ir::{Ir, Op, OpId};
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::transforms::symbol_uses::{is_discardable, ops_in_scope, references_of};

pub fn erase(ir: &mut Ir, module: OpId) {
    let is_private = |op: &Op| op.has(Trait::Function) && is_discardable(*op, false);
    let (originals, mut pending): (Vec<_>, Vec<_>) = ir.op(module).children().partition(is_private);
    let mut unused: FxHashMap<_, _> = originals.into_iter().map(|op| (op.symbol_name(), op)).collect();
    while let Some(user) = pending.pop().filter(|_| !unused.is_empty()) {
        for op in ops_in_scope(user) {
            references_of(op, &mut |reference| pending.extend(unused.remove(&reference.as_flat_symbol_ref())));
        }
    }
    // Others stay, as they do in MLIR.
    let is_for_device = |op: Op| match op.dialect() {
        "gpu" => !is_async(op) && !op.name().contains("host_"),
        other => matches!(other, "nvvm" | "rocdl" | "amdgpu"),
    };
    if unused.values().any(|function| function.preorder().any(is_for_device)) {
        unused.values().map(|op| op.id).collect::<Vec<_>>().into_iter().for_each(|function| ir.erase(function));
    }
}
