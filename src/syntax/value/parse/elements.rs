//! Building `dense<...>`, `sparse<...>` and `array<...>` from their literals.

use super::Builder;
use crate::ir::{Attr, AttrKind, DenseElements, Result, Span, Type, TypeKind, joined};
use crate::syntax::{Token, well_formed};
use num_bigint::{BigInt, Sign};

/// A number, string or boolean, before its type is known. The span leaves out the minus.
#[derive(Clone, Copy)]
pub struct Scalar {
    pub token: Token,
    pub span: Span,
    pub negative: bool,
}

impl Scalar {
    pub fn new(token: Token, span: Span) -> Scalar {
        Scalar { token, span, negative: false }
    }
}

/// Nested lists of scalars. The shape is empty for a splat.
#[derive(Default)]
pub struct Literal {
    start: Span,
    shape: Vec<i64>,
    scalars: Vec<Scalar>,
}

pub struct DenseArray {
    element: Type,
    values: Vec<Attr>,
}

impl DenseArray {
    pub fn expectation(&self) -> &'static str {
        if self.element.is_float() { "expected floating point literal" } else { "expected integer literal" }
    }

    pub fn finish(self) -> Attr {
        if self.element.is_float() || self.element.storage_width() > 64 {
            return Attr::new(AttrKind::ScalarArray(self.element, &self.values));
        }
        let zero_extends = self.element.is_unsigned() || self.element.width() == Some(1);
        let small = |value: &Attr| if zero_extends { value.as_u64().map(|bits| bits as i64) } else { value.as_i64() };
        Attr::new(AttrKind::IntArray(self.element, &self.values.iter().filter_map(small).collect::<Vec<_>>()))
    }
}

/// The bytes of a `"0x..."` token.
pub fn hex_bytes(token: &[u8]) -> Option<Vec<u8>> {
    let (pairs, []) = token.strip_prefix(b"\"0x")?.strip_suffix(b"\"")?.as_chunks() else { return None };
    let digit = |byte| char::from(byte).to_digit(16);
    pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect()
}

/// The type of the scalars that make up an element, and how many do.
fn parts(element: Type) -> (Type, usize) {
    if let TypeKind::Complex(part) = element.kind() { (part, 2) } else { (element, 1) }
}

/// Literals.
impl Builder<'_, '_> {
    pub fn push_scalar(&self, scalar: Scalar) {
        self.scalars.borrow_mut().push(scalar);
    }

    pub fn next_row(&self, mut shape: Vec<i64>, row: Vec<i64>) -> Result<Vec<i64>> {
        if shape[1..] != row {
            return Err(self.here("tensor literal is invalid; ranks are not consistent between elements"));
        }
        shape[0] += 1;
        Ok(shape)
    }

    pub fn literal(&self, start: u32, shape: Vec<i64>) -> Box<Literal> {
        Box::new(Literal { start: Span::at(start as usize), shape, scalars: self.scalars.take() })
    }

    pub(super) fn static_shape(&self, start: Span, ty: Type) -> Result<Type> {
        match (ty.is_shaped(), ty.has_static_shape()) {
            (false, _) => Err(self.at(start, "elements literal must be a shaped type")),
            (_, false) => Err(self.at(start, "elements literal type must have static shape")),
            _ => Ok(ty),
        }
    }

    pub(super) fn dense(&self, start: Span, Literal { shape, scalars, .. }: &Literal, ty: Type) -> Result<Attr> {
        let element = ty.element_or_self();
        let (count, (part, per_element)) = (ty.element_count().unwrap_or(0) as usize, parts(element));
        let is_numeric = well_formed::is_numeric(element);
        if let ([], [hex @ Scalar { token: Token::String, .. }], true) = (&shape[..], &scalars[..], is_numeric) {
            let data = hex_bytes(self.bytes(hex.span))
                .ok_or_else(|| self.at(hex.span, "expected string containing hex digits starting with `0x`"))?;
            return Attr::dense_from_raw(ty, &data)
                .ok_or_else(|| self.at(start, format!("elements hex data size is invalid for provided type: '{ty}'")));
        }

        let (found, wanted) = (scalars.len(), per_element * shape.iter().product::<i64>() as usize);
        if !shape.is_empty() && shape != ty.dims() {
            let (inferred, stated) = (joined(shape, ", "), joined(ty.dims(), ", "));
            let message = format!("inferred shape of elements literal ([{inferred}]) does not match type ([{stated}])");
            return Err(self.at(start, message));
        } else if found == 0 && count > 0 {
            return Err(self.at(start, format!("parsed zero elements, but type ('{ty}') expected at least 1")));
        } else if found != wanted && found != 0 {
            let named = if shape.is_empty() { element } else { ty };
            let message = format!("parsed {found} elements, but type ('{named}') expected {wanted} elements");
            return Err(self.at(start, message));
        } else if !is_numeric {
            return self.dense_strings(start, scalars, ty);
        }
        let size = DenseElements::element_size(part);
        let mut data = Vec::new();
        for &scalar in scalars {
            let end = data.len() + size;
            match part.as_float() {
                Some(kind) => data.extend(&self.float(scalar, kind)?.bits.to_le_bytes()[..size]),
                None => {
                    let value = self.integer_element(scalar, part)?;
                    data.extend(value.to_signed_bytes_le());
                    data.resize(end, if value.sign() == Sign::Minus { 0xFF } else { 0 });
                    data[end - 1] &= u8::MAX.unbounded_shr(size as u32 * 8 - part.storage_width());
                }
            }
        }
        Ok(Attr::dense_from_bytes(ty, &data))
    }

