//! Reading an op through its definition: fields, traits, and errors that name it.
//!
//! Naming a field that the op does not have is a bug and panics, except for attributes.

use std::fmt::Display;
use std::ops::Range;
use std::sync::PoisonError;

use easy_ext::ext;
use smallvec::SmallVec;

use super::cases::Case;
use super::definition::Extent;
use super::{Field, FieldName, Form, OpDef, Readable, Repeat, Trait, ValueField, field};
use crate::ir::{Attr, Block, Diagnostic, Ir, Name, NamedAttr, Op, OpKind, Type, Value, Values};
use crate::spec::prelude::*;

#[inline(never)]
fn segment(sizes: &[i64], index: usize) -> Range<usize> {
    // There are few, so a loop that is set up for vectors would take longer.
    let start = sizes.iter().take(index).fold(0usize, |sum, &size| sum.saturating_add(size.max(0) as usize));
    start..start + sizes.get(index).map_or(0, |&size| size.max(0) as usize)
}

/// [`segment`] of an attribute. Summing the sizes for each case of a wide switch would take quadratic time.
fn part_of(ir: &Ir, sizes: Option<Attr>, index: usize) -> Range<usize> {
    const MOST_SUMMED: usize = 64;
    let numbers = sizes.and_then(Attr::as_ints).unwrap_or_default();
    let Some(sizes) = sizes.filter(|_| (MOST_SUMMED..numbers.len()).contains(&index)) else {
        return segment(numbers, index);
    };
    let add = |end: &mut usize, &size: &i64| {
        *end += size.max(0) as usize;
        Some(*end)
    };
    let mut known = ir.part_ends.lock().unwrap_or_else(PoisonError::into_inner);
    let ends = known.entry(sizes).or_insert_with(|| numbers.iter().scan(0, add).collect());
    ends[index - 1]..ends[index]
}

/// Where a group lies among `total` values. Without sizes, the groups that vary share the spare values equally.
#[inline(always)]
pub(super) fn group_range(
    fields: &[ValueField],
    index: usize,
    total: usize,
    sizes: impl FnOnce() -> Option<&'static [i64]>,
) -> Range<usize> {
    match fields[index].extent {
        Extent::At(position) => position..position + 1,
        Extent::FromEnd(distance) => total.saturating_sub(distance)..total.saturating_sub(distance) + 1,
        Extent::Between(before, after) => before..total.saturating_sub(after).max(before),
        Extent::Shared => sizes().map_or_else(|| equal_share(fields, index, total), |sizes| segment(sizes, index)),
    }
}

/// The operands or the results, and where a group lies among them.
#[inline(always)]
fn locate(op: Op<'_>, field: Field) -> (Values<'_>, Range<usize>) {
    let def = op.def();
    let (all, fields, index, sizes) = match field {
        Field::Operands(index) => (op.operands(), &def.operands, index, &def.operand_segments),
        Field::Results(index) => (op.results(), &def.results, index, &def.result_segments),
        Field::AllOperands => return (op.operands(), 0..op.operands().len()),
        Field::AllResults => return (op.results(), 0..op.results().len()),
        _ => return (op.ir.values(&[]), 0..0),
    };
    (all, group_range(fields, index, all.len(), || op.properties()[(*sizes)?]?.as_ints()))
}

#[cold]
fn equal_share(fields: &[ValueField], index: usize, total: usize) -> Range<usize> {
    let varying = |fields: &[ValueField]| fields.iter().filter(|field| field.repeat != Repeat::One).count();
    let (all, before) = (varying(fields).max(1), varying(&fields[..index]));
    let share = total.saturating_sub(fields.len() - all) / all;
    let start = index - before + before * share;
    start..start + if fields[index].repeat == Repeat::One { 1 } else { share }
}

