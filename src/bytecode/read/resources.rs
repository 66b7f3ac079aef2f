//! Resources: groups of keys and sizes in one section, and their values in another.

use super::Reader;
use crate::bytecode::bytes::{Cursor, fault};
use crate::bytecode::format::resource;
use crate::ir::{Attr, Name, Resource, Result};

impl Reader<'_> {
    pub(super) fn read_resources(&mut self, mut sizes: Cursor, mut values: Cursor) -> Result {
        for _ in 0..sizes.count()? {
            let owner = self.string(&mut sizes)?;
            self.resource_group(true, owner, &mut sizes, &mut values)?;
        }
        while !sizes.is_empty() {
            let owner = self.dialect(&mut sizes)?;
            if owner != "builtin" {
                return Err(fault(format!("unexpected resources for dialect '{owner}'")));
            }
            self.resource_group(false, owner, &mut sizes, &mut values)?;
        }
        Ok(())
    }

    fn resource_group(&mut self, external: bool, owner: Name, sizes: &mut Cursor, values: &mut Cursor) -> Result {
        for _ in 0..sizes.count()? {
            let name = self.string(sizes)?;
            let (mut cursor, kind) = (Cursor(values.take(sizes.varint()?)?), sizes.byte()?);
            self.handles.extend((!external).then_some(name));
            let (value, alignment) = match kind {
                // A key that is referred to need have no data.
                _ if !external && cursor.is_empty() => continue,
                resource::BLOB => {
                    let (alignment, size) = (cursor.varint()?, cursor.varint()?);
                    cursor.align(alignment, self.file)?;
                    (Attr::string(Name::new(cursor.take(size)?)), Some(alignment as u32))
                }
                resource::BOOL if external => (Attr::bool(cursor.bool()?), None),
                resource::STRING if external => (Attr::string(self.string(&mut cursor)?), None),
                _ => return Err(fault(format!("the resource '{name}' has the wrong kind: {kind}"))),
            };
            cursor.finish("a resource")?;
            self.ir.resources.push(Resource { external, owner, name, value, alignment });
        }
        Ok(())
    }
}
