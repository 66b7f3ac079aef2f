//! Lets the library's caller end a long call. Whatever can run for long asks now and then, and fails if told to.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// How often the caller is asked, and so the longest that a wait should last.
pub const PERIOD: Duration = Duration::from_millis(50);
pub const MESSAGE: &str = "the call was interrupted";

/// Through which helper threads learn the answer.
pub type Flag = Arc<AtomicBool>;

struct Watch {
    flag: Flag,
    should_stop: Box<dyn Fn() -> bool>,
    asked: Cell<Instant>,
}

thread_local!(static CURRENT: RefCell<Option<Rc<Watch>>> = const { RefCell::new(None) });

fn current() -> Option<Rc<Watch>> {
    CURRENT.try_with(|current| current.borrow().clone()).ok().flatten()
}

fn watching<T>(flag: Flag, should_stop: Box<dyn Fn() -> bool>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Rc<Watch>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0.take());
        }
    }
    let _restore = Restore(CURRENT.replace(Some(Rc::new(Watch { flag, should_stop, asked: Instant::now().into() }))));
    work()
}

/// Runs `work`, whose calls of this library ask `should_stop` about 20 times a second, on this thread. Once it says
/// yes, they fail with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
///
/// A pipeline stops between passes; compiling, simulating and comparing stop at once.
pub fn interruptible<T>(should_stop: impl Fn() -> bool + 'static, work: impl FnOnce() -> T) -> T {
    watching(Flag::default(), Box::new(should_stop), work)
}

/// This thread's, if anyone may interrupt it.
pub fn flag() -> Option<Flag> {
    current().map(|watch| watch.flag.clone())
}

/// For a helper thread, which stops when the owner of the flag does.
pub fn following<T>(flag: Option<Flag>, work: impl FnOnce() -> T) -> T {
    match flag {
        Some(flag) => watching(flag, Box::new(|| false), work),
        None => work(),
    }
}

/// It may run the caller's code, so no lock may be held.
pub fn is_requested() -> bool {
    let Some(watch) = current() else { return false };
    if !watch.flag.load(Ordering::Relaxed) && watch.asked.get().elapsed() >= PERIOD {
        watch.asked.set(Instant::now());
        watch.flag.fetch_or((watch.should_stop)(), Ordering::Relaxed);
    }
    watch.flag.load(Ordering::Relaxed)
}
