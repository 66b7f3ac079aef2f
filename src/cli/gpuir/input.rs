//! The one file that a command works on, and the folder into which it writes.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Arg, ArgMatches, ValueHint, value_parser};
use serde_json::{Value, json};

use super::check::diagnostic_json;
use crate::bytecode::read_any;
use crate::cli::files::Staged;
use crate::cli::reporter::Style;
use crate::cli::{Outcome, Stop, files, flags};
use crate::ir::{Diagnostic, Ir, Loc, OpId, Result, Source, Span};
use crate::project::Project;
use crate::spec::FileError;
use crate::verify::verify;

pub fn argument(help: &'static str) -> Arg {
    let file = Arg::new("input").value_name("FILE").required(true).help(help);
    file.value_parser(value_parser!(PathBuf)).value_hint(ValueHint::FilePath)
}

/// A file to write.
pub struct Product<'a> {
    pub path: PathBuf,
    pub bytes: Cow<'a, [u8]>,
    pub is_program: bool,
}

impl<'a> Product<'a> {
    pub fn new(path: PathBuf, bytes: impl Into<Cow<'a, [u8]>>) -> Product<'a> {
        Product { path, bytes: bytes.into(), is_program: false }
    }

    fn failure(&self, why: &str) -> Stop {
        Stop::Error(format!("cannot write '{}': {why}", self.path.display()))
    }
}

pub struct Input<'f> {
    flags: &'f ArgMatches,
    /// `None` for standard input.
    pub path: Option<&'f Path>,
    pub source: Arc<Source>,
    /// The input and what its settings came from.
    pub files_read: Vec<PathBuf>,
    shown: &'f Shown,
}

impl<'f> Input<'f> {
    pub fn read(flags: &'f ArgMatches, shown: &'f Shown) -> Outcome<Input<'f>> {
        Input::named("input", flags, shown)
    }

    /// The file of another argument.
    pub fn named(argument: &str, flags: &'f ArgMatches, shown: &'f Shown) -> Outcome<Input<'f>> {
        let (path, source) = (files::named(flags.get_one(argument)), files::read_input(flags.get_one(argument))?);
        Ok(Input {
            flags,
            path,
            shown,
            source: Arc::new(source),
            files_read: path.map(PathBuf::from).into_iter().collect(),
        })
    }

    /// The file's name without its folder and extension.
    pub fn stem(&self) -> &[u8] {
        self.path.and_then(Path::file_stem).map_or(b"stdin", |stem| stem.as_encoded_bytes())
    }

    /// Parses and verifies.
    pub fn parse(&mut self) -> Outcome<(Ir, OpId)> {
        let project =
            Project::of(self.path, &flags::choices(self.flags)?).map_err(|FileError { source, diagnostic }| {
                self.show(&diagnostic, &source);
                Stop::Failed
            })?;
        self.files_read.extend(project.files);
        let mut ir = Ir::new(self.source.clone(), project.settings);
        ir.threads = super::threads(self.flags);
        let root = self.reporting(|warnings| {
            let root = read_any(&mut ir, Span::new(0, self.source.text().len()), true)?;
            verify(ir.op(root))?;
            warnings.append(&mut ir.reading_warnings);
            Ok(root)
        })?;
        Ok((ir, root))
    }

    pub fn show(&self, diagnostic: &Diagnostic, source: &Source) {
        Style::new(self.flags).show(diagnostic, source);
        self.shown.0.borrow_mut().push(diagnostic_json(diagnostic, source));
    }

    /// Shows the warnings that `work` collects, and its error.
    pub fn reporting<T>(&self, work: impl FnOnce(&mut Vec<Diagnostic>) -> Result<T>) -> Outcome<T> {
        let mut found = Vec::new();
        let value = work(&mut found).map_err(|error| found.push(error));
        for diagnostic in found.into_iter().flat_map(Diagnostic::into_list) {
            self.show(&diagnostic, &self.source);
        }
        value.map_err(|()| Stop::Failed)
    }

    /// Writes all of the files or none, making their folders if need be, but never over the input.
    pub fn write(&self, products: &[Product]) -> Outcome {
        let staged = products.iter().map(|product| self.stage(product)).collect::<Outcome<Vec<_>>>()?;
        let commit = |(staged, product): (Staged, &Product)| {
            staged.commit().map_err(|why| product.failure(&files::explain(&why)))
        };
        staged.into_iter().zip(products).try_for_each(commit)
    }

    fn stage<'p>(&self, product: &'p Product) -> Outcome<Staged<'p>> {
        let path = &product.path;
        let input = self.path.and_then(|input| input.canonicalize().ok());
        if input.is_some() && input == path.canonicalize().ok() {
            return Err(product.failure("it is the input"));
        }
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(|why| {
                Stop::Error(format!("cannot make the folder '{}': {}", folder.display(), files::explain(&why)))
            })?;
        }
        Staged::new(path, vec![&product.bytes], product.is_program)
            .map_err(|why| product.failure(&files::explain(&why)))
    }
}

/// The diagnostics that a command has shown, and the rest of a report that is to hold them.
#[derive(Default)]
pub struct Shown(RefCell<Vec<Value>>, RefCell<Option<Value>>);

impl Shown {
    pub fn report(&self, fields: Value) {
        self.1.replace(Some(fields));
    }
}

/// Runs a command whose report may be JSON. If it fails, its diagnostics are that report.
pub fn with_report(flags: &ArgMatches, command: fn(&ArgMatches, &Shown) -> Outcome) -> Outcome {
    let shown = Shown::default();
    let outcome = command(flags, &shown);
    let mut diagnostics = shown.0.into_inner();
    if let Err(Stop::Error(message)) = &outcome {
        let name = flags.get_one::<PathBuf>("input").map(|path| path.to_string_lossy()).unwrap_or_default();
        diagnostics.push(diagnostic_json(&Diagnostic::error(Loc::Unknown, message), &Source::new(&*name, Vec::new())));
    }
    let has_failed = super::wants_json(flags) && diagnostics.iter().any(|diagnostic| diagnostic["severity"] == "error");
    let Some(mut report) = shown.1.into_inner().or(has_failed.then(|| json!({}))) else { return outcome };
    report["diagnostics"] = diagnostics.into();
    // The command's own failure is the one to report.
    let written = super::write_json(&report);
    outcome.and(written)
}
