//! Simplifies `scf.parallel` and `scf.forall`.

use super::tensors::inline_only_thread;
use super::{drop_results, forward};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{self, Mixed, MixedLists, WithMixedLists};
use crate::dialects::scf::loops::{Dimension, Trips, dimensions, is_consistent, parallel, trips};
use crate::dialects::scf::{FORALL_BOUNDS, block_of, is_combining, terminator_of};
use crate::ir::{Attr, Mapping, Op, OpId, OpState, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::scf::{Forall, Parallel};
use crate::spec::prelude::*;
use crate::spec::{field, ops};

/// The dimensions that run once, and the others. `None` if one never runs.
fn split_trivial(op: Op) -> Option<(Vec<Dimension>, Vec<Dimension>)> {
    let (dimensions, count) = (dimensions(op), |dimension: &Dimension| trips(op.ir, dimension.bounds, false));
    let runs = dimensions.iter().all(|dimension| count(dimension) != Some(Trips::Zero));
    runs.then(|| dimensions.into_iter().partition(|dimension| count(dimension) == Some(Trips::One)))
}

/// Maps the variable of each dimension to its lower bound.
fn at_start(rewriter: &mut Rewriter, dimensions: &[Dimension]) -> Mapping {
    let values = dimensions.iter().map(|dimension| (dimension.variable, rewriter.index_value(dimension.bounds[0])));
    Mapping { values: values.collect(), ..Mapping::default() }
}

/// Copies all of a region but its terminator, which it returns.
fn clone_body(rewriter: &mut Rewriter, op: OpId, region: usize, mapping: &mut Mapping) -> OpId {
    let last = terminator_of(rewriter.op(op), region).id;
    let body: Vec<OpId> = block_of(rewriter.op(op), region).ops().map(|op| op.id).filter(|&op| op != last).collect();
    body.into_iter().for_each(|op| _ = rewriter.clone_op(op, mapping));
    last
}

/// Replaces a loop with one that has a copy of its body, less the arguments that are mapped.
fn replace_with_copy(rewriter: &mut Rewriter, op: OpId, state: OpState, mapping: &mut Mapping) -> Matched {
    let new = rewriter.create(state);
    rewriter.clone_region(rewriter.op(op).region(0).id, rewriter.op(new).region(0).id, None, mapping);
    rewriter.replace(op, &rewriter.op(new).results().id_list())
}

pub fn drop_trivial_dimensions(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let inits = Parallel(rewriter.op(op)).init_vals().id_list();
    let Some((single, others)) = split_trivial(rewriter.op(op)) else { return rewriter.replace(op, &inits) };
    single.first()?;
    let mapping = &mut at_start(rewriter, &single);
    if !others.is_empty() {
        let state = parallel(rewriter, &others, &inits);
        return replace_with_copy(rewriter, op, state, mapping);
    }
    let reduce = clone_body(rewriter, op, 0, mapping);
    let reduced = |(index, &init): (usize, &ValueId)| {
        let (arguments, next) = (rewriter.op(reduce).region(index).arguments(), rewriter.op(reduce).operand(index).id);
        mapping.values.extend([(arguments.at(0).id, init), (arguments.at(1).id, mapping.value(next))]);
        let last = clone_body(rewriter, reduce, index, mapping);
        mapping.value(rewriter.op(last).operand(0).id)
    };
    let results: Vec<ValueId> = inits.iter().enumerate().map(reduced).collect();
    rewriter.replace(op, &results)
}

pub fn merge_nested(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let outer = rewriter.op(id);
    let inner = terminator_of(outer, 0)
        .previous()
        .filter(|inner| inner.is(ops::scf::PARALLEL) && inner.previous().is_none())?;
    if [outer, inner].iter().any(|&op| !op.results().is_empty() || !is_consistent(op))
        || inner.operands().any(|bound| bound.block() == inner.block())
    {
        return None;
    }
    let (all, inner) = ([dimensions(outer), dimensions(inner)].concat(), inner.id);
    let state = parallel(rewriter, &all, &[]);
    let merged = rewriter.create(state);
    let block = rewriter.create_block(rewriter.op(merged).region(0).id, None, &vec![Type::INDEX; all.len()]);
    let variables = all.iter().zip(rewriter.ir.block(block).arguments()).map(|(old, new)| (old.variable, new.id));
    let mapping = &mut Mapping { values: variables.collect(), ..Mapping::default() };
    clone_body(rewriter, inner, 0, mapping);
    rewriter.create(rewriter.build(ops::scf::REDUCE));
    rewriter.erase(id)
}

pub fn fold_forall_bounds(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (fixed, dynamic, folded) = FORALL_BOUNDS.into_iter().find_map(|[fixed, dynamic]| {
        let bounds = op.mixed(dynamic, fixed);
        let folded: Vec<Mixed> = bounds.iter().map(|bound| bound.folded(op.ir)).collect();
        (folded != bounds).then_some((fixed, dynamic, folded))
    })?;
    rewriter.modify(id, |ir| {
        ir.set_group(id, dynamic, &mixed::values(&folded));
        ir.set_attr(id, fixed, Attr::i64_array(&mixed::stored(&folded)));
    });
    Some(())
}

/// Drops each shared output that is not updated, or whose result is unused.
pub fn drop_unchanged_outputs(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (body, rank) = (block_of(op, 0), Forall(op).static_lower_bound().len());
    let (mut kept, mut dropped, mut updates) = (Vec::new(), Vec::new(), Vec::new());
    for ((output, argument), result) in Forall(op).outputs().zip(body.arguments().slice(rank..)).zip(op.results()) {
        let own_updates = argument
            .uses()
            .filter(|operand| is_combining(operand.user) && operand.index == 1)
            .map(|operand| operand.user.id);
        if result.is_unused() || own_updates.clone().next().is_none() {
            dropped.push([output.id, argument.id, result.id]);
            updates.extend(own_updates);
        } else {
            kept.push(output.id);
        }
    }
    let body = dropped.first().and(Some(body.id))?;
    updates.into_iter().for_each(|update| _ = rewriter.erase(update));
    for &[output, argument, result] in &dropped {
        rewriter.replace_uses(argument, output);
        rewriter.replace_uses(result, output);
        rewriter.ir.erase_argument(body, rewriter.value(argument).position());
    }
    rewriter.modify(id, |ir| ir.set_group(id, field::outputs, &kept));
    drop_results(rewriter, id, |result| dropped.iter().any(|values| values[2] == result))
}

/// Dimensions that are mapped to hardware stay.
pub fn drop_trivial_forall_dimensions(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|op| op.array(field::mapping).is_empty())?;
    let outputs = Forall(op).outputs().id_list();
    let Some((single, others)) = split_trivial(op) else { return rewriter.replace(id, &outputs) };
    if others.is_empty() {
        let starts: Vec<ValueId> = single.iter().map(|dimension| rewriter.index_value(dimension.bounds[0])).collect();
        return inline_only_thread(rewriter, id, &starts);
    }
    single.first()?;
    let mut state =
        rewriter.build(ops::scf::FORALL).results(op.results().types()).attr(field::mapping, Forall(op).mapping());
    for (part, [fixed, _]) in FORALL_BOUNDS.into_iter().enumerate() {
        state = state.mixed(fixed, &others.iter().map(|dimension| dimension.bounds[part]).collect::<Vec<_>>());
    }
    let state = state.group(&outputs).attrs(op.discardable_attrs().iter().copied());
    let mapping = &mut at_start(rewriter, &single);
    replace_with_copy(rewriter, id, state, mapping)
}

/// The variable of a dimension that runs once is its lower bound.
pub fn fix_single_threads(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let mut changed = false;
    for Dimension { variable, bounds } in dimensions(rewriter.op(op)) {
        changed |= trips(rewriter.ir, bounds, false) == Some(Trips::One)
            && forward(rewriter, variable, |rewriter| rewriter.index_value(bounds[0]));
    }
    changed.then_some(())
}
