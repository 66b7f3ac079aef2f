//! Splitting and joining indices, as arith ops.

use rustc_hash::FxHashSet;

use super::expr::{flagged, modulo};
use crate::dialects::affine::basis::Parts;
use crate::dialects::affine::scope::Scope;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::Mixed;
use crate::ir::{Ir, Op, OpId, OpKind, Result, Value, ValueId};
use crate::rewrite::{Greedy, Matched, Patterns, Rewriter};
use crate::spec::Trait;
use crate::spec::cases::IntegerOverflowFlags;
use crate::spec::ops::{affine, arith, scf};
use crate::spec::prelude::*;

/// `affine-expand-index-ops`.
pub fn expand_index_ops(ir: &mut Ir, root: OpId) -> Result {
    let kept = &affine_inputs(ir.op(root));
    let unless_kept = |expand: fn(&mut Rewriter, OpId) -> Matched| {
        move |rewriter: &mut Rewriter, op| if kept.contains(&op) { None } else { expand(rewriter, op) }
    };
    let mut patterns = Patterns::default()
        .with_closure(&[affine::DELINEARIZE_INDEX], 1, unless_kept(delinearize))
        .with_closure(&[affine::LINEARIZE_INDEX], 1, unless_kept(linearize));
    Greedy::default().run(ir, root, &mut patterns).map(drop)
}

/// The ops whose arith form would be no valid input of the affine subscripts, bounds and conditions that they feed.
fn affine_inputs(root: Op) -> FxHashSet<OpId> {
    let computes = |op: &Op| matches!(op.kind(), affine::APPLY | affine::DELINEARIZE_INDEX | affine::LINEARIZE_INDEX);
    let mut pending = Vec::new();
    for op in root.preorder().filter(|op| op.dialect() == "affine" && !computes(op)) {
        pending.extend(match op.kind() {
            affine::MIN | affine::MAX | affine::YIELD => continue,
            affine::STORE => affine::Store(op).indices(),
            affine::FOR => op.operands().slice(..op.operands().len() - op.results().len()),
            _ => op.operands(),
        });
    }
    let (mut kept, mut seen) = (FxHashSet::default(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        let is_nested = |op: &Op| op.parent().is_some_and(|parent| !parent.has(Trait::AffineScope));
        let Some(op) = value.defining_op().filter(|op| value.ty().is_index() && is_nested(op) && seen.insert(value.id))
        else {
            continue;
        };
        // A remainder needs a comparison, so it is no symbol even if its operands are.
        if computes(&op) && (value.position() > 0 || !Scope::around(op).admits_symbol(value)) {
            kept.insert(op.id);
        }
        pending.extend(op.operands());
    }
    kept
}

/// The stride of each index but the last.
fn strides(rewriter: &mut Rewriter, parts: &Parts, is_positive: bool) -> Vec<ValueId> {
    let flags =
        if is_positive { IntegerOverflowFlags::NSW | IntegerOverflowFlags::NUW } else { IntegerOverflowFlags::NSW };
    let (mut number, mut value, mut strides) = (1i64, None, Vec::new());
    for &size in parts.basis.iter().skip(1).rev().flatten() {
        match size {
            Mixed::Static(size) => number = number.wrapping_mul(size),
            Mixed::Dynamic(size) => {
                value = Some(value.map_or(size, |so_far| flagged(rewriter, arith::MULI, [so_far, size], flags)))
            }
        }
        strides.push(value.filter(|_| number == 1).unwrap_or_else(|| {
            let constant = rewriter.index_constant(number);
            value.map_or(constant, |value| flagged(rewriter, arith::MULI, [value, constant], flags))
        }));
    }
    strides.reverse();
    strides
}

pub fn delinearize(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (parts, whole) = (Parts::of(rewriter.op(op)), rewriter.op(op).operand(0).id);
    let strides = strides(rewriter, &parts, true);
    let Some(&outermost) = strides.first() else { return rewriter.replace(op, &[whole][..parts.indices.len()]) };
    let zero = rewriter.index_constant(0);
    let mut indices = vec![rewriter.apply(arith::FLOORDIVSI, &[whole, outermost])];
    for (position, &stride) in strides.iter().enumerate() {
        let rest = modulo(rewriter, [whole, stride], |_| zero, IntegerOverflowFlags::NSW);
        indices.push(strides.get(position + 1).map_or(rest, |&next| rewriter.apply(arith::DIVSI, &[rest, next])));
    }
    rewriter.replace(op, &indices)
}

/// Out of how many loops around `user` a value could be hoisted.
fn invariant_loops(user: Op, value: Value) -> usize {
    const LOOPS: [OpKind; 6] = [scf::FOR, scf::PARALLEL, scf::FORALL, scf::WHILE, affine::FOR, affine::PARALLEL];
    let loops = user.ancestors().filter(|op| LOOPS.contains(&op.kind()));
    loops.take_while(|op| !op.regions().any(|region| region.defines(value))).count()
}

/// The terms that vary least are added first, so that their sum can be hoisted.
pub fn linearize(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let parts = Parts::of(rewriter.op(op));
    let mut strides = strides(rewriter, &parts, parts.disjoint).into_iter();
    let mut terms = Vec::new();
    for &index in &parts.indices {
        let term = strides
            .next()
            .map_or(index, |stride| flagged(rewriter, arith::MULI, [index, stride], IntegerOverflowFlags::NSW));
        terms.push((term, invariant_loops(rewriter.op(op), rewriter.value(index))));
    }
    terms.sort_by_key(|&(_, loops)| std::cmp::Reverse(loops));
    let sum = terms
        .into_iter()
        .map(|(term, _)| term)
        .reduce(|sum, term| flagged(rewriter, arith::ADDI, [sum, term], IntegerOverflowFlags::NSW));
    let sum = sum.unwrap_or_else(|| rewriter.index_constant(0));
    rewriter.replace(op, &[sum])
}