/// What the op is.
#[ext(Described)]
pub impl<'a> Op<'a> {
    #[inline]
    fn def(self) -> &'static OpDef {
        OpDef::of(self.kind())
    }

    fn name(self) -> &'static str {
        self.def().name
    }

    #[inline]
    fn dialect(self) -> &'static str {
        self.def().dialect
    }

    #[inline]
    fn has(self, wanted: Trait) -> bool {
        self.def().has(wanted)
    }

    /// A field, for code that serves several kinds of op. Code about one kind uses its view.
    #[inline]
    fn get<T: Readable<'a>>(self, name: FieldName) -> T {
        T::read(self, name)
    }

    /// The nearest op of a kind around this one.
    fn enclosing(self, kind: OpKind) -> Option<Op<'a>> {
        self.ancestors().find(|op| op.is(kind))
    }

    fn is_stand_in(self) -> bool {
        !self.def().is_registered() && self.is(OpDef::stand_in().kind)
    }

    /// "'name' op message", at the op.
    fn error(self, message: impl Display) -> Diagnostic {
        self.plain_error(format!("'{}' op {message}", self.name()))
    }

    /// The message alone, at the op.
    fn plain_error(self, message: impl Into<String>) -> Diagnostic {
        let mut error = Diagnostic::error(self.loc(), message);
        error.op = Some(self.id);
        error
    }
}

/// Attributes.
#[ext(Attributes)]
pub impl Op<'_> {
    /// An inherent attribute, or else a discardable one.
    #[inline(always)]
    fn attr(self, name: FieldName) -> Option<Attr> {
        match self.def().slot(name) {
            Some(slot) => self.properties()[slot],
            None => self.discardable_attr(name.text()),
        }
    }

    #[inline]
    fn attr_or_default(self, name: FieldName) -> Option<Attr> {
        match self.def().slot(name) {
            Some(slot) => self.def().attrs[slot].or_default(self.properties()[slot]),
            None => self.discardable_attr(name.text()),
        }
    }

    /// Whether a unit attribute is there, or a boolean one is true.
    fn flag(self, name: FieldName) -> bool {
        self.attr_or_default(name).is_some_and(|attr| attr.as_bool() != Some(false))
    }

    fn int(self, name: FieldName) -> Option<i64> {
        self.attr_or_default(name)?.as_i64()
    }

    /// A dense integer array; empty when absent.
    fn ints(self, name: FieldName) -> &'static [i64] {
        self.attr(name).and_then(Attr::as_ints).unwrap_or_default()
    }

    /// An array attribute; empty when absent.
    fn array(self, name: FieldName) -> &'static [Attr] {
        self.attr(name).and_then(Attr::as_array).unwrap_or_default()
    }

    fn string(self, name: FieldName) -> Option<Name> {
        self.attr_or_default(name)?.as_string()
    }

    /// The type that a type attribute holds.
    fn type_attr(self, name: FieldName) -> Option<Type> {
        self.attr(name)?.as_type()
    }

    /// The value of an enum attribute, bare or not.
    fn enum_value(self, name: FieldName) -> Option<i64> {
        self.attr_or_default(name)?.enum_value()
    }

    fn case<E: Case>(self, name: FieldName) -> Option<E> {
        self.get(name)
    }

    /// The spelling of an enum attribute's case, for printing; empty where it is absent.
    fn case_name(self, name: FieldName) -> &'static str {
        self.enum_case(name).unwrap_or_default()
    }

    /// The spelling of an enum attribute's case, bare or not.
    fn enum_case(self, name: FieldName) -> Option<&'static str> {
        match self.def().slot(name).map(|slot| self.def().attrs[slot].constraint.form()) {
            Some(Form::Enum(def)) => def.case(self.enum_value(name)?),
            _ => self.attr_or_default(name)?.enum_case(),
        }
    }

    fn symbol_name(self) -> Option<Name> {
        self.attr(field::sym_name)?.as_string()
    }

    /// The inherent attributes that are set, sorted by name.
    fn inherent_attrs(self) -> impl Iterator<Item = NamedAttr> + Clone {
        let def = self.def();
        def.sorted_slots.iter().filter_map(move |&slot| Some(def.attrs[slot].with(self.properties()[slot]?)))
    }

    /// What MLIR calls the op's attributes: the discardable and the inherent, but not the `properties`. Sorted by name.
    fn all_attrs(self) -> SmallVec<[NamedAttr; 8]> {
        let (def, properties, discardable) = (self.def(), self.properties(), self.discardable_attrs());
        let mut all = SmallVec::<[NamedAttr; 8]>::new();
        for &slot in def.sorted_slots.iter() {
            if let Some(value) = properties[slot].filter(|_| !def.attrs[slot].hidden) {
                all.push(def.attrs[slot].with(value));
            }
        }
        if !discardable.is_empty() {
            all.extend_from_slice(discardable);
            all.sort_by_key(|entry| entry.name);
        }
        all
    }
}

