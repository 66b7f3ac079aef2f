//! The `affine` dialect.

pub mod basis;
pub mod canonicalize;
mod compose;
pub mod control;
pub mod dma;
pub mod fold;
pub mod inlining;
pub mod ranges;
pub mod scope;
pub mod syntax;
pub mod verify;

use crate::ir::{AffineExpr, AffineExprKind, AffineMap, AffineOp, Attr, Op, Values};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
pub use compose::{Applied, composed_apply, emit_apply, folded_apply};

/// A map with the operands that it is applied to.
#[derive(Clone, Copy)]
pub struct Bound<'a> {
    pub map: AffineMap<'static>,
    pub operands: Values<'a>,
}

/// Empty where the attribute is no map.
pub fn map_of(op: Op, name: FieldName) -> AffineMap<'static> {
    op.attr(name).and_then(Attr::as_affine_map).unwrap_or(AffineMap { dims: 0, symbols: 0, results: &[] })
}

/// The map of an op that has just one, whose inputs are its last operands.
pub fn mapped(op: Op) -> Bound {
    let map = map_of(op, field::map);
    Bound { map, operands: op.operands().slice(op.operands().len().saturating_sub(map.inputs())..) }
}

/// The lower and the upper bound of an `affine.for`.
pub fn loop_bounds(op: Op<'_>) -> [Bound<'_>; 2] {
    LOOP_BOUNDS.map(|(map, operands)| Bound { map: map_of(op, map), operands: op.group(operands) })
}

/// The lower and the upper bounds of an `affine.parallel`, and for each loop how many of the results are its own.
pub fn parallel_bounds(op: Op<'_>) -> [(Bound<'_>, Vec<usize>); 2] {
    let (lower, upper) = (map_of(op, field::lowerBoundsMap), map_of(op, field::upperBoundsMap));
    let groups = |name| {
        let sizes = op.attr(name).and_then(Attr::as_dense).into_iter().flat_map(|sizes| sizes.values());
        sizes.map(|size| size.as_u64().unwrap_or(0) as usize).collect()
    };
    [
        (Bound { map: lower, operands: op.operands().slice(..lower.inputs()) }, groups(field::lowerBoundsGroups)),
        (Bound { map: upper, operands: op.operands().slice(lower.inputs()..) }, groups(field::upperBoundsGroups)),
    ]
}

impl<'a> Bound<'a> {
    /// One bound for each run of results.
    pub fn split(self, sizes: &[usize]) -> impl Iterator<Item = Bound<'a>> {
        let mut rest = self.map.results;
        sizes.iter().map(move |&size| {
            let results = rest.split_off(..size).unwrap_or_default();
            Bound { map: AffineMap { results, ..self.map }, ..self }
        })
    }
}

/// Whether each division in the op's maps and sets is by a positive constant, and so cannot trap.
pub fn divides_safely(op: Op) -> bool {
    let may_trap = |node: AffineExpr| match node.kind() {
        AffineExprKind::Binary(AffineOp::Mod | AffineOp::FloorDiv | AffineOp::CeilDiv, _, divisor) => {
            divisor.as_constant() <= Some(0)
        }
        _ => false,
    };
    let expressions =
        |attr: &Attr| attr.as_affine_map().map(|map| map.results).or(attr.as_integer_set().map(|set| set.constraints));
    !op.properties().iter().flatten().filter_map(expressions).flatten().any(|expr| expr.any(&may_trap))
}

/// With any step but 1, the counter could jump over the end by overflowing.
pub fn surely_ends(op: Op) -> bool {
    op.int(field::step) == Some(1) && divides_safely(op)
}

/// The map and the operands of each bound of an `affine.for`.
const LOOP_BOUNDS: [(FieldName, FieldName); 2] =
    [(field::lowerBoundMap, field::lowerBoundOperands), (field::upperBoundMap, field::upperBoundOperands)];
