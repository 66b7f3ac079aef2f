//! Located errors, warnings and notes, before they are rendered.

use super::{Loc, OpId, Span};

pub type Result<T = (), E = Diagnostic> = std::result::Result<T, E>;

/// The items as text, with a separator between each two.
pub fn joined(items: impl IntoIterator<Item: std::fmt::Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// How serious a diagnostic is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Severity {
    /// The input cannot be processed.
    Error,
    /// The input is processed, but perhaps not as its author meant.
    Warning,
    /// Information that asks for no change.
    Remark,
    /// A second place that explains another diagnostic.
    Note,
}

/// What an editor should underline, where MLIR's location is only near it.
#[derive(Clone, Debug)]
pub enum Subject {
    /// A name, as it is written.
    Word(String),
    /// The value of a `field = value`.
    Field(&'static str),
    Range(Span),
}

/// An edit of the line that a diagnostic stands in: a regular expression, and what replaces its match.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pub pattern: String,
    pub template: String,
}

/// Boxed, so that a `Result` is one word on the path that succeeds.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub severity: Severity,
    pub loc: Loc,
    pub message: String,
    pub notes: Vec<Diagnostic>,
    /// Advice that MLIR does not give, which `--verify-diagnostics` therefore ignores.
    pub help: Option<String>,
    pub subject: Option<Subject>,
    /// An editor offers the first that matches.
    pub rewrites: Vec<Rewrite>,
    /// The pass that failed.
    pub pass: Option<&'static str>,
    /// The op to show in a "see current operation" note.
    pub op: Option<OpId>,
    /// Further diagnostics of the same failure, in order.
    pub followers: Vec<Diagnostic>,
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl Diagnostic {
    #[cold]
    pub fn new(severity: Severity, loc: impl Into<Loc>, message: impl Into<String>) -> Diagnostic {
        let (loc, message) = (loc.into(), message.into());
        Diagnostic(Box::new(Details {
            severity,
            loc,
            message,
            notes: vec![],
            help: None,
            subject: None,
            rewrites: vec![],
            pass: None,
            op: None,
            followers: vec![],
        }))
    }

    pub fn error(loc: impl Into<Loc>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, loc, message)
    }

    pub fn with_note(mut self, loc: impl Into<Loc>, message: impl Into<String>) -> Diagnostic {
        self.notes.push(Diagnostic::new(Severity::Note, loc, message));
        self
    }

    pub fn into_warning(mut self) -> Diagnostic {
        self.severity = Severity::Warning;
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    /// Adds a "did you mean" where one of the candidates is close to the unknown word.
    pub fn suggesting<'a>(mut self, unknown: &str, candidates: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        self.subject = Some(Subject::Word(unknown.into()));
        let distances = candidates.into_iter().map(|known| (strsim::osa_distance(unknown, known), known));
        match distances.min().filter(|&(distance, _)| (1..=unknown.len().div_ceil(3).min(4)).contains(&distance)) {
            Some((_, nearest)) => self.with_help(format!("did you mean '{nearest}'?")),
            None => self,
        }
    }

    /// Its help, and the pass that it comes from.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.help.clone().into_iter().chain(self.pass.map(|pass| format!("in the pass '{pass}'")))
    }

    /// Reports `next` after this one.
    pub fn then(mut self, mut next: Diagnostic) -> Diagnostic {
        let rest = std::mem::take(&mut next.followers);
        self.followers.push(next);
        self.followers.extend(rest);
        self
    }

    /// Fails with all the errors among `found`, if there are any. The rest goes to `others`.
    pub fn sort_out(found: Vec<Diagnostic>, others: &mut Vec<Diagnostic>) -> Result {
        let (errors, rest): (Vec<_>, Vec<_>) = found.into_iter().partition(|it| it.severity == Severity::Error);
        others.extend(rest);
        errors.into_iter().reduce(Diagnostic::then).map_or(Ok(()), Err)
    }

    /// This diagnostic and its followers.
    pub fn into_list(mut self) -> Vec<Diagnostic> {
        let followers = std::mem::take(&mut self.followers);
        std::iter::once(self).chain(followers).collect()
    }
}
