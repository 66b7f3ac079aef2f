//! What is known about a vector before it runs: constants, splats and masks.

use super::shape::{MAX_SPELLED_OUT, count};
use crate::ir::{Attr, AttrKind, DenseElements, Type, Value};
use crate::rewrite::{ConstantOp, Memo};
use crate::spec::attrs::ub::POISON;
use crate::spec::ops::{arith, vector};

pub fn poison() -> Attr {
    Attr::dialect(POISON, &[])
}

/// A scalar constant as an element of a vector. `llvm.mlir.constant` may hold it under another type.
pub fn as_element(scalar: Attr, element: Type) -> Option<Attr> {
    match scalar.kind() {
        AttrKind::Integer(ty, _) | AttrKind::Float(ty, _) if ty == element => Some(scalar),
        AttrKind::Integer(_, value) if element.is_integer_or_index() => Some(Attr::int(element, value.clone())),
        AttrKind::Float(_, bits) if element.is_integer() => Some(Attr::int(element, bits)),
        _ => None,
    }
}

fn element_bytes(source: DenseElements<'static>, number: i64) -> &'static [u8] {
    let size = DenseElements::element_size(source.ty().element_or_self());
    let start = if source.is_splat() { 0 } else { number as usize * size };
    &source.data()[start..start + size]
}

/// The constant vector of the elements with these row-major numbers.
pub fn picked(source: DenseElements<'static>, numbers: impl Iterator<Item = i64>, ty: Type) -> Attr {
    let ty = ty.with_element(source.ty().element_or_self());
    if source.is_splat() {
        return Attr::dense_from_bytes(ty, source.data());
    }
    Attr::dense_from_bytes(ty, &numbers.flat_map(|number| element_bytes(source, number)).copied().collect::<Vec<u8>>())
}

/// `dest` with the elements of `part`, in order, in place of those with these row-major numbers.
pub fn overwritten(
    dest: DenseElements<'static>,
    numbers: impl Iterator<Item = i64>,
    part: DenseElements<'static>,
    memo: &mut Memo,
) -> Option<Attr> {
    let ty = dest.ty();
    if count(ty) > MAX_SPELLED_OUT || ty.is_scalable() || part.ty().element() != ty.element() {
        return None;
    }
    memo.may_copy(dest.count() * DenseElements::element_size(ty.element_or_self())).then_some(())?;
    let mut data = if dest.is_splat() { dest.data().repeat(dest.count()) } else { dest.data().to_vec() };
    for (target, source) in numbers.zip(0..) {
        let bytes = element_bytes(part, source);
        data[target as usize * bytes.len()..][..bytes.len()].copy_from_slice(bytes);
    }
    Some(Attr::dense_from_bytes(ty, &data))
}

/// The scalar that a broadcast repeats.
pub fn splat_source(vector: Value) -> Option<Value> {
    Some(vector.defined_by(vector::BROADCAST)?.operand(0)).filter(|source| !source.ty().is_vector())
}

pub fn arith_constant(value: Value) -> Option<Attr> {
    value.defined_by(arith::CONSTANT)?.constant()
}

/// The value of a mask whose lanes are known to be all true or all false.
pub fn uniform_mask(mask: Value) -> Option<bool> {
    let op = mask.defining_op()?;
    match op.kind() {
        arith::CONSTANT => op.constant()?.as_dense()?.splat()?.as_bool(),
        vector::CONSTANT_MASK => match vector::ConstantMask(op).mask_dim_sizes() {
            sizes if sizes.contains(&0) => Some(false),
            sizes => sizes.iter().zip(mask.ty().dims()).all(|(size, whole)| size >= whole).then_some(true),
        },
        vector::CREATE_MASK => {
            let is_empty = |size| arith_constant(size).and_then(Attr::as_i64).is_some_and(|size| size <= 0);
            op.operands().any(is_empty).then_some(false)
        }
        _ => None,
    }
}
