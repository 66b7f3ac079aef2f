//! Effects that depend on an op's attributes or operands.

use crate::ir::{Attr, Op};
use crate::rewrite::ConstantValue;
use crate::spec::cases::AtomicOrdering;
use crate::spec::ops::llvm::InlineAsm;
use crate::spec::prelude::*;
use crate::spec::{Effect, EffectKind, EffectList, field, ops};

const ANY_ACCESS: [Effect; 2] =
    [Effect { kind: EffectKind::Write, value: None }, Effect { kind: EffectKind::Read, value: None }];

pub fn load_or_store(op: Op, effects: &mut EffectList) {
    let kind = if op.is(ops::llvm::LOAD) { EffectKind::Read } else { EffectKind::Write };
    effects.push(Effect { kind, value: Some(op.operand_named(field::addr).id) });
    // Volatile and ordered accesses may observe or change any memory.
    if op.flag(field::volatile_)
        || !matches!(op.get::<AtomicOrdering>(field::ordering), AtomicOrdering::NotAtomic | AtomicOrdering::Unordered)
    {
        effects.extend(ANY_ACCESS);
    }
}

pub fn inline_asm(op: Op, effects: &mut EffectList) {
    if InlineAsm(op).has_side_effects() {
        effects.extend(ANY_ACCESS);
    }
}

/// A division cannot trap where its divisor is a constant other than 0 and, if signed, other than -1.
pub fn has_safe_divisor(op: Op) -> bool {
    let is_safe = |divisor: Attr| {
        divisor.as_big_int().is_some_and(|it| {
            it.bits() > 0 && (matches!(op.kind(), ops::llvm::UDIV | ops::llvm::UREM) || divisor.as_i64() != Some(-1))
        })
    };
    op.operand(1).constant().and_then(Attr::scalar_or_splat).is_some_and(is_safe)
}
