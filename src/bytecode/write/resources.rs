//! Writing resources: all external ones, and those of the builtin dialect that are referred to.

use rustc_hash::FxHashMap;

use super::Writer;
use super::tables::{BUILTIN, Numbered};
use crate::bytecode::bytes::Emit;
use crate::bytecode::format::{resource, section};
use crate::ir::{Name, Resource};

/// Each blob may need this much padding.
const MAX_ALIGNMENT: u32 = 1 << 16;

pub struct Sections {
    sizes: Vec<u8>,
    values: Vec<u8>,
    alignment: usize,
}

impl Sections {
    pub fn write(&self, file: &mut Vec<u8>) {
        file.section(section::RESOURCE_SIZES, &[&self.sizes]);
        file.push(section::RESOURCES | section::ALIGNED);
        file.count(self.values.len());
        file.count(self.alignment);
        file.align(self.alignment);
        file.extend_from_slice(&self.values);
    }
}

impl Writer<'_> {
    pub(super) fn resources(&mut self, elides_data: bool) -> Result<Sections, String> {
        let (mut owners, mut groups, mut own) =
            (Numbered::default(), Vec::<Vec<&Resource>>::new(), FxHashMap::default());
        for resource in &self.ir.resources {
            if resource.external {
                let group = owners.number(resource.owner) as usize;
                groups.resize_with(owners.items.len(), Vec::new);
                groups[group].push(resource);
            } else if !elides_data {
                own.insert(resource.name, resource);
            }
        }
        let mut out = Sections { sizes: Vec::new(), values: Vec::new(), alignment: 1 };
        out.sizes.count(groups.len());
        for (owner, group) in owners.items.into_iter().zip(groups) {
            out.sizes.varint(self.tables.strings.number(owner));
            out.sizes.count(group.len());
            group.into_iter().try_for_each(|resource| self.resource(resource.name, Some(resource), &mut out))?;
        }
        let keys = std::mem::take(&mut self.attrs.handles.items);
        if !keys.is_empty() {
            out.sizes.varint(BUILTIN);
            out.sizes.count(keys.len());
            keys.into_iter().try_for_each(|key| self.resource(key, own.get(&key).copied(), &mut out))?;
        }
        Ok(out)
    }

    fn resource(&mut self, key: Name, found: Option<&Resource>, out: &mut Sections) -> Result<(), String> {
        let start = out.values.len();
        let kind = match found.map(|it| (it.value, it.value.as_string(), it.alignment)) {
            None => resource::BLOB,
            Some((_, _, Some(alignment))) if alignment > MAX_ALIGNMENT => {
                return Err(format!(
                    "the alignment of the resource '{key}' is above the limit of {MAX_ALIGNMENT} bytes"
                ));
            }
            Some((_, Some(blob), Some(alignment))) => {
                let alignment = alignment.max(1) as usize;
                out.alignment = out.alignment.max(alignment);
                out.values.count(alignment);
                out.values.count(blob.bytes().len());
                out.values.align(alignment);
                out.values.extend_from_slice(blob.bytes());
                resource::BLOB
            }
            Some((_, Some(text), None)) => {
                out.values.varint(self.tables.strings.number(text));
                resource::STRING
            }
            Some((value, None, _)) => {
                out.values.push(u8::from(value.as_bool() == Some(true)));
                resource::BOOL
            }
        };
        out.sizes.varint(self.tables.strings.number(key));
        out.sizes.count(out.values.len() - start);
        out.sizes.push(kind);
        Ok(())
    }
}
