//! `gpuir reduce`: makes an input as small as it can be while it still shows a fault.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{self, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use clap::{ArgGroup, ArgMatches, Command, value_parser};
use regex::Regex;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::input::{self, Input, Product, Shown};
use crate::cli::flags::{self, Flags, switch, with_value};
use crate::cli::reporter::Style;
use crate::cli::{Outcome, Stop, comparing, files, write_stderr};
use crate::ir::Severity;
use crate::passes::reproducer::Reproducer;
use crate::passes::{Manager, Pipeline};
use crate::reduce::{self, Case};
use crate::simulate::Program;
use crate::simulate::compare::{self, Difference, Options};
use crate::spec::prelude::*;

pub fn command() -> Command {
    Command::new("reduce")
        .about("Make an input as small as it can be while it still shows a fault")
        .args([
            input::argument("MLIR text or bytecode, or a reproducer; - for standard input"),
            with_value("test", "SCRIPT", "Keep what makes this program, given a file, exit with 0")
                .value_parser(value_parser!(PathBuf))
                .conflicts_with("pass-pipeline"),
            with_value("error", "REGEX", "Keep what makes the pipeline fail with such an error")
                .value_parser(Regex::new),
            switch("miscompile", "Keep what makes the pipeline change a result"),
            with_value("pass-pipeline", "PIPELINE", "The pipeline, which is shortened too [default: a reproducer's]")
                .short('p'),
            with_value("output", "FILE", "The output [default: stdout]")
                .short('o')
                .value_parser(value_parser!(PathBuf)),
            switch("match-mlir-text", "Run the passes as gpuir-opt does with this flag [env: GPUIR_MATCH_MLIR_TEXT]"),
        ])
        .group(ArgGroup::new("fault").args(["test", "error", "miscompile"]).required(true))
        .args(comparing::flags())
        .args(super::reading_flags())
}

pub fn run(flags: &ArgMatches) -> Outcome {
    let shown = Shown::default();
    let mut input = Input::read(flags, &shown)?;
    let (mut ir, root) = input.parse()?;
    ir.settings.match_mlir_text = flags.switch_or("match-mlir-text", flags::switch_variable("GPUIR_MATCH_MLIR_TEXT")?);
    let (script, error) = (flags.get_one::<PathBuf>("test"), flags.get_one::<Regex>("error"));
    let mut pipeline = Pipeline::new(ir.op(root).name());
    if script.is_none() {
        let stored = Reproducer::take(&mut ir).map(|it| it.pipeline);
        let text = flags.text("pass-pipeline").or(stored.as_deref());
        let text = text.ok_or_else(|| Stop::Error("--error and --miscompile need --pass-pipeline".into()))?;
        pipeline = Pipeline::parse_with(text, ir.settings.dialects)
            .map_err(|error| Style::new(flags).refuse(&error.diagnostic, &error.source))?;
    }
    let options = comparing::options(flags);
    let options = Options { device: options.device.or_else(|| pipeline.device()), ..options };
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        _ = signal_hook::flag::register(signal, is_interrupted.clone());
    }
    // A crash is a fault to reduce like any other, and is met again and again.
    std::panic::set_hook(Box::new(|_| {}));

    let mut script = script.map(|path| Script { path, patience: None, is_interrupted: &is_interrupted });
    // A wrong value must not turn into a fault on the way, which may have another cause.
    let mut first_symptom = None;
    let mut test = |case: &Case| match (&mut script, error) {
        (Some(script), _) => script.accepts(&case.text()),
        (_, Some(pattern)) => Ok(fails_with(case, pattern)),
        _ => Ok(miscompile(case, &options)
            .is_some_and(|found| *first_symptom.get_or_insert(found.fault.is_some()) == found.fault.is_some())),
    };
    let case = Case { ir, root, passes: pipeline.singles() };
    if !test(&case).map_err(Stop::Error)? {
        return Err(Stop::Error(match error {
            _ if flags.contains_id("test") => "the script does not exit with 0 on the input, as it is printed".into(),
            Some(pattern) => format!("the pipeline gives no error that matches '{pattern}'"),
            None => "the pipeline fails, or changes no result of the input".into(),
        }));
    }
    let (mut tests, mut shown_at) = (0, Instant::now());
    let show = |case: &Case, tests| write_stderr(&format!("{} ops left after {tests} tests\n", case.op_count()));
    show(&case, tests);
    let best = reduce::reduce(case, &mut |case| {
        tests += 1;
        let holds = test(case).unwrap_or(false);
        if holds && shown_at.elapsed() > Duration::from_secs(1) {
            show(case, tests);
            shown_at = Instant::now();
        }
        (!is_interrupted.load(Relaxed)).then_some(holds)
    });
    show(&best, tests);

    let text =
        if flags.contains_id("test") { best.text() } else { format!("{}\n{}", run_line(&best, flags), best.text()) };
    match files::named(flags.get_one("output")) {
        Some(path) => input.write(&[Product::new(path.into(), text.as_bytes())])?,
        None => files::write_stdout(text.as_bytes())?,
    }
    if is_interrupted.load(Relaxed) { Err(Stop::Error("interrupted; that is the best so far".into())) } else { Ok(()) }
}

