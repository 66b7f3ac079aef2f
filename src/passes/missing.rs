//! What to say of a pass that gpuir does not have.

use crate::ir::{Diagnostic, Loc};
use crate::spec::versions::{self, Sort};

/// One name on each line.
const MLIR_PASSES: &str = include_str!("mlir-22-passes.txt");

/// The passes and pipelines that MLIR 22 has and gpuir lacks.
pub fn all() -> impl Iterator<Item = &'static str> {
    MLIR_PASSES.lines().filter(|name| super::find(name).is_none())
}

/// `None` for a name that no version of MLIR is known to have.
pub fn only_in_mlir(name: &str) -> Option<String> {
    match versions::find(Sort::Pass, "", name) {
        Some(change) => change.explain(Diagnostic::error(Loc::Unknown, ""), name).help.take(),
        None => all().any(|pass| pass == name).then(|| format!("MLIR 22 has the pass '{name}', but gpuir does not")),
    }
}

pub fn explain(error: Diagnostic, name: &str) -> Diagnostic {
    match only_in_mlir(name) {
        Some(help) => error.with_help(help),
        None => error.suggesting(name, super::all().map(|pass| pass.name)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::versions::{CHANGES, Fate, expand};

    #[test]
    fn the_passes_of_other_versions_are_not_those_of_mlir_22() {
        let is_in_22 = |name: &str| MLIR_PASSES.lines().any(|pass| pass == name);
        for change in CHANGES.iter().filter(|change| change.sort == Sort::Pass) {
            assert!(
                expand(change.names).all(|(name, _)| !is_in_22(&name) && crate::passes::find(&name).is_none()),
                "{}",
                change.names
            );
            assert!(!matches!(change.fate, Fate::Renamed(_, new) if !is_in_22(new)), "{}", change.names);
        }
        for change in CHANGES.iter().filter(|change| change.sort == Sort::Option) {
            assert!(
                expand(change.owners).all(|(name, _)| is_in_22(&name) || crate::passes::find(&name).is_some()),
                "{}",
                change.owners
            );
        }
    }
}
