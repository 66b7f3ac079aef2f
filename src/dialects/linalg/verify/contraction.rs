//! Verifiers of the ops that sum products.

use super::ensure;
use crate::dialects::linalg::{Structured, table};
use crate::ir::{AffineExpr, AffineMap, Block, Op, OpKind, Result, Value};
use crate::spec::cases::LoopKind;
use crate::spec::ops::{arith, complex};
use crate::spec::prelude::*;

const PRODUCTS_AND_SUMS: [(OpKind, OpKind); 4] =
    [(arith::MULF, arith::ADDF), (arith::MULI, arith::ADDI), (complex::MUL, complex::ADD), (arith::ANDI, arith::ORI)];

/// Looks through conversions. Dominance is not checked yet, so they may form a cycle.
fn unconverted<'a>(value: Value<'a>, body: Block) -> Value<'a> {
    let source = |value: &Value<'a>| {
        value.defining_op().filter(|op| op.operands().len() == 1 && op.is_effect_free()).map(|op| op.operand(0))
    };
    std::iter::successors(Some(value), source).take(body.ops().count()).last().unwrap_or(value)
}

fn multiplies_and_adds<'a>(body: Block<'a>) -> Option<bool> {
    let binary = |value: Value<'a>| {
        let op = unconverted(value, body).defining_op().filter(|op| op.operands().len() == 2)?;
        Some((op.kind(), [0, 1].map(|side| unconverted(op.operand(side), body))))
    };
    let [a, b, out] = [body.arguments().get(0)?, body.arguments().get(1)?, body.arguments().get(2)?];
    let (sum, terms) = binary(body.last_op()?.operands().first()?)?;
    let (product, factors) = binary(terms[1 - terms.iter().position(|&term| term == out)?])?;
    Some(PRODUCTS_AND_SUMS.contains(&(product, sum)) && (factors == [a, b] || factors == [b, a]))
}

pub fn interface(op: Op) -> Result {
    let view = Structured(op);
    let message = if view.inputs().len() != 2 || view.inits().len() != 1 {
        "expected op with 2 inputs and 1 output"
    } else if !view.iterators().contains(&LoopKind::Reduction) {
        "expected at least 1 reduction"
    } else if !view.maps().iter().all(|map| map.is_projected_permutation(false)) {
        "expected indexing maps to be projected permutations"
    } else if view.body().and_then(multiplies_and_adds) != Some(true) {
        "expected add/mul op in the body"
    } else {
        return Ok(());
    };
    Err(op.plain_error(message))
}

/// Each stated map with the one that it replaces.
fn with_usual_maps(op: Op) -> impl Iterator<Item = (AffineMap<'static>, AffineMap<'static>)> {
    Structured(op).maps().into_iter().zip(table::maps(op.def(), None, None).unwrap_or_default())
}

fn is_within(map: AffineMap, usual: AffineMap) -> bool {
    map.results.iter().all(|result| usual.results.contains(result))
}

fn picks(map: AffineMap, dims: &[usize]) -> bool {
    map.results.len() == dims.len()
        && map.results.iter().zip(dims).all(|(result, &dim)| result.contains(AffineExpr::dim(dim)))
}

pub fn matmul(op: Op) -> Result {
    for (map, usual) in with_usual_maps(op).take(2) {
        ensure!(op, is_within(map, usual), "Unexpected dim expression in map result.");
        ensure!(op, map.results.len() >= 2 || picks(map, &[2]), "Invalid broadcast requested, should be (d2).");
    }
    Ok(())
}

pub fn batched(op: Op) -> Result {
    /// Which of the loops (batch, m, n, k) each input may keep when it is broadcast.
    const BROADCASTS: [[&[usize]; 3]; 2] = [[&[3], &[0, 3], &[1, 3]], [&[3], &[0, 3], &[3, 2]]];
    let maps: Vec<_> = with_usual_maps(op).collect();
    ensure!(op, Structured(op).maps().len() == 3, "Indexing_map attribute must have 3 affine maps.");
    for (&(map, usual), broadcasts) in maps.iter().zip(BROADCASTS) {
        ensure!(
            op,
            is_within(map, usual),
            "Unexpected result dim expression (outside the set of default result dims)."
        );
        ensure!(op, map.results.len() <= 3, "no. of result dim expressions exceeds 3.");
        ensure!(
            op,
            map.results.len() == 3 || broadcasts.iter().any(|dims| picks(map, dims)),
            "Invalid broadcast requested."
        );
    }
    let (map, usual) = maps[2];
    let (found, wanted) = (map.results.len(), usual.results.len());
    ensure!(op, found == wanted, "expects {wanted} dims, but got ({found}).");
    let dims: Vec<_> = usual.results.iter().filter_map(|result| result.as_dim()).collect();
    ensure!(op, picks(map, &dims), "Invalid output map result dimension.");
    Ok(())
}

pub fn contract(op: Op) -> Result {
    let mut maps = Structured(op).maps();
    maps.truncate(op.operands().len().min(3));
    let loops = maps.first().map_or(0, |map| map.dims);
    for (map, ty) in maps.iter().zip(op.operands().types()) {
        let message = if !map.is_projected_permutation(false) {
            "provided affine_map is not a projected permutation"
        } else if ty.is_shaped() && ty.rank() != map.results.len() {
            "ranks of shaped operand and results of corresponding affine_map differ"
        } else if !ty.is_shaped() && !map.results.is_empty() {
            "affine_map specifies shaped access while operand has non-shaped type"
        } else if map.dims != loops {
            "iteration spaces of provided affine_maps differ"
        } else {
            continue;
        };
        return Err(op.plain_error(message));
    }
    let mut contracts = false;
    for dim in 0..loops {
        let fault = match [0, 1, 2].map(|operand| maps.get(operand).is_some_and(|map| map.uses(AffineExpr::dim(dim)))) {
            [false, false, false] => "not used to access any operand",
            [lhs, rhs, false] if lhs != rhs => "is neither a contracting dim nor of parallel iteration type",
            [.., is_written] => {
                contracts |= !is_written;
                continue;
            }
        };
        return Err(op.plain_error(format!("iteration space dim at index {dim} {fault}")));
    }
    if contracts { Ok(()) } else { Err(op.plain_error("'indexing_maps' do not specify a contracting dimension")) }
}
