//! What compiling for a target takes and gives, and the steps that all vendors share.

use std::path::PathBuf;

use super::amd::KernelResources;
use super::search::Search;
use super::worker::Pool;
use super::worker::protocol::{Compiled, DeviceLibrary, Emit, Job, Machine, MachineFacts};
use crate::dialects::target::Target;

/// The form of an object in a `gpu.binary`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ObjectFormat {
    /// LLVM bitcode.
    Offload = 1,
    /// AMD assembly or PTX.
    Assembly,
    /// An HSA code object or a cubin.
    Binary,
    /// A cubin together with its PTX.
    #[default]
    Fatbin,
}

impl ObjectFormat {
    /// Reads the `format` option of `gpu-module-to-binary`.
    pub(crate) fn from_option(name: &str) -> Option<Self> {
        match name {
            "llvm" | "offloading" => Some(Self::Offload),
            "isa" | "assembly" => Some(Self::Assembly),
            "bin" | "binary" => Some(Self::Binary),
            "fatbin" | "fatbinary" => Some(Self::Fatbin),
            _ => None,
        }
    }

    pub(super) fn is_executable(self) -> bool {
        matches!(self, Self::Binary | Self::Fatbin)
    }
}

#[derive(Default)]
pub struct SerializeOptions {
    pub format: ObjectFormat,
    /// The only place to look for the vendor's libraries and tools.
    pub toolkit: Option<PathBuf>,
    pub link_files: Vec<String>,
    /// Arguments for the vendor's assembler.
    pub tool_arguments: Vec<String>,
    /// Where the host program is to hold the object.
    pub section: Option<String>,
}

pub struct Serialized {
    pub format: ObjectFormat,
    pub object: Vec<u8>,
    /// What each kernel uses, where the object says so.
    pub kernels: Option<Vec<KernelResources>>,
    /// The libraries and tools on which the object may depend.
    pub files_read: Vec<PathBuf>,
    /// What the vendor's assembler printed.
    pub tool_log: String,
    pub warnings: Vec<String>,
}

/// A target for which LLVM IR can be compiled.
pub trait Serialize: Sync {
    fn serialize(&self, llvm_ir: &str, options: &SerializeOptions) -> Result<Serialized, String>;
}

/// The job that compiles `llvm_ir` for `machine` with the link files of the options and the target.
pub(super) fn job<V>(
    target: &Target<V>,
    machine: Machine,
    llvm_ir: &str,
    options: &SerializeOptions,
) -> Result<Job, String> {
    let link_files = [&options.link_files[..], target.link_files()].concat();
    if let Some(missing) = link_files.iter().find(|path| !std::path::Path::new(path).is_file()) {
        return Err(format!("File path: {missing} does not exist or is not a file."));
    }
    let emit = if options.format == ObjectFormat::Offload { Emit::Bitcode } else { Emit::Assembly };
    Ok(Job { machine, llvm_ir: llvm_ir.to_owned(), emit, link_files, ..Job::default() })
}

/// The target's machine, with its feature list in LLVM's spelling.
pub(super) fn machine<V>(target: &Target<V>) -> Machine {
    Machine {
        triple: target.triple().to_owned(),
        chip: target.chip().to_owned(),
        features: feature_list(target.features()).collect::<Vec<_>>().join(","),
        opt_level: target.opt_level().into(),
    }
}

pub(super) fn feature_list(features: &str) -> impl DoubleEndedIterator<Item = &str> {
    features.split(',').map(str::trim).filter(|feature| !feature.is_empty())
}

