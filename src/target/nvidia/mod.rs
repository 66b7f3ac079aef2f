//! The back end for NVIDIA's chips.

mod capacity;
mod chips;
mod narrow_stores;
mod needs;
mod serialize;

pub use chips::NVPTX;
pub use serialize::find_tool;

use super::chips::{Chip, Family, Fault, MemorySystem, Resolved};
use super::host;
use super::libraries::Library;
use super::needs::{Chips, Table};
use super::occupancy::{Demand, Room};
use super::serialize::{ObjectFormat, SerializeOptions, Serialized};
use super::{Backend, TargetChanges};
use crate::conversion::gpu::portable::Subgroup;
use crate::conversion::gpu_to_nvvm;
use crate::dialects::nvvm::target::NvvmTarget;
use crate::dialects::target::TargetError;
use crate::ir::{Attr, Compat, DialectKind, Name, Op, Result};
use crate::spec::cases::CConv;
use crate::spec::prelude::*;
use crate::spec::{FieldName, attrs, field};

/// Without a version in the features, LLVM takes the chip's first, which may lack some of the module's ops.
fn with_ptx_version(target: NvvmTarget, module: Op) -> NvvmTarget {
    let oldest = needs::oldest_ptx(module);
    match Resolved::of_target(&target, &NVPTX) {
        Ok(resolved) if resolved.ptx.is_none() && resolved.chip.oldest_ptx < oldest => {
            let features = format!("{},+ptx{oldest}", target.features());
            target.with_features(&features)
        }
        _ => target,
    }
}

pub struct Nvidia;

impl Backend for Nvidia {
    fn family(&self) -> &'static Family {
        &NVPTX
    }

    fn target_kind(&self) -> DialectKind {
        attrs::nvvm::TARGET
    }

    fn new_target(&self, chip: &str, _: Compat) -> Result<Attr, TargetError> {
        Ok(NvvmTarget::new(chip)?.to_attr())
    }

    fn adjust(&self, target: Attr, changes: &TargetChanges, _: Compat) -> Result<Attr, TargetError> {
        Ok(changes.apply(NvvmTarget::from_attr(target)?, &NVPTX)?.to_attr())
    }

    fn resolve(&self, target: Attr, _: Compat) -> Result<Resolved, Fault> {
        Resolved::of_target(&NvvmTarget::from_attr(target)?, &NVPTX)
    }

    fn room(&self, chip: &Chip, demand: Demand) -> Option<Room> {
        capacity::room(chip, demand)
    }

    fn memory_system(&self, _: &Chip) -> MemorySystem {
        capacity::MEMORY_SYSTEM
    }

    fn private_space(&self) -> u32 {
        0
    }

    fn pipeline(&self, target: Attr) -> (&'static str, Vec<(&'static str, &'static str)>) {
        ("gpu-lower-to-nvvm-pipeline", vec![("cubin-chip", target.param(field::chip).text().map_or("", Name::as_str))])
    }

    fn subgroup(&self, target: &Resolved) -> Subgroup {
        let (size, generation) = (target.wave_size.into(), target.chip.version[0]);
        let (vendor, has_reductions) = (&gpu_to_nvvm::portable::LANES, generation >= 8);
        Subgroup { vendor, size, shuffle_width: size, generation, has_reductions, fp8_chipset: None }
    }

    fn kernel_marks(&self) -> (FieldName<'static>, CConv) {
        (field::nvvm::kernel, CConv::PtxKernelcc)
    }

    fn needs(&self) -> &'static [Table] {
        &[("nvvm.", needs::INSTRUCTIONS), ("llvm.nvvm.", needs::INSTRUCTIONS), ("nvgpu.", needs::NVGPU)]
    }

    fn needs_of_form(&self, op: Op) -> Option<(Chips, u32)> {
        needs::of_form(op)
    }

    fn libraries(&self) -> &'static [Library] {
        &[Library { file: "libdevice.10.bc", description: "libdevice", symbols: &["__nv_*"] }]
    }

    fn bound_later(&self) -> &'static [&'static str] {
        &["vprintf", "malloc", "free", "__assertfail", "__nvvm_reflect"]
    }

    fn has_own_assembler(&self) -> bool {
        true
    }

    fn serialize(
        &self,
        module: Op,
        target: Attr,
        llvm_ir: &str,
        options: &SerializeOptions,
    ) -> Result<Serialized, String> {
        let target = NvvmTarget::from_attr(target).map_err(|error| error.to_string())?;
        serialize::serialize(&with_ptx_version(target, module), llvm_ir, options)
    }

    fn extension(&self, format: ObjectFormat) -> &'static str {
        match format {
            ObjectFormat::Offload => "bc",
            ObjectFormat::Assembly => "ptx",
            ObjectFormat::Binary => "cubin",
            ObjectFormat::Fatbin => "fatbin",
        }
    }

    fn driver(&self) -> &'static str {
        "cuda"
    }

    fn mlir_runtime(&self) -> &'static str {
        "libmlir_cuda_runtime"
    }

    fn runtime(&self) -> String {
        host::cuda_like_runtime(true)
    }
}
