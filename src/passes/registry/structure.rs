//! Passes that spell out loops, branches and compound ops in simpler ones.

use crate::conversion;
use crate::conversion::vector::lower::{ContractLowering, Strategy, TransposeLowering};
use crate::ir::FloatKind;
use crate::passes::Pass;
use crate::passes::options::{flag, unsigned, with_options};
use crate::transforms::{arith_expand, expand_strided_metadata};

pub static PASSES: &[Pass] = &[
    Pass::configured(
        "arith-expand",
        "ArithExpandOpsPass",
        "Spells out rounding divisions, extrema and scaled casts.",
        with_options!(
            cx,
            [
                include_bf16 = flag("include-bf16", false, "Also the casts between `bf16` and `f32`."),
                include_f4e2m1 = flag("include-f4e2m1", false, "Also the casts to and from `f4E2M1FN`."),
                include_f8e8m0 = flag("include-f8e8m0", false, "Also the casts to and from `f8E8M0FNU`.")
            ],
            {
                let formats = [
                    (include_bf16, FloatKind::BF16),
                    (include_f8e8m0, FloatKind::F8E8M0FNU),
                    (include_f4e2m1, FloatKind::F4E2M1FN),
                ];
                let formats: Vec<_> =
                    formats.into_iter().filter_map(|(is_included, format)| is_included.then_some(format)).collect();
                arith_expand::run(cx.ir, cx.op, &formats)
            }
        ),
    )
    .divisible(),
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
    Pass::configured(
        "convert-vector-to-scf",
        "ConvertVectorToSCF",
        "Turns vector transfers and prints into loops.",
        with_options!(
            cx,
            [
                full_unroll = flag("full-unroll", false, "Makes a transfer for each row instead of a loop."),
                target_rank = unsigned("target-rank", 1, "The rank down to which transfers are split."),
                lower_tensors = flag("lower-tensors", false, "Lowers transfers on tensors too."),
                lower_scalable =
                    flag("lower-scalable", false, "Lowers the write of a transposed scalable vector to a loop.")
            ],
            {
                let options = conversion::vector_to_scf::Options {
                    unroll: full_unroll,
                    target_rank: target_rank as usize,
                    tensors: lower_tensors,
                    scalable: lower_scalable,
                };
                conversion::vector_to_scf::run(cx.ir, cx.op, options)
            }
        ),
    )
    .divisible(),
    Pass::new(
        "break-down-vector-ops",
        "BreakDownVectorOpsPass",
        "The first half of convert-vector-to-llvm, which stays in the vector dialect. MLIR lacks this pass.",
        |cx| {
            conversion::vector::break_down(
                cx.ir,
                cx.op,
                Strategy { contract: ContractLowering::Dot, transpose: TransposeLowering::Elementwise },
                true,
            )
        },
    ),
    Pass::configured(
        "convert-scf-to-cf",
        "SCFToControlFlowPass",
        "Turns loops and conditionals into branches.",
        with_options!(
            cx,
            [_ = flag("allow-pattern-rollback", true, "Has no effect: this pass never undoes a step.")],
            conversion::scf_to_cf::run(cx.ir, cx.op)
        ),
    )
    .divisible(),
];
