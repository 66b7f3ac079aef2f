//! How an op's properties are stored, which follows from its definition as it does in MLIR's generated code.

use super::format::since;
use crate::ir::{Attr, Type};
use crate::spec::{AttrField, Form, OpDef};

#[derive(Clone, Copy)]
pub enum Stored {
    Required,
    Optional,
    /// Segment sizes as a dense array, which may leave out the last ones.
    SegmentArray(usize),
    /// Segment sizes as numbers, which may leave out zeros.
    PackedSegments(usize),
    /// An integer or an enum's value, as a varint.
    Number(Type),
    /// A byte. The attribute is the one that stands for true.
    Flag(Attr),
}

/// Each slot, in the order of the file: attributes by name, then other properties as declared, then segment sizes.
pub fn of(def: &OpDef, version: u64) -> Vec<(usize, Stored)> {
    let stored = |slot: usize| match (def.segment_count(slot), &def.attrs[slot]) {
        (Some(count), _) if version >= since::PACKED_SEGMENTS => (slot, Stored::PackedSegments(count)),
        (Some(count), _) => (slot, Stored::SegmentArray(count)),
        (_, field) if field.hidden => (slot, native(field)),
        (_, field) => (slot, if field.required { Stored::Required } else { Stored::Optional }),
    };
    let mut slots: Vec<_> = def.sorted_slots.iter().copied().map(stored).collect();
    // Segment sizes have the last slots.
    slots.sort_by_key(|&(slot, stored)| {
        (def.attrs[slot].hidden || matches!(stored, Stored::PackedSegments(_))).then_some(slot)
    });
    slots
}

/// A property that MLIR does not hold as an attribute.
fn native(field: &AttrField) -> Stored {
    match (field.constraint.form(), field.constraint.builds()) {
        _ if !field.required && !field.filled_in => Stored::Optional,
        (Form::Enum(cases), _) => Stored::Number(Type::int(cases.width)),
        (_, Some(ty)) if ty == Type::I1 => Stored::Flag(Attr::bool(true)),
        (_, Some(ty)) if ty.is_integer() && ty.storage_width() <= 64 => Stored::Number(ty),
        _ if field.default() == Some(Attr::bool(false)) && field.constraint.admits(Attr::UNIT) => {
            Stored::Flag(Attr::UNIT)
        }
        _ => Stored::Required,
    }
}
