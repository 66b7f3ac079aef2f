//! Lowerings of complex numbers.
//!
//! Each function has two formulas. [`accurate`] is the default; [`plain`] has MLIR's text, and its faults.

mod accurate;
mod arithmetic;
mod number;
mod plain;
pub mod to_llvm;
pub mod to_rocdl;
pub mod to_standard;

pub use arithmetic::Range;
