//! Simplifies structured control flow. The rows for one op are tried in MLIR's order.

mod carried;
mod conditional;
mod once;
mod parallel;
mod tensors;
mod while_loop;

pub use conditional::{fold_if, unnegate};
pub use once::expand_execute_region;

use super::terminator_of;
use crate::dialects::arith::build::BuildArith;
use crate::ir::{Attr, OpId, Place, Value, ValueId};
use crate::rewrite::{ConstantValue, Matched, Pattern, Rewriter};
use crate::spec::ops;
use crate::spec::ops::scf::{EXECUTE_REGION, FOR, FORALL, IF, INDEX_SWITCH, PARALLEL, WHILE};

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[EXECUTE_REGION], once::inline_only_block),
    Pattern::on(&[EXECUTE_REGION], once::inline_blocks),
    Pattern::on(&[FOR], once::unroll_trivial_loop),
    Pattern::on(&[FOR], tensors::carry_before_cast),
    Pattern::on(&[INDEX_SWITCH], once::inline_constant_case),
    Pattern::on(&[IF], conditional::join_with_previous),
    Pattern::on(&[IF], conditional::join_with_nested),
    Pattern::on(&[IF], conditional::propagate_condition),
    Pattern::on(&[IF], conditional::select_outer_values),
    Pattern::on(&[IF], conditional::drop_empty_else),
    Pattern::on(&[IF], once::inline_taken_arm),
    Pattern::on(&[IF], conditional::forward_known_results),
    Pattern::on(&[WHILE], while_loop::assume_condition),
    Pattern::on(&[WHILE], while_loop::assume_comparison),
    Pattern::on(&[WHILE], while_loop::align_forwarded_arguments),
    Pattern::on(&[WHILE], while_loop::sink_conditional),
    Pattern::on(&[EXECUTE_REGION, FOR, IF, INDEX_SWITCH, WHILE], carried::forward_only_source),
    Pattern::on(&[EXECUTE_REGION, FOR, IF, INDEX_SWITCH, WHILE], carried::merge_duplicates),
    Pattern::on(&[EXECUTE_REGION, FOR, IF, INDEX_SWITCH, WHILE], carried::drop_unused),
    Pattern::on(&[PARALLEL], parallel::drop_trivial_dimensions),
    Pattern::on(&[PARALLEL], parallel::merge_nested),
    Pattern::on(&[FORALL], tensors::share_before_cast),
    Pattern::on(&[FORALL], parallel::fold_forall_bounds),
    Pattern::on(&[FORALL], parallel::drop_unchanged_outputs),
    Pattern::on(&[FORALL], parallel::drop_trivial_forall_dimensions),
    Pattern::on(&[FORALL], parallel::fix_single_threads),
];

fn boolean(rewriter: &mut Rewriter, value: bool) -> ValueId {
    rewriter.arith_constant(Attr::bool(value))
}

/// The `x` of `x xor true`.
fn negated(value: Value<'_>) -> Option<Value<'_>> {
    let xor = value.defined_by(ops::arith::XORI)?;
    xor.operand(1).constant()?.as_bool()?.then(|| xor.operand(0))
}

/// Replaces an op with the ops of one of its regions, and its results with what that yields.
fn replace_with_region(rewriter: &mut Rewriter, op: OpId, region: usize, arguments: &[ValueId]) -> Matched {
    let terminator = terminator_of(rewriter.op(op), region);
    let (block, terminator) = (terminator.block()?.id, terminator.id);
    rewriter.inline_block(block, Place::Before(op), arguments);
    rewriter.replace(op, &rewriter.op(terminator).operands().id_list());
    rewriter.erase(terminator)
}

/// Replaces an op with one that lacks some results, which must be unused.
fn drop_results(rewriter: &mut Rewriter, op: OpId, is_dropped: impl Fn(ValueId) -> bool) -> Matched {
    let kept: Vec<ValueId> =
        rewriter.op(op).results().ids().iter().copied().filter(|&result| !is_dropped(result)).collect();
    let mut state = rewriter.ir.state_of(op);
    state.result_types = rewriter.ir.values(&kept).types().collect();
    let new = rewriter.create_with_regions(state, op);
    kept.into_iter().zip(rewriter.op(new).results().id_list()).for_each(|(old, new)| rewriter.replace_uses(old, new));
    rewriter.erase(op)
}

/// Gives a value's uses another value, and says whether there were any.
fn forward(rewriter: &mut Rewriter, old: ValueId, new: impl FnOnce(&mut Rewriter) -> ValueId) -> bool {
    let is_used = !rewriter.value(old).is_unused();
    if is_used {
        let new = new(rewriter);
        rewriter.replace_uses(old, new);
    }
    is_used
}
