//! The flags that all tools share, and the shapes that LLVM's flags have.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, value_parser};

use super::{Outcome, Stop};
use crate::ir::Compat;
use crate::passes::parse_flag;
use crate::project::Choices;
use crate::syntax::PrintOptions;

pub const SPLIT_MARKER: &str = "// -----";

/// A flag that may be followed by `=true` or `=false`.
pub fn switch(name: &'static str, help: &'static str) -> Arg {
    with_optional_value(name, "BOOL", "true", help).value_parser(parse_flag).hide_possible_values(true)
}

pub fn with_value(name: &'static str, value_name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value_name).allow_hyphen_values(true).help(help)
}

pub fn with_optional_value(
    name: &'static str,
    value_name: &'static str,
    bare: &'static str,
    help: &'static str,
) -> Arg {
    Arg::new(name)
        .long(name)
        .value_name(value_name)
        .help(help)
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value(bare)
}

/// Leaves a flag that few need to `--help-hidden`.
pub fn rare(arg: Arg) -> Arg {
    arg.hide_short_help(true)
}

/// An empty group that marks a [`common_command`].
const ONLY_COMMON: &str = "only-common";

/// Reading flags by name. One that a [`common_command`] lacks has not been given.
pub trait Flags {
    fn values<T: Clone + Send + Sync + 'static>(&self, name: &str) -> impl Iterator<Item = &T>;

    fn value<T: Clone + Send + Sync + 'static>(&self, name: &str) -> Option<&T> {
        self.values(name).next()
    }

    fn switch_or(&self, name: &str, default: bool) -> bool {
        self.value(name).copied().unwrap_or(default)
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.value::<String>(name).map(String::as_str)
    }

    fn is_on(&self, name: &str) -> bool {
        self.switch_or(name, false)
    }
}

impl Flags for ArgMatches {
    fn values<T: Clone + Send + Sync + 'static>(&self, name: &str) -> impl Iterator<Item = &T> {
        let is_known = |id| self.try_contains_id(id).is_ok();
        debug_assert!(is_known(name) || is_known(ONLY_COMMON), "there is no flag '{name}'");
        is_known(name).then(|| self.get_many(name)).flatten().into_iter().flatten()
    }
}

/// A variable of the environment that is set like a switch.
pub fn switch_variable(name: &str) -> Outcome<bool> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty());
    let is_on = value.map_or(Ok(false), |value| crate::passes::parse_flag(&value.to_string_lossy()));
    is_on.map_err(|why| Stop::Error(format!("{name}: {why}")))
}

/// A tool with MLIR's style of flags, and an input.
pub fn bare_command(name: &'static str, about: &'static str) -> Command {
    let action = |name, action, help| Arg::new(name).long(name).action(action).help(help);
    Command::new(name)
        .about(about)
        .version(env!("CARGO_PKG_VERSION"))
        .after_help("Flags take one dash or two, and a switch takes =false. @FILE reads more arguments from a file.")
        .term_width(0)
        .args_override_self(true)
        .disable_help_flag(true)
        .disable_version_flag(true)
        .args([
            input(),
            action("help", ArgAction::HelpShort, "Print the common flags").short('h'),
            action("help-hidden", ArgAction::HelpLong, "Print all flags"),
            action("version", ArgAction::Version, "Print the version"),
        ])
}

fn input() -> Arg {
    Arg::new("input").value_name("FILE").value_parser(value_parser!(PathBuf)).help("The input [default: stdin]")
}

fn output() -> Arg {
    with_value("output", "FILE", "The output [default: stdout]").short('o').value_parser(value_parser!(PathBuf))
}

fn split_input_file() -> Arg {
    with_optional_value("split-input-file", "MARKER", "", "Process each piece between `// -----` on its own")
}

fn verify_diagnostics() -> Arg {
    with_optional_value("verify-diagnostics", "WHICH", "all", "Check diagnostics against expected-* comments")
        .value_parser([PossibleValue::new("all").alias(""), PossibleValue::new("only-expected")])
}

fn allow_unregistered_dialect() -> Arg {
    switch("allow-unregistered-dialect", "Let ops, types and attributes of other dialects pass")
}

/// The flags of [`command`] that most tests make do with, and one more. Describing all is a tenth of a short run.
pub fn common_command(own: Arg) -> Command {
    let flags = [input(), output(), split_input_file(), verify_diagnostics(), allow_unregistered_dialect(), own];
    Command::new("").args_override_self(true).disable_help_flag(true).args(flags).group(ArgGroup::new(ONLY_COMMON))
}

