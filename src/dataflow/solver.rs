//! The forward solver. It visits the earliest op whose inputs have changed, until no fact changes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::CallGraph;
use super::choices;
use crate::ir::{Attr, Block, BlockId, Op, OpId, Region, Value, ValueId, Values};
use crate::spec::Trait;
use crate::spec::prelude::*;

pub trait Analysis {
    /// What holds whenever the value is defined.
    type Fact: Clone + PartialEq;

    /// What holds of any value.
    fn unknown(&self, value: Value) -> Self::Fact;

    /// What holds of a value that may be either.
    fn join(&self, first: &Self::Fact, second: &Self::Fact) -> Self::Fact;

    /// Of a result, or a region's argument, that is not passed on from elsewhere. All of the op's operands have facts.
    fn infer(&mut self, op: Op, value: Value, facts: &Facts<Self::Fact>) -> Option<Self::Fact>;

    /// The value's constant, by which ways that are never taken are left out.
    fn constant(&self, value: Value, fact: &Self::Fact) -> Option<Attr>;

    /// Whether to give up on a result whose fact has changed again, so that loops end soon.
    fn widens(&self, _: Value) -> bool {
        false
    }
}

pub struct Facts<F> {
    by_value: Vec<Option<F>>,
    reached: FxHashSet<BlockId>,
}

impl<F> Facts<F> {
    /// `None` for a value that is never defined, or is newer than the analysis.
    pub fn of(&self, value: ValueId) -> Option<&F> {
        self.by_value.get(value.index())?.as_ref()
    }

    pub fn set(&mut self, value: ValueId, fact: F) {
        self.by_value.resize_with(self.by_value.len().max(value.index() + 1), || None);
        self.by_value[value.index()] = Some(fact);
    }

    pub fn is_reached(&self, block: Block) -> bool {
        self.reached.contains(&block.id)
    }

    /// Of all that is inside `root`.
    pub fn solve<A: Analysis<Fact = F>>(root: Op, calls: &CallGraph, analysis: &mut A) -> Facts<F>
    where
        F: Clone + PartialEq,
    {
        let order = root.preorder().enumerate().map(|(position, op)| (op.id, position)).collect();
        let facts = Facts { by_value: Vec::new(), reached: FxHashSet::default() };
        let (pending, queued, links, linked, changes) = Default::default();
        let mut solver = Solver { root, calls, analysis, facts, order, pending, queued, links, linked, changes };
        root.regions().for_each(|region| solver.enter_from_anywhere(region));
        while let Some(Reverse((_, op))) = solver.pending.pop() {
            solver.queued.remove(&op);
            solver.visit(root.ir.op(op));
        }
        solver.facts
    }
}

/// Bounds the work for a recursion or a cycle that nothing else widens.
const MOST_CHANGES: u8 = 32;

struct Solver<'s, A: Analysis> {
    root: Op<'s>,
    calls: &'s CallGraph,
    analysis: &'s mut A,
    facts: Facts<A::Fact>,
    order: FxHashMap<OpId, usize>,
    pending: BinaryHeap<Reverse<(usize, OpId)>>,
    queued: FxHashSet<OpId>,
    /// The values that each becomes, along the ways found so far.
    links: FxHashMap<ValueId, Vec<ValueId>>,
    linked: FxHashSet<[ValueId; 2]>,
    changes: FxHashMap<ValueId, u8>,
}

