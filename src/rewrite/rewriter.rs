//! Making, replacing and erasing ops, so that the driver that runs a pattern learns of each change.
//!
//! In a conversion, replaced and erased ops stay in place, with their uses, until the end.

use smallvec::SmallVec;

use super::deferred::{Change, Deferred};
use super::effort::Effort;
use super::fold::Memo;
use super::greedy::Worklist;
use super::symbols::SymbolIndex;
use crate::ir::{Diagnostic, Ir, Loc, Mapping, Op, OpId, OpKind, OpState, Place, Result, Type, Use, Value, ValueId};
use crate::spec::prelude::*;

pub struct Rewriter<'a> {
    /// Changes made directly are not seen by the driver; see [`Rewriter::modify`].
    pub ir: &'a mut Ir,
    /// What [`Rewriter::build`] gives new ops.
    pub loc: Loc,
    /// Before an op or at the end of a block, so that ops made one after another stand in that order.
    place: Place,
    errors: Vec<Diagnostic>,
    pub(super) worklist: Option<Worklist>,
    pub(super) deferred: Option<Deferred>,
    pub(super) symbols: SymbolIndex,
    pub(super) effort: Effort,
    pub memo: Memo,
}

impl<'a> Rewriter<'a> {
    /// Placed before the op, at its location. For an op that is in no block, set a place before making any.
    pub fn new(ir: &'a mut Ir, op: OpId) -> Rewriter<'a> {
        let (loc, symbols) = (ir.op(op).loc(), SymbolIndex::default());
        let (place, effort, memo) = (Place::Before(op), Effort::new(ir.op_bound()), Memo::default());
        Rewriter { ir, loc, place, errors: Vec::new(), worklist: None, deferred: None, symbols, effort, memo }
    }

    pub fn op(&self, op: OpId) -> Op<'_> {
        self.ir.op(op)
    }

    pub fn value(&self, value: ValueId) -> Value<'_> {
        self.ir.value(value)
    }

    pub fn ty(&self, value: ValueId) -> Type {
        self.ir.type_of(value)
    }

    pub fn place(&self) -> Place {
        self.place
    }

    pub fn set_place(&mut self, place: Place) {
        self.place = match place {
            Place::Before(_) | Place::End(_) => place,
            _ => match self.ir.resolve_place(place) {
                (_, Some(next)) => Place::Before(next),
                (block, None) => Place::End(block),
            },
        };
    }

    /// Goes before an op, and takes its location.
    pub fn go_to(&mut self, op: OpId) {
        (self.place, self.loc) = (Place::Before(op), self.op(op).loc());
    }

    /// Runs `build` at another place, and comes back.
    pub fn at<T>(&mut self, place: Place, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.place, self.loc);
        self.set_place(place);
        let result = build(self);
        (self.place, self.loc) = outer;
        result
    }

    /// Makes the pass fail with this error. Returns `None`, so that a pattern can end with it.
    pub fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.errors.push(error);
        None
    }

    /// Ends the greedy driver as soon as this pattern returns, for one that has left invalid IR.
    pub fn abandon(&mut self) {
        self.worklist = None;
    }

    /// The errors given to [`Rewriter::fail`].
    pub fn finish(&mut self) -> Result {
        self.errors.drain(..).reduce(Diagnostic::then).map_or(Ok(()), Err)
    }

    pub(super) fn record(&mut self, change: Change) {
        if let Some(deferred) = &mut self.deferred {
            deferred.journal.push(change);
        }
    }

    pub(super) fn revisit(&mut self, op: OpId) {
        if let Some(worklist) = &mut self.worklist {
            worklist.add(self.ir.op(op));
        }
    }

    pub(super) fn inserted(&mut self, op: OpId) {
        self.record(Change::Created(op));
        self.revisit(op);
    }
}

