//! Long calls: they run without the GIL, answer Ctrl-C, and keep `os.fork` waiting.
//!
//! A thread inside the library may hold one of its locks, which a child would inherit locked. Short calls hold the GIL,
//! so no fork meets them.

use std::cell::{Cell, RefCell};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::sleep;
use std::time::Duration;

use gpuir::Error;
use pyo3::prelude::*;

use crate::errors::exception;

const PAUSE: Duration = Duration::from_millis(1);

/// How many threads are inside, and how many are about to fork.
static INSIDE: AtomicUsize = AtomicUsize::new(0);
static FORKING: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
    /// What a signal handler or a pass has raised, until the call that ran it has ended.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// Gives how it was before. The thread must not hold the GIL.
fn set_inside(is_inside: bool) -> bool {
    match (IS_INSIDE.replace(is_inside), is_inside) {
        (false, true) => loop {
            INSIDE.fetch_add(1, SeqCst);
            if FORKING.load(SeqCst) == 0 {
                return false;
            }
            INSIDE.fetch_sub(1, SeqCst);
            sleep(PAUSE);
        },
        (true, false) => INSIDE.fetch_sub(1, SeqCst) > 0,
        (before, _) => before,
    }
}

#[pyfunction]
pub fn before_fork(py: Python) {
    FORKING.fetch_add(1, SeqCst);
    py.detach(|| {
        while INSIDE.load(SeqCst) > usize::from(IS_INSIDE.get()) {
            sleep(PAUSE);
        }
    });
}

#[pyfunction]
pub fn after_fork(is_child: bool) {
    if is_child {
        FORKING.store(0, SeqCst);
        INSIDE.store(IS_INSIDE.get().into(), SeqCst);
    } else {
        // The hooks may have been registered in the middle of a fork.
        _ = FORKING.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1));
    }
}

/// Whether the Python code has succeeded. After one failure, none runs until the long call has ended.
fn run_python(code: impl FnOnce(Python) -> PyResult<()>) -> bool {
    RAISED.with_borrow(Option::is_none)
        && Python::try_attach(|py| code(py).map_err(|raised| RAISED.set(Some(raised))).is_ok()).unwrap_or(false)
}

pub fn long<T: Send>(py: Python, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    let outcome = py.detach(|| {
        let before = set_inside(true);
        let outcome = gpuir::interruptible(|| !run_python(|py| py.check_signals()), work);
        set_inside(before);
        outcome
    });
    RAISED.take().map_or_else(|| outcome.map_err(exception), Err)
}

/// Runs a pass's code from inside a long call, which then raises what that raises. It may wait for a thread that forks.
pub fn call_back(code: impl FnOnce(Python) -> PyResult<()>) -> Result<(), Error> {
    let before = set_inside(false);
    let has_succeeded = run_python(code);
    set_inside(before);
    if has_succeeded { Ok(()) } else { Err("the pass has raised an exception".into()) }
}
