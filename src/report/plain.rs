//! MLIR's form of a diagnostic: `file:line:column: error: text`, the source line and a caret.

use super::{Position, callers, severity_name};
use crate::ir::{Diagnostic, Loc, Severity, Source};

/// Of a longer line, only this many bytes around the caret are quoted.
const MAX_QUOTED_BYTES: usize = 400;
const TAB_STOP: usize = 8;

/// The diagnostic with its call stack, notes and help, but not its followers.
pub fn render(diagnostic: &Diagnostic, source: &Source) -> String {
    let mut out = String::new();
    let mut entry = |severity, loc, message: &str, quote| write_entry(&mut out, source, severity, loc, message, quote);
    entry(diagnostic.severity, diagnostic.loc, &diagnostic.message, true);
    let mut previous = diagnostic.loc;
    for caller in callers(diagnostic.loc) {
        entry(Severity::Note, caller, "called from", true);
        previous = caller;
    }
    for note in &diagnostic.notes {
        entry(note.severity, note.loc, &note.message, note.loc.to_attr(source) != previous.to_attr(source));
        previous = note.loc;
    }
    diagnostic.remarks().for_each(|remark| entry(Severity::Note, diagnostic.loc, &remark, false));
    out
}

fn write_entry(out: &mut String, source: &Source, severity: Severity, loc: Loc, message: &str, quote: bool) {
    let (severity, position) = (severity_name(severity), Position::of(loc, source));
    *out += &match (position, loc) {
        (Some(Position { file, line, column }), _) => format!("{file}:{line}:{column}: {severity}: {message}\n"),
        (None, Loc::Attr(attr)) => format!("<unknown>:0: {severity}: {attr}: {message}\n"),
        (None, _) => format!("<unknown>:0: {severity}: {message}\n"),
    };
    if let Some(position) = position.filter(|_| quote)
        && let Some(line) = position.line_in(source)
    {
        quote_line(out, &source.text()[line], position.column as usize - 1);
    }
}

fn quote_line(out: &mut String, line: &[u8], caret: usize) {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let caret = caret.min(line.len());
    let start = caret.saturating_sub(MAX_QUOTED_BYTES / 2).min(line.len().saturating_sub(MAX_QUOTED_BYTES));
    let end = line.len().min(start + MAX_QUOTED_BYTES);
    let mut quoted = String::from(if start > 0 { "..." } else { "" });
    push_with_tabs_expanded(&mut quoted, &line[start..caret]);
    let indent = quoted.chars().count();
    push_with_tabs_expanded(&mut quoted, &line[caret..end]);
    *out += &format!("{quoted}{}\n{:indent$}^\n", if end < line.len() { "..." } else { "" }, "");
}

fn push_with_tabs_expanded(out: &mut String, bytes: &[u8]) {
    for character in String::from_utf8_lossy(bytes).chars() {
        match character {
            '\t' => out.extend(std::iter::repeat_n(' ', TAB_STOP - out.chars().count() % TAB_STOP)),
            _ if character.is_control() => out.push(char::REPLACEMENT_CHARACTER),
            _ => out.push(character),
        }
    }
}
