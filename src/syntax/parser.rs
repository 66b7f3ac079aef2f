//! A cursor over tokens, with the small steps that every hand-written or declared syntax is built from.
//!
//! MLIR words and places an error by who raised it, and tests depend on both: see [`Parser::error_at`],
//! [`Parser::plain_error`] and [`Parser::missing`].

use rustc_hash::FxHashMap;

use super::lexer::{self, Token};
use super::spelling::Spelling;
use super::value::ValueState;
use crate::ir::{Diagnostic, Name, Param, Result, Settings, Span};

/// How deep regions, types, attributes and locations may nest, together.
pub const MAX_NESTING: u32 = 4096 + 64;
/// Where each alias uses the last one twice, a short text stands for a value that is too long to print or to lower.
pub const TOO_LONG: &str = "with its shared parts written out, a type or attribute is longer than the limit of 4 MiB \
    and of 64 times the input";

/// The limit of [`TOO_LONG`].
pub fn longest_value(input_bytes: usize) -> usize {
    input_bytes.saturating_mul(64).max(4 << 20)
}

pub const TOO_DEEP: &str = "nesting is deeper than the limit of 4096 levels";

/// The brackets around a comma-separated list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delimiter {
    None,
    Paren,
    Square,
    Angle,
    OptionalParen,
    OptionalSquare,
}

impl Delimiter {
    /// The opening and closing tokens, and whether the whole list may be left out.
    fn brackets(self) -> Option<(Token, Token, bool)> {
        use Delimiter::*;
        Some(match self {
            None => return Option::None,
            Paren | OptionalParen => (Token::LParen, Token::RParen, self != Paren),
            Square | OptionalSquare => (Token::LSquare, Token::RSquare, self != Square),
            Angle => (Token::Less, Token::Greater, false),
        })
    }
}

pub struct Parser<'s> {
    /// The input up to the end of what is being parsed, so that offsets are the file's.
    pub(super) text: &'s [u8],
    token: Token,
    span: Span,
    previous_end: Option<u32>,
    nesting: u32,
    /// The op whose custom syntax is being parsed.
    pub(super) custom_op: Option<&'static str>,
    pub(super) values: ValueState<'s>,
    pub named_types: NamedTypes,
    pub settings: Settings,
}

/// The types that their name identifies, such as `!llvm.struct<"name", (i32)>`.
#[derive(Default)]
pub struct NamedTypes {
    /// The parameters that each name has had so far.
    pub bodies: FxHashMap<Name, Vec<Param>>,
    /// The names whose bodies are being read.
    pub open: Vec<Name>,
}

impl<'s> AsMut<Parser<'s>> for Parser<'s> {
    fn as_mut(&mut self) -> &mut Parser<'s> {
        self
    }
}

/// Tokens.
impl<'s> Parser<'s> {
    pub fn new(text: &'s [u8], start: usize, settings: Settings) -> Parser<'s> {
        let (token, span) = lexer::token_at(text, start);
        let (values, named_types) = Default::default();
        Parser { text, token, span, previous_end: None, nesting: 0, custom_op: None, values, named_types, settings }
    }

    pub fn token(&self) -> Token {
        self.token
    }

    pub fn at(&self, token: Token) -> bool {
        self.token == token
    }

    /// Where the current token is.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Where the last token that was read ends.
    pub fn previous_end(&self) -> usize {
        self.previous_end.unwrap_or(0) as usize
    }

    pub fn spelling(&self) -> &'s [u8] {
        &self.text[self.span.range()]
    }

    /// A token or a value, as a key.
    #[inline]
    pub(super) fn spelling_of(&self, span: Span) -> Spelling<'s> {
        Spelling::within(self.text, span.range())
    }

    /// Moves past the current token, and returns its spelling.
    #[inline]
    pub fn advance(&mut self) -> &'s [u8] {
        let spelling = self.spelling();
        self.resume_at(self.span.end as usize);
        spelling
    }

    /// Goes on lexing at an offset, as if a token had ended there.
    #[inline(never)]
    pub fn resume_at(&mut self, offset: usize) {
        self.previous_end = Some(offset as u32);
        (self.token, self.span) = lexer::token_at(self.text, offset);
    }

    #[inline]
    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.at(token);
        if found {
            self.resume_at(self.span.end as usize);
        }
        found
    }

    pub fn expect(&mut self, token: Token) -> Result {
        if self.eat(token) { Ok(()) } else { Err(self.missing(format!("expected '{}'", token.spelling()))) }
    }

    #[inline]
    pub fn expect_with(&mut self, token: Token, message: &str) -> Result {
        if self.eat(token) { Ok(()) } else { Err(self.missing(message)) }
    }
}

