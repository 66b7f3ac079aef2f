//! `convert-vector-to-scf`: transfers of several dimensions, strided transfers and vector prints, as loops.

mod buffered;
mod elements;
mod permutation;
mod print;
mod transfer;
mod unrolled;

use crate::ir::{Ir, OpId, Result};
use crate::rewrite::{Greedy, Matched, Patterns, Rewriter};
use crate::spec::ops::vector::{PRINT, TRANSFER_READ, TRANSFER_WRITE};
use transfer::Access;

#[derive(Clone, Copy)]
pub struct Options {
    /// One transfer for each row, in place of a loop over a buffer.
    pub unroll: bool,
    /// Transfers of this rank and lower stay.
    pub target_rank: usize,
    pub tensors: bool,
    pub scalable: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { unroll: false, target_rank: 1, tensors: false, scalable: false }
    }
}

type Step = fn(&mut Rewriter, &Access, Options) -> Matched;

pub fn run(ir: &mut Ir, root: OpId, options: Options) -> Result {
    Greedy::default().run(ir, root, &mut Patterns::of(&[permutation::PATTERNS]))?;

    let steps: [(bool, Step); 5] = [
        (options.unroll, unrolled::unroll),
        (!options.unroll, buffered::prepare),
        (!options.unroll, buffered::peel),
        (options.scalable, elements::write_transposed),
        (options.target_rank == 1, elements::one_by_one),
    ];
    let mut patterns = Patterns::default().with_closure(&[PRINT], 1, print::decompose);
    for (_, step) in steps.into_iter().filter(|&(enabled, _)| enabled) {
        patterns = patterns.with_closure(&[TRANSFER_READ, TRANSFER_WRITE], 1, move |rewriter, op| {
            let access = Access::of(rewriter.op(op)).filter(|access| access.can_be_guarded(rewriter, options))?;
            step(rewriter, &access, options)
        });
    }
    Greedy::default().run(ir, root, &mut patterns).map(drop)
}
