//! Symbols: finding them by name, and checking their definitions and uses.

use std::collections::hash_map::Entry;
use std::sync::PoisonError;

use easy_ext::ext;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::ir::{Attr, Name, Op, OpId, Region, Result, Symbols};
use crate::spec::prelude::*;
use crate::spec::{Trait, field};

/// So few are searched one by one.
const FEW_CHILDREN: usize = 2;

/// Remembers the symbols of each table that it is asked about, so it must not outlive a change to them.
#[derive(Default)]
pub struct SymbolTables {
    tables: FxHashMap<OpId, Symbols>,
}

impl SymbolTables {
    /// A symbol directly inside `table`.
    pub fn lookup_name<'a>(&mut self, table: Op<'a>, name: Name) -> Option<Op<'a>> {
        let find = |symbols: &Symbols| symbols.get(&name).map(|&id| table.ir.op(id));
        let vacant = match self.tables.entry(table.id) {
            Entry::Occupied(known) => return find(known.get()),
            Entry::Vacant(vacant) => vacant,
        };
        let children = table.body().into_iter().flat_map(|block| block.ops());
        if children.clone().nth(FEW_CHILDREN).is_none() {
            return children.clone().find(|op| op.symbol_name() == Some(name));
        }
        // Folds and verifiers look up one name each, and must not read the whole table for it.
        let mut hints = table.ir.symbol_hints.lock().unwrap_or_else(PoisonError::into_inner);
        let is_still_so = |op: &Op| op.parent() == Some(table) && op.symbol_name() == Some(name);
        hints.get(&table.id).and_then(find).filter(is_still_so).or_else(|| {
            let named = table.body().into_iter().flat_map(|block| block.ops_reversed());
            let symbols = Symbols::new(named.filter_map(|op| Some((op.symbol_name()?, op.id))).collect());
            hints.insert(table.id, symbols.clone());
            find(vacant.insert(symbols))
        })
    }

    /// What a reference such as `@outer::@inner` names, starting inside `table`.
    pub fn lookup_in<'a>(&mut self, table: Op<'a>, reference: Attr) -> Option<Op<'a>> {
        let mut path = reference.as_symbol_ref()?.iter();
        path.try_fold(table, |table, &name| {
            self.lookup_name(Some(table).filter(|op| op.has(Trait::SymbolTable))?, name)
        })
    }

    /// What a reference names, starting in the nearest table at or around `from`.
    pub fn lookup<'a>(&mut self, from: Op<'a>, reference: Attr) -> Option<Op<'a>> {
        self.lookup_in(from.nearest_symbol_table()?, reference)
    }
}

#[ext(Symbolic)]
pub impl<'a> Op<'a> {
    /// This op or one around it. `None` too where an unregistered op that could be a table comes first.
    fn nearest_symbol_table(self) -> Option<Op<'a>> {
        let could_be_table =
            |op: &Op| op.has(Trait::SymbolTable) || (!op.def().is_registered() && op.regions().len() == 1);
        self.self_and_ancestors().find(could_be_table).filter(|op| op.def().is_registered())
    }

    /// "public", "private" or "nested".
    fn visibility(self) -> &'static str {
        self.string(field::sym_visibility).map_or("public", Name::as_str)
    }

    /// A symbol whose definition says `data empty_is_declaration`, and that has no body.
    fn is_declaration(self) -> bool {
        self.def().data("empty_is_declaration").is_some() && self.body().is_none()
    }
}

pub fn verify_symbol(op: Op) -> Result {
    if op.symbol_name().is_none() {
        return Err(op.error("requires string attribute 'sym_name'"));
    }
    if let Some(visibility) = op.attr(field::sym_visibility) {
        let demand = match visibility.as_str() {
            Some("public" | "private" | "nested") => "",
            Some(_) => r#"visibility expected to be one of ["public", "private", "nested"]"#,
            None => "requires visibility attribute 'sym_visibility' to be a string attribute",
        };
        if !demand.is_empty() {
            return Err(op.error(format_args!("{demand}, but got {visibility}")));
        }
    }
    if op.is_declaration() && op.visibility() == "public" {
        return Err(op.error("symbol declaration cannot have public visibility"));
    }
    if op.parent().is_some_and(|parent| !parent.def().might_have(Trait::SymbolTable)) {
        return Err(op.error("symbol's parent must have the SymbolTable trait"));
    }
    Ok(())
}

pub fn verify_table(table: Op) -> Result {
    if table.regions().len() != 1 {
        return Err(table.error("Operations with a 'SymbolTable' must have exactly one region"));
    }
    if !table.region(0).has_one_block() {
        return Err(table.error("Operations with a 'SymbolTable' must have exactly one block"));
    }
    let named: SmallVec<[(Name, Op); 8]> = table.children().filter_map(|op| Some((op.symbol_name()?, op))).collect();
    let mut tables = SymbolTables::default();
    if named.len() > 1 {
        let mut symbols = FxHashMap::with_capacity_and_hasher(named.len(), FxBuildHasher);
        for (name, op) in named {
            if let Some(earlier) = symbols.insert(name, op.id) {
                let error = op.plain_error(format!("redefinition of symbol named '{name}'"));
                return Err(error.with_note(table.ir.op(earlier).loc(), "see existing symbol definition here"));
            }
        }
        tables.tables.insert(table.id, Symbols::new(symbols));
    }
    let mut pending: SmallVec<[Region; 8]> = table.regions().collect();
    while let Some(region) = pending.pop() {
        for op in region.ops() {
            op.def().verify_symbols.map_or(Ok(()), |verify| verify(op, &mut tables))?;
            if !op.region_ids().is_empty() && !op.has(Trait::SymbolTable) {
                pending.extend(op.regions());
            }
        }
    }
    Ok(())
}
