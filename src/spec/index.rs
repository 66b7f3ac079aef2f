//! Every declaration, by sort: those of `grammar/*.ops` as the build indexed them, and those loaded since.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};

use once_cell::race::OnceBox;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::clause::unescape;
use super::notation::first_place;
use super::{Constraint, DialectDef, EnumDef, Fault, OpDef, ParamDef};
use crate::ir::{Attr, DialectSet, Type};
use crate::lease;
use crate::lease::Slot;

pub struct Declaration {
    pub name: &'static str,
    pub dialect: &'static str,
    /// A line for the summary, then one for each clause.
    pub text: &'static str,
}

struct BuiltIn {
    /// Sorted by name.
    declarations: &'static [Declaration],
    /// An open hash table of their positions, counted from 1.
    places: &'static [u16],
}

impl BuiltIn {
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

/// What the generated modules use.
mod generated {
    pub use crate::ir::{
        Attr, Block, DialectKind, Loc, Name, Op, OpKind, OpState, Region, Type, Value, ValueId, Values,
    };

    pub use crate::spec::{cases, field};
}

include!(concat!(env!("OUT_DIR"), "/index.rs"));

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

    pub fn count_term(&self) -> Result<(), Fault> {
        let left =
            self.terms_left.get().checked_sub(1).ok_or("the constraint is defined by itself, or is too large")?;
        self.terms_left.set(left);
        Ok(())
    }
}

type Added<T> = (Declaration, DialectSet, OnceBox<T>);

/// The declarations of one sort, each with a cell for what it compiles to. Since the table itself never changes, the
/// way to a built-in cell is known when the program is compiled.
pub struct Table<T: 'static> {
    built_in: &'static BuiltIn,
    cells: &'static [OnceBox<T>],
    added: &'static boxcar::Vec<Slot<Added<T>>>,
    /// Positions in `added` whose leases have ended.
    vacant: &'static Mutex<Vec<usize>>,
    added_by_name: &'static Mutex<ByName>,
}

type ByName = FxHashMap<DialectSet, FxHashMap<&'static str, Vec<usize>>>;

macro_rules! tables {
    ($($name:ident: $compiled:ty = $declarations:ident;)*) => {$(
        pub static $name: Table<$compiled> = {
            static CELLS: [OnceBox<$compiled>; $declarations.declarations.len()] = [const { OnceBox::new() }; _];
            static ADDED: boxcar::Vec<Slot<Added<$compiled>>> = boxcar::Vec::new();
            static VACANT: Mutex<Vec<usize>> = Mutex::new(Vec::new());
            static BY_NAME: Mutex<ByName> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
            Table { built_in: &$declarations, cells: &CELLS, added: &ADDED, vacant: &VACANT, added_by_name: &BY_NAME }
        };
    )*};
}

tables! {
    OPS: OpDef = BUILT_IN_OPS;
    PARAMETRIC: ParamDef = BUILT_IN_PARAMETRIC;
    ENUMS: EnumDef = BUILT_IN_ENUMS;
    DIALECTS: DialectDef = BUILT_IN_DIALECTS;
    // Only its use tells whether a constraint is on types or on attributes.
    TYPE_CONSTRAINTS: Constraint<Type> = BUILT_IN_CONSTRAINTS;
    ATTR_CONSTRAINTS: Constraint<Attr> = BUILT_IN_CONSTRAINTS;
}

/// No input is read with this set.
pub const NOWHERE: DialectSet = DialectSet(u32::MAX);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub type Compile<T> = fn(usize, &Declaration, &Scope) -> Result<T, Located>;

impl<T: Send + Sync> Table<T> {
    pub fn is_built_in(&self, index: usize) -> bool {
        index < self.cells.len()
    }

    pub fn declaration(&self, index: usize) -> &Declaration {
        self.built_in.declarations.get(index).unwrap_or_else(|| &self.added[index - self.cells.len()].get().0)
    }

    fn cell(&self, index: usize) -> &OnceBox<T> {
        self.cells.get(index).unwrap_or_else(|| &self.added[index - self.cells.len()].get().2)
    }

    /// Until the current lease ends. A declaration of no set is not found by its name.
    pub fn add(&'static self, set: DialectSet, declaration: Declaration) -> usize {
        let (name, entry) = (declaration.name, lease::keep((declaration, set, OnceBox::new())));
        let position = lock(self.vacant).pop().inspect(|&position| self.added[position].set(entry));
        let position = position.unwrap_or_else(|| self.added.push(Slot::new(entry)));
        let index = self.cells.len() + position;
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
        let first = self.built_in.first_named(name).unwrap_or(self.cells.len());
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

    /// What has been compiled so far.
    pub fn peek(&self, index: usize) -> Option<&T> {
        self.cell(index).get()
    }

    pub fn set_of(&self, index: usize) -> DialectSet {
        index.checked_sub(self.cells.len()).map_or(DialectSet::BUILT_IN, |added| self.added[added].get().1)
    }

    /// Not `get_or_init`, because compiling can fail and can fill other cells.
    pub fn try_get(&self, index: usize, compile: Compile<T>) -> Result<&T, Located> {
        if let Some(value) = self.peek(index) {
            return Ok(value);
        }
        let (set, declaration) = (self.set_of(index), self.declaration(index));
        let compile = || compile(index, declaration, &Scope::new(declaration.dialect, set));
        // A built-in definition outlives the module that first uses it.
        let value = if self.is_built_in(index) { lease::under(None, compile) } else { compile() }?;
        Ok(self.fill(index, value))
    }

    pub fn fill(&self, index: usize, value: T) -> &T {
        self.cell(index).get_or_init(|| Box::new(value))
    }

    /// A loaded declaration has been compiled already, and `cargo test` compiles each built-in one.
    #[inline]
    pub fn get(&self, index: usize, compile: Compile<T>) -> &T {
        match self.cells.get(index).and_then(OnceBox::get) {
            Some(value) => value,
            None => self.added_or_first(index, compile),
        }
    }

    /// Out of line, since [`Table::get`] is inlined in thousands of places.
    #[cold]
    #[inline(never)]
    fn added_or_first(&self, index: usize, compile: Compile<T>) -> &T {
        self.peek(index).unwrap_or_else(|| self.first_use(index, compile))
    }

    #[cold]
    fn first_use(&self, index: usize, compile: Compile<T>) -> &T {
        let Declaration { name, dialect, .. } = self.declaration(index);
        self.try_get(index, compile)
            .unwrap_or_else(|fault| panic!("grammar/{dialect}.ops: in '{name}': {}", fault.message))
    }

    #[cfg(test)]
    pub fn built_in_faults(&self, compile: Compile<T>) -> Vec<String> {
        let fault = |index: usize| {
            Some(format!("{}: {}", self.declaration(index).name, self.try_get(index, compile).err()?.message))
        };
        (0..self.cells.len()).filter_map(fault).collect()
    }
}
