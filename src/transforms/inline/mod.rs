//! Inlining. Callees come before their callers, and each function is simplified before its calls are looked at.

mod aliasing;
mod graph;
mod legality;
mod llvm;
mod splice;

use rustc_hash::FxHashSet;

use crate::ir::{Block, Ir, Op, OpId, Region, Result};
use crate::spec::Trait;
use crate::spec::prelude::*;
use graph::{CallGraph, Node};

pub struct Inliner<'a> {
    /// How often a cycle of functions is simplified and has its calls inlined, at most.
    pub max_iterations: u32,
    /// How large a callee may be, in percent of its caller. `u32::MAX` for any size.
    pub threshold: u32,
    pub simplify: &'a mut dyn FnMut(&mut Ir, OpId) -> Result,
}

struct Call {
    op: OpId,
    caller: Node,
    callee: Node,
    /// The call, among those being worked on, whose inlining brought this one.
    origin: Option<usize>,
}

impl Inliner<'_> {
    pub fn run(&mut self, ir: &mut Ir, root: OpId) -> Result {
        if !ir.op(root).has(Trait::SymbolTable) {
            return Err(ir
                .op(root)
                .error(" was scheduled to run under the inliner, but does not define a symbol table"));
        }
        let mut graph = CallGraph::new(ir.op(root));
        let mut dead = FxHashSet::default();
        for mut cycle in graph.cycles() {
            for _ in 0..self.max_iterations.max(1) {
                cycle.retain(|node| !dead.contains(node));
                for &node in &cycle {
                    let function = &graph.functions[node];
                    if !function.has_children {
                        (self.simplify)(ir, function.op)?;
                        graph.recount(ir.op(function.op), node);
                    }
                }
                if !self.inline_calls(ir, &mut graph, &cycle, &mut dead) {
                    break;
                }
            }
        }
        dead.into_iter().for_each(|node| ir.erase(graph.functions[node].op));
        Ok(())
    }

    /// Whether any call was inlined.
    fn inline_calls(&self, ir: &mut Ir, graph: &mut CallGraph, cycle: &[Node], dead: &mut FxHashSet<Node>) -> bool {
        let mut calls = Vec::new();
        for &caller in cycle {
            match graph.functions[caller].uses {
                Some(0) => _ = dead.insert(caller),
                _ => {
                    let found = calls_in(ir.op(graph.functions[caller].op).region(0));
                    add_calls(&mut calls, ir, graph, &found, caller, None);
                }
            }
        }
        let (mut index, mut inlined_any) = (0, false);
        while let Some(&Call { op, caller, callee, origin }) = calls.get(index) {
            let mut origins = std::iter::successors(origin, |&origin| calls[origin].origin);
            let is_recursive = origins.any(|origin| calls[origin].callee == callee)
                || graph.functions[callee].edges.iter().any(|&node| node == callee || node == caller);
            let [source, target] = [caller, callee].map(|node| ir.op(graph.functions[node].op));
            if !dead.contains(&caller)
                && !is_recursive
                && self.pays(source, target)
                && legality::allows(ir.op(op), target)
            {
                let (function, is_last_use) = (target.id, graph.functions[callee].uses == Some(1));
                let references: Vec<Node> = target.children().flat_map(|inner| graph.referenced_in(inner)).collect();
                graph.add_references(caller, &references);
                graph.referenced_in(ir.op(op)).into_iter().for_each(|node| graph.remove_reference(caller, node));
                if is_last_use {
                    graph.forget_references(callee);
                    dead.insert(callee);
                }
                let found = splice::inline_call(ir, op, function, is_last_use);
                add_calls(&mut calls, ir, graph, &found, caller, Some(index));
                inlined_any = true;
            }
            index += 1;
        }
        inlined_any
    }

    fn pays(&self, caller: Op, callee: Op) -> bool {
        let size = |function: Op| function.preorder().count() as u64 - 1;
        match self.threshold {
            0 => false,
            u32::MAX => true,
            percent => (size(callee) * 100).checked_div(size(caller)).is_none_or(|ratio| ratio <= percent.into()),
        }
    }
}

fn add_calls(calls: &mut Vec<Call>, ir: &Ir, graph: &mut CallGraph, ops: &[OpId], caller: Node, origin: Option<usize>) {
    calls.extend(ops.iter().filter_map(|&op| Some(Call { op, caller, callee: graph.callee(ir.op(op))?, origin })));
}

/// The calls in a body, outside any nested function. The order is MLIR's, and decides that of hoisted allocations.
fn calls_in(body: Region) -> Vec<OpId> {
    let (mut calls, mut pending): (_, Vec<Block>) = (Vec::new(), body.blocks().collect());
    while let Some(block) = pending.pop() {
        for op in block.ops().filter(|op| !op.has(Trait::Function)) {
            calls.extend(op.as_call().map(|_| op.id));
            pending.extend(op.regions().flat_map(Region::blocks));
        }
    }
    calls
}
