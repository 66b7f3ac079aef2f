//! Room for recursion. Parsing, verifying, printing and passes recurse once for each level of nesting.

use std::cell::Cell;

use corosensei::stack::DefaultStack;

/// Enough for the deepest input that the parser admits, even unoptimized. Only the pages in use cost memory.
pub const STACK_BYTES: usize = 512 << 20;

thread_local! {
    /// Empty while it is in use, so that a thread that ends meanwhile does not unmap what it stands on.
    static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
    static IS_ON_IT: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on a large stack, or on the present one if the system refuses that much. Starting a thread for this
/// would take a tenth of a short run. A thread maps its stack once.
pub fn with_large_stack<T>(work: impl FnOnce() -> T) -> T {
    struct InUse(Option<DefaultStack>);
    impl Drop for InUse {
        fn drop(&mut self) {
            IS_ON_IT.set(false);
            _ = SPARE.try_with(|spare| spare.set(self.0.take()));
        }
    }
    if IS_ON_IT.replace(true) {
        return work();
    }
    let mut in_use = InUse(SPARE.try_with(Cell::take).ok().flatten().or_else(|| DefaultStack::new(STACK_BYTES).ok()));
    match &mut in_use.0 {
        Some(stack) => corosensei::on_stack(stack, work),
        None => work(),
    }
}
