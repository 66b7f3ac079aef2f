//! The pipelines that take a program at any level to `gpu.binary` and the llvm dialect.
//!
//! Each is [`prepare`], the vendor's conversion and target, and [`finish`].

use super::attach_target::{check_abi, check_opt_level};
use super::module_to_binary::check_format;
use super::{Options, PassContext, PassOption, Pipeline};
use crate::conversion::gpu::portable::{self, Subgroup};
use crate::ir::{Op, Result, joined};
use crate::spec::ops::{builtin, gpu};
use crate::target::chips::{Chip, Family, Resolved, feature_list};

pub const INDEX_BITS: PassOption = PassOption::int("index-bitwidth", 64, "The width of index on the device.");
pub const OPT_LEVEL: PassOption =
    PassOption::int("opt-level", 2, "The optimization level, from 0 to 3.").checked(check_opt_level);
pub const HOST_BARE: PassOption =
    PassOption::flag("host-bare-ptr-calling-convention", false, "Host functions take memrefs as single pointers.");
pub const KERNEL_BARE: PassOption =
    PassOption::flag("kernel-bare-ptr-calling-convention", false, "Kernels take memrefs as single pointers.");

pub const ROCDL_OPTIONS: &[PassOption] = &[
    PassOption::text("chip", "gfx900", "The chip, or a target ID.").checked(|chip| check_chip(chip, Family::Amdgcn)),
    PassOption::text("triple", "amdgcn-amd-amdhsa", "The target triple."),
    PassOption::text("features", "", "LLVM's features, separated by commas."),
    PassOption::text("abi", "", "The code object's ABI, as for rocdl-attach-target.").checked(check_abi),
    PassOption::flag("wave64", false, "If given, chooses between waves of 64 and of 32 on a chip that has both."),
    PassOption::text("rocdl-cmd-options", "", "Options for LLVM."),
    PassOption::text("binary-format", "fatbin", "What to make: llvm, isa or bin.").checked(check_format),
    OPT_LEVEL,
    INDEX_BITS,
    HOST_BARE,
    KERNEL_BARE,
];

pub fn rocdl(options: &Options, pipeline: &mut Pipeline) -> Result<(), String> {
    let (chip, mut features) = (options.text("chip"), options.text("features").to_owned());
    if let Some(is_wide) =
        options.given_flag("wave64").filter(|_| Chip::named(chip).is_some_and(|chip| chip.wave_sizes.len() > 1))
    {
        features =
            joined(feature_list(&features).chain([if is_wide { "+wavefrontsize64" } else { "+wavefrontsize32" }]), ",");
    }
    let features = features.as_str();
    prepare(pipeline, chip, features)?;
    let (index_bits, is_bare) = (options.int(INDEX_BITS.name).to_string(), options.flag(KERNEL_BARE.name).to_string());
    let conversion = [
        ("chipset", chip),
        ("runtime", "HIP"),
        ("index-bitwidth", &index_bits),
        ("use-bare-ptr-memref-call-conv", &is_bare),
    ];
    pipeline.add("convert-gpu-to-rocdl", &conversion)?;
    let level = options.int(OPT_LEVEL.name).to_string();
    let target = [
        ("chip", chip),
        ("triple", options.text("triple")),
        ("features", features),
        ("abi", options.text("abi")),
        ("O", &level),
    ];
    // On a chip with one size, the flag is checked against that.
    let wave = options.given_flag("wave64").map(|is_wide| ("wave64", if is_wide { "true" } else { "false" }));
    pipeline.add("rocdl-attach-target", &[&target[..], wave.as_slice()].concat())?;
    finish(pipeline, options, &[("format", options.text("binary-format")), ("opts", options.text("rocdl-cmd-options"))])
}

pub const NVVM_OPTIONS: &[PassOption] = &[
    PassOption::text("cubin-chip", "sm_50", "The chip.").checked(|chip| check_chip(chip, Family::Nvptx)),
    PassOption::text("cubin-triple", "nvptx64-nvidia-cuda", "The target triple."),
    PassOption::text(
        "cubin-features",
        "",
        "LLVM's features. Without a `+ptx`, the oldest version that suits is taken.",
    ),
    PassOption::text("cubin-format", "fatbin", "What to make: llvm, isa, bin or fatbin.").checked(check_format),
    PassOption::text("ptxas-cmd-options", "", "Arguments for ptxas."),
    PassOption::flag("allow-pattern-rollback", true, "Accepted; a pattern that fails is always taken back."),
    OPT_LEVEL,
    INDEX_BITS,
    HOST_BARE,
    KERNEL_BARE,
];

