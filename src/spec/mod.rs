//! Definitions of ops, attributes and types, compiled from `grammar/*.ops` on first use, and access by field name.

mod values;
pub mod field;
pub mod cases;
mod access;
mod builder;
mod constraint;
mod dialect;
mod effects;
mod enums;
mod format;
mod index;
mod inference;
mod load;
mod notation;
mod op;
mod op_compiler;
mod param;
pub mod term;
mod traits;
pub mod versions;

pub use constraint::{Class, Constraint, Form};
pub use dialect::DialectDef;
pub use effects::{Effect, EffectKind};
pub use enums::EnumDef;
pub use field::FieldName;
pub use values::{Readable, Writable};
pub use format::{Argument, Element, Format, Spacing};
pub use index::{attrs, ops, types};
pub use inference::{Derivation, Inference, TypeSource};
pub use load::{FileError, load};
pub use op::{AttrField, Check, Field, Intrinsic, OpDef, RegionField, Requirement, Rule, ValueField};
pub use param::{ParamDef, ParamElement, ParamField, ParamKind};
pub use term::{Repeat, Term};
pub use traits::Trait;

pub const OPERAND_SEGMENTS: &str = "operandSegmentSizes";
pub const RESULT_SEGMENTS: &str = "resultSegmentSizes";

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
