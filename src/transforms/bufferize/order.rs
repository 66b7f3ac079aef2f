//! Numbers ops along one line of time, so that "may run between" becomes a range of numbers.
//!
//! An op comes after the ops inside it, and a block after every block that leads to it other than round a cycle.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, BlockId, Op, OpId, Region, RegionId, Value};
use crate::spec::Trait;
use crate::spec::bufferize::Role;
use crate::spec::prelude::*;
use crate::verify::RegionKind;

pub type Time = u32;
pub type Span = RangeInclusive<Time>;

#[derive(Clone, Copy, PartialEq)]
enum Runs {
    Once,
    InTurn,
    InParallel,
}

/// Of a body about which nothing is declared, the worst is assumed.
fn runs(op: Op) -> Runs {
    let clause = op.def().bufferize;
    match clause.and_then(|clause| clause.shares) {
        Some(has_several_threads) if has_several_threads(op) => Runs::InParallel,
        Some(_) => Runs::Once,
        None if op.branches_to_regions() && op.is_loop() => Runs::InTurn,
        None if op.branches_to_regions() || op.has(Trait::Isolated) => Runs::Once,
        None if clause.is_some_and(|clause| clause.role == Role::Selects) => Runs::Once,
        None => Runs::InParallel,
    }
}

/// Each block before those that it leads to, other than round a cycle. Those that nothing reaches come last.
pub fn blocks_in_order(region: Region<'_>) -> Vec<Block<'_>> {
    if region.has_one_block() {
        return region.blocks().collect();
    }
    let mut blocks = region.postorder_blocks();
    blocks.reverse();
    let reached: FxHashSet<_> = blocks.iter().map(|block| block.id).collect();
    blocks.extend(region.blocks().filter(|block| !reached.contains(&block.id)));
    blocks
}

struct BlockTimes {
    span: Span,
    /// The innermost op around it whose body runs on several threads.
    threads: Option<OpId>,
    /// The widest stretch of cycles in which it lies.
    cycle: Option<Span>,
}

#[derive(Default)]
pub struct Order<'a> {
    pub ops: Vec<Op<'a>>,
    now: Time,
    spans: FxHashMap<OpId, (Span, Runs)>,
    blocks: FxHashMap<BlockId, BlockTimes>,
    regions: FxHashMap<RegionId, Span>,
    /// From the start of a block to the end of the last one that branches back to it, in order.
    back_edges: FxHashMap<RegionId, Vec<Span>>,
}

/// Joins the spans that overlap; they must be sorted by their starts.
fn joined(spans: &[Span]) -> impl Iterator<Item = Span> {
    let mut rest = spans.iter().peekable();
    std::iter::from_fn(move || {
        let mut whole = rest.next()?.clone();
        while let Some(next) = rest.next_if(|next| next.start() <= whole.end()) {
            whole = *whole.start()..=*whole.end().max(next.end());
        }
        Some(whole)
    })
}

