//! The gpu dialect: modules, kernels, launches, and what threads do together.

pub mod attribution;
pub mod canonicalize;
pub mod collective;
pub mod function;
mod holder;
pub mod launch;
pub mod mma;
pub mod module;
pub mod object;
pub mod syntax;
pub mod verify;
pub mod warp;

use crate::ir::{Attr, Op, Type};
use crate::spec::cases::{AddressSpace, Dimension};
use crate::spec::prelude::*;
use crate::spec::{FieldName, attrs, field, types};

pub const DIMENSIONS: [Dimension; 3] = [Dimension::X, Dimension::Y, Dimension::Z];

pub fn token_type() -> Type {
    Type::dialect(types::gpu::ASYNC_TOKEN, &[])
}

pub fn address_space(case: AddressSpace) -> Attr {
    Attr::of_case(attrs::gpu::ADDRESS_SPACE, case)
}

/// The case of a memref's `#gpu.address_space`.
pub fn address_space_of(memref: Type) -> Option<AddressSpace> {
    memref.memory_space()?.case_of(attrs::gpu::ADDRESS_SPACE)
}

pub fn is_kernel(function: Op) -> bool {
    function.attr(field::gpu::kernel) == Some(Attr::UNIT)
}

/// Whether the op has `asyncDependencies` and an `asyncToken`.
pub fn is_async(op: Op) -> bool {
    op.def().data("async").is_some()
}

/// An `i32` attribute as MLIR's verifiers read it.
pub fn unsigned(op: Op, name: FieldName) -> Option<u32> {
    op.int(name).map(|value| value as u32)
}

/// A dictionary on a module: the chip for which each kind of op in it was lowered, and its [`WAVE_SIZE`].
pub const LOWERED_FOR: FieldName = FieldName::new("gpuir.lowered_for");
pub const WAVE_SIZE: &str = "wave_size";

pub use holder::{kernel_type, targets_of};
