//! Pipelines that go by one name.

use super::buffers::AFTER_OWNERSHIP;
use crate::passes::options::with_options;
use crate::passes::{Pass, one_step};

const TO_BUFFERS: [&str; 7] = [
    "gpuir-decompose-linalg",
    "convert-elementwise-to-linalg",
    "convert-tensor-to-linalg",
    "linalg-generalize-named-ops",
    "linalg-fuse-elementwise-ops",
    "cse",
    "gpuir-bufferize-and-free",
];
const TO_LAUNCHES: [&str; 6] = [
    "convert-bufferization-to-memref",
    "gpu-offload-linalg",
    "convert-linalg-to-loops",
    "canonicalize",
    "cse",
    // Those two have moved the kernels' constants out.
    "gpu-launch-sink-index-computations",
];

pub static PASSES: &[Pass] = &[
    Pass::pipeline(
        "gpu-tensors-to-launches-pipeline",
        "Fuses and bufferizes ops on tensors, and turns linalg ops into launches. MLIR lacks this pipeline.",
        with_options!(cx, [], {
            TO_BUFFERS
                .iter()
                .chain(&AFTER_OWNERSHIP)
                .chain(&TO_LAUNCHES)
                .try_for_each(|pass| cx.pipeline.add(pass, &[]))
        }),
    ),
    Pass::pipeline(
        "gpu-lower-to-nvvm-pipeline",
        "Lowers a program and compiles it for an NVIDIA chip.",
        one_step::NVVM,
    ),
    Pass::pipeline(
        "gpu-lower-to-rocdl-pipeline",
        "Lowers a program and compiles it for an AMD chip. MLIR lacks this pipeline.",
        one_step::ROCDL,
    ),
];
