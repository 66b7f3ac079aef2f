//! What a loop's bounds say about it.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::dialects::common::mixed::Mixed;
use crate::ir::{Attr, Ir, Op, Type, Value};
use crate::spec::ops;

/// With any other step, an `scf.for` might step past the largest integer and never end.
pub fn surely_ends(op: Op) -> bool {
    op.operand_named("step").constant().and_then(Attr::as_u64) == Some(1)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trips {
    Zero,
    One,
    /// More, or an unknown number.
    Other,
}

/// How often a loop from `lower` up to `upper` runs.
pub fn trips(ir: &Ir, [lower, upper, step]: [Mixed; 3], unsigned: bool) -> Trips {
    let number = |attr: Attr| if unsigned { attr.as_unsigned().map(BigInt::from) } else { attr.as_big_int().cloned() };
    let constant = |bound| match bound {
        Mixed::Static(value) => number(Attr::int(Type::INDEX, value)),
        Mixed::Dynamic(value) => number(ir.value(value).constant()?),
    };
    let distance = match (constant(lower), constant(upper), lower.value().zip(upper.value())) {
        _ if lower == upper => Some(BigInt::zero()),
        (Some(lower), Some(upper), _) => Some(upper - lower),
        (None, None, Some((lower, upper))) => offset(ir.value(upper), ir.value(lower), unsigned).and_then(number),
        _ => None,
    };
    match (distance, constant(step)) {
        (_, Some(step)) if !step.is_positive() => Trips::Zero,
        (Some(distance), _) if !distance.is_positive() => Trips::Zero,
        (Some(distance), Some(step)) if distance <= step => Trips::One,
        _ => Trips::Other,
    }
}

/// The constant that is added to `base` to give `sum`, where that cannot overflow.
fn offset(sum: Value, base: Value, unsigned: bool) -> Option<Attr> {
    const NO_SIGNED_WRAP: i64 = 1;
    const NO_UNSIGNED_WRAP: i64 = 2;
    let add = sum.defined_by(ops::arith::ADDI).filter(|add| add.operand(0) == base)?;
    let needed = if unsigned { NO_UNSIGNED_WRAP } else { NO_SIGNED_WRAP };
    add.operand(1).constant().filter(|_| add.enum_value("overflowFlags").is_some_and(|flags| flags & needed != 0))
}
