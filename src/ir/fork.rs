//! Moving ops between IRs: a thread gets a copy of only the op that it works on, and its result is taken back. A copy
//! leaves erased ops behind, and keeps uses and branches in their order, on which rewrites depend.

use rustc_hash::FxHashMap;

use super::storage::{BlockData, OpData, Owner, RegionData, Run, Tables, UseData, UseId, ValueData};
use super::{BlockId, Ir, Op, OpId, Place, RegionId, ValueId};
use crate::parallel;

/// What stands for each op and value of the source. It can be used for one copy after another.
#[derive(Default)]
pub struct Copier {
    ops: Vec<Option<OpId>>,
    values: Vec<Option<ValueId>>,
    blocks: FxHashMap<BlockId, BlockId>,
    copied_ops: Vec<OpId>,
    copied_values: Vec<ValueId>,
}

impl Copier {
    /// The op's copy in the latest one made.
    pub fn copy_of(&self, op: OpId) -> Option<OpId> {
        self.ops.get(op.index()).copied().flatten()
    }

    /// A copy in no block. What it uses from outside becomes a placeholder.
    pub fn copy(&mut self, op: Op, into: &mut Ir) -> OpId {
        self.copy_with(op, into, true)
    }

    /// The same with empty regions.
    pub fn copy_header(&mut self, op: Op, into: &mut Ir) -> OpId {
        self.copy_with(op, into, false)
    }

    fn copy_with(&mut self, op: Op, into: &mut Ir, has_contents: bool) -> OpId {
        self.copied_ops.drain(..).for_each(|op| self.ops[op.index()] = None);
        self.copied_values.drain(..).for_each(|value| self.values[value.index()] = None);
        self.blocks.clear();
        self.ops.resize(self.ops.len().max(op.ir.op_bound()), None);
        self.values.resize(self.values.len().max(op.ir.value_bound()), None);
        let copy = self.structure(&op.ir.tables, op.id, into, has_contents);
        self.connect(&op.ir.tables, into);
        copy
    }

    fn value(&mut self, from: &Tables, old: ValueId, owner: Owner, to: &mut Tables) -> ValueId {
        to.values.push(ValueData { owner, first_use: None, ..from[old] });
        let new = ValueId::from_index(to.values.len() - 1);
        self.values[old.index()] = Some(new);
        self.copied_values.push(old);
        new
    }

    /// Operands and successors still hold the source's ids.
    fn structure(&mut self, from: &Tables, old: OpId, into: &mut Ir, has_contents: bool) -> OpId {
        let (data, to) = (&from[old], &mut into.tables);
        let new = OpId::from_index(to.ops.len());
        let results = Run { start: to.result_pool.len() as u32, ..data.results };
        for &result in &from.result_pool[data.results.range()] {
            let result = self.value(from, result, Owner::Op(new), to);
            to.result_pool.push(result);
        }
        let first_region = to.regions.len();
        data.regions.range().for_each(|_| to.regions.push(RegionData { parent: Some(new), first: None, last: None }));
        data.operands.range().for_each(|_| to.uses.push(UseData { user: new, previous: None, next: None }));
        to.ops.push(OpData {
            label: None,
            previous: None,
            next: None,
            order: Default::default(),
            is_checked: data.is_checked.clone(),
            operands: Run::append(&mut to.operand_pool, from.operand_pool[data.operands.range()].iter().copied()),
            results,
            properties: Run::append(&mut to.property_pool, from.property_pool[data.properties.range()].iter().copied()),
            successors: Run::append(
                &mut to.successor_pool,
                from.successor_pool[data.successors.range()].iter().copied(),
            ),
            regions: Run::append(&mut to.region_pool, (first_region..to.regions.len()).map(RegionId::from_index)),
            ..*data
        });
        self.ops[old.index()] = Some(new);
        self.copied_ops.push(old);

        if has_contents && data.regions.len > 0 {
            self.contents(from, &from.region_pool[data.regions.range()], first_region, into);
        }
        new
    }

