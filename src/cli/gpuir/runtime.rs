//! `gpuir runtime`: prints the runtime's source, for those who link a program themselves.

use clap::{Arg, ArgMatches, Command};

use crate::cli::flags::Flags;
use crate::cli::{Outcome, files};
use crate::target::host::{Vendor, runtime_source};

pub fn command() -> Command {
    Command::new("runtime")
        .about("Print the C source of the runtime that host code calls")
        .arg(Arg::new("driver").value_name("DRIVER").required(true).value_parser(["cuda", "hip"]))
}

pub fn run(flags: &ArgMatches) -> Outcome {
    let vendor = if flags.text("driver") == Some("cuda") { Vendor::Nvidia } else { Vendor::Amd };
    files::write_stdout(runtime_source(Some(vendor)).as_bytes())
}
