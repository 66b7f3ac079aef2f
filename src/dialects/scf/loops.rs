//! The bounds of loops, and what they say about them.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::FORALL_BOUNDS;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{Mixed, MixedLists};
use crate::ir::{Attr, Ir, Op, OpState, Type, Value, ValueId};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::cases::CmpIPredicate;
use crate::spec::ops::scf::{For, Parallel};
use crate::spec::prelude::*;
use crate::spec::{field, ops};

/// With any other step, an `scf.for` might step past the largest integer and never end.
pub fn surely_ends(op: Op) -> bool {
    For(op).step().constant().and_then(Attr::as_u64) == Some(1)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trips {
    Zero,
    One,
    Several,
}

/// How often a loop from `lower` up to `upper` runs, if that is known.
pub fn trips(ir: &Ir, [lower, upper, step]: [Mixed; 3], unsigned: bool) -> Option<Trips> {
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
        (_, Some(step)) if !step.is_positive() => Some(Trips::Zero),
        (Some(distance), _) if !distance.is_positive() => Some(Trips::Zero),
        (Some(distance), Some(step)) => Some(if distance <= step { Trips::One } else { Trips::Several }),
        _ => None,
    }
}

/// The constant that is added to `base` to give `sum`, where that cannot overflow.
fn offset(sum: Value, base: Value, unsigned: bool) -> Option<Attr> {
    const NO_SIGNED_WRAP: i64 = 1;
    const NO_UNSIGNED_WRAP: i64 = 2;
    let add = sum.defined_by(ops::arith::ADDI).filter(|add| add.operand(0) == base)?;
    let needed = if unsigned { NO_UNSIGNED_WRAP } else { NO_SIGNED_WRAP };
    add.operand(1).constant().filter(|_| add.enum_value(field::overflowFlags).is_some_and(|flags| flags & needed != 0))
}

/// Computes how often a loop runs, with no overflow short of 2^63 trips. The result may be below zero for none. A loop
/// that is never reached may have any step, so this divides by no less than 1.
pub fn count_trips(rewriter: &mut Rewriter, [lower, upper, step]: [ValueId; 3]) -> ValueId {
    let [known_lower, known_step] = [lower, step].map(|value| rewriter.value(value).constant_int());
    if (known_lower, known_step) == (Some(0), Some(1)) {
        return upper;
    }
    let [zero, one] = [0, 1].map(|value| rewriter.index_constant(value));
    let step = if known_step > Some(0) { step } else { rewriter.apply(ops::arith::MAXSI, &[step, one]) };
    let steps =
        [(ops::arith::SUBI, lower), (ops::arith::SUBI, one), (ops::arith::DIVUI, step), (ops::arith::ADDI, one)];
    let trips = steps.into_iter().fold(upper, |value, (kind, operand)| rewriter.apply(kind, &[value, operand]));
    let runs = rewriter.cmpi(CmpIPredicate::Slt, lower, upper);
    rewriter.apply(ops::arith::SELECT, &[runs, trips, zero])
}

/// The counter of a loop on the trip with this number.
pub fn counter_on_trip(rewriter: &mut Rewriter, [lower, _, step]: [ValueId; 3], trip: ValueId) -> ValueId {
    [(ops::arith::MULI, step, 1), (ops::arith::ADDI, lower, 0)].into_iter().fold(trip, |value, (kind, by, neutral)| {
        if rewriter.value(by).constant_int() == Some(neutral) { value } else { rewriter.apply(kind, &[value, by]) }
    })
}

/// One of the loops in an `scf.parallel` or `scf.forall`.
#[derive(Clone, Copy)]
pub struct Dimension {
    pub variable: ValueId,
    /// The lower bound, the upper bound and the step.
    pub bounds: [Mixed; 3],
}

/// Whether a loop has both bounds for each step, and starts each reduction in its own type. In the generic form an
/// `scf.parallel` may fail this and still verify, as in MLIR.
pub fn is_consistent(op: Op) -> bool {
    !op.is(ops::scf::PARALLEL)
        || ([field::lowerBound, field::upperBound]
            .iter()
            .all(|bounds| op.group(*bounds).len() == Parallel(op).step().len())
            && Parallel(op).init_vals().types().eq(op.results().types()))
}

/// None for a loop that is not consistent.
pub fn dimensions(op: Op) -> Vec<Dimension> {
    if !is_consistent(op) {
        return Vec::new();
    }
    let parts: [Vec<Mixed>; 3] = match op.is(ops::scf::FORALL) {
        true => FORALL_BOUNDS.map(|[fixed, dynamic]| op.mixed(dynamic, fixed)),
        false => [field::lowerBound, field::upperBound, field::step]
            .map(|group| op.group(group).map(|bound| bound.id.into()).collect()),
    };
    let dimension = |index| Dimension {
        variable: op.region(0).arguments().at(index).id,
        bounds: parts.each_ref().map(|part| part[index]),
    };
    (0..parts[0].len()).map(dimension).collect()
}

/// An `scf.parallel` with these bounds, still without a body.
pub fn parallel(rewriter: &mut Rewriter, dimensions: &[Dimension], inits: &[ValueId]) -> OpState {
    let mut state = rewriter.build(ops::scf::PARALLEL).results(rewriter.ir.values(inits).types());
    for part in 0..3 {
        state.add_group(
            &dimensions.iter().map(|dimension| rewriter.index_value(dimension.bounds[part])).collect::<Vec<_>>(),
        );
    }
    state.group(inits)
}
