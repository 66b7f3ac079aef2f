//! The tables of strings, dialects, op names, attributes and types, as they grow and as they are written.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::bytecode::bytes::Emit;
use crate::bytecode::format::{section, since};
use crate::ir::{Name, OpKind};
use crate::spec::OpDef;

/// Distinct items, numbered in the order in which they came.
pub struct Numbered<T> {
    pub items: Vec<T>,
    numbers: FxHashMap<T, u64>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Numbered { items: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + Hash> Numbered<T> {
    pub fn number(&mut self, item: T) -> u64 {
        *self.numbers.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() as u64 - 1
        })
    }
}

/// A varint for each item, in runs of one dialect. A dialect may have many runs, so the items need no sorting.
#[derive(Default)]
struct Runs {
    count: u64,
    /// The dialect, the number of items and their varints.
    runs: Vec<(u64, u64, Vec<u8>)>,
}

impl Runs {
    #[inline]
    fn push(&mut self, dialect: u64, value: u64) -> u64 {
        if self.runs.last().is_none_or(|run| run.0 != dialect) {
            self.runs.push((dialect, 0, Vec::new()));
        }
        if let Some((_, count, values)) = self.runs.last_mut() {
            *count += 1;
            values.varint(value);
        }
        self.count += 1;
        self.count - 1
    }

    fn write(&self, out: &mut Vec<u8>) {
        for (dialect, count, values) in &self.runs {
            out.varint(*dialect);
            out.varint(*count);
            out.extend_from_slice(values);
        }
    }
}

/// The attributes, or the types.
#[derive(Default)]
pub struct Entries {
    sizes: Runs,
    data: Vec<u8>,
    /// The entries that are being encoded, each after the one that it is a part of.
    pub open: Vec<u8>,
}

impl Entries {
    /// Makes an entry of what is open from `start` on, and gives its number.
    #[inline]
    pub fn close(&mut self, start: usize, dialect: u64, is_binary: bool) -> u64 {
        let size = (self.open.len() - start) as u64;
        self.data.extend_from_slice(&self.open[start..]);
        self.open.truncate(start);
        self.sizes.push(dialect, size << 1 | u64::from(is_binary))
    }

    pub fn add_text(&mut self, dialect: u64, text: &str) -> u64 {
        let start = self.open.len();
        self.open.extend(text.bytes().chain([0]));
        self.close(start, dialect, false)
    }
}

pub struct Tables {
    pub strings: Numbered<Name>,
    /// By the numbers of their names.
    dialects: Numbered<u64>,
    op_names: Runs,
    op_numbers: FxHashMap<OpKind, u64>,
    pub attrs: Entries,
    pub types: Entries,
}

/// The number of the builtin dialect.
pub const BUILTIN: u64 = 0;

impl Default for Tables {
    fn default() -> Tables {
        let (strings, dialects, op_names, op_numbers, attrs, types) = Default::default();
        let mut tables = Tables { strings, dialects, op_names, op_numbers, attrs, types };
        tables.dialect("builtin");
        tables
    }
}

impl Tables {
    pub fn dialect(&mut self, name: impl AsRef<[u8]>) -> u64 {
        self.dialects.number(self.strings.number(Name::new(name)))
    }

    #[inline]
    pub fn op_name(&mut self, def: &OpDef, version: u64) -> u64 {
        if let Some(&number) = self.op_numbers.get(&def.kind) {
            return number;
        }
        let whole = def.unregistered.map_or(def.name.as_bytes(), Name::bytes);
        // A reader puts no dot before an empty name, so a dot at the end stays with the dialect.
        let dot = memchr::memchr(b'.', whole).filter(|dot| dot + 1 < whole.len());
        let (dialect, name) = dot.map_or((whole, &[][..]), |dot| (&whole[..dot], &whole[dot + 1..]));
        let (dialect, name) = (self.dialect(dialect), self.strings.number(Name::new(name)));
        let name = if version >= since::PROPERTIES { name << 1 | u64::from(def.is_registered()) } else { name };
        let number = self.op_names.push(dialect, name);
        self.op_numbers.insert(def.kind, number);
        number
    }

    pub fn write_names(&self, version: u64, file: &mut Vec<u8>) {
        let mut out = Vec::new();
        out.count(self.dialects.items.len());
        for &name in &self.dialects.items {
            if version >= since::DIALECT_VERSIONS { out.flagged(name, false) } else { out.varint(name) }
        }
        if version >= since::OPTIONAL_ARGUMENT_LOCATIONS {
            out.varint(self.op_names.count);
        }
        self.op_names.write(&mut out);
        file.section(section::DIALECTS, &[&out]);
    }

    pub fn write_entries(&self, file: &mut Vec<u8>) {
        let (both, mut sizes) = ([&self.attrs, &self.types], Vec::new());
        both.iter().for_each(|entries| sizes.varint(entries.sizes.count));
        both.iter().for_each(|entries| entries.sizes.write(&mut sizes));
        file.section(section::ENTRY_SIZES, &[&sizes]);
        file.section(section::ENTRIES, &[&self.attrs.data, &self.types.data]);
    }

    pub fn write_strings(&self, file: &mut Vec<u8>) {
        let (start, strings) = (file.open_section(section::STRINGS), &self.strings.items);
        file.count(strings.len());
        strings.iter().rev().for_each(|string| file.count(string.bytes().len() + 1));
        for string in strings {
            file.extend_from_slice(string.bytes());
            file.push(0);
        }
        file.close_section(start);
    }
}
