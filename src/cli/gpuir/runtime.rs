//! `gpuir runtime`: prints the runtime's source, for those who link a program themselves.

use clap::{Arg, ArgMatches, Command};

use crate::cli::flags::Flags;
use crate::cli::{Outcome, files};
use crate::target::BACKENDS;
use crate::target::host::runtime_source;

pub fn command() -> Command {
    Command::new("runtime").about("Print the C source of the runtime that host code calls").arg(
        Arg::new("driver").value_name("DRIVER").required(true).value_parser(BACKENDS.map(|backend| backend.driver())),
    )
}

pub fn run(flags: &ArgMatches) -> Outcome {
    let backend = BACKENDS.into_iter().find(|backend| flags.text("driver") == Some(backend.driver()));
    files::write_stdout(runtime_source(backend).as_bytes())
}
