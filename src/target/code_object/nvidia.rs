//! NVIDIA's cubins and fat binaries. The vendor publishes neither layout; the tests compare with what `ptxas` reports.

use object::LittleEndian;
use object::read::elf::{FileHeader, SectionHeader};
use rustc_hash::FxHashMap;

use super::{Argument, CodeObject, CodeObjectKind, Elf, Kernel, NameBudget, damaged, functions, number, read_elf};
use crate::target::occupancy::Launch;

pub const FATBIN_MAGIC: &[u8] = &0xBA55_ED50_u32.to_le_bytes();

const WARP_SIZE: u32 = 32;
/// The bit of a symbol's `st_other` that marks a kernel.
const IS_ENTRY: u8 = 0x10;
/// Attributes in `.nv.info`, each with a symbol's index and a number.
const REGISTER_COUNT: u8 = 0x2f;
const STACK_SIZE: u8 = 0x12;
/// Attributes in a kernel's own `.nv.info.NAME`. The second form of a parameter is for those beyond 4 KiB in all.
const PARAMETER: u8 = 0x17;
const LARGE_PARAMETER: u8 = 0x45;
const MOST_THREADS: u8 = 0x05;
const REQUIRED_THREADS: u8 = 0x10;
/// From sm_90 on, a kernel's section of shared memory begins with so many bytes that belong to the system.
const RESERVED_SHARED_BYTES: u64 = 1024;

pub fn read_cubin(bytes: &[u8]) -> Result<CodeObject, String> {
    let sections = Elf::parse(bytes).and_then(|header| header.sections(LittleEndian, bytes)).map_err(damaged)?;
    let (architecture, suffix) = architecture(bytes).unwrap_or_default();
    let (mut info, mut shared, mut names) = (&[][..], FxHashMap::default(), NameBudget::new(bytes));
    let mut own_info = FxHashMap::default();
    for section in sections.iter() {
        let name = names.spend(sections.section_name(LittleEndian, section))?;
        if name == b".nv.info" {
            info = section.data(LittleEndian, bytes).map_err(damaged)?;
        } else if let Some(kernel) = name.strip_prefix(b".nv.info.") {
            own_info.insert(kernel, names.spend(section.data(LittleEndian, bytes))?);
        } else if let Some(kernel) = name.strip_prefix(b".nv.shared.") {
            let reserved = if architecture >= 90 { RESERVED_SHARED_BYTES } else { 0 };
            shared.insert(kernel, section.sh_size(LittleEndian).saturating_sub(reserved));
        }
    }
    let pair = |(attribute, value)| Some(((attribute, number(value, 0, 4)?), number(value, 4, 4)?));
    let attributes: FxHashMap<(u8, usize), usize> = records(info).filter_map(pair).collect();
    let kernels = functions(bytes)?.into_iter().filter(|function| function.symbol.st_other.0 & IS_ENTRY != 0);
    let kernels = kernels.map(|kernel| {
        // The stack of a recursive kernel has no known size.
        let attribute = |id| u32::try_from(*attributes.get(&(id, kernel.index))?).ok().filter(|&it| it != u32::MAX);
        let own = own_info.remove(kernel.name).unwrap_or_default();
        let [threads, most_threads] = [REQUIRED_THREADS, MOST_THREADS].map(|id| {
            let (_, sizes) = records(own).find(|&(attribute, _)| attribute == id)?;
            (0..3).try_fold(1, |all: u32, axis| all.checked_mul(number(sizes, 4 * axis, 4)? as u32))
        });
        Kernel {
            arguments: arguments(own),
            launch: Launch { threads, most_threads, dynamic_shared_memory: 0 },
            name: kernel.name.to_vec(),
            registers: attribute(REGISTER_COUNT),
            shared_memory: shared.get(kernel.name).map_or(Some(0), |&size| size.try_into().ok()),
            scratch: attribute(STACK_SIZE),
            wave_size: Some(WARP_SIZE),
            ..Kernel::default()
        }
    });
    let chip = Some(format!("sm_{architecture}{suffix}"));
    Ok(CodeObject { kind: CodeObjectKind::Cubin, chip, kernels: kernels.collect() })
}

