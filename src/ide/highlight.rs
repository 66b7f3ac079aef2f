//! What each token is, for colouring.

use rustc_hash::FxHashSet;

use super::chunk::Chunk;
use super::line_around;
use crate::ir::{Span, Type};
use crate::syntax::{Token, token_at, tokens};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Highlight {
    Op,
    Value,
    Argument,
    Block,
    Symbol,
    Type,
    Attribute,
    Field,
    Keyword,
    String,
    Number,
    Comment,
}

/// The types that take parameters in angle brackets.
pub const TYPE_CONSTRUCTORS: [&str; 5] = ["complex", "memref", "tensor", "tuple", "vector"];

impl Chunk {
    pub fn highlights(&self) -> Vec<(Span, Highlight)> {
        let (text, outline) = (self.text(), &self.outline);
        let op_names: FxHashSet<u32> =
            outline.ops.iter().filter(|op| op.kind.is_some()).map(|op| op.name.start).collect();
        let arguments =
            outline.values.iter().filter(|it| it.id.is_some_and(|id| self.ir.value(id).argument_of().is_some()));
        let arguments: FxHashSet<Span> = arguments.map(|value| value.name).collect();
        let is_argument = |span: Span| self.definition_at(span.start).is_some_and(|it| arguments.contains(&it.span));

        let (mut found, mut previous) = (Vec::new(), (Token::End, Span::at(0)));
        for (token, span) in tokens(text, 0).chain([(Token::End, Span::at(text.len()))]) {
            let mut gap = previous.1.end as usize;
            while let Some(slash) = memchr::memchr(b'/', &text[gap..span.start as usize]) {
                let comment = Span::new(gap + slash, line_around(text, gap + slash).end as usize);
                found.push((comment, Highlight::Comment));
                gap = comment.end as usize;
            }
            let (written, is_joined) = (&text[span.range()], previous.1.end == span.start);
            let follows_size =
                is_joined && matches!(previous.0, Token::Integer | Token::Question | Token::Star | Token::RSquare);
            let highlight = match token {
                Token::Word | Token::String if op_names.contains(&span.start) => Some(Highlight::Op),
                Token::Word if follows_size || Type::from_keyword(written).is_some() => Some(Highlight::Type),
                Token::Word => Some(match token_at(text, span.end as usize).0 {
                    Token::Equal => Highlight::Field,
                    Token::Less if TYPE_CONSTRUCTORS.iter().any(|name| name.as_bytes() == written) => Highlight::Type,
                    _ => Highlight::Keyword,
                }),
                Token::Percent if is_argument(span) => Some(Highlight::Argument),
                Token::Percent => Some(Highlight::Value),
                Token::Hash if previous.0 == Token::Percent => Some(Highlight::Number),
                Token::Hash => Some(Highlight::Attribute),
                Token::Caret => Some(Highlight::Block),
                Token::At => Some(Highlight::Symbol),
                Token::Bang => Some(Highlight::Type),
                Token::String => Some(Highlight::String),
                Token::Integer | Token::Float => Some(Highlight::Number),
                _ => None,
            };
            found.extend(highlight.filter(|_| !written.contains(&b'\r')).map(|highlight| (span, highlight)));
            previous = (token, span);
        }
        found
    }
}
