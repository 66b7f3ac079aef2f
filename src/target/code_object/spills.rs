//! The lines of the source at which a kernel spills.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::disassemble::{Row, amd_instructions, function_code};
use super::lines::{Lines, SourceLine, cubin_address};
use super::{CodeObject, CodeObjectKind, Kernel, Symbol, nvidia};
use crate::target::chips::Chip;

/// A line whose code stores to the stack, or parks one kind of register in another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpillLine {
    /// Where it is.
    pub source: SourceLine,
    /// How many such instructions it has.
    pub stores: u32,
}

impl Kernel {
    /// A cubin tells only that there is a stack.
    pub(crate) fn may_spill(&self) -> bool {
        self.spills.or(self.scratch).is_some_and(|count| count > 0)
    }
}

impl CodeObject {
    /// Fills in [`Kernel::spill_lines`], if the object has line tables. `bytes` is what it was read from. For an AMD
    /// kernel that spills, this starts `gpuir-codegen`.
    pub fn find_spill_lines(&mut self, bytes: &[u8]) -> Result<(), String> {
        let is_amd = self.kind == CodeObjectKind::Hsaco;
        let elf = if is_amd { Some(bytes) } else { nvidia::cubin_in(bytes) };
        let Some(elf) = elf.filter(|_| self.kernels.iter().any(Kernel::may_spill)) else { return Ok(()) };
        let lines = Lines::read(elf);
        if lines.is_empty() {
            return Ok(());
        }
        let code: FxHashMap<_, _> = function_code(elf)?.into_iter().map(|it| (it.0.name, it)).collect();
        for index in 0..self.kernels.len() {
            let kernel = &self.kernels[index];
            let Some((function, code)) = code.get(&kernel.name[..]).filter(|_| kernel.may_spill()) else { continue };
            let stores = match is_amd {
                true => amd_stores(amd_instructions(self, function, code, &lines)?),
                false => self.nvidia_stores(function, code, &lines),
            };
            let mut counts = BTreeMap::<SourceLine, u32>::new();
            stores.into_iter().for_each(|source| *counts.entry(source).or_default() += 1);
            let mut found: Vec<_> = counts.into_iter().map(|(source, stores)| SpillLine { source, stores }).collect();
            found.sort_by_key(|line| !line.stores);
            self.kernels[index].spill_lines = found;
        }
        Ok(())
    }

    /// From sm_70 on an instruction has 16 bytes, of which the first 12 bits say what it does.
    fn nvidia_stores(&self, function: &Symbol, code: &[u8], lines: &Lines) -> Vec<SourceLine> {
        /// `STL`, with its address in a register, or in a register and a uniform one.
        const STORE_LOCAL: [u16; 2] = [0x387, 0x987];
        if self.chip.as_deref().and_then(Chip::named).is_none_or(|chip| chip.version[0] < 7) {
            return Vec::new();
        }
        let instructions = code.as_chunks::<16>().0.iter().zip((0..).step_by(16));
        let stores = instructions.filter(|(it, _)| STORE_LOCAL.contains(&(u16::from_le_bytes([it[0], it[1]]) & 0xFFF)));
        stores.filter_map(|(_, offset)| lines.at(cubin_address(function).wrapping_add(offset)).cloned()).collect()
    }
}

fn amd_stores(rows: Vec<Row>) -> Vec<SourceLine> {
    let lines_of = |is_spill: fn(&str) -> bool| -> Vec<SourceLine> {
        rows.iter().filter(|row| is_spill(row.text.trim())).filter_map(|row| row.source.clone()).collect()
    };
    let found = lines_of(|text| {
        text.starts_with("scratch_store")
            || text.starts_with("v_writelane")
            || text.starts_with("buffer_store") && text.contains(", off, s[")
    });
    // Matrix instructions use these registers too, so they count only where nothing else explains the spills.
    if found.is_empty() { lines_of(|text| text.starts_with("v_accvgpr_write")) } else { found }
}
