//! Passes that move allocations, and add and lower the ops that free them.

use crate::conversion::bufferization;
use crate::passes::Pass;
use crate::passes::options::{Typed, flag, with_options};
use crate::transforms::buffers::hoist::{self, Goal};
use crate::transforms::buffers::realloc;
use crate::transforms::deallocation::{of_tensors, ownership, simplify};

/// What follows the pass that adds `bufferization.dealloc`.
pub const AFTER_OWNERSHIP: [&str; 5] =
    ["canonicalize", "buffer-deallocation-simplification", "bufferization-lower-deallocations", "cse", "canonicalize"];

const DYNAMIC_OWNERSHIP: Typed<bool> = flag(
    "private-function-dynamic-ownership",
    false,
    "Private functions tell their callers which results to free, and so need not copy any.",
);

pub static PASSES: &[Pass] = &[
    Pass::new("buffer-hoisting", "BufferHoistingPass", "Moves allocations up to where all their uses start.", |cx| {
        hoist::run(cx.ir, cx.op, Goal::AboveUses);
        Ok(())
    })
    .on("func.func"),
    Pass::new("buffer-loop-hoisting", "BufferLoopHoistingPass", "Moves allocations out of sequential loops.", |cx| {
        hoist::run(cx.ir, cx.op, Goal::OutOfLoops);
        Ok(())
    })
    .on("func.func"),
    Pass::configured(
        "expand-realloc",
        "ExpandReallocPass",
        "Turns `memref.realloc` into an allocation and a copy, where the buffer grows.",
        with_options!(cx, [frees = flag("emit-deallocs", true, "Frees the old buffer.")], {
            realloc::run(cx.ir, cx.op, frees);
            Ok(())
        }),
    ),
    Pass::configured(
        "ownership-based-buffer-deallocation",
        "OwnershipBasedBufferDeallocationPass",
        "Ends each block with a `bufferization.dealloc` of the buffers that it owns.",
        with_options!(cx, [is_dynamic = DYNAMIC_OWNERSHIP], ownership::run(cx.ir, cx.op, is_dynamic)),
    ),
    Pass::new(
        "gpuir-bufferize-and-free",
        "GpuirBufferizeAndFree",
        "Bufferizes whole functions, and frees only the buffers that this makes. MLIR lacks this pass.",
        |cx| of_tensors::run(cx.ir, cx.op),
    )
    .on("builtin.module"),
    Pass::new(
        "buffer-deallocation-simplification",
        "BufferDeallocationSimplificationPass",
        "Spares `bufferization.dealloc` the run-time tests whose outcome is known.",
        |cx| simplify::run(cx.ir, cx.op),
    ),
    Pass::new(
        "bufferization-lower-deallocations",
        "LowerDeallocationsPass",
        "Turns `bufferization.dealloc` into tests of addresses and `memref.dealloc`.",
        |cx| bufferization::lower_deallocations(cx.ir, cx.op),
    ),
    Pass::new(
        "convert-bufferization-to-memref",
        "ConvertBufferizationToMemRefPass",
        "Lowers `bufferization.clone` and `bufferization.dealloc`.",
        |cx| bufferization::to_memref(cx.ir, cx.op),
    ),
    Pass::pipeline(
        "buffer-deallocation-pipeline",
        "Frees every heap buffer of a program that frees none.",
        with_options!(cx, [is_dynamic = DYNAMIC_OWNERSHIP], {
            cx.pipeline.add("expand-realloc", &[("emit-deallocs", "false")])?;
            cx.pipeline.add("canonicalize", &[])?;
            let ownership = [(DYNAMIC_OWNERSHIP.0.name, &*is_dynamic.to_string())];
            cx.pipeline.add("ownership-based-buffer-deallocation", &ownership)?;
            AFTER_OWNERSHIP.iter().try_for_each(|pass| cx.pipeline.add(pass, &[]))
        }),
    ),
];
