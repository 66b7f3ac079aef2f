//! The tree of a text's symbols and aliases.

use super::Placed;
use super::chunk::Chunk;
use super::names::Sort;
use crate::ir::Span;
use crate::spec::Trait;
use crate::spec::prelude::*;

pub struct Item {
    pub name: String,
    pub kind: ItemKind,
    /// The name of the op.
    pub detail: &'static str,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Item>,
}

#[derive(Clone, Copy)]
pub enum ItemKind {
    Module,
    Function,
    Global,
    Alias,
}

impl Placed for Item {
    fn moved(self, by: u32) -> Item {
        Item {
            span: self.span.moved(by),
            name_span: self.name_span.moved(by),
            children: self.children.moved(by),
            ..self
        }
    }
}

impl Chunk {
    pub fn items(&self) -> Vec<Item> {
        let names = self.names();
        let symbols: Vec<_> = names.definitions.iter().filter(|it| it.sort == Sort::Symbol).collect();
        let ops = names.ops.iter().filter_map(|op| {
            let has = |wanted| op.kind.is_some_and(|kind| kind.def().has(wanted));
            let symbol =
                symbols.binary_search_by_key(&op.span.start, |it| it.extent.start).ok().map(|index| symbols[index]);
            let (name, name_span) = match symbol {
                Some(symbol) if !symbol.name.is_empty() => (String::from_utf8_lossy(&symbol.name), symbol.span),
                _ if has(Trait::SymbolTable) => (self.spelling(op.name), op.name),
                _ => return None,
            };
            let kind = match () {
                _ if has(Trait::SymbolTable) => ItemKind::Module,
                _ if has(Trait::Function) || op.kind.is_none() => ItemKind::Function,
                _ => ItemKind::Global,
            };
            let detail = op.kind.map_or("", |kind| kind.def().name);
            Some(Item { name: name.into(), kind, detail, span: op.span, name_span, children: Vec::new() })
        });
        let aliases = names.definitions.iter().filter(|it| it.sort == Sort::Alias).map(|alias| {
            let (name, kind) = (self.spelling(alias.span).into(), ItemKind::Alias);
            Item { name, kind, detail: "", span: alias.extent, name_span: alias.span, children: Vec::new() }
        });
        let mut flat: Vec<Item> = ops.chain(aliases).collect();
        flat.sort_by_key(|item| item.span.start);

        // Going backwards, an item's children are the last ones that were met.
        let mut roots: Vec<Item> = Vec::new();
        for mut item in flat.into_iter().rev() {
            item.children = std::iter::from_fn(|| roots.pop_if(|other| other.span.start < item.span.end)).collect();
            roots.push(item);
        }
        roots.reverse();
        roots
    }
}
