//! `gpuir run`: builds a program's executable and becomes it, or simulates the program.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use clap::{Arg, ArgMatches, Command, value_parser};
use serde_json::json;

use super::compilation::{self, Compilation};
use super::input::{self, Shown};
use super::table::SourceFiles;
use super::{profile, targets};
use crate::cli::flags::{Flags, switch};
use crate::cli::{Outcome, Stop, execution, files};
use crate::ir::{Diagnostic, Op};
use crate::lint;
use crate::passes::program::{Program, Start};
use crate::simulate::{self, Device, Options};
use crate::spec::ops::gpu;
use crate::target::chips::Resolved;
use crate::target::serialize::ObjectFormat;

pub fn command() -> Command {
    let simulation = [
        switch("simulate", "Run with no GPU, and check each access [env: GPUIR_SIMULATE]"),
        switch("profile", "Count memory transactions, bank conflicts and divergence for each line"),
        execution::max_steps_flag(),
        super::format_flag().help("How to write what the simulated program prints, and its fault"),
        switch("list-simulated", "List the ops and functions that can be simulated, in Markdown"),
    ];
    Command::new("run")
        .about("Run a program, on a GPU or in the simulator")
        .args([
            input::argument("MLIR text or bytecode with a function @main; - for standard input")
                .required(false)
                .required_unless_present("list-simulated"),
            targets::flag("The chip or target ID [default: the one that each module selects]"),
            Arg::new("arguments")
                .value_name("ARGUMENTS")
                .help("What to pass to the program")
                .last(true)
                .num_args(0..)
                .value_parser(value_parser!(OsString)),
        ])
        .args(simulation.map(|flag| flag.help_heading("Simulation")))
        .args(compilation::flags())
}

pub fn run(flags: &ArgMatches, shown: &Shown) -> Outcome {
    if flags.is_on("list-simulated") {
        return files::write_stdout(simulate::coverage::markdown().as_bytes());
    }
    let arguments = flags.get_many::<OsString>("arguments").into_iter().flatten().cloned();
    if flags.switch_or("simulate", execution::is_simulated()?) {
        return simulate(flags, shown, arguments);
    }
    if super::wants_json(flags) || flags.contains_id("max-steps") || flags.is_on("profile") {
        return Err(Stop::Error("--profile, --format json and --max-steps need --simulate".into()));
    }
    let compilation = Compilation::open(flags, shown)?;
    let objects = compilation.host_objects(&compilation.units(ObjectFormat::Fatbin)?, Start::Main)?;
    let program = objects.first().ok_or(Stop::Failed)?.link().map_err(Stop::Error)?;
    Err(execution::become_program(&program, compilation.input.stem(), arguments))
}

fn launch_count(root: Op) -> usize {
    root.preorder().filter(|op| matches!(op.kind(), gpu::LAUNCH | gpu::LAUNCH_FUNC)).count()
}

fn simulate(flags: &ArgMatches, shown: &Shown, arguments: impl Iterator<Item = OsString>) -> Outcome {
    let mut written = None;
    let Compilation { input, program, .. } =
        Compilation::open_with(flags, shown, |ir, root, chips, changes, warnings| {
            warnings.extend(lint::check_lowerable(ir.op(root)).into_iter().map(Diagnostic::into_warning));
            written = Some((ir.fork(), root));
            Program::to_simulate(ir, root, chips, changes, warnings)
        })?;
    let outlined = program.ir.op(program.root);
    input.reporting(|warnings| Diagnostic::sort_out(lint::check_with_targets(outlined), warnings))?;
    // What was written is run, unless building it sends loops to the device or changes the targets.
    let features = flags.text("features");
    let written = written.as_ref().map(|(ir, root)| ir.op(*root));
    let root =
        written.filter(|&root| features.is_none() && launch_count(root) == launch_count(outlined)).unwrap_or(outlined);
    let chip = flags
        .text("target")
        .map(|chip| Resolved::new(chip, ""))
        .transpose()
        .map_err(|why| Stop::Error(why.to_string()))?;
    let options = Options {
        entry: "main",
        arguments: [input.stem().to_vec()].into_iter().chain(arguments.map(OsString::into_vec)).collect(),
        device: chip.map(Device::from),
        max_steps: execution::max_steps(flags),
        is_runner: false,
    };
    let mut output = super::wants_json(flags).then(Vec::new);
    let mut lines = flags.is_on("profile").then(Vec::new);
    let outcome = execution::simulate(root, &options, output.as_mut(), lines.as_mut())?;
    if let Some(output) = output {
        let fault = outcome.as_ref().err().and_then(|report| Some((report.kind?, report.place)));
        let fault = fault.map(
            |(kind, place)| json!({ "kind": kind, "block": place.map(|it| it[0]), "thread": place.map(|it| it[1]) }),
        );
        let status = outcome.as_ref().unwrap_or(&1);
        let mut report = json!({ "status": status, "output": String::from_utf8_lossy(&output), "fault": fault });
        lines.iter().for_each(|lines| report["profile"] = profile::json(lines));
        shown.report(report);
    } else if let Some(lines) = lines.filter(|_| outcome.is_ok()) {
        files::write_stdout(profile::text(&lines, &SourceFiles::new(None)).as_bytes())?;
    }
    match input.reporting(|_| outcome.map_err(|report| report.diagnostic))? {
        0 => Ok(()),
        status => Err(Stop::Status(status)),
    }
}
