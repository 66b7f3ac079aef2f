//! The ops on tensor memory.

use super::{Translator, Value, call, call_with_operands, cta_group, groups, is_shared, no_intrinsic, when};
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::space;
use crate::dialects::nvvm::verify::tcgen05::transferred_words;
use crate::ir::{Op, Result, Type};
use crate::spec::cases::{Tcgen05CpMulticast, Tcgen05WaitKind};
use crate::spec::ops::nvvm;
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};
use crate::target::llvm_ir::writer::{BinaryOp, CastOp, FastMath};

fn group_suffix(op: Op, attribute: FieldName) -> &'static str {
    if op.case_name(attribute) == "cta_1" { "cg1" } else { "cg2" }
}

fn shape(op: Op) -> &'static str {
    op.case_name(field::shape).trim_start_matches("shape_")
}

/// The ops whose only attribute is the number of blocks that take part.
pub fn grouped(t: &mut Translator, op: Op) -> Result {
    let has_address = op.def().field(field::addr).is_some();
    if has_address && !matches!(op.space(field::addr), Some(space::GENERIC | space::SHARED)) {
        return Err(no_intrinsic(op));
    }
    let shared = || when(is_shared(op, field::addr), "shared");
    let [action, space] = match op.kind() {
        nvvm::TCGEN05_ALLOC => ["alloc", shared()],
        nvvm::TCGEN05_COMMIT => [if op.takes(field::multicastMask) { "commit.mc" } else { "commit" }, shared()],
        nvvm::TCGEN05_DEALLOC => ["dealloc", ""],
        nvvm::TCGEN05_SHIFT => ["shift.down", ""],
        _ => ["relinq.alloc.permit", ""],
    };
    call_with_operands(t, op, &["tcgen05", action, space, group_suffix(op, field::group)], &[])
}

pub fn copy(t: &mut Translator, op: Op) -> Result {
    let shape = match nvvm::Tcgen05Cp(op).multicast() {
        Tcgen05CpMulticast::None => shape(op).into(),
        multicast => format!("{}_{multicast}", shape(op)),
    };
    call_with_operands(
        t,
        op,
        &["tcgen05.cp", &shape, op.case_name(field::srcFormat), group_suffix(op, field::group)],
        &[],
    )
}

pub fn order(t: &mut Translator, op: Op) -> Result {
    let parts = match op.is(nvvm::TCGEN05_WAIT).then(|| nvvm::Tcgen05Wait(op).kind()) {
        Some(Tcgen05WaitKind::Load) => ["tcgen05.wait", "ld", ""],
        Some(Tcgen05WaitKind::Store) => ["tcgen05.wait", "st", ""],
        None => ["tcgen05.fence", nvvm::Tcgen05Fence(op).kind().name(), "thread.sync"],
    };
    call(t, op, &parts, &[])
}

pub fn transfer(t: &mut Translator, op: Op) -> Result {
    let (stem, operands, packing): (_, &[_], _) = match op.is(nvvm::TCGEN05_LD) {
        true => ("tcgen05.ld", &[field::tmemAddr, field::offset], field::pack),
        false => ("tcgen05.st", &[field::tmemAddr, field::offset, field::val], field::unpack),
    };
    if op.takes(field::offset) && shape(op) != "16x32bx2" {
        return Err(no_intrinsic(op));
    }
    let mut arguments = groups(t, op, operands);
    arguments.push(Value::bool(op.flag(packing)));
    let (words, per_repeat) = transferred_words(op);
    call(t, op, &[stem, shape(op), &format!("x{}", words / per_repeat)], &arguments)
}

pub fn descriptor(t: &mut Translator, op: Op) -> Result {
    /// The width and the first bit of each field.
    const LAYOUT: [(u32, i64); 7] = [(14, 0), (14, 16), (14, 32), (3, 46), (3, 49), (1, 52), (3, 61)];
    let mut fields = t.operands(op);
    // The format's version.
    fields.insert(3, Value::i32(1));
    let (out, exact) = (&mut t.out, FastMath::default());
    let packed = fields.into_iter().zip(LAYOUT).fold(Value::i64(0), |packed, (field, (width, start))| {
        let field = out.cast(CastOp::ZExt, "", field, Type::I32);
        let field = out.binary(BinaryOp::And, "", exact, field, Value::i32((1 << width) - 1));
        let field = out.cast(CastOp::ZExt, "", field, Type::I64);
        let field = out.binary(BinaryOp::Shl, "", exact, field, Value::i64(start));
        out.binary(BinaryOp::Or, "", exact, packed, field)
    });
    t.define(op, packed);
    Ok(())
}

/// The start of a product's name: the variant, and where A lies.
fn product(op: Op) -> [&'static str; 2] {
    let variant = op.name().trim_start_matches("nvvm.").trim_end_matches(".block_scale");
    [variant, if op.space(field::matrixA).is_some() { "tensor" } else { "shared" }]
}

fn code(op: Op, attribute: FieldName) -> Value {
    Value::i32(op.enum_value(attribute).unwrap_or(0))
}

pub fn mma(t: &mut Translator, op: Op) -> Result {
    let ([variant, source], masked) = (product(op), op.takes(field::disableOutputLane));
    let parts = [
        variant,
        source,
        when(op.takes(field::scaleInputD), "scale_d"),
        when(masked, "disable_output_lane"),
        when(masked, group_suffix(op, field::ctaGroup)),
        when(op.flag(field::aShift), "ashift"),
    ];
    let codes = [
        Some(code(op, field::kind)),
        (!masked).then(|| cta_group(op, field::ctaGroup)),
        Some(code(op, field::collectorOp)),
    ];
    call_with_operands(t, op, &parts, &codes.into_iter().flatten().collect::<Vec<_>>())
}

pub fn scaled_mma(t: &mut Translator, op: Op) -> Result {
    let ([variant, source], block) = (product(op), op.case_name(field::blockScale));
    let parts = [variant, source, op.case_name(field::kind), "block_scale", when(block != "default", block)];
    call_with_operands(t, op, &parts, &[cta_group(op, field::ctaGroup), code(op, field::collectorOp)])
}

pub fn stationary_mma(t: &mut Translator, op: Op) -> Result {
    let [variant, source] = product(op);
    let codes = [field::kind, field::collectorBBuffer, field::collectorOp].map(|attribute| code(op, attribute));
    call_with_operands(t, op, &[variant, source, when(op.takes(field::zeroColMask), "zero_col_mask")], &codes)
}
