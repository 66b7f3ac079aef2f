//! `mem2reg`: replaces a slot with the values that are stored in it.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{Access, access, add_removable, has_padding};
use super::bits;
use super::ssa::Tree;
use crate::dialects::dlti::layout::DataLayout;
use crate::ir::{Attr, BlockId, Ir, MlirFault, Op, OpId, OpState, Place, RegionId, Type, ValueId};
use crate::rewrite::{Rewriter, has_known_branches};
use crate::spec::field;
use crate::spec::ops::{llvm, memref, ub};
use crate::spec::prelude::*;
use crate::verify::RegionKind;

/// The type of the one value that the op allocates.
fn slot_type(op: Op) -> Option<Type> {
    match op.kind() {
        llvm::ALLOCA => op.type_attr(field::elem_type).filter(|_| op.block().is_some_and(|block| block.is_entry())),
        memref::ALLOCA => Some(op.result(0).ty()).filter(|ty| ty.element_count() == Some(1))?.element(),
        _ => None,
    }
}

struct Plan {
    ty: Type,
    /// Each after those that dominate it.
    accesses: Vec<(OpId, Access)>,
    removable: Vec<OpId>,
    meetings: Vec<BlockId>,
}

fn plan(slot: Op, tree: &Tree, layout: &DataLayout) -> Option<Plan> {
    let (ty, mut accesses, mut removable) = (slot_type(slot)?, Vec::new(), Vec::new());
    let is_whole = |bytes: u64| bytes == layout.size(ty);
    for used in slot.result(0).uses() {
        let Some(found) = access(used) else {
            add_removable(used.user, &mut removable)?;
            continue;
        };
        let is_possible = match found {
            Access::Load(own) | Access::Store(own) => bits::can_hold(ty, own, layout),
            Access::Fill(bytes) => ty.width().is_some_and(|width| width > 0 && width % 8 == 0) && is_whole(bytes),
            Access::CopyFrom(bytes) | Access::CopyTo(bytes) => is_whole(bytes),
        };
        (is_possible && used.user.parent_region() == slot.parent_region())
            .then(|| accesses.push((used.user, found)))?;
    }
    // Copying in and out moves the padding too.
    let copies = |wanted: fn(u64) -> Access| accesses.iter().any(|&(_, found)| found == wanted(layout.size(ty)));
    (!(copies(Access::CopyTo) && copies(Access::CopyFrom) && has_padding(ty, layout))).then_some(())?;
    let block_of = |op: Op| op.block().map(|block| block.id);
    accesses.sort_by(|&(a, _), &(b, _)| {
        let rank = |op| block_of(op).map(|block| (tree.ranks.get(&block).copied().unwrap_or(usize::MAX), block));
        rank(a).cmp(&rank(b)).then_with(|| {
            if a == b {
                Ordering::Equal
            } else if a.is_before(b) {
                Ordering::Less
            } else {
                Ordering::Greater
            }
        })
    });
    let (mut writers, mut readers) = (FxHashSet::from_iter(block_of(slot)), Vec::new());
    for &(op, found) in &accesses {
        let keeps_some =
            matches!(found, Access::Store(own) if own != ty && layout.size_in_bits(own) < layout.size_in_bits(ty));
        let reads = matches!(found, Access::Load(_) | Access::CopyFrom(_));
        readers.extend(block_of(op).filter(|block| (reads || keeps_some) && !writers.contains(block)));
        writers.extend(block_of(op).filter(|_| !reads));
    }
    let meetings = tree.meetings(slot.ir, &writers, readers);
    let can_pass = |&block: &BlockId| {
        has_known_branches(slot.ir.block(block))
            && slot.ir.block(block).branches().all(|(op, way)| op.can_pass(way, ty))
    };
    let accesses = accesses.into_iter().map(|(op, found)| (op.id, found)).collect();
    meetings.iter().all(can_pass).then_some(Plan { ty, accesses, removable, meetings })
}

/// The slot's value in each block, as far as that has been rewritten. `None` while nothing is stored.
struct Values<'t> {
    tree: &'t Tree,
    slot: OpId,
    ty: Type,
    by_block: FxHashMap<BlockId, Option<ValueId>>,
    undefined: Option<ValueId>,
}

impl Values<'_> {
    fn at(&mut self, r: &mut Rewriter, block: BlockId) -> ValueId {
        let above = std::iter::successors(Some(block), |block| self.tree.parents.get(block).copied());
        let path: Vec<_> = above.clone().take_while(|block| !self.by_block.contains_key(block)).collect();
        let found = above.clone().nth(path.len()).and_then(|block| self.by_block[&block]);
        self.by_block.extend(path.into_iter().map(|block| (block, found)));
        found.unwrap_or_else(|| {
            *self.undefined.get_or_insert_with(|| {
                let slot = r.op(self.slot);
                let kind = if slot.is(llvm::ALLOCA) { llvm::MLIR_UNDEF } else { ub::POISON };
                let place = slot.block().map_or(Place::Before(self.slot), |block| Place::Start(block.id));
                let state = OpState::new(kind, slot.loc()).result(self.ty);
                r.at(place, |r| r.emit(state))
            })
        })
    }
}

