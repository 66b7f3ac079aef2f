//! Verifiers of the conversions of small floats, and of the exchanges between lanes.

use super::{element_bits, require};
use crate::ir::{Attr, Op, Result};
use crate::spec::cases::DPPPerm;
use crate::spec::field;
use crate::spec::ops::amdgpu::{Dpp, ScaledExtPackedMatrix};
use crate::spec::prelude::*;

pub fn existing_word(op: Op) -> Result {
    let matches = op.optional(field::existing).is_none_or(|word| word.ty() == op.result(0).ty());
    require(op, matches, "existing values must have same type as result")
}

pub fn scale_selection(op: Op) -> Result {
    let [block, lane, byte] =
        [field::blockSize, field::firstScaleLane, field::firstScaleByte].map(|name| op.int(name).unwrap_or(0));
    match (element_bits(ScaledExtPackedMatrix(op).source().ty()), block) {
        (8, 16) => require(
            op,
            matches!((lane, byte), (0, 0) | (16, 2)),
            "blockSize of 16 can only have (firstScaleLane, firstScaleByte) be (0, 0) or (16, 2) for f8.",
        ),
        (8, _) => Ok(()),
        _ => {
            let second = block / 16;
            let message =
                format_args!("blockSize of {block} can only have firstScaleByte be 0 or {second} for f4 and f6.");
            require(op, byte == 0 || byte == second, message)
        }
    }
}

pub fn dpp(op: Op) -> Result {
    let dpp = Dpp(op);
    let is_too_wide = dpp.src().ty().width().is_some_and(|bits| bits > 64);
    require(op, !is_too_wide, "integer and floating point types larger than 64 bits are not supported")?;
    match (dpp.kind(), dpp.perm_argument()) {
        (DPPPerm::QuadPerm, _) => {
            let lanes = op.array(field::permArgument);
            require(op, lanes.len() == 4, "quad_perm attribute must have exactly 4 elements")?;
            let in_quad = lanes.iter().all(|lane| matches!(lane.as_i64(), Some(0..=3)));
            require(op, in_quad, "Each element of quad_perm must be in the range [0, 3]")
        }
        (kind @ (DPPPerm::RowShl | DPPPerm::RowShr | DPPPerm::RowRor), distance) => {
            require(op, distance.is_some(), format_args!("Attribute '{kind}' value not specified"))?;
            let in_row = matches!(distance.and_then(Attr::as_i64), None | Some(1..=15));
            require(op, in_row, "Attribute value must be between 1 and 15")
        }
        (_, argument) => require(
            op,
            argument.is_none_or(|argument| argument == Attr::UNIT),
            "Expected unit attribute for permArgument, but found non-trivial argument",
        ),
    }
}

pub fn permlane_swap(op: Op) -> Result {
    require(op, matches!(op.int(field::row_length), Some(16 | 32)), "row_length attribute must either be 16 or 32.")
}
