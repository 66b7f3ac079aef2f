//! `gpu-offload-linalg`: the host's structured ops on buffers become launches, and their data moves to the device and
//! back. So does a `memref.copy` of what is on the device.

mod kernel;
mod mirrors;

use rustc_hash::{FxHashMap, FxHashSet};

use super::captured_values;
use super::reach::{Program, is_memory};
use crate::dialects::linalg::Structured;
use crate::dialects::linalg::build::{Access, Nest};
use crate::ir::{AffineMap, BlockId, Ir, Op, OpId, Result, Value};
use crate::rewrite::Rewriter;
use crate::spec::Trait;
use crate::spec::cases::LoopKind;
use crate::spec::ops::{func, gpu, memref, scf};
use crate::spec::prelude::*;
use mirrors::{Mirrors, Need};

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    let program = Program::new(ir.op(root));
    let on_device = program.called_from(ir.op(root).preorder().filter(|&op| may_be_kernel(op)));
    let functions = ir.op(root).children().filter(|op| op.is(func::FUNC) && !on_device.contains(&op.id));
    let (mut chosen, mut blocks) = (FxHashMap::default(), Vec::new());
    for op in functions.flat_map(Op::preorder) {
        let choice = match Structured::of(op) {
            Some(op) => choose(&program, op)?.map(|needs| Choice { needs, is_firm: true }),
            None => choose_copy(&program, op),
        };
        if let Some(choice) = choice {
            blocks.extend(op.block().filter(|_| choice.is_firm).map(|block| block.id));
            chosen.insert(op.id, choice);
        }
    }
    let mut done = FxHashSet::default();
    blocks.into_iter().filter(|&block| done.insert(block)).for_each(|block| offload(ir, block, &chosen));
    Ok(())
}

struct Choice {
    needs: Vec<Need>,
    /// Otherwise the op runs on the device only if the latest contents of an operand are there.
    is_firm: bool,
}

fn may_be_kernel(op: Op) -> bool {
    matches!(op.kind(), gpu::LAUNCH | scf::PARALLEL)
}

/// What an op needs on the device, if it is to run there.
fn choose<'a>(program: &Program<'a>, op: Structured<'a>) -> Result<Option<Vec<Need>>> {
    if op.0.ancestors().any(may_be_kernel) || op.0.operands().any(|operand| operand.ty().is_tensor()) {
        return Ok(None);
    }
    let captured = captured_values(op.0.region(0)).into_iter().map(|value| op.0.ir.value(value));
    let (maps, written) = (op.maps(), op.inputs().len()..op.0.operands().len());
    let (mut needs, mut has_device_memory, mut can_move) = (Vec::new(), false, is_self_contained(op.0));
    for (position, value) in op.0.operands().chain(captured).enumerate().filter(|&(_, value)| is_memory(value)) {
        let (reach, writes) = (program.reach(value, op.0), written.contains(&position));
        has_device_memory |= reach.may_be_device_only;
        can_move &= value.ty().is_memref() && !(reach.may_be_device_only && reach.may_be_host_only);
        let reads = !writes || op.reads(position) || !maps[position].is_permutation();
        needs.push(Need { memref: value.id, reads, writes, is_on_host: reach.may_be_host_only });
    }
    match kernel::spread_loops(op).filter(|_| can_move) {
        // One thread of the device is slower than the host.
        Some(spread) => Ok((has_device_memory || !spread.is_empty()).then_some(needs)),
        None if has_device_memory => {
            let error = op.0.error("uses memory that only the device can reach, but cannot become a kernel");
            Err(error.with_help("copy its buffers to the host, or put it in a gpu.launch"))
        }
        None => Ok(None),
    }
}

fn choose_copy<'a>(program: &Program<'a>, op: Op<'a>) -> Option<Choice> {
    if !op.is(memref::COPY) || op.ancestors().any(may_be_kernel) {
        return None;
    }
    let (mut needs, mut is_firm) = (Vec::new(), false);
    for (value, writes) in op.operands().zip([false, true]) {
        let reach = program.reach(value, op);
        (value.ty().is_memref() && !(reach.may_be_device_only && reach.may_be_host_only)).then_some(())?;
        is_firm |= reach.may_be_device_only;
        needs.push(Need { memref: value.id, reads: !writes, writes, is_on_host: reach.may_be_host_only });
    }
    Some(Choice { needs, is_firm })
}

/// Replaces a `memref.copy` with the same as a structured op.
fn structured_copy(rewriter: &mut Rewriter, copy: OpId) -> OpId {
    let (op, rank) = (rewriter.op(copy), rewriter.op(copy).operand(0).ty().rank());
    let [inputs, inits] = [0, 1].map(|at| vec![Access { value: op.operand(at).id, map: AffineMap::identity(rank) }]);
    let nest = Nest { inputs, inits, loops: vec![LoopKind::Parallel; rank] };
    let new = nest.create(rewriter, |_, elements| vec![elements[0]]);
    rewriter.go_to(new);
    rewriter.erase(copy);
    new
}

/// Whether the body does nothing but compute and look up elements, so that any copy of a buffer serves it.
fn is_self_contained(op: Op) -> bool {
    let has_memory = |inner: Op| inner.operands().any(|operand: Value| is_memory(operand));
    op.preorder().skip(1).all(|inner| {
        let only_computes = inner.has(Trait::RecursiveEffects) || inner.is_effect_free();
        matches!(inner.kind(), memref::LOAD | memref::DIM) || (only_computes && !has_memory(inner))
    })
}

fn offload(ir: &mut Ir, block: BlockId, chosen: &FxHashMap<OpId, Choice>) {
    let (mut mirrors, ops) = (Mirrors::new(), ir.block(block).ops().map(|op| op.id).collect::<Vec<_>>());
    for op in ops {
        let rewriter = &mut Rewriter::new(ir, op);
        let is_there = |need: &Need| mirrors.is_newer(rewriter.value(need.memref));
        match chosen.get(&op).filter(|choice| choice.is_firm || choice.needs.iter().any(is_there)) {
            Some(Choice { needs, .. }) => {
                let op = if rewriter.op(op).is(memref::COPY) { structured_copy(rewriter, op) } else { op };
                mirrors.lend(rewriter, needs, |rewriter, on_device| kernel::launch(rewriter, op, on_device));
                rewriter.erase(op);
            }
            None => mirrors.make_way(rewriter, op),
        }
    }
}
