//! Reads compiled GPU code: HSA code objects, cubins and fat binaries. The bytes may come from anywhere.

mod arguments;
pub mod disassemble;
mod hsa;
mod lines;
mod nvidia;
mod spills;

use object::LittleEndian;
use object::elf::{ELFMAG, EM_AMDGPU, EM_CUDA, FileHeader64, SHT_DYNSYM, SHT_SYMTAB, STT_FUNC, STT_OBJECT, SymbolType};
use object::read::elf::{FileHeader, SectionHeader, SectionTable};
use rustc_hash::FxHashMap;

pub use self::arguments::{Argument, ArgumentSource};
pub use self::lines::SourceLine;
pub use self::spills::SpillLine;
use super::chips::Chip;
use super::occupancy::{Demand, Launch, Occupancy};
use super::{backend_for_chip, signature};

type Elf = FileHeader64<LittleEndian>;

/// What a compiled object says about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CodeObject {
    /// The container.
    pub kind: CodeObjectKind,
    /// The chip or target ID, if it is recorded.
    pub chip: Option<String>,
    /// Sorted by name. Those of a fat binary are those of its first cubin that is not compressed.
    pub kernels: Vec<Kernel>,
}

/// The container of a [`CodeObject`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CodeObjectKind {
    /// AMD's HSA code object.
    Hsaco,
    /// NVIDIA's code for one chip.
    Cubin,
    /// NVIDIA's collection of cubins and PTX.
    Fatbin,
}

/// What a kernel uses. What its object does not record is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// Its symbol, which need not be UTF-8.
    pub name: Vec<u8>,
    /// The 32-bit registers of each thread.
    pub registers: Option<u32>,
    /// AMD's registers that a wave shares.
    pub scalar_registers: Option<u32>,
    /// The bytes of static shared memory of each block.
    pub shared_memory: Option<u32>,
    /// The bytes of stack of each thread.
    pub scratch: Option<u32>,
    /// How many stores of a 32-bit register the compiler added for lack of registers.
    pub spills: Option<u32>,
    /// The threads in a wave or warp.
    pub wave_size: Option<u32>,
    /// What a launch passes, in order. Only an object that gpuir built knows where each comes from.
    pub arguments: Vec<Argument>,
    /// How full it can keep its chip.
    pub occupancy: Option<Occupancy>,
    /// The most stores first. [`CodeObject::find_spill_lines`] fills it in.
    pub spill_lines: Vec<SpillLine>,
    pub(crate) launch: Launch,
    pub(crate) is_cu_mode: bool,
}

impl Kernel {
    fn occupancy_on(&self, chip: &Chip) -> Option<Occupancy> {
        let wave_size = self.wave_size.filter(|size| chip.wave_sizes.contains(size))?;
        let demand = Demand {
            registers: self.registers?,
            scalar_registers: self.scalar_registers.unwrap_or(0),
            shared_memory: u64::from(self.shared_memory?) + u64::from(self.launch.dynamic_shared_memory),
            wave_size,
            is_cu_mode: self.is_cu_mode,
        };
        backend_for_chip(chip).ok()?.room(chip, demand)?.occupancy(wave_size, self.launch)
    }
}

impl CodeObject {
    /// Reads an object, or says why it cannot. No input makes it panic, and it starts no program.
    pub fn read(bytes: &[u8]) -> Result<CodeObject, String> {
        let mut object =
            if bytes.starts_with(nvidia::FATBIN_MAGIC) { nvidia::read_fatbin(bytes) } else { read_elf(bytes) }?;
        object.kernels.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(object)
    }

    /// Whether the bytes begin as an object does, and so are no text.
    pub(crate) fn is_announced_by(bytes: &[u8]) -> bool {
        bytes.starts_with(&ELFMAG) || bytes.starts_with(nvidia::FATBIN_MAGIC)
    }
}

