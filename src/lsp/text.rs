//! A text, and the way between its byte offsets and the protocol's positions.

use lsp_types::{Position, Range, TextDocumentContentChangeEvent};

use crate::ir::Span;

/// What a position's `character` counts.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

pub struct Text {
    content: String,
    line_starts: Vec<usize>,
    encoding: Encoding,
}

impl Text {
    pub fn new(content: String, encoding: Encoding) -> Text {
        let bytes = content.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let line_starts = std::iter::once(0).chain(breaks.map(|at| at + 1)).collect();
        Text { content, line_starts, encoding }
    }

    pub fn content(&self) -> &str {
        &self.content
    }

    pub fn change(&mut self, change: TextDocumentContentChangeEvent) {
        let mut content = change.text;
        if let Some(range) = change.range.map(|range| self.span(range).range()) {
            content = [&self.content[..range.start], &content, &self.content[range.end..]].concat();
        }
        *self = Text::new(content, self.encoding);
    }

    /// A position past the end of its line or of the text stands for that end.
    pub fn offset(&self, position: Position) -> u32 {
        let Position { line, character: mut remaining } = position;
        let start = self.line_starts.get(line as usize).copied().unwrap_or(self.content.len());
        let found = self.content[start..].char_indices().find(|&(_, character)| {
            let width = if self.encoding == Encoding::Utf8 { character.len_utf8() } else { character.len_utf16() };
            let rest = remaining.checked_sub(width as u32);
            remaining = rest.unwrap_or(0);
            rest.is_none() || character == '\n' || character == '\r'
        });
        found.map_or(self.content.len(), |(at, _)| start + at) as u32
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span { start: start.min(end), end: start.max(end) }
    }

    /// Counted from 0.
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset as usize) - 1
    }

    pub fn line_start(&self, line: usize) -> u32 {
        self.line_starts[line] as u32
    }

    /// A character of which the range has only a part counts if the range has its first byte.
    pub fn width(&self, span: Span) -> u32 {
        let part = &self.content
            [self.content.ceil_char_boundary(span.start as usize)..self.content.ceil_char_boundary(span.end as usize)];
        if self.encoding == Encoding::Utf8 || part.is_ascii() {
            part.len() as u32
        } else {
            part.encode_utf16().count() as u32
        }
    }

    fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        Position::new(line as u32, self.width(Span { start: self.line_start(line), end: offset }))
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }
}
