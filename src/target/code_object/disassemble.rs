//! Turns the functions of an HSA code object back into assembly, with the worker's help.

use std::fmt::Write;

use object::LittleEndian;
use object::read::elf::{FileHeader, SectionHeader, Sym};

use super::{CodeObject, Elf, damaged, functions};
use crate::target::amd::AMDGCN;
use crate::target::chips::Chip;
use crate::target::worker::Pool;
use crate::target::worker::protocol::{Machine, MachineCode};

/// Each function under its name, and each instruction with its address and encoding. `object` was read from `bytes`.
pub fn amd(object: &CodeObject, bytes: &[u8]) -> Result<String, String> {
    let chip = object.chip.as_deref().and_then(|target| target.split(':').next()).ok_or("it names no chip")?;
    if Chip::named(chip).is_none_or(|chip| chip.family != &AMDGCN) {
        return Err(format!("unknown chip {chip:?}"));
    }
    // The same encoding means `vcc` or `vcc_lo`, by the wave size.
    let is_wave_64 = object.kernels.iter().any(|kernel| kernel.wave_size == Some(64));
    let features = if is_wave_64 { "+wavefrontsize64" } else { "" }.into();
    let machine = Machine { triple: "amdgcn-amd-amdhsa".into(), chip: chip.into(), features, opt_level: 0 };

    let sections = Elf::parse(bytes).and_then(|header| header.sections(LittleEndian, bytes)).map_err(damaged)?;
    let mut functions = functions(bytes)?;
    functions.sort_by_key(|function| function.symbol.st_value(LittleEndian));
    let (mut text, mut unread) = (String::new(), bytes.len());
    for function in functions {
        let Some(section) = function.section else { continue };
        let section = sections.section(section).map_err(damaged)?;
        let (address, size) = (function.symbol.st_value(LittleEndian), function.symbol.st_size(LittleEndian));
        let contents = section.data(LittleEndian, bytes).map_err(damaged)?;
        let start = address.checked_sub(section.sh_addr(LittleEndian));
        let code = start.and_then(|start| contents.get(start.try_into().ok()?..)?.get(..size.try_into().ok()?));
        let code = code.ok_or("it is damaged: a function lies outside its section")?;
        // Aliases may share code, but not without end.
        let Some(left) = unread.checked_sub(code.len()) else { continue };
        unread = left;
        _ = writeln!(text, "{}:", function.name.escape_ascii());
        write_instructions(&mut text, &machine, address, code)?;
    }
    Ok(text)
}

fn write_instructions(text: &mut String, machine: &Machine, start: u64, code: &[u8]) -> Result<(), String> {
    let mut offset = 0;
    for instruction in Pool::shared().disassemble(MachineCode { machine: machine.clone(), bytes: code.to_vec() })? {
        _ = write!(text, "  {:<58} // {:08X}:", instruction.text.trim(), start.wrapping_add(offset as u64));
        let end = offset + instruction.size as usize;
        for &word in code.get(offset..end).unwrap_or_default().as_chunks().0 {
            _ = write!(text, " {:08X}", u32::from_le_bytes(word));
        }
        text.push('\n');
        offset = end;
    }
    Ok(())
}
