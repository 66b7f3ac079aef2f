//! Shapes, and the checks that a builtin type passes as it is built.

use super::Builder;
use crate::ir::{Attr, AttrKind, DYNAMIC, FloatKind, Result, Span, Type, TypeKind};
use crate::spec::prelude::*;
use crate::syntax::{Parser, Token};

#[derive(Clone, Debug, Default)]
pub struct Shape {
    dims: Vec<i64>,
    scalable: Vec<bool>,
    unranked: bool,
}

/// A memref as far as it has been read.
pub struct MemRef {
    start: Span,
    shape: Box<Shape>,
    element: Type,
    layout: Option<Attr>,
    space: Option<Attr>,
}

/// Whether a word names a type by itself. An integer type may still be too wide.
pub fn is_scalar(word: &[u8]) -> bool {
    match word {
        b"index" | b"none" => true,
        [b'i', digits @ ..] | [b's' | b'u', b'i', digits @ ..] => {
            !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
        }
        [b'f' | b'b' | b't', .., b'0'..=b'9' | b'A'..=b'Z'] => FloatKind::from_name(word).is_some(),
        _ => false,
    }
}

/// Dimension lists. The lexer takes `4xf32` as `4`, `xf32` and `0x4` as one number, so these steps split tokens.
impl Parser<'_> {
    /// `4x?x`, or `4x?` without `trailing_x`. It may be empty.
    pub fn dimensions(&mut self, allow_dynamic: bool, trailing_x: bool) -> Result<Vec<i64>> {
        let mut dims = Vec::new();
        let mut more = self.at(Token::Integer) || self.at(Token::Question);
        while more {
            if self.at(Token::Question) && !allow_dynamic {
                return Err(self.plain_error_here("expected static shape"));
            }
            dims.push(if self.eat(Token::Question) { DYNAMIC } else { self.dimension()? });
            if !trailing_x && !self.at_times() {
                break;
            }
            self.times()?;
            more = !trailing_x || self.at(Token::Integer) || self.at(Token::Question);
        }
        Ok(dims)
    }

    /// The `x` after a dimension.
    pub fn times(&mut self) -> Result {
        if !self.at_times() {
            return Err(self.missing("expected 'x' in dimension list"));
        }
        self.resume_at(self.span().start as usize + 1);
        Ok(())
    }

    fn at_times(&self) -> bool {
        self.at(Token::Word) && self.spelling().starts_with(b"x")
    }

    fn dimension(&mut self) -> Result<i64> {
        if self.at(Token::Integer) && self.spelling().starts_with(b"0x") {
            self.resume_at(self.span().start as usize + 1);
            return Ok(0);
        }
        let size = self.peek_unsigned().and_then(|size| size.try_into().ok());
        size.filter(|_| self.eat(Token::Integer)).ok_or_else(|| self.plain_error_here("invalid dimension"))
    }

    pub(super) fn ranked_or_unranked_shape(&mut self) -> Result<Shape> {
        if self.eat(Token::Star) {
            return self.times().map(|()| Shape { unranked: true, ..Shape::default() });
        }
        Ok(Shape { dims: self.dimensions(true, true)?, ..Shape::default() })
    }

    pub(super) fn vector_shape(&mut self) -> Result<Shape> {
        let mut shape = Shape::default();
        while self.at(Token::Integer) || self.at(Token::LSquare) {
            let scalable = self.eat(Token::LSquare);
            shape.dims.push(self.dimension()?);
            shape.scalable.push(scalable);
            if scalable {
                self.expect_with(Token::RSquare, "missing ']' closing scalable dimension")?;
            }
            self.times()?;
        }
        Ok(shape)
    }
}

pub fn joined(values: &[i64]) -> String {
    values.iter().map(i64::to_string).collect::<Vec<_>>().join(", ")
}

impl Builder<'_, '_> {
    pub fn scalar_type(&self, word: Span) -> Result<Type> {
        Type::from_keyword(self.bytes(word)).ok_or_else(|| {
            match self.spelling(word).trim_start_matches(char::is_alphabetic).parse::<u32>() {
                Ok(_) => self.at(word, format!("integer bitwidth is limited to {} bits", Type::MAX_INTEGER_WIDTH)),
                Err(_) => self.at(word, "invalid integer width"),
            }
        })
    }

