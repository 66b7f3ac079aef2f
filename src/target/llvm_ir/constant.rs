//! Turns attributes into constants.

use num_bigint::BigInt;

use super::Translator;
use super::writer::{Shape, Value};
use crate::ir::{Attr, AttrKind, DenseElements, Op, Result, Type};
use crate::spec::attrs::llvm::{UNDEF, ZERO};
use crate::spec::prelude::*;

/// Each element is listed in the text, so a larger splat or sparse constant would exhaust memory.
const MOST_LISTED: u64 = 1 << 25;

impl Translator<'_> {
    pub(super) fn constant(&mut self, op: Op, ty: Type, attr: Attr) -> Result<Value> {
        let unsupported = || op.plain_error("unsupported constant value");
        match (attr.kind(), Shape::of(ty)) {
            _ if attr.is(UNDEF) => Ok(Value::undef(ty)),
            _ if attr.is(ZERO) => Ok(Value::null(ty)),
            (_, Shape::Struct { .. }) => {
                let fields = self.out.fields(ty).map_or(&[][..], |(fields, _)| fields);
                let members = attr.as_array().filter(|members| members.len() == fields.len());
                let members =
                    members.ok_or_else(|| op.plain_error("expected an array attribute for a struct constant"))?;
                self.members(op, ty, fields.iter().copied().zip(members.iter().copied()))
            }
            (AttrKind::Integer(own, _), _) if own == ty && ty.is_signless() => Ok(Value::scalar(ty, attr)),
            (AttrKind::Integer(own, value), Shape::Integer(_)) => {
                let is_boolean = own.width() == Some(1);
                Ok(Value::int(ty, if is_boolean { BigInt::from(u8::from(value.bit(0))) } else { value.clone() }))
            }
            (AttrKind::Float(own, _), Shape::Float(_)) if own == ty => Ok(Value::scalar(ty, attr)),
            (AttrKind::Float(own, bits), Shape::Integer(width)) if own.width() == Some(width) => {
                Ok(Value::int(ty, bits))
            }
            (AttrKind::Float(..), _) => Err(op.plain_error("FloatAttr does not match expected type of the constant")),
            (AttrKind::SymbolRef(_), _) => Ok(self.out.address(self.referenced(op, Some(attr))?)),
            (AttrKind::String(text, _), _) => Ok(self.out.byte_string(text.bytes())),
            (AttrKind::Array(items), Shape::Array(length, element)) if items.len() as u64 == length => {
                self.members(op, ty, items.iter().map(|&item| (element, item)))
            }
            (AttrKind::Dense(dense), _) => self.dense(op, ty, dense),
            (AttrKind::DenseResource(own, name), _) => {
                let bytes = op
                    .ir
                    .resources
                    .iter()
                    .find(|it| it.name == name && !it.external)
                    .and_then(|it| it.value.as_string());
                let bytes = bytes.ok_or_else(|| op.plain_error("resource does not exist"))?.bytes();
                let size = own
                    .element_count()
                    .and_then(|count| (count as usize).checked_mul(DenseElements::element_size(own.element_or_self())));
                if size != Some(bytes.len()) {
                    return Err(op.plain_error("raw data size does not match element type size"));
                }
                self.constant(op, ty, Attr::dense_from_bytes(own, bytes))
            }
            (AttrKind::Sparse { ty: own, indices, values }, _) => {
                self.constant(op, ty, densify(own, indices, values).ok_or_else(unsupported)?)
            }
            (AttrKind::DenseStrings(_, strings), Shape::Array(length, element)) if length <= MOST_LISTED => {
                let strings = strings.iter().cycle().take(length as usize);
                self.members(op, ty, strings.map(|&text| (element, Attr::string(text))))
            }
            _ => Err(unsupported()),
        }
    }

    fn members(&mut self, op: Op, ty: Type, members: impl Iterator<Item = (Type, Attr)>) -> Result<Value> {
        let members = members.map(|(ty, attr)| self.constant(op, ty, attr)).collect::<Result<_>>()?;
        Ok(self.out.aggregate(ty, members))
    }

    fn dense(&mut self, op: Op, ty: Type, dense: DenseElements) -> Result<Value> {
        let levels = std::iter::successors(Shape::of(ty).sequence(), |&(_, element)| Shape::of(element).sequence());
        let count = levels.fold(1, |count: u64, (length, _)| count.saturating_mul(length));
        if Shape::of(ty).sequence().is_none() {
            return Err(op.plain_error("expected sequential LLVM types wrapping a scalar"));
        }
        if !dense.is_splat() && count != dense.count() as u64 {
            return Err(op.plain_error(format!("a constant of {} elements cannot have the type '{ty}'", dense.count())));
        }
        let value = self.dense_part(op, ty, dense, 0..count as usize)?;
        if count > MOST_LISTED && dense.is_splat() && !value.is_null() && !ty.is_vector() {
            return Err(op.plain_error(format!("a constant of {count} elements is too large to write out")));
        }
        Ok(value)
    }

    fn dense_part(&mut self, op: Op, ty: Type, dense: DenseElements, part: std::ops::Range<usize>) -> Result<Value> {
        let Some((length, element)) = Shape::of(ty).sequence() else {
            return self.constant(op, ty, dense.get(part.start));
        };
        if dense.is_splat() {
            let value = self.dense_part(op, element, dense, 0..1)?;
            return Ok(self.out.splat(ty, value));
        }
        if !ty.is_vector()
            && element == dense.ty().element_or_self()
            && element.width().is_some_and(|width| width <= 64)
        {
            let size = DenseElements::element_size(element);
            return Ok(self.out.data(ty, &dense.data()[part.start * size..part.end * size]));
        }
        let stride = part.len() / length.max(1) as usize;
        let starts = (0..length.min(part.len() as u64) as usize).map(|index| part.start + index * stride);
        let members =
            starts.map(|start| self.dense_part(op, element, dense, start..start + stride)).collect::<Result<_>>()?;
        Ok(self.out.aggregate(ty, members))
    }
}

fn densify(ty: Type, indices: Attr, values: Attr) -> Option<Attr> {
    let (indices, values) = (indices.as_dense()?, values.as_dense()?);
    let size = DenseElements::element_size(ty.element_or_self());
    let count = ty.element_count().filter(|&count| count as u64 <= MOST_LISTED)? as usize;
    let mut bytes = vec![0; count.checked_mul(size).filter(|&bytes| bytes as u64 <= 8 * MOST_LISTED)?];
    // Of two values for one place, the first counts.
    for entry in (0..(indices.count() / ty.rank().max(1)).min(count)).rev() {
        let mut coordinates =
            ty.dims().iter().enumerate().map(|(axis, &dim)| (dim, indices.get(entry * ty.rank() + axis)));
        let place = coordinates
            .try_fold(0, |place, (dim, at)| Some(place * dim + at.as_i64().filter(|at| (0..dim).contains(at))?))?
            as usize;
        let start = if values.is_splat() { 0 } else { entry * size };
        bytes.get_mut(place * size..(place + 1) * size)?.copy_from_slice(values.data().get(start..start + size)?);
    }
    Some(Attr::dense_from_bytes(ty, &bytes))
}
