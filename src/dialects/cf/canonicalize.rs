//! Simplifies branches.

use rustc_hash::FxHashSet;

use super::{Jump, br, cond_br, switch};
use crate::ir::{Attr, Block, Ir, Op, OpId, Place, Type, Value, ValueId};
use crate::rewrite::{ConstantValue, Matched, Pattern, Rewriter, excess, uses_by};
use crate::spec::ops::cf::{ASSERT, BR, COND_BR, SWITCH, Switch};
use crate::spec::prelude::*;
use crate::spec::{field, ops};

/// A chain of so many blocks that only branch on is skipped as a whole, and not block by block.
const LONG_CHAIN: usize = 64;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[ASSERT], erase_true_assertion),
    Pattern::on(&[BR], merge_into_only_predecessor),
    Pattern::on(&[BR], skip_forwarding_block),
    Pattern::on(&[BR], shorten_long_chain),
    Pattern::on(&[COND_BR], follow_constant_condition),
    Pattern::on(&[COND_BR], skip_forwarding_arms),
    Pattern::on(&[COND_BR], merge_arms),
    Pattern::on(&[COND_BR], follow_earlier_decision),
    Pattern::on(&[COND_BR], propagate_condition),
    Pattern::on(&[COND_BR], avoid_unreachable_arm),
    Pattern::on(&[SWITCH], follow_only_default),
    Pattern::on(&[SWITCH], drop_cases_like_default),
    Pattern::on(&[SWITCH], follow_constant_flag),
    Pattern::on(&[SWITCH], skip_forwarding_cases),
    Pattern::on(&[SWITCH], follow_earlier_switch),
];

fn erase_true_assertion(rewriter: &mut Rewriter, op: OpId) -> Matched {
    rewriter.op(op).operand(0).constant()?.as_bool()?.then(|| rewriter.erase(op))?
}

/// Replaces a branch with an unconditional one to one of its successors.
fn always_take(rewriter: &mut Rewriter, op: OpId, successor: usize) -> Matched {
    rewriter.replace_with(op, br(rewriter.loc, &Jump::of(rewriter.op(op), successor)))
}

/// The branch that leads to a block, with the index of the successor, if there is just one.
fn only_entrance(block: Block<'_>) -> Option<(Op<'_>, usize)> {
    block.branches().next().filter(|_| block.branches().len() == 1)
}

