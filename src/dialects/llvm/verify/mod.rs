//! The checks that the definitions in `llvm.ops` cannot state.

pub mod attributes;
pub mod calls;
pub mod constants;
pub mod control;
mod data_layout;
pub mod globals;
pub mod instructions;
pub mod intrinsics;
pub mod memory;
pub mod symbols;
