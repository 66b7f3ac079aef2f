//! Keeps each tensor's storage for as long as a value needs it.
//!
//! Each tensor value has a register that holds its storage, from its definition to its last use. One that dies on a path
//! with no use holds it until it is defined again or its function returns, so dead tensors are never more than values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Coder;
use crate::ir::{Block, BlockId, Op, OpId, Value, ValueId, Values};
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::registers::{I64, Reg};
use crate::spec::ops::{affine, scf, vector};

/// How the op after which a value is dead uses it.
#[derive(Clone, Copy)]
struct LastUse {
    holder: Reg,
    uses: usize,
    /// Whether some of the uses are in the op's regions.
    is_nested: bool,
}

#[derive(Default)]
pub(super) struct Lifetimes {
    holders: Vec<Reg>,
    ends: FxHashMap<OpId, FxHashMap<ValueId, LastUse>>,
}

/// Whether the op runs one of its regions, once.
fn runs_once(op: Op) -> bool {
    matches!(op.kind(), scf::IF | scf::INDEX_SWITCH | scf::EXECUTE_REGION | affine::IF | vector::MASK)
}

/// The blocks from whose end one of `users` can be reached without passing the definition.
fn live_at_end<'a>(home: Block<'a>, users: impl Iterator<Item = Block<'a>>) -> FxHashSet<BlockId> {
    let (mut pending, mut live): (Vec<_>, _) = (users.collect(), FxHashSet::default());
    while let Some(block) = pending.pop() {
        if block.id != home.id {
            pending.extend(block.predecessors().filter(|it| live.insert(it.id)));
        }
    }
    live
}

fn last_uses(value: Value<'_>, holder: Reg) -> Vec<(Op<'_>, LastUse)> {
    let Some(home) = value.block() else { return Vec::new() };
    let is_outermost = |block: Block| block.region().map(|it| it.id) == home.region().map(|it| it.id);
    let mut last: FxHashMap<BlockId, (Op, LastUse)> = FxHashMap::default();
    for user in value.users() {
        for (op, block) in user.self_and_ancestors().map_while(|op| Some((op, op.block()?))) {
            let unused = (op, LastUse { holder, uses: 0, is_nested: false });
            let entry = last.entry(block.id).or_insert(unused);
            if entry.0.is_before(op) {
                *entry = unused;
            }
            if entry.0.id == op.id {
                entry.1.uses += 1;
                entry.1.is_nested |= op.id != user.id;
            }
            if is_outermost(block) {
                break;
            }
        }
    }
    let blocks = last.keys().map(|&block| value.ir.block(block)).filter(|&block| is_outermost(block));
    let live = live_at_end(home, blocks.clone());
    let mut pending: Vec<_> = blocks.filter(|block| !live.contains(&block.id)).collect();
    let mut found = Vec::new();
    while let Some(block) = pending.pop() {
        let Some(&(op, last_use)) = last.get(&block.id) else { continue };
        found.push((op, last_use));
        pending.extend(op.regions().filter(|it| runs_once(op) && it.has_one_block()).filter_map(|it| it.entry()));
    }
    found
}

impl Coder<'_> {
    /// A register that holds a tensor's storage until it is let go. That of a poison tensor holds nothing.
    pub fn keep(&mut self, tensor: &[Reg]) -> Reg {
        let (holder, is_unranked) = (self.fresh(I64), tensor.len() == 2);
        let word = tensor.get(usize::from(is_unranked)).copied().unwrap_or(holder);
        self.draft.lifetimes.holders.push(holder);
        self.effect(move |cx| {
            for lane in cx.lanes() {
                let address = match cx.word(word, lane) {
                    Ok(descriptor) if is_unranked => cx.read_word(lane, descriptor, 8)?,
                    address => address.unwrap_or(0),
                };
                cx.world.memory.hold(address);
                let earlier = cx.regs.row(holder)[lane].replace(address);
                cx.let_go(lane, earlier);
            }
            Ok(Flow::Next)
        });
        holder
    }

    pub fn let_go(&mut self, holders: Vec<Reg>) {
        if holders.is_empty() {
            return;
        }
        self.effect(move |cx| {
            for lane in cx.lanes() {
                for &holder in &holders {
                    let address = cx.regs.row(holder)[lane].replace(0);
                    cx.let_go(lane, address);
                }
            }
            Ok(Flow::Next)
        });
    }

    /// Starts the lives of the tensors among these values. All that was on its way has arrived with them.
    pub(super) fn hold(&mut self, values: Values) {
        if !values.types().any(|ty| ty.is_tensor()) {
            return;
        }
        let mut unused = Vec::new();
        for value in values.filter(|value| value.ty().is_tensor()) {
            let holder = self.keep(&self.get(value));
            unused.extend(value.is_unused().then_some(holder));
            for (op, last_use) in last_uses(value, holder) {
                self.draft.lifetimes.ends.entry(op.id).or_default().insert(value.id, last_use);
            }
        }
        self.let_go(unused);
        self.effect(|cx| {
            cx.lanes().for_each(|lane| cx.sweep(lane));
            Ok(Flow::Next)
        });
    }

    fn end_lives(&mut self, op: Op, is_over: fn(&LastUse) -> bool) {
        let Some(ends) = self.draft.lifetimes.ends.get_mut(&op.id) else { return };
        let holders = ends.extract_if(|_, it| is_over(it)).map(|(_, it)| it.holder).collect();
        self.let_go(holders);
    }

    /// For an op that does nothing with its operands but pass them to other values, which may then update them in place.
    pub fn hand_over(&mut self, op: Op) {
        self.end_lives(op, |it| !it.is_nested);
    }

    pub(super) fn end_operands(&mut self, op: Op) {
        self.end_lives(op, |_| true);
    }

    pub(super) fn end_function(&mut self) {
        let holders = std::mem::take(&mut self.draft.lifetimes.holders);
        self.let_go(holders);
    }

    /// Whether the op uses the value once, and nothing does afterwards.
    pub(super) fn is_last_use(&self, op: Op, value: Value) -> bool {
        self.draft.lifetimes.ends.get(&op.id).and_then(|ends| ends.get(&value.id)).is_some_and(|it| it.uses == 1)
    }
}
