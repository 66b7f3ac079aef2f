//! Passes on the code that launches kernels.

use crate::conversion::llvm::PatternOptions;
use crate::conversion::runtime;
use crate::ir::{Attr, Result};
use crate::passes::options::{choice, flag, text, with_options};
use crate::passes::{Pass, PassContext};
use crate::spec::prelude::*;
use crate::syntax::{Parser, Token};
use crate::transforms::host;

pub static PASSES: &[Pass] = &[
    Pass::configured(
        "gpu-map-parallel-loops",
        "GpuMapParallelLoopsPass",
        "Assigns parallel loops to blocks and threads.",
        with_options!(
            cx,
            [mapping_policy = choice::<MappingPolicy>("mapping-policy", "Which dimension becomes x.")],
            {
                host::map_loops::run(cx.ir, cx.op, mapping_policy == MappingPolicy::InnermostFirst);
                Ok(())
            }
        ),
    )
    .on("func.func"),
    Pass::new(
        "convert-parallel-loops-to-gpu",
        "ConvertParallelLoopToGpuPass",
        "Turns mapped loops into launches.",
        |cx| host::loops_to_launch::run(cx.ir, cx.op),
    ),
    Pass::new(
        "gpu-offload-parallel-loops",
        "GpuOffloadParallelLoopsPass",
        "Turns the loops that are mapped, or whose memory the device can reach, into launches. MLIR lacks this pass.",
        |cx| host::offload::run(cx.ir, cx.op),
    )
    .on("builtin.module"),
    Pass::new(
        "gpu-offload-linalg",
        "GpuOffloadLinalgPass",
        "Turns the host's linalg ops on buffers into launches, and moves their data. MLIR lacks this pass.",
        |cx| host::structured::run(cx.ir, cx.op),
    )
    .on("builtin.module"),
    Pass::new(
        "gpu-launch-sink-index-computations",
        "GpuLaunchSinkIndexComputationsPass",
        "Repeats constants and other cheap values inside each launch.",
        |cx| {
            host::sink::run(cx.ir, cx.op);
            Ok(())
        },
    ),
    Pass::configured(
        "gpu-kernel-outlining",
        "GpuKernelOutliningPass",
        "Moves each launch's body into a kernel.",
        with_options!(
            cx,
            [data_layout_str = text("data-layout-str", "", "A #dlti.dl_spec for each module that gets a kernel.")],
            {
                let layout = data_layout(cx, &data_layout_str)?;
                host::outline::run(cx.ir, cx.op, layout)
            }
        ),
    )
    .on("builtin.module"),
    Pass::new(
        "gpu-erase-moved-functions",
        "GpuEraseMovedFunctionsPass",
        "Erases the host's unused private functions, if one holds device ops. MLIR lacks this pass.",
        |cx| {
            host::moved_functions::erase(cx.ir, cx.op);
            Ok(())
        },
    )
    .on("builtin.module"),
    Pass::new("gpu-async-region", "GpuAsyncRegionPass", "Queues the host's GPU ops behind tokens.", |cx| {
        host::async_region::run(cx.ir, cx.op)
    })
    .on("func.func"),
    Pass::configured(
        "gpu-to-llvm",
        "GpuToLLVMConversionPass",
        "Lowers host code to the llvm dialect and runtime calls.",
        with_options!(
            cx,
            [
                intersperse_sizes_for_kernels = flag(
                    "intersperse-sizes-for-kernels",
                    false,
                    "Follow each memref of a launch with its size in bytes.",
                ),
                lower_synchronous_ops = flag(
                    "lower-synchronous-ops",
                    false,
                    "Also lower allocations and copies that have no tokens, any reshape, and math that needs libm."
                ),
                use_bare_pointers_for_host =
                    flag("use-bare-pointers-for-host", false, "Pass memrefs to host functions as one pointer."),
                use_bare_pointers_for_kernels =
                    flag("use-bare-pointers-for-kernels", false, "Pass memrefs to kernels as one pointer.")
            ],
            {
                let options = PatternOptions {
                    bare_pointers: use_bare_pointers_for_host,
                    bare_kernel_pointers: use_bare_pointers_for_kernels,
                    kernel_argument_sizes: intersperse_sizes_for_kernels,
                    synchronous_runtime_ops: lower_synchronous_ops,
                    ..PatternOptions::default()
                };
                runtime::run(cx.ir, cx.op, options)
            }
        ),
    )
    .on("builtin.module"),
];

crate::spec::cases::choice!(MappingPolicy OutermostFirst "outermost-first", InnermostFirst "innermost-first");

fn data_layout(cx: &PassContext, text: &str) -> Result<Option<Attr>> {
    if text.is_empty() {
        return Ok(None);
    }
    let mut parser = Parser::new(text.as_bytes(), 0, cx.ir.settings);
    let reason = match parser.attr() {
        Ok(layout) if layout.has_trait("data_layout") && parser.at(Token::End) => return Ok(Some(layout)),
        Ok(_) => "expected one #dlti.dl_spec".into(),
        Err(error) => error.message.clone(),
    };
    Err(cx.ir.op(cx.op).plain_error(format!("invalid data-layout-str '{text}': {reason}")))
}
