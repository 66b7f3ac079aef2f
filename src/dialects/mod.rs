//! What the definitions in `grammar/` cannot say: hand-written syntax, verifiers, folds and patterns.

pub mod affine;
pub mod amdgpu;
pub mod arith;
pub mod bufferization;
pub mod builtin;
pub mod cf;
pub mod common;
pub mod complex;
pub mod dlti;
pub mod func;
pub mod gpu;
pub mod index;
pub mod linalg;
pub mod llvm;
pub mod math;
pub mod memref;
pub mod nvgpu;
pub mod nvvm;
pub mod rocdl;
pub mod scf;
pub mod target;
pub mod tensor;
pub mod vector;
