//! What each token that is waited for stands for, and where the life of its stream ends.
//!
//! An op that runs on a stream gives a token of the same stream, and control flow passes tokens on. So tokens fall into
//! classes that may share a stream. A wait destroys its stream only if no token of the class is used later.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BlockId, Op, OpId, RegionId, Value, ValueId};
use crate::spec::Trait;
use crate::spec::ops::{builtin, gpu};
use crate::spec::prelude::*;
use crate::spec::types::gpu::ASYNC_TOKEN;

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    /// By MLIR's convention, a token that a cast or an unknown op makes.
    Event,
    Stream,
    /// A stream that the program made and does not use again.
    SpentStream,
}

fn is_token(value: &Value) -> bool {
    value.ty().is(ASYNC_TOKEN)
}

/// Whether the op's own token is a new stream.
fn waits(op: Op) -> bool {
    op.is(gpu::WAIT) || op.is(gpu::LAUNCH_FUNC) && gpu::LaunchFunc(op).async_object().is_some()
}

fn is_foreign(token: Value) -> bool {
    token.defining_op().is_some_and(|op| op.is(builtin::UNREALIZED_CONVERSION_CAST) || !op.def().is_registered())
}

/// A union-find forest.
#[derive(Default)]
struct Classes(FxHashMap<ValueId, ValueId>);

impl Classes {
    fn of(&mut self, token: ValueId) -> ValueId {
        let path: Vec<_> = std::iter::successors(Some(token), |token| self.0.get(token).copied()).collect();
        let (&root, rest) = path.split_last().unwrap_or((&token, &[]));
        self.0.extend(rest.iter().map(|&member| (member, root)));
        root
    }

    fn unite<'a>(&mut self, values: impl IntoIterator<Item = Value<'a>>) {
        let mut first = None;
        for token in values.into_iter().filter(is_token) {
            let class = self.of(token.id);
            let first = *first.get_or_insert(class);
            self.0.extend((class != first).then_some((class, first)));
        }
    }

    fn add(&mut self, op: Op) {
        for (index, block) in op.successors().enumerate() {
            let passed = op.successor_range(index).unwrap_or(0..0).map(|operand| op.operand(operand));
            passed.zip(block.arguments()).for_each(|(value, argument)| self.unite([value, argument]));
        }
        if op.successors().len() == 0 && !waits(op) && !op.has(Trait::Isolated) {
            let blocks = op.regions().flat_map(|region| region.blocks());
            let yielded = blocks.filter_map(|block| block.last_op()).filter(|last| last.successors().len() == 0);
            let entries = op.regions().filter_map(|region| region.blocks().next());
            let inner = entries.flat_map(|entry| entry.arguments()).chain(yielded.flat_map(|last| last.operands()));
            self.unite(op.operands().chain(op.results()).chain(inner));
        }
    }
}

/// The tokens that are used after the end of each block, other than by being defined anew.
fn live_out(tokens: &[Value]) -> FxHashMap<BlockId, FxHashSet<ValueId>> {
    let mut live = FxHashMap::<BlockId, FxHashSet<ValueId>>::default();
    for token in tokens {
        let home = token.block().map(|block| block.id);
        let mut pending: Vec<_> = token.uses().filter_map(|used| used.user.block()).collect();
        while let Some(block) = pending.pop() {
            if Some(block.id) != home {
                let before = block.branches().filter_map(|(branch, _)| branch.block());
                pending.extend(before.filter(|before| live.entry(before.id).or_default().insert(token.id)));
            }
        }
    }
    live
}

pub fn classify(root: Op) -> FxHashMap<(OpId, usize), Handle> {
    let mut handles = FxHashMap::default();
    if !root.preorder().any(waits) {
        return handles;
    }
    let blocks = || root.preorder().flat_map(|op| op.regions()).flat_map(|region| region.blocks());
    let values = blocks().flat_map(|block| block.arguments().chain(block.ops().flat_map(|op| op.results())));
    let tokens: Vec<Value> = values.filter(is_token).collect();
    let mut classes = Classes::default();
    root.preorder().for_each(|op| classes.add(op));

    // A stream from outside is not this code's to destroy. Nor is its life followed from one region to another.
    let (mut kept, mut regions) = (FxHashSet::default(), FxHashMap::<ValueId, Option<RegionId>>::default());
    for &token in &tokens {
        let class = classes.of(token.id);
        let is_parameter = token.defining_op().is_none() && token.block().is_some_and(|block| block.is_entry());
        let places = token.uses().map(|used| used.user.block()).chain([token.block()]);
        let mut places = places.map(|block| Some(block?.region()?.id));
        if is_parameter || is_foreign(token) || places.any(|place| *regions.entry(class).or_insert(place) != place) {
            kept.insert(class);
        }
    }

    let mut live_out = live_out(&tokens);
    for block in blocks().filter(|block| block.ops().any(waits)) {
        let mut live = FxHashMap::<ValueId, FxHashSet<ValueId>>::default();
        for token in live_out.remove(&block.id).unwrap_or_default() {
            live.entry(classes.of(token)).or_default().insert(token);
        }
        for op in block.ops_reversed() {
            for result in op.results().filter(is_token) {
                live.entry(classes.of(result.id)).or_default().remove(&result.id);
            }
            // From the last, so that of two operands with one stream, the later destroys it.
            for (index, token) in op.operands().enumerate().rev().filter(|(_, operand)| is_token(operand)) {
                let class = classes.of(token.id);
                let live = live.entry(class).or_default();
                let is_spent = live.is_empty() && !kept.contains(&class);
                live.insert(token.id);
                let stream = if is_spent { Handle::SpentStream } else { Handle::Stream };
                handles.extend(
                    waits(op).then_some(((op.id, index), if is_foreign(token) { Handle::Event } else { stream })),
                );
            }
        }
    }
    handles
}
