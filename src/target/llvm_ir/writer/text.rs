//! Pieces of LLVM IR text. A tuple of pieces is a piece, so `("add ", left, ", ", Bare(right))` is an instruction.

use super::{Module, Value};
use crate::ir::Name;

pub trait Piece {
    fn write(&self, module: &Module, out: &mut String);
}

impl Module {
    pub fn text(&self, piece: impl Piece) -> String {
        let mut text = String::new();
        piece.write(self, &mut text);
        text
    }
}

/// Something in the text that gets its number later. Users' control characters are escaped, so none looks like one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    Local = 1,
    Node,
    AttributeGroup,
    Struct,
    BlockAddress,
}

impl Marker {
    const ALL: [Marker; 5] = [Self::Local, Self::Node, Self::AttributeGroup, Self::Struct, Self::BlockAddress];
    /// The id follows in this many ASCII characters of seven bits each.
    const DIGITS: usize = 5;

    pub fn write(self, id: u32, out: &mut String) {
        out.push(self as u8 as char);
        (0..Self::DIGITS).for_each(|digit| out.push((id >> (7 * digit) & 0x7F) as u8 as char));
    }

    /// Copies `text` to `out`, with whatever `resolve` writes in place of each marker.
    pub fn replace(mut text: &str, out: &mut String, mut resolve: impl FnMut(Marker, u32, &mut String)) {
        while let Some(at) = text.bytes().position(|byte| byte as usize <= Self::ALL.len()) {
            let (marker, digits) = (text.as_bytes()[at], &text.as_bytes()[at + 1..][..Self::DIGITS]);
            out.push_str(&text[..at]);
            resolve(
                Self::ALL[marker as usize - 1],
                digits.iter().rfold(0, |id, &digit| id << 7 | u32::from(digit)),
                out,
            );
            text = &text[at + 1 + Self::DIGITS..];
        }
        out.push_str(text);
    }
}

/// A value without its type.
pub struct Bare(pub Value);

/// Any bytes, as the inside of a string.
pub struct Escaped<'a>(pub &'a [u8]);

/// Any bytes, as a string.
pub struct Quoted<'a>(pub &'a [u8]);

/// Pieces with `", "` between them.
pub struct Joined<I>(pub I);

/// What follows `@`, `%` or `$`.
pub(super) struct Identifier(pub Name);

impl Piece for Escaped<'_> {
    fn write(&self, _: &Module, out: &mut String) {
        let hex = |nibble: u8| b"0123456789ABCDEF"[usize::from(nibble)] as char;
        for &byte in self.0 {
            match byte {
                b'\\' => out.push_str("\\\\"),
                b' '..=b'~' if byte != b'"' => out.push(byte as char),
                _ => out.extend(['\\', hex(byte >> 4), hex(byte & 15)]),
            }
        }
    }
}

impl Piece for Quoted<'_> {
    fn write(&self, module: &Module, out: &mut String) {
        ("\"", Escaped(self.0), "\"").write(module, out);
    }
}

impl Piece for Identifier {
    fn write(&self, module: &Module, out: &mut String) {
        let bytes = self.0.bytes();
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._".contains(byte);
        if bytes.first().is_some_and(|first| !first.is_ascii_digit()) && bytes.iter().all(is_plain) {
            out.push_str(self.0.as_str());
        } else {
            Quoted(bytes).write(module, out);
        }
    }
}

impl<I: IntoIterator<Item: Piece> + Clone> Piece for Joined<I> {
    fn write(&self, module: &Module, out: &mut String) {
        for (index, piece) in self.0.clone().into_iter().enumerate() {
            ((index > 0).then_some(", "), piece).write(module, out);
        }
    }
}

/// Written as it is, so never a user's text: that goes in [`Quoted`].
impl Piece for str {
    fn write(&self, _: &Module, out: &mut String) {
        out.push_str(self);
    }
}

impl Piece for String {
    fn write(&self, _: &Module, out: &mut String) {
        out.push_str(self);
    }
}

impl<T: Piece + ?Sized> Piece for &T {
    fn write(&self, module: &Module, out: &mut String) {
        (**self).write(module, out);
    }
}

impl<T: Piece> Piece for Option<T> {
    fn write(&self, module: &Module, out: &mut String) {
        self.iter().for_each(|piece| piece.write(module, out));
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Piece for $number {
            fn write(&self, _: &Module, out: &mut String) {
                out.push_str(itoa::Buffer::new().format(*self));
            }
        }
    )*};
}

numbers!(u32 u64 i64 usize);

macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: Piece, $($rest: Piece),+> Piece for ($first, $($rest),+) {
            fn write(&self, module: &Module, out: &mut String) {
                #[expect(non_snake_case, reason = "the type parameters double as bindings")]
                let ($first, $($rest),+) = self;
                $first.write(module, out);
                $($rest.write(module, out);)+
            }
        }
        tuples!($($rest)+);
    };
}

tuples!(A B C D E F G H I J K L);
