//! Patterns that say a vector op with simpler ones, mostly by peeling off a leading dimension.

mod contract;
mod contraction;
pub mod masks;
mod matrix;
mod rows;
mod shape_cast;
mod slice;
mod transfer;
mod transpose;

use crate::dialects::vector::canonicalize;
use crate::rewrite::{Pattern, Patterns};
use crate::spec::cases::choice;
use crate::spec::ops::arith::SELECT;
use crate::spec::ops::vector::*;

/// How contractions and transposes are broken down, as the words of the pass's options.
#[derive(Clone, Copy)]
pub struct Strategy {
    pub contract: ContractLowering,
    pub transpose: TransposeLowering,
}

choice!(ContractLowering Dot "dot", Intrinsic "llvmintr", OuterProduct "outerproduct", ParallelArith "parallelarith");
choice!(TransposeLowering Elementwise "eltwise", Intrinsic "llvmintr", Shuffle "shuffle1d", Shuffle16x16 "shuffle16x16");

/// Transfers of at most one row that stay in bounds, as loads and stores.
pub static TRANSFERS: &[Pattern] =
    &[Pattern::on(&[TRANSFER_READ], transfer::read_as_load), Pattern::on(&[TRANSFER_WRITE], transfer::write_as_store)];

/// `vector.from_elements` of several dimensions, row by row.
pub static FROM_ELEMENTS_BY_ROW: &[Pattern] = &[Pattern::on(&[FROM_ELEMENTS], rows::from_elements)];

static FIXED: &[Pattern] = &[
    Pattern::on(&[BITCAST, INTERLEAVE, DEINTERLEAVE], rows::each_row),
    Pattern::on(&[BROADCAST], rows::broadcast),
    Pattern::on(&[FMA, GATHER], rows::each_slice),
    Pattern::on(&[TO_ELEMENTS], rows::to_elements),
    Pattern::on(&[STEP], rows::step),
    Pattern::on(&[OUTERPRODUCT], contract::outer_product),
    Pattern::on(&[CREATE_MASK], masks::create_by_slice),
    Pattern::on(&[CONSTANT_MASK], masks::constant),
    Pattern::on(&[SELECT], masks::select_of_one_lane),
    Pattern::on(&[SHAPE_CAST], shape_cast::fixed),
    Pattern::on(&[SHAPE_CAST], shape_cast::scalable),
    Pattern::on(&[TRANSFER_READ, TRANSFER_WRITE], transfer::mask_what_is_outside),
    Pattern::on(&[INSERT_STRIDED_SLICE], slice::insert),
    Pattern::on(&[EXTRACT_STRIDED_SLICE], slice::extract),
];

pub fn patterns(strategy: Strategy, narrow_lane_numbers: bool) -> Patterns<'static> {
    let patterns = Patterns::of(&[canonicalize::DURING_LOWERING, TRANSFERS, FROM_ELEMENTS_BY_ROW, FIXED])
        .with_closure(&[CONTRACT], 1, move |rewriter, op| contract::lower(rewriter, op, strategy.contract))
        .with_closure(&[TRANSPOSE], 1, move |rewriter, op| transpose::lower(rewriter, op, strategy.transpose))
        .with_closure(&[CREATE_MASK], 1, move |rewriter, op| masks::create_row(rewriter, op, narrow_lane_numbers));
    match strategy.transpose {
        TransposeLowering::Intrinsic => patterns.with_closure(&[TRANSPOSE], 2, transpose::as_intrinsic),
        _ => patterns,
    }
}
