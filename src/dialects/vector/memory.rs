//! The rules of the loads and stores, plain and masked, and of `vector.type_cast`.

use super::ensure;
use super::shape::count;
use crate::dialects::common::strided::Strided;
use crate::ir::{Op, Result, Type};
use crate::spec::field;
use crate::spec::ops::vector::{COMPRESSSTORE, EXPANDLOAD, GATHER, SCATTER};
use crate::spec::prelude::*;

pub fn is_tensor_or_memref(ty: Type) -> bool {
    ty.is_tensor() || ty.is_memref()
}

pub(super) fn verify_index_count(op: Op, indices: usize, base: Type) -> Result {
    ensure!(op, indices == base.rank(), "requires {} indices", base.rank());
    Ok(())
}

/// `wording` is for a memref of too low a rank, of other vectors, and of other scalars.
fn verify_plain(op: Op, base: Type, vector: Type, wording: [&str; 3]) -> Result {
    let is_one_element = !vector.is_scalable() && count(vector) == 1;
    ensure!(op, is_one_element || base.has_unit_inner_stride(), "most minor memref dim must have unit stride");
    ensure!(op, base.rank() >= vector.rank(), "{}", wording[0]);
    let element = base.element_or_self();
    match element.is_vector() {
        true => ensure!(op, element == vector, "{}", wording[1]),
        false => ensure!(op, element == vector.element_or_self(), "{}", wording[2]),
    }
    verify_index_count(op, op.group(field::indices).len(), base)
}

pub fn verify_load(op: Op) -> Result {
    let wording = [
        "destination memref has lower rank than the result vector",
        "base memref and result vector types should match",
        "base and result element types should match",
    ];
    verify_plain(op, op.operand(0).ty(), op.result(0).ty(), wording)
}

pub fn verify_store(op: Op) -> Result {
    let wording = [
        "source memref has lower rank than the vector to store",
        "base memref and valueToStore vector types should match",
        "base and valueToStore element type should match",
    ];
    verify_plain(op, op.operand(1).ty(), op.operand(0).ty(), wording)
}

/// For the six ops whose operands start with the base and end with a mask and a vector.
pub fn verify_masked(op: Op) -> Result {
    let from_end = |distance: usize| op.operand(op.operands().len() - distance).ty();
    let (base, mask) = (op.operand(0).ty(), from_end(2));
    let is_load = !op.results().is_empty() && !op.is(SCATTER);
    let (name, vector) = if is_load { ("result", op.result(0).ty()) } else { ("valueToStore", from_end(1)) };
    let has_offsets = op.is(GATHER) || op.is(SCATTER);
    ensure!(op, base.shape().is_some(), "requires base to be a memref or ranked tensor type");
    ensure!(op, base.element() == vector.element(), "base and {name} element type should match");
    verify_index_count(op, op.operands().len() - 3 - usize::from(has_offsets), base)?;
    if has_offsets {
        ensure!(op, vector.dims() == from_end(3).dims(), "expected {name} dim to match indices dim");
        ensure!(op, vector.dims() == mask.dims(), "expected {name} dim to match mask dim");
    } else if op.is(EXPANDLOAD) || op.is(COMPRESSSTORE) {
        ensure!(op, vector.dims()[0] == mask.dims()[0], "expected {name} dim to match mask dim");
    } else {
        ensure!(op, vector.dims() == mask.dims(), "expected {name} shape to match mask shape");
    }
    ensure!(op, vector == from_end(1), "expected pass_thru of same type as result type");
    Ok(())
}

pub fn verify_type_cast(op: Op) -> Result {
    let (source, result) = (op.operand(0).ty(), op.result(0).ty());
    let is_identity = source.with_canonical_layout().has_identity_layout();
    ensure!(op, is_identity, "expects operand to be a memref with identity layout");
    ensure!(op, result.has_identity_layout(), "expects result to be a memref with identity layout");
    ensure!(op, source.memory_space() == result.memory_space(), "expects result in same memory space");
    let scalar = |memref: Type| memref.element_or_self().element_or_self();
    let same_scalar = scalar(source) == scalar(result);
    ensure!(op, same_scalar, "expects result and operand with same underlying scalar type: '{result}'");
    let whole_shape = |memref: Type| {
        let element = memref.element().filter(|element| element.is_vector());
        memref.dims().iter().chain(element.map_or(&[][..], Type::dims))
    };
    let same_shape = whole_shape(source).eq(whole_shape(result));
    ensure!(op, same_shape, "expects concatenated result and operand shapes to be equal: '{result}'");
    Ok(())
}
