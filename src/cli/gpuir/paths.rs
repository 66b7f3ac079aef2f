//! The files and folders that `fmt` and `check` are given.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::{Arg, ArgMatches, value_parser};
use rustc_hash::FxHashSet;

use crate::cli::{Outcome, Stop, files};

pub fn argument() -> Arg {
    Arg::new("paths")
        .value_name("PATHS")
        .required(true)
        .num_args(1..)
        .value_parser(value_parser!(PathBuf))
        .help("Files, folders to search for .mlir files, or - for standard input")
}

/// Each file once: in the order given, and by name within a folder.
pub fn expand(flags: &ArgMatches) -> Outcome<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in flags.get_many::<PathBuf>("paths").into_iter().flatten() {
        if path != "-" && path.is_dir() { search(path, &mut found)? } else { found.push(path.clone()) }
    }
    let mut seen = FxHashSet::default();
    found.retain(|path| seen.insert(path.clone()));
    Ok(found)
}

/// Hidden entries are skipped, and so are links, which may lead in a circle or out of the folder.
fn search(folder: &Path, found: &mut Vec<PathBuf>) -> Outcome {
    let unreadable = |why| Stop::Error(format!("cannot read folder '{}': {}", folder.display(), files::explain(&why)));
    let mut entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(unreadable)?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (path, kind) = (entry.path(), entry.file_type().map_err(unreadable)?);
        if kind.is_dir() {
            search(&path, found)?;
        } else if kind.is_file() && path.extension().is_some_and(|extension| extension == "mlir") {
            found.push(path);
        }
    }
    Ok(())
}
