//! What a conversion has decided but not yet done: which values stand for which, which ops are gone, and the casts
//! that bridge old and new types. A journal lets it take back a pattern whose ops turn out to have no lowering.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Rewriter, TypeConverter, reconcile_casts};
use crate::ir::{
    BlockId, Diagnostic, IdSet, Ir, Loc, Op, OpId, OpState, Place, RegionId, Result, Type, Value, ValueId,
};
use crate::spec::ops;
use crate::spec::prelude::*;
use crate::verify::Dominance;

type ValueList = SmallVec<[ValueId; 2]>;

pub(super) enum Change {
    Created(OpId),
    /// With the op as it was.
    Modified(OpId, Box<OpState>),
    /// With the block and the next op that it had.
    Moved(OpId, (BlockId, Option<OpId>)),
    /// With the region and the next block that it had.
    BlockMoved(BlockId, Option<(RegionId, Option<BlockId>)>),
    /// The last ops of the first block became the second.
    Split(BlockId, BlockId),
    Redirected(OpId, usize, BlockId),
    /// With what the values were mapped to.
    Mapped(ValueList, Option<ValueList>),
    ValueReplaced(ValueId),
    /// With the ops inside it that went with it.
    Retired(OpId, Vec<OpId>),
    Cast(OpId),
}

fn list_of(values: &[ValueId]) -> ValueList {
    // This spares a call to copy memory.
    if let &[only] = values { ValueList::from_buf_and_len([only; _], 1) } else { ValueList::from_slice(values) }
}

/// What stands for some values. Nearly always it is for one, which is quicker to find.
#[derive(Default)]
struct ValueMap {
    of_one: FxHashMap<ValueId, ValueList>,
    of_several: FxHashMap<ValueList, ValueList>,
}

impl ValueMap {
    fn len(&self) -> usize {
        self.of_one.len() + self.of_several.len()
    }

    #[inline]
    fn get(&self, values: &[ValueId]) -> Option<&ValueList> {
        if let [only] = values { self.of_one.get(only) } else { self.of_several.get(values) }
    }

    /// Gives what stood for them before.
    fn set(&mut self, values: &[ValueId], new: Option<ValueList>) -> Option<ValueList> {
        match (values, new) {
            (&[only], Some(new)) => self.of_one.insert(only, new),
            (&[only], None) => self.of_one.remove(&only),
            (_, Some(new)) => self.of_several.insert(values.into(), new),
            (_, None) => self.of_several.remove(values),
        }
    }
}

#[derive(Default)]
pub(super) struct Deferred {
    pub journal: Vec<Change>,
    mapping: ValueMap,
    mapped_to: IdSet<ValueId>,
    pub retired: IdSet<OpId>,
    /// Each cast, with the type that its value had before the conversion.
    casts: FxHashMap<OpId, Type>,
}

impl Deferred {
    pub fn map(&mut self, old: &[ValueId], new: &[ValueId]) {
        if old != new {
            new.iter().for_each(|&value| _ = self.mapped_to.insert(value));
            let before = self.mapping.set(old, Some(list_of(new)));
            self.journal.push(Change::Mapped(list_of(old), before));
        }
    }

    pub fn replace_value(&mut self, old: ValueId, new: &[ValueId]) {
        self.map(&[old], new);
        self.journal.push(Change::ValueReplaced(old));
    }

    pub fn retire(&mut self, op: Op) {
        if self.retired.insert(op.id) {
            let mut inside = Vec::new();
            for region in op.regions() {
                inside.extend(region.preorder().map(|inner| inner.id).filter(|&inner| self.retired.insert(inner)));
            }
            self.journal.push(Change::Retired(op.id, inside));
        }
    }

    /// A value, what stands for it, what stands for that, and so on.
    fn chain(&self, value: ValueId) -> impl Iterator<Item = ValueList> {
        let step = |current: &ValueList| {
            if current.len() == 1 {
                return self.mapping.get(current).map(|next| list_of(next));
            }
            let single = |&value: &ValueId| self.mapping.get(&[value][..]).cloned().unwrap_or(smallvec![value]);
            let next: ValueList = current.iter().flat_map(single).collect();
            if next != *current { Some(next) } else { self.mapping.get(current).cloned() }
        };
        // Folds in a graph region can map values in a circle.
        std::iter::successors(Some(smallvec![value]), step).take(self.mapping.len() + 1)
    }

