//! `gpuir-runner`: calls a function of a lowered program, as `mlir-runner` does.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{ArgAction, ArgMatches};

use super::flags::{self, Flags, switch, with_value};
use super::reporter::Style;
use super::{Outcome, Stop, arguments, execution, files, session};
use crate::bytecode::read_any;
use crate::dialects::llvm::types;
use crate::ir::{Diagnostic, Ir, Loc, Op, OpId, Result, Span, Type};
use crate::passes::build::Build;
use crate::passes::program::{Program, Start};
use crate::simulate::{self, Options};
use crate::spec::field;
use crate::spec::prelude::*;
use crate::target::host::Runner;
use crate::target::serialize::{ObjectFormat, SerializeOptions};
use crate::target::{BACKENDS, TargetChanges};
use crate::verify::verify;

/// Each result that an entry may have, with its C type and how it is printed.
const RESULTS: [(Type, [&str; 2]); 3] =
    [(Type::F32, ["float", "%e"]), (Type::I32, ["int", "%d"]), (Type::I64, ["long long", "%lld"])];

fn command() -> clap::Command {
    let levels = ["O0", "O1", "O2", "O3"].map(|level| switch(level, "Accepted; host code is always optimized"));
    flags::bare_command("gpuir-runner", "Runs a function of a lowered program, as mlir-runner does.")
        .after_help("With GPUIR_SIMULATE=1, here and for gpuir-opt, the program is simulated and needs no GPU.")
        .args([
            with_value("entry", "NAME", "The function to call").short('e').default_value("main"),
            with_value("entry-point-result", "TYPE", "What it returns; a value is printed")
                .value_parser(["f32", "i32", "i64", "void"])
                .default_value("f32"),
            with_value("shared-libs", "FILES", "Libraries to link; MLIR's own are built in, and need not exist")
                .value_delimiter(',')
                .action(ArgAction::Append),
            execution::max_steps_flag(),
            flags::color(),
        ])
        .args(levels)
        .args(flags::project())
}

pub fn run() -> Outcome {
    let flags = &arguments::read(None, command, &[])?.matches;
    let (settings, source) = (session::settings(flags)?, Arc::new(files::read_input(flags.get_one("input"))?));
    let show = |found: Diagnostic| found.into_list().iter().for_each(|it| Style::new(flags).show(it, &source));
    let fail = |error| {
        show(error);
        Stop::Failed
    };
    let (mut ir, entry) = (Ir::new(source.clone(), settings), flags.text("entry").unwrap_or_default());
    let root = read_any(&mut ir, Span::new(0, source.text().len()), true).map_err(fail)?;
    let stated = flags.text("entry-point-result").unwrap_or_default();
    let result = RESULTS.into_iter().find(|(ty, _)| ty.to_string() == stated);
    verify(ir.op(root))
        .and_then(|()| check_entry(simulate::entry(ir.op(root), entry)?, result.map(|it| it.0)))
        .map_err(fail)?;

    if execution::is_simulated()? {
        let options = Options {
            entry,
            arguments: Vec::new(),
            device: None,
            max_steps: execution::max_steps(flags),
            is_runner: true,
        };
        return match execution::simulate(ir.op(root), &options, None, None)?
            .map_err(|report| fail(report.diagnostic))?
        {
            0 => Ok(()),
            status => Err(Stop::Status(status)),
        };
    }
    let mut warnings = Vec::new();
    let program = build(ir, root, flags, result.map(|it| it.1), &mut warnings);
    warnings.into_iter().for_each(show);
    Err(execution::become_program(&program.map_err(fail)?, b"gpuir-runner", std::iter::empty()))
}

fn check_entry(entry: Op, result: Option<Type>) -> Result {
    let ty = entry.type_attr(field::function_type).unwrap_or(Type::NONE);
    let lowered = types::as_function(ty).map(|it| (it.params, Vec::from_iter(it.value())));
    match lowered.or(ty.as_function().map(|(inputs, results)| (inputs, results.to_vec()))) {
        Some(([], results)) if results == Vec::from_iter(result) => Ok(()),
        Some(([], _)) => {
            let wanted = result.map_or("nothing".into(), |ty| ty.to_string());
            Err(entry
                .error(format!("must return {wanted} to be run"))
                .with_help("--entry-point-result says what it returns"))
        }
        _ => Err(entry.error("must take no arguments to be run")),
    }
}

fn build(
    ir: Ir,
    root: OpId,
    flags: &ArgMatches,
    result: Option<[&'static str; 2]>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<File> {
    let unplaced = |why| Diagnostic::error(Loc::Unknown, why);
    let given = flags.get_many::<String>("shared-libs").into_iter().flatten().map(Path::new);
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (built_in, own): (Vec<_>, Vec<_>) = given.partition(|path| name(path).starts_with("libmlir_"));
    let backend =
        BACKENDS.into_iter().find(|backend| built_in.iter().any(|path| name(path).starts_with(backend.mlir_runtime())));
    let found = |path: &Path| {
        path.canonicalize()
            .map_err(|why| unplaced(format!("cannot find '{}': {}", path.display(), files::explain(&why))))
    };
    let libraries = own.into_iter().map(found).collect::<Result<Vec<PathBuf>>>()?;

    let program = Program::new(ir, root, &[], &TargetChanges::default(), warnings)?;
    let options = SerializeOptions { format: ObjectFormat::Fatbin, ..SerializeOptions::default() };
    let build = Build { options, has_bare_kernels: false, progress: &|_, _| () };
    let units = build.compile(program.ir.op(program.root), warnings)?;
    let objects =
        program.host_objects(&build, &units, Start::Named(flags.text("entry").unwrap_or_default()), warnings)?;
    objects[0].link_with(Some(&Runner { result, libraries: &libraries }), backend).map_err(unplaced)
}
