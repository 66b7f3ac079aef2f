//! Printing `dense<...>` and `sparse<...>` constants.

use super::Printer;
use crate::ir::{Attr, AttrKind, DenseElements, Float, Type, TypeKind};
use num_bigint::{BigInt, Sign};

const DEFAULT_HEX_LIMIT: i64 = 100;

impl Printer {
    pub(super) fn elements(&mut self, attr: Attr) {
        if self.is_collecting() {
            return;
        }
        match attr.kind() {
            AttrKind::Sparse { indices, values, .. } if !self.elides(indices) && !self.elides(values) => {
                self.text("sparse<");
                if indices.ty().and_then(Type::element_count) != Some(0) {
                    self.literal(indices, false);
                    self.text(", ");
                    self.literal(values, true);
                }
            }
            AttrKind::Dense(_) | AttrKind::DenseStrings(..) if !self.elides(attr) => {
                self.text("dense<");
                self.literal(attr, true);
            }
            _ => self.text("dense_resource<__elided__"),
        }
        self.text(">");
    }

    fn elides(&self, attr: Attr) -> bool {
        let stored = match attr.kind() {
            AttrKind::Dense(elements) if !elements.is_splat() => elements.count(),
            AttrKind::DenseStrings(_, strings) if strings.len() > 1 => strings.len(),
            _ => 0,
        };
        self.options.elide_elements_above.is_some_and(|limit| stored as u64 > limit)
    }

    fn literal(&mut self, attr: Attr, allow_hex: bool) {
        match attr.kind() {
            AttrKind::DenseStrings(_, &[splat]) => self.string(splat),
            AttrKind::DenseStrings(ty, strings) => self.nested(ty.dims(), strings.iter().copied(), Printer::string),
            AttrKind::Dense(elements) => {
                let element = elements.ty().element_or_self();
                let limit = self.options.hex_elements_above.unwrap_or(DEFAULT_HEX_LIMIT);
                if elements.is_splat() {
                    self.scalar(element, elements.data());
                } else if allow_hex && limit != -1 && elements.count() as i64 > limit {
                    self.hex_literal(elements);
                } else {
                    let values = elements.data().chunks(DenseElements::element_size(element));
                    self.nested(elements.ty().dims(), values, |p, bytes| p.scalar(element, bytes));
                }
            }
            _ => {}
        }
    }

    fn hex_literal(&mut self, elements: DenseElements) {
        self.text("\"0x");
        self.hex_bytes(&elements.raw());
        self.text("\"");
    }

    /// Items in row-major order, with a pair of square brackets for each dimension.
    fn nested<T>(&mut self, shape: &[i64], items: impl Iterator<Item = T>, mut print: impl FnMut(&mut Printer, T)) {
        let mut position = vec![0; shape.len()];
        let mut closed = shape.len();
        self.comma_separated(items, |p, item| {
            p.out.extend(std::iter::repeat_n(b'[', closed));
            print(p, item);
            closed = 0;
            for (index, &size) in position.iter_mut().zip(shape).rev() {
                *index += 1;
                if *index < size {
                    break;
                }
                (*index, closed) = (0, closed + 1);
            }
            p.out.extend(std::iter::repeat_n(b']', closed));
        });
    }

    fn scalar(&mut self, ty: Type, bytes: &[u8]) {
        let bits = || bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        match (ty.kind(), ty.storage_width()) {
            (TypeKind::Complex(part), _) => {
                let (real, imaginary) = bytes.split_at(bytes.len() / 2);
                self.text("(");
                self.scalar(part, real);
                self.text(",");
                self.scalar(part, imaginary);
                self.text(")");
            }
            (TypeKind::Float(kind), _) => self.float(Float { kind, bits: bits() }),
            (_, 1) => self.bool(bits() != 0),
            (_, width @ 2..=64) if !ty.is_unsigned() => self.int((bits() as i64) << (64 - width) >> (64 - width)),
            (_, ..=64) => self.display(bits()),
            _ => self.attr_without_type(Attr::int(ty, BigInt::from_bytes_le(Sign::Plus, bytes))),
        }
    }
}
