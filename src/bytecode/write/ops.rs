//! Writing ops, blocks and regions, and the order of uses where a reader would arrive at another.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Writer;
use crate::bytecode::bytes::Emit;
use crate::bytecode::format::{has, section, since};
use crate::ir::{Block, BlockId, Loc, Op, Region, Value, Values};
use crate::parallel;
use crate::spec::Trait;
use crate::spec::prelude::*;

#[derive(Default)]
pub struct Numbers {
    /// Each op's place in the file, from 1. It is 0 for an op that is not written.
    ops: Vec<u32>,
    values: Vec<u32>,
    /// For each value, whether its uses are listed in another order than that of the file.
    is_shuffled: Vec<bool>,
    /// Each block's place in its region, but for entry blocks.
    blocks: FxHashMap<BlockId, usize>,
}

impl Numbers {
    pub fn new(root: Op) -> Numbers {
        let mut ops = vec![0; root.ir.op_bound()];
        root.preorder().zip(1..).for_each(|(op, place)| ops[op.id.index()] = place);
        let mut numbers = Numbers { ops, values: vec![0; root.ir.value_bound()], ..Numbers::default() };
        // Following every list of uses waits on memory, so threads share it.
        const SHARE: usize = 1 << 14;
        let starts: Vec<usize> = (0..root.ir.op_bound()).step_by(SHARE).collect();
        let shuffled = parallel::map(root.ir.worthwhile_threads(), &starts, |&start| {
            let mut found = Vec::new();
            let mut check =
                |values: Values| found.extend(values.filter(|&it| !numbers.keys(it).is_sorted()).map(|it| it.id));
            for op in root.ir.ops_since(start).take(SHARE).filter(|op| numbers.ops[op.id.index()] != 0) {
                check(op.results());
                op.regions().flat_map(Region::blocks).for_each(|block| check(block.arguments()));
            }
            found
        });
        numbers.is_shuffled = vec![false; root.ir.value_bound()];
        shuffled.into_iter().flatten().for_each(|value| numbers.is_shuffled[value.index()] = true);
        numbers
    }

    /// Of the uses that are written. They are sorted if the list runs from the last in the file to the first.
    #[inline]
    fn keys(&self, value: Value) -> impl Iterator<Item = Reverse<(u32, usize)>> {
        let keys = value.uses().map(|it| Reverse((self.ops[it.user.id.index()], it.index)));
        keys.filter(|&Reverse((place, _))| place != 0)
    }

    fn assign(&mut self, values: Values, next: &mut u32) {
        for value in values.ids() {
            self.values[value.index()] = *next;
            *next += 1;
        }
    }

    /// For each use, from the last in the file to the first, its place in the list. `None` if that is its own.
    #[inline]
    fn use_order(&self, value: Value) -> Option<Vec<usize>> {
        let mut order: Vec<_> = self.is_shuffled[value.id.index()].then(|| self.keys(value).zip(0..).collect())?;
        order.sort_unstable();
        Some(order.into_iter().map(|(_, place)| place).collect())
    }
}

impl<'a> Writer<'a> {
    pub(super) fn top_level(&mut self, root: Op<'a>) {
        let mut next = 0;
        self.numbers.assign(root.results(), &mut next);
        self.out.flagged(1, false);
        self.op(root, next);
    }

    /// `visible` is the number of values in the regions around it.
    fn op(&mut self, op: Op<'a>, visible: u32) {
        self.op_head(op);
        if op.region_ids().is_empty() {
            return;
        }
        let is_isolated = op.has(Trait::Isolated);
        self.out.flagged(op.region_ids().len() as u64, is_isolated);
        let start =
            (is_isolated && self.version >= since::REGION_SECTIONS).then(|| self.out.open_section(section::OPS));
        op.regions().for_each(|region| self.region(region, if is_isolated { 0 } else { visible }));
        start.into_iter().for_each(|start| self.out.close_section(start));
    }

