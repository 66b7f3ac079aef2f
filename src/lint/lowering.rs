//! Code that was lowered for one chip and is compiled for another.
//!
//! The IR must print as MLIR's does, so it cannot say which chip a lowering had in mind. Within one run the lowering
//! passes leave a record; between runs, only what shows in the lowered ops can be found.

use std::sync::PoisonError;

use super::warning;
use crate::dialects::amdgpu::{BUFFER_ACCESSES, Chipset, element_bits};
use crate::ir::{Diagnostic, LoweredOp, Name, Op, OpKind, Type};
use crate::spec::ops::amdgpu::*;
use crate::spec::ops::{gpu, llvm, rocdl};
use crate::target::chips::{Chip, Family};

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

/// Notes which amdgpu ops in `root` are about to be lowered for `chip`, and gives the warnings that would be lost.
pub fn record(root: Op, chip: &str) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for op in root.preorder().filter(|op| op.dialect() == "amdgpu") {
        warnings.extend(op.is(WMMA).then(|| check_signs(op)).flatten());
        let is_fp8 = |ty: Type| ty.element_or_self().is_float() && element_bits(ty) == 8;
        if rule(op.kind()).is_none() || matches!(op.kind(), MFMA | SPARSE_MFMA) && !is_fp8(op.operand(0).ty()) {
            continue;
        }
        let Some(module) = op.enclosing(gpu::MODULE) else { continue };
        let mut all = root.ir.lowered_ops.lock().unwrap_or_else(PoisonError::into_inner);
        let own = all.entry((module.loc(), module.symbol_name())).or_default();
        if own.iter().all(|known| known.kind != op.kind()) {
            own.push(LoweredOp { kind: op.kind(), loc: op.loc(), chip: Name::new(chip) });
        }
    }
    warnings
}

pub(super) fn check(module: Op, chip: &Chip, found: &mut Vec<Diagnostic>) {
    if chip.family != Family::Amdgcn {
        return;
    }
    let [major, minor, stepping] = chip.version;
    let (target, before) = (Chipset::new(major, minor, stepping), found.len());
    let advise = |error: Diagnostic| error.with_help(format!("lower it with chipset={}", chip.name));
    let all = module.ir.lowered_ops.lock().unwrap_or_else(PoisonError::into_inner);
    for lowered in all.get(&(module.loc(), module.symbol_name())).into_iter().flatten() {
        let fits = rule(lowered.kind).zip(Chipset::parse(lowered.chip.as_str()));
        if fits.is_some_and(|(fits, from)| !fits(from, target)) {
            let (name, from, to) = (lowered.kind.def().name, lowered.chip, chip.name);
            let message = format!("'{name}' op was lowered for {from}, and that code is wrong for the target {to}");
            found.push(advise(Diagnostic::error(lowered.loc, message)));
        }
    }
    if found.len() == before {
        for (op, chips) in module.preorder().filter_map(|op| Some((op, trace(op, target)?))) {
            let error = advise(op.error(format!("is code for {chips}, but the target is {}", chip.name)));
            // A resource's flags may have been chosen by hand.
            found.push(if op.is(rocdl::MAKE_BUFFER_RSRC) { warning(error) } else { error });
        }
    }
}

/// The other chips for which a lowering makes this op.
fn trace(op: Op, target: Chipset) -> Option<&'static str> {
    match op.kind() {
        llvm::INLINE_ASM if target.major >= 12 => {
            let has_barrier = op.string("asm_string")?.as_str().lines().any(|line| line.trim() == "s_barrier");
            has_barrier.then_some("chips before gfx12")
        }
        rocdl::MAKE_BUFFER_RSRC => {
            let layout = match op.operand_named("flags").defined_by(llvm::MLIR_CONSTANT)?.int("value")? {
                0x0002_7000 => Chipset::GFX90A,
                0x2102_7000 | 0x3102_7000 => Chipset::new(10, 0, 0),
                _ => return None,
            };
            Some(buffer_layout(layout)).filter(|&layout| target.major >= 9 && layout != buffer_layout(target))
        }
        _ => None,
    }
}

/// Only the attributes decide how `amdgpu.wmma` reads integers, whatever their types say.
pub(super) fn check_signs(op: Op) -> Option<Diagnostic> {
    [("sourceA", "unsignedA"), ("sourceB", "unsignedB")].into_iter().find_map(|(operand, attribute)| {
        let ty = op.type_of(operand).element_or_self();
        let message = || format!("reads the '{ty}' elements of {operand} as signed, since it lacks '{attribute}'");
        (ty.is_unsigned() && !op.flag(attribute)).then(|| warning(op.error(message())))
    })
}
