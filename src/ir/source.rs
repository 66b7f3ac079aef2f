//! An input's name and bytes, and the way from a byte offset to a line and column.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use super::{Attr, Diagnostic, Loc, Location, Result};

pub struct Source {
    name: String,
    text: Vec<u8>,
    byte_order_mark: &'static [u8],
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// Offsets are 32 bits wide.
    pub const MAX_BYTES: usize = 1 << 31;
    pub const BYTECODE_MAGIC: &[u8] = b"ML\xEFR";

    /// A byte-order mark is dropped, so that columns on the first line are those that an editor shows.
    pub fn new(name: impl Into<String>, mut text: Vec<u8>) -> Source {
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        let byte_order_mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { &[] };
        text.drain(..byte_order_mark.len());
        Source { name: name.into(), text, byte_order_mark, line_starts: OnceLock::new() }
    }

    pub fn read(path: &Path) -> io::Result<Source> {
        let file = File::open(path)?;
        Source::from_reader(&path.to_string_lossy(), &file, file.metadata()?.len())
    }

    pub fn from_reader(name: &str, reader: impl Read, expected_bytes: u64) -> io::Result<Source> {
        const LIMIT: u64 = Source::MAX_BYTES as u64;
        let mut text = Vec::new();
        if expected_bytes <= LIMIT {
            text.try_reserve_exact(expected_bytes as usize)?;
            if reader.take(LIMIT + 1).read_to_end(&mut text)? as u64 <= LIMIT {
                return Ok(Source::new(name, text));
            }
        }
        Err(io::Error::other("it is larger than the limit of 2 GiB"))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// What was dropped from the start of the text; empty if nothing was.
    pub fn byte_order_mark(&self) -> &'static [u8] {
        self.byte_order_mark
    }

    pub fn is_bytecode(&self) -> bool {
        self.text.starts_with(Source::BYTECODE_MAGIC)
    }

    /// Refuses the binary inputs that are likely to be given by mistake.
    pub fn check_is_text(&self) -> Result {
        // An editor decodes a file before it sends it.
        let is_decoded = ["ML\u{EF}R", "ML\u{FFFD}R"].iter().any(|magic| self.text.starts_with(magic.as_bytes()));
        let message = match self.text.as_slice() {
            _ if self.is_bytecode() => "the input is MLIR bytecode, and this needs text; `gpuir-opt FILE` prints it",
            _ if is_decoded => {
                "the input is MLIR bytecode that was taken for text; `gpuir-opt FILE` prints the original"
            }
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "the input is UTF-16, and must be UTF-8",
            _ => return Ok(()),
        };
        Err(Diagnostic::error(Attr::file_location(self.name().into(), 0, 0), message))
    }

    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', &self.text).map(|at| at as u32 + 1)).collect()
        })
    }

    /// Both count from 1, the column in bytes.
    pub fn line_and_column(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, offset - starts[line - 1] + 1)
    }
}

/// The system's own words, without Rust's "(os error 2)".
pub fn explain_io(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

impl Loc {
    pub fn to_attr(self, source: &Source) -> Attr {
        match self {
            Loc::Unknown => Attr::location(Location::Unknown),
            Loc::Attr(attr) => attr,
            Loc::Point(file, line, column) => Attr::file_location(file, line, column.into()),
            Loc::Source(span) => {
                let (line, column) = source.line_and_column(span.start);
                Attr::file_location(source.name().into(), line, column)
            }
        }
    }
}
