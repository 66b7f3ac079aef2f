//! Passes that follow values through control flow and memory.

use crate::passes::Pass;
use crate::passes::options::{flag, list, unsigned, with_options};
use crate::transforms::buffers::{out_params, reshape, to_stack};
use crate::transforms::slots::{promote, split};
use crate::transforms::{dead_values, hoist_subsets, int_ranges, sccp, sink};

pub static PASSES: &[Pass] = &[
    Pass::new("sccp", "SCCP", "Replaces values that are one constant on every way that control can take.", |cx| {
        sccp::run(cx.ir, cx.op);
        Ok(())
    }),
    Pass::configured(
        "remove-dead-values",
        "RemoveDeadValues",
        "Erases the ops, and the arguments and results of private functions, that nothing depends on.",
        with_options!(
            cx,
            [canonicalize = flag("canonicalize", true, "Also drop the dead values of loops and conditionals.")],
            dead_values::run(cx.ir, cx.op, canonicalize)
        ),
    ),
    Pass::new("int-range-optimizations", "ArithIntRangeOpts", "Folds what the ranges of integers decide.", |cx| {
        int_ranges::optimize(cx.ir, cx.op)
    }),
    Pass::configured(
        "arith-int-range-narrowing",
        "ArithIntRangeNarrowing",
        "Computes with fewer bits where the ranges allow it.",
        with_options!(
            cx,
            [widths = list("int-bitwidths-supported", "The widths to try, in order.").checked(|text| {
                text.parse::<u32>().map(drop).map_err(|_| format!("'{text}' value invalid for uint argument!"))
            })],
            int_ranges::narrow(cx.ir, cx.op, &widths.iter().flat_map(|text| text.parse()).collect::<Vec<_>>())
        ),
    ),
    Pass::new("control-flow-sink", "ControlFlowSink", "Moves ops into the one arm that uses them.", |cx| {
        sink::run(cx.ir, cx.op);
        Ok(())
    })
    .divisible(),
    Pass::new(
        "loop-invariant-subset-hoisting",
        "LoopInvariantSubsetHoisting",
        "Moves out of a loop the read and the write of a part of a tensor.",
        |cx| {
            hoist_subsets::run(cx.ir, cx.op);
            Ok(())
        },
    )
    .divisible(),
    Pass::configured(
        "mem2reg",
        "Mem2Reg",
        "Replaces stack memory with the values stored in it.",
        with_options!(cx, [_ = flag("region-simplify", true, "Has no effect, as in MLIR.")], {
            promote::run(cx.ir, cx.op);
            Ok(())
        }),
    )
    .divisible(),
    Pass::new("sroa", "SROA", "Splits small aggregates on the stack into their members.", |cx| {
        split::run(cx.ir, cx.op);
        Ok(())
    })
    .divisible(),
    Pass::new("memref-expand", "ExpandOpsPass", "Spells out `memref.reshape`.", |cx| {
        reshape::run(cx.ir, cx.op);
        Ok(())
    })
    .divisible(),
    Pass::configured(
        "promote-buffers-to-stack",
        "PromoteBuffersToStackPass",
        "Allocates on the stack the small buffers that nothing frees.",
        with_options!(
            cx,
            [
                most_bytes = unsigned("max-alloc-size-in-bytes", 1024, "The largest buffer."),
                most_rank =
                    unsigned("max-rank-of-allocated-memref", 1, "The highest rank of one whose sizes are ranks.")
            ],
            {
                to_stack::run(cx.ir, cx.op, most_bytes as u64, most_rank as usize);
                Ok(())
            }
        ),
    )
    .on("func.func")
    .reading_other_bodies(),
    Pass::configured(
        "buffer-results-to-out-params",
        "BufferResultsToOutParamsPass",
        "Turns functions' memref results into arguments.",
        with_options!(
            cx,
            [
                marks_results = flag("add-result-attr", false, "Mark the new arguments `bufferize.result`."),
                dynamic =
                    flag("hoist-dynamic-allocs", false, "Leave a returned allocation of open sizes to the caller."),
                fixed = flag("hoist-static-allocs", false, "The same for one of static shape."),
                changes_public = flag("modify-public-functions", false, "Change public functions too.")
            ],
            out_params::run(
                cx.ir,
                cx.op,
                out_params::Options { marks_results, hoists: [fixed, dynamic], changes_public }
            )
        ),
    )
    .on("builtin.module"),
];
