//! Reductions that have nothing to reduce, and sums that a contraction can take over.

use crate::dialects::common::lanes;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::constants::arith_constant;
use crate::dialects::vector::reduce::{can_combine, kind_of};
use crate::dialects::vector::shape::{Dim, dims_of};
use crate::ir::{OpId, Type};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::CombiningKind;
use crate::spec::field;
use crate::spec::ops::vector::{CONTRACT, MultiReduction, Reduction};
use crate::spec::prelude::*;

pub fn sum_with_contraction(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let sum = rewriter.op(id);
    let (contraction, addend) = [(0, 1), (1, 0)].into_iter().find_map(|(product, addend)| {
        let contraction = sum.operand(product).defined_by(CONTRACT).filter(|&op| kind_of(op) == CombiningKind::Add)?;
        let acc = contraction.operand(2);
        (arith_constant(acc)? == lanes::number(acc.ty(), 0)?).then_some((contraction.id, sum.operand(addend).id))
    })?;
    let mut state = rewriter.ir.state_of(contraction);
    state.operands[2] = addend;
    rewriter.replace_with(id, state)
}

pub fn of_one_element(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let source = Some(op.operand(0)).filter(|source| dims_of(source.ty()).all(|dim| dim == Dim::UNIT))?.id;
    let (kind, acc, fastmath) = (kind_of(op), Reduction(op).acc().map(|acc| acc.id), op.attr(field::fastmath));
    let (root, mask) = rewriter.leave_vector_mask(id);
    // With the one lane off and nothing to start from, the result is the neutral element.
    if mask.is_some() && acc.is_none() {
        return None;
    }
    let mask = mask.map(|mask| rewriter.vector_first_element(mask));
    let element = rewriter.vector_first_element(source);
    let result = acc.map_or(element, |acc| rewriter.vector_combine(kind, [element, acc], fastmath, mask));
    rewriter.replace(root, &[result])
}

pub fn of_unit_dims(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (source, acc, result, kind) = (op.operand(0), op.operand(1).id, op.result(0).ty(), kind_of(op));
    let mut reduced =
        dims_of(source.ty()).zip(0..).filter(|(_, index)| MultiReduction(op).reduction_dims().contains(index));
    if reduced.any(|(dim, _)| dim != Dim::UNIT) || !can_combine(kind, result.element_or_self()) {
        return None;
    }
    let source = source.id;
    let (root, mask) = rewriter.leave_vector_mask(id);
    let mut squeeze = |value, ty: Type| match ty.is_vector() {
        true => rewriter.vector_shape_cast(value, ty),
        false => rewriter.vector_first_element(value),
    };
    let mask = mask.map(|mask| squeeze(mask, result.with_element(Type::I1)));
    let squeezed = squeeze(source, result);
    let combined = rewriter.vector_combine(kind, [acc, squeezed], None, None);
    let combined = rewriter.vector_select(mask, combined, acc);
    rewriter.replace(root, &[combined])
}
