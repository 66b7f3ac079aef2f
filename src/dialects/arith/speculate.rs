//! When a division cannot trap.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::ir::{Attr, Op};
use crate::rewrite::ConstantValue;

/// The lanes of a constant divisor, or one of them for all.
fn divisors(op: Op) -> Option<Vec<&'static BigInt>> {
    let constant = op.operand(1).constant()?;
    match constant.scalar_or_splat() {
        Some(lane) => Some(vec![lane.as_big_int()?]),
        None => constant.as_dense()?.values().map(Attr::as_big_int).collect(),
    }
}

pub fn unsigned_division(op: Op) -> bool {
    divisors(op).is_some_and(|lanes| lanes.iter().all(|lane| !lane.is_zero()))
}

/// MLIR reasons about the range of the lanes, so they must all lie on one side of 0 and -1.
pub fn signed_division(op: Op) -> bool {
    let below = |lane: &&BigInt| **lane < BigInt::from(-1);
    divisors(op).is_some_and(|lanes| lanes.iter().all(|lane| lane.is_positive()) || lanes.iter().all(below))
}
