//! Process-wide interning. A handle is a plain reference, so it is read without a context and shared between threads;
//! the price is that each distinct value lives until the process ends.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};
use std::thread::LocalKey;

use bumpalo::Bump;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 16;
const RECENT: usize = 256;

/// What a thread has asked for lately, which it then finds without a lock.
pub type Recent<T> = [Cell<Option<(u64, &'static T)>>; RECENT];

/// Each has a cache line of its own.
#[repr(align(64))]
struct Shard<T: 'static>(Mutex<HashTable<(u64, &'static T)>>);

pub struct Interner<T: 'static> {
    shards: [Shard<T>; SHARDS],
    recent: &'static LocalKey<Recent<T>>,
}

impl<T> Interner<T> {
    pub const fn new(recent: &'static LocalKey<Recent<T>>) -> Self {
        Self { shards: [const { Shard(Mutex::new(HashTable::new())) }; SHARDS], recent }
    }

    /// The stored value that `matches` the key, made on first request. `make` must not intern into this table.
    pub fn intern(&self, key: impl Hash, matches: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> &'static T {
        let hash = FxBuildHasher.hash_one(key);
        let place = hash as usize % RECENT;
        let recent = self.recent.with(|recent| recent[place].get());
        if let Some((_, value)) = recent.filter(|&(other, value)| other == hash && matches(value)) {
            return value;
        }
        let mut shard = self.shards[(hash >> 40) as usize % SHARDS].0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = shard.entry(hash, |&(other, value)| other == hash && matches(value), |&(hash, _)| hash);
        let value = entry.or_insert_with(|| (hash, arena().alloc(make()))).get().1;
        self.recent.with(|recent| recent[place].set(Some((hash, value))));
        value
    }
}

/// Declares a static [`Interner`].
macro_rules! interner {
    ($name:ident of $value:ty) => {
        thread_local!(static RECENT: $crate::ir::intern::Recent<$value> = const { [const { std::cell::Cell::new(None) }; _] });
        static $name: $crate::ir::intern::Interner<$value> = $crate::ir::intern::Interner::new(&RECENT);
    };
}
pub(super) use interner;

/// Nothing in it is ever freed, so it spares the allocator's bookkeeping, and keeps a value beside its parts.
pub fn arena() -> &'static Bump {
    thread_local!(static ARENA: &'static Bump = Box::leak(Box::default()));
    ARENA.with(|&arena| arena)
}

/// A copy that lives as long as the interned value that holds it.
pub fn keep<T: Clone>(items: &[T]) -> &'static [T] {
    arena().alloc_slice_clone(items)
}

/// Makes a handle compare and hash by address. Addresses differ between runs: never iterate a map keyed by one.
macro_rules! by_address {
    ($handle:ty) => {
        impl PartialEq for $handle {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.0, other.0)
            }
        }
        impl Eq for $handle {}
        impl std::hash::Hash for $handle {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                std::ptr::hash(self.0, state);
            }
        }
    };
}
pub(super) use by_address;
