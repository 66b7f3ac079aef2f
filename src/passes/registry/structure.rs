//! Passes that spell out loops, branches and compound ops in simpler ones.

use crate::conversion;
use crate::conversion::vector::lower::Strategy;
use crate::ir::FloatKind;
use crate::passes::{Pass, PassOption};
use crate::transforms::{arith_expand, expand_strided_metadata};

pub static PASSES: &[Pass] = &[
    Pass::new("arith-expand", "ArithExpandOpsPass", "Spells out rounding divisions, extrema and scaled casts.", |cx| {
        let formats = [
            ("include-bf16", FloatKind::BF16),
            ("include-f8e8m0", FloatKind::F8E8M0FNU),
            ("include-f4e2m1", FloatKind::F4E2M1FN),
        ];
        let formats: Vec<_> =
            formats.into_iter().filter(|(option, _)| cx.options.flag(option)).map(|(_, format)| format).collect();
        arith_expand::run(cx.ir, cx.op, &formats)
    })
    .divisible()
    .with(&[
        PassOption::flag("include-bf16", false, "Also the casts between `bf16` and `f32`."),
        PassOption::flag("include-f4e2m1", false, "Also the casts to and from `f4E2M1FN`."),
        PassOption::flag("include-f8e8m0", false, "Also the casts to and from `f8E8M0FNU`."),
    ]),
    Pass::new(
        "expand-small-floats",
        "ExpandSmallFloatsPass",
        "Spells out the casts of floats of at most 8 bits. MLIR lacks this pass.",
        |cx| arith_expand::run_on_small_floats(cx.ir, cx.op),
    )
    .divisible(),
    Pass::new("expand-strided-metadata", "ExpandStridedMetadataPass", "Spells out the layout of memref views.", |cx| {
        expand_strided_metadata::run(cx.ir, cx.op)
    })
    .divisible(),
    Pass::new("lower-affine", "LowerAffinePass", "Turns affine ops into arith, scf, memref and vector ops.", |cx| {
        conversion::affine::lower(cx.ir, cx.op)
    })
    .divisible(),
    Pass::new("convert-vector-to-scf", "ConvertVectorToSCF", "Turns vector transfers and prints into loops.", |cx| {
        let options = conversion::vector_to_scf::Options {
            unroll: cx.options.flag("full-unroll"),
            target_rank: cx.options.int("target-rank") as usize,
            tensors: cx.options.flag("lower-tensors"),
            scalable: cx.options.flag("lower-scalable"),
        };
        conversion::vector_to_scf::run(cx.ir, cx.op, options)
    })
    .divisible()
    .with(&[
        PassOption::flag("full-unroll", false, "Makes a transfer for each row instead of a loop."),
        PassOption::unsigned("target-rank", 1, "The rank down to which transfers are split."),
        PassOption::flag("lower-tensors", false, "Lowers transfers on tensors too."),
        PassOption::flag("lower-scalable", false, "Lowers the write of a transposed scalable vector to a loop."),
    ]),
    Pass::new(
        "break-down-vector-ops",
        "BreakDownVectorOpsPass",
        "The first half of convert-vector-to-llvm, which stays in the vector dialect. MLIR lacks this pass.",
        |cx| conversion::vector::break_down(cx.ir, cx.op, Strategy { contract: "dot", transpose: "eltwise" }, true),
    ),
    Pass::new("convert-scf-to-cf", "SCFToControlFlowPass", "Turns loops and conditionals into branches.", |cx| {
        conversion::scf_to_cf::run(cx.ir, cx.op)
    })
    .divisible()
    .with(&[PassOption::flag("allow-pattern-rollback", true, "Has no effect: this pass never undoes a step.")]),
];
