//! Joining the tables of two IRs, so that parts of one file can be parsed on different threads.

use super::storage::{BlockData, OpData, Owner, RegionData, Run, UseData, UseId, ValueData};
use super::{BlockId, Ir, OpId, RegionId, ValueId};

/// Unlike `extend`, this gives the memory of `from` back as it goes.
fn move_entries<T>(mut from: Vec<T>, to: &mut Vec<T>, mut renumber: impl FnMut(T) -> T) {
    const STEP: usize = 1 << 15;
    to.reserve_exact(from.len());
    from.reverse();
    while !from.is_empty() {
        to.extend(from.drain(from.len().saturating_sub(STEP)..).rev().map(&mut renumber));
        from.shrink_to_fit();
    }
}

impl Ir {
    /// Takes over everything in another IR. Returns what one of that IR's blocks is called in this one.
    pub fn append(&mut self, other: Ir, wanted: BlockId) -> BlockId {
        let (from, to) = (other.tables, &mut self.tables);
        let (ops, values, blocks, regions, uses) =
            (to.ops.len(), to.values.len(), to.blocks.len(), to.regions.len(), to.uses.len());
        let op = |id: OpId| OpId::from_index(id.index() + ops);
        let value = |id: ValueId| ValueId::from_index(id.index() + values);
        let block = |id: BlockId| BlockId::from_index(id.index() + blocks);
        let region = |id: RegionId| RegionId::from_index(id.index() + regions);
        let link = |id: UseId| UseId::from_index(id.index() + uses);
        let pools = [uses, to.result_pool.len(), to.property_pool.len(), to.successor_pool.len(), to.region_pool.len()];
        let run = |run: Run, pool: usize| Run { start: run.start + pools[pool] as u32, ..run };

        move_entries(from.ops, &mut to.ops, |data| OpData {
            parent: data.parent.map(block),
            previous: data.previous.map(op),
            next: data.next.map(op),
            operands: run(data.operands, 0),
            results: run(data.results, 1),
            properties: run(data.properties, 2),
            successors: run(data.successors, 3),
            regions: run(data.regions, 4),
            ..data
        });
        move_entries(from.values, &mut to.values, |data| {
            let owner = match data.owner {
                Owner::Op(id) => Owner::Op(op(id)),
                Owner::Block(id) => Owner::Block(block(id)),
                Owner::Nobody => Owner::Nobody,
            };
            ValueData { owner, first_use: data.first_use.map(link), ..data }
        });
        move_entries(from.blocks, &mut to.blocks, |data| BlockData {
            parent: data.parent.map(region),
            previous: data.previous.map(block),
            next: data.next.map(block),
            first: data.first.map(op),
            last: data.last.map(op),
            arguments: data.arguments.into_iter().map(value).collect(),
            branches: data.branches.into_iter().map(|(branch, index)| (op(branch), index)).collect(),
            ..data
        });
        move_entries(from.regions, &mut to.regions, |data| RegionData {
            parent: data.parent.map(op),
            first: data.first.map(block),
            last: data.last.map(block),
        });
        move_entries(from.uses, &mut to.uses, |data| UseData {
            user: op(data.user),
            previous: data.previous.map(link),
            next: data.next.map(link),
        });
        move_entries(from.operand_pool, &mut to.operand_pool, value);
        move_entries(from.result_pool, &mut to.result_pool, value);
        move_entries(from.property_pool, &mut to.property_pool, |attr| attr);
        move_entries(from.successor_pool, &mut to.successor_pool, block);
        move_entries(from.region_pool, &mut to.region_pool, region);
        block(wanted)
    }
}
