//! What to say of a pass that gpuir does not have.

use crate::ir::Diagnostic;

/// One name on each line.
const MLIR_PASSES: &str = include_str!("mlir-22-passes.txt");

/// `None` for a name that MLIR does not know either.
pub fn only_in_mlir(name: &str) -> Option<String> {
    MLIR_PASSES.lines().any(|pass| pass == name).then(|| format!("MLIR 22 has the pass '{name}', but gpuir does not"))
}

pub fn explain(error: Diagnostic, name: &str) -> Diagnostic {
    match only_in_mlir(name) {
        Some(help) => error.with_help(help),
        None => error.suggesting(name, super::all().map(|pass| pass.name)),
    }
}
