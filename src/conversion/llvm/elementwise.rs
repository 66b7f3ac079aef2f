//! Lowering an op to one llvm op, applied to each row where its vectors have several dimensions.

use super::Match;
use crate::conversion::llvm::BuildLlvm;
use crate::dialects::llvm::types;
use crate::ir::{OpState, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::prelude::*;

/// Every position in a shape, in row-major order.
pub fn positions(shape: &[i64]) -> impl Iterator<Item = Vec<i64>> {
    let first = shape.iter().all(|&dim| dim > 0).then(|| vec![0; shape.len()]);
    std::iter::successors(first, |position| {
        let dim = (0..shape.len()).rfind(|&dim| position[dim] + 1 < shape[dim])?;
        Some([&position[..dim], &[position[dim] + 1], &vec![0; shape.len() - dim - 1]].concat())
    })
}

/// Replaces an op with what `build` makes of the converted result type and operands: once for a scalar or a vector of
/// one dimension, and otherwise once for each row.
pub fn per_vector(
    rewriter: &mut Rewriter,
    matched: &Match,
    mut build: impl FnMut(&mut Rewriter, Type, &[ValueId]) -> Option<ValueId>,
) -> Matched {
    let original = rewriter.op(matched.op).results().first()?.ty();
    let ty = matched.cx.convert(original)?;
    let Some((_, outer)) = original.dims().split_last().filter(|_| original.is_vector() && original.rank() > 1) else {
        let value = build(rewriter, ty, &matched.operands)?;
        return rewriter.replace(matched.op, &[value]);
    };
    rewriter.take_pieces(matched.op, outer.iter().fold(1, |rows: i64, &dim| rows.saturating_mul(dim)), "rows")?;
    let mut whole = rewriter.llvm_poison(ty);
    for position in positions(outer) {
        let row_of = |&operand: &ValueId| match types::as_array(rewriter.ty(operand)) {
            Some(_) => rewriter.llvm_extract(operand, &position),
            None => operand,
        };
        let rows: Vec<_> = matched.operands.iter().map(row_of).collect();
        let row = build(rewriter, types::member_at(ty, &position).ok()?, &rows)?;
        whole = rewriter.llvm_insert(whole, row, &position);
    }
    rewriter.replace(matched.op, &[whole])
}

/// Replaces an op with `template` on the same operands. Several results are packed into a struct.
pub fn one_to_one(rewriter: &mut Rewriter, matched: &Match, template: OpState) -> Matched {
    let results = matched.cx.convert_all(rewriter.op(matched.op).results().types())?;
    match results.len() {
        0 => rewriter.replace_with(matched.op, template.operands(&matched.operands)),
        1 => per_vector(rewriter, matched, |rewriter, ty, operands| {
            Some(rewriter.emit(template.clone().operands(operands).result(ty)))
        }),
        count => {
            let packed = rewriter.emit(template.operands(&matched.operands).result(types::structure(&results)));
            let members: Vec<_> =
                (0..count as i64).map(|position| rewriter.llvm_extract(packed, &[position])).collect();
            rewriter.replace(matched.op, &members)
        }
    }
}
