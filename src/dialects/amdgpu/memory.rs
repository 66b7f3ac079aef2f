//! Address spaces, and the verifiers of buffer accesses and of loads to and from LDS.

use super::{element_bits, length, require, total_bits};
use crate::dialects::common::strided::Strided;
use crate::dialects::gpu;
use crate::ir::{Attr, AttrKind, Op, Result, Type};
use crate::spec::cases::{AddressSpace, AmdAddressSpace};
use crate::spec::ops::amdgpu::{FatRawBufferCast, GatherToLds, TransposeLoad};
use crate::spec::prelude::*;
use crate::spec::{attrs, field};

fn numbered_space(memref: Type) -> Option<i64> {
    memref.memory_space()?.as_i64()
}

fn fat_raw_buffer_space() -> Attr {
    Attr::of_case(attrs::amdgpu::ADDRESS_SPACE, AmdAddressSpace::FatRawBuffer)
}

pub(super) fn is_global(memref: Type) -> bool {
    memref.memory_space().is_none()
        || numbered_space(memref) == Some(1)
        || gpu::address_space_of(memref) == Some(AddressSpace::Global)
}

pub(super) fn is_lds(memref: Type) -> bool {
    numbered_space(memref) == Some(3) || gpu::address_space_of(memref) == Some(AddressSpace::Workgroup)
}

fn is_fat_raw_buffer(memref: Type) -> bool {
    numbered_space(memref) == Some(7) || memref.memory_space() == Some(fat_raw_buffer_space())
}

/// `None` where the layout has no offset to reset.
fn layout_without_offset(memref: Type) -> Option<Option<Attr>> {
    let Some(layout) = memref.layout().filter(|_| !memref.has_identity_layout()) else { return Some(memref.layout()) };
    let AttrKind::Strided { strides, .. } = layout.kind() else { return None };
    let mut dense = 1i64;
    let is_dense = strides.iter().zip(memref.dims()).rev().all(|(&stride, &size)| {
        let expected = dense;
        dense = dense.wrapping_mul(size);
        stride == expected
    });
    let is_identity = is_dense && (memref.has_static_shape() || memref.rank() <= 1);
    Some((!is_identity).then(|| Attr::strided(0, strides)))
}

pub fn verify_buffer_cast(op: Op) -> Result {
    let (source, result) = (FatRawBufferCast(op).source().ty(), op.result(0).ty());
    let layout =
        if FatRawBufferCast(op).reset_offset() { layout_without_offset(source) } else { Some(source.layout()) };
    let layout = layout.ok_or_else(|| op.error(format_args!("source type '{source}' can't have its offset reset")))?;
    let expected = Type::memref(source.dims(), source.element_or_self(), layout, Some(fat_raw_buffer_space()));
    require(op, result == expected, format_args!("expected result type to be '{expected}' but got '{result}'"))
}

pub fn verify_buffer_access(op: Op) -> Result {
    let memref = op.type_of(field::memref);
    require(op, is_global(memref), "Buffer ops must operate on a memref in global memory")?;
    require(
        op,
        op.group(field::indices).len() == memref.rank(),
        format_args!("Expected {} indices to memref", memref.rank()),
    )
}

pub fn verify_gather(op: Op) -> Result {
    let (source, destination) = (GatherToLds(op).src().ty(), GatherToLds(op).dst().ty());
    let is_contiguous = destination.dims().last() == Some(&1) || destination.has_unit_inner_stride();
    require(op, is_contiguous, "destination type inner most dim must be contiguous")?;
    require(op, source.element() == destination.element(), "source and destination element types must match")?;
    let bits = op.type_attr(field::transferType).filter(|ty| ty.is_vector() || !ty.is_shaped()).map(total_bits);
    require(
        op,
        matches!(bits, Some(8 | 16 | 32 | 96 | 128)),
        "Transfering type size must be 8, 16, 32, 96 or 128 bits",
    )?;
    let is_reachable = is_global(source) || is_fat_raw_buffer(source);
    require(op, is_reachable, "source memory address space must be global or fat raw buffer")?;
    require(op, is_lds(destination), "destination memory address space must be Workgroup")
}

pub fn verify_transpose_load(op: Op) -> Result {
    require(op, is_lds(TransposeLoad(op).src().ty()), "source memory address space must be Workgroup")?;
    let expected = match element_bits(op.result(0).ty()) {
        4 | 6 => 16,
        8 => 8,
        16 => 4,
        bits => return Err(op.error(format_args!("Unsupported element type size for transpose load: {bits} bits"))),
    };
    let message = format_args!("Transferring type size mismatch: expected num of elements: {expected}");
    require(op, length(op.result(0).ty()) == expected, message)
}
