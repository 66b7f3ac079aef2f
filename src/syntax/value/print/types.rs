//! Printing the builtin types.

use super::alias::Value;
use super::{Printer, ShowType};
use crate::ir::{Attr, DYNAMIC, Signedness, Type, TypeKind};

impl Printer {
    /// The commonest scalars are written without a look-up.
    pub fn ty(&mut self, ty: Type) {
        match () {
            _ if ty == Type::INDEX => self.text("index"),
            _ if ty == Type::F32 => self.text("f32"),
            _ if ty == Type::I32 => self.text("i32"),
            _ if ty == Type::I64 => self.text("i64"),
            _ => self.other_type(ty),
        }
    }

    #[inline(never)]
    fn other_type(&mut self, ty: Type) {
        if self.drafts(super::Piece::Type(ty)) {
            return;
        }
        let is_scalar = ty.is_integer_or_index() || ty.is_float();
        if is_scalar || !self.alias(Value::Type(ty)) {
            self.type_in_full(ty);
        }
    }

    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.comma_separated(types, Printer::ty);
    }

    /// What follows the arrow of a function type: in brackets, unless it is one type that is no function.
    pub fn result_types(&mut self, types: impl IntoIterator<Item = Type>) {
        let mut types = types.into_iter().peekable();
        match (types.next(), types.peek()) {
            (Some(only), None) if only.as_function().is_none() => self.ty(only),
            (first, _) => {
                self.text("(");
                self.types(first.into_iter().chain(types));
                self.text(")");
            }
        }
    }

    /// `(inputs) -> results`.
    pub fn function_type(&mut self, inputs: impl IntoIterator<Item = Type>, results: impl IntoIterator<Item = Type>) {
        self.text("(");
        self.types(inputs);
        self.text(") -> ");
        self.result_types(results);
    }

    /// A number, or `?`.
    pub fn dimension(&mut self, size: i64) {
        if size == DYNAMIC { self.text("?") } else { self.int(size) }
    }

    pub(super) fn type_in_full(&mut self, ty: Type) {
        match ty.kind() {
            TypeKind::Integer(width, signedness) => {
                self.text(match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                });
                self.int(width.into());
            }
            TypeKind::Index => self.text("index"),
            TypeKind::Float(kind) => self.text(kind.name()),
            TypeKind::None => self.text("none"),
            TypeKind::Complex(part) => self.type_list("complex<", &[part]),
            TypeKind::Tuple(types) => self.type_list("tuple<", types),
            TypeKind::Function { inputs, results } => {
                self.function_type(inputs.iter().copied(), results.iter().copied());
            }
            TypeKind::Vector { .. } => self.shaped("vector<", ty, &[], ShowType::Always),
            TypeKind::Tensor { encoding, .. } => self.shaped("tensor<", ty, &[encoding], ShowType::Always),
            TypeKind::UnrankedTensor { .. } => self.shaped("tensor<*x", ty, &[], ShowType::Always),
            TypeKind::MemRef { layout, space, .. } => {
                self.shaped("memref<", ty, &[layout, space], ShowType::UnlessDefault);
            }
            TypeKind::UnrankedMemRef { space, .. } => self.shaped("memref<*x", ty, &[space], ShowType::UnlessDefault),
            TypeKind::Dialect(kind, params) => self.dialect_value("!", kind, params),
            TypeKind::Opaque { dialect, body } => self.dialect_symbol("!", dialect.as_str(), |p| p.text(body.as_str())),
        }
    }

    fn type_list(&mut self, opening: &str, types: &[Type]) {
        self.text(opening);
        self.types(types.iter().copied());
        self.text(">");
    }

    fn shaped(&mut self, opening: &str, ty: Type, attrs: &[Option<Attr>], show: ShowType) {
        self.text(opening);
        for (index, &size) in ty.dims().iter().enumerate() {
            let scalable = ty.scalable_dims().get(index) == Some(&true);
            self.text(if scalable { "[" } else { "" });
            self.dimension(size);
            self.text(if scalable { "]x" } else { "x" });
        }
        self.ty(ty.element_or_self());
        for &attr in attrs.iter().flatten() {
            self.text(", ");
            self.attr_showing(attr, show);
        }
        self.text(">");
    }
}
