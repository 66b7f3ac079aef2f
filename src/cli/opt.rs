//! `gpuir-opt`: parses, runs passes and prints.

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::sync::Arc;

use clap::{Arg, Command, value_parser};

use super::arguments::{self, Arguments};
use super::dumps::{self, Dumps, print_unverified};
use super::flags::{self, Flags, SPLIT_MARKER, rare, switch, with_optional_value, with_value};
use super::reporter::Style;
use super::session::{Processed, Session};
use super::stages::{self, Witness};
use super::{Outcome, Stop, files, pass_list, write_stderr};
use crate::bytecode::{self, WriteOptions};
use crate::ir::{Diagnostic, Ir, Op, OpId, Result, Severity, Source, Span};
use crate::lint;
use crate::passes::reproducer::Reproducer;
use crate::passes::{self, Manager, Observer, Pass, Pipeline};
use crate::spec::prelude::*;
use crate::syntax::{PrintOptions, parse_file, print_in_parts, print_op};
use crate::target::worker::Pool;
use crate::verify::verify;

const MODULE: &str = "builtin.module";

fn pass_pipeline() -> Arg {
    with_value("pass-pipeline", "PIPELINE", "Run a pipeline, such as 'builtin.module(func.func(cse))'").short('p')
}

fn command() -> Command {
    flags::command("gpuir-opt", "Parses MLIR, verifies it, runs passes on it and prints it, as mlir-opt does.")
        .override_usage("gpuir-opt [FILE] [--PASS[=OPTIONS]]... [FLAGS]")
        .next_help_heading("Passes")
        .args([
            pass_pipeline(),
            with_optional_value("list-passes", "FORMAT", "text", "List the passes and their options")
                .value_parser(["text", "markdown"]),
            switch("lint", "Check the result against its targets, as compiling would"),
            switch(
                "match-mlir-text",
                "For tests only: make MLIR's text where it can give wrong results [env: GPUIR_MATCH_MLIR_TEXT]",
            ),
            rare(switch("list-version-differences", "List what other versions of MLIR have, and what only MLIR has")),
            switch("show-dialects", "List the dialects"),
            switch("dump-pass-pipeline", "Show the pipeline before running it"),
            rare(switch("verify-each", "Verify after each pass [default: true]")),
            rare(switch("verify-roundtrip", "Check that the input is the same after printing and parsing it")),
        ])
        .args(dumps::arguments())
        .args(stages::arguments())
        .next_help_heading("Bytecode")
        .args([
            switch("emit-bytecode", "Write MLIR bytecode instead of text"),
            with_value("emit-bytecode-version", "N", "The version of that bytecode, from 0 [default: 6]")
                .value_parser(value_parser!(u64).range(..=bytecode::NEWEST_VERSION)),
            rare(switch("elide-resource-data-from-bytecode", "Keep only the keys of the constants' resources")),
        ])
}

pub fn run() -> Outcome {
    let common = flags::common_command(pass_pipeline());
    let arguments = arguments::read(Some(common), command, &passes::all().collect::<Vec<_>>())?;
    let flags = &arguments.matches;
    if let Some(format) = flags.text("list-passes") {
        let list = if format == "markdown" { pass_list::markdown() } else { pass_list::text() };
        return files::write_stdout(list.as_bytes());
    }
    if flags.is_on("list-version-differences") {
        return files::write_stdout(super::version_page::markdown().as_bytes());
    }
    if flags.is_on("show-dialects") {
        let mut names: Vec<&str> = super::session::settings(flags)?.dialects.dialect_names().collect();
        names.sort_unstable();
        return files::write_stdout(format!("Available Dialects: {}\n", names.join(",")).as_bytes());
    }
    if flags.value::<u64>("emit-bytecode-version").is_some() && !flags.is_on("emit-bytecode") {
        return Err(Stop::Error("bytecode version while not emitting bytecode\nnote: add --emit-bytecode".into()));
    }
    let on_module = pipeline(&arguments, MODULE)?;
    if on_module.contains("gpu-module-to-binary") {
        Pool::shared().start_early(1);
    }
    let mut session = Session::open(flags)?;
    session.is_sequential |=
        dumps::are_wanted(flags) || stages::wants_failure(flags) || flags.is_on("dump-pass-pipeline");
    session.settings.match_mlir_text =
        flags.switch_or("match-mlir-text", flags::switch_variable("GPUIR_MATCH_MLIR_TEXT")?);
    session.settings.carries_modules = super::execution::is_simulated()?;
    session.run(SPLIT_MARKER, |session, ir, root| match ir.op(root).name() {
        MODULE => process(session, ir, root, &on_module),
        other => process(session, ir, root, &pipeline(&arguments, other)?),
    })
}