impl<A: Analysis> Solver<'_, A> {
    fn schedule(&mut self, op: Op) {
        if op.block().is_some_and(|block| self.facts.is_reached(block)) && self.queued.insert(op.id) {
            self.pending.extend(self.order.get(&op.id).map(|&position| Reverse((position, op.id))));
        }
    }

    fn reach(&mut self, block: Block) {
        if self.facts.reached.insert(block.id) {
            block.ops().for_each(|op| self.schedule(op));
        }
    }

    fn enter_from_anywhere(&mut self, region: Region) {
        region.entry().into_iter().for_each(|entry| self.reach(entry));
        self.give_up(region.arguments());
    }

    fn give_up(&mut self, values: Values) {
        values.for_each(|value| self.merge(value.id, self.analysis.unknown(value)));
    }

    fn merge(&mut self, value: ValueId, fact: A::Fact) {
        let mut pending = vec![(value, fact)];
        while let Some((id, mut fact)) = pending.pop() {
            let value = self.root.ir.value(id);
            if let Some(old) = self.facts.of(id) {
                fact = self.analysis.join(old, &fact);
                if fact == *old {
                    continue;
                }
                let changes = self.changes.entry(id).or_default();
                *changes = changes.saturating_add(1);
                if *changes > MOST_CHANGES && value.defining_op().is_some() || self.analysis.widens(value) {
                    fact = self.analysis.unknown(value);
                }
            }
            pending.extend(self.links.get(&id).into_iter().flatten().map(|&next| (next, fact.clone())));
            self.facts.set(id, fact);
            // What a terminator only passes on goes along the links.
            let decides =
                |index: usize, user: Op| !user.has(Trait::Terminator) || index == 0 && choices::has_selector(user);
            value.uses().filter(|it| decides(it.index, it.user)).for_each(|it| self.schedule(it.user));
        }
    }

    fn link(&mut self, from: Values, to: Values) {
        if from.len() != to.len() {
            return self.give_up(to);
        }
        for (from, to) in from.zip(to) {
            if from.ty() != to.ty() {
                self.merge(to.id, self.analysis.unknown(to));
            } else if self.linked.insert([from.id, to.id]) {
                self.links.entry(from.id).or_default().push(to.id);
                self.facts.of(from.id).cloned().into_iter().for_each(|fact| self.merge(to.id, fact));
            }
        }
    }

    fn visit(&mut self, op: Op) {
        let mut selector = None;
        if choices::has_selector(op) {
            let Some(fact) = self.facts.of(op.operand(0).id) else { return };
            selector = self.analysis.constant(op.operand(0), fact);
        }
        let chosen = selector.and_then(|selector| choices::chosen(op, selector));
        let is_taken = |way: usize| chosen.is_none_or(|chosen| chosen == way);
        for (way, block) in op.successors().enumerate().filter(|&(way, _)| is_taken(way)) {
            self.reach(block);
            self.link(op.successor_operands(way), block.arguments());
        }
        if op.has(Trait::Terminator) && op.successor_ids().is_empty() {
            op.parent().into_iter().for_each(|holder| self.leave(holder, op, selector));
        }
        if let Some((callee, call)) = self.calls.callee(op).zip(op.as_call()) {
            callee.body().into_iter().for_each(|entry| self.reach(entry));
            self.link(call.arguments, callee.region(0).arguments());
            for exit in super::calls::exits(callee) {
                exit.block().filter(|&it| self.facts.is_reached(it)).inspect(|_| self.give_back(exit, op));
            }
        } else if op.has(Trait::Function) {
            op.regions().filter(|_| !self.calls.has_only_known_callers(op)).for_each(|it| self.enter_from_anywhere(it));
        } else {
            let flows = op.flows();
            for region in op.regions().filter(|region| is_taken(region.position())) {
                if flows.iter().all(|flow| flow.region != Some(region)) {
                    region.entry().into_iter().for_each(|entry| self.reach(entry));
                }
            }
            self.leave(op, op, selector);
            let passed: FxHashSet<_> = flows.iter().flat_map(|flow| flow.to.ids()).collect();
            self.infer(op, |value| !passed.contains(&value.id));
        }
    }

    fn give_back(&mut self, exit: Op, call: Op) {
        if exit.has(Trait::ReturnLike) {
            self.link(exit.operands(), call.results())
        } else {
            self.give_up(call.results())
        }
    }

    /// Follows the ways from an op into its regions, or from one of its terminators.
    fn leave(&mut self, holder: Op, sender: Op, selector: Option<Attr>) {
        for call in self.calls.callers(holder).filter(|_| sender != holder) {
            call.block().filter(|&it| self.facts.is_reached(it)).inspect(|_| self.give_back(sender, call));
        }
        for flow in holder.flows() {
            if flow.sender == sender && choices::may_flow(holder, sender, flow.region, selector) {
                flow.region.and_then(Region::entry).into_iter().for_each(|entry| self.reach(entry));
                self.link(flow.from, flow.to);
            }
        }
    }

    fn infer(&mut self, op: Op, is_own: impl Fn(&Value) -> bool) {
        for operand in op.operands() {
            if self.facts.of(operand.id).is_none() {
                // Nothing orders a graph region, so its values may never get a fact.
                let is_outside = operand.defining_op().is_some_and(|it| it == op || !self.order.contains_key(&it.id));
                let is_ordered = operand
                    .region()
                    .and_then(Region::parent_op)
                    .is_some_and(|it| it.def().is_registered() && !it.has(Trait::GraphRegion));
                if is_ordered && !is_outside {
                    return;
                }
                self.merge(operand.id, self.analysis.unknown(operand));
            }
        }
        for value in op.regions().flat_map(Region::arguments).chain(op.results()).filter(is_own) {
            let fact = self.analysis.infer(op, value, &self.facts).unwrap_or_else(|| self.analysis.unknown(value));
            self.merge(value.id, fact);
        }
    }
}
