//! Building numbers, dictionaries, distinct attributes and locations from what the grammar has read.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use rustc_hash::FxHashSet;

use super::{Builder, Literal, Scalar};
use crate::ir::{Attr, AttrKind, Float, FloatKind, Location, Name, NamedAttr, Result, Span, Type};
use crate::syntax::Token;

/// An attribute that waits for its type. The spans are those of the keywords.
pub enum Untyped {
    Number(Scalar),
    String(Name),
    Dense(Span, Box<Literal>),
    Sparse(Span, Option<(Box<Literal>, Box<Literal>)>),
    Resource(Span, Name),
}

/// A dictionary as far as it has been read.
#[derive(Default)]
pub struct Entries {
    list: Vec<NamedAttr>,
    /// Those of the list, once it is too long to search.
    names: FxHashSet<Name>,
}

impl Entries {
    fn has(&mut self, name: Name) -> bool {
        const MOST_SEARCHED: usize = 16;
        if self.list.len() <= MOST_SEARCHED {
            return self.list.iter().any(|entry| entry.name == name);
        }
        self.names.extend(self.list[self.names.len()..].iter().map(|entry| entry.name));
        self.names.contains(&name)
    }

    pub fn with_last_value(mut self, value: Attr) -> Entries {
        self.list.last_mut().into_iter().for_each(|entry| entry.value = value);
        self
    }

    pub fn finish(self) -> Attr {
        Attr::dictionary(&self.list)
    }
}

impl Builder<'_, '_> {
    pub const STRIDE_EXPECTED: &'static str = "expected a 64-bit signed integer or '?'";

    pub fn typed(&self, value: Untyped, ty: Option<Type>) -> Result<Attr> {
        match (value, ty) {
            (Untyped::Number(number), _) => self.number(number, ty),
            (Untyped::String(text), _) => Ok(Attr::new(AttrKind::String(text, ty.unwrap_or(Type::NONE)))),
            (_, None) => Err(self.missing("expected ':'")),
            (Untyped::Dense(start, literal), Some(ty)) => self.dense(start, &literal, self.static_shape(start, ty)?),
            (Untyped::Sparse(start, parts), Some(ty)) => self.sparse(start, parts, self.static_shape(start, ty)?),
            (Untyped::Resource(_, name), Some(ty)) if ty.is_shaped() => {
                Ok(Attr::new(AttrKind::DenseResource(ty, name)))
            }
            (Untyped::Resource(start, _), _) => Err(self.at(start, "`dense_resource` expected a shaped type")),
        }
    }

    fn number(&self, number: Scalar, ty: Option<Type>) -> Result<Attr> {
        let ty = ty.unwrap_or(if number.token == Token::Float { Type::F64 } else { Type::I64 });
        let fault = match ty.as_float() {
            Some(kind) => return Ok(self.float(number, kind)?.to_attr()),
            None if number.token == Token::Float => {
                return Err(self.here("floating point value not valid for specified type"));
            }
            None if !ty.is_integer_or_index() => "integer literal not valid for specified type",
            None if number.negative && ty.is_unsigned() => {
                "negative integer literal not valid for unsigned integer type"
            }
            None => match self.integer(number, ty) {
                Some(value) => return Ok(Attr::int(ty, value)),
                None => "integer constant out of range for attribute",
            },
        };
        Err(self.at(number.span, fault))
    }

    fn magnitude(&self, number: Scalar) -> Option<BigUint> {
        self.unsigned::<u64>(number.span).map(BigUint::from).or_else(|| match self.bytes(number.span) {
            [b'0', b'x', digits @ ..] => BigUint::parse_bytes(digits, 16),
            digits => BigUint::parse_bytes(digits, 10),
        })
    }

