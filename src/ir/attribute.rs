//! Attributes: interned constants, compared by identity, and printed with `{}`.

use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use super::intern::{by_address, interner};
use super::{AffineMap, DenseElements, DialectKind, IntegerSet, Location, Name, Param, Type};
use crate::lease::{keep, keep_slice};

#[derive(Clone, Copy)]
pub struct Attr(&'static AttrKind<'static>);
by_address!(Attr);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct NamedAttr {
    pub name: Name,
    pub value: Attr,
}

impl NamedAttr {
    pub fn new(name: impl Into<Name>, value: Attr) -> NamedAttr {
        NamedAttr { name: name.into(), value }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AttrKind<'a> {
    Unit,
    /// In the type's range: unsigned for `ui`, two's complement otherwise, so `true` is -1.
    Integer(Type, &'a BigInt),
    /// The bit pattern.
    Float(Type, u128),
    /// The type is `none` unless one was written.
    String(Name, Type),
    Type(Type),
    Array(&'a [Attr]),
    /// Sorted by name.
    Dictionary(&'a [NamedAttr]),
    /// The root and the nested names; never empty.
    SymbolRef(&'a [Name]),
    /// `array<i32: 1, 2>`, for integers of up to 64 bits. An `i1` is 0 or 1.
    IntArray(Type, &'a [i64]),
    /// `array<f32: 1.0>`, for floats and wider integers.
    ScalarArray(Type, &'a [Attr]),
    Dense(DenseElements<'a>),
    /// One string for each element, or one for all.
    DenseStrings(Type, &'a [Name]),
    /// The name of one of the [`Ir`](super::Ir)'s resources.
    DenseResource(Type, Name),
    Sparse {
        ty: Type,
        indices: Attr,
        values: Attr,
    },
    AffineMap(AffineMap<'a>),
    IntegerSet(IntegerSet<'a>),
    Strided {
        offset: i64,
        strides: &'a [i64],
    },
    Location(Location<'a>),
    Distinct {
        id: u64,
        referenced: Attr,
    },
    Dialect(DialectKind, &'a [Param]),
    /// An attribute of an unregistered dialect, as written.
    Opaque {
        dialect: Name,
        body: Name,
        ty: Type,
    },
}

impl AttrKind<'_> {
    fn keep(self) -> AttrKind<'static> {
        use AttrKind::*;
        match self {
            Unit => Unit,
            Integer(ty, value) => Integer(ty, keep(value.clone())),
            Float(ty, bits) => Float(ty, bits),
            String(text, ty) => String(text, ty),
            Type(ty) => Type(ty),
            Array(items) => Array(keep_slice(items)),
            Dictionary(entries) => Dictionary(keep_slice(entries)),
            SymbolRef(path) => SymbolRef(keep_slice(path)),
            IntArray(ty, values) => IntArray(ty, keep_slice(values)),
            ScalarArray(ty, values) => ScalarArray(ty, keep_slice(values)),
            Dense(elements) => Dense(elements.keep()),
            DenseStrings(ty, strings) => DenseStrings(ty, keep_slice(strings)),
            DenseResource(ty, name) => DenseResource(ty, name),
            Sparse { ty, indices, values } => Sparse { ty, indices, values },
            AffineMap(map) => AffineMap(map.keep()),
            IntegerSet(set) => IntegerSet(set.keep()),
            Strided { offset, strides } => Strided { offset, strides: keep_slice(strides) },
            Location(location) => Location(location.keep()),
            Distinct { id, referenced } => Distinct { id, referenced },
            Dialect(kind, params) => Dialect(kind, keep_slice(params)),
            Opaque { dialect, body, ty } => Opaque { dialect, body, ty },
        }
    }
}

static UNIT: AttrKind = AttrKind::Unit;

/// The low `width` bits of a value, as an unsigned number.
fn low_bits(value: &BigInt, width: u32) -> BigInt {
    value & ((BigInt::one() << width) - 1)
}

/// Constructors.
impl Attr {
    pub const UNIT: Attr = Attr(&UNIT);

    pub fn new(kind: AttrKind) -> Attr {
        interner!(ATTRS of AttrKind<'static>);
        match kind {
            AttrKind::Unit => Attr::UNIT,
            AttrKind::String(text, ty) if ty == Type::NONE => Attr::string(text),
            _ => Attr(ATTRS.intern(kind, |stored| *stored == kind, || kind.keep())),
        }
    }

    /// An integer of an integer or index type, wrapped into that type's range.
    pub fn int(ty: Type, value: impl Into<BigInt>) -> Attr {
        let (mut value, width): (BigInt, _) = (value.into(), ty.storage_width());
        let surely_fits = value.bits() < u64::from(width) && !(ty.is_unsigned() && value < BigInt::zero());
        if !surely_fits {
            value = low_bits(&value, width);
            if !ty.is_unsigned() && width > 0 && value.bit(u64::from(width) - 1) {
                value -= BigInt::one() << width;
            }
        }
        Attr::new(AttrKind::Integer(ty, &value))
    }

    pub fn bool(value: bool) -> Attr {
        Attr::int(Type::I1, u8::from(value))
    }

    pub fn i32(value: i64) -> Attr {
        Attr::int(Type::I32, value)
    }

    pub fn i64(value: i64) -> Attr {
        Attr::int(Type::I64, value)
    }

    pub fn index(value: i64) -> Attr {
        Attr::int(Type::INDEX, value)
    }

    pub fn float_bits(ty: Type, bits: u128) -> Attr {
        Attr::new(AttrKind::Float(ty, bits))
    }

    pub fn string(text: impl Into<Name>) -> Attr {
        Attr(text.into().as_attr())
    }

    pub fn of_type(ty: Type) -> Attr {
        Attr::new(AttrKind::Type(ty))
    }

    pub fn array(items: &[Attr]) -> Attr {
        Attr::new(AttrKind::Array(items))
    }

    /// The names must differ; their order does not matter.
    pub fn dictionary(entries: &[NamedAttr]) -> Attr {
        if entries.is_sorted_by_key(|entry| entry.name) {
            return Attr::new(AttrKind::Dictionary(entries));
        }
        let mut sorted = entries.to_vec();
        sorted.sort_by_key(|entry| entry.name);
        Attr::new(AttrKind::Dictionary(&sorted))
    }

    /// A flat reference, `@name`.
    pub fn symbol_ref(name: impl Into<Name>) -> Attr {
        Attr::new(AttrKind::SymbolRef(&[name.into()]))
    }

    pub fn i32_array(values: &[i64]) -> Attr {
        Attr::new(AttrKind::IntArray(Type::I32, values))
    }

    pub fn i64_array(values: &[i64]) -> Attr {
        Attr::new(AttrKind::IntArray(Type::I64, values))
    }

    pub fn affine_map(map: AffineMap) -> Attr {
        Attr::new(AttrKind::AffineMap(map))
    }

    pub fn strided(offset: i64, strides: &[i64]) -> Attr {
        Attr::new(AttrKind::Strided { offset, strides })
    }

    /// An attribute that equals no other.
    pub fn distinct(referenced: Attr) -> Attr {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Attr::new(AttrKind::Distinct { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), referenced })
    }

    /// Takes a value for every parameter of the definition, and does not verify them.
    pub fn dialect(kind: DialectKind, params: &[Param]) -> Attr {
        Attr::new(AttrKind::Dialect(kind, params))
    }
}

/// Questions.
impl Attr {
    pub fn kind(self) -> AttrKind<'static> {
        *self.0
    }

    /// Equal only for equal attributes, and never 0.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.0).addr()
    }

    /// The type of a typed attribute. For the type that a type attribute holds, see [`Attr::as_type`].
    pub fn ty(self) -> Option<Type> {
        match *self.0 {
            AttrKind::Integer(ty, _)
            | AttrKind::Float(ty, _)
            | AttrKind::String(_, ty)
            | AttrKind::DenseStrings(ty, _)
            | AttrKind::DenseResource(ty, _)
            | AttrKind::Sparse { ty, .. }
            | AttrKind::Opaque { ty, .. } => Some(ty),
            AttrKind::Dense(elements) => Some(elements.ty()),
            AttrKind::Dialect(_, &[.., Param::OwnType(ty)]) => Some(ty),
            _ => None,
        }
    }

    /// Whether this is a dense, sparse or resource constant of a shaped type.
    pub fn is_elements(self) -> bool {
        use AttrKind::*;
        matches!(self.0, Dense(_) | DenseStrings(..) | DenseResource(..) | Sparse { .. })
    }

    pub fn as_big_int(self) -> Option<&'static BigInt> {
        if let AttrKind::Integer(_, value) = *self.0 { Some(value) } else { None }
    }

    /// An integer's bits, zero-extended.
    pub fn as_unsigned(self) -> Option<BigUint> {
        let AttrKind::Integer(ty, value) = *self.0 else { return None };
        value.to_biguint().or_else(|| low_bits(value, ty.storage_width()).to_biguint())
    }

    /// An integer's value, sign-extended unless its type is unsigned. `None` too where it does not fit.
    pub fn as_i64(self) -> Option<i64> {
        self.as_big_int()?.to_i64()
    }

    /// An integer's bits, zero-extended. `None` too where they do not fit.
    pub fn as_u64(self) -> Option<u64> {
        self.as_big_int()?.to_u64().or_else(|| self.as_unsigned()?.to_u64())
    }

    pub fn as_bool(self) -> Option<bool> {
        match *self.0 {
            AttrKind::Integer(ty, value) if ty == Type::I1 => Some(!value.is_zero()),
            _ => None,
        }
    }

    pub fn as_string(self) -> Option<Name> {
        if let AttrKind::String(text, _) = *self.0 { Some(text) } else { None }
    }

    pub fn as_str(self) -> Option<&'static str> {
        self.as_string().map(Name::as_str)
    }

    pub fn as_type(self) -> Option<Type> {
        if let AttrKind::Type(ty) = *self.0 { Some(ty) } else { None }
    }

    pub fn as_array(self) -> Option<&'static [Attr]> {
        if let AttrKind::Array(items) = *self.0 { Some(items) } else { None }
    }

    pub fn as_dictionary(self) -> Option<&'static [NamedAttr]> {
        if let AttrKind::Dictionary(entries) = *self.0 { Some(entries) } else { None }
    }

    /// An entry of a dictionary.
    pub fn get(self, name: &str) -> Option<Attr> {
        const FEW_ENTRIES: usize = 8;
        let entries = self.as_dictionary()?;
        if entries.len() <= FEW_ENTRIES {
            return entries.iter().find(|entry| entry.name == name).map(|entry| entry.value);
        }
        let found = entries.binary_search_by(|entry| entry.name.bytes().cmp(name.as_bytes()));
        found.ok().map(|index| entries[index].value)
    }

    pub fn as_symbol_ref(self) -> Option<&'static [Name]> {
        if let AttrKind::SymbolRef(path) = *self.0 { Some(path) } else { None }
    }

    pub fn as_flat_symbol_ref(self) -> Option<Name> {
        if let AttrKind::SymbolRef(&[name]) = *self.0 { Some(name) } else { None }
    }

    /// The values of a dense integer array of any width up to 64.
    pub fn as_ints(self) -> Option<&'static [i64]> {
        if let AttrKind::IntArray(_, values) = *self.0 { Some(values) } else { None }
    }

    /// The values of a dense array of this element type.
    pub fn as_ints_of(self, element: Type) -> Option<&'static [i64]> {
        match *self.0 {
            AttrKind::IntArray(ty, values) if ty == element => Some(values),
            _ => None,
        }
    }

    pub fn as_dense(self) -> Option<DenseElements<'static>> {
        if let AttrKind::Dense(elements) = *self.0 { Some(elements) } else { None }
    }

    pub fn as_affine_map(self) -> Option<AffineMap<'static>> {
        if let AttrKind::AffineMap(map) = *self.0 { Some(map) } else { None }
    }

    pub fn as_integer_set(self) -> Option<IntegerSet<'static>> {
        if let AttrKind::IntegerSet(set) = *self.0 { Some(set) } else { None }
    }

    pub fn as_dialect(self) -> Option<(DialectKind, &'static [Param])> {
        if let AttrKind::Dialect(kind, params) = *self.0 { Some((kind, params)) } else { None }
    }

    pub fn is(self, kind: DialectKind) -> bool {
        self.params_of(kind).is_some()
    }

    pub fn params_of(self, kind: DialectKind) -> Option<&'static [Param]> {
        self.as_dialect().filter(|&(own, _)| own == kind).map(|(_, params)| params)
    }
}

impl std::fmt::Debug for Attr {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
