//! The built-in constraints on types.

use super::super::ParamDef;
use super::super::index::TYPE_CONSTRAINTS;
use super::{Constraint, Fault, Form, Lazy, Scope, Subject, Table, Term, Test, integers, joined};
use crate::hooks;
use crate::ir::{DialectKind, FloatKind, Param, Signedness, Type, TypeKind};
use crate::lease::keep_slice;

pub enum TypeTest {
    /// By its position in [`CLASSES`].
    Class(usize),
    Exactly(Lazy<Type>),
    Signless,
    Scalable(bool),
    NonzeroRank,
    StaticShape,
    /// On the elements of a shaped type, or on any other type itself.
    Elements(&'static Test<Type>),
    /// Likewise, for vectors and tensors only.
    Like(&'static Test<Type>),
    /// Likewise, for complex numbers too.
    Parts(&'static Test<Type>),
    Length(&'static [i64]),
    Rank(&'static [i64]),
    Width(&'static [i64]),
    Hook(hooks::TypeIs),
}

/// A name in the notation, its wording, the name of its class, and its test.
type Row = (&'static str, &'static str, &'static str, fn(Type) -> bool);

/// The position of the first class that takes a constraint on its elements.
const CONTAINERS: usize = 5;

static CLASSES: [Row; 14] = [
    ("integer", "integer", "builtin.integer", Type::is_integer),
    ("float", "floating-point", "", Type::is_float),
    ("complex", "complex-type", "builtin.complex", |ty| matches!(ty.kind(), TypeKind::Complex(_))),
    ("function", "function type", "builtin.function", |ty| ty.as_function().is_some()),
    ("tuple", "tuple", "builtin.tuple", |ty| ty.as_tuple().is_some()),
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

fn position(name: &str) -> Option<usize> {
    CLASSES.iter().position(|row| row.0 == name)
}

fn class(position: usize) -> Constraint<Type> {
    let (_, wording, name, _) = CLASSES[position];
    Constraint::own(wording, TypeTest::Class(position)).classed(name, Form::Plain)
}

fn known_class(name: &str) -> Constraint<Type> {
    class(position(name).expect("it is in the table"))
}

fn exactly(ty: Type) -> Constraint<Type> {
    let exact = |wording: &str| Constraint::own(wording, TypeTest::Exactly(Lazy::Ready(ty))).building(ty);
    let (wording, class) = match ty.kind() {
        TypeKind::Integer(width, signedness) => {
            let signedness = match signedness {
                Signedness::Signless => "signless",
                Signedness::Signed => "signed",
                Signedness::Unsigned => "unsigned",
            };
            (format!("{width}-bit {signedness} integer"), "integer")
        }
        TypeKind::Float(kind) => {
            let wording = match kind {
                FloatKind::BF16 => "bfloat16 type".into(),
                FloatKind::F16 | FloatKind::F32 | FloatKind::F64 | FloatKind::F80 | FloatKind::F128 => {
                    format!("{}-bit float", kind.width())
                }
                _ => format!("{} type", kind.name()),
            };
            (wording, "float")
        }
        TypeKind::Index => return exact("index").classed("builtin.index", Form::Plain),
        _ => return exact("none type").classed("builtin.none", Form::Plain),
    };
    Constraint { class: known_class(class).class, ..exact(&wording) }
}

impl Subject for Type {
    type Test = TypeTest;
    const SIGIL: char = '!';
    const SINGULAR: &str = "type";
    const HOOK_ROLE: &str = "type_is";

    fn primitive(scope: &Scope, name: &'static str, arguments: &[Term]) -> Result<Option<Constraint<Type>>, Fault> {
        let compile = |term| Constraint::<Type>::compile(scope, term);
        Ok(Some(match (name, arguments) {
            (_, [element]) if let Some(container @ CONTAINERS..) = position(name) => {
                let (container, element) = (class(container), compile(element)?);
                let wording = format!("{} of {} values", container.wording, element.wording);
                let filled = container.narrowed_by(&wording, TypeTest::Elements(element.test));
                match name {
                    "fixed_vector" => filled.narrowed_by(wording, TypeTest::Scalable(false)),
                    "scalable_vector" => filled.narrowed_by(wording, TypeTest::Scalable(true)),
                    _ => filled,
                }
            }
            ("signless", []) => Constraint {
                class: known_class("integer").class,
                ..Constraint::own("signless integer", TypeTest::Signless)
            },
            ("sized_vector", [Term::Int(length @ 1..), element]) => {
                let element = compile(element)?;
                let built = element.builds().ok_or("the elements of a sized vector are of one type")?;
                let wording = format!("fixed-length vector of {} values of length {length}", element.wording);
                known_class("vector")
                    .narrowed_by("", TypeTest::Elements(exactly(built).test))
                    .narrowed_by("", TypeTest::Scalable(false))
                    .narrowed_by(wording, TypeTest::Length(keep_slice(&[*length])))
                    .building(Type::vector(&[*length], built))
            }
            ("nonzero_rank", []) => Constraint::own("", TypeTest::NonzeroRank),
            ("static_shape", []) => Constraint::own("", TypeTest::StaticShape),
            ("like", [element]) => {
                let element = compile(element)?;
                Constraint::own(element.wording, TypeTest::Like(element.test))
            }
            ("element", [element]) => Constraint::own("", TypeTest::Parts(compile(element)?.test)),
            ("length", _) => {
                let lengths = integers(arguments)?;
                Constraint::own(format!(" of length {}", joined(lengths, "/")), TypeTest::Length(lengths))
            }
            ("rank", _) => {
                let ranks = integers(arguments)?;
                Constraint::own(format!(" of ranks {}", joined(ranks, "/")), TypeTest::Rank(ranks))
            }
            ("width", _) => Constraint::own("", TypeTest::Width(integers(arguments)?)),
            _ if let Some(plain @ ..CONTAINERS) = position(name) => class(plain),
            _ => return Ok(Type::from_keyword(name.as_bytes()).map(exactly)),
        }))
    }

    fn hook(path: &'static str) -> Result<TypeTest, Fault> {
        hooks::named(path).map(TypeTest::Hook)
    }

    #[inline]
    fn passes(self, test: &TypeTest) -> bool {
        match *test {
            TypeTest::Class(position) => CLASSES[position].3(self),
            TypeTest::Exactly(ty) => self == ty.get(),
            TypeTest::Signless => self.is_signless(),
            TypeTest::Scalable(wanted) => self.is_scalable() == wanted,
            TypeTest::NonzeroRank => self.rank() > 0,
            TypeTest::StaticShape => self.has_static_shape(),
            TypeTest::Like(test) if !self.is_vector() && !self.is_tensor() => test.admits(self),
            TypeTest::Parts(test) if let TypeKind::Complex(part) = self.kind() => test.admits(part),
            TypeTest::Elements(test) | TypeTest::Like(test) | TypeTest::Parts(test) => {
                test.admits(self.element_or_self())
            }
            TypeTest::Length(lengths) => self.element_count().is_some_and(|count| lengths.contains(&count)),
            TypeTest::Rank(ranks) => self.shape().is_some() && ranks.contains(&(self.rank() as i64)),
            TypeTest::Width(widths) => self.width().is_some_and(|width| widths.contains(&width.into())),
            TypeTest::Hook(hook) => hooks::passes(hook, self),
        }
    }

    fn only_value(kind: DialectKind, leading: &[i64]) -> Option<Type> {
        let params: Vec<_> = leading.iter().copied().map(Param::Int).collect();
        (ParamDef::count_params(kind) == params.len()).then(|| Type::dialect(kind, &params))
    }

    fn table() -> &'static Table<Option<Constraint<Type>>> {
        &TYPE_CONSTRAINTS
    }
}
