//! `gpuir run`: builds a program's executable and becomes it.

use std::ffi::{OsStr, OsString};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process;

use clap::{Arg, ArgMatches, Command, value_parser};

use super::compilation::{self, Compilation};
use super::input;
use super::input::Shown;
use crate::cli::{Outcome, Stop, files};
use crate::target::serialize::ObjectFormat;

pub fn command() -> Command {
    Command::new("run")
        .about("Build a program's executable and run it")
        .args([
            input::argument("MLIR text with a function @main; - for standard input"),
            compilation::target_flag("The chip or target ID [default: the one that each module selects]"),
            Arg::new("arguments")
                .value_name("ARGUMENTS")
                .help("What to pass to the program")
                .last(true)
                .num_args(0..)
                .value_parser(value_parser!(OsString)),
        ])
        .args(compilation::flags())
}

pub fn run(flags: &ArgMatches) -> Outcome {
    let shown = Shown::default();
    let compilation = Compilation::open(flags, &shown)?;
    let objects = compilation.host_objects(&compilation.units(ObjectFormat::Fatbin)?, true)?;
    let program = objects.first().ok_or(Stop::Failed)?.link().map_err(Stop::Error)?;
    // Taking this process's place gives the program the signals and the exit status, and leaves no file to remove.
    let why = process::Command::new(format!("/proc/self/fd/{}", program.as_raw_fd()))
        .arg0(OsStr::from_bytes(compilation.input.stem()))
        .args(flags.get_many::<OsString>("arguments").into_iter().flatten())
        .exec();
    Err(Stop::Error(format!("cannot start the program: {}", files::explain(&why))))
}