    fn newest_of_type(&self, ir: &Ir, value: ValueId, ty: Type) -> Option<ValueId> {
        let fitting = |values: &[ValueId]| (values.len() == 1 && ir.type_of(values[0]) == ty).then(|| values[0]);
        match self.mapping.get(&[value][..]) {
            None => fitting(&[value]),
            Some(next) if next.len() == 1 && self.mapping.get(next).is_none() => {
                fitting(next).or_else(|| fitting(&[value]))
            }
            Some(_) => self.chain(value).filter_map(|values| fitting(&values)).last(),
        }
    }

    fn newest_but_casts(&self, ir: &Ir, value: ValueId) -> ValueList {
        let is_cast = |values: &ValueList| matches!(values[..], [only] if ir.value(only).defining_op().is_some_and(|op| self.casts.contains_key(&op.id)));
        self.chain(value).filter(|values| !is_cast(values)).last().unwrap_or(smallvec![value])
    }

    /// A cast of some values, right after the last of them, that stands for them from now on.
    fn cast(&mut self, ir: &mut Ir, inputs: &[ValueId], original: ValueId, ty: Type, loc: Loc) -> ValueId {
        let is_later = |first: ValueId, second: ValueId| {
            ir.value(second).defining_op().is_some_and(|op| Dominance::default().is_available(ir.value(first), op))
        };
        let last = inputs.iter().copied().reduce(|first, second| if is_later(first, second) { second } else { first });
        let last = ir.value(last.unwrap_or(original));
        let place = after_definition(last);
        let state = OpState::new(ops::builtin::UNREALIZED_CONVERSION_CAST, loc);
        let cast = ir.create(state.group(inputs).result(ty));
        place.inspect(|&place| ir.insert(cast, place));
        self.casts.insert(cast, ir.type_of(original));
        self.journal.push(Change::Cast(cast));
        let result = ir.op(cast).result(0).id;
        if !inputs.is_empty() {
            self.map(inputs, &[result]);
        }
        result
    }

    /// Takes back the changes after the first `kept`.
    pub fn roll_back(&mut self, ir: &mut Ir, kept: usize) {
        for change in self.journal.split_off(kept).into_iter().rev() {
            match change {
                Change::Created(op) | Change::Cast(op) => {
                    self.casts.remove(&op);
                    ir.erase(op);
                }
                Change::Modified(op, state) => restore(ir, op, &state),
                Change::Moved(op, (block, next)) => {
                    let next = next.filter(|&next| ir.op(next).block().is_some());
                    ir.insert(op, next.map_or(Place::End(block), Place::Before));
                }
                Change::BlockMoved(block, Some((region, next))) => ir.insert_block(block, region, next),
                Change::BlockMoved(block, None) => ir.detach_block(block),
                Change::Split(head, tail) => {
                    if let Some(first) = ir.block(tail).first_op() {
                        ir.move_tail(first.id, head);
                    }
                }
                Change::Redirected(op, index, block) => ir.set_successor(op, index, block),
                Change::Mapped(old, before) => _ = self.mapping.set(&old, before),
                Change::ValueReplaced(_) => {}
                Change::Retired(op, inside) => inside.iter().chain([&op]).for_each(|op| self.retired.remove(op)),
            }
        }
    }

    /// A value of the old one's type for its remaining uses, unless it has none.
    fn substitute(&mut self, ir: &mut Ir, old: ValueId) -> Option<ValueId> {
        let ty = ir.type_of(old);
        self.newest_of_type(ir, old, ty).filter(|&new| new != old).or_else(|| {
            let is_live = ir.value(old).users().any(|user| !self.retired.contains(&user.id));
            let newest = self.chain(old).skip(1).last().unwrap_or_default();
            (is_live || (self.mapped_to.contains(&old) && !newest.is_empty()))
                .then(|| self.cast(ir, &newest, old, ty, ir.value(old).loc()))
        })
    }

