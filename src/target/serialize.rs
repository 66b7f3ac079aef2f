//! What compiling for a target takes and gives, and the steps that all vendors share.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::Backend;
use super::cache::{self, Key};
use super::chips::Resolved;
use super::libraries::{self};
use super::search::Search;
use super::steps::Steps;
use super::worker::protocol::{Compiled, Emit, Job, Machine};
use super::worker::{self, Pool};
use crate::dialects::target::Target;
use crate::ir::{Attr, NamedAttr};
use crate::spec::cases::CompilationTarget;
use crate::spec::field;
use crate::spec::prelude::*;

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

    pub(crate) fn of_object(object: Attr) -> Self {
        match object.param_case(field::format) {
            Some(CompilationTarget::Offload) => ObjectFormat::Offload,
            Some(CompilationTarget::Assembly) => ObjectFormat::Assembly,
            Some(CompilationTarget::Bin) => ObjectFormat::Binary,
            _ => ObjectFormat::Fatbin,
        }
    }

    pub(crate) fn is_executable(self) -> bool {
        matches!(self, Self::Binary | Self::Fatbin)
    }
}

#[derive(Clone, Default)]
pub struct SerializeOptions {
    pub format: ObjectFormat,
    /// The only place to look for the vendor's libraries and tools.
    pub toolkit: Option<PathBuf>,
    pub link_files: Vec<String>,
    /// Arguments for the vendor's assembler.
    pub tool_arguments: Vec<String>,
    /// LLVM's own.
    pub llvm_options: Vec<String>,
    /// Whether the assembler is to log what only it knows.
    pub reports_spills: bool,
    /// Where the host program is to hold the object.
    pub section: Option<String>,
    /// Whether a build makes line tables of the ops' locations.
    pub has_line_tables: bool,
    /// Where a build leaves what it makes on its way.
    pub steps: Option<Arc<Steps>>,
    /// A folder in which to keep what LLVM and the vendor's tools make.
    pub cache: Option<PathBuf>,
}

impl SerializeOptions {
    /// Whether nothing can be linked to the object afterwards. ptxas can be asked for a relocatable one.
    pub fn is_final(&self) -> bool {
        self.format.is_executable() && !self.tool_arguments.iter().any(|argument| is_relocatable(argument))
    }
}

fn is_relocatable(argument: &str) -> bool {
    matches!(argument, "-c" | "--compile-only")
}

pub struct Serialized {
    pub format: ObjectFormat,
    pub object: Vec<u8>,
    /// For the `#gpu.object`.
    pub properties: Vec<NamedAttr>,
    /// What each kernel uses, where the object says so.
    pub kernels: Option<Vec<KernelResources>>,
    /// The libraries and tools on which the object may depend.
    pub files_read: Vec<PathBuf>,
    /// What the vendor's assembler printed.
    pub tool_log: String,
    pub warnings: Vec<String>,
}

/// The job that compiles `llvm_ir` with the link files of the options and the target, and the libraries in `search`.
pub(super) fn job<V>(
    backend: &dyn Backend,
    target: &Target<V>,
    resolved: &Resolved,
    llvm_ir: &str,
    search: &Search,
    options: &SerializeOptions,
) -> Result<Job, String> {
    let link_files = [&options.link_files[..], target.link_files()].concat();
    link_files.iter().find_map(|path| libraries::missing_link_file(path.as_ref())).map_or(Ok(()), Err)?;
    let machine = Machine {
        triple: target.triple().to_owned(),
        chip: resolved.chip.name.to_owned(),
        features: resolved.llvm_features(),
        opt_level: target.opt_level().into(),
    };
    let emit = if options.format == ObjectFormat::Offload { Emit::Bitcode } else { Emit::Assembly };
    let device_libraries = backend.libraries().iter().map(|library| library.locate(search)).collect();
    let (llvm_ir, llvm_options) = (llvm_ir.to_owned(), options.llvm_options.clone());
    Ok(Job { machine, llvm_ir, emit, link_files, device_libraries, llvm_options, ..Job::default() })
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

/// Runs the job and reports each function that neither it nor the driver defines.
pub(super) fn compile(
    mut job: Job,
    options: &SerializeOptions,
    backend: &dyn Backend,
    tool_arguments: &[String],
) -> Result<Compiled, String> {
    // Bitcode and assembly can be linked later, so they do without a library that nobody asked for by its place.
    let located = job.device_libraries.clone();
    if !options.format.is_executable() && options.toolkit.is_none() {
        job.device_libraries.retain(|library| library.path.is_ok());
    }
    let is_final = options.format.is_executable() && !tool_arguments.iter().any(|argument| is_relocatable(argument));
    let key = || {
        let key = Key::default().installed(&worker::find_program().map_err(io::Error::other)?).value(&job)?;
        let libraries = job.device_libraries.iter().flat_map(|library| &library.path);
        let key = libraries.fold(key, |key, path| key.installed(path.as_ref()));
        job.link_files.iter().try_fold(key, |key, file| key.contents(file.as_ref()))
    };
    let mut compiled = cache::get_or_make(options.cache.as_deref(), key, || Pool::shared().compile(job.clone()))?;
    let mut problems =
        compiled.undefined.iter().filter(|name| !backend.bound_later().contains(&name.as_str())).map(|name| {
            match located.iter().find(|library| library.provides(name)).map(|library| &library.path) {
                Some(Ok(path)) => format!("undefined function '{name}', which {path} does not have"),
                Some(Err(missing)) => format!("undefined function '{name}' needs {missing}"),
                None => libraries::undefined_function(name),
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

/// One kernel's metadata, under the note's own names. What the note leaves out is `u32::MAX`, as in MLIR.
pub struct KernelResources {
    pub name: Vec<u8>,
    pub counts: [(&'static str, u32); 9],
    pub sizes: [(&'static str, [u32; 3]); 2],
}