    fn op_head(&mut self, op: Op<'a>) {
        let (name, loc) = (self.tables.op_name(op.def(), self.version), self.loc(op.loc()));
        let (attributes, properties) = self.attributes_and_properties(op);
        let (results, operands, successors) = (op.results(), op.operands().ids(), op.successor_ids());
        self.out.varint(name);
        let (mask_offset, mut parts) = (self.out.len(), 0);
        self.out.push(0);
        self.out.varint(loc);
        for (part, number) in [(has::ATTRIBUTES, attributes), (has::PROPERTIES, properties)] {
            if let Some(number) = number {
                parts |= part;
                self.out.varint(number);
            }
        }
        if !results.is_empty() {
            parts |= has::RESULTS;
            self.out.count(results.len());
            for ty in results.types() {
                let ty = self.ty(ty);
                self.out.varint(ty);
            }
        }
        if !operands.is_empty() {
            parts |= has::OPERANDS;
            self.out.count(operands.len());
            operands.iter().for_each(|value| self.out.varint(self.numbers.values[value.index()].into()));
        }
        if !successors.is_empty() {
            parts |= has::SUCCESSORS;
            self.out.count(successors.len());
            successors.iter().for_each(|block| self.out.count(self.numbers.blocks.get(block).copied().unwrap_or(0)));
        }
        if self.version >= since::USE_ORDERS && self.use_orders(results) {
            parts |= has::USE_ORDERS;
        }
        self.out[mask_offset] = parts | if op.region_ids().is_empty() { 0 } else { has::REGIONS };
    }

    /// Whether there are any. Each is written in full, since MLIR reads the short form backwards.
    #[inline]
    fn use_orders(&mut self, values: Values) -> bool {
        if !values.ids().iter().any(|value| self.numbers.is_shuffled[value.index()]) {
            return false;
        }
        let mut orders = SmallVec::<[_; 1]>::new();
        for (position, value) in values.enumerate() {
            self.numbers.use_order(value).into_iter().for_each(|order| orders.push((position, order)));
        }
        if values.len() > 1 && !orders.is_empty() {
            self.out.count(orders.len());
        }
        for (position, order) in &orders {
            if values.len() > 1 {
                self.out.count(*position);
            }
            self.out.flagged(order.len() as u64, false);
            order.iter().for_each(|&place| self.out.count(place));
        }
        !orders.is_empty()
    }

    fn region(&mut self, region: Region<'a>, first: u32) {
        let (mut next, mut sizes) = (first, SmallVec::<[u64; 4]>::new());
        for block in region.blocks() {
            self.numbers.blocks.extend((!sizes.is_empty()).then_some((block.id, sizes.len())));
            self.numbers.assign(block.arguments(), &mut next);
            sizes.push(block.ops().inspect(|op| self.numbers.assign(op.results(), &mut next)).count() as u64);
        }
        self.out.count(sizes.len());
        if !sizes.is_empty() {
            self.out.varint((next - first).into());
        }
        for (block, size) in region.blocks().zip(sizes) {
            self.out.flagged(size, !block.arguments().is_empty());
            if !block.arguments().is_empty() {
                self.arguments(block);
            }
            block.ops().for_each(|op| self.op(op, next));
        }
    }

    fn arguments(&mut self, block: Block) {
        self.out.count(block.arguments().len());
        for argument in block.arguments() {
            let is_flagged = self.version >= since::OPTIONAL_ARGUMENT_LOCATIONS;
            let loc = (!is_flagged || argument.loc() != Loc::Unknown).then(|| self.loc(argument.loc()));
            let ty = self.ty(argument.ty());
            if is_flagged {
                self.out.flagged(ty, loc.is_some())
            } else {
                self.out.varint(ty)
            }
            loc.into_iter().for_each(|loc| self.out.varint(loc));
        }
        if self.version >= since::USE_ORDERS {
            let offset = self.out.len();
            self.out.push(0);
            self.out[offset] = if self.use_orders(block.arguments()) { has::USE_ORDERS } else { 0 };
        }
    }
}
