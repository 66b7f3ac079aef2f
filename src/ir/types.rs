//! Types: interned, compared by identity, and printed with `{}`.

use super::float_kind::FLOAT_KINDS;
use super::intern::{by_address, interner};
use super::{Attr, DialectKind, FloatKind, Name, Param};
use crate::lease::keep_slice;

/// A dimension, stride or offset that is known only at run time: the `?` of a shape.
pub const DYNAMIC: i64 = i64::MIN;

#[derive(Clone, Copy)]
pub struct Type(&'static TypeKind<'static>);
by_address!(Type);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum TypeKind<'a> {
    Integer(u32, Signedness),
    Index,
    Float(FloatKind),
    None,
    Complex(Type),
    Tuple(&'a [Type]),
    Function {
        inputs: &'a [Type],
        results: &'a [Type],
    },
    /// `scalable` is as long as `shape`.
    Vector {
        shape: &'a [i64],
        scalable: &'a [bool],
        element: Type,
    },
    Tensor {
        shape: &'a [i64],
        element: Type,
        encoding: Option<Attr>,
    },
    UnrankedTensor {
        element: Type,
    },
    /// The identity layout and memory space 0 are `None`; [`Type::memref`] sees to that.
    MemRef {
        shape: &'a [i64],
        element: Type,
        layout: Option<Attr>,
        space: Option<Attr>,
    },
    UnrankedMemRef {
        element: Type,
        space: Option<Attr>,
    },
    Dialect(DialectKind, &'a [Param]),
    /// A type of an unregistered dialect, as written.
    Opaque {
        dialect: Name,
        body: Name,
    },
}

/// Where the parts of [`SCALARS`] start. Before them are the signless integers, by width.
const INDEX: usize = 65;
const NONE: usize = INDEX + 1;
const FLOATS: usize = NONE + 1;

/// The common scalars need no table look-up, and can be constants.
static SCALARS: [TypeKind; FLOATS + FLOAT_KINDS.len()] = {
    let (mut table, mut at) = ([TypeKind::None; FLOATS + FLOAT_KINDS.len()], 0);
    while at < table.len() {
        table[at] = match at {
            ..INDEX => TypeKind::Integer(at as u32, Signedness::Signless),
            INDEX => TypeKind::Index,
            NONE => TypeKind::None,
            _ => TypeKind::Float(FLOAT_KINDS[at - FLOATS].0),
        };
        at += 1;
    }
    table
};

impl TypeKind<'_> {
    fn keep(self) -> TypeKind<'static> {
        use TypeKind::*;
        match self {
            Integer(width, signedness) => Integer(width, signedness),
            Index => Index,
            Float(kind) => Float(kind),
            None => None,
            Complex(element) => Complex(element),
            Tuple(types) => Tuple(keep_slice(types)),
            Function { inputs, results } => Function { inputs: keep_slice(inputs), results: keep_slice(results) },
            Vector { shape, scalable, element } => {
                Vector { shape: keep_slice(shape), scalable: keep_slice(scalable), element }
            }
            Tensor { shape, element, encoding } => Tensor { shape: keep_slice(shape), element, encoding },
            UnrankedTensor { element } => UnrankedTensor { element },
            MemRef { shape, element, layout, space } => MemRef { shape: keep_slice(shape), element, layout, space },
            UnrankedMemRef { element, space } => UnrankedMemRef { element, space },
            Dialect(kind, params) => Dialect(kind, keep_slice(params)),
            Opaque { dialect, body } => Opaque { dialect, body },
        }
    }
}

/// Constructors. None of them verifies its arguments.
impl Type {
    pub const I1: Type = Type(&SCALARS[1]);
    pub const I8: Type = Type(&SCALARS[8]);
    pub const I16: Type = Type(&SCALARS[16]);
    pub const I32: Type = Type(&SCALARS[32]);
    pub const I64: Type = Type(&SCALARS[64]);
    pub const INDEX: Type = Type(&SCALARS[INDEX]);
    pub const NONE: Type = Type(&SCALARS[NONE]);
    pub const BF16: Type = Type::float(FloatKind::BF16);
    pub const F16: Type = Type::float(FloatKind::F16);
    pub const F32: Type = Type::float(FloatKind::F32);
    pub const F64: Type = Type::float(FloatKind::F64);

