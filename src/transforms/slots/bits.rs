//! Reading and writing a slot's value as another type, as memory would.

use num_bigint::BigInt;

use crate::dialects::dlti::layout::DataLayout;
use crate::dialects::llvm::types::{as_array, as_struct, as_target, is_ptr};
use crate::ir::{Attr, OpKind, Type, ValueId};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::field;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;

/// Whether a value of the type `part` can be the first bytes of a `whole`.
pub fn can_hold(whole: Type, part: Type, layout: &DataLayout) -> bool {
    let has_bits = |ty: Type| {
        let is_odd_vector = ty.is_vector() && (ty.is_scalable() || is_ptr(ty.element_or_self()));
        let is_dense = || {
            !ty.is_vector()
                || ty
                    .element_count()
                    .zip(ty.element_or_self().width())
                    .is_some_and(|(count, width)| count as u64 * u64::from(width) == layout.size_in_bits(ty))
        };
        as_array(ty).is_none() && as_struct(ty).is_none() && as_target(ty).is_none() && !is_odd_vector && is_dense()
    };
    let [own, other] = [whole, part].map(|ty| has_bits(ty).then(|| layout.size_in_bits(ty)));
    whole == part
        || own.zip(other).is_some_and(|(own, other)| own == other || own > other && !(is_ptr(whole) && is_ptr(part)))
}

pub fn constant(r: &mut Rewriter, ty: Type, value: impl Into<BigInt>) -> ValueId {
    r.emit(r.build(llvm::MLIR_CONSTANT).result(ty).attr(field::value, Attr::int(ty, value)))
}

fn cast(r: &mut Rewriter, kind: OpKind, value: ValueId, ty: Type) -> ValueId {
    if r.ty(value) == ty { value } else { r.emit_folded(r.build(kind).operand(value).result(ty)) }
}

fn combine(r: &mut Rewriter, kind: OpKind, first: ValueId, second: ValueId) -> ValueId {
    r.emit_folded(r.build(kind).operands(&[first, second]))
}

fn to_integer(r: &mut Rewriter, value: ValueId, layout: &DataLayout) -> ValueId {
    let ty = r.ty(value);
    cast(r, if is_ptr(ty) { llvm::PTRTOINT } else { llvm::BITCAST }, value, Type::int(layout.size_in_bits(ty) as u32))
}

fn from_integer(r: &mut Rewriter, value: ValueId, ty: Type) -> ValueId {
    cast(r, if is_ptr(ty) { llvm::INTTOPTR } else { llvm::BITCAST }, value, ty)
}

fn is_big_endian(layout: &DataLayout) -> bool {
    layout.property("dlti.endianness").and_then(Attr::as_str) == Some("big")
}

pub fn extract(r: &mut Rewriter, whole: ValueId, ty: Type, layout: &DataLayout) -> ValueId {
    if r.ty(whole) == ty || is_ptr(ty) && is_ptr(r.ty(whole)) {
        return cast(r, llvm::ADDRSPACECAST, whole, ty);
    }
    let (width, spare) = (layout.size_in_bits(ty), layout.size_in_bits(r.ty(whole)) - layout.size_in_bits(ty));
    let mut bits = to_integer(r, whole, layout);
    if spare > 0 {
        if is_big_endian(layout) {
            let amount = constant(r, r.ty(bits), spare);
            bits = combine(r, llvm::LSHR, bits, amount);
        }
        bits = r.apply_as(llvm::TRUNC, &[bits], Type::int(width as u32));
    }
    from_integer(r, bits, ty)
}

/// `old` gives the slot's value, and is asked only if some of that stays.
pub fn insert(
    r: &mut Rewriter,
    part: ValueId,
    ty: Type,
    layout: &DataLayout,
    old: impl FnOnce(&mut Rewriter) -> ValueId,
) -> ValueId {
    if r.ty(part) == ty || layout.size_in_bits(r.ty(part)) == layout.size_in_bits(ty) {
        return extract(r, part, ty, layout);
    }
    let (width, old) = (layout.size_in_bits(r.ty(part)), old(r));
    let (old, bits) = (to_integer(r, old, layout), to_integer(r, part, layout));
    let (whole, spare) = (r.ty(old), layout.size_in_bits(ty) - width);
    let (mut bits, mut kept) = (cast(r, llvm::ZEXT, bits, whole), BigInt::from(-1) << width);
    if is_big_endian(layout) {
        let amount = constant(r, whole, spare);
        (bits, kept) = (combine(r, llvm::SHL, bits, amount), (BigInt::from(1) << spare) - 1);
    }
    let mask = constant(r, whole, kept);
    let rest = combine(r, llvm::AND, old, mask);
    let joined = combine(r, llvm::OR, rest, bits);
    from_integer(r, joined, ty)
}

/// An integer or a float, each of whose bytes is this one.
pub fn repeated(r: &mut Rewriter, byte: ValueId, ty: Type) -> ValueId {
    let width = ty.width().unwrap_or(8);
    let (whole, mut bits) = (Type::int(width), byte);
    if let Some(known) = r.value(byte).constant_int().filter(|_| width > 8) {
        bits = constant(r, whole, (0..width / 8).fold(BigInt::ZERO, |all, _| all << 8u8 | BigInt::from(known as u8)));
    } else if width > 8 {
        bits = r.apply_as(llvm::ZEXT, &[byte], whole);
        for covered in std::iter::successors(Some(8), |covered| Some(2 * covered)).take_while(|&it| it < width) {
            let amount = constant(r, whole, covered);
            let shifted = r.apply(llvm::SHL, &[bits, amount]);
            bits = r.apply(llvm::OR, &[bits, shifted]);
        }
    }
    if ty == whole { bits } else { r.apply_as(llvm::BITCAST, &[bits], ty) }
}
