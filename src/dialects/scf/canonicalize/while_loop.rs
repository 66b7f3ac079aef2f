//! Simplifies `scf.while`.

use rustc_hash::FxHashSet;

use super::conditional::does_nothing;
use super::{boolean, forward};
use crate::dialects::scf::{block_of, terminator_of};
use crate::ir::{Op, OpId, Place, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::CmpIPredicate;
use crate::spec::ops;
use crate::spec::ops::arith::Cmpi;
use crate::spec::ops::scf::{CONDITION, Condition, IF, WHILE};
use crate::spec::prelude::*;

const BEFORE: usize = 0;
const AFTER: usize = 1;

/// Each value that the condition passes on, with the argument of the second region that takes it.
fn passed_on(op: Op) -> Vec<(ValueId, ValueId)> {
    let values = Condition(terminator_of(op, BEFORE)).args();
    values.zip(op.region(AFTER).arguments()).map(|(value, argument)| (value.id, argument.id)).collect()
}

/// The second region runs only if the condition held.
pub fn assume_condition(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (condition, mut truth) = (terminator_of(rewriter.op(op), BEFORE).operand(0).id, None);
    for (_, argument) in passed_on(rewriter.op(op)).into_iter().filter(|&(value, _)| value == condition) {
        forward(rewriter, argument, |rewriter| *truth.get_or_insert_with(|| boolean(rewriter, true)));
    }
    truth.map(drop)
}

/// So a comparison there that repeats the condition, or its opposite, is known.
pub fn assume_comparison(rewriter: &mut Rewriter, id: OpId) -> Matched {
    const OPPOSITES: [[CmpIPredicate; 2]; 5] = [
        [CmpIPredicate::Eq, CmpIPredicate::Ne],
        [CmpIPredicate::Slt, CmpIPredicate::Sge],
        [CmpIPredicate::Sle, CmpIPredicate::Sgt],
        [CmpIPredicate::Ult, CmpIPredicate::Uge],
        [CmpIPredicate::Ule, CmpIPredicate::Ugt],
    ];
    let op = rewriter.op(id);
    let test = terminator_of(op, BEFORE).operand(0).defined_by(ops::arith::CMPI)?;
    let (predicate, mut known) = (Cmpi(test).predicate(), Vec::new());
    let related = OPPOSITES.iter().find(|pair| pair.contains(&predicate))?;
    for (value, argument) in passed_on(op) {
        for side in (0..2).filter(|&side| test.operand(side).id == value) {
            let repeats = op.ir.value(argument).users().filter(|user| {
                user.is(ops::arith::CMPI)
                    && user.operand(side).id == argument
                    && user.operand(1 - side) == test.operand(1 - side)
            });
            let cases = repeats.map(|user| (user.id, Cmpi(user).predicate()));
            known
                .extend(cases.filter(|(_, case)| related.contains(case)).map(|(user, case)| (user, case == predicate)));
        }
    }
    for &(comparison, value) in &known {
        if !rewriter.op(comparison).is_erased() {
            rewriter.loc = rewriter.op(comparison).loc();
            let constant = boolean(rewriter, value);
            rewriter.replace(comparison, &[constant]);
        }
    }
    (!known.is_empty()).then_some(())
}

/// If the condition passes on just the first region's arguments, it does so in their order.
pub fn align_forwarded_arguments(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (before, last) = (block_of(op, BEFORE), terminator_of(op, BEFORE));
    let passed = Condition(last).args();
    let positions = passed.map(|value| (value.argument_of() == Some(before)).then(|| value.position()));
    let positions: Vec<usize> = positions.collect::<Option<_>>()?;
    let distinct = positions.iter().collect::<FxHashSet<_>>().len();
    if positions.is_sorted() || distinct != positions.len() || distinct != before.arguments().len() {
        return None;
    }
    let (types, after) = (before.arguments().type_list(), block_of(op, AFTER).id);
    let state = rewriter.build(WHILE).group(op.operands().ids()).results(types.iter().copied());
    let (mut aligned_end, last) =
        (rewriter.build(CONDITION).operand(last.operand(0).id).group(before.arguments().ids()), last.id);
    aligned_end.loc = rewriter.op(last).loc();
    rewriter.at(Place::Before(last), |rewriter| rewriter.replace_with(last, aligned_end));
    let aligned = rewriter.create_with_regions(state, id);
    let block = rewriter.create_block(rewriter.op(aligned).region(AFTER).id, None, &types);
    let shuffled =
        |values: &[ValueId]| -> Vec<ValueId> { positions.iter().map(|&position| values[position]).collect() };
    rewriter.inline_block(after, Place::End(block), &shuffled(rewriter.ir.block(block).arguments().ids()));
    rewriter.replace(id, &shuffled(rewriter.op(aligned).results().ids()))
}

/// An `if` on the loop's own condition, right before its end, moves to the start of the second region.
pub fn sink_conditional(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let last = terminator_of(op, BEFORE);
    let guard = last
        .previous()
        .filter(|guard| guard.is(IF) && guard.operand(0) == last.operand(0) && does_nothing(guard.region(1)))?;
    let (before, after, results) = (block_of(op, BEFORE).id, block_of(op, AFTER).id, op.results().len());
    let (guard, last, then, then_end) = (guard.id, last.id, guard.region(0).id, terminator_of(guard, 0).id);

    let passed = passed_on(op);
    for (index, result) in rewriter.op(guard).results().id_list().into_iter().enumerate() {
        let [taken, skipped] = [0, 1].map(|arm| terminator_of(rewriter.op(guard), arm).operand(index).id);
        rewriter.replace_uses(result, skipped);
        passed
            .iter()
            .filter(|&&(value, _)| value == result)
            .for_each(|&(_, argument)| rewriter.replace_uses(argument, taken));
    }

    // What the moved code needs from the first region is passed on too.
    let mut seen = FxHashSet::default();
    let used = rewriter.ir.region(then).ops().flat_map(Op::postorder).flat_map(Op::operands);
    let needed = used.filter(|value| value.block().is_some_and(|block| block.id == before) && seen.insert(value.id));
    let needed: Vec<ValueId> = needed.map(|value| value.id).collect();
    let op = rewriter.op(id);
    let state = rewriter
        .build(WHILE)
        .group(op.operands().ids())
        .results(op.results().types().chain(op.ir.values(&needed).types()));
    let wider = rewriter.create_with_regions(state, id);
    rewriter.modify(last, |ir| ir.set_operands(last, &[ir.op(last).operands().ids(), &needed].concat()));
    for value in needed {
        let argument = rewriter.ir.add_argument(after, rewriter.ty(value), rewriter.loc);
        rewriter.replace_uses_where(value, argument, |operand| {
            let ir = operand.user.ir;
            operand
                .user
                .parent_region()
                .is_some_and(|region| ir.region(then).contains(region) || ir.op(wider).region(AFTER).contains(region))
        });
    }
    rewriter.erase(then_end);
    rewriter.inline_block(rewriter.ir.region(then).entry()?.id, Place::Start(after), &[]);
    rewriter.erase(guard);
    rewriter.replace(id, &rewriter.op(wider).results().slice(..results).id_list())
}
