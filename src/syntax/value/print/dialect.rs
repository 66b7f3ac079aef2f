//! Printing the prefix of a dialect's attribute or type, or leaving it out.

use super::Printer;
use super::alias::Value;
use crate::ir::{Attr, AttrKind, DialectKind, Param, Type};
use crate::spec::ParamDef;
use crate::spec::prelude::*;

/// Whether `#dialect.body` reads back; otherwise it is `#dialect<body>`.
fn suits_dotted_form(body: &[u8]) -> bool {
    let word = body.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_').count();
    body.first().is_some_and(u8::is_ascii_alphabetic) && matches!(body[word..], [] | [b'<', .., b'>'])
}

impl Printer {
    /// Without its dialect and mnemonic, unless it has an alias or nothing would be left. A dense array is `[1, 2]`.
    pub fn stripped_attr(&mut self, attr: Attr) {
        if self.drafts(super::Piece::StrippedAttr(attr)) {
            return;
        }
        match attr.kind() {
            AttrKind::Dialect(kind, params) => self.stripped(Value::Attr(attr), "#", kind, params),
            AttrKind::IntArray(..) | AttrKind::ScalarArray(..) => {
                self.text("[");
                self.dense_array_values(attr);
                self.text("]");
            }
            _ => self.attr(attr),
        }
    }

    pub fn stripped_type(&mut self, ty: Type) {
        if self.drafts(super::Piece::StrippedType(ty)) {
            return;
        }
        match ty.as_dialect().filter(|_| !ty.has_trait("always_qualified")) {
            Some((kind, params)) => self.stripped(Value::Type(ty), "!", kind, params),
            None => self.ty(ty),
        }
    }

    fn stripped(&mut self, value: Value, sigil: &str, kind: DialectKind, params: &[Param]) {
        self.alias_or(value, |printer| {
            let start = printer.out.len();
            printer.params(kind, params);
            if printer.out.len() == start {
                printer.dialect_value(sigil, kind, params);
            }
        });
    }

    pub(super) fn dialect_value(&mut self, sigil: &str, kind: DialectKind, params: &[Param]) {
        let def = ParamDef::of(kind);
        self.dialect_symbol(sigil, def.dialect, |p| {
            p.text(def.mnemonic);
            p.params(kind, params);
        });
    }

    pub(super) fn dialect_symbol(&mut self, sigil: &str, dialect: &str, body: impl FnOnce(&mut Printer)) {
        self.text(sigil);
        self.text(dialect);
        self.text(".");
        let start = self.out.len();
        body(self);
        if !suits_dotted_form(&self.out[start..]) {
            self.out[start - 1] = b'<';
            self.text(">");
        }
    }
}
