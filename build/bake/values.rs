//! Names, types and attributes as Rust. Few of them are constants; the others are made when they are first used.

use super::{Bake, Statics, as_debug, commas, rules, spelling};
use crate::ir::{Attr, AttrKind, DialectKind, Name, OpKind, Param, Type, TypeKind};
use crate::spec::definition::{Later, Lazy};

as_debug!(OpKind, DialectKind);

rules! {
    [] Name: |name, _| format!("Name::new({name:?})");
    [] Type: |ty, to| match ty.kind() {
        TypeKind::Index => "Type::INDEX".into(),
        TypeKind::None => "Type::NONE".into(),
        TypeKind::Float(kind) => format!("Type::float(FloatKind::{kind:?})"),
        TypeKind::Integer(width, _) if ty.is_constant() => format!("Type::small_int({width})"),
        TypeKind::Integer(width, sign) => format!("Type::new(TypeKind::Integer({width}, Signedness::{sign:?}))"),
        TypeKind::Vector { shape, element, .. } => format!("Type::vector(&{shape:?}, {})", element.bake(to)),
        TypeKind::Dialect(kind, params) => format!("Type::dialect({kind:?}, &[{}])", commas(params, to)),
        other => unreachable!("no constraint builds {other:?}"),
    };
    [] Attr: |attr, to| match attr.kind() {
        AttrKind::Integer(ty, value) => format!("Attr::int({}, {value}i128)", ty.bake(to)),
        AttrKind::String(text, _) => format!("Attr::string({text:?})"),
        AttrKind::Array(items) => format!("Attr::array(&[{}])", commas(items, to)),
        AttrKind::IntArray(ty, values) => format!("Attr::new(AttrKind::IntArray({}, &{values:?}))", ty.bake(to)),
        AttrKind::Dialect(kind, params) => format!("Attr::dialect({kind:?}, &[{}])", commas(params, to)),
        other => unreachable!("no default is {other:?}"),
    };
    [] Param: |param, to| match param {
        Param::Absent | Param::Int(_) => format!("Param::{param:?}"),
        Param::Text(text) => format!("Param::Text({})", text.bake(to)),
        Param::Attr(attr) => format!("Param::Attr({})", attr.bake(to)),
        other => unreachable!("no default is {other:?}"),
    };
    [T: Interned] Lazy<T>: |lazy, to| {
        let value = lazy.get().bake(to);
        if lazy.get().is_constant() {
            return format!("Lazy::Ready({value})");
        }
        format!("Lazy::Later({})", to.reference(spelling::<Later<T>>(), &format!("Later::new(|| {value})")))
    };
}

trait Interned: Bake + Copy {
    fn is_constant(self) -> bool {
        false
    }
}

impl Interned for Name {}

impl Interned for Attr {}

impl Interned for Type {
    fn is_constant(self) -> bool {
        self.scalar_number().is_some()
    }
}

impl Interned for Param {
    fn is_constant(self) -> bool {
        matches!(self, Param::Absent | Param::Int(_))
    }
}
