//! Where a symbol can be referred to, and whether it may go.

pub use crate::dataflow::references::references_of;
use crate::ir::Op;
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::verify::Symbolic;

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
