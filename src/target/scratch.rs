//! Files for other programs, and runs of those programs, that do not outlive this process.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::process::{self, Command, Output, Stdio};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use tempfile::TempDir;

/// A file in no directory.
pub struct ScratchFile(File);

impl ScratchFile {
    pub fn new(contents: &[u8]) -> Result<Self, String> {
        tempfile::tempfile().and_then(|mut file| file.write_all(contents).map(|()| Self(file))).map_err(Self::failure)
    }

    /// A path that other processes can open, on Linux.
    pub fn path(&self) -> String {
        format!("/proc/{}/fd/{}", process::id(), self.0.as_raw_fd())
    }

    pub fn contents(mut self) -> Result<Vec<u8>, String> {
        let mut contents = Vec::new();
        self.0.read_to_end(&mut contents).map_err(Self::failure)?;
        Ok(contents)
    }

    fn failure(error: io::Error) -> String {
        format!("cannot use a temporary file: {error}")
    }
}

/// For a program that cannot write to a [`ScratchFile`]. Ctrl-C and `kill` take effect once the folder is gone.
pub struct ScratchFolder(Option<TempDir>, &'static Signals);

struct Signals {
    take_effect: Arc<AtomicBool>,
    last: Arc<AtomicUsize>,
}

impl ScratchFolder {
    /// Only one may exist at a time.
    pub fn new() -> io::Result<Self> {
        static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
            let signals = Signals { take_effect: Arc::new(true.into()), last: Arc::default() };
            for signal in [SIGINT, SIGTERM] {
                let registered = flag::register_conditional_default(signal, signals.take_effect.clone())
                    .and_then(|_| flag::register_usize(signal, signals.last.clone(), signal as usize));
                registered.expect("these signals can be caught");
            }
            signals
        });
        SIGNALS.take_effect.store(false, SeqCst);
        let mut folder = Self(None, &SIGNALS);
        folder.0 = Some(tempfile::tempdir()?);
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        self.0.as_ref().map_or(Path::new(""), TempDir::path)
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        self.0 = None;
        self.1.take_effect.store(true, SeqCst);
        if let signal @ 1.. = self.1.last.load(SeqCst) {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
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
    command.stdin(Stdio::null()).output()
}
