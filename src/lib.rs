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
//! The pass `gpu-module-to-binary` compiles, and [`Module::objects`] reads the result. The library links no LLVM: that
//! pass starts the program `gpuir-codegen`, which is looked for at `GPUIR_CODEGEN`, beside the running program, and on
//! `PATH`.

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
    Diagnostic, Error, GpuModule, GpuModuleMut, GpuTarget, Module, Object, Operation, ParseOptions, Position,
    PrintOptions,
};
pub use dialects::nvvm::target::{Nvvm, NvvmTarget};
pub use dialects::rocdl::target::{Rocdl, RocdlTarget};
pub use dialects::target::{Target, TargetError};
pub use ir::{Compat, Severity};
pub use target::code_object::{Argument, ArgumentSource, CodeObject, CodeObjectKind, Kernel, SourceLine, SpillLine};
pub use target::occupancy::{Occupancy, OccupancyLimit};
pub use target::serialize::ObjectFormat;
