//! The way out of MLIR: translation to LLVM IR, and compiling that for a GPU.

pub mod amd;
pub mod backend;
pub mod binary;
pub mod chips;
pub mod code_object;
mod culprit;
pub mod host;
pub mod libraries;
pub mod llvm_ir;
mod name_pattern;
pub mod needs;
pub mod nvidia;
pub mod scratch;
mod search;
pub mod serialize;
pub mod worker;
