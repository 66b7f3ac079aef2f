//! Code that was lowered for one chip and is compiled for another.
//!
//! gpuir's lowerings leave a note on the module. Of MLIR's, only what shows in the lowered ops can be found.

use crate::dialects::amdgpu::{BUFFER_ACCESSES, Chipset, element_bits};
use crate::dialects::gpu::{LOWERED_FOR, WAVE_SIZE};
use crate::ir::{Diagnostic, NamedAttr, Op, OpKind, Type};
use crate::spec::ops::amdgpu::*;
use crate::spec::ops::{gpu, llvm, rocdl};
use crate::spec::prelude::*;
use crate::spec::{OpDef, field};
use crate::target::chips::Resolved;

/// Whether what an op becomes for the first chip is right for the second.
type Fits = fn(Chipset, Chipset) -> bool;

/// `None` where the result is the same for all chips, or is an instruction that the other checks know.
fn rule(kind: OpKind) -> Option<Fits> {
    Some(match kind {
        LDS_BARRIER => {
            |from, to| if from.major >= 12 { to.major >= 12 } else { from >= Chipset::GFX90A || to.major < 12 }
        }
        MEMORY_COUNTER_WAIT => |from, to| from.major == to.major,
        EXT_PACKED_FP8 | PACKED_TRUNC_2XFP8 | PACKED_STOCH_ROUND_FP8 | MFMA | SPARSE_MFMA => {
            |from, to| from.has_ocp_fp8() == to.has_ocp_fp8()
        }
        _ if kind == FAT_RAW_BUFFER_CAST || BUFFER_ACCESSES.contains(&kind) => {
            |from, to| buffer_layout(from) == buffer_layout(to)
        }
        _ => return None,
    })
}

/// The chips that read a buffer resource alike.
fn buffer_layout(chip: Chipset) -> &'static str {
    match chip {
        _ if chip >= Chipset::GFX1250 => "gfx1250",
        _ if chip.major >= 10 => "gfx10 to gfx12",
        _ => "gfx9",
    }
}

/// Whether what an amdgpu op becomes is right only for some chips.
pub fn depends_on_chip(op: Op) -> bool {
    let is_fp8 = |ty: Type| ty.element_or_self().is_float() && element_bits(ty) == 8;
    rule(op.kind()).is_some() && (!matches!(op.kind(), MFMA | SPARSE_MFMA) || is_fp8(op.operand(0).ty()))
}

/// What is wrong with one entry of a module's note.
fn check_entry(module: Op, NamedAttr { name, value }: NamedAttr, resolved: &Resolved) -> Option<Diagnostic> {
    let (chip, wave_size) = (resolved.chip.name, resolved.wave_size);
    let (message, help): (String, String) = if name == WAVE_SIZE {
        let lowered = value.as_i64().filter(|&size| size != i64::from(wave_size))?;
        (
            format!("this code was lowered for waves of {lowered} lanes, but the wave size on {chip} is {wave_size}"),
            "lower it for the target that it is compiled for".into(),
        )
    } else if name == gpu::SHUFFLE.def().name {
        (resolved.chip.wave_sizes[0] < wave_size).then_some(())?;
        (
            format!("'{name}' op may cross the halves of a wave of {wave_size}, which a permutation on {chip} cannot"),
            "run gpu-expand-portable-ops with this target's features first".into(),
        )
    } else {
        let (fits, from) = (rule(OpDef::named(name.as_str())?.kind)?, value.as_str()?);
        (!fits(Chipset::parse(from)?, resolved.chip.chipset())).then_some(())?;
        (
            format!("'{name}' op was lowered for {from}, and that code is wrong for the target {chip}"),
            format!("lower it with chipset={chip}"),
        )
    };
    Some(module.plain_error(message).with_help(help))
}

pub(super) fn check(module: Op, resolved: &Resolved, found: &mut Vec<Diagnostic>) {
    let chip = resolved.chip;

    let (target, before) = (chip.chipset(), found.len());
    let advise = |error: Diagnostic| error.with_help(format!("lower it with chipset={}", chip.name));
    let notes = module.self_and_ancestors().filter_map(|op| op.attr(LOWERED_FOR)?.as_dictionary());
    found.extend(notes.flatten().filter_map(|&entry| check_entry(module, entry, resolved)));
    if found.len() == before {
        for (op, chips) in module.preorder().filter_map(|op| Some((op, trace(op, target)?))) {
            let error = advise(op.error(format!("is code for {chips}, but the target is {}", chip.name)));
            // A resource's flags may have been chosen by hand.
            found.push(if op.is(rocdl::MAKE_BUFFER_RSRC) { Diagnostic::into_warning(error) } else { error });
        }
    }
}

/// The other chips for which a lowering makes this op.
fn trace(op: Op, target: Chipset) -> Option<&'static str> {
    match op.kind() {
        llvm::INLINE_ASM if target.major >= 12 => {
            let has_barrier = op.string(field::asm_string)?.as_str().lines().any(|line| line.trim() == "s_barrier");
            has_barrier.then_some("chips before gfx12")
        }
        rocdl::MAKE_BUFFER_RSRC => {
            let layout = match rocdl::MakeBufferRsrc(op).flags().defined_by(llvm::MLIR_CONSTANT)?.int(field::value)? {
                0x0002_7000 => Chipset::GFX90A,
                0x2102_7000 | 0x3102_7000 => Chipset::new(10, 0, 0),
                _ => return None,
            };
            Some(buffer_layout(layout)).filter(|&layout| target.major >= 9 && layout != buffer_layout(target))
        }
        _ => None,
    }
}
