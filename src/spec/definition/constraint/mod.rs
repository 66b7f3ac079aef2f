//! Constraints on types and attributes: a test, the wording of its failure, and what the parser may assume.

mod attrs;
mod types;

pub use attrs::AttrTest;
pub use types::TypeTest;

use super::clause::parse_term;
use super::index::{Declaration, PARAMETRIC, Scope, Table};
use super::{EnumDef, Fault, Lazy, Parametric, Term};
use crate::ir::{DialectKind, Type};
use crate::lease::{keep, keep_slice, keep_str};

#[derive(Clone, Copy)]
pub struct Constraint<T: Subject> {
    pub test: &'static Test<T>,
    pub wording: &'static str,
    pub class: Option<Class<T>>,
    /// The one type admitted, or the type of the attribute's value; either way the syntax may leave it out.
    pub lazy_builds: Option<Lazy<Type>>,
}

pub enum Test<T: Subject> {
    Any,
    Not(&'static Test<T>),
    Either(&'static Test<T>, &'static Test<T>),
    Both(&'static Test<T>, &'static Test<T>),
    /// A dialect's attribute or type, with these as its first parameters.
    Dialect(DialectKind, &'static [i64]),
    HasTrait(&'static str),
    Own(T::Test),
}

impl<T: Subject> Test<T> {
    fn admits(&self, value: T) -> bool {
        match *self {
            Test::Any => true,
            Test::Not(inner) => !inner.admits(value),
            Test::Either(left, right) => left.admits(value) || right.admits(value),
            Test::Both(left, right) => left.admits(value) && right.admits(value),
            Test::Dialect(kind, leading) => value.parts().is_some_and(|(own, params)| {
                own == kind && params.iter().zip(leading).all(|(param, &wanted)| param.int() == Some(wanted))
            }),
            Test::HasTrait(word) => value.has_trait(word),
            Test::Own(ref test) => value.passes(test),
        }
    }
}

/// What the parser insists on.
#[derive(Clone, Copy)]
pub struct Class<T: Subject> {
    pub test: &'static Test<T>,
    /// Such as `builtin.vector`; empty for a class that has no name.
    pub name: &'static str,
    pub form: Form,
}

/// How a declared syntax writes a value of a class.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    Plain,
    Unit,
    String,
    SymbolName,
    SymbolRef,
    Array,
    DenseArray(Type),
    Enum(&'static EnumDef),
    Dialect(DialectKind),
}

impl<T: Subject> Class<T> {
    pub fn admits(&self, value: T) -> bool {
        self.test.admits(value)
    }
}

/// A type or an attribute.
pub trait Subject: Parametric + Send + Sync + 'static {
    /// The tests that only this subject has.
    type Test: Send + Sync;
    const SIGIL: char;
    const SINGULAR: &str;
    const HOOK_ROLE: &str;

    /// `None` where the name is not built in.
    fn primitive(scope: &Scope, name: &'static str, arguments: &[Term]) -> Result<Option<Constraint<Self>>, Fault>;
    fn hook(path: &'static str) -> Result<Self::Test, Fault>;
    fn passes(self, test: &Self::Test) -> bool;
    /// The only value of a dialect's type whose leading parameters are these, if there is one.
    fn only_value(kind: DialectKind, leading: &[i64]) -> Option<Type>;
    fn table() -> &'static Table<Option<Constraint<Self>>>;
}

impl<T: Subject> Constraint<T> {
    #[inline]
    pub fn admits(&self, value: T) -> bool {
        matches!(self.test, Test::Any) || self.test.admits(value)
    }

    #[inline]
    pub fn builds(&self) -> Option<Type> {
        self.lazy_builds.map(Lazy::get)
    }

    pub fn form(&self) -> Form {
        self.class.map_or(Form::Plain, |class| class.form)
    }

    /// Whether the value is of the class, if there is one.
    pub fn is_of_class(&self, value: T) -> bool {
        self.class.is_none_or(|class| class.admits(value))
    }

    fn new(wording: impl AsRef<str>, test: Test<T>) -> Self {
        Constraint { test: keep(test), wording: keep_str(wording.as_ref()), class: None, lazy_builds: None }
    }

    fn own(wording: impl AsRef<str>, test: T::Test) -> Self {
        Self::new(wording, Test::Own(test))
    }

    /// Makes the test so far the class.
    fn classed(self, name: &'static str, form: Form) -> Self {
        Constraint { class: Some(Class { test: self.test, name, form }), ..self }
    }

    fn building(self, ty: Type) -> Self {
        Constraint { lazy_builds: Some(Lazy::Ready(ty)), ..self }
    }

    /// Narrows the test and replaces the wording, and keeps the class.
    fn narrowed(self, wording: impl AsRef<str>, test: &'static Test<T>) -> Self {
        Constraint { test: keep(Test::Both(self.test, test)), wording: keep_str(wording.as_ref()), ..self }
    }

    fn narrowed_by(self, wording: impl AsRef<str>, test: T::Test) -> Self {
        self.narrowed(wording, keep(Test::Own(test)))
    }

    /// What a `constraint` declaration stands for.
    pub fn declared(scope: &Scope, declaration: &Declaration) -> Result<Self, Fault> {
        scope.within(declaration.dialect, |scope| Self::compile(scope, &parse_term(declaration.header())?))
    }

    pub(super) fn compile(scope: &Scope, term: &Term) -> Result<Self, Fault> {
        scope.count_term()?;
        let compile = |term| Self::compile(scope, term);
        Ok(match term {
            Term::Worded(term, wording) => Constraint { wording, ..compile(term)? },
            Term::Either(left, right) => {
                let (left, right) = (compile(left)?, compile(right)?);
                Self::new([left.wording, " or ", right.wording].concat(), Test::Either(left.test, right.test))
            }
            Term::Both(left, right) => {
                let (left, right) = (compile(left)?, compile(right)?);
                left.narrowed([left.wording, right.wording].concat(), right.test)
            }
            Term::Hook(role, path, _) => {
                let test = Some(T::hook(path)?).filter(|_| *role == T::HOOK_ROLE);
                Self::own("", test.ok_or_else(|| format!("'{role}' is no test of {}s", T::SINGULAR))?)
            }
            Term::Reference(name, arguments) => Self::of_dialect(scope, name, arguments)?,
            _ => match (term.expect_name()?, term.arguments()) {
                ("any", []) => Self::new(["any ", T::SINGULAR].concat(), Test::Any),
                ("not", [inner]) => Self::new("", Test::Not(compile(inner)?.test)),
                ("has", [word]) => Self::new("", Test::HasTrait(word.expect_name()?)),
                ("builds", [ty, inner]) => {
                    let built = Constraint::<Type>::compile(scope, ty)?.builds();
                    compile(inner)?.building(built.ok_or_else(|| format!("{ty} is not one type"))?)
                }
                (name, arguments) => match T::primitive(scope, name, arguments)? {
                    Some(primitive) => primitive,
                    None => Self::named(scope, name)?,
                },
            },
        })
    }

    fn named(scope: &Scope, name: &str) -> Result<Self, Fault> {
        let (table, unknown) = (T::table(), || format!("'{name}' is no constraint on {}s", T::SINGULAR));
        let index = table.find_from(scope, name).ok_or_else(unknown)?;
        match table.peek(index) {
            Some(built_in) => built_in.ok_or_else(unknown),
            None => Self::declared(scope, table.declaration(index)),
        }
    }

    fn of_dialect(scope: &Scope, name: &'static str, arguments: &[Term]) -> Result<Self, Fault> {
        let index = PARAMETRIC.find(scope.set, name).filter(|_| name.starts_with(T::SIGIL));
        let index = index.ok_or_else(|| format!("'{name}' is not among the known {}s", T::SINGULAR))?;
        let (kind, wording) = (DialectKind(index as u32), PARAMETRIC.declaration(index).summary());
        let leading = integers(arguments)?;
        let class = Self::new("", Test::Dialect(kind, &[])).classed(&name[1..], Form::Dialect(kind));
        let lazy_builds = T::only_value(kind, leading).map(Lazy::Ready);
        Ok(Constraint { class: class.class, lazy_builds, ..Self::new(wording, Test::Dialect(kind, leading)) })
    }
}

fn integers(terms: &[Term]) -> Result<&'static [i64], Fault> {
    Ok(keep_slice(&terms.iter().map(Term::expect_int).collect::<Result<Vec<_>, _>>()?))
}

fn joined(values: &[i64], separator: &str) -> String {
    values.iter().map(i64::to_string).collect::<Vec<_>>().join(separator)
}