/// The pipeline that the arguments ask for. Where it is given as flags, its anchor is the input's root.
fn pipeline(arguments: &Arguments, root: &str) -> Outcome<Pipeline> {
    let pipeline = match arguments.matches.text("pass-pipeline") {
        Some(_) if !arguments.passes.is_empty() => {
            return Err(Stop::Error("'-pass-pipeline' option can't be used with individual pass options".into()));
        }
        Some(text) => Pipeline::parse_with(text, super::session::settings(&arguments.matches)?.dialects),
        None => {
            let mut pipeline = Pipeline::new(root);
            arguments.passes.iter().try_for_each(|(pass, flag)| pipeline.add_flag(pass, flag)).map(|()| pipeline)
        }
    };
    pipeline.map_err(|error| Style::new(&arguments.matches).refuse(&error.diagnostic, &error.source))
}

fn process(session: &mut Session, ir: &mut Ir, mut root: OpId, pipeline: &Pipeline) -> Processed {
    let flags = session.flags;
    if flags.is_on("verify-roundtrip") && session.ok(ir, check_round_trip(ir.op(root))).is_none() {
        return Ok(None);
    }
    let (mut pipeline, mut verify_each) = (Cow::Borrowed(pipeline), true);
    if let Some(reproducer) = flags.is_on("run-reproducer").then(|| Reproducer::take(ir)).flatten() {
        let mut first = Pipeline::parse_with(&reproducer.pipeline, ir.settings.dialects)
            .map_err(|error| session.reporter.style.refuse(&error.diagnostic, &error.source))?;
        first.append(&pipeline);
        (pipeline, verify_each) = (Cow::Owned(first), reproducer.verify_each);
        ir.threads = reproducer.disable_threading.then_some(NonZeroUsize::MIN).or(ir.threads);
    }
    if flags.is_on("dump-pass-pipeline") {
        write_stderr(&pipeline.dump());
    }
    let manager = Manager { verify_each: flags.switch_or("verify-each", verify_each) };
    let mut watcher = Watcher { dumps: Dumps::new(flags, session.reporter.style.color), session, failure: None };
    let succeeded = stages::run(flags, manager, &pipeline, (ir, &mut root), &mut watcher)?;
    watcher.dumps.finish()?;
    let succeeded = succeeded && (!flags.is_on("lint") || run_checks(session, ir.op(root), manager));
    let is_verified = manager.verify_each || pipeline.is_empty();
    if succeeded && flags.is_on("emit-bytecode") {
        return Ok(emit_bytecode(session, ir.op(root), is_verified).map(|bytes| vec![bytes]));
    }
    let print = || {
        let (op, options) = (ir.op(root), flags::print_options(flags));
        let mut parts =
            if is_verified { print_in_parts(op, options) } else { vec![print_unverified(op, options).into()] };
        parts.push("\n".into());
        parts
    };
    Ok(succeeded.then(|| session.timing.measure("Output", print)))
}

