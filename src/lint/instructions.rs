//! Ops that the vendor, the chip, the wave size or the PTX version lacks.

use crate::ir::{Attr, Diagnostic, Op, Result};
use crate::spec::field;
use crate::spec::ops::gpu;
use crate::spec::prelude::*;
use crate::target::Backend;
use crate::target::chips::Resolved;
use crate::target::needs::{Needs, about, check_need, family_of, instruction_name};

pub fn check(module: Op, backend: &'static dyn Backend, target: &Resolved, found: &mut Vec<Diagnostic>) {
    let mut needs = Needs::new(backend);
    for child in module.children().filter(|&child| !child.is(gpu::MODULE) && !names_own_chip(child)) {
        found.extend(child.preorder().filter_map(|op| check_op(op, backend, target, &mut needs).err()));
    }
}

/// LLVM compiles such a function for another chip or other features than the target's.
fn names_own_chip(function: Op) -> bool {
    let key = |entry: &Attr| entry.as_array()?.first()?.as_str();
    [field::target_cpu, field::target_features].iter().any(|name| function.attr(*name).is_some())
        || function.array(field::passthrough).iter().filter_map(key).any(|key| key.starts_with("target-"))
}

fn check_op(op: Op, backend: &dyn Backend, target: &Resolved, needs: &mut Needs) -> Result {
    let (name, chip) = (instruction_name(op), target.chip);
    if let Some(other) = family_of(name).filter(|&family| family != chip.family) {
        return Err(about(op, format!("is only for {} GPUs, but the target is {}", other.vendor, chip.name)));
    }
    needs.of(op).try_for_each(|need| check_need(op, need, target))?;
    backend.check_op(op, target, needs)
}
