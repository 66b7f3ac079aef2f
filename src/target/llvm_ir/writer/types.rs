//! How LLVM sees the llvm dialect's types: their shapes, their text, and their part in an intrinsic's name.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::layout::Extent;
use super::text::{Marker, Piece};
use super::{Joined, Module, Quoted, Uniqued};
use crate::dialects::llvm::types::{self as dialect, Struct};
pub use crate::dialects::llvm::types::{array, function, ptr as pointer, structure as struct_of, void};
use crate::ir::{FloatKind, Name, Param, Type, TypeKind};
use crate::spec::ParamDef;
use crate::spec::types::llvm as kinds;

#[derive(Clone, Copy)]
pub enum Shape {
    Integer(u32),
    Float(FloatKind),
    Pointer(u32),
    Vector {
        length: u64,
        scalable: bool,
        element: Type,
    },
    Array(u64, Type),
    /// A struct with an identity is written by its name, or by a number where that is empty.
    Struct {
        identity: Option<Name>,
    },
    Function {
        result: Type,
        parameters: &'static [Type],
        is_variadic: bool,
    },
    Target {
        name: Name,
        types: &'static [Type],
        ints: &'static [i64],
    },
    /// A type that is one keyword.
    Simple(&'static str),
    /// A type that LLVM lacks.
    Foreign,
}

impl Shape {
    pub fn of(ty: Type) -> Shape {
        let shape = match ty.kind() {
            TypeKind::Integer(width, _) => Some(Shape::Integer(width)),
            TypeKind::Float(kind) if dialect::is_float(ty) => Some(Shape::Float(kind)),
            TypeKind::Vector { shape: &[length], scalable: &[scalable], element } => {
                Some(Shape::Vector { length: length as u64, scalable, element })
            }
            TypeKind::Dialect(kinds::PTR, _) => dialect::address_space(ty).map(Shape::Pointer),
            TypeKind::Dialect(kinds::ARRAY, _) => {
                dialect::as_array(ty).map(|(element, length)| Shape::Array(length, element))
            }
            TypeKind::Dialect(kinds::STRUCT, _) => dialect::as_struct(ty).map(|it| Shape::Struct { identity: it.name }),
            TypeKind::Dialect(kinds::FUNC, _) => dialect::as_function(ty).map(|it| Shape::Function {
                result: it.result,
                parameters: it.params,
                is_variadic: it.variadic,
            }),
            TypeKind::Dialect(kinds::TARGET, _) => {
                dialect::as_target(ty).map(|it| Shape::Target { name: it.name, types: it.types, ints: it.ints })
            }
            TypeKind::Dialect(kind, _) if dialect::is_compatible_outer(ty) => {
                Some(Shape::Simple(ParamDef::of(kind).mnemonic))
            }
            _ => None,
        };
        shape.unwrap_or(Shape::Foreign)
    }

    /// The length and element of an array or vector.
    pub fn sequence(self) -> Option<(u64, Type)> {
        if let Shape::Array(length, element) | Shape::Vector { length, element, .. } = self {
            Some((length, element))
        } else {
            None
        }
    }
}

#[derive(Default)]
pub(super) struct Table {
    identified: RefCell<Uniqued<Type>>,
    /// The first full form of each named struct, which stands for the name alone too.
    definitions: RefCell<FxHashMap<Name, Type>>,
    pub extents: RefCell<FxHashMap<Type, Extent>>,
    foreign: Cell<Option<Type>>,
    unnamed_structs: i64,
}

impl Table {
    pub fn identified(&self, id: u32) -> Type {
        **self.identified.borrow().get(id)
    }

    pub fn definition(&self, ty: Type) -> Type {
        let Some(Struct { name: Some(name), body, .. }) = dialect::as_struct(ty) else { return ty };
        match body {
            _ if name.bytes().is_empty() => ty,
            Some(_) => *self.definitions.borrow_mut().entry(name).or_insert(ty),
            None => self.definitions.borrow().get(&name).copied().unwrap_or(ty),
        }
    }
}

pub fn metadata() -> Type {
    Type::dialect(kinds::METADATA, &[])
}

pub(super) fn struct_name(ty: Type) -> Option<Name> {
    dialect::as_struct(ty)?.name.filter(|name| !name.bytes().is_empty())
}

impl Module {
    /// A struct that has no name and yet differs from every other.
    pub fn unnamed_struct(&mut self, fields: &[Type]) -> Type {
        let [name, body, packed, _] =
            Struct { name: Some("".into()), body: Some(fields), packed: false, opaque: false }.params();
        // The flag for opaque structs is free to hold a serial number, as only 1 means true.
        self.types.unnamed_structs -= 1;
        Type::dialect(kinds::STRUCT, &[name, body, packed, Param::Int(self.types.unnamed_structs)])
    }

    /// The first type that was written although LLVM lacks it.
    pub fn foreign_type(&self) -> Option<Type> {
        self.types.foreign.get()
    }

    /// Lets [`Module::foreign_type`] see a type that is written only when the module is printed.
    pub fn note_type(&self, ty: Type) {
        self.text(ty);
    }

    /// The fields of a struct that is not opaque, and whether it is packed.
    pub fn fields(&self, ty: Type) -> Option<(&'static [Type], bool)> {
        let structure = dialect::as_struct(self.types.definition(ty))?;
        Some((structure.body?, structure.packed))
    }

