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
    pub out: String,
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
        self.out.write_str(text)
    }
}

/// Whether a name can be written without quotes.
fn is_bare_identifier(name: &[u8]) -> bool {
    name.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.'))
}

impl Printer {
    pub fn new(options: PrintOptions) -> Printer {
        Printer { options, ..Printer::default() }
    }

    /// What `print` writes with the default options and no aliases.
    pub fn text_of(print: impl FnOnce(&mut Printer)) -> String {
        let mut printer = Printer::default();
        print(&mut printer);
        printer.out
    }

    #[inline]
    pub fn text(&mut self, text: &str) {
        // Most texts are one byte, for which a call to copy memory costs the most.
        match *text.as_bytes() {
            [byte @ ..0x80] => self.out.push(byte.into()),
            [first @ ..0x80, second @ ..0x80] => self.out.extend([char::from(first), char::from(second)]),
            _ => self.out.push_str(text),
        }
    }

    /// A part of a longer text. A copy of a fixed length needs no call, and what is too much is cut off again.
    #[inline]
    pub fn text_within(&mut self, source: &str, range: Range<usize>) {
        const COPIED: usize = 32;
        match source.get(range.start..range.start + COPIED).filter(|_| range.len() <= COPIED) {
            Some(more) => {
                let end = self.out.len() + range.len();
                self.out.push_str(more);
                self.out.truncate(end);
            }
            None => self.out.push_str(&source[range]),
        }
    }

    pub fn int(&mut self, value: i64) {
        self.out.push_str(itoa::Buffer::new().format(value));
    }

    /// Digit by digit, which for a few of them is faster than a call to copy memory.
    #[inline]
    pub fn small_int(&mut self, value: u32) {
        itoa::Buffer::new().format(value).bytes().for_each(|digit| self.out.push((digit & 0x7F).into()));
    }

    pub fn display(&mut self, value: impl fmt::Display) {
        // Writing to a string cannot fail.
        let _ = fmt::write(&mut self.out, format_args!("{value}"));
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
        self.out.push('"');
        for &byte in text.bytes() {
            match byte {
                b'\\' => self.text("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte.into()),
                _ => {
                    self.out.push('\\');
                    self.hex_bytes(&[byte]);
                }
            }
        }
        self.out.push('"');
    }

    pub fn keyword_or_string(&mut self, name: Name) {
        if is_bare_identifier(name.bytes()) { self.text(name.as_str()) } else { self.string(name) }
    }

    pub fn symbol_name(&mut self, name: Name) {
        self.out.push('@');
        if name.bytes().is_empty() { self.text("<<INVALID EMPTY SYMBOL>>") } else { self.keyword_or_string(name) }
    }

    fn hex_bytes(&mut self, bytes: &[u8]) {
        let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        self.out.extend(digits.map(|digit| char::from(b"0123456789ABCDEF"[usize::from(digit)])));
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
