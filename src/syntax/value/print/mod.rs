//! Printing types, attributes and locations.

mod affine;
mod alias;
mod attribute;
mod dialect;
mod draft;
mod elements;
mod location;
mod params;
mod resource;
mod types;

pub use affine::{AffinePiece, spell_affine_expr};

use std::fmt;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::ir::{AffineExpr, AffineMap, Attr, Float, IntegerSet, Name, Type};
use alias::Aliases;
pub use alias::is_printed_as_alias;
pub use draft::Piece;

#[derive(Clone, Copy, Debug, Default)]
pub struct PrintOptions {
    pub generic: bool,
    pub debug_info: bool,
    pub pretty_debug_info: bool,
    pub local_scope: bool,
    pub name_loc_as_prefix: bool,
    pub skip_regions: bool,
    pub unique_ssa_ids: bool,
    /// A constant with more elements than this is left out, unless it is a splat.
    pub elide_elements_above: Option<u64>,
    /// A resource with more characters than this is left out.
    pub elide_resources_above: Option<u64>,
    /// A constant with more elements than this, 100 by default, is printed in hexadecimal; none is if this is -1.
    pub hex_elements_above: Option<i64>,
}

#[derive(Default)]
pub struct Printer {
    /// UTF-8. As a `String` it would be checked for the ends of characters at every step.
    pub(in crate::syntax) out: Vec<u8>,
    pub options: PrintOptions,
    aliases: Aliases,
    draft: Option<Box<draft::Draft>>,
    /// Distinct attributes are numbered in the order of printing.
    distinct_numbers: FxHashMap<u64, usize>,
    /// The resources that what was printed refers to, in order.
    pub used_resources: Vec<Name>,
    float_texts: FxHashMap<Float, Box<str>>,
}

impl fmt::Write for Printer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text(text);
        Ok(())
    }
}

/// Whether a name can be written without quotes.
fn is_bare_identifier(name: &[u8]) -> bool {
    name.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.'))
}

/// For the low four bits.
fn hex_digit(bits: u8) -> u8 {
    b"0123456789ABCDEF"[usize::from(bits & 15)]
}

/// What printers have written.
pub fn into_text(printed: Vec<u8>) -> String {
    String::from_utf8(printed).expect("a printer writes whole characters")
}

impl Printer {
    pub fn new(options: PrintOptions) -> Printer {
        Printer { options, ..Printer::default() }
    }

    /// What `print` writes with the default options and no aliases.
    pub fn text_of(print: impl FnOnce(&mut Printer)) -> String {
        let mut printer = Printer::default();
        print(&mut printer);
        into_text(printer.out)
    }

    #[inline]
    pub fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    pub fn texts<const N: usize>(&mut self, texts: [&str; N]) {
        texts.iter().for_each(|text| self.text(text));
    }

    /// A literal of a declared syntax. Most are one byte, for which a call to copy memory costs the most.
    #[inline]
    pub fn mostly_one_byte(&mut self, text: &str) {
        if let &[byte] = text.as_bytes() { self.out.push(byte) } else { self.text(text) }
    }

    /// The first of some bytes. A copy of a fixed length needs no call, and what is too much is cut off again.
    #[inline(always)]
    fn first_of<const N: usize>(&mut self, bytes: &[u8; N], count: usize) {
        let end = self.out.len() + count;
        self.out.extend_from_slice(bytes);
        self.out.truncate(end);
    }

    /// A part of a longer text.
    #[inline(always)]
    pub fn text_within(&mut self, source: &[u8], range: Range<usize>) {
        const COPIED: usize = 32;
        let (from_start, count) = (&source[range.start..], range.end - range.start);
        match from_start.first_chunk::<COPIED>().filter(|_| count <= COPIED) {
            Some(more) => self.first_of(more, count),
            None => self.out.extend_from_slice(&from_start[..count]),
        }
    }

    pub fn int(&mut self, value: i64) {
        match u32::try_from(value) {
            Ok(small @ ..10_000) => self.small_int(small),
            _ => self.text(itoa::Buffer::new().format(value)),
        }
    }

    /// Up to four digits take no branch and no call.
    #[inline]
    pub fn small_int(&mut self, value: u32) {
        if value >= 10_000 {
            return self.int(value.into());
        }
        let pair = |number: u32| (number / 10) | ((number % 10) << 8);
        let digits = pair(value / 100) | (pair(value % 100) << 16);
        let zeros = (digits | 1 << 24).trailing_zeros() / 8;
        let text = (digits | u32::from_le_bytes(*b"0000")) >> (8 * zeros);
        self.first_of(&text.to_le_bytes(), 4 - zeros as usize);
    }

    pub fn display(&mut self, value: impl fmt::Display) {
        // Writing to memory cannot fail.
        let _ = fmt::write(self, format_args!("{value}"));
    }

    pub fn comma_separated<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Printer, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            print(self, item);
        }
    }

    /// In quotes, with escapes.
    pub fn string(&mut self, text: Name) {
        self.out.reserve(text.bytes().len() + 2);
        self.text("\"");
        for &byte in text.bytes() {
            match byte {
                b'\\' => self.text("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte),
                _ => self.out.extend([b'\\', hex_digit(byte >> 4), hex_digit(byte)]),
            }
        }
        self.text("\"");
    }

    pub fn keyword_or_string(&mut self, name: Name) {
        if is_bare_identifier(name.bytes()) { self.text(name.as_str()) } else { self.string(name) }
    }

    pub fn symbol_name(&mut self, name: Name) {
        self.text("@");
        if name.bytes().is_empty() { self.text("<<INVALID EMPTY SYMBOL>>") } else { self.keyword_or_string(name) }
    }

    fn hex_bytes(&mut self, bytes: &[u8]) {
        self.out.extend(bytes.iter().flat_map(|&byte| [hex_digit(byte >> 4), hex_digit(byte)]));
    }
}

macro_rules! display_with {
    ($($value:ty => $method:ident),*) => {$(
        impl fmt::Display for $value {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&Printer::text_of(|printer| printer.$method(*self)))
            }
        }
    )*};
}

display_with! {
    Type => ty, Attr => attr, Float => float, AffineExpr => affine_expr, AffineMap<'_> => affine_map,
    IntegerSet<'_> => integer_set
}

/// Whether `: type` follows a typed attribute.
#[derive(Clone, Copy, PartialEq)]
enum ShowType {
    Always,
    /// Not where the parser would assume it: `i64` and `f64`.
    UnlessDefault,
    Never,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_of_each_length_have_their_digits() {
        for value in (-11..10_011).chain([u32::MAX.into(), i64::MIN, i64::MAX]) {
            assert_eq!(Printer::text_of(|printer| printer.int(value)), value.to_string());
        }
    }
}
