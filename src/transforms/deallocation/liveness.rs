//! The buffers that are defined before a block, and used in it or after it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, BlockId, Op, Region, Value, ValueId};
use crate::transforms::dependence::buffers::is_buffer;
use crate::verify::RegionKind;

/// Where the buffers of a region stand: arguments first, by their position, and then results.
fn ranks(region: Region) -> FxHashMap<ValueId, (usize, usize)> {
    let values = region.blocks().flat_map(|block| block.arguments().chain(block.ops().flat_map(Op::results)));
    let class = |value: Value| value.argument_of().map_or(usize::MAX, |_| value.position());
    values.filter(is_buffer).enumerate().map(|(index, value)| (value.id, (class(value), index))).collect()
}

/// In the order of their first use.
fn used_from_outside(block: Block) -> Vec<ValueId> {
    let ops = || block.ops().flat_map(Op::preorder);
    let arguments = ops().flat_map(Op::regions).flat_map(Region::blocks).chain([block]).flat_map(Block::arguments);
    let defined = ops().flat_map(Op::results).chain(arguments);
    let mut seen: FxHashSet<_> = defined.filter(is_buffer).map(|value| value.id).collect();
    ops().flat_map(Op::operands).filter(is_buffer).map(|value| value.id).filter(|&value| seen.insert(value)).collect()
}

/// For each reachable block of a region without cycles, each before its successors, the buffers that live into it.
pub fn live_buffers(region: Region) -> Vec<(BlockId, Vec<ValueId>)> {
    let ranks = if region.has_one_block() { FxHashMap::default() } else { ranks(region) };
    let (order, mut live) = (region.postorder_blocks(), FxHashMap::<BlockId, Vec<ValueId>>::default());
    for &block in &order {
        let mut buffers = used_from_outside(block);
        let mut seen: FxHashSet<_> = buffers.iter().copied().collect();
        let later = block.successor_ids().iter().filter_map(|next| live.get(next)).flatten();
        buffers.extend(later.filter(|&&value| region.ir.value(value).block() != Some(block) && seen.insert(value)));
        buffers.sort_by_key(|value| ranks.get(value));
        live.insert(block.id, buffers);
    }
    order.iter().rev().map(|block| (block.id, live.remove(&block.id).unwrap_or_default())).collect()
}
