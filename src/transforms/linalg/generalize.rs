//! `linalg-generalize-named-ops`.

use crate::dialects::linalg::build::{Nest, replace_with_op};
use crate::dialects::linalg::canonicalize::is_structured;
use crate::ir::{Ir, OpId, Result};
use crate::rewrite::{Greedy, Matched, Pattern, Patterns, Rewriter};
use crate::spec::ops::linalg::GENERIC;

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    let mut patterns = Patterns::default().with(&[Pattern::when(is_structured, generalize)]);
    Greedy::default().run(ir, root, &mut patterns).map(|_| ())
}

fn generalize(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|op| !op.is(GENERIC))?;
    let new = rewriter.create_with_regions(Nest::of(op).state(rewriter), id);
    replace_with_op(rewriter, id, new)
}
