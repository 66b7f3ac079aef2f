//! `convert-arith-to-amdgpu`: conversions to and from small floats become the packed instructions of an AMD chip.

mod lanes;
mod packed;
mod scaled;

use crate::dialects::amdgpu::chipset::Chipset;
use crate::ir::{FloatKind, Ir, OpId, Result};
use crate::rewrite::{Greedy, Patterns};
use crate::spec::ops::arith::{EXTF, SCALING_EXTF, SCALING_TRUNCF, TRUNCF};

#[derive(Clone, Copy)]
pub struct Options {
    pub chip: Chipset,
    /// Finite values beyond an 8-bit format's range become its largest ones.
    pub saturates: bool,
    /// `f32` may become `f16` by rounding toward zero.
    pub rounds_halves_to_zero: bool,
}

pub fn run(ir: &mut Ir, root: OpId, options: Options) -> Result {
    let formats: &[FloatKind] = match options.chip {
        Chipset::GFX942 => &[FloatKind::F8E4M3FNUZ, FloatKind::F8E5M2FNUZ],
        chip if chip.has_ocp_fp8() => &[FloatKind::F8E4M3FN, FloatKind::F8E5M2],
        _ => &[],
    };
    let mut patterns = Patterns::default()
        .with_closure(&[EXTF], 1, |rewriter, op| packed::extend(rewriter, op, formats))
        .with_closure(&[TRUNCF], 1, |rewriter, op| packed::truncate(rewriter, op, formats, options.saturates));
    if options.rounds_halves_to_zero {
        patterns = patterns.with_closure(&[TRUNCF], 1, packed::truncate_to_half);
    }
    if options.chip == Chipset::GFX950 {
        patterns = patterns.with_closure(&[SCALING_EXTF, SCALING_TRUNCF], 1, scaled::convert);
    }
    Greedy::default().run(ir, root, &mut patterns).map(drop)
}
