//! Memory effects that depend on an op's attributes.

use super::case;
use crate::ir::Op;
use crate::spec::{Effect, EffectKind, ops};

const ANY_ACCESS: [Effect; 2] =
    [Effect { kind: EffectKind::Write, value: None }, Effect { kind: EffectKind::Read, value: None }];

pub fn load_or_store(op: Op, effects: &mut Vec<Effect>) {
    let kind = if op.is(ops::llvm::LOAD) { EffectKind::Read } else { EffectKind::Write };
    effects.push(Effect { kind, value: Some(op.operand_named("addr").id) });
    // Volatile and ordered accesses may observe or change any memory.
    if op.flag("volatile_") || !matches!(case(op, "ordering"), "not_atomic" | "unordered") {
        effects.extend(ANY_ACCESS);
    }
}

pub fn inline_asm(op: Op, effects: &mut Vec<Effect>) {
    if op.flag("has_side_effects") {
        effects.extend(ANY_ACCESS);
    }
}
