//! Rows of pattern tables, and sets of them indexed by the op that they start from.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Rewriter;
use crate::ir::{OpId, OpKind};
use crate::spec::OpDef;
use crate::spec::prelude::*;

/// `Some` if the pattern changed the IR. In the greedy driver, one that declines must not have.
pub type Matched = Option<()>;

/// It starts with the rewriter placed before the op, at the op's location.
pub type Pattern = Row<fn(&mut Rewriter, OpId) -> Matched>;

#[derive(Clone, Copy)]
enum Roots {
    Kinds(&'static [OpKind]),
    Where(fn(&OpDef) -> bool),
}

#[derive(Clone, Copy)]
pub struct Row<F> {
    roots: Roots,
    /// A kind whose [`bit`] is not in here is surely no root.
    filter: u64,
    benefit: u16,
    pub(super) recursive: bool,
    pub(super) run: F,
}

const fn bit(kind: OpKind) -> u64 {
    1 << (kind.0 % u64::BITS)
}

impl<F: Copy> Row<F> {
    pub const fn on(kinds: &'static [OpKind], run: F) -> Self {
        let (mut filter, mut left) = (0, kinds);
        while let [kind, rest @ ..] = left {
            (filter, left) = (filter | bit(*kind), rest);
        }
        Row { roots: Roots::Kinds(kinds), filter, benefit: 1, recursive: false, run }
    }

    /// For every op whose definition passes a test.
    pub const fn when(test: fn(&OpDef) -> bool, run: F) -> Self {
        Row { roots: Roots::Where(test), filter: u64::MAX, benefit: 1, recursive: false, run }
    }

    /// Patterns are tried from the highest benefit down, and in the order added among equals. The usual one is 1.
    pub const fn benefit(self, benefit: u16) -> Self {
        Row { benefit, ..self }
    }

    /// Lets a conversion apply the pattern to ops of the same kind that it made itself. That must end.
    pub const fn recursive(self) -> Self {
        Row { recursive: true, ..self }
    }
}

impl<F> Row<F> {
    pub(super) fn map<G>(self, convert: impl FnOnce(F) -> G) -> Row<G> {
        Row {
            roots: self.roots,
            filter: self.filter,
            benefit: self.benefit,
            recursive: self.recursive,
            run: convert(self.run),
        }
    }
}

/// About as many as one function holds.
const USUAL_KINDS: usize = 48;

pub(super) struct Index<F> {
    pub rows: Vec<Row<F>>,
    /// Where in `lists` each kind that has been met has its rows.
    by_kind: FxHashMap<OpKind, Range<u32>>,
    lists: Vec<u32>,
}

impl<F> Default for Index<F> {
    fn default() -> Self {
        Index { rows: Vec::new(), by_kind: FxHashMap::default(), lists: Vec::new() }
    }
}

impl<F> Index<F> {
    pub fn add(&mut self, rows: impl IntoIterator<Item = Row<F>>) {
        self.rows.extend(rows);
        self.by_kind.clear();
    }

    /// The places of the rows for an op, in the order in which to try them.
    #[inline]
    pub fn candidates(&mut self, kind: OpKind) -> Range<u32> {
        self.by_kind.get(&kind).cloned().unwrap_or_else(|| self.find_candidates(kind))
    }

    #[inline(never)]
    fn find_candidates(&mut self, kind: OpKind) -> Range<u32> {
        self.by_kind.reserve(if self.by_kind.is_empty() { USUAL_KINDS } else { 0 });
        let (start, def) = (self.lists.len(), kind.def());
        for (row, index) in self.rows.iter().zip(0..).filter(|(row, _)| row.filter & bit(kind) != 0) {
            let applies = match row.roots {
                Roots::Kinds(kinds) => kinds.contains(&kind),
                Roots::Where(test) => test(def),
            };
            self.lists.extend(applies.then_some(index));
        }
        self.lists[start..].sort_by_key(|&index| Reverse(self.rows[index as usize].benefit));
        self.by_kind.entry(kind).or_insert(start as u32..self.lists.len() as u32).clone()
    }

    /// The row at one of those places, with its index.
    pub fn candidate(&self, place: u32) -> (u32, &Row<F>) {
        let index = self.lists[place as usize];
        (index, &self.rows[index as usize])
    }
}

type Closure<'a> = Box<dyn Fn(&mut Rewriter, OpId) -> Matched + 'a>;

/// A pass makes its set for each function, so the rows of tables must not allocate.
pub(super) enum Rewrite<'a> {
    Plain(fn(&mut Rewriter, OpId) -> Matched),
    Closure(Closure<'a>),
}

impl<'a> Rewrite<'a> {
    fn closure(run: impl Fn(&mut Rewriter, OpId) -> Matched + 'a) -> Self {
        Rewrite::Closure(Box::new(run))
    }

    pub fn apply(&self, rewriter: &mut Rewriter, op: OpId) -> Matched {
        match self {
            Rewrite::Plain(run) => run(rewriter, op),
            Rewrite::Closure(run) => run(rewriter, op),
        }
    }
}

/// Patterns that need no type conversion.
#[derive(Default)]
pub struct Patterns<'a>(pub(super) Index<Rewrite<'a>>);

impl<'a> Patterns<'a> {
    pub fn of(tables: &[&[Pattern]]) -> Self {
        tables.iter().fold(Patterns::default(), |patterns, table| patterns.with(table))
    }

    pub fn with(mut self, table: &[Pattern]) -> Self {
        self.0.add(table.iter().map(|row| row.map(Rewrite::Plain)));
        self
    }

    /// Adds what a table has for some kinds of op, but for the rows that test definitions.
    pub fn with_rows_for(self, table: &[Pattern], kinds: &'static [OpKind]) -> Self {
        let rows = kinds.chunks(1).flat_map(|kind| {
            let names_it = move |row: &&Pattern| matches!(row.roots, Roots::Kinds(roots) if roots.contains(&kind[0]));
            table.iter().filter(names_it).map(move |&row| Row { roots: Roots::Kinds(kind), ..row })
        });
        self.with(&rows.collect::<Vec<_>>())
    }

    /// Adds a pattern that captures options.
    pub fn with_closure(
        mut self,
        kinds: &'static [OpKind],
        benefit: u16,
        run: impl Fn(&mut Rewriter, OpId) -> Matched + 'a,
    ) -> Self {
        self.0.add([Row::on(kinds, ()).benefit(benefit).recursive().map(|()| Rewrite::closure(run))]);
        self
    }

    /// The same for every op whose definition passes a test.
    pub fn with_closure_where(
        mut self,
        test: fn(&OpDef) -> bool,
        run: impl Fn(&mut Rewriter, OpId) -> Matched + 'a,
    ) -> Self {
        self.0.add([Row::when(test, ()).map(|()| Rewrite::closure(run))]);
        self
    }

    /// Applies the patterns only to the ops that pass a test.
    pub fn restricted(self, test: impl Fn(&OpDef) -> bool + Copy + 'a) -> Self {
        let guard = |run: Rewrite<'a>| -> Rewrite<'a> {
            Rewrite::closure(move |rewriter, op| test(rewriter.op(op).def()).then(|| run.apply(rewriter, op))?)
        };
        Patterns(Index { rows: self.0.rows.into_iter().map(|row| row.map(guard)).collect(), ..Index::default() })
    }
}
