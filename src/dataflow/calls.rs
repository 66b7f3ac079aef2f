//! Which calls go to which functions, and which functions may be called from elsewhere.

use rustc_hash::{FxHashMap, FxHashSet};

use super::references::references_of;
use crate::ir::{Op, OpId};
use crate::spec::Trait;
use crate::spec::prelude::*;
use crate::verify::{SymbolTables, Symbolic};

#[derive(Default)]
pub struct CallGraph {
    callees: FxHashMap<OpId, OpId>,
    callers: FxHashMap<OpId, Vec<OpId>>,
    /// The functions all of whose callers are known.
    closed: FxHashSet<OpId>,
}

/// The ops that leave a function or a region with values.
pub fn exits<'a>(holder: Op<'a>) -> impl Iterator<Item = Op<'a>> {
    let lasts = holder.regions().flat_map(|region| region.blocks()).filter_map(|block| block.terminator());
    lasts.filter(|last| last.successor_ids().is_empty())
}

impl CallGraph {
    pub fn new(root: Op) -> CallGraph {
        let (mut graph, mut symbols, mut escaped) = (CallGraph::default(), SymbolTables::default(), Vec::new());
        for op in root.preorder().skip(1) {
            if op.has(Trait::Function) && op.body().is_some() && op.visibility() == "private" {
                graph.closed.insert(op.id);
            }
            let mut callee = op.as_call().and_then(|call| call.callee);
            references_of(op, &mut |reference| {
                let Some(target) = symbols.lookup(op, reference).filter(|it| it.has(Trait::Function)) else { return };
                let fits = |arguments: usize| target.body().is_some_and(|entry| entry.arguments().len() == arguments);
                let is_called = callee.take_if(|callee| *callee == reference).is_some();
                if is_called && root.contains(target) && op.as_call().is_some_and(|call| fits(call.arguments.len())) {
                    graph.callees.insert(op.id, target.id);
                    graph.callers.entry(target.id).or_default().push(op.id);
                } else {
                    escaped.push(target.id);
                }
            });
        }
        escaped.iter().for_each(|function| _ = graph.closed.remove(function));
        graph
    }

    /// A function with a body.
    pub fn callee<'a>(&self, call: Op<'a>) -> Option<Op<'a>> {
        Some(call.ir.op(*self.callees.get(&call.id)?))
    }

    pub fn callers<'a>(&self, function: Op<'a>) -> impl Iterator<Item = Op<'a>> {
        self.callers.get(&function.id).into_iter().flatten().map(move |&call| function.ir.op(call))
    }

    pub fn has_only_known_callers(&self, function: Op) -> bool {
        self.closed.contains(&function.id)
    }
}
