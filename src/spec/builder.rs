//! Making and changing ops by field name.

use std::collections::BTreeMap;
use std::ops::Range;

use easy_ext::ext;
use smallvec::SmallVec;

use super::{AttrField, Field, FieldName, Inference, OpDef, Writable};
use crate::ir::{Attr, BlockId, Ir, Loc, Name, NamedAttr, OpId, OpKind, OpState, RegionId, Type, ValueId};
use crate::spec::prelude::*;

#[ext(FillState)]
pub impl OpState {
    #[inline]
    fn new(kind: OpKind, loc: Loc) -> OpState {
        let (operands, group_sizes, result_types, attributes, successors, regions) = Default::default();
        let properties = match kind.def().attrs.len() {
            count @ ..=6 => SmallVec::from_buf_and_len([None; 6], count),
            count => vec![None; count].into(),
        };
        OpState { kind, loc, operands, group_sizes, result_types, properties, attributes, successors, regions }
    }

    fn def(&self) -> &'static OpDef {
        self.kind.def()
    }

    /// Adds the next group of operands.
    fn add_group(&mut self, values: &[ValueId]) {
        values.iter().for_each(|&value| self.operands.push(value));
        self.group_sizes.push(values.len() as u32);
    }

    /// Sets an inherent attribute, or else a discardable one.
    fn set_attr(&mut self, name: FieldName, value: Attr) {
        match self.def().slot(name) {
            Some(slot) => self.properties[slot] = Some(value),
            None => set_entry(&mut self.attributes, name.into(), Some(value)),
        }
    }

    fn get_attr(&self, name: FieldName) -> Option<Attr> {
        let discardable = || self.attributes.iter().find(|entry| entry.name == name).map(|entry| entry.value);
        self.def().slot(name).and_then(|slot| self.properties[slot]).or_else(discardable)
    }

    fn remove_attr(&mut self, name: FieldName) -> Option<Attr> {
        let value = self.get_attr(name);
        self.def().slot(name).inspect(|&slot| self.properties[slot] = None);
        self.attributes.retain(|entry| entry.name != name);
        value
    }

    /// The attributes with inherent names whose values their slots cannot hold.
    fn unstorable(&self) -> impl Iterator<Item = (&'static AttrField, Attr)> {
        let def = self.def();
        self.attributes.iter().filter_map(move |entry| {
            let slot = def.slot_for_entry(entry.name).filter(|&slot| !def.can_store(slot, entry.value))?;
            Some((&def.attrs[slot], entry.value))
        })
    }

    /// Moves attributes with inherent names into their slots, and fills in segment sizes and defaults.
    fn complete(&mut self) {
        let def = self.def();
        for &(slot, default) in def.filled_in.iter() {
            self.properties[slot].get_or_insert_with(|| default.get());
        }
        if !self.attributes.is_empty() {
            self.attributes.retain(|entry| {
                let Some(slot) = def.slot_for_entry(entry.name) else { return true };
                self.properties[slot] = Some(entry.value).filter(|&value| def.can_store(slot, value));
                false
            });
        }
        if let Some(slot) = def.operand_segments.filter(|&slot| self.properties[slot].is_none()) {
            let size = |index| self.group_sizes.get(index).map_or(0, |&size| i64::from(size));
            let sizes: SmallVec<[i64; 16]> = (0..def.operands.len()).map(size).collect();
            self.properties[slot] = Some(Attr::i32_array(&sizes));
        }
    }
}

/// Chained setters. Operands are given group by group, in the order of the definition.
#[ext(ChainState)]
pub impl OpState {
    #[inline]
    fn operand(self, value: ValueId) -> OpState {
        self.group(&[value])
    }

    /// One group for each value.
    #[inline]
    fn operands(mut self, values: &[ValueId]) -> OpState {
        values.chunks(1).for_each(|group| self.add_group(group));
        self
    }

    fn optional(self, value: Option<ValueId>) -> OpState {
        self.group(value.as_slice())
    }

    #[inline]
    fn group(mut self, values: &[ValueId]) -> OpState {
        self.add_group(values);
        self
    }

    #[inline]
    fn result(mut self, ty: Type) -> OpState {
        self.result_types.push(ty);
        self
    }

    fn results(mut self, types: impl IntoIterator<Item = Type>) -> OpState {
        self.result_types.extend(types);
        self
    }

    /// Does nothing for `None`.
    #[inline]
    fn attr(mut self, name: FieldName, value: impl Into<Option<Attr>>) -> OpState {
        value.into().inspect(|&value| self.set_attr(name, value));
        self
    }

    fn attrs(mut self, entries: impl IntoIterator<Item = NamedAttr>) -> OpState {
        entries.into_iter().for_each(|entry| self.set_attr(entry.name.into(), entry.value));
        self
    }

    /// Sets a unit attribute if `set`.
    fn flag(self, name: FieldName, set: bool) -> OpState {
        self.attr(name, set.then_some(Attr::UNIT))
    }

    /// Sets an inherent attribute.
    fn with(mut self, name: FieldName, value: impl Writable) -> OpState {
        let def = self.def();
        let Field::Attr(slot) = def.known_field(name) else { panic!("'{name}' is no attribute of '{}'", def.name) };
        self.properties[slot] = Some(value.to_attr(&def.attrs[slot].constraint));
        self
    }

    fn successor(mut self, block: BlockId) -> OpState {
        self.successors.push(block);
        self
    }

    fn region(mut self, region: RegionId) -> OpState {
        self.regions.push(region);
        self
    }
}

