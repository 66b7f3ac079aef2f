//! Working out tensor types from each other.

use crate::dialects::common::strided::dynamic_add;
use crate::ir::{Attr, DYNAMIC, Type, TypeKind};

pub fn is_ranked_tensor(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Tensor { .. })
}

pub fn encoding(ty: Type) -> Option<Attr> {
    if let TypeKind::Tensor { encoding, .. } = ty.kind() { encoding } else { None }
}

/// A tensor with the same element type and encoding.
pub fn reshaped(ty: Type, shape: &[i64]) -> Type {
    Type::new(TypeKind::Tensor { shape, element: ty.element_or_self(), encoding: encoding(ty) })
}

/// The size that both could be, static if either is.
pub fn common_size(first: i64, second: i64) -> Option<i64> {
    if first == DYNAMIC { Some(second) } else { (second == DYNAMIC || first == second).then_some(first) }
}

/// The shape of ranked tensors of one rank, joined along `along`; else the dimension in which they disagree.
pub fn concatenated(inputs: &[Type], along: usize) -> Result<Vec<i64>, usize> {
    let size = |dim: usize| {
        let mut sizes = inputs.iter().map(|input| input.dims()[dim]);
        if dim == along { Ok(sizes.fold(0, dynamic_add)) } else { sizes.try_fold(DYNAMIC, common_size).ok_or(dim) }
    };
    (0..inputs[0].rank()).map(size).collect()
}

pub fn padded(shape: &[i64], low: &[i64], high: &[i64]) -> Vec<i64> {
    shape.iter().zip(low).zip(high).map(|((&size, &low), &high)| dynamic_add(dynamic_add(size, low), high)).collect()
}

/// Which dimensions of `full` are missing from `reduced`, if it is `full` less some ones. The last ones go.
pub fn dropped_dims(full: &[i64], reduced: &[i64]) -> Option<Vec<bool>> {
    let mut rest = reduced.iter().peekable();
    let dropped: Vec<bool> = full.iter().map(|size| rest.next_if_eq(&size).is_none()).collect();
    let only_ones = dropped.iter().zip(full).all(|(&dropped, &size)| !dropped || size == 1);
    (only_ones && rest.next().is_none()).then_some(dropped)
}
