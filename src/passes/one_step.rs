//! The pipelines that take a program at any level to `gpu.binary` and the llvm dialect.
//!
//! Each is [`prepare`], the vendor's conversion and target, and [`finish`].

use super::attach_target::{check_abi, check_opt_level};
use super::module_to_binary::check_format;
use super::pass::{Configured, Expand};
use super::{PassContext, Pipeline};
use crate::conversion::gpu::portable;
use crate::conversion::leftover;
use crate::ir::{Op, Result, joined};
use crate::passes::options::{Typed, flag, int, optional_flag, text, with_options};
use crate::spec::ops::{builtin, gpu};
use crate::spec::prelude::*;
use crate::target::amd::AMDGCN;
use crate::target::backend_for_chip;
use crate::target::chips::{Chip, Family, Resolved, feature_list};
use crate::target::nvidia::NVPTX;

pub const INDEX_BITS: Typed<i64> = int("index-bitwidth", 64, "The width of index on the device.");
pub const OPT_LEVEL: Typed<i64> = int("opt-level", 2, "The optimization level, from 0 to 3.").checked(check_opt_level);
pub const HOST_BARE: Typed<bool> =
    flag("host-bare-ptr-calling-convention", false, "Host functions take memrefs as single pointers.");
pub const KERNEL_BARE: Typed<bool> =
    flag("kernel-bare-ptr-calling-convention", false, "Kernels take memrefs as single pointers.");

pub const ROCDL: Configured<Expand> = with_options!(
    cx,
    [
        chip = text("chip", "gfx900", "The chip, or a target ID.").checked(|chip| check_chip(chip, &AMDGCN)),
        triple = text("triple", "amdgcn-amd-amdhsa", "The target triple."),
        features = text("features", "", "LLVM's features, separated by commas."),
        abi = text("abi", "", "The code object's ABI, as for rocdl-attach-target.").checked(check_abi),
        wave64 =
            optional_flag("wave64", false, "If given, chooses between waves of 64 and of 32 on a chip that has both."),
        rocdl_cmd_options = text("rocdl-cmd-options", "", "Options for LLVM."),
        binary_format = text("binary-format", "fatbin", "What to make: llvm, isa or bin.").checked(check_format),
        opt_level = OPT_LEVEL,
        index_bitwidth = INDEX_BITS,
        host_bare = HOST_BARE,
        kernel_bare = KERNEL_BARE
    ],
    {
        let has_both = Chip::named(&chip).is_some_and(|chip| chip.wave_sizes.len() > 1);
        let wave =
            wave64.filter(|_| has_both).map(|is_wide| if is_wide { "+wavefrontsize64" } else { "+wavefrontsize32" });
        let features = wave.map_or(features.clone(), |wave| joined(feature_list(&features).chain([wave]), ","));
        prepare(cx.pipeline, &chip, &features)?;
        let (index_bits, is_bare) = (index_bitwidth.to_string(), kernel_bare.to_string());
        let conversion = [
            ("chipset", &*chip),
            ("runtime", "HIP"),
            ("index-bitwidth", &index_bits),
            ("use-bare-ptr-memref-call-conv", &is_bare),
        ];
        cx.pipeline.add("convert-gpu-to-rocdl", &conversion)?;
        let level = opt_level.to_string();
        let target = [("chip", &*chip), ("triple", &triple), ("features", &features), ("abi", &abi), ("O", &level)];
        // On a chip with one size, the flag is checked against that.
        let wave = wave64.map(|is_wide| ("wave64", if is_wide { "true" } else { "false" }));
        cx.pipeline.add("rocdl-attach-target", &[&target[..], wave.as_slice()].concat())?;
        finish(cx.pipeline, [host_bare, kernel_bare], &[("format", &binary_format), ("opts", &rocdl_cmd_options)])
    }
);

