//! An op's properties: an entry of their table, or before that existed, entries of the op's dictionary.

use rustc_hash::FxHashMap;

use super::Writer;
use crate::bytecode::bytes::Emit;
use crate::bytecode::format::{section, since};
use crate::bytecode::layout::{self, Stored};
use crate::ir::{Attr, Diagnostic, NamedAttr, Op, OpKind, Severity};
use crate::spec::prelude::*;

#[derive(Default)]
pub struct Table<'a> {
    numbers: FxHashMap<(OpKind, &'a [Option<Attr>]), u64>,
    data: Vec<u8>,
}

impl Table<'_> {
    pub fn write(&self, file: &mut Vec<u8>) {
        let mut count = Vec::new();
        count.count(self.numbers.len());
        file.section(section::PROPERTIES, &[&count, &self.data]);
    }
}

impl<'a> Writer<'a> {
    /// The numbers of an op's dictionary and of its properties, where it has them.
    #[inline]
    pub(super) fn attributes_and_properties(&mut self, op: Op<'a>) -> (Option<u64>, Option<u64>) {
        let has_table = self.version >= since::PROPERTIES;
        let merged = if has_table { Vec::new() } else { self.merged_attributes(op) };
        let entries = if has_table { op.discardable_attrs() } else { &merged };
        let dictionary = (!entries.is_empty()).then(|| self.attr(Attr::dictionary(entries)));
        (dictionary, (has_table && !op.properties().is_empty()).then(|| self.properties_of(op)))
    }

    fn merged_attributes(&mut self, op: Op) -> Vec<NamedAttr> {
        let (mut entries, mut lost) = (op.discardable_attrs().to_vec(), op.properties().len() > op.def().attrs.len());
        for (field, &value) in op.def().attrs.iter().zip(op.properties()) {
            lost |= field.hidden && value != field.default();
            entries.extend(value.filter(|_| !field.hidden).map(|value| field.with(value)));
        }
        if lost && self.loss.is_none() {
            let message = format!("bytecode version {} cannot hold the properties of '{}'", self.version, op.name());
            let warning = Diagnostic::new(Severity::Warning, op.loc(), message + ", which are dropped");
            self.loss = Some(warning.with_help(format!("version {} can", since::PROPERTIES)));
        }
        entries
    }

    #[inline]
    fn properties_of(&mut self, op: Op<'a>) -> u64 {
        let key = (op.kind(), op.properties());
        self.properties.numbers.get(&key).copied().unwrap_or_else(|| {
            let (number, bytes) = (self.properties.numbers.len() as u64, self.encode_properties(op));
            self.properties.data.blob(&bytes);
            self.properties.numbers.insert(key, number);
            number
        })
    }

    fn encode_properties(&mut self, op: Op) -> Vec<u8> {
        // An unregistered op has one attribute, which holds them all.
        let slots =
            if op.def().is_registered() { layout::of(op.def(), self.version) } else { vec![(0, Stored::Required)] };
        let mut out = Vec::new();
        for (slot, stored) in slots {
            let value = op.properties()[slot];
            let present = value.unwrap_or(Attr::UNIT);
            match stored {
                Stored::Optional => out.varint(self.optional_attr(value)),
                Stored::Required | Stored::SegmentArray(_) => out.varint(self.attr(present)),
                Stored::PackedSegments(_) => {
                    let sizes = present.as_ints().unwrap_or_default();
                    out.flagged(sizes.len() as u64, false);
                    sizes.iter().for_each(|&size| out.varint(size as u64));
                }
                Stored::Number(_) => out.varint(present.as_u64().unwrap_or(0)),
                Stored::Flag(_) => out.push(u8::from(value.is_some_and(|value| value.as_bool() != Some(false)))),
            }
        }
        out
    }
}
