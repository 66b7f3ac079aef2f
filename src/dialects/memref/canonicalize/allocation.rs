//! Patterns of allocations and of their scopes.

use super::replace_through_cast;
use crate::dialects::common::mixed::{self, Mixed};
use crate::dialects::common::strided::Strided;
use crate::ir::{Mapping, Op, OpId, Place, Use};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::memref::*;
use crate::spec::prelude::*;
use crate::spec::{Trait, field};

/// Moves the constant sizes of an allocation or a `memref.view` into its type.
pub fn state_constant_sizes(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (ty, given) = (op.result(0).ty(), op.group(if op.is(VIEW) { field::sizes } else { field::dynamicSizes }));
    let fold = |size: Mixed| size.constant(op.ir).filter(|&size| size >= 0).map_or(size, Mixed::Static);
    let sizes: Vec<_> = mixed::merge(ty.dims(), given).into_iter().map(fold).collect();
    let dynamic = Some(mixed::values(&sizes)).filter(|dynamic| dynamic.len() < given.len())?;
    let state = rewriter.build(op.kind()).result(ty.with_shape_and_layout(&mixed::stored(&sizes), ty.layout()));
    let state = match op.kind() {
        VIEW => state.operands(&op.operands().ids()[..2]).group(&dynamic),
        _ => state
            .group(&dynamic)
            .group(op.group(field::symbolOperands).ids())
            .attr(field::alignment, op.attr(field::alignment)),
    };
    replace_through_cast(rewriter, id, state)
}

/// Memory that is only stored to and freed need not exist.
pub fn erase_unread(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let memory = rewriter.op(id).result(0);
    let is_idle = |operand: Use| operand.user.is(DEALLOC) || (operand.user.is(STORE) && operand.index == 1);
    let users: Vec<_> = memory.uses().all(is_idle).then(|| memory.users().map(|user| user.id).collect())?;
    users.into_iter().chain([id]).try_for_each(|op| rewriter.erase(op))
}

fn is_scope(op: Op) -> bool {
    op.has(Trait::AllocationScope)
}

fn allocates_on_stack(op: Op) -> bool {
    op.def().data("automatic_allocation").is_some()
}

/// Whether the op may allocate memory that the scope around it frees.
fn may_allocate_on_stack(op: Op) -> bool {
    let by_itself = !op.has(Trait::RecursiveEffects) && (op.effects().is_none() || allocates_on_stack(op));
    by_itself || (!is_scope(op) && op.children().any(may_allocate_on_stack))
}

/// Whether only the terminator of its region follows, so that its memory would live no longer outside it.
fn ends_its_region(op: Op) -> bool {
    let terminator = op.block().and_then(|block| block.terminator());
    terminator.is_some() && terminator == op.next() && op.parent_region().is_some_and(|region| region.has_one_block())
}

pub fn inline_scope(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    if op.children().any(may_allocate_on_stack) && !(is_scope(op.parent()?) && ends_its_region(op)) {
        return None;
    }
    let (body, terminator) = (op.body()?.id, op.body()?.last_op()?);
    let (terminator, results) = (terminator.id, terminator.operands().id_list());
    rewriter.inline_block(body, Place::Before(id), &[]);
    rewriter.replace(id, &results);
    rewriter.erase(terminator)
}

/// Moves stack allocations out to the next allocation scope, where that does not make them live longer.
pub fn hoist_out_of_scope(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    op.ancestors().find(|&outer| is_scope(outer))?;
    let between: Vec<_> = std::iter::once(op).chain(op.ancestors().take_while(|&outer| !is_scope(outer))).collect();
    let [.., inner, outermost] = between[..] else { return None };
    let region = inner.parent_region().filter(|_| between.iter().copied().all(ends_its_region))?;
    let can_move =
        |alloca: &Op| allocates_on_stack(*alloca) && !alloca.operands().any(|operand| region.defines(operand));
    let movable: Vec<_> = op.postorder().filter(can_move).map(|alloca| alloca.id).collect();
    movable.first()?;
    rewriter.set_place(Place::Before(outermost.id));
    movable.into_iter().try_for_each(|alloca| {
        let copy = rewriter.clone_op(alloca, &mut Mapping::default());
        rewriter.replace(alloca, &rewriter.op(copy).results().id_list())
    })
}
