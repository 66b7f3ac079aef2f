//! `vector.contract` one loop at a time, and `vector.outerproduct` one row at a time.

use super::ContractLowering;
use super::contraction::{Contraction, multiply};
use super::matrix::Product;
use super::rows::{fill, slice_count};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::contract::Loops;
use crate::dialects::vector::reduce::kind_of;
use crate::dialects::vector::shape::{Dim, Ints, count, dims_of, lanes_as_pieces, product, row_count, vector_of};
use crate::ir::{OpId, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::CombiningKind;
use crate::spec::field;
use crate::spec::ops::vector::{FMA, Outerproduct, REDUCTION};
use crate::spec::prelude::*;

/// The product of two values, combined with an accumulator if there is one.
fn multiply_into(
    rewriter: &mut Rewriter,
    kind: CombiningKind,
    [lhs, rhs]: [ValueId; 2],
    acc: Option<ValueId>,
    mask: Option<ValueId>,
) -> ValueId {
    let ty = rewriter.ty(lhs);
    if let Some(acc) = acc.filter(|_| kind == CombiningKind::Add && ty.element().is_some_and(Type::is_float)) {
        let fused = rewriter.apply(FMA, &[lhs, rhs, acc]);
        return rewriter.vector_select(mask, fused, acc);
    }
    let product = multiply(rewriter, lhs, rhs);
    acc.map_or(product, |acc| rewriter.vector_combine(kind, [product, acc], None, mask))
}

pub fn outer_product(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (lhs, rhs, acc, kind) =
        (op.operand(0).id, op.operand(1).id, Outerproduct(op).acc().map(|acc| acc.id), kind_of(op));
    let ty = Some(op.result(0).ty()).filter(|&ty| ty.rank() == 1 || slice_count(ty).is_some())?;
    rewriter.take_pieces(id, row_count(ty) + lanes_as_pieces(count(ty)), "pieces")?;
    let (root, mask) = rewriter.leave_vector_mask(id);
    let result = if ty.rank() == 1 {
        let scale = rewriter.vector_broadcast(rhs, rewriter.ty(lhs));
        multiply_into(rewriter, kind, [lhs, scale], acc, mask)
    } else {
        let start = rewriter.arith_number(ty, 0)?;
        fill(rewriter, start, ty.dims()[0], |rewriter, row| {
            let scalar = rewriter.vector_extract(lhs, &[row]);
            let scale = rewriter.vector_broadcast(scalar, rewriter.ty(rhs));
            let [acc, mask] = [acc, mask].map(|whole| Some(rewriter.vector_extract(whole?, &[row])));
            multiply_into(rewriter, kind, [scale, rhs], acc, mask)
        })
    };
    rewriter.replace(root, &[result])
}

pub fn lower(rewriter: &mut Rewriter, id: OpId, strategy: ContractLowering) -> Matched {
    let op = rewriter.op(id);
    let (operands, loops, kind) = (op.operands().ids().try_into().ok()?, Loops::of(op)?, kind_of(op));
    let is_plain_sum =
        kind == CombiningKind::Add && op.operand(0).ty().element() == Some(op.result(0).ty().element_or_self());
    // Only a last dimension can stay scalable in a row; every other one is unrolled.
    if op.operands().types().any(|ty| ty.scalable_dims().iter().rev().skip(1).any(|&scalable| scalable)) {
        return None;
    }
    let (root, mask) = rewriter.leave_vector_mask(id);
    let contraction = Contraction { op: id, operands, loops, kind, mask };
    let product = Product::of(&contraction);
    let at_once = match strategy {
        ContractLowering::OuterProduct => product.and_then(|product| product.as_outer_products(rewriter)),
        _ if !is_plain_sum => None,
        ContractLowering::Dot => product.and_then(|product| product.as_dot_products(rewriter)),
        ContractLowering::Intrinsic => product.and_then(|product| product.as_intrinsic(rewriter)),
        _ => contraction.as_elementwise(rewriter),
    };
    let result = at_once.or_else(|| is_plain_sum.then(|| contraction.without_one_loop(rewriter))?)?;
    rewriter.replace(root, &[result])
}

/// What a vector has at one index of a dimension; all of it, if it does not have the dimension.
fn section(rewriter: &mut Rewriter, vector: ValueId, dimension: Option<usize>, index: i64) -> ValueId {
    let Some(dimension) = dimension else { return vector };
    if dimension == 0 {
        return rewriter.vector_extract(vector, &[index]);
    }
    let whole = rewriter.ty(vector);
    let others = dims_of(whole).enumerate().filter(|&(own, _)| own != dimension).map(|(_, dim)| dim);
    let ty = vector_of(others, whole.element_or_self());
    let start = rewriter.arith_number(ty, 0).unwrap_or_else(|| rewriter.vector_poison(ty));
    fill(rewriter, start, ty.dims()[0], |rewriter, outer| {
        let slice = rewriter.vector_extract(vector, &[outer]);
        section(rewriter, slice, Some(dimension - 1), index)
    })
}

/// The inverse of [`section`].
fn with_section(
    rewriter: &mut Rewriter,
    whole: ValueId,
    part: ValueId,
    dimension: Option<usize>,
    index: i64,
) -> ValueId {
    match dimension {
        None => part,
        Some(0) => rewriter.vector_insert(part, whole, &[index]),
        Some(dimension) => (0..rewriter.ty(whole).dims()[0]).fold(whole, |whole, outer| {
            let [old, new] = [whole, part].map(|vector| rewriter.vector_extract(vector, &[outer]));
            let slice = with_section(rewriter, old, new, Some(dimension - 1), index);
            rewriter.vector_insert(slice, whole, &[outer])
        }),
    }
}

impl Contraction {
    /// One step of a loop, as a contraction of the other loops.
    fn step(&self, rewriter: &mut Rewriter, level: usize, index: i64, acc: ValueId) -> ValueId {
        let operands = [(0, self.operands[0]), (1, self.operands[1]), (2, acc)];
        let operands =
            operands.map(|(operand, value)| section(rewriter, value, self.loops.dimension(operand, level), index));
        let mask = self.mask.map(|mask| section(rewriter, mask, Some(level), index));
        let state = self.loops.without(level).state(rewriter.loc).operands(&operands).result(rewriter.ty(operands[2]));
        rewriter.vector_masked(state, mask)
    }

    /// Unrolls a loop that both factors keep, or else one that only one has, or else the first.
    fn without_one_loop(&self, rewriter: &mut Rewriter) -> Option<ValueId> {
        let (loops, [lhs, rhs, acc]) = (&self.loops, self.operands);
        let is_unshared = |level: &usize| (0..2).any(|factor| loops.dimension(factor, *level).is_none());
        let batch = loops.shared(false).next().map(|(dimension, _)| loops.indexing[0][dimension]);
        let kept = batch.or_else(|| loops.indexing[..2].iter().flatten().copied().find(is_unshared));
        let level = kept.unwrap_or(0);
        let extent = (0..2)
            .find_map(|factor| Some(Dim::of(rewriter.ty(self.operands[factor]), loops.dimension(factor, level)?)))?;
        if kept.is_none() && rewriter.ty(lhs).rank() == 1 {
            let products = multiply(rewriter, lhs, rhs);
            let state = rewriter
                .build(REDUCTION)
                .operands(&[products, acc])
                .with(field::kind, CombiningKind::Add)
                .result(rewriter.ty(acc));
            return Some(rewriter.vector_masked(state, self.mask));
        }
        if extent.scalable {
            return None;
        }
        // A section of a later dimension takes a piece for each position before it.
        let section_size =
            |(value, dimension): (ValueId, Option<usize>)| Some(product(&rewriter.ty(value).dims()[..dimension?]));
        let cut = self.operands.iter().enumerate().map(|(operand, &value)| (value, loops.dimension(operand, level)));
        let pieces: i64 = cut.chain(self.mask.map(|mask| (mask, Some(level)))).filter_map(section_size).sum();
        rewriter.take_pieces(self.op, pieces.saturating_mul(extent.size), "pieces")?;
        if kept.is_none() {
            return Some((0..extent.size).fold(acc, |acc, index| self.step(rewriter, level, index, acc)));
        }
        let dimension = loops.dimension(2, level);
        if dimension.is_none() && extent.size != 1 {
            return None;
        }
        let start = rewriter.arith_number(rewriter.ty(acc), 0)?;
        Some((0..extent.size).fold(start, |whole, index| {
            let part = self.step(rewriter, level, index, acc);
            with_section(rewriter, whole, part, dimension, index)
        }))
    }

    /// Where each reducing loop has one step, the factors are brought to the result's shape and multiplied.
    fn as_elementwise(&self, rewriter: &mut Rewriter) -> Option<ValueId> {
        let (loops, acc) = (&self.loops, self.operands[2]);
        let [lhs, rhs] = [0, 1].map(|factor| self.spread(rewriter, factor));
        let plans = [lhs?, rhs?];
        if self.mask.is_some() || loops.indexing[2].iter().any(|&level| loops.reduces[level]) {
            return None;
        }
        let spread = [0, 1].map(|factor| match (self.operands[factor], plans[factor].0) {
            (value, ty) if rewriter.ty(value) == ty => value,
            (value, ty) => rewriter.vector_broadcast(value, ty),
        });
        let ordered = [0, 1].map(|factor| rewriter.vector_transpose(spread[factor], &plans[factor].1));
        let reduced = |factor: usize| vec![0; plans[factor].1.len() - loops.indexing[2].len()];
        let factors = [0, 1].map(|factor| rewriter.vector_extract(ordered[factor], &reduced(factor)));
        Some(multiply_into(rewriter, self.kind, factors, Some(acc), None))
    }

    /// A factor's type with the result's other dimensions in front, and the order that puts its reducing dimensions
    /// before the result's. `None` unless those have size 1 and the others are all in the result.
    fn spread(&self, rewriter: &Rewriter, factor: usize) -> Option<(Type, Ints)> {
        let (own, result) = (&self.loops.indexing[factor], &self.loops.indexing[2]);
        let (ty, acc) = (rewriter.ty(self.operands[factor]), rewriter.ty(self.operands[2]));
        let missing = result.iter().zip(dims_of(acc)).filter(|(level, _)| !own.contains(level));
        let (levels, dims): (Vec<&usize>, Vec<Dim>) = missing.chain(own.iter().zip(dims_of(ty))).unzip();
        let reducing = own.iter().filter(|&&level| self.loops.reduces[level]);
        let order: Vec<usize> =
            reducing.clone().chain(result).filter_map(|level| levels.iter().position(|&own| own == level)).collect();
        let is_complete =
            order.len() == levels.len() && order[..reducing.count()].iter().all(|&index| dims[index].size == 1);
        is_complete
            .then(|| (vector_of(dims, ty.element_or_self()), order.into_iter().map(|index| index as i64).collect()))
    }
}
