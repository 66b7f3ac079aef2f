//! A piece of text with its IR, and where that stands in the text.

use std::borrow::Cow;

use crate::ir::{Ir, Span};
use crate::syntax::{OpText, Outline, Token, token_at};

pub struct Parsed {
    pub ir: Ir,
    pub outline: Outline,
}

impl Parsed {
    pub fn text(&self) -> &[u8] {
        self.ir.source.text()
    }

    pub fn spelling(&self, span: Span) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.text()[span.range()])
    }

    /// An op's tokens from its name on, without those of its regions.
    pub fn header(&self, op: &OpText) -> impl Iterator<Item = (Token, Span)> {
        let (regions, end) = (&self.outline.regions[1..], op.span.end);
        let after = move |&(token, span): &(Token, Span)| {
            let region = regions.binary_search_by_key(&span.start, |region| region.span.start);
            let end = region.ok().filter(|_| token == Token::LBrace).map_or(span.end, |index| regions[index].span.end);
            Some(token_at(self.text(), end as usize))
        };
        std::iter::successors(Some(token_at(self.text(), op.name.start as usize)), after)
            .take_while(move |&(token, span)| token != Token::End && span.start < end)
    }
}