fn promote(r: &mut Rewriter, slot: OpId, plan: Plan, tree: &Tree, layout: &DataLayout) -> Option<()> {
    let (ty, loc, pointer) = (plan.ty, r.op(slot).loc(), r.op(slot).result(0).id);
    let mut values =
        Values { tree, slot, ty, by_block: FxHashMap::from_iter([(r.op(slot).block()?.id, None)]), undefined: None };
    let variables: Vec<_> =
        r.value(pointer).users().filter(|op| op.is(llvm::INTR_DBG_DECLARE)).map(|op| op.id).collect();
    let announce = |r: &mut Rewriter, value: ValueId| {
        for &declaration in &variables {
            let [info, expression] = [field::varInfo, field::locationExpr].map(|name| r.op(declaration).attr(name));
            let state = OpState::new(llvm::INTR_DBG_VALUE, r.op(declaration).loc()).operand(value);
            r.create(state.attr(field::varInfo, info).attr(field::locationExpr, expression));
        }
    };
    for &block in &plan.meetings {
        let argument = r.ir.add_argument(block, ty, loc);
        values.by_block.insert(block, Some(argument));
        r.at(Place::Start(block), |r| announce(r, argument));
    }
    let alignment = (!r.ir.settings.keeps(MlirFault::CopyAlignment)).then(|| Attr::i64(1));
    for (op, found) in plan.accesses {
        r.go_to(op);
        let (block, operands) = (r.op(op).block()?.id, r.op(op).operands().id_list());
        let stored = match found {
            Access::Load(own) => {
                let whole = values.at(r, block);
                let part = bits::extract(r, whole, own, layout);
                r.replace(op, &[part]);
                continue;
            }
            Access::CopyFrom(_) => {
                let whole = values.at(r, block);
                r.replace_with(
                    op,
                    r.build(llvm::STORE).operands(&[whole, operands[0]]).attr(field::alignment, alignment),
                );
                continue;
            }
            Access::Store(_) => bits::insert(r, operands[0], ty, layout, |r| values.at(r, block)),
            Access::Fill(_) => bits::repeated(r, operands[1], ty),
            Access::CopyTo(_) => {
                r.emit(r.build(llvm::LOAD).operand(operands[1]).result(ty).attr(field::alignment, alignment))
            }
        };
        values.by_block.insert(block, Some(stored));
        announce(r, stored);
        r.erase(op);
    }
    for &block in &plan.meetings {
        for (branch, way) in r.ir.block(block).branches().map(|(op, way)| (op.id, way)).collect::<Vec<_>>() {
            let value = values.at(r, r.op(branch).block()?.id);
            r.ir.set_successor_operands(branch, way, &[r.op(branch).successor_operands(way).ids(), &[value]].concat());
        }
    }
    remove(r, &plan.removable);
    r.erase(slot)
}

/// A variable whose value was the pointer stays, with no value.
pub(super) fn remove(r: &mut Rewriter, removable: &[OpId]) {
    for &op in removable.iter().rev() {
        if r.op(op).is(llvm::INTR_DBG_VALUE) {
            let old = r.op(op).operand(0);
            let state = OpState::new(llvm::MLIR_UNDEF, old.loc()).result(old.ty());
            let undefined = r.at(Place::Before(op), |r| r.emit(state));
            r.ir.set_operand(op, 0, undefined);
        } else if !r.op(op).is_erased() {
            r.ir.erase(op);
        }
    }
}

pub fn run(ir: &mut Ir, root: OpId) {
    let mut pending: Vec<_> = ir.op(root).postorder().filter(|&op| slot_type(op).is_some()).map(|op| op.id).collect();
    let (mut r, mut trees) = (Rewriter::new(ir, root), FxHashMap::<RegionId, (Tree, DataLayout)>::default());
    // A slot whose address was stored in another is free once that has gone.
    loop {
        let count = pending.len();
        pending.retain(|&slot| {
            let region =
                r.op(slot).parent_region().filter(|&region| RegionKind::is_ordered(region) || region.has_one_block());
            let Some(region) = region else { return false };
            let (tree, layout) =
                trees.entry(region.id).or_insert_with(|| (Tree::new(region), DataLayout::at(r.op(slot))));
            plan(r.op(slot), tree, layout).and_then(|plan| promote(&mut r, slot, plan, tree, layout)).is_none()
        });
        if pending.len() == count {
            break;
        }
    }
}
