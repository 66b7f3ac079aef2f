//! Names that other versions of MLIR have, and what MLIR 22 has in their place.

use crate::ir::Diagnostic;

/// Ops that were removed before MLIR 22, each with the op that does its work.
const REMOVED_OPS: &[(&str, &str)] = &[
    ("vector.splat", "vector.broadcast"),
    ("vector.extractelement", "vector.extract"),
    ("vector.insertelement", "vector.insert"),
];

pub fn explain_dialect(error: Diagnostic, _: &str) -> Diagnostic { error }
/// Adds help to an error about an unknown op: what replaced it, or else a known name that is close.
pub fn explain_op<'a>(error: Diagnostic, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    match REMOVED_OPS.iter().find(|(removed, _)| *removed == name) {
        Some((_, successor)) => error.with_help(format!("MLIR has removed '{name}'; use '{successor}'")),
        None => error.suggesting(name, known),
    }
}
