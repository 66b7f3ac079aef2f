//! The printed names of values and blocks.
//!
//! A region's values are named before those of the regions inside it, and sibling regions reuse names.

use std::hash::BuildHasher;
use std::io::Write;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::ir::{Block, BlockId, DialectSet, Loc, Location, Op, Region, Value, ValueId};
use crate::spec::prelude::*;
use crate::spec::{Field, ops};
use crate::syntax::{PrintOptions, Printer};

#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// Out of scope, or a later result of a group.
    None,
    Number(u32),
    /// `arg` and a number.
    Argument(u32),
    /// An index into `Names::ranges`.
    Text(u32),
}

/// Beside a packed label: the value is one of several results, and so may need a number after its name.
const HAS_SIBLINGS: u32 = 1 << 31;

impl Label {
    fn pack(self) -> u32 {
        match self {
            Label::None => 0,
            Label::Number(number) => number << 2 | 1,
            Label::Argument(number) => number << 2 | 2,
            Label::Text(index) => index << 2 | 3,
        }
    }

    #[inline]
    fn unpack(packed: u32) -> Label {
        let number = (packed & !HAS_SIBLINGS) >> 2;
        match packed & 3 {
            0 => Label::None,
            1 => Label::Number(number),
            2 => Label::Argument(number),
            _ => Label::Text(number),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

#[derive(Clone)]
pub struct Names {
    /// By the value's index, for a whole file.
    labels: Vec<u32>,
    /// In its place for a part of one, since there may be as many parts to print as there are values.
    few_labels: FxHashMap<ValueId, u32>,
    blocks: FxHashMap<BlockId, u32>,
    text: Vec<u8>,
    ranges: Vec<Range<u32>>,
    /// The texts in scope, as indices into `ranges`.
    used: HashTable<u32>,
    /// No other name can look like that of an argument, so those need not be listed in `used`.
    are_arguments_apart: bool,
    next: Counters,
    options: PrintOptions,
}

fn text_of<'a>(text: &'a [u8], ranges: &[Range<u32>], index: u32) -> &'a [u8] {
    let range = &ranges[index as usize];
    &text[range.start as usize..range.end as usize]
}

impl Names {
    /// Names nothing yet. The table of labels takes memory only where it is written.
    pub fn empty(value_bound: usize, options: PrintOptions) -> Names {
        let (few_labels, blocks, text, ranges, used, next) = Default::default();
        let (labels, are_arguments_apart) = (vec![0; value_bound], false);
        Names { labels, few_labels, blocks, text, ranges, used, are_arguments_apart, next, options }
    }

    /// Names an op's results and all inside it, from the start, in place of what was named before.
    pub fn name_all(&mut self, root: Op) {
        // Only these can give a value a name such as `arg0`.
        self.are_arguments_apart =
            !self.options.name_loc_as_prefix && root.ir.settings.dialects == DialectSet::BUILT_IN;
        self.blocks = FxHashMap::default();
        self.text.clear();
        self.ranges.clear();
        self.next = Counters::default();
        self.name_results(root);
        self.name_regions(root.regions());
    }

    /// Whether each op inside can be named on its own, since this one defines no value and shows no block.
    pub fn can_wait_for_children(op: Op, options: PrintOptions) -> bool {
        let is_bare = |block: Block| block.arguments().is_empty() && block.ops().all(|op| op.results().is_empty());
        let is_module = op.is(ops::builtin::MODULE) || op.is(ops::gpu::MODULE);
        is_module && !options.generic && !options.unique_ssa_ids && op.body().is_some_and(is_bare)
    }

    #[inline(always)]
    fn packed(&self, value: Value) -> u32 {
        self.labels.get(value.id.index()).copied().unwrap_or_else(|| self.packed_of_few(value))
    }

    #[inline(never)]
    fn packed_of_few(&self, value: Value) -> u32 {
        self.few_labels.get(&value.id).copied().unwrap_or(0)
    }

    #[inline]
    fn label(&self, value: Value) -> Label {
        Label::unpack(self.packed(value))
    }

    #[inline(always)]
    fn write(&self, printer: &mut Printer, label: Label) {
        match label {
            Label::None => printer.text("<<UNKNOWN SSA VALUE>>"),
            Label::Number(number) => {
                printer.text("%");
                printer.small_int(number);
            }
            Label::Argument(number) => {
                printer.text("%arg");
                printer.small_int(number);
            }
            Label::Text(index) => {
                let Range { start, end } = self.ranges[index as usize];
                printer.text("%");
                printer.text_within(&self.text, start as usize..end as usize);
            }
        }
    }

    pub fn write_label(&self, printer: &mut Printer, value: Value) {
        self.write(printer, self.label(value));
    }

    #[inline(always)]
    pub fn write_operand(&self, printer: &mut Printer, value: Value) {
        match self.packed(value) {
            packed @ 1..HAS_SIBLINGS => self.write(printer, Label::unpack(packed)),
            _ => self.write_in_group(printer, value),
        }
    }

    #[inline(never)]
    fn write_in_group(&self, printer: &mut Printer, value: Value) {
        let Some(op) = value.defining_op().filter(|op| op.results().len() > 1) else {
            return self.write_label(printer, value);
        };
        let group = self.group_of(op, value.position());
        self.write_label(printer, op.result(group.start));
        if group.len() > 1 {
            printer.text("#");
            printer.int((value.position() - group.start) as i64);
        }
    }