/// Makes the result a lit test, which fails until the fault is mended.
fn run_line(case: &Case, flags: &ArgMatches) -> String {
    let pipeline = case.pipeline().text(false).replace('%', "%%");
    let pipeline = shlex::try_quote(&pipeline).unwrap_or_default();
    let switches =
        [(flags.is_on("miscompile"), " --verify-results"), (case.ir.settings.match_mlir_text, " --match-mlir-text")];
    let switches: String = switches.iter().filter(|(is_on, _)| *is_on).map(|(_, text)| *text).collect();
    format!("// RUN: gpuir-opt %s -p {pipeline}{switches}")
}

fn fails_with(case: &Case, pattern: &Regex) -> bool {
    let (mut root, mut reported) = (case.root, Vec::new());
    !Manager::default().run(&case.pipeline(), &mut case.ir.fork(), &mut root, &mut reported)
        && reported.iter().any(|found| found.severity == Severity::Error && pattern.is_match(&found.message))
}

fn miscompile(case: &Case, options: &Options) -> Option<Difference> {
    let (mut ir, mut root, mut pipeline) = (case.ir.fork(), case.root, case.pipeline());
    // Objects cannot be run.
    pipeline.remove(|name| name == "gpu-module-to-binary");
    Manager::default().run(&pipeline, &mut ir, &mut root, &mut Vec::new()).then_some(())?;
    compare::compare(&Program::new(case.ir.op(case.root)).ok()?, &Program::new(ir.op(root)).ok()?, options).difference
}

struct Script<'a> {
    path: &'a Path,
    /// A smaller input may make it run forever. This follows from its first run.
    patience: Option<Duration>,
    is_interrupted: &'a AtomicBool,
}

impl Script<'_> {
    fn accepts(&mut self, text: &str) -> Result<bool, String> {
        let failure = |why| format!("cannot run '{}': {}", self.path.display(), files::explain(&why));
        let mut file = tempfile::Builder::new().suffix(".mlir").tempfile().map_err(failure)?;
        file.write_all(text.as_bytes()).map_err(failure)?;
        // A bare name means the file here, if there is one.
        let program = if self.path.exists() { &Path::new(".").join(self.path) } else { self.path };
        let mut command = process::Command::new(program);
        command.arg(file.path()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let (mut child, start) = (command.spawn().map_err(failure)?, Instant::now());
        loop {
            if let Some(status) = child.try_wait().map_err(failure)? {
                self.patience.get_or_insert(10 * start.elapsed() + Duration::from_secs(5));
                return Ok(status.success());
            }
            if self.is_interrupted.load(Relaxed) || self.patience.is_some_and(|most| start.elapsed() > most) {
                child.kill().map_err(failure)?;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
