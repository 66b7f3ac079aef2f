//! Every declaration and what it compiles to, by sort: those that the build compiled, and those loaded since.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Fault;
use super::clause::unescape;
use super::notation::first_place;
use crate::ir::DialectSet;
use crate::lease;
use crate::lease::Slot;
use crate::spec::built_in;

pub struct Declaration {
    pub name: &'static str,
    pub dialect: &'static str,
    /// A line for the summary, then one for each clause.
    pub text: &'static str,
}

pub struct BuiltIn<T: 'static> {
    /// Sorted by name.
    pub declarations: &'static [Declaration],
    /// An open hash table of their positions, counted from 1.
    pub places: &'static [u16],
    pub compiled: &'static [T],
}

impl<T> BuiltIn<T> {
    fn first_named(&self, name: &str) -> Option<usize> {
        let mut place = first_place(name, self.places.len());
        loop {
            let index = usize::from(self.places[place]).checked_sub(1)?;
            if self.declarations[index].name == name {
                return Some(index);
            }
            place = (place + 1) & (self.places.len() - 1);
        }
    }
}

/// A fault of a declaration, in one of its clauses or as a whole.
pub struct Located {
    pub clause: Option<usize>,
    pub message: Fault,
}

impl From<Fault> for Located {
    fn from(message: Fault) -> Located {
        Located { clause: None, message }
    }
}

impl Declaration {
    /// The summary in its quotes, or a constraint's expression.
    pub fn header(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default()
    }

    pub fn summary(&self) -> &'static str {
        self.header().strip_prefix('"').and_then(|text| text.strip_suffix('"')).map_or("", unescape)
    }

    /// Each clause's keyword and the text after it.
    pub fn clauses(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.text.split('\n').skip(1).map(|line| {
            line.bytes().position(|byte| byte == b' ').map_or((line, ""), |at| (&line[..at], &line[at + 1..]))
        })
    }

    pub fn each_clause(
        &self,
        mut add: impl FnMut(&'static str, &'static str) -> Result<(), Fault>,
    ) -> Result<(), Located> {
        self.clauses().enumerate().try_for_each(|(clause, (keyword, text))| {
            add(keyword, text).map_err(|message| Located { clause: Some(clause), message })
        })
    }

    /// Compiles the last clause with a keyword, which replaces any earlier one.
    pub fn last_clause<T>(
        &self,
        wanted: &str,
        compile: impl FnOnce(&'static str) -> Result<T, Fault>,
    ) -> Result<Option<T>, Located> {
        let found = self.clauses().enumerate().filter(|(_, (keyword, _))| *keyword == wanted).last();
        found
            .map(|(clause, (_, text))| compile(text).map_err(|message| Located { clause: Some(clause), message }))
            .transpose()
    }
}

/// Where a declaration looks up the names that it uses.
pub struct Scope {
    pub dialect: &'static str,
    pub set: DialectSet,
    /// Bounds what one declaration may expand to, and so ends a constraint that is defined by itself.
    terms_left: Cell<usize>,
}

impl Scope {
    pub fn new(dialect: &'static str, set: DialectSet) -> Scope {
        Scope { dialect, set, terms_left: Cell::new(4096) }
    }

    /// Runs `compile` as another dialect would see things, with this one's bound.
    pub fn within<T>(&self, dialect: &'static str, compile: impl FnOnce(&Scope) -> T) -> T {
        let inner = Scope { dialect, set: self.set, terms_left: self.terms_left.clone() };
        let compiled = compile(&inner);
        self.terms_left.set(inner.terms_left.get());
        compiled
    }

    pub fn count_term(&self) -> Result<(), Fault> {
        let left =
            self.terms_left.get().checked_sub(1).ok_or("the constraint is defined by itself, or is too large")?;
        self.terms_left.set(left);
        Ok(())
    }
}

type Added<T> = (Declaration, DialectSet, OnceLock<T>);

/// The declarations of one sort. Since the table itself never changes, the place of a built-in definition is known
/// when the program is compiled.
pub struct Table<T: 'static> {
    built_in: &'static BuiltIn<T>,
    added: &'static boxcar::Vec<Slot<Added<T>>>,
    /// Positions in `added` whose leases have ended.
    vacant: &'static Mutex<Vec<usize>>,
    added_by_name: &'static Mutex<ByName>,
}

type ByName = FxHashMap<DialectSet, FxHashMap<&'static str, Vec<usize>>>;

macro_rules! tables {
    ($($name:ident: $compiled:ty;)*) => {$(
        pub static $name: Table<$compiled> = {
            static ADDED: boxcar::Vec<Slot<Added<$compiled>>> = boxcar::Vec::new();
            static VACANT: Mutex<Vec<usize>> = Mutex::new(Vec::new());
            static BY_NAME: Mutex<ByName> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
            Table { built_in: &built_in::$name, added: &ADDED, vacant: &VACANT, added_by_name: &BY_NAME }
        };
    )*};
}

