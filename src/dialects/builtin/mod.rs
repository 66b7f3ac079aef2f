//! Hooks of the builtin ops.

use crate::ir::{Op, Result};
use crate::rewrite::{Fold, Folded, Folder};
use crate::spec::ops;
use crate::spec::prelude::*;

pub fn verify_module(op: Op) -> Result {
    if let Some(entry) = op.discardable_attrs().iter().find(|entry| !entry.name.bytes().contains(&b'.')) {
        let name = entry.name;
        return Err(op.error(format_args!("can only contain attributes with dialect-prefixed names, found: '{name}'")));
    }
    let layouts: Vec<_> = op.discardable_attrs().iter().filter(|entry| entry.value.has_trait("data_layout")).collect();
    let [first, second, ..] = layouts[..] else { return Ok(()) };
    let note = |name| format!("'{name}' is a data layout attribute");
    let error = op.error("expects at most one data layout attribute");
    Err(error.with_note(op.loc(), note(first.name)).with_note(op.loc(), note(second.name)))
}

pub fn verify_cast(op: Op) -> Result {
    if op.results().is_empty() { Err(op.error("expected at least one result for cast operation")) } else { Ok(()) }
}

/// A cast to the types that its operands have, or one that undoes another, is its operands or that one's.
pub fn fold_cast(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let undone = op.operands().first().and_then(|first| first.defined_by(ops::builtin::UNREALIZED_CONVERSION_CAST));
    let undone = undone.filter(|inner| inner.results().ids() == op.operands().ids());
    let mut candidates = std::iter::once(op).chain(undone).map(Op::operands);
    let values = candidates.find(|values| values.types().eq(op.results().types()))?;
    Some(Fold::Each(values.map(Fold::from).collect()))
}
