//! FileCheck, by way of litcheck. It differs from LLVM's in corners, so the run under LLVM's lit is the authority.

use std::error::Error;
use std::process::ExitCode;

use clap::{Arg, Args, Command, FromArgMatches};
use litcheck_filecheck::litcheck::reporting::PrintDiagnostic;
use litcheck_filecheck::{Config, Options, Test, litcheck, source_file};
use regex::Regex;

pub fn main() -> ExitCode {
    check().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn check() -> Result<(), Box<dyn Error>> {
    let command =
        Command::new("FileCheck").arg(Arg::new("checks").required(true)).arg(Arg::new("input").long("input-file"));
    let matches = Options::augment_args(command).try_get_matches()?;
    let config = Config { options: Options::from_arg_matches(&matches)?, ..Config::default() };
    // LLVM's FileCheck takes a run of blanks for one, and litcheck does not.
    let blanks = Regex::new(r"[ \t]+")?;
    // Nor does it give back what a capture has taken when a later variable fails, so a value's name is kept to one word.
    let names = Regex::new(r"(%\[\[\w+:)\.\*\]\]")?;
    let load = |argument| {
        let path = matches.get_one::<String>(argument).map_or("/dev/stdin", String::as_str);
        let mut text = String::from_utf8_lossy(&std::fs::read(path)?).into_owned();
        if !config.options.strict_whitespace {
            text = blanks.replace_all(&text, " ").into_owned();
        }
        if argument == "checks" {
            let narrow = |line| {
                if str::contains(line, "{LITERAL}") { line.into() } else { names.replace_all(line, "${1}[^ ]*]]") }
            };
            text = text.split_inclusive('\n').map(narrow).collect();
        }
        Ok::<_, std::io::Error>(source_file!(config, path.to_owned(), text))
    };
    let verdict = Test::new(load("checks")?, &config).verify(load("input")?);
    verdict.map(drop).map_err(|error| PrintDiagnostic::new(error).to_string().into())
}
