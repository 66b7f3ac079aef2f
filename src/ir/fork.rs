//! Changing one IR on several threads: each works in a fork, and the forks are then joined.

use std::iter::zip;

use super::storage::{BlockData, OpData, Owner, RegionData, Run, Tables, UseData, UseId, ValueData};
use super::{BlockId, Ir, OpId, RegionId, ValueId};
use crate::parallel;

/// What a fork has done to one table.
struct Delta<T> {
    entries: Vec<T>,
    /// How many entries it started with.
    inherited: usize,
    /// Which of those it has changed.
    changed: Vec<usize>,
}

impl<T: PartialEq + Clone> Delta<T> {
    fn new(entries: Vec<T>, original: &[T]) -> Delta<T> {
        let changed = zip(&entries, original).enumerate().filter(|(_, (new, old))| new != old);
        Delta { changed: changed.map(|(index, _)| index).collect(), inherited: original.len(), entries }
    }

    /// From an index in the fork to the index that the entry will have in `table`.
    fn indices(&self, table: &[T]) -> impl Fn(usize) -> usize + Copy + use<T> {
        let (inherited, shift) = (self.inherited, table.len() - self.inherited);
        move |index| if index < inherited { index } else { index + shift }
    }

    /// Unlike `extend`, this gives the fork's memory back as it goes.
    fn apply(self, table: &mut Vec<T>, renumber: impl Fn(T) -> T) {
        const STEP: usize = 1 << 15;
        let Delta { mut entries, inherited, changed } = self;
        changed.into_iter().for_each(|index| table[index] = renumber(entries[index].clone()));
        table.reserve_exact(entries.len() - inherited);
        entries.reverse();
        entries.truncate(entries.len() - inherited);
        while !entries.is_empty() {
            table.extend(entries.drain(entries.len().saturating_sub(STEP)..).rev().map(&renumber));
            entries.shrink_to_fit();
        }
    }
}

macro_rules! changes {
    ($($table:ident: $entry:ty),*) => {
        /// What a fork has changed and added.
        pub struct Changes {
            $($table: Delta<$entry>),*
        }

        impl Ir {
            /// How this fork differs from the IR that it was made of.
            pub fn changes_from(self, original: &Ir) -> Changes {
                Changes { $($table: Delta::new(self.tables.$table, &original.tables.$table)),* }
            }

            /// Makes the changes of a fork, in an IR that is still as it was then. Unlike [`Ir::join`], it copies nothing.
            pub fn adopt(&mut self, changes: Changes) {
                self.tables = Tables { revision: self.tables.revision + 1, $($table: changes.$table.entries),* };
            }
        }
    };
}

changes! {
    ops: OpData, values: ValueData, blocks: BlockData, labelled: BlockId, regions: RegionData, uses: UseData,
    operand_pool: ValueId, result_pool: ValueId, property_pool: Option<super::Attr>, successor_pool: BlockId,
    region_pool: RegionId
}

impl Ir {
    /// A copy in which every id means the same.
    pub fn fork(&self) -> Ir {
        Ir {
            tables: self.tables.clone(),
            source: self.source.clone(),
            settings: self.settings,
            resources: self.resources.clone(),
            threads: self.threads,
            reading_warnings: Vec::new(),
            symbol_hints: Default::default(),
        }
    }

    /// Makes the changes of a further fork, which must have touched other ops than the earlier ones did. Uses and
    /// branches keep their order, on which rewrites depend. Returns what the fork's blocks are now called.
    pub fn join(&mut self, from: Changes) -> impl Fn(BlockId) -> BlockId + use<> {
        let to = &mut self.tables;
        macro_rules! ids {
            ($table:ident, $id:ident) => {{
                let index = from.$table.indices(&to.$table);
                move |id: $id| $id::from_index(index(id.index()))
            }};
        }
        macro_rules! runs {
            ($pool:ident) => {{
                let index = from.$pool.indices(&to.$pool);
                move |run: Run| Run { start: index(run.start as usize) as u32, ..run }
            }};
        }
        let (op, value, block) = (ids!(ops, OpId), ids!(values, ValueId), ids!(blocks, BlockId));
        let (region, link) = (ids!(regions, RegionId), ids!(uses, UseId));
        let (operands, results, properties) = (runs!(operand_pool), runs!(result_pool), runs!(property_pool));
        let (successors, regions) = (runs!(successor_pool), runs!(region_pool));

        let inherited_blocks = from.blocks.inherited;
        let move_ops = || {
            from.ops.apply(&mut to.ops, |data| OpData {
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
            from.values.apply(&mut to.values, |data| {
                let owner = match data.owner {
                    Owner::Op(id) => Owner::Op(op(id)),
                    Owner::Block(id) => Owner::Block(block(id)),
                    Owner::Nobody => Owner::Nobody,
                };
                ValueData { owner, first_use: data.first_use.map(link), ..data }
            });
            from.blocks.apply(&mut to.blocks, |mut data| {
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
            from.labelled.apply(&mut to.labelled, block);
            from.regions.apply(&mut to.regions, |data| RegionData {
                parent: data.parent.map(op),
                first: data.first.map(block),
                last: data.last.map(block),
            });
            from.uses.apply(&mut to.uses, |data| UseData {
                user: op(data.user),
                previous: data.previous.map(link),
                next: data.next.map(link),
            });
            from.operand_pool.apply(&mut to.operand_pool, value);
            from.result_pool.apply(&mut to.result_pool, value);
            from.property_pool.apply(&mut to.property_pool, |attr| attr);
            from.successor_pool.apply(&mut to.successor_pool, block);
            from.region_pool.apply(&mut to.region_pool, region);
        };
        parallel::both(self.threads, move_ops, move_others);

        // A change to what is cached does not count as one, so these entries may hold a mix of old and new.
        to.blocks[..inherited_blocks].iter().for_each(|data| data.ordered.set(0));
        to.revision += 1;
        block
    }
}
