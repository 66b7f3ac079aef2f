//! `finalize-memref-to-llvm`: the memref ops that `expand-strided-metadata` leaves.

mod access;
mod allocation;
mod casts;
mod views;

use super::llvm::{LlvmPattern, Lowering, Match};
use crate::ir::{Ir, OpId, Result, Type};
use crate::rewrite::Rewriter;
use crate::spec::FieldName;
use crate::spec::ops::memref;
use crate::spec::prelude::*;

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[memref::ALLOC], allocation::on_heap),
    LlvmPattern::on(&[memref::ALLOCA], allocation::on_stack),
    LlvmPattern::on(&[memref::ALLOCA_SCOPE], allocation::scope),
    LlvmPattern::on(&[memref::DEALLOC], allocation::free),
    LlvmPattern::on(&[memref::GLOBAL], allocation::global),
    LlvmPattern::on(&[memref::GET_GLOBAL], allocation::get_global),
    LlvmPattern::on(&[memref::LOAD, memref::STORE], access::load_or_store),
    LlvmPattern::on(&[memref::PREFETCH], access::prefetch),
    LlvmPattern::on(&[memref::ATOMIC_RMW], access::atomic),
    LlvmPattern::on(&[memref::GENERIC_ATOMIC_RMW], access::generic_atomic),
    LlvmPattern::on(&[memref::COPY], access::copy),
    LlvmPattern::on(&[memref::ASSUME_ALIGNMENT], access::assume_alignment),
    LlvmPattern::on(&[memref::DISTINCT_OBJECTS], access::distinct_objects),
    LlvmPattern::on(&[memref::CAST], casts::cast),
    LlvmPattern::on(&[memref::MEMORY_SPACE_CAST], casts::memory_space_cast),
    LlvmPattern::on(&[memref::DIM], casts::dim),
    LlvmPattern::on(&[memref::RANK], casts::rank),
    LlvmPattern::on(&[memref::EXTRACT_ALIGNED_POINTER_AS_INDEX], casts::aligned_pointer),
    LlvmPattern::on(&[memref::EXTRACT_STRIDED_METADATA], casts::metadata),
    LlvmPattern::on(&[memref::REINTERPRET_CAST], views::reinterpret_cast),
    LlvmPattern::on(&[memref::RESHAPE], views::reshape),
    LlvmPattern::on(&[memref::TRANSPOSE], views::transpose),
    LlvmPattern::on(&[memref::VIEW], views::view),
];

pub fn run(ir: &mut Ir, root: OpId, index_bits: i64, aligned_alloc: bool, generic_functions: bool) -> Result {
    let mut lowering = Lowering::new(ir.op(root), index_bits);
    (lowering.options.aligned_alloc, lowering.options.generic_functions) = (aligned_alloc, generic_functions);
    lowering.conversion(&[PATTERNS]).run(ir, root)
}

/// The type that an operand or result had before the conversion.
fn original_type(rewriter: &Rewriter, matched: &Match, name: FieldName) -> Type {
    rewriter.op(matched.op).type_of(name)
}
