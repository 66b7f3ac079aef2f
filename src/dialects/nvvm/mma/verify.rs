//! The shapes, registers and scales with which an `mma` op exists.

use super::{FRAGMENTS, MULTIPLICAND_TYPES, Registers, implied_element, is_minifloat, is_small_integer, is_sparse};
use crate::dialects::nvvm::fields::Fields;
use crate::ir::{Diagnostic, Op, Result, Type, joined};
use crate::spec::cases::MMALayout;
use crate::spec::field;
use crate::spec::ops::nvvm::MmaSpBlockScale;
use crate::spec::prelude::*;

/// What an instruction takes and gives.
struct Signature {
    /// The choices for each of A, B and C.
    fragments: [Vec<Registers>; 3],
    results: Vec<Registers>,
}

/// The size k of the 8-row tile from which products of this element type are built.
fn tile_depth(element: &str, sparse: bool) -> Option<i64> {
    Some(match element {
        "tf32" => 4,
        "f16" | "bf16" => 8,
        "s8" | "u8" => 16,
        "s4" | "u4" => 32,
        "b1" if !sparse => 128,
        _ if sparse && is_minifloat(element) => 32,
        _ => return None,
    })
}

fn signature(shape: [i64; 3], element: &str, sparse: bool) -> Option<Signature> {
    let registers = |count, ty| Registers { count, ty };
    let (halves, integer) = (Registers::half_pair(), is_small_integer(element) || element == "b1");
    let input = if element == "f16" { halves } else { Type::I32 };
    let float_sums = |count| vec![registers(count / 2, halves), registers(count, Type::F32)];
    let (a, b, sums) = match shape {
        [8, 8, 4] if element == "f16" => (registers(2, halves), registers(2, halves), float_sums(8)),
        [8, 8, 4] if element == "f64" => {
            (registers(1, Type::F64), registers(1, Type::F64), vec![registers(2, Type::F64)])
        }
        [8, 8, k] if integer && Some(k) == tile_depth(element, sparse) => {
            (registers(1, input), registers(1, input), vec![registers(2, input)])
        }
        [16, 8, k] => {
            let depth = tile_depth(element, sparse)?;
            let choices: &[usize] = match sparse {
                true if is_minifloat(element) => &[2],
                true => &[2, 4],
                false => &[1, 2],
            };
            let tiles = *choices.iter().find(|&&tiles| tiles as i64 * depth == k)?;
            let sums = if integer { vec![registers(4, input)] } else { float_sums(4) };
            (registers(if sparse { tiles } else { 2 * tiles }, input), registers(tiles, input), sums)
        }
        _ => return None,
    };
    let results = sums[usize::from(matches!(element, "tf32" | "bf16"))..].to_vec();
    Some(Signature { fragments: [vec![a], vec![b], sums], results })
}

fn verify_registers(op: Op, signature: &Signature) -> Result {
    for (group, choices) in FRAGMENTS.into_iter().zip(&signature.fragments) {
        let given = op.group(group).types();
        if !choices.iter().any(|choice| choice.types().eq(given.clone())) {
            return Err(op.error(format!(
                "Could not match types for the {} operands; expected one of {} but got {}",
                group.text().trim_start_matches("operand"),
                joined(choices.iter().map(|Registers { count, ty }| format!("{count}x{ty}")), " "),
                joined(given, ", ")
            )));
        }
    }
    let (given, choices) = (op.result(0).ty(), signature.results.iter().map(|choice| choice.packed()));
    if !choices.clone().any(|choice| choice == given) {
        let choices = joined(choices, ", ");
        return Err(op.error(format!(
            "Could not match allowed types for the result; expected one of {choices} but got {given}"
        )));
    }
    Ok(())
}

