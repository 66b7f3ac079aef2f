//! Inlines regions that are known to run once, and drops those that never run.

use super::replace_with_region;
use crate::dialects::cf::{Jump, br};
use crate::dialects::scf::loops::{Trips, trips};
use crate::dialects::scf::{block_of, terminator_of};
use crate::ir::{OpId, Place, ValueId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::ops::scf::{ExecuteRegion, For, IndexSwitch};
use crate::spec::prelude::*;
use crate::spec::{Trait, ops};

pub fn inline_only_block(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let can_inline =
        op.region(0).has_one_block() && terminator_of(op, 0).is(ops::scf::YIELD) && !ExecuteRegion(op).no_inline();
    can_inline.then(|| replace_with_region(rewriter, id, 0, &[]))?
}

pub fn inline_blocks(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let takes_blocks =
        op.parent().is_some_and(|parent| parent.has(Trait::Function) || parent.is(ops::scf::EXECUTE_REGION));
    (takes_blocks && !ExecuteRegion(op).no_inline()).then(|| expand_execute_region(rewriter, id))?
}

/// Replaces an `scf.execute_region` with its blocks, and its yields with branches to what follows it.
pub fn expand_execute_region(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (here, outer, inner, entry) = (op.block()?.id, op.parent_region()?.id, op.region(0).id, block_of(op, 0).id);
    let yields: Vec<OpId> = op.children().filter(|inner| inner.is(ops::scf::YIELD)).map(|inner| inner.id).collect();
    let (types, loc) = (op.results().type_list(), op.loc());
    let rest = rewriter.split_block(Place::Before(id));
    rewriter.set_place(Place::End(here));
    rewriter.create(br(loc, &Jump::to(entry, &[])));
    for last in yields {
        rewriter.go_to(last);
        rewriter.replace_with(last, br(rewriter.loc, &Jump::to(rest, rewriter.op(last).operands().ids())));
    }
    rewriter.inline_region(inner, outer, Some(rest));
    let results: Vec<ValueId> = types.into_iter().map(|ty| rewriter.ir.add_argument(rest, ty, loc)).collect();
    rewriter.replace(id, &results)
}

/// Also removes a loop that surely runs and only yields values from outside.
pub fn unroll_trivial_loop(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (inits, last) = (For(op).init_args().id_list(), terminator_of(op, 0));
    match trips(op.ir, [0, 1, 2].map(|index| op.operand(index).id.into()), For(op).unsigned_cmp())? {
        Trips::Zero => rewriter.replace(id, &inits),
        Trips::One => replace_with_region(rewriter, id, 0, &[&[op.operand(0).id], &inits[..]].concat()),
        Trips::Several if last.previous().is_none() && last.operands().all(|value| value.block() != last.block()) => {
            rewriter.replace(id, &last.operands().id_list())
        }
        Trips::Several => None,
    }
}

pub fn inline_taken_arm(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let arm = usize::from(!rewriter.op(op).operand(0).constant()?.as_bool()?);
    if rewriter.op(op).region(arm).is_empty() {
        rewriter.erase(op)
    } else {
        replace_with_region(rewriter, op, arm, &[])
    }
}

pub fn inline_constant_case(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let value = rewriter.op(op).operand(0).constant_int()?;
    let case = IndexSwitch(rewriter.op(op)).cases().iter().position(|&case| case == value);
    replace_with_region(rewriter, op, case.map_or(0, |case| case + 1), &[])
}
