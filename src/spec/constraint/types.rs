//! The built-in constraints on types.

use super::{Constraint, Fault, Form, Scope, Subject, Table, Term, integers, joined};
use crate::hooks;
use crate::ir::{DialectKind, FloatKind, Param, Signedness, Type, TypeKind};
use crate::spec::ParamDef;
use crate::spec::prelude::*;

/// A name in the notation, its wording, the name of its class, and its test.
type Row = (&'static str, &'static str, &'static str, fn(Type) -> bool);

const CLASSES: [Row; 5] = [
    ("integer", "integer", "builtin.integer", Type::is_integer),
    ("float", "floating-point", "", Type::is_float),
    ("complex", "complex-type", "builtin.complex", |ty| matches!(ty.kind(), TypeKind::Complex(_))),
    ("function", "function type", "builtin.function", |ty| ty.as_function().is_some()),
    ("tuple", "tuple", "builtin.tuple", |ty| ty.as_tuple().is_some()),
];

const CONTAINERS: [Row; 9] = [
    ("vector", "vector", "builtin.vector", Type::is_vector),
    ("fixed_vector", "fixed-length vector", "builtin.vector", Type::is_vector),
    ("scalable_vector", "scalable vector", "builtin.vector", Type::is_vector),
    ("memref", "memref", "builtin.memref", Type::is_memref),
    ("unranked_memref", "unranked.memref", "builtin.unranked_memref", Type::is_unranked_memref),
    ("any_memref", "ranked or unranked memref", "", |ty| ty.is_memref() || ty.is_unranked_memref()),
    ("tensor", "tensor", "", Type::is_tensor),
    ("ranked_tensor", "ranked tensor", "builtin.tensor", |ty| matches!(ty.kind(), TypeKind::Tensor { .. })),
    ("shaped", "shaped", "", Type::is_shaped),
];

fn class(&(_, wording, name, test): &Row) -> Constraint<Type> {
    Constraint::new(wording, test).classed(name, Form::Plain)
}

fn exactly(ty: Type) -> Constraint<Type> {
    let (wording, class) = match ty.kind() {
        TypeKind::Integer(width, signedness) => {
            let signedness = match signedness {
                Signedness::Signless => "signless",
                Signedness::Signed => "signed",
                Signedness::Unsigned => "unsigned",
            };
            (format!("{width}-bit {signedness} integer"), class(&CLASSES[0]))
        }
        TypeKind::Float(kind) => {
            let wording = match kind {
                FloatKind::BF16 => "bfloat16 type".into(),
                FloatKind::F16 | FloatKind::F32 | FloatKind::F64 | FloatKind::F80 | FloatKind::F128 => {
                    format!("{}-bit float", kind.width())
                }
                _ => format!("{} type", kind.name()),
            };
            (wording, class(&CLASSES[1]))
        }
        TypeKind::Index => ("index".into(), class(&("", "", "builtin.index", Type::is_index))),
        _ => ("none type".into(), class(&("", "", "builtin.none", |ty| ty == Type::NONE))),
    };
    let exact = Constraint::new(wording, move |other| other == ty);
    Constraint { class: class.class, ..exact }.building(ty)
}

impl Subject for Type {
    const SIGIL: char = '!';
    const PLURAL: &str = "types";

    fn primitive(scope: &Scope, name: &'static str, arguments: &[Term]) -> Result<Option<Constraint<Type>>, Fault> {
        let compile = |term| Constraint::<Type>::compile(scope, term);
        let row = |rows: &[Row]| rows.iter().find(|row| row.0 == name).map(class);
        if let (Some(container), [element]) = (row(&CONTAINERS), arguments) {
            let element = compile(element)?;
            let scalable = [("fixed_vector", false), ("scalable_vector", true)].into_iter().find(|row| row.0 == name);
            let wording = format!("{} of {} values", container.wording, element.wording);
            return Ok(Some(container.narrowed(wording, move |ty| {
                element.admits(ty.element_or_self()) && scalable.is_none_or(|(_, wanted)| ty.is_scalable() == wanted)
            })));
        }
        Ok(Some(match (name, arguments) {
            ("any", []) => Constraint::new("any type", |_| true),
            ("signless", []) => class(&CLASSES[0]).narrowed("signless integer", Type::is_signless),
            ("sized_vector", &[Term::Int(length @ 1..), ref element]) => {
                let element = compile(element)?;
                let built = element.builds.ok_or("the elements of a sized vector are of one type")?;
                let wording = format!("fixed-length vector of {} values of length {length}", element.wording);
                let admits = move |ty: Type| {
                    ty.element() == Some(built) && !ty.is_scalable() && ty.element_count() == Some(length)
                };
                class(&CONTAINERS[0]).narrowed(wording, admits).building(Type::vector(&[length], built))
            }
            ("nonzero_rank", []) => Constraint::new("", |ty: Type| ty.rank() > 0),
            ("static_shape", []) => Constraint::new("", Type::has_static_shape),
            ("like", [element]) => {
                let element = compile(element)?;
                Constraint::new(element.wording, move |ty: Type| {
                    element.admits(if ty.is_vector() || ty.is_tensor() { ty.element_or_self() } else { ty })
                })
            }
            ("element", [element]) => {
                let element = compile(element)?;
                Constraint::new("", move |ty: Type| match ty.kind() {
                    TypeKind::Complex(part) => element.admits(part),
                    _ => element.admits(ty.element_or_self()),
                })
            }
            ("length", _) => {
                let lengths = integers(arguments)?;
                let wording = format!(" of length {}", joined(&lengths, "/"));
                Constraint::new(wording, move |ty: Type| ty.element_count().is_some_and(|n| lengths.contains(&n)))
            }
            ("rank", _) => {
                let ranks = integers(arguments)?;
                let wording = format!(" of ranks {}", joined(&ranks, "/"));
                Constraint::new(wording, move |ty: Type| ty.shape().is_some() && ranks.contains(&(ty.rank() as i64)))
            }
            ("width", _) => {
                let widths = integers(arguments)?;
                Constraint::new("", move |ty: Type| ty.width().is_some_and(|width| widths.contains(&width.into())))
            }
            ("has", [word]) => {
                let word = word.expect_name()?;
                Constraint::new("", move |ty: Type| ty.has_trait(word))
            }
            _ => return Ok(row(&CLASSES).or_else(|| Type::from_keyword(name.as_bytes()).map(exactly))),
        }))
    }

    fn hook(path: &str) -> Result<fn(Type) -> bool, Fault> {
        hooks::TYPE_IS.get(path).copied()
    }

    fn params(self, kind: DialectKind) -> Option<&'static [Param]> {
        self.params_of(kind)
    }

    fn only_value(kind: DialectKind, leading: &[i64]) -> Option<Type> {
        let params: Vec<_> = leading.iter().copied().map(Param::Int).collect();
        (ParamDef::count_params(kind) == params.len()).then(|| Type::dialect(kind, &params))
    }

    fn table() -> &'static Table<Constraint<Type>> {
        &crate::spec::index::TYPE_CONSTRAINTS
    }
}
