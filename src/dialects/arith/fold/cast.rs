//! Folds of casts.

use super::{CONTRACT, has_flags, overflow_attr, overflow_flags, read_from, source_of};
use crate::dialects::common::cast::unchanged;
use crate::dialects::common::lanes::{self, Int, fits};
use crate::ir::{Attr, Float, Op, Round, Type, Value};
use crate::rewrite::{Fold, Folded, Folder};
use crate::spec::field;
use crate::spec::ops::arith::*;
use crate::spec::prelude::*;

pub fn fold(folder: &mut Folder) -> Folded {
    let op = folder.op();
    let result = op.result(0).ty();
    match earlier_source(op) {
        Some(source) if source.ty().element_or_self() == result.element_or_self() => Some(source.into()),
        Some(source) => {
            let source = source.id;
            // The promise of a truncation covers only the bits that it drops itself.
            if let Some(inner) = op.operand(0).defined_by(TRUNCI) {
                let flags = overflow_attr(overflow_flags(op) & overflow_flags(inner));
                folder.ir.set_attr(folder.id, field::overflowFlags, flags);
            }
            read_from(folder, source)
        }
        None if op.is(BITCAST) => {
            folder.constant(0).and_then(|bits| reinterpreted(bits, result)).map(Fold::from).or_else(|| unchanged(op))
        }
        None => {
            lanes::map(folder.constants(), result, |[lane]| convert(op, lane, result.element_or_self())).map(Fold::from)
        }
    }
}

pub fn lane_width(value: Value) -> u32 {
    value.ty().element_or_self().storage_width()
}

/// The input of the cast before this one, where it can stand for this one's input or for its result.
fn earlier_source(op: Op<'_>) -> Option<Value<'_>> {
    let (input, result) = (op.operand(0), op.result(0));
    let element = |value: Value| value.ty().element_or_self();
    let can_narrow = |source: &Value| lane_width(*source) > lane_width(result) || element(*source) == element(result);
    match op.kind() {
        EXTUI | EXTSI => source_of(input, op.kind()),
        TRUNCI => [EXTUI, EXTSI, TRUNCI].into_iter().find_map(|kind| source_of(input, kind)).filter(can_narrow),
        TRUNCF => {
            source_of(input, EXTF).filter(|&source| can_narrow(&source) && holds_all(element(input), element(source)))
        }
        EXTF => {
            let narrowing = input.defined_by(TRUNCF)?;
            let may_contract = [op, narrowing].iter().all(|&cast| has_flags(cast, field::fastmath, CONTRACT));
            Some(narrowing.operand(0)).filter(|source| may_contract && source.ty() == result.ty())
        }
        _ => None,
    }
}

/// Whether one float type has the precision and the range of another.
fn holds_all(wide: Type, narrow: Type) -> bool {
    wide.as_float().zip(narrow.as_float()).is_some_and(|(wide, narrow)| {
        wide.precision() >= narrow.precision() && Float::largest(narrow).convert_rounding(wide, Round::TowardZero).1
    })
}

/// A float conversion folds only where it loses nothing, so its rounding mode does not matter.
fn convert(op: Op, lane: Attr, to: Type) -> Option<Attr> {
    let signed = matches!(op.kind(), EXTSI | INDEX_CAST | SITOFP | FPTOSI);
    match (lane.as_float(), to.as_float()) {
        (None, None) => Some(Attr::int(to, Int::of(lane)?.read(signed))),
        (None, Some(kind)) => Some(Float::from_int(kind, &Int::of(lane)?.read(signed)).to_attr()),
        (Some(value), None) => {
            value.to_int().filter(|whole| fits(whole, to.storage_width(), signed)).map(|whole| Attr::int(to, whole))
        }
        (Some(value), Some(kind)) => {
            let (converted, is_exact) = value.convert_rounding(kind, Round::NearestTiesToEven);
            (is_exact && !value.is_signalling()).then(|| converted.to_attr())
        }
    }
}

fn reinterpreted(constant: Attr, result: Type) -> Option<Attr> {
    match constant.as_dense() {
        Some(dense) => Some(Attr::dense_from_bytes(dense.ty().with_element(result.element_or_self()), dense.data())),
        None if result.is_shaped() => None,
        None => lanes::map(&[Some(constant)], result, |[lane]| {
            let bits = lane.as_float().map(|value| value.bits.into()).or_else(|| lane.as_unsigned())?;
            Some(if result.is_float() {
                Attr::float_bits(result, bits.try_into().ok()?)
            } else {
                Attr::int(result, bits)
            })
        }),
    }
}
