//! The settings for an input: those that a tool is given, over those of the nearest `gpuir.toml` above the input.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use crate::ir::{Compat, Diagnostic, Settings, Source, Span};
use crate::spec::{self, FileError};

pub const FILE_NAME: &str = "gpuir.toml";

/// What flags and the environment say, or what the file says.
#[derive(Clone, Default)]
pub struct Choices {
    pub compat: Option<Compat>,
    pub allow_unregistered_dialects: bool,
    pub dialect_files: Vec<PathBuf>,
}

pub struct Project {
    pub settings: Settings,
    /// The files that the settings were read from.
    pub files: Vec<PathBuf>,
}

impl Project {
    /// For standard input, which has no path, the search starts in the working directory.
    pub fn of(input: Option<&Path>, given: &Choices) -> Result<Project, FileError> {
        let start = std::path::absolute(input.unwrap_or(Path::new(FILE_NAME))).unwrap_or_default();
        let file = start.ancestors().skip(1).map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file());
        let stored = file.as_deref().map(Choices::read).transpose()?.unwrap_or_default();

        let mut files: Vec<PathBuf> = Vec::new();
        for path in stored.dialect_files.iter().chain(&given.dialect_files) {
            let is_same = |other: &PathBuf| {
                other.canonicalize().is_ok_and(|other| path.canonicalize().is_ok_and(|own| own == other))
            };
            files.extend((!files.iter().any(is_same)).then(|| path.clone()));
        }
        let settings = Settings {
            compat: given.compat.or(stored.compat).unwrap_or_default(),
            allow_unregistered_dialects: given.allow_unregistered_dialects || stored.allow_unregistered_dialects,
            dialects: spec::load(&files.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?)?,
            ..Settings::default()
        };
        files.extend(file);
        Ok(Project { settings, files })
    }
}

fn read(path: &Path) -> Result<Arc<Source>, FileError> {
    Source::read(path).map(Arc::new).map_err(|why| {
        let source = Arc::new(Source::new(&*path.to_string_lossy(), Vec::new()));
        let message = format!("cannot read '{}': {}", path.display(), crate::ir::explain_io(&why));
        FileError { source, diagnostic: Diagnostic::error(crate::ir::Loc::Unknown, message) }
    })
}

impl Choices {
    fn read(path: &Path) -> Result<Choices, FileError> {
        let source = read(path)?;
        let stored = Choices::parse(source.text(), path.parent().unwrap_or(path));
        stored.map_err(|diagnostic| FileError { source, diagnostic })
    }

    fn parse(text: &[u8], folder: &Path) -> Result<Choices, Diagnostic> {
        const KEYS: [&str; 3] = ["compat", "allow-unregistered-dialect", "dialect-files"];
        let error = |range: std::ops::Range<usize>, message: &str| {
            Diagnostic::error(Span::new(range.start, range.end), message)
        };
        let text = str::from_utf8(text)
            .map_err(|why| Diagnostic::error(Span::at(why.valid_up_to()), "the file must be UTF-8"))?;
        let table = DeTable::parse(text).map_err(|why| error(why.span().unwrap_or_default(), why.message()))?;
        let mut stored = Choices::default();
        for (key, value) in table.get_ref() {
            match (&**key.get_ref(), value.get_ref()) {
                ("compat", DeValue::String(mode)) if mode == "mlir-22" => stored.compat = Some(Compat::Mlir22),
                ("compat", _) => return Err(error(value.span(), "expected \"mlir-22\"")),
                ("allow-unregistered-dialect", &DeValue::Boolean(allow)) => stored.allow_unregistered_dialects = allow,
                ("allow-unregistered-dialect", _) => return Err(error(value.span(), "expected true or false")),
                ("dialect-files", DeValue::Array(names)) => {
                    for name in names.iter() {
                        let path = name.get_ref().as_str().map(|name| folder.join(name));
                        let path = path.ok_or_else(|| error(name.span(), "expected a file name in quotes"))?;
                        if !path.is_file() {
                            return Err(error(name.span(), &format!("there is no file '{}'", path.display())));
                        }
                        stored.dialect_files.push(path);
                    }
                }
                ("dialect-files", _) => return Err(error(value.span(), "expected a list of file names")),
                (other, _) => {
                    return Err(error(key.span(), &format!("unknown setting '{other}'")).suggesting(other, KEYS));
                }
            }
        }
        Ok(stored)
    }
}
