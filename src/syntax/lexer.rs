//! MLIR's tokens. Input is bytes, because a comment or string may hold any.

use logos::Logos;

use crate::ir::Span;

#[derive(Logos, Clone, Copy, PartialEq, Eq, Debug)]
#[logos(utf8 = false)]
#[logos(skip br"[ \t\n\r\x00]+")]
#[logos(skip(br"//(?-u:[^\n\r])*", allow_greedy = true))]
pub enum Token {
    /// A bare identifier, which includes keywords and scalar types.
    #[regex(br"[a-zA-Z_][a-zA-Z0-9_$.]*")]
    Word,
    #[regex(br"%([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    Percent,
    #[regex(br"\^([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    Caret,
    #[regex(br"#([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    Hash,
    #[regex(br"!([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    Bang,
    #[regex(br"@[a-zA-Z_][a-zA-Z0-9_$.]*")]
    #[regex(br#"@"((?-u:[^"\\\n\x0B\x0C])|\\["\\nt]|\\[0-9a-fA-F]{2})*""#)]
    At,
    #[regex(br#""((?-u:[^"\\\n\x0B\x0C])|\\["\\nt]|\\[0-9a-fA-F]{2})*""#)]
    String,
    #[regex(br"[0-9]+|0x[0-9a-fA-F]+")]
    Integer,
    #[regex(br"[0-9]+\.[0-9]*([eE][\-+]?[0-9]+)?")]
    Float,
    #[token(b"->")]
    Arrow,
    #[token(b":")]
    Colon,
    #[token(b",")]
    Comma,
    #[token(b"...")]
    Ellipsis,
    #[token(b"=")]
    Equal,
    #[token(b">")]
    Greater,
    #[token(b"<")]
    Less,
    #[token(b"{")]
    LBrace,
    #[token(b"}")]
    RBrace,
    #[token(b"(")]
    LParen,
    #[token(b")")]
    RParen,
    #[token(b"[")]
    LSquare,
    #[token(b"]")]
    RSquare,
    #[token(b"-")]
    Minus,
    #[token(b"+")]
    Plus,
    #[token(b"?")]
    Question,
    #[token(b"*")]
    Star,
    #[token(b"/")]
    Slash,
    #[token(b"|")]
    Bar,
    #[token(b"{-#")]
    MetadataStart,
    #[token(b"#-}")]
    MetadataEnd,
    /// Bytes that form no token; [`explain_invalid`] says why.
    Invalid,
    End,
}

const PUNCTUATION: [(&str, Token); 19] = [
    ("->", Token::Arrow),
    (":", Token::Colon),
    (",", Token::Comma),
    ("...", Token::Ellipsis),
    ("=", Token::Equal),
    (">", Token::Greater),
    ("<", Token::Less),
    ("{", Token::LBrace),
    ("}", Token::RBrace),
    ("(", Token::LParen),
    (")", Token::RParen),
    ("[", Token::LSquare),
    ("]", Token::RSquare),
    ("-", Token::Minus),
    ("+", Token::Plus),
    ("?", Token::Question),
    ("*", Token::Star),
    ("/", Token::Slash),
    ("|", Token::Bar),
];

impl Token {
    /// Empty for a token that is not punctuation.
    pub fn spelling(self) -> &'static str {
        PUNCTUATION.iter().find(|&&(_, token)| token == self).map_or("", |&(text, _)| text)
    }
}

/// By byte, the punctuation that is not the start of a longer token. Nearly half of all tokens are these.
static LONE_BYTES: [Option<Token>; 256] = {
    let (mut table, mut left) = ([None; 256], PUNCTUATION.as_slice());
    while let [(text, token), rest @ ..] = left {
        if text.len() == 1 && !matches!(token, Token::Minus | Token::Slash | Token::LBrace) {
            table[text.as_bytes()[0] as usize] = Some(*token);
        }
        left = rest;
    }
    table
};

