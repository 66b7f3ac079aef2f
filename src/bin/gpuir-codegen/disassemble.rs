//! Decodes AMD machine code with LLVM's C interface.

use std::ffi::{CStr, CString};

use inkwell::llvm_sys::disassembler::{LLVMCreateDisasmCPUFeatures, LLVMDisasmDispose, LLVMDisasmInstruction};

use crate::protocol::{Instruction, MachineCode};

// inkwell leaves this part of the back end out. It only fills in LLVM's registry, and may be called again.
unsafe extern "C" {
    safe fn LLVMInitializeAMDGPUDisassembler();
}

pub fn disassemble(code: &MachineCode) -> Result<Vec<Instruction>, String> {
    LLVMInitializeAMDGPUDisassembler();
    let c_string = |text: &str| CString::new(text).map_err(|error| error.to_string());
    let machine = &code.machine;
    let (triple, chip, features) = (c_string(&machine.triple)?, c_string(&machine.chip)?, c_string(&machine.features)?);
    // SAFETY: the strings end in zero, and there are no callbacks.
    let decoder = unsafe {
        LLVMCreateDisasmCPUFeatures(
            triple.as_ptr(),
            chip.as_ptr(),
            features.as_ptr(),
            std::ptr::null_mut(),
            0,
            None,
            None,
        )
    };
    if decoder.is_null() {
        return Err(format!("LLVM has no disassembler for {}", machine.chip));
    }
    let (mut instructions, mut rest, mut line) = (Vec::new(), &code.bytes[..], [0_u8; 512]);
    while let Some(&word) = rest.first_chunk() {
        // SAFETY: the decoder is live, only reads `rest`, and writes at most the given length to `line`.
        let size = unsafe {
            let (bytes, length) = (rest.as_ptr().cast_mut(), rest.len() as u64);
            LLVMDisasmInstruction(decoder, bytes, length, 0, line.as_mut_ptr().cast(), line.len())
        };
        let (size, text) = match CStr::from_bytes_until_nul(&line) {
            Ok(text) if size > 0 => (size, text.to_string_lossy().into_owned()),
            _ => (word.len(), format!(".long {:#010x}", u32::from_le_bytes(word))),
        };
        instructions.push(Instruction { size: size as u32, text });
        rest = rest.get(size..).unwrap_or_default();
    }
    // SAFETY: nothing uses the decoder after this.
    unsafe { LLVMDisasmDispose(decoder) };
    Ok(instructions)
}