    pub fn new(kind: TypeKind) -> Type {
        interner!(TYPES of TypeKind<'static>);
        match kind {
            TypeKind::Integer(width @ ..=64, Signedness::Signless) => Type(&SCALARS[width as usize]),
            TypeKind::Float(kind) => Type::float(kind),
            TypeKind::Index => Type::INDEX,
            TypeKind::None => Type::NONE,
            _ => Type(TYPES.intern(kind, |stored| *stored == kind, || kind.keep())),
        }
    }

    /// A signless integer.
    pub fn int(width: u32) -> Type {
        Type::new(TypeKind::Integer(width, Signedness::Signless))
    }

    /// A signless integer of up to 64 bits.
    pub const fn small_int(width: usize) -> Type {
        assert!(width < INDEX);
        Type(&SCALARS[width])
    }

    pub const fn float(kind: FloatKind) -> Type {
        Type(&SCALARS[FLOATS + kind as usize])
    }

    /// The scalar that a keyword such as `i32`, `ui8`, `f16` or `index` names.
    pub fn from_keyword(word: &[u8]) -> Option<Type> {
        let (digits, signedness) = match word {
            b"index" => return Some(Type::INDEX),
            b"i32" => return Some(Type::I32),
            b"i64" => return Some(Type::I64),
            b"f32" => return Some(Type::F32),
            b"none" => return Some(Type::NONE),
            b"i1" => return Some(Type::I1),
            b"i8" => return Some(Type::I8),
            b"i16" => return Some(Type::I16),
            [b'i', digits @ ..] => (digits, Signedness::Signless),
            [b's', b'i', digits @ ..] => (digits, Signedness::Signed),
            [b'u', b'i', digits @ ..] => (digits, Signedness::Unsigned),
            [b'f', b'0'..=b'9', ..] | [_, b'f', ..] => return FloatKind::from_name(word).map(Type::float),
            _ => return None,
        };
        let width = str::from_utf8(digits).ok()?.parse().ok().filter(|&width| width <= Type::MAX_INTEGER_WIDTH)?;
        Some(Type::new(TypeKind::Integer(width, signedness)))
    }

    pub const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;

    pub fn tuple(types: &[Type]) -> Type {
        Type::new(TypeKind::Tuple(types))
    }

    pub fn function(inputs: &[Type], results: &[Type]) -> Type {
        Type::new(TypeKind::Function { inputs, results })
    }

    /// A vector of fixed length.
    pub fn vector(shape: &[i64], element: Type) -> Type {
        let scalable: smallvec::SmallVec<[bool; 8]> = smallvec::smallvec![false; shape.len()];
        Type::scalable_vector(shape, &scalable, element)
    }

    pub fn scalable_vector(shape: &[i64], scalable: &[bool], element: Type) -> Type {
        Type::new(TypeKind::Vector { shape, scalable, element })
    }

    pub fn tensor(shape: &[i64], element: Type) -> Type {
        Type::new(TypeKind::Tensor { shape, element, encoding: None })
    }

    pub fn memref(shape: &[i64], element: Type, layout: Option<Attr>, space: Option<Attr>) -> Type {
        let layout = layout.filter(|layout| !layout.as_affine_map().is_some_and(|map| map.is_identity()));
        Type::new(TypeKind::MemRef { shape, element, layout, space: without_default_space(space) })
    }

    pub fn unranked_memref(element: Type, space: Option<Attr>) -> Type {
        Type::new(TypeKind::UnrankedMemRef { element, space: without_default_space(space) })
    }

    /// Takes a value for every parameter of the definition.
    pub fn dialect(kind: DialectKind, params: &[Param]) -> Type {
        Type::new(TypeKind::Dialect(kind, params))
    }

    /// The same shape with another element type; for a type with no shape, `element` itself.
    pub fn with_element(self, element: Type) -> Type {
        Type::new(match self.kind() {
            TypeKind::Vector { shape, scalable, .. } => TypeKind::Vector { shape, scalable, element },
            TypeKind::Tensor { shape, encoding, .. } => TypeKind::Tensor { shape, element, encoding },
            TypeKind::UnrankedTensor { .. } => TypeKind::UnrankedTensor { element },
            TypeKind::MemRef { shape, layout, space, .. } => TypeKind::MemRef { shape, element, layout, space },
            TypeKind::UnrankedMemRef { space, .. } => TypeKind::UnrankedMemRef { element, space },
            _ => return element,
        })
    }
}

fn without_default_space(space: Option<Attr>) -> Option<Attr> {
    space.filter(|space| space.as_i64() != Some(0))
}

/// Questions.
impl Type {
    /// A number below 128 for each of the common scalars, which are never freed.
    #[inline]
    pub fn scalar_number(self) -> Option<usize> {
        let offset = self.address().wrapping_sub(SCALARS.as_ptr().addr());
        (offset < size_of_val(&SCALARS)).then_some(offset / size_of::<TypeKind>())
    }

    /// Equal only for equal types.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.0).addr()
    }

