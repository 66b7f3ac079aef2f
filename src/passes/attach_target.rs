//! `rocdl-attach-target` and `nvvm-attach-target`.

use regex::bytes::Regex;

use super::PassContext;
use super::module_to_binary::arguments;
use super::pass::{Configured, Run};
use crate::dialects::nvvm::target::NvvmTarget;
use crate::dialects::rocdl::target::RocdlTarget;
use crate::dialects::target::{Target, TargetError};
use crate::ir::{Attr, Result};
use crate::passes::options::{Typed, flag, list, optional_flag, text, unsigned, with_options};
use crate::spec::ops::gpu::Module;
use crate::spec::prelude::*;
use crate::spec::{field, ops};
use crate::target::chips::Chip;

const MODULE: Typed<String> = text("module", "", "A regular expression: only modules whose names it matches.")
    .checked(|pattern| filter(pattern).map(drop));
const OPT_LEVEL: Typed<i64> = unsigned("O", 2, "The optimization level, from 0 to 3.").checked(check_opt_level);
const FEATURES: Typed<String> = text("features", "", "LLVM's features, separated by commas.");
const LINK: Typed<Vec<String>> = list("l", "Bitcode files to link.");

pub const ROCDL: Configured<Run> = with_options!(
    cx,
    [
        module = MODULE,
        triple = text("triple", "amdgcn-amd-amdhsa", "The target triple."),
        chip = text("chip", "gfx900", "The chip, or a target ID."),
        features = FEATURES,
        abi = text(
            "abi",
            "",
            "The code object's ABI: 400, the default, or 500. With --compat=mlir-22, 600 is the default.",
        )
        .checked(check_abi),
        opt_level = OPT_LEVEL,
        wave64 = optional_flag("wave64", true, "If given, true asks for waves of 64 and false for waves of 32."),
        fast = flag("fast", false, "Allows all of the relaxations below."),
        daz = flag("daz", false, "Lets the device libraries treat denormals as zero."),
        finite_only = flag("finite-only", false, "Lets the device libraries assume finite values."),
        unsafe_math = flag("unsafe-math", false, "Lets the device libraries trade accuracy for speed."),
        correct_sqrt = flag("correct-sqrt", true, "False lets the device libraries round square roots inexactly."),
        link = LINK
    ],
    {
        // Where 64 is the chip's default, the flag would only make the text differ from MLIR's.
        let needs_flag = Chip::named(&chip).is_some_and(|chip| chip.wave_sizes[0] != 64);
        let flags = [
            (wave64 == Some(true) && needs_flag, "wave64"),
            (wave64 == Some(false), "no_wave64"),
            (fast, "fast"),
            (daz, "daz"),
            (finite_only, "finite_only"),
            (unsafe_math, "unsafe_math"),
            (!correct_sqrt, "unsafe_sqrt"),
        ];
        let (common, compat) = (Common { opt_level, triple, chip: &chip, features, link }, cx.ir.settings.compat);
        let mut target = common.set(RocdlTarget::default_under(compat), &flags);
        if !abi.is_empty() {
            target = target.and_then(|target| target.with_abi_under(&abi, compat));
        }
        attach(cx, &module, target.map(|target| target.to_attr(compat)))
    }
);

pub const NVVM: Configured<Run> = with_options!(
    cx,
    [
        module = MODULE,
        triple = text("triple", "nvptx64-nvidia-cuda", "The target triple."),
        chip = text("chip", "sm_50", "The chip."),
        features = FEATURES,
        opt_level = OPT_LEVEL,
        fast = flag("fast", false, "Allows approximate division and roots, contraction, and all that ftz does."),
        ftz = flag("ftz", false, "Flushes denormal f32 values to zero."),
        link = LINK,
        ptxas_cmd_options =
            text("ptxas-cmd-options", "", "Arguments for ptxas.").checked(|text| arguments(text).map(drop))
    ],
    {
        let options = arguments(&ptxas_cmd_options).unwrap_or_default();
        let target = options.iter().fold(NvvmTarget::default(), |target, option| target.with_ptxas_option(option));
        let target =
            Common { opt_level, triple, chip: &chip, features, link }.set(target, &[(fast, "fast"), (ftz, "ftz")]);
        attach(cx, &module, target.map(|target| target.to_attr()))
    }
);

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

/// What both passes set alike.
struct Common<'a> {
    opt_level: i64,
    triple: String,
    chip: &'a str,
    features: String,
    link: Vec<String>,
}

impl Common<'_> {
    fn set<V>(self, target: Target<V>, flags: &[(bool, &str)]) -> Result<Target<V>, TargetError> {
        let target = target.with_opt_level(self.opt_level)?.with_triple(&self.triple)?;
        let target = target.with_chip(self.chip)?.with_features(&self.features);
        let target =
            flags.iter().filter(|(is_set, _)| *is_set).fold(target, |target, (_, flag)| target.with_flag(flag));
        Ok(self.link.iter().fold(target, |target, file| target.with_link_file(file)))
    }
}

fn filter(pattern: &str) -> Result<Regex, String> {
    let reason = |error: regex::Error| error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
    Regex::new(pattern).map_err(|error| format!("'{pattern}' is not a valid regex: {}", reason(error)))
}

fn attach(cx: &mut PassContext, pattern: &str, target: Result<Attr, TargetError>) -> Result {
    let parent = cx.ir.op(cx.op);
    let target = target.map_err(|error| parent.plain_error(error.to_string()))?;
    let filter = filter(pattern).map_err(|message| parent.plain_error(message))?;
    let modules = parent.children().filter(|op| op.is(ops::gpu::MODULE));
    let chosen = modules.filter(|module| module.symbol_name().is_some_and(|name| filter.is_match(name.bytes())));
    for module in chosen.map(|module| module.id).collect::<Vec<_>>() {
        let mut targets = [Module(cx.ir.op(module)).targets(), &[target]].concat();
        targets.dedup();
        cx.ir.set_attr(module, field::targets, Attr::array(&targets));
    }
    Ok(())
}
