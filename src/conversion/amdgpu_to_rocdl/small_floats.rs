//! Conversions to and from floats of 4, 6 and 8 bits, which the instructions take packed in words.

use super::{bitcast, demand, intrinsic, native_fp8_name, small_float_name, word, words};
use crate::conversion::llvm::{BuildLlvm, Match};
use crate::dialects::amdgpu::{Chipset, element_bits, length, total_bits};
use crate::ir::{Attr, OpKind, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{amdgpu, llvm};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

/// A conversion whose one attribute selects a part of a word: by number, or by a flag where there are two.
fn convert(rewriter: &mut Rewriter, kind: OpKind, operands: &[ValueId], part: i64, ty: Type) -> Option<ValueId> {
    let selector = kind.def().attrs.first()?;
    let value = if selector.constraint.builds() == Some(Type::I1) { Attr::bool(part != 0) } else { Attr::i32(part) };
    Some(rewriter.emit(rewriter.build(kind).operands(operands).attr(FieldName::new(selector.name), value).result(ty)))
}

/// The word whose first elements are the value's. `filler` makes the vector that gives the others.
fn pad_to_word(rewriter: &mut Rewriter, value: ValueId, filler: OpKind) -> ValueId {
    let ty = rewriter.ty(value);
    let full = Type::vector(&[(32 / element_bits(ty)).into()], ty.element_or_self());
    let mut padded = if length(ty) == length(full) { value } else { rewriter.apply_as(filler, &[], full) };
    for index in (0..length(ty)).filter(|_| length(ty) < length(full)) {
        let index = word(rewriter, index);
        let element = if ty.is_vector() { rewriter.apply(llvm::EXTRACTELEMENT, &[value, index]) } else { value };
        padded = rewriter.apply(llvm::INSERTELEMENT, &[padded, element, index]);
    }
    bitcast(rewriter, padded, Type::I32)
}

/// Declines on a chip with no 8-bit floats, and fails on one with the other kinds.
fn chips_fp8(rewriter: &mut Rewriter, m: &Match, field: FieldName) -> Option<&'static str> {
    let chip = Some(m.cx.options.chipset).filter(|&chip| chip == Chipset::GFX942 || chip.has_ocp_fp8())?;
    let element = rewriter.op(m.op).type_of(field).element_or_self();
    let (name, own) = (
        native_fp8_name(chip, element),
        if chip.has_ocp_fp8() { "f8E4M3FN and f8E5M2" } else { "f8E4M3FNUZ and f8E5M2FNUZ" },
    );
    demand(rewriter, m, name.is_some(), format_args!("uses '{element}', but the 8-bit floats of this chip are {own}"))?;
    name
}

pub fn widen(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let name = chips_fp8(rewriter, m, field::source)?;
    let (ty, part) =
        (amdgpu::ExtPackedFp8(rewriter.op(m.op)).res().ty(), amdgpu::ExtPackedFp8(rewriter.op(m.op)).index());
    let kind = intrinsic(format_args!("cvt.{}f32.{name}", if ty.is_vector() { "pk." } else { "" }))?;
    let source = pad_to_word(rewriter, m.operand(field::source), llvm::MLIR_UNDEF);
    let result = convert(rewriter, kind, &[source], part, ty)?;
    rewriter.replace(m.op, &[result])
}

/// The word that the op updates, or else a new one from `filler`.
fn existing(rewriter: &mut Rewriter, m: &Match, ty: Type, filler: OpKind) -> ValueId {
    match m.optional(field::existing) {
        Some(existing) => bitcast(rewriter, existing, ty),
        None => rewriter.apply_as(filler, &[], ty),
    }
}

fn replace_with_word(rewriter: &mut Rewriter, m: &Match, word: ValueId) -> Matched {
    let result = bitcast(rewriter, word, m.cx.result_type(rewriter.op(m.op))?);
    rewriter.replace(m.op, &[result])
}

