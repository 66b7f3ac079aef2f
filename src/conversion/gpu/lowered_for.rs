//! Notes on a module what its lowered code takes for granted about the chip, so that the target checks of this run or
//! of a later one can refuse another.

use crate::dialects::gpu::LOWERED_FOR;
use crate::ir::{Attr, Ir, MlirFault, NamedAttr, OpId};
use crate::spec::ops::{builtin, gpu};
use crate::spec::prelude::*;

/// Code that is still in a `gpu.launch` has no module of its own yet, and is noted on the host's.
pub fn note(ir: &mut Ir, op: OpId, key: &str, value: Attr) {
    let op = ir.op(op);
    let module = op.enclosing(gpu::MODULE).or_else(|| op.enclosing(gpu::LAUNCH)?.enclosing(builtin::MODULE));
    let Some(module) = module.filter(|_| !ir.settings.keeps(MlirFault::UnstatedTarget)) else { return };
    let known = module.attr(LOWERED_FOR).and_then(Attr::as_dictionary).unwrap_or_default();
    if known.iter().all(|entry| entry.name != key) {
        ir.set_attr(module.id, LOWERED_FOR, Attr::dictionary(&[known, &[NamedAttr::new(key, value)]].concat()));
    }
}
