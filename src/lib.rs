//! A toolkit for MLIR's textual IR on the GPU path.

mod dialects;
mod hooks;
mod ir;
mod rewrite;
mod spec;
mod syntax;
mod verify;
