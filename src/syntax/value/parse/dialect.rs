//! What starts with `#` or `!`: aliases, and the attributes and types of dialects, registered or not.

use super::extent::end_of_string;
use crate::ir::{Attr, AttrKind, Diagnostic, Name, Result, Span, Type, TypeKind};
use crate::spec::prelude::*;
use crate::spec::versions;
use crate::syntax::{Parser, TOO_LONG, Token, is_printed_as_alias, longest_value};

#[derive(Clone, Copy)]
pub struct Alias {
    /// For a type, a type attribute.
    value: Attr,
    /// How deep the value nests.
    depth: u32,
    /// About what each use adds to a printed text.
    bytes: usize,
}

enum Symbol<'s> {
    Alias(Attr),
    Dialect(DialectSymbol<'s>),
}

/// `#dialect.body` or `#dialect<body>`.
struct DialectSymbol<'s> {
    dialect: &'s str,
    body: Span,
    /// Where errors about the whole are reported.
    at: Span,
}

const HOW_TO_ALLOW: &str = "created with unregistered dialect. If this is intended, please call \
    allowUnregisteredDialects() on the MLIRContext, or use -allow-unregistered-dialect with the MLIR opt tool used";

/// Aliases.
impl Parser<'_> {
    /// Reads `#name = attribute` or `!name = type`.
    pub fn alias_definition(&mut self) -> Result {
        let (name, is_type) = (&self.spelling()[1..], self.at(Token::Bang));
        let what = if is_type { "type" } else { "attribute" };
        if self.values.aliases[usize::from(is_type)].contains_key(name) {
            return Err(self.plain_error_here(format!("redefinition of {what} alias id '{}'", name.escape_ascii())));
        } else if name.contains(&b'.') {
            return Err(
                self.plain_error_here(format!("{what} names with a '.' are reserved for dialect-defined names"))
            );
        }
        let span = self.span();
        self.advance();
        if !self.eat(Token::Equal) {
            return Err(self.missing(format!("expected '=' in {what} alias definition")));
        }
        (self.values.deepest, self.values.aliased_bytes) = (0, 0);
        // The brackets of `loc(...)` are no level of the location.
        let wrapping = u32::from(self.at_keyword("loc"));
        let (value, text) = self.uncached(|p| if is_type { p.ty().map(Attr::of_type) } else { p.attr() })?;
        let bytes = self.values.aliased_bytes.saturating_add(text.len());
        if bytes > longest_value(self.text.len()) {
            return Err(self.plain_error(span, TOO_LONG));
        }
        let (depth, bytes) =
            (self.values.deepest.saturating_sub(wrapping), if is_printed_as_alias(value) { 0 } else { bytes });
        self.values.aliases[usize::from(is_type)].insert(name, Alias { value, depth, bytes });
        Ok(())
    }

    /// The name is without its `#`.
    pub fn has_attr_alias(&self, name: &[u8]) -> bool {
        self.values.aliases[0].contains_key(name)
    }

    /// The location that `loc(#name)` at `span` refers to.
    pub fn location_alias(&self, name: &[u8], span: Span) -> Result<Attr> {
        match self.values.aliases[0].get(name) {
            Some(&Alias { value, .. }) if value.as_location().is_some() => Ok(value),
            Some(Alias { value, .. }) => {
                Err(Diagnostic::error(span, format!("expected location, but found '{value}'")))
            }
            None => Err(Diagnostic::error(span, "operation location alias was never defined")),
        }
    }
}

impl<'s> Parser<'s> {
    /// Reads what starts with `#`.
    pub(super) fn dialect_attr(&mut self, expected: Option<Type>) -> Result<Attr> {
        let attr = match self.symbol()? {
            Symbol::Alias(attr) => attr,
            Symbol::Dialect(symbol) => {
                let ty = if self.eat(Token::Colon) { self.nested(Parser::ty)? } else { expected.unwrap_or(Type::NONE) };
                if self.settings.dialects.dialect(symbol.dialect).is_some() {
                    let (kind, params) = self.reread(symbol.body, |p| p.mnemonic_and_params('#', symbol.dialect))?;
                    Attr::dialect(kind, &params)
                } else {
                    let describe = |body| format!("#{}<\"{body}\"> : '{ty}' attribute", symbol.dialect);
                    let (dialect, body) = self.opaque(&symbol, describe)?;
                    Attr::new(AttrKind::Opaque { dialect, body, ty })
                }
            }
        };
        match (expected, attr.ty()) {
            (Some(expected), Some(found)) if expected != found => Err(self.plain_error_here(format!(
                "attribute type different than expected: expected '{expected}', but got '{found}'"
            ))),
            _ => Ok(attr),
        }
    }

