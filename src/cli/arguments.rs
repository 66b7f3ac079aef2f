//! Reads a command line as LLVM's tools do: one dash or two, `@file`, and a flag for each pass.

use std::ffi::OsString;

use clap::{ArgMatches, Command};

use super::{Outcome, Stop, files, write_stderr};
use crate::ir::{Diagnostic, Loc, Source};
use crate::passes::{Pass, missing};

/// Files of arguments may name others, to this depth.
const MAX_FILE_DEPTH: usize = 16;

const SWITCH_VALUE: &str = "[=<BOOL>]";

pub struct Arguments {
    pub matches: ArgMatches,
    /// In order, each with the argument that names it.
    pub passes: Vec<(&'static Pass, String)>,
}

enum Refusal {
    /// As it was written, and its name.
    UnknownFlag(String, String),
    /// An error, or help that was asked for.
    Clap(clap::Error),
}

/// Tries a command with a few of the flags first, if there is one.
pub fn read(common: Option<Command>, whole: fn() -> Command, passes: &[&'static Pass]) -> Outcome<Arguments> {
    let mut words = Vec::new();
    expand_files(std::env::args_os().skip(1), &mut Vec::new(), &mut words)?;
    if let Some(Ok(arguments)) = common.map(|common| match_words(common, &words, passes)) {
        return Ok(arguments);
    }
    match match_words(whole(), &words, passes) {
        Ok(arguments) => Ok(arguments),
        Err(Refusal::UnknownFlag(flag, name)) => Err(unknown_flag(&flag, &name, &whole(), passes)),
        Err(Refusal::Clap(error)) if error.use_stderr() => {
            write_stderr(&error.to_string());
            Err(Stop::Failed)
        }
        Err(Refusal::Clap(help)) => {
            // That a switch may be given a value is said once, not beside each.
            let help = help.to_string().replace(SWITCH_VALUE, &" ".repeat(SWITCH_VALUE.len()));
            files::write_stdout(help.as_bytes()).and(Err(Stop::Done))
        }
    }
}

fn match_words(command: Command, words: &[OsString], passes: &[&'static Pass]) -> Result<Arguments, Refusal> {
    let (mut for_clap, mut pass_flags) = (vec![OsString::from(command.get_name())], Vec::new());
    let mut words = words.iter().cloned();
    while let Some(word) = words.next() {
        if word == "--" {
            for_clap.extend(std::iter::once(word).chain(words));
            break;
        }
        let Some(flag) = word.to_str().filter(|word| word.starts_with('-') && word.len() > 1) else {
            for_clap.push(word);
            continue;
        };
        let body = flag.strip_prefix("--").unwrap_or(&flag[1..]);
        let (name, value) = body.split_at(body.find('=').unwrap_or(body.len()));
        if let Some(pass) = passes.iter().find(|pass| pass.name == name) {
            pass_flags.push((*pass, flag.to_owned()));
            continue;
        }
        let is_named = |arg: &&clap::Arg| {
            arg.get_long() == Some(name) || arg.get_short().is_some_and(|short| name.chars().eq([short]))
        };
        let Some(arg) = command.get_arguments().find(is_named) else {
            match name.strip_prefix('j').is_some_and(|count| count.parse::<usize>().is_ok()) {
                true => for_clap.push(word),
                false => return Err(Refusal::UnknownFlag(flag.into(), name.into())),
            }
            continue;
        };
        for_clap.push(format!("--{}{value}", arg.get_long().unwrap_or(name)).into());
        if value.is_empty() && arg.get_action().takes_values() && !arg.is_require_equals_set() {
            for_clap.extend(words.next());
        }
    }
    Ok(Arguments { matches: command.try_get_matches_from(for_clap).map_err(Refusal::Clap)?, passes: pass_flags })
}

fn unknown_flag(flag: &str, name: &str, command: &Command, passes: &[&Pass]) -> Stop {
    let flags = command.get_arguments().filter_map(clap::Arg::get_long).chain(passes.iter().map(|pass| pass.name));
    let spelled: Vec<String> = flags.map(|flag| format!("--{flag}")).collect();
    let error =
        Diagnostic::error(Loc::Unknown, "").suggesting(&format!("--{name}"), spelled.iter().map(String::as_str));
    let help = missing::only_in_mlir(name)
        .filter(|_| !passes.is_empty())
        .or(error.help.clone())
        .unwrap_or_else(|| format!("try '{} --help'", command.get_name()));
    Stop::Error(format!("Unknown command line argument '{flag}'.\nnote: {help}"))
}

/// Replaces each `@file` with the words in that file, split as a shell would.
fn expand_files(words: impl IntoIterator<Item = OsString>, open: &mut Vec<String>, out: &mut Vec<OsString>) -> Outcome {
    for word in words {
        let Some(path) = word.to_str().and_then(|word| word.strip_prefix('@')) else {
            out.push(word);
            continue;
        };
        let error = |why: &str| Stop::Error(format!("cannot read arguments from '{path}': {why}"));
        if open.len() == MAX_FILE_DEPTH || open.iter().any(|other| other == path) {
            return Err(error("recursive expansion"));
        }
        let text = Source::read(path.as_ref()).map_err(|why| error(&files::explain(&why)))?;
        let text = str::from_utf8(text.text()).map_err(|_| error("the file must be UTF-8"))?;
        let inner = shlex::split(&text.replace("\r\n", "\n")).ok_or_else(|| error("a quotation is not closed"))?;
        open.push(path.to_owned());
        expand_files(inner.into_iter().map(OsString::from), open, out)?;
        open.pop();
    }
    Ok(())
}
