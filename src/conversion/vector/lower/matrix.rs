//! Contractions that multiply a matrix by a matrix or a vector: as dot products, outer products or LLVM's intrinsic.

use super::contraction::{Contraction, add, multiply};
use super::transpose::flattened;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::{Dim, Ints, count, row_count};
use crate::ir::{Attr, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::CombiningKind;
use crate::spec::field;
use crate::spec::ops::vector::{OUTERPRODUCT, REDUCTION};
use crate::spec::ops::{arith, llvm};
use crate::spec::prelude::*;

/// A contraction with one reducing loop.
pub struct Product<'a> {
    of: &'a Contraction,
    reducing: usize,
    /// The factor that gives the result its first dimension, and then the other.
    order: [usize; 2],
}

impl Product<'_> {
    pub fn of(contraction: &Contraction) -> Option<Product<'_>> {
        let loops = &contraction.loops;
        let [lhs, rhs, acc] = &loops.indexing;
        let reducing = match loops.reduces[..] {
            [false, false, true]
                if [lhs.len(), rhs.len(), acc.len()] == [2; 3] && lhs.contains(&0) && rhs.contains(&1) =>
            {
                2
            }
            [first, second] if first != second && lhs.len() + rhs.len() == 3 && acc.len() == 1 => usize::from(second),
            _ => return None,
        };
        let order = if lhs.contains(&acc[0]) { [0, 1] } else { [1, 0] };
        (!acc.contains(&reducing)).then_some(Product { of: contraction, reducing, order })
    }

    /// A factor, transposed if need be so that the reducing loop runs along its first dimension or its last.
    fn factor(&self, rewriter: &mut Rewriter, operand: usize, reducing_first: bool) -> ValueId {
        let (value, levels) = (self.of.operands[operand], &self.of.loops.indexing[operand]);
        let is_ready = levels.len() == 1 || (levels[0] == self.reducing) == reducing_first;
        if is_ready { value } else { rewriter.vector_transpose(value, &[1, 0]) }
    }

    fn reduces_last_and_is_unmasked(&self) -> bool {
        self.reducing + 1 == self.of.loops.reduces.len() && self.of.mask.is_none()
    }

    pub fn as_dot_products(&self, rewriter: &mut Rewriter) -> Option<ValueId> {
        let acc = Some(self.of.operands[2])
            .filter(|&acc| self.reduces_last_and_is_unmasked() && !rewriter.ty(acc).is_scalable())?;
        rewriter.take_pieces(self.of.op, count(rewriter.ty(acc)), "pieces")?;
        let (ty, [rows, columns]) = (rewriter.ty(acc), self.order.map(|operand| self.factor(rewriter, operand, false)));
        let (mut result, mut extracted) = (rewriter.arith_number(ty, 0)?, Vec::new());
        for row_index in 0..ty.dims()[0] {
            let row = rewriter.vector_extract(rows, &[row_index]);
            for column in 0..ty.dims().get(1).copied().unwrap_or(1) {
                if row_index == 0 {
                    extracted.push(if ty.rank() == 1 { columns } else { rewriter.vector_extract(columns, &[column]) });
                }
                let products = multiply(rewriter, row, extracted[column as usize]);
                let sum = rewriter.emit(
                    rewriter
                        .build(REDUCTION)
                        .operand(products)
                        .with(field::kind, CombiningKind::Add)
                        .result(ty.element_or_self()),
                );
                result = rewriter.vector_insert(sum, result, &[row_index, column][..ty.rank()]);
            }
        }
        Some(add(rewriter, result, acc))
    }

    pub fn as_outer_products(&self, rewriter: &mut Rewriter) -> Option<ValueId> {
        let Contraction { operands: [lhs, _, acc], ref loops, kind, mask, op } = *self.of;
        let steps =
            Some(Dim::of(rewriter.ty(lhs), loops.dimension(0, self.reducing)?)).filter(|dim| !dim.scalable)?.size;
        rewriter.limit_pieces(op, steps.saturating_mul(row_count(rewriter.ty(acc))), "pieces")?;
        rewriter.take_pieces(op, steps, "pieces")?;
        let (ty, factors) = (rewriter.ty(acc), self.order.map(|operand| self.factor(rewriter, operand, true)));
        let levels: Ints = [&self.reducing].into_iter().chain(&loops.indexing[2]).map(|&level| level as i64).collect();
        let mask = mask.map(|mask| if levels.is_sorted() { mask } else { rewriter.vector_transpose(mask, &levels) });
        Some((0..steps).fold(acc, |acc, step| {
            let slices = factors.map(|factor| rewriter.vector_extract(factor, &[step]));
            let [first, second] = slices.map(|slice| widened(rewriter, slice, ty.element_or_self()));
            let mask = mask.map(|mask| rewriter.vector_extract(mask, &[step]));
            let state = rewriter.build(OUTERPRODUCT).operands(&[first, second, acc]).with(field::kind, kind).result(ty);
            rewriter.vector_masked(state, mask)
        }))
    }

    pub fn as_intrinsic(&self, rewriter: &mut Rewriter) -> Option<ValueId> {
        let acc = self.reduces_last_and_is_unmasked().then_some(self.of.operands[2])?;
        let ty = rewriter.ty(acc);
        let element =
            ty.element().filter(|element| ty.rank() == 2 && !ty.is_scalable() && element.width().is_some())?;
        let factors = [self.factor(rewriter, 0, false), self.factor(rewriter, 1, true)];
        let [lhs, rhs] = factors.map(|factor| rewriter.ty(factor).dims());
        let factors = factors.map(|factor| flattened(rewriter, factor));
        let state =
            rewriter.build(llvm::INTR_MATRIX_MULTIPLY).operands(&factors).result(Type::vector(&[count(ty)], element));
        let state = state.attr(field::lhs_rows, Attr::i32(lhs[0])).attr(field::lhs_columns, Attr::i32(lhs[1]));
        let flat = rewriter.emit(state.attr(field::rhs_columns, Attr::i32(rhs[1])));
        let product = rewriter.vector_shape_cast(flat, Type::vector(&[lhs[0], rhs[1]], element));
        let product = if self.order == [0, 1] { product } else { rewriter.vector_transpose(product, &[1, 0]) };
        Some(add(rewriter, acc, product))
    }
}

fn widened(rewriter: &mut Rewriter, value: ValueId, element: Type) -> ValueId {
    let ty = rewriter.ty(value).with_element(element);
    let extension = if element.is_float() { arith::EXTF } else { arith::EXTSI };
    if ty == rewriter.ty(value) { value } else { rewriter.apply_as(extension, &[value], ty) }
}
