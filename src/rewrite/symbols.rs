//! Finding and naming symbols in a module to which a lowering keeps adding, without a search of it each time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rewriter;
use crate::ir::{Attr, Name, Op, OpId};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

const KEYS: [FieldName; 2] = [field::sym_name, field::value];

/// Knows the ops that stood in a module when it was first asked about, and those made in it since.
#[derive(Default)]
pub(super) struct SymbolIndex {
    modules: FxHashSet<OpId>,
    /// The ops with a lower index have been seen.
    seen: usize,
    /// The symbols of a module that have an attribute under one of the `KEYS`, the preferred one last.
    symbols: FxHashMap<(OpId, Attr), Vec<OpId>>,
    /// The lowest number that may be free after a prefix.
    numbers: FxHashMap<(OpId, Name), usize>,
}

impl SymbolIndex {
    fn add(&mut self, op: Op) {
        let module = op.parent().filter(|parent| self.modules.contains(&parent.id));
        let Some(module) = module.filter(|_| op.symbol_name().is_some()) else { return };
        for attr in KEYS.iter().filter_map(|key| op.attr(*key)) {
            self.symbols.entry((module.id, attr)).or_default().push(op.id);
        }
    }

    fn update(&mut self, module: Op) {
        if !self.modules.is_empty() {
            module.ir.ops_since(self.seen).for_each(|op| self.add(op));
        }
        self.seen = module.ir.op_bound();
        if self.modules.insert(module.id) {
            module.body().into_iter().flat_map(|body| body.ops_reversed()).for_each(|op| self.add(op));
        }
    }
}

impl Rewriter<'_> {
    /// A symbol of the module that has this `sym_name` or `value`, and passes a test.
    pub fn symbol_with(&mut self, module: OpId, key: FieldName, attr: Attr, test: impl Fn(Op) -> bool) -> Option<OpId> {
        self.symbols.update(self.ir.op(module));
        let candidates = self.symbols.symbols.get(&(module, attr))?.iter().rev().map(|&op| self.ir.op(op));
        let mut present = candidates.filter(|op| op.parent().is_some_and(|parent| parent.id == module));
        present.find(|&op| op.attr(key) == Some(attr) && test(op)).map(|op| op.id)
    }

    pub fn symbol_named(&mut self, module: OpId, name: Name) -> Option<OpId> {
        self.symbol_with(module, field::sym_name, Attr::string(name), |_| true)
    }

    /// The first of `prefix0`, `prefix1`, ... that no op of the module has.
    pub fn numbered_name(&mut self, module: OpId, prefix: &str) -> Name {
        let key = (module, Name::new(prefix));
        let mut number = self.symbols.numbers.get(&key).copied().unwrap_or(0);
        loop {
            let name = Name::new(format!("{prefix}{number}"));
            if self.symbol_named(module, name).is_none() {
                self.symbols.numbers.insert(key, number);
                return name;
            }
            number += 1;
        }
    }

    /// The name itself if it is free, and otherwise the first free one of `name_0`, `name_1`, ...
    pub fn unused_name(&mut self, module: OpId, name: &str) -> Name {
        match self.symbol_named(module, Name::new(name)) {
            Some(_) => self.numbered_name(module, &format!("{name}_")),
            None => Name::new(name),
        }
    }
}
