//! Doing independent pieces of work on several cores, with the results in the order of the pieces.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;

use crate::stack::STACK_BYTES;
use crate::{interrupt, lease};

/// The most threads to use; `None` for one a core.
pub type Threads = Option<NonZeroUsize>;

thread_local! {
    static IS_SHARING: Cell<bool> = const { Cell::new(false) };
}

/// Puts back what [`IS_SHARING`] was, after a panic too.
struct Sharing(bool);

impl Drop for Sharing {
    fn drop(&mut self) {
        IS_SHARING.set(self.0);
    }
}

/// How many threads [`map`] would use. Work that is already shared out is not divided again.
pub fn count(threads: Threads) -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    if IS_SHARING.get() { 1 } else { threads.map_or_else(|| *CORES, usize::from) }
}

/// The items that one thread gets, with their positions. It starts at a place of its own and goes round, taking what is
/// left, so that neighbours, which are often alike, mostly go to one thread.
pub struct Claims<'a, T> {
    items: &'a [T],
    taken: &'a [AtomicBool],
    places: Range<usize>,
}

impl<'a, T> Iterator for Claims<'a, T> {
    type Item = (usize, &'a T);

    fn next(&mut self) -> Option<(usize, &'a T)> {
        let mut indices = self.places.by_ref().map(|place| place % self.items.len());
        let index = indices.find(|&index| !self.taken[index].swap(true, Ordering::Relaxed))?;
        Some((index, &self.items[index]))
    }
}

/// Runs `work` once on each thread, for work that keeps something from one item to the next.
pub fn share<T: Sync, R: Send>(threads: Threads, items: &[T], work: impl Fn(Claims<T>) -> R + Sync) -> Vec<R> {
    let helpers = if items.len() < 2 { 0 } else { count(threads).min(items.len()) - 1 };
    let taken: Vec<_> = items.iter().map(|_| AtomicBool::new(false)).collect();
    let claims = |thread: usize| {
        let first = thread * items.len() / (helpers + 1);
        Claims { items, taken: &taken, places: first..first + items.len() }
    };
    if helpers == 0 {
        return vec![work(claims(0))];
    }
    let own = lease::current();
    let take_turns = |thread| {
        let _sharing = Sharing(IS_SHARING.replace(true));
        lease::under(own.clone(), || work(claims(thread)))
    };
    let (flag, (alive, ended)) = (interrupt::flag(), mpsc::channel::<()>());
    thread::scope(|scope| {
        // This thread works too, so one that cannot be started is no loss.
        let start = |thread| {
            let (flag, alive) = (flag.clone(), alive.clone());
            let help = move || (interrupt::following(flag, || take_turns(thread)), alive).0;
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help).ok()
        };
        let helpers: Vec<_> = (1..=helpers).filter_map(start).collect();
        let mut results = vec![take_turns(0)];
        drop(alive);
        // Only this thread can ask the caller whether to stop.
        while flag.is_some() && !interrupt::is_requested() {
            if ended.recv_timeout(interrupt::PERIOD) != Err(RecvTimeoutError::Timeout) {
                break;
            }
        }
        for helper in helpers {
            results.push(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}

/// The results of [`share`], each with its item's position, in the order of the items.
pub fn in_order<R>(shares: Vec<Vec<(usize, R)>>) -> impl Iterator<Item = R> {
    let mut results: Vec<_> = shares.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result)
}

pub fn map<T: Sync, R: Send>(threads: Threads, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    in_order(share(threads, items, |claims| claims.map(|(index, item)| (index, work(item))).collect())).collect()
}

/// Does two things, at once if there are threads for that.
pub fn both(threads: Threads, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    let tasks = [Box::new(first) as Box<dyn FnOnce() + Send>, Box::new(second)].map(|task| Mutex::new(Some(task)));
    map(threads, &tasks, |task| task.lock().unwrap_or_else(PoisonError::into_inner).take().map(|task| task()));
}

/// Runs of neighbouring items, several for each thread, for items that are too small to share singly.
pub fn runs<T>(threads: Threads, items: &[T]) -> Vec<&[T]> {
    const RUNS_PER_THREAD: usize = 32;
    items.chunks(items.len().div_ceil(count(threads).saturating_mul(RUNS_PER_THREAD)).max(1)).collect()
}

/// [`map`] over [`runs`].
pub fn map_runs<T: Sync, R: Send>(threads: Threads, items: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    map(threads, &runs(threads, items), |run| work(run))
}
