//! `gpuir update-checks`: rewrites the CHECK lines of lit files.

use std::path::{self, PathBuf};

use clap::{ArgMatches, Command};

use super::paths;
use crate::cli::reporter::Style;
use crate::cli::{Outcome, Stop, files, flags, write_stderr};
use crate::lit;

pub fn command() -> Command {
    Command::new("update-checks")
        .about("Run the RUN lines of lit files, and write their CHECK lines from the output")
        .args([paths::argument().help("Files, or folders to search for .mlir files"), flags::color()])
}

pub fn run(flags: &ArgMatches) -> Outcome {
    let mut outcome = Ok(());
    for path in paths::expand(flags)? {
        if let Err(stop) = update(flags, &path) {
            if let Stop::Error(message) = stop {
                write_stderr(&format!("error: {message}\n"));
            }
            outcome = Err(Stop::Failed);
        }
    }
    outcome
}

fn update(flags: &ArgMatches, path: &PathBuf) -> Outcome {
    let failure = |why| Stop::Error(format!("cannot update '{}': {}", path.display(), files::explain(&why)));
    files::named(Some(path)).ok_or_else(|| Stop::Error("RUN lines need a file, not standard input".into()))?;
    let (source, program) = (files::read_input(Some(path))?, std::env::current_exe().map_err(failure)?);
    let new = lit::update(&source, &path::absolute(path).map_err(failure)?, program.parent().unwrap_or(&program))
        .map_err(|error| Style::new(flags).refuse(&error, &source))?;
    match new == [source.byte_order_mark(), source.text()].concat() {
        true => Ok(()),
        false => files::replace_file(path, &new).map_err(failure),
    }
}
