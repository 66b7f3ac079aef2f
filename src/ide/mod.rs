//! What an editor wants to know about a text, in byte offsets and plain structs.
//!
//! An edit costs only what diagnostics need: what it can affect is parsed and verified. All else is worked out on request.

mod chunk;
mod complete;
mod fixes;
pub mod format;
mod highlight;
mod hover;
mod markdown;
mod names;
mod parsed;
mod ranges;
mod reuse;
mod skeleton;
mod structure;
mod target;

pub use chunk::span_of;
pub use complete::{Completion, CompletionKind};
pub use fixes::Fix;
pub use highlight::Highlight;
pub use structure::{Item, ItemKind};

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::ir::{Diagnostic, Loc, Settings, Source, Span};
use chunk::Chunk;

/// A change to the text.
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// Every independent error and lint that no comment announces, in the order of the text. Each one and each note has
/// the exact range as a [`Loc::Source`], and no followers.
pub fn diagnose(source: &Source, settings: Settings) -> Vec<Diagnostic> {
    Analysis::new(source.name(), source.text(), settings, None).diagnostics()
}

pub struct Analysis {
    /// Each with the offset at which it starts.
    chunks: Vec<(u32, Rc<Chunk>)>,
}

impl Analysis {
    /// Takes from `previous` the chunks that have not changed.
    pub fn new(name: &str, text: &[u8], mut settings: Settings, previous: Option<&Analysis>) -> Analysis {
        settings.allow_unregistered_dialects |= run_line_has(text, "-allow-unregistered-dialect");
        let previous = previous.map_or(&[][..], |previous| &previous.chunks);
        let mut by_length = FxHashMap::<usize, Vec<&Rc<Chunk>>>::default();
        for (_, chunk) in previous.iter().filter(|(_, chunk)| chunk.ir.settings == settings) {
            by_length.entry(chunk.text().len()).or_default().push(chunk);
        }

        let mut chunks = Vec::new();
        for bounds in chunk_bounds(text).windows(2) {
            let own = &text[bounds[0]..bounds[1]];
            let same = by_length.get(&own.len()).and_then(|chunks| chunks.iter().find(|chunk| chunk.text() == own));
            let chunk = match (same, previous.get(chunks.len())) {
                (Some(&same), _) => same.clone(),
                (None, Some((_, old))) => Rc::new(old.edited(Source::new(name, own.to_vec()), settings)),
                (None, None) => Rc::new(Chunk::new(Source::new(name, own.to_vec()).into(), settings, &[])),
            };
            // A source drops a byte-order mark.
            chunks.push(((bounds[1] - chunk.text().len()) as u32, chunk));
        }
        Analysis { chunks }
    }

