//! The gpu dialect's folds and canonicalization patterns.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed;
use crate::ir::{Attr, Block, DYNAMIC, Op, OpId, Place, Value, ValueId};
use crate::rewrite::{ConstantValue, Fold, Folded, Folder, Matched, Pattern, Rewriter};
use crate::spec::ops::{gpu, memref};
use crate::spec::prelude::*;
use crate::spec::{Effect, EffectKind, field};

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[memref::DIM], dim_of_alloc),
    Pattern::on(&[gpu::BARRIER], erase_if_repeated),
    Pattern::on(&[gpu::LAUNCH], zero_only_ids),
    Pattern::on(&[gpu::MEMCPY], erase_unread_copy),
    Pattern::on(&[gpu::WAIT], drop_ready_tokens),
    Pattern::on(&[gpu::WAIT], erase_needless_wait),
];

/// Every thread runs the entry block of a launch.
pub fn fold_reduction(folder: &mut Folder) -> Folded {
    let op = folder.op();
    if op.is(gpu::SUBGROUP_REDUCE) && gpu::SubgroupReduce(op).cluster_size() == Some(1) {
        return Some(op.operand(0).into());
    }
    if op.flag(field::uniform) || !op.parent()?.is(gpu::LAUNCH) || !op.block().is_some_and(Block::is_entry) {
        return None;
    }
    folder.ir.set_attr(folder.id, field::uniform, Attr::UNIT);
    Some(Fold::InPlace)
}

/// A broadcast value is already the same in every lane.
pub fn fold_broadcast(folder: &mut Folder) -> Folded {
    let source = folder.op().operand(0);
    source.defined_by(gpu::SUBGROUP_BROADCAST).map(|_| source.into())
}

fn dim_of_alloc(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (buffer, index) = (rewriter.op(op).operand(0), rewriter.op(op).operand(1).constant_int()?);
    let (&size, outer) = buffer.ty().dims().get(..=usize::try_from(index).ok()?)?.split_last()?;
    let sizes = buffer.defined_by(gpu::ALLOC).filter(|_| size == DYNAMIC)?.group(field::dynamicSizes);
    rewriter.replace(op, &[sizes.get(mixed::dynamic_count(outer))?.id])
}

/// For a barrier: the next op does the same.
pub fn erase_if_repeated(rewriter: &mut Rewriter, op: OpId) -> Matched {
    rewriter.op(op).next().filter(|next| next.is(rewriter.op(op).kind()))?;
    rewriter.erase(op)
}

/// Along an axis of size one, the id is zero.
fn zero_only_ids(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let (launch, body) = (rewriter.op(op), rewriter.op(op).body()?);
    let sizes = super::launch::grid_size(launch).chain(super::launch::block_size(launch));
    let only = body.arguments().zip(sizes).filter(|(id, size)| size.constant_int() == Some(1) && !id.is_unused());
    let ids: Vec<ValueId> = only.map(|(id, _)| id.id).collect();
    ids.first()?;
    let zero = rewriter.at(Place::Start(body.id), |rewriter| rewriter.index_constant(0));
    ids.into_iter().for_each(|id| rewriter.replace_uses(id, zero));
    Some(())
}

/// Whether the op does this to the buffer, and nothing else to it.
fn only_does(op: Op, kind: EffectKind, buffer: Value) -> bool {
    let effects = op.effects().unwrap_or_default();
    let mut on_buffer = effects.iter().filter(|effect| effect.value == Some(buffer.id)).peekable();
    on_buffer.peek().is_some() && on_buffer.all(|effect: &Effect| effect.kind == kind)
}

fn erase_unread_copy(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let copy = rewriter.op(op);
    let (buffer, dependencies) = (gpu::Memcpy(copy).dst(), gpu::Memcpy(copy).async_dependencies().id_list());
    let is_unread = only_does(buffer.defining_op()?, EffectKind::Allocate, buffer)
        && buffer.users().all(|user| user == copy || only_does(user, EffectKind::Free, buffer));
    (is_unread && dependencies.len() == copy.results().len()).then(|| rewriter.replace(op, &dependencies))?
}

/// The token of a wait for nothing is ready at once.
fn drop_ready_tokens(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let tokens = rewriter.op(op).operands();
    let is_ready = |token: &Value| token.defined_by(gpu::WAIT).is_some_and(|wait| wait.operands().is_empty());
    let pending: Vec<ValueId> = tokens.filter(|token| !is_ready(token)).map(|token| token.id).collect();
    (pending.len() < tokens.len()).then(|| rewriter.modify(op, |ir| ir.set_operands(op, &pending)))
}

fn erase_needless_wait(rewriter: &mut Rewriter, op: OpId) -> Matched {
    let wait = rewriter.op(op);
    match (&wait.operands().id_list()[..], wait.results().first()) {
        ([], None) => rewriter.erase(op),
        (&[only], Some(_)) => rewriter.replace(op, &[only]),
        (_, Some(token)) if token.is_unused() => rewriter.erase(op),
        _ => None,
    }
}
