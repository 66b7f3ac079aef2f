//! `gpuir compare`: runs two forms of a program, and says whether they differ.

use clap::{ArgMatches, Command};

use super::input::{self, Input, Shown};
use crate::cli::{Outcome, Stop, comparing, files};
use crate::passes::results::nothing_to_run;
use crate::simulate::Program;
use crate::simulate::compare::{Difference, Verdict, compare};

pub fn command() -> Command {
    Command::new("compare")
        .about("Run two forms of a program on the same inputs, and say whether their results differ")
        .args([
            input::argument("The program, at any level; - for standard input").value_name("BEFORE"),
            input::argument("What some compiler has made of it").id("after").value_name("AFTER"),
        ])
        .args(comparing::flags())
        .args(super::reading_flags())
}

pub fn run(flags: &ArgMatches) -> Outcome {
    let shown = Shown::default();
    let mut inputs = [Input::read(flags, &shown)?, Input::named("after", flags, &shown)?];
    let parsed = [inputs[0].parse()?, inputs[1].parse()?];
    let [before, after] =
        [0, 1].map(|side| inputs[side].reporting(|_| Program::new(parsed[side].0.op(parsed[side].1))));
    let before = before?;
    let verdict = compare(&before, &after?, &comparing::options(flags));
    for (side, reason) in &verdict.left_out {
        let input = &inputs[*side as usize];
        input.show(&reason.clone().into_warning(), &input.source);
    }
    match &verdict.difference {
        Some(Difference { function, input, what, fault, .. }) => {
            let lines: String = input.iter().map(|line| format!("  with {line}\n")).collect();
            _ = files::write_stdout(format!("The results of {function} differ: {what}\n{lines}").as_bytes());
            fault.iter().for_each(|fault| inputs[1].show(fault, &inputs[1].source));
            Err(Stop::Failed)
        }
        None if verdict.functions == 0 => inputs[0].reporting(|_| {
            let mut error = nothing_to_run(before.root, &Verdict::default());
            error.help.take_if(|_| !verdict.left_out.is_empty());
            Err(error)
        }),
        None => files::write_stdout(format!("The same results: {verdict}\n").as_bytes()),
    }
}
