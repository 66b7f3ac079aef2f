//! `gpuir`: the everyday commands. Each has a file here and a row in [`SUBCOMMANDS`].

mod check;
mod compare;
mod compilation;
mod compile;
mod completions;
mod depfile;
mod fmt;
mod input;
mod inspect;
mod kernel_report;
mod listing;
mod paths;
mod profile;
mod progress;
mod reduce;
mod run;
mod runtime;
mod table;
mod targets;
mod update_checks;

use std::num::NonZeroUsize;

use clap::{Arg, ArgMatches, Command};

use super::flags::{self, Flags, with_value};
use super::{Outcome, Stop, files, write_stderr};

struct Subcommand {
    command: fn() -> Command,
    run: fn(&ArgMatches) -> Outcome,
}

const SUBCOMMANDS: &[Subcommand] = &[
    Subcommand { command: compile::command, run: |flags| input::with_report(flags, compile::run) },
    Subcommand { command: run::command, run: |flags| input::with_report(flags, run::run) },
    Subcommand { command: inspect::command, run: |flags| input::with_report(flags, inspect::run) },
    Subcommand { command: targets::command, run: targets::run },
    Subcommand { command: runtime::command, run: runtime::run },
    Subcommand { command: check::command, run: check::run },
    Subcommand { command: fmt::command, run: fmt::run },
    Subcommand { command: compare::command, run: compare::run },
    Subcommand { command: reduce::command, run: reduce::run },
    Subcommand { command: update_checks::command, run: update_checks::run },
    Subcommand { command: completions::command, run: completions::run },
];

fn command() -> Command {
    Command::new("gpuir")
        .about("Compiles, runs, inspects, checks, compares and formats MLIR programs for GPUs.")
        .version(env!("CARGO_PKG_VERSION"))
        .term_width(0)
        .args_override_self(true)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(SUBCOMMANDS.iter().map(|subcommand| (subcommand.command)()))
}

pub fn run() -> Outcome {
    let matches = command().try_get_matches().or_else(|error| match error.use_stderr() {
        true => {
            write_stderr(&error.to_string());
            Err(Stop::Failed)
        }
        false => files::write_stdout(error.to_string().as_bytes()).and(Err(Stop::Done)),
    })?;
    let Some((name, flags)) = matches.subcommand() else { return Ok(()) };
    let subcommand = SUBCOMMANDS.iter().find(|subcommand| (subcommand.command)().get_name() == name);
    subcommand.map_or(Ok(()), |subcommand| (subcommand.run)(flags))
}

/// The flags of a command that reads IR: those for [`flags::choices`], `reporter::Style` and [`threads`].
fn reading_flags() -> impl Iterator<Item = Arg> {
    let shared = flags::project().into_iter().chain([flags::thread_count(), flags::color()]);
    shared.map(|flag| flag.help_heading("Reading"))
}

fn threads(flags: &ArgMatches) -> Option<NonZeroUsize> {
    flags.get_one("threads").copied()
}

fn format_flag() -> Arg {
    with_value("format", "FORMAT", "How to write the report").value_parser(["text", "json"]).default_value("text")
}

fn wants_json(flags: &ArgMatches) -> bool {
    flags.text("format") == Some("json")
}

fn write_json(report: &serde_json::Value) -> Outcome {
    files::write_stdout(format!("{report:#}\n").as_bytes())
}
