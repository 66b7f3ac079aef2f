//! Operands and results of a `linalg.generic` that it can do without.

use crate::dialects::linalg::build::Nest;
use crate::dialects::linalg::{Structured, is_on_tensors};
use crate::dialects::tensor::build::BuildTensor;
use crate::ir::{DYNAMIC, MlirFault, Op, OpId, Value};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::tensor::EMPTY;
use crate::spec::prelude::*;

/// What an init holds does not matter if the body does not read it and the op sets every element.
pub fn empty_overwritten_inits(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let is_unread = |&place: &usize| {
        let init = op.operand(place);
        init.ty().is_tensor() && init.defined_by(EMPTY).is_none() && !Structured(op).reads(place)
    };
    let mut places: Vec<_> = (Structured(op).inputs().len()..op.operands().len()).filter(is_unread).collect();
    let nest = (!places.is_empty()).then(|| Nest::of(op))?;
    let surely_runs = |&size: &i64| size > 0 || size == DYNAMIC && op.ir.settings.keeps(MlirFault::LoopBounds);
    places.retain(|place| {
        let init = nest.inits[place - nest.inputs.len()];
        nest.covers(op.ir, init) && nest.repeats(op.ir, init).iter().all(surely_runs)
    });
    for &place in &places {
        let empty = rewriter.empty_like(rewriter.op(id).operand(place).id);
        rewriter.modify(id, |ir| ir.set_operand(id, place, empty));
    }
    (!places.is_empty()).then_some(())
}

/// Whether the only use of a value is to be yielded for one init.
fn is_only_yielded(value: Value, yielding: Op, init: usize) -> bool {
    value.has_one_use() && yielding.operand(init) == value
}

/// Drops unread inputs, unused results, and repeats of either, as long as each loop keeps an operand with its size.
pub fn drop_needless(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (nest, body) = (Nest::of(op), op.body()?);
    let (accesses, inputs, yielding) = (nest.accesses().collect::<Vec<_>>(), nest.inputs.len(), body.last_op()?);
    // For each operand, the one that stands for it from now on, if any.
    let mut heirs: Vec<Option<usize>> = (0..accesses.len()).map(Some).collect();
    let remaining = |heirs: &[Option<usize>]| {
        let kept = |places: std::ops::Range<usize>| {
            places.filter(|&at| heirs[at] == Some(at)).map(|at| accesses[at]).collect()
        };
        Nest { inputs: kept(0..inputs), inits: kept(inputs..accesses.len()), loops: nest.loops.clone() }
    };
    for place in 0..if is_on_tensors(op) { accesses.len() } else { inputs } {
        let (element, init) = (body.argument(place), place.checked_sub(inputs));
        let is_needless = init.map_or(element.is_unused(), |init| {
            op.result(init).is_unused() && (element.is_unused() || is_only_yielded(element, yielding, init))
        });
        heirs[place] = None;
        if is_needless && remaining(&heirs).is_valid(op.ir) {
            continue;
        }
        let is_twin = |&earlier: &usize| {
            let is_alike = init.is_none_or(|init| {
                earlier >= inputs && element.is_unused() && yielding.operand(earlier - inputs) == yielding.operand(init)
            });
            heirs[earlier] == Some(earlier) && accesses[earlier] == accesses[place] && is_alike
        };
        heirs[place] = (0..place).find(is_twin).or(Some(place));
    }
    let kept: Vec<_> = (0..heirs.len()).filter(|&place| heirs[place] == Some(place)).collect();
    (kept.len() < heirs.len()).then_some(())?;

    let state = remaining(&heirs).state(rewriter).attrs(op.discardable_attrs().iter().copied());
    let state = state.attr(field::doc, op.attr(field::doc)).attr(field::library_call, op.attr(field::library_call));
    let kept_inits: Vec<_> = kept.iter().filter_map(|place| place.checked_sub(inputs)).collect();
    let yielded: Vec<_> = kept_inits.iter().map(|&init| yielding.operand(init).id).collect();
    let (elements, results, body, yielding) =
        (body.arguments().id_list(), op.results().id_list(), body.id, yielding.id);
    let new = rewriter.create_with_regions(state, id);
    rewriter.modify(yielding, |ir| ir.set_operands(yielding, &yielded));
    for (place, heir) in heirs.iter().enumerate().rev().filter(|(place, heir)| **heir != Some(*place)) {
        heir.inspect(|&heir| rewriter.replace_uses(elements[place], elements[heir]));
        rewriter.ir.erase_argument(body, place);
    }
    for (result, heir) in results.into_iter().zip(&heirs[inputs..]) {
        if let Some(position) = kept_inits.iter().position(|init| *heir == Some(inputs + init)) {
            rewriter.replace_uses(result, rewriter.op(new).result(position).id);
        }
    }
    rewriter.erase(id)
}

/// An op that only carries an unused result from one iteration to the next goes, so that the result can.
pub fn break_unused_cycles(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|&op| is_on_tensors(op))?;
    let (body, inputs) = (op.body()?, Structured(op).inputs().len());
    let cycles = op.results().filter(|result| result.is_unused()).filter_map(|result| {
        let element = Some(body.argument(inputs + result.position())).filter(|element| element.has_one_use())?;
        let step = element.users().next().filter(|step| step.results().len() == 1 && step.would_be_dead())?;
        is_only_yielded(step.result(0), body.last_op()?, result.position()).then_some((step.id, element.id))
    });
    let cycles = Some(cycles.collect::<Vec<_>>()).filter(|cycles| !cycles.is_empty())?;
    cycles.into_iter().for_each(|(step, element)| _ = rewriter.replace(step, &[element]));
    rewriter.modify(id, |_| Some(()))
}
