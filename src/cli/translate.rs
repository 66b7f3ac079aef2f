//! `gpuir-translate`: turns the llvm, rocdl and nvvm dialects into LLVM IR.

use clap::{Arg, Command};

use super::flags::{self, Flags, rare, switch};
use super::session::Session;
use super::{Outcome, Stop, arguments};
use crate::ir::Diagnostic;
use crate::ir::Severity;
use crate::target::llvm_ir;

fn to_llvm_ir() -> Arg {
    switch("mlir-to-llvmir", "Translate the llvm, rocdl and nvvm dialects to LLVM IR")
}

fn command() -> Command {
    flags::command("gpuir-translate", "Translates MLIR to LLVM IR, as mlir-translate does.")
        .override_usage("gpuir-translate --mlir-to-llvmir [FILE] [FLAGS]")
        .next_help_heading("Translation")
        .args([to_llvm_ir(), rare(switch("error-diagnostics-only", "Leave out warnings and remarks"))])
}

pub fn run() -> Outcome {
    let flags = arguments::read(Some(flags::common_command(to_llvm_ir())), command, &[])?.matches;
    if !flags.is_on("mlir-to-llvmir") {
        return Err(Stop::Error(
            "no translation was asked for\nnote: gpuir-translate has one, --mlir-to-llvmir".into(),
        ));
    }
    let mut session = Session::open(&flags)?;
    if flags.is_on("error-diagnostics-only") {
        session.reporter.hidden = &[Severity::Warning, Severity::Remark];
    }
    session.run("", |session, ir, root| {
        let translated = session.timing.measure("Translate", || llvm_ir::translate(ir, root));
        Ok(session.ok(ir, translated).map(|translated| {
            let warnings = translated.warnings.into_iter().reduce(Diagnostic::then);
            warnings.into_iter().for_each(|warnings| session.reporter.report(ir, warnings));
            vec![translated.text.into_bytes()]
        }))
    })
}
