//! A set of ops without hashing, for the drivers' inner loops.

use std::cell::RefCell;

use crate::ir::OpId;

/// An op is a member if its stamp is the current one, so a table is emptied by moving on to the next stamp.
#[derive(Default)]
struct Table {
    stamps: Vec<u32>,
    current: u32,
}

thread_local! {
    /// A table is as long as the whole IR, and a pass on each of many small functions must not make one each time.
    static SPARE: RefCell<Vec<Table>> = const { RefCell::new(Vec::new()) };
}

pub struct OpSet(Table);

impl Default for OpSet {
    fn default() -> OpSet {
        let spare = SPARE.with_borrow_mut(Vec::pop).filter(|table| table.current < u32::MAX).unwrap_or_default();
        OpSet(Table { current: spare.current + 1, ..spare })
    }
}

impl Drop for OpSet {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.0)));
    }
}

impl OpSet {
    pub fn contains(&self, op: &OpId) -> bool {
        self.0.stamps.get(op.index()) == Some(&self.0.current)
    }

    /// Whether it is new.
    pub fn insert(&mut self, op: OpId) -> bool {
        let Table { stamps, current } = &mut self.0;
        if op.index() >= stamps.len() {
            stamps.resize(op.index() + 1, 0);
        }
        std::mem::replace(&mut stamps[op.index()], *current) != *current
    }

    pub fn remove(&mut self, op: &OpId) {
        if let Some(stamp) = self.0.stamps.get_mut(op.index()) {
            *stamp = 0;
        }
    }
}

impl FromIterator<OpId> for OpSet {
    fn from_iter<I: IntoIterator<Item = OpId>>(ops: I) -> OpSet {
        let mut set = OpSet::default();
        ops.into_iter().for_each(|op| _ = set.insert(op));
        set
    }
}
