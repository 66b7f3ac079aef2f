//! The Rust types in which fields are read and written. Views and builders rest on these.

use easy_ext::ext;

use super::cases::Case;
use super::{Constraint, EnumDef, Field, FieldName, Form, ParamDef};
use crate::ir::{Attr, AttrKind, Block, DialectKind, Name, Op, Param, Region, Type, Value, Values};
use crate::spec::prelude::*;

/// A type in which a field can be read. A required attribute that is missing reads as a zero of its kind, since the
/// editor looks at ops that do not verify.
pub trait Readable<'a> {
    fn read(op: Op<'a>, name: FieldName) -> Self;
}

macro_rules! readable {
    ($($ty:ty = |$op:ident, $name:ident| $read:expr;)*) => {$(
        impl<'a> Readable<'a> for $ty {
            #[inline]
            fn read($op: Op<'a>, $name: FieldName) -> Self {
                $read
            }
        }
    )*};
}

readable! {
    Value<'a> = |op, name| op.operand_named(name);
    Option<Value<'a>> = |op, name| op.optional(name);
    Values<'a> = |op, name| op.group(name);
    Region<'a> = |op, name| op.region(position(op, name));
    Block<'a> = |op, name| op.successor(position(op, name));
    bool = |op, name| op.flag(name);
    i64 = |op, name| having(op, name).int(name).unwrap_or(0);
    Option<i64> = |op, name| op.int(name);
    Name = |op, name| having(op, name).string(name).unwrap_or_else(|| Name::new(""));
    Option<Name> = |op, name| op.string(name);
    Type = |op, name| having(op, name).type_attr(name).unwrap_or(Type::NONE);
    Option<Type> = |op, name| op.type_attr(name);
    Attr = |op, name| having(op, name).attr_or_default(name).unwrap_or(Attr::UNIT);
    Option<Attr> = |op, name| op.attr(name);
    &'static [i64] = |op, name| op.ints(name);
    &'static [Attr] = |op, name| op.array(name);
}

fn having<'a>(op: Op<'a>, name: FieldName) -> Op<'a> {
    debug_assert!(op.def().slot(name).is_some(), "'{}' has no attribute '{name}'", op.name());
    op
}

fn enum_of(op: Op, name: FieldName) -> Option<&'static EnumDef> {
    match op.def().attrs[op.def().slot(name)?].constraint.form() {
        Form::Enum(def) => Some(def),
        Form::Dialect(kind) => ParamDef::of(kind).enum_def(),
        _ => None,
    }
}

fn position(op: Op, name: FieldName) -> usize {
    match op.def().known_field(name) {
        Field::Region(index) | Field::Successor(index) => index,
        _ => unreachable!("a view asks only for a region or successor that its op has"),
    }
}

impl<'a, E: Case> Readable<'a> for Option<E> {
    fn read(op: Op<'a>, name: FieldName) -> Self {
        debug_assert!(
            enum_of(op, name).is_none_or(|own| own.names().eq(E::CASES.iter().map(|case| case.1))),
            "another enum in {}",
            op.name()
        );
        E::from_value(op.enum_value(name)?)
    }
}

impl<'a, E: Case> Readable<'a> for E {
    fn read(op: Op<'a>, name: FieldName) -> Self {
        Option::read(having(op, name), name).unwrap_or(E::CASES[0].0)
    }
}

/// A value of which an attribute can be made, given the constraint of its field.
pub trait Writable {
    fn to_attr(self, constraint: &Constraint<Attr>) -> Attr;
}

macro_rules! writable {
    ($($ty:ty = |$value:ident, $constraint:pat_param| $attr:expr;)*) => {$(
        impl Writable for $ty {
            fn to_attr(self, $constraint: &Constraint<Attr>) -> Attr {
                let $value = self;
                $attr
            }
        }
    )*};
}

writable! {
    Attr = |attr, _| attr;
    bool = |truth, _| Attr::bool(truth);
    Name = |text, _| Attr::string(text);
    Type = |ty, _| Attr::of_type(ty);
    &[Attr] = |items, _| Attr::array(items);
    i64 = |number, constraint| Attr::int(constraint.builds().unwrap_or(Type::I64), number);
    &[i64] = |numbers, constraint| match constraint.form() {
        Form::DenseArray(element) => Attr::new(AttrKind::IntArray(element, numbers)),
        _ => Attr::i64_array(numbers),
    };
}

impl<E: Case> Writable for E {
    fn to_attr(self, constraint: &Constraint<Attr>) -> Attr {
        match constraint.form() {
            Form::Dialect(kind) => Attr::dialect(kind, &[Param::Int(self.value())]),
            _ => self.value().to_attr(constraint),
        }
    }
}

#[ext(ParamsByName)]
pub impl Attr {
    /// From the parameters given by name and the defaults; it is not verified.
    fn with_params(kind: DialectKind, given: &[(FieldName, Param)]) -> Attr {
        Attr::dialect(kind, &ParamDef::of(kind).with_defaults(given))
    }

    /// The case that an enum parameter holds.
    fn param_case<E: Case>(self, name: FieldName) -> Option<E> {
        E::from_value(self.param(name).int()?)
    }

    /// An attribute whose one parameter is an enum. The case must be one of that enum's.
    fn of_case(kind: DialectKind, case: impl Case) -> Attr {
        Attr::dialect(kind, &[Param::Int(case.value())])
    }

    /// The case of an attribute of this kind, whose one parameter is an enum.
    fn case_of<E: Case>(self, kind: DialectKind) -> Option<E> {
        E::from_value(self.params_of(kind)?.first()?.int()?)
    }

    /// The value of an enum attribute, or of a bare enum.
    fn enum_value(self) -> Option<i64> {
        match self.as_dialect() {
            Some((_, params)) => params.first()?.int(),
            None => self.as_u64().map(|value| value as i64),
        }
    }

    /// The case of a dialect's enum attribute.
    fn enum_case(self) -> Option<&'static str> {
        ParamDef::of(self.as_dialect()?.0).enum_def()?.case(self.enum_value()?)
    }
}
