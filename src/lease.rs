//! Who keeps interned values and loaded definitions alive.
//!
//! Their handles are plain `&'static` references, so that they are read without a context and cross threads. What a
//! thread makes or looks up belongs to its current [`Lease`], and goes with the last lease that has it. With no current
//! lease it stays for good, which is cheapest, and right for the command-line tools and for built-in definitions.
//!
//! **The rule that makes this sound:** whatever stores a handle also owns the lease under which it got the handle. The
//! library's `Module`, `Type` and `Attribute` and the editor's `Chunk` do, and lend out nothing that outlives them.
//! Giving handles a lifetime would let the compiler check that, at the price of a parameter on nearly every type and
//! function; so this is the one place with `unsafe` that is no boundary to foreign code or memory.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub struct Lease(Arc<Owner>);

#[derive(Clone)]
pub struct WeakLease(Weak<Owner>);

struct Owner {
    id: u64,
    holdings: Mutex<Holdings>,
}

#[derive(Default)]
struct Holdings {
    /// Each takes something out of a shared table, before it is freed.
    endings: Vec<Box<dyn FnOnce() + Send>>,
    values: Vec<Box<dyn Send>>,
    shares: FxHashMap<u64, Lease>,
}

impl Drop for Holdings {
    fn drop(&mut self) {
        self.endings.drain(..).for_each(|end| end());
    }
}

thread_local! {
    static CURRENT: RefCell<Option<Lease>> = const { RefCell::new(None) };
    static CURRENT_ID: Cell<u64> = const { Cell::new(0) };
    /// Nothing in it is ever freed, so it spares the allocator's bookkeeping, and keeps a value beside its parts.
    static ARENA: &'static Bump = Box::leak(Box::default());
}

impl Lease {
    pub fn new() -> Lease {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Lease(Arc::new(Owner { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), holdings: Mutex::default() }))
    }

    /// A new lease that keeps the current one alive, and so may use its handles.
    pub fn child() -> Lease {
        let child = Lease::new();
        child.holdings().shares.extend(current().map(|parent| (parent.0.id, parent)));
        child
    }

    /// A new lease that keeps all interned values and definitions that this one does, but not this one.
    pub fn duplicate(&self) -> Lease {
        let duplicate = Lease::new();
        duplicate.holdings().shares.clone_from(&self.holdings().shares);
        duplicate
    }

    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        under(Some(self.clone()), work)
    }

    pub fn downgrade(&self) -> WeakLease {
        WeakLease(Arc::downgrade(&self.0))
    }

    /// Lets the current lease keep this one alive.
    pub fn share(self) {
        match current() {
            Some(current) => _ = current.holdings().shares.entry(self.0.id).or_insert(self),
            None => std::mem::forget(self),
        }
    }

    fn holdings(&self) -> MutexGuard<'_, Holdings> {
        self.0.holdings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WeakLease {
    pub fn upgrade(&self) -> Option<Lease> {
        self.0.upgrade().map(Lease)
    }
}

pub fn current() -> Option<Lease> {
    CURRENT.with_borrow(Clone::clone)
}

/// Never the same for two leases, and 0 for none. A cache of addresses is good only while this stays the same.
#[inline]
pub fn current_id() -> u64 {
    CURRENT_ID.get()
}

pub fn under<T>(lease: Option<Lease>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Lease>, u64);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT_ID.set(self.1);
            drop(CURRENT.replace(self.0.take()));
        }
    }
    let outer_id = CURRENT_ID.replace(lease.as_ref().map_or(0, |lease| lease.0.id));
    let _restore = Restore(CURRENT.replace(lease), outer_id);
    work()
}

/// Runs `ending` when the current lease ends, while its values are still there.
pub fn at_end(ending: impl FnOnce() + Send + 'static) {
    if let Some(lease) = current() {
        lease.holdings().endings.push(Box::new(ending));
    }
}

fn keep_shared<T: Send + Sync + ?Sized + 'static>(value: Arc<T>) -> &'static T {
    let address = Arc::as_ptr(&value);
    match current() {
        Some(lease) => lease.holdings().values.push(Box::new(value)),
        None => std::mem::forget(value),
    }
    // SAFETY: the lease owns the value, and by this module's rule it outlives each copy of the reference.
    unsafe { &*address }
}

#[inline]
pub fn keep<T: Send + Sync + 'static>(value: T) -> &'static T {
    if current_id() == 0 { ARENA.with(|&arena| &*arena.alloc(value)) } else { keep_shared(Arc::new(value)) }
}

#[inline]
pub fn keep_slice<T: Clone + Send + Sync + 'static>(items: &[T]) -> &'static [T] {
    if current_id() == 0 { ARENA.with(|&arena| &*arena.alloc_slice_clone(items)) } else { keep_shared(items.into()) }
}

pub fn keep_str(text: &str) -> &'static str {
    if current_id() == 0 { ARENA.with(|&arena| &*arena.alloc_str(text)) } else { keep_shared(text.into()) }
}

/// A place in a shared table that is used again once its value's lease has ended. Reading takes no lock.
pub struct Slot<T>(AtomicPtr<T>);

impl<T: Sync + 'static> Slot<T> {
    pub fn new(value: &'static T) -> Slot<T> {
        Slot(AtomicPtr::new(std::ptr::from_ref(value).cast_mut()))
    }

    pub fn set(&self, value: &'static T) {
        self.0.store(std::ptr::from_ref(value).cast_mut(), Ordering::Release);
    }

    /// A slot's index counts as a handle of its value.
    #[inline]
    pub fn get(&self) -> &'static T {
        // SAFETY: the pointer came from a reference, which by this module's rule is alive for whoever has the index.
        unsafe { &*self.0.load(Ordering::Acquire) }
    }
}
