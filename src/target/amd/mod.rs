//! Compiles for AMD chips: bitcode, assembly or a linked HSA code object.

pub mod kernels;
mod wave;

use std::env::consts::ARCH;
use std::path::PathBuf;

pub use self::kernels::KernelResources;
use self::wave::WaveSize;
use super::search::{Search, folders_in_variables};
use super::serialize::{self, Library, ObjectFormat, Serialize, SerializeOptions, Serialized};
use super::worker::protocol::{Emit, Machine, Setting};
use crate::dialects::rocdl::target::RocdlTarget;

const FLAGS: [&str; 7] = ["wave64", "no_wave64", "fast", "daz", "finite_only", "unsafe_math", "unsafe_sqrt"];

const LIBRARIES: [Library; 4] = [
    Library { file: "ocml.bc", symbols: &["__ocml_*"] },
    Library { file: "ockl.bc", symbols: &["__ockl_*"] },
    Library { file: "hip.bc", symbols: &["__atomic_work_item_fence"] },
    Library { file: "opencl.bc", symbols: &["printf", "__printf_alloc"] },
];

/// The back end itself adds calls to this when it lowers OpenCL's `printf`.
const BOUND_LATER: [&str; 1] = ["__printf_alloc"];

impl Serialize for RocdlTarget {
    fn serialize(&self, llvm_ir: &str, options: &SerializeOptions) -> Result<Serialized, String> {
        let mut machine = expand_target_id(serialize::machine(self))?;
        let facts = serialize::check_machine(&machine, &["amdgcn"])?;
        let mut warnings = serialize::unknown_flag_warnings(self, &FLAGS);
        let wave = wave::choose(self, &machine, &facts, &mut warnings)?;
        if wave == WaveSize::Wave64 && WaveSize::fixed_by(&facts).is_none() {
            machine.features =
                serialize::feature_list(&machine.features).chain([wave.feature()]).collect::<Vec<_>>().join(",");
        }
        let is_wave_explicit = machine.features.contains(wave.feature());

        let mut job = serialize::job(self, machine, llvm_ir, options)?;
        let search = library_search(options);
        job.device_libraries = LIBRARIES.iter().map(|library| library.locate(&search)).collect();
        job.module_flags = vec![Setting { name: "amdhsa_code_object_version".into(), value: self.abi() }];
        job.constants = control_constants(self, wave, &facts.isa_version);
        if is_wave_explicit {
            job.wave_feature = wave.feature().into();
        }
        // AMD has no counterpart of a fat binary.
        let format = if options.format.is_executable() { ObjectFormat::Binary } else { options.format };
        if format == ObjectFormat::Binary {
            job.emit = Emit::CodeObject;
        }

        let files_read = serialize::files_read(&job);
        let compiled = serialize::compile(job, options, &BOUND_LATER)?;
        warnings.extend(compiled.warnings);
        let kernels = (format == ObjectFormat::Binary).then(|| kernels::read(&compiled.object).unwrap_or_default());
        Ok(Serialized { format, object: compiled.object, kernels, files_read, tool_log: String::new(), warnings })
    }
}

/// Moves the settings of a target ID such as `gfx90a:xnack+` into the feature list.
fn expand_target_id(machine: Machine) -> Result<Machine, String> {
    let Some((chip, settings)) = machine.chip.split_once(':') else { return Ok(machine) };
    let mut features: Vec<String> = serialize::feature_list(&machine.features).map(String::from).collect();
    for setting in settings.split(':') {
        let Some((name @ ("xnack" | "sramecc"), sign @ ("+" | "-"))) =
            setting.split_at_checked(setting.len().saturating_sub(1))
        else {
            return Err(format!(
                "'{setting}' in the chip '{}' must be xnack or sramecc, then '+' or '-'",
                machine.chip
            ));
        };
        if features.iter().any(|feature| feature.get(1..) == Some(name) && !feature.starts_with(sign)) {
            return Err(format!("'{name}' is turned both on and off for the chip '{}'", machine.chip));
        }
        features.push(format!("{sign}{name}"));
    }
    Ok(Machine { chip: chip.to_owned(), features: features.join(","), ..machine })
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
fn control_constants(target: &RocdlTarget, wave: WaveSize, isa_version: &[u32]) -> Vec<Setting> {
    let relaxed_by = |flag| target.has_flag(flag) || target.has_flag("fast");
    let constants = [
        ("__oclc_finite_only_opt", relaxed_by("finite_only").into()),
        ("__oclc_unsafe_math_opt", relaxed_by("unsafe_math").into()),
        ("__oclc_daz_opt", relaxed_by("daz").into()),
        ("__oclc_correctly_rounded_sqrt32", (!relaxed_by("unsafe_sqrt")).into()),
        ("__oclc_wavefrontsize64", (wave == WaveSize::Wave64).into()),
        ("__oclc_ISA_version", isa_version.iter().zip([1000, 100, 1]).map(|(part, weight)| part * weight).sum()),
        ("__oclc_ABI_version", target.abi()),
    ];
    constants.map(|(name, value)| Setting { name: name.into(), value }).into()
}