/// A record has four bytes of no interest, a position, an offset, and a word that holds the size.
fn arguments(info: &[u8]) -> Vec<Argument> {
    let argument = |(attribute, value): (u8, &[u8])| {
        let size = match attribute {
            PARAMETER => number(value, 8, 4)? >> 18,
            LARGE_PARAMETER => number(value, 8, 2)?,
            _ => return None,
        };
        Some((
            number(value, 4, 2)?,
            Argument { offset: number(value, 6, 2)? as u32, size: size as u32, ty: None, source: None },
        ))
    };
    let mut arguments: Vec<_> = records(info).filter_map(argument).collect();
    arguments.sort_by_key(|&(position, _)| position);
    arguments.into_iter().map(|(_, argument)| argument).collect()
}

/// The chip's number, and `a` if the code is for that chip alone.
fn architecture(cubin: &[u8]) -> Option<(usize, &'static str)> {
    const ABI_VERSION: usize = 8;
    const FLAGS: usize = 48;
    let flags = number(cubin, FLAGS, 4)?;
    let (chip, is_specific) = if number(cubin, ABI_VERSION, 1)? < 8 { (flags, 0x800) } else { (flags >> 8, 0x8) };
    Some((chip & 0xff, if flags & is_specific != 0 { "a" } else { "" }))
}

/// A record is a format, an attribute and two more bytes, which in the sized format count the bytes that follow.
fn records(mut info: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    const SIZED: u8 = 4;
    std::iter::from_fn(move || {
        let (&[format, attribute, low, high], rest) = info.split_first_chunk()?;
        let length = if format == SIZED { u16::from_le_bytes([low, high]).into() } else { 0 };
        let (value, rest) = rest.split_at_checked(length)?;
        info = rest;
        Some((attribute, value))
    })
}

pub fn read_fatbin(bytes: &[u8]) -> Result<CodeObject, String> {
    let entries = fatbin_entries(bytes).ok_or("it is a damaged fat binary")?;
    let chip = entries.first().map(|(architecture, _)| format!("sm_{architecture}"));
    let kind = CodeObjectKind::Fatbin;
    match cubin_in(bytes) {
        Some(cubin) => Ok(CodeObject { kind, ..read_elf(cubin)? }),
        None => Ok(CodeObject { kind, chip, kernels: Vec::new() }),
    }
}

/// A cubin itself, or the first one of a fat binary that is not compressed.
pub fn cubin_in(bytes: &[u8]) -> Option<&[u8]> {
    let is_elf = |contents: &&[u8]| contents.starts_with(&object::elf::ELFMAG);
    Some(bytes).filter(is_elf).or_else(|| fatbin_entries(bytes)?.into_iter().map(|(_, contents)| contents).find(is_elf))
}

/// The chip's number and the contents of each entry.
fn fatbin_entries(bytes: &[u8]) -> Option<Vec<(usize, &[u8])>> {
    let mut rest = bytes.get(number(bytes, 6, 2)?..)?.get(..number(bytes, 8, 8)?)?;
    let mut entries = Vec::new();
    while !rest.is_empty() {
        let (header, after) = rest.split_at_checked(number(rest, 4, 4)?)?;
        let (contents, after) = after.split_at_checked(number(header, 8, 8)?)?;
        entries.push((number(header, 28, 4)?, contents));
        rest = after;
    }
    Some(entries)
}

impl CodeObject {
    /// Fills in the spills, which a cubin does not record, from what `ptxas -v` printed.
    pub(crate) fn add_spills(&mut self, log: &str) {
        let reports = log.split("Function properties for ").skip(1).filter_map(|report| {
            let (name, rest) = report.split_once('\n')?;
            let bytes: u32 = rest.split_once(" bytes spill stores")?.0.rsplit(' ').next()?.parse().ok()?;
            Some((name.as_bytes(), bytes.div_ceil(4)))
        });
        let spills: FxHashMap<&[u8], u32> = reports.collect();
        for kernel in &mut self.kernels {
            kernel.spills = spills.get(&kernel.name[..]).copied().or(kernel.spills);
        }
    }
}
