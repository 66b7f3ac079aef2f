//! Runs `gpuir-opt`'s pipeline with what finds a guilty pass: reproducers and `--verify-results`.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, value_parser};

use super::flags::{self, Flags, rare, switch, with_value};
use super::{Outcome, Stop, comparing, files};
use crate::ir::{Diagnostic, Ir, OpId};
use crate::passes::reproducer::Reproducer;
use crate::passes::results::ResultCheck;
use crate::passes::{Manager, Observer, Pipeline};

const ON_FAILURE: &str = "mlir-pass-pipeline-crash-reproducer";
const LOCAL: &str = "mlir-pass-pipeline-local-reproducer";
const ALWAYS: &str = "mlir-generate-reproducer";

pub fn arguments() -> impl Iterator<Item = Arg> {
    let file = |name, help| with_value(name, "FILE", help).value_parser(value_parser!(PathBuf));
    let own = [
        switch("verify-results", "Run the program after each pass, and fail at the first that changes a result"),
        file(ON_FAILURE, "If a pass fails, write the input and the pipeline to this file"),
        rare(switch(LOCAL, "Write only the failing pass, and the IR before it")),
        rare(file(ALWAYS, "Write the input and the pipeline to this file in any case")),
        switch("run-reproducer", "First run the pipeline that the input holds"),
    ];
    own.into_iter().chain(comparing::flags().map(rare))
}

pub trait Witness: Observer {
    /// The pass that has failed and its op, as MLIR names them.
    fn failure(&self) -> Option<&str>;
}

pub fn wants_failure(flags: &ArgMatches) -> bool {
    flags.value::<PathBuf>(ON_FAILURE).is_some()
}

/// Whether it succeeded.
pub fn run(
    flags: &ArgMatches,
    manager: Manager,
    pipeline: &Pipeline,
    (ir, root): (&mut Ir, &mut OpId),
    witness: &mut impl Witness,
) -> Outcome<bool> {
    let write = |path: &PathBuf, pipeline: &Pipeline, (ir, root): (Ir, OpId)| {
        let reproducer = Reproducer::new(pipeline, flags.is_on("mlir-disable-threading"), manager.verify_each);
        files::replace_file(path, reproducer.print(ir, root, flags::print_options(flags)).as_bytes())
            .map_err(|why| Stop::Error(format!("cannot write '{}': {}", path.display(), files::explain(&why))))
    };
    if let Some(path) = flags.value(ALWAYS) {
        write(path, pipeline, (ir.fork(), *root))?;
    }
    let (path, is_local) = (flags.value::<PathBuf>(ON_FAILURE), flags.is_on(LOCAL));
    let check =
        flags.is_on("verify-results").then(|| ResultCheck::new(ir.op(*root), pipeline, comparing::options(flags)));
    let Ok(mut check) = check.transpose().map_err(|error| witness.report(ir, error)) else { return Ok(false) };
    // The simulator relies on verified IR.
    let manager = Manager { verify_each: manager.verify_each || check.is_some() };
    let singles = (check.is_some() || is_local).then(|| pipeline.singles());
    let mut start = None;
    for stage in singles.as_deref().unwrap_or(std::slice::from_ref(pipeline)) {
        if path.is_some() && (is_local || start.is_none()) {
            start = Some((ir.fork(), *root));
        }
        check.iter_mut().for_each(|check| check.before_pass(stage, ir.op(*root)));
        let succeeded = manager.run(stage, ir, root, witness)
            && check.as_mut().is_none_or(|check| {
                let outcome = check.after_pass(stage, ir.op(*root));
                let holds = outcome.is_ok();
                outcome.unwrap_or_else(Some).into_iter().for_each(|found| witness.report(ir, found));
                holds
            });
        if succeeded {
            continue;
        }
        if let Some((path, start)) = path.zip(start) {
            let loc = start.0.op(start.1).loc();
            write(path, if is_local { stage } else { pipeline }, start)?;
            let culprit = witness.failure().unwrap_or_default();
            let culprit = if is_local { culprit.into() } else { format!("[{culprit}]") };
            let note =
                format!("Pipeline failed while executing {culprit}: reproducer generated at `{}`", path.display());
            let error = Diagnostic::error(loc, "Failures have been detected while processing an MLIR pass pipeline");
            witness.report(ir, error.with_note(loc, note));
        }
        return Ok(false);
    }
    Ok(true)
}
