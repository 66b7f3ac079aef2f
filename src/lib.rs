//! A toolkit for MLIR's textual IR on the GPU path: it parses, verifies, transforms and prints it as MLIR 22 does, and
//! compiles GPU modules to AMD and NVIDIA code.
//!
//! Everything starts from a [`Module`].
//!
//! ```
//! use gpuir::{Module, RocdlTarget};
//!
//! let mut module = Module::parse("gpu.module @kernels { func.func private @unused() }")?;
//! let target = RocdlTarget::new("gfx90a")?.with_opt_level(3)?;
//! module.gpu_module_mut("kernels").unwrap().set_targets([target.into()])?;
//! module.run("builtin.module(symbol-dce)")?;
//! assert_eq!(module.walk().map(|op| op.name()).collect::<Vec<_>>(), ["builtin.module", "gpu.module"]);
//! assert!(module.to_string().contains(r#"[#rocdl.target<O = 3, chip = "gfx90a">]"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! | --- | --- |
//! | Read the IR | [`Operation`], [`Value`], [`Block`], [`Region`], [`Type`], [`Attribute`] |
//! | Build and change it | [`Module::edit`], [`Editor`], [`ops`], [`NewOp`] |
//! | Add passes and dialects | [`Pass`], [`Pattern`], [`opt_main`], [`Dialects`] |
//! | Compile and launch | [`Module::compile`], [`Binary`] |
//! | Run with no GPU | [`Module::simulate`], [`Module::compare`] |
//!
//! The pass `gpu-module-to-binary` compiles too, and [`Module::objects`] reads its result. The library links no LLVM:
//! compiling starts the program `gpuir-codegen`, which is looked for at `GPUIR_CODEGEN`, where [`set_worker_program`]
//! says, beside the running program, and on `PATH`.

#![warn(missing_docs, missing_debug_implementations)]

mod api;
mod bytecode;
#[doc(hidden)]
pub mod cli;
mod conversion;
mod dataflow;
mod dialects;
#[doc(hidden)]
pub mod fuzz;
mod hooks;
mod ide;
mod interrupt;
mod ir;
mod lease;
mod lint;
mod lit;
mod lsp;
mod parallel;
mod passes;
mod project;
mod reduce;
mod report;
mod rewrite;
mod simulate;
mod spec;
mod stack;
mod syntax;
mod target;
mod transforms;
mod verify;

pub use api::{
    Argument, Array, Attribute, Binary, Block, BlockId, CompareOptions, Comparison, Compilation, CompileOptions,
    Diagnostic, Dialects, Editor, Element, Error, ErrorKind, GpuModule, GpuModuleMut, GpuTarget, Id, Launch, Literal,
    Module, NewOp, Object, OpId, Operation, ParseOptions, Pass, PassContext, Pattern, Place, Position, PrintOptions,
    Region, SimulateOptions, Simulation, Stream, Type, Value, ValueId, ops,
};
pub use dialects::nvvm::target::{Nvvm, NvvmTarget};
pub use dialects::rocdl::target::{Rocdl, RocdlTarget};
pub use dialects::target::{Target, TargetError};
pub use interrupt::interruptible;
pub use ir::{Compat, Severity};
pub use target::code_object::{
    Argument as KernelArgument, ArgumentSource, CodeObject, CodeObjectKind, Kernel, SourceLine, SpillLine,
};
pub use target::occupancy::{Occupancy, OccupancyLimit};
pub use target::serialize::ObjectFormat;
pub use target::worker::set_worker_program;

/// The whole of `gpuir-opt` with all its flags, and one more for each [`Pass`] that has been registered.
///
/// It is meant to be `main`: it reads the process's arguments, and sets its panic hook.
pub fn opt_main() -> std::process::ExitCode {
    cli::opt()
}

#[cfg(all(doctest, feature = "codegen"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
