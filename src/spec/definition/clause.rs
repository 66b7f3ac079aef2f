//! Reading the clauses of a definition, after families are pasted in. docs/op-definitions.md describes them.

use logos::{Lexer, Logos};

use super::Fault;
use super::term::{Item, Repeat, Syntax, Term};
use crate::hooks;
use crate::lease::{keep, keep_slice, keep_str};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t]+")]
enum Lexeme {
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_.\-]*")]
    Word,
    #[token("as")]
    As,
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
    #[regex(r"[()\[\],:=?*|&^~]", |lexer| lexer.slice().as_bytes()[0])]
    Mark(u8),
    Invalid,
    End,
}

use Lexeme::Mark;

pub(super) fn unescape(text: &'static str) -> &'static str {
    if text.contains('\\') {
        keep_str(&text.replace("\\\"", "\"").replace("\\n", "\n").replace("\\\\", "\\"))
    } else {
        text
    }
}

fn unquoted(text: &'static str) -> &'static str {
    &text[1..text.len() - 1]
}

struct Reader {
    lexer: Lexer<'static, Lexeme>,
    next: Lexeme,
}

impl Reader {
    fn whole<T>(text: &'static str, read: impl FnOnce(&mut Reader) -> Result<T, Fault>) -> Result<T, Fault> {
        let mut reader = Reader { lexer: Lexeme::lexer(text), next: Lexeme::End };
        reader.advance();
        let read = read(&mut reader)?;
        reader.expect(Lexeme::End).map(|_| read)
    }

    /// Gives the spelling of the lexeme that it leaves.
    fn advance(&mut self) -> &'static str {
        let spelling = self.lexer.slice();
        self.next = self.lexer.next().map_or(Lexeme::End, |lexeme| lexeme.unwrap_or(Lexeme::Invalid));
        spelling
    }

    fn eat(&mut self, wanted: Lexeme) -> bool {
        (self.next == wanted).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, wanted: Lexeme) -> Result<&'static str, Fault> {
        if self.next == wanted { Ok(self.advance()) } else { Err(self.unexpected()) }
    }

    #[cold]
    fn unexpected(&self) -> Fault {
        let (text, spelling) = (self.lexer.source(), self.lexer.slice());
        match self.next {
            Lexeme::End => format!("`{text}` ends too soon"),
            Lexeme::Invalid => format!("unexpected '{spelling}'"),
            _ => format!("unexpected '{spelling}' after `{}`", text[..self.lexer.span().start].trim_end()),
        }
    }

    /// Up to `end` and past it. A comma may follow the last.
    fn commas<T>(&mut self, end: Lexeme, read: fn(&mut Reader) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let mut all = Vec::new();
        while self.next != end {
            all.push(read(self)?);
            if !self.eat(Mark(b',')) {
                break;
            }
        }
        self.expect(end).map(|_| all)
    }

    fn item(&mut self) -> Result<Item, Fault> {
        let is_word = self.next == Lexeme::Word;
        let (head, repeat) = match self.term()? {
            word @ Term::Word(_) if is_word && self.eat(Mark(b'?')) => (word, Repeat::Optional),
            Term::Word(name) if is_word && self.eat(Mark(b'*')) => (self.word_or_call(name)?, Repeat::Variadic),
            term => (term, Repeat::One),
        };
        let mut after = |mark| self.eat(Mark(mark)).then(|| self.term()).transpose();
        Ok(Item { head, repeat, constraint: after(b':')?, value: after(b'=')? })
    }

    fn term(&mut self) -> Result<Term, Fault> {
        let mut term = self.both()?;
        while self.eat(Mark(b'|')) {
            term = Term::Either(keep(term), keep(self.both()?));
        }
        if self.eat(Lexeme::As) {
            term = Term::Worded(keep(term), unescape(unquoted(self.expect(Lexeme::Text)?)));
        }
        Ok(term)
    }

    fn both(&mut self) -> Result<Term, Fault> {
        let mut term = self.atom()?;
        while self.eat(Mark(b'&')) {
            term = Term::Both(keep(term), keep(self.atom()?));
        }
        Ok(term)
    }

    fn atom(&mut self) -> Result<Term, Fault> {
        let next = self.next;
        Ok(match next {
            Lexeme::Word => match (self.advance(), self.next) {
                (role, Lexeme::Path) => Term::Hook(role, &self.advance()[1..], self.arguments()?),
                (name, _) => self.word_or_call(name)?,
            },
            Lexeme::Int => {
                let digits = self.advance();
                let value = digits.strip_prefix("0x").map_or(digits.parse(), |hex| i128::from_str_radix(hex, 16));
                Term::Int(value.map_err(|error| error.to_string())? as i64)
            }
            Lexeme::Text => Term::Text(unescape(unquoted(self.advance()))),
            Lexeme::Reference => Term::Reference(self.advance(), self.arguments()?),
            _ if self.eat(Mark(b'[')) => Term::List(keep_slice(&self.commas(Mark(b']'), Reader::term)?)),
            _ => {
                self.expect(Mark(b'('))?;
                let term = self.term()?;
                self.expect(Mark(b')')).map(|_| term)?
            }
        })
    }

    fn word_or_call(&mut self, name: &'static str) -> Result<Term, Fault> {
        Ok(if self.next == Mark(b'(') { Term::Call(name, self.arguments()?) } else { Term::Word(name) })
    }

    fn arguments(&mut self) -> Result<&'static [Term], Fault> {
        Ok(if self.eat(Mark(b'(')) { keep_slice(&self.commas(Mark(b')'), Reader::term)?) } else { &[] })
    }

    fn sequence(&mut self) -> Result<Vec<Syntax>, Fault> {
        let mut all = Vec::new();
        while let Some(element) = self.element()? {
            all.push(if self.eat(Mark(b'^')) { Syntax::Anchor(element.into()) } else { element });
        }
        Ok(all)
    }

    fn element(&mut self) -> Result<Option<Syntax>, Fault> {
        let next = self.next;
        Ok(Some(match next {
            Lexeme::Literal => Syntax::Literal(unquoted(self.advance())),
            Lexeme::Word => match (self.advance(), self.next) {
                (_, Lexeme::Path) => Syntax::Custom(&self.advance()[1..], self.sequences()?),
                (name, Mark(b'(')) => Syntax::Call(name, self.sequences()?),
                (name, _) => Syntax::Word(name),
            },
            _ if self.eat(Mark(b'~')) => Syntax::NoSpace,
            _ if self.eat(Mark(b'[')) => {
                let then = self.sequence()?;
                let otherwise = if self.eat(Mark(b'|')) { self.sequence()? } else { Vec::new() };
                self.expect(Mark(b']')).map(|_| Syntax::Optional(then, otherwise))?
            }
            _ => return Ok(None),
        }))
    }

    fn sequences(&mut self) -> Result<Vec<Vec<Syntax>>, Fault> {
        self.expect(Mark(b'('))?;
        let mut parts = Vec::new();
        while let Some(part) = Some(self.sequence()?).filter(|part| !part.is_empty()) {
            parts.push(part);
            if !self.eat(Mark(b',')) && !self.eat(Mark(b'|')) {
                break;
            }
        }
        self.expect(Mark(b')')).map(|_| parts)
    }
}

pub(super) fn parse_items(text: &'static str) -> Result<Vec<Item>, Fault> {
    Reader::whole(text, |reader| reader.commas(Lexeme::End, Reader::item))
}

pub(super) fn parse_terms(text: &'static str) -> Result<Vec<Term>, Fault> {
    Reader::whole(text, |reader| reader.commas(Lexeme::End, |reader| Ok(reader.item()?.head)))
}

pub(super) fn parse_term(text: &'static str) -> Result<Term, Fault> {
    let [term] = parse_terms(text)?.try_into().map_err(|_| format!("expected one term in `{text}`"))?;
    Ok(term)
}

pub(super) fn parse_syntax(text: &'static str) -> Result<Vec<Syntax>, Fault> {
    Reader::whole(text, Reader::sequence)
}

pub fn names_a_hook(text: &str) -> bool {
    Lexeme::lexer(text).any(|lexeme| lexeme == Ok(Lexeme::Path))
}

/// The item that a clause such as `verify @path` names.
pub(super) fn hook<T: hooks::Hook>(text: &'static str) -> Result<T, Fault> {
    hooks::named(text.strip_prefix('@').ok_or("expected the @path of a Rust hook")?)
}
