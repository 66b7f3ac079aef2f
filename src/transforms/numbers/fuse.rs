//! `math-uplift-to-fma`: fuses a product with the sum that takes it, where both allow contraction.

use crate::ir::{Ir, OpId, Result};
use crate::rewrite::{Greedy, Matched, Pattern, Patterns, Rewriter};
use crate::spec::cases::FastMathFlags;
use crate::spec::field;
use crate::spec::ops::arith::{ADDF, Addf, MULF, Mulf};
use crate::spec::ops::math::Fma;
use crate::spec::prelude::*;

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    Greedy::default().run(ir, root, &mut Patterns::of(&[&[Pattern::on(&[ADDF], fuse)]])).map(drop)
}

fn fuse(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let sum = Addf(rewriter.op(id));
    let (product, addend) = [(sum.lhs(), sum.rhs()), (sum.rhs(), sum.lhs())]
        .into_iter()
        .find_map(|(product, addend)| Some((Mulf(product.defined_by(MULF)?), addend)))?;
    let flags = FastMathFlags(sum.fastmath().0 & product.fastmath().0);
    let fused = Fma::build(rewriter.loc, product.lhs().id, product.rhs().id, addend.id).with(field::fastmath, flags);
    rewriter.replace_with(id, flags.contains(FastMathFlags::CONTRACT).then_some(fused)?)
}
