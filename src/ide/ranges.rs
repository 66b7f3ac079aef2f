//! From MLIR's location of a diagnostic, which is often only near the slip, to the range to underline.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::line_around;
use super::names::Named;
use super::parsed::Parsed;
use crate::ir::{Diagnostic, Loc, OpId, Severity, Span, Subject};
use crate::syntax::{OpText, Token, token_at, tokens};

/// How far from a diagnostic's location its subject may stand.
const REACH: u32 = 1024;

pub struct Placer<'c> {
    chunk: &'c Named,
    by_id: OnceCell<FxHashMap<OpId, &'c OpText>>,
    /// The names of ops that were given a `loc(...)`, by that.
    by_loc: OnceCell<FxHashMap<Loc, Span>>,
}

impl<'c> Placer<'c> {
    pub fn new(chunk: &'c Named) -> Placer<'c> {
        Placer { chunk, by_id: OnceCell::new(), by_loc: OnceCell::new() }
    }

    pub fn place(&self, raised: Diagnostic) -> Finding {
        let op = raised.op.and_then(|op| self.text_of(op));
        let anchor = match (raised.loc, op) {
            (Loc::Unknown | Loc::Attr(_), Some(op)) => op.name,
            (loc, _) => self.span_of(loc).unwrap_or_else(|| token_at(self.chunk.text(), 0).1),
        };
        let span = raised.subject.as_ref().and_then(|subject| self.find(subject, anchor, op)).unwrap_or(anchor);
        let mut shown = Diagnostic::new(raised.severity, span, raised.message.as_str());
        shown.help.clone_from(&raised.help);
        let followers = raised.followers.iter().flat_map(|follower| std::iter::once(follower).chain(&follower.notes));
        let notes = raised.notes.iter().chain(followers);
        shown.notes = notes
            .map(|it| Diagnostic::new(Severity::Note, self.span_of(it.loc).unwrap_or(span), &*it.message))
            .collect();
        Finding { raised, shown, span }
    }

    /// An implicit terminator has the text of its parent.
    fn text_of(&self, op: OpId) -> Option<&'c OpText> {
        let by_id = self.by_id.get_or_init(|| self.chunk.outline.ops.iter().map(|op| (op.id, op)).collect());
        self.chunk.ir.op(op).self_and_ancestors().find_map(|op| by_id.get(&op.id).copied())
    }

    fn span_of(&self, loc: Loc) -> Option<Span> {
        let Parsed { ir, outline } = &**self.chunk;
        match loc {
            Loc::Source(span) if span.start < span.end => Some(span),
            Loc::Source(span) => {
                let token = token_at(self.chunk.text(), span.start as usize).1;
                Some(if token.start == span.start { token } else { span })
            }
            Loc::Attr(_) => {
                let by_loc = || outline.ops.iter().rev().map(|op| (ir.op(op.id).loc(), op.name)).collect();
                self.by_loc.get_or_init(by_loc).get(&loc).copied()
            }
            Loc::Unknown | Loc::Point(..) => None,
        }
    }

    fn find(&self, subject: &Subject, anchor: Span, op: Option<&OpText>) -> Option<Span> {
        let text = self.chunk.text();
        let within = |range: Span| match subject {
            Subject::Word(word) => occurrences(text, range, word).next(),
            Subject::Field(field) => field_value(text, range, field),
            Subject::Range(span) => Some(*span),
        };
        let Some(op) = op else {
            let line = line_around(text, anchor.start as usize);
            let before = Span { start: line.start.max(anchor.start.saturating_sub(REACH)), end: anchor.start };
            let after = Span { end: (anchor.start + REACH).min(text.len() as u32), ..anchor };
            let Subject::Word(word) = subject else { return within(after) };
            let earlier = || occurrences(text, before, word).last();
            return within(anchor).or_else(earlier).or_else(|| within(Span { end: line.end.min(after.end), ..after }));
        };
        let first_region = self.chunk.outline.regions[1..].partition_point(|region| region.span.start < op.span.start);
        let end =
            self.chunk.outline.regions.get(first_region + 1).map_or(op.span.end, |it| it.span.start.min(op.span.end));
        let found = within(Span { start: op.name.start, end: end.max(op.name.end) });
        // Then what follows the regions, and the definitions of the aliases that the op uses.
        found.or_else(|| {
            self.chunk.header(op).find_map(|(token, span)| match token {
                Token::Hash => within(self.chunk.definition_at(span.start + 1).map_or(span, |alias| alias.extent)),
                _ => within(span),
            })
        })
    }
}

/// Where a word stands that is no part of a longer one.
fn occurrences(text: &[u8], range: Span, word: &str) -> impl Iterator<Item = Span> {
    let is_inner = |at: usize| text.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let found = memchr::memmem::find_iter(&text[range.range()], word).map(move |at| range.start as usize + at);
    let whole =
        found.filter(move |&at| !word.is_empty() && !is_inner(at.wrapping_sub(1)) && !is_inner(at + word.len()));
    whole.map(|at| Span::new(at, at + word.len()))
}

/// What follows the first `field =`.
fn field_value(text: &[u8], range: Span, field: &str) -> Option<Span> {
    let mut rest = tokens(&text[..range.end as usize], range.start as usize).peekable();
    loop {
        let (_, name) = rest.next()?;
        if &text[name.range()] == field.as_bytes() && rest.next_if(|&(token, _)| token == Token::Equal).is_some() {
            break;
        }
    }
    let mut depth = 0;
    let value = rest.take_while(|&(token, _)| {
        depth += nesting_change(token);
        depth > 0 || (depth == 0 && token != Token::Comma)
    });
    value.map(|(_, span)| span).reduce(|first, last| Span { end: last.end, ..first })
}

pub fn nesting_change(token: Token) -> i32 {
    match token {
        Token::Less | Token::LParen | Token::LSquare | Token::LBrace => 1,
        Token::Greater | Token::RParen | Token::RSquare | Token::RBrace => -1,
        _ => 0,
    }
}

pub struct Finding {
    /// As `gpuir-opt` would report it.
    pub raised: Diagnostic,
    /// With exact ranges, and with the followers as notes.
    pub shown: Diagnostic,
    pub span: Span,
}
