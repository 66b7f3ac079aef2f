//! Cuts a text into tokens, pairs its brackets, and says what each pair holds.

use crate::ir::{Diagnostic, Result, Settings, Span};
use crate::spec::prelude::*;
use crate::syntax::{Token, explain_invalid, token_at};

/// A token, or an attribute or type together with a body whose text is its value.
pub struct Piece {
    pub token: Token,
    pub span: Span,
    /// The index of a bracket's other half. A `<` or `>` that compares has none.
    pub partner: Option<u32>,
    /// The index of the innermost opening bracket around it. A bracket is outside its own pair.
    pub parent: Option<u32>,
    /// It is a `{` that opens a region, and not a dictionary.
    pub opens_region: bool,
}

pub struct Pieces<'t> {
    text: &'t [u8],
    pub list: Vec<Piece>,
}

const BRACKETS: [(Token, Token); 5] = [
    (Token::LParen, Token::RParen),
    (Token::LSquare, Token::RSquare),
    (Token::LBrace, Token::RBrace),
    (Token::Less, Token::Greater),
    (Token::MetadataStart, Token::MetadataEnd),
];

/// The ops that are written without their dialect, and the words that stand between an op's regions.
const LEADING_WORDS: [&str; 12] = [
    "module",
    "unrealized_conversion_cast",
    "func",
    "return",
    "call",
    "call_indirect",
    "constant",
    "yield",
    "case",
    "default",
    "else",
    "do",
];

impl<'t> Pieces<'t> {
    pub fn scan(text: &'t [u8], start: usize) -> Result<Pieces<'t>> {
        let mut pieces = Pieces { text, list: tokens(text, start)? };
        pieces.pair_brackets()?;
        let mut open = Vec::new();
        for index in 0..pieces.list.len() {
            if pieces.closes(index) {
                open.pop();
            }
            pieces.list[index].parent = open.last().copied();
            pieces.list[index].opens_region = pieces.token(index) == Token::LBrace && !pieces.is_dictionary(index);
            open.extend(pieces.opens(index).then_some(index as u32));
        }
        Ok(pieces)
    }

    fn pair_brackets(&mut self) -> Result {
        let mut open: Vec<usize> = Vec::new();
        for index in 0..self.list.len() {
            let token = self.token(index);
            let compares = token == Token::Less && matches!(self.token(index + 1), Token::Equal | Token::Percent);
            if BRACKETS.iter().any(|pair| pair.0 == token) && !compares {
                open.push(index);
            }
            let Some(&(wanted, _)) = BRACKETS.iter().find(|pair| pair.1 == token) else { continue };
            while token != Token::Greater && open.pop_if(|last| self.token(*last) == Token::Less).is_some() {}
            match open.pop_if(|last| self.token(*last) == wanted) {
                Some(opener) => {
                    self.list[opener].partner = Some(index as u32);
                    self.list[index].partner = Some(opener as u32);
                }
                None if token == Token::Greater => {}
                None => {
                    let error = self.error(index, "closes nothing");
                    return Err(open.last().into_iter().fold(error, |error, &last| {
                        error.with_note(self.list[last].span, "this bracket is still open")
                    }));
                }
            }
        }
        let unclosed = open.into_iter().rfind(|&index| self.token(index) != Token::Less);
        unclosed.map_or(Ok(()), |index| Err(self.error(index, "is never closed")))
    }

    fn error(&self, index: usize, fault: &str) -> Diagnostic {
        Diagnostic::error(self.list[index].span, format!("'{}' {fault}", self.spelling(index).escape_ascii()))
    }

    fn is_dictionary(&self, brace: usize) -> bool {
        let holds_ops = |parent: usize| self.list[parent].opens_region || self.token(parent) == Token::LParen;
        match (self.token(brace + 1), self.token(brace + 2)) {
            _ if !self.parent(brace).is_none_or(holds_ops) => true,
            (Token::Word | Token::String, Token::Equal | Token::Comma) => true,
            (Token::Word, Token::RBrace) => !self.is_leading_word(brace + 1),
            _ => false,
        }
    }

    /// [`Token::End`] for an index outside the list, so that a look back may wrap around.
    pub fn token(&self, index: usize) -> Token {
        self.list.get(index).map_or(Token::End, |piece| piece.token)
    }

    pub fn spelling(&self, index: usize) -> &'t [u8] {
        self.list.get(index).map_or(&[], |piece| &self.text[piece.span.range()])
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        Some(self.list.get(index)?.partner? as usize)
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        Some(self.list[index].parent? as usize)
    }

