//! A pool of `gpuir-codegen` processes, started when first needed and then kept.

pub mod protocol;

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::{Condvar, LazyLock, Mutex, PoisonError};
use std::time::Duration;
use std::{env, thread};

use self::protocol::{
    Compiled, GREETING, Instruction, IntrinsicDeclaration, IntrinsicUse, Job, MachineCode, Request, Wire, send,
};
use super::search::Search;

const PROGRAM: &str = "gpuir-codegen";
const PROGRAM_VARIABLE: &str = "GPUIR_CODEGEN";

/// A worker greets as soon as it is loaded. Compiling has no limit, since any length may be right.
const GREETING_TIME: Duration = Duration::from_secs(10);

pub struct Pool {
    /// One entry for each request that may start now: a waiting worker, or leave to start one.
    free: Mutex<Vec<Option<Worker>>>,
    freed: Condvar,
}

impl Pool {
    /// At most one worker a core. A worker ends when its connection closes, so none outlives this process.
    pub fn shared() -> &'static Pool {
        static POOL: LazyLock<Pool> = LazyLock::new(|| {
            let cores = thread::available_parallelism().map_or(1, usize::from);
            Pool { free: Mutex::new((0..cores).map(|_| None).collect()), freed: Condvar::new() }
        });
        &POOL
    }

    /// Lets a worker start while the input is still being read. A failure shows when the worker is needed.
    pub fn start_early(&self) {
        let Some(free) = self.free.lock().unwrap_or_else(PoisonError::into_inner).pop() else { return };
        let worker = free.or_else(|| Worker::start().ok());
        self.free.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
        self.freed.notify_one();
    }

    pub fn compile(&self, job: Job) -> Result<Compiled, String> {
        self.ask(&Request::Compile(job.into()))
    }

    pub fn compile_host(&self, llvm_ir: &str) -> Result<Vec<u8>, String> {
        self.ask(&Request::CompileHost(llvm_ir.to_owned()))
    }

    pub fn disassemble(&self, code: MachineCode) -> Result<Vec<Instruction>, String> {
        self.ask(&Request::Disassemble(code))
    }

    pub fn declare(&self, intrinsic: IntrinsicUse) -> Result<IntrinsicDeclaration, String> {
        self.ask(&Request::Declare(intrinsic))
    }

    fn ask<T: Wire>(&self, request: &Request) -> Result<T, String> {
        let lock = || self.free.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.freed.wait_while(lock(), |free| free.is_empty());
        let waiting = waited.unwrap_or_else(PoisonError::into_inner).pop().flatten();
        let answer = waiting.map_or_else(Worker::start, Ok).and_then(|mut worker| Ok((worker.ask(request)?, worker)));
        // A worker is not used after an error: LLVM and lld promise nothing about their state then.
        let answer = match answer {
            Ok((value, worker)) => {
                lock().push(
                    Some(worker).filter(|_| !matches!(request, Request::Compile(job) if !job.llvm_options.is_empty())),
                );
                Ok(value)
            }
            Err(message) => {
                lock().insert(0, None);
                Err(message)
            }
        };
        self.freed.notify_one();
        answer
    }
}

struct Worker {
    process: Child,
    connection: BufReader<UnixStream>,
    /// The worker's standard output and error. Unlike a pipe, a file cannot fill up while nobody reads.
    log: File,
    /// The program, until its greeting has been read.
    ungreeted: Option<PathBuf>,
}

impl Worker {
    fn start() -> Result<Self, String> {
        let program = find_program()?;
        let log = tempfile::tempfile().map_err(super::scratch::failure)?;
        let spawn = || -> io::Result<Self> {
            let (ours, theirs) = UnixStream::pair()?;
            let mut command = Command::new(&program);
            command.stdin(OwnedFd::from(theirs)).stdout(log.try_clone()?).stderr(log.try_clone()?);
            Ok(Self {
                process: command.spawn()?,
                connection: BufReader::new(ours),
                log,
                ungreeted: Some(program.clone()),
            })
        };
        spawn().map_err(|error| format!("cannot start {}: {error}", program.display()))
    }

    /// Waits for the worker to say which version it is, unless it has.
    fn greet(&mut self) -> Result<(), String> {
        let Some(program) = self.ungreeted.take() else { return Ok(()) };
        let patience = |worker: &Self, time| _ = worker.connection.get_ref().set_read_timeout(time);
        patience(self, Some(GREETING_TIME));
        let greeting = String::read(&mut self.connection);
        patience(self, None);
        match greeting {
            Ok(greeting) if greeting == GREETING => Ok(()),
            Ok(greeting) => Err(format!(
                "{} is {greeting}, but {GREETING} is needed; install both from one build",
                program.display()
            )),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(format!(
                "{} has not answered for {} seconds; is it {PROGRAM}?",
                program.display(),
                GREETING_TIME.as_secs()
            )),
            Err(_) => Err(self.last_words()),
        }
    }

    fn ask<T: Wire>(&mut self, request: &Request) -> Result<T, String> {
        self.greet()?;
        let answer = send(request, self.connection.get_ref()).and_then(|()| Wire::read(&mut self.connection));
        answer.unwrap_or_else(|_| Err(self.last_words()))
    }

    /// Says why the worker stopped answering.
    fn last_words(&mut self) -> String {
        let status = self.stop();
        // LLVM says why before it exits or aborts. After any other signal, the log holds only earlier words.
        let has_explained =
            status.as_ref().is_ok_and(|status| status.signal().is_none_or(|signal| signal == libc::SIGABRT));
        let ending = status.map_or_else(|error| error.to_string(), |status| status.to_string());
        let mut log = Vec::new();
        _ = self.log.rewind().and_then(|()| self.log.read_to_end(&mut log));
        match String::from_utf8_lossy(&log).trim() {
            message if has_explained && !message.is_empty() => {
                message.strip_prefix("LLVM ERROR: ").unwrap_or(message).to_owned()
            }
            _ => format!("{PROGRAM} died ({ending})"),
        }
    }

    fn stop(&mut self) -> io::Result<std::process::ExitStatus> {
        self.process.kill()?;
        self.process.wait()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.stop();
    }
}

fn find_program() -> Result<PathBuf, String> {
    if let Some(path) = env::var_os(PROGRAM_VARIABLE) {
        return Ok(path.into());
    }
    // Cargo puts examples and tests one folder below the programs.
    let running = env::current_exe().unwrap_or_default();
    let nearby = running.ancestors().skip(1).take(2).map(PathBuf::from);
    let found = Search::default().folders(nearby).path_variable().find(PROGRAM);
    found.map_err(|missing| format!("this needs {missing}; install it, or set {PROGRAM_VARIABLE} to its path"))
}
