//! Passes that make, change and lower structured ops.

use crate::conversion::linalg_to_loops::{self, Loops};
use crate::conversion::to_linalg;
use crate::passes::Pass;
use crate::passes::options::{flag, with_options};
use crate::transforms::linalg::{decompose, fuse, generalize, unit_dims};

pub static PASSES: &[Pass] = &[
    Pass::new(
        "convert-elementwise-to-linalg",
        "ConvertElementwiseToLinalgPass",
        "Turns arithmetic on ranked tensors into `linalg.generic`.",
        |cx| to_linalg::elementwise(cx.ir, cx.op),
    )
    .divisible(),
    Pass::new(
        "convert-tensor-to-linalg",
        "ConvertTensorToLinalgPass",
        "Turns `tensor.pad` into a fill and an insertion.",
        |cx| to_linalg::pads(cx.ir, cx.op),
    )
    .on("builtin.module"),
    Pass::new(
        "gpuir-decompose-linalg",
        "GpuirDecomposeLinalg",
        "Turns `linalg.softmax`, `linalg.pack` and `linalg.unpack` on tensors into structured ops.",
        |cx| {
            decompose::run(cx.ir, cx.op);
            Ok(())
        },
    )
    .divisible(),
    Pass::new(
        "linalg-generalize-named-ops",
        "LinalgGeneralizeNamedOpsPass",
        "Turns named structured ops into `linalg.generic`.",
        |cx| generalize::run(cx.ir, cx.op),
    )
    .divisible(),
    Pass::new(
        "linalg-fuse-elementwise-ops",
        "LinalgElementwiseOpFusionPass",
        "Computes the elements of a tensor inside the one op that reads them.",
        |cx| fuse::run(cx.ir, cx.op),
    )
    .divisible(),
    Pass::configured(
        "linalg-fold-unit-extent-dims",
        "LinalgFoldUnitExtentDimsPass",
        "Drops loops that run once, and dimensions of size 1.",
        with_options!(
            cx,
            [slices = flag("use-rank-reducing-slices", false, "Drops dimensions with slices in place of reshapes.")],
            unit_dims::run(cx.ir, cx.op, slices)
        ),
    )
    .divisible(),
    Pass::new(
        "convert-linalg-to-loops",
        "ConvertLinalgToLoopsPass",
        "Turns structured ops on memrefs into `scf.for`.",
        |cx| linalg_to_loops::run(cx.ir, cx.op, Loops::Sequential),
    )
    .divisible(),
    Pass::new(
        "convert-linalg-to-parallel-loops",
        "ConvertLinalgToParallelLoopsPass",
        "Turns structured ops on memrefs into `scf.parallel`, with `scf.for` for reductions.",
        |cx| linalg_to_loops::run(cx.ir, cx.op, Loops::Parallel),
    )
    .divisible(),
    Pass::new(
        "convert-linalg-to-affine-loops",
        "ConvertLinalgToAffineLoopsPass",
        "Turns structured ops on memrefs into `affine.for`.",
        |cx| linalg_to_loops::run(cx.ir, cx.op, Loops::Affine),
    )
    .divisible(),
];