pub const NVVM: Configured<Expand> = with_options!(
    cx,
    [
        cubin_chip = text("cubin-chip", "sm_50", "The chip.").checked(|chip| check_chip(chip, &NVPTX)),
        cubin_triple = text("cubin-triple", "nvptx64-nvidia-cuda", "The target triple."),
        cubin_features =
            text("cubin-features", "", "LLVM's features. Without a `+ptx`, the oldest version that suits is taken.",),
        cubin_format = text("cubin-format", "fatbin", "What to make: llvm, isa, bin or fatbin.").checked(check_format),
        ptxas_cmd_options = text("ptxas-cmd-options", "", "Arguments for ptxas."),
        _ = flag("allow-pattern-rollback", true, "Accepted; a pattern that fails is always taken back."),
        opt_level = OPT_LEVEL,
        index_bitwidth = INDEX_BITS,
        host_bare = HOST_BARE,
        kernel_bare = KERNEL_BARE
    ],
    {
        // Before outlining, so that no kernel has a parameter of an nvgpu type.
        cx.pipeline.add("convert-nvgpu-to-nvvm", &[])?;
        prepare(cx.pipeline, &cubin_chip, &cubin_features)?;
        let (index_bits, is_bare) = (index_bitwidth.to_string(), kernel_bare.to_string());
        let conversion = [("index-bitwidth", &*index_bits), ("use-bare-ptr-memref-call-conv", &is_bare)];
        cx.pipeline.add("convert-gpu-to-nvvm", &conversion)?;
        let level = opt_level.to_string();
        let target = [
            ("chip", &*cubin_chip),
            ("triple", &cubin_triple),
            ("features", &cubin_features),
            ("O", &level),
            ("ptxas-cmd-options", &ptxas_cmd_options),
        ];
        cx.pipeline.add("nvvm-attach-target", &target)?;
        cx.pipeline.add("convert-nvvm-to-llvm", &[])?;
        finish(cx.pipeline, [host_bare, kernel_bare], &[("format", &cubin_format)])
    }
);

fn check_chip(name: &str, family: &Family) -> Result<(), String> {
    let chip = Resolved::new(name, "").map_err(|fault| fault.to_string())?.chip;
    backend_for_chip(chip).map_err(|why| why.replace(chip.name, name))?;
    if chip.family == family { Ok(()) } else { Err(format!("'{name}' is no {} chip", family.vendor)) }
}

pub const OUTLINING: [&str; 3] = ["gpu-offload-parallel-loops", "gpu-kernel-outlining", "gpu-erase-moved-functions"];

/// Outlines the kernels, and leaves only ops that a conversion to the llvm dialect takes.
fn prepare(pipeline: &mut Pipeline, chip: &str, features: &str) -> Result<(), String> {
    OUTLINING.iter().try_for_each(|pass| pipeline.add(pass, &[]))?;
    pipeline.add("gpu-expand-portable-ops", &[("chip", chip), ("features", features)])?;
    pipeline.add("convert-complex-to-standard", &[])?;
    pipeline.add("expand-small-floats", &[])?;
    pipeline.add("lower-vector-masks-and-reductions", &[])?;
    pipeline.add("convert-vector-to-scf", &[("full-unroll", "true")])?;
    ["break-down-vector-ops", "expand-strided-metadata", "lower-affine", "convert-scf-to-cf"]
        .iter()
        .try_for_each(|pass| pipeline.add(pass, &[]))
}

/// Lowers the host and compiles. `binary` holds the options of `gpu-module-to-binary`.
fn finish(pipeline: &mut Pipeline, bare: [bool; 2], binary: &[(&str, &str)]) -> Result<(), String> {
    let [host, kernels] = bare.map(|is_bare| is_bare.to_string());
    pipeline.add(
        "gpu-to-llvm",
        &[
            ("use-bare-pointers-for-host", &host),
            ("use-bare-pointers-for-kernels", &kernels),
            ("lower-synchronous-ops", "true"),
        ],
    )?;
    pipeline.add("reconcile-unrealized-casts", &[])?;
    pipeline.add("verify-lowered", &[])?;
    pipeline.add("gpu-module-to-binary", binary)
}

pub fn expand_portable_ops(cx: &mut PassContext, chip: &str, features: &str) -> Result {
    let error = |message: String| cx.ir.op(cx.op).plain_error(message);
    let target = Resolved::new(chip, features).map_err(|fault| error(fault.to_string()))?;
    let subgroup = backend_for_chip(target.chip).map_err(error)?.subgroup(&target);
    portable::expand(cx.ir, cx.op, subgroup)
}

pub fn verify_lowered(cx: &mut PassContext) -> Result {
    let is_lowered = |op: &Op| {
        matches!(op.dialect(), "llvm" | "rocdl" | "nvvm")
            || matches!(op.kind(), builtin::MODULE | gpu::MODULE | gpu::BINARY)
            || op.is(gpu::LAUNCH_FUNC) && op.results().is_empty()
    };
    let root = cx.ir.op(cx.op);
    let left = root.preorder().find(|op| !is_lowered(op)).map(|op| leftover::culprit(op, root, |op| !is_lowered(op)));
    left.map_or(Ok(()), |op| Err(op.error("has no lowering to the llvm dialect in this form")))
}
