//! Verifiers of the asynchronous copies and of tensor maps.

use super::{described, element_bits, is_shared};
use crate::dialects::common::strided::Strided;
use crate::dialects::nvvm::fields::Fields;
use crate::ir::{Op, Result, Type};
use crate::spec::field;
use crate::spec::ops::nvgpu::{DeviceAsyncCopy, TmaCreateDescriptor};
use crate::spec::prelude::*;

const MAX_BOX_RANK: usize = 5;
const TOO_MANY_COORDINATES: &str = "Maximum 5 coordinates are supported.";

/// The bytes that a `device_async_copy` writes.
pub fn copied_bytes(op: Op) -> i64 {
    element_bits(DeviceAsyncCopy(op).dst().ty()).saturating_mul(op.number(field::dstElements)) / 8
}

pub fn verify_async_copy(op: Op) -> Result {
    let (source, target) = (DeviceAsyncCopy(op).src().ty(), DeviceAsyncCopy(op).dst().ty());
    op.refuse_plainly(&[
        (!source.has_unit_inner_stride(), "source memref most minor dim must have unit stride"),
        (!target.has_unit_inner_stride(), "destination memref most minor dim must have unit stride"),
        (
            !is_shared(target.memory_space()),
            "destination memref must have a memory space attribute of IntegerAttr(3) or gpu::AddressSpaceAttr(Workgroup)",
        ),
        (source.element() != target.element(), "source and destination must have the same element type"),
    ])?;
    for (side, rank, group) in
        [("source", source.rank(), field::srcIndices), ("destination", target.rank(), field::dstIndices)]
    {
        let given = op.group(group).len();
        if given != rank {
            return Err(op.error(format!("expected {rank} {side} indices, got {given}")));
        }
    }
    let (count, bits) = (op.number(field::dstElements), element_bits(target));
    op.refuse(&[(bits == 0, "expected elements that are integers or floats")])?;
    match copied_bytes(op) {
        16 => Ok(()),
        4 | 8 if !op.flag(field::bypassL1) => Ok(()),
        4 | 8 => Err(op.error(format!(
            "bypassL1 does not satify alignment for '{target}' with destination element {count}. Unset bypassL1, or \
             set destination element to {}",
            128 / bits
        ))),
        _ => {
            let sizes = [(32, ", "), (64, ", "), (128, ".")].into_iter().filter(|&(total, _)| total >= bits);
            let choices: String = sizes.map(|(total, end)| format!("{}{end}", total / bits)).collect();
            Err(op.plain_error(format!(
                "Requested copy elements is {count} with width {bits}. But copy elements could be one of {choices}"
            )))
        }
    }
}

/// The bytes of a row over which a tensor map permutes, if it does.
pub fn swizzled_bytes(map: Type) -> Option<i64> {
    map.param(field::swizzle).int().filter(|&mode| mode != 0).map(|mode| 16 << mode)
}

fn row_bytes(memref: Type) -> i64 {
    memref.dims().last().map_or(0, |length| length * element_bits(memref) / 8)
}

pub fn verify_tensor_map(op: Op, map: Type) -> Result {
    let tile = described(map);
    op.refuse_plainly(&[
        (map.param(field::interleave).int() != Some(0), "Interleave options are not supported yet."),
        (
            !is_shared(tile.memory_space()),
            "the tensor map descriptor has incorrect address space, it must be shared memory address space.",
        ),
        (!tile.has_static_shape(), "the tensor map descriptor must be static shaped"),
    ])?;
    if let Some(size) = tile.dims().iter().find(|size| !(1..=256).contains(*size)) {
        let message = format!("the tensor map descriptor must have dimensions between 1 and 256 but it is {size}");
        return Err(op.plain_error(message));
    }
    match (swizzled_bytes(map), row_bytes(tile)) {
        (Some(wanted), given) if tile.rank() > 1 && given != wanted => Err(op.plain_error(format!(
            "the tensormap descriptor must have last dimension of {wanted} bytes but it is {given} bytes"
        ))),
        _ => Ok(()),
    }
}

pub fn verify_create_descriptor(op: Op) -> Result {
    op.refuse_plainly(&[(TmaCreateDescriptor(op).box_dimensions().len() > MAX_BOX_RANK, TOO_MANY_COORDINATES)])?;
    verify_tensor_map(op, op.result(0).ty())
}

pub fn verify_tensor_copy(op: Op) -> Result {
    let map = op.type_of(field::tensorMapDescriptor);
    verify_tensor_map(op, map)?;
    let (tile, buffer) = (described(map), op.operand(0).ty());
    op.refuse_plainly(&[
        (tile.element() != buffer.element(), "the element type of tensor map descriptor and memref must be same"),
        (
            !is_shared(buffer.memory_space()),
            "the destination memref has incorrect address space, it must be shared memory address space.",
        ),
        (!buffer.has_static_shape(), "the destination memref must be static shaped"),
        (buffer.rank() != tile.rank(), "the shape of tensor map descriptor and memref must have same rank"),
    ])?;
    if buffer.dims() != tile.dims() {
        return Err(op.plain_error(format!("memref and tensor map shapes mismatch '{tile}' != '{buffer}'")));
    }
    let coordinates = op.group(field::coordinates).len();
    op.refuse_plainly(&[
        (row_bytes(tile) % 16 != 0, "the bytes in the last dimension of the tensor map must be a multiple of 16"),
        (coordinates > MAX_BOX_RANK, TOO_MANY_COORDINATES),
        (coordinates != tile.rank(), "number of coordinates do not match with the rank of tensor descriptor map."),
    ])
}
