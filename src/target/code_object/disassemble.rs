//! Turns the functions of an object back into assembly: AMD's with the worker's help, NVIDIA's with `nvdisasm`.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use object::LittleEndian;
use object::read::elf::{FileHeader, Sym};
use rustc_hash::FxHashMap;

use super::lines::{Lines, SourceLine, cubin_address};
use super::{CodeObject, Elf, Symbol, damaged, functions, nvidia};
use crate::target::amd::AMDGCN;
use crate::target::chips::Chip;
use crate::target::scratch::{ScratchFile, run_tool};
use crate::target::worker::Pool;
use crate::target::worker::protocol::{Machine, MachineCode};

/// A line of a listing.
pub struct Row {
    pub text: String,
    /// Of an instruction, where the object has line tables.
    pub source: Option<SourceLine>,
}

/// Each function of an ELF file with its code, by address.
pub(super) fn function_code(bytes: &[u8]) -> Result<Vec<(Symbol<'_>, &[u8])>, String> {
    let sections = Elf::parse(bytes).and_then(|header| header.sections(LittleEndian, bytes)).map_err(damaged)?;
    let mut functions = functions(bytes)?;
    functions.sort_by_key(|function| function.symbol.st_value(LittleEndian));
    let (mut all, mut unread) = (Vec::new(), bytes.len());
    for function in functions.into_iter().filter(|function| function.section.is_some()) {
        let code = function.contents(&sections, bytes).ok_or("it is damaged: a function lies outside its section")?;
        // Aliases may share code, but not without end.
        let Some(left) = unread.checked_sub(code.len()) else { continue };
        unread = left;
        all.push((function, code));
    }
    Ok(all)
}

/// Each function under its name, and each instruction with its address and encoding. `object` was read from `bytes`.
pub fn amd(object: &CodeObject, bytes: &[u8]) -> Result<Vec<Row>, String> {
    let (lines, mut rows) = (Lines::read(bytes), Vec::new());
    for (function, code) in function_code(bytes)? {
        rows.push(Row { text: format!("{}:", function.name.escape_ascii()), source: None });
        rows.extend(amd_instructions(object, &function, code, &lines)?);
    }
    Ok(rows)
}

pub(super) fn amd_instructions(
    object: &CodeObject,
    function: &Symbol,
    code: &[u8],
    lines: &Lines,
) -> Result<Vec<Row>, String> {
    let chip = object.chip.as_deref().and_then(|target| target.split(':').next()).ok_or("it names no chip")?;
    if Chip::named(chip).is_none_or(|chip| chip.family != &AMDGCN) {
        return Err(format!("unknown chip {chip:?}"));
    }
    // The same encoding means `vcc` or `vcc_lo`, by the wave size.
    let is_wave_64 = object.kernels.first().is_some_and(|kernel| kernel.wave_size == Some(64));
    let features = if is_wave_64 { "+wavefrontsize64" } else { "" }.into();
    let machine = Machine { triple: "amdgcn-amd-amdhsa".into(), chip: chip.into(), features, opt_level: 0 };
    let (mut rows, mut offset) = (Vec::new(), 0);
    for instruction in Pool::shared().disassemble(MachineCode { machine, bytes: code.to_vec() })? {
        let address = function.symbol.st_value(LittleEndian).wrapping_add(offset as u64);
        let mut text = format!("  {:<58} // {address:08X}:", instruction.text.trim());
        let end = offset + instruction.size as usize;
        for &word in code.get(offset..end).unwrap_or_default().as_chunks().0 {
            _ = write!(text, " {:08X}", u32::from_le_bytes(word));
        }
        rows.push(Row { text, source: lines.at(address).cloned() });
        offset = end;
    }
    Ok(rows)
}

/// The labels and instructions that `nvdisasm` prints for a cubin, or for the first of a fat binary.
pub fn nvidia(nvdisasm: &Path, bytes: &[u8]) -> Result<Vec<Row>, String> {
    let cubin = nvidia::cubin_in(bytes).ok_or("it has no cubin that is not compressed")?;
    let file = ScratchFile::new(cubin)?;
    let output = run_tool(Command::new(nvdisasm).args(["--print-code", &file.path()]))
        .map_err(|error| format!("cannot start {}: {error}", nvdisasm.display()))?;
    if !output.status.success() {
        return Err(format!("`nvdisasm` failed: {}", String::from_utf8_lossy(&output.stderr).trim().escape_debug()));
    }
    let starts: FxHashMap<_, _> = functions(cubin)?.iter().map(|it| (it.name, cubin_address(it))).collect();
    let (lines, mut rows, mut section) = (Lines::read(cubin), Vec::new(), None);
    for line in String::from_utf8_lossy(&output.stdout).replace(|it: char| it.is_control() && it != '\n', " ").lines() {
        if let Some((offset, instruction)) = line.trim().strip_prefix("/*").and_then(|rest| rest.split_once("*/")) {
            let address =
                section.zip(u64::from_str_radix(offset, 16).ok()).map(|(start, at)| u64::wrapping_add(start, at));
            let source = address.and_then(|address| lines.at(address).cloned());
            rows.push(Row { text: format!("  {:<58} // {offset}", instruction.trim()), source });
        } else if let Some(label) = line.strip_suffix(':') {
            match label.strip_prefix(".text.") {
                Some(function) => section = starts.get(function.as_bytes()).copied(),
                None => rows.push(Row { text: line.into(), source: None }),
            }
        }
    }
    Ok(rows)
}
