//! Loads, stores and products of matrices in a warp's registers.

use super::{Translator, call_with_operands, name, no_intrinsic, when};
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::mma::{
    MULTIPLICAND_TYPES, implied_element, is_minifloat, is_scaled, is_small_integer, is_sparse,
};
use crate::dialects::nvvm::wmma;
use crate::ir::{Op, Result};
use crate::spec::cases::{MMAIntOverflow, MMALayout};
use crate::spec::field;
use crate::spec::ops::nvvm;
use crate::spec::prelude::*;

/// The op's first operand is a pointer, whose type ends the name.
fn call_on_pointer(t: &mut Translator, op: Op, parts: &[&str]) -> Result {
    let arguments = t.operands(op);
    t.call_for(op, &name(parts), &[arguments[0].ty], &arguments)
}

pub fn transfer(t: &mut Translator, op: Op) -> Result {
    let [m, n] = op.matrix_shape();
    let (instruction, count) = match op.is(nvvm::LDMATRIX) {
        true => ("ldmatrix", op.number(field::num)),
        false => ("stmatrix", nvvm::Stmatrix(op).sources().len() as i64),
    };
    let stem = format!("{instruction}.sync.aligned.m{m}n{n}.x{count}");
    call_on_pointer(
        t,
        op,
        &[&stem, when(op.get::<MMALayout>(field::layout) == MMALayout::Col, "trans"), op.case_name(field::eltType)],
    )
}

fn geometry([m, n, k]: [i64; 3]) -> String {
    format!("m{m}n{n}k{k}")
}

pub fn wmma_transfer(t: &mut Translator, op: Op) -> Result {
    let (action, fragment) = if op.is(nvvm::WMMA_LOAD) { ("load", op.case_name(field::frag)) } else { ("store", "d") };
    call_on_pointer(
        t,
        op,
        &[
            "wmma",
            &geometry(wmma::shape(op)),
            action,
            fragment,
            op.case_name(field::layout),
            "stride",
            op.case_name(field::eltype),
        ],
    )
}

/// The element types that tell an instruction from its siblings.
fn signature([a, b, c, d]: [&str; 4]) -> String {
    match a {
        _ if is_minifloat(a) => [d, a, b, c].join("."),
        "f16" => [d, c].join("."),
        _ if a != b => [a, b].join("."),
        _ => a.into(),
    }
}

pub fn wmma(t: &mut Translator, op: Op) -> Result {
    let [input, sum, layout_a, layout_b] =
        [field::eltypeA, field::eltypeB, field::layoutA, field::layoutB].map(|name| op.case_name(name));
    let parts = ["wmma", &geometry(wmma::shape(op)), "mma", layout_a, layout_b, &signature([input, input, sum, sum])];
    call_with_operands(t, op, &parts, &[])
}

/// Whether an instruction can multiply these element types. The verifier looks only at the first.
fn can_multiply(a: &str, b: &str) -> bool {
    a == b || is_minifloat(a) && is_minifloat(b) || is_small_integer(a) && is_small_integer(b) && a[1..] == b[1..]
}

pub fn mma(t: &mut Translator, op: Op) -> Result {
    let [a, b] = MULTIPLICAND_TYPES.map(|name| op.case_name(name));
    let sums = [op.optional(field::operandC), op.optional(field::res)];
    let [Some(c), Some(d)] = sums.map(|sum| implied_element(sum?.ty(), true)) else { return Err(no_intrinsic(op)) };
    let (shape, types) = (geometry(op.matrix_shape()), signature([a, b, c, d]));
    let (ordered, saturates) = (
        op.flag(field::orderedMetadata),
        op.case::<MMAIntOverflow>(field::intOverflowBehavior) == Some(MMAIntOverflow::Satfinite),
    );
    let stem = if ordered { "mma.sp.ordered.metadata" } else { "mma.sp" };
    let (exists, parts): (bool, &[&str]) = if is_scaled(op.kind()) {
        let stem = if is_sparse(op.kind()) { stem } else { "mma" };
        let size = op.case_name(field::scaleVecSize).trim_start_matches('x');
        let (kind, format) = (op.case_name(field::kind), op.case_name(field::blockScaleFormat));
        let exists = is_minifloat(a) && [c, d] == ["f32"; 2];
        (exists, &[stem, "block.scale", &shape, "row.col", kind, &format!("scale.{size}x"), &types, format])
    } else if is_sparse(op.kind()) {
        // For 8-bit and narrower floats the op, like MLIR 22's, takes half the registers that the intrinsic needs.
        let exists = shape.starts_with("m16") && !is_minifloat(a);
        (exists, &[stem, &shape, "row.col", when(saturates, "satfinite"), &types])
    } else {
        let [bit_op, layout_a, layout_b] =
            [when(a == "b1", op.case_name(field::b1Op)), op.case_name(field::layoutA), op.case_name(field::layoutB)];
        let exists = bit_op != "none" && [c, d] != ["f32", "f16"];
        (exists, &["mma", &bit_op.replace('_', "."), &shape, layout_a, layout_b, when(saturates, "satfinite"), &types])
    };
    if !exists || !can_multiply(a, b) || saturates && !is_small_integer(a) {
        return Err(no_intrinsic(op));
    }
    call_with_operands(t, op, parts, &[])
}
