//! Passes that reshape loops and the addresses in them.

use crate::conversion;
use crate::passes::Pass;
use crate::passes::options::{flag, integers, unsigned, with_options};
use crate::transforms::loops::{forall, fusion, invariant, parallelize, tiling};
use crate::transforms::normalize_memrefs;
use crate::transforms::views::{decompose, fold_aliases};

pub static PASSES: &[Pass] = &[
    Pass::new("scf-forall-to-parallel", "SCFForallToParallelLoop", "Turns `scf.forall` into `scf.parallel`.", |cx| {
        forall::to_parallel(cx.ir, cx.op)
    })
    .divisible(),
    Pass::new("scf-forall-to-for", "SCFForallToForLoop", "Turns `scf.forall` into a nest of `scf.for`.", |cx| {
        forall::to_for(cx.ir, cx.op)
    })
    .divisible(),
    Pass::configured(
        "scf-parallel-loop-tiling",
        "SCFParallelLoopTiling",
        "Tiles the innermost parallel loops that have no reductions.",
        with_options!(
            cx,
            [
                guards = flag("no-min-max-bounds", false, "Keeps the last tile whole, and tests each iteration."),
                sizes =
                    integers("parallel-loop-tile-sizes", "Iterations in a tile, for each dimension; 1 for the rest.")
            ],
            tiling::run(cx.ir, cx.op, &sizes, guards)
        ),
    ),
    Pass::new("scf-parallel-loop-fusion", "SCFParallelLoopFusion", "Joins neighbouring parallel loops.", |cx| {
        fusion::run(cx.ir, cx.op);
        Ok(())
    })
    .divisible(),
    Pass::new(
        "affine-expand-index-ops",
        "AffineExpandIndexOps",
        "Turns the ops that split and join indices into arith ops.",
        |cx| conversion::affine::expand_index_ops(cx.ir, cx.op),
    )
    .divisible(),
    Pass::new(
        "affine-loop-invariant-code-motion",
        "AffineLoopInvariantCodeMotion",
        "Moves ops out of affine loops, affine loads and stores too.",
        |cx| {
            invariant::run(cx.ir, cx.op);
            Ok(())
        },
    )
    .on("func.func"),
    Pass::configured(
        "affine-parallelize",
        "AffineParallelize",
        "Turns affine loops with independent iterations into `affine.parallel`.",
        with_options!(
            cx,
            [
                max_nested = unsigned("max-nested", u32::MAX, "The most parallel loops inside each other."),
                reductions = flag("parallel-reductions", false, "Also loops that sum, which reorders floats.")
            ],
            {
                cx.diagnostics.extend(parallelize::run(cx.ir, cx.op, max_nested as usize, reductions));
                Ok(())
            }
        ),
    )
    .on("func.func"),
    Pass::new(
        "normalize-memrefs",
        "NormalizeMemRefsPass",
        "Moves the layouts of memrefs into their subscripts.",
        |cx| {
            normalize_memrefs::run(cx.ir, cx.op);
            Ok(())
        },
    )
    .on("builtin.module"),
    Pass::new("fold-memref-alias-ops", "FoldMemRefAliasOpsPass", "Makes accesses go to the source of a view.", |cx| {
        fold_aliases::run(cx.ir, cx.op)
    })
    .divisible(),
    Pass::new("gpu-decompose-memrefs", "GpuDecomposeMemrefsPass", "Spells out addresses inside launches.", |cx| {
        decompose::run(cx.ir, cx.op)
    })
    .divisible(),
];