    /// See [`diagnose`].
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let shown = self.chunks.iter().flat_map(|(start, chunk)| chunk.shown().into_iter().map(|it| (it, *start)));
        shown.map(|(shown, start)| shown.clone().moved(start)).collect()
    }

    /// Markdown, and the range that it is about.
    pub fn hover(&self, offset: u32) -> Option<(Span, String)> {
        self.ask(offset, Chunk::hover)
    }

    /// The range of the name at an offset, if it has a definition.
    pub fn name_at(&self, offset: u32) -> Option<Span> {
        self.ask(offset, |chunk, offset| Some(chunk.mention_at(offset)?.span))
    }

    pub fn definition(&self, offset: u32) -> Option<Span> {
        self.ask(offset, |chunk, offset| Some(chunk.definition_at(offset)?.span))
    }

    /// With the definition.
    pub fn references(&self, offset: u32) -> Vec<Span> {
        self.ask(offset, |chunk, offset| chunk.references(offset))
    }

    pub fn rename(&self, offset: u32, name: &str) -> Result<Vec<Edit>, String> {
        let (start, chunk) = self.chunk_at(offset);
        Ok(chunk.ask(|chunk| chunk.rename(offset.saturating_sub(start), name))?.moved(start))
    }

    /// The range that a choice replaces, and the choices.
    pub fn complete(&self, offset: u32) -> Option<(Span, Vec<Completion>)> {
        self.ask(offset, Chunk::complete)
    }

    /// For the diagnostics that touch a range.
    pub fn fixes(&self, range: Span) -> Vec<Fix> {
        let relative = |start| Span { start: range.start.saturating_sub(start), end: range.end - start };
        let chunks = self.chunks.iter().filter(|(start, _)| *start <= range.end);
        chunks.flat_map(|(start, chunk)| chunk.ask(|chunk| chunk.fixes(relative(*start))).moved(*start)).collect()
    }

    pub fn items(&self) -> Vec<Item> {
        self.gather(Chunk::items)
    }

    /// The regions, with their braces.
    pub fn folds(&self) -> Vec<Span> {
        self.gather(|chunk| chunk.outline.regions[1..].iter().map(|region| region.span).collect())
    }

    /// In the order of the text. None has a line break.
    pub fn highlights(&self) -> Vec<(Span, Highlight)> {
        self.gather(Chunk::highlights)
    }

    fn chunk_at(&self, offset: u32) -> (u32, &Chunk) {
        let (start, chunk) = &self.chunks[self.chunks.partition_point(|(start, _)| *start <= offset).saturating_sub(1)];
        (*start, chunk.whole())
    }

    fn ask<T: Placed>(&self, offset: u32, ask: impl Fn(&Chunk, u32) -> T) -> T {
        let (start, chunk) = self.chunk_at(offset);
        chunk.ask(|chunk| ask(chunk, offset.saturating_sub(start).min(chunk.text().len() as u32))).moved(start)
    }

    fn gather<T: Placed>(&self, ask: impl Fn(&Chunk) -> Vec<T>) -> Vec<T> {
        self.chunks.iter().flat_map(|(start, chunk)| chunk.whole().ask(&ask).moved(*start)).collect()
    }
}

/// The start of the text, of each line that is a split marker or heads an IR dump, and the end.
fn chunk_bounds(text: &[u8]) -> Vec<usize> {
    const MARKER: &[u8] = b"// -----";
    let lines = memchr::memmem::find_iter(text, MARKER).map(|at| line_around(text, at));
    let markers = lines.filter(|line| {
        let rest = text[line.range()].trim_ascii().strip_prefix(MARKER);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(b"//"))
    });
    let mut bounds: Vec<usize> = std::iter::once(0).chain(markers.map(|line| line.start as usize)).collect();
    bounds.dedup();
    bounds.push(text.len());
    bounds
}

fn run_line_has(text: &[u8], flag: &str) -> bool {
    let mut lines = memchr::memmem::find_iter(text, "RUN:").map(|at| &text[at..line_around(text, at).end as usize]);
    lines.any(|line| memchr::memmem::find(line, flag.as_bytes()).is_some())
}

/// Without its line break.
fn line_around(text: &[u8], offset: usize) -> Span {
    let start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |at| at + 1);
    Span::new(start, memchr::memchr2(b'\n', b'\r', &text[offset..]).map_or(text.len(), |at| offset + at))
}

/// Whether a cursor at the offset is in the range or at one of its ends.
fn touches(span: Span, offset: u32) -> bool {
    (span.start..=span.end).contains(&offset)
}

/// An answer whose offsets count from the start of a chunk.
trait Placed {
    fn moved(self, by: u32) -> Self;
}

impl Placed for Span {
    fn moved(self, by: u32) -> Span {
        Span { start: self.start + by, end: self.end + by }
    }
}

impl Placed for Edit {
    fn moved(self, by: u32) -> Edit {
        Edit { span: self.span.moved(by), ..self }
    }
}

impl Placed for Diagnostic {
    fn moved(mut self, by: u32) -> Diagnostic {
        if let Loc::Source(span) = &mut self.loc {
            *span = span.moved(by);
        }
        self.notes = std::mem::take(&mut self.notes).moved(by);
        self
    }
}

impl<T> Placed for (Span, T) {
    fn moved(self, by: u32) -> Self {
        (self.0.moved(by), self.1)
    }
}

impl<T: Placed> Placed for Option<T> {
    fn moved(self, by: u32) -> Self {
        self.map(|answer| answer.moved(by))
    }
}

impl<T: Placed> Placed for Vec<T> {
    fn moved(self, by: u32) -> Self {
        self.into_iter().map(|answer| answer.moved(by)).collect()
    }
}
