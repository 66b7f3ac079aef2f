//! Folds of the affine ops, but for those that have a basis.

use super::compose::Applied;
use super::ranges::constant_bounds;
use super::{Bound, loop_bounds, mapped, parallel_bounds};
use crate::dialects::memref;
use crate::dialects::vector::shape::linearize;
use crate::ir::{AffineExpr, AffineMap, Attr, AttrKind, IntegerSet, Op, Value};
use crate::rewrite::{ConstantValue, Fold, Folded, Folder};
use crate::spec::ops::affine::{For, If};
use crate::spec::ops::memref::{GetGlobal, Global};
use crate::spec::prelude::*;
use crate::spec::{attrs, field, ops};
use crate::verify::SymbolTables;

/// The value of each result whose operands are constants; see [`AffineExpr::evaluate`].
fn evaluate(Bound { map, operands }: Bound) -> Vec<Result<i64, bool>> {
    let constants: Vec<_> = operands.map(|operand| operand.constant_int()).collect();
    let (dims, symbols) = constants.split_at(map.dims.min(constants.len()));
    map.results.iter().map(|result| result.evaluate(dims, symbols)).collect()
}

fn extreme_value(bound: Bound, is_max: bool) -> Option<i64> {
    let values = evaluate(bound).into_iter().collect::<Result<Vec<_>, _>>().ok()?.into_iter();
    if is_max { values.max() } else { values.min() }
}

pub fn apply(folder: &mut Folder) -> Folded {
    let bound = mapped(folder.op());
    match (Applied::from(bound).operand_of(bound.map.results[0]), evaluate(bound)[0]) {
        (Some(operand), _) => Some(operand.into()),
        (_, Ok(value)) => Some(Attr::index(value).into()),
        (_, Err(is_undefined)) => is_undefined.then(|| Attr::with_params(attrs::ub::POISON, &[]).into()),
    }
}

pub fn extremum(folder: &mut Folder) -> Folded {
    let bound @ Bound { map, operands } = mapped(folder.op());
    // The one map with a single result that MLIR folds. The others are left to a pattern.
    if map.symbols == 1 && map.results == [AffineExpr::dim(0)] {
        return Some(operands.at(0).into());
    } else if let Some(value) = extreme_value(bound, folder.op().is(ops::affine::MAX)) {
        return Some(Attr::index(value).into());
    }
    let results =
        map.results.iter().zip(evaluate(bound)).map(|(&result, value)| value.map_or(result, AffineExpr::constant));
    let folded = Some(map.with_results(results)).filter(|&folded| folded != map)?;
    folder.ir.set_attr(folder.id, field::map, folded.to_attr());
    Some(Fold::InPlace)
}

pub fn load(folder: &mut Folder) -> Folded {
    memref::fold::skip_casts(folder).or_else(|| {
        let address = folder.op().operand(0).defined_by(ops::memref::GET_GLOBAL)?;
        let global = SymbolTables::default()
            .lookup(address, GetGlobal(address).name())
            .filter(|global| global.flag(field::constant))?;
        let elements = Global(global).initial_value()?.as_dense()?;
        let element = elements.splat().or_else(|| {
            let (position, shape) = (mapped(folder.op()).map.constants()?, elements.ty().dims());
            let is_inside = position.iter().zip(shape).all(|(index, &size)| (0..size).contains(index));
            is_inside.then(|| elements.get(linearize(&position, shape) as usize))
        });
        element.map(Fold::from)
    })
}

pub fn condition(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let set = If(op).condition().as_integer_set()?;
    let map = AffineMap { dims: set.dims, symbols: set.symbols, results: set.constraints };
    let old = Applied::from(Bound { map, operands: op.operands() });
    let mut new = old.clone();
    if op.operands().any(|operand| operand.defined_by(ops::affine::APPLY).is_some()) {
        new.compose(folder.ir);
    }
    new.canonicalize(folder.ir);
    (new != old).then(|| {
        let set = IntegerSet { dims: new.dims.len(), symbols: new.symbols.len(), constraints: &new.results, ..set };
        folder.ir.set_attr(folder.id, field::condition, Attr::new(AttrKind::IntegerSet(set)));
        folder.ir.set_operands(folder.id, &new.operands());
        Fold::InPlace
    })
}

pub fn parallel(folder: &mut Folder) -> Folded {
    let bounds = parallel_bounds(folder.op()).map(|(bound, _)| bound);
    let old =
        bounds.iter().all(|bound| bound.operands.len() == bound.map.inputs()).then(|| bounds.map(Applied::from))?;
    let mut new = old.clone();
    new.iter_mut().for_each(|bound| bound.compose(folder.ir));
    (new != old).then(|| {
        folder.ir.set_attr(folder.id, field::lowerBoundsMap, new[0].map().to_attr());
        folder.ir.set_attr(folder.id, field::upperBoundsMap, new[1].map().to_attr());
        folder.ir.set_operands(folder.id, &[new[0].operands(), new[1].operands()].concat());
        Fold::InPlace
    })
}

/// Whether the bound changed.
fn simplify_loop_bound(folder: &mut Folder, is_lower: bool) -> bool {
    let bound = loop_bounds(folder.op())[usize::from(!is_lower)];
    let mut new = Applied::from(bound);
    if let Some(value) = extreme_value(bound, is_lower) {
        new = Applied { results: vec![value.into()], ..Applied::default() };
    }
    if !is_lower {
        new.drop_dominated(folder.ir, false);
    }
    new.compose(folder.ir);
    new.canonicalize(folder.ir);
    if is_lower {
        new.drop_dominated(folder.ir, true);
    }
    new.drop_repeated_results();
    let changed = new.map() != bound.map;
    if changed {
        let (map, operands) = super::LOOP_BOUNDS[usize::from(!is_lower)];
        folder.ir.set_attr(folder.id, map, new.map().to_attr());
        folder.ir.set_group(folder.id, operands, &new.operands());
    }
    changed
}

/// The results of a loop that never runs, or that does nothing but yield.
fn idle_loop_results(op: Op) -> Option<Vec<Fold>> {
    let (body, inits) = (op.body()?, Some(For(op).inits()).filter(|&inits| !inits.is_empty())?);
    let trips = match (constant_bounds(op), For(op).step()) {
        ([Some(first), Some(end)], step @ 1..) => {
            Some(if end <= first { 0 } else { end.abs_diff(first).div_ceil(step as u64) })
        }
        _ => None,
    };
    if trips == Some(0) {
        return Some(inits.map(Fold::from).collect());
    }
    let yielded = body.first_op().filter(|only| only.next().is_none())?.operands();
    let result = |(index, value): (usize, Value)| match value.argument_of().filter(|&block| block == body) {
        None => trips.map(|_| Fold::from(value)),
        Some(_) => {
            let carried = value.position().checked_sub(1)?;
            (carried == index || trips == Some(1)).then(|| inits.at(carried).into())
        }
    };
    yielded.enumerate().map(result).collect()
}

pub fn for_loop(folder: &mut Folder) -> Folded {
    let changed = simplify_loop_bound(folder, true) | simplify_loop_bound(folder, false);
    idle_loop_results(folder.op()).map(Fold::Each).or(changed.then_some(Fold::InPlace))
}
