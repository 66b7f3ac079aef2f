//! The scalars that a value consists of, and where they lie in memory. Both are as in the llvm dialect, so that code at
//! different levels agrees.

use super::Coded;
use crate::dialects::gpu::mma;
use crate::dialects::llvm::types::{as_array, as_struct, is_ptr, is_void};
use crate::ir::{Param, Type, TypeKind};
use crate::simulate::machine::registers::{I64, Scalar};
use crate::spec::field;
use crate::spec::prelude::*;
use crate::spec::types::{gpu, nvgpu};

/// In one value.
pub const MOST_SCALARS: u64 = 1 << 16;
pub const MOST_INTEGER_BITS: u32 = 128;

pub fn scalar(ty: Type) -> Coded<Scalar> {
    let handles = [gpu::ASYNC_TOKEN, nvgpu::DEVICE_ASYNC_TOKEN, nvgpu::MBARRIER_TOKEN, nvgpu::TENSORMAP_DESCRIPTOR];
    match ty.kind() {
        TypeKind::Integer(width @ 1..=MOST_INTEGER_BITS, _) => Ok(Scalar::Int(width as u8)),
        TypeKind::Float(kind) => Ok(Scalar::Float(kind)),
        TypeKind::Index | TypeKind::Function { .. } => Ok(I64),
        _ if is_ptr(ty) || handles.into_iter().any(|kind| ty.is(kind)) => Ok(I64),
        _ => Err(format!("works on the type {ty}, which the simulator lacks")),
    }
}

pub fn is_unranked(ty: Type) -> bool {
    ty.is_shaped() && ty.shape().is_none()
}

pub fn matrix_shape(ty: Type) -> [usize; 2] {
    let shape = Param::ints(ty.param(field::shape));
    [0, 1].map(|dim| shape.get(dim).map_or(0, |&size| size.clamp(0, 1 << 16) as usize))
}

/// A type that repeats another, and how often.
fn repetition(ty: Type, wave_size: usize) -> Option<(Type, u64)> {
    match ty.kind() {
        TypeKind::Vector { element, .. } if !ty.is_scalable() => Some((element, ty.element_count()? as u64)),
        TypeKind::Complex(part) => Some((part, 2)),
        TypeKind::MemRef { shape, .. } | TypeKind::Tensor { shape, .. } => {
            Some((Type::I64, 3 + 2 * shape.len() as u64))
        }
        TypeKind::UnrankedMemRef { .. } | TypeKind::UnrankedTensor { .. } => Some((Type::I64, 2)),
        _ if ty.is(nvgpu::MBARRIER_GROUP) => Some((Type::I64, 5)),
        _ if ty.is(gpu::MMA_MATRIX) => {
            Some((mma::element_type(ty)?, matrix_shape(ty).iter().product::<usize>().div_ceil(wave_size) as u64))
        }
        _ if is_void(ty) => Some((Type::I64, 0)),
        _ => as_array(ty),
    }
}

fn members(ty: Type) -> Option<&'static [Type]> {
    as_struct(ty)?.body
}

pub fn scalars(ty: Type, wave_size: usize) -> Coded<Vec<Scalar>> {
    let too_many = || format!("works on a {ty}, but the simulator's values have at most {MOST_SCALARS} scalars");
    if let Some((element, count)) = repetition(ty, wave_size) {
        let one = scalars(element, wave_size)?;
        let fits = count.max(1).saturating_mul(one.len().max(1) as u64) <= MOST_SCALARS;
        return if fits { Ok(one.repeat(count as usize)) } else { Err(too_many()) };
    }
    let Some(members) = members(ty) else { return Ok(vec![scalar(ty)?]) };
    members.iter().try_fold(Vec::new(), |mut all, &member| {
        all.extend(scalars(member, wave_size)?);
        if all.len() as u64 <= MOST_SCALARS { Ok(all) } else { Err(too_many()) }
    })
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
}

/// The length and the element of a vector's last dimension, and how many such rows it has.
fn rows(vector: Type) -> Coded<(u64, Scalar, u64)> {
    let (element, length) = (scalar(vector.element_or_self())?, vector.dims().last().map_or(1, |&size| size as u64));
    Ok((length, element, vector.element_count().map_or(u64::MAX, |count| count as u64 / length.max(1))))
}

pub fn extent(ty: Type) -> Coded<Extent> {
    if ty.is_vector() && !ty.is_scalable() {
        let (length, element, count) = rows(ty)?;
        let row = length.saturating_mul(element.width().into()).div_ceil(8).next_power_of_two();
        return Ok(Extent { size: row.saturating_mul(count), alignment: row });
    }
    if let Some((element, count)) = repetition(ty, 1) {
        let element = extent(element)?;
        return Ok(Extent { size: element.size.saturating_mul(count), ..element });
    }
    match members(ty) {
        Some(_) => Ok(member_offsets(ty)?.1),
        None => scalar(ty).map(|scalar| Extent { size: scalar.bytes(), alignment: scalar.bytes() }),
    }
}

pub fn member_offsets(structure: Type) -> Coded<(Vec<u64>, Extent)> {
    let is_packed = as_struct(structure).is_some_and(|it| it.packed);
    let (mut offsets, mut size, mut alignment) = (Vec::new(), 0u64, 1);
    let round = |size: u64, alignment| size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX);
    for &member in members(structure).unwrap_or_default() {
        let member = extent(member)?;
        let own = if is_packed { 1 } else { member.alignment };
        offsets.push(round(size, own));
        (size, alignment) = (round(size, own).saturating_add(member.size), alignment.max(own));
    }
    Ok((offsets, Extent { size: round(size, alignment), alignment }))
}

/// Scalars whose bits lie one after another from an offset.
pub struct Run {
    pub offset: u64,
    pub element: Scalar,
    pub count: usize,
}

/// Of a type whose [`scalars`] are not too many.
pub fn runs(ty: Type, offset: u64, all: &mut Vec<Run>) -> Coded<()> {
    if ty.is_vector() {
        let ((length, element, count), row) = (rows(ty)?, extent(ty)?.alignment);
        all.extend((0..count).map(|index| Run { offset: offset + index * row, element, count: length as usize }));
    } else if let Some((element, count)) = repetition(ty, 1) {
        let size = extent(element)?.size;
        (0..count).try_for_each(|index| runs(element, offset + index * size, all))?;
    } else if let Some(members) = members(ty) {
        members.iter().zip(member_offsets(ty)?.0).try_for_each(|(&member, at)| runs(member, offset + at, all))?;
    } else {
        all.push(Run { offset, element: scalar(ty)?, count: 1 });
    }
    Ok(())
}

/// Each position in a shape, the last dimension fastest.
pub fn positions(shape: &[i64]) -> impl Iterator<Item = Vec<i64>> + Clone {
    (0..shape.iter().product()).map(move |mut number: i64| {
        let mut position = vec![0; shape.len()];
        for (index, size) in position.iter_mut().zip(shape).rev() {
            (*index, number) = (number % size, number / size);
        }
        position
    })
}

/// The number of a position, or of the first element under a shorter one.
pub fn flat(shape: &[i64], position: impl IntoIterator<Item = i64>) -> usize {
    let position = position.into_iter().chain(std::iter::repeat(0));
    shape.iter().zip(position).fold(0, |number, (size, index)| number * size + index) as usize
}
