//! A line on a terminal that says how far a long build has come. It is gone when the build ends.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::cli::write_stderr;

/// Before the line first appears, and between its updates.
const PAUSE: Duration = Duration::from_millis(300);
const CLEAR_LINE: &str = "\r\x1b[K";

/// `work` is given the function to call with the number of finished objects and that of all.
pub fn during<T>(work: impl FnOnce(&(dyn Fn(usize, usize) + Sync)) -> T) -> T {
    if !io::stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        return work(&|_, _| ());
    }
    let (finished, total, start) = (&AtomicUsize::new(0), &AtomicUsize::new(0), Instant::now());
    thread::scope(|scope| {
        // The channel closes when the work has ended.
        let (_working, ended) = mpsc::channel::<()>();
        _ = thread::Builder::new().spawn_scoped(scope, move || {
            let mut last_words = "";
            while ended.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                let stage = match total.load(Relaxed) {
                    0 => "Lowering".into(),
                    total => format!("Compiling: {} of {total} objects", finished.load(Relaxed)),
                };
                write_stderr(&format!("{CLEAR_LINE}{stage}, {} s", start.elapsed().as_secs()));
                last_words = CLEAR_LINE;
            }
            write_stderr(last_words);
        });
        work(&|done, all| {
            finished.fetch_max(done, Relaxed);
            total.store(all, Relaxed);
        })
    })
}