impl<'a> Order<'a> {
    pub fn of(roots: &[Op<'a>]) -> Order<'a> {
        let mut order = Order::default();
        roots.iter().for_each(|&root| order.add(root, None));
        order
    }

    fn add(&mut self, op: Op<'a>, threads: Option<OpId>) {
        let first = self.now + 1;
        let runs = if op.region_ids().is_empty() { Runs::Once } else { runs(op) };
        for region in op.regions() {
            self.add_region(region, if runs == Runs::InParallel { Some(op.id) } else { threads });
        }
        self.now += 1;
        self.spans.insert(op.id, (first..=self.now, runs));
        self.ops.push(op);
    }

    fn add_region(&mut self, region: Region<'a>, threads: Option<OpId>) {
        let (blocks, first) = (blocks_in_order(region), self.now + 1);
        for block in &blocks {
            self.now += 1;
            let start = self.now;
            block.ops().for_each(|op| self.add(op, threads));
            self.blocks.insert(block.id, BlockTimes { span: start..=self.now, threads, cycle: None });
        }
        self.regions.insert(region.id, first..=self.now);
        let back_edge = |block: &Block| {
            let start = *self.blocks[&block.id].span.start();
            let end = block.predecessors().filter_map(|from| Some(*self.blocks.get(&from.id)?.span.end())).max()?;
            (end >= start).then_some(start..=end)
        };
        let edges: Vec<_> = blocks.iter().filter_map(back_edge).collect();
        let cycles: Vec<_> = joined(&edges).collect();
        for block in blocks.iter().filter(|_| !cycles.is_empty()) {
            self.blocks.entry(block.id).and_modify(|times| {
                let found = cycles.get(cycles.partition_point(|cycle| cycle.end() < times.span.start()));
                times.cycle = found.filter(|cycle| cycle.contains(times.span.start())).cloned();
            });
        }
        self.back_edges.extend((!edges.is_empty()).then_some((region.id, edges)));
    }

    /// From the first op inside to the op itself; 0 for an op outside the roots.
    pub fn span(&self, op: Op) -> Span {
        self.spans.get(&op.id).map_or(0..=0, |(span, _)| span.clone())
    }

    pub fn time(&self, op: Op) -> Time {
        *self.span(op).end()
    }

    pub fn time_of(&self, value: Value) -> Time {
        let start = |block: Block| Some(*self.blocks.get(&block.id)?.span.start());
        value.defining_op().map(|op| self.time(op)).or_else(|| start(value.argument_of()?)).unwrap_or(0)
    }

    pub fn threads_of(&self, block: Option<Block>) -> Option<OpId> {
        self.blocks.get(&block?.id)?.threads
    }

    /// The cycles through a block that do not pass a time.
    fn cycle_after(&self, block: Block, times: &BlockTimes, time: Time) -> Option<Span> {
        let widest = times.cycle.as_ref()?;
        if *widest.start() > time {
            return Some(widest.clone());
        }
        let edges = self.back_edges.get(&block.region()?.id)?;
        let later = &edges[edges.partition_point(|edge| *edge.start() <= time)..];
        let start = times.span.start();
        joined(later).find(|cycle| cycle.end() >= start).filter(|cycle| cycle.contains(start))
    }

    /// For an op that reads what was defined at a time: the last time at which a write can still come before the read,
    /// and the stretch that may repeat without a new definition.
    pub fn reach(&self, reader: Op, defined: Time) -> (Time, Option<Span>) {
        let (mut end, mut repeated) = (self.time(reader), None);
        for op in reader.self_and_ancestors() {
            let Some((span, runs)) = self.spans.get(&op.id).filter(|(span, _)| *span.start() > defined) else { break };
            // An op with a body may write its operands at any time while that runs.
            if op != reader && (*runs != Runs::Once || op.operands().types().any(|ty| ty.is_tensor())) {
                end = *span.end();
                repeated = (*runs != Runs::Once).then(|| span.clone()).or(repeated);
            }
            let block = op.block().and_then(|block| Some((block, self.blocks.get(&block.id)?)));
            let Some((block, times)) = block.filter(|(_, times)| *times.span.start() > defined) else { break };
            if let Some(cycle) = self.cycle_after(block, times, defined) {
                (end, repeated) = (*cycle.end(), Some(cycle));
            }
        }
        (end, repeated)
    }

    /// Whether an op and a time lie in two regions of which only one runs.
    pub fn excludes(&self, op: Op, time: Time) -> bool {
        let mut with_parent = op.self_and_ancestors().filter_map(|op| Some((op.parent_region()?, op.parent()?)));
        let common = with_parent.find(|&(_, parent)| self.span(parent).contains(&time));
        common.is_some_and(|(region, parent)| {
            self.spans.get(&parent.id).is_some_and(|(span, runs)| *runs == Runs::Once && *span.end() != time)
                && parent.branches_to_regions()
                && parent.flows().iter().all(|flow| flow.region.is_none())
                && !self.regions[&region.id].contains(&time)
        })
    }
}
