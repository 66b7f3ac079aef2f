//! Reads constant attributes, into registers or into memory.

use super::{Coded, Coder, layout};
use crate::dialects::llvm::types;
use crate::ir::{Attr, AttrKind, DenseElements, Float, FloatKind, Ir, Type, TypeKind};
use crate::simulate::machine::registers::Scalar;
use crate::spec::attrs::llvm::{POISON, UNDEF, ZERO};

impl Coder<'_> {
    /// The scalars of a constant.
    pub fn constant_value(&mut self, ir: &Ir, value: Attr, ty: Type) -> Coded {
        let (types, mut all) = (self.scalars(ty)?, Vec::new());
        each_scalar(ir, value, types.len(), &mut |bits, float| all.push((bits, float)))?;
        let scalars = types.into_iter().zip(all.into_iter().cycle());
        Ok(scalars.map(|(ty, (bits, float))| self.constant(ty, in_format(bits, float, ty))).collect())
    }
}

/// A float attribute of the llvm dialect may have another format than its value.
fn in_format(bits: u128, kind: Option<FloatKind>, ty: Scalar) -> u128 {
    match (kind, ty) {
        (Some(kind), Scalar::Float(other)) if kind != other => Float { kind, bits }.convert(other).bits,
        _ => bits,
    }
}

/// Gives each scalar's bits, and its format if it is a float. `most` bounds what a splat gives.
fn each_scalar(ir: &Ir, value: Attr, most: usize, take: &mut dyn FnMut(u128, Option<FloatKind>)) -> Coded<()> {
    let mut raw = |ty: Type, data: &[u8], count: usize| {
        let element = ty.element_or_self();
        let part = if let TypeKind::Complex(part) = element.kind() { part } else { element };
        let parts = DenseElements::element_size(element) / DenseElements::element_size(part);
        let chunks = data.chunks(DenseElements::element_size(part)).cycle().take(count.saturating_mul(parts).min(most));
        chunks.for_each(|bytes| {
            take(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)), part.as_float())
        });
    };
    match value.kind() {
        AttrKind::Integer(_, number) => {
            let low = number & num_bigint::BigInt::from(u128::MAX);
            take(low.try_into().unwrap_or_default(), None);
        }
        AttrKind::Float(ty, bits) => take(bits, ty.as_float()),
        AttrKind::String(text, _) => text.bytes().iter().for_each(|&byte| take(byte.into(), None)),
        AttrKind::Dense(dense) => raw(dense.ty(), dense.data(), dense.count()),
        AttrKind::DenseResource(ty, name) => {
            let blob = ir.resources.iter().find(|it| it.name == name).and_then(|it| it.value.as_string());
            raw(
                ty,
                blob.ok_or_else(|| format!("needs the resource '{name}'"))?.bytes(),
                ty.element_count().unwrap_or(0) as usize,
            );
        }
        AttrKind::Array(parts) => parts.iter().try_for_each(|&part| each_scalar(ir, part, most, take))?,
        _ => return Err(format!("has a constant of a kind that the simulator lacks: {value}")),
    }
    Ok(())
}

/// Fills memory with values of the type, one after another.
pub(super) fn write_constant(ir: &Ir, value: Attr, mut ty: Type, data: &mut [u8]) -> Coded<()> {
    if [ZERO, UNDEF, POISON].into_iter().any(|kind| value.is(kind)) || value.as_i64() == Some(0) {
        return Ok(());
    }
    while let Some((element, _)) = types::as_array(ty) {
        ty = element;
    }
    let (size, mut runs) = (layout::extent(ty)?.size.max(1), Vec::new());
    layout::scalars(ty, 1).and_then(|_| layout::runs(ty, 0, &mut runs))?;
    // Each scalar's first bit.
    let starts = runs.iter().flat_map(|run| {
        (0..run.count as u64).map(|at| (8 * run.offset + at * u64::from(run.element.width()), run.element))
    });
    let starts: Vec<_> = starts.collect();
    let most = data.len() / size as usize * starts.len();
    let mut places =
        (0..).flat_map(|index| starts.iter().map(move |&(start, ty)| (8 * size * index + start, ty))).take(most);
    each_scalar(ir, value, most, &mut |bits, float| {
        let Some((start, ty)) = places.next() else { return };
        let bytes = ((in_format(bits, float, ty) & ty.ones()) << (start % 8)).to_le_bytes();
        data[start as usize / 8..].iter_mut().zip(bytes).for_each(|(byte, part)| *byte |= part);
    })
}
