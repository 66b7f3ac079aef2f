//! Canonicalization patterns of the vector ops.

mod elements;
mod masks;
mod memory;
mod reduce;
mod reshape;
mod slice;

use super::constants::splat_source;
use crate::ir::{OpId, OpKind, ValueId};
use crate::rewrite::{Matched, Pattern, Rewriter};
use crate::spec::ops::arith::{ADDF, ADDI};
use crate::spec::ops::vector::*;
use crate::spec::prelude::*;

/// The few that also run while vectors are lowered.
pub static DURING_LOWERING: &[Pattern] = &[
    Pattern::on(&[CREATE_MASK], masks::create_from_constants),
    Pattern::on(&[MASKEDLOAD, MASKEDSTORE, EXPANDLOAD, COMPRESSSTORE, GATHER, SCATTER], memory::under_uniform_mask),
    Pattern::on(&[EXTRACT_STRIDED_SLICE], masks::slice_of_constant_mask),
    Pattern::on(&[TRANSPOSE], reshape::transpose_of_transpose),
];

pub static OF_MASK: &[Pattern] = &[Pattern::on(&[MASK], masks::empty_with_passthru)];

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[ADDI, ADDF], reduce::sum_with_contraction),
    Pattern::on(&[REDUCTION], reduce::of_one_element),
    Pattern::on(&[MULTI_REDUCTION], reduce::of_unit_dims),
    Pattern::on(&[EXTRACT], elements::extract_of_broadcast),
    Pattern::on(&[EXTRACT], masks::extract_of_create_mask),
    Pattern::on(&[EXTRACT], elements::extract_of_shape_cast),
    Pattern::on(&[EXTRACT], elements::extract_of_from_elements),
    Pattern::on(&[INSERT], elements::insert_of_whole),
    Pattern::on(&[INSERT, SHUFFLE], of_one_splat),
    Pattern::on(&[INSERT], elements::inserts_of_every_element),
    Pattern::on(&[TO_ELEMENTS], elements::split_of_broadcast),
    Pattern::on(&[FROM_ELEMENTS], elements::from_one_scalar),
    Pattern::on(&[FROM_ELEMENTS], elements::from_consecutive_extracts),
    Pattern::on(&[STEP], elements::step_compared_with_bound),
    Pattern::on(&[BROADCAST], reshape::broadcast_of_broadcast),
    Pattern::on(&[SHUFFLE], reshape::shuffle_that_interleaves),
    Pattern::on(&[SHUFFLE], reshape::shuffle_of_scalars),
    Pattern::on(&[SHAPE_CAST], masks::shape_cast_of_mask),
    Pattern::on(&[SHAPE_CAST], reshape::shape_cast_of_broadcast),
    Pattern::on(&[TRANSPOSE], masks::transpose_of_mask),
    Pattern::on(&[TRANSPOSE], reshape::transpose_of_shape_cast),
    Pattern::on(&[TRANSPOSE], reshape::transpose_of_transpose),
    Pattern::on(&[TRANSPOSE], reshape::transpose_of_from_elements),
    Pattern::on(&[TRANSPOSE], reshape::transpose_of_broadcast),
    Pattern::on(&[INSERT_STRIDED_SLICE], slice::insert_of_what_is_there),
    Pattern::on(&[INSERT_STRIDED_SLICE], slice::insert_of_constants),
    Pattern::on(&[EXTRACT_STRIDED_SLICE], masks::slice_of_create_mask),
    Pattern::on(&[EXTRACT_STRIDED_SLICE], masks::slice_of_constant_mask),
    Pattern::on(&[EXTRACT_STRIDED_SLICE], slice::extract_of_broadcast),
    Pattern::on(&[EXTRACT_STRIDED_SLICE], slice::extract_of_whole_rows),
    Pattern::on(&[CREATE_MASK], masks::create_from_constants),
    Pattern::on(&[MASK], masks::empty_with_passthru),
    Pattern::on(&[MASKEDLOAD, MASKEDSTORE, EXPANDLOAD, COMPRESSSTORE, GATHER, SCATTER], memory::under_uniform_mask),
    Pattern::on(&[GATHER, SCATTER], memory::at_consecutive_offsets),
    Pattern::on(&[TRANSFER_READ], memory::read_of_written_vector),
    Pattern::on(&[TRANSFER_WRITE], memory::write_over_earlier_write),
];

/// Replaces an op with one of another kind and the same result type.
fn become_op(rewriter: &mut Rewriter, id: OpId, kind: OpKind, operands: &[ValueId]) -> Matched {
    let types = rewriter.op(id).results().type_list();
    rewriter.replace_with(id, rewriter.build(kind).group(operands).results(types))
}

/// Both vectors repeat one scalar, and so does any mixture of them.
fn of_one_splat(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let scalar = splat_source(op.operand(0)).filter(|&scalar| splat_source(op.operand(1)) == Some(scalar))?.id;
    become_op(rewriter, id, BROADCAST, &[scalar])
}