/// The first token at or after an offset.
#[inline]
pub fn token_at(text: &[u8], offset: usize) -> (Token, Span) {
    // Most tokens follow a space or an indentation, and to skip anything the lexer starts twice.
    let offset = offset + usize::from(text.get(offset) == Some(&b'\n'));
    let spaces =
        |&bytes: &[u8; 16]| (u128::from_le_bytes(bytes) ^ u128::from_le_bytes([b' '; 16])).trailing_zeros() / 8;
    let offset = offset + text[offset..].first_chunk().map_or(0, spaces) as usize;
    match text.get(offset).and_then(|&byte| LONE_BYTES[usize::from(byte)]) {
        Some(token) => (token, Span::new(offset, offset + 1)),
        None => lex(text, offset),
    }
}

#[inline(never)]
fn lex(text: &[u8], offset: usize) -> (Token, Span) {
    let mut lexer = Token::lexer(&text[offset..]);
    match lexer.next() {
        Some(token) => {
            (token.unwrap_or(Token::Invalid), Span::new(offset + lexer.span().start, offset + lexer.span().end))
        }
        None => (Token::End, Span::at(text.len())),
    }
}

/// The tokens from an offset to the end.
pub fn tokens(text: &[u8], offset: usize) -> impl Iterator<Item = (Token, Span)> {
    let spanned = Token::lexer(&text[offset..]).spanned();
    spanned.map(move |(token, at)| (token.unwrap_or(Token::Invalid), Span::new(offset + at.start, offset + at.end)))
}

/// Where MLIR reports the invalid token that starts at an offset, and in what words.
pub fn explain_invalid(text: &[u8], start: usize) -> (usize, &'static str) {
    match text[start..] {
        [b'%', ..] => (start, "invalid SSA name"),
        [b'^', ..] => (start, "invalid block name"),
        [b'#', ..] => (start, "invalid attribute name"),
        [b'!', ..] => (start, "invalid type identifier"),
        [b'.', ..] => (start + 1, "expected three consecutive dots for an ellipsis"),
        [b'"', ..] => explain_invalid_string(text, start + 1),
        [b'@', b'"', ..] => explain_invalid_string(text, start + 2),
        [b'@', ..] => ((start + 1).min(text.len()), "@ identifier expected to start with letter or '_'"),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] if start == 0 => (start, "the input is UTF-16, but must be UTF-8"),
        _ => (start, "unexpected character"),
    }
}

fn explain_invalid_string(text: &[u8], mut at: usize) -> (usize, &'static str) {
    loop {
        at += match text[at..] {
            [] | [b'\n' | 0x0B | 0x0C, ..] => return (at, "expected '\"' in string literal"),
            [b'\\', b'"' | b'\\' | b'n' | b't', ..] => 2,
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => 3,
            [b'\\', ..] => return (at, "unknown escape in string literal"),
            _ => 1,
        };
    }
}

/// An integer token's value, if it fits.
pub fn unsigned(token: &[u8]) -> Option<u64> {
    let (digits, radix) = token.strip_prefix(b"0x").map_or((token, 10), |digits| (digits, 16));
    digits.iter().try_fold(0u64, |value, &digit| {
        value.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
    })
}

/// The bytes that a string token stands for, given with its quotes.
pub fn unquote(token: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    let mut rest = &token[1..token.len() - 1];
    if !rest.contains(&b'\\') {
        return rest.into();
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes.into(),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
            [b'\\', high, low, ..] => (digit(high) << 4 | digit(low), 3),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cuts_find_the_tokens_of_the_lexer() {
        let (mut random, alphabet) = (fastrand::Rng::with_seed(1), b"     \n\n\t\r%%aZ_09$.-></{#@\":,(\0\xC3");
        for _ in 0..20_000 {
            let text: Vec<u8> = (0..random.usize(..24)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            for offset in 0..=text.len() {
                assert_eq!(token_at(&text, offset), lex(&text, offset), "{offset} in {}", text.escape_ascii());
            }
        }
    }
}
