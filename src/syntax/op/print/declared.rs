//! Runs an op's declared syntax as a printer.

use smallvec::SmallVec;

use super::{OpPrinter, RegionStyle};
use crate::ir::{Attr, Block, NamedAttr, Op, Region, Values};
use crate::spec::prelude::*;
use crate::spec::{Argument, Element, Field, Form, Format, OpDef, Repeat};

/// What a [`Directive`](crate::syntax::Directive) prints. Each method takes an argument's position.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub op: Op<'a>,
    arguments: &'a [Argument],
}

impl<'a> Shown<'a> {
    fn field(self, position: usize) -> Field {
        match self.arguments[position] {
            Argument::Field(field) | Argument::Type(field) => field,
            _ => panic!("argument {position} of a directive in '{}' is not a field", self.op.name()),
        }
    }

    /// The operands or results of a group, whether the argument is the group or its types.
    pub fn values(self, position: usize) -> Values<'a> {
        self.op.values_of(self.field(position))
    }

    pub fn attr(self, position: usize) -> Option<Attr> {
        if let Field::Attr(slot) = self.field(position) { self.op.properties()[slot] } else { None }
    }

    pub fn regions(self, position: usize) -> impl Iterator<Item = Region<'a>> + Clone {
        regions_of(self.op, self.field(position))
    }
}

/// Only the last field of its sort can be variadic.
fn extent(op: Op, field: Field) -> (usize, usize) {
    match field {
        Field::Region(index) if !op.def().regions[index].variadic => (index, 1),
        Field::Successor(index) if !op.def().successors[index].variadic => (index, 1),
        Field::Region(index) | Field::Successor(index) => (index, usize::MAX),
        _ => (0, usize::MAX),
    }
}

