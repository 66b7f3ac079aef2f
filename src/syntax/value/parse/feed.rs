//! Hands the cursor's tokens to the grammar.
//!
//! The cursor moves past a token only when the grammar asks for the next, so a token that merely ends a value stays
//! unread. Asking also proves that the last token was accepted; that is when shapes and dialect values are read.

use super::{Builder, Goal, Shape, types};
use crate::ir::{Attr, Result, Span, Type};
use crate::syntax::{Parser, Token, lexer};

#[derive(Clone, Debug)]
pub enum Tok<'s> {
    Goal(Goal),
    Token(Token, Span),
    Word(&'s str, Span),
    ScalarType(Span),
    DoubleColon(Span),
    Shape(Box<Shape>),
    Type(Type),
    Attr(Attr),
}

pub struct Feed<'b, 'p, 's> {
    builder: &'b Builder<'p, 's>,
    goal: Option<Goal>,
    /// The token that the grammar has seen last, if the cursor still stands on it.
    offered: Option<(Token, Span)>,
    /// The text of the token before that.
    previous: &'s [u8],
    open_brackets: u32,
}

impl<'b, 'p, 's> Feed<'b, 'p, 's> {
    pub fn new(builder: &'b Builder<'p, 's>, goal: Goal) -> Self {
        Feed { builder, goal: Some(goal), offered: None, previous: &[], open_brackets: 0 }
    }

    /// Moves past an accepted token. Returns the value that it starts, if the grammar does not parse that itself.
    fn accept(&mut self, parser: &mut Parser<'s>, token: Token, span: Span) -> Result<Option<Tok<'s>>> {
        let previous = std::mem::replace(&mut self.previous, &parser.text[span.range()]);
        match token {
            Token::Hash => return Ok(Some(Tok::Attr(parser.dialect_attr(None)?))),
            Token::Bang => return Ok(Some(Tok::Type(parser.dialect_type()?))),
            _ => parser.resume_at(span.end as usize),
        }
        match token {
            Token::Less | Token::Greater if parser.at(Token::Equal) => {}
            Token::Less | Token::LParen | Token::LSquare | Token::LBrace => {
                self.open_brackets += 1;
                parser.descend(1)?;
            }
            Token::Greater | Token::RParen | Token::RSquare | Token::RBrace if self.open_brackets > 0 => {
                self.open_brackets -= 1;
                parser.ascend(1);
            }
            _ => {}
        }
        let shape = match (previous, token) {
            (b"vector", Token::Less) => parser.vector_shape()?,
            (b"tensor" | b"memref", Token::Less) => parser.ranked_or_unranked_shape()?,
            _ => return Ok(None),
        };
        Ok(Some(Tok::Shape(Box::new(shape))))
    }

    fn offer(&mut self, parser: &Parser<'s>) -> Tok<'s> {
        let (token, mut span) = (parser.token(), parser.span());
        let mut extend_over = |wanted: Token| {
            let (next, next_span) = lexer::token_at(parser.text, span.end as usize);
            span.end = if next == wanted { next_span.end } else { span.end };
            (next == wanted, span)
        };
        let offered = match token {
            Token::Word if types::is_scalar(parser.spelling()) => Tok::ScalarType(span),
            Token::Word => Tok::Word(parser.peek_keyword().unwrap_or_default(), span),
            Token::Percent => Tok::Token(token, extend_over(Token::Hash).1),
            Token::Colon if self.previous.starts_with(b"@") => match extend_over(Token::Colon) {
                (true, both) => Tok::DoubleColon(both),
                (false, single) => Tok::Token(token, single),
            },
            _ => Tok::Token(token, span),
        };
        self.offered = Some((token, span));
        offered
    }
}

impl<'s> Iterator for Feed<'_, '_, 's> {
    type Item = Result<(u32, Tok<'s>, u32)>;

    fn next(&mut self) -> Option<Self::Item> {
        let parser = &mut **self.builder.parser();
        let read = match (self.goal.take(), self.offered.take()) {
            (Some(goal), _) => Ok(Some(Tok::Goal(goal))),
            (_, Some((Token::End, _))) => return None,
            (_, Some((token, span))) => self.accept(parser, token, span),
            _ => Ok(None),
        };
        let Span { start, end } = parser.span();
        Some(read.map(|value| (start, value.unwrap_or_else(|| self.offer(parser)), end)))
    }
}

impl Drop for Feed<'_, '_, '_> {
    fn drop(&mut self) {
        self.builder.parser().ascend(self.open_brackets);
    }
}
