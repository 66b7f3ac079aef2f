//! Verifiers of the ops that describe copies for the tensor data mover.

use super::memory::{is_global, is_lds};
use super::require;
use crate::ir::{Op, Param, Result, Settings, Type};
use crate::spec::ops::amdgpu::{MakeDmaDescriptor, MakeGatherDmaDescriptor};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field, ops};

/// A descriptor's global sizes, global strides and shared sizes: the operands and the attribute of each.
pub const LISTS: [(FieldName, FieldName); 3] = [
    (field::global_dynamic_sizes, field::global_static_sizes),
    (field::global_dynamic_strides, field::global_static_strides),
    (field::shared_dynamic_sizes, field::shared_static_sizes),
];

/// The bits of an element that the data mover cannot copy.
fn unsupported_bits(element: Option<Type>) -> Option<u32> {
    Some(element?.width().unwrap_or(0)).filter(|bits| !matches!(bits, 8 | 16 | 32 | 64))
}

pub fn verify_gather_base_type(params: &mut [Param], _: Settings) -> Result<(), String> {
    let &mut [Param::Type(element), Param::Type(index)] = params else { return Ok(()) };
    if let Some(bits) = unsupported_bits(Some(element)) {
        return Err(format!(
            "element type must be 1, 2, 4, or 8 bytes wide but type '{element}' is {} bytes wide.",
            bits / 8
        ));
    }
    if index != Type::I16 && index != Type::I32 {
        return Err(format!("index type must be i16 or i32 but index type is '{index}'."));
    }
    Ok(())
}

pub fn verify_base(op: Op) -> Result {
    require(op, is_lds(op.type_of(field::lds)), "lds memref must have workgroup address space attribute.")?;
    require(op, is_global(op.type_of(field::global)), "global memref must have global address space attribute.")?;
    match unsupported_bits(op.type_of(field::lds).element()) {
        Some(bits) => {
            Err(op.error(format_args!("element type must be 1, 2, 4, or 8 bytes long but type was {bits} bits long.")))
        }
        None => Ok(()),
    }
}

pub fn verify_descriptor(op: Op) -> Result {
    let (base, rank, strides) =
        (op.type_of(field::base), op.ints(field::global_static_sizes).len(), op.ints(field::global_static_strides));
    if op.is(ops::amdgpu::MAKE_GATHER_DMA_DESCRIPTOR) {
        require(op, rank <= 2, "tensor and tile must be at most of rank two in gather mode.")?;
        let matches = MakeGatherDmaDescriptor(op).indices().ty().element() == base.param(field::indexType).ty();
        require(op, matches, "indices' element type must match base's element type.")?;
    }
    require(op, !strides.is_empty(), "strides must not be empty.")?;
    require(op, strides.ends_with(&[1]), "strides for the innermost dimension must be 1.")?;
    require(op, rank <= 5, "tensor and tile must be at most of rank 5.")?;
    require(op, rank == strides.len(), "strides and sizes must have same rank.")?;
    require(op, rank == op.ints(field::shared_static_sizes).len(), "tensor must have same rank as tile.")?;
    if let Some(bits) = unsupported_bits(base.param(field::elementType).ty()) {
        return Err(op.error(format_args!("element type width must be 1, 2, 4 or 8 bytes, but was {bits} bits long")));
    }
    let barrier = op.optional(field::atomic_barrier_address);
    require(op, barrier.is_none_or(|barrier| is_lds(barrier.ty())), "atomic barrier address must be in LDS.")?;
    let has_mask = op.optional(field::early_timeout).is_none() || MakeDmaDescriptor(op).workgroup_mask().is_some();
    require(op, has_mask, "early timeout does not apply when workgroup_mask is not set.")
}
