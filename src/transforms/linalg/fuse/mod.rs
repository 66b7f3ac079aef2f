//! `linalg-fuse-elementwise-ops`. The rows for one op are tried in MLIR's order.

mod constants;
mod expansion;
mod operands;
mod producers;
mod reshapes;

use crate::dialects::linalg::canonicalize::is_structured;
use crate::dialects::{affine, linalg, tensor};
use crate::ir::{Ir, OpId, Result};
use crate::rewrite::{Greedy, Pattern, Patterns};
use crate::spec::ops::affine::APPLY;
use crate::spec::ops::linalg::GENERIC;
use crate::spec::ops::tensor::{COLLAPSE_SHAPE, EXPAND_SHAPE, PAD};

static PATTERNS: &[Pattern] = &[
    Pattern::on(&[GENERIC], producers::fuse),
    Pattern::on(&[GENERIC], constants::use_fillings),
    Pattern::on(&[GENERIC], constants::use_splat),
    Pattern::on(&[GENERIC], operands::empty_overwritten_inits),
    Pattern::on(&[GENERIC], operands::drop_needless),
    Pattern::on(&[GENERIC], operands::break_unused_cycles),
    Pattern::on(&[EXPAND_SHAPE], expansion::expand_producer),
    Pattern::on(&[PAD], reshapes::pad_before_collapse),
    Pattern::on(&[EXPAND_SHAPE], reshapes::expand_before_pad),
    Pattern::when(is_structured, expansion::expand_consumer),
    Pattern::on(&[EXPAND_SHAPE], reshapes::expand_before_collapse),
];

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    let mut patterns = Patterns::of(&[PATTERNS])
        .with_rows_for(affine::canonicalize::PATTERNS, &[APPLY])
        .with_rows_for(linalg::canonicalize::PATTERNS, &[GENERIC])
        .with_rows_for(tensor::canonicalize::PATTERNS, &[EXPAND_SHAPE, COLLAPSE_SHAPE])
        .with(linalg::canonicalize::OF_DIALECT)
        .with(&[Pattern::when(is_structured, constants::transpose)]);
    Greedy { top_down: true, ..Greedy::default() }.run(ir, root, &mut patterns).map(|_| ())
}
