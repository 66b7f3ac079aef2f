//! Verifiers of the products that four warps compute together.

use super::copy::{swizzled_bytes, verify_tensor_map};
use super::described;
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::wgmma;
use crate::ir::{FloatKind, Op, Result, Type};
use crate::spec::ops::nvgpu::{WarpgroupGenerateDescriptor, WarpgroupMma};
use crate::spec::prelude::*;

pub fn verify_descriptor(op: Op) -> Result {
    let map = WarpgroupGenerateDescriptor(op).tensor_map().ty();
    verify_tensor_map(op, map)?;
    op.refuse_plainly(&[(
        swizzled_bytes(map) != Some(128),
        "supports only swizzle_128b is supported for the time being",
    )])
}

/// The name that `nvvm.wgmma.mma_async` has for an element type.
pub fn ptx_element(ty: Type) -> Option<&'static str> {
    use FloatKind::*;
    Some(match (ty.as_float(), ty.width()?) {
        (Some(F16), _) => "f16",
        (Some(BF16), _) => "bf16",
        (Some(TF32), _) => "tf32",
        (Some(F32), _) => "f32",
        (Some(F8E4M3FN), _) => "e4m3",
        (Some(F8E5M2), _) => "e5m2",
        (None, 1) => "b1",
        (None, 8) => "s8",
        (None, 32) => "s32",
        _ => return None,
    })
}

fn has_columns(n: i64, element: Type) -> bool {
    ptx_element(element).is_some_and(|name| name != "s32" && wgmma::has_columns(n, element.is_integer()))
}

pub fn verify_accumulator(op: Op) -> Result {
    let ty = described(op.result(0).ty());
    match *ty.dims() {
        [m, n, ..] if m % wgmma::ROWS == 0 && has_columns(n, ty.element_or_self()) => Ok(()),
        _ => Err(op.error(format!(
            "has type '{ty}'. It does not fit into warp-group level (wgmma) matrix multiplication instruction (or not \
             supported yet)"
        ))),
    }
}

fn can_multiply(a: Type, b: Type, sum: Type) -> bool {
    // MLIR's list has 16-bit integers where the instruction has 8-bit ones.
    let name = |ty: Type| if ty.is_integer() && ty.width() == Some(16) { "i16" } else { ptx_element(ty).unwrap_or("") };
    matches!(
        [a, b, sum].map(name),
        ["f16", "f16", "f16" | "f32"]
            | ["bf16", "bf16", "f16" | "f32"]
            | ["e4m3" | "e5m2", "e4m3" | "e5m2", "f16" | "f32"]
            | ["tf32", "tf32", "f32"]
            | ["i16", "i16", "s32"]
            | ["b1", "b1", "s32"]
    )
}

pub fn verify_mma(op: Op) -> Result {
    let [a, b, c] = [0, 1, 2].map(|index| described(op.operand(index).ty()));
    op.refuse(&[
        (
            WarpgroupMma(op).transpose_a() && !WarpgroupMma(op).transpose_b(),
            "supports non-transpose A (Row Major) and transpose B (Column Major) for the time being ",
        ),
        (c != described(op.result(0).ty()), "type of matrix C and matrix D must be the same"),
    ])?;
    let (&[m, k], &[b_rows, n], &[c_rows, c_columns]) = (a.dims(), b.dims(), c.dims()) else {
        return Err(op.error("has matrices A, B, C and D, they must be 2 dimensional"));
    };
    let [left, right, sum] = [a, b, c].map(Type::element_or_self);
    Err(op.error(if k != b_rows {
        format!("2nd dim matrix-A ({k})!= 1st dim matrix-B ({b_rows} )")
    } else if m != c_rows {
        format!("1st dim matrix-A ( {m} )!= 1st dim matrix-C ( {c_rows} )")
    } else if n != c_columns {
        format!("2nd dim matrix-B ( {n} ) != 2nd dim matrix-C ( {c_columns} )")
    } else if !can_multiply(left, right, sum) {
        format!("'{sum}' += '{left}' * '{right}', it is not supported.")
    } else if !has_columns(n, left) {
        format!("has input type '{b}' n is set to {n}, it is not supported")
    } else if sum != Type::F32 && left != Type::F16 && left != Type::BF16 {
        format!("hit a limitation: '{sum}' += '{left}' * '{right}', it is not supported yet")
    } else {
        return Ok(());
    }))
}

pub fn verify_store(op: Op) -> Result {
    let (stored, target) = (described(op.operand(0).ty()), op.operand(1).ty());
    op.refuse(&[(stored.element() != Some(Type::F32), "hit a limitation: only f32 results for the time being")])?;
    match (stored.dims().first_chunk(), target.dims().first_chunk()) {
        (Some(sizes), Some(room)) if sizes == room => Ok(()),
        (Some([_, n]), Some([rows, columns])) => Err(op.error(format!(
            "results ['{stored}'][{n}] values. However, destination memref[{rows}][{columns}]  does not have same size \
             as results"
        ))),
        _ => Err(op.error("expected the accumulator and the memref to be 2 dimensional")),
    }
}
