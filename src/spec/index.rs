//! The declarations of `grammar/*.ops` as the build indexed them. Each table is sorted by name.

use std::sync::OnceLock;

use super::Fault;
use super::term::unescape;

pub struct Declaration {
    pub name: &'static str,
    pub dialect: &'static str,
    /// A line for the summary, then one for each clause.
    text: &'static str,
}

include!(concat!(env!("OUT_DIR"), "/index.rs"));

impl Declaration {
    /// The summary in its quotes, or a constraint's expression.
    pub fn header(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default()
    }

    pub fn summary(&self) -> &'static str {
        self.header().strip_prefix('"').and_then(|text| text.strip_suffix('"')).map_or("", unescape)
    }

    /// Each clause's keyword and the text after it.
    pub fn clauses(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.text.lines().skip(1).map(|line| line.split_once(' ').unwrap_or((line, "")))
    }

    /// A built-in definition that does not compile is a bug, which `cargo test` finds.
    pub fn compiled<T>(&self, result: Result<T, Fault>) -> T {
        result.unwrap_or_else(|fault| panic!("grammar/{}.ops: in '{}': {fault}", self.dialect, self.name))
    }
}

pub fn find(table: &[Declaration], name: &str) -> Option<usize> {
    table.binary_search_by_key(&name, |declaration| declaration.name).ok()
}

/// Prefers the dialect's own declaration, then the builtin one.
pub fn find_from(table: &[Declaration], dialect: &str, name: &str) -> Option<usize> {
    let first = table.partition_point(|declaration| declaration.name < name);
    let candidates = (first..table.len()).take_while(|&index| table[index].name == name);
    candidates.min_by_key(|&index| (table[index].dialect != dialect, table[index].dialect != "builtin"))
}

/// `OnceLock::get_or_init` for a computation that can fail, and may fill other cells on its way.
pub fn cached<T>(cell: &OnceLock<Box<T>>, compile: impl FnOnce() -> Result<T, Fault>) -> Result<&T, Fault> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compile().map(|value| &**cell.get_or_init(|| Box::new(value))),
    }
}
