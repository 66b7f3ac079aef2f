//! `gpuir fmt`: formats files in place, or shows what that would change.

use std::path::PathBuf;

use clap::{ArgMatches, Command};
use similar::TextDiff;

use super::paths;
use crate::cli::flags::{self, Flags};
use crate::cli::reporter::Style;
use crate::cli::{Outcome, Stop, files, write_stderr};
use crate::ide::format::format;
use crate::ir::{Diagnostic, Source};
use crate::parallel;

pub fn command() -> Command {
    Command::new("fmt").about("Mend the indentation and spacing of files, in place").args([
        paths::argument(),
        flags::switch("check", "Change nothing: print a diff, and fail if there is one"),
        flags::thread_count(),
        flags::color(),
    ])
}

/// What is left to do for a file once its thread is done.
enum Report {
    Nothing,
    Text(Vec<u8>),
    Diff(String),
    Malformed(Diagnostic, Source),
}

pub fn run(flags: &ArgMatches) -> Outcome {
    let only_check = flags.is_on("check");
    let reports = parallel::map(super::threads(flags), &paths::expand(flags)?, |path| format_file(path, only_check));
    let mut failed = false;
    for report in reports {
        failed |= !matches!(report, Ok(Report::Nothing | Report::Text(_)));
        match report {
            Ok(Report::Text(text)) => files::write_stdout(&text)?,
            Ok(Report::Diff(diff)) => match files::write_stdout(diff.as_bytes()) {
                // A reader that leaves early does not make the check pass.
                Err(Stop::Done) => break,
                written => written?,
            },
            Ok(Report::Malformed(error, source)) => Style::new(flags).show(&error, &source),
            Err(Stop::Error(message)) => write_stderr(&format!("error: {message}\n")),
            Ok(Report::Nothing) | Err(_) => {}
        }
    }
    if failed { Err(Stop::Failed) } else { Ok(()) }
}

fn format_file(path: &PathBuf, only_check: bool) -> Outcome<Report> {
    let source = files::read_input(Some(path))?;
    let new = match format(&source) {
        Ok(new) => new,
        Err(error) => return Ok(Report::Malformed(error, source)),
    };
    let old = [source.byte_order_mark(), source.text()].concat();
    Ok(match files::named(Some(path)) {
        None if !only_check => Report::Text(new),
        _ if new == old => Report::Nothing,
        Some(path) if !only_check => {
            let failure = |why| Stop::Error(format!("cannot write '{}': {}", path.display(), files::explain(&why)));
            files::replace_file(path, &new).map_err(failure)?;
            Report::Nothing
        }
        _ => Report::Diff(diff(source.name(), &old, &new)),
    })
}

fn diff(name: &str, old: &[u8], new: &[u8]) -> String {
    // Past this the diff is still right, but may be longer than it need be.
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(2);
    let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&*old, &*new);
    diff.unified_diff().header(name, name).to_string()
}