    pub fn kind(self) -> TypeKind<'static> {
        *self.0
    }

    /// Of any signedness; `index` is not an integer.
    pub fn is_integer(self) -> bool {
        matches!(self.0, TypeKind::Integer(..))
    }

    pub fn is_signless(self) -> bool {
        matches!(self.0, TypeKind::Integer(_, Signedness::Signless))
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self.0, TypeKind::Integer(_, Signedness::Unsigned))
    }

    pub fn is_index(self) -> bool {
        self == Type::INDEX
    }

    pub fn is_integer_or_index(self) -> bool {
        self.is_integer() || self.is_index()
    }

    pub fn is_float(self) -> bool {
        matches!(self.0, TypeKind::Float(_))
    }

    pub fn is_vector(self) -> bool {
        matches!(self.0, TypeKind::Vector { .. })
    }

    /// Ranked or not.
    pub fn is_tensor(self) -> bool {
        matches!(self.0, TypeKind::Tensor { .. } | TypeKind::UnrankedTensor { .. })
    }

    /// Ranked only.
    pub fn is_memref(self) -> bool {
        matches!(self.0, TypeKind::MemRef { .. })
    }

    pub fn is_unranked_memref(self) -> bool {
        matches!(self.0, TypeKind::UnrankedMemRef { .. })
    }

    pub fn is_shaped(self) -> bool {
        self.element().is_some()
    }

    pub fn is(self, kind: DialectKind) -> bool {
        self.params_of(kind).is_some()
    }

    pub fn params_of(self, kind: DialectKind) -> Option<&'static [Param]> {
        self.as_dialect().filter(|&(own, _)| own == kind).map(|(_, params)| params)
    }

    pub fn as_dialect(self) -> Option<(DialectKind, &'static [Param])> {
        if let TypeKind::Dialect(kind, params) = *self.0 { Some((kind, params)) } else { None }
    }

    pub fn as_float(self) -> Option<FloatKind> {
        if let TypeKind::Float(kind) = *self.0 { Some(kind) } else { None }
    }

    pub fn as_tuple(self) -> Option<&'static [Type]> {
        if let TypeKind::Tuple(types) = *self.0 { Some(types) } else { None }
    }

    /// Inputs and results.
    pub fn as_function(self) -> Option<(&'static [Type], &'static [Type])> {
        if let TypeKind::Function { inputs, results } = *self.0 { Some((inputs, results)) } else { None }
    }

    /// The bits of an integer or float.
    pub fn width(self) -> Option<u32> {
        match *self.0 {
            TypeKind::Integer(width, _) => Some(width),
            TypeKind::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    /// The bits in which an attribute holds a value of this type: as [`Type::width`], and 64 for `index`.
    pub fn storage_width(self) -> u32 {
        self.width().unwrap_or(64)
    }

    /// The element type of a vector, tensor or memref.
    pub fn element(self) -> Option<Type> {
        match *self.0 {
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::UnrankedTensor { element }
            | TypeKind::MemRef { element, .. }
            | TypeKind::UnrankedMemRef { element, .. } => Some(element),
            _ => None,
        }
    }

    pub fn element_or_self(self) -> Type {
        self.element().unwrap_or(self)
    }

    /// `None` for a scalar or an unranked type.
    pub fn shape(self) -> Option<&'static [i64]> {
        match *self.0 {
            TypeKind::Vector { shape, .. } | TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => {
                Some(shape)
            }
            _ => None,
        }
    }

    /// The shape, or nothing where there is none.
    pub fn dims(self) -> &'static [i64] {
        self.shape().unwrap_or_default()
    }

    /// 0 where there is no shape.
    pub fn rank(self) -> usize {
        self.dims().len()
    }

    pub fn has_static_shape(self) -> bool {
        self.shape().is_some_and(|shape| !shape.contains(&DYNAMIC))
    }

    /// The product of a static shape, saturated at `i64::MAX`.
    pub fn element_count(self) -> Option<i64> {
        self.has_static_shape().then(|| self.dims().iter().fold(1, |count: i64, &dim| count.saturating_mul(dim)))
    }

    /// A flag for each dimension of a vector; nothing for other types.
    pub fn scalable_dims(self) -> &'static [bool] {
        if let TypeKind::Vector { scalable, .. } = *self.0 { scalable } else { &[] }
    }

    pub fn is_scalable(self) -> bool {
        self.scalable_dims().contains(&true)
    }

    /// A memref's layout, unless it is the identity.
    pub fn layout(self) -> Option<Attr> {
        if let TypeKind::MemRef { layout, .. } = *self.0 { layout } else { None }
    }

    pub fn memory_space(self) -> Option<Attr> {
        match *self.0 {
            TypeKind::MemRef { space, .. } | TypeKind::UnrankedMemRef { space, .. } => space,
            _ => None,
        }
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
