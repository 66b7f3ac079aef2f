//! Verifiers of the ops on a warp's registers.

use super::{element_bits, is_shared};
use crate::dialects::nvvm::WARP_SIZE;
use crate::dialects::nvvm::fields::Fields;
use crate::ir::{Attr, Op, Result, Type};
use crate::spec::field;
use crate::spec::ops::nvgpu;
use crate::spec::prelude::*;

pub fn verify_ldmatrix(op: Op) -> Result {
    let result = op.result(0).ty();
    let bits = element_bits(result);
    op.refuse_plainly(&[
        (
            !is_shared(op.operand(0).ty().memory_space()),
            "expected nvgpu.ldmatrix srcMemref must have a memory space attribute of IntegerAttr(3) or \
             gpu::AddressSpaceAttr(Workgroup)",
        ),
        (!(1..=32).contains(&bits), "nvgpu.ldmatrix works for 32b or lower"),
        (nvgpu::Ldmatrix(op).transpose() && bits != 16, "nvgpu.ldmatrix transpose works only at 16b granularity"),
    ])?;
    let &[tiles, length] = result.dims() else { return Err(op.plain_error("results must be 2 dimensional vector")) };
    if length != 32 / bits {
        return Err(op.plain_error(format!("expected vector register shape[1] = {}", 32 / bits)));
    }
    op.refuse_plainly(&[(
        tiles != op.number(field::numTiles),
        "expected vector register shape[0] and numTiles to match",
    )])
}

/// The sizes m, n and k. MLIR ignores any further ones.
pub fn mma_shape(op: Op) -> Option<[i64; 3]> {
    let sizes = op.attr(field::mmaShape)?.as_array()?.first_chunk()?;
    Some(sizes.map(|size: Attr| size.as_i64().unwrap_or(0)))
}

pub fn verify_mma(op: Op) -> Result {
    let sparse = op.is(nvgpu::MMA_SP_SYNC);
    op.refuse(&[(
        sparse && !matches!(op.number(field::sparsitySelector), 0 | 1),
        "sparsity selector should be 0 or 1",
    )])?;
    let matrices = [0, 1, 2].map(|index| op.operand(index).ty());
    let (element, bits) = (matrices[0].element_or_self(), element_bits(matrices[0]));
    op.refuse_plainly(&[(sparse && element == Type::F64, "f64 is not supported for sparse mode")])?;
    if !([Type::F16, Type::BF16, Type::F32, Type::F64].contains(&element)
        || element.is_integer() && matches!(bits, 4 | 8))
    {
        return Err(
            op.plain_error(format!("expected input data type (i4,i8,f16,bf16,tf32,f64) supported by {}", op.name()))
        );
    }
    if let Some((name, _)) = "ABC".chars().zip(matrices).find(|(_, matrix)| matrix.rank() != 2) {
        return Err(op.plain_error(format!("matrix{name} must be 2 dimensional vector")));
    }
    let [m, n, k] = mma_shape(op).ok_or_else(|| op.error("expected mmaShape to hold three sizes"))?.map(i128::from);
    let [a, b, c] = matrices.map(|matrix| [0, 1].map(|axis| i128::from(matrix.dims()[axis])));
    let compression = if sparse { 2 } else { 1 };

    // A product is made of 8x8 tiles, of which each lane holds one register of A and of B, and two elements of C.
    let per_register = i128::from(32 / bits).max(1);
    let (m_tiles, n_tiles, k_tiles) = (m / 8, n / 8, k / (4 * per_register));
    let expected = [
        ('A', a, m * k, [m_tiles * k_tiles, per_register], compression),
        ('B', b, k * n, [k_tiles * n_tiles, per_register], 1),
        ('C', c, m * n, [m_tiles * n_tiles, 2], 1),
    ];
    for (name, [rows, columns], elements, _, compression) in expected {
        if (rows * columns).checked_mul(WARP_SIZE.into()) != Some(elements / compression) {
            return Err(op.error(format!("expected {elements} warp-wide matrix {name} elements")));
        }
    }
    op.refuse(&[(
        op.flag(field::tf32Enabled) && element != Type::F32,
        "expected tf32 tensor cores only for F32 operands",
    )])?;
    for (name, given, _, [rows, columns], compression) in expected {
        if given != [rows / compression, columns] {
            return Err(op.error(format!("expected matrix {name} to be shaped ({rows} x {columns})")));
        }
    }
    Ok(())
}

pub fn verify_rcp(op: Op) -> Result {
    match op.case_name(field::rounding) {
        "approx" if nvgpu::Rcp(op).ftz() => Ok(()),
        mode => {
            Err(op
                .error(format!("has a limitation. #nvgpu<rcp_rounding_mode {mode}> or non-ftz is not supported yet.")))
        }
    }
}