    pub fn complex(&self, start: u32, part: Type) -> Result<Type> {
        if !part.is_integer() && !part.is_float() && !part.has_trait("float") {
            return Err(self.at_offset(start, "invalid element type for complex"));
        }
        Ok(Type::new(TypeKind::Complex(part)))
    }

    pub fn vector(&self, start: Span, shape: &Shape, element: Type) -> Result<Type> {
        if !element.is_integer_or_index() && !element.is_float() && !element.has_trait("vector_element") {
            return Err(self.at(start, "failed to verify 'elementType': VectorElementTypeInterface instance"));
        } else if shape.dims.contains(&0) {
            let sizes = joined(&shape.dims);
            return Err(self.at(start, format!("vector types must have positive constant sizes but got {sizes}")));
        }
        Ok(Type::scalable_vector(&shape.dims, &shape.scalable, element))
    }

    pub fn tensor(&self, shape: &Shape, element_start: u32, element: Type, encoding: Option<Attr>) -> Result<Type> {
        use TypeKind::*;
        if !matches!(
            element.kind(),
            Integer(..) | Index | Float(_) | Complex(_) | Vector { .. } | Dialect(..) | Opaque { .. }
        ) {
            return Err(self.at_offset(element_start, "invalid tensor element type"));
        }
        match (shape.unranked, encoding) {
            (true, Some(_)) => Err(self.here("cannot apply encoding to unranked tensor")),
            (true, _) => Ok(Type::new(UnrankedTensor { element })),
            (false, _) => Ok(Type::new(Tensor { shape: &shape.dims, element, encoding })),
        }
    }

    pub fn memref_element(&self, start: Span, shape: Box<Shape>, element_start: u32, element: Type) -> Result<MemRef> {
        use TypeKind::{Complex, Float, Index, Integer, Vector};
        let allowed = matches!(element.kind(), Integer(..) | Index | Float(_) | Complex(_) | Vector { .. })
            || element.is_memref()
            || element.is_unranked_memref()
            || element.has_trait("memref_element");
        if !allowed {
            return Err(self.at_offset(element_start, "invalid memref element type"));
        }
        Ok(MemRef { start, shape, element, layout: None, space: None })
    }

    pub fn memref_attr(&self, memref: MemRef, attr: Attr) -> Result<MemRef> {
        let is_layout = matches!(attr.kind(), AttrKind::AffineMap(_) | AttrKind::Strided { .. });
        match (is_layout, memref.space) {
            (false, Some(_)) => Err(self.here("multiple memory spaces specified in memref type")),
            (false, None) => Ok(MemRef { space: Some(attr), ..memref }),
            _ if memref.shape.unranked => Err(self.here("cannot have affine map for unranked memref type")),
            (true, Some(_)) => Err(self.here("expected memory space to be last in memref type")),
            (true, None) => Ok(MemRef { layout: Some(attr), ..memref }),
        }
    }

    pub fn memref(&self, MemRef { start, shape, element, layout, space }: MemRef) -> Result<Type> {
        use AttrKind::{AffineMap, Dialect, Dictionary, Integer, Strided, String};
        let rank = shape.dims.len();
        let fault = match (layout.map(Attr::kind), space.map(Attr::kind)) {
            (Some(AffineMap(map)), _) if map.dims != rank => {
                format!("memref layout mismatch between rank and affine map: {rank} != {}", map.dims)
            }
            (Some(Strided { strides, .. }), _) if strides.len() != rank => {
                "expected the number of strides to match the rank".into()
            }
            (_, None | Some(Integer(..) | String(..) | Dictionary(_) | Dialect(..))) => {
                return Ok(match shape.unranked {
                    true => Type::unranked_memref(element, space),
                    false => Type::memref(&shape.dims, element, layout, space),
                });
            }
            _ => "unsupported memory space Attribute".into(),
        };
        Err(self.at(start, fault))
    }
}
