//! Affine expressions together with their operands, and the rewrites that work on both: composing with the
//! `affine.apply` ops that define the operands, and bringing the operands into a canonical form.

use super::Bound;
use super::control::position_in;
use super::scope::Scope;
use crate::dialects::common::mixed::Mixed;
use crate::ir::{AffineExpr, AffineMap, AffineOp, DYNAMIC, Ir, Op, Type, ValueId};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::field;
use crate::spec::ops::affine as ops;
use crate::spec::prelude::*;

#[derive(Clone, PartialEq, Default)]
pub struct Applied {
    pub results: Vec<AffineExpr>,
    pub dims: Vec<ValueId>,
    pub symbols: Vec<ValueId>,
}

impl From<Bound<'_>> for Applied {
    fn from(Bound { map, operands }: Bound) -> Applied {
        let (dims, symbols) = operands.ids().split_at(map.dims.min(operands.len()));
        Applied { results: map.results.to_vec(), dims: dims.to_vec(), symbols: symbols.to_vec() }
    }
}

impl Applied {
    pub fn map(&self) -> AffineMap<'static> {
        AffineMap::new(self.dims.len(), self.symbols.len(), self.results.iter().copied())
    }

    pub fn operands(&self) -> Vec<ValueId> {
        [&self.dims[..], &self.symbols].concat()
    }

    /// The operand that an expression is, if it is no more than that.
    pub fn operand_of(&self, expr: AffineExpr) -> Option<ValueId> {
        expr.as_dim().map_or_else(|| self.symbols.get(expr.as_symbol()?), |dim| self.dims.get(dim)).copied()
    }

    fn inputs(&self) -> impl Iterator<Item = (AffineExpr, ValueId)> {
        let dims = self.dims.iter().enumerate().map(|(position, &dim)| (AffineExpr::dim(position), dim));
        dims.chain(self.symbols.iter().enumerate().map(|(position, &symbol)| (AffineExpr::symbol(position), symbol)))
    }

    fn uses(&self, input: AffineExpr) -> bool {
        self.results.iter().any(|result| result.contains(input))
    }

    fn add_input(&mut self, value: ValueId, is_symbol: bool) -> AffineExpr {
        let list = if is_symbol { &mut self.symbols } else { &mut self.dims };
        list.push(value);
        if is_symbol { AffineExpr::symbol(list.len() - 1) } else { AffineExpr::dim(list.len() - 1) }
    }

    /// Takes over the other's operands, and gives its results in terms of them.
    pub fn absorb(&mut self, other: Applied) -> Vec<AffineExpr> {
        let results = other.results.iter().map(|result| result.shifted(self.dims.len(), self.symbols.len())).collect();
        self.dims.extend(other.dims);
        self.symbols.extend(other.symbols);
        results
    }

    fn replace(&mut self, replacement: impl Fn(AffineExpr) -> Option<AffineExpr>) {
        self.results.iter_mut().for_each(|result| *result = result.replace_with(&replacement));
    }

    /// Starts from no operands and asks, for each old input in turn, what is to stand for it.
    fn rebind(&mut self, symbols_first: bool, mut bind: impl FnMut(&mut Applied, AffineExpr, ValueId) -> AffineExpr) {
        let mut inputs: Vec<_> = self.inputs().collect();
        let (skipped, mut rebound) = (if symbols_first { self.dims.len() } else { 0 }, Applied::default());
        inputs.rotate_left(skipped);
        let mut bound: Vec<_> = inputs.into_iter().map(|(input, value)| bind(&mut rebound, input, value)).collect();
        bound.rotate_right(skipped);
        let (dims, symbols) = bound.split_at(self.dims.len());
        rebound.results = self.results.iter().map(|result| result.replace_inputs(dims, symbols)).collect();
        *self = rebound;
    }

    /// Makes a symbol of each operand that can be one, puts constants in line, and drops unused and repeated operands.
    pub fn canonicalize(&mut self, ir: &Ir) {
        let is_symbol = |value| Scope::of(ir.value(value)).admits_symbol(ir.value(value));
        let is_only_dim = |value| !is_symbol(value) && Scope::of(ir.value(value)).admits_dim(ir.value(value));
        self.rebind(true, |new, input, value| new.add_input(value, input.as_dim().is_none() || is_symbol(value)));
        self.rebind(false, |new, input, value| new.add_input(value, input.as_dim().is_none() && !is_only_dim(value)));
        let old = self.clone();
        self.rebind(false, |new, input, value| match (input.as_dim(), ir.value(value).constant_int()) {
            _ if !old.uses(input) => input,
            (Some(_), _) => AffineExpr::dim(position_in(&mut new.dims, value)),
            (None, Some(constant)) => constant.into(),
            (None, None) => AffineExpr::symbol(position_in(&mut new.symbols, value)),
        });
    }

    /// Puts the expressions of the `affine.apply` ops that define operands in their place, and simplifies.
    pub fn compose(&mut self, ir: &Ir) {
        // In a graph region an op can be its own operand.
        const MAX_STEPS: usize = 4096;
        let mut replaced = Vec::new();
        for _ in 0..MAX_STEPS {
            let inputs: Vec<_> = self.inputs().filter(|(input, _)| !replaced.contains(input)).collect();
            let Some(gone) = inputs.into_iter().find_map(|(input, value)| self.substitute(ir, input, value)) else {
                break;
            };
            replaced.extend(gone);
        }
        self.rebind(false, |new, input, value| match replaced.contains(&input) {
            true => input,
            false => new.add_input(value, input.as_dim().is_none()),
        });
        self.canonicalize(ir);
        self.results.iter_mut().for_each(|result| *result = result.simplified());
    }

    /// Looks through the definition of one input, and gives the inputs that no longer occur.
    fn substitute(&mut self, ir: &Ir, input: AffineExpr, value: ValueId) -> Option<Vec<AffineExpr>> {
        let definition = ir.value(value).defining_op()?;
        if definition.is(ops::DELINEARIZE_INDEX) && definition.results().ids().last() == Some(&value) {
            return self.rejoin(definition);
        }
        let mut inner = Applied::from(super::mapped(Some(definition).filter(|op| op.is(ops::APPLY))?));
        inner.canonicalize(ir);
        let expr = self.absorb(inner)[0];
        self.replace(|node| (node == input).then_some(expr));
        Some(vec![input])
    }

    /// Where a sum linearizes all results of an `affine.delinearize_index` again, uses that op's operand.
    fn rejoin(&mut self, split: Op) -> Option<Vec<AffineExpr>> {
        let basis = Some(split.ints(field::static_basis)).filter(|basis| !basis.contains(&DYNAMIC))?;
        let input_of = |result| self.inputs().filter(|&(_, value)| value == result).last().map(|(input, _)| input);
        let parts: Vec<_> = split.results().ids().iter().map(|&result| input_of(result)).collect::<Option<_>>()?;
        let strides = basis.iter().rev().scan(1i64, |stride, &size| {
            *stride = stride.wrapping_mul(size);
            Some(*stride)
        });
        let terms: Vec<_> =
            parts.iter().rev().zip([1].into_iter().chain(strides)).map(|(&part, by)| part * by).collect();

        let mut joined = self.clone();
        let whole = joined.add_input(split.operand(0).id, parts.iter().any(|part| part.as_dim().is_none()));
        joined.replace(|node| {
            let mut others = node.operands_of(AffineOp::Add).map(|_| left_summands(node))?;
            for term in &terms {
                others.remove(others.iter().rposition(|other| other == term)?);
            }
            Some(others.into_iter().fold(whole, |sum, other| sum + other))
        });
        (joined.results != self.results).then(|| {
            *self = joined;
            parts.into_iter().filter(|&part| !self.uses(part)).collect()
        })
    }
}