/// Errors. When the current token is invalid, each gives the lexer's error instead, as MLIR does.
impl Parser<'_> {
    /// An error of an op's, attribute's or type's own syntax. In an op it starts with "custom op 'name' ".
    #[cold]
    pub fn error_at(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        match self.custom_op {
            Some(op) => self.plain_error(span, format!("custom op '{op}' {}", message.into())),
            None => self.plain_error(span, message),
        }
    }

    /// [`Parser::error_at`] the current token.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.error_at(self.span, message)
    }

    /// An error of the core syntax, which never names the op.
    #[cold]
    pub fn plain_error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        if self.at(Token::Invalid) {
            let (offset, message) = lexer::explain_invalid(self.text, self.span.start as usize);
            return Diagnostic::error(Span::at(offset), message);
        }
        Diagnostic::error(span, message)
    }

    /// [`Parser::plain_error`] at the current token, or at the last byte once the input has ended.
    pub fn plain_error_here(&self, message: impl Into<String>) -> Diagnostic {
        let at_end = self.at(Token::End).then(|| Span::at(self.text.len().saturating_sub(1)));
        self.plain_error(at_end.unwrap_or(self.span), message)
    }

    /// Something should have come next: the error stands right after the previous token.
    #[cold]
    pub fn missing(&self, message: impl Into<String>) -> Diagnostic {
        let Some(end) = self.previous_end else { return self.plain_error_here(message) };
        let last_byte = self.text.len().saturating_sub(usize::from(self.at(Token::End)));
        self.plain_error(Span::at(last_byte.min(end as usize)), message)
    }

    /// Counts one more level of nesting, until [`Parser::leave`].
    pub fn enter(&mut self) -> Result {
        self.enter_levels(1)
    }

    pub(super) fn enter_levels(&mut self, levels: u32) -> Result {
        self.nesting += levels;
        if self.is_too_deep() {
            return Err(self.plain_error_here(TOO_DEEP));
        }
        Ok(())
    }

    pub(super) fn is_too_deep(&self) -> bool {
        self.nesting > MAX_NESTING
    }

    pub fn leave(&mut self) {
        self.leave_levels(1);
    }

    pub(super) fn leave_levels(&mut self, levels: u32) {
        self.nesting -= levels;
    }
}

/// Words, strings and numbers.
impl<'s> Parser<'s> {
    pub fn at_keyword(&self, keyword: &str) -> bool {
        self.at(Token::Word) && self.spelling() == keyword.as_bytes()
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.at_keyword(keyword) && self.eat(Token::Word)
    }

    pub fn expect_keyword(&mut self, keyword: &str) -> Result {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.error(format!("expected '{keyword}'"))) }
    }

    /// The current token, if it is a word.
    pub fn peek_keyword(&self) -> Option<&'s str> {
        self.at(Token::Word).then(|| str::from_utf8(self.spelling()).ok())?
    }

    pub fn optional_keyword(&mut self) -> Option<&'s str> {
        self.peek_keyword().filter(|_| self.eat(Token::Word))
    }

    pub fn keyword(&mut self) -> Result<&'s str> {
        self.optional_keyword().ok_or_else(|| self.error("expected valid keyword"))
    }

    pub fn optional_string(&mut self) -> Option<Name> {
        self.at(Token::String).then(|| Name::new(lexer::unquote(self.advance())))
    }

    pub fn string(&mut self) -> Result<Name> {
        self.optional_string().ok_or_else(|| self.error("expected string"))
    }

    pub fn keyword_or_string(&mut self) -> Result<Name> {
        let found = self.optional_keyword().map(Name::new).or_else(|| self.optional_string());
        found.ok_or_else(|| self.error("expected valid keyword or string"))
    }

    pub fn optional_symbol_name(&mut self) -> Option<Name> {
        self.at(Token::At).then(|| match &self.advance()[1..] {
            quoted @ [b'"', ..] => Name::new(lexer::unquote(quoted)),
            bare => Name::new(bare),
        })
    }

    pub fn symbol_name(&mut self) -> Result<Name> {
        self.optional_symbol_name().ok_or_else(|| self.error("expected valid '@'-identifier for symbol name"))
    }

    /// The value of the current token, if it is an integer that fits.
    pub fn peek_unsigned(&self) -> Option<u64> {
        self.at(Token::Integer).then(|| lexer::unsigned(self.spelling()))?
    }

    /// An integer with an optional sign, or `true` or `false`, that fits `T`.
    pub fn optional_integer<T: TryFrom<i128>>(&mut self) -> Result<Option<T>> {
        let start = self.span;
        let value = if self.at_keyword("true") || self.at_keyword("false") {
            Some(i128::from(self.at_keyword("true")))
        } else if self.at(Token::Integer) || self.at(Token::Minus) {
            let sign = if self.eat(Token::Minus) { -1 } else { 1 };
            if !self.at(Token::Integer) {
                return Err(self.missing("expected integer value"));
            }
            self.peek_unsigned().map(|magnitude| sign * i128::from(magnitude))
        } else {
            return Ok(None);
        };
        self.advance();
        let fitted = value.and_then(|value| T::try_from(value).ok());
        fitted.map(Some).ok_or_else(|| self.error_at(start, "integer value too large"))
    }

    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        self.optional_integer()?.ok_or_else(|| self.error("expected integer value"))
    }
}

/// Comma-separated lists, for a [`Parser`] or anything that wraps one.
pub trait Lists<'s>: AsMut<Parser<'s>> + Sized {
    /// Without brackets a list has at least one item. `context` ends the messages about brackets: " in operand list".
    fn list_in(&mut self, delimiter: Delimiter, context: &str, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        let brackets = delimiter.brackets();
        let expect = |parser: &mut Parser, token: Token| match parser.eat(token) {
            true => Ok(()),
            false => Err(parser.missing(format!("expected '{}'{context}", token.spelling()))),
        };
        if let Some((open, close, optional)) = brackets {
            if optional && !self.as_mut().at(open) {
                return Ok(());
            }
            expect(self.as_mut(), open)?;
            if self.as_mut().eat(close) {
                return Ok(());
            }
        }
        item(self)?;
        while self.as_mut().eat(Token::Comma) {
            item(self)?;
        }
        brackets.map_or(Ok(()), |(_, close, _)| expect(self.as_mut(), close))
    }

    fn list(&mut self, delimiter: Delimiter, item: impl FnMut(&mut Self) -> Result) -> Result {
        self.list_in(delimiter, "", item)
    }

    /// [`Lists::list`], collecting what each item gives.
    fn list_of<T>(&mut self, delimiter: Delimiter, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.list(delimiter, |parser| item(parser).map(|parsed| items.push(parsed)))?;
        Ok(items)
    }
}

impl<'s, P: AsMut<Parser<'s>>> Lists<'s> for P {}
