//! The linalg dialect. Passes ask [`Structured`] about an op, whatever its name.

pub mod body;
pub mod bufferize;
pub mod build;
pub mod canonicalize;
pub mod fold;
pub mod relayout;
mod structured;
pub mod syntax;
mod table;
pub mod verify;

pub use structured::{Structured, element_of, inits_of, is_buffer, shape_of};

use crate::ir::Op;
use crate::spec::{Effect, EffectKind, EffectList};

pub fn effects(op: Op, effects: &mut EffectList) {
    let inputs = op.operands().len() - inits_of(op).map_or(0, |inits| inits.len());
    for (index, operand) in op.operands().enumerate().filter(|(_, operand)| is_buffer(operand.ty())) {
        let is_init = index >= inputs;
        let is_read = !is_init || Structured::of(op).is_none_or(|structured| structured.reads(index));
        let kinds = [is_read.then_some(EffectKind::Read), is_init.then_some(EffectKind::Write)];
        effects.extend(kinds.into_iter().flatten().map(|kind| Effect { kind, value: Some(operand.id) }));
    }
}

/// Whether some operand is a tensor, and none a memref.
pub fn is_on_tensors(op: Op) -> bool {
    op.operands().types().any(|ty| ty.is_tensor()) && !op.operands().types().any(is_buffer)
}

/// Whether some operand is a memref, and none a tensor.
pub fn is_on_buffers(op: Op) -> bool {
    op.operands().types().any(is_buffer) && !op.operands().types().any(|ty| ty.is_tensor())
}

/// The positions in a list, if they differ from each other and all lie below `bound`.
fn distinct_positions(list: &[i64], bound: usize) -> Option<Vec<usize>> {
    let mut seen = vec![false; bound];
    let position = |&entry: &i64| {
        let position = usize::try_from(entry).ok()?;
        (!std::mem::replace(seen.get_mut(position)?, true)).then_some(position)
    };
    list.iter().map(position).collect()
}
