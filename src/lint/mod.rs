//! The checks that need a target, or that MLIR's verifier leaves out. docs/checks.md lists them.

use crate::dialects::nvvm::target::NvvmTarget;
use crate::dialects::rocdl::target::RocdlTarget;
use crate::ir::{Diagnostic, Op};
use crate::spec::{attrs, ops};
use crate::target::chips::{Family, Resolved};

/// Checks verified IR. It starts no program and changes nothing.
pub fn check(root: Op) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for module in root.preorder().filter(|op| op.is(ops::gpu::MODULE)) {
        for &target in module.array("targets") {
            let resolved = match target.is(attrs::nvvm::TARGET) {
                true => NvvmTarget::from_attr(target).map(|it| Resolved::of_target(&it, Family::Nvptx)),
                false => RocdlTarget::from_attr(target, root.ir.settings.compat)
                    .map(|it| Resolved::of_target(&it, Family::Amdgcn)),
            };
            found.extend(resolved.ok().and_then(Result::err).map(|fault| module.plain_error(fault.to_string())));
        }
    }
    found
}
