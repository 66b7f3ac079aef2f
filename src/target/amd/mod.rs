//! The back end for AMD's chips.

pub mod block_limits;
mod capacity;
mod checks;
mod chips;
pub mod kernels;
pub mod lowered;
mod needs;
mod serialize;

pub use chips::AMDGCN;

use super::chips::{Chip, Family, Fault, MemorySystem, Resolved};
use super::host;
use super::libraries::Library;
use super::needs::{Chips, Needs, Table};
use super::occupancy::{Demand, Room};
use super::serialize::{ObjectFormat, SerializeOptions, Serialized};
use super::{Backend, TargetChanges};
use crate::conversion::gpu::portable::Subgroup;
use crate::conversion::gpu_to_rocdl;
use crate::dialects::rocdl::target::RocdlTarget;
use crate::dialects::target::TargetError;
use crate::ir::{Attr, Compat, Diagnostic, DialectKind, Name, Op, Result};
use crate::spec::cases::CConv;
use crate::spec::prelude::*;
use crate::spec::{FieldName, attrs, field};

/// The first version of the code object that can name a generic chip. Kernels see no difference from version 5.
const GENERIC_ABI: u32 = 600;

fn resolve(target: &RocdlTarget) -> Result<Resolved, Fault> {
    let resolved = Resolved::of_target(target, &AMDGCN)?;
    match target.stated_abi().filter(|&abi| resolved.chip.is_generic() && abi != GENERIC_ABI) {
        Some(abi) => Err(Fault::new(
            &abi.to_string(),
            format!("ABI {abi} has no generic chips; leave 'abi' out, and {} gets {GENERIC_ABI}", resolved.chip.name),
        )),
        None => Ok(resolved),
    }
}

pub struct Amd;

impl Backend for Amd {
    fn family(&self) -> &'static Family {
        &AMDGCN
    }

    fn retired_family(&self) -> Option<&'static Family> {
        Some(&chips::R600)
    }

    fn target_kind(&self) -> DialectKind {
        attrs::rocdl::TARGET
    }

    fn new_target(&self, chip: &str, compat: Compat) -> Result<Attr, TargetError> {
        Ok(RocdlTarget::default_under(compat).with_chip(chip)?.to_attr(compat))
    }

    fn adjust(&self, target: Attr, changes: &TargetChanges, compat: Compat) -> Result<Attr, TargetError> {
        let target = changes.apply(RocdlTarget::from_attr(target, compat)?, &AMDGCN)?;
        Ok(changes.abi.iter().try_fold(target, |target, abi| target.with_abi_under(abi, compat))?.to_attr(compat))
    }

    fn resolve(&self, target: Attr, compat: Compat) -> Result<Resolved, Fault> {
        resolve(&RocdlTarget::from_attr(target, compat)?)
    }

    fn describe(&self, target: Attr, compat: Compat) -> Option<(&'static str, String)> {
        Some(("Code object ABI", RocdlTarget::from_attr(target, compat).ok()?.abi().to_string()))
    }

    fn room(&self, chip: &Chip, demand: Demand) -> Option<Room> {
        Some(capacity::room(chip, demand))
    }

    fn memory_system(&self, chip: &Chip) -> MemorySystem {
        capacity::memory_system(chip)
    }

    fn private_space(&self) -> u32 {
        5
    }

    fn pipeline(&self, target: Attr) -> (&'static str, Vec<(&'static str, &'static str)>) {
        let [written, features] =
            [field::chip, field::features].map(|name| target.param(name).text().map_or("", Name::as_str));
        let is_wave_64 = target.param(field::flags).attr().and_then(|flags| flags.get("wave64")).is_some();
        // An alias such as `tahiti` says nothing of the chip's generation.
        let chip =
            Chip::named(written).filter(|chip| chip.aliases.contains(&written)).map_or(written, |chip| chip.name);
        (
            "gpu-lower-to-rocdl-pipeline",
            vec![("chip", chip), ("features", if is_wave_64 { "+wavefrontsize64" } else { features })],
        )
    }

    fn subgroup(&self, target: &Resolved) -> Subgroup {
        Subgroup {
            vendor: &gpu_to_rocdl::portable::LANES,
            size: target.wave_size.into(),
            // A chip with both sizes runs a wave of 64 as two halves, and permutes only within each.
            shuffle_width: target.chip.wave_sizes[0].into(),
            generation: target.chip.version[0],
            has_reductions: target.has("dpp"),
            fp8_chipset: target.has("fp8-conversion-insts").then(|| target.chip.chipset()),
        }
    }

    fn kernel_marks(&self) -> (FieldName<'static>, CConv) {
        (field::rocdl::kernel, CConv::AmdgpuKernelcc)
    }

    fn needs(&self) -> &'static [Table] {
        &[("rocdl.", needs::INSTRUCTIONS), ("llvm.amdgcn.", needs::INSTRUCTIONS), ("amdgpu.", needs::AMDGPU)]
    }

    fn needs_of_form(&self, op: Op) -> Option<(Chips, u32)> {
        needs::of_form(op)
    }

    fn check_op(&self, op: Op, target: &Resolved, needs: &mut Needs) -> Result {
        checks::check_op(op, target, needs)
    }

    fn check_lowered(&self, module: Op, target: &Resolved, found: &mut Vec<Diagnostic>) {
        lowered::check(module, target, found);
    }

    fn libraries(&self) -> &'static [Library] {
        &[
            Library { file: "ocml.bc", description: "ROCm's ocml.bc", symbols: &["__ocml_*"] },
            Library { file: "ockl.bc", description: "ROCm's ockl.bc", symbols: &["__ockl_*"] },
            Library { file: "hip.bc", description: "ROCm's hip.bc", symbols: &["__atomic_work_item_fence"] },
            Library { file: "opencl.bc", description: "ROCm's opencl.bc", symbols: &["printf", "__printf_alloc"] },
        ]
    }

    fn bound_later(&self) -> &'static [&'static str] {
        &["__printf_alloc"]
    }

    fn has_own_assembler(&self) -> bool {
        false
    }

    fn serialize(
        &self,
        module: Op,
        target: Attr,
        llvm_ir: &str,
        options: &SerializeOptions,
    ) -> Result<Serialized, String> {
        let target = RocdlTarget::from_attr(target, module.ir.settings.compat).map_err(|error| error.to_string())?;
        serialize::serialize(&target, llvm_ir, options)
    }

    fn extension(&self, format: ObjectFormat) -> &'static str {
        match format {
            ObjectFormat::Offload => "bc",
            ObjectFormat::Assembly => "s",
            ObjectFormat::Binary | ObjectFormat::Fatbin => "hsaco",
        }
    }

    fn driver(&self) -> &'static str {
        "hip"
    }

    fn mlir_runtime(&self) -> &'static str {
        "libmlir_rocm_runtime"
    }

    fn runtime(&self) -> String {
        host::cuda_like_runtime(false)
    }
}
