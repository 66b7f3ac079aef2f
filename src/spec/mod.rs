//! Definitions of ops, attributes and types, which the build compiles from `grammar/*.ops`, and access by field name.

mod access;
pub mod bufferize;
mod builder;
mod built_in;
pub mod cases;
mod definition;
mod effects;
pub mod field;
mod inference;
mod interfaces;
mod kinds;
mod load;
mod values;
pub mod versions;

pub use definition::{
    Argument, AttrField, Check, Class, Constraint, Derivation, DialectDef, EffectKind, Element, EnumDef, Field,
    FieldName, Form, Format, OpDef, ParamDef, ParamElement, ParamField, ParamKind, Repeat, Requirement, Rule, Term,
    Trait, TypeSource, ValueField, is_same_text,
};
pub use effects::{Effect, EffectList};
pub use inference::Inference;
pub use kinds::{attrs, ops, types};
pub use load::{FileError, load, retain_definition};
pub use values::{Readable, Writable};

/// The methods that definitions add to the types of `ir`.
pub mod prelude {
    pub use super::access::{Attributes as _, Described as _, Groups as _, Terminated as _};
    pub use super::builder::{ChainState as _, CreateOps as _, FillState as _};
    pub use super::definition::{FindDefinitions as _, KindDefinition as _, Parametric as _};
    pub use super::effects::Effects as _;
    pub use super::interfaces::{Interfaces as _, Origins as _};
    pub use super::values::ParamsByName as _;
}

#[cfg(test)]
mod tests {
    use super::definition::index;
    use super::*;

    /// The build checks this too, but cannot run hooks.
    #[test]
    fn every_default_satisfies_its_constraint() {
        for name in index::OPS.declarations(crate::ir::DialectSet::BUILT_IN).map(|op| op.name) {
            for field in OpDef::named(name).unwrap().attrs.iter() {
                assert!(field.default().is_none_or(|value| field.constraint.admits(value)), "{name}: {}", field.name);
            }
        }
    }

    #[test]
    fn every_op_has_a_summary() {
        let ops = index::OPS.declarations(crate::ir::DialectSet::BUILT_IN);
        let bare: Vec<_> = ops.filter(|op| op.summary().is_empty()).map(|op| op.name).collect();
        assert_eq!(bare, Vec::<&str>::new());
    }
}