fn read_elf(bytes: &[u8]) -> Result<CodeObject, String> {
    let header = Elf::parse(bytes).map_err(|_| "it is neither a 64-bit ELF file nor a fat binary")?;
    let constants = constants(bytes).unwrap_or_default();
    let mut object = match header.e_machine(LittleEndian) {
        EM_AMDGPU => hsa::read(bytes, &constants),
        EM_CUDA => nvidia::read_cubin(bytes),
        _ => Err("it is an ELF file for neither an AMD nor an NVIDIA GPU".into()),
    }?;
    arguments::describe(&mut object.kernels, constants.get(signature::SYMBOL.as_bytes()).copied().unwrap_or_default());
    if let Some(chip) = object.chip.as_deref().and_then(Chip::named) {
        object.kernels.iter_mut().for_each(|kernel| kernel.occupancy = kernel.occupancy_on(chip));
    }
    Ok(object)
}

/// The little-endian number in `width` bytes at `offset`.
fn number(bytes: &[u8], offset: usize, width: usize) -> Option<usize> {
    let digits = bytes.get(offset..)?.get(..width)?;
    digits.iter().rev().fold(0, |number, &digit| number << 8 | u64::from(digit)).try_into().ok()
}

/// The contents of each variable, by its name.
type Constants<'a> = FxHashMap<&'a [u8], &'a [u8]>;

fn constants(bytes: &[u8]) -> Option<Constants<'_>> {
    let variables = symbols(bytes, STT_OBJECT).ok()?;
    let sections = Elf::parse(bytes).ok()?.sections(LittleEndian, bytes).ok()?;
    Some(variables.iter().filter_map(|it| Some((it.name, it.contents(&sections, bytes)?))).collect())
}

fn damaged(error: object::Error) -> String {
    format!("it is damaged: {error}")
}

/// The symbols of functions with their names, in the order of the table.
fn functions(bytes: &[u8]) -> Result<Vec<Symbol<'_>>, String> {
    symbols(bytes, STT_FUNC)
}

fn symbols(bytes: &[u8], kind: SymbolType) -> Result<Vec<Symbol<'_>>, String> {
    let sections = Elf::parse(bytes).and_then(|header| header.sections(LittleEndian, bytes)).map_err(damaged)?;
    let mut symbols = sections.symbols(LittleEndian, bytes, SHT_SYMTAB).map_err(damaged)?;
    if symbols.is_empty() {
        symbols = sections.symbols(LittleEndian, bytes, SHT_DYNSYM).map_err(damaged)?;
    }
    let mut names = NameBudget::new(bytes);
    let found = symbols.enumerate().filter(|(_, symbol)| symbol.st_type() == kind).map(|(index, symbol)| {
        let name = names.spend(symbols.symbol_name(LittleEndian, symbol))?;
        let section = symbols.symbol_section(LittleEndian, symbol, index).map_err(damaged)?;
        Ok(Symbol { index: index.0, name, section, symbol })
    });
    found.collect()
}

struct Symbol<'a> {
    index: usize,
    name: &'a [u8],
    section: Option<object::SectionIndex>,
    symbol: &'a object::elf::Sym64<LittleEndian>,
}

impl Symbol<'_> {
    /// `None` if it lies outside its section.
    fn contents<'b>(&self, sections: &SectionTable<'b, Elf>, bytes: &'b [u8]) -> Option<&'b [u8]> {
        let section = sections.section(self.section?).ok()?;
        let start = self.symbol.st_value.get(LittleEndian).checked_sub(section.sh_addr(LittleEndian))?;
        let rest = section.data(LittleEndian, bytes).ok()?.get(start.try_into().ok()?..)?;
        rest.get(..self.symbol.st_size.get(LittleEndian).try_into().ok()?)
    }
}

/// Keeps time and memory linear where many entries of a table share one long name.
struct NameBudget(usize);

impl NameBudget {
    fn new(file: &[u8]) -> NameBudget {
        NameBudget(file.len().saturating_mul(2))
    }

    fn spend<'a>(&mut self, name: object::Result<&'a [u8]>) -> Result<&'a [u8], String> {
        let name = name.map_err(damaged)?;
        self.0 = self.0.checked_sub(name.len()).ok_or("it is damaged: its names overlap")?;
        Ok(name)
    }
}