    pub fn opens(&self, index: usize) -> bool {
        self.partner(index).is_some_and(|partner| partner > index)
    }

    pub fn closes(&self, index: usize) -> bool {
        self.partner(index).is_some_and(|partner| partner < index)
    }

    /// Whether it stands directly in a region, or in no bracket at all.
    pub fn is_among_ops(&self, index: usize) -> bool {
        self.parent(index).is_none_or(|parent| self.list[parent].opens_region)
    }

    /// Whether it is a word that is likely to name an op, and not to be a keyword inside one.
    pub fn is_leading_word(&self, index: usize) -> bool {
        let word = self.spelling(index);
        // `gpu.launch` has a clause `module(@name)`.
        let is_listed = LEADING_WORDS.iter().any(|it| it.as_bytes() == word) && self.token(index + 1) != Token::LParen;
        self.token(index) == Token::Word && (word.contains(&b'.') || is_listed)
    }

    /// Whether it is the `^name` of `^name:` or `^name(...):` at the head of a block.
    pub fn is_label(&self, index: usize) -> bool {
        let arguments_end = self.partner(index + 1).filter(|_| self.token(index + 1) == Token::LParen);
        self.token(index) == Token::Caret
            && self.token(arguments_end.unwrap_or(index) + 1) == Token::Colon
            && self.is_among_ops(index)
            && self.starts_line(index)
    }

    pub fn starts_line(&self, index: usize) -> bool {
        let gap = |before: usize| &self.text[self.list[before].span.end as usize..self.list[index].span.start as usize];
        index.checked_sub(1).is_none_or(|before| gap(before).iter().copied().any(super::is_line_break))
    }
}

fn tokens(text: &[u8], mut at: usize) -> Result<Vec<Piece>> {
    let (mut list, built_in) = (Vec::new(), Settings::default().dialects);
    // Looking for the end again at each nested body would take quadratic time.
    let mut plain_until = 0;
    loop {
        let (token, mut span) = token_at(text, at);
        at = span.end as usize;
        match token {
            Token::End => return Ok(list),
            Token::Invalid => {
                let (offset, message) = explain_invalid(text, span.start as usize);
                return Err(Diagnostic::error(Span::at(offset), message));
            }
            Token::Hash | Token::Bang if text.get(at) == Some(&b'<') => {
                let name = str::from_utf8(&text[span.start as usize + 1..at]).unwrap_or_default();
                let is_known = built_in.dialect(name.split_once('.').map_or(name, |it| it.0)).is_some();
                if !is_known || at >= plain_until {
                    let end = end_of_body(text, at).ok_or_else(|| {
                        Diagnostic::error(span, "the brackets or quotes in this attribute or type do not match")
                    })?;
                    // A bracket in a comment counts towards the end of a body, so tokens may pair differently.
                    if is_known && !has_comment(&text[at..end]) {
                        plain_until = end;
                    } else {
                        (span.end, at) = (end as u32, end);
                    }
                }
            }
            _ => {}
        }
        list.push(Piece { token, span, partner: None, parent: None, opens_region: false });
    }
}

fn has_comment(body: &[u8]) -> bool {
    memchr::memmem::find(body, b"//").is_some()
}

/// The end of the `<...>` that starts at an offset. Only brackets and strings have a meaning in it.
fn end_of_body(text: &[u8], mut at: usize) -> Option<usize> {
    let mut closers = Vec::new();
    loop {
        match text[at..] {
            [] => return None,
            [b'<', ..] => closers.push(b'>'),
            [b'(', ..] => closers.push(b')'),
            [b'[', ..] => closers.push(b']'),
            [b'{', ..] => closers.push(b'}'),
            [closer @ (b'>' | b')' | b']' | b'}'), ..] => _ = closers.pop_if(|last| *last == closer)?,
            [b'-', b'>', ..] => at += 1,
            [b'"', ..] => at = Some(token_at(text, at)).filter(|it| it.0 == Token::String)?.1.end as usize - 1,
            _ => {}
        }
        at += 1;
        if closers.is_empty() {
            return Some(at);
        }
    }
}
