//! Doing independent pieces of work on several cores, with the results in the order of the pieces.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::stack::STACK_BYTES;

/// The most threads to use; `None` for one a core.
pub type Threads = Option<NonZeroUsize>;

thread_local! {
    static IS_SHARING: Cell<bool> = const { Cell::new(false) };
}

/// How many threads [`map`] would use. Work that is already shared out is not divided again.
pub fn count(threads: Threads) -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    if IS_SHARING.get() { 1 } else { threads.map_or_else(|| *CORES, usize::from) }
}

pub fn map<T: Sync, R: Send>(threads: Threads, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let helpers = if items.len() < 2 { 0 } else { count(threads).min(items.len()) - 1 };
    if helpers == 0 {
        return items.iter().map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let take_turns = || {
        IS_SHARING.set(true);
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());
        let done: Vec<_> = std::iter::from_fn(claim).map(|index| (index, work(&items[index]))).collect();
        IS_SHARING.set(false);
        done
    };
    let mut results = thread::scope(|scope| {
        // This thread works too, so one that cannot be started is no loss.
        let start = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, take_turns).ok();
        let helpers: Vec<_> = (0..helpers).filter_map(start).collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// [`map`] over runs of neighbouring items, several for each thread, for items that are too small to share singly.
pub fn map_runs<T: Sync, R: Send>(threads: Threads, items: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    const RUNS_PER_THREAD: usize = 8;
    let length = items.len().div_ceil(count(threads).saturating_mul(RUNS_PER_THREAD)).max(1);
    map(threads, &items.chunks(length).collect::<Vec<_>>(), |run| work(run))
}
