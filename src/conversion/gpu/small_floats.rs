//! Casts of 8-bit floats by AMD's instructions for them.

use crate::conversion::amdgpu_to_rocdl::native_fp8_name;
use crate::dialects::amdgpu::Chipset;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::count;
use crate::ir::{Attr, OpId, Round, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::{amdgpu, arith, vector};
use crate::spec::prelude::*;
use crate::transforms::arith_expand::small_floats::rounding_mode;

/// Takes an `arith.extf` or `arith.truncf` that the chip's instruction does exactly.
pub fn cast(rewriter: &mut Rewriter, id: OpId, chip: Chipset) -> Matched {
    let op = rewriter.op(id);
    let (input, ty, widens) = (op.operand(0).id, op.result(0).ty(), op.is(arith::EXTF));
    let (from, to) = (rewriter.ty(input).element_or_self(), ty.element_or_self());
    let (narrow, wide) = if widens { (from, to) } else { (to, from) };
    native_fp8_name(chip, narrow)?;
    let is_exact = [Type::F16, Type::BF16, Type::F32].contains(&wide) && rounding_mode(op) == Round::NearestTiesToEven;
    let can_split = !ty.is_shaped() || (ty.is_vector() && !ty.is_scalable());
    (is_exact && can_split).then_some(())?;
    let convert = if widens { widen } else { narrow_to };
    if !ty.is_vector() {
        let result = convert(rewriter, input, to);
        return rewriter.replace(id, &[result]);
    }
    rewriter.take_pieces(id, count(ty), "elements")?;
    let lanes: Vec<_> = rewriter.vector_elements(input).into_iter().map(|lane| convert(rewriter, lane, to)).collect();
    rewriter.replace_with(id, rewriter.build(vector::FROM_ELEMENTS).group(&lanes).result(ty))
}

fn widen(rewriter: &mut Rewriter, value: ValueId, to: Type) -> ValueId {
    let single = rewriter
        .emit(rewriter.build(amdgpu::EXT_PACKED_FP8).operand(value).attr(field::index, Attr::i32(0)).result(Type::F32));
    if to == Type::F32 { single } else { rewriter.apply_as(arith::TRUNCF, &[single], to) }
}

fn narrow_to(rewriter: &mut Rewriter, value: ValueId, to: Type) -> ValueId {
    let single =
        if rewriter.ty(value) == Type::F32 { value } else { rewriter.apply_as(arith::EXTF, &[value], Type::F32) };
    let state = rewriter.build(amdgpu::PACKED_TRUNC_2XFP8).operand(single).attr(field::wordIndex, Attr::i32(0));
    let word = rewriter.emit(state.result(Type::vector(&[4], to)));
    rewriter.vector_extract(word, &[0])
}
