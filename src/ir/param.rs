//! The value of a parameter of a dialect's attribute or type.

use super::{Attr, Name, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Param {
    /// An optional parameter that was left out.
    Absent,
    /// Also a boolean, an enum's value, or the bits of a `u64`.
    Int(i64),
    Text(Name),
    Type(Type),
    /// The type of the attribute itself, after its parameters.
    OwnType(Type),
    Attr(Attr),
    /// A list of integers or enum values, as an `i64` dense array.
    Ints(Attr),
    /// A list of types, as a tuple.
    Types(Type),
    /// A list of attributes, as an array.
    Attrs(Attr),
}

impl Param {
    pub fn from_ints(values: &[i64]) -> Param {
        Param::Ints(Attr::i64_array(values))
    }

    pub fn from_types(types: &[Type]) -> Param {
        Param::Types(Type::tuple(types))
    }

    pub fn from_attrs(attrs: &[Attr]) -> Param {
        Param::Attrs(Attr::array(attrs))
    }

    pub fn is_present(self) -> bool {
        self != Param::Absent
    }

    pub fn int(self) -> Option<i64> {
        if let Param::Int(value) = self { Some(value) } else { None }
    }

    /// A `text` parameter, or one that holds a string attribute.
    pub fn text(self) -> Option<Name> {
        if let Param::Text(text) = self { Some(text) } else { self.attr()?.as_string() }
    }

    pub fn ty(self) -> Option<Type> {
        if let Param::Type(ty) = self { Some(ty) } else { None }
    }

    pub fn attr(self) -> Option<Attr> {
        if let Param::Attr(attr) = self { Some(attr) } else { None }
    }

    /// Empty when absent, like the other lists.
    pub fn ints(self) -> &'static [i64] {
        if let Param::Ints(list) = self { list.as_ints().unwrap_or_default() } else { &[] }
    }

    pub fn types(self) -> &'static [Type] {
        if let Param::Types(list) = self { list.as_tuple().unwrap_or_default() } else { &[] }
    }

    pub fn attrs(self) -> &'static [Attr] {
        if let Param::Attrs(list) = self { list.as_array().unwrap_or_default() } else { &[] }
    }
}
