//! The space between two tokens on a line.
//!
//! Where MLIR prints both forms, or where a space has a meaning (`4x?xf32`, `#name<`, `%0#1`, `-1`), the author decides.
//! A space is removed only beside a bracket or before a comma or colon, where two tokens cannot run together.

use super::scan::Pieces;
use crate::syntax::Token::{self, *};

pub enum Gap {
    None,
    One,
    /// One space if there was any.
    AsWritten,
}

/// Between the piece at an index and the one before it.
pub fn before(pieces: &Pieces, right: usize) -> Gap {
    let left = right - 1;
    let compares = |index| matches!(pieces.token(index), Less | Greater) && pieces.partner(index).is_none();
    match (pieces.token(left), pieces.token(right)) {
        (LParen | LSquare, _) | (_, RParen | RSquare | Comma) => Gap::None,
        (Less, _) if pieces.opens(left) => Gap::None,
        (_, Greater) if pieces.closes(right) && !pieces.spelling(left).ends_with(b"-") => Gap::None,
        (Comma, _) if is_printed_tight(pieces, left) => Gap::AsWritten,
        (Comma | Arrow, _) | (_, Arrow) => Gap::One,
        // The two halves of `==`, `+=` or `>=`.
        (Equal | Plus | Minus | Star | Slash | Bar, Equal) => Gap::AsWritten,
        (_, Equal) if compares(left) => Gap::AsWritten,
        (_, Less | Greater) if compares(right) && pieces.token(right + 1) == Equal => Gap::One,
        (Equal, Greater) => Gap::AsWritten,
        (Equal, _) | (_, Equal) => Gap::One,
        (_, Colon) => before_colon(pieces, right),
        // `%0:2`, `"file":1:2` and `@outer::@inner`.
        (Colon, Integer | String | At) => Gap::AsWritten,
        (Colon, _) | (Word, Percent | At | Caret | LBrace) | (RParen | RBrace, Word) | (RParen, LBrace) => Gap::One,
        (_, LBrace) if pieces.list[right].opens_region => Gap::One,
        _ => Gap::AsWritten,
    }
}

fn before_colon(pieces: &Pieces, colon: usize) -> Gap {
    let left = colon - 1;
    let label = pieces.partner(left).map_or(left, |arguments| arguments.saturating_sub(1));
    let is_key = pieces.token(left) == Word && !pieces.is_leading_word(left);
    let starts_type = matches!(pieces.token(colon + 1), Word | Bang | LParen) && pieces.token(left) != Colon;
    if pieces.is_label(label) {
        Gap::None
    } else if starts_type && !is_key && pieces.is_among_ops(colon) {
        Gap::One
    } else {
        Gap::AsWritten
    }
}

/// Whether MLIR prints no space after this comma: in `fastmath<nnan,ninf>`, and in a complex number.
fn is_printed_tight(pieces: &Pieces, comma: usize) -> bool {
    let Some(bracket) = pieces.parent(comma) else { return false };
    let around: [Token; 4] = [-2, -1, 1, 2].map(|by| pieces.token(comma.wrapping_add_signed(by)));
    let is_element = matches!(pieces.token(bracket.wrapping_sub(1)), Less | LSquare | Comma);
    match (pieces.token(bracket), around) {
        (Less, [Less | Comma, Word, Word, Comma | Greater]) => true,
        (LParen, [LParen | Minus, Integer | Float, Integer | Float | Minus, _]) => is_element,
        (LParen, [LParen, Word, Word, RParen]) => {
            is_element && matches!(pieces.spelling(comma - 1), b"true" | b"false")
        }
        _ => false,
    }
}
