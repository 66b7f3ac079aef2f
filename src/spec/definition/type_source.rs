//! How the type of a field follows from those of others, so that a syntax or a builder may leave it out.

use super::{Field, Lazy, List, OpDef, Repeat, Rule, Trait};
use crate::hooks;
use crate::ir::Type;

#[derive(Clone, Copy)]
pub enum Derivation {
    Same,
    Element,
    BoolLike,
    Hook(hooks::Derive),
}

#[derive(Clone, Copy)]
pub enum TypeSource {
    Fixed(Lazy<Type>),
    Derived(Field, Derivation),
}

impl OpDef {
    /// The operand groups, then the result groups.
    pub(super) fn value_fields(&self) -> impl Iterator<Item = Field> + Clone + use<> {
        (0..self.operands.len()).map(Field::Operands).chain((0..self.results.len()).map(Field::Results))
    }

    /// How a field's type follows from those that are `known`.
    pub(super) fn type_source(&self, field: Field, known: impl Fn(Field) -> bool) -> Option<TypeSource> {
        let same_as = |other| TypeSource::Derived(other, Derivation::Same);
        let by_requirement = self.requirements.iter().rev().find_map(|requirement| match requirement.rule {
            Rule::SameType(all) if all.contains(&field) => all.iter().copied().find(|&f| known(f)).map(same_as),
            Rule::Derived { target, source, how } if target == field && known(source) => {
                Some(TypeSource::Derived(source, how))
            }
            _ => None,
        });
        let shares_type = |field| {
            self.has(Trait::SameOperandsAndResultType)
                || (self.has(Trait::SameTypeOperands) && matches!(field, Field::Operands(_)))
        };
        let by_trait = || self.value_fields().find(|&other| shares_type(field) && shares_type(other) && known(other));
        let by_constraint = || self.value_field(field)?.constraint.lazy_builds.map(TypeSource::Fixed);
        by_requirement.or_else(|| by_trait().map(same_as)).or_else(by_constraint)
    }
}

pub(super) fn result_sources(def: &OpDef) -> Option<List<TypeSource>> {
    let known = |field| matches!(field, Field::Operands(_) | Field::Attr(_));
    let source = |index: usize| def.type_source(Field::Results(index), known);
    (0..def.results.len()).map(|index| source(index).filter(|_| def.results[index].repeat == Repeat::One)).collect()
}
