//! `scf-forall-to-parallel` and `scf-forall-to-for`.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::scf::loops::{dimensions, parallel};
use crate::dialects::scf::{block_of, terminator_of};
use crate::ir::{Ir, OpId, Place, Result, Type};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::ops::scf;
use crate::spec::prelude::*;

pub fn to_parallel(ir: &mut Ir, root: OpId) -> Result {
    convert(ir, root, "scf.parallel", make_parallel)
}

pub fn to_for(ir: &mut Ir, root: OpId) -> Result {
    convert(ir, root, "scf.for", make_nest)
}

/// `make` takes the body of a loop that has lost its terminator.
fn convert(ir: &mut Ir, root: OpId, target: &str, make: fn(&mut Rewriter, OpId)) -> Result {
    let loops: Vec<_> = ir.op(root).postorder().filter(|op| op.is(scf::FORALL)).map(|op| op.id).collect();
    if let Some(op) = loops.iter().map(|&id| ir.op(id)).find(|op| !op.results().is_empty()) {
        return Err(op.plain_error(format!("only fully bufferized scf.forall ops can be lowered to {target}")));
    }
    for id in loops {
        let rewriter = &mut Rewriter::new(ir, id);
        rewriter.erase(terminator_of(rewriter.op(id), 0).id);
        make(rewriter, id);
        rewriter.erase(id);
    }
    Ok(())
}

fn make_parallel(rewriter: &mut Rewriter, id: OpId) {
    let op = rewriter.op(id);
    let (dimensions, body, mapping) = (dimensions(op), block_of(op, 0).id, op.attr(field::mapping));
    if dimensions.is_empty() {
        return make_nest(rewriter, id);
    }
    let state = parallel(rewriter, &dimensions, &[]);
    let new = rewriter.create(state.attr(field::mapping, mapping));
    rewriter.move_block(body, rewriter.op(new).region(0).id, None);
    rewriter.set_place(Place::End(body));
    rewriter.create(rewriter.build(scf::REDUCE));
}

fn make_nest(rewriter: &mut Rewriter, id: OpId) {
    let (dimensions, body) = (dimensions(rewriter.op(id)), block_of(rewriter.op(id), 0).id);
    let parts =
        [0, 1, 2].map(|part| dimensions.iter().map(|it| rewriter.index_value(it.bounds[part])).collect::<Vec<_>>());
    let mut counters = Vec::new();
    for level in 0..dimensions.len() {
        let new = rewriter.create(rewriter.build(scf::FOR).operands(&parts.each_ref().map(|part| part[level])));
        let block = rewriter.create_block(rewriter.op(new).region(0).id, None, &[Type::INDEX]);
        counters.push(rewriter.ir.block(block).argument(0).id);
        let end = rewriter.create(rewriter.build(scf::YIELD));
        rewriter.set_place(Place::Before(end));
    }
    rewriter.inline_block(body, rewriter.place(), &counters);
}
