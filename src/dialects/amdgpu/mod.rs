//! The amdgpu dialect: features of AMD GPUs on memrefs and vectors.

pub mod canonicalize;
pub mod chipset;
pub mod dma;
pub mod matrix;
pub mod memory;
pub mod verify;

pub use chipset::Chipset;

use std::fmt::Display;

use crate::ir::{Op, OpKind, Result, Type};
use crate::spec::ops::amdgpu::*;
use crate::spec::prelude::*;

pub const BUFFER_ACCESSES: &[OpKind] = &[
    RAW_BUFFER_LOAD,
    RAW_BUFFER_STORE,
    RAW_BUFFER_ATOMIC_CMPSWAP,
    RAW_BUFFER_ATOMIC_FADD,
    RAW_BUFFER_ATOMIC_FMAX,
    RAW_BUFFER_ATOMIC_SMAX,
    RAW_BUFFER_ATOMIC_UMIN,
];

fn require(op: Op, holds: bool, message: impl Display) -> Result {
    if holds { Ok(()) } else { Err(op.error(message)) }
}

/// The number of elements of a vector, and 1 for a scalar.
pub fn length(ty: Type) -> i64 {
    ty.element_count().unwrap_or(1)
}

/// The bits of a scalar or of a vector's element; 0 for what is no integer or float.
pub fn element_bits(ty: Type) -> u32 {
    ty.element_or_self().width().unwrap_or(0)
}

pub fn total_bits(ty: Type) -> i64 {
    length(ty).saturating_mul(element_bits(ty).into())
}
