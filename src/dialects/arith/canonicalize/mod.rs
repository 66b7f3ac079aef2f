//! Canonicalization patterns of the arith ops.

mod casts;
mod compare;
mod integer;

use super::fold::{sides, source_of};
use crate::ir::{Attr, OpId, OpKind, OpState, ValueId};
use crate::rewrite::{Matched, Pattern, Rewriter};
use crate::spec::field;
use crate::spec::ops::arith::*;
use crate::spec::prelude::*;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(&[ADDI, SUBI], integer::merge_constant_terms),
    Pattern::on(&[ADDI], integer::subtract_negated),
    Pattern::on(&[SUBI], integer::cancel_minuend),
    Pattern::on(&[MULI], integer::merge_constant_factors),
    Pattern::on(&[ADDUI_EXTENDED, MULSI_EXTENDED, MULUI_EXTENDED], integer::drop_unused_half),
    Pattern::on(&[MULSI_EXTENDED], integer::extend_sign),
    Pattern::on(&[ANDI, ORI, XORI, CMPI], casts::operate_before_widening),
    Pattern::on(&[EXTSI, INDEX_CAST, INDEX_CASTUI, BITCAST, TRUNCI, TRUNCF], casts::merge_casts),
    Pattern::on(&[TRUNCI], casts::shift_without_sign),
    Pattern::on(&[MULF, DIVF], cancel_negations),
    Pattern::on(&[XORI], compare::negate_comparison),
    Pattern::on(&[CMPF], compare::compare_as_integers),
    Pattern::on(&[SELECT], compare::simplify_select),
    Pattern::on(&[SELECT], compare::select_as_arithmetic),
];

/// A new op that stands for `op` and for those that define the `absorbed` values, at the fusion of their locations.
/// Later ops of the pattern get that location too.
fn merged(rewriter: &mut Rewriter, kind: OpKind, op: OpId, absorbed: &[ValueId]) -> OpState {
    let absorbed = absorbed.iter().map(|&value| rewriter.value(value).loc());
    let source = &rewriter.ir.source;
    let parts: Vec<_> = std::iter::once(rewriter.op(op).loc()).chain(absorbed).map(|loc| loc.to_attr(source)).collect();
    rewriter.loc = Attr::merged_location(&parts).into();
    rewriter.build(kind).results(rewriter.op(op).results().types().take(1))
}

/// `-x * -y` is `x * y`, and likewise for a quotient.
fn cancel_negations(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let ((lhs, rhs), kind, flags) = (sides(op), op.kind(), op.attr(field::fastmath));
    let operands = [source_of(lhs, NEGF)?.id, source_of(rhs, NEGF)?.id];
    let state = merged(rewriter, kind, id, &[lhs.id, rhs.id]);
    rewriter.replace_with(id, state.operands(&operands).attr(field::fastmath, flags))
}
