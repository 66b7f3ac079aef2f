//! Explains a name that gpuir does not know, if another version of MLIR has it, or if only MLIR 22 does.

mod change;
mod table;

#[cfg(test)]
pub use change::expand;
pub use change::{Change, Fate, Sort};
pub use table::{CHANGES, MLIR_DIALECTS};

use std::sync::OnceLock;

use regex::bytes::Regex;

use super::DialectDef;
use crate::ir::{Diagnostic, Subject};

/// `owner` is the op or pass that a property or an option belongs to.
pub fn find(sort: Sort, owner: &str, name: &str) -> Option<&'static Change> {
    CHANGES.iter().find(|it| it.sort == sort && it.belongs_to(owner) && change::choice_for(it.names, name).is_some())
}

pub fn missing_dialects() -> impl Iterator<Item = &'static str> {
    MLIR_DIALECTS.split(' ').filter(|name| DialectDef::named(name).is_none())
}

fn dialect_help(error: &Diagnostic, name: &str) -> Option<Diagnostic> {
    if let Some(change) = find(Sort::Dialect, "", name) {
        // gpuir has none of their successors, so an edit would not mend the error.
        let mut explained = change.explain(error.clone(), name);
        explained.rewrites.clear();
        return Some(explained);
    }
    let help = format!("MLIR 22 has the dialect '{name}', but gpuir does not");
    (MLIR_DIALECTS.split(' ').any(|known| known == name) && DialectDef::named(name).is_none())
        .then(|| error.clone().with_help(help))
}

/// Adds help to an error about a dialect that is not loaded.
pub fn explain_dialect(error: Diagnostic, name: &str) -> Diagnostic {
    dialect_help(&error, name).unwrap_or(error)
}

/// Adds help to an error about an unknown op: where it is from, or else a known name that is close.
pub fn explain_op<'a>(mut error: Diagnostic, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    error.subject = Some(Subject::Word(name.into()));
    match find(Sort::Op, "", name) {
        Some(change) => change.explain(error, name),
        None => name
            .split_once('.')
            .and_then(|(dialect, _)| dialect_help(&error, dialect))
            .unwrap_or_else(|| error.suggesting(name, known)),
    }
}

/// The clause of another version that the text of an op holds.
pub fn clause_in(op: &str, text: &[u8]) -> Option<&'static Change> {
    static SIGNS: [OnceLock<Option<Regex>>; CHANGES.len()] = [const { OnceLock::new() }; _];
    let is_there = |(change, compiled): &(&Change, &OnceLock<Option<Regex>>)| match change.sort {
        Sort::Clause(sign) if change.belongs_to(op) => {
            compiled.get_or_init(|| Regex::new(sign).ok()).as_ref().is_some_and(|sign| sign.is_match(text))
        }
        _ => false,
    };
    CHANGES.iter().zip(&SIGNS).find(is_there).map(|(change, _)| change)
}

/// Adds help to an error about a missing attribute, if that has taken the place of another.
pub fn explain_missing_property(error: Diagnostic, op: &str, name: &str) -> Diagnostic {
    let quoted = format!("use '{name}'");
    let leads_to_it =
        |it: &Change| matches!(it.fate, Fate::Renamed(_, new) if new == name) || it.advice.contains(&quoted);
    match CHANGES.iter().find(|it| it.sort == Sort::Property && it.belongs_to(op) && leads_to_it(it)) {
        Some(change) => change.explain(error, change.names),
        None => error,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::DialectSet;
    use crate::spec::OpDef;
    use crate::spec::prelude::*;

    #[test]
    fn the_table_agrees_with_the_definitions() {
        let set = DialectSet::BUILT_IN;
        for change in CHANGES {
            let mut owners = set.op_names().filter(|op| change.belongs_to(op)).flat_map(OpDef::named).peekable();
            if let Sort::Clause(sign) = change.sort {
                assert!(Regex::new(sign).is_ok() && owners.peek().is_some(), "{sign}");
                continue;
            }
            let owners: Vec<_> = owners.filter(|_| change.sort == Sort::Property).collect();
            let exists = |name: &str| match change.sort {
                Sort::Op => Some(set.op(name).is_some()),
                Sort::AttrOrType => Some(set.attr_or_type(name).is_some()),
                Sort::Property => Some(owners.iter().any(|def| def.attrs.iter().any(|field| field.name == name))),
                _ => None,
            };
            assert!(change.sort != Sort::Property || !owners.is_empty(), "{}", change.owners);
            for (name, choice) in expand(change.names) {
                assert_ne!(exists(&name), Some(true), "{name}");
                if let Fate::Renamed(_, new) = change.fate {
                    assert_ne!(exists(&new.replace("{}", choice)), Some(false), "{new}");
                }
            }
        }
        for (pattern, _) in CHANGES.iter().flat_map(|change| change.edits) {
            assert!(Regex::new(pattern).is_ok(), "{pattern}");
        }
    }
}
