//! Files for other programs, and runs of those programs, that do not outlive this process.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::TempDir;

use crate::interrupt;

/// A file in no directory.
pub struct ScratchFile(File);

impl ScratchFile {
    pub fn new(contents: &[u8]) -> Result<Self, String> {
        tempfile::tempfile().and_then(|mut file| file.write_all(contents).map(|()| Self(file))).map_err(failure)
    }

    /// A path that other processes can open, on Linux.
    pub fn path(&self) -> String {
        format!("/proc/{}/fd/{}", process::id(), self.0.as_raw_fd())
    }

    pub fn contents(mut self) -> Result<Vec<u8>, String> {
        let mut contents = Vec::new();
        self.0.read_to_end(&mut contents).map_err(failure)?;
        Ok(contents)
    }
}

pub fn failure(error: io::Error) -> String {
    format!(
        "cannot use a temporary file in '{}': {}; TMPDIR chooses the folder",
        std::env::temp_dir().display(),
        crate::ir::explain_io(&error)
    )
}

/// For a program that cannot write to a [`ScratchFile`]. Ctrl-C and `kill` remove it before they take effect.
pub struct ScratchFolder(PathBuf);

static FOLDERS: Mutex<Vec<TempDir>> = Mutex::new(Vec::new());

fn folders() -> MutexGuard<'static, Vec<TempDir>> {
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ScratchFolder {
    pub fn new() -> Result<Self, String> {
        static WATCH: Once = Once::new();
        WATCH.call_once(|| {
            let mut signals = Signals::new([SIGINT, SIGTERM]).expect("these signals can be caught");
            std::thread::spawn(move || {
                for signal in &mut signals {
                    let mut folders = folders();
                    folders.clear();
                    _ = signal_hook::low_level::emulate_default_handler(signal);
                }
            });
        });
        let mut folders = folders();
        let folder = tempfile::tempdir().map_err(failure)?;
        let path = folder.path().to_owned();
        folders.push(folder);
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        folders().retain(|folder| folder.path() != self.0);
    }
}

/// Runs a program to its end, with no input. On Linux it is told to stop if this process dies first.
pub fn run_tool(command: &mut Command) -> io::Result<Output> {
    #[cfg(target_os = "linux")]
    {
        use std::os::unix::process::CommandExt;
        // SAFETY: the child makes one system call before `exec`, and neither allocates nor locks.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM as libc::c_ulong);
                Ok(())
            });
        }
    }
    command.stdin(Stdio::null());
    if interrupt::flag().is_none() {
        return command.output();
    }
    // Unlike pipes, files need no reader while this thread looks out for an interruption.
    let logs = [tempfile::tempfile()?, tempfile::tempfile()?];
    let mut child = command.stdout(logs[0].try_clone()?).stderr(logs[1].try_clone()?).spawn()?;
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if interrupt::is_requested() => break child.kill().and_then(|()| child.wait())?,
            None => std::thread::sleep(Duration::from_micros(500)),
        }
    };
    let [stdout, stderr] = logs.map(|mut log| {
        let mut text = Vec::new();
        log.rewind().and_then(|()| log.read_to_end(&mut text)).map(|_| text)
    });
    Ok(Output { status, stdout: stdout?, stderr: stderr? })
}