/// Asks LLVM about the machine. LLVM itself would ignore an unknown chip or feature.
pub(super) fn check_machine(machine: &Machine, architectures: &[&str]) -> Result<MachineFacts, String> {
    let Machine { triple, chip, features, .. } = machine;
    if !triple.split('-').next().is_some_and(|architecture| architectures.contains(&architecture)) {
        return Err(format!("the triple '{triple}' must start with '{}'", architectures.join("' or '")));
    }
    let facts = Pool::shared().describe(machine)?;
    if !facts.chips.contains(chip) {
        return Err(format!("unknown chip '{chip}'{}", suggestion(chip, &facts.chips)));
    }
    for feature in feature_list(features) {
        let name = feature.strip_prefix(['+', '-']);
        let name = name.ok_or_else(|| format!("the feature '{feature}' must start with '+' or '-'"))?;
        if !facts.features.iter().any(|known| known == name) {
            return Err(format!("unknown feature '{name}'{}", suggestion(name, &facts.features)));
        }
    }
    Ok(facts)
}

pub(super) fn unknown_flag_warnings<V>(target: &Target<V>, known: &[&str]) -> Vec<String> {
    let unknown = target.flags().filter(|flag| !known.contains(flag));
    unknown.map(|flag| format!("unknown flag '{flag}' has no effect{}", suggestion(flag, known))).collect()
}

fn suggestion(wrong: &str, known: &[impl AsRef<str>]) -> String {
    let nearest = known.iter().map(|name| (strsim::damerau_levenshtein(wrong, name.as_ref()), name.as_ref())).min();
    let close = nearest.filter(|&(distance, _)| distance <= wrong.len().div_ceil(3));
    close.map_or(String::new(), |(_, name)| format!("; did you mean '{name}'?"))
}

/// A vendor's bitcode library.
pub(super) struct Library {
    pub file: &'static str,
    /// The functions that call for it. A final `*` matches any ending.
    pub symbols: &'static [&'static str],
}

impl Library {
    pub fn locate(&self, search: &Search) -> DeviceLibrary {
        let path = search.find(self.file).map(|path| path.to_string_lossy().into_owned());
        DeviceLibrary { symbols: self.symbols.iter().map(|&symbol| symbol.to_owned()).collect(), path }
    }
}

/// The job's link files, and its device libraries unless it needs none. One that is needed may call into any other.
pub(super) fn files_read(job: &Job) -> Vec<PathBuf> {
    let declarations = job.llvm_ir.lines().filter(|line| line.starts_with("declare "));
    let mut declared = declarations.filter_map(|line| line.split_once('@')?.1.split('(').next());
    let is_provided = |name: &str| job.device_libraries.iter().any(|library| library.provides(name.trim_matches('"')));
    let may_need_any = !job.link_files.is_empty() || declared.any(is_provided);
    let libraries = job.device_libraries.iter().filter(|_| may_need_any).flat_map(|library| &library.path);
    job.link_files.iter().chain(libraries).map(PathBuf::from).collect()
}

/// Runs the job and reports each function that neither it nor the driver (`provided`) defines.
pub(super) fn compile(mut job: Job, options: &SerializeOptions, provided: &[&str]) -> Result<Compiled, String> {
    // Bitcode and assembly can be linked later, so they do without a library that nobody asked for by its place.
    let libraries = job.device_libraries.clone();
    if !options.format.is_executable() && options.toolkit.is_none() {
        job.device_libraries.retain(|library| library.path.is_ok());
    }
    let is_final = job.emit == Emit::CodeObject;
    let mut compiled = Pool::shared().compile(job)?;
    let mut problems = compiled.undefined.iter().filter(|name| !provided.contains(&name.as_str())).map(|name| {
        match libraries.iter().find(|library| library.provides(name)).map(|library| &library.path) {
            Some(Ok(path)) => format!("undefined function '{name}', which {path} does not have"),
            Some(Err(missing)) => format!("undefined function '{name}' needs {missing}"),
            None => format!("undefined function '{name}'"),
        }
    });
    if is_final && let Some(problem) = problems.next() {
        return Err(problem);
    }
    if options.format == ObjectFormat::Assembly {
        compiled.warnings.extend(problems);
    }
    Ok(compiled)
}