    /// `None` where it is out of range. A signless integer may be written as signed or as unsigned.
    pub(super) fn integer(&self, number: Scalar, ty: Type) -> Option<BigInt> {
        let (magnitude, width) = (self.magnitude(number)?, u64::from(ty.storage_width()));
        let fits = match number.negative {
            true => !magnitude.is_zero() && (&magnitude - 1u8).bits() < width,
            false if ty.is_signless() || ty.is_unsigned() => magnitude.bits() <= width,
            false => magnitude.bits() < width.max(1),
        };
        fits.then(|| if number.negative { -BigInt::from(magnitude) } else { magnitude.into() })
    }

    /// A decimal number passes through `f64`, as in MLIR; a hexadecimal one gives the bits.
    pub(super) fn float(&self, number: Scalar, kind: FloatKind) -> Result<Float> {
        let fault = match number.token {
            Token::Float if number.negative && !kind.has_sign_and_zero() => "this floating point type has no sign",
            Token::Float => {
                let magnitude: f64 = self.spelling(number.span).parse().unwrap_or_default();
                return Ok(Float::from_f64(kind, if number.negative { -magnitude } else { magnitude }));
            }
            Token::Integer if !self.bytes(number.span).starts_with(b"0x") => {
                let error = self.at(number.span, "unexpected decimal integer literal for a floating point value");
                return Err(error.with_note(number.span, "add a trailing dot to make the literal a float"));
            }
            Token::Integer if number.negative => "hexadecimal float literal should not have a leading minus",
            Token::Integer => match self.magnitude(number).filter(|bits| bits.bits() <= kind.width().into()) {
                Some(bits) => return Ok(Float { kind, bits: bits.try_into().unwrap_or_default() }),
                None => "hexadecimal float constant out of range for type",
            },
            _ => "expected floating point literal",
        };
        Err(self.at(number.span, fault))
    }

    pub fn stride(&self, start: u32, number: Scalar) -> Result<i64> {
        let value = self.unsigned::<i64>(number.span).ok_or_else(|| self.at_offset(start, Self::STRIDE_EXPECTED))?;
        Ok(if number.negative { -value } else { value })
    }

    pub fn key(&self, mut entries: Entries, token: Span) -> Result<Entries> {
        let name = self.word_or_string(token);
        if name.bytes().is_empty() {
            return Err(self.at(token, "expected valid attribute name"));
        } else if entries.has(name) {
            return Err(self.at(token, format!("duplicate key '{name}' in dictionary attribute")));
        }
        entries.list.push(NamedAttr { name, value: Attr::UNIT });
        Ok(entries)
    }

    pub fn distinct_id(&self, token: Span) -> Result<u64> {
        self.unsigned(token).ok_or_else(|| self.here("expected an unsigned 64-bit integer"))
    }

    pub fn distinct(&self, (start, id): (Span, u64), referenced: Attr) -> Result<Attr> {
        let attr = *self.parser().values.distinct.entry(id).or_insert_with(|| Attr::distinct(referenced));
        match attr.kind() {
            AttrKind::Distinct { referenced: earlier, .. } if earlier != referenced => {
                Err(self.at(start, format!("referenced attribute does not match previous definition: {earlier}")))
            }
            _ => Ok(attr),
        }
    }

    pub fn location_attr(&self, attr: Attr) -> Result<Attr> {
        attr.as_location().map(|_| attr).ok_or_else(|| self.here(format!("expected location attribute, but got{attr}")))
    }

    pub fn named_location(&self, name: Span, child: Attr) -> Attr {
        Attr::location(Location::Named { name: self.string(name), child })
    }

    /// A line or column number.
    pub fn position(&self, token: Span, what: &str) -> Result<u32> {
        let too_large = || self.before(token, format!("expected integer {what} number in FileLineColRange"));
        self.unsigned(token).ok_or_else(too_large)
    }

    pub fn range((file, line, column): (Name, u32, u32), end_line: u32, end_column: u32) -> Attr {
        Attr::location(Location::File { file, line, column, end_line, end_column })
    }
}
