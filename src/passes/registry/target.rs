//! Passes that attach targets and compile for them.

use crate::passes::{Pass, annotate_target, attach_target, module_to_binary, one_step};

pub static PASSES: &[Pass] = &[
    Pass::new(
        "rocdl-attach-target",
        "GpuROCDLAttachTarget",
        "Adds an AMD target to GPU modules.",
        attach_target::rocdl,
    )
    .keeping_bodies()
    .with(attach_target::ROCDL_OPTIONS),
    Pass::new(
        "nvvm-attach-target",
        "GpuNVVMAttachTarget",
        "Adds an NVIDIA target to GPU modules.",
        attach_target::nvvm,
    )
    .keeping_bodies()
    .with(attach_target::NVVM_OPTIONS),
    Pass::new(
        "annotate-target",
        "AnnotateTargetPass",
        "Records a chip and its features as omp.target_cpu and omp.target_cpu_features. MLIR lacks this pass.",
        annotate_target::run,
    )
    .on("builtin.module")
    .with(annotate_target::OPTIONS),
    Pass::new(
        "verify-lowered",
        "VerifyLoweredPass",
        "Fails at an op that cannot become LLVM IR. MLIR lacks this pass.",
        one_step::verify_lowered,
    ),
    Pass::new(
        "gpu-module-to-binary",
        "GpuModuleToBinaryPass",
        "Compiles GPU modules for their targets.",
        module_to_binary::run,
    )
    .with(module_to_binary::OPTIONS),
];
