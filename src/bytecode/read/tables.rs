//! The tables of strings, dialects and op names.

use super::Reader;
use crate::bytecode::bytes::{Cursor, bad_index, fault, look_up};
use crate::bytecode::format::{section, since};
use crate::ir::{Diagnostic, Name, Result};
use crate::spec::prelude::*;
use crate::spec::{OpDef, versions};

/// A string, which is interned on first use.
pub struct Text<'a>(&'a [u8], Option<Name>);

#[derive(Clone, Copy)]
pub struct OpName {
    dialect: Name,
    name: Name,
    /// Whether the writer knew the op, and so has stored its properties by its definition.
    pub was_registered: bool,
    def: Option<&'static OpDef>,
}

/// Many names may share a string, so without a limit they could take far more room than the file.
const MAX_NAME_BYTES: usize = 1024;

impl<'a> Reader<'a> {
    /// The sizes come first, in reverse order. Each string ends in a null byte.
    pub(super) fn read_strings(&mut self, mut cursor: Cursor<'a>) -> Result {
        let sizes: Vec<u64> = cursor.list(Cursor::varint)?;
        for &size in sizes.iter().rev() {
            let text = cursor.take(size).ok().and_then(<[u8]>::split_last);
            self.strings.push(Text(text.ok_or_else(|| fault("string size exceeds the available data size"))?.1, None));
        }
        cursor.finish("the strings")
    }

    pub(super) fn string_at(&mut self, index: u64) -> Result<Name> {
        let Text(bytes, name) = self.strings.get_mut(index as usize).ok_or_else(|| bad_index("string", index))?;
        Ok(*name.get_or_insert_with(|| Name::new(bytes)))
    }

    pub(super) fn string(&mut self, cursor: &mut Cursor) -> Result<Name> {
        self.string_at(cursor.varint()?)
    }

    pub(super) fn dialect(&self, cursor: &mut Cursor) -> Result<Name> {
        look_up(&self.dialects, cursor.varint()?, "dialect").copied()
    }

    /// The index of a string, which has a flag from some version on.
    fn flagged_name(&mut self, cursor: &mut Cursor, flagged_since: u64) -> Result<(Name, bool)> {
        let (index, flag) = if self.version >= flagged_since { cursor.flagged()? } else { (cursor.varint()?, false) };
        match self.string_at(index)? {
            name if name.bytes().len() <= MAX_NAME_BYTES => Ok((name, flag)),
            _ => {
                Err(fault(format!("the name of a dialect or an op is longer than the limit of {MAX_NAME_BYTES} bytes")))
            }
        }
    }

    pub(super) fn read_dialects(&mut self, mut cursor: Cursor) -> Result {
        for _ in 0..cursor.count()? {
            let (name, has_version) = self.flagged_name(&mut cursor, since::DIALECT_VERSIONS)?;
            self.dialects.push(name);
            // Only the dialect itself could read its version, and none that is built in has one.
            if has_version && cursor.section(self.file)?.0 != section::DIALECT_VERSION {
                return Err(fault("expected dialect version section"));
            }
        }
        if self.version >= since::OPTIONAL_ARGUMENT_LOCATIONS {
            self.op_names.reserve(cursor.count()?);
        }
        while !cursor.is_empty() {
            let dialect = self.dialect(&mut cursor)?;
            for _ in 0..cursor.count()? {
                let (name, was_registered) = self.flagged_name(&mut cursor, since::PROPERTIES)?;
                self.op_names.push(OpName { dialect, name, was_registered, def: None });
            }
        }
        Ok(())
    }

    /// An op's definition, and whether the writer had one.
    #[inline]
    pub(super) fn op_name(&mut self, cursor: &mut Cursor) -> Result<(&'static OpDef, bool)> {
        let index = cursor.varint()?;
        let entry = *look_up(&self.op_names, index, "operation name")?;
        let def = entry.def.map_or_else(|| self.find_op(entry), Ok)?;
        self.op_names[index as usize].def = Some(def);
        Ok((def, entry.was_registered))
    }

    fn find_op(&self, OpName { dialect, name, .. }: OpName) -> Result<&'static OpDef> {
        let dot: &[u8] = if name.bytes().is_empty() { b"" } else { b"." };
        let name = Name::new([dialect.bytes(), dot, name.bytes()].concat());
        if name.bytes().is_empty() || name.bytes().contains(&0) {
            return Err(fault(format!("invalid operation name: \"{}\"", name.bytes().escape_ascii())));
        }
        let settings = self.ir.settings;
        let def = settings.dialects.op(name.as_str()).unwrap_or_else(|| OpDef::unregistered(name));
        if !settings.allow_unregistered_dialects && settings.dialects.dialect(def.dialect).is_none() {
            return Err(versions::explain_op(unknown_dialect(def.dialect), def.name, []));
        }
        Ok(def)
    }
}

fn unknown_dialect(name: &str) -> Diagnostic {
    fault(format!(
        "dialect '{}' is unknown. If this is intended, please call allowUnregisteredDialects() on the MLIRContext, \
         or use -allow-unregistered-dialect with the MLIR tool used.",
        name.escape_debug()
    ))
}
