//! Simplifies `scf.if`.

use super::{boolean, forward, negated};
use crate::dialects::scf::{block_of, terminator_of};
use crate::ir::{Attr, Block, Ir, Op, OpId, Place, Region, Type, Use, Value, ValueId, Values};
use crate::rewrite::{ConstantValue, Fold, Folded, Folder, Matched, Rewriter, excess, uses_by};
use crate::spec::ops;
use crate::spec::ops::scf::{IF, YIELD};
use crate::spec::prelude::*;

const THEN: usize = 0;
const ELSE: usize = 1;

pub fn fold_if(folder: &mut Folder) -> Folded {
    unnegate(folder.ir, folder.id).map(|()| Fold::InPlace)
}

/// Swaps the arms of an `if` on a negation.
pub fn unnegate(ir: &mut Ir, id: OpId) -> Matched {
    let op = ir.op(id);
    let condition = negated(op.operand(0))?.id;
    let moves = [(op.region(ELSE).entry()?.id, op.region(THEN).id), (block_of(op, THEN).id, op.region(ELSE).id)];
    ir.set_operand(id, 0, condition);
    moves.into_iter().for_each(|(block, region)| ir.insert_block(block, region, None));
    Some(())
}

/// What an arm yields; nothing for a missing one.
fn yielded(op: Op<'_>, arm: usize) -> Values<'_> {
    op.region(arm).entry().and_then(Block::last_op).map_or(op.ir.values(&[]), Op::operands)
}

/// Whether an arm is missing or only yields.
pub fn does_nothing(arm: Region) -> bool {
    arm.ops().nth(1).is_none()
}

fn is_within(operand: Use, op: OpId, arm: usize) -> bool {
    operand.user.parent_region().is_some_and(|region| operand.user.ir.op(op).region(arm).contains(region))
}

fn replace_yield(rewriter: &mut Rewriter, op: OpId, arm: usize, values: &[ValueId]) {
    let last = terminator_of(rewriter.op(op), arm).id;
    rewriter.go_to(last);
    rewriter.replace_with(last, rewriter.build(YIELD).group(values));
}

fn select(rewriter: &mut Rewriter, condition: ValueId, yes: ValueId, no: ValueId) -> ValueId {
    rewriter.apply_as(ops::arith::SELECT, &[condition, yes, no], rewriter.ty(yes))
}

/// Joins two neighbours whose conditions are the same or opposite.
pub fn join_with_previous(rewriter: &mut Rewriter, second: OpId) -> Matched {
    let next = rewriter.op(second);
    let previous = next.previous().filter(|previous| previous.is(IF))?;
    let (earlier, later) = (previous.operand(0), next.operand(0));
    let is_opposite = negated(later) == Some(earlier) || negated(earlier) == Some(later);
    if !is_opposite && earlier != later {
        return None;
    }
    let (first, split) = (previous.id, previous.results().len());
    rewriter.afford(second, |next, most| {
        let parts = |op| (0..next.ir.op(op).results().len()).map(drop).chain(next.ir.op(op).children().map(drop));
        excess(0..split, parts(second), most) + excess(parts(second), parts(first), most)
    })?;
    let (previous, next) = (rewriter.op(first), rewriter.op(second));
    let earlier = previous.operand(0);
    let state =
        rewriter.build(IF).operand(earlier.id).results(previous.results().types().chain(next.results().types()));
    let matching = |arm: usize| arm ^ usize::from(is_opposite);
    for (index, result) in previous.results().id_list().into_iter().enumerate() {
        for arm in [THEN, ELSE] {
            let value = yielded(rewriter.op(first), arm).at(index).id;
            rewriter.replace_uses_where(result, value, |operand| is_within(operand, second, matching(arm)));
        }
    }
    let joined = rewriter.create_with_regions(state, first);
    for arm in [THEN, ELSE] {
        let (source, target) = (rewriter.op(second).region(matching(arm)), rewriter.op(joined).region(arm));
        let (Some(added), Some(block)) = (source.entry(), target.entry()) else {
            rewriter.inline_region(source.id, target.id, None);
            continue;
        };
        let yields = [block.last_op()?, added.last_op()?];
        let values: Vec<ValueId> = yields.iter().flat_map(|last| last.operands().ids()).copied().collect();
        let (loc, yields, added, block) = (yields[1].loc(), yields.map(|last| last.id), added.id, block.id);
        rewriter.inline_block(added, Place::End(block), &[]);
        rewriter.set_place(Place::End(block));
        rewriter.loc = loc;
        rewriter.create(rewriter.build(YIELD).group(&values));
        yields.into_iter().for_each(|last| _ = rewriter.erase(last));
    }
    let results = rewriter.op(joined).results().id_list();
    rewriter.replace(first, &results[..split]);
    rewriter.replace(second, &results[split..])
}

/// An `if` that holds only another becomes one on both conditions.
pub fn join_with_nested(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let outer = rewriter.op(id);
    let inner = terminator_of(outer, THEN).previous().filter(|inner| inner.is(IF) && inner.previous().is_none())?;
    if !does_nothing(outer.region(ELSE)) || !does_nothing(inner.region(ELSE)) {
        return None;
    }
    // A result of the inner `if` must be the same whichever condition fails. Any other value is selected outside.
    let (otherwise, mut selected) = (yielded(outer, ELSE).id_list(), Vec::new());
    let mut values = yielded(outer, THEN).id_list();
    for (index, value) in yielded(outer, THEN).enumerate() {
        match value.defining_op() == Some(inner) {
            true if yielded(inner, ELSE).at(value.position()).id != otherwise[index] => return None,
            true => values[index] = yielded(inner, THEN).at(value.position()).id,
            false => selected.push(index),
        }
    }
    let (conditions, types) = ([outer.operand(0).id, inner.operand(0).id], outer.results().type_list());
    let (body, loc) = (block_of(inner, THEN).id, rewriter.loc);
    let both = rewriter.apply(ops::arith::ANDI, &conditions);
    let joined = rewriter.create(rewriter.build(IF).operand(both).results(types));
    let mut results = rewriter.op(joined).results().id_list();
    rewriter.go_to(joined);
    for index in selected {
        results[index] = select(rewriter, conditions[0], values[index], otherwise[index]);
    }
    let block = rewriter.create_block(rewriter.op(joined).region(THEN).id, None, &[]);
    rewriter.inline_block(body, Place::End(block), &[]);
    replace_yield(rewriter, joined, THEN, &values);
    if !otherwise.is_empty() {
        rewriter.loc = loc;
        rewriter.create_block(rewriter.op(joined).region(ELSE).id, None, &[]);
        rewriter.create(rewriter.build(YIELD).group(&otherwise));
    }
    rewriter.replace(id, &results)
}

/// Inside an arm, the condition is known.
pub fn propagate_condition(rewriter: &mut Rewriter, op: OpId) -> Matched {
    rewriter.op(op).operand(0).constant().is_none().then_some(())?;
    rewriter.afford(op, |op, most| op.preorder().zip(op.operand(0).uses()).take(most).count())?;
    let view = rewriter.op(op);
    let arm_of = |operand: Use| [THEN, ELSE].into_iter().find(|&arm| is_within(operand, op, arm));
    let uses = uses_by(view.operand(0), view.preorder().skip(1), |operand| arm_of(operand).is_some());
    let with_arm = |(user, index)| Some((user, index, arm_of(Use { user: view.ir.op(user), index })?));
    let uses: Vec<_> = uses.into_iter().filter_map(with_arm).collect();
    let mut constants = [None; 2];
    for &(user, index, arm) in &uses {
        let known = *constants[arm].get_or_insert_with(|| boolean(rewriter, arm == THEN));
        rewriter.modify(user, |ir| ir.set_operand(user, index, known));
    }
    (!uses.is_empty()).then_some(())
}

/// A result that both arms take from outside becomes a select.
pub fn select_outer_values(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let is_inner = |value: Value| value.block().and_then(Block::parent_op) == Some(op);
    let pairs = yielded(op, THEN).zip(yielded(op, ELSE));
    let pairs: Vec<_> = pairs.map(|(yes, no)| ([yes.id, no.id], is_inner(yes) || is_inner(no))).collect();
    let kept = |arm: usize| -> Vec<ValueId> { pairs.iter().filter(|pair| pair.1).map(|pair| pair.0[arm]).collect() };
    pairs.iter().find(|(_, stays)| !stays)?;
    let condition = op.operand(0).id;
    let state = rewriter.build(IF).operand(condition).results(op.ir.values(&kept(THEN)).types());
    let smaller = rewriter.create_with_regions(state, id);
    let mut inner_results = rewriter.op(smaller).results().id_list().into_iter();
    rewriter.go_to(smaller);
    let result = |&([yes, no], stays): &([ValueId; 2], bool)| match stays {
        true => inner_results.next(),
        false => Some(if yes == no { yes } else { select(rewriter, condition, yes, no) }),
    };
    let results: Vec<ValueId> = pairs.iter().filter_map(result).collect();
    [THEN, ELSE].into_iter().for_each(|arm| replace_yield(rewriter, smaller, arm, &kept(arm)));
    rewriter.replace(id, &results)
}

pub fn drop_empty_else(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    op.region(ELSE).entry().filter(|_| op.results().is_empty() && does_nothing(op.region(ELSE)))?;
    let then = op.region(THEN).id;
    let copy = rewriter.create(rewriter.ir.state_of(id));
    rewriter.inline_region(then, rewriter.op(copy).region(THEN).id, None);
    rewriter.erase(id)
}

/// A result is known where both arms yield one value, or `true` and `false`.
pub fn forward_known_results(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let mut changed = false;
    for index in 0..rewriter.op(id).results().len() {
        let op = rewriter.op(id);
        let (yes, no, condition, result) =
            (yielded(op, THEN).at(index), yielded(op, ELSE).at(index), op.operand(0).id, op.result(index).id);
        let (same, dialect) = ((yes == no).then_some(yes.id), yes.defining_op().map_or("arith", Op::dialect));
        changed |= match (same, [yes, no].map(|value| value.constant().and_then(Attr::as_bool))) {
            (Some(value), _) => forward(rewriter, result, |_| value),
            (_, [Some(true), Some(false)]) => forward(rewriter, result, |_| condition),
            (_, [Some(false), Some(true)]) => forward(rewriter, result, |rewriter| {
                let ones = rewriter
                    .materialize(dialect, Attr::bool(true), Type::I1)
                    .unwrap_or_else(|| boolean(rewriter, true));
                rewriter.apply(ops::arith::XORI, &[condition, ones])
            }),
            _ => false,
        };
    }
    changed.then_some(())
}
