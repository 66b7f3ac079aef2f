//! Bounds on the work of patterns, so that time and memory grow with the input and not with its square.
//!
//! An op is visited again after each change in or near it. Where such a visit is long, it is paid from an allowance.
//! While that lasts the order of rewrites is MLIR's; after that, long visits wait until the short ones are done.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Rewriter;
use crate::ir::{Op, OpId, Use, Value};
use crate::spec::prelude::*;

/// Work of so many steps is never counted.
pub(super) const SHORT: usize = 64;

/// The most pieces into which a lowering breaks one op.
pub const MOST_PIECES: i64 = 1 << 18;
/// A pass may make so many pieces for each op that it breaks, and [`SPARE_PIECES`] more.
const USUAL_PIECES: i64 = 256;
const SPARE_PIECES: i64 = 1 << 19;

pub(super) struct Effort {
    allowance: usize,
    postponed: VecDeque<OpId>,
    /// For each of those, how many long tasks its visit may do. That rises each time that it is put off again.
    grants: FxHashMap<OpId, usize>,
    /// The grants of the present visit, and how many of them are used.
    granted: usize,
    used: usize,
    /// The ops from this index on were made by the pass.
    first_new_op: usize,
    /// Negative once an op has been refused.
    pieces_left: i64,
}

impl Effort {
    pub fn new(first_new_op: usize) -> Effort {
        let (postponed, grants) = Default::default();
        Effort { allowance: 0, postponed, grants, granted: 0, used: 0, first_new_op, pieces_left: SPARE_PIECES }
    }

    /// For a round over so many ops.
    pub fn start(&mut self, ops: usize) {
        self.allowance = (1 << 18) + 16 * ops;
        self.postponed.clear();
        self.grants.clear();
    }

    /// The op to visit: the worklist's next, or else one that has waited.
    pub fn next(&mut self, listed: Option<OpId>) -> Option<OpId> {
        (self.granted, self.used) = (0, 0);
        listed.or_else(|| self.postponed.pop_front().inspect(|op| self.granted = self.grants.remove(op).unwrap_or(0)))
    }
}

impl Rewriter<'_> {
    /// Pays for a task if it can. `count` gives its steps, and may stop at the number that it is given.
    pub(super) fn pay(&mut self, op: OpId, count: impl FnOnce(Op, usize) -> usize) -> bool {
        if self.worklist.is_none() {
            return true;
        }
        let most = SHORT + self.effort.allowance;
        let steps = count(self.op(op), most + 1);
        self.effort.allowance = self.effort.allowance.saturating_sub(steps.saturating_sub(SHORT));
        steps <= most
    }

    /// Whether to do a task now on the op that is being visited. If not, it is visited again later. `count` gives the
    /// task's steps, and may stop at the number that it is given.
    pub fn afford(&mut self, op: OpId, count: impl FnOnce(Op, usize) -> usize) -> Option<()> {
        if self.pay(op, count) {
            return Some(());
        }
        let Effort { postponed, grants, granted, used, .. } = &mut self.effort;
        if used < granted {
            *used += 1;
            return Some(());
        }
        grants.entry(op).or_insert_with(|| {
            postponed.push_back(op);
            *granted + 1
        });
        None
    }

    /// Fails the pass if an op is to become too many pieces, at once or in several steps. `unit` names them.
    pub fn limit_pieces(&mut self, op: OpId, count: i64, unit: &str) -> Option<()> {
        if count > MOST_PIECES {
            return self.refuse(op, format!("works on more than {MOST_PIECES} {unit}, too many to lower"));
        }
        (self.effort.pieces_left >= 0).then_some(())
    }

    /// [`Rewriter::limit_pieces`] for the pieces that a pattern is about to make, which also count for the whole pass.
    pub fn take_pieces(&mut self, op: OpId, count: i64, unit: &str) -> Option<()> {
        self.limit_pieces(op, count, unit)?;
        let own = if op.index() < self.effort.first_new_op { USUAL_PIECES } else { 0 };
        if count > self.effort.pieces_left + own {
            let limit = format!("{SPARE_PIECES} pieces, and {USUAL_PIECES} for each op");
            return self.refuse(op, format!("is too large to lower: a pass may break vectors into {limit}"));
        }
        self.effort.pieces_left += own - count;
        Some(())
    }

    fn refuse(&mut self, op: OpId, message: String) -> Option<()> {
        let is_first = std::mem::replace(&mut self.effort.pieces_left, -1) >= 0;
        self.abandon();
        is_first.then(|| self.fail(self.op(op).error(message).with_help("use smaller vectors, in a loop")))?
    }
}

/// How many more than twice as long as `kept` the list `moved` is, counted up to `most`. Joining a long list to a short
/// one again and again is quadratic, while joining lists of like length moves each item only a few times.
pub fn excess(mut moved: impl Iterator, mut kept: impl Iterator, most: usize) -> usize {
    if kept.any(|_| moved.nth(1).is_none()) { 0 } else { moved.take(most).count() }
}

/// The uses of a value by some ops, the newest first. It goes through the uses or the ops, whichever are fewer, and
/// `is_among` tells the former whether a use is by one of the latter.
pub fn uses_by<'a>(
    value: Value<'a>,
    mut ops: impl Iterator<Item = Op<'a>>,
    is_among: impl Fn(Use) -> bool,
) -> Vec<(OpId, usize)> {
    let (mut uses, mut found) = (value.uses(), Vec::new());
    let are_uses_fewer = ops.any(|op| {
        found.extend(op.operands().enumerate().filter(|&(_, it)| it == value).map(|(index, _)| (op.id, index)));
        uses.next().is_none()
    });
    // Only the list knows the exact order, which is worth some more steps.
    if are_uses_fewer || (!found.is_empty() && uses.nth(4 * SHORT).is_none()) {
        return value.uses().filter(|&it| is_among(it)).map(|it| (it.user.id, it.index)).collect();
    }
    found.sort_unstable_by(|first, second| second.cmp(first));
    found
}
