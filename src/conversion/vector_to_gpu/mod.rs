//! `convert-vector-to-gpu`: matrix products, with the reads that feed them and the writes that take them, become ops
//! that a subgroup runs together. The old ops stay, unused, for canonicalization to erase.

mod chains;
mod fragment;
mod mma_sync;
mod prepare;
mod wmma;

use crate::ir::{Ir, OpId, Result};
use crate::rewrite::{Greedy, Patterns};
use crate::spec::ops::vector::{CONTRACT, TRANSPOSE};

pub fn run(ir: &mut Ir, root: OpId, uses_nvgpu: bool) -> Result {
    let mut patterns = Patterns::default()
        .with_closure(&[CONTRACT], 1, |rewriter, op| prepare::orient(rewriter, op, uses_nvgpu))
        .with_closure(&[TRANSPOSE], 1, prepare::read_transposed);
    Greedy::default().run(ir, root, &mut patterns)?;
    match uses_nvgpu {
        true => chains::convert(ir, root, &mut mma_sync::MmaSync::default()),
        false => chains::convert(ir, root, &mut wmma::Wmma::default()),
    }
    Ok(())
}
