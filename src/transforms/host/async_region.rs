//! `gpu-async-region`: queues each GPU op behind the one before, and waits only where the host could notice.

use crate::dialects::gpu::{is_async, token_type};
use crate::ir::{Attr, Block, BlockId, Ir, OpId, Result, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::ops::gpu;
use crate::spec::prelude::*;
use crate::spec::{Trait, field};

/// Each block after those inside it.
fn inner_first(block: Block, order: &mut Vec<BlockId>) {
    let nested = block.ops().flat_map(|op| op.regions()).flat_map(|region| region.blocks());
    nested.for_each(|inner| inner_first(inner, order));
    order.push(block.id);
}

pub fn run(ir: &mut Ir, function: OpId) -> Result {
    let mut blocks = Vec::new();
    ir.op(function).regions().flat_map(|region| region.blocks()).for_each(|block| inner_first(block, &mut blocks));
    let rewriter = &mut Rewriter::new(ir, function);
    for block in blocks {
        let mut token = None;
        for op in rewriter.ir.block(block).ops().map(|op| op.id).collect::<Vec<_>>() {
            rewriter.go_to(op);
            let view = rewriter.op(op);
            if view.is(gpu::LAUNCH) {
                return Err(view.error("replace with gpu.launch_func first"));
            } else if view.is(gpu::WAIT) {
                token.inspect(|&token| add_dependency(rewriter.ir, op, token));
                token = gpu::Wait(rewriter.op(op)).async_token().map(|token| token.id);
            } else if is_async(view) {
                token = Some(enqueue(rewriter, op, token));
            } else if let Some(pending) =
                token.take_if(|_| view.def().might_have(Trait::Terminator) || !view.is_effect_free())
            {
                rewriter.create(rewriter.build(gpu::WAIT).operand(pending));
            }
        }
    }
    Ok(())
}

fn add_dependency(ir: &mut Ir, op: OpId, token: ValueId) {
    let dependencies = ir.op(op).group(field::asyncDependencies).ids();
    if !dependencies.contains(&token) {
        ir.set_group(op, field::asyncDependencies, &[&[token], dependencies].concat());
    }
}

/// Returns the op's own token, which it is given if it has none.
fn enqueue(rewriter: &mut Rewriter, op: OpId, previous: Option<ValueId>) -> ValueId {
    let previous = previous.unwrap_or_else(|| rewriter.apply_as(gpu::WAIT, &[], token_type()));
    add_dependency(rewriter.ir, op, previous);
    if let Some(token) = rewriter.op(op).optional(field::asyncToken) {
        return token.id;
    }
    let count = rewriter.op(op).results().len();
    let mut state = rewriter.ir.state_of(op).result(token_type());
    if let Some(slot) = state.def().result_segments {
        state.properties[slot] = Some(Attr::i32_array(&[count as i64, 1]));
    }
    let queued = rewriter.create(state);
    let results = rewriter.op(queued).results().id_list();
    rewriter.replace(op, &results[..count]);
    results[count]
}
