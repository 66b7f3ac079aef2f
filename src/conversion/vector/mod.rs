//! `convert-vector-to-llvm`: breaks vector ops down to ones on single rows, then gives those their llvm form. Also the
//! passes that must come before it, for `vector.multi_reduction` and `vector.mask`.

mod flatten;
pub mod lower;
pub mod multi_reduction;
pub mod to_llvm;
mod unmask;

use super::llvm::{Lowering, PatternOptions, llvm_legality};
use crate::dialects::vector::canonicalize::OF_MASK;
use crate::dialects::vector::contract::Loops;
use crate::dialects::vector::shape::{MAX_SPELLED_OUT, count};
use crate::ir::{Ir, Op, OpId, Result};
use crate::rewrite::{Conversion, Greedy, Legality, Patterns};
use crate::spec::ops::vector::{CONTRACT, MASK, MULTI_REDUCTION};
use crate::spec::prelude::*;

/// `arith` and `memref` ops are left for their own passes.
fn legality(op: Op) -> Legality {
    if matches!(op.dialect(), "arith" | "memref") { Legality::Legal } else { llvm_legality(op) }
}

fn verify_size(op: Op) -> Result {
    let products = op.is(CONTRACT).then(|| Loops::of(op)?.mask_type(op)).flatten();
    let mut types = op.operands().types().chain(op.results().types()).chain(products);
    match types.any(|ty| ty.is_vector() && count(ty) > MAX_SPELLED_OUT) {
        true => Err(op.error(format!("works on more than {MAX_SPELLED_OUT} elements, too many to lower"))),
        false => Ok(()),
    }
}

/// The first half alone, for a later conversion that has its own index width and address spaces.
pub fn break_down(ir: &mut Ir, root: OpId, strategy: lower::Strategy, narrow_lane_numbers: bool) -> Result {
    ir.op(root).preorder().filter(|op| op.dialect() == "vector").try_for_each(verify_size)?;
    Greedy::default().run(ir, root, &mut lower::patterns(strategy, narrow_lane_numbers)).map(drop)
}

pub fn run(ir: &mut Ir, root: OpId, strategy: lower::Strategy, options: PatternOptions) -> Result {
    break_down(ir, root, strategy, options.narrow_lane_numbers)?;
    let mut lowering = Lowering::new(ir.op(root), 64);
    lowering.options = options;
    Conversion::new(&lowering, legality).with(to_llvm::PATTERNS).run(ir, root)
}

fn with_reductions(patterns: Patterns, strategy: multi_reduction::Strategy) -> Patterns {
    patterns.with_closure(&[MULTI_REDUCTION], 1, move |rewriter, op| multi_reduction::lower(rewriter, op, strategy))
}

fn mask_patterns(takes_passthru: bool) -> Patterns<'static> {
    Patterns::of(&[OF_MASK])
        .with_closure(&[MASK], 1, move |rewriter, op| unmask::memory_access(rewriter, op, takes_passthru))
}

pub fn lower_multi_reductions(ir: &mut Ir, root: OpId, strategy: multi_reduction::Strategy) -> Result {
    Greedy::default().run(ir, root, &mut with_reductions(Patterns::default(), strategy)).map(drop)
}

pub fn lower_masks(ir: &mut Ir, root: OpId) -> Result {
    Greedy::default().run(ir, root, &mut mask_patterns(false)).map(drop)
}

/// Both, in functions of every kind, and the contractions that [`run`] may not take. A `vector.mask` stays only around an op that [`run`] lowers with it.
pub fn lower_masks_and_multi_reductions(ir: &mut Ir, root: OpId) -> Result {
    flatten::extended_ops(ir, root);
    if !ir.op(root).preorder().any(|op| op.is(MASK) || op.is(MULTI_REDUCTION) || unmask::is_unusual_contraction(op)) {
        return Ok(());
    }
    let patterns = mask_patterns(true).with_closure(&[CONTRACT], 1, unmask::contraction);
    let mut patterns = with_reductions(patterns, multi_reduction::Strategy::InnerParallel);
    Greedy::default().run(ir, root, &mut patterns).map(drop)
}
