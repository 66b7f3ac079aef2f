//! The way out of MLIR: translation to LLVM IR, and compiling that for a GPU.

mod amd;
mod nvidia;
mod search;
pub mod serialize;
pub mod worker;
