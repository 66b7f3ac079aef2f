//! `gpu-launch-sink-index-computations`: repeats cheap computations inside a launch, so that they are not arguments.

use rustc_hash::FxHashSet;

use super::{captured_values, ops_of_kind};
use crate::ir::{Ir, Mapping, Op, OpId, Place, Value, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::prelude::*;
use crate::spec::{Trait, ops};

/// The ops to repeat, each after those that it needs.
struct Plan {
    captured: FxHashSet<ValueId>,
    order: Vec<OpId>,
    /// Whether each op that was looked at can be repeated without capturing more.
    verdicts: rustc_hash::FxHashMap<OpId, bool>,
}

impl Plan {
    fn consider(&mut self, op: Op) -> bool {
        if let Some(&verdict) = self.verdicts.get(&op.id) {
            return verdict;
        }
        self.verdicts.insert(op.id, false);
        let is_cheap =
            op.has(Trait::Constant) || [ops::memref::DIM, ops::arith::SELECT, ops::arith::CMPI].contains(&op.kind());
        let mut is_at_hand = |value: Value| {
            value.defining_op().is_some_and(|source| self.consider(source)) || self.captured.contains(&value.id)
        };
        let verdict = is_cheap && op.operands().all(&mut is_at_hand);
        self.order.extend(verdict.then_some(op.id));
        self.verdicts.insert(op.id, verdict);
        verdict
    }
}

pub fn run(ir: &mut Ir, root: OpId) {
    for launch in ops_of_kind(ir, root, ops::gpu::LAUNCH) {
        let body = ir.op(launch).region(0);
        let Some(entry) = body.entry().map(|entry| entry.id) else { continue };
        let captured = captured_values(body);
        let mut plan =
            Plan { captured: captured.iter().copied().collect(), order: Vec::new(), verdicts: Default::default() };
        captured.iter().filter_map(|&value| ir.value(value).defining_op()).for_each(|op| _ = plan.consider(op));

        let (mut rewriter, mut mapping) = (Rewriter::new(ir, launch), Mapping::default());
        rewriter.set_place(Place::Start(entry));
        plan.order.into_iter().for_each(|op| _ = rewriter.clone_op(op, &mut mapping));
        // Not by the lists of uses, which hold those of every other launch too.
        let inner = ir.op(launch).preorder().skip(1);
        let uses = inner.flat_map(|op| op.operands().enumerate().map(move |(index, value)| (op.id, index, value.id)));
        let changes: Vec<_> =
            uses.filter_map(|(op, index, old)| Some((op, index, *mapping.values.get(&old)?))).collect();
        changes.into_iter().for_each(|(op, index, new)| ir.set_operand(op, index, new));
    }
}
