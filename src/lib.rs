//! A toolkit for MLIR's textual IR on the GPU path.

#[doc(hidden)]
pub mod cli;
mod conversion;
mod dialects;
mod hooks;
mod ir;
mod passes;
mod project;
mod report;
mod rewrite;
mod spec;
mod stack;
mod syntax;
mod target;
mod transforms;
mod verify;
