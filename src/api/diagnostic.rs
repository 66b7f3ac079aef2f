//! Errors and warnings that no longer need their input.

use std::fmt;

use crate::ir::{self, Loc, Severity, Source};
use crate::report;

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The input's name, or the file that a `loc(...)` in it gives.
    pub file: String,
    /// From 1; 0 if only the file is known.
    pub line: u32,
    /// From 1, in bytes; 0 if it is not known.
    pub column: u32,
}

impl Position {
    pub(super) fn of(loc: Loc, source: &Source) -> Option<Position> {
        let report::Position { file, line, column } = report::Position::of(loc, source)?;
        Some(Position { file: file.to_string(), line, column })
    }
}

/// One error, warning or remark. It displays as MLIR's tools write it, with the source line and any notes.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    position: Option<Position>,
    message: String,
    rendered: String,
}

impl Diagnostic {
    pub(super) fn list(diagnostics: impl IntoIterator<Item = ir::Diagnostic>, source: &Source) -> Vec<Diagnostic> {
        let own = |diagnostic: ir::Diagnostic| Diagnostic {
            severity: diagnostic.severity,
            position: Position::of(diagnostic.loc, source),
            message: diagnostic.message.clone(),
            rendered: report::render(&diagnostic, source),
        };
        diagnostics.into_iter().flat_map(ir::Diagnostic::into_list).map(own).collect()
    }

    /// How serious it is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Where it points, unless the location is unknown.
    pub fn position(&self) -> Option<&Position> {
        self.position.as_ref()
    }

    /// The text alone, without position, source line or notes.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.rendered.trim_end())
    }
}

/// Why parsing, verifying or a pipeline failed. It displays as all its diagnostics.
#[derive(Clone, Debug)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(super) fn new(diagnostics: impl IntoIterator<Item = ir::Diagnostic>, source: &Source) -> Error {
        Error { diagnostics: Diagnostic::list(diagnostics, source) }
    }

    /// At least one error, among any warnings, in the order in which they were found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}
