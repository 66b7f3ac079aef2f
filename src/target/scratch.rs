//! Files for other programs, and runs of those programs, that cannot outlive this process however it ends.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::process::{self, Command, Output, Stdio};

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
