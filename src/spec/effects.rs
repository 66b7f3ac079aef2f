//! What an op does to memory, and what follows from that: whether it may be erased or moved.

use easy_ext::ext;

use super::{EffectKind, Trait};
use crate::ir::{Op, ValueId};
use crate::spec::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Effect {
    pub kind: EffectKind,
    /// `None` stands for any memory.
    pub value: Option<ValueId>,
}

pub type EffectList = smallvec::SmallVec<[Effect; 4]>;

#[ext(Effects)]
pub impl Op<'_> {
    /// The op's own effects, without those of the ops inside it. `None` where the definition does not list them.
    fn effects(self) -> Option<EffectList> {
        let def = self.def();
        let mut effects = EffectList::new();
        for &(kind, field) in def.effects.as_deref().unwrap_or_default() {
            match field {
                Some(field) => {
                    self.values_of(field).for_each(|value| effects.push(Effect { kind, value: Some(value.id) }))
                }
                None => effects.push(Effect { kind, value: None }),
            }
        }
        def.effects_of.inspect(|add| add(self, &mut effects));
        (def.effects.is_some() || def.effects_of.is_some() || def.has(Trait::NoEffects)).then_some(effects)
    }

    /// Whether the effects of the op, and of those inside that count as its own, are all known and pass a test.
    #[inline]
    fn all_effects(self, test: &mut dyn FnMut(Op, Effect) -> bool) -> bool {
        let def = self.def();
        let lists_any = def.has(Trait::RecursiveEffects) || def.effects.is_some() || def.effects_of.is_some();
        if lists_any { self.all_listed_effects(test) } else { def.has(Trait::NoEffects) }
    }

    fn all_listed_effects(self, test: &mut dyn FnMut(Op, Effect) -> bool) -> bool {
        let recursive = self.has(Trait::RecursiveEffects);
        let own = self.effects().map_or(recursive, |effects| effects.into_iter().all(|effect| test(self, effect)));
        own && (!recursive || self.children().all(|child| child.all_effects(test)))
    }

    fn is_effect_free(self) -> bool {
        self.all_effects(&mut |_, _| false)
    }

    /// Whether it may run where it would not have: it cannot trap or loop forever.
    fn is_speculatable(self) -> bool {
        let def = self.def();
        let recursive = def.has(Trait::RecursivelySpeculatable);
        let own = def.speculatable_if.map_or(recursive || def.has(Trait::Speculatable), |test| test(self));
        own && (!recursive || self.children().all(Op::is_speculatable))
    }

    fn is_pure(self) -> bool {
        self.is_speculatable() && self.is_effect_free()
    }

    /// Whether nothing would notice its removal, were its results unused.
    #[inline]
    fn would_be_dead(self) -> bool {
        let def = self.def();
        let is_symbol = def.has(Trait::Symbol) || (def.has(Trait::OptionalSymbol) && self.symbol_name().is_some());
        let allocates = |op: Op, value| {
            let allocation = Effect { kind: EffectKind::Allocate, value: Some(value) };
            op.results().ids().contains(&value) && op.effects().is_some_and(|effects| effects.contains(&allocation))
        };
        let is_harmless = &mut |op: Op, effect: Effect| {
            effect.kind == EffectKind::Read || effect.value.is_some_and(|value| allocates(op, value))
        };
        !def.might_have(Trait::Terminator) && !is_symbol && self.all_effects(is_harmless)
    }

    #[inline]
    fn is_trivially_dead(self) -> bool {
        self.is_unused() && self.would_be_dead()
    }
}
