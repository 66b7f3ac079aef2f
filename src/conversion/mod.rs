//! Passes that lower one dialect to another.

pub mod gpu;
pub mod llvm;
pub mod runtime;
pub mod scf_to_cf;
