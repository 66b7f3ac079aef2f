//! Turns diagnostics into text: MLIR's plain form, a drawing for terminals, or a check against `expected-*` comments.

mod drawn;
mod expected;
mod plain;

pub use drawn::draw;
pub use expected::Expectations;
pub use plain::render;

use crate::ir::{Attr, Diagnostic, Ir, Loc, Location, Name, Severity, Source, joined};
use crate::syntax::{NameCache, PrintOptions};

/// A place in a file. Line and column count from 1, and 0 means unknown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub file: Name,
    pub line: u32,
    pub column: u32,
}

impl Position {
    /// The first place in a file that the location names.
    pub fn of(loc: Loc, source: &Source) -> Option<Position> {
        match loc {
            Loc::Unknown => None,
            Loc::Source(span) => {
                let (line, column) = source.line_and_column(span.start);
                Some(Position { file: source.name().into(), line, column })
            }
            Loc::Point(file, line, column) => Some(Position { file, line, column: column.into() }),
            Loc::Attr(attr) => find_part(attr, &|part| match part {
                Location::File { file, line, column, .. } => Some(Position { file, line, column }),
                _ => None,
            }),
        }
    }

    /// The offsets at which its line starts and ends, if it is a place in this source.
    fn line_in(self, source: &Source) -> Option<std::ops::Range<usize>> {
        if source.is_bytecode() {
            return None;
        }
        let start = *source.line_starts().get(self.line.checked_sub(1)? as usize)? as usize;
        let rest = &source.text()[start..];
        let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        (self.file == source.name() && self.column.checked_sub(1)? as usize <= length).then_some(start..start + length)
    }
}

/// The first answer for a location or a part of it, outermost first.
fn find_part<T>(location: Attr, test: &impl Fn(Location<'static>) -> Option<T>) -> Option<T> {
    // Aliases can share one part exponentially often, and chain parts deeper than any stack.
    let (mut pending, mut seen) = (vec![location], rustc_hash::FxHashSet::default());
    while let Some(attr) = pending.pop() {
        let Some(part) = attr.as_location().filter(|_| seen.insert(attr)) else { continue };
        if let Some(answer) = test(part) {
            return Some(answer);
        }
        match part {
            Location::Named { child, .. } => pending.push(child),
            Location::CallSite { callee, caller } => pending.extend([caller, callee]),
            Location::Fused { locations, .. } => pending.extend(locations.iter().rev()),
            Location::Unknown | Location::File { .. } => {}
        }
    }
    None
}

/// Where the code at a location was called from, innermost first.
fn callers(loc: Loc) -> impl Iterator<Item = Loc> {
    const CALL_STACK_LIMIT: usize = 10;
    let caller = |loc: &Loc| {
        let Loc::Attr(attr) = *loc else { return None };
        find_part(attr, &|part| if let Location::CallSite { caller, .. } = part { Some(caller.into()) } else { None })
    };
    std::iter::successors(caller(&loc), caller).take(CALL_STACK_LIMIT)
}

pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Remark => "remark",
        Severity::Note => "note",
    }
}

fn shortened(text: &str) -> String {
    const MOST_LINES: usize = 40;
    const MOST_LINE_BYTES: usize = 2000;
    let cut = |line: &str| match line.floor_char_boundary(MOST_LINE_BYTES) {
        end if end < line.len() => format!("{}...", &line[..end]),
        _ => line.into(),
    };
    let left = text.lines().count().checked_sub(MOST_LINES + 1).map(|left| format!("... and {} more lines", left + 1));
    joined(text.lines().take(MOST_LINES).map(cut).chain(left), "\n")
}

/// Adds the "see current operation" note, if the diagnostic is about an op.
pub fn show_op(diagnostic: &mut Diagnostic, ir: &Ir, options: PrintOptions, names: &mut NameCache) {
    let Some(op) = diagnostic.op.map(|op| ir.op(op)).filter(|op| !op.is_erased()) else { return };
    // An op with an error may lack what its custom form relies on.
    let generic = options.generic || diagnostic.severity == Severity::Error || crate::verify::verify(op).is_err();
    let text = names.print(op, PrintOptions { generic, local_scope: true, elide_elements_above: Some(16), ..options });
    let text = shortened(text.trim_end());
    let message = format!("see current operation: {}{text}", if text.contains('\n') { "\n" } else { "" });
    let note = Diagnostic::new(Severity::Note, op.loc(), message);
    diagnostic.notes.insert(0, note);
}
