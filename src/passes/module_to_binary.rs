//! `gpu-module-to-binary`: reads its options and compiles.

use super::{PassContext, PassOption};
use crate::ir::{Diagnostic, Result};
use crate::lint;
use crate::spec::attrs;
use crate::target::binary;
use crate::target::serialize::{ObjectFormat, SerializeOptions};

pub const OPTIONS: &[PassOption] = &[
    PassOption::text("format", "fatbin", "What to make: llvm, isa, bin or fatbin.").checked(check_format),
    PassOption::text("toolkit", "", "The only ROCm or CUDA folder in which to look for libraries and tools."),
    PassOption::list("l", "Bitcode files to link."),
    PassOption::text("opts", "", "Arguments for ptxas or, if there is no NVIDIA target, options for LLVM.")
        .checked(|text| arguments(text).map(drop)),
    PassOption::text("section", "", "The section of the host program that is to hold the object."),
];

pub fn check_format(text: &str) -> Result<(), String> {
    format(text).map(drop)
}

fn format(text: &str) -> Result<ObjectFormat, String> {
    ObjectFormat::from_option(text)
        .ok_or_else(|| format!("Invalid format specified: {text}. It must be llvm, isa, bin or fatbin."))
}

/// Splits as a shell does.
pub fn arguments(text: &str) -> Result<Vec<String>, String> {
    shlex::split(text).ok_or_else(|| format!("a quote is not closed in: {text}"))
}

pub fn run(cx: &mut PassContext) -> Result {
    let given = |name| Some(cx.options.text(name)).filter(|text| !text.is_empty());
    let error = |message| cx.ir.op(cx.op).plain_error(message);
    let targets = || cx.ir.op(cx.op).children().flat_map(|module| module.array("targets"));
    let has_ptxas = targets().any(|target| target.is(attrs::nvvm::TARGET));
    let opts = arguments(cx.options.text("opts")).map_err(error)?;
    let (tool_arguments, llvm_options) = if has_ptxas { (opts, Vec::new()) } else { (Vec::new(), opts) };
    let options = SerializeOptions {
        format: format(cx.options.text("format")).map_err(error)?,
        toolkit: given("toolkit").map(Into::into),
        link_files: cx.options.list("l").to_vec(),
        tool_arguments,
        llvm_options,
        reports_spills: false,
        section: given("section").map(Into::into),
    };
    Diagnostic::sort_out(lint::check_program(cx.ir.op(cx.op)), &mut cx.diagnostics)?;
    binary::compile_modules(cx.ir, cx.op, &options, lint::check_target, &mut cx.diagnostics)
}
