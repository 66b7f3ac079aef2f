//! Canonicalization patterns of the index ops.

use super::fold::on_constants;
use crate::dialects::arith::fold::{sides, sides_of};
use crate::dialects::arith::predicate::Predicate;
use crate::ir::{OpId, Type};
use crate::rewrite::{ConstantValue, Matched, Pattern, Rewriter};
use crate::spec::field;
use crate::spec::ops::index::*;
use crate::spec::prelude::*;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[ADD, MUL, MAXS, MAXU, MINS, MINU, AND, OR, XOR], merge_constants),
    Pattern::on(&[CMP], compare_operands_of_difference),
];

/// `(x op a) op b` is `x op (b op a)` for constants `a` and `b`.
fn merge_constants(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (kind, (lhs, rhs)) = (rewriter.op(id).kind(), sides(rewriter.op(id)));
    let (variable, inner) = sides_of(lhs, kind)?;
    let (variable, merged) = (variable.id, on_constants(kind, rhs.constant(), inner.constant())?);
    let constant = rewriter.materialize("index", merged, Type::INDEX)?;
    rewriter.replace_with(id, rewriter.build(kind).operands(&[variable, constant]))
}

/// Testing `x - y` for 0 is testing `x` and `y` for equality. An order does not survive the wrapping of the difference.
fn compare_operands_of_difference(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|&op| Predicate::of(op, field::pred).is_equality())?;
    let (lhs, rhs) = sides(op);
    let operands = match (lhs.constant_int(), rhs.constant_int()) {
        (_, Some(0)) => sides_of(lhs, SUB).map(|(x, y)| [x.id, y.id]),
        (Some(0), _) => sides_of(rhs, SUB).map(|(x, y)| [y.id, x.id]),
        _ => None,
    };
    rewriter.replace_with(id, rewriter.build(CMP).operands(&operands?).attr(field::pred, op.attr(field::pred)))
}
