//! Arithmetic on vector shapes and on positions inside them.

use std::fmt;

use smallvec::SmallVec;

use crate::ir::{Attr, Op, Type};
use crate::spec::FieldName;
use crate::spec::prelude::*;

/// A position, shape or permutation.
pub type Ints = SmallVec<[i64; 6]>;

/// The index that stands for "no particular element": reading there gives poison.
pub const POISON_INDEX: i64 = -1;

/// The most elements that anything spells out one by one, as ops, results or constants.
pub const MAX_SPELLED_OUT: i64 = 1 << 22;

/// One dimension of a vector.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dim {
    pub size: i64,
    pub scalable: bool,
}

impl Dim {
    pub const UNIT: Dim = Dim::fixed(1);

    pub const fn fixed(size: i64) -> Dim {
        Dim { size, scalable: false }
    }

    /// Dimension `index` of a vector.
    pub fn of(ty: Type, index: usize) -> Dim {
        Dim { size: ty.dims()[index], scalable: ty.scalable_dims()[index] }
    }
}

impl fmt::Display for Dim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.scalable { write!(f, "[{}]", self.size) } else { write!(f, "{}", self.size) }
    }
}

/// Nothing for a type that is no vector.
pub fn dims_of(ty: Type) -> impl ExactSizeIterator<Item = Dim> + DoubleEndedIterator + Clone {
    ty.dims().iter().zip(ty.scalable_dims()).map(|(&size, &scalable)| Dim { size, scalable })
}

pub fn vector_of(dims: impl IntoIterator<Item = Dim>, element: Type) -> Type {
    let (shape, scalable): (Ints, SmallVec<[bool; 6]>) = dims.into_iter().map(|dim| (dim.size, dim.scalable)).unzip();
    Type::scalable_vector(&shape, &scalable, element)
}

/// Like [`vector_of`], but with no dimensions it is the element itself.
pub fn vector_or_scalar(dims: impl IntoIterator<Item = Dim>, element: Type) -> Type {
    let mut dims = dims.into_iter().peekable();
    if dims.peek().is_some() { vector_of(dims, element) } else { element }
}

/// The type of what stands at a position of `depth` indices.
pub fn inner_type(ty: Type, depth: usize) -> Type {
    vector_or_scalar(dims_of(ty).skip(depth), ty.element_or_self())
}

/// The vector with its first dimensions given other sizes.
pub fn resized(ty: Type, sizes: &[i64]) -> Type {
    let dims = dims_of(ty).enumerate().map(|(index, dim)| Dim { size: *sizes.get(index).unwrap_or(&dim.size), ..dim });
    vector_of(dims, ty.element_or_self())
}

/// The vector with another length of its last dimension.
pub fn with_row_length(ty: Type, size: i64) -> Type {
    let row = Dim { size, scalable: ty.scalable_dims().last() == Some(&true) };
    vector_of(dims_of(ty).take(ty.rank().saturating_sub(1)).chain([row]), ty.element_or_self())
}

/// The length of the last dimension, and 1 where there is none.
pub fn row_length(ty: Type) -> i64 {
    ty.dims().last().copied().unwrap_or(1)
}

/// The number of elements when each scalable dimension is at its smallest; 1 for a scalar.
pub fn count(ty: Type) -> i64 {
    product(ty.dims())
}

/// The number of vectors of one dimension in a vector.
pub fn row_count(ty: Type) -> i64 {
    product(&ty.dims()[..ty.rank().saturating_sub(1)])
}

/// So many lanes of shuffle masks or constants take the memory of this many of a lowering's pieces.
pub fn lanes_as_pieces(lanes: i64) -> i64 {
    lanes / 64
}

/// Whether two types have as many elements at every `vscale`.
pub fn has_same_count(first: Type, second: Type) -> bool {
    let scales = |ty: Type| ty.scalable_dims().iter().filter(|&&scalable| scalable).count();
    count(first) == count(second) && scales(first) == scales(second)
}

pub fn product(shape: &[i64]) -> i64 {
    shape.iter().fold(1, |count: i64, &size| count.saturating_mul(size))
}

pub fn permuted<T: Copy>(items: &[T], permutation: &[i64]) -> SmallVec<[T; 6]> {
    permutation.iter().map(|&index| items[index as usize]).collect()
}

pub fn inverse(permutation: &[i64]) -> Ints {
    let mut inverse = Ints::from_elem(0, permutation.len());
    permutation.iter().zip(0..).for_each(|(&target, index)| inverse[target as usize] = index);
    inverse
}

pub fn transposed(ty: Type, permutation: &[i64]) -> Type {
    vector_of(permutation.iter().map(|&index| Dim::of(ty, index as usize)), ty.element_or_self())
}

/// The row-major number of the first element at a position, which may leave out trailing indices.
pub fn linearize(position: &[i64], shape: &[i64]) -> i64 {
    let indices = position.iter().chain(std::iter::repeat(&0));
    shape.iter().zip(indices).fold(0, |number: i64, (&size, &index)| number.wrapping_mul(size).wrapping_add(index))
}

/// The position of the element with a row-major number.
pub fn delinearize(mut number: i64, shape: &[i64]) -> Ints {
    let mut position = Ints::from_elem(0, shape.len());
    for (index, &size) in position.iter_mut().zip(shape).rev() {
        (*index, number) = (number % size, number / size);
    }
    position
}

/// Every position of a shape, in row-major order.
pub fn positions(shape: &[i64]) -> impl Iterator<Item = Ints> + Clone {
    (0..product(shape)).map(move |number| delinearize(number, shape))
}

/// The integers of an op's attribute that is an array of integer attributes.
pub fn array_ints(op: Op, name: FieldName) -> Ints {
    op.array(name).iter().filter_map(|item| item.as_i64()).collect()
}

pub fn int_array(values: &[i64]) -> Attr {
    Attr::array(&values.iter().map(|&value| Attr::i64(value)).collect::<SmallVec<[Attr; 6]>>())
}