fn regions_of(op: Op<'_>, field: Field) -> impl Iterator<Item = Region<'_>> + Clone {
    let (start, count) = extent(op, field);
    op.regions().skip(start).take(count)
}

fn successors_of(op: Op<'_>, field: Field) -> impl Iterator<Item = Block<'_>> + Clone {
    let (start, count) = extent(op, field);
    op.successors().skip(start).take(count)
}

/// The sizes of a split group.
fn sizes_of(op: Op, field: Field) -> Option<&'static [i64]> {
    op.properties()[op.def().value_field(field)?.split_by?]?.as_ints()
}

fn is_present(op: Op, field: Field) -> bool {
    match field {
        Field::Attr(slot) => op.properties()[slot].is_some_and(|value| Some(value) != op.def().attrs[slot].default()),
        Field::Region(index) if !op.def().regions[index].variadic => !op.region(index).is_empty(),
        Field::Region(_) | Field::AllRegions => regions_of(op, field).next().is_some(),
        Field::Successor(_) | Field::AllSuccessors => successors_of(op, field).next().is_some(),
        _ => sizes_of(op, field).map_or(!op.values_of(field).is_empty(), |sizes| !sizes.is_empty()),
    }
}

/// The inherent attributes that no element shows and that differ from their defaults.
fn leftovers(op: Op<'_>, def: &'static OpDef, format: &'static Format) -> impl Iterator<Item = (NamedAttr, bool)> {
    format.unshown.iter().filter_map(move |&slot| {
        let (value, field) = (op.properties()[slot]?, &def.attrs[slot]);
        let is_left = Some(value) != field.default() || def.segment_count(slot).is_some();
        is_left.then(|| (field.with(value), field.hidden))
    })
}

impl OpPrinter {
    pub(super) fn declared(&mut self, op: Op, format: &'static Format, elements: &'static [Element]) {
        let (def, operands) = (op.def(), op.operands());
        for element in elements {
            match *element {
                Element::Literal(text) => self.mostly_one_byte(text),
                Element::Space => self.text(" "),
                Element::Newline => self.newline(),
                Element::Presence(_) => {}
                Element::Field { field: field @ Field::Operands(index), .. }
                    if def.operands[index].split_by.is_none() =>
                {
                    match def.operands[index].fixed_position().and_then(|position| operands.get(position)) {
                        Some(operand) => self.operand(operand),
                        None => self.operands(op.values_of(field)),
                    }
                }
                Element::Field { field, qualified } => self.field(op, field, qualified),
                Element::Type { field, qualified } => self.field_types(op, def, field, qualified),
                Element::FunctionalType(inputs, results) => {
                    self.functional_type(op.values_of(inputs).types(), op.values_of(results).types());
                }
                Element::AttrDict { .. }
                    if op.discardable_attrs().is_empty() && leftovers(op, def, format).next().is_none() => {}
                Element::AttrDict { keyword } => self.left_over_attrs(op, format, keyword),
                Element::PropDict => {
                    self.bracketed(" <{", leftovers(op, def, format), "}>", |printer, (entry, _)| {
                        printer.named_attr(entry)
                    });
                }
                Element::Optional(group) => {
                    let is_there = group.anchors.iter().any(|&field| is_present(op, field));
                    self.declared(op, format, if is_there != group.inverted { group.then } else { group.otherwise });
                }
                Element::AnyOrder(clauses) => {
                    let shown = clauses.iter().filter(|(_, fields)| fields.iter().any(|&field| is_present(op, field)));
                    shown.for_each(|(elements, _)| self.declared(op, format, elements));
                }
                Element::Custom(directive, arguments) => (directive.print)(self, Shown { op, arguments }),
            }
        }
    }

    #[inline(never)]
    fn left_over_attrs(&mut self, op: Op, format: &'static Format, has_keyword: bool) {
        let inherent = leftovers(op, op.def(), format).filter(|&(_, hidden)| !hidden && !format.has_prop_dict);
        let mut entries: SmallVec<[NamedAttr; 8]> = inherent.map(|(entry, _)| entry).collect();
        entries.extend_from_slice(op.discardable_attrs());
        entries.sort_by_key(|entry| entry.name);
        let open = if has_keyword { " attributes {" } else { " {" };
        self.bracketed(open, entries, "}", |printer, entry| printer.named_attr(entry));
    }

    /// The values of a group with commas; those of a split group in brackets, part by part.
    fn grouped(&mut self, op: Op, field: Field, print: fn(&mut OpPrinter, Values)) {
        let Some(sizes) = sizes_of(op, field) else { return print(self, op.values_of(field)) };
        self.commas(0..sizes.len(), |printer, part| {
            printer.text("(");
            print(printer, op.operands().slice(op.part_range(field, part)));
            printer.text(")");
        });
    }

    fn field(&mut self, op: Op, field: Field, qualified: bool) {
        match field {
            Field::Attr(slot) => {
                let field = &op.def().attrs[slot];
                if let Some(value) = field.or_default(op.properties()[slot]) {
                    self.constrained_attr(value, &field.constraint, qualified);
                }
            }
            Field::Region(_) | Field::AllRegions => self.commas(regions_of(op, field), |printer, region| {
                let is_implied = |last: Op| last.operands().is_empty() && last.all_attrs().is_empty();
                let last = region.entry().and_then(Block::last_op).filter(|_| op.def().implicit_terminator.is_some());
                printer.region(region, RegionStyle::FULL.with_terminator(!last.is_some_and(is_implied)));
            }),
            Field::Successor(_) | Field::AllSuccessors => self.commas(successors_of(op, field), OpPrinter::successor),
            _ => self.grouped(op, field, |printer, values| printer.operands(values)),
        }
    }

    fn field_types(&mut self, op: Op, def: &OpDef, field: Field, qualified: bool) {
        let group = def.value_field(field).filter(|group| group.repeat == Repeat::One);
        match group.and_then(|group| Some((group.constraint.form(), op.first_of(def, field)?))) {
            Some((Form::Dialect(_), value)) if !qualified => self.stripped_type(value.ty()),
            Some((_, value)) => self.ty(value.ty()),
            _ => self.grouped(op, field, |printer, values| printer.types(values.types())),
        }
    }
}
