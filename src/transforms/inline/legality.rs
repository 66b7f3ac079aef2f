//! Which calls may be inlined.

use super::llvm;
use crate::dialects::common::control::Repetition;
use crate::ir::Op;
use crate::rewrite::ConstantValue;
use crate::spec::prelude::*;
use crate::spec::{Trait, field, ops};

pub fn allows(call: Op, callee: Op) -> bool {
    let (Some(parent), Some(entry)) = (call.parent(), callee.body()) else { return false };
    let dialect = |op: Op| op.ir.settings.dialects.dialect(op.dialect());
    let host = dialect(parent).filter(|host| host.hosts_inlining || host.hosts_if.is_some());
    let (Some(site), Some(host)) = (call.as_call(), host) else { return false };
    let can_branch = parent.kind() == callee.kind() || !parent.def().might_have(Trait::SingleBlock);
    let can_move = |op: Op| {
        !op.has(Trait::StaysInFunction)
            && dialect(op).is_some_and(|own| own.moves_if.map_or(own.is_movable, |test| test(op, call)))
    };
    call.dialect() == callee.dialect()
        && !call.has(Trait::Terminator)
        && (!callee.is(ops::llvm::FUNC) || llvm::allows(callee))
        && !call.flag(field::no_inline)
        && !callee.flag(field::no_inline)
        && !callee.contains(call)
        && entry.arguments().types().eq(site.arguments.types())
        && callee.children().filter(|&op| is_return(op)).all(|last| last.operands().types().eq(call.results().types()))
        && (can_branch || is_straight(callee))
        && host.hosts_if.is_none_or(|can_host| callee.children().all(|op| can_host(op, call)))
        && callee.preorder().skip(1).all(can_move)
        && !(leaves_stack_memory(callee) && call.may_repeat())
}

/// Whether only the function's return frees some of its stack memory. The entry block of an `llvm.func` is seen to.
fn leaves_stack_memory(function: Op) -> bool {
    let is_freed_at_return = |op: Op| op.ancestors().find(|outer| outer.has(Trait::AllocationScope)) == Some(function);
    function.preorder().any(|op| match op.kind() {
        ops::llvm::ALLOCA if function.is(ops::llvm::FUNC) => {
            op.block() != function.body() && op.operand(0).constant().is_some()
        }
        ops::llvm::ALLOCA => true,
        _ => op.has(Trait::StackAllocation) && is_freed_at_return(op),
    })
}

/// Of an op directly in a function.
pub fn is_return(op: Op) -> bool {
    op.has(Trait::ReturnLike) && op.has(Trait::Terminator)
}

/// Whether a function is one block that ends by returning.
pub fn is_straight(function: Op) -> bool {
    function.region(0).has_one_block() && function.body().and_then(|body| body.last_op()).is_some_and(is_return)
}
