//! The syntax trees of clauses.

use super::Fault;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Word(&'static str),
    Int(i64),
    Text(&'static str),
    Call(&'static str, &'static [Term]),
    /// `#gpu.dim` or `!llvm.ptr(3)`.
    Reference(&'static str, &'static [Term]),
    /// A role, a path and arguments.
    Hook(&'static str, &'static str, &'static [Term]),
    List(&'static [Term]),
    Either(&'static Term, &'static Term),
    Both(&'static Term, &'static Term),
    Worded(&'static Term, &'static str),
}

impl Term {
    /// A word, a string, or the name of a call.
    pub fn name(&self) -> Option<&'static str> {
        if let Term::Word(name) | Term::Text(name) | Term::Call(name, _) = *self { Some(name) } else { None }
    }

    pub fn int(&self) -> Option<i64> {
        if let Term::Int(value) = *self { Some(value) } else { None }
    }

    /// Empty for anything but a call or a list.
    pub fn arguments(&self) -> &'static [Term] {
        if let Term::Call(_, arguments) | Term::List(arguments) = self { arguments } else { &[] }
    }

    pub(super) fn expect_name(&self) -> Result<&'static str, Fault> {
        self.name().ok_or_else(|| format!("expected a name, found {self}"))
    }

    pub(super) fn expect_int(&self) -> Result<i64, Fault> {
        self.int().ok_or_else(|| format!("expected an integer, found {self}"))
    }

    /// The term without its `as "text"`, and that text.
    pub(super) fn split_wording(&self) -> (&Term, Option<&'static str>) {
        if let Term::Worded(term, text) = self { (term, Some(text)) } else { (self, None) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Repeat {
    One,
    Optional,
    Variadic,
}

/// An entry of a list clause: `head?: constraint = value`.
#[derive(Debug)]
pub struct Item {
    pub head: Term,
    pub repeat: Repeat,
    pub constraint: Option<Term>,
    pub value: Option<Term>,
}

impl Item {
    pub(super) fn expect_constraint(&self) -> Result<&Term, Fault> {
        self.constraint.as_ref().ok_or_else(|| format!("{} needs a constraint", self.head))
    }
}

/// An element of a `syntax` clause.
#[derive(Clone, Debug)]
pub enum Syntax {
    Literal(&'static str),
    NoSpace,
    Word(&'static str),
    Call(&'static str, Vec<Vec<Syntax>>),
    Custom(&'static str, Vec<Vec<Syntax>>),
    Optional(Vec<Syntax>, Vec<Syntax>),
    Anchor(Box<Syntax>),
}

/// Enough of a term to find it in its clause.
impl std::fmt::Display for Term {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Term::Word(name) | Term::Text(name) | Term::Reference(name, _) => write!(f, "'{name}'"),
            Term::Call(name, _) | Term::Hook(name, ..) => write!(f, "'{name}(...)'"),
            Term::Int(value) => write!(f, "{value}"),
            Term::List(_) => f.write_str("a list"),
            Term::Either(first, _) | Term::Both(first, _) | Term::Worded(first, _) => write!(f, "{first} and more"),
        }
    }
}

impl std::fmt::Display for Syntax {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Syntax::Literal(name) | Syntax::Word(name) => write!(f, "'{name}'"),
            Syntax::Call(name, _) | Syntax::Custom(name, _) => write!(f, "'{name}(...)'"),
            Syntax::NoSpace => f.write_str("'~'"),
            Syntax::Optional(..) => f.write_str("an optional group"),
            Syntax::Anchor(inner) => inner.fmt(f),
        }
    }
}
