//! The binary forms of the builtin types.

use smallvec::SmallVec;

use super::Reader;
use crate::bytecode::bytes::{Cursor, fault};
use crate::bytecode::format::{FLOATS, SIGNEDNESS, ty};
use crate::ir::{Attr, DYNAMIC, Result, Type, TypeKind};
use crate::syntax::well_formed;

fn require(holds: bool, otherwise: &str) -> Result {
    if holds { Ok(()) } else { Err(fault(otherwise)) }
}

fn shape(cursor: &mut Cursor) -> Result<SmallVec<[i64; 8]>> {
    let dims: SmallVec<[i64; 8]> = cursor.list(Cursor::signed)?;
    require(dims.iter().all(|&size| size >= 0 || size == DYNAMIC), "invalid dimension").map(|()| dims)
}

impl Reader<'_> {
    pub(super) fn builtin_type(&mut self, code: u64, cursor: &mut Cursor) -> Result<Option<Type>> {
        let leading = matches!(code, ty::MEMREF_IN_SPACE | ty::UNRANKED_MEMREF_IN_SPACE | ty::ENCODED_TENSOR);
        let leading = leading.then(|| self.attr(cursor)).transpose()?;
        Ok(Some(match code {
            ty::INTEGER => {
                let both = cursor.varint()?;
                let signedness =
                    SIGNEDNESS.get(both as usize & 3).filter(|_| both >> 2 <= Type::MAX_INTEGER_WIDTH.into());
                Type::new(TypeKind::Integer(
                    (both >> 2) as u32,
                    *signedness.ok_or_else(|| fault("invalid integer type"))?,
                ))
            }
            ty::INDEX => Type::INDEX,
            ty::NONE => Type::NONE,
            ty::FUNCTION => Type::function(&self.types(cursor)?, &self.types(cursor)?),
            ty::TUPLE => Type::tuple(&self.types(cursor)?),
            ty::COMPLEX => Type::new(TypeKind::Complex(self.element(cursor, well_formed::complex_part)?)),
            ty::MEMREF | ty::MEMREF_IN_SPACE => self.memref(cursor, leading)?,
            ty::UNRANKED_MEMREF | ty::UNRANKED_MEMREF_IN_SPACE => {
                well_formed::memref(0, None, leading).map_err(fault)?;
                Type::unranked_memref(self.element(cursor, well_formed::memref_element)?, leading)
            }
            ty::TENSOR | ty::ENCODED_TENSOR => {
                let (shape, element) = (&shape(cursor)?, self.element(cursor, well_formed::tensor_element)?);
                Type::new(TypeKind::Tensor { shape, element, encoding: leading })
            }
            ty::UNRANKED_TENSOR => {
                Type::new(TypeKind::UnrankedTensor { element: self.element(cursor, well_formed::tensor_element)? })
            }
            ty::VECTOR | ty::SCALABLE_VECTOR => {
                let scalable = (code == ty::SCALABLE_VECTOR).then(|| cursor.list(Cursor::bool)).transpose()?;
                let (shape, element) = (shape(cursor)?, self.ty(cursor)?);
                well_formed::vector(&shape, element).map_err(fault)?;
                let scalable = scalable.unwrap_or_else(|| vec![false; shape.len()]);
                require(scalable.len() == shape.len(), "number of dims must match the number of scalable flags")?;
                Type::scalable_vector(&shape, &scalable, element)
            }
            _ => return Ok(FLOATS.iter().find(|(own, _)| *own == code).map(|&(_, kind)| Type::float(kind))),
        }))
    }

    fn types(&mut self, cursor: &mut Cursor) -> Result<SmallVec<[Type; 8]>> {
        cursor.list(|cursor| self.ty(cursor))
    }

    fn element(&mut self, cursor: &mut Cursor, check: fn(Type) -> Result<(), String>) -> Result<Type> {
        self.ty(cursor).and_then(|element| check(element).map(|()| element).map_err(fault))
    }

    fn memref(&mut self, cursor: &mut Cursor, space: Option<Attr>) -> Result<Type> {
        let (shape, element) = (shape(cursor)?, self.element(cursor, well_formed::memref_element)?);
        let layout = self.attr_as(cursor, "a layout", |attr| well_formed::is_layout(attr).then_some(attr))?;
        well_formed::memref(shape.len(), Some(layout), space).map_err(fault)?;
        Ok(Type::memref(&shape, element, Some(layout), space))
    }
}