fn emit_bytecode(session: &mut Session, root: Op, is_verified: bool) -> Option<Vec<u8>> {
    let options = WriteOptions {
        version: session.flags.value("emit-bytecode-version").copied().unwrap_or(bytecode::NEWEST_VERSION),
        elides_resources: session.flags.is_on("elide-resource-data-from-bytecode"),
    };
    // The format cannot say that a required attribute is missing, or that a value is out of reach.
    let verified = if is_verified { Ok(()) } else { verify(root) };
    let written = verified.and_then(|()| session.timing.measure("Output", || bytecode::write(root, options)));
    let (bytes, warning) = session.ok(root.ir, written)?;
    warning.into_iter().for_each(|warning| session.reporter.report(root.ir, warning));
    Some(bytes)
}

/// Whether they find no error.
fn run_checks(session: &mut Session, root: Op, manager: Manager) -> bool {
    // The checks rely on verified IR.
    let is_verified = manager.verify_each || session.ok(root.ir, verify(root)).is_some();
    let found = if is_verified { session.timing.measure("Lint", || lint::check(root)) } else { return false };
    let passed = found.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
    found.into_iter().reduce(Diagnostic::then).into_iter().for_each(|all| session.reporter.report(root.ir, all));
    passed
}

/// The custom form of some ops has no place for their block arguments' locations, so only the generic form must keep those.
fn check_round_trip(root: Op) -> Result {
    for is_generic in [false, true] {
        let compared = PrintOptions { generic: true, debug_info: is_generic, ..PrintOptions::default() };
        let reference = print_op(root, compared);
        let text = print_op(root, PrintOptions { generic: is_generic, debug_info: true, ..compared });
        let span = Span::new(0, text.len());
        let mut copy = Ir::new(Arc::new(Source::new("<round trip>", text.into())), root.ir.settings);
        let copied_root = parse_file(&mut copy, span, false).map_err(|error| {
            let message = format!("failed to parse textual content back, cannot verify round-trip: {}", error.message);
            Diagnostic::error(root.loc(), message)
        })?;
        let result = print_op(copy.op(copied_root), compared);
        if result != reference {
            let message = format!(
                "textual roundTrip testing roundtripped module differs from reference:\n<<<<<<Reference\n{reference}\n\
                 =====\n{result}\n>>>>>roundtripped\n"
            );
            return Err(Diagnostic::error(root.loc(), message));
        }
    }
    Ok(())
}

struct Watcher<'a, 'f> {
    session: &'a mut Session<'f>,
    dumps: Dumps<'f>,
    /// The first pass that has failed, or else the last that has run, and which of the two it is.
    failure: Option<(String, bool)>,
}

impl Witness for Watcher<'_, '_> {
    fn failure(&self) -> Option<&str> {
        self.failure.as_ref().map(|(text, _)| text.as_str())
    }
}

impl Observer for Watcher<'_, '_> {
    fn report(&mut self, ir: &Ir, diagnostic: Diagnostic) {
        self.session.reporter.report(ir, diagnostic);
    }

    fn quotes_ops(&self) -> bool {
        true
    }

    fn watches_passes(&self) -> bool {
        dumps::are_wanted(self.session.flags)
            || self.session.timing.is_on()
            || stages::wants_failure(self.session.flags)
    }

    fn before_pass(&mut self, pass: &Pass, op: Op) {
        self.dumps.before_pass(pass, op);
        self.session.timing.start(pass.title);
    }

    fn after_pass(&mut self, pass: &Pass, op: Op, succeeded: bool) {
        self.session.timing.stop();
        self.dumps.after_pass(pass, op, succeeded);
        if stages::wants_failure(self.session.flags) && !matches!(self.failure, Some((_, true))) {
            self.failure = Some((format!("`{}` on {}", pass.title, dumps::describe(op)), !succeeded));
        }
    }

    fn before_nested(&mut self, pipeline: &Pipeline) {
        self.session.timing.start(format_args!("'{}' Pipeline", pipeline.anchor_name()));
    }

    fn after_nested(&mut self) {
        self.session.timing.stop();
    }
}
