//! `--split-input-file`: cuts an input into pieces at a marker.

use crate::ir::{Diagnostic, Severity, Span};

/// A marker that lacks only this many bytes at its end is taken for a slip.
const NEAR_MISS_BYTES: usize = 2;

/// The pieces, and a warning for each near miss.
pub fn split(text: &[u8], marker: &str) -> (Vec<Span>, Vec<Diagnostic>) {
    let marker = marker.as_bytes();
    let prefix = if marker.len() > NEAR_MISS_BYTES { &marker[..marker.len() - NEAR_MISS_BYTES] } else { marker };
    let (mut pieces, mut warnings, mut start) = (Vec::new(), Vec::new(), 0);
    for found in memchr::memmem::find_iter(text, prefix) {
        if found < start {
            continue;
        }
        if text[found..].starts_with(marker) {
            // As in MLIR, a marker at the very start opens the first piece.
            pieces.extend((found > 0).then_some(Span::new(start, found)));
            start = found + marker.len();
        } else {
            let span = Span::at(found + prefix.len());
            warnings.push(Diagnostic::new(Severity::Warning, span, "near miss with file split marker"));
        }
    }
    pieces.push(Span::new(start, text.len()));
    (pieces, warnings)
}
