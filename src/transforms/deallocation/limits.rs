//! The programs whose buffers cannot be freed automatically.

use super::manual::Manual;
use crate::ir::{Op, Result, Value};
use crate::spec::ops::{affine, bufferization, cf, func, memref};
use crate::spec::prelude::*;
use crate::spec::{EffectKind, Trait, field};
use crate::transforms::dependence::allocations::{Allocation, base, is_on_heap};
use crate::transforms::dependence::buffers::{is_buffer, is_fresh};
use crate::verify::RegionKind;

pub fn is_call(op: Op) -> bool {
    op.as_call().is_some() || op.is(func::CALL_INDIRECT)
}

/// Whether the program says that it frees what the op allocates or frees.
pub fn is_manual(op: Op) -> bool {
    op.discardable_attr("bufferization.manual_deallocation").is_some()
}

pub fn frees(op: Op) -> bool {
    op.effects().into_iter().flatten().any(|effect| effect.kind == EffectKind::Free)
}

const CYCLE: &str = "Only structured control-flow loops are supported.";
const STORED: &str = "a buffer that is stored in memory would be freed while it can still be loaded";

/// The buffer that an op stores where it may outlive its block, which only stack memory of the same block does not.
fn escaping_buffer(op: Op<'_>) -> Option<Value<'_>> {
    if !matches!(op.kind(), memref::STORE | affine::STORE) || !is_buffer(&op.operand_named(field::value)) {
        return None;
    }
    let (stored, slot) = (op.operand_named(field::value), base(op.operand_named(field::memref)));
    let is_local = slot.defining_op().is_some_and(|it| it.has(Trait::StackAllocation) && it.block() == op.block())
        && op.block().is_some_and(|block| block.successor_ids().is_empty());
    (!is_local).then_some(stored)
}

fn fault_of_use(op: Op) -> Option<&'static str> {
    // Those of the gpu dialect allocate nothing on the heap.
    let has_known_effects = op.effects().is_some() || op.has(Trait::RecursiveEffects) || op.dialect() == "gpu";
    let passes_buffers = op.operands().any(|value| is_buffer(&value));
    let is_device_buffer = |value| is_fresh(value) && value.defining_op().is_some_and(|it| it.dialect() == "gpu");
    let is_owned = |buffer| !base(buffer).defining_op().is_some_and(is_manual) && Allocation::of(buffer).may_be_new();
    Some(match () {
        () if op.is(bufferization::DEALLOC) => "No deallocation operations must be present when running this pass!",
        () if !has_known_effects && !is_call(op) => "ops with unknown memory side effects are not supported",
        () if frees(op) && passes_buffers && !is_manual(op) && op.dialect() != "gpu" => {
            "memory free side-effect on MemRef value not supported!"
        }
        () if op.is(func::RETURN) && op.operands().map(base).any(is_device_buffer) => {
            "device memory cannot be returned, since the caller would free it as the host's"
        }
        () if escaping_buffer(op).is_some_and(is_owned) => STORED,
        () => return None,
    })
}

/// Where flags of ownership cannot follow the buffers.
fn fault_of_flow(op: Op) -> Option<&'static str> {
    let holder = op.parent().filter(|_| op.has(Trait::Terminator) && op.successor_ids().is_empty());
    let passes_buffers = op.operands().any(|value| is_buffer(&value));
    let owns_buffers = || op.results().any(|it| is_buffer(&it) && (is_call(op) || (is_fresh(it) && is_on_heap(op))));
    Some(match () {
        () if op.successor_ids().len() > 1 && !op.is(cf::COND_BR) => {
            "BranchOpInterface operations with multiple successors are not supported yet"
        }
        () if !op.successor_ids().is_empty() && op.successor_range(0).is_none() => {
            "Terminators must implement either BranchOpInterface or RegionBranchTerminatorOpInterface (but not both)!"
        }
        () if passes_buffers && holder.is_some_and(|it| !it.is(func::FUNC) && !it.branches_to_regions()) => {
            "a buffer cannot be passed out of this region, since its ownership could not follow"
        }
        () if owns_buffers() && op.block().is_some_and(|block| block.terminator().is_none()) => {
            "NoTerminator trait is not supported"
        }
        () => return None,
    })
}

/// The first op of a function at which its buffers cannot be freed, and the reason.
fn first_fault<'a>(function: Op<'a>, fault: impl Fn(Op) -> Option<&'static str>) -> Result<(), (Op<'a>, &'static str)> {
    if function.preorder().flat_map(Op::regions).any(|region| !region.blocks_on_cycles().is_empty()) {
        return Err((function, CYCLE));
    }
    let mut inner = function.postorder().filter(|&op| op != function);
    inner.find_map(|op| Some((op, fault(op).or_else(|| fault_of_flow(op))?))).map_or(Ok(()), Err)
}

pub fn check(function: Op) -> Result {
    first_fault(function, fault_of_use).map_err(|(op, why)| op.plain_error(why))
}

/// The same for a function that may do as it likes with its own memrefs.
pub fn check_beside<'a>(function: Op<'a>, manual: &Manual) -> Result<(), (Op<'a>, &'static str)> {
    first_fault(function, |op| match () {
        () if frees(op) && op.operands().filter(is_buffer).any(|it| manual.may_leave_open(it)) => {
            Some("this may free the buffer of a tensor")
        }
        () => escaping_buffer(op).filter(|&it| manual.may_leave_open(it)).map(|_| STORED),
    })
}
