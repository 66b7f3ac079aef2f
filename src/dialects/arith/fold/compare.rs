//! Folds of comparisons and of `arith.select`.

use std::cmp::Ordering;

use super::cast::lane_width;
use super::{sides, source_of};
use crate::dialects::arith::predicate::Predicate;
use crate::dialects::common::lanes::{self, is_one, is_poison, is_zero};
use crate::ir::{Attr, Type};
use crate::rewrite::{Fold, Folded, Folder};
use crate::spec::cases::CmpIPredicate;
use crate::spec::field;
use crate::spec::ops::arith::*;
use crate::spec::prelude::*;

pub fn integers(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let ((lhs, rhs), result) = (sides(op), op.result(0).ty());
    let (predicate, left, right) = (Predicate::of(op, field::predicate), folder.constant(0), folder.constant(1));
    if lhs == rhs {
        return lanes::filled(result, Attr::bool(predicate.admits(Ordering::Equal))).map(Fold::from);
    }
    if predicate.case() == CmpIPredicate::Ne && is_zero(right) {
        let widened = source_of(lhs, EXTSI).or_else(|| source_of(lhs, EXTUI)).filter(|flag| !flag.ty().is_tensor());
        if let Some(flag) = widened.into_iter().chain([lhs]).find(|&flag| lane_width(flag) == 1) {
            return Some(flag.into());
        }
    }
    if predicate.case() == CmpIPredicate::Eq && is_one(right) && lane_width(lhs) == 1 {
        return Some(lhs.into());
    }
    if left.is_some() && right.is_none() {
        folder.ir.set_operands(folder.id, &[rhs.id, lhs.id]);
        folder.ir.set_attr(folder.id, field::predicate, predicate.swapped().to_attr());
        return Some(Fold::InPlace);
    }
    left?.ty().and(right?.ty())?;
    lanes::map_ints(folder.constants(), result, |[lhs, rhs]| Some(predicate.holds(lhs, rhs).into())).map(Fold::from)
}

/// Whether a predicate of `arith.cmpf` holds; `None` is the order of a NaN.
pub fn float_predicate_admits(name: &str, order: Option<Ordering>) -> bool {
    match (name, order) {
        ("true" | "false", _) => name == "true",
        (_, None) => name.starts_with('u'),
        ("ord" | "uno", _) => name == "ord",
        (_, Some(order)) => Predicate::with_relation(&name[1..], true).admits(order),
    }
}

pub fn floats(folder: &mut Folder) -> Folded {
    let [lhs, rhs] = [0, 1].map(|index| folder.constant(index).and_then(Attr::as_float));
    let has_nan = lhs.into_iter().chain(rhs).any(|value| value.is_nan());
    let order = if has_nan { None } else { lhs?.compare(rhs?) };
    Some(Attr::bool(float_predicate_admits(Cmpf(folder.op()).predicate().name(), order)).into())
}

pub fn select(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let [condition, yes, no] = [0, 1, 2].map(|index| op.operand(index));
    let &[mask, yes_constant, no_constant] = folder.constants() else { return None };
    let compares_the_choices = condition.defined_by(CMPI).filter(|&cmp| [(yes, no), (no, yes)].contains(&sides(cmp)));
    let chosen = match compares_the_choices.and_then(|cmp| cmp.case::<CmpIPredicate>(field::predicate)) {
        _ if yes == no || is_one(mask) => yes,
        _ if is_zero(mask) || is_poison(yes_constant) => no,
        _ if is_poison(no_constant) => yes,
        _ if yes.ty() == Type::I1 && is_one(yes_constant) && is_zero(no_constant) => condition,
        Some(CmpIPredicate::Ne) => yes,
        Some(CmpIPredicate::Eq) => no,
        _ => {
            mask?.as_dense()?;
            let pick = |[mask, yes, no]: [Attr; 3]| Some(if mask.as_bool()? { yes } else { no });
            return lanes::map(folder.constants(), yes.ty(), pick).map(Fold::from);
        }
    };
    Some(chosen.into())
}
