//! Passes that lower one dialect to another.

pub mod llvm;
pub mod runtime;
