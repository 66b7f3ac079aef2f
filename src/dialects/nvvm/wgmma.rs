//! `nvvm.wgmma.mma_async`: the element types and shapes that exist.

use super::fields::Fields;
use crate::dialects::llvm::types::members;
use crate::ir::{Op, Result};
use crate::spec::cases::{MMAIntOverflow, WGMMAScaleIn};
use crate::spec::field;
use crate::spec::ops::nvvm::WgmmaMmaAsync;
use crate::spec::prelude::*;

/// The rows of every product.
pub const ROWS: i64 = 64;

/// For an element type of A: the size k, and the element types that B and D may have.
fn partners(a: &str) -> Option<(i64, &'static [&'static str], &'static [&'static str])> {
    Some(match a {
        "tf32" => (8, &["tf32"], &["f32"]),
        "f16" => (16, &["f16"], &["f16", "f32"]),
        "bf16" => (16, &["bf16"], &["f16", "f32"]),
        "e4m3" | "e5m2" => (32, &["e4m3", "e5m2"], &["f16", "f32"]),
        "s8" | "u8" => (32, &["s8", "u8"], &["s32"]),
        "b1" => (256, &["b1"], &["s32"]),
        _ => return None,
    })
}

/// The size k of a product whose A has this element type.
pub fn depth(a: &str) -> Option<i64> {
    partners(a).map(|(k, ..)| k)
}

pub fn has_columns(n: i64, integer: bool) -> bool {
    (8..=256).contains(&n) && n % if integer && n > 32 { 16 } else { 8 } == 0
}

/// The registers in which a thread holds its part of D.
pub fn accumulator_length(n: i64, d: &str) -> i64 {
    if d == "f16" { n / 4 } else { n / 2 }
}

/// Only 16-bit multiplicands can be read in either layout.
pub fn can_transpose(a: &str) -> bool {
    matches!(a, "f16" | "bf16")
}

pub fn verify(op: Op) -> Result {
    let product = WgmmaMmaAsync(op);
    let fail = |message: String| Err(op.error(message));
    let fields = members(op.result(0).ty()).unwrap_or_default();
    let [a, b, d, layout_a, layout_b] =
        [field::typeA, field::typeB, field::typeD, field::layoutA, field::layoutB].map(|name| op.case_name(name));
    let [m, n, k] = op.matrix_shape();
    if let Some(odd) = fields.iter().find(|&&field| field != fields[0]) {
        return fail(format!("all elements in struct must be same type but there is '{odd}'"));
    } else if !matches!(d, "f16" | "f32" | "s32") {
        return fail(format!("does not support the given output type {d}"));
    } else if d == "s32" && (product.scale_a() == WGMMAScaleIn::Neg || product.scale_b() == WGMMAScaleIn::Neg) {
        return fail("has s32 output, scaleA and scaleB cannot be neg".into());
    }
    let Some((depth, ..)) = partners(a).filter(|(_, bs, ds)| bs.contains(&b) && ds.contains(&d)) else {
        return fail(format!("{d} += {a} * {b}, it is not supported."));
    };
    let length = accumulator_length(n, d);
    if m != ROWS {
        fail(format!("shape 'm' must be {ROWS}"))
    } else if k != depth {
        fail(format!("shape 'k' must be {depth} for input type {a}"))
    } else if !has_columns(n, d == "s32") {
        fail(format!("has input type {a} n is set to {n}, it is not supported."))
    } else if !can_transpose(a) && (layout_a, layout_b) != ("row", "col") {
        fail(format!(
            "given layouts layout_a = {layout_a} and layout_b = {layout_b} for input types {a} and {b} requires \
             transpose. However, this is only supported for: f16 and bf16"
        ))
    } else if fields.len() as i64 != length {
        fail(format!("results {length}, however output struct has {} elements", fields.len()))
    } else if d != "s32" && product.satfinite() == Some(MMAIntOverflow::Satfinite) {
        fail(format!(" `satfinite` can be only used with s32 accumulator, however the current accumulator is {d}"))
    } else {
        Ok(())
    }
}
