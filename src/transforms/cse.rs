//! Common subexpression elimination: replaces an op with an equal one that dominates it, and erases dead ops.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};
use smallvec::SmallVec;

use crate::ir::{Block, BlockId, Ir, Loc, Op, OpId, Region, RegionId, ValueId};
use crate::spec::prelude::*;
use crate::spec::{EffectKind, Trait};
use crate::verify::{Dominance, RegionKind};

pub fn run(ir: &mut Ir, root: OpId) {
    let mut cse = Cse { ir, dominance: Dominance::default(), dead: Vec::new(), spare: Vec::new() };
    cse.visit_isolated(root);
    cse.dead.into_iter().for_each(|op| ir.erase(op));
}

/// The ops that dominate the current one, by hash.
struct Known {
    by_hash: FxHashMap<u64, SmallVec<[OpId; 2]>>,
    /// The hashes in the order of insertion, by which a scope is left.
    added: Vec<u64>,
}

impl Known {
    fn new() -> Known {
        const USUAL_OPS: usize = 28;
        let by_hash = FxHashMap::with_capacity_and_hasher(USUAL_OPS, FxBuildHasher);
        Known { by_hash, added: Vec::with_capacity(USUAL_OPS) }
    }

    fn find(&self, op: Op, hash: u64) -> Option<OpId> {
        let mut candidates = self.by_hash.get(&hash)?.iter().rev().copied();
        candidates.find(|&other| Equivalence::default().ops(op.ir.op(other), op))
    }

    fn insert(&mut self, op: OpId, hash: u64) {
        self.by_hash.entry(hash).or_default().push(op);
        self.added.push(hash);
    }

    fn truncate(&mut self, count: usize) {
        for hash in self.added.drain(count..) {
            if let Entry::Occupied(mut ops) = self.by_hash.entry(hash) {
                if ops.get().len() > 1 { _ = ops.get_mut().pop() } else { _ = ops.remove() }
            }
        }
    }
}

struct Cse<'a> {
    ir: &'a mut Ir,
    dominance: Dominance,
    /// Erased only at the end, as in MLIR, so what only they use stays.
    dead: Vec<OpId>,
    /// Empty ones, whose memory the next block can use.
    spare: Vec<Known>,
}

impl Cse<'_> {
    fn with_none_known(&mut self, work: impl FnOnce(&mut Self, &mut Known)) {
        let mut known = self.spare.pop().unwrap_or_else(Known::new);
        work(self, &mut known);
        known.truncate(0);
        self.spare.push(known);
    }

    fn visit_isolated(&mut self, op: OpId) {
        self.with_none_known(|cse, known| cse.visit_regions(op, known));
    }

    fn visit_regions(&mut self, op: OpId, known: &mut Known) {
        for region in SmallVec::<[RegionId; 2]>::from(self.ir.op(op).region_ids()) {
            // Each entry is a block, and how many ops are known at the end of its immediate dominator.
            let outside = known.added.len();
            let mut pending =
                SmallVec::<[_; 4]>::from_iter(self.ir.region(region).entry().map(|entry| (entry.id, outside)));
            while let Some((block, dominating)) = pending.pop() {
                known.truncate(dominating);
                self.with_none_known(|cse, reads| cse.visit_block(block, known, reads));
                if !self.ir.region(region).has_one_block() {
                    let children = self.dominance.children(self.ir.block(block));
                    pending.extend(children.iter().map(|&child| (child, known.added.len())));
                }
            }
            known.truncate(outside);
        }
    }

    /// `reads` are those in this block since the last op that may write.
    fn visit_block(&mut self, block: BlockId, known: &mut Known, reads: &mut Known) {
        let is_ordered = self.ir.block(block).region().is_some_and(Region::is_ordered);
        let mut next = self.ir.block(block).first_op().map(|op| op.id);
        while let Some(id) = next {
            let op = self.ir.op(id);
            next = op.next().map(|next| next.id);
            if !op.region_ids().is_empty() {
                match op.def().might_have(Trait::Isolated) {
                    true => self.visit_isolated(id),
                    false => self.visit_regions(id, known),
                }
            }
            let op = self.ir.op(id);
            if !reads.added.is_empty() && !op.all_effects(&mut |_, effect| effect.kind != EffectKind::Write) {
                reads.truncate(0);
            }
            if op.is_trivially_dead() {
                self.dead.push(id);
            } else if op.has(Trait::Terminator) || op.regions().any(|region| region.blocks().nth(1).is_some()) {
                continue;
            } else if op.is_effect_free() {
                self.merge(id, known, is_ordered);
            } else if op.effects().is_some_and(|all| all.iter().all(|effect| effect.kind == EffectKind::Read))
                && !op.has(Trait::RecursiveEffects)
            {
                self.merge(id, reads, is_ordered);
            }
        }
    }

    fn merge(&mut self, op: OpId, known: &mut Known, is_ordered: bool) {
        let hash = hash_of(self.ir.op(op));
        let Some(existing) = known.find(self.ir.op(op), hash) else { return known.insert(op, hash) };
        for index in 0..self.ir.op(op).results().len() {
            let (old, new) = (self.ir.op(op).result(index), self.ir.op(existing).result(index).id);
            if is_ordered {
                self.ir.replace_all_uses(old.id, new);
                continue;
            }
            // In a graph region a user may have been visited already. It keeps its operands, and so its hash.
            let unvisited = old.uses().filter(|operand| known.find(operand.user, hash_of(operand.user)).is_none());
            for (user, index) in unvisited.map(|operand| (operand.user.id, operand.index)).collect::<Vec<_>>() {
                self.ir.set_operand(user, index, new);
            }
        }
        self.dead.extend(Some(op).filter(|&op| self.ir.op(op).is_unused()));
        if self.ir.op(existing).loc() == Loc::Unknown {
            self.ir.set_loc(existing, self.ir.op(op).loc());
        }
    }
}