/// Operands, results, regions and successors.
#[ext(Groups)]
pub impl<'a> Op<'a> {
    /// Where a group lies among the operands or the results.
    fn range_of(self, field: Field) -> Range<usize> {
        locate(self, field).1
    }

    fn values_of(self, field: Field) -> Values<'a> {
        let (all, range) = locate(self, field);
        all.slice(range)
    }

    /// The first of [`Groups::values_of`], for the engines, which have the definition at hand.
    #[inline(always)]
    fn first_of(self, def: &OpDef, field: Field) -> Option<Value<'a>> {
        match (def.value_field(field).and_then(ValueField::fixed_position), field) {
            (Some(position), Field::Operands(_)) => self.operands().get(position),
            (Some(position), _) => self.results().get(position),
            _ => self.values_of(field).first(),
        }
    }

    fn group_range(self, name: FieldName) -> Range<usize> {
        self.range_of(self.def().known_field(name))
    }

    /// A group of operands or of results.
    fn group(self, name: FieldName) -> Values<'a> {
        self.values_of(self.def().known_field(name))
    }

    /// The one operand, or result, of a group.
    fn operand_named(self, name: FieldName) -> Value<'a> {
        self.group(name).at(0)
    }

    /// An optional operand or result.
    fn optional(self, name: FieldName) -> Option<Value<'a>> {
        self.group(name).first()
    }

    /// The type of the one operand or result of a group.
    fn type_of(self, name: FieldName) -> Type {
        self.operand_named(name).ty()
    }

    /// Where one part of a split group lies among the operands; for a group that is not split, all of it.
    fn part_range(self, field: Field, part: usize) -> Range<usize> {
        let whole = self.range_of(field);
        let Some(slot) = self.def().value_field(field).and_then(|field| field.split_by) else { return whole };
        let part = part_of(self.ir, self.properties()[slot], part);
        whole.start + part.start..whole.start + part.end
    }

    /// One part of a split group.
    fn subgroup(self, name: FieldName, part: usize) -> Values<'a> {
        self.operands().slice(self.part_range(self.def().known_field(name), part))
    }

    /// The operands that become a successor's arguments; `None` where the definition does not say.
    fn successor_range(self, successor: usize) -> Option<Range<usize>> {
        let fields = &self.def().successors;
        let index = successor.min(fields.len().checked_sub(1)?);
        Some(self.part_range(Field::Operands(fields[index].operands?), successor - index))
    }

    /// Whether the branch may hand a value of this type to a successor.
    fn can_pass(self, successor: usize, ty: Type) -> bool {
        let def = self.def();
        let group = def.successors.get(successor).or(def.successors.last()).and_then(|field| field.operands);
        group.is_some_and(|group| def.operands[group].constraint.admits(ty))
    }

    fn successor_operands(self, successor: usize) -> Values<'a> {
        self.operands().slice(self.successor_range(successor).unwrap_or_default())
    }
}

#[ext(Terminated)]
pub impl<'a> Block<'a> {
    /// The last op, if it is a terminator or may be one.
    fn terminator(self) -> Option<Op<'a>> {
        self.last_op().filter(|op| op.def().might_have(Trait::Terminator))
    }
}
