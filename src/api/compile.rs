//! Compiling a module's device code in one call.

use std::path::PathBuf;

use super::{Binary, Diagnostic, Error, Module};
use crate::passes::build::Build;
use crate::passes::program::{Program, backend_for};
use crate::target::TargetChanges;
use crate::target::serialize::{ObjectFormat, SerializeOptions};

/// How to compile; the fields are the flags of `gpuir compile`. Start from [`CompileOptions::new`] and set them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompileOptions {
    /// Chips or target IDs. With none, each GPU module's own targets.
    pub targets: Vec<String>,
    /// [`ObjectFormat::Binary`] by default.
    pub format: ObjectFormat,
    /// From 0 to 3. The default is the target's own, or 2.
    pub opt_level: Option<u8>,
    /// Such as `+wavefrontsize64,+ptx80`; each goes to its vendor's targets.
    pub features: String,
    /// The ABI of AMD code objects, such as `500`.
    pub abi: Option<String>,
    /// Files of bitcode or LLVM IR to link into the kernels.
    pub link: Vec<PathBuf>,
    /// The only ROCm or CUDA folder in which to look for libraries and tools.
    pub toolkit: Option<PathBuf>,
    /// Kernels take each memref, which must have a static shape, as one pointer.
    pub bare_pointers: bool,
    /// Records the source line of each instruction, which also fills in [`Kernel::spill_lines`](crate::Kernel).
    pub line_tables: bool,
    /// Arguments for `ptxas`.
    pub ptxas_options: Vec<String>,
    /// Options for LLVM. A compile that has any starts a worker of its own.
    pub llvm_options: Vec<String>,
    /// A folder in which to keep what LLVM and NVIDIA's tools make, and to find it again. Processes may share it, and
    /// anything in it may be deleted at any time. Whoever can write to it can change the kernels that come from it.
    pub cache: Option<PathBuf>,
}

impl CompileOptions {
    /// For these chips, such as `gfx942` and `sm_90`.
    pub fn new(targets: &[&str]) -> CompileOptions {
        CompileOptions {
            targets: targets.iter().map(|&chip| chip.into()).collect(),
            format: ObjectFormat::Binary,
            opt_level: None,
            features: String::new(),
            abi: None,
            link: Vec::new(),
            toolkit: None,
            bare_pointers: false,
            line_tables: false,
            ptxas_options: Vec::new(),
            llvm_options: Vec::new(),
            cache: None,
        }
    }
}

/// What [`Module::compile`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// One for each GPU module and target, by target first.
    pub binaries: Vec<Binary>,
    /// From the checks, the passes and the tools.
    pub warnings: Vec<Diagnostic>,
}

impl Module {
    /// Compiles the device code, which may be at any level, as `gpuir compile` does. The module stays as it is.
    pub fn compile(&self, options: &CompileOptions) -> Result<Compilation, Error> {
        let own = options.clone();
        let text = |path: &PathBuf| path.to_str().map(String::from).ok_or("the path of a file to link must be UTF-8");
        let link_files = options.link.iter().map(text).collect::<Result<_, _>>()?;
        let changes = TargetChanges { opt_level: own.opt_level, features: own.features, abi: own.abi, link_files };
        let serializing = SerializeOptions {
            format: own.format,
            toolkit: own.toolkit,
            tool_arguments: own.ptxas_options,
            llvm_options: own.llvm_options,
            reports_spills: true,
            has_line_tables: own.line_tables,
            cache: own.cache,
            ..SerializeOptions::default()
        };
        self.examine(|| {
            options.targets.iter().try_for_each(|chip| backend_for(chip).map(drop))?;
            let build = Build { options: serializing, has_bare_kernels: own.bare_pointers, progress: &|_, _| () };
            let mut warnings = Vec::new();
            let compiled = Program::new(self.ir.fork(), self.op().id, &options.targets, &changes, &mut warnings)
                .and_then(|program| Ok((build.compile(program.ir.op(program.root), &mut warnings)?, program)));
            let (units, program) = match compiled {
                Ok(compiled) => compiled,
                Err(error) => return Err(Error::of(warnings.into_iter().chain([error]), &self.ir.source)),
            };
            if units.is_empty() {
                return Err(self.located(crate::ir::Diagnostic::error(self.op().loc(), NOTHING)));
            }
            let binary = |unit| Binary::new(unit, program.ir.op(program.root));
            let binaries = units.into_iter().map(binary).collect::<Result<_, _>>()?;
            Ok(Compilation { binaries, warnings: Diagnostic::list(warnings, &self.ir.source) })
        })
    }
}

const NOTHING: &str = "there is no gpu.module or kernel launch to compile";
