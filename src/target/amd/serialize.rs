//! Compiles for AMD chips: bitcode, assembly or a linked HSA code object.

use std::env::consts::ARCH;
use std::path::PathBuf;

use super::{Amd, GENERIC_ABI, kernels};
use crate::dialects::rocdl::target::RocdlTarget;
use crate::target::chips::Resolved;
use crate::target::search::{Search, folders_in_variables};
use crate::target::serialize::{self, ObjectFormat, SerializeOptions, Serialized};
use crate::target::worker::Pool;
use crate::target::worker::protocol::{Emit, Job, Setting};

/// In rocm-device-libs 5.2.3 this function has its test for finite arguments the wrong way round, and gives NaN.
const MENDED_FUNCTIONS: &str = "
declare float @__ocml_sin_f32(float)
define half @__ocml_sin_f16(half %x) {
  %wide = fpext half %x to float
  %sine = call float @__ocml_sin_f32(float %wide)
  %narrow = fptrunc float %sine to half
  ret half %narrow
}";

pub fn serialize(target: &RocdlTarget, llvm_ir: &str, options: &SerializeOptions) -> Result<Serialized, String> {
    let resolved = super::resolve(target).map_err(|fault| fault.to_string())?;
    let abi = if resolved.chip.is_generic() { GENERIC_ABI } else { target.abi() };
    let mut job = serialize::job(&Amd, target, &resolved, llvm_ir, &library_search(options), options)?;
    job.module_flags = vec![Setting { name: "amdhsa_code_object_version".into(), value: abi }];
    job.constants = control_constants(target, &resolved, abi);
    if llvm_ir.contains("@__ocml_sin_f16") {
        job.mended_functions = MENDED_FUNCTIONS.into();
    }
    job.has_static_stack = abi < 500;
    let wave_feature = format!("+wavefrontsize{}", resolved.wave_size);
    if job.machine.features.contains(&wave_feature) {
        job.wave_feature = wave_feature;
    }
    // AMD has no counterpart of a fat binary.
    let format = if options.format.is_executable() { ObjectFormat::Binary } else { options.format };
    if format == ObjectFormat::Binary {
        job.emit = Emit::CodeObject;
    }

    // LLVM copies inline assembly into its output unread, so only assembling finds the faults in it.
    if format == ObjectFormat::Assembly && llvm_ir.contains(" asm ") {
        let trial = Pool::shared().compile(Job { emit: Emit::CodeObject, ..job.clone() });
        trial.err().filter(|message| message.starts_with("the assembler failed")).map_or(Ok(()), Err)?;
    }

    let files_read = serialize::files_read(&job);
    let compiled = serialize::compile(job, options, &Amd, &[])?;
    let kernels = (format == ObjectFormat::Binary).then(|| kernels::read(&compiled.object).unwrap_or_default());
    Ok(Serialized {
        format,
        properties: Vec::new(),
        object: compiled.object,
        kernels,
        files_read,
        tool_log: String::new(),
        warnings: compiled.warnings,
    })
}

fn library_search(options: &SerializeOptions) -> Search {
    const BITCODE: &str = "amdgcn/bitcode";
    if let Some(toolkit) = &options.toolkit {
        return Search::default().under([toolkit], BITCODE);
    }
    let usual = ["/opt/rocm", &format!("/usr/lib/{ARCH}-linux-gnu"), "/usr/lib64", "/usr/lib"].map(PathBuf::from);
    Search::default().under(folders_in_variables(&["ROCM_PATH", "ROCM_ROOT", "ROCM_HOME"]).chain(usual), BITCODE)
}

/// The constants on which the device libraries branch.
fn control_constants(target: &RocdlTarget, resolved: &Resolved, abi: u32) -> Vec<Setting> {
    let relaxed_by = |flag| target.has_flag(flag) || target.has_flag("fast");
    let constants = [
        ("__oclc_finite_only_opt", relaxed_by("finite_only").into()),
        ("__oclc_unsafe_math_opt", relaxed_by("unsafe_math").into()),
        ("__oclc_daz_opt", relaxed_by("daz").into()),
        ("__oclc_correctly_rounded_sqrt32", (!relaxed_by("unsafe_sqrt")).into()),
        ("__oclc_wavefrontsize64", (resolved.wave_size == 64).into()),
        (
            "__oclc_ISA_version",
            resolved.chip.version.iter().zip([1000, 100, 1]).map(|(part, weight)| part * weight).sum(),
        ),
        ("__oclc_ABI_version", abi),
    ];
    constants.map(|(name, value)| Setting { name: name.into(), value }).into()
}
