//! What `gpuir run` and `gpuir-runner` share: starting a program, natively or in the simulator.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use clap::{Arg, ArgMatches, value_parser};

use super::flags::{switch_variable, with_value};
use super::{Outcome, Stop, files, write_stderr};
use crate::ir::Op;
use crate::simulate::profile::ProfiledLine;
use crate::simulate::{self, DEFAULT_MAX_STEPS, Options, Report, Stream};

pub fn is_simulated() -> Outcome<bool> {
    switch_variable("GPUIR_SIMULATE")
}

pub fn max_steps_flag() -> Arg {
    with_value("max-steps", "N", "End a simulation after N instructions of waves and the host [default: 2000000000]")
        .value_parser(value_parser!(u64))
}

pub fn max_steps(flags: &ArgMatches) -> u64 {
    flags.get_one("max-steps").copied().unwrap_or(DEFAULT_MAX_STEPS)
}

/// What the program prints goes to `captured`, or else to standard output as it comes.
pub fn simulate(
    root: Op,
    options: &Options,
    mut captured: Option<&mut Vec<u8>>,
    profile: Option<&mut Vec<ProfiledLine>>,
) -> Outcome<Result<u8, Report>> {
    const MOST_CAPTURED_BYTES: usize = 1 << 28;
    let mut written = Ok(());
    let outcome = simulate::run(root, options, profile, |stream, bytes| {
        match (stream, &mut captured) {
            (Stream::Errors, _) => write_stderr(&String::from_utf8_lossy(bytes)),
            (Stream::Output, Some(captured)) if captured.len() > MOST_CAPTURED_BYTES => {
                written = Err(Stop::Error(format!(
                    "the program prints more than the {MOST_CAPTURED_BYTES} bytes that a report holds"
                )));
            }
            (Stream::Output, Some(captured)) => captured.extend(bytes),
            (Stream::Output, None) => written = files::write_stdout(bytes),
        }
        written.is_ok()
    });
    // A fault counts even if the output's reader has gone.
    if outcome.is_err() { Ok(outcome) } else { written.map(|()| outcome) }
}

/// Taking this process's place gives the program the signals and the exit status, and leaves no file to remove.
pub fn become_program(program: &File, name: &[u8], arguments: impl Iterator<Item = OsString>) -> Stop {
    let why = Command::new(format!("/proc/self/fd/{}", program.as_raw_fd()))
        .arg0(OsStr::from_bytes(name))
        .args(arguments)
        .exec();
    Stop::Error(format!("cannot start the program: {}", files::explain(&why)))
}
