//! The syntax that the definitions in `llvm.ops` cannot state.

pub mod attributes;
pub mod calls;
pub mod control;
pub mod dwarf;
pub mod globals;
pub mod instructions;
pub mod types;
