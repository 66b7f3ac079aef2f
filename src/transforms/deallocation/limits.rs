//! The programs whose buffers cannot be freed automatically.

use rustc_hash::FxHashSet;

use crate::ir::{Op, Region, Result};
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

fn has_cycle(region: Region) -> bool {
    let mut finished = FxHashSet::default();
    !region.is_empty()
        && region.postorder_blocks().into_iter().any(|block| {
            block.successor_ids().iter().any(|next| !finished.contains(next)) || !finished.insert(block.id)
        })
}

/// A buffer is freed at the end of its block, which only stack memory of the same block is sure not to outlive.
fn stores_owned_buffer(op: Op) -> bool {
    if !matches!(op.kind(), memref::STORE | affine::STORE) || !is_buffer(&op.operand_named(field::value)) {
        return false;
    }
    let (stored, slot) = (op.operand_named(field::value), base(op.operand_named(field::memref)));
    let is_local = slot.defining_op().is_some_and(|it| it.has(Trait::StackAllocation) && it.block() == op.block())
        && op.block().is_some_and(|block| block.successor_ids().is_empty());
    !is_local && !base(stored).defining_op().is_some_and(is_manual) && Allocation::of(stored).may_be_new()
}

fn fault(op: Op) -> Option<&'static str> {
    // Those of the gpu dialect allocate nothing on the heap.
    let has_known_effects = op.effects().is_some() || op.has(Trait::RecursiveEffects) || op.dialect() == "gpu";
    let holder = op.parent().filter(|_| op.has(Trait::Terminator) && op.successor_ids().is_empty());
    let passes_buffers = op.operands().any(|value| is_buffer(&value));
    let is_device_buffer = |value| is_fresh(value) && value.defining_op().is_some_and(|it| it.dialect() == "gpu");
    let owns_buffers = || op.results().any(|it| is_buffer(&it) && (is_call(op) || (is_fresh(it) && is_on_heap(op))));
    Some(match () {
        () if op.is(bufferization::DEALLOC) => "No deallocation operations must be present when running this pass!",
        () if !has_known_effects && !is_call(op) => "ops with unknown memory side effects are not supported",
        () if frees(op) && passes_buffers && !is_manual(op) && op.dialect() != "gpu" => {
            "memory free side-effect on MemRef value not supported!"
        }
        () if op.successor_ids().len() > 1 && !op.is(cf::COND_BR) => {
            "BranchOpInterface operations with multiple successors are not supported yet"
        }
        () if !op.successor_ids().is_empty() && op.successor_range(0).is_none() => {
            "Terminators must implement either BranchOpInterface or RegionBranchTerminatorOpInterface (but not both)!"
        }
        () if passes_buffers && holder.is_some_and(|it| !it.is(func::FUNC) && !it.branches_to_regions()) => {
            "a buffer cannot be passed out of this region, since its ownership could not follow"
        }
        () if op.is(func::RETURN) && op.operands().map(base).any(is_device_buffer) => {
            "device memory cannot be returned, since the caller would free it as the host's"
        }
        () if stores_owned_buffer(op) => {
            "a buffer that is stored in memory would be freed while it can still be loaded"
        }
        () if owns_buffers() && op.block().is_some_and(|block| block.terminator().is_none()) => {
            "NoTerminator trait is not supported"
        }
        () => return None,
    })
}

pub fn check(function: Op) -> Result {
    if function.preorder().flat_map(Op::regions).any(has_cycle) {
        return Err(function.plain_error("Only structured control-flow loops are supported."));
    }
    let first = function.postorder().filter(|&op| op != function).find_map(|op| Some(op.plain_error(fault(op)?)));
    first.map_or(Ok(()), Err)
}