pub fn nvvm(options: &Options, pipeline: &mut Pipeline) -> Result<(), String> {
    let [chip, triple, features] = ["cubin-chip", "cubin-triple", "cubin-features"].map(|name| options.text(name));
    // Before outlining, so that no kernel has a parameter of an nvgpu type.
    pipeline.add("convert-nvgpu-to-nvvm", &[])?;
    prepare(pipeline, chip, features)?;
    let (index_bits, is_bare) = (options.int(INDEX_BITS.name).to_string(), options.flag(KERNEL_BARE.name).to_string());
    pipeline
        .add("convert-gpu-to-nvvm", &[("index-bitwidth", &index_bits), ("use-bare-ptr-memref-call-conv", &is_bare)])?;
    let (level, ptxas) = (options.int(OPT_LEVEL.name).to_string(), options.text("ptxas-cmd-options"));
    let target =
        [("chip", chip), ("triple", triple), ("features", features), ("O", &level), ("ptxas-cmd-options", ptxas)];
    pipeline.add("nvvm-attach-target", &target)?;
    pipeline.add("convert-nvvm-to-llvm", &[])?;
    finish(pipeline, options, &[("format", options.text("cubin-format"))])
}

fn check_chip(chip: &str, family: Family) -> Result<(), String> {
    match Resolved::new(chip, "").map_err(|fault| fault.to_string())?.chip.family {
        own if own == family => Ok(()),
        Family::R600 => Err(format!("'{chip}' is of the r600 family, which has no code objects")),
        _ => Err(format!("'{chip}' is no {} chip", family.vendor())),
    }
}

pub const OUTLINING: [&str; 2] = ["gpu-offload-parallel-loops", "gpu-kernel-outlining"];

/// Outlines the kernels, and leaves only ops that a conversion to the llvm dialect takes.
fn prepare(pipeline: &mut Pipeline, chip: &str, features: &str) -> Result<(), String> {
    OUTLINING.iter().try_for_each(|pass| pipeline.add(pass, &[]))?;
    pipeline.add("gpu-expand-portable-ops", &[("chip", chip), ("features", features)])?;
    pipeline.add("expand-small-floats", &[])?;
    pipeline.add("convert-vector-to-scf", &[("full-unroll", "true")])?;
    ["break-down-vector-ops", "expand-strided-metadata", "lower-affine", "convert-scf-to-cf"]
        .iter()
        .try_for_each(|pass| pipeline.add(pass, &[]))
}

/// Lowers the host and compiles. `binary` holds the options of `gpu-module-to-binary`.
fn finish(pipeline: &mut Pipeline, options: &Options, binary: &[(&str, &str)]) -> Result<(), String> {
    let [host, kernels] = [HOST_BARE, KERNEL_BARE].map(|option| options.flag(option.name).to_string());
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

pub fn expand_portable_ops(cx: &mut PassContext) -> Result {
    let subgroup = subgroup_of(cx.options.text("chip"), cx.options.text("features"));
    portable::expand(cx.ir, cx.op, subgroup.map_err(|message| cx.ir.op(cx.op).plain_error(message))?)
}

fn subgroup_of(chip: &str, features: &str) -> Result<Subgroup, String> {
    let target = Resolved::new(chip, features).map_err(|fault| fault.to_string())?;
    // A chip with both sizes runs a wave of 64 as two halves, and permutes only within each.
    let (size, shuffle_width) = (target.wave_size.into(), target.chip.wave_sizes[0].into());
    Ok(Subgroup {
        is_amd: target.chip.family != Family::Nvptx,
        size,
        shuffle_width,
        fp8_chipset: target.has("fp8-conversion-insts").then(|| target.chip.chipset()),
    })
}

/// A cast that is left is the mark of some other op that is, so that op is reported first.
pub fn verify_lowered(cx: &mut PassContext) -> Result {
    let is_lowered = |op: &Op| {
        matches!(op.dialect(), "llvm" | "rocdl" | "nvvm")
            || matches!(op.kind(), builtin::MODULE | gpu::MODULE | gpu::BINARY)
            || op.is(gpu::LAUNCH_FUNC) && op.results().is_empty()
    };
    let left = cx.ir.op(cx.op).preorder().filter(|op| !is_lowered(op));
    let first = left.min_by_key(|op| op.is(builtin::UNREALIZED_CONVERSION_CAST));
    first.map_or(Ok(()), |op| Err(op.error("has no lowering to the llvm dialect in this form")))
}