    /// Reads what starts with `!`.
    pub(super) fn dialect_type(&mut self) -> Result<Type> {
        match self.symbol()? {
            Symbol::Alias(attr) => Ok(attr.as_type().unwrap_or(Type::NONE)),
            Symbol::Dialect(symbol) if self.settings.dialects.dialect(symbol.dialect).is_some() => {
                let (kind, params) = self.reread(symbol.body, |p| p.mnemonic_and_params('!', symbol.dialect))?;
                Ok(Type::dialect(kind, &params))
            }
            Symbol::Dialect(symbol) => {
                let (dialect, body) = self.opaque(&symbol, |body| format!("`!{}<\"{body}\">` type", symbol.dialect))?;
                Ok(Type::new(TypeKind::Opaque { dialect, body }))
            }
        }
    }

    fn symbol(&mut self) -> Result<Symbol<'s>> {
        let (span, is_type) = (self.span(), self.at(Token::Bang));
        let name = str::from_utf8(&self.advance()[1..]).unwrap_or_default();
        let has_brackets = self.at(Token::Less) && self.span().start == span.end;
        if has_brackets {
            self.skip_body()?;
        }
        let end = self.previous_end();
        Ok(match name.split_once('.') {
            Some((dialect, _)) => {
                let body = Span::new(span.start as usize + dialect.len() + 2, end);
                Symbol::Dialect(DialectSymbol { dialect, body, at: body })
            }
            None if has_brackets => Symbol::Dialect(DialectSymbol {
                dialect: name,
                body: Span::new(span.end as usize + 1, end - 1),
                at: span,
            }),
            None => {
                let aliases = &self.values.aliases[usize::from(is_type)];
                let &Alias { value, depth, bytes } = aliases.get(name.as_bytes()).ok_or_else(|| {
                    let known = aliases.keys().filter_map(|known| str::from_utf8(known).ok());
                    self.missing(format!("undefined symbol alias id '{name}'")).suggesting(name, known)
                })?;
                self.descend(depth)?;
                self.ascend(depth);
                self.values.aliased_bytes = self.values.aliased_bytes.saturating_add(bytes);
                Symbol::Alias(value)
            }
        })
    }

    /// Moves past `<...>`, in which only brackets and strings have meaning.
    fn skip_body(&mut self) -> Result {
        let mut at = self.span().start as usize;
        let mut open = smallvec::SmallVec::<[u8; 16]>::new();
        loop {
            match (&self.text[at..], open.last()) {
                (&[bracket @ (b'<' | b'(' | b'[' | b'{'), ..], _) => open.push(bracket),
                ([b'>', ..], Some(b'<'))
                | ([b')', ..], Some(b'('))
                | ([b']', ..], Some(b'['))
                | ([b'}', ..], Some(b'{')) => {
                    open.pop();
                }
                ([] | [0 | b'>' | b')' | b']' | b'}', ..], bracket) => {
                    let bracket = char::from(*bracket.unwrap_or(&b'<'));
                    return Err(
                        self.plain_error_here(format!("unbalanced '{bracket}' character in pretty dialect name"))
                    );
                }
                ([b'-', b'>', ..], _) => at += 1,
                ([b'"', ..], _) => {
                    self.resume_at(at);
                    let end = end_of_string(self.text, at).filter(|_| self.at(Token::String));
                    at = end.ok_or_else(|| self.plain_error_here("expected string"))? - 1;
                }
                _ => {}
            }
            at += 1;
            if open.is_empty() {
                self.resume_at(at);
                return Ok(());
            }
        }
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let parsed = self.descend(1).and_then(|()| parse(self));
        self.ascend(1);
        parsed
    }

    /// Parses a body that was skipped. As in MLIR, whatever `parse` leaves of it is ignored.
    fn reread<T>(&mut self, body: Span, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (end, op) = (self.previous_end(), self.custom_op.take());
        self.resume_at(body.start as usize);
        let parsed = self.nested(parse);
        self.custom_op = op;
        self.resume_at(end);
        parsed
    }

    /// The dialect and the body of an unregistered dialect's value, if it is allowed.
    fn opaque(&self, symbol: &DialectSymbol, describe: impl FnOnce(Name) -> String) -> Result<(Name, Name)> {
        let DialectSymbol { dialect, body, at } = *symbol;
        let body = Name::new(&self.text[body.range()]);
        if dialect.contains('-') || !dialect.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
            return Err(self.plain_error(at, format!("invalid dialect namespace '\"{dialect}\"'")));
        } else if !self.settings.allow_unregistered_dialects {
            let error = self.plain_error(at, format!("{} {HOW_TO_ALLOW}", describe(body)));
            return Err(versions::explain_dialect(error, dialect));
        }
        Ok((Name::new(dialect), body))
    }
}
