//! Definitions of ops, attributes and types, compiled from `grammar/*.ops` on first use, and access by field name.

mod access;
mod builder;
mod constraint;
mod dialect;
mod effects;
mod enums;
mod format;
mod index;
mod inference;
mod op;
mod op_compiler;
mod param;
pub mod term;
mod traits;

pub use constraint::{Class, Constraint, Form};
pub use dialect::DialectDef;
pub use effects::{Effect, EffectKind};
pub use enums::EnumDef;
pub use format::{Argument, Element, Format, Spacing};
pub use index::{attrs, ops, types};
pub use inference::{Derivation, Inference, TypeSource};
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
    fn every_declaration_compiles_and_every_op_has_a_summary() {
        let ops = index::OPS.iter().zip(0..).filter_map(|(declaration, number)| {
            let fault = match op_compiler::compile(crate::ir::OpKind(number), declaration) {
                Ok(_) if declaration.summary().is_empty() => "it has no summary".into(),
                compiled => compiled.err()?,
            };
            Some(format!("{}: {fault}", declaration.name))
        });
        let parametric = index::PARAMETRIC.iter().zip(0..).filter_map(|(declaration, number)| {
            let fault = ParamDef::compile(crate::ir::DialectKind(number), declaration).err()?;
            Some(format!("{}: {fault}", declaration.name))
        });
        assert_eq!(ops.chain(parametric).collect::<Vec<_>>(), Vec::<String>::new());
    }
}