    fn integer_element(&self, scalar: Scalar, ty: Type) -> Result<BigInt> {
        let value = match scalar.token {
            _ if scalar.negative && ty.is_unsigned() => {
                Err("expected unsigned integer elements, but parsed negative value")
            }
            Token::Float => Err("expected integer elements, but parsed floating-point"),
            Token::Word if ty.width() == Some(1) => Ok((self.bytes(scalar.span) == b"true").into()),
            Token::Word => Err("expected i1 type for 'true' or 'false' values"),
            _ => self.integer(scalar, ty).ok_or("integer constant out of range for type"),
        };
        value.map_err(|message| self.at(scalar.span, message))
    }

    fn dense_strings(&self, start: Span, scalars: &[Scalar], ty: Type) -> Result<Attr> {
        if let Some(other) = scalars.iter().find(|scalar| scalar.token != Token::String) {
            return Err(self.at(start, format!("expected string token, got {}", self.spelling(other.span))));
        }
        let mut strings: Vec<_> = scalars.iter().map(|scalar| self.string(scalar.span)).collect();
        if strings.iter().all(|&string| string == strings[0]) {
            strings.truncate(1);
        }
        Ok(Attr::new(AttrKind::DenseStrings(ty, &strings)))
    }

    pub(super) fn sparse(&self, start: Span, parts: Option<(Box<Literal>, Box<Literal>)>, ty: Type) -> Result<Attr> {
        let rank = ty.rank() as i64;
        let (indices, values) = parts.unwrap_or_default();
        let shape_or = |literal: &Literal, splat: &[i64]| match literal.shape.is_empty() {
            true => splat.to_vec(),
            false => literal.shape.clone(),
        };
        let index_shape = shape_or(&indices, &[i64::from(!indices.scalars.is_empty()), rank]);
        let value_shape = shape_or(&values, &index_shape[..1]);
        let indices = self.dense(indices.start, &indices, Type::tensor(&index_shape, Type::I64))?;
        let values = self.dense(values.start, &values, Type::tensor(&value_shape, ty.element_or_self()))?;
        well_formed::sparse(ty, indices, values).map_err(|fault| self.at(start, fault))
    }
}

/// Dense arrays.
impl Builder<'_, '_> {
    pub fn dense_array(&self, start: u32, element: Type) -> Result<DenseArray> {
        match element.width() {
            None => Err(self.at_offset(start, format!("expected integer or float type, got: '{element}'"))),
            Some(width) if width != 1 && width % 8 != 0 => {
                Err(self.at_offset(start, "element type bitwidth must be a multiple of 8"))
            }
            _ => Ok(DenseArray { element, values: Vec::new() }),
        }
    }

    pub fn dense_array_value(&self, mut array: DenseArray, scalar: Scalar) -> Result<DenseArray> {
        let (ty, is_bool) = (array.element, array.element.width() == Some(1));
        array.values.push(match (ty.as_float(), scalar.token) {
            (Some(kind), _) => self.float(scalar, kind)?.to_attr(),
            (_, Token::Word) => Attr::int(ty, self.integer_element(scalar, ty)?),
            (_, Token::Integer) if is_bool => return Err(self.here("expected 'true' or 'false' values for i1 type")),
            (_, Token::Integer) => {
                Attr::int(ty, self.integer(scalar, ty).ok_or_else(|| self.here("integer constant out of range"))?)
            }
            _ => return Err(self.at(scalar.span, array.expectation())),
        });
        Ok(array)
    }
}
