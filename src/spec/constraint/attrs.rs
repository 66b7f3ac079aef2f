//! The built-in constraints on attributes, and the defaults that they give a meaning to.

use super::{Constraint, Fault, Form, Scope, Subject, Table, Term, integers, joined};
use crate::hooks;
use crate::ir::{Attr, AttrKind, DialectKind, Param, Type};
use crate::spec::prelude::*;
use crate::spec::{EnumDef, ParamDef};

/// A name in the notation, its wording, its form, the type that its syntax leaves out, and its test.
type Row = (&'static str, &'static str, Form, Option<Type>, fn(Attr) -> bool);

const UNTYPED: Option<Type> = Some(Type::NONE);

static CLASSES: [Row; 14] = [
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
    let &(_, wording, form, builds, test) = CLASSES.iter().find(|row| row.0 == name)?;
    Some(Constraint { builds, ..Constraint::new(wording, test).classed("", form) })
}

fn new_class(wording: &str, test: fn(Attr) -> bool) -> Constraint<Attr> {
    Constraint::new(wording, test).classed("", Form::Plain)
}

/// Holds for an integer, or for each integer of a dense array.
fn each_integer(wording: impl Into<String>, test: impl Fn(i64) -> bool + Send + Sync + 'static) -> Constraint<Attr> {
    Constraint::new(wording, move |attr: Attr| match attr.as_ints() {
        Some(values) => values.iter().all(|&value| test(value)),
        None => attr.as_i64().is_some_and(&test),
    })
}

fn length(attr: Attr) -> i64 {
    attr.as_array().map(<[_]>::len).or(attr.as_ints().map(<[_]>::len)).unwrap_or(0) as i64
}

fn bare_enum(def: &'static EnumDef) -> Constraint<Attr> {
    let ty = Type::int(def.width);
    let is_case =
        move |attr: Attr| attr.ty() == Some(ty) && attr.as_u64().is_some_and(|value| def.admits(value as i64));
    Constraint::new(def.summary, is_case).classed("", Form::Enum(def)).building(ty)
}

/// The constraints that take a type constraint.
fn over_type(name: &str, inner: Constraint<Type>) -> Result<Constraint<Attr>, Fault> {
    let wording = format!("{} attribute", inner.wording);
    let is_typed = move |attr: Attr| attr.ty().is_some_and(|ty| inner.admits(ty));
    let typed = match name {
        "int" => new_class("", |attr| attr.as_big_int().is_some()).narrowed(wording, is_typed),
        "float" => new_class("", |attr| matches!(attr.kind(), AttrKind::Float(..))).narrowed(wording, is_typed),
        _ => {
            let element = inner.builds.ok_or("a dense array has one element type")?;
            let is_array = move |attr: Attr| matches!(attr.kind(), AttrKind::IntArray(ty, _) | AttrKind::ScalarArray(ty, _) if ty == element);
            let wording = format!("{element} dense array attribute");
            return Ok(Constraint::new(wording, is_array).classed("", Form::DenseArray(element)));
        }
    };
    Ok(Constraint { builds: inner.builds, ..typed })
}

impl Subject for Attr {
    const SIGIL: char = '#';
    const PLURAL: &str = "attributes";

    fn primitive(scope: &Scope, name: &'static str, arguments: &[Term]) -> Result<Option<Constraint<Attr>>, Fault> {
        Ok(Some(match (name, arguments) {
            ("any", []) => Constraint::new("any attribute", |_| true),
            ("typed", []) => new_class("TypedAttr instance", |attr| attr.ty().is_some()),
            ("int_elements", []) => new_class("integer elements attribute", |attr| {
                attr.as_dense().is_some_and(|dense| dense.ty().element_or_self().is_integer_or_index())
            }),
            ("int" | "float" | "dense_array", [ty]) => over_type(name, Constraint::compile(scope, ty)?)?,
            ("type", [inner]) => {
                let inner = Constraint::<Type>::compile(scope, inner)?;
                let holds = move |attr: Attr| attr.as_type().is_some_and(|ty| inner.admits(ty));
                return Ok(class(name).map(|all| all.narrowed(format!("type attribute of {}", inner.wording), holds)));
            }
            ("array", [inner]) => {
                let inner = Constraint::<Attr>::compile(scope, inner)?;
                let holds = move |attr: Attr| attr.as_array().into_iter().flatten().all(|&item| inner.admits(item));
                return Ok(class(name).map(|all| all.narrowed(all.wording, holds)));
            }
            ("min", &[Term::Int(min)]) => each_integer(format!(" whose minimum value is {min}"), move |n| n >= min),
            ("max", &[Term::Int(max)]) => each_integer(format!(" whose maximum value is {max}"), move |n| n <= max),
            ("one_of", _) => {
                let values = integers(arguments)?;
                each_integer(format!(" whose value is one of {{{}}}", joined(&values, ", ")), move |n| {
                    values.contains(&n)
                })
            }
            ("non_negative", []) => each_integer(" whose value is non-negative", |n| n >= 0),
            ("positive", []) => each_integer(" whose value is positive", |n| n > 0),
            ("power_of_two", []) => each_integer(" whose value is a power of two > 0", |n| n.count_ones() == 1),
            ("min_count", &[Term::Int(min)]) => {
                Constraint::new(format!(" with at least {min} elements"), move |attr| length(attr) >= min)
            }
            ("count", &[Term::Int(count)]) => {
                Constraint::new(format!(" with exactly {count} elements"), move |attr| length(attr) == count)
            }
            ("has", [word]) => {
                let word = word.expect_name()?;
                Constraint::new("", move |attr: Attr| attr.has_trait(word))
            }
            _ => return Ok(class(name).or_else(|| EnumDef::find(scope, name).map(bare_enum))),
        }))
    }

    fn hook(path: &str) -> Result<fn(Attr) -> bool, Fault> {
        hooks::ATTR_IS.get(path).copied()
    }

    fn params(self, kind: DialectKind) -> Option<&'static [Param]> {
        self.params_of(kind)
    }

    fn only_value(_: DialectKind, _: &[i64]) -> Option<Type> {
        None
    }

    fn table() -> &'static Table<Constraint<Attr>> {
        &crate::spec::index::ATTR_CONSTRAINTS
    }
}

impl Constraint<Attr> {
    /// The attribute that a default stands for.
    pub(in crate::spec) fn constant(&self, term: &Term) -> Result<Attr, Fault> {
        Ok(match (self.form(), term) {
            (Form::Enum(def), _) => Attr::int(Type::int(def.width), def.constant(term)?),
            (Form::Dialect(kind), _) => {
                let fields = &ParamDef::finished(kind)?.params;
                let mut params: Vec<_> = fields.iter().map(|field| field.default).collect();
                if let (Some(first), false) = (fields.first(), matches!(term, Term::List(_))) {
                    params[0] = first.kind.constant(term)?;
                }
                Attr::dialect(kind, &params)
            }
            (Form::DenseArray(element), Term::List(values)) => {
                Attr::new(AttrKind::IntArray(element, &integers(values)?))
            }
            (_, Term::List(_)) => Attr::array(&[]),
            (_, Term::Word(word @ ("true" | "false"))) => Attr::bool(*word == "true"),
            (_, Term::Text(text)) => Attr::string(*text),
            _ => Attr::int(self.builds.filter(|ty| ty.is_integer_or_index()).unwrap_or(Type::I64), term.expect_int()?),
        })
    }
}
