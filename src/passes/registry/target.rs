//! Passes that attach targets and compile for them.

use crate::passes::{Pass, annotate_target, attach_target, module_to_binary, one_step};

pub static PASSES: &[Pass] = &[
    Pass::configured(
        "rocdl-attach-target",
        "GpuROCDLAttachTarget",
        "Adds an AMD target to GPU modules.",
        attach_target::ROCDL,
    )
    .keeping_bodies(),
    Pass::configured(
        "nvvm-attach-target",
        "GpuNVVMAttachTarget",
        "Adds an NVIDIA target to GPU modules.",
        attach_target::NVVM,
    )
    .keeping_bodies(),
    Pass::configured(
        "annotate-target",
        "AnnotateTargetPass",
        "Records a chip and its features as omp.target_cpu and omp.target_cpu_features. MLIR lacks this pass.",
        annotate_target::PASS,
    )
    .on("builtin.module"),
    Pass::new(
        "verify-lowered",
        "VerifyLoweredPass",
        "Fails at an op that cannot become LLVM IR. MLIR lacks this pass.",
        one_step::verify_lowered,
    ),
    Pass::configured(
        "gpu-module-to-binary",
        "GpuModuleToBinaryPass",
        "Compiles GPU modules for their targets.",
        module_to_binary::PASS,
    ),
];
