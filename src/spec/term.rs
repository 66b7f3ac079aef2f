//! The syntax trees of clauses, and the lexer that feeds `grammar/definition.lalrpop`.

use lalrpop_util::ParseError;
use logos::Logos;

use super::Fault;
use crate::lease::keep_str;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    definition,
    "/definition.rs"
);

#[derive(Logos, Clone, Debug)]
#[logos(skip r"[ \t]+")]
enum RawLexeme {
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_.\-]*")]
    Word,
    #[regex(r"-?[0-9]+|0x[0-9a-fA-F]+")]
    Int,
    #[regex(r#""([^"\\]|\\.)*""#)]
    Text,
    #[regex(r"'[^']+'")]
    Literal,
    #[regex(r"@[a-zA-Z0-9_:]+")]
    Path,
    #[regex(r"[#!][a-zA-Z0-9_.]+")]
    Reference,
    #[regex(r"[()\[\],:=?*|&^~]")]
    Mark,
}

#[derive(Clone, Debug)]
pub enum Lexeme {
    Word(&'static str),
    Int(i64),
    Text(&'static str),
    Literal(&'static str),
    Path(&'static str),
    Reference(&'static str),
    As,
    Mark(char),
}

pub(super) fn unescape(text: &'static str) -> &'static str {
    if text.contains('\\') {
        keep_str(&text.replace("\\\"", "\"").replace("\\n", "\n").replace("\\\\", "\\"))
    } else {
        text
    }
}

fn lex(text: &'static str) -> impl Iterator<Item = Result<(usize, Lexeme, usize), Fault>> {
    RawLexeme::lexer(text).spanned().map(move |(raw, span)| {
        let spelling = &text[span.clone()];
        let inside = || &spelling[1..spelling.len() - 1];
        let lexeme = match raw.map_err(|()| format!("unexpected '{spelling}'"))? {
            RawLexeme::Word if spelling == "as" => Lexeme::As,
            RawLexeme::Word => Lexeme::Word(spelling),
            RawLexeme::Int => {
                let value = spelling.strip_prefix("0x").map_or(spelling.parse(), |hex| i128::from_str_radix(hex, 16));
                Lexeme::Int(value.map_err(|error| error.to_string())? as i64)
            }
            RawLexeme::Text => Lexeme::Text(unescape(inside())),
            RawLexeme::Literal => Lexeme::Literal(inside()),
            RawLexeme::Path => Lexeme::Path(&spelling[1..]),
            RawLexeme::Reference => Lexeme::Reference(spelling),
            RawLexeme::Mark => Lexeme::Mark(char::from(spelling.as_bytes()[0])),
        };
        Ok((span.start, lexeme, span.end))
    })
}

fn explain(text: &str, error: ParseError<usize, Lexeme, Fault>) -> Fault {
    match error {
        ParseError::User { error } => error,
        ParseError::UnrecognizedToken { token: (start, _, end), .. }
        | ParseError::ExtraToken { token: (start, _, end) } => {
            format!("unexpected '{}' after `{}`", &text[start..end], text[..start].trim_end())
        }
        _ => format!("`{text}` ends too soon"),
    }
}

pub(super) fn parse_items(text: &'static str) -> Result<Vec<Item>, Fault> {
    definition::ItemsParser::new().parse(lex(text)).map_err(|error| explain(text, error))
}

pub(super) fn parse_terms(text: &'static str) -> Result<Vec<Term>, Fault> {
    Ok(parse_items(text)?.into_iter().map(|item| item.head).collect())
}

pub(super) fn parse_term(text: &'static str) -> Result<Term, Fault> {
    let [term] = parse_terms(text)?.try_into().map_err(|_| format!("expected one term in `{text}`"))?;
    Ok(term)
}

pub(super) fn parse_syntax(text: &'static str) -> Result<Vec<Syntax>, Fault> {
    definition::SequenceParser::new().parse(lex(text)).map_err(|error| explain(text, error))
}

pub(super) fn names_a_hook(text: &str) -> bool {
    RawLexeme::lexer(text).any(|lexeme| matches!(lexeme, Ok(RawLexeme::Path)))
}

/// The item that a clause such as `verify @path` names.
pub(super) fn hook<T: Copy>(table: &crate::hooks::Table<T>, text: &str) -> Result<T, Fault> {
    table.get(text.strip_prefix('@').ok_or("expected the @path of a Rust hook")?).copied()
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Word(&'static str),
    Int(i64),
    Text(&'static str),
    Call(&'static str, Vec<Term>),
    /// `#gpu.dim` or `!llvm.ptr(3)`.
    Reference(&'static str, Vec<Term>),
    /// A role, a path and arguments.
    Hook(&'static str, &'static str, Vec<Term>),
    List(Vec<Term>),
    Either(Box<Term>, Box<Term>),
    Both(Box<Term>, Box<Term>),
    Worded(Box<Term>, &'static str),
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
    pub fn arguments(&self) -> &[Term] {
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
