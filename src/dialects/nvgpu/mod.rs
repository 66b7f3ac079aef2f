//! The `nvgpu` dialect: NVIDIA's tensor cores and asynchronous copies, on memrefs and vectors.

pub mod copy;
pub mod warp;
pub mod warpgroup;

use super::nvvm::space;
use crate::ir::{Attr, Type};
use crate::spec::attrs;
use crate::spec::cases::AddressSpace;
use crate::spec::prelude::*;

/// Whether a memory space is the one that a block shares.
pub fn is_shared(memory_space: Option<Attr>) -> bool {
    memory_space.is_some_and(|it| {
        it.as_i64() == Some(space::SHARED.into())
            || it.case_of(attrs::gpu::ADDRESS_SPACE) == Some(AddressSpace::Workgroup)
    })
}

/// The memref or vector type that a descriptor or an accumulator stands for.
pub fn described(ty: Type) -> Type {
    ty.as_dialect().and_then(|(_, params)| params.first()?.ty()).unwrap_or(ty)
}

/// The bits of an element, or 0 where it is no integer or float.
pub fn element_bits(shaped: Type) -> i64 {
    shaped.element_or_self().width().map_or(0, i64::from)
}
