//! Passes that adapt arithmetic, vectors and memory accesses to what a target has.

use super::device::check_chipset;
use crate::conversion::vector::multi_reduction::Strategy;
use crate::conversion::{arith_to_amdgpu, math_to_libm, vector, vector_to_gpu};
use crate::dialects::amdgpu::chipset::Chipset;
use crate::ir::{FloatKind, Result};
use crate::passes::options::{Typed, choice, flag, list, text, with_options};
use crate::passes::{Pass, PassContext};
use crate::spec::prelude::*;
use crate::transforms::numbers::{expand, fuse, widen};
use crate::transforms::{barriers, emulate_atomics, swizzle};

const CHIPSET: Typed<String> = text("chipset", "gfx000", "The chip, such as gfx942.").checked(check_chipset);
const TARGET_TYPE: Typed<String> =
    text("target-type", "f32", "The type to compute in.").checked(|name| format(name, "target").map(drop));

fn format(name: &str, role: &str) -> Result<FloatKind, String> {
    let unknown = || format!("could not map {role} type '{name}' to a known floating-point type");
    FloatKind::from_name(name.as_bytes()).ok_or_else(unknown)
}

fn check_source(name: &str) -> Result<(), String> {
    format(name, "source").map(drop)
}

fn formats(cx: &PassContext, sources: &[String], target: &str) -> Result<(Vec<FloatKind>, FloatKind)> {
    let sources = sources.iter().map(|name| format(name, "source")).collect::<Result<_, _>>();
    sources.and_then(|sources| Ok((sources, format(target, "target")?))).map_err(|why| cx.ir.op(cx.op).plain_error(why))
}

fn chip(cx: &PassContext, name: &str) -> Result<Chipset> {
    Chipset::parse(name).ok_or_else(|| cx.ir.op(cx.op).plain_error(format!("Invalid chipset name: {name}")))
}

pub static PASSES: &[Pass] = &[
    Pass::configured(
        "arith-emulate-unsupported-floats",
        "ArithEmulateUnsupportedFloats",
        "Does the arithmetic on some float types in a wider one.",
        with_options!(
            cx,
            [
                sources = list("source-types", "The types that have no arithmetic.").checked(check_source),
                target = TARGET_TYPE
            ],
            {
                let (sources, target) = formats(cx, &sources, &target)?;
                widen::emulate_arithmetic(cx.ir, cx.op, &sources, target)
            }
        ),
    )
    .divisible(),
    Pass::configured(
        "math-extend-to-supported-types",
        "MathExtendToSupportedTypes",
        "Computes math ops on narrow floats in a wider type.",
        with_options!(
            cx,
            [
                extra = list("extra-types", "The types that stay, beside f32 and f64.").checked(check_source),
                target = TARGET_TYPE
            ],
            {
                let (extra, target) = formats(cx, &extra, &target)?;
                widen::extend_math(cx.ir, cx.op, &extra, target)
            }
        ),
    )
    .divisible(),
    Pass::new(
        "math-uplift-to-fma",
        "MathUpliftToFMA",
        "Fuses products and sums that have the flag `contract`.",
        |cx| fuse::run(cx.ir, cx.op),
    )
    .divisible(),
    Pass::configured(
        "math-expand-ops",
        "MathExpandOpsPass",
        "Says math ops with more basic ones.",
        with_options!(
            cx,
            [names = list("ops", "The only ops to expand, such as `sinh`.")],
            expand::run(cx.ir, cx.op, &names)
        ),
    )
    .divisible(),
    Pass::new("convert-math-to-libm", "ConvertMathToLibmPass", "Turns math ops into calls of the C library.", |cx| {
        math_to_libm::run(cx.ir, cx.op)
    })
    .on("builtin.module"),
    Pass::new(
        "lower-vector-mask",
        "LowerVectorMaskPass",
        "Hands the mask of a `vector.mask` to its memory access.",
        |cx| vector::lower_masks(cx.ir, cx.op),
    )
    .on("func.func"),
    Pass::configured(
        "lower-vector-multi-reduction",
        "LowerVectorMultiReduction",
        "Turns `vector.multi_reduction` into ops on rows.",
        with_options!(
            cx,
            [strategy =
                choice::<Strategy>("lowering-strategy", "Whether rows are combined elementwise, or each is reduced.")],
            vector::lower_multi_reductions(cx.ir, cx.op, strategy)
        ),
    )
    .on("func.func"),
    Pass::new(
        "lower-vector-masks-and-reductions",
        "LowerVectorMasksAndReductionsPass",
        "The two passes above in functions of every kind, also for a passthru, masked or widening contractions, and extended arithmetic. MLIR lacks this pass.",
        |cx| vector::lower_masks_and_multi_reductions(cx.ir, cx.op),
    ),
    Pass::configured(
        "convert-vector-to-gpu",
        "ConvertVectorToGPU",
        "Turns matrix products, with their reads and writes, into a subgroup's matrix ops.",
        with_options!(
            cx,
            [uses_nvgpu = flag("use-nvgpu", false, "Make `nvgpu.mma.sync` in place of the gpu dialect's ops.")],
            vector_to_gpu::run(cx.ir, cx.op, uses_nvgpu)
        ),
    )
    .divisible(),
    Pass::configured(
        "convert-arith-to-amdgpu",
        "ArithToAMDGPUConversionPass",
        "Converts small floats with an AMD chip's packed instructions.",
        with_options!(
            cx,
            [
                rounds_halves_to_zero =
                    flag("allow-packed-f16-round-to-zero", false, "Let f32 become f16 by rounding toward zero."),
                chipset = CHIPSET,
                saturates = flag("saturate-fp8-truncf", false, "Limit finite values to the range of an 8-bit float.")
            ],
            {
                let options = arith_to_amdgpu::Options { chip: chip(cx, &chipset)?, saturates, rounds_halves_to_zero };
                arith_to_amdgpu::run(cx.ir, cx.op, options)
            }
        ),
    )
    .divisible(),
    Pass::configured(
        "amdgpu-emulate-atomics",
        "AmdgpuEmulateAtomicsPass",
        "Turns the buffer atomics that a chip lacks into compare-and-swap loops.",
        with_options!(cx, [chipset = CHIPSET], chip(cx, &chipset).map(|chip| emulate_atomics::run(cx.ir, cx.op, chip))),
    )
    .divisible(),
    Pass::new("gpu-eliminate-barriers", "GpuEliminateBarriers", "Erases barriers that prevent no race.", |cx| {
        barriers::run(cx.ir, cx.op)
    })
    .on("func.func"),
    Pass::new(
        "nvgpu-optimize-shared-memory",
        "OptimizeSharedMemory",
        "Permutes the rows of shared buffers against bank conflicts.",
        |cx| {
            swizzle::run(cx.ir, cx.op);
            Ok(())
        },
    ),
];
