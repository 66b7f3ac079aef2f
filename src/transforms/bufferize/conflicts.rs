//! Whether a write to a buffer spoils what a read of the same buffer expects.
//!
//! A read has a window of time, from the definition of its contents to the last moment after which it may still run.
//! A write inside the window is a conflict, but for the cases here.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::facts::{Access, AccessId, Definition, Facts, TensorId};
use super::order::Span;
use crate::dialects::common::mixed::Mixed;
use crate::dialects::linalg::Structured;
use crate::dialects::linalg::bufferize::is_elementwise_in;
use crate::dialects::memref::Slice;
use crate::ir::{Ir, Op, OpId, Value};
use crate::spec::bufferize::Role;
use crate::spec::prelude::*;
use crate::spec::{field, ops};

pub struct Window {
    pub access: AccessId,
    pub span: Span,
    /// `None` for an op that holds the buffer, so that no other write may fall into the window.
    pub definition: Option<Definition>,
    /// Within this stretch, the order of ops says nothing.
    repeated: Option<Span>,
}

impl Window {
    /// `None` where the contents do not matter, or there are none.
    pub fn of_read(facts: &Facts, id: AccessId) -> Option<Window> {
        let access = Some(&facts.accesses[id]).filter(|access| facts.needs_contents(access))?;
        let definition = facts.tensors[access.tensor].definition?;
        let (end, repeated) = facts.order.reach(access.op, definition.time);
        let span = definition.time.min(end)..=end.max(definition.time);
        Some(Window { access: id, span, definition: Some(definition), repeated })
    }

    pub fn of_hold(facts: &Facts, id: AccessId) -> Option<Window> {
        let access = Some(&facts.accesses[id]).filter(|access| access.holds_buffer())?;
        Some(Window { access: id, span: facts.order.span(access.op), definition: None, repeated: None })
    }
}

pub fn slice_of(op: Op) -> Option<Slice> {
    op.def().slot(field::static_offsets).map(|_| Slice::of(op))
}

/// Whether two indices are surely equal. Where `by_any_op` is not set, only affine arithmetic is compared.
fn is_same_index(first: Value, second: Value, by_any_op: bool, depth: usize) -> bool {
    let are_alike = |(one, other): (Op, Op)| {
        (one.is(ops::affine::APPLY) || (by_any_op && one.region_ids().is_empty() && one.is_pure()))
            && (one.kind(), one.properties(), first.position()) == (other.kind(), other.properties(), second.position())
            && one.operands().len() == other.operands().len()
            && one.operands().zip(other.operands()).all(|(one, other)| is_same_index(one, other, by_any_op, depth - 1))
    };
    first == second || (depth > 0 && first.defining_op().zip(second.defining_op()).is_some_and(are_alike))
}

fn is_same_slice(ir: &Ir, first: &Slice, second: &Slice, by_any_op: bool) -> bool {
    const DEPTH: usize = 3;
    first.entries().zip(second.entries()).all(|(first, second)| match (first.folded(ir), second.folded(ir)) {
        (Mixed::Dynamic(first), Mixed::Dynamic(second)) => {
            is_same_index(ir.value(first), ir.value(second), by_any_op, DEPTH)
        }
        (first, second) => first == second,
    })
}

fn inserts(access: &Access) -> bool {
    access.clause.is_some_and(|clause| clause.inserts) && access.op.operands().len() >= 2
}

#[derive(Default)]
pub struct Judge {
    /// Insertions, each with a tensor that is known to lie in the part that it overwrites.
    inside: RefCell<FxHashSet<(OpId, TensorId)>>,
}

impl Judge {
    /// The write must fall into the window.
    pub fn conflicts(&self, facts: &Facts, window: &Window, write: AccessId) -> bool {
        let Some(definition) = window.definition else { return window.access != write };
        let (is_same_use, read, write) =
            (window.access == write, &facts.accesses[window.access], &facts.accesses[write]);
        if write.aliases[..] == [definition.tensor] && !definition.has_twin {
            return false;
        }
        let is_ordered = window.repeated.as_ref().is_none_or(|repeated| !repeated.contains(&write.time));
        let comes_later = write.time > read.time && !facts.order.span(write.op).contains(&read.time);
        let is_harmless = || {
            is_same_use
                || comes_later
                || (read.op == write.op && is_elementwise(facts, read, write))
                || facts.order.excludes(read.op, write.time)
        };
        !((is_ordered && is_harmless()) || self.is_apart(facts, read, write, is_ordered))
    }

    /// The cases in which an insertion does not read what is written, or writes what is there already.
    fn is_apart(&self, facts: &Facts, read: &Access, write: &Access, is_ordered: bool) -> bool {
        if inserts(read) && read.position == 1 {
            // A slice that moves from one trip to the next leaves the writes of earlier trips in view.
            let stays =
                |op: Op| slice_of(op).is_none_or(|slice| slice.entries().all(|entry| entry.constant(op.ir).is_some()));
            let covers = |op: Op| (is_ordered || stays(op)) && self.lies_in_target(facts, write.tensor, op);
            let siblings =
                read.op.block().filter(|_| read.is_shared_update()).into_iter().flat_map(|block| block.ops());
            let mut siblings = siblings.filter(|op| op.operands().get(1) == Some(read.op.operand(1)));
            if covers(read.op) || siblings.any(covers) {
                return true;
            }
        }
        inserts(write)
            && write.position == 1
            && facts.id(write.op.operand(0)) == Some(read.tensor)
            && self.lies_in_target(facts, read.tensor, write.op)
    }

    /// Whether, along every path, a tensor comes from exactly the part of the destination that an op inserts into.
    fn lies_in_target(&self, facts: &Facts, tensor: TensorId, insertion: Op) -> bool {
        let (destination, target) = (insertion.operand(1), slice_of(insertion));
        let is_target = |value: Value| match (&target, value.defining_op()) {
            (None, Some(_)) => value == destination,
            (Some(target), Some(op)) => {
                op.def().bufferize.as_ref().is_some_and(|clause| clause.role == Role::Slices)
                    && op.operands().first() == Some(destination)
                    && slice_of(op)
                        .is_some_and(|slice| is_same_slice(op.ir, &slice, target, insertion.results().is_empty()))
            }
            _ => false,
        };
        let (mut known, earliest) = (self.inside.borrow_mut(), facts.order.time_of(destination));
        let (mut seen, mut pending) = (FxHashSet::default(), vec![tensor]);
        while let Some(id) = pending.pop() {
            let tensor = &facts.tensors[id];
            if known.contains(&(insertion.id, id)) || !seen.insert(id) || is_target(tensor.value) {
                continue;
            }
            let is_known_view = |&source: &AccessId| facts.accesses[source].clause.is_some();
            if tensor.time < earliest || tensor.sources.is_empty() || !tensor.sources.iter().all(is_known_view) {
                return false;
            }
            pending.extend(facts.sources(id));
        }
        known.extend(seen.into_iter().map(|id| (insertion.id, id)));
        true
    }
}

/// Two operands of one op.
fn is_elementwise(facts: &Facts, read: &Access, write: &Access) -> bool {
    facts.tensors[read.tensor].ancestor == facts.tensors[write.tensor].ancestor
        && read.clause.is_some_and(|clause| {
            clause.elementwise
                || Structured::of(read.op).is_some_and(|op| is_elementwise_in(op, [read.position, write.position]))
        })
}
