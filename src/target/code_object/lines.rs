//! Reads an object's line tables: which line of the source each instruction comes from.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gimli::{AttributeValue, DebugLine, DebugLineOffset, EndianSlice};
use object::LittleEndian;
use object::elf::EM_CUDA;
use object::read::elf::{FileHeader, SectionHeader};
use rustc_hash::FxHashMap;

use super::{Elf, Symbol, functions, number};

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct SourceLine {
    /// As it was when the object was built.
    pub file: Arc<Path>,
    /// From 1.
    pub line: u32,
}

/// By address, each with the line that starts there, or with none where a run of code ends.
#[derive(Default)]
pub(super) struct Lines(Vec<(u64, Option<SourceLine>)>);

/// Each function of a cubin starts at 0 in a section of its own, so the section's number is made part of an address.
pub(super) fn cubin_address(function: &Symbol) -> u64 {
    let section = function.section.map_or(0, |section| section.0 as u64);
    (section << 32).wrapping_add(function.symbol.st_value.get(LittleEndian))
}

impl Lines {
    /// Of an ELF file. What is damaged is left out.
    pub fn read(bytes: &[u8]) -> Lines {
        let mut lines = Lines::default();
        lines.add_all(bytes);
        lines.0.sort_by_key(|(address, line)| (*address, line.is_some()));
        lines
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn at(&self, address: u64) -> Option<&SourceLine> {
        self.0[..self.0.partition_point(|&(start, _)| start <= address)].last()?.1.as_ref()
    }

    fn add_all(&mut self, bytes: &[u8]) -> Option<()> {
        const LONGEST_PATH: usize = 4096;
        let header = Elf::parse(bytes).ok()?;
        let (sections, is_cubin) =
            (header.sections(LittleEndian, bytes).ok()?, header.e_machine(LittleEndian) == EM_CUDA);
        let section =
            |name: &str| sections.section_by_name(LittleEndian, name.as_bytes())?.1.data(LittleEndian, bytes).ok();
        let mut tables = section(".debug_line")?.to_vec();
        if is_cubin {
            let starts: FxHashMap<_, _> =
                functions(bytes).ok()?.iter().map(|it| (it.index, cubin_address(it))).collect();
            relocate(&mut tables, section(".rel.debug_line").unwrap_or_default().chunks_exact(16), &starts);
            relocate(&mut tables, section(".rela.debug_line").unwrap_or_default().chunks_exact(24), &starts);
        }
        let [strings, line_strings] = [".debug_str", ".debug_line_str"].map(|name| section(name).unwrap_or_default());
        let path = |value: AttributeValue<EndianSlice<gimli::LittleEndian>>| {
            let text = match value {
                AttributeValue::String(text) => text.slice(),
                AttributeValue::DebugStrRef(offset) => strings.get(offset.0..)?,
                AttributeValue::DebugLineStrRef(offset) => line_strings.get(offset.0..)?,
                _ => return None,
            };
            let text = text[..text.len().min(LONGEST_PATH)].split(|&byte| byte == 0).next()?;
            let decoded: Vec<u8> =
                if is_cubin { percent_encoding::percent_decode(text).collect() } else { text.into() };
            Some(PathBuf::from(OsStr::from_bytes(&decoded)))
        };
        let (all, mut offset) = (DebugLine::new(&tables, gimli::LittleEndian), 0);
        while offset < tables.len() {
            let program = all.program(DebugLineOffset(offset), 8, None, None).ok()?;
            offset += usize::from(program.header().format().initial_length_size()) + program.header().unit_length();
            let (mut rows, mut files) = (program.rows(), FxHashMap::<u64, Option<Arc<Path>>>::default());
            while let Some((header, row)) = rows.next_row().ok()? {
                let file = files.entry(row.file_index()).or_insert_with(|| {
                    let file = row.file(header)?;
                    let folder = file.directory(header).and_then(path).unwrap_or_default();
                    Some(folder.join(path(file.path_name())?).into())
                });
                let line =
                    row.line().and_then(|line| Some(SourceLine { file: file.clone()?, line: line.get() as u32 }));
                // Code of the line 0, which the compiler added, counts with what comes before it.
                if row.end_sequence() || line.is_some() {
                    self.0.push((row.address(), line.filter(|_| !row.end_sequence())));
                }
            }
        }
        Some(())
    }
}

/// An entry is a place, a kind, a symbol, and perhaps what to add in place of the number that stands there.
fn relocate<'a>(tables: &mut [u8], entries: impl Iterator<Item = &'a [u8]>, starts: &FxHashMap<usize, u64>) {
    let mut apply = |entry: &[u8]| {
        let (place, start) = (number(entry, 0, 8)?, starts.get(&number(entry, 12, 4)?)?);
        let added = number(entry, 16, 8).or_else(|| number(tables, place, 8))?;
        *tables.get_mut(place..)?.first_chunk_mut::<8>()? = start.wrapping_add(added as u64).to_le_bytes();
        Some(())
    };
    entries.for_each(|entry| _ = apply(entry));
}
