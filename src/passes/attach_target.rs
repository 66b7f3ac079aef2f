//! `rocdl-attach-target` and `nvvm-attach-target`.

use regex::bytes::Regex;

use super::module_to_binary::arguments;
use super::{Options, PassContext, PassOption};
use crate::dialects::nvvm::target::NvvmTarget;
use crate::dialects::rocdl::target::RocdlTarget;
use crate::dialects::target::{Target, TargetError};
use crate::ir::{Attr, Result};
use crate::spec::ops;
use crate::target::chips::Chip;

const MODULE: PassOption = PassOption::text("module", "", "A regular expression: only modules whose names it matches.")
    .checked(|pattern| filter(pattern).map(drop));
const OPT_LEVEL: PassOption =
    PassOption::unsigned("O", 2, "The optimization level, from 0 to 3.").checked(check_opt_level);
const FEATURES: PassOption = PassOption::text("features", "", "LLVM's features, separated by commas.");
const LINK: PassOption = PassOption::list("l", "Bitcode files to link.");

pub const ROCDL_OPTIONS: &[PassOption] = &[
    MODULE,
    PassOption::text("triple", "amdgcn-amd-amdhsa", "The target triple."),
    PassOption::text("chip", "gfx900", "The chip, or a target ID."),
    FEATURES,
    PassOption::text(
        "abi",
        "",
        "The code object's ABI: 400, the default, or 500. With --compat=mlir-22, 600 is the default.",
    )
    .checked(check_abi),
    OPT_LEVEL,
    PassOption::flag("wave64", true, "If given, true asks for waves of 64 and false for waves of 32."),
    PassOption::flag("fast", false, "Allows all of the relaxations below."),
    PassOption::flag("daz", false, "Lets the device libraries treat denormals as zero."),
    PassOption::flag("finite-only", false, "Lets the device libraries assume finite values."),
    PassOption::flag("unsafe-math", false, "Lets the device libraries trade accuracy for speed."),
    PassOption::flag("correct-sqrt", true, "False lets the device libraries round square roots inexactly."),
    LINK,
];

pub const NVVM_OPTIONS: &[PassOption] = &[
    MODULE,
    PassOption::text("triple", "nvptx64-nvidia-cuda", "The target triple."),
    PassOption::text("chip", "sm_50", "The chip."),
    FEATURES,
    OPT_LEVEL,
    PassOption::flag("fast", false, "Allows approximate division and roots, contraction, and all that ftz does."),
    PassOption::flag("ftz", false, "Flushes denormal f32 values to zero."),
    LINK,
    PassOption::text("ptxas-cmd-options", "", "Arguments for ptxas.").checked(|text| arguments(text).map(drop)),
];

/// An option, the value at which it sets a flag, and that flag.
type FlagRule = (&'static str, bool, &'static str);

const ROCDL_FLAGS: [FlagRule; 6] = [
    ("wave64", false, "no_wave64"),
    ("fast", true, "fast"),
    ("daz", true, "daz"),
    ("finite-only", true, "finite_only"),
    ("unsafe-math", true, "unsafe_math"),
    ("correct-sqrt", false, "unsafe_sqrt"),
];
const NVVM_FLAGS: [FlagRule; 2] = [("fast", true, "fast"), ("ftz", true, "ftz")];

/// Text that is no number has been refused before this.
pub fn check_opt_level(level: &str) -> Result<(), String> {
    let checked = level.parse().map_or(Ok(()), |level| RocdlTarget::default().with_opt_level(level).map(drop));
    checked.map_err(|error| error.to_string())
}

/// Whether 600 is allowed is known only when the pass runs.
pub fn check_abi(abi: &str) -> Result<(), String> {
    match RocdlTarget::default().with_abi(abi) {
        Err(error @ TargetError::Abi) if !abi.is_empty() => Err(error.to_string()),
        _ => Ok(()),
    }
}

pub fn rocdl(cx: &mut PassContext) -> Result {
    let compat = cx.ir.settings.compat;
    let mut target = configure(RocdlTarget::default_under(compat), cx.options, &ROCDL_FLAGS);
    if let Some(abi) = Some(cx.options.text("abi")).filter(|abi| !abi.is_empty()) {
        target = target.and_then(|target| target.with_abi_under(abi, compat));
    }
    // Where 64 is the chip's default, the flag would only make the text differ from MLIR's.
    let needs_flag = Chip::named(cx.options.text("chip")).is_some_and(|chip| chip.wave_sizes[0] != 64);
    if needs_flag && cx.options.given_flag("wave64") == Some(true) {
        target = target.map(|target| target.with_flag("wave64"));
    }
    attach(cx, target.map(|target| target.to_attr(compat)))
}

pub fn nvvm(cx: &mut PassContext) -> Result {
    let ptxas_options = arguments(cx.options.text("ptxas-cmd-options")).unwrap_or_default();
    let target = ptxas_options.iter().fold(NvvmTarget::default(), |target, option| target.with_ptxas_option(option));
    let target = configure(target, cx.options, &NVVM_FLAGS);
    attach(cx, target.map(|target| target.to_attr()))
}

fn configure<V>(target: Target<V>, options: &Options, flags: &[FlagRule]) -> Result<Target<V>, TargetError> {
    let target = target.with_opt_level(options.int("O"))?.with_triple(options.text("triple"))?;
    let target = target.with_chip(options.text("chip"))?.with_features(options.text("features"));
    let set = flags.iter().filter(|&&(option, value, _)| options.flag(option) == value);
    let target = set.fold(target, |target, (_, _, flag)| target.with_flag(flag));
    Ok(options.list("l").iter().fold(target, |target, file| target.with_link_file(file)))
}

fn filter(pattern: &str) -> Result<Regex, String> {
    let reason = |error: regex::Error| error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
    Regex::new(pattern).map_err(|error| format!("'{pattern}' is not a valid regex: {}", reason(error)))
}

fn attach(cx: &mut PassContext, target: Result<Attr, TargetError>) -> Result {
    let parent = cx.ir.op(cx.op);
    let target = target.map_err(|error| parent.plain_error(error.to_string()))?;
    let filter = filter(cx.options.text("module")).map_err(|message| parent.plain_error(message))?;
    let modules = parent.children().filter(|op| op.is(ops::gpu::MODULE));
    let chosen = modules.filter(|module| module.symbol_name().is_some_and(|name| filter.is_match(name.bytes())));
    for module in chosen.map(|module| module.id).collect::<Vec<_>>() {
        let mut targets = [cx.ir.op(module).array("targets"), &[target]].concat();
        targets.dedup();
        cx.ir.set_attr(module, "targets", Attr::array(&targets));
    }
    Ok(())
}
