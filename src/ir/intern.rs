//! Interning. A handle is a plain reference, and lives as long as a [`Lease`] under which its value was asked for.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};
use std::thread::LocalKey;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::lease::{self, Lease, WeakLease};

const SHARDS: usize = 16;

/// What a thread has asked for lately, which it then finds without a lock. There is one entry for each place,
/// which a newer one pushes out. It starts small, since a short run pays for each page.
pub struct Recent<T: 'static> {
    entries: Vec<Option<Asked<T>>>,
    misses: usize,
}

/// A hash, the lease under which its value was asked for, and the value.
type Asked<T> = (u64, u64, &'static T);

impl<T> Recent<T> {
    const FEWEST: usize = 32;
    const MOST: usize = 2048;

    pub const fn new() -> Self {
        Recent { entries: Vec::new(), misses: 0 }
    }

    fn place(&self, hash: u64) -> usize {
        hash as usize & self.entries.len().wrapping_sub(1)
    }

    /// The entry in the place of a hash, which may be that of another.
    #[inline]
    fn get(&self, hash: u64) -> Option<Asked<T>> {
        *self.entries.get(self.place(hash))?
    }

    fn put(&mut self, entry @ (hash, ..): Asked<T>) {
        self.misses += 1;
        if self.misses > 4 * self.entries.len() && self.entries.len() < Self::MOST {
            self.entries = vec![None; Self::FEWEST.max(8 * self.entries.len())];
        }
        let place = self.place(hash);
        self.entries[place] = Some(entry);
    }
}

/// Each has a cache line of its own. A value that may go has a lease of its own, which those of its users share.
#[repr(align(64))]
struct Shard<T: 'static>(Mutex<HashTable<(u64, &'static T, Option<WeakLease>)>>);

pub struct Interner<T: 'static> {
    shards: [Shard<T>; SHARDS],
    recent: &'static LocalKey<RefCell<Recent<T>>>,
}

impl<T: Send + Sync> Interner<T> {
    pub const fn new(recent: &'static LocalKey<RefCell<Recent<T>>>) -> Self {
        Self { shards: [const { Shard(Mutex::new(HashTable::new())) }; SHARDS], recent }
    }

    /// The stored value that `matches` the key, made on first request. `make` must not intern into this table.
    pub fn intern(&'static self, key: impl Hash, matches: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> &'static T {
        let (hash, user) = (FxBuildHasher.hash_one(key), lease::current_id());
        let recent = self.recent.try_with(|recent| recent.borrow().get(hash)).ok().flatten();
        if let Some((.., value)) = recent.filter(|&(other, own, value)| other == hash && own == user && matches(value))
        {
            return value;
        }
        let lock = move || self.shards[(hash >> 40) as usize % SHARDS].0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut shard = lock();
        let mut candidates = shard.iter_hash(hash).filter(|&&(other, value, _)| other == hash && matches(value));
        // One whose lease is ending is about to leave the table.
        let found = candidates.find_map(|(_, value, own)| {
            Some((*value, own.as_ref().map_or(Some(None), |own| own.upgrade().map(Some))?))
        });
        let (value, own) = found.unwrap_or_else(|| {
            let own = (user != 0).then(Lease::new);
            let value = match &own {
                None => lease::keep(make()),
                Some(own) => own.run(|| {
                    let value = lease::keep(make());
                    lease::at_end(move || {
                        _ = lock().find_entry(hash, |entry| std::ptr::eq(entry.1, value)).map(|it| it.remove())
                    });
                    value
                }),
            };
            shard.insert_unique(hash, (hash, value, own.as_ref().map(Lease::downgrade)), |entry| entry.0);
            (value, own)
        });
        drop(shard);
        own.into_iter().for_each(Lease::share);
        _ = self.recent.try_with(|recent| recent.borrow_mut().put((hash, user, value)));
        value
    }
}

/// Declares a static [`Interner`].
macro_rules! interner {
    ($name:ident of $value:ty) => {
        thread_local! {
            static RECENT: std::cell::RefCell<$crate::ir::intern::Recent<$value>> =
                const { std::cell::RefCell::new($crate::ir::intern::Recent::new()) };
        }
        static $name: $crate::ir::intern::Interner<$value> = $crate::ir::intern::Interner::new(&RECENT);
    };
}
pub(crate) use interner;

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
