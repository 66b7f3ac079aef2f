//! Room for recursion. Parsing, verifying, printing and passes recurse once for each level of nesting.

/// Enough for the deepest input that the parser admits, even unoptimized. Only the pages in use cost memory.
pub const STACK_BYTES: usize = 512 << 20;

/// Runs `work` on a thread with a large stack, or on this one if the system refuses such a thread.
pub fn with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let mut work = Some(work);
    let mut run = || work.take().map(|work| work());
    let finished = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &mut run).ok()?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    finished.or_else(run).expect("the work runs once")
}
