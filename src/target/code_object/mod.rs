//! Reads compiled GPU code: HSA code objects, cubins and fat binaries. The bytes may come from anywhere.

pub mod disassemble;
mod hsa;
mod nvidia;

use object::LittleEndian;
use object::elf::{ELFMAG, EM_AMDGPU, EM_CUDA, FileHeader64, SHT_DYNSYM, SHT_SYMTAB, STT_FUNC};
use object::read::elf::FileHeader;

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
    match header.e_machine(LittleEndian) {
        EM_AMDGPU => hsa::read(bytes),
        EM_CUDA => nvidia::read_cubin(bytes),
        _ => Err("it is an ELF file for neither an AMD nor an NVIDIA GPU".into()),
    }
}

fn damaged(error: object::Error) -> String {
    format!("it is damaged: {error}")
}

/// The symbols of functions with their names, in the order of the table.
fn functions(bytes: &[u8]) -> Result<Vec<Function<'_>>, String> {
    let sections = Elf::parse(bytes).and_then(|header| header.sections(LittleEndian, bytes)).map_err(damaged)?;
    let mut symbols = sections.symbols(LittleEndian, bytes, SHT_SYMTAB).map_err(damaged)?;
    if symbols.is_empty() {
        symbols = sections.symbols(LittleEndian, bytes, SHT_DYNSYM).map_err(damaged)?;
    }
    let mut names = NameBudget::new(bytes);
    let functions = symbols.enumerate().filter(|(_, symbol)| symbol.st_type() == STT_FUNC).map(|(index, symbol)| {
        let name = names.spend(symbols.symbol_name(LittleEndian, symbol))?;
        let section = symbols.symbol_section(LittleEndian, symbol, index).map_err(damaged)?;
        Ok(Function { index: index.0, name, section, symbol })
    });
    functions.collect()
}

struct Function<'a> {
    index: usize,
    name: &'a [u8],
    section: Option<object::SectionIndex>,
    symbol: &'a object::elf::Sym64<LittleEndian>,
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
