//! Loads to and from LDS.

use super::{address, bitcast, demand, intrinsic, words};
use crate::conversion::llvm::Match;
use crate::dialects::amdgpu::{Chipset, element_bits, total_bits};
use crate::ir::Attr;
use crate::rewrite::{Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::amdgpu::{GatherToLds, TransposeLoad};
use crate::spec::ops::rocdl;
use crate::spec::prelude::*;

pub fn gather(rewriter: &mut Rewriter, m: &Match) -> Matched {
    let (chip, bytes) = (m.cx.options.chipset, total_bits(GatherToLds(rewriter.op(m.op)).transfer_type()) / 8);
    demand(rewriter, m, matches!(chip.major, 9 | 10), "pre-gfx9 and post-gfx10 not supported")?;
    let message = "Gather to LDS instructions with 12-byte and 16-byte load widths are only supported on gfx950";
    demand(rewriter, m, bytes <= 4 || chip == Chipset::GFX950, message)?;
    let addresses =
        [address(rewriter, m, field::src, field::srcIndices)?, address(rewriter, m, field::dst, field::dstIndices)?];
    let load = rewriter.build(rocdl::LOAD_TO_LDS).operands(&addresses).attr(field::size, Attr::i32(bytes));
    rewriter.replace_with(m.op, load.attr(field::offset, Attr::i32(0)).attr(field::aux, Attr::i32(0)))
}

pub fn transpose_load(rewriter: &mut Rewriter, m: &Match) -> Matched {
    demand(rewriter, m, m.cx.options.chipset == Chipset::GFX950, "Non-gfx950 chipset not supported")?;
    let (stored, ty) =
        (element_bits(TransposeLoad(rewriter.op(m.op)).src().ty()), m.cx.result_type(rewriter.op(m.op))?);
    let message = format_args!("Expect source memref to have at least 8 bits element size, got {stored}");
    demand(rewriter, m, stored >= 8, message)?;
    let (source, kind) = (
        address(rewriter, m, field::src, field::srcIndices)?,
        intrinsic(format_args!("ds.read.tr{}.b{}", element_bits(ty), total_bits(ty)))?,
    );
    if element_bits(ty) == 16 {
        return rewriter.replace_with(m.op, rewriter.build(kind).operand(source).result(ty));
    }
    let packed = rewriter.apply_as(kind, &[source], words(total_bits(ty) / 32));
    let result = bitcast(rewriter, packed, ty);
    rewriter.replace(m.op, &[result])
}
