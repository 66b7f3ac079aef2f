//! The command-line tools. Only their `main` functions may call this module.

mod arguments;
mod comparing;
mod dumps;
mod execution;
mod files;
mod flags;
mod gpuir;
mod opt;
mod pass_list;
mod reporter;
mod runner;
mod session;
mod split;
mod stages;
mod timing;
mod translate;
mod version_page;

use std::io::Write;
use std::process::{self, ExitCode};
use std::{env, panic};

use crate::stack::with_large_stack;

/// The whole of `gpuir`.
pub fn gpuir() -> ExitCode {
    run_tool(gpuir::run)
}

/// The whole of `gpuir-opt`.
pub fn opt() -> ExitCode {
    run_tool(opt::run)
}

/// The whole of `gpuir-translate`.
pub fn translate() -> ExitCode {
    run_tool(translate::run)
}

/// The whole of `gpuir-runner`.
pub fn runner() -> ExitCode {
    run_tool(runner::run)
}

/// The whole of `gpuir-lsp`. Editors pass flags such as `--stdio`, which change nothing.
pub fn lsp() -> ExitCode {
    match std::env::args_os().nth(1).as_ref().and_then(|argument| argument.to_str()) {
        Some("--version") => print_line(concat!("gpuir-lsp ", env!("CARGO_PKG_VERSION"))),
        Some("--help" | "-h") => {
            print_line("A language server for MLIR files. An editor starts it, with no arguments.")
        }
        _ => finish(if with_large_stack(crate::lsp::serve) { Ok(()) } else { Err(Stop::Failed) }),
    }
}

fn print_line(text: &str) -> ExitCode {
    finish(writeln!(std::io::stdout(), "{text}").map_err(|_| Stop::Failed))
}

/// Why a tool stops before its normal end.
enum Stop {
    /// There is nothing more to do: help was printed, or nobody reads the output.
    Done,
    /// Errors have been reported.
    Failed,
    /// An error that belongs to no place in the input, not yet reported.
    Error(String),
    /// A simulated program has ended with this.
    Status(u8),
}

type Outcome<T = ()> = Result<T, Stop>;

/// Makes a panic a crash, so that a test that expects an error cannot pass by one.
const ABORT_VARIABLE: &str = "GPUIR_ABORT_ON_PANIC";

fn run_tool(run: fn() -> Outcome) -> ExitCode {
    let show_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if env::var_os(ABORT_VARIABLE).is_some() {
            show_panic(panic);
            process::abort();
        }
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        let message = panic.payload_as_str().unwrap_or_default();
        write_stderr(&format!("error: internal error{place}: {message}\nnote: this is a bug in gpuir\n"));
    }));
    finish(without_panic(run))
}

fn without_panic(run: fn() -> Outcome) -> Outcome {
    panic::catch_unwind(|| with_large_stack(run)).unwrap_or(Err(Stop::Failed))
}

fn finish(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(()) | Err(Stop::Done) => ExitCode::SUCCESS,
        Err(Stop::Failed) => ExitCode::FAILURE,
        Err(Stop::Status(status)) => status.into(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_ends_as_a_failure() {
        assert_eq!(finish(without_panic(|| panic!("a bug"))), ExitCode::FAILURE);
    }
}
