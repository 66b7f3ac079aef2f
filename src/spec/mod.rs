//! Definitions of ops, attributes and types, compiled from `grammar/*.ops` on first use, and access by field name.

mod access;
pub mod bufferize;
mod builder;
pub mod cases;
mod clause;
mod constraint;
mod dialect;
mod effects;
mod enums;
pub mod field;
mod field_name;
mod format;
mod index;
mod inference;
mod interfaces;
mod load;
mod notation;
mod op;
mod op_compiler;
mod param;
mod slots;
mod term;
mod traits;
mod values;
pub mod versions;

pub use constraint::{Class, Constraint, Form};
pub use dialect::DialectDef;
pub use effects::{Effect, EffectKind, EffectList};
pub use enums::EnumDef;
pub use field_name::FieldName;
pub use format::{Argument, Element, Format, Spacing};
pub use index::{attrs, ops, types};
pub use inference::{Derivation, Inference, TypeSource};
pub use load::{FileError, load, retain_definition};
pub use op::{AttrField, Check, Field, Intrinsic, OpDef, RegionField, Requirement, Rule, ValueField, is_same_text};
pub use param::{ParamDef, ParamElement, ParamField, ParamKind};
pub use term::{Repeat, Term};
pub use traits::Trait;
pub use values::{Readable, Writable};

/// The methods that definitions add to the types of `ir`.
pub mod prelude {
    pub use super::access::{Attributes as _, Described as _, Groups as _, Terminated as _};
    pub use super::builder::{ChainState as _, CreateOps as _, FillState as _};
    pub use super::dialect::FindDefinitions as _;
    pub use super::effects::Effects as _;
    pub use super::interfaces::{Interfaces as _, Origins as _};
    pub use super::op::KindDefinition as _;
    pub use super::param::{Parametric as _, ParamsByName as _};
}

/// What is wrong with a definition.
type Fault = String;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declaration_compiles() {
        let faults = [
            index::DIALECTS.built_in_faults(DialectDef::compile),
            index::ENUMS.built_in_faults(EnumDef::compile),
            index::PARAMETRIC.built_in_faults(ParamDef::compile),
            index::OPS.built_in_faults(op_compiler::compile),
        ];
        assert_eq!(faults.concat(), Vec::<String>::new());
    }

    #[test]
    fn every_op_has_a_summary() {
        let ops = index::OPS.declarations(crate::ir::DialectSet::BUILT_IN);
        let bare: Vec<_> = ops.filter(|op| op.summary().is_empty()).map(|op| op.name).collect();
        assert_eq!(bare, Vec::<&str>::new());
    }
}
