//! Writing a file, in one walk over the ops. Strings, names, attributes and types are numbered as they are met.

mod attributes;
mod ops;
mod properties;
mod resources;
mod tables;
mod types;

use super::bytes::Emit;
use super::format::{NEWEST_VERSION, section, since};
use crate::ir::{Diagnostic, Ir, Op, Result, Source};

#[derive(Clone, Copy)]
pub struct WriteOptions {
    /// At most [`NEWEST_VERSION`].
    pub version: u64,
    /// Keeps only the keys of the dialects' resources.
    pub elides_resources: bool,
}

impl Default for WriteOptions {
    fn default() -> WriteOptions {
        WriteOptions { version: NEWEST_VERSION, elides_resources: false }
    }
}

struct Writer<'a> {
    ir: &'a Ir,
    version: u64,
    tables: tables::Tables,
    attrs: attributes::Known,
    types: types::Known,
    properties: properties::Table<'a>,
    numbers: ops::Numbers,
    /// The section of the ops.
    out: Vec<u8>,
    /// About the first op that has lost a property.
    loss: Option<Diagnostic>,
}

/// The bytecode of a verified op, and a warning if its version cannot hold all of it.
pub fn write(root: Op, options: WriteOptions) -> Result<(Vec<u8>, Option<Diagnostic>)> {
    let mut writer = Writer {
        ir: root.ir,
        version: options.version,
        tables: Default::default(),
        attrs: Default::default(),
        types: Default::default(),
        properties: Default::default(),
        numbers: ops::Numbers::new(root),
        out: Vec::new(),
        loss: None,
    };
    writer.top_level(root);
    let resources = writer.resources(options.elides_resources).map_err(|why| Diagnostic::error(root.loc(), why))?;

    let mut file = Source::BYTECODE_MAGIC.to_vec();
    file.reserve(4 * writer.out.len());
    file.varint(options.version);
    file.extend(concat!("gpuir", env!("CARGO_PKG_VERSION"), "\0").bytes());
    writer.tables.write_names(options.version, &mut file);
    writer.tables.write_entries(&mut file);
    file.section(section::OPS, &[&writer.out]);
    resources.write(&mut file);
    writer.tables.write_strings(&mut file);
    if options.version >= since::PROPERTIES {
        writer.properties.write(&mut file);
    }
    Ok((file, writer.loss))
}