/// The terms of `a + b + c`. A bracketed sum on the right is one term.
fn left_summands(mut sum: AffineExpr) -> Vec<AffineExpr> {
    let mut terms = Vec::new();
    while let Some((rest, last)) = sum.operands_of(AffineOp::Add) {
        terms.push(last);
        sum = rest;
    }
    terms.push(sum);
    terms.reverse();
    terms
}

fn composed(ir: &Ir, map: AffineMap, operands: &[Mixed]) -> Applied {
    let mut applied = Applied::default();
    let inputs = operands.iter().enumerate().map(|(position, &operand)| match operand {
        Mixed::Static(number) => number.into(),
        Mixed::Dynamic(value) => applied.add_input(value, position >= map.dims),
    });
    let inputs: Vec<_> = inputs.collect();
    let (dims, symbols) = inputs.split_at(map.dims);
    applied.results = map.results.iter().map(|result| result.replace_inputs(dims, symbols)).collect();
    applied.compose(ir);
    applied
}

pub fn emit_apply(rewriter: &mut Rewriter, applied: &Applied) -> ValueId {
    let state = rewriter.build(ops::APPLY).attr(field::map, applied.map().to_attr()).group(&applied.operands());
    rewriter.emit(state.result(Type::INDEX))
}

/// An `affine.apply` of a map with one result, composed with those that define its operands.
pub fn composed_apply(rewriter: &mut Rewriter, map: AffineMap, operands: &[Mixed]) -> ValueId {
    emit_apply(rewriter, &composed(rewriter.ir, map, operands))
}

/// As [`composed_apply`], but makes no op where the result is a number or one of the operands.
pub fn folded_apply(rewriter: &mut Rewriter, map: AffineMap, operands: &[Mixed]) -> Mixed {
    let applied = composed(rewriter.ir, map, operands);
    match (applied.results[0].as_constant(), applied.operand_of(applied.results[0])) {
        (Some(number), _) => number.into(),
        (_, operand) => operand.unwrap_or_else(|| emit_apply(rewriter, &applied)).into(),
    }
}