    /// Fills the regions from an index on.
    #[inline(never)]
    fn contents(&mut self, from: &Tables, regions: &[RegionId], first_region: usize, into: &mut Ir) {
        for (index, &region) in regions.iter().enumerate() {
            for block in std::iter::successors(from[region].first, |&block| from[block].next) {
                let copy = into.append_block(RegionId::from_index(first_region + index));
                self.blocks.insert(block, copy);
                if !from[block].arguments.is_empty() {
                    for &argument in &from[block].arguments {
                        let argument = self.value(from, argument, Owner::Block(copy), &mut into.tables);
                        into.tables[copy].arguments.push(argument);
                    }
                    into.tables[copy].argument_locs = from[block].argument_locs.clone();
                }
                let mut previous = None;
                for op in std::iter::successors(from[block].first, |&op| from[op].next) {
                    let (op, to) = (self.structure(from, op, into, true), &mut into.tables);
                    (to[op].label, to[op].previous) = (Some(copy), previous);
                    match previous.replace(op) {
                        Some(previous) => to[previous].next = Some(op),
                        None => to[copy].first = Some(op),
                    }
                }
                into.tables[copy].last = previous;
            }
        }
    }

    fn connect(&mut self, from: &Tables, into: &mut Ir) {
        for position in 0..self.copied_ops.len() {
            let Some(op) = self.copy_of(self.copied_ops[position]) else { continue };
            for index in into.tables[op].operands.range() {
                let old = into.tables.operand_pool[index];
                let to = &mut into.tables;
                to.operand_pool[index] =
                    self.values[old.index()].unwrap_or_else(|| self.value(from, old, Owner::Nobody, to));
            }
            for index in into.tables[op].successors.range() {
                let old = into.tables.successor_pool[index];
                into.tables.successor_pool[index] = *self.blocks.entry(old).or_insert_with(|| into.new_block());
            }
        }
        let to = &mut into.tables;
        for (&old, &new) in self.blocks.iter().filter(|&(&old, _)| !from[old].branches.is_empty()) {
            let branches = from[old].branches.iter();
            to[new].branches = branches.filter_map(|&(op, index)| Some((self.copy_of(op)?, index))).collect();
        }
        for &old in &self.copied_values {
            let (Some(new), mut previous) = (self.values[old.index()], None::<UseId>) else { continue };
            for link in std::iter::successors(from[old].first_use, |&link| from[link].next) {
                let Some(user) = self.copy_of(from[link].user) else { continue };
                let position = link.index() - from[from[link].user].operands.start as usize;
                let link = UseId::from_index(to[user].operands.start as usize + position);
                to[link].previous = previous;
                match previous.replace(link) {
                    Some(previous) => to[previous].next = Some(link),
                    None => to[new].first_use = Some(link),
                }
            }
        }
    }
}

/// Empties `entries`, which keeps its memory for the next ones. Many give theirs back as they go.
fn append<T>(table: &mut Vec<T>, entries: &mut Vec<T>, renumber: impl Fn(T) -> T) {
    const STEP: usize = 1 << 17;
    table.reserve(entries.len());
    if entries.len() <= STEP {
        return table.extend(entries.drain(..).map(renumber));
    }
    entries.reverse();
    while !entries.is_empty() {
        table.extend(entries.drain(entries.len().saturating_sub(STEP)..).rev().map(&renumber));
        entries.shrink_to_fit();
    }
}

impl Ir {
    /// An IR of the same input with no ops.
    pub fn empty_like(&self) -> Ir {
        Ir { resources: self.resources.clone(), threads: self.threads, ..Ir::new(self.source.clone(), self.settings) }
    }

    /// A copy in which every id means the same.
    pub fn fork(&self) -> Ir {
        Ir { tables: self.tables.clone(), ..self.empty_like() }
    }

    /// The same in the memory that this IR has, whose pages cost more to get anew than to fill.
    pub fn become_fork_of(&mut self, other: &Ir) {
        let (own, theirs) = (std::mem::replace(self, other.empty_like()).tables, &other.tables);
        macro_rules! refilled {
            ($($table:ident),*) => {{
                let Tables { $(mut $table,)* revision: _ } = own;
                $($table.clone_from(&theirs.$table);)*
                Tables { $($table,)* revision: theirs.revision }
            }};
        }
        self.tables = refilled!(
            ops,
            values,
            blocks,
            labelled,
            regions,
            uses,
            operand_pool,
            result_pool,
            property_pool,
            successor_pool,
            region_pool
        );
    }

    /// Takes the ops of a fork, in an IR that is still as it was then.
    pub fn adopt(&mut self, fork: Ir) {
        self.tables = Tables { revision: self.tables.revision + 1, ..fork.tables };
    }

