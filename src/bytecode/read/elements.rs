//! The binary forms of numbers, and of arrays and shaped constants.

use num_bigint::{BigInt, BigUint, Sign};

use super::Reader;
use crate::bytecode::bytes::{Cursor, fault};
use crate::ir::{Attr, AttrKind, DenseElements, Result, Type};
use crate::syntax::well_formed;

/// A byte, a signed varint, or for a wide type a list of those. Bits beyond the width may be set.
fn bits(cursor: &mut Cursor, width: u32) -> Result<BigUint> {
    Ok(match width {
        ..=8 => cursor.byte()?.into(),
        9..=64 => (cursor.signed()? as u64).into(),
        _ => BigUint::from_bytes_le(&cursor.list::<_, Vec<_>>(|cursor| Ok(cursor.signed()?.to_le_bytes()))?.concat()),
    })
}

fn float(ty: Type, bytes: &[u8]) -> Attr {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
    Attr::float_bits(ty, bits & u128::MAX >> (128 - ty.storage_width()))
}

impl Reader<'_> {
    fn type_that(&mut self, cursor: &mut Cursor, test: impl Fn(Type) -> bool, otherwise: &str) -> Result<Type> {
        Some(self.ty(cursor)?).filter(|&ty| test(ty)).ok_or_else(|| fault(otherwise))
    }

    fn static_type(&mut self, cursor: &mut Cursor) -> Result<Type> {
        self.type_that(cursor, Type::has_static_shape, "elements literal type must have static shape")
    }

    pub(super) fn integer(&mut self, cursor: &mut Cursor) -> Result<Attr> {
        let ty = self.type_that(cursor, Type::is_integer_or_index, "expected integer or index type for IntegerAttr")?;
        Ok(Attr::int(ty, bits(cursor, ty.storage_width())?))
    }

    pub(super) fn float(&mut self, cursor: &mut Cursor) -> Result<Attr> {
        let ty = self.type_that(cursor, Type::is_float, "expected float type for FloatAttr")?;
        Ok(float(ty, &bits(cursor, ty.storage_width())?.to_bytes_le()))
    }

    pub(super) fn dense_array(&mut self, cursor: &mut Cursor) -> Result<Attr> {
        let has_whole_bytes = |ty: Type| ty.width().is_some_and(|width| width == 1 || width.is_multiple_of(8));
        let element = self.type_that(cursor, has_whole_bytes, "invalid element type of a dense array")?;
        let (count, data, width) = (cursor.varint()?, cursor.blob()?, element.storage_width());
        let size = DenseElements::element_size(element);
        if count.checked_mul(size as u64) != Some(data.len() as u64) {
            return Err(fault(format!("a dense array of {count} elements has {} bytes of data", data.len())));
        }
        let items = data.chunks(size);
        if element.is_float() || width > 64 {
            let scalar = |bytes| match element.is_float() {
                true => float(element, bytes),
                false => Attr::int(element, BigInt::from_bytes_le(Sign::Plus, bytes)),
            };
            return Ok(Attr::new(AttrKind::ScalarArray(element, &items.map(scalar).collect::<Vec<_>>())));
        }
        let small = |bytes: &[u8]| match bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | i64::from(byte)) {
            bits if width <= 1 => i64::from(bits != 0 && width == 1),
            bits if element.is_unsigned() => bits,
            bits => bits << (64 - width) >> (64 - width),
        };
        Ok(Attr::new(AttrKind::IntArray(element, &items.map(small).collect::<Vec<_>>())))
    }

    pub(super) fn dense(&mut self, cursor: &mut Cursor) -> Result<Attr> {
        let (ty, data) = (self.static_type(cursor)?, cursor.blob()?);
        let dense = well_formed::is_numeric(ty.element_or_self()).then(|| Attr::dense_from_raw(ty, data));
        dense.flatten().ok_or_else(|| fault(format!("{} bytes of dense elements do not suit their type", data.len())))
    }

    pub(super) fn dense_strings(&mut self, cursor: &mut Cursor) -> Result<Attr> {
        let (ty, is_splat) = (self.static_type(cursor)?, cursor.varint()? != 0);
        if well_formed::is_numeric(ty.element_or_self()) {
            return Err(fault("dense strings cannot have a numeric element type"));
        }
        let count = if is_splat { 1 } else { cursor.holds(ty.element_count().unwrap_or(0) as u64)? };
        let mut strings = (0..count).map(|_| self.string(cursor)).collect::<Result<Vec<_>>>()?;
        if strings.iter().all(|&string| string == strings[0]) {
            strings.truncate(1);
        }
        Ok(Attr::new(AttrKind::DenseStrings(ty, &strings)))
    }

    pub(super) fn sparse(&mut self, cursor: &mut Cursor) -> Result<Attr> {
        const MOST_INDICES_FOR_A_BYTE: u64 = 64;
        let ty = self.static_type(cursor)?;
        let (indices, count) = self.attr_as(cursor, "the indices of a sparse constant", |attr| {
            attr.as_dense().filter(|dense| dense.ty().element() == Some(Type::I64)).map(|dense| (attr, dense.count()))
        })?;
        // A splat, or indices that many constants share, could stand for more than can be gone through.
        self.entries.sparse_indices += count as u64;
        if self.entries.sparse_indices > MOST_INDICES_FOR_A_BYTE * self.file.len() as u64 {
            return Err(fault("the sparse constants have too many indices for the size of the bytecode"));
        }
        let values = self.attr_as(cursor, "the values of a sparse constant", |attr| {
            let is_dense = matches!(attr.kind(), AttrKind::Dense(_) | AttrKind::DenseStrings(..));
            (is_dense && attr.ty()?.element() == ty.element()).then_some(attr)
        })?;
        well_formed::sparse(ty, indices, values).map_err(fault)
    }
}