pub fn narrow(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let name = chips_fp8(rewriter, m, field::res)?;
    let (mode, second, part) = match m.def.kind {
        amdgpu::PACKED_STOCH_ROUND_FP8 => ("sr", m.operand(field::stochiasticParam), field::storeIndex),
        _ => ("pk", m.optional(field::sourceB).unwrap_or_else(|| rewriter.llvm_undef(Type::F32)), field::wordIndex),
    };
    let (kind, part) = (intrinsic(format_args!("cvt.{mode}.{name}.f32"))?, rewriter.op(m.op).int(part)?);
    let operands = [m.operands[0], second, existing(rewriter, m, Type::I32, llvm::MLIR_UNDEF)];
    let updated = convert(rewriter, kind, &operands, part, Type::I32)?;
    replace_with_word(rewriter, m, updated)
}

pub fn widen_scaled(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let op = Some(rewriter.op(m.op)).filter(|_| m.cx.options.chipset == Chipset::GFX950)?;
    let (ty, part) = (op.type_of(field::res), op.int(field::index)?);
    let kind =
        intrinsic(format_args!("cvt.scalef32.pk.{}.{}", ty.element()?, small_float_name(op.type_of(field::source))?))?;
    let source = pad_to_word(rewriter, m.operand(field::source), llvm::MLIR_ZERO);
    let result = convert(rewriter, kind, &[source, m.operand(field::scale)], part, ty)?;
    rewriter.replace(m.op, &[result])
}

pub fn narrow_scaled(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let op = Some(rewriter.op(m.op)).filter(|_| m.cx.options.chipset == Chipset::GFX950)?;
    let trunc = amdgpu::PackedScaledTrunc(op);
    let (name, wide, part) = (small_float_name(trunc.res().ty())?, trunc.source().ty().element()?, trunc.index());
    let ty = if name == "fp4" { Type::I32 } else { Type::vector(&[2], Type::I16) };
    let mut operands = vec![existing(rewriter, m, ty, llvm::MLIR_ZERO)];
    let mut pair = m.operand(field::source);
    if length(rewriter.ty(pair)) == 1 {
        let first = word(rewriter, 0);
        let only = rewriter.apply(llvm::EXTRACTELEMENT, &[pair, first]);
        let zeros = rewriter.llvm_zero(Type::vector(&[2], wide));
        pair = rewriter.apply(llvm::INSERTELEMENT, &[zeros, only, first]);
    }
    if wide == Type::F32 {
        let indices = [0, 1].map(|index| word(rewriter, index));
        operands.extend(indices.map(|index| rewriter.apply(llvm::EXTRACTELEMENT, &[pair, index])));
    } else {
        operands.push(pair);
    }
    operands.push(m.operand(field::scale));
    let updated = convert(rewriter, intrinsic(format_args!("cvt.scalef32.pk.{name}.{wide}"))?, &operands, part, ty)?;
    replace_with_word(rewriter, m, updated)
}

pub fn widen_matrix(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let op = Some(rewriter.op(m.op)).filter(|_| m.cx.options.chipset == Chipset::GFX1250)?;
    let (narrow, ty) = (op.type_of(field::source), op.type_of(field::res));
    let kind = intrinsic(format_args!("cvt.scale.pk{}.{}.{}", length(ty), ty.element()?, small_float_name(narrow)?))?;

    // From the lowest bit: whether blocks are of 16, the first byte, and the half of the wave that holds the scales.
    let (byte, half) = (op.int(field::firstScaleByte)?, op.int(field::firstScaleLane)? / 16);
    let place = if element_bits(narrow) == 8 { half << 2 | byte } else { (half << 1) | (byte / 2) };
    let selection = place << 1 | i64::from(op.int(field::blockSize) == Some(16));

    let scale = bitcast(rewriter, m.operand(field::scale), Type::I32);
    let packed = if total_bits(narrow) == 32 { Type::I32 } else { words(total_bits(narrow) / 32) };
    let source = bitcast(rewriter, m.operand(field::source), packed);
    let result = convert(rewriter, kind, &[source, scale], selection, ty)?;
    rewriter.replace(m.op, &[result])
}
