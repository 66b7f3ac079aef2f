//! Which calls may be inlined.

use super::llvm;
use crate::dialects::affine::{mapped, scope::Scope};
use crate::ir::{Op, Value};
use crate::spec::{Trait, ops};

/// The dialects whose ops can stand in any function. Those of affine depend on where they come to stand.
const MOVABLE: [&str; 14] =
    ["amdgpu", "arith", "cf", "func", "gpu", "index", "llvm", "math", "memref", "nvvm", "rocdl", "scf", "ub", "vector"];

/// The dialects whose regions take any inlined code.
const HOSTS: [&str; 4] = ["func", "llvm", "memref", "scf"];

pub fn allows(call: Op, callee: Op) -> bool {
    let (Some(parent), Some(entry)) = (call.parent(), callee.body()) else { return false };
    let is_allowed = match (call.kind(), callee.kind()) {
        (ops::func::CALL, ops::func::FUNC) => true,
        (ops::llvm::CALL, ops::llvm::FUNC) => llvm::allows(callee),
        _ => false,
    };
    let can_branch = parent.kind() == callee.kind() || !parent.def().might_have(Trait::SingleBlock);
    let is_affine_body = matches!(parent.kind(), ops::affine::FOR | ops::affine::PARALLEL | ops::affine::IF);
    let can_move = |op: Op| match op.dialect() {
        "affine" => is_affine_body || parent.has(Trait::AffineScope),
        dialect => MOVABLE.contains(&dialect) && !matches!(op.kind(), ops::llvm::INTR_VASTART | ops::llvm::BLOCKTAG),
    };
    is_allowed
        && !call.flag("no_inline")
        && !callee.flag("no_inline")
        && !callee.contains(call)
        && entry.arguments().types().eq(call.group(argument_group(call)).types())
        && (can_branch || is_straight(callee))
        && (HOSTS.contains(&parent.dialect()) || is_affine_body && callee.children().all(|op| stays_affine(op, call)))
        && callee.preorder().skip(1).all(can_move)
        && !(leaves_stack_memory(callee) && call.may_repeat())
}

/// Whether only the function's return frees some of its stack memory. The entry block of an `llvm.func` is seen to.
fn leaves_stack_memory(function: Op) -> bool {
    let is_freed_at_return = |op: Op| op.ancestors().find(|outer| outer.has(Trait::AllocationScope)) == Some(function);
    function.preorder().any(|op| match op.kind() {
        ops::memref::ALLOCA => is_freed_at_return(op),
        ops::llvm::ALLOCA if function.is(ops::llvm::FUNC) => {
            op.block() != function.body() && op.operand(0).constant().is_some()
        }
        kind => kind == ops::llvm::ALLOCA,
    })
}

pub fn argument_group(call: Op) -> &'static str {
    if call.is(ops::llvm::CALL) { "callee_operands" } else { "operands" }
}

pub fn is_return(op: Op) -> bool {
    matches!(op.kind(), ops::func::RETURN | ops::llvm::RETURN)
}

/// Whether a function is one block that ends by returning.
pub fn is_straight(function: Op) -> bool {
    function.region(0).has_one_block() && function.body().and_then(|body| body.last_op()).is_some_and(is_return)
}

/// Whether an op from the top level of a function is fit for the body of the affine op around `call`.
fn stays_affine(op: Op, call: Op) -> bool {
    use ops::affine::{APPLY, LOAD, STORE, VECTOR_LOAD, VECTOR_STORE};
    if op.effects().is_some_and(|effects| effects.is_empty()) {
        return true;
    }
    if !matches!(op.kind(), APPLY | LOAD | STORE | VECTOR_LOAD | VECTOR_STORE) {
        return false;
    }
    let (subscripts, scope) = (mapped(op), Scope::around(call));
    let stays_valid = |(position, value): (usize, Value)| match value.defining_op() {
        Some(source) => source.has(Trait::Constant) || source.is(ops::memref::DIM),
        None => {
            let argument = call.group(argument_group(call)).at(value.position());
            if position < subscripts.map.dims { scope.admits_dim(argument) } else { scope.admits_symbol(argument) }
        }
    };
    subscripts.operands.enumerate().all(stays_valid)
}
