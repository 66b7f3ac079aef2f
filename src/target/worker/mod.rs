//! A pool of `gpuir-codegen` processes, started when first needed and then kept.

pub mod protocol;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{self, Child, Command};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{env, thread};

use self::protocol::{
    Compiled, GREETING, Instruction, IntrinsicDeclaration, IntrinsicUse, Job, MachineCode, Request, Wire, send,
};
use super::search::Search;
use crate::interrupt;

const PROGRAM: &str = "gpuir-codegen";
const PROGRAM_VARIABLE: &str = "GPUIR_CODEGEN";

/// A worker greets as soon as it is loaded. Compiling has no limit, since any length may be right.
const GREETING_TIME: Duration = Duration::from_secs(10);

/// The signals with which someone else ends a worker, such as a terminal on Ctrl-C.
const OUTSIDE_SIGNALS: [i32; 4] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGKILL];

static CHOSEN_PROGRAM: Mutex<Option<PathBuf>> = Mutex::new(None);

pub struct Pool {
    /// One entry for each request that may start now: a waiting worker, or leave to start one.
    free: Mutex<Vec<Option<Worker>>>,
    freed: Condvar,
    process: u32,
    /// After `fork`, the workers and the state of the lock are the parent's, so the child leaves them alone.
    successor: OnceLock<Box<Pool>>,
}

impl Pool {
    fn new() -> Pool {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let free = Mutex::new((0..cores).map(|_| None).collect());
        Pool { free, freed: Condvar::new(), process: process::id(), successor: OnceLock::new() }
    }

    /// At most one worker a core. A worker ends when its connection closes, so none outlives this process and its forks.
    pub fn shared() -> &'static Pool {
        static FIRST: LazyLock<Pool> = LazyLock::new(Pool::new);
        let mut pool = &*FIRST;
        while pool.successor.get().is_some() || pool.process != process::id() {
            pool = pool.successor.get_or_init(|| Box::new(Pool::new()));
        }
        pool
    }

    fn free(&self) -> MutexGuard<'_, Vec<Option<Worker>>> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets so many workers start while their input is still being made. A failure shows when a worker is needed.
    pub fn start_early(&self, count: usize) {
        for entry in self.free().iter_mut().rev().take(count).filter(|entry| entry.is_none()) {
            *entry = Worker::start().ok();
        }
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

    /// Waits for an entry of `free`.
    fn take(&self) -> Result<Option<Worker>, String> {
        while !interrupt::is_requested() {
            let waited = self.freed.wait_timeout_while(self.free(), interrupt::PERIOD, |free| free.is_empty());
            if let Some(entry) = waited.unwrap_or_else(PoisonError::into_inner).0.pop() {
                return Ok(entry);
            }
        }
        Err(interrupt::MESSAGE.into())
    }

    fn ask<T: Wire>(&self, request: &Request) -> Result<T, String> {
        let mut waiting = self.take()?.and_then(Worker::if_running);
        let mut turn = Turn { pool: self, worker: None };
        let (value, worker) = loop {
            let mut worker = waiting.take().map_or_else(Worker::start, Ok)?;
            let has_served = worker.ungreeted.is_none();
            match worker.ask(request) {
                Ok(value) => break (value, worker),
                // It may have died while it was waiting, which is no fault of this request.
                Err(_) if has_served && worker.was_killed => {}
                // A worker is not used after an error: LLVM and lld promise nothing about their state then.
                Err(message) => return Err(message),
            }
        };
        let has_changed = matches!(request, Request::Compile(job) if !job.llvm_options.is_empty());
        turn.worker = Some(worker).filter(|_| !has_changed);
        Ok(value)
    }
}

/// Gives an entry back to the pool, however a request ends.
struct Turn<'p> {
    pool: &'p Pool,
    worker: Option<Worker>,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        match self.worker.take() {
            Some(worker) => self.pool.free().push(Some(worker)),
            None => self.pool.free().insert(0, None),
        }
        self.pool.freed.notify_one();
    }
}

struct Worker {
    process: Child,
    connection: BufReader<UnixStream>,
    /// The worker's standard output and error. Unlike a pipe, a file cannot fill up while nobody reads.
    log: File,
    /// The program, until its greeting has been read.
    ungreeted: Option<PathBuf>,
    was_killed: bool,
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
                was_killed: false,
            })
        };
        spawn().map_err(|error| format!("cannot start {}: {error}", program.display()))
    }

    fn if_running(mut self) -> Option<Self> {
        matches!(self.process.try_wait(), Ok(None)).then_some(self)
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
        let sent = send(request, self.connection.get_ref());
        if sent.is_ok() && interrupt::flag().is_some() {
            self.await_answer()?;
        }
        sent.and_then(|()| Wire::read(&mut self.connection)).unwrap_or_else(|_| Err(self.last_words()))
    }

    /// Returns once a read would not wait, or the caller has interrupted.
    fn await_answer(&mut self) -> Result<(), String> {
        _ = self.connection.get_ref().set_read_timeout(Some(interrupt::PERIOD));
        let is_silence =
            |error: io::Error| matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted);
        while self.connection.fill_buf().is_err_and(is_silence) {
            if interrupt::is_requested() {
                return Err(interrupt::MESSAGE.into());
            }
        }
        _ = self.connection.get_ref().set_read_timeout(None);
        Ok(())
    }

    /// Says why the worker stopped answering.
    fn last_words(&mut self) -> String {
        let status = self.stop();
        self.was_killed = status.as_ref().is_ok_and(|it| it.signal().is_some_and(|it| OUTSIDE_SIGNALS.contains(&it)));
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

/// Says where the program `gpuir-codegen` is, for workers that start from now on. `GPUIR_CODEGEN` still comes first.
pub fn set_worker_program(path: impl Into<PathBuf>) {
    *CHOSEN_PROGRAM.lock().unwrap_or_else(PoisonError::into_inner) = Some(path.into());
}

pub fn find_program() -> Result<PathBuf, String> {
    let chosen = || CHOSEN_PROGRAM.lock().unwrap_or_else(PoisonError::into_inner).clone();
    if let Some(path) = env::var_os(PROGRAM_VARIABLE).map(PathBuf::from).or_else(chosen) {
        return Ok(path);
    }
    // Cargo puts examples and tests one folder below the programs.
    let running = env::current_exe().unwrap_or_default();
    let nearby = running.ancestors().skip(1).take(2).map(PathBuf::from);
    let found = Search::default().folders(nearby).path_variable().find(PROGRAM);
    found.map_err(|missing| format!("this needs {missing}; install it, or set {PROGRAM_VARIABLE} to its path"))
}