impl OpDef {
    /// The slot of segment sizes under their name from before properties.
    pub fn legacy_slot(&self, name: Name) -> Option<usize> {
        match name.as_str() {
            "operand_segment_sizes" => self.operand_segments,
            "result_segment_sizes" => self.result_segments,
            _ => None,
        }
    }

    /// How many sizes a slot holds, if it holds segment sizes.
    pub fn segment_count(&self, slot: usize) -> Option<usize> {
        let operands = (self.operand_segments == Some(slot)).then_some(self.operands.len());
        operands.or((self.result_segments == Some(slot)).then_some(self.results.len()))
    }

    /// The slot that an entry of an attribute dictionary fills.
    fn slot_for_entry(&self, name: Name) -> Option<usize> {
        self.slot(name.into()).or_else(|| self.legacy_slot(name)).filter(|&slot| !self.attrs[slot].hidden)
    }

    fn can_store(&self, slot: usize, value: Attr) -> bool {
        self.attrs[slot].constraint.is_of_class(value)
            && self.segment_count(slot).is_none_or(|count| value.as_ints().is_some_and(|sizes| sizes.len() == count))
    }
}

fn set_entry(entries: &mut Vec<NamedAttr>, name: Name, value: Option<Attr>) {
    entries.retain(|entry| entry.name != name);
    entries.extend(value.map(|value| NamedAttr { name, value }));
}

#[ext(CreateOps)]
pub impl Ir {
    /// Makes an op that is in no block. What the state leaves out is filled in: defaults, segment sizes, empty
    /// regions, and result types where the definition implies them.
    fn create(&mut self, mut state: OpState) -> OpId {
        state.complete();
        let def = state.def();
        let [_, _, (least_regions, _), _] = def.counts;
        while state.regions.len() < least_regions {
            state.regions.push(self.new_region());
        }
        if state.result_types.is_empty() && !def.results.is_empty() {
            state.result_types = Inference::of_state(self, &state).result_types().unwrap_or_default();
        }
        self.create_verbatim(&state)
    }

    /// Sets, or with `None` removes, an inherent attribute or else a discardable one.
    fn set_attr(&mut self, op: OpId, name: FieldName, value: impl Into<Option<Attr>>) {
        if let Some(slot) = self.op(op).def().slot(name) {
            return self.set_property(op, slot, value.into());
        }
        let mut entries = self.op(op).discardable_attrs().to_vec();
        set_entry(&mut entries, name.into(), value.into());
        self.set_discardable_attrs(op, &entries);
    }

    /// Replaces a group of operands, and mends the segment sizes.
    fn set_group(&mut self, op: OpId, name: FieldName, values: &[ValueId]) {
        let field = self.op(op).def().known_field(name);
        self.splice_group(op, field, self.op(op).range_of(field), values);
    }

    fn set_call_arguments(&mut self, call: OpId, values: &[ValueId]) {
        let Some(field) = self.op(call).def().call_arguments() else { return };
        self.splice_group(call, field, self.op(call).range_of(field), values);
    }

    /// Replaces the operands that a branch passes to one successor.
    fn set_successor_operands(&mut self, op: OpId, successor: usize, values: &[ValueId]) {
        let def = self.op(op).def();
        let Some(range) = self.op(op).successor_range(successor) else { return };
        let index = successor.min(def.successors.len() - 1);
        let Some(group) = def.successors[index].operands else { return };
        self.resize_segment(op, def.operands[group].split_by, successor - index, range.len(), values.len());
        self.splice_group(op, Field::Operands(group), range, values);
    }

    /// The same for many successors, in time that does not grow with their number.
    fn set_operands_of_successors(&mut self, op: OpId, mut lists: BTreeMap<usize, Vec<ValueId>>) {
        let (view, def) = (self.op(op), self.op(op).def());
        let split = def.successors.last().and_then(|it| Some((it.operands?, def.operands[it.operands?].split_by?)));
        if let Some((group, slot)) = split {
            let list = |at| lists.remove(&at).unwrap_or_else(|| view.successor_operands(at).ids().to_vec());
            let parts: Vec<_> = (def.successors.len() - 1..view.successor_ids().len()).map(list).collect();
            let sizes: Vec<i64> = parts.iter().map(|part| part.len() as i64).collect();
            self.splice_group(op, Field::Operands(group), view.range_of(Field::Operands(group)), &parts.concat());
            self.set_property(op, slot, Some(Attr::i32_array(&sizes)));
        }
        lists.iter().for_each(|(&successor, values)| self.set_successor_operands(op, successor, values));
    }

    fn splice_group(&mut self, op: OpId, field: Field, range: Range<usize>, values: &[ValueId]) {
        if let Field::Operands(group) = field {
            self.resize_segment(op, self.op(op).def().operand_segments, group, range.len(), values.len());
        }
        let old = self.op(op).operands().ids();
        self.set_operands(op, &[&old[..range.start], values, &old[range.end..]].concat());
    }

    fn resize_segment(&mut self, op: OpId, slot: Option<usize>, index: usize, removed: usize, added: usize) {
        let Some(slot) = slot else { return };
        let mut sizes = self.op(op).properties()[slot].and_then(Attr::as_ints).unwrap_or_default().to_vec();
        sizes[index] += added as i64 - removed as i64;
        self.set_property(op, slot, Some(Attr::i32_array(&sizes)));
    }

    fn make_stand_in(&mut self, op: OpId) {
        self.strip(op, OpDef::stand_in().kind);
    }
}
