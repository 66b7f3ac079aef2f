//! Finds the references to symbols that ops hold in their attributes.

use rustc_hash::FxHashSet;

use crate::ir::{Attr, AttrKind, Op, Param};
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::verify::Symbolic;

/// The references in an op's own attributes, at any depth.
pub fn references_of(op: Op, visit: &mut impl FnMut(Attr)) {
    // Aliases can share one attribute exponentially often.
    let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
    let discardable = op.discardable_attrs().iter().map(|entry| entry.value);
    for attr in op.properties().iter().flatten().copied().chain(discardable) {
        let mut next = Some(attr);
        while let Some(attr) = next {
            match attr.kind() {
                AttrKind::SymbolRef(_) => visit(attr),
                AttrKind::Array(items) => pending.extend(items),
                AttrKind::Dictionary(entries) => pending.extend(entries.iter().map(|entry| entry.value)),
                AttrKind::Dialect(_, params) => pending.extend(params.iter().filter_map(|&param| match param {
                    Param::Attr(inner) | Param::Attrs(inner) => Some(inner),
                    _ => None,
                })),
                AttrKind::Distinct { referenced, .. } => pending.push(referenced),
                _ => {}
            }
            next = std::iter::from_fn(|| pending.pop()).find(|&inner| seen.insert(inner));
        }
    }
}

/// An op and those inside it whose references resolve where its own do: not those inside a symbol table.
pub fn ops_in_scope(root: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    std::iter::successors(Some(root), move |op| {
        op.children().next().filter(|_| !op.has(Trait::SymbolTable)).or_else(|| op.next_outside(root))
    })
}

pub fn is_symbol(op: Op) -> bool {
    (op.has(Trait::Symbol) || op.has(Trait::OptionalSymbol)) && op.symbol_name().is_some()
}

/// Whether a symbol may be erased once nothing refers to it. A `nested` one may have uses outside its table.
pub fn is_discardable(symbol: Op, sees_all_uses: bool) -> bool {
    is_symbol(symbol) && (symbol.visibility() == "private" || (sees_all_uses && symbol.visibility() != "public"))
}

/// Whether nothing outside a symbol table can name what is in it.
pub fn is_hidden(table: Op) -> bool {
    !is_symbol(table) || table.visibility() == "private"
}
