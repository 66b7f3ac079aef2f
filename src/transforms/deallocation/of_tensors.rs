//! `gpuir-bufferize-and-free`: bufferizes a whole program, and frees the buffers that this makes and no others.

use super::limits;
use super::manual::Manual;
use super::ownership;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::cf::{Jump, br, cond_br, switch};
use crate::ir::{Diagnostic, Ir, Op, OpId, Place, Result, Value};
use crate::rewrite::Rewriter;
use crate::spec::cases::CmpIPredicate;
use crate::spec::ops::{bufferization, cf, func, gpu, scf, tensor};
use crate::spec::prelude::*;
use crate::transforms::bufferize;
use crate::transforms::bufferize::options::{BoundaryLayout, Options};
use crate::transforms::host::map_loops::MAPPING;

pub fn run(ir: &mut Ir, module: OpId) -> Result {
    ir.op(module).preorder().try_for_each(check_reach)?;
    let releases = ir.op(module).preorder().filter(|op| op.is(bufferization::DEALLOC_TENSOR));
    releases.map(|op| op.id).collect::<Vec<_>>().into_iter().for_each(|op| ir.erase(op));
    let functions =
        ir.op(module).children().filter(|&op| op.preorder().flat_map(Op::results).any(|it| it.ty().is_tensor()));
    let switches = functions.flat_map(Op::preorder).filter(|op| op.is(cf::SWITCH));
    switches.map(|op| op.id).collect::<Vec<_>>().into_iter().for_each(|op| _ = split_switch(ir, op));
    let manual = Manual::of(ir.op(module));
    let options = Options {
        function_boundaries: true,
        boundary_layout: BoundaryLayout::Identity,
        allocs_from_loops: true,
        is_whole_program: true,
        ..Options::default()
    };
    bufferize::run(ir, module, &options)?;

    let (mut freed, mut copied) = (Vec::new(), Vec::new());
    for function in ir.op(module).children().filter(|op| op.is(func::FUNC)) {
        if function.preorder().flat_map(Op::results).any(|value| manual.leaves_open(value)) {
            limits::check_beside(function, &manual).map_err(|(op, why)| {
                Diagnostic::error(function.loc(), "the buffers of this function's tensors cannot be freed")
                    .with_note(op.loc(), why)
                    .with_help("use scf ops for loops, and copy a tensor's buffer to keep or free it")
            })?;
            freed.push(function.id);
            continue;
        }
        let returns = function.children().filter(|op| op.is(func::RETURN));
        copied.extend(returns.flat_map(|end| manual.handed_over(end).into_iter().map(move |at| (end.id, at))));
    }
    // The caller frees what it gets.
    for (end, position) in copied {
        let mut rewriter = Rewriter::new(ir, end);
        let buffer = rewriter.op(end).operand(position).id;
        let copy = rewriter.apply_as(bufferization::CLONE, &[buffer], rewriter.ty(buffer));
        rewriter.ir.set_operand(end, position, copy);
    }
    ownership::run_beside(ir, module, &freed, manual);
    Ok(())
}

/// Ownership follows only branches of two ways, so each case gets one.
fn split_switch(ir: &mut Ir, id: OpId) -> Option<()> {
    let mut rewriter = Rewriter::new(ir, id);
    let (op, loc) = (rewriter.op(id), rewriter.loc);
    let (flag, default, mut block) = (op.operand(0).id, Jump::of(op, 0), op.block()?.id);
    let cases: Vec<_> = switch::values(op).zip(1..).map(|(value, at)| (value, Jump::of(op, at))).collect();
    for (value, jump) in cases {
        let value = rewriter.arith_constant(value);
        let is_case = rewriter.cmpi(CmpIPredicate::Eq, flag, value);
        block = rewriter.block_after(block);
        rewriter.create(cond_br(loc, is_case, &[jump, Jump::to(block, &[])]));
        rewriter.set_place(Place::End(block));
    }
    rewriter.create(br(loc, &default));
    rewriter.erase(id)
}

/// Nothing moves a tensor's buffer to a kernel that the program launches itself.
fn check_reach(op: Op) -> Result {
    let is_kernel = |op: &Op| op.is(gpu::LAUNCH) || (op.is(scf::PARALLEL) && op.attr(MAPPING).is_some());
    let is_of_host = |value: Value| {
        value.ty().is_tensor()
            && value.defined_by(bufferization::TO_TENSOR).is_none()
            && op.ancestors().filter(is_kernel).last().is_some_and(|kernel| !kernel.region(0).defines(value))
    };
    if op.is(tensor::DIM) || !op.operands().any(is_of_host) {
        return Ok(());
    }
    let error = op.error("is in a kernel, but uses a tensor that lies in the host's memory");
    Err(error.with_help("compute it with a linalg op outside the kernel, or pass the kernel a buffer of the device"))
}
