//! The table of properties. An entry can only be decoded with the definition of an op that uses it.

use smallvec::{SmallVec, smallvec};

use super::Reader;
use crate::bytecode::bytes::{Cursor, bad_index, fault, look_up};
use crate::bytecode::layout::{self, Stored};
use crate::ir::{Attr, OpKind, OpState, Result, Type};
use crate::spec::prelude::*;
use crate::spec::{OpDef, versions};
use crate::syntax::set_properties;

pub struct Properties<'a> {
    bytes: Cursor<'a>,
    /// What they were for the op that used them last.
    decoded: Option<(OpKind, Box<[Option<Attr>]>)>,
}

/// An optional attribute that is not there.
const ABSENT: u8 = 1;

/// All the sizes, or those that are not 0, each with its position in its lowest bits.
fn packed_segments(cursor: &mut Cursor, count: usize) -> Result<Attr> {
    let (stored, is_sparse) = cursor.flagged()?;
    let position_bits = if is_sparse && stored > 0 { cursor.varint()? } else { 0 };
    if position_bits > 8 {
        return Err(fault(format!("reading sparse array with indexing above 8 bits: {position_bits}")));
    }
    let mut sizes: SmallVec<[i64; 16]> = smallvec![0; count];
    for index in 0..stored {
        let both = cursor.varint()?;
        let position = if is_sparse { both & ((1 << position_bits) - 1) } else { index };
        *sizes.get_mut(position as usize).ok_or_else(|| bad_index("segment", position))? =
            ((both >> position_bits) as i32).into();
    }
    Ok(Attr::i32_array(&sizes))
}

impl<'a> Reader<'a> {
    pub(super) fn read_property_table(&mut self, mut cursor: Cursor<'a>) -> Result {
        if !cursor.is_empty() {
            self.properties = cursor.list(|cursor| Ok(Properties { bytes: Cursor(cursor.blob()?), decoded: None }))?;
        }
        cursor.finish("the properties")
    }

    #[inline]
    pub(super) fn read_properties(&mut self, index: u64, was_registered: bool, state: &mut OpState) -> Result {
        let Properties { bytes, decoded } = look_up(&self.properties, index, "properties")?;
        if let Some((_, slots)) = decoded.as_ref().filter(|(kind, _)| *kind == state.kind) {
            state.properties = SmallVec::from_slice(slots);
            return Ok(());
        }
        let (mut cursor, def) = (*bytes, state.def());
        if !was_registered {
            let properties = self.attr(&mut cursor)?;
            set_properties(self.ir, state, properties)?;
        } else if def.is_registered() {
            self.native_properties(def, cursor, state).map_err(|mut error| {
                error.message = format!("cannot read the properties of '{}': {}", def.name, error.message);
                error.help.get_or_insert_with(|| OTHER_VERSION.into());
                error
            })?;
        } else {
            let error = fault(format!("cannot read the properties of '{}' without its definition", def.name));
            return Err(versions::explain_op(error.with_help(AS_ATTRIBUTES), def.name, []));
        }
        const AS_ATTRIBUTES: &str = "--emit-bytecode-version=4 stores them as attributes";
        const OTHER_VERSION: &str = "if another version of MLIR has written the file, the op may have other properties \
            there; text, or --emit-bytecode-version=4, stores them by name";
        self.properties[index as usize].decoded = Some((state.kind, state.properties[..].into()));
        Ok(())
    }

    fn native_properties(&mut self, def: &OpDef, mut cursor: Cursor, state: &mut OpState) -> Result {
        for (slot, stored) in layout::of(def, self.version) {
            let (field, cursor) = (&def.attrs[slot], &mut cursor);
            let value = match stored {
                Stored::Required => Some(self.attr(cursor)?),
                Stored::Optional => self.optional_attr(cursor)?,
                Stored::PackedSegments(count) => Some(packed_segments(cursor, count)?),
                Stored::SegmentArray(count) => {
                    let fitting = |attr: Attr| attr.as_ints_of(Type::I32).filter(|sizes| sizes.len() <= count);
                    let mut sizes = self.attr_as(cursor, "the op's segment sizes", fitting)?.to_vec();
                    sizes.resize(count, 0);
                    Some(Attr::i32_array(&sizes))
                }
                Stored::Number(ty) => Some(Attr::int(ty, cursor.varint()?)),
                Stored::Flag(set) => Some(if cursor.bool()? { set } else { Attr::bool(false) }),
            };
            if value.is_some_and(|value| !field.constraint.is_of_class(value)) {
                return Err(fault(format!("'{}' is an attribute of the wrong kind", field.name)));
            }
            state.properties[slot] = value;
        }
        // A later version may have added attributes. They do no harm unless they are set.
        if cursor.0.iter().all(|&byte| byte == ABSENT) { Ok(()) } else { cursor.finish("the last of them") }
    }
}