/// A tool that reads IR and writes text.
pub fn command(name: &'static str, about: &'static str) -> Command {
    bare_command(name, about)
        .next_help_heading("Input and output")
        .arg(output())
        .args(project())
        .args([
            switch("no-implicit-module", "Do not wrap the input in a module"),
            split_input_file(),
            rare(with_value("output-split-marker", "MARKER", "What to write between the outputs of the pieces")),
        ])
        .next_help_heading("Diagnostics")
        .args([
            verify_diagnostics(),
            rare(switch("mlir-print-op-on-diagnostic", "Show the op that a diagnostic is about [default: true]")),
            rare(switch("mlir-disable-diagnostic-notes", "Leave out notes")),
            rare(with_value("mlir-diagnostic-verbosity-level", "LEVEL", "The least serious diagnostics to show"))
                .value_parser(["errors", "warnings", "remarks"]),
            rare(color()),
        ])
        .next_help_heading("Printing")
        .args([
            switch("mlir-print-op-generic", "Print every op in the generic form"),
            switch("mlir-print-debuginfo", "Print locations"),
            switch("mlir-print-local-scope", "Print attributes, types and locations in place, without aliases"),
            rare(switch("mlir-pretty-debuginfo", "Print locations in a form for reading, not for parsing")),
            rare(switch("mlir-use-nameloc-as-prefix", "Name values after their name locations")),
            rare(switch("mlir-print-skip-regions", "Leave out regions")),
            rare(switch("mlir-print-unique-ssa-ids", "Number values across all regions")),
            rare(switch(
                "mlir-print-assume-verified",
                "Has no effect: what is known to be valid is not verified again",
            )),
            rare(with_value("mlir-elide-elementsattrs-if-larger", "N", "Leave out constants of more elements"))
                .value_parser(value_parser!(u64)),
            rare(with_value("mlir-elide-resource-strings-if-larger", "N", "Leave out resources of more characters"))
                .value_parser(value_parser!(u64)),
            rare(with_value(
                "mlir-print-elementsattrs-with-hex-if-larger",
                "N",
                "Print longer constants in hex; -1: none",
            ))
            .value_parser(value_parser!(i64)),
        ])
        .next_help_heading("Time")
        .args([
            thread_count(),
            rare(switch("mlir-disable-threading", "Use one thread")),
            switch("mlir-timing", "Report where the time went"),
            rare(with_value("mlir-timing-display", "VIEW", "How to arrange that report"))
                .value_parser(["tree", "list"]),
            rare(with_value("mlir-output-format", "FORMAT", "How to write that report")).value_parser(["text", "json"]),
        ])
}

/// The flags that [`choices`] reads.
pub fn project() -> [Arg; 3] {
    [
        allow_unregistered_dialect(),
        with_value("compat", "MODE", "Follow MLIR 22 in the ROCDL ABI versions [env: GPUIR_COMPAT]")
            .value_parser(["mlir-22"]),
        with_value("dialect-file", "FILE", "Load a dialect's definitions; may be repeated")
            .action(ArgAction::Append)
            .value_parser(value_parser!(PathBuf)),
    ]
}

pub fn color() -> Arg {
    switch("color", "Colour what is written to a terminal [default: true unless NO_COLOR is set]")
}

pub fn thread_count() -> Arg {
    with_value("threads", "N", "Use at most N threads [default: one a core]")
        .short('j')
        .value_parser(value_parser!(NonZeroUsize))
}

pub fn choices(flags: &ArgMatches) -> Outcome<Choices> {
    let variable = std::env::var_os("GPUIR_COMPAT").unwrap_or_default();
    let compat = match flags.text("compat").unwrap_or(&variable.to_string_lossy()) {
        "" => None,
        "mlir-22" => Some(Compat::Mlir22),
        other => return Err(Stop::Error(format!("GPUIR_COMPAT must be 'mlir-22' or empty, not '{other}'"))),
    };
    let dialect_files = flags.values("dialect-file").cloned().collect();
    Ok(Choices { compat, allow_unregistered_dialects: flags.is_on("allow-unregistered-dialect"), dialect_files })
}

pub fn print_options(flags: &ArgMatches) -> PrintOptions {
    PrintOptions {
        generic: flags.is_on("mlir-print-op-generic"),
        debug_info: flags.is_on("mlir-print-debuginfo"),
        pretty_debug_info: flags.is_on("mlir-pretty-debuginfo"),
        local_scope: flags.is_on("mlir-print-local-scope"),
        name_loc_as_prefix: flags.is_on("mlir-use-nameloc-as-prefix"),
        skip_regions: flags.is_on("mlir-print-skip-regions"),
        unique_ssa_ids: flags.is_on("mlir-print-unique-ssa-ids"),
        elide_elements_above: flags.value("mlir-elide-elementsattrs-if-larger").copied(),
        elide_resources_above: flags.value("mlir-elide-resource-strings-if-larger").copied(),
        hex_elements_above: flags.value("mlir-print-elementsattrs-with-hex-if-larger").copied(),
    }
}

pub fn threads(flags: &ArgMatches) -> Option<NonZeroUsize> {
    if flags.is_on("mlir-disable-threading") { Some(NonZeroUsize::MIN) } else { flags.value("threads").copied() }
}