    pub fn member_type(&self, aggregate: Type, index: u64) -> Option<Type> {
        match Shape::of(aggregate).sequence() {
            Some((length, element)) => (index < length).then_some(element),
            None => self.fields(aggregate)?.0.get(index as usize).copied(),
        }
    }

    /// The types directly inside one.
    pub(super) fn parts(&self, ty: Type) -> Vec<Type> {
        let parts = match Shape::of(ty) {
            Shape::Array(_, element) | Shape::Vector { element, .. } => vec![element],
            Shape::Function { result, parameters, .. } => [&[result], parameters].concat(),
            Shape::Target { types, .. } => types.to_vec(),
            _ => self.fields(ty).unwrap_or_default().0.to_vec(),
        };
        parts.into_iter().map(|part| self.types.definition(part)).collect()
    }

    pub(super) fn is_scalable(&self, ty: Type) -> bool {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            if ty.is_scalable() {
                return true;
            }
            pending.extend(self.parts(ty).into_iter().filter(|&part| seen.insert(part)));
        }
        false
    }

    pub(super) fn mangled(&self, name: &str, overloads: &[Type]) -> Vec<u8> {
        let mut mangled = name.as_bytes().to_vec();
        for &ty in overloads {
            mangled.push(b'.');
            self.mangle(ty, &mut mangled);
        }
        mangled
    }

    fn mangle(&self, ty: Type, out: &mut Vec<u8>) {
        let (start, name, end) = match Shape::of(ty) {
            Shape::Integer(width) => (format!("i{width}"), None, String::new()),
            Shape::Float(kind) => (kind.name().into(), None, String::new()),
            Shape::Pointer(space) => (format!("p{space}"), None, String::new()),
            Shape::Vector { length, scalable, .. } => {
                (format!("{}v{length}", if scalable { "nx" } else { "" }), None, String::new())
            }
            Shape::Array(length, _) => (format!("a{length}"), None, String::new()),
            Shape::Struct { identity: Some(name) } => return out.extend([b"s_", name.bytes(), b"s"].concat()),
            Shape::Struct { identity: None } => ("sl_".into(), None, "s".into()),
            Shape::Function { is_variadic, .. } => {
                ("f_".into(), None, if is_variadic { "varargf" } else { "f" }.into())
            }
            Shape::Target { name, ints, .. } => {
                ("t".into(), Some(name), ints.iter().map(|int| format!("_{int}")).chain(["t".into()]).collect())
            }
            Shape::Simple("void") => ("isVoid".into(), None, String::new()),
            Shape::Simple("metadata") => ("Metadata".into(), None, String::new()),
            Shape::Simple(keyword) => (keyword.replace('_', ""), None, String::new()),
            Shape::Foreign => return,
        };
        out.extend(start.bytes().chain(name.iter().flat_map(|name| name.bytes()).copied()));
        for part in self.parts(ty) {
            out.extend(name.map(|_| b'_'));
            self.mangle(part, out);
        }
        out.extend(end.bytes());
    }
}

impl Piece for Type {
    fn write(&self, module: &Module, out: &mut String) {
        match Shape::of(*self) {
            Shape::Integer(width) => ("i", width).write(module, out),
            Shape::Float(kind) => out.push_str(match kind {
                FloatKind::F16 => "half",
                FloatKind::BF16 => "bfloat",
                FloatKind::F32 => "float",
                FloatKind::F64 => "double",
                FloatKind::F80 => "x86_fp80",
                _ => "fp128",
            }),
            Shape::Pointer(space) => ("ptr", (space != 0).then_some((" addrspace(", space, ")"))).write(module, out),
            Shape::Vector { length, scalable, element } => {
                ("<", scalable.then_some("vscale x "), length, " x ", element, ">").write(module, out);
            }
            Shape::Array(length, element) => ("[", length, " x ", element, "]").write(module, out),
            Shape::Struct { identity: None } => StructBody(*self).write(module, out),
            Shape::Struct { .. } => {
                let known = module.types.identified.borrow().values.len();
                let id = module.types.identified.borrow_mut().number(module.types.definition(*self));
                if id as usize == known {
                    module.text(StructBody(*self));
                }
                Marker::Struct.write(id, out);
            }
            Shape::Function { result, parameters, is_variadic } => {
                let ellipsis = is_variadic.then_some(if parameters.is_empty() { "..." } else { ", ..." });
                (result, " (", Joined(parameters), ellipsis, ")").write(module, out);
            }
            Shape::Target { name, types, ints } => {
                ("target(", Quoted(name.bytes())).write(module, out);
                types.iter().for_each(|ty| (", ", ty).write(module, out));
                ints.iter().for_each(|int| (", ", int).write(module, out));
                out.push(')');
            }
            Shape::Simple(keyword) => out.push_str(keyword),
            Shape::Foreign => module.types.foreign.set(module.foreign_type().or(Some(*self))),
        }
    }
}

pub(super) struct StructBody(pub Type);

impl Piece for StructBody {
    fn write(&self, module: &Module, out: &mut String) {
        let Some((fields, is_packed)) = module.fields(self.0) else { return out.push_str("opaque") };
        let padding = (!fields.is_empty()).then_some(" ");
        (is_packed.then_some("<"), "{", padding, Joined(fields), padding, "}", is_packed.then_some(">"))
            .write(module, out);
    }
}
