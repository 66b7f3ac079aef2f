//! Passes that lower one dialect to another.

pub mod affine;
pub mod amdgpu_to_rocdl;
pub mod arith_to_amdgpu;
pub mod arith_to_llvm;
pub mod cf_to_llvm;
pub mod func_to_llvm;
pub mod gpu;
pub mod gpu_to_nvvm;
pub mod gpu_to_rocdl;
pub mod index_to_llvm;
pub mod leftover;
pub mod llvm;
mod loop_stack;
pub mod math_to_libm;
pub mod math_to_llvm;
pub mod math_to_rocdl;
pub mod memref_to_llvm;
pub mod nvgpu_to_nvvm;
pub mod nvvm_to_llvm;
pub mod runtime;
pub mod scf_to_cf;
pub mod to_llvm;
pub mod ub_to_llvm;
pub mod vector;
pub mod vector_to_gpu;
pub mod vector_to_scf;
