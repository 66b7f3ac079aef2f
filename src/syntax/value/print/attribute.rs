//! Printing the builtin attributes.

use super::alias::Value;
use super::{Printer, ShowType};
use crate::ir::{Attr, AttrKind, Float, NamedAttr, Type};

/// Six digits after the point where they give the value back, else all digits, else the bits.
fn float_text(value: Float) -> String {
    if value.is_finite() {
        let short = value.to_decimal(6, 0, true);
        if Float::from_decimal(value.kind, &short) == Some(value) {
            return short;
        }
        let full = value.to_decimal(2 + value.kind.precision() as usize * 59 / 196, 3, false);
        if full.contains('.') {
            return full;
        }
    }
    format!("0x{:X}", value.bits)
}

impl Printer {
    pub fn attr(&mut self, attr: Attr) {
        if self.drafts(super::Piece::Attr(attr)) {
            return;
        }
        self.attr_showing(attr, ShowType::Always);
    }

    pub fn attr_without_type(&mut self, attr: Attr) {
        if self.drafts(super::Piece::AttrWithoutType(attr)) {
            return;
        }
        self.attr_showing(attr, ShowType::Never);
    }

    /// `name = value`, or the name alone for a unit.
    pub fn named_attr(&mut self, entry: NamedAttr) {
        self.keyword_or_string(entry.name);
        if entry.value != Attr::UNIT {
            self.text(" = ");
            self.attr(entry.value);
        }
    }

    pub fn float(&mut self, value: Float) {
        self.out.extend(self.float_texts.entry(value).or_insert_with(|| float_text(value).into()).as_bytes());
    }

    pub(super) fn attr_showing(&mut self, attr: Attr, show: ShowType) {
        self.alias_or(Value::Attr(attr), |printer| printer.attr_in_full(attr, show));
    }

    pub(super) fn attr_in_full(&mut self, attr: Attr, show: ShowType) {
        let start = self.out.len();
        self.attr_value(attr);
        let shown = attr.ty().filter(|&ty| match (attr.kind(), show) {
            (_, ShowType::Never) => false,
            (AttrKind::Integer(..), _) if ty == Type::I1 => false,
            (AttrKind::Integer(..), ShowType::UnlessDefault) => ty != Type::I64,
            (AttrKind::Float(..), ShowType::UnlessDefault) => ty != Type::F64 || self.out[start..].starts_with(b"0x"),
            _ => ty != Type::NONE,
        });
        if let Some(ty) = shown {
            self.text(" : ");
            self.ty(ty);
        }
    }

    fn attr_value(&mut self, attr: Attr) {
        match attr.kind() {
            AttrKind::Unit => self.text("unit"),
            AttrKind::Integer(_, value) => match (attr.as_bool(), attr.as_i64()) {
                (Some(truth), _) => self.bool(truth),
                (_, Some(small)) => self.int(small),
                _ => self.display(value),
            },
            AttrKind::Float(..) => attr.as_float().into_iter().for_each(|value| self.float(value)),
            AttrKind::String(text, _) => self.string(text),
            AttrKind::Type(ty) => self.ty(ty),
            AttrKind::Array(items) => {
                self.text("[");
                self.comma_separated(items, |p, &item| p.attr_showing(item, ShowType::UnlessDefault));
                self.text("]");
            }
            AttrKind::Dictionary(entries) => {
                self.text("{");
                self.comma_separated(entries.iter().copied(), Printer::named_attr);
                self.text("}");
            }
            AttrKind::SymbolRef(path) => {
                for (index, &name) in path.iter().enumerate() {
                    self.text(if index > 0 { "::" } else { "" });
                    self.symbol_name(name);
                }
            }
            AttrKind::IntArray(element, &[]) | AttrKind::ScalarArray(element, &[]) => {
                self.display(format_args!("array<{element}>"));
            }
            AttrKind::IntArray(element, _) | AttrKind::ScalarArray(element, _) => {
                self.text("array<");
                self.ty(element);
                self.text(": ");
                self.dense_array_values(attr);
                self.text(">");
            }
            AttrKind::Dense(_) | AttrKind::DenseStrings(..) | AttrKind::Sparse { .. } => self.elements(attr),
            AttrKind::DenseResource(_, name) => {
                self.text("dense_resource<");
                self.keyword_or_string(name);
                self.text(">");
                self.used_resources.push(name);
            }
            AttrKind::AffineMap(map) => {
                self.text("affine_map<");
                self.affine_map(map);
                self.text(">");
            }
            AttrKind::IntegerSet(set) => {
                self.text("affine_set<");
                self.integer_set(set);
                self.text(">");
            }
            AttrKind::Strided { offset, strides } => {
                self.text("strided<[");
                self.comma_separated(strides.iter().copied(), Printer::dimension);
                self.text("]");
                if offset != 0 {
                    self.text(", offset: ");
                    self.dimension(offset);
                }
                self.text(">");
            }
            AttrKind::Location(_) => self.location_in_full(attr),
            AttrKind::Distinct { id, referenced } => {
                let next = self.distinct_numbers.len();
                let number = *self.distinct_numbers.entry(id).or_insert(next);
                self.display(format_args!("distinct[{number}]<"));
                if referenced != Attr::UNIT {
                    self.attr(referenced);
                }
                self.text(">");
            }
            AttrKind::Dialect(kind, params) => self.dialect_value("#", kind, params),
            AttrKind::Opaque { dialect, body, .. } => {
                self.dialect_symbol("#", dialect.as_str(), |p| p.text(body.as_str()));
            }
        }
    }

    pub fn bool(&mut self, value: bool) {
        self.text(if value { "true" } else { "false" });
    }

    /// The elements of an `array<...>`, with commas.
    pub(super) fn dense_array_values(&mut self, array: Attr) {
        match array.kind() {
            AttrKind::IntArray(element, values) => self.comma_separated(values, |p, &value| match element.width() {
                Some(1) => p.bool(value != 0),
                _ if element.is_unsigned() => p.display(value as u64),
                _ => p.int(value),
            }),
            AttrKind::ScalarArray(_, values) => self.comma_separated(values.iter().copied(), Printer::attr_value),
            _ => {}
        }
    }
}