/// Making ops.
impl Rewriter<'_> {
    /// An empty state at the current location.
    pub fn build(&self, kind: OpKind) -> OpState {
        OpState::new(kind, self.loc)
    }

    /// Makes an op at the current place, as [`Ir::create`] does.
    pub fn create(&mut self, state: OpState) -> OpId {
        let op = self.ir.create(state);
        self.ir.insert(op, self.place);
        self.inserted(op);
        op
    }

    /// The first result of a new op.
    pub fn emit(&mut self, state: OpState) -> ValueId {
        let op = self.create(state);
        self.op(op).result(0).id
    }

    /// The result of a new op that has one operand in each group, and a result type that follows from them.
    pub fn apply(&mut self, kind: OpKind, operands: &[ValueId]) -> ValueId {
        self.emit(self.build(kind).operands(operands))
    }

    /// The same with the result type given.
    pub fn apply_as(&mut self, kind: OpKind, operands: &[ValueId], ty: Type) -> ValueId {
        self.emit(self.build(kind).operands(operands).result(ty))
    }

    pub fn clone_op(&mut self, op: OpId, mapping: &mut Mapping) -> OpId {
        let copy = self.ir.clone_op(op, mapping);
        self.ir.insert(copy, self.place);
        self.inserted_with_contents(copy);
        copy
    }

    pub(super) fn inserted_with_contents(&mut self, op: OpId) {
        self.op(op).preorder().map(|op| op.id).collect::<Vec<_>>().into_iter().for_each(|op| self.inserted(op));
    }
}

/// Changing ops.
impl Rewriter<'_> {
    /// Changes an op's operands, attributes, successors or result types in place.
    pub fn modify<T>(&mut self, op: OpId, change: impl FnOnce(&mut Ir) -> T) -> T {
        if self.deferred.is_some() {
            self.record(Change::Modified(op, Box::new(self.ir.state_of(op))));
        }
        let result = change(self.ir);
        self.memo.chains.note_change(self.ir.op(op));
        self.revisit(op);
        result
    }

    pub fn move_op(&mut self, op: OpId, place: Place) {
        if self.op(op).block().is_some() {
            self.record(Change::Moved(op, self.ir.resolve_place(Place::After(op))));
        }
        self.ir.insert(op, place);
        self.revisit(op);
    }

    pub fn replace_uses(&mut self, old: ValueId, new: ValueId) {
        match &mut self.deferred {
            Some(deferred) => deferred.replace_value(old, &[new]),
            None => self.replace_uses_where(old, new, |_| true),
        }
    }

    /// Takes effect at once, in a conversion too.
    pub fn replace_uses_where(&mut self, old: ValueId, new: ValueId, test: impl Fn(Use) -> bool) {
        let uses = self.value(old).uses().filter(|&operand| test(operand));
        for (user, index) in uses.map(|operand| (operand.user.id, operand.index)).collect::<SmallVec<[_; 8]>>() {
            self.modify(user, |ir| ir.set_operand(user, index, new));
        }
    }

    /// Gives each result's uses a value, and erases the op. Returns `Some`, so that a pattern can end with it.
    pub fn replace(&mut self, op: OpId, values: &[ValueId]) -> Option<()> {
        debug_assert_eq!(self.op(op).results().len(), values.len(), "replacing '{}'", self.op(op).name());
        for (result, &value) in self.op(op).results().id_list().into_iter().zip(values) {
            match &mut self.deferred {
                Some(deferred) => deferred.map(&[result], &[value]),
                None => self.replace_uses(result, value),
            }
        }
        self.erase(op)
    }

    /// Replaces an op with a new one.
    pub fn replace_with(&mut self, op: OpId, state: OpState) -> Option<()> {
        let new = self.create(state);
        self.replace(op, &self.op(new).results().id_list())
    }

    pub fn erase(&mut self, op: OpId) -> Option<()> {
        if let Some(deferred) = &mut self.deferred {
            deferred.retire(self.ir.op(op));
            return Some(());
        }
        if self.place == Place::Before(op) && self.op(op).block().is_some() {
            self.set_place(Place::After(op));
        }
        // Users go before what they use, so that each erasure can free the definitions of its operands.
        if !self.op(op).region_ids().is_empty() {
            let inside = self.op(op).children().map(|child| child.id).collect::<Vec<_>>();
            inside.into_iter().rev().for_each(|child| _ = self.erase(child));
        }
        if let Some(worklist) = &mut self.worklist {
            worklist.add_definitions(self.ir.op(op));
        }
        self.ir.erase(op);
        Some(())
    }
}
