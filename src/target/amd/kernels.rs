//! Reads what each kernel uses from the MessagePack note of an HSA code object.

use crate::target::serialize::KernelResources;
use object::LittleEndian;
use object::elf::{FileHeader64, NoteType};
use object::read::elf::{FileHeader, SectionHeader};
use rmpv::Value;

const NT_AMDGPU_METADATA: NoteType = NoteType(32);
const COUNTS: [&str; 9] = [
    "agpr_count",
    "group_segment_fixed_size",
    "max_flat_workgroup_size",
    "private_segment_fixed_size",
    "sgpr_count",
    "sgpr_spill_count",
    "vgpr_count",
    "vgpr_spill_count",
    "wavefront_size",
];
const SIZES: [&str; 2] = ["reqd_workgroup_size", "workgroup_size_hint"];

/// Gives `None` if `code_object` has no readable metadata.
pub fn read(code_object: &[u8]) -> Option<Vec<KernelResources>> {
    listed_in(&metadata(code_object)?)
}

pub fn metadata(code_object: &[u8]) -> Option<Value> {
    const MOST_LEVELS: usize = 64;
    rmpv::decode::read_value_with_max_depth(&mut metadata_note(code_object)?, MOST_LEVELS).ok()
}

pub fn listed_in(metadata: &Value) -> Option<Vec<KernelResources>> {
    metadata["amdhsa.kernels"].as_array()?.iter().map(kernel).collect()
}

fn metadata_note(code_object: &[u8]) -> Option<&[u8]> {
    let sections = FileHeader64::<LittleEndian>::parse(code_object).ok()?.sections(LittleEndian, code_object).ok()?;
    let notes = sections.iter().filter_map(|section| section.notes(LittleEndian, code_object).ok()?).flatten();
    let mut notes = notes.map_while(Result::ok);
    Some(notes.find(|note| note.name() == b"AMDGPU" && note.n_type(LittleEndian) == NT_AMDGPU_METADATA)?.desc())
}

fn kernel(entry: &Value) -> Option<KernelResources> {
    let field = |name: &str| &entry[format!(".{name}").as_str()];
    let number = |value: &Value| value.as_u64().and_then(|number| number.try_into().ok()).unwrap_or(u32::MAX);
    Some(KernelResources {
        name: field("name").as_slice()?.to_vec(),
        counts: COUNTS.map(|name| (name, number(field(name)))),
        sizes: SIZES.map(|name| (name, [0, 1, 2].map(|axis| number(&field(name)[axis])))),
    })
}
