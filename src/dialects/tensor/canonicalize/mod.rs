//! Canonicalization patterns of the tensor ops. The rows for one op are tried in MLIR's order.

mod elements;
mod pad;
pub mod sizes;
mod slices;

use super::build::collapsed_shape;
use super::casts::precise_source;
use super::shapes::reshaped;
use crate::dialects::memref::canonicalize::regrouping;
use crate::dialects::memref::view_types::Groups;
use crate::ir::Type;
use crate::rewrite::Pattern;
use crate::spec::ops::tensor::*;

pub static PATTERNS: &[Pattern] = &[
    Pattern::when(sizes::takes_precise_operands, sizes::update_before_cast),
    Pattern::on(&[BITCAST, CAST], sizes::merge_casts),
    Pattern::on(&[CAST], slices::absorb_cast_of_slice),
    Pattern::on(&[CAST], sizes::absorb_cast_of_empty),
    Pattern::on(&[CONCAT], sizes::concat_of_one),
    Pattern::on(&[CONCAT], sizes::share_sizes_of_inputs),
    Pattern::on(&[CONCAT], sizes::state_size_of_concat),
    Pattern::on(&[DIM], sizes::dim_of_origin),
    Pattern::on(&[DIM], sizes::dim_of_operands),
    Pattern::on(&[EMPTY, GENERATE], sizes::state_constant_sizes),
    Pattern::on(&[EXTRACT], elements::extract_before_cast),
    Pattern::on(&[EXTRACT], elements::extract_before_index_cast),
    Pattern::on(&[EXTRACT], elements::generate_one),
    Pattern::on(&[EXPAND_SHAPE, COLLAPSE_SHAPE], regrouping::merge_alike),
    Pattern::on(&[EXPAND_SHAPE], regrouping::expand_collapsed),
    Pattern::on(&[EXPAND_SHAPE], sizes::expand_before_cast),
    Pattern::on(&[COLLAPSE_SHAPE], regrouping::collapse_expanded),
    Pattern::on(&[EXPAND_SHAPE, COLLAPSE_SHAPE], elements::make_in_new_shape),
    Pattern::on(&[COLLAPSE_SHAPE], |rewriter, id| {
        let collapsed = |ty: Type, groups: &Groups| Some(reshaped(ty, &collapsed_shape(ty.dims(), groups)));
        regrouping::collapse_before_cast(rewriter, id, precise_source, collapsed)
    }),
    Pattern::on(&[EXTRACT_SLICE, INSERT_SLICE, PARALLEL_INSERT_SLICE], slices::state_constant_window),
    Pattern::on(&[EXTRACT_SLICE], slices::extract_before_cast),
    Pattern::on(&[INSERT_SLICE, PARALLEL_INSERT_SLICE], slices::insert_before_casts),
    Pattern::on(&[INSERT_SLICE], slices::write_into_window),
    Pattern::on(&[PAD], pad::drop_empty_padding),
    Pattern::on(&[PAD], pad::pad_before_cast),
    Pattern::on(&[PAD], pad::absorb_cast),
    Pattern::on(&[PAD], pad::merge_across_slice),
    Pattern::on(&[PAD], pad::state_constant_amounts),
    Pattern::on(&[PAD], pad::merge_consecutive),
];
