//! Patterns of the loops that carry or share tensors.

use crate::dialects::memref::Slice;
use crate::dialects::scf::{block_of, is_combining, terminator_of};
use crate::dialects::tensor::casts::{cast_to, precise_source, retype, updated_operand};
use crate::ir::{OpId, Place, Value, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::tensor::{CAST, INSERT_SLICE};
use crate::spec::prelude::*;

/// The source of a cast that forgets at least one size.
fn more_precise_source(value: Value<'_>) -> Option<Value<'_>> {
    precise_source(value).filter(|source| source.ty() != value.ty())
}

/// Whether a value is sure to have the sizes of `origin`, by following updates and casts back to it.
fn has_sizes_of(mut value: Value, origin: Value) -> bool {
    while let Some(op) = value.defining_op() {
        let Some(position) = updated_operand(value).or(op.is(CAST).then_some(0)) else { return false };
        value = op.operand(position);
        // Ops in a graph region may form a cycle.
        if value.defining_op().is_some_and(|maker| maker.block() == op.block() && !maker.is_before(op)) {
            return false;
        }
    }
    value == origin
}

/// A loop carries a tensor in the type that it had before a cast, if each trip keeps its sizes or the result is cast
/// back to that type.
pub fn carry_before_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (body, last) = (block_of(op, 0), terminator_of(op, 0));
    let (position, source) = op.group(field::initArgs).enumerate().find_map(|(position, init)| {
        let (source, result) = (more_precise_source(init)?, op.result(position));
        let is_cast_back = result.users().all(|user| user.is(CAST) && user.result(0).ty() == source.ty());
        let keeps_sizes = || is_cast_back || has_sizes_of(last.operand(position), body.argument(position + 1));
        (result.has_one_use() && keeps_sizes()).then_some((position, source))
    })?;
    let (argument, result) = (body.argument(position + 1).id, op.result(position).id);
    let (operand, ty, source) = (op.group_range(field::initArgs).start + position, source.ty(), source.id);
    let (body, last) = (body.id, last.id);
    rewriter.modify(id, |ir| ir.set_operand(id, operand, source));
    retype(rewriter, argument, ty, Place::Start(body));
    let yielded = rewriter.op(last).operand(position).id;
    let yielded = rewriter.at(Place::Before(last), |rewriter| cast_to(rewriter, yielded, ty));
    rewriter.modify(last, |ir| ir.set_operand(last, position, yielded));
    retype(rewriter, result, ty, Place::After(id));
    Some(())
}

/// The same for a shared output. Its updates must keep naming the block's argument itself.
pub fn share_before_cast(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (body, outputs) = (block_of(op, 0), op.group(field::outputs));
    let arguments = body.arguments().slice(body.arguments().len() - outputs.len()..);
    let (position, source, updates) =
        outputs.zip(arguments).enumerate().find_map(|(position, (output, argument))| {
            let source = more_precise_source(output)?;
            let updates = argument.uses().filter(|operand| is_combining(operand.user) && operand.index == 1);
            let fit = updates.clone().all(|operand| Slice::of(operand.user).fits(source.ty()));
            fit.then(|| (position, source, updates.map(|operand| operand.user.id).collect::<Vec<_>>()))
        })?;
    let (argument, result, body) = (arguments.at(position).id, op.result(position).id, body.id);
    let (operand, ty, source) = (op.group_range(field::outputs).start + position, source.ty(), source.id);
    rewriter.modify(id, |ir| ir.set_operand(id, operand, source));
    retype(rewriter, argument, ty, Place::Start(body));
    updates.into_iter().for_each(|update| rewriter.modify(update, |ir| ir.set_operand(update, 1, argument)));
    retype(rewriter, result, ty, Place::After(id));
    Some(())
}

/// Replaces a forall of one thread with its body, and its updates with plain insertions.
pub fn inline_only_thread(rewriter: &mut Rewriter, id: OpId, starts: &[ValueId]) -> Matched {
    let op = rewriter.op(id);
    let (body, last, mut results) = (block_of(op, 0).id, terminator_of(op, 0), op.group(field::outputs).id_list());
    let updates: Vec<_> =
        last.children().map(|update| (update.id, update.operand(1).position() - starts.len())).collect();
    let last = last.id;
    rewriter.inline_block(body, Place::Before(id), &[starts, &results].concat());
    for (update, output) in updates {
        let (update, dest) = (rewriter.op(update), results[output]);
        let state = Slice::of(update).add_to(rewriter.build(INSERT_SLICE).operands(&[update.operand(0).id, dest]));
        results[output] = rewriter.emit(state.result(rewriter.ty(dest)));
    }
    rewriter.erase(last);
    rewriter.replace(id, &results)
}
