//! A set of ops, values or blocks without hashing, for inner loops.

use std::cell::RefCell;
use std::marker::PhantomData;

use super::storage::Dense;

/// An id is a member if its stamp is the current one, so a table is emptied by moving on to the next stamp.
#[derive(Default)]
struct Table {
    stamps: Vec<u32>,
    current: u32,
}

thread_local! {
    /// A table is as long as the whole IR, and a pass on each of many small functions must not make one each time.
    static SPARE: RefCell<Vec<Table>> = const { RefCell::new(Vec::new()) };
}

pub struct IdSet<Id>(Table, PhantomData<Id>);

impl<Id> Default for IdSet<Id> {
    fn default() -> Self {
        let spare = SPARE.with_borrow_mut(Vec::pop).filter(|table| table.current < u32::MAX).unwrap_or_default();
        IdSet(Table { current: spare.current + 1, ..spare }, PhantomData)
    }
}

impl<Id> Drop for IdSet<Id> {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.0)));
    }
}

impl<Id: Dense> IdSet<Id> {
    pub fn contains(&self, id: &Id) -> bool {
        self.0.stamps.get(id.index()) == Some(&self.0.current)
    }

    /// Whether it is new.
    pub fn insert(&mut self, id: Id) -> bool {
        let Table { stamps, current } = &mut self.0;
        if id.index() >= stamps.len() {
            stamps.resize(id.index() + 1, 0);
        }
        std::mem::replace(&mut stamps[id.index()], *current) != *current
    }

    pub fn remove(&mut self, id: &Id) {
        if let Some(stamp) = self.0.stamps.get_mut(id.index()) {
            *stamp = 0;
        }
    }
}

impl<Id: Dense> FromIterator<Id> for IdSet<Id> {
    fn from_iter<I: IntoIterator<Item = Id>>(ids: I) -> Self {
        let mut set = IdSet::default();
        ids.into_iter().for_each(|id| _ = set.insert(id));
        set
    }
}
