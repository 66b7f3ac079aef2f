//! Simplifying expressions by what is known of the loop counters among their operands.

use super::compose::Applied;
use super::loop_bounds;
use super::scope::counting_loop;
use crate::ir::affine::{Bounds, gcd};
use crate::ir::{AffineExpr, AffineExprKind, AffineOp, Ir, Op, ValueId};
use crate::spec::ops::affine::For;

/// The bounds of an `affine.for` that are constants.
pub fn constant_bounds(op: Op) -> [Option<i64>; 2] {
    loop_bounds(op).map(|bound| bound.map.single_constant())
}

/// The first and the last value of a loop's counter.
fn counter_bounds(ir: &Ir, value: ValueId) -> Bounds {
    let Some(op) = counting_loop(ir.value(value)) else { return [None; 2] };
    let [first, end] = constant_bounds(op);
    let last = || {
        let last = end?.checked_sub(1)?;
        first.map_or(Some(last), |first| last.checked_sub(last.checked_sub(first)?.checked_rem(For(op).step())?))
    };
    [first, last()]
}

struct Ranges<'a> {
    ir: &'a Ir,
    dims: &'a [ValueId],
    bounds: [Vec<Bounds>; 2],
}

impl<'a> Ranges<'a> {
    fn new(ir: &'a Ir, applied: &'a Applied) -> Ranges<'a> {
        let of_each = |values: &Vec<ValueId>| values.iter().map(|&value| counter_bounds(ir, value)).collect();
        Ranges { ir, dims: &applied.dims, bounds: [&applied.dims, &applied.symbols].map(of_each) }
    }

    fn bounds(&self, expr: AffineExpr) -> Bounds {
        expr.bounds(&self.bounds[0], &self.bounds[1])
    }

    fn loop_of(&self, expr: AffineExpr) -> Option<Op<'a>> {
        counting_loop(self.ir.value(*self.dims.get(expr.as_dim()?)?))
    }

    fn divisor(&self, expr: AffineExpr) -> i64 {
        let Some(op) = self.loop_of(expr) else { return expr.largest_known_divisor() };
        let starts = loop_bounds(op)[0].map.results.iter().map(|start| start.largest_known_divisor());
        starts.fold(For(op).step(), gcd)
    }

    /// Whether a constant or a counter lies in `0..limit`.
    fn is_below(&self, expr: AffineExpr, limit: i64) -> bool {
        match self.loop_of(expr).map(constant_bounds) {
            Some([Some(first), Some(end)]) => first >= 0 && end <= limit,
            _ => expr.as_constant().is_some_and(|value| (0..limit).contains(&value)),
        }
    }

    fn simplify(&self, expr: AffineExpr) -> AffineExpr {
        let AffineExprKind::Binary(op, lhs, rhs) = expr.kind() else { return expr };
        let expr = AffineExpr::binary(op, self.simplify(lhs), self.simplify(rhs));
        let simpler = match expr.kind() {
            AffineExprKind::Binary(AffineOp::Add | AffineOp::Mul, ..) => None,
            AffineExprKind::Binary(op, lhs, rhs) => {
                rhs.as_constant().filter(|&divisor| divisor > 0).and_then(|divisor| self.divide(op, lhs, divisor))
            }
            _ => None,
        };
        simpler.unwrap_or(expr)
    }

    fn divide(&self, op: AffineOp, dividend: AffineExpr, divisor: i64) -> Option<AffineExpr> {
        match (op, self.bounds(dividend)) {
            (AffineOp::Mod, [Some(low @ 0..), Some(high)]) if low.max(high) < divisor => return Some(dividend),
            (AffineOp::Mod, _) => {}
            (_, [Some(low), Some(high)]) if op.evaluate(low, divisor) == op.evaluate(high, divisor) => {
                return op.evaluate(low, divisor).map(AffineExpr::constant);
            }
            _ => {}
        }
        // A multiple of some unit, plus less than that unit.
        let split = dividend.operands_of(AffineOp::Add).and_then(|(lhs, rhs)| {
            [(lhs, rhs), (rhs, lhs)].into_iter().find(|&(multiple, rest)| self.is_below(rest, self.divisor(multiple)))
        });
        let is_zero = match (op, split) {
            (AffineOp::FloorDiv, Some((multiple, _))) => {
                return (divisor.checked_rem(self.divisor(multiple))? == 0).then(|| multiple.floor_div(divisor));
            }
            (AffineOp::Mod, Some((multiple, rest))) => {
                return (self.divisor(multiple) % divisor == 0).then(|| rest % divisor);
            }
            (AffineOp::FloorDiv, None) => self.is_below(dividend, divisor),
            (AffineOp::Mod, None) => self.divisor(dividend) % divisor == 0,
            _ => false,
        };
        is_zero.then(|| AffineExpr::constant(0))
    }
}

impl Applied {
    /// Removes the divisions that the ranges and steps of loop counters decide.
    pub fn simplify_divisions(&mut self, ir: &Ir) {
        let ranges = Ranges::new(ir, self);
        self.results = self.results.iter().map(|&result| ranges.simplify(result)).collect();
    }

    /// Drops the results that can never be the greatest or, unless `is_max`, the least.
    pub fn drop_dominated(&mut self, ir: &Ir, is_max: bool) {
        if self.dims.is_empty() && self.symbols.is_empty() {
            return;
        }
        let ranges = Ranges::new(ir, self);
        // Negated for a minimum, so that the greatest wins either way.
        let oriented = |&result| match ranges.bounds(result).map(|bound| bound.map(i128::from)) {
            bounds if is_max => bounds,
            [low, high] => [high, low].map(|bound| bound.map(|bound| -bound)),
        };
        let bounds: Vec<_> = self.results.iter().map(oriented).collect();
        let is_dominated = |own: usize| {
            bounds.iter().enumerate().any(|(other, &[low, high])| {
                let is_later_twin = other > own && low == high && bounds[own] == [low, high];
                other != own && !is_later_twin && low.zip(bounds[own][1]).is_some_and(|(low, own)| low >= own)
            })
        };
        let kept = self.results.iter().enumerate().filter(|&(index, _)| !is_dominated(index));
        let kept: Vec<_> = kept
            .map(|(_, &result)| match ranges.bounds(result) {
                [Some(low), Some(high)] if low == high => low.into(),
                _ => result,
            })
            .collect();
        // The counter of a loop that never runs has its bounds the wrong way round, and then nothing is left.
        if !kept.is_empty() {
            self.results = kept;
        }
    }

    pub fn drop_repeated_results(&mut self) {
        let mut seen = rustc_hash::FxHashSet::default();
        self.results.retain(|&result| seen.insert(result));
    }
}
