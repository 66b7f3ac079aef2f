//! Columns of text, and the lines of source files that reports quote.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::Source;

/// `is_number` says which columns stand to the right. One very long cell is not to push all rows aside.
pub fn table<const N: usize>(indent: &str, is_number: [bool; N], rows: &[[String; N]]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).zip(is_number);
        let cells = cells
            .map(|((cell, width), right)| if right { format!("{cell:>width$}") } else { format!("{cell:width$}") });
        format!("{indent}{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// Text from the input, without what would steer a terminal.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() })
        .collect()
}

pub struct SourceFiles {
    folder: PathBuf,
    read: FxHashMap<PathBuf, Option<Arc<Source>>>,
}

impl SourceFiles {
    /// `input` may be standard input, which cannot be read again.
    pub fn new(input: Option<&Arc<Source>>) -> SourceFiles {
        let folder = std::env::current_dir().unwrap_or_default();
        let read = input.map(|input| (folder.join(input.name()), Some(input.clone()))).into_iter().collect();
        SourceFiles { folder, read }
    }

    /// `FILE:LINE`, from the working directory if the file lies under it.
    pub fn place(&self, file: &Path, line: u32) -> String {
        format!("{}:{line}", printable(&file.strip_prefix(&self.folder).unwrap_or(file).to_string_lossy()))
    }

    /// Empty if the line cannot be read.
    pub fn text(&mut self, file: &Path, line: u32) -> String {
        const MOST_FILE_BYTES: u64 = 256 << 20;
        const MOST_LETTERS: usize = 100;
        // A pipe or a device might never end.
        let is_plain =
            |file: &Path| fs::metadata(file).is_ok_and(|it| it.is_file() && (1..MOST_FILE_BYTES).contains(&it.len()));
        let read = |file: &PathBuf| is_plain(file).then(|| Source::read(file).ok().map(Arc::new))?;
        let source = self.read.entry(self.folder.join(file)).or_insert_with_key(read);
        let rest = source
            .as_ref()
            .filter(|source| !source.is_bytecode())
            .and_then(|source| source.text().get(*source.line_starts().get(line.checked_sub(1)? as usize)? as usize..));
        let rest = rest.unwrap_or_default();
        let line = rest[..rest.len().min(16 * MOST_LETTERS)].split(|&byte| byte == b'\n').next().unwrap_or_default();
        let text = printable(String::from_utf8_lossy(line).replace('\t', " ").trim());
        match text.char_indices().nth(MOST_LETTERS) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    }
}
