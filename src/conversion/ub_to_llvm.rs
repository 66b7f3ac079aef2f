//! `convert-ub-to-llvm`.

use super::llvm::{LlvmPattern, Lowering, Match};
use crate::ir::{Ir, OpId, Result};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{llvm, ub};
use crate::spec::prelude::*;

pub static PATTERNS: &[LlvmPattern] = &[LlvmPattern::on(&[ub::POISON, ub::UNREACHABLE], lower)];

pub fn run(ir: &mut Ir, root: OpId, index_bits: i64) -> Result {
    Lowering::without_layout(ir.op(root), index_bits).conversion(&[PATTERNS]).run(ir, root)
}

fn lower(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let kind = if op.is(ub::POISON) { llvm::MLIR_POISON } else { llvm::UNREACHABLE };
    rewriter.replace_with(matched.op, rewriter.build(kind).results(matched.cx.convert_all(op.results().types())?))
}
