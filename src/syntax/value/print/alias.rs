//! Aliases such as `#map1` and `#loc3`: finding the values that get one, and numbering them as MLIR does.
//!
//! Definitions are ordered by how deeply other aliases nest in them, then types before attributes, then by name, and
//! last by first use. Those that only trailing locations use are *deferred* to the end of the file.

use rustc_hash::FxHashMap;

use super::Printer;
use crate::ir::{Attr, AttrKind, Type, TypeKind};
use crate::spec::ParamDef;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Type(Type),
    Attr(Attr),
}

impl Value {
    fn depends_on_file(self) -> bool {
        let is_counted = |attr: Attr| matches!(attr.kind(), AttrKind::Distinct { .. } | AttrKind::DenseResource(..));
        self.alias_name().is_some() || matches!(self, Value::Attr(attr) if is_counted(attr))
    }

    fn alias_name(self) -> Option<&'static str> {
        match self {
            Value::Type(ty) => match ty.kind() {
                TypeKind::Tuple(types) if types.len() > 16 => Some("tuple"),
                TypeKind::Dialect(kind, _) => ParamDef::of(kind).alias,
                _ => None,
            },
            Value::Attr(attr) => match attr.kind() {
                AttrKind::AffineMap(_) => Some("map"),
                AttrKind::IntegerSet(_) => Some("set"),
                AttrKind::Location(_) => Some("loc"),
                AttrKind::Distinct { referenced, .. } if referenced != Attr::UNIT => Some("distinct"),
                AttrKind::Dialect(kind, _) => ParamDef::of(kind).alias,
                _ => None,
            },
        }
    }
}

pub fn is_printed_as_alias(attr: Attr) -> bool {
    Value::Attr(attr).alias_name().is_some()
}

#[derive(Clone, Copy, PartialEq, Default)]
enum Stage {
    #[default]
    Off,
    Watching,
    Wanted,
    Collecting,
    Named,
}

struct Visited {
    value: Value,
    /// 0 where the value neither has nor holds an alias.
    depth: u32,
    deferred: bool,
    children: Vec<usize>,
    number: usize,
}

#[derive(Default)]
pub(super) struct Aliases {
    stage: Stage,
    visited: Vec<Visited>,
    positions: FxHashMap<Value, usize>,
    /// The value whose contents are being visited.
    parent: Option<usize>,
    /// Set while a trailing location is visited.
    pub deferring: bool,
    /// The positions of the values that have aliases, in the order of definition.
    defined: Vec<usize>,
    /// Of the values that are written out for lack of an alias: those being written, and all in the outermost.
    open: u32,
    written_out: u32,
}

impl Aliases {
    fn define_early(&mut self, position: usize) {
        let mut pending = vec![position];
        while let Some(position) = pending.pop() {
            if std::mem::take(&mut self.visited[position].deferred) {
                pending.extend(&self.visited[position].children);
            }
        }
    }
}

impl Printer {
    /// Prints in full, until it meets a value whose text depends on the rest of the file.
    pub(super) fn watch_for_aliases(&mut self) {
        self.aliases.stage = Stage::Watching;
    }

    pub(super) fn wants_aliases(&self) -> bool {
        self.aliases.stage == Stage::Wanted
    }

    /// Until [`Printer::finish_collecting`], values are recorded and the text is meaningless.
    pub(super) fn start_collecting(&mut self) {
        self.aliases = Aliases { stage: Stage::Collecting, ..Aliases::default() };
    }

    pub(super) fn is_collecting(&self) -> bool {
        self.aliases.stage == Stage::Collecting
    }

    /// Names the aliases, and empties the output.
    pub(super) fn finish_collecting(&mut self) {
        let Aliases { visited, defined, stage, .. } = &mut self.aliases;
        *stage = Stage::Named;
        defined.extend((0..visited.len()).filter(|&position| visited[position].value.alias_name().is_some()));
        defined.sort_by_cached_key(|&position| {
            let Visited { depth, value, .. } = visited[position];
            (depth, matches!(value, Value::Attr(_)), value.alias_name())
        });
        let mut counts = FxHashMap::default();
        for &position in defined.iter() {
            let count = counts.entry(visited[position].value.alias_name()).or_insert(0);
            visited[position].number = *count;
            *count += 1;
        }
        self.out.clear();
        self.distinct_numbers.clear();
        self.used_resources.clear();
    }

    /// One line for each alias that is defined before the ops, or, if `deferred`, after them.
    pub fn alias_definitions(&mut self, deferred: bool) {
        for index in 0..self.aliases.defined.len() {
            let visited = &self.aliases.visited[self.aliases.defined[index]];
            if visited.deferred == deferred {
                let value = visited.value;
                self.alias(value);
                self.text(" = ");
                self.in_full(value);
                self.text("\n");
            }
        }
    }

    fn in_full(&mut self, value: Value) {
        match value {
            Value::Type(ty) => self.type_in_full(ty),
            Value::Attr(attr) => self.attr_in_full(attr, super::ShowType::Always),
        }
    }

    /// Prints the value's alias, or else calls `in_full`. In local scope there are no aliases, and locations and debug
    /// info that share their parts could fill any memory; so the rest of one that has too many is left out.
    pub(super) fn alias_or(&mut self, value: Value, in_full: impl FnOnce(&mut Printer)) {
        const MOST_WRITTEN_OUT: u32 = 1 << 20;
        if self.alias(value) {
            return;
        } else if self.aliases.stage != Stage::Off || value.alias_name().is_none() {
            return in_full(self);
        }
        let Aliases { open, written_out, .. } = &mut self.aliases;
        *written_out = if *open == 0 { 1 } else { written_out.saturating_add(1) };
        if *written_out > MOST_WRITTEN_OUT {
            return self.text("...");
        }
        *open += 1;
        in_full(self);
        self.aliases.open -= 1;
    }

    /// Prints the value's alias; `false` if it is to be printed in full.
    pub(super) fn alias(&mut self, value: Value) -> bool {
        match self.aliases.stage {
            Stage::Off => false,
            // The text will be thrown away, and shared parts could make it exponentially long.
            Stage::Wanted => true,
            Stage::Watching if value.depends_on_file() => {
                self.aliases.stage = Stage::Wanted;
                true
            }
            Stage::Watching => false,
            Stage::Collecting => {
                self.collect(value);
                true
            }
            Stage::Named => {
                let Some(name) = value.alias_name() else { return false };
                let Some(&position) = self.aliases.positions.get(&value) else { return false };
                self.text(if matches!(value, Value::Type(_)) { "!" } else { "#" });
                self.text(name);
                if let number @ 1.. = self.aliases.visited[position].number {
                    self.int(number as i64);
                }
                true
            }
        }
    }

    fn collect(&mut self, value: Value) {
        let aliases = &mut self.aliases;
        let (next, deferred) = (aliases.visited.len(), aliases.deferring);
        let position = *aliases.positions.entry(value).or_insert(next);
        if position == next {
            let depth = value.alias_name().is_some().into();
            aliases.visited.push(Visited { value, depth, deferred, children: Vec::new(), number: 0 });
            let parent = aliases.parent.replace(position);
            self.in_full(value);
            self.aliases.parent = parent;
        } else if !deferred && aliases.visited[position].deferred {
            aliases.define_early(position);
        }
        let depth = self.aliases.visited[position].depth;
        if let Some(parent) = self.aliases.parent.filter(|_| depth > 0) {
            let parent = &mut self.aliases.visited[parent];
            parent.depth = parent.depth.max(depth + 1);
            parent.children.push(position);
        }
    }
}
