//! `dense<...>` constants of integers, floats and complex numbers, held as little-endian bytes.

use std::borrow::Cow;

use num_bigint::{BigInt, Sign};

use super::{Attr, AttrKind, Type, TypeKind};
use crate::lease::keep_slice;

/// Each scalar takes whole bytes, an `i1` too, with the spare bits zero. A splat holds one element whatever its shape.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct DenseElements<'a> {
    ty: Type,
    data: &'a [u8],
}

impl<'a> DenseElements<'a> {
    pub(super) fn keep(self) -> DenseElements<'static> {
        DenseElements { ty: self.ty, data: keep_slice(self.data) }
    }

    /// The bytes that one element of this type takes.
    pub fn element_size(element: Type) -> usize {
        match element.kind() {
            TypeKind::Complex(part) => 2 * Self::element_size(part),
            _ => element.storage_width().div_ceil(8).max(1) as usize,
        }
    }

    pub fn ty(self) -> Type {
        self.ty
    }

    pub fn data(self) -> &'a [u8] {
        self.data
    }

    /// The data as MLIR holds it: an `i1` takes one bit, or a whole byte in a splat, and an `i0` takes none.
    pub fn raw(self) -> Cow<'a, [u8]> {
        let packed = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
        match (self.ty.element_or_self().width(), self.data) {
            (Some(0), _) => Cow::Borrowed(&[]),
            (Some(1), [1]) => Cow::Borrowed(&[0xFF]),
            (Some(1), bits) => bits.chunks(8).map(packed).collect(),
            (_, data) => data.into(),
        }
    }

    /// The data of some elements, as [`DenseElements::get`] gives them.
    pub fn bytes_of(values: impl IntoIterator<Item = Attr>) -> Vec<u8> {
        let mut data = Vec::new();
        values.into_iter().for_each(|value| encode(value, &mut data));
        data
    }

    pub fn is_splat(self) -> bool {
        self.data.len() == Self::element_size(self.ty.element_or_self())
    }

    /// The number of elements that the shape has.
    pub fn count(self) -> usize {
        self.ty.element_count().unwrap_or(0) as usize
    }

    /// An integer or float attribute; a complex number is an array of two.
    pub fn get(self, index: usize) -> Attr {
        let element = self.ty.element_or_self();
        let size = Self::element_size(element);
        let start = if self.is_splat() { 0 } else { index * size };
        decode(element, &self.data[start..start + size])
    }

    pub fn splat(self) -> Option<Attr> {
        self.is_splat().then(|| self.get(0))
    }

    pub fn values(self) -> impl ExactSizeIterator<Item = Attr> + Clone {
        (0..self.count()).map(move |index| self.get(index))
    }
}

fn decode(ty: Type, bytes: &[u8]) -> Attr {
    match ty.kind() {
        TypeKind::Complex(part) => {
            let (real, imaginary) = bytes.split_at(bytes.len() / 2);
            Attr::array(&[decode(part, real), decode(part, imaginary)])
        }
        TypeKind::Float(_) => {
            Attr::float_bits(ty, bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
        }
        _ => Attr::int(ty, BigInt::from_bytes_le(Sign::Plus, bytes)),
    }
}

fn encode(value: Attr, data: &mut Vec<u8>) {
    match value.kind() {
        AttrKind::Float(ty, bits) => data.extend(&bits.to_le_bytes()[..DenseElements::element_size(ty)]),
        AttrKind::Integer(ty, _) => {
            let end = data.len() + DenseElements::element_size(ty);
            data.extend(value.as_unsigned().unwrap_or_default().to_bytes_le());
            data.resize(end, 0);
        }
        _ => value.as_array().unwrap_or_default().iter().for_each(|&part| encode(part, data)),
    }
}

impl Attr {
    /// `data` holds every element, or one for all.
    pub fn dense_from_bytes(ty: Type, data: &[u8]) -> Attr {
        let mut elements = data.chunks(DenseElements::element_size(ty.element_or_self()));
        let first = elements.next().unwrap_or_default();
        let data = if elements.all(|element| element == first) { first } else { data };
        Attr::new(AttrKind::Dense(DenseElements { ty, data }))
    }

    /// `values` holds every element, or one for all, as [`DenseElements::get`] gives them.
    pub fn dense(ty: Type, values: impl IntoIterator<Item = Attr>) -> Attr {
        Attr::dense_from_bytes(ty, &DenseElements::bytes_of(values))
    }

    /// From [`DenseElements::raw`] data, if it has the size of one element or of all.
    pub fn dense_from_raw(ty: Type, raw: &[u8]) -> Option<Attr> {
        let (element, count) = (ty.element_or_self(), ty.element_count()? as usize);
        let part = if let TypeKind::Complex(part) = element.kind() { part } else { element };
        let (size, part_size) = (DenseElements::element_size(element), DenseElements::element_size(part));
        let spare_bits = part_size as u32 * 8 - part.storage_width();
        let data: Cow<[u8]> = match (element.width(), raw) {
            (Some(0), []) => vec![0; count.min(1)].into(),
            (Some(1), [splat @ (0 | 0xFF)]) => vec![splat & 1].into(),
            (Some(1), _) if raw.len() != count.div_ceil(8) => return None,
            (Some(1), _) => (0..count).map(|index| raw[index / 8] >> (index % 8) & 1).collect(),
            _ if raw.len() != size && Some(raw.len()) != size.checked_mul(count) => return None,
            _ if spare_bits == 0 => raw.into(),
            _ => {
                let mut data = raw.to_vec();
                data.chunks_mut(part_size).for_each(|bytes| bytes[part_size - 1] &= u8::MAX.unbounded_shr(spare_bits));
                data.into()
            }
        };
        Some(Attr::dense_from_bytes(ty, &data))
    }

    /// `value` for a scalar type, and a splat of it for a shaped one.
    pub fn splat(ty: Type, value: Attr) -> Attr {
        if ty.is_shaped() { Attr::dense(ty, [value]) } else { value }
    }

    /// The one value of a splat, or an integer or float itself.
    pub fn scalar_or_splat(self) -> Option<Attr> {
        match self.kind() {
            AttrKind::Dense(elements) => elements.splat(),
            AttrKind::Integer(..) | AttrKind::Float(..) => Some(self),
            _ => None,
        }
    }
}
