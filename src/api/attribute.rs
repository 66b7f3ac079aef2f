//! Attributes that need no module, and the plain values that stand for them.

use std::fmt;
use std::hash::{Hash, Hasher};

use num_traits::ToPrimitive;

use super::guard::{self, guarded, retain};
use super::types::parse_whole;
use super::{Error, Type};
use crate::ir::{self, Attr, AttrKind, DenseElements, DialectKind, FloatKind, Param, Settings, TypeKind, joined};
use crate::lease::Lease;
use crate::spec::prelude::*;
use crate::spec::{FieldName, ParamDef, ParamKind};
use crate::syntax::well_formed;

/// An attribute. It is immutable and cheap to clone, can be used in any module, and displays as MLIR text.
///
/// One that was read from a module keeps that module's names and constants in memory.
#[derive(Clone)]
pub struct Attribute {
    pub(super) attr: Attr,
    pub(super) lease: Option<Lease>,
}

/// An attribute as a plain value. When one is set, the op's definition says which attribute it stands for: a number
/// gets the type that is asked for, a text may be an enum's case or a symbol, and a list may be a dense array. Where
/// nothing is asked for, numbers are `i64` and `f64`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Literal {
    /// For an op's unit attribute, whether it is there.
    Bool(bool),
    /// It must fit its type, as a signed or an unsigned number.
    Int(i128),
    /// It is rounded to its type.
    Float(f64),
    /// A string, an enum's case, or a symbol such as `kernels::scale`.
    Text(String),
    /// A type attribute.
    Type(Type),
    /// An array, or the elements of a dense constant in row-major order.
    List(Vec<Literal>),
    /// The names must differ.
    Dictionary(Vec<(String, Literal)>),
    /// Exactly this attribute. What has no plainer form is read as this.
    Attribute(Attribute),
}

macro_rules! literals {
    ($($variant:ident from $($ty:ty),*;)*) => {$($(
        impl From<$ty> for Literal {
            fn from(value: $ty) -> Literal {
                Literal::$variant(value.into())
            }
        }
    )*)*};
}

literals! {
    Bool from bool;
    Int from i32, i64, i128, u32, u64;
    Float from f32, f64;
    Text from &str, String;
    Type from Type;
    Attribute from Attribute;
}

impl From<&Type> for Literal {
    fn from(ty: &Type) -> Literal {
        ty.clone().into()
    }
}

impl<T: Into<Literal>> From<Vec<T>> for Literal {
    fn from(items: Vec<T>) -> Literal {
        Literal::List(items.into_iter().map(T::into).collect())
    }
}

impl<T: Into<Literal> + Clone> From<&[T]> for Literal {
    fn from(items: &[T]) -> Literal {
        items.to_vec().into()
    }
}

impl<T: Into<Literal>, const N: usize> From<[T; N]> for Literal {
    fn from(items: [T; N]) -> Literal {
        Vec::from(items).into()
    }
}

impl Literal {
    /// `lease` keeps the attribute.
    pub(super) fn of(attr: Attr, lease: &Option<Lease>) -> Literal {
        let whole = || Literal::Attribute(Attribute { attr, lease: lease.clone() });
        guard::reading(|| Literal::plain(attr, lease)).ok().flatten().unwrap_or_else(whole)
    }

    fn plain(attr: Attr, lease: &Option<Lease>) -> Option<Literal> {
        let part =
            |attr| Literal::plain(attr, lease).unwrap_or_else(|| Attribute { attr, lease: lease.clone() }.into());
        Some(match attr.kind() {
            AttrKind::Integer(_, value) => attr.as_bool().map_or(Literal::Int(value.to_i128()?), Literal::Bool),
            AttrKind::Float(..) => f64::from_bits(attr.as_float()?.convert(FloatKind::F64).bits as u64).into(),
            AttrKind::String(text, _) => str::from_utf8(text.bytes()).ok()?.into(),
            AttrKind::SymbolRef(path) => joined(path, "::").into(),
            AttrKind::Type(ty) => Type { ty, lease: lease.clone() }.into(),
            AttrKind::Array(items) | AttrKind::ScalarArray(_, items) => {
                items.iter().map(|&it| part(it)).collect::<Vec<_>>().into()
            }
            AttrKind::IntArray(_, values) => values.into(),
            AttrKind::Dictionary(entries) => {
                Literal::Dictionary(entries.iter().map(|entry| (entry.name.to_string(), part(entry.value))).collect())
            }
            // The elements are interned only now, so no handle of them may be kept.
            AttrKind::Dense(elements) if elements.ty().element_or_self().storage_width() < 128 => {
                match elements.splat() {
                    Some(only) => Literal::plain(only, lease)?,
                    None => {
                        Literal::List(elements.values().map(|it| Literal::plain(it, lease)).collect::<Option<_>>()?)
                    }
                }
                .numbers_only()?
            }
            AttrKind::Dialect(kind, _) => ParamDef::of(kind).enum_def()?.spell(attr.enum_value()?).into_owned().into(),
            _ => return None,
        })
    }

