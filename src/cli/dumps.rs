//! Shows the IR around passes: `--mlir-print-ir-before`, `--mlir-print-ir-after` and `--print-ir-diff`.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, value_parser};
use rustc_hash::FxHashMap;
use similar::TextDiff;

use super::flags::{self, Flags, rare, switch, with_value};
use super::{Outcome, Stop, files, write_stderr};
use crate::ir::{Diagnostic, Loc, Op, OpId};
use crate::passes::{self, Pass};
use crate::spec::prelude::*;
use crate::syntax::{PrintOptions, print_op};
use crate::verify::verify;

pub fn arguments() -> [Arg; 9] {
    let passes = |name, help| {
        with_value(name, "PASSES", help).action(ArgAction::Append).value_delimiter(',').value_parser(known_pass)
    };
    [
        switch("print-ir-diff", "Show what each pass changed, as a unified diff"),
        passes("mlir-print-ir-before", "Show the IR before these passes"),
        passes("mlir-print-ir-after", "Show the IR after these passes"),
        switch("mlir-print-ir-before-all", "Show the IR before each pass"),
        switch("mlir-print-ir-after-all", "Show the IR after each pass"),
        rare(switch("mlir-print-ir-after-change", "After a pass, show the IR only if it changed")),
        rare(switch("mlir-print-ir-after-failure", "After a pass, show the IR only if the pass failed")),
        rare(switch("mlir-print-ir-module-scope", "Show the whole input, not only the op that the pass ran on")),
        rare(with_value("mlir-print-ir-tree-dir", "FOLDER", "Write each dump to a file under this folder"))
            .value_parser(value_parser!(PathBuf)),
    ]
}

fn known_pass(name: &str) -> Result<String, String> {
    if passes::find(name).is_some() {
        return Ok(name.to_owned());
    }
    let error = passes::missing::explain(Diagnostic::error(Loc::Unknown, ""), name);
    Err(format!("no such pass{}", error.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default()))
}

/// Prints an op that may be invalid, in which case only its generic form is safe.
pub fn print_unverified(op: Op, options: PrintOptions) -> String {
    print_op(op, PrintOptions { generic: options.generic || verify(op).is_err(), ..options })
}

/// Whether any of [`arguments`] is given.
pub fn are_wanted(flags: &ArgMatches) -> bool {
    flags.ids().any(|id| id.as_str().starts_with("mlir-print-ir-") || id == "print-ir-diff")
}

pub struct Dumps<'f> {
    flags: &'f ArgMatches,
    color: bool,
    /// The op as it was before the running pass, if that is needed afterwards.
    before: Option<String>,
    /// The number of each op's latest file under the tree folder.
    counters: FxHashMap<OpId, usize>,
    /// The first failure to write a file.
    outcome: Outcome,
}

impl<'f> Dumps<'f> {
    pub fn new(flags: &'f ArgMatches, color: bool) -> Dumps<'f> {
        Dumps { flags, color, before: None, counters: FxHashMap::default(), outcome: Ok(()) }
    }

    pub fn finish(self) -> Outcome {
        self.outcome
    }

    pub fn before_pass(&mut self, pass: &Pass, op: Op) {
        let compares = self.flags.is_on("print-ir-diff") || self.flags.is_on("mlir-print-ir-after-change");
        self.before = compares.then(|| self.print(op));
        if self.flags.is_on("mlir-print-ir-before-all") || self.lists("mlir-print-ir-before", pass) {
            self.dump(&format!("Before {}", pass.title), pass, op);
        }
    }

    pub fn after_pass(&mut self, pass: &Pass, op: Op, succeeded: bool) {
        let change =
            self.before.take().map(|before| (before, self.print(op))).filter(|(before, after)| before != after);
        let only_failures = self.flags.is_on("mlir-print-ir-after-failure");
        let is_chosen = self.flags.is_on("mlir-print-ir-after-all") || self.lists("mlir-print-ir-after", pass);
        if !succeeded && (is_chosen || only_failures) {
            self.dump(&format!("After {} Failed", pass.title), pass, op);
        } else if is_chosen && !only_failures && (change.is_some() || !self.flags.is_on("mlir-print-ir-after-change")) {
            self.dump(&format!("After {}", pass.title), pass, op);
        }
        if let Some((before, after)) = change.filter(|_| self.flags.is_on("print-ir-diff")) {
            let header =
                format!("// -----// IR Diff After {} ({}) ({}) //----- //", pass.title, pass.name, describe(op));
            write_stderr(&format!("{header}\n{}\n", diff(&before, &after, self.color)));
        }
    }

    fn lists(&self, flag: &str, pass: &Pass) -> bool {
        self.flags.values::<String>(flag).any(|name| name == pass.name)
    }

    fn print(&self, op: Op) -> String {
        let options = flags::print_options(self.flags);
        print_unverified(op, PrintOptions { local_scope: options.local_scope || op.block().is_some(), ..options })
    }

    fn dump(&mut self, when: &str, pass: &Pass, op: Op) {
        let (scope, shown) = match self.flags.is_on("mlir-print-ir-module-scope") {
            true => (format!(" ({})", describe(op)), op.ancestors().last().unwrap_or(op)),
            false => (String::new(), op),
        };
        let text = format!("// -----// IR Dump {when} ({}){scope} //----- //\n{}\n\n", pass.name, self.print(shown));
        let Some(folder) = self.flags.value::<PathBuf>("mlir-print-ir-tree-dir") else { return write_stderr(&text) };
        let (folder, file) = self.next_file(folder, pass, op);
        let written =
            std::fs::create_dir_all(&folder).and_then(|()| files::replace_file(&folder.join(file), text.as_bytes()));
        if let (Err(why), Ok(())) = (written, &self.outcome) {
            self.outcome =
                Err(Stop::Error(format!("cannot write to '{}': {}", folder.display(), files::explain(&why))));
        }
    }

    /// A folder for each op from the root down, and a file name that sorts in the order of the dumps.
    fn next_file(&mut self, root: &Path, pass: &Pass, op: Op) -> (PathBuf, String) {
        self.counters.entry(op.id).and_modify(|counter| *counter += 1).or_default();
        let (mut folder, mut file) = (root.to_owned(), String::new());
        for op in op.self_and_ancestors().collect::<Vec<_>>().into_iter().rev() {
            let name = format!("{}_{}", op.name().replace('.', "_"), symbol_name(op).unwrap_or("no-symbol-name"));
            folder.push(name.replace(['/', '\\', '\0'], "_"));
            file += &format!("{}_", self.counters.entry(op.id).or_default());
        }
        (folder, format!("{file}{}.mlir", pass.name))
    }
}

fn symbol_name(op: Op) -> Option<&'static str> {
    op.symbol_name().map(|name| name.as_str())
}

pub fn describe(op: Op) -> String {
    format!("'{}' operation{}", op.name(), symbol_name(op).map(|name| format!(": @{name}")).unwrap_or_default())
}

fn diff(before: &str, after: &str, color: bool) -> String {
    let (before, after) = (format!("{}\n", before.trim_end()), format!("{}\n", after.trim_end()));
    let diff = TextDiff::from_lines(&before, &after).unified_diff().header("before", "after").to_string();
    let paint = |line: &str| match line.as_bytes().first().filter(|_| color) {
        Some(b'-') => format!("\x1b[31m{line}\x1b[0m\n"),
        Some(b'+') => format!("\x1b[32m{line}\x1b[0m\n"),
        Some(b'@') => format!("\x1b[36m{line}\x1b[0m\n"),
        _ => format!("{line}\n"),
    };
    diff.lines().map(paint).collect()
}
