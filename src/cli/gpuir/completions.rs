//! `gpuir completions`: prints the script that makes a shell complete commands, flags and their values.

use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;

use crate::cli::{Outcome, files};

pub fn command() -> Command {
    Command::new("completions")
        .about("Print a shell's completion script")
        .arg(Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell)))
}

pub fn run(flags: &ArgMatches) -> Outcome {
    let mut script = Vec::new();
    if let Some(&shell) = flags.get_one::<Shell>("shell") {
        clap_complete::generate(shell, &mut super::command(), "gpuir", &mut script);
    }
    files::write_stdout(&script)
}
