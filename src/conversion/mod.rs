//! Passes that lower one dialect to another.

pub mod cf_to_llvm;
pub mod func_to_llvm;
pub mod affine;
pub mod gpu;
pub mod llvm;
pub mod memref_to_llvm;
pub mod runtime;
pub mod scf_to_cf;
pub mod to_llvm;
