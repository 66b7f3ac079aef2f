//! A name, type or attribute in a definition. Static data cannot hold one that is interned, only the way to make it.

use std::sync::OnceLock;

use crate::lease;

#[derive(Clone, Copy)]
pub enum Lazy<T: 'static> {
    Ready(T),
    Later(&'static Later<T>),
}

pub struct Later<T> {
    value: OnceLock<T>,
    make: fn() -> T,
}

impl<T: Copy> Later<T> {
    pub const fn new(make: fn() -> T) -> Later<T> {
        Later { value: OnceLock::new(), make }
    }

    /// A built-in definition outlives the module that first uses it.
    #[cold]
    #[inline(never)]
    fn first_use(&self) -> T {
        *self.value.get_or_init(|| lease::under(None, self.make))
    }
}

impl<T: Copy> Lazy<T> {
    #[inline]
    pub fn get(self) -> T {
        match self {
            Lazy::Ready(value) => value,
            Lazy::Later(later) => later.value.get().copied().unwrap_or_else(|| later.first_use()),
        }
    }
}
