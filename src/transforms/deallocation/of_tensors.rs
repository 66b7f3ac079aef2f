//! `gpuir-bufferize-and-free`: bufferizes a whole program, and frees the buffers that this makes and no others.

use super::limits;
use super::manual::Manual;
use super::ownership;
use crate::ir::{Diagnostic, Ir, OpId, Op, Result};
use crate::rewrite::Rewriter;
use crate::spec::ops::{bufferization, func};
use crate::spec::prelude::*;
use crate::transforms::bufferize;
use crate::transforms::bufferize::options::{BoundaryLayout, Options};

pub fn run(ir: &mut Ir, module: OpId, warnings: &mut Vec<Diagnostic>) -> Result {
    let releases = ir.op(module).preorder().filter(|op| op.is(bufferization::DEALLOC_TENSOR));
    releases.map(|op| op.id).collect::<Vec<_>>().into_iter().for_each(|op| ir.erase(op));
    let manual = Manual::of(ir.op(module));
    let options = Options {
        function_boundaries: true,
        boundary_layout: BoundaryLayout::Identity,
        allocs_from_loops: true,
        keeps_public_arguments: true,
        ..Options::default()
    };
    bufferize::run(ir, module, &options)?;

    let (mut freed, mut copied) = (Vec::new(), Vec::new());
    for function in ir.op(module).children().filter(|op| op.is(func::FUNC)) {
        if function.preorder().flat_map(Op::results).any(|value| manual.leaves_open(value)) {
            match limits::check_beside(function, &manual) {
                Ok(()) => {
                    freed.push(function.id);
                    continue;
                }
                Err((op, why)) => warnings.push(
                    function.plain_error("the buffers of this function's tensors are not freed").with_note(op.loc(), why).into_warning(),
                ),
            }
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
