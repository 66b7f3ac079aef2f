//! Canonicalization patterns of the affine ops.

use super::compose::{Applied, emit_apply};
use super::{basis, mapped};
use crate::ir::{AffineExpr, OpId, Place};
use crate::rewrite::{Matched, Pattern, Rewriter};
use crate::spec::field;
use crate::spec::ops::affine::*;
use crate::spec::prelude::*;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[MIN, MAX], extremum_of_one),
    Pattern::on(&[MIN, MAX], |rewriter, op| remap(rewriter, op, |_, applied| applied.drop_repeated_results())),
    Pattern::on(&[MIN, MAX], merge_extrema),
    Pattern::on(&[APPLY, MIN, MAX, LOAD, STORE, VECTOR_LOAD, VECTOR_STORE, PREFETCH], simplify_map),
    Pattern::on(&[MIN, MAX], sort_results),
    Pattern::on(&[IF], drop_empty_else),
    Pattern::on(&[IF], decide_condition),
    Pattern::on(&[DELINEARIZE_INDEX], basis::cancel_common_tail),
    Pattern::on(&[DELINEARIZE_INDEX], basis::drop_unit_parts),
    Pattern::on(&[DELINEARIZE_INDEX], basis::split_off_last_index),
    Pattern::on(&[LINEARIZE_INDEX], basis::merge_runs),
    Pattern::on(&[LINEARIZE_INDEX], basis::drop_leading_zero),
    Pattern::on(&[LINEARIZE_INDEX], basis::drop_unit_indices),
];

/// Makes the op again with a changed map and operands. As in MLIR, its discardable attributes are lost.
fn remap(rewriter: &mut Rewriter, op: OpId, change: impl FnOnce(&Rewriter, &mut Applied)) -> Matched {
    let view = rewriter.op(op);
    let old = Applied::from(mapped(view));
    let mut new = old.clone();
    change(rewriter, &mut new);
    if new == old {
        return None;
    }
    let fixed = &view.operands().ids()[..view.operands().len() - old.operands().len()];
    let state = rewriter.build(view.kind()).attrs(view.inherent_attrs()).attr(field::map, new.map().to_attr());
    rewriter.replace_with(op, state.operands(fixed).group(&new.operands()).results(view.results().types()))
}

fn simplify_map(rewriter: &mut Rewriter, op: OpId) -> Matched {
    remap(rewriter, op, |rewriter, applied| {
        applied.compose(rewriter.ir);
        applied.canonicalize(rewriter.ir);
        applied.simplify_divisions(rewriter.ir);
    })
}

fn extremum_of_one(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let only = Some(mapped(rewriter.op(op))).filter(|bound| bound.map.results.len() == 1)?.into();
    let value = emit_apply(rewriter, &only);
    rewriter.replace(op, &[value])
}

/// A result that is itself a minimum joins the minimum; likewise a maximum.
fn merge_extrema(rewriter: &mut Rewriter, op: OpId) -> Matched {
    remap(rewriter, op, |rewriter, applied| {
        let (kind, mut merged) = (rewriter.op(op).kind(), Vec::new());
        for result in std::mem::take(&mut applied.results) {
            let inner = applied.operand_of(result).and_then(|operand| rewriter.value(operand).defined_by(kind));
            match inner.filter(|inner| inner.id != op) {
                Some(inner) => merged.extend(applied.absorb(mapped(inner).into())),
                None => applied.results.push(result),
            }
        }
        applied.results.extend(merged);
    })
}

fn sort_results(rewriter: &mut Rewriter, op: OpId) -> Matched {
    remap(rewriter, op, |_, Applied { results, dims, symbols }| {
        let coefficients = |result: &AffineExpr| result.linear_coefficients(dims.len(), symbols.len());
        if results.iter().all(|result| coefficients(result).is_some()) {
            results.sort_by_cached_key(coefficients);
        }
    })
}

fn drop_empty_else(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let view = Some(rewriter.op(op)).filter(|op| op.results().is_empty())?;
    let block = view.region(1).entry().filter(|block| block.first_op() == block.last_op())?.id;
    rewriter.erase_block(block);
    rewriter.modify(op, |_| Some(()))
}

/// Only for the sets `0 == 0` and `1 == 0`, as in MLIR.
fn decide_condition(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let view = rewriter.op(op);
    let set = If(view).condition().as_integer_set().filter(|set| set.equalities == [true])?;
    let region = set.constraints[0].as_constant().filter(|difference| matches!(difference, 0 | 1))?;
    let Some(block) = view.region(region as usize).entry() else { return rewriter.erase(op) };
    let (block, terminator) = (block.id, block.last_op()?.id);
    rewriter.inline_block(block, Place::Before(op), &[]);
    rewriter.replace(op, &rewriter.op(terminator).operands().id_list());
    rewriter.erase(terminator)
}