fn hash_of(op: Op) -> u64 {
    let mut hasher = FxHasher::default();
    (op.kind(), op.properties(), op.discardable_attrs()).hash(&mut hasher);
    op.results().types().for_each(|ty| ty.hash(&mut hasher));
    match op.has(Trait::Commutative) {
        true => {
            op.operands().map(|value| FxBuildHasher.hash_one(value.id)).fold(0, u64::wrapping_add).hash(&mut hasher)
        }
        false => op.operands().ids().hash(&mut hasher),
    }
    // Without this, all conditionals on one condition would be compared with each other.
    for child in op.children() {
        let captured = child.operands().filter(|value| value.block() != child.block());
        let captured = captured.map(|value| FxBuildHasher.hash_one(value.id)).fold(0, u64::wrapping_add);
        (child.kind(), child.properties(), captured).hash(&mut hasher);
    }
    hasher.finish()
}

/// Compares ops whose regions have at most one block each, up to locations and the names of what they define.
#[derive(Default)]
struct Equivalence {
    /// For each value defined on the left, its counterpart on the right.
    values: FxHashMap<ValueId, ValueId>,
}

impl Equivalence {
    fn ops(&mut self, left: Op, right: Op) -> bool {
        left.kind() == right.kind()
            && left.properties() == right.properties()
            && left.discardable_attrs() == right.discardable_attrs()
            && left.results().types().eq(right.results().types())
            && self.operands(left, right)
            && left.regions().len() == right.regions().len()
            && left.regions().zip(right.regions()).all(|(left, right)| match (left.entry(), right.entry()) {
                (Some(first), Some(second)) => {
                    left.has_one_block() && right.has_one_block() && self.blocks(first, second)
                }
                (first, second) => first.is_none() && second.is_none(),
            })
    }

    /// As in MLIR, operands that are out of order must be the very same values, and not just counterparts.
    fn operands(&self, left: Op, right: Op) -> bool {
        let (first, second) = (left.operands().ids(), right.operands().ids());
        let in_order =
            first.iter().zip(second).take_while(|&(one, other)| self.values.get(one).unwrap_or(one) == other).count();
        let rest = [first, second].map(|operands| {
            let mut rest = SmallVec::<[ValueId; 4]>::from(&operands[in_order..]);
            rest.sort_unstable();
            rest
        });
        rest[0] == rest[1] && (rest[0].is_empty() || left.has(Trait::Commutative))
    }

    fn blocks(&mut self, left: Block, right: Block) -> bool {
        self.values.extend(left.arguments().zip(right.arguments()).map(|(left, right)| (left.id, right.id)));
        left.arguments().types().eq(right.arguments().types())
            && left.ops().count() == right.ops().count()
            && left.ops().zip(right.ops()).all(|(left, right)| {
                self.values.extend(left.results().zip(right.results()).map(|(left, right)| (left.id, right.id)));
                self.ops(left, right)
            })
    }
}
