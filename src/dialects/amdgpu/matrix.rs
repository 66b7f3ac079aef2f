//! The syntax and verifiers of the ops for matrix cores.

use super::{element_bits, length, require};
use crate::dialects::gpu::unsigned;
use crate::ir::{Attr, FloatKind, Op, Result, Type};
use crate::spec::cases::MFMAPermB;
use crate::spec::field;
use crate::spec::ops::amdgpu::{Mfma, SparseMfma, Wmma};
use crate::spec::prelude::*;
use crate::syntax::Directive;

/// The lanes of a CDNA wave, over which each matrix of an MFMA is spread.
const MFMA_LANES: i64 = 64;

/// `16x16x4`. Takes the three attributes.
pub const SIZES: Directive = Directive {
    parse: |p, bound| {
        let sizes = p.dimensions(false, false)?;
        if sizes.len() != 3 {
            return Err(p.error("expected 3 dimensions in MNK dimension list"));
        }
        sizes.iter().enumerate().for_each(|(position, &size)| bound.set_attr(position, Attr::i32(size)));
        Ok(())
    },
    print: |p, shown| {
        for (position, separator) in ["", "x", "x"].into_iter().enumerate() {
            p.text(separator);
            p.int(shown.attr(position).and_then(Attr::as_i64).unwrap_or(0));
        }
    },
};

pub fn sizes(op: Op) -> [i64; 3] {
    [field::m, field::n, field::k].map(|name| op.int(name).unwrap_or(0))
}

pub fn operand_types(op: Op) -> [Type; 3] {
    [field::sourceA, field::sourceB, field::destC].map(|name| op.type_of(name))
}

/// Floats of up to 8 bits, of which a product may mix two kinds.
fn has_small_floats(ty: Type) -> bool {
    ty.element_or_self().is_float() && element_bits(ty) <= 8
}

/// Each lane holds an equal share of the first matrix and of the sum.
fn verify_shares(op: Op, source_length: i64, blocks: i64) -> Result {
    let [m, n, k] = sizes(op);
    [("source", source_length, m * k), ("result", length(op.type_of(field::destC)), m * n)].into_iter().try_for_each(
        |(what, found, elements)| {
            let expected = elements * blocks / MFMA_LANES;
            require(
                op,
                found == expected,
                format_args!("expected {expected} {what} values for this operation but got {found}"),
            )
        },
    )
}

pub fn verify_mfma(op: Op) -> Result {
    let [a, b, sum] = operand_types(op);
    if has_small_floats(a) {
        require(op, has_small_floats(b), "expected both source operands to have small-float elements if one does")?;
        require(op, length(a) == length(b), "expected both small-float source vectors to have the same length")?;
    } else {
        require(op, a == b, "expected both non-small-float source operand types to match exactly")?;
    }
    // A scalar integer is a pack of bytes.
    let source_length = if a.is_integer() { i64::from(element_bits(a) / 8) } else { length(a) };
    verify_shares(op, source_length, Mfma(op).blocks())?;

    let is_double = sum.element_or_self() == Type::F64;
    let [cbsz, abid] = [field::cbsz, field::abid].map(|name| unsigned(op, name).unwrap_or(0));
    if is_double {
        require(op, Mfma(op).blgp() == MFMAPermB::None, "double-precision ops do not support permuting lanes of B")?;
        require(op, cbsz == 0, "double-precision ops do not support permuting lanes of A")?;
    }
    require(op, abid < 1u32.wrapping_shl(cbsz), "block ID for permuting A (abid) must be below 2 ** cbsz")?;
    let negates = [field::negateA, field::negateB, field::negateC].iter().any(|name| op.flag(*name));
    require(op, is_double || !negates, "negation flags only available for double-precision operations")
}

pub fn verify_sparse_mfma(op: Op) -> Result {
    let [sparse, dense, _] = operand_types(op);
    require(
        op,
        length(dense) == 2 * length(sparse),
        "expected dense source operand to have exactly double the number of elements of the sparse source operand",
    )?;
    let are_compatible = sparse.element() == dense.element() || (has_small_floats(sparse) && has_small_floats(dense));
    require(op, are_compatible, "expected source operands to have the same element type")?;

    let bits = element_bits(sparse);
    let (sets, range, expected) = match bits {
        8 => (2, "0 or 1", Type::vector(&[2], Type::I16)),
        _ => (4, "between 0 and 3", Type::vector(&[4], Type::I8)),
    };
    let selects_a_set = op.int(field::cbsz) != Some(0) || unsigned(op, field::abid) < Some(sets);
    require(op, selects_a_set, format_args!("ABID must be {range} for {bits}-bit source data"))?;
    let found = SparseMfma(op).sparse_idx().ty();
    let message = format_args!("expected {expected} sparse indices for {bits}-bit source data, but got '{found}'");
    require(op, found.element() == expected.element(), message)?;
    verify_shares(op, length(dense), 1)
}

pub fn verify_wmma(op: Op) -> Result {
    let wmma = Wmma(op);
    let [a, b, sum] = operand_types(op);
    require(op, length(a) == length(b), format_args!("source vectors have different lengths: '{a}' vs. '{b}'"))?;
    let is_float = a.element_or_self().is_float();
    let kind = if sum.element_or_self().is_float() { "float" } else { "int" };
    require(op, is_float == (kind == "float"), format_args!("expected {kind} sources with {kind} destination"))?;
    let message = format_args!("source element types must match (except for fp8/bf8) but have '{a}' and '{b}'");
    require(op, has_small_floats(a) || a.element() == b.element(), message)?;
    require(op, !(is_float && wmma.clamp()), "clamp flag is not supported for float types")?;
    let is_unsigned = wmma.unsigned_a() || wmma.unsigned_b();
    require(op, !(is_float && is_unsigned), "unsigned flags are not supported for float types")
}

pub fn verify_scaled_wmma(op: Op) -> Result {
    let ([a, b, sum], [m, ..]) = (operand_types(op), sizes(op));
    let is_fp4 = |matrix: Type| element_bits(matrix) == 4;
    require(
        op,
        length(sum) == m / 2,
        format_args!("expected output vector of length {} but got {}", m / 2, length(sum)),
    )?;
    require(op, m == 16 || is_fp4(a) || is_fp4(b), "32x16x128 only supports fp4 element types")?;
    for (name, found, expected) in [("sourceA", length(a), 4 * m), ("sourceB", length(b), 64)] {
        let message = format_args!("for {m}x16x128, {name} must have {expected} elements but got {found}");
        require(op, found == expected, message)?;
    }
    require(
        op,
        m == 16 || op.int(field::a_first_scale_lane) == Some(0),
        "for 32x16x128, a_first_scale_lane must be 0",
    )?;

    // A power of two scales any matrix. An E4M3 scale is for fp4, and two fp4 matrices have scales of one kind.
    let [scale_a, scale_b] = [field::scaleA, field::scaleB].map(|name| op.type_of(name).element_or_self());
    let fractional = [scale_a, scale_b].map(|scale| scale.as_float() != Some(FloatKind::F8E8M0FNU));
    let (source_a, source_b) = (a.element_or_self(), b.element_or_self());
    require(
        op,
        fractional == [false, false] || fractional == [is_fp4(a), is_fp4(b)],
        format_args!(
            "invalid combination of matrix and scale types: sourceA='{source_a}', scaleA='{scale_a}', sourceB='{source_b}', scaleB='{scale_b}'"
        ),
    )
}
