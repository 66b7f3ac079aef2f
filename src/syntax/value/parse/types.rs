//! Shapes, and the checks that a builtin type passes as it is built.

use smallvec::SmallVec;

use super::Builder;
use crate::ir::{Attr, DYNAMIC, FloatKind, Result, Span, Type, TypeKind};
use crate::syntax::{Parser, Token, well_formed};

type Dims = SmallVec<[i64; 6]>;

#[derive(Clone, Debug, Default)]
pub struct Shape {
    dims: Dims,
    scalable: SmallVec<[bool; 8]>,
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
    pub fn dimensions(&mut self, allow_dynamic: bool, trailing_x: bool) -> Result<Dims> {
        let mut dims = Dims::new();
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
        well_formed::complex_part(part).map_err(|fault| self.at_offset(start, fault))?;
        Ok(Type::new(TypeKind::Complex(part)))
    }

    pub fn vector(&self, start: Span, shape: &Shape, element: Type) -> Result<Type> {
        well_formed::vector(&shape.dims, element).map_err(|fault| self.at(start, fault))?;
        Ok(Type::scalable_vector(&shape.dims, &shape.scalable, element))
    }

    pub fn tensor(&self, shape: &Shape, element_start: u32, element: Type, encoding: Option<Attr>) -> Result<Type> {
        use TypeKind::{Tensor, UnrankedTensor};
        well_formed::tensor_element(element).map_err(|fault| self.at_offset(element_start, fault))?;
        match (shape.unranked, encoding) {
            (true, Some(_)) => Err(self.here("cannot apply encoding to unranked tensor")),
            (true, _) => Ok(Type::new(UnrankedTensor { element })),
            (false, _) => Ok(Type::new(Tensor { shape: &shape.dims, element, encoding })),
        }
    }

    pub fn memref_element(&self, start: Span, shape: Box<Shape>, element_start: u32, element: Type) -> Result<MemRef> {
        well_formed::memref_element(element).map_err(|fault| self.at_offset(element_start, fault))?;
        Ok(MemRef { start, shape, element, layout: None, space: None })
    }

    pub fn memref_attr(&self, memref: MemRef, attr: Attr) -> Result<MemRef> {
        match (well_formed::is_layout(attr), memref.space) {
            (false, Some(_)) => Err(self.here("multiple memory spaces specified in memref type")),
            (false, None) => Ok(MemRef { space: Some(attr), ..memref }),
            _ if memref.shape.unranked => Err(self.here("cannot have affine map for unranked memref type")),
            (true, Some(_)) => Err(self.here("expected memory space to be last in memref type")),
            (true, None) => Ok(MemRef { layout: Some(attr), ..memref }),
        }
    }

    pub fn memref(&self, MemRef { start, shape, element, layout, space }: MemRef) -> Result<Type> {
        well_formed::memref(shape.dims.len(), layout, space).map_err(|fault| self.at(start, fault))?;
        Ok(match shape.unranked {
            true => Type::unranked_memref(element, space),
            false => Type::memref(&shape.dims, element, layout, space),
        })
    }
}
