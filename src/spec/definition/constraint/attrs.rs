//! The built-in constraints on attributes, and the defaults that they give a meaning to.

use super::super::index::ATTR_CONSTRAINTS;
use super::super::{EnumDef, ParamDef};
use super::{Constraint, Fault, Form, Lazy, Scope, Subject, Table, Term, Test, integers, joined};
use crate::hooks;
use crate::ir::{Attr, AttrKind, DialectKind, Signedness, Type, TypeKind};

pub enum AttrTest {
    /// By its position in [`CLASSES`].
    Class(usize),
    Float,
    Typed(&'static Test<Type>),
    /// On the type that a type attribute holds.
    Holds(&'static Test<Type>),
    Items(&'static Test<Attr>),
    DenseArray(Type),
    Case(&'static EnumDef),
    /// These three hold for an integer, or for each integer of a dense array.
    Between(i64, i64),
    OneOf(&'static [i64]),
    PowerOfTwo,
    /// On the length of an array.
    Count(i64, i64),
    Hook(hooks::AttrIs),
}

/// A name in the notation, its wording, its form, the type that its syntax leaves out, and its test.
type Row = (&'static str, &'static str, Form, Option<Type>, fn(Attr) -> bool);

const UNTYPED: Option<Type> = Some(Type::NONE);

static CLASSES: [Row; 16] = [
    ("typed", "TypedAttr instance", Form::Plain, None, |attr| attr.ty().is_some()),
    ("int_elements", "integer elements attribute", Form::Plain, None, |attr| {
        attr.as_dense().is_some_and(|dense| dense.ty().element_or_self().is_integer_or_index())
    }),
    ("unit", "unit attribute", Form::Unit, UNTYPED, |attr| attr == Attr::UNIT),
    ("bool", "bool attribute", Form::Plain, Some(Type::I1), |attr| attr.as_bool().is_some()),
    ("string", "string attribute", Form::String, UNTYPED, |attr| attr.as_string().is_some()),
    ("symbol_name", "string attribute", Form::SymbolName, UNTYPED, |attr| attr.as_string().is_some()),
    ("symbol_ref", "symbol reference attribute", Form::SymbolRef, UNTYPED, |attr| attr.as_symbol_ref().is_some()),
    ("flat_symbol_ref", "flat symbol reference attribute", Form::SymbolRef, UNTYPED, |attr| {
        attr.as_flat_symbol_ref().is_some()
    }),
    ("dictionary", "dictionary of named attribute values", Form::Plain, UNTYPED, |attr| attr.as_dictionary().is_some()),
    ("affine_map", "AffineMap attribute", Form::Plain, Some(Type::INDEX), |attr| attr.as_affine_map().is_some()),
    ("integer_set", "IntegerSet attribute", Form::Plain, UNTYPED, |attr| attr.as_integer_set().is_some()),
    ("location", "location attribute", Form::Plain, None, |attr| attr.as_location().is_some()),
    ("integer", "arbitrary integer attribute", Form::Plain, None, |attr| attr.as_big_int().is_some()),
    ("type", "any type attribute", Form::Plain, UNTYPED, |attr| attr.as_type().is_some()),
    ("elements", "constant vector/tensor attribute", Form::Plain, None, Attr::is_elements),
    ("array", "array attribute", Form::Array, UNTYPED, |attr| attr.as_array().is_some()),
];

fn class(name: &str) -> Option<Constraint<Attr>> {
    let position = CLASSES.iter().position(|row| row.0 == name)?;
    let (_, wording, form, builds, _) = CLASSES[position];
    let class = Constraint::own(wording, AttrTest::Class(position)).classed("", form);
    Some(Constraint { lazy_builds: builds.map(Lazy::Ready), ..class })
}

fn known_class(name: &str) -> Constraint<Attr> {
    class(name).expect("it is in the table")
}

fn each_integer(attr: Attr, test: impl Fn(i64) -> bool) -> bool {
    match attr.as_ints() {
        Some(values) => values.iter().all(|&value| test(value)),
        None => attr.as_i64().is_some_and(test),
    }
}

fn length(attr: Attr) -> i64 {
    attr.as_array().map(<[_]>::len).or(attr.as_ints().map(<[_]>::len)).unwrap_or(0) as i64
}

fn bare_enum(def: &'static EnumDef) -> Constraint<Attr> {
    Constraint::own(def.summary, AttrTest::Case(def)).classed("", Form::Enum(def)).building(Type::int(def.width))
}

fn number(class: Constraint<Attr>, ty: Constraint<Type>) -> Constraint<Attr> {
    let typed = class.narrowed_by(format!("{} attribute", ty.wording), AttrTest::Typed(ty.test));
    Constraint { lazy_builds: ty.lazy_builds, ..typed }
}

impl Subject for Attr {
    type Test = AttrTest;
    const SIGIL: char = '#';
    const SINGULAR: &str = "attribute";
    const HOOK_ROLE: &str = "attr_is";

    fn primitive(scope: &Scope, name: &'static str, arguments: &[Term]) -> Result<Option<Constraint<Attr>>, Fault> {
        let on_types = |term| Constraint::<Type>::compile(scope, term);
        let at_least = |wording: &str, min| Constraint::own(wording, AttrTest::Between(min, i64::MAX));
        Ok(Some(match (name, arguments) {
            ("int", [ty]) => number(known_class("integer"), on_types(ty)?),
            ("float", [ty]) => number(Constraint::own("", AttrTest::Float).classed("", Form::Plain), on_types(ty)?),
            ("dense_array", [ty]) => {
                let inner = on_types(ty)?;
                let element = inner.builds().ok_or("a dense array has one element type")?;
                // The printer is no part of the build, and a dialect's type may not be compiled yet.
                let shown = match element.kind() {
                    TypeKind::Integer(width, Signedness::Signless) => &format!("i{width}"),
                    TypeKind::Float(kind) => kind.name(),
                    _ => inner.wording,
                };
                Constraint::own(format!("{shown} dense array attribute"), AttrTest::DenseArray(element))
                    .classed("", Form::DenseArray(element))
            }
            ("type", [inner]) => {
                let inner = on_types(inner)?;
                known_class(name)
                    .narrowed_by(format!("type attribute of {}", inner.wording), AttrTest::Holds(inner.test))
            }
            ("array", [inner]) => {
                let all = known_class(name);
                all.narrowed_by(all.wording, AttrTest::Items(Constraint::compile(scope, inner)?.test))
            }
            ("min", &[Term::Int(min)]) => at_least(&format!(" whose minimum value is {min}"), min),
            ("max", &[Term::Int(max)]) => {
                Constraint::own(format!(" whose maximum value is {max}"), AttrTest::Between(i64::MIN, max))
            }
            ("one_of", _) => {
                let values = integers(arguments)?;
                Constraint::own(format!(" whose value is one of {{{}}}", joined(values, ", ")), AttrTest::OneOf(values))
            }
            ("non_negative", []) => at_least(" whose value is non-negative", 0),
            ("positive", []) => at_least(" whose value is positive", 1),
            ("power_of_two", []) => Constraint::own(" whose value is a power of two > 0", AttrTest::PowerOfTwo),
            ("min_count", &[Term::Int(min)]) => {
                Constraint::own(format!(" with at least {min} elements"), AttrTest::Count(min, i64::MAX))
            }
            ("count", &[Term::Int(count)]) => {
                Constraint::own(format!(" with exactly {count} elements"), AttrTest::Count(count, count))
            }
            _ => return Ok(class(name).or_else(|| EnumDef::find(scope, name).map(bare_enum))),
        }))
    }

    fn hook(path: &'static str) -> Result<AttrTest, Fault> {
        hooks::named(path).map(AttrTest::Hook)
    }

    #[inline]
    fn passes(self, test: &AttrTest) -> bool {
        match *test {
            AttrTest::Class(position) => CLASSES[position].4(self),
            AttrTest::Float => matches!(self.kind(), AttrKind::Float(..)),
            AttrTest::Typed(test) => self.ty().is_some_and(|ty| test.admits(ty)),
            AttrTest::Holds(test) => self.as_type().is_some_and(|ty| test.admits(ty)),
            AttrTest::Items(test) => self.as_array().into_iter().flatten().all(|&item| test.admits(item)),
            AttrTest::DenseArray(element) => {
                matches!(self.kind(), AttrKind::IntArray(ty, _) | AttrKind::ScalarArray(ty, _) if ty == element)
            }
            AttrTest::Case(def) => {
                self.ty() == Some(Type::int(def.width)) && self.as_u64().is_some_and(|value| def.admits(value as i64))
            }
            AttrTest::Between(min, max) => each_integer(self, |value| (min..=max).contains(&value)),
            AttrTest::OneOf(values) => each_integer(self, |value| values.contains(&value)),
            AttrTest::PowerOfTwo => each_integer(self, |value| value > 0 && value.count_ones() == 1),
            AttrTest::Count(min, max) => (min..=max).contains(&length(self)),
            AttrTest::Hook(hook) => hooks::passes(hook, self),
        }
    }

    fn only_value(_: DialectKind, _: &[i64]) -> Option<Type> {
        None
    }

    fn table() -> &'static Table<Option<Constraint<Attr>>> {
        &ATTR_CONSTRAINTS
    }
}

impl Constraint<Attr> {
    /// The attribute that a default stands for.
    pub(in crate::spec) fn constant(&self, term: &Term) -> Result<Attr, Fault> {
        Ok(match (self.form(), term) {
            (Form::Enum(def), _) => Attr::int(Type::int(def.width), def.constant(term)?),
            (Form::Dialect(kind), _) => {
                let fields = &ParamDef::finished(kind)?.params;
                let mut params: Vec<_> = fields.iter().map(|field| field.default.get()).collect();
                if let (Some(first), false) = (fields.first(), matches!(term, Term::List(_))) {
                    params[0] = first.kind.constant(term)?;
                }
                Attr::dialect(kind, &params)
            }
            (Form::DenseArray(element), Term::List(values)) => {
                Attr::new(AttrKind::IntArray(element, integers(values)?))
            }
            (_, Term::List(_)) => Attr::array(&[]),
            (_, Term::Word(word @ ("true" | "false"))) => Attr::bool(*word == "true"),
            (_, Term::Text(text)) => Attr::string(*text),
            _ => {
                Attr::int(self.builds().filter(|ty| ty.is_integer_or_index()).unwrap_or(Type::I64), term.expect_int()?)
            }
        })
    }
}
