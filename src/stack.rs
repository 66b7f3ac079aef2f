//! Room for recursion. Parsing, verifying, printing and passes recurse once for each level of nesting.

/// Enough for the deepest input that the parser admits, even unoptimized. Only the pages in use cost memory.
pub const STACK_BYTES: usize = 512 << 20;

/// Runs `work` on a large stack, or on the present one if the system refuses that much. Starting a thread for this
/// would take a tenth of a short run.
pub fn with_large_stack<T>(work: impl FnOnce() -> T) -> T {
    match corosensei::stack::DefaultStack::new(STACK_BYTES) {
        Ok(stack) => corosensei::on_stack(stack, work),
        Err(_) => work(),
    }
}