    /// Drops all but `root` and what is in it. Every id changes; gives the root's.
    pub fn compact(&mut self, root: OpId) -> OpId {
        let mut compacted = self.empty_like();
        let root = Copier::default().copy(self.op(root), &mut compacted);
        self.adopt(compacted);
        (self.symbol_hints, self.part_ends) = Default::default();
        root
    }

    /// An IR with the op and those around it, each of them with one empty block. Gives it, and the op's block.
    pub fn surroundings(innermost: Op, copier: &mut Copier) -> (Ir, BlockId) {
        let (mut ir, mut block) = (innermost.ir.empty_like(), None);
        for op in innermost.self_and_ancestors().collect::<Vec<_>>().into_iter().rev() {
            let copy = copier.copy_header(op, &mut ir);
            block.inspect(|&block| ir.insert(copy, Place::End(block)));
            block = Some(ir.append_block(ir.op(copy).region(0).id));
        }
        (ir, block.expect("there is at least the op itself"))
    }

    /// Moves all ops of another IR here, into no block. Returns what its ops and blocks are now called.
    pub fn absorb(&mut self, other: &mut Ir) -> (impl Fn(OpId) -> OpId + use<>, impl Fn(BlockId) -> BlockId + use<>) {
        (other.settled, other.symbol_hints) = Default::default();
        let (to, from) = (&mut self.tables, &mut other.tables);
        macro_rules! ids {
            ($table:ident, $id:ident) => {{
                let shift = to.$table.len();
                move |id: $id| $id::from_index(id.index() + shift)
            }};
        }
        macro_rules! runs {
            ($pool:ident) => {{
                let shift = to.$pool.len() as u32;
                move |run: Run| Run { start: run.start + shift, ..run }
            }};
        }
        let (op, value, block) = (ids!(ops, OpId), ids!(values, ValueId), ids!(blocks, BlockId));
        let (region, link) = (ids!(regions, RegionId), ids!(uses, UseId));
        let (operands, results, properties) = (runs!(operand_pool), runs!(result_pool), runs!(property_pool));
        let (successors, regions) = (runs!(successor_pool), runs!(region_pool));

        let move_ops = || {
            append(&mut to.ops, &mut from.ops, |data| OpData {
                label: data.label.map(block),
                previous: data.previous.map(op),
                next: data.next.map(op),
                operands: operands(data.operands),
                results: results(data.results),
                properties: properties(data.properties),
                successors: successors(data.successors),
                regions: regions(data.regions),
                ..data
            })
        };
        let move_others = || {
            append(&mut to.values, &mut from.values, |data| {
                let owner = match data.owner {
                    Owner::Op(id) => Owner::Op(op(id)),
                    Owner::Block(id) => Owner::Block(block(id)),
                    Owner::Nobody => Owner::Nobody,
                };
                ValueData { owner, first_use: data.first_use.map(link), ..data }
            });
            append(&mut to.blocks, &mut from.blocks, |mut data| {
                data.arguments.iter_mut().for_each(|argument| *argument = value(*argument));
                data.branches.iter_mut().for_each(|(branch, _)| *branch = op(*branch));
                BlockData {
                    label: block(data.label),
                    parent: data.parent.map(region),
                    previous: data.previous.map(block),
                    next: data.next.map(block),
                    first: data.first.map(op),
                    last: data.last.map(op),
                    ..data
                }
            });
            append(&mut to.labelled, &mut from.labelled, block);
            append(&mut to.regions, &mut from.regions, |data| RegionData {
                parent: data.parent.map(op),
                first: data.first.map(block),
                last: data.last.map(block),
            });
            append(&mut to.uses, &mut from.uses, |data| UseData {
                user: op(data.user),
                previous: data.previous.map(link),
                next: data.next.map(link),
            });
            append(&mut to.operand_pool, &mut from.operand_pool, value);
            append(&mut to.result_pool, &mut from.result_pool, value);
            append(&mut to.property_pool, &mut from.property_pool, |attr| attr);
            append(&mut to.successor_pool, &mut from.successor_pool, block);
            append(&mut to.region_pool, &mut from.region_pool, region);
        };
        parallel::both(self.threads, move_ops, move_others);

        to.revision += 1;
        (op, block)
    }
}
