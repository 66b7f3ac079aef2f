//! Canonicalization patterns of the complex ops.

use super::part_type;
use crate::ir::{OpId, Type};
use crate::rewrite::{Matched, Pattern, Rewriter};
use crate::spec::ops::arith;
use crate::spec::ops::complex::{BITCAST, CREATE, IM, NEG, RE};
use crate::spec::prelude::*;

pub static PATTERNS: &[Pattern] =
    &[Pattern::on(&[BITCAST, arith::BITCAST], merge_bitcasts), Pattern::on(&[RE, IM], negate_part)];

fn merge_bitcasts(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let inner = op.operand(0).defining_op();
    let inner = inner.filter(|inner| inner.is(BITCAST) || (op.is(BITCAST) && inner.is(arith::BITCAST)))?;
    let (source, from, to) = (inner.operand(0).id, inner.operand(0).ty(), op.result(0).ty());
    let is_plain = |ty: Type| ty.is_float() || ty.is_signless();
    let kind = match (part_type(from).is_some(), part_type(to).is_some()) {
        (false, false) => (is_plain(from) && is_plain(to)).then_some(arith::BITCAST)?,
        // No single cast joins two complex types.
        (true, true) => (from == to).then_some(BITCAST)?,
        _ => BITCAST,
    };
    rewriter.replace_with(id, rewriter.build(kind).operand(source).result(to))
}

/// A part of a negated number whose parts are at hand.
fn negate_part(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let parts = op.operand(0).defined_by(NEG)?.operand(0).defined_by(CREATE)?;
    let part = parts.operand(usize::from(op.is(IM))).id;
    rewriter.replace_with(id, rewriter.build(arith::NEGF).operand(part))
}