fn only_op(block: Block<'_>) -> Option<Op<'_>> {
    block.first_op().filter(|op| op.next().is_none())
}

fn merge_into_only_predecessor(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (here, Jump { block, operands }) = (op.block()?.id, Jump::of(op, 0));
    // Only unreachable code can pass a block its own arguments from its one predecessor.
    let is_circular = block == here || op.operands().any(|operand| operand.argument_of() == Some(op.successor(0)));
    only_entrance(op.successor(0)).filter(|_| !is_circular)?;
    rewriter.afford(id, |op, most| excess(op.successor(0).ops(), op.ir.block(here).ops(), most))?;
    rewriter.erase(id);
    rewriter.inline_block(block, Place::End(here), &operands);
    Some(())
}

/// The branch of a block that does nothing but branch on.
fn forwarding_branch(block: Block<'_>) -> Option<Op<'_>> {
    let is_only_user = |branch: &Op| block.arguments().all(|argument| argument.users().all(|user| user == *branch));
    only_op(block).filter(|op| op.is(BR)).filter(is_only_user)
}

/// Those of a block and of the ones that follow it. They may form a ring.
fn forwarding_chain(block: Block<'_>) -> impl Iterator<Item = Op<'_>> {
    std::iter::successors(forwarding_branch(block), |branch| forwarding_branch(branch.successor(0)))
}

/// A jump to the block of a forwarding branch, continued by that.
fn continued(jump: &Jump, branch: Op) -> Jump {
    let is_argument = |value: Value| value.argument_of().is_some_and(|block| block.id == jump.block);
    let passed = |value: Value| if is_argument(value) { jump.operands[value.position()] } else { value.id };
    Jump { block: branch.successor(0).id, operands: branch.operands().map(passed).collect() }
}

/// Where a jump ends up, if its block does nothing but branch on.
fn forwarded(ir: &Ir, jump: &Jump) -> Option<Jump> {
    let block = ir.block(jump.block);
    let branch = forwarding_branch(block).filter(|_| forwarding_chain(block).nth(LONG_CHAIN).is_none())?;
    let mut seen = FxHashSet::default();
    let chain = std::iter::successors(Some(block), |block| Some(block.last_op().filter(|op| op.is(BR))?.successor(0)));
    chain.take(LONG_CHAIN).all(|block| seen.insert(block.id)).then(|| continued(jump, branch))
}

/// Lets each block of the chain branch to its end.
fn shorten_long_chain(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (start, mut seen) = (rewriter.op(id).successor(0), FxHashSet::default());
    forwarding_chain(start).nth(LONG_CHAIN)?;
    let chain: Vec<OpId> =
        forwarding_chain(start).map(|it| seen.insert(it.id).then_some(it.id)).collect::<Option<_>>()?;
    for &branch in chain.iter().rev().skip(1) {
        rewriter.go_to(branch);
        let jump = continued(&Jump::of(rewriter.op(branch), 0), rewriter.op(branch).successor(0).last_op()?);
        rewriter.replace_with(branch, br(rewriter.loc, &jump));
    }
    Some(())
}

/// Each of a branch's jumps, past any block that only forwards it. `None` if there is no such block.
fn forwarded_jumps(op: Op) -> Option<Vec<Jump>> {
    let mut changed = false;
    let jumps = (0..op.successor_ids().len()).map(|successor| Jump::of(op, successor));
    let jumps = jumps.map(|jump| forwarded(op.ir, &jump).inspect(|_| changed = true).unwrap_or(jump)).collect();
    changed.then_some(jumps)
}

fn skip_forwarding_block(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let jumps = forwarded_jumps(rewriter.op(op))?;
    rewriter.replace_with(op, br(rewriter.loc, &jumps[0]))
}

fn follow_constant_condition(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let condition = rewriter.op(op).operand(0).constant()?.as_bool()?;
    always_take(rewriter, op, usize::from(!condition))
}

fn skip_forwarding_arms(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let branch = cond_br(rewriter.loc, op.operand(0).id, &forwarded_jumps(op)?.try_into().ok()?);
    let weights = op.attr(field::branch_weights).filter(|_| !op.ints(field::branch_weights).is_empty());
    rewriter.replace_with(id, branch.attr(field::branch_weights, weights))
}

/// Both arms go to one block. Operands that differ are selected, if nothing else leads there.
fn merge_arms(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (condition, yes, no) = (op.operand(0).id, Jump::of(op, 0), Jump::of(op, 1));
    if yes.block != no.block || (yes != no && op.successor(0).branches().len() > 2) {
        return None;
    }
    let select = |(&yes, &no): (&ValueId, &ValueId)| match yes == no {
        true => yes,
        false => rewriter.apply_as(ops::arith::SELECT, &[condition, yes, no], rewriter.ty(yes)),
    };
    let operands = yes.operands.iter().zip(&no.operands).map(select).collect();
    rewriter.replace_with(id, br(rewriter.loc, &Jump { block: yes.block, operands }))
}

/// The only branch to an op's block, if it is of the same kind and decides on the same value.
fn earlier_decision(op: Op<'_>) -> Option<(Op<'_>, usize)> {
    only_entrance(op.block()?).filter(|(earlier, _)| earlier.is(op.kind()) && earlier.operand(0) == op.operand(0))
}

fn follow_earlier_decision(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (_, arm) = earlier_decision(rewriter.op(op))?;
    always_take(rewriter, op, arm)
}

/// In a block that only one arm leads to, the condition is known.
fn propagate_condition(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (condition, mut changed) = (rewriter.op(id).operand(0).id, None);
    for arm in 0..2 {
        let block = rewriter.op(id).successor(arm);
        let inside = |_| uses_by(rewriter.value(condition), block.ops(), |operand| operand.user.block() == Some(block));
        if let Some(uses) = only_entrance(block).map(inside).filter(|uses| !uses.is_empty()) {
            let known = rewriter.materialize("arith", Attr::bool(arm == 0), Type::I1)?;
            uses.into_iter().for_each(|(user, index)| rewriter.modify(user, |ir| ir.set_operand(user, index, known)));
            changed = Some(());
        }
    }
    changed
}

fn avoid_unreachable_arm(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let is_dead_end = |block| only_op(block).is_some_and(|op| op.is(ops::ub::UNREACHABLE));
    let arm = rewriter.op(op).successors().position(is_dead_end)?;
    always_take(rewriter, op, 1 - arm)
}

fn follow_only_default(rewriter: &mut Rewriter, op: OpId) -> Matched {
    (rewriter.op(op).successor_ids().len() == 1).then(|| always_take(rewriter, op, 0))?
}

fn replace_switch(rewriter: &mut Rewriter, op: OpId, default: &Jump, cases: &[(Attr, Jump)]) -> Matched {
    let flag = rewriter.op(op).operand(0);
    rewriter.replace_with(op, switch(rewriter.loc, flag.id, flag.ty(), default, cases))
}

fn drop_cases(rewriter: &mut Rewriter, id: OpId, is_dropped: impl Fn(Attr, &Jump) -> bool) -> Matched {
    let op = rewriter.op(id);
    let cases = switch::values(op).zip(1..).map(|(value, successor)| (value, Jump::of(op, successor)));
    let kept: Vec<_> = cases.filter(|(value, jump)| !is_dropped(*value, jump)).collect();
    let (default, count) = (Jump::of(op, 0), op.successor_ids().len() - 1);
    (kept.len() < count).then(|| replace_switch(rewriter, id, &default, &kept))?
}

fn drop_cases_like_default(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let default = Jump::of(rewriter.op(op), 0);
    drop_cases(rewriter, op, |_, jump| *jump == default)
}

fn follow_value(rewriter: &mut Rewriter, op: OpId, flag: Attr) -> Matched {
    let case = switch::values(rewriter.op(op)).position(|value| value.as_big_int() == flag.as_big_int());
    always_take(rewriter, op, case.map_or(0, |case| case + 1))
}

fn follow_constant_flag(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let flag = rewriter.op(op).operand(0).constant().filter(|flag| flag.as_big_int().is_some())?;
    follow_value(rewriter, op, flag)
}

fn skip_forwarding_cases(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let mut jumps = forwarded_jumps(rewriter.op(op))?.into_iter();
    let (default, cases) = (jumps.next()?, switch::values(rewriter.op(op)).zip(jumps).collect::<Vec<_>>());
    replace_switch(rewriter, op, &default, &cases)
}

/// After a case of a switch on the same flag its value is known, and after the default, which values it has not.
fn follow_earlier_switch(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (earlier, successor) = earlier_decision(rewriter.op(op))?;
    let values = Switch(earlier).case_values()?.as_dense()?;
    match successor.checked_sub(1) {
        Some(case) => follow_value(rewriter, op, values.get(case)),
        None => {
            let excluded: FxHashSet<Attr> = values.values().collect();
            drop_cases(rewriter, op, |value, _| excluded.contains(&value))
        }
    }
}
