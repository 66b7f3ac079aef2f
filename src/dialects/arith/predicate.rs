//! Integer comparison predicates, which the arith, index and llvm dialects all number alike.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use crate::dialects::common::lanes::Int;
use crate::ir::{Attr, Op};
use crate::spec::FieldName;
use crate::spec::cases::{Case, CmpIPredicate};
use crate::spec::prelude::*;

/// Each relation, and whether it holds where the left side is less, equal and greater.
const RELATIONS: [(&str, [bool; 3]); 6] = [
    ("eq", [false, true, false]),
    ("ne", [true, false, true]),
    ("lt", [true, false, false]),
    ("le", [true, true, false]),
    ("gt", [false, false, true]),
    ("ge", [false, true, true]),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Predicate {
    outcomes: [bool; 3],
    pub signed: bool,
}

impl Predicate {
    pub fn of(op: Op, attr: FieldName) -> Predicate {
        let name = op.enum_case(attr).unwrap_or("eq");
        Predicate::with_relation(&name[name.len() - 2..], !name.starts_with('u'))
    }

    /// `relation` is one of `eq`, `ne`, `lt`, `le`, `gt` and `ge`.
    pub fn with_relation(relation: &str, signed: bool) -> Predicate {
        let outcomes = RELATIONS.iter().find(|row| row.0 == relation).unwrap_or(&RELATIONS[0]).1;
        Predicate { outcomes, signed }
    }

    fn number(self) -> usize {
        let relation = RELATIONS.iter().position(|row| row.1 == self.outcomes).unwrap_or(0);
        if self.signed || self.is_equality() { relation } else { relation + 4 }
    }

    pub fn case(self) -> CmpIPredicate {
        CmpIPredicate::CASES[self.number()].0
    }

    /// As `arith.cmpi` stores it.
    pub fn to_attr(self) -> Attr {
        Attr::i64(self.number() as i64)
    }

    pub fn is_equality(self) -> bool {
        self.admits(Less) == self.admits(Greater)
    }

    pub fn admits(self, order: Ordering) -> bool {
        self.outcomes[(order as i8 + 1) as usize]
    }

    pub fn holds(self, lhs: Int, rhs: Int) -> bool {
        self.admits(lhs.read(self.signed).cmp(&rhs.read(self.signed)))
    }

    /// The same test with its operands exchanged.
    pub fn swapped(self) -> Predicate {
        Predicate { outcomes: [Greater, Equal, Less].map(|order| self.admits(order)), ..self }
    }

    pub fn negated(self) -> Predicate {
        Predicate { outcomes: self.outcomes.map(|holds| !holds), ..self }
    }

    /// The same test, with equal operands taken to be ordered as given.
    pub fn with_ties_as(self, order: Ordering) -> Predicate {
        Predicate { outcomes: [Less, order, Greater].map(|order| self.admits(order)), ..self }
    }
}
