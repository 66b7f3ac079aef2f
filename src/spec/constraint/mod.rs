//! Constraints on types and attributes: a test, the wording of its failure, and what the parser may assume.

mod attrs;
mod types;

use super::clause::parse_term;
use super::index::{PARAMETRIC, Scope, Table};
use super::term::Term;
use super::{EnumDef, Fault};
use crate::ir::{DialectKind, Param, Type};
use crate::lease::{keep, keep_str};

type Test<T> = &'static (dyn Fn(T) -> bool + Sync);

#[derive(Clone, Copy)]
pub struct Constraint<T: 'static> {
    test: Test<T>,
    pub wording: &'static str,
    pub class: Option<Class<T>>,
    /// The one type admitted, or the type of the attribute's value; either way the syntax may leave it out.
    pub builds: Option<Type>,
}

/// What the parser insists on.
#[derive(Clone, Copy)]
pub struct Class<T: 'static> {
    test: Test<T>,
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

impl<T> Class<T> {
    pub fn admits(&self, value: T) -> bool {
        (self.test)(value)
    }
}

/// A type or an attribute.
pub trait Subject: Copy + Send + Sync + 'static {
    const SIGIL: char;
    const PLURAL: &str;

    /// `None` where the name is not built in.
    fn primitive(scope: &Scope, name: &'static str, arguments: &[Term]) -> Result<Option<Constraint<Self>>, Fault>;
    fn hook(path: &str) -> Result<fn(Self) -> bool, Fault>;
    fn params(self, kind: DialectKind) -> Option<&'static [Param]>;
    /// The only value of a dialect's type whose leading parameters are these, if there is one.
    fn only_value(kind: DialectKind, leading: &[i64]) -> Option<Type>;
    fn table() -> &'static Table<Constraint<Self>>;
}

impl<T: Subject> Constraint<T> {
    pub fn admits(&self, value: T) -> bool {
        (self.test)(value)
    }

    pub fn form(&self) -> Form {
        self.class.map_or(Form::Plain, |class| class.form)
    }

    /// Whether the value is of the class, if there is one.
    pub fn is_of_class(&self, value: T) -> bool {
        self.class.is_none_or(|class| class.admits(value))
    }

    fn new(wording: impl Into<String>, test: impl Fn(T) -> bool + Send + Sync + 'static) -> Self {
        Constraint { test: keep(test), wording: keep_str(&wording.into()), class: None, builds: None }
    }

    /// Makes the test so far the class.
    fn classed(self, name: &'static str, form: Form) -> Self {
        Constraint { class: Some(Class { test: self.test, name, form }), ..self }
    }

    fn building(self, ty: Type) -> Self {
        Constraint { builds: Some(ty), ..self }
    }

    /// Narrows the test and replaces the wording, and keeps the class.
    fn narrowed(self, wording: impl Into<String>, test: impl Fn(T) -> bool + Send + Sync + 'static) -> Self {
        let both = Self::new(wording, move |value| self.admits(value) && test(value));
        Constraint { test: both.test, wording: both.wording, ..self }
    }

    pub(super) fn compile(scope: &Scope, term: &Term) -> Result<Self, Fault> {
        scope.count_term()?;
        let compile = |term| Self::compile(scope, term);
        Ok(match term {
            Term::Worded(term, wording) => Constraint { wording, ..compile(term)? },
            Term::Either(left, right) => {
                let (left, right) = (compile(left)?, compile(right)?);
                Self::new([left.wording, " or ", right.wording].concat(), move |x| left.admits(x) || right.admits(x))
            }
            Term::Both(left, right) => {
                let (left, right) = (compile(left)?, compile(right)?);
                left.narrowed([left.wording, right.wording].concat(), right.test)
            }
            Term::Hook(_, path, _) => Self::new("", T::hook(path)?),
            Term::Reference(name, arguments) => Self::of_dialect(scope, name, arguments)?,
            _ => match (term.expect_name()?, term.arguments()) {
                ("not", [inner]) => {
                    let inner = compile(inner)?;
                    Self::new("", move |value| !inner.admits(value))
                }
                ("builds", [ty, inner]) => {
                    let built = Constraint::<Type>::compile(scope, ty)?.builds;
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
        let table = T::table();
        let index =
            table.find_from(scope, name).ok_or_else(|| format!("'{name}' is no constraint on {}", T::PLURAL))?;
        if !table.is_built_in(index) {
            return Self::compile(scope, &parse_term(table.declaration(index).header())?);
        }
        let compiled =
            table.try_get(index, |_, declaration, scope| Ok(Self::compile(scope, &parse_term(declaration.header())?)?));
        compiled.copied().map_err(|fault| fault.message)
    }

    fn of_dialect(scope: &Scope, name: &'static str, arguments: &[Term]) -> Result<Self, Fault> {
        let index = PARAMETRIC.find(scope.set, name).filter(|_| name.starts_with(T::SIGIL));
        let index = index.ok_or_else(|| format!("'{name}' is not among the known {}", T::PLURAL))?;
        let (kind, wording) = (DialectKind(index as u32), PARAMETRIC.declaration(index).summary());
        let leading = integers(arguments)?;
        let builds = T::only_value(kind, &leading);
        let class = Self::new("", move |value| value.params(kind).is_some()).classed(&name[1..], Form::Dialect(kind));
        let fixed = move |value: T| {
            let params = value.params(kind).unwrap_or_default();
            params.iter().zip(&leading).all(|(param, &wanted)| param.int() == Some(wanted))
        };
        Ok(Constraint { builds, ..class.narrowed(wording, fixed) })
    }
}

fn integers(terms: &[Term]) -> Result<Vec<i64>, Fault> {
    terms.iter().map(Term::expect_int).collect()
}

fn joined(values: &[i64], separator: &str) -> String {
    values.iter().map(i64::to_string).collect::<Vec<_>>().join(separator)
}
