//! Errors and warnings that no longer need their input.

use std::fmt;

use crate::ir::{self, Attr, Loc, Severity, Source};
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
    /// A place in the caller's own source, for the ops that it builds.
    pub fn new(file: impl Into<String>, line: u32, column: u32) -> Position {
        Position { file: file.into(), line, column }
    }

    pub(super) fn to_loc(&self) -> Loc {
        Attr::file_location(self.file.as_str().into(), self.line, self.column).into()
    }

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
    notes: Vec<Diagnostic>,
    rendered: String,
}

impl Diagnostic {
    pub(super) fn list(diagnostics: impl IntoIterator<Item = ir::Diagnostic>, source: &Source) -> Vec<Diagnostic> {
        diagnostics.into_iter().flat_map(ir::Diagnostic::into_list).map(|it| Diagnostic::of(&it, source)).collect()
    }

    pub(super) fn of(diagnostic: &ir::Diagnostic, source: &Source) -> Diagnostic {
        let help = diagnostic.help.iter().map(|help| ir::Diagnostic::new(Severity::Note, diagnostic.loc, help));
        let notes = diagnostic.notes.iter().cloned().chain(help);
        Diagnostic {
            severity: diagnostic.severity,
            position: Position::of(diagnostic.loc, source),
            message: diagnostic.message.clone(),
            notes: notes.map(|note| Diagnostic::of(&note, source)).collect(),
            rendered: report::render(diagnostic, source),
        }
    }

    /// `otherwise` is its place if it has none.
    fn to_ir(&self, otherwise: Loc) -> ir::Diagnostic {
        let loc = self.position.as_ref().map_or(otherwise, Position::to_loc);
        let mut diagnostic = ir::Diagnostic::new(self.severity, loc, &self.message);
        diagnostic.notes = self.notes.iter().map(|note| note.to_ir(loc)).collect();
        diagnostic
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

    /// Further places that explain it, and advice.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.rendered.trim_end())
    }
}

/// What sort of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input or the call is wrong, a pass has failed, or a tool is missing.
    Failed,
    /// The simulator has found a fault, whose name is as in docs/simulator.md, such as `race`.
    Fault(&'static str),
    /// The GPU's driver is missing, or has refused.
    Driver,
    /// See [`interruptible`](crate::interruptible).
    Interrupted,
    /// A bug in gpuir.
    Internal,
}

/// Why a call failed. It displays as all its diagnostics.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
}

impl From<String> for Error {
    fn from(message: String) -> Error {
        Error::new(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Error {
        Error::new(message)
    }
}

impl Error {
    /// An error with no place. [`Operation::error`](super::Operation::error) makes one at an op.
    pub fn new(message: impl Into<String>) -> Error {
        let (message, notes) = (message.into(), Vec::new());
        let only = Diagnostic { severity: Severity::Error, position: None, rendered: message.clone(), message, notes };
        Error { kind: ErrorKind::Failed, diagnostics: vec![only] }
    }

    pub(super) fn of(diagnostics: impl IntoIterator<Item = ir::Diagnostic>, source: &Source) -> Error {
        Error { kind: ErrorKind::Failed, diagnostics: Diagnostic::list(diagnostics, source) }
    }

    pub(super) fn of_kind(self, kind: ErrorKind) -> Error {
        Error { kind, ..self }
    }

    /// For the pass manager. What has no place gets `otherwise`.
    pub(super) fn to_ir(&self, otherwise: Loc) -> ir::Diagnostic {
        let all = self.diagnostics.iter().map(|diagnostic| diagnostic.to_ir(otherwise));
        all.reduce(ir::Diagnostic::then).unwrap_or_else(|| ir::Diagnostic::error(otherwise, "the pass has failed"))
    }

    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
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
