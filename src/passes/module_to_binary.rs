//! `gpu-module-to-binary`: reads its options and compiles.

use super::PassContext;
use super::pass::{Configured, Run};
use crate::ir::{Diagnostic, Result};
use crate::lint;
use crate::passes::options::{list, text, with_options};
use crate::spec::field;
use crate::spec::prelude::*;
use crate::target::backend_of_target;
use crate::target::binary;
use crate::target::serialize::{ObjectFormat, SerializeOptions};

pub const PASS: Configured<Run> = with_options!(
    cx,
    [
        format = text("format", "fatbin", "What to make: llvm, isa, bin or fatbin.").checked(check_format),
        toolkit = text("toolkit", "", "The only ROCm or CUDA folder in which to look for libraries and tools."),
        l = list("l", "Bitcode files to link."),
        opts = text("opts", "", "Arguments for ptxas or, if there is no NVIDIA target, options for LLVM.")
            .checked(|text| arguments(text).map(drop)),
        section = text("section", "", "The section of the host program that is to hold the object.")
    ],
    {
        let (op, given) = (cx.ir.op(cx.op), |text: String| (!text.is_empty()).then_some(text));
        let mut backends =
            op.children().flat_map(|module| module.array(field::targets)).filter_map(|&it| backend_of_target(it));
        let opts = arguments(&opts).map_err(|message| op.plain_error(message))?;
        let (tool_arguments, llvm_options) =
            if backends.any(|backend| backend.has_own_assembler()) { (opts, Vec::new()) } else { (Vec::new(), opts) };
        drop(backends);
        let options = SerializeOptions {
            cache: None,
            format: read_format(&format).map_err(|message| op.plain_error(message))?,
            toolkit: given(toolkit).map(Into::into),
            link_files: l,
            tool_arguments,
            llvm_options,
            section: given(section),
            ..SerializeOptions::default()
        };
        run(cx, &options)
    }
);

pub fn check_format(text: &str) -> Result<(), String> {
    read_format(text).map(drop)
}

fn read_format(text: &str) -> Result<ObjectFormat, String> {
    ObjectFormat::from_option(text)
        .ok_or_else(|| format!("Invalid format specified: {text}. It must be llvm, isa, bin or fatbin."))
}

/// Splits as a shell does.
pub fn arguments(text: &str) -> Result<Vec<String>, String> {
    shlex::split(text).ok_or_else(|| format!("a quote is not closed in: {text}"))
}

fn run(cx: &mut PassContext, options: &SerializeOptions) -> Result {
    Diagnostic::sort_out(lint::check_program(cx.ir.op(cx.op)), &mut cx.diagnostics)?;
    binary::compile_modules(cx.ir, cx.op, options, lint::check_target, &mut cx.diagnostics)
}
