//! Pipelines that go by one name.

use crate::passes::{Pass, one_step};

pub static PASSES: &[Pass] = &[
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
