//! Affine expressions, maps and sets.

mod algebra;
mod map;
mod simplify;

pub use algebra::gcd;
pub use simplify::Bounds;

use super::intern::{by_address, interner};
use crate::lease::keep_slice;

#[derive(Clone, Copy, Debug)]
pub struct AffineExpr(&'static AffineExprKind);
by_address!(AffineExpr);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineExprKind {
    Constant(i64),
    Dim(usize),
    Symbol(usize),
    Binary(AffineOp, AffineExpr, AffineExpr),
}

impl AffineExpr {
    /// Exactly this node, with no simplification.
    pub fn new(kind: AffineExprKind) -> AffineExpr {
        interner!(EXPRESSIONS of AffineExprKind);
        AffineExpr(EXPRESSIONS.intern(kind, |stored| *stored == kind, || kind))
    }

    pub fn constant(value: i64) -> AffineExpr {
        AffineExpr::new(AffineExprKind::Constant(value))
    }

    pub fn dim(position: usize) -> AffineExpr {
        AffineExpr::new(AffineExprKind::Dim(position))
    }

    pub fn symbol(position: usize) -> AffineExpr {
        AffineExpr::new(AffineExprKind::Symbol(position))
    }

    pub fn kind(self) -> AffineExprKind {
        *self.0
    }

    pub fn as_constant(self) -> Option<i64> {
        if let AffineExprKind::Constant(value) = *self.0 { Some(value) } else { None }
    }

    pub fn as_dim(self) -> Option<usize> {
        if let AffineExprKind::Dim(position) = *self.0 { Some(position) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct AffineMap<'a> {
    pub dims: usize,
    pub symbols: usize,
    pub results: &'a [AffineExpr],
}

impl AffineMap<'_> {
    pub(super) fn keep(self) -> AffineMap<'static> {
        AffineMap { dims: self.dims, symbols: self.symbols, results: keep_slice(self.results) }
    }

    pub fn inputs(self) -> usize {
        self.dims + self.symbols
    }

    pub fn is_identity(self) -> bool {
        self.results.iter().map(|result| result.as_dim()).eq((0..self.dims).map(Some))
    }
}

/// The points at which each constraint is zero, where its flag in `equalities` is set, or else not negative.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct IntegerSet<'a> {
    pub dims: usize,
    pub symbols: usize,
    pub constraints: &'a [AffineExpr],
    pub equalities: &'a [bool],
}

impl IntegerSet<'_> {
    pub(super) fn keep(self) -> IntegerSet<'static> {
        let (constraints, equalities) = (keep_slice(self.constraints), keep_slice(self.equalities));
        IntegerSet { dims: self.dims, symbols: self.symbols, constraints, equalities }
    }
}
