//! `vector.multi_reduction` in steps: its reduced dimensions go to one side, it is flattened to two dimensions, and the
//! outer one is unrolled.

use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::mask::masking_op;
use crate::dialects::vector::reduce::{can_combine, kind_of};
use crate::dialects::vector::shape::{Dim, Ints, MAX_SPELLED_OUT, count, dims_of, product, vector_of};
use crate::ir::{Attr, Op, OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{CombiningKind, choice};
use crate::spec::field;
use crate::spec::ops::vector::{self, MULTI_REDUCTION, MultiReduction};
use crate::spec::prelude::*;

// What the inner dimension does: rows are combined elementwise, or each is reduced.
choice!(Strategy InnerParallel "inner-parallel", InnerReduction "inner-reduction");

struct Reduction {
    kind: CombiningKind,
    source: ValueId,
    acc: ValueId,
    mask: Option<ValueId>,
    reduced: Ints,
    kept: Ints,
}

pub fn lower(rewriter: &mut Rewriter, id: OpId, strategy: Strategy) -> Matched {
    let op = rewriter.op(id);
    let (reduction, ty) = (Reduction::of(op), op.operand(0).ty());
    if !can_combine(reduction.kind, ty.element_or_self()) || count(ty) > MAX_SPELLED_OUT {
        return None;
    }
    let (reduced, kept) = (&reduction.reduced, &reduction.kept);
    let scalable = |dims: &[i64]| dims.iter().filter(|&&dim| ty.scalable_dims()[dim as usize]).count();
    // A scalable dimension cannot be unrolled, so it has to be the inner one.
    let reduces_rows = match (scalable(reduced) > 0, scalable(kept) > 0) {
        (true, false) => true,
        (false, true) => false,
        _ => strategy == Strategy::InnerReduction,
    };
    let (outer, inner) = if reduces_rows { (kept, reduced) } else { (reduced, kept) };
    let order: Ints = outer.iter().chain(inner).copied().collect();
    let (root, _) = rewriter.leave_vector_mask(id);
    let result = if reduced.is_empty() {
        rewriter.vector_combine(reduction.kind, [reduction.source, reduction.acc], None, reduction.mask)
    } else if ty.rank() == 1 {
        reduction.as_one_row(rewriter)
    } else if !kept.is_empty() && !kept.iter().copied().eq(positions(kept, reduced, reduces_rows)) {
        reduction.transposed(rewriter, &order, reduces_rows)
    } else if scalable(&order) > 1 {
        return None;
    } else if ty.rank() > 2 || kept.is_empty() {
        reduction.flattened(rewriter, reduces_rows)
    } else if reduces_rows {
        rewriter.take_pieces(id, ty.dims()[0], "rows")?;
        reduction.row_by_row(rewriter)?
    } else {
        rewriter.take_pieces(id, ty.dims()[0], "rows")?;
        reduction.elementwise(rewriter)
    };
    rewriter.replace(root, &[result])
}

/// Where some dimensions lie once they all come first, or all after the others.
fn positions(own: &[i64], others: &[i64], come_first: bool) -> std::ops::Range<i64> {
    let start = if come_first { 0 } else { others.len() as i64 };
    start..start + own.len() as i64
}

impl Reduction {
    fn of(op: Op) -> Reduction {
        let (view, rank) = (MultiReduction(op), op.operand(0).ty().rank() as i64);
        // The verifier lets dimensions repeat and lie out of range.
        let mut reduced = Ints::new();
        for &dim in view.reduction_dims().iter().filter(|dim| (0..rank).contains(dim)) {
            if !reduced.contains(&dim) {
                reduced.push(dim);
            }
        }
        let kept = (0..rank).filter(|dim| !reduced.contains(dim)).collect();
        let mask = masking_op(op).map(|outer| outer.operand(0).id);
        Reduction { kind: kind_of(op), source: view.source().id, acc: view.acc().id, mask, reduced, kept }
    }

    fn emit(&self, rewriter: &mut Rewriter, operands: [ValueId; 2], mask: Option<ValueId>, dims: &[i64]) -> ValueId {
        let state = rewriter.build(MULTI_REDUCTION).operands(&operands).with(field::kind, self.kind);
        let state = state.attr(field::reduction_dims, Attr::i64_array(dims)).result(rewriter.ty(operands[1]));
        rewriter.vector_masked(state, mask)
    }

    fn as_one_row(&self, rewriter: &mut Rewriter) -> ValueId {
        let ty = rewriter.ty(self.source);
        let matrix = vector_of([Dim::UNIT].into_iter().chain(dims_of(ty)), ty.element_or_self());
        let source = rewriter.vector_shape_cast(self.source, matrix);
        let acc = rewriter.vector_broadcast(self.acc, Type::vector(&[1], ty.element_or_self()));
        let mask = self.mask.map(|mask| rewriter.vector_broadcast(mask, matrix.with_element(Type::I1)));
        let result = self.emit(rewriter, [source, acc], mask, &[1]);
        rewriter.vector_extract(result, &[0])
    }

    fn transposed(&self, rewriter: &mut Rewriter, order: &[i64], reduces_rows: bool) -> ValueId {
        let mask = self.mask.map(|mask| rewriter.vector_transpose(mask, order));
        let source = rewriter.vector_transpose(self.source, order);
        let dims: Ints = positions(&self.reduced, &self.kept, !reduces_rows).collect();
        self.emit(rewriter, [source, self.acc], mask, &dims)
    }

    fn flattened(&self, rewriter: &mut Rewriter, reduces_rows: bool) -> ValueId {
        let (ty, result) = (rewriter.ty(self.source), rewriter.ty(self.acc));
        let merged = |dims: &[i64]| Dim {
            size: product(&dims.iter().map(|&dim| ty.dims()[dim as usize]).collect::<Ints>()),
            scalable: dims.iter().any(|&dim| ty.scalable_dims()[dim as usize]),
        };
        let kept = (!self.kept.is_empty()).then(|| merged(&self.kept));
        let position = usize::from(reduces_rows && kept.is_some());
        let mut dims = Vec::from_iter(kept);
        dims.insert(position, merged(&self.reduced));
        let flat = vector_of(dims, ty.element_or_self());
        let mask = self.mask.map(|mask| rewriter.vector_shape_cast(mask, flat.with_element(Type::I1)));
        let source = rewriter.vector_shape_cast(self.source, flat);
        let acc =
            kept.map_or(self.acc, |dim| rewriter.vector_shape_cast(self.acc, vector_of([dim], ty.element_or_self())));
        let reduced = self.emit(rewriter, [source, acc], mask, &[position as i64]);
        kept.map_or(reduced, |_| rewriter.vector_shape_cast(reduced, result))
    }

    fn elementwise(&self, rewriter: &mut Rewriter) -> ValueId {
        (0..rewriter.ty(self.source).dims()[0]).fold(self.acc, |acc, row| {
            let value = rewriter.vector_extract(self.source, &[row]);
            let mask = self.mask.map(|mask| rewriter.vector_extract(mask, &[row]));
            rewriter.vector_combine(self.kind, [value, acc], None, mask)
        })
    }

    fn row_by_row(&self, rewriter: &mut Rewriter) -> Option<ValueId> {
        let ty = rewriter.ty(self.acc);
        let start = rewriter.arith_number(ty, 0)?;
        Some((0..ty.dims()[0]).fold(start, |result, row| {
            let [value, acc] = [self.source, self.acc].map(|whole| rewriter.vector_extract(whole, &[row]));
            let mask = self.mask.map(|mask| rewriter.vector_extract(mask, &[row]));
            let state = vector::Reduction::build(rewriter.loc, value, Some(acc), self.kind);
            let reduced = rewriter.vector_masked(state.result(ty.element_or_self()), mask);
            rewriter.vector_insert(reduced, result, &[row])
        }))
    }
}
