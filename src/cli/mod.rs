//! The command-line tools. Only their `main` functions may call this module.

mod arguments;
mod dumps;
mod files;
mod flags;
mod gpuir;
mod opt;
mod pass_list;
mod reporter;
mod session;
mod split;
mod timing;
mod translate;

use std::io::Write;
use std::process::ExitCode;

use crate::stack::with_large_stack;

/// The whole of `gpuir`.
pub fn gpuir() -> ExitCode {
    finish(with_large_stack(gpuir::run))
}

/// The whole of `gpuir-opt`.
pub fn opt() -> ExitCode {
    finish(with_large_stack(opt::run))
}

/// The whole of `gpuir-translate`.
pub fn translate() -> ExitCode {
    finish(with_large_stack(translate::run))
}

/// Why a tool stops before its normal end.
enum Stop {
    /// There is nothing more to do: help was printed, or nobody reads the output.
    Done,
    /// Errors have been reported.
    Failed,
    /// An error that belongs to no place in the input, not yet reported.
    Error(String),
}

type Outcome<T = ()> = Result<T, Stop>;

fn finish(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(()) | Err(Stop::Done) => ExitCode::SUCCESS,
        Err(Stop::Failed) => ExitCode::FAILURE,
        Err(Stop::Error(message)) => {
            write_stderr(&format!("error: {message}\n"));
            ExitCode::FAILURE
        }
    }
}

/// Unlike `eprint!`, this does not panic when standard error is closed.
fn write_stderr(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}
