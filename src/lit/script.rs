//! Runs a file's RUN lines, with no shell: commands joined by `|` and `&&`, with `not`, `env` and redirections.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::{env, io};

use crate::ir::{Diagnostic, Result, Span, explain_io};

/// What a RUN line gives to FileCheck.
pub struct Checked {
    pub span: Span,
    pub prefixes: Vec<String>,
    pub output: String,
    /// Where the input is split, if it is.
    pub marker: Option<String>,
}

struct Shell<'a> {
    substitutions: [(char, &'a Path); 4],
    tools: &'a Path,
}

/// Each with its continuations.
fn run_lines(text: &str) -> Vec<(Span, String)> {
    let (mut all, mut offset, mut is_continued) = (Vec::<(Span, String)>::new(), 0, false);
    for line in text.split_inclusive('\n') {
        if let Some((before, command)) = line.split_once("RUN:") {
            let command = command.trim();
            match all.last_mut().filter(|_| is_continued) {
                Some((_, earlier)) => *earlier += &format!(" {}", command.trim_end_matches('\\')),
                None => all.push((Span::at(offset + before.len()), command.trim_end_matches('\\').into())),
            }
            is_continued = command.ends_with('\\');
        }
        offset += line.len();
    }
    all
}

/// The parts between the separators that stand outside quotes.
fn split<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let (mut parts, mut start, mut quote) = (Vec::new(), 0, None);
    for (at, character) in text.char_indices() {
        match quote {
            Some(open) if open == character => quote = None,
            None if matches!(character, '\'' | '"') => quote = Some(character),
            None if at >= start && text[at..].starts_with(separator) => {
                parts.push(&text[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

/// The values of a flag that takes one dash or two, and `=` or a space.
fn flag_values<'w>(words: &'w [String], name: &str) -> impl Iterator<Item = &'w str> {
    words.iter().enumerate().filter_map(move |(at, word)| {
        match word.strip_prefix('-')?.trim_start_matches('-').strip_prefix(name)? {
            "" => Some(words.get(at + 1).map_or("", String::as_str)),
            rest => rest.strip_prefix('='),
        }
    })
}

pub fn run(text: &str, path: &Path, tools: &Path) -> Result<Vec<Checked>> {
    let scratch = tempfile::tempdir().map_err(|why| Diagnostic::error(Span::at(0), explain_io(&why)))?;
    let (folder, temporary) = (path.parent().unwrap_or(path), scratch.path().join("tmp"));
    let shell = Shell { substitutions: [('s', path), ('S', folder), ('p', folder), ('t', &temporary)], tools };
    let mut checked = Vec::new();
    for (span, line) in run_lines(text) {
        for pipeline in split(&line, "&&") {
            checked.extend(shell.pipeline(pipeline, span).map_err(|why| Diagnostic::error(span, why))?);
        }
    }
    Ok(checked)
}

impl Shell<'_> {
    /// A path stays within its word, whatever it holds.
    fn substituted(&self, word: &str) -> OsString {
        let (mut done, mut rest) = (OsString::new(), word);
        while let Some((before, after)) = rest.split_once('%') {
            let path = self.substitutions.iter().find(|(letter, _)| after.starts_with(*letter)).map(|(_, path)| path);
            done.extend([before.as_ref(), path.map_or("%".as_ref(), |path| path.as_os_str())]);
            rest = &after[usize::from(path.is_some() || after.starts_with('%'))..];
        }
        done.push(rest);
        done
    }

    fn pipeline(&self, text: &str, span: Span) -> Result<Option<Checked>, String> {
        let (mut output, mut marker) = (Vec::new(), None);
        for command in split(text, "|") {
            let is_plain = ["$(", "`", ";"].iter().all(|syntax| split(command, syntax).len() == 1);
            let words = shlex::split(command).filter(|words| is_plain && !words.is_empty());
            let words =
                words.ok_or("this RUN line needs a shell; only `|`, `&&`, `<`, `>` and `2>&1` are understood")?;
            if Path::new(&words[0]).file_name().is_some_and(|name| name.to_string_lossy().starts_with("FileCheck")) {
                if !words.iter().any(|word| word == "%s") {
                    return Ok(None);
                }
                let redirected = words.iter().skip_while(|word| *word != "<").nth(1).map(String::as_str);
                if let Some(file) = redirected.or(flag_values(&words, "input-file").next()) {
                    output = fs::read(self.substituted(file)).map_err(|why| format!("{file}: {}", explain_io(&why)))?;
                }
                let lists = flag_values(&words, "check-prefix").chain(flag_values(&words, "check-prefixes"));
                let mut prefixes: Vec<String> = lists.flat_map(|list| list.split(',')).map(String::from).collect();
                prefixes.extend(prefixes.is_empty().then(|| "CHECK".into()));
                return Ok(Some(Checked { span, prefixes, output: String::from_utf8_lossy(&output).into(), marker }));
            }
            for flag in words.iter().filter_map(|word| word.trim_start_matches('-').strip_prefix("split-input-file")) {
                marker.get_or_insert(flag.strip_prefix('=').filter(|it| !it.is_empty()).unwrap_or("// -----").into());
            }
            output = self
                .command(&words, &output)
                .map_err(|why| format!("cannot run '{}': {}", command.trim(), explain_io(&why)))??;
        }
        Ok(None)
    }

    /// gpuir's programs are the ones beside this, and stand in for those of MLIR that are not on `PATH`.
    fn program(&self, name: &str) -> OsString {
        let is_on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|it| it.join(name).exists());
        let own =
            name.strip_prefix("mlir-").filter(|_| !is_on_path).map_or(name.into(), |tool| format!("gpuir-{tool}"));
        let beside = self.tools.join(&own);
        if own.starts_with("gpuir") && beside.exists() { beside.into() } else { self.substituted(name) }
    }

    /// Gives what it prints, or how it has failed.
    fn command(&self, words: &[String], input: &[u8]) -> io::Result<Result<Vec<u8>, String>> {
        let start = words.iter().position(|word| word != "not" && word != "env" && !word.contains('=')).unwrap_or(0);
        let mut command = Command::new(self.program(&words[start]));
        let variables = words[..start].iter().filter_map(|word| word.split_once('='));
        command.envs(variables.map(|(name, value)| (name, self.substituted(value))));
        let [mut stdin, mut output, mut errors] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        stdin.write_all(input).and_then(|()| stdin.rewind())?;
        let (mut stdout, mut stderr, mut rest) = (output.try_clone()?, errors.try_clone()?, words[start + 1..].iter());
        while let Some(word) = rest.next() {
            let operator = ["2>&1", "2>", ">>", ">", "<"].into_iter().find(|operator| word.starts_with(operator));
            let mut file = || match &word[operator.map_or(0, str::len)..] {
                "" => self.substituted(rest.next().map_or("", String::as_str)),
                attached => self.substituted(attached),
            };
            match operator {
                Some("2>&1") => stderr = stdout.try_clone()?,
                Some("2>") => stderr = File::create(file())?,
                Some(">>") => stdout = File::options().append(true).create(true).open(file())?,
                Some(">") => stdout = File::create(file())?,
                Some(_) => stdin = File::open(file())?,
                None => _ = command.arg(self.substituted(word)),
            }
        }
        let status = command.stdin(stdin).stdout(stdout).stderr(stderr).status()?;
        let read = |file: &mut File| {
            let mut bytes = Vec::new();
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
        };
        let is_negated = words[..start].iter().any(|word| word == "not");
        if status.code().is_some_and(|code| (code != 0) == is_negated) {
            return read(&mut output).map(Ok);
        }
        let errors = String::from_utf8_lossy(&read(&mut errors)?).into_owned();
        Ok(Err(format!("'{}' ended with {status}\n{}", words[start], errors.trim_end()).trim_end().into()))
    }
}
