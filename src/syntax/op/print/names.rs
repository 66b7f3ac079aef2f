//! The printed names of values and blocks.
//!
//! A region's values are named before those of the regions inside it, and sibling regions reuse names.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::{Block, BlockId, Loc, Location, Op, Region, Value, ValueId};
use crate::spec::Field;
use crate::syntax::PrintOptions;

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    /// Out of scope, or a later result of a group.
    None,
    Number(u32),
    /// An index into `Names::ranges`.
    Text(u32),
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

pub struct Names {
    /// By the value's index, for a whole file.
    labels: Vec<Label>,
    /// In its place for a part of one, since there may be as many parts to print as there are values.
    few_labels: FxHashMap<ValueId, Label>,
    blocks: FxHashMap<BlockId, u32>,
    text: String,
    ranges: Vec<Range<u32>>,
    /// The texts in scope, as indices into `ranges`.
    used: HashTable<u32>,
    next: Counters,
    options: PrintOptions,
}

fn text_of<'a>(text: &'a str, ranges: &[Range<u32>], index: u32) -> &'a str {
    let range = &ranges[index as usize];
    &text[range.start as usize..range.end as usize]
}

impl Names {
    pub fn new(root: Op, options: PrintOptions) -> Names {
        let labels = vec![Label::None; if root.parent().is_none() { root.ir.value_bound() } else { 0 }];
        let (few_labels, blocks, text, ranges, used, next) = Default::default();
        let mut names = Names { labels, few_labels, blocks, text, ranges, used, next, options };
        names.name_results(root);
        names.name_regions(root.regions());
        names
    }

    pub fn label(&self, value: Value) -> Label {
        self.labels.get(value.id.index()).or_else(|| self.few_labels.get(&value.id)).copied().unwrap_or(Label::None)
    }

    pub fn text(&self, index: u32) -> &str {
        text_of(&self.text, &self.ranges, index)
    }

    pub fn block(&self, block: Block) -> Option<u32> {
        self.blocks.get(&block.id).copied()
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
            self.name_region(region);
            let own_texts = first_text..self.ranges.len() as u32;
            let nested: Vec<_> = region.ops().filter(|op| !op.region_ids().is_empty()).flat_map(Op::regions).collect();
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

    fn name_region(&mut self, region: Region) {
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
        let mut name = String::new();
        for (block, number) in region.blocks().zip(0..) {
            self.blocks.insert(block.id, number);
            for argument in block.arguments() {
                if self.label(argument) != Label::None {
                    continue;
                }
                name.clear();
                if number == 0 {
                    name.extend(["arg", itoa::Buffer::new().format(self.next.argument)]);
                    self.next.argument += 1;
                }
                self.set(argument, &name);
            }
            block.ops().for_each(|op| self.name_results(op));
        }
    }

    fn name_results(&mut self, op: Op) {
        let Some(first) = op.results().first() else { return };
        let def = op.def();
        if !self.options.generic {
            for (index, hint) in def.hints.iter().enumerate() {
                op.values_of(Field::Results(index)).first().inspect(|&value| self.set(value, hint));
            }
            def.names.inspect(|name_results| name_results(op, &mut |value, name| self.set(value, name)));
        }
        if self.label(first) == Label::None {
            self.set(first, "");
        }
    }

    /// An empty name asks for a number.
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
        match self.labels.get_mut(value.id.index()) {
            Some(slot) => *slot = label,
            None => _ = self.few_labels.insert(value.id, label),
        }
    }

    fn unique(&mut self, name: &str) -> u32 {
        let start = self.text.len();
        if name.starts_with(|first: char| first.is_ascii_digit()) {
            self.text.push('_');
        }
        for byte in name.bytes() {
            match byte {
                b' ' => self.text.push('_'),
                _ if byte.is_ascii_alphanumeric() || b"$._-".contains(&byte) => self.text.push(byte.into()),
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
            self.text.extend(["_", itoa::Buffer::new().format(self.next.conflict)]);
            self.next.conflict += 1;
        }
    }
}