    /// Makes the replacements in the order in which they were decided. Returns the casts, oldest first.
    fn commit(&mut self, ir: &mut Ir) -> Vec<OpId> {
        let journal = std::mem::take(&mut self.journal);
        for change in &journal {
            let replaced = match *change {
                Change::ValueReplaced(value) => smallvec![value],
                Change::Retired(op, _) if ir.op(op).parent_region().is_some() => ir.op(op).results().id_list(),
                _ => continue,
            };
            for old in replaced {
                self.substitute(ir, old).inspect(|&new| ir.replace_all_uses(old, new));
            }
        }
        let mut casts = Vec::new();
        for change in journal.iter().chain(&self.journal) {
            match *change {
                Change::Retired(op, _) => ir.erase(op),
                Change::Cast(op) => casts.push(op),
                _ => {}
            }
        }
        casts.retain(|&cast| !ir.op(cast).is_erased());
        casts
    }
}

fn after_definition(value: Value) -> Option<Place> {
    value.argument_of().map(|block| Place::Start(block.id)).or(value.defining_op().map(|op| Place::After(op.id)))
}

fn restore(ir: &mut Ir, op: OpId, state: &OpState) {
    ir.set_operands(op, &state.operands);
    ir.set_discardable_attrs(op, &state.attributes);
    state.properties.iter().enumerate().for_each(|(slot, &value)| ir.set_property(op, slot, value));
    state.successors.iter().enumerate().for_each(|(index, &block)| ir.set_successor(op, index, block));
    for (result, &ty) in ir.op(op).results().id_list().into_iter().zip(&state.result_types) {
        ir.set_type(result, ty);
    }
}

impl Rewriter<'_> {
    /// In a conversion: what stands for a value now, cast to its converted type if need be.
    pub fn converted(&mut self, value: ValueId, types: &impl TypeConverter) -> Option<ValueId> {
        let (ty, deferred) = (types.convert(self.ir.type_of(value))?, self.deferred.as_mut()?);
        Some(deferred.newest_of_type(self.ir, value, ty).unwrap_or_else(|| {
            let inputs = deferred.newest_but_casts(self.ir, value);
            deferred.cast(self.ir, &inputs, value, ty, self.loc)
        }))
    }

    /// In a conversion: replaces an op's only result with several values that stand for it together.
    pub fn replace_by_parts(&mut self, op: OpId, parts: &[ValueId]) -> Option<()> {
        self.deferred.as_mut()?.map(self.ir.op(op).results().ids(), parts);
        self.erase(op)
    }

    /// In a conversion: the one or more values that stand for a value now, whatever their types.
    pub fn parts_of(&self, value: ValueId) -> Vec<ValueId> {
        self.deferred.as_ref().map_or(vec![value], |deferred| deferred.newest_but_casts(self.ir, value).to_vec())
    }

    /// In a conversion: casts a value, where it is defined, to several that stand for it from now on.
    pub fn cast_to_parts(&mut self, value: ValueId, types: &[Type]) -> Option<Vec<ValueId>> {
        let state = OpState::new(ops::builtin::UNREALIZED_CONVERSION_CAST, self.value(value).loc());
        let state = state.operand(value).results(types.iter().copied());
        let cast = self.at(after_definition(self.value(value))?, |rewriter| rewriter.create(state));
        let parts = self.op(cast).results().ids().to_vec();
        self.deferred.as_mut()?.map(&[value], &parts);
        Some(parts)
    }

    /// In a conversion: whether an op has been replaced or erased, though it is still there.
    pub fn is_retired(&self, op: OpId) -> bool {
        self.deferred.as_ref().is_some_and(|deferred| deferred.retired.contains(&op))
    }

    /// Ends a conversion.
    pub(super) fn commit(&mut self, types: &impl TypeConverter) -> Result {
        let mut deferred = self.deferred.take().unwrap_or_default();
        let casts = deferred.commit(self.ir);
        for cast in reconcile_casts(self.ir, &casts) {
            self.go_to(cast);
            let (inputs, ty) = (self.op(cast).operands().id_list(), self.op(cast).result(0).ty());
            if inputs.is_empty() {
                return Err(unresolved(self.op(cast), self.loc));
            }
            if let Some(value) = types.materialize(self, &inputs, ty, deferred.casts[&cast]) {
                self.replace(cast, &[value]);
            }
        }
        Ok(())
    }
}

fn unresolved(cast: Op, loc: Loc) -> Diagnostic {
    let ty = cast.result(0).ty();
    let message = format!(
        "failed to legalize unresolved materialization from () to ('{ty}') that remained live after conversion"
    );
    cast.users().take(1).fold(Diagnostic::error(loc, message), |error, user| {
        error.with_note(user.loc(), format!("see existing live user here: {}", crate::syntax::quote_op(user, true)))
    })
}