/// Gives a macro each table's name and what it holds. Only its use tells whether a constraint is on types or on
/// attributes, so a built-in one is in two tables, and a loaded one is compiled at each use.
macro_rules! with_sorts {
    ($user:ident) => {
        $user! {
            OPS: $crate::spec::definition::OpDef;
            PARAMETRIC: $crate::spec::definition::ParamDef;
            ENUMS: $crate::spec::definition::EnumDef;
            DIALECTS: $crate::spec::definition::DialectDef;
            TYPE_CONSTRAINTS: Option<$crate::spec::definition::Constraint<$crate::ir::Type>>;
            ATTR_CONSTRAINTS: Option<$crate::spec::definition::Constraint<$crate::ir::Attr>>;
        }
    };
}
#[allow(unused_imports, reason = "the build script uses it")]
pub(crate) use with_sorts;

with_sorts!(tables);

/// No input is read with this set.
pub const NOWHERE: DialectSet = DialectSet(u32::MAX);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub type Compile<T> = fn(usize, &Declaration, &Scope) -> Result<T, Located>;

impl<T: Send + Sync> Table<T> {
    fn built_in_count(&self) -> usize {
        self.built_in.compiled.len()
    }

    fn added(&self, index: usize) -> &'static Added<T> {
        self.added[index - self.built_in_count()].get()
    }

    pub fn declaration(&self, index: usize) -> &'static Declaration {
        self.built_in.declarations.get(index).unwrap_or_else(|| &self.added(index).0)
    }

    /// Until the current lease ends. A declaration of no set is not found by its name.
    pub fn add(&'static self, set: DialectSet, declaration: Declaration) -> usize {
        let (name, entry) = (declaration.name, lease::keep((declaration, set, OnceLock::new())));
        let position = lock(self.vacant).pop().inspect(|&position| self.added[position].set(entry));
        let position = position.unwrap_or_else(|| self.added.push(Slot::new(entry)));
        let index = self.built_in_count() + position;
        if set != NOWHERE {
            lock(self.added_by_name).entry(set).or_default().entry(name).or_default().push(index);
        }
        lease::at_end(move || {
            lock(self.added_by_name).remove(&set);
            lock(self.vacant).push(position);
        });
        index
    }

    fn all_named(&self, set: DialectSet, name: &str) -> impl Iterator<Item = usize> {
        let is_named = move |&index: &usize| self.built_in.declarations.get(index).is_some_and(|it| it.name == name);
        let first = self.built_in.first_named(name).unwrap_or(self.built_in_count());
        let built_in = (first..).take_while(is_named);
        let added = (set != DialectSet::BUILT_IN).then(|| lock(self.added_by_name).get(&set)?.get(name).cloned());
        added.flatten().into_iter().flatten().chain(built_in)
    }

    pub fn find(&self, set: DialectSet, name: &str) -> Option<usize> {
        if set == DialectSet::BUILT_IN { self.built_in.first_named(name) } else { self.all_named(set, name).next() }
    }

    /// Prefers the dialect's own declaration, then the builtin one.
    pub fn find_from(&self, scope: &Scope, name: &str) -> Option<usize> {
        let dialect_of = |index| self.declaration(index).dialect;
        self.all_named(scope.set, name)
            .min_by_key(|&index| (dialect_of(index) != scope.dialect, dialect_of(index) != "builtin"))
    }

    /// The built-in ones in order, then the set's own.
    pub fn declarations(&'static self, set: DialectSet) -> impl Iterator<Item = &'static Declaration> + Clone {
        let mut added: Vec<usize> =
            lock(self.added_by_name).get(&set).into_iter().flat_map(|own| own.values().flatten().copied()).collect();
        added.sort_unstable_by_key(|&index| self.declaration(index).name);
        self.built_in.declarations.iter().chain(added.into_iter().map(|index| self.declaration(index)))
    }

    /// `None` while its file is being loaded, until its turn comes.
    pub fn peek(&self, index: usize) -> Option<&'static T> {
        self.built_in.compiled.get(index).or_else(|| self.added(index).2.get())
    }

    pub fn set_of(&self, index: usize) -> DialectSet {
        if index < self.built_in_count() { DialectSet::BUILT_IN } else { self.added(index).1 }
    }

    /// Of a declaration that was added.
    pub fn compile(&self, index: usize, compile: Compile<T>) -> Result<(), Located> {
        let (declaration, set, _) = self.added(index);
        self.fill(index, compile(index, declaration, &Scope::new(declaration.dialect, *set))?);
        Ok(())
    }

    pub fn fill(&self, index: usize, value: T) -> &'static T {
        self.added(index).2.get_or_init(|| value)
    }

    #[inline]
    pub fn get(&self, index: usize) -> &'static T {
        self.built_in.compiled.get(index).unwrap_or_else(|| self.get_added(index))
    }

    /// Out of line, since [`Table::get`] is inlined in thousands of places.
    #[cold]
    #[inline(never)]
    fn get_added(&self, index: usize) -> &'static T {
        self.added(index).2.get().expect("a set is compiled whole before it is used")
    }
}