pub fn unscaled(op: Op) -> Result {
    let (shape @ [m, n, k], sparse) = (op.matrix_shape(), is_sparse(op.kind()));
    let [a, b] = MULTIPLICAND_TYPES.map(|name| op.case_name(name));
    if let Some(name) = MULTIPLICAND_TYPES.into_iter().find(|name| op.attr(*name).is_none()) {
        return Err(op.error(format!("requires attribute '{name}'")));
    }
    if m == 16 {
        if tile_depth(a, sparse).is_none() {
            return Err(op.plain_error(format!("invalid shape or multiplicand type: {a}")));
        }
        let sum = op.group(field::operandC).first().and_then(|c| implied_element(c.ty(), true));
        let differs = sum.zip(implied_element(op.result(0).ty(), true)).is_some_and(|(c, d)| c != d);
        op.refuse(&[(differs, "ctype does not match dtype")])?;
    }
    let Some(signature) = signature(shape, a, sparse) else {
        return Err(op.error(format!("unimplemented variant for MMA shape <{m}, {n}, {k}>")));
    };
    verify_registers(op, &signature)?;
    op.refuse(&[
        (a == "b1" && op.attr(field::b1Op).is_none(), "op requires b1Op attribute"),
        (
            is_small_integer(a) && op.attr(field::intOverflowBehavior).is_none(),
            "op requires intOverflowBehavior attribute",
        ),
    ])?;
    let any_layout = sparse || (shape, a) == ([8, 8, 4], "f16");
    if !any_layout
        && (op.get::<MMALayout>(field::layoutA), op.get::<MMALayout>(field::layoutB))
            != (MMALayout::Row, MMALayout::Col)
    {
        return Err(op.error(format!(
            "requires layoutA = #nvvm.mma_layout<row> and layoutB = #nvvm.mma_layout<col> for shape <{m}, {n}, {k}> \
             with element types {a} and {b}. Only m8n8k4 with f16 supports other layouts."
        )));
    }
    Ok(())
}

pub fn block_scale(op: Op) -> Result {
    let sparse = is_sparse(op.kind());
    op.refuse(&[(sparse && !MmaSpBlockScale(op).ordered_metadata(), "'orderedMetadata' attribute is mandatory")])?;
    let (kind, scale @ (size, format)) =
        (op.case_name(field::kind), (op.case_name(field::scaleVecSize), op.case_name(field::blockScaleFormat)));
    let [m, n, k] = op.matrix_shape();
    // Each fault: whether it is there, the attributes to blame, and the variant of the instruction.
    let faults: &[(bool, &str, &str)] = match (m, n, k, sparse) {
        (16, 8, 64, false) | (16, 8, 128, true) => &[
            (
                MULTIPLICAND_TYPES.map(|name| op.case_name(name)) != ["e2m1"; 2],
                "MMATypes attribute",
                ".(mxf4nvf4|mxf4)",
            ),
            (kind == "mxf4" && size != "x2", "ScaleVecSize attribute", ".mxf4"),
            (kind == "mxf4" && format != "ue8m0", "BlockScaleFormat attribute", ".mxf4"),
            (
                kind == "mxf4nvf4" && !matches!(scale, ("x2", "ue8m0") | ("x4", "ue4m3")),
                "ScaleVecSize and BlockScaleFormat attributes",
                ".mxf4nvf4",
            ),
            (kind == "mxf8f6f4", "Kind attribute", ""),
        ],
        (16, 8, 32, false) | (16, 8, 64, true) => &[(
            (kind, scale) != ("mxf8f6f4", ("x1", "ue8m0")),
            "Kind, ScaleVecSize and BlockScaleFormat attributes",
            "",
        )],
        (.., false) => return Err(op.error("unsupported Geom for mma with block scaling")),
        (.., true) => return Err(op.error("unsupported Geom for sparse mma with block scaling")),
    };
    let errors = (faults.iter().filter(|(found, ..)| *found))
        .map(|(_, what, variant)| op.error(format!("unsupported {what} for mma.m16n8k{k}{variant}")));
    errors.reduce(Diagnostic::then).map_or(Ok(()), Err)
}
