//! The one file that a command works on, and the folder into which it writes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Arg, ArgMatches, ValueHint, value_parser};

use crate::cli::reporter::Style;
use crate::cli::{Outcome, Stop, files, flags};
use crate::ir::{Diagnostic, Ir, OpId, Result, Source, Span};
use crate::syntax::parse_file;
use crate::verify::verify;

pub fn argument(help: &'static str) -> Arg {
    let file = Arg::new("input").value_name("FILE").required(true).help(help);
    file.value_parser(value_parser!(PathBuf)).value_hint(ValueHint::FilePath)
}

pub struct Input<'f> {
    flags: &'f ArgMatches,
    /// `None` for standard input.
    pub path: Option<&'f Path>,
    pub source: Arc<Source>,
    /// The input and what its settings came from.
    pub files_read: Vec<PathBuf>,
}

impl<'f> Input<'f> {
    pub fn read(flags: &'f ArgMatches) -> Outcome<Input<'f>> {
        let (path, source) = (files::named(flags.get_one("input")), files::read_input(flags.get_one("input"))?);
        Ok(Input { flags, path, source: Arc::new(source), files_read: path.map(PathBuf::from).into_iter().collect() })
    }

    /// The file's name without its folder and extension.
    pub fn stem(&self) -> &[u8] {
        self.path.and_then(Path::file_stem).map_or(b"stdin", |stem| stem.as_encoded_bytes())
    }

    /// Parses and verifies.
    pub fn parse(&mut self) -> Outcome<(Ir, OpId)> {
        let project = flags::project_of(self.path, self.flags)?;
        self.files_read.extend(project.files);
        let mut ir = Ir::new(self.source.clone(), project.settings);
        ir.threads = super::threads(self.flags);
        let root = self.reporting(|_| {
            self.source.check_is_text()?;
            let root = parse_file(&mut ir, Span::new(0, self.source.text().len()), true)?;
            verify(ir.op(root)).map(|()| root)
        })?;
        Ok((ir, root))
    }

    /// Shows the warnings that `work` collects, and its error.
    pub fn reporting<T>(&self, work: impl FnOnce(&mut Vec<Diagnostic>) -> Result<T>) -> Outcome<T> {
        let mut found = Vec::new();
        let value = work(&mut found).map_err(|error| found.push(error));
        for diagnostic in found.into_iter().flat_map(Diagnostic::into_list) {
            Style::new(self.flags).show(&diagnostic, &self.source);
        }
        value.map_err(|()| Stop::Failed)
    }

    /// Writes a file whole or not at all, making its folder if need be, but never over the input.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Outcome {
        let failure = |why: &str| Stop::Error(format!("cannot write '{}': {why}", path.display()));
        let input = self.path.and_then(|input| input.canonicalize().ok());
        if input.is_some() && input == path.canonicalize().ok() {
            return Err(failure("it is the input"));
        }
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(|why| {
                Stop::Error(format!("cannot make the folder '{}': {}", folder.display(), files::explain(&why)))
            })?;
        }
        files::replace_file(path, bytes).map_err(|why| failure(&files::explain(&why)))
    }
}
