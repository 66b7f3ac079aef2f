//! The order of each value's uses, on which the order of rewrites depends.
//!
//! Reading leaves a use-list in the plain order, from the last use in the file to the first. A file states how any
//! other order differs from that.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Reader;
use crate::bytecode::bytes::{Cursor, bad_index, fault};
use crate::ir::{Result, ValueId};

/// `None` for a value that was used before its definition, and has to be put into the plain order.
pub type UseOrders = FxHashMap<ValueId, Option<Order>>;

/// For each use in the plain order its place in the list; or for each use that moves, a pair of its place and itself.
pub struct Order {
    numbers: Vec<u32>,
    is_in_pairs: bool,
}

impl Order {
    /// The use that each place holds, unless this is no order of so many.
    fn by_place(self, count: usize) -> Option<Vec<u32>> {
        let mut uses: Vec<u32> = (0..count as u32).collect();
        if self.is_in_pairs {
            let (pairs, []) = self.numbers.as_chunks() else { return None };
            pairs.iter().try_for_each(|&[place, moved]| uses.get_mut(place as usize).map(|held| *held = moved))?;
        } else {
            uses.fill(u32::MAX);
            (self.numbers.len() == count).then_some(())?;
            (0..)
                .zip(self.numbers)
                .try_for_each(|(moved, place)| uses.get_mut(place as usize).map(|held| *held = moved))?;
        }
        let mut seen = vec![false; count];
        uses.iter()
            .all(|&moved| seen.get_mut(moved as usize).is_some_and(|seen| !std::mem::replace(seen, true)))
            .then_some(uses)
    }
}

impl Reader<'_> {
    /// For some of so many results or arguments, each with its position.
    pub(super) fn read_use_orders(&self, cursor: &mut Cursor, values: usize) -> Result<Vec<(usize, Order)>> {
        let count = if values > 1 { cursor.count()? } else { 1 };
        let order = |_| {
            let position = if values > 1 { cursor.varint()? } else { 0 };
            if position >= values as u64 {
                return Err(bad_index("use-list order", position));
            }
            let (count, is_in_pairs) = cursor.flagged()?;
            let numbers = (0..cursor.holds(count)?).map(|_| Ok(cursor.varint()? as u32)).collect::<Result<_>>()?;
            Ok((position as usize, Order { numbers, is_in_pairs }))
        };
        (0..count).map(order).collect()
    }

    pub(super) fn restore_use_orders(&mut self) -> Result {
        for (value, order) in self.use_orders.drain() {
            let mut uses: Vec<_> = self.ir.value(value).uses().map(|it| (it.user.id, it.index)).collect();
            // The ops were made in the order of the file.
            uses.sort_unstable_by_key(|&operand| Reverse(operand));
            if let Some(order) = order.filter(|_| uses.len() > 1) {
                let by_place = order.by_place(uses.len());
                let by_place =
                    by_place.ok_or_else(|| fault("parsed use-list orders were invalid and could not be applied"))?;
                uses = by_place.into_iter().map(|moved| uses[moved as usize]).collect();
            }
            // Each becomes the newest use in turn.
            uses.into_iter().rev().for_each(|(user, index)| self.ir.set_operand(user, index, value));
        }
        Ok(())
    }
}
