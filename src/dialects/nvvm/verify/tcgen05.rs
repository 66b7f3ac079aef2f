//! The ops on tensor memory.

use crate::dialects::nvvm::fields::Fields;
use crate::ir::{Diagnostic, Op, Result};
use crate::spec::cases::{
    CTAGroupKind, MMABlockScaleKind, Tcgen05CpMulticast, Tcgen05CpShape, Tcgen05LdStShape, Tcgen05MMABlockScale,
    Tcgen05MMACollectorOp,
};
use crate::spec::field;
use crate::spec::ops::nvvm;
use crate::spec::prelude::*;

pub fn copy(op: Op) -> Result {
    let multicast = nvvm::Tcgen05Cp(op).multicast();
    op.refuse_plainly(&[match nvvm::Tcgen05Cp(op).shape() {
        Tcgen05CpShape::Shape64x128b => (
            !multicast.name().starts_with("warpx2"),
            "Shape 64x128b requires multicast warpx2_01_23 or warpx2_02_13 for tcgen05.cp Op",
        ),
        Tcgen05CpShape::Shape32x128b => {
            (multicast != Tcgen05CpMulticast::Warpx4, "Shape 32x128b requires multicast warpx4 for tcgen05.cp Op")
        }
        _ => (multicast != Tcgen05CpMulticast::None, "Invalid multicast type for tcgen05.cp Op"),
    }])
}

/// The registers that a `tcgen05.ld` or `tcgen05.st` moves, and how many of them one repeat of its shape takes.
pub fn transferred_words(op: Op) -> (i64, i64) {
    let words = op.results().first().unwrap_or_else(|| nvvm::Tcgen05St(op).val());
    let per_repeat = match op.get::<Tcgen05LdStShape>(field::shape) {
        Tcgen05LdStShape::Shape16x128b => 2,
        Tcgen05LdStShape::Shape16x256b => 4,
        _ => 1,
    };
    (words.ty().element_count().unwrap_or(1), per_repeat)
}

pub fn transfer(op: Op) -> Result {
    let (shape, loads) = (op.get::<Tcgen05LdStShape>(field::shape), op.is(nvvm::TCGEN05_LD));
    let (split, has_offset) = (shape == Tcgen05LdStShape::Shape16x32bx2, op.takes(field::offset));
    let offset_error = op.refuse_plainly(&[
        (split && !has_offset, "shape 16x32bx2 requires offset argument"),
        (loads && !split && has_offset, "offset argument is only supported for shape 16x32bx2"),
    ]);
    let (words, per_repeat) = transferred_words(op);
    let length_error = (words < per_repeat).then(|| {
        let (what, name) = if loads { ("result type", "ld") } else { ("input", "st") };
        op.plain_error(format!("invalid {what} length {words} for shape {shape} in tcgen05.{name} Op"))
    });
    offset_error.err().into_iter().chain(length_error).reduce(Diagnostic::then).map_or(Ok(()), Err)
}

pub fn mma(op: Op) -> Result {
    let wanted = if op.get::<CTAGroupKind>(field::ctaGroup) == CTAGroupKind::Cta1 { 4 } else { 8 };
    let mask = op.group(field::disableOutputLane).first().and_then(|mask| mask.ty().element_count());
    if let Some(length) = mask.filter(|&length| length != wanted) {
        return Err(op.plain_error(format!("Disable Output Lane of length {length} is incompatible with CtaGroupAttr")));
    }
    let shifts = op.flag(field::aShift);
    op.refuse_plainly(&[
        (shifts && op.space(field::matrixA).is_none(), "A-shift can be applied only when matrix A is in tensor memory"),
        (
            shifts
                && matches!(
                    op.get::<Tcgen05MMACollectorOp>(field::collectorOp),
                    Tcgen05MMACollectorOp::Fill | Tcgen05MMACollectorOp::Use
                ),
            "Cannot use collector buffer operation fill or use with ashift",
        ),
    ])
}

pub fn block_scale(op: Op) -> Result {
    match (op.get::<MMABlockScaleKind>(field::kind), op.get::<Tcgen05MMABlockScale>(field::blockScale)) {
        (MMABlockScaleKind::Mxf4nvf4, Tcgen05MMABlockScale::Default) => {
            Err(op.plain_error("mxf4nvf4 requires block scale attribute"))
        }
        (kind, Tcgen05MMABlockScale::Block16) if kind != MMABlockScaleKind::Mxf4nvf4 => {
            Err(op.plain_error(format!("{kind} kind does not support block16 attribute")))
        }
        _ => Ok(()),
    }
}
