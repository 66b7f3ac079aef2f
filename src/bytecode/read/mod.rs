//! Reading a file: its header and sections, which are then read as the ops ask for them.
//!
//! Nothing in a file is trusted. A count is compared with the bytes that must hold its items before room is made for
//! them, and a value is checked as its text would be.

mod attributes;
mod elements;
mod entries;
mod ops;
mod properties;
mod resources;
mod tables;
mod types;
mod use_order;

use super::bytes::{Cursor, fault};
use super::format::{NEWEST_VERSION, section, since};
use crate::ir::{Attr, BlockId, Diagnostic, Ir, Name, Result, Source};

struct Reader<'a> {
    ir: &'a mut Ir,
    file: &'a [u8],
    version: u64,
    strings: Vec<tables::Text<'a>>,
    dialects: Vec<Name>,
    op_names: Vec<tables::OpName>,
    entries: entries::Entries<'a>,
    properties: Vec<properties::Properties<'a>>,
    /// The keys of the dialects' resources.
    handles: Vec<Name>,
    scopes: ops::Scopes,
    use_orders: use_order::UseOrders,
}

/// Appends the ops of the IR's source to a block.
pub fn read(ir: &mut Ir, block: BlockId) -> Result {
    let source = ir.source.clone();
    let mut cursor = Cursor(&source.text()[Source::BYTECODE_MAGIC.len()..]);
    let place = |mut error: Diagnostic| {
        error.loc = Attr::file_location(source.name().into(), 0, 0).into();
        error
    };
    let (version, producer) = header(&mut cursor).map_err(place)?;
    let mut reader = Reader {
        ir,
        file: source.text(),
        version,
        strings: Vec::new(),
        dialects: Vec::new(),
        op_names: Vec::new(),
        entries: Default::default(),
        properties: Vec::new(),
        handles: Vec::new(),
        scopes: Default::default(),
        use_orders: Default::default(),
    };
    reader.sections(cursor, block).map_err(|error| {
        let (error, producer) = (place(error), producer[..producer.len().min(80)].escape_ascii());
        let loc = error.loc;
        error.with_note(loc, format!("in bytecode version {version} produced by: {producer}"))
    })
}

fn header<'a>(cursor: &mut Cursor<'a>) -> Result<(u64, &'a [u8])> {
    match cursor.varint()? {
        version @ ..=NEWEST_VERSION => Ok((version, cursor.terminated_string()?)),
        version => {
            let message = format!("bytecode version {version} is newer than the current version {NEWEST_VERSION}");
            Err(fault(message).with_help(format!("write it with --emit-bytecode-version={NEWEST_VERSION}")))
        }
    }
}

impl<'a> Reader<'a> {
    fn sections(&mut self, mut cursor: Cursor<'a>, block: BlockId) -> Result {
        let title = |id: u8| format!("{} ({id})", section::NAMES[usize::from(id)]);
        let mut found = [None; section::NAMES.len()];
        while !cursor.is_empty() {
            let (id, contents) = cursor.section(self.file).map_err(|error| error.with_help(CUT_SHORT))?;
            if found[usize::from(id)].replace(contents).is_some() {
                return Err(fault(format!("duplicate top-level section: {}", title(id))));
            }
        }
        const CUT_SHORT: &str = "the file is truncated or damaged";
        let get = |id: u8| {
            let missing = || fault(format!("missing data for top-level section: {}", title(id))).with_help(CUT_SHORT);
            found[usize::from(id)].ok_or_else(missing)
        };
        self.read_strings(get(section::STRINGS)?)?;
        if self.version >= since::PROPERTIES {
            self.read_property_table(get(section::PROPERTIES)?)?;
        }
        self.read_dialects(get(section::DIALECTS)?)?;
        if get(section::RESOURCES).is_ok() || get(section::RESOURCE_SIZES).is_ok() {
            self.read_resources(get(section::RESOURCE_SIZES)?, get(section::RESOURCES)?)?;
        }
        self.read_entry_table(get(section::ENTRY_SIZES)?, get(section::ENTRIES)?)?;
        self.read_top_level(get(section::OPS)?, block)?;
        self.restore_use_orders()
    }
}