    fn text(&self, index: u32) -> &[u8] {
        text_of(&self.text, &self.ranges, index)
    }

    pub fn block(&self, block: Block) -> Option<u32> {
        if block.is_entry() && block.region().is_some() { Some(0) } else { self.blocks.get(&block.id).copied() }
    }

    /// The results that share a name with this one.
    pub fn group_of(&self, op: Op, position: usize) -> Range<usize> {
        let is_labelled = |&index: &usize| self.label(op.result(index)) != Label::None;
        let count = op.results().len();
        (0..=position).rev().find(is_labelled).unwrap_or(0)..(position + 1..count).find(is_labelled).unwrap_or(count)
    }

    /// Last region first, as MLIR does; it shows where numbers are not reused.
    fn name_regions<'a>(&mut self, regions: impl DoubleEndedIterator<Item = Region<'a>>) {
        for region in regions.rev() {
            let (counters, first_text) = (self.next, self.ranges.len() as u32);
            let nested = self.name_region(region);
            let own_texts = first_text..self.ranges.len() as u32;
            self.name_regions(nested.into_iter());
            for index in own_texts {
                let hash = FxBuildHasher.hash_one(self.text(index));
                self.used.find_entry(hash, |&other| other == index).map(|entry| entry.remove()).ok();
            }
            if !self.options.generic && !self.options.unique_ssa_ids {
                self.next = counters;
            }
        }
    }

    /// Gives the regions directly inside.
    fn name_region<'a>(&mut self, region: Region<'a>) -> SmallVec<[Region<'a>; 4]> {
        if let Some((op, name_arguments)) = region.parent_op().and_then(|op| Some((op, op.def().argument_names?)))
            && !self.options.generic
        {
            let is_own = |value: Value| value.argument_of().and_then(Block::region) == Some(region);
            name_arguments(op, &mut |value, name| {
                if is_own(value) {
                    self.set(value, name)
                }
            });
        }
        let mut nested = SmallVec::new();
        for (block, number) in region.blocks().zip(0..) {
            self.blocks.extend((number > 0).then_some((block.id, number)));
            for argument in block.arguments() {
                if self.label(argument) != Label::None {
                    continue;
                }
                if number == 0 { self.name_argument(argument) } else { self.set(argument, "") }
            }
            for op in block.ops() {
                self.name_results(op);
                op.regions().for_each(|region| nested.push(region));
            }
        }
        nested
    }

    fn name_argument(&mut self, argument: Value) {
        let number = self.next.argument;
        self.next.argument += 1;
        match self.are_arguments_apart {
            true => self.store(argument, Label::Argument(number).pack()),
            false => self.set(argument, &format!("arg{number}")),
        }
    }

    fn name_results(&mut self, op: Op) {
        let Some(first) = op.results().first() else { return };
        let def = op.def();
        if !self.options.generic {
            for (index, hint) in def.hints.iter().enumerate() {
                op.first_of(def, Field::Results(index)).inspect(|&value| self.set(value, hint));
            }
            def.names.inspect(|name_results| name_results(op, &mut |value, name| self.set(value, name)));
        }
        if self.label(first) == Label::None {
            self.set(first, "");
        }
        if op.results().len() > 1 {
            op.results().for_each(|result| self.store(result, self.packed(result) | HAS_SIBLINGS));
        }
    }

    /// An empty name asks for a number.
    #[inline]
    fn set(&mut self, value: Value, name: &str) {
        let from_location = match self.options.name_loc_as_prefix.then(|| value.loc()) {
            Some(Loc::Attr(attr)) => attr.as_location(),
            _ => None,
        };
        let name = if let Some(Location::Named { name, .. }) = from_location { name.as_str() } else { name };
        let label = if name.is_empty() {
            self.next.value += 1;
            Label::Number(self.next.value - 1)
        } else {
            Label::Text(self.unique(name))
        };
        self.store(value, label.pack());
    }

    fn store(&mut self, value: Value, packed: u32) {
        match self.labels.get_mut(value.id.index()) {
            Some(slot) => *slot = packed,
            None => _ = self.few_labels.insert(value.id, packed),
        }
    }

    #[inline(never)]
    fn unique(&mut self, name: &str) -> u32 {
        let start = self.text.len();
        if name.starts_with(|first: char| first.is_ascii_digit()) {
            self.text.push(b'_');
        }
        for byte in name.bytes() {
            match byte {
                b' ' => self.text.push(b'_'),
                _ if byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'.' | b'_' | b'-') => self.text.push(byte),
                _ => _ = write!(self.text, "{byte:X}"),
            }
        }
        let stem = self.text.len();
        loop {
            let text = |&index: &u32| text_of(&self.text, &self.ranges, index);
            let (candidate, index) = (&self.text[start..], self.ranges.len() as u32);
            let hash = FxBuildHasher.hash_one(candidate);
            if self.used.find(hash, |other| text(other) == candidate).is_none() {
                self.used.insert_unique(hash, index, |other| FxBuildHasher.hash_one(text(other)));
                self.ranges.push(start as u32..self.text.len() as u32);
                return index;
            }
            self.text.truncate(stem);
            self.text.push(b'_');
            self.text.extend(itoa::Buffer::new().format(self.next.conflict).as_bytes());
            self.next.conflict += 1;
        }
    }
}
