//! Reads the input, and writes the output whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{Outcome, Stop};
use crate::ir::Source;
pub use crate::ir::explain_io as explain;

/// `None` for `-`, the standard stream.
pub fn named(path: Option<&PathBuf>) -> Option<&Path> {
    path.map(PathBuf::as_path).filter(|&path| path != "-")
}

pub fn read_input(path: Option<&PathBuf>) -> Outcome<Source> {
    let name = named(path).map_or("<stdin>".into(), Path::to_string_lossy);
    let source = named(path).map_or_else(|| read_stdin(&name), Source::read);
    source.map_err(|why| Stop::Error(format!("cannot open input file '{name}': {}", explain(&why))))
}

/// A redirected file has a size, by which one that is too large is refused unread.
fn read_stdin(name: &str) -> io::Result<Source> {
    let file = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    Source::from_reader(name, &file, file.metadata()?.len())
}

pub fn write_stdout(bytes: &[u8]) -> Outcome {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|why| write_failure("standard output", &why))
}

fn write_failure(destination: &str, why: &io::Error) -> Stop {
    match why.kind() {
        io::ErrorKind::BrokenPipe => Stop::Done,
        _ => Stop::Error(format!("cannot write {destination}: {}", explain(why))),
    }
}

/// Standard output gets text as it comes. A file gets all of it at [`Output::commit`], or stays as it was.
pub enum Output {
    Stdout,
    File(PathBuf, Vec<Vec<u8>>),
}

impl Output {
    pub fn new(path: Option<&PathBuf>) -> Output {
        named(path).map_or(Output::Stdout, |path| Output::File(path.into(), Vec::new()))
    }

    pub fn write(&mut self, texts: impl IntoIterator<Item = Vec<u8>>) -> Outcome {
        match self {
            Output::File(_, parts) => append_joining(parts, texts),
            Output::Stdout => {
                let mut parts = Vec::new();
                append_joining(&mut parts, texts);
                parts.iter().try_for_each(|part| write_stdout(part))?;
            }
        }
        Ok(())
    }

    pub fn commit(self) -> Outcome {
        let Output::File(path, parts) = self else { return Ok(()) };
        Staged::new(&path, parts.iter().map(Vec::as_slice).collect(), false)
            .and_then(Staged::commit)
            .map_err(|why| write_failure(&format!("output file '{}'", path.display()), &why))
    }
}

/// Each part is a system call, and joining large ones would hold them twice.
fn append_joining(parts: &mut Vec<Vec<u8>>, texts: impl IntoIterator<Item = Vec<u8>>) {
    const MOST_JOINED: usize = 32 << 10;
    for text in texts {
        match parts.last_mut().filter(|last| last.len() + text.len() <= MOST_JOINED) {
            Some(last) => last.extend(text),
            None => parts.push(text),
        }
    }
}

pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Staged::new(path, vec![bytes], false)?.commit()
}

/// A file's new contents, ready to take its place in one step. Dropping them leaves the file as it was.
pub enum Staged<'a> {
    Beside(TempPath, PathBuf),
    /// Devices and pipes are written in place.
    Open(File, Vec<&'a [u8]>),
}

impl<'a> Staged<'a> {
    pub fn commit(self) -> io::Result<()> {
        match self {
            Staged::Beside(temporary, target) => temporary.persist(target).map_err(|failure| failure.error),
            Staged::Open(mut file, parts) => parts.iter().try_for_each(|part| file.write_all(part)),
        }
    }

    /// Follows symbolic links. A program may be run by all who may read it.
    pub fn new(path: &Path, parts: Vec<&'a [u8]>, is_program: bool) -> io::Result<Staged<'a>> {
        // Opening an existing file, without truncating it, refuses one that is read-only.
        let existing = match OpenOptions::new().append(true).open(path) {
            Ok(file) => Some((file.metadata()?, file)),
            Err(why) if why.kind() == io::ErrorKind::NotFound => None,
            Err(why) => return Err(why),
        };
        let (target, permissions) = match (follow_links(path), existing) {
            (Some(target), None) => (target, None),
            (Some(target), Some((metadata, _))) if metadata.is_file() => (target, Some(metadata.permissions())),
            (_, Some((_, file))) => return Ok(Staged::Open(file, parts)),
            (None, None) => return Err(io::ErrorKind::NotFound.into()),
        };
        let folder = target.parent().filter(|&folder| folder != "").unwrap_or(Path::new("."));
        let fill = |mut file: &File| {
            permissions.clone().map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
            if is_program {
                let mode = file.metadata()?.permissions().mode();
                file.set_permissions(fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
            }
            parts.iter().try_for_each(|part| file.write_all(part))
        };
        // tempfile's own errors name the temporary file, and its own files are private to the user.
        let mut builder = tempfile::Builder::new();
        builder.prefix(".gpuir-");
        #[cfg(target_os = "linux")]
        {
            use std::os::fd::AsRawFd;

            use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
            // A file that has no name while it is written leaves nothing if the run is killed. Not all systems have them.
            let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
            if let Ok(file) = open(folder, flags, Mode::from_raw_mode(0o666)).map(File::from) {
                fill(&file)?;
                let own_path = format!("/proc/self/fd/{}", file.as_raw_fd());
                let link = |path: &Path| Ok(linkat(CWD, &own_path, CWD, path, AtFlags::SYMLINK_FOLLOW)?);
                if let Ok(named) = builder.make_in(folder, link) {
                    return Ok(Staged::Beside(named.into_temp_path(), target));
                }
            }
        }
        let temporary = builder.make_in(folder, |path| File::create_new(path))?;
        fill(temporary.as_file())?;
        Ok(Staged::Beside(temporary.into_temp_path(), target))
    }
}

/// The file that a path leads to, which need not exist. `None` for a name of an open descriptor, such as
/// `/dev/stdout`, whose file belongs to whoever opened it.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    while let Ok(link) = fs::read_link(&path) {
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return None;
        }
        path = path.parent().unwrap_or(Path::new("")).join(link);
    }
    Some(path)
}
