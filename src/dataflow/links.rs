//! The operands that ops only pass on: to blocks, regions, results, callees and callers.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::calls::CallGraph;
use super::choices::may_flow;
use crate::ir::{Op, OpId, ValueId, Values};
use crate::spec::Trait;
use crate::spec::prelude::*;

/// For an op and the position of an operand, the values that the operand becomes.
#[derive(Default)]
pub struct Links(FxHashMap<(OpId, usize), SmallVec<[ValueId; 2]>>);

impl Links {
    pub fn new(root: Op, calls: &CallGraph) -> Links {
        let mut links = Links::default();
        for op in root.preorder() {
            for (way, block) in op.successors().enumerate() {
                let passed = op.successor_range(way).filter(|range| range.len() == block.arguments().len());
                passed.inspect(|range| links.add(op, range.start, block.arguments()));
            }
            for flow in op.flows().into_iter().filter(|flow| flow.from.len() == flow.to.len()) {
                if may_flow(op, flow.sender, flow.region, None) {
                    links.add(flow.sender, flow.first_operand, flow.to);
                }
            }
            if let Some((callee, call)) = calls.callee(op).zip(op.as_call()) {
                let position =
                    op.operands().ids().windows(call.arguments.len().max(1)).position(|it| it == call.arguments.ids());
                links.add(op, position.unwrap_or(0), callee.region(0).arguments());
            }
            let Some(function) = op.parent().filter(|it| op.has(Trait::ReturnLike) && it.has(Trait::Function)) else {
                continue;
            };
            if calls.has_only_known_callers(function) {
                (0..op.operands().len()).for_each(|position| _ = links.0.entry((op.id, position)).or_default());
            }
            calls.callers(function).for_each(|call| links.add(op, 0, call.results()));
        }
        links
    }

    fn add(&mut self, op: Op, first: usize, targets: Values) {
        targets
            .zip(first..)
            .for_each(|(target, position)| self.0.entry((op.id, position)).or_default().push(target.id));
    }

    /// `None` for an operand that the op uses itself.
    pub fn targets(&self, op: Op, position: usize) -> Option<&[ValueId]> {
        self.0.get(&(op.id, position)).map(|targets| &targets[..])
    }
}
