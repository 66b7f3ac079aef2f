//! Which ways an op can send control, given constants for some operands. An op that is not here may take any.

use crate::dialects::affine::ranges::constant_bounds;
use crate::dialects::cf::switch;
use crate::ir::{Attr, Op, Region};
use crate::spec::field;
use crate::spec::ops::{affine, cf, scf};
use crate::spec::prelude::*;

/// Whether its first operand chooses one of its regions, which then runs once.
pub fn runs_one_region(op: Op) -> bool {
    matches!(op.kind(), scf::IF | scf::INDEX_SWITCH)
}

/// Whether what the op does next depends on its first operand.
pub fn has_selector(op: Op) -> bool {
    runs_one_region(op) || matches!(op.kind(), scf::CONDITION | cf::COND_BR | cf::SWITCH)
}

/// The only region or successor that the op takes for this value of its first operand.
pub fn chosen(op: Op, selector: Attr) -> Option<usize> {
    match op.kind() {
        scf::IF | cf::COND_BR => Some(usize::from(!selector.as_bool()?)),
        scf::INDEX_SWITCH => {
            let value = selector.as_i64()?;
            Some(op.ints(field::cases).iter().position(|&case| case == value).map_or(0, |case| case + 1))
        }
        cf::SWITCH => {
            let value = selector.as_big_int()?;
            Some(switch::values(op).position(|case| case.as_big_int() == Some(value)).map_or(0, |case| case + 1))
        }
        _ => None,
    }
}

/// Whether an op or one of its terminators may go on in a region, or with `None` after the op.
pub fn may_flow(holder: Op, sender: Op, region: Option<Region>, selector: Option<Attr>) -> bool {
    if sender.is(scf::CONDITION) {
        return selector.and_then(Attr::as_bool).is_none_or(|goes_on| goes_on == region.is_some());
    }
    let trips = || {
        let [first, end] = holder.is(affine::FOR).then(|| constant_bounds(holder))?;
        Some(end?.checked_sub(first?)?.max(0).unsigned_abs().div_ceil(affine::For(holder).step().max(1) as u64))
    };
    match trips() {
        Some(trips) if sender == holder => (trips > 0) == region.is_some(),
        Some(1) => region.is_none(),
        _ => true,
    }
}
