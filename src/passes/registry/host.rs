//! Passes on the code that launches kernels.

use crate::conversion::llvm::PatternOptions;
use crate::conversion::runtime;
use crate::ir::{Attr, Result};
use crate::passes::{Pass, PassContext, PassOption};
use crate::syntax::{Parser, Token};
use crate::transforms::host;

pub static PASSES: &[Pass] = &[
    Pass::new(
        "gpu-map-parallel-loops",
        "GpuMapParallelLoopsPass",
        "Assigns parallel loops to blocks and threads.",
        |cx| {
            host::map_loops::run(cx.ir, cx.op, cx.options.text("mapping-policy") == "innermost-first");
            Ok(())
        },
    )
    .on("func.func")
    .with(&[PassOption::choice(
        "mapping-policy",
        &["outermost-first", "innermost-first"],
        "Which dimension becomes x.",
    )]),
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
        "gpu-launch-sink-index-computations",
        "GpuLaunchSinkIndexComputationsPass",
        "Repeats constants and other cheap values inside each launch.",
        |cx| {
            host::sink::run(cx.ir, cx.op);
            Ok(())
        },
    ),
    Pass::new("gpu-kernel-outlining", "GpuKernelOutliningPass", "Moves each launch's body into a kernel.", |cx| {
        let layout = data_layout(cx)?;
        host::outline::run(cx.ir, cx.op, layout)
    })
    .on("builtin.module")
    .with(&[PassOption::text("data-layout-str", "", "A #dlti.dl_spec for each module that gets a kernel.")]),
    Pass::new("gpu-async-region", "GpuAsyncRegionPass", "Queues the host's GPU ops behind tokens.", |cx| {
        host::async_region::run(cx.ir, cx.op)
    })
    .on("func.func"),
    Pass::new(
        "gpu-to-llvm",
        "GpuToLLVMConversionPass",
        "Lowers host code to the llvm dialect and runtime calls.",
        |cx| {
            let options = PatternOptions {
                bare_pointers: cx.options.flag("use-bare-pointers-for-host"),
                bare_kernel_pointers: cx.options.flag("use-bare-pointers-for-kernels"),
                kernel_argument_sizes: cx.options.flag("intersperse-sizes-for-kernels"),
                synchronous_runtime_ops: cx.options.flag("lower-synchronous-ops"),
                ..PatternOptions::default()
            };
            runtime::run(cx.ir, cx.op, options)
        },
    )
    .on("builtin.module")
    .with(&[
        PassOption::flag(
            "intersperse-sizes-for-kernels",
            false,
            "Follow each memref of a launch with its size in bytes.",
        ),
        PassOption::flag("lower-synchronous-ops", false, "Also lower allocations and copies that have no tokens."),
        PassOption::flag("use-bare-pointers-for-host", false, "Pass memrefs to host functions as one pointer."),
        PassOption::flag("use-bare-pointers-for-kernels", false, "Pass memrefs to kernels as one pointer."),
    ]),
];

fn data_layout(cx: &PassContext) -> Result<Option<Attr>> {
    let text = cx.options.text("data-layout-str");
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
