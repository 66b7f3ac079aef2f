//! Matrix products: choosing the instruction, and packing its operands.

use super::{bitcast, demand, intrinsic, native_fp8_name, small_float_name, word, words};
use crate::conversion::llvm::{Match, SplitWords};
use crate::dialects::amdgpu::matrix::{operand_types, sizes};
use crate::dialects::amdgpu::{Chipset, element_bits, length, total_bits};
use crate::ir::{Attr, FloatKind, Op, OpKind, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::amdgpu;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

/// By the element type and how many elements a lane holds: the end of the instruction's name, and the first chip that
/// has it. Those with a leading dot compute a single block.
const MFMA_FACTORS: [(Type, i64, &str, Chipset); 11] = [
    (Type::F32, 1, "f32", Chipset::GFX908),
    (Type::F32, 2, ".xf32", Chipset::GFX942),
    (Type::F64, 1, "f64", Chipset::GFX90A),
    (Type::F16, 4, "f16", Chipset::GFX908),
    (Type::F16, 8, ".f16", Chipset::GFX950),
    (Type::BF16, 2, "bf16", Chipset::GFX908),
    (Type::BF16, 4, "bf16.1k", Chipset::GFX90A),
    (Type::BF16, 8, ".bf16", Chipset::GFX950),
    (Type::I8, 4, "i8", Chipset::GFX908),
    (Type::I8, 8, ".i8", Chipset::GFX942),
    (Type::I8, 16, ".i8", Chipset::GFX950),
];

/// In the order in which the scaled instructions number them.
const SCALED_FORMATS: [&str; 5] = ["fp8", "bf8", "fp6", "bf6", "fp4"];

/// `rocdl.FAMILY.f32.16x16x4SUFFIX`, for the op's sum and sizes.
fn product(op: Op, family: &str, suffix: &str) -> Option<OpKind> {
    let [m, n, k] = sizes(op);
    intrinsic(format_args!("{family}.{}.{m}x{n}x{k}{suffix}", op.type_of(field::destC).element_or_self()))
}

fn fp8_pair(op: Op, chip: Chipset, separator: &str) -> Option<String> {
    let [a, b, _] = operand_types(op);
    Some(format!(".{}{separator}{}", native_fp8_name(chip, a)?, native_fp8_name(chip, b)?))
}

fn scaled_formats(op: Op) -> Option<[i64; 2]> {
    let number = |name| SCALED_FORMATS.iter().position(|&format| Some(format) == small_float_name(op.type_of(name)));
    Some([number(field::sourceA)? as i64, number(field::sourceB)? as i64])
}

fn is_single_block(op: Op) -> bool {
    op.def().slot(field::blocks).is_none() || op.int(field::blocks) == Some(1)
}

fn plain_mfma(op: Op, chip: Chipset) -> Option<OpKind> {
    let a = amdgpu::Mfma(op).source_a().ty();
    let suffix = fp8_pair(op, chip, ".").or_else(|| {
        let row =
            MFMA_FACTORS.iter().find(|row| (row.0, row.1) == (a.element_or_self(), length(a)) && chip >= row.3)?;
        (row.2 != ".xf32" || op.flag(field::reducePrecision)).then(|| row.2.into())
    })?;
    product(op, "mfma", &suffix).filter(|_| !suffix.starts_with('.') || is_single_block(op))
}

/// With the formats of its factors.
fn scalable_mfma(op: Op, chip: Chipset) -> Option<(OpKind, [i64; 2])> {
    product(op, "mfma.scale", ".f8f6f4")
        .filter(|_| chip >= Chipset::GFX950 && is_single_block(op))
        .zip(scaled_formats(op))
}

/// The older instructions take bf16 as `i16`.
fn without_bf16(rewriter: &mut Rewriter, value: ValueId) -> ValueId {
    let ty = rewriter.ty(value);
    if ty.element() == Some(Type::BF16) { bitcast(rewriter, value, ty.with_element(Type::I16)) } else { value }
}

/// Elements of up to 8 bits go as one integer while they have at most `scalar_bits`, and otherwise as words.
fn packed(rewriter: &mut Rewriter, value: ValueId, scalar_bits: i64) -> ValueId {
    match (element_bits(rewriter.ty(value)), total_bits(rewriter.ty(value))) {
        (9.., _) => value,
        (_, bits) if bits <= scalar_bits => bitcast(rewriter, value, Type::int(bits as u32)),
        (_, bits) => bitcast(rewriter, value, words(bits / 32)),
    }
}

/// The two factors and the addend.
fn mfma_operands(rewriter: &mut Rewriter, m: &Match, takes_bf16: bool, scalar_bits: i64) -> Vec<ValueId> {
    let [a, b] = [field::sourceA, field::sourceB].map(|name| {
        let value = if takes_bf16 { m.operand(name) } else { without_bf16(rewriter, m.operand(name)) };
        packed(rewriter, value, scalar_bits)
    });
    vec![a, b, m.operand(field::destC)]
}

fn replace_mfma(rewriter: &mut Rewriter, m: &Match, kind: OpKind, operands: &[ValueId]) -> Matched {
    rewriter.replace_with(m.op, rewriter.build(kind).group(operands).result(rewriter.ty(m.operand(field::destC))))
}

/// One scale, or a register of them, as an integer.
fn scale_register(rewriter: &mut Rewriter, scales: ValueId) -> ValueId {
    match rewriter.ty(scales) {
        ty if ty.is_vector() => bitcast(rewriter, scales, Type::int(total_bits(ty) as u32)),
        _ => rewriter.llvm_resize(scales, Type::I32),
    }
}

pub fn mfma(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let (op, chip) = (rewriter.op(m.op), m.cx.options.chipset);
    let negations = [field::negateA, field::negateB, field::negateC]
        .iter()
        .rfold(0, |later, &name| later << 1 | i64::from(op.flag(name)));
    let modifiers = [amdgpu::Mfma(op).cbsz(), amdgpu::Mfma(op).abid(), op.enum_value(field::blgp)? | negations];
    let (plain, scalable) = (plain_mfma(op, chip), scalable_mfma(op, chip));
    demand(rewriter, m, chip.major == 9 && chip >= Chipset::GFX908, "MFMA only supported on gfx908+")?;
    demand(rewriter, m, negations == 0 || chip >= Chipset::GFX942, "negation unsupported on older than gfx942")?;
    if let Some(kind) = plain {
        let mut operands = mfma_operands(rewriter, m, kind.def().name.ends_with(".bf16"), 64);
        operands.extend(modifiers.map(|modifier| word(rewriter, modifier)));
        return replace_mfma(rewriter, m, kind, &operands);
    }

    // The largest sizes exist only as scaled instructions, in which a scale of zero means none.
    demand(rewriter, m, scalable.is_some(), "no intrinsic matching MFMA size on given chipset")?;
    let message = "non-default abid, blgp, and cbsz aren't supported on MFMAs that can be scaled as those fields are used for type information";
    demand(rewriter, m, modifiers == [0; 3], message)?;
    let ((kind, formats), mut operands) = (scalable?, mfma_operands(rewriter, m, true, 64));
    let zero = word(rewriter, 0);
    operands.extend(formats.map(|format| word(rewriter, format)).into_iter().chain([zero; 4]));
    replace_mfma(rewriter, m, kind, &operands)
}

pub fn scaled_mfma(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let (op, chip) = (rewriter.op(m.op), m.cx.options.chipset);
    let (found, selectors) = (scalable_mfma(op, chip), [op.int(field::scalesIdxA)?, op.int(field::scalesIdxB)?]);
    demand(rewriter, m, chip.major == 9 && chip >= Chipset::GFX950, "scaled MFMA only supported on gfx908+")?;
    demand(rewriter, m, found.is_some(), "no intrinsic matching scaled MFMA size on given chipset")?;
    let ((kind, formats), mut operands) = (found?, mfma_operands(rewriter, m, true, 64));
    let selectors = selectors.map(|selector| word(rewriter, selector));
    operands.extend(formats.map(|format| word(rewriter, format)));
    for (selector, scales) in selectors.into_iter().zip([field::scalesA, field::scalesB]) {
        operands.extend([selector, scale_register(rewriter, m.operand(scales))]);
    }
    replace_mfma(rewriter, m, kind, &operands)
}

fn sparse_mfma_kind(op: Op, chip: Chipset) -> Option<OpKind> {
    let sparse = amdgpu::SparseMfma(op).source_a().ty();
    let suffix = fp8_pair(op, chip, ".").unwrap_or_else(|| format!(".{}", sparse.element_or_self()));
    product(op, "smfmac", &suffix).filter(|_| total_bits(sparse) <= 64 || chip >= Chipset::GFX950)
}

/// The rocdl op that an `amdgpu.mfma`, `sparse_mfma` or `wmma` becomes.
pub fn matrix_instruction(op: Op, chip: Chipset) -> Option<OpKind> {
    match op.kind() {
        amdgpu::MFMA => plain_mfma(op, chip).or_else(|| Some(scalable_mfma(op, chip)?.0)),
        amdgpu::SPARSE_MFMA => sparse_mfma_kind(op, chip),
        _ => wmma_kind(op, chip),
    }
}

pub fn sparse_mfma(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let (op, chip) = (rewriter.op(m.op), m.cx.options.chipset);
    let (kind, modifiers) =
        (sparse_mfma_kind(op, chip), [amdgpu::SparseMfma(op).cbsz(), amdgpu::SparseMfma(op).abid()]);
    demand(rewriter, m, chip.major == 9 && chip >= Chipset::GFX942, "sparse MFMA (smfmac) only supported on gfx942+")?;
    demand(rewriter, m, kind.is_some(), "no intrinsic matching sparse MFMA on the given chipset")?;
    let mut operands = mfma_operands(rewriter, m, chip >= Chipset::GFX950, 0);
    operands.push(bitcast(rewriter, m.operand(field::sparseIdx), Type::I32));
    operands.extend(modifiers.map(|modifier| word(rewriter, modifier)));
    replace_mfma(rewriter, m, kind?, &operands)
}

fn wmma_kind(op: Op, chip: Chipset) -> Option<OpKind> {
    let (element, [.., depth]) = (amdgpu::Wmma(op).source_a().ty().element()?, sizes(op));
    let suffix = match element_bits(element) {
        bits if element.is_integer() => format!(".iu{bits}"),
        8 => fp8_pair(op, chip, "_")?,
        _ => format!(".{element}"),
    };
    let is_on_chip = match (chip.major, chip.minor) {
        (11, _) => depth == 16,
        (12, 0) => depth == 16 || suffix == ".iu4",
        _ => chip == Chipset::GFX1250 && depth != 16 && suffix != ".iu4",
    };
    product(op, "wmma", &suffix).filter(|_| is_on_chip)
}

pub fn wmma(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let (op, chip) = (rewriter.op(m.op), m.cx.options.chipset);
    let (kind, uses_high_half, [factor, _, sum]) =
        (wmma_kind(op, chip), op.int(field::subwordOffset) == Some(1), operand_types(op));
    let (is_integer, is_half) = (factor.element()?.is_integer(), element_bits(sum) == 16);
    let flags = [
        (field::signA, is_integer.then(|| is_signed(op, field::sourceA, field::unsignedA))),
        (field::signB, is_integer.then(|| is_signed(op, field::sourceB, field::unsignedB))),
        (field::clamp, is_integer.then(|| amdgpu::Wmma(op).clamp())),
        (field::opsel, is_half.then_some(uses_high_half)),
    ];
    demand(rewriter, m, matches!(chip.major, 11 | 12), "WMMA only supported on gfx11 and gfx12")?;
    demand(rewriter, m, kind.is_some(), "no intrinsic matching WMMA on the given chipset")?;
    demand(rewriter, m, chip.major < 12 || !uses_high_half, "subwordOffset not supported on gfx12+")?;

    let mut operands = [0, 1, 2].map(|index| m.operands[index]);
    if chip < Chipset::GFX1250 {
        operands = operands.map(|value| without_bf16(rewriter, value));
    }
    for value in &mut operands[..2] {
        *value = packed(rewriter, *value, 32);
        if !rewriter.ty(*value).is_vector() {
            *value = rewriter.llvm_resize(*value, Type::I32);
        }
    }
    let state = rewriter.build(kind?).operands(&operands).result(rewriter.ty(operands[2]));
    let result =
        rewriter.emit(flags.into_iter().fold(state, |state, (name, set)| state.attr(name, set.map(Attr::bool))));
    let result = rewriter.llvm_reinterpret(result, sum);
    rewriter.replace(m.op, &[result])
}

pub fn scaled_wmma(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let op = rewriter.op(m.op);
    let ([rows, ..], [format_a, format_b], scales) =
        (sizes(op), scaled_formats(op)?, [field::scaleA, field::scaleB].map(|name| op.type_of(name)));
    let [scale_a, scale_b] =
        scales.map(|ty| if ty.element() == Some(Type::float(FloatKind::F8E8M0FNU)) { 0 } else { 2 });
    let family = if length(scales[0]) == 8 { "wmma.scale16" } else { "wmma.scale" };
    let kind = product(op, family, if rows == 16 { ".f8f6f4" } else { ".f4" })?;
    let numbers = [
        (field::fmtA, format_a),
        (field::fmtB, format_b),
        (field::fmtScaleA, scale_a),
        (field::fmtScaleB, scale_b),
        (field::scaleAType, op.int(field::a_first_scale_lane)? / 16),
        (field::scaleBType, op.int(field::b_first_scale_lane)? / 16),
    ];
    demand(rewriter, m, m.cx.options.chipset >= Chipset::GFX1250, "WMMA scale only supported on gfx1250+")?;
    demand(rewriter, m, length(scales[0]) == length(scales[1]), "scaleA and scaleB must have equal vector length")?;
    let mut operands = mfma_operands(rewriter, m, true, 0);
    operands.extend([field::scaleA, field::scaleB].map(|name| scale_register(rewriter, m.operand(name))));
    let state = rewriter.build(kind).operands(&operands).result(rewriter.ty(operands[2]));
    let own = numbers.into_iter().filter(|&(name, _)| kind.def().slot(name).is_some());
    rewriter.replace_with(m.op, own.fold(state, |state, (name, number)| state.attr(name, Attr::i32(number))))
}

/// The type of a factor can say that it is unsigned as well as the attribute can.
fn is_signed(op: Op, factor: FieldName, attribute: FieldName) -> bool {
    !op.flag(attribute) && !op.type_of(factor).element_or_self().is_unsigned()
}