    fn numbers_only(self) -> Option<Literal> {
        match self {
            Literal::List(items) => {
                items.into_iter().map(Literal::numbers_only).collect::<Option<_>>().map(Literal::List)
            }
            Literal::Bool(_) | Literal::Int(_) | Literal::Float(_) => Some(self),
            _ => None,
        }
    }

    fn of_parameter((kind, params): (DialectKind, &[Param]), name: &str, lease: &Option<Lease>) -> Option<Literal> {
        let (def, ty) = (ParamDef::of(kind), |ty| Type { ty, lease: lease.clone() });
        let position = def.position(FieldName::new(name))?;
        Some(match (params[position], &def.params[position].kind) {
            (Param::Absent, _) => return None,
            (Param::Int(value), ParamKind::Bool) => (value != 0).into(),
            (Param::Int(value), ParamKind::Enum(cases)) => cases.spell(value).into_owned().into(),
            (Param::Int(value), ParamKind::Int { signed: false, .. }) => (value as u64).into(),
            (Param::Int(value), _) => value.into(),
            (Param::Text(text), _) => text.as_str().into(),
            (Param::Type(own) | Param::OwnType(own), _) => ty(own).into(),
            (all @ Param::Types(_), _) => all.types().iter().map(|&own| ty(own)).collect::<Vec<_>>().into(),
            (Param::Attr(attr) | Param::Ints(attr) | Param::Attrs(attr), _) => Literal::of(attr, lease),
        })
    }
}

impl Type {
    /// A parameter of a dialect's type, by the name in its definition; a memref's `layout` or `memory_space`; a
    /// tensor's `encoding`; or a tuple's `types`.
    pub fn parameter(&self, name: &str) -> Option<Literal> {
        let attr = match (name, self.ty.kind()) {
            (_, TypeKind::Dialect(kind, params)) => return Literal::of_parameter((kind, params), name, &self.lease),
            ("types", TypeKind::Tuple(types)) => {
                return Some(types.iter().map(|&ty| Type { ty, ..self.clone() }).collect::<Vec<_>>().into());
            }
            ("layout", _) => self.ty.layout(),
            ("memory_space", _) => self.ty.memory_space(),
            ("encoding", TypeKind::Tensor { encoding, .. }) => encoding,
            _ => None,
        };
        attr.map(|attr| Literal::of(attr, &self.lease))
    }
}

impl Attribute {
    /// `unit`, which marks by being there, as `gpu.kernel` does.
    pub const UNIT: Attribute = Attribute { attr: Attr::UNIT, lease: None };

    /// With a lease of its own, which keeps no more than the attribute.
    pub(super) fn make(make: impl FnOnce() -> Result<Attr, Error>) -> Result<Attribute, Error> {
        let lease = Lease::new();
        let attr = guarded(Some(&lease), || make().and_then(|attr| retain(None, |it| it.attr(attr)).map(|()| attr)))?;
        Ok(Attribute { attr, lease: Some(lease) })
    }

    /// Any attribute of the built-in dialects. [`Editor::parse_attribute`](super::Editor::parse_attribute) knows a
    /// module's own too.
    pub fn parse(text: &str) -> Result<Attribute, Error> {
        Attribute::make(|| parse_whole(text, Settings::default(), |parser| parser.attr()))
    }

    /// A dense constant from the little-endian bytes of its elements in row-major order, or of one for all. Elements
    /// of `i1` take a bit each.
    pub fn dense(ty: &Type, bytes: &[u8]) -> Result<Attribute, Error> {
        let fits = !ty.ty.is_memref() && ty.ty.element().is_some_and(well_formed::is_numeric);
        let misfit = || format!("{} bytes are no constant of the type {ty}", bytes.len()).into();
        Attribute::make(|| fits.then(|| Attr::dense_from_raw(ty.ty, bytes)).flatten().ok_or_else(misfit))
    }

    /// Its plain value. A dense constant whose elements are all the same gives that one.
    pub fn value(&self) -> Literal {
        Literal::of(self.attr, &self.lease)
    }

    /// The type of a number or of a constant with elements.
    pub fn ty(&self) -> Option<Type> {
        self.attr.ty().filter(|&ty| ty != ir::Type::NONE).map(|ty| Type { ty, lease: self.lease.clone() })
    }

    /// The bytes of a string, or those of a dense constant as [`Attribute::dense`] takes them.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let dense = self.attr.as_dense().map(|elements| DenseElements::raw(elements).into_owned());
        dense.or_else(|| Some(self.attr.as_string()?.bytes().to_vec()))
    }

    /// A parameter of a dialect's attribute, by the name in its definition.
    pub fn parameter(&self, name: &str) -> Option<Literal> {
        Literal::of_parameter(self.attr.as_dialect()?, name, &self.lease)
    }
}

impl PartialEq for Attribute {
    fn eq(&self, other: &Attribute) -> bool {
        self.attr == other.attr
    }
}

impl Eq for Attribute {}

impl Hash for Attribute {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.attr.hash(state);
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&guard::text(|| self.attr.to_string()))
    }
}

impl fmt::Debug for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Attribute({self})")
    }
}
