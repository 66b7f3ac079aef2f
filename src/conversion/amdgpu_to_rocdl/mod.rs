//! `convert-amdgpu-to-rocdl`: the amdgpu dialect becomes the intrinsics that one chip has.

mod buffer;
mod dma;
mod lanes;
mod lds;
mod matrix;
mod small_floats;
mod waits;

pub use self::matrix::matrix_instruction;

use std::fmt::Display;

use super::llvm::{Descriptor, LlvmPattern, Lowering, Match, llvm_legality};
use crate::conversion::llvm::BuildLlvm;
use crate::dialects::amdgpu::{BUFFER_ACCESSES, Chipset};
use crate::ir::{Attr, Diagnostic, FloatKind, Ir, Op, OpId, OpKind, Result, Type, ValueId};
use crate::rewrite::{Conversion, Legality, Rewriter};
use crate::spec::ops::amdgpu::*;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;
use crate::spec::{FieldName, OpDef, attrs, field};

/// They read the chip from the options.
pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[FAT_RAW_BUFFER_CAST], buffer::cast),
    LlvmPattern::on(BUFFER_ACCESSES, buffer::access),
    LlvmPattern::on(&[DPP], lanes::dpp),
    LlvmPattern::on(&[SWIZZLE_BITMODE], lanes::swizzle),
    LlvmPattern::on(&[PERMLANE_SWAP], lanes::permlane_swap),
    LlvmPattern::on(&[MEMORY_COUNTER_WAIT], waits::counter_wait),
    LlvmPattern::on(&[LDS_BARRIER], waits::lds_barrier),
    LlvmPattern::on(&[SCHED_BARRIER], waits::sched_barrier),
    LlvmPattern::on(&[MFMA], matrix::mfma),
    LlvmPattern::on(&[SCALED_MFMA], matrix::scaled_mfma),
    LlvmPattern::on(&[SPARSE_MFMA], matrix::sparse_mfma),
    LlvmPattern::on(&[WMMA], matrix::wmma),
    LlvmPattern::on(&[SCALED_WMMA], matrix::scaled_wmma),
    LlvmPattern::on(&[EXT_PACKED_FP8], small_floats::widen),
    LlvmPattern::on(&[PACKED_TRUNC_2XFP8, PACKED_STOCH_ROUND_FP8], small_floats::narrow),
    LlvmPattern::on(&[SCALED_EXT_PACKED], small_floats::widen_scaled),
    LlvmPattern::on(&[SCALED_EXT_PACKED_MATRIX], small_floats::widen_matrix),
    LlvmPattern::on(&[PACKED_SCALED_TRUNC], small_floats::narrow_scaled),
    LlvmPattern::on(&[GATHER_TO_LDS], lds::gather),
    LlvmPattern::on(&[TRANSPOSE_LOAD], lds::transpose_load),
    LlvmPattern::on(&[MAKE_DMA_BASE, MAKE_GATHER_DMA_BASE], dma::base),
    LlvmPattern::on(&[MAKE_DMA_DESCRIPTOR, MAKE_GATHER_DMA_DESCRIPTOR], dma::descriptor),
    LlvmPattern::on(&[TENSOR_LOAD_TO_LDS, TENSOR_STORE_FROM_LDS], dma::copy),
];

/// Teaches a conversion AMD's address spaces and the dialect's types.
pub fn configure(cx: &mut Lowering) {
    cx.address_spaces = address_space;
    cx.other_types = |_, ty| dma::convert_type(ty);
}

fn address_space(space: Attr) -> Option<u32> {
    const NUMBERS: [(&str, u32); 6] = [
        ("global", 1),
        ("workgroup", 3),
        ("private", 5),
        ("fat_raw_buffer", 7),
        ("buffer_rsrc", 8),
        ("fat_structured_buffer", 9),
    ];
    let case =
        space.enum_case().filter(|_| space.is(attrs::gpu::ADDRESS_SPACE) || space.is(attrs::amdgpu::ADDRESS_SPACE))?;
    NUMBERS.into_iter().find(|&(name, _)| name == case).map(|(_, number)| number)
}

/// The value of a pass's `chipset` option.
pub fn chipset(name: &str, root: Op) -> Result<Chipset> {
    let invalid = || Diagnostic::error(root.loc(), format!("Invalid chipset name: {name}"));
    Chipset::parse(name).ok_or_else(|| invalid().with_help("name a chip such as gfx90a or gfx1100"))
}

pub fn run(ir: &mut Ir, root: OpId, chip: &str) -> Result {
    let mut cx = Lowering::new(ir.op(root), 64);
    cx.options.chipset = chipset(chip, ir.op(root))?;
    configure(&mut cx);
    let legality = |op: Op| match op.dialect() {
        "amdgpu" => Legality::Illegal,
        "rocdl" => Legality::Legal,
        _ => llvm_legality(op),
    };
    Conversion::new(&cx, legality).with(PATTERNS).run(ir, root)
}

/// Fails the pass, with an error at the op, unless something holds.
fn demand(rewriter: &mut Rewriter, m: &Match, holds: bool, message: impl Display) -> Option<()> {
    if holds { Some(()) } else { rewriter.fail(rewriter.op(m.op).error(message)) }
}

/// The names of the rocdl ops spell out their types and sizes, so a lowering finds its op by composing the name.
fn intrinsic(name: impl Display) -> Option<OpKind> {
    OpDef::named(&format!("rocdl.{name}")).map(|def| def.kind)
}

/// What the intrinsics call the elements of a type, where those are standard small floats.
fn small_float_name(ty: Type) -> Option<&'static str> {
    Some(match ty.element_or_self().as_float()? {
        FloatKind::F8E4M3FN => "fp8",
        FloatKind::F8E5M2 => "bf8",
        FloatKind::F6E2M3FN => "fp6",
        FloatKind::F6E3M2FN => "bf6",
        FloatKind::F4E2M1FN => "fp4",
        _ => return None,
    })
}

/// The same for the two 8-bit floats that a chip computes with.
pub fn native_fp8_name(chip: Chipset, ty: Type) -> Option<&'static str> {
    match ty.element_or_self().as_float()? {
        FloatKind::F8E4M3FNUZ if chip == Chipset::GFX942 => Some("fp8"),
        FloatKind::F8E5M2FNUZ if chip == Chipset::GFX942 => Some("bf8"),
        kind => small_float_name(ty).filter(|_| kind.width() == 8 && chip.has_ocp_fp8()),
    }
}

fn word(rewriter: &mut Rewriter, value: i64) -> ValueId {
    rewriter.llvm_int(Type::I32, value)
}

fn words(count: i64) -> Type {
    Type::vector(&[count], Type::I32)
}

fn bitcast(rewriter: &mut Rewriter, value: ValueId, ty: Type) -> ValueId {
    rewriter.apply_as(llvm::BITCAST, &[value], ty)
}

fn disjoint_or(rewriter: &mut Rewriter, lhs: ValueId, rhs: ValueId) -> ValueId {
    rewriter.emit(rewriter.build(llvm::OR).operands(&[lhs, rhs]).flag(field::isDisjoint, true))
}

/// The address of an element of one of the op's memrefs.
fn address(rewriter: &mut Rewriter, m: &Match, memref: FieldName, indices: FieldName) -> Option<ValueId> {
    let ty = rewriter.op(m.op).type_of(memref);
    Descriptor(m.operand(memref)).element(rewriter, m.cx, ty, m.group(indices), false)
}
