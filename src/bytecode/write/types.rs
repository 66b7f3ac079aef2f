//! Encoding types.

use rustc_hash::FxHashMap;

use super::Writer;
use super::tables::BUILTIN;
use crate::bytecode::bytes::Emit;
use crate::bytecode::format::{FLOATS, SIGNEDNESS, ty};
use crate::ir::{AffineMap, Attr, Type, TypeKind};
use crate::spec::ParamDef;

pub type Known = FxHashMap<Type, u64>;

/// `None` for a type that is stored as text.
fn code_of(kind: TypeKind) -> Option<u64> {
    Some(match kind {
        TypeKind::Integer(..) => ty::INTEGER,
        TypeKind::Index => ty::INDEX,
        TypeKind::Float(kind) => FLOATS.iter().find(|(_, own)| *own == kind)?.0,
        TypeKind::None => ty::NONE,
        TypeKind::Complex(_) => ty::COMPLEX,
        TypeKind::Tuple(_) => ty::TUPLE,
        TypeKind::Function { .. } => ty::FUNCTION,
        TypeKind::Vector { scalable, .. } if scalable.contains(&true) => ty::SCALABLE_VECTOR,
        TypeKind::Vector { .. } => ty::VECTOR,
        TypeKind::Tensor { encoding, .. } => encoding.map_or(ty::TENSOR, |_| ty::ENCODED_TENSOR),
        TypeKind::UnrankedTensor { .. } => ty::UNRANKED_TENSOR,
        TypeKind::MemRef { space, .. } => space.map_or(ty::MEMREF, |_| ty::MEMREF_IN_SPACE),
        TypeKind::UnrankedMemRef { space, .. } => space.map_or(ty::UNRANKED_MEMREF, |_| ty::UNRANKED_MEMREF_IN_SPACE),
        TypeKind::Dialect(..) | TypeKind::Opaque { .. } => return None,
    })
}

impl Writer<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> u64 {
        self.types.get(&ty).copied().unwrap_or_else(|| self.new_type(ty))
    }

    fn new_type(&mut self, ty: Type) -> u64 {
        let number = if let Some(code) = code_of(ty.kind()) {
            let start = self.tables.types.open.len();
            self.tables.types.open.varint(code);
            self.type_contents(ty);
            self.tables.types.close(start, BUILTIN, true)
        } else {
            let dialect = self.tables.dialect(match ty.kind() {
                TypeKind::Dialect(kind, _) => ParamDef::of(kind).dialect,
                TypeKind::Opaque { dialect, .. } => dialect.as_str(),
                _ => "builtin",
            });
            let text = self.text_of(|printer| printer.ty(ty));
            self.tables.types.add_text(dialect, &text)
        };
        self.types.insert(ty, number);
        number
    }

    fn type_contents(&mut self, ty: Type) {
        match ty.kind() {
            TypeKind::Integer(width, signedness) => {
                let sign = SIGNEDNESS.iter().position(|&own| own == signedness).unwrap_or(0);
                self.tables.types.open.count((width as usize) << 2 | sign);
            }
            TypeKind::Complex(part) => self.type_in_type(part),
            TypeKind::Tuple(types) => self.types_in_type(types),
            TypeKind::Function { inputs, results } => {
                [inputs, results].into_iter().for_each(|it| self.types_in_type(it))
            }
            TypeKind::Vector { scalable, .. } if ty.is_scalable() => {
                self.tables.types.open.count(scalable.len());
                self.tables.types.open.extend(scalable.iter().map(|&flag| u8::from(flag)));
            }
            TypeKind::Tensor { encoding: Some(leading), .. }
            | TypeKind::MemRef { space: Some(leading), .. }
            | TypeKind::UnrankedMemRef { space: Some(leading), .. } => self.attr_in_type(leading),
            _ => {}
        }
        if let Some(shape) = ty.shape() {
            self.tables.types.open.count(shape.len());
            shape.iter().for_each(|&size| self.tables.types.open.signed(size));
        }
        ty.element().into_iter().for_each(|element| self.type_in_type(element));
        if ty.is_memref() {
            self.attr_in_type(ty.layout().unwrap_or_else(|| AffineMap::identity(ty.rank()).to_attr()));
        }
    }

    fn type_in_type(&mut self, ty: Type) {
        let number = self.ty(ty);
        self.tables.types.open.varint(number);
    }

    fn types_in_type(&mut self, types: &[Type]) {
        self.tables.types.open.count(types.len());
        types.iter().for_each(|&ty| self.type_in_type(ty));
    }

    fn attr_in_type(&mut self, attr: Attr) {
        let number = self.attr(attr);
        self.tables.types.open.varint(number);
    }
}
