//! Interning. A handle is a plain reference, and lives as long as a [`Lease`] under which its value was asked for.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};
use std::thread::LocalKey;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::lease::{self, Lease, WeakLease};

const SHARDS: usize = 16;
const RECENT: usize = 256;

/// What a thread has asked for lately, each with its hash and its lease, which it then finds without a lock.
pub type Recent<T> = [Cell<Option<(u64, u64, &'static T)>>; RECENT];

/// Each has a cache line of its own. A value that may go has a lease of its own, which those of its users share.
#[repr(align(64))]
struct Shard<T: 'static>(Mutex<HashTable<(u64, &'static T, Option<WeakLease>)>>);

pub struct Interner<T: 'static> {
    shards: [Shard<T>; SHARDS],
    recent: &'static LocalKey<Recent<T>>,
}

impl<T: Send + Sync> Interner<T> {
    pub const fn new(recent: &'static LocalKey<Recent<T>>) -> Self {
        Self { shards: [const { Shard(Mutex::new(HashTable::new())) }; SHARDS], recent }
    }

    /// The stored value that `matches` the key, made on first request. `make` must not intern into this table.
    pub fn intern(&'static self, key: impl Hash, matches: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> &'static T {
        let (hash, user) = (FxBuildHasher.hash_one(key), lease::current_id());
        let place = hash as usize % RECENT;
        let recent = self.recent.with(|recent| recent[place].get());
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
        self.recent.with(|recent| recent[place].set(Some((hash, user, value))));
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
