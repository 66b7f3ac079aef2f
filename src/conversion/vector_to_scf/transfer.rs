//! A transfer's parts, from which the next, smaller transfer is made.

use super::Options;
use crate::dialects::affine::composed_apply;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{Mixed, WithMixedLists};
use crate::dialects::vector::mask::masking_op;
use crate::dialects::vector::shape::{dims_of, inner_type, vector_of};
use crate::dialects::vector::transfer::{Transfer, in_bounds_attr};
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, Op, OpId, Place, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::CmpIPredicate;
use crate::spec::field;
use crate::spec::ops::{arith, memref, vector};
use crate::spec::prelude::*;

#[derive(Clone)]
pub struct Access {
    /// The transfer that is being lowered.
    pub op: OpId,
    pub base: ValueId,
    pub indices: Vec<ValueId>,
    pub mask: Option<ValueId>,
    pub map: AffineMap<'static>,
    pub in_bounds: Vec<bool>,
    pub ty: Type,
    pub data: Data,
}

#[derive(Clone, Copy)]
pub enum Data {
    Read { padding: ValueId },
    Written(ValueId),
}

impl Access {
    /// `None` inside a `vector.mask`, which has room for one op only.
    pub fn of(op: Op) -> Option<Access> {
        let transfer = masking_op(op).is_none().then(|| Transfer::of(op))?;
        Some(Access {
            op: op.id,
            base: transfer.base.id,
            indices: transfer.indices.ids().to_vec(),
            mask: transfer.mask.map(|mask| mask.id),
            map: transfer.map,
            in_bounds: transfer.in_bounds().collect(),
            ty: transfer.vector.ty(),
            data: match op.kind() {
                vector::TRANSFER_READ => Data::Read { padding: vector::TransferRead(op).padding().id },
                _ => Data::Written(transfer.vector.id),
            },
        })
    }

    pub fn create(&self, rewriter: &mut Rewriter) -> OpId {
        let state = match self.data {
            Data::Read { padding } => rewriter
                .build(vector::TRANSFER_READ)
                .operand(self.base)
                .group(&self.indices)
                .operand(padding)
                .result(self.ty),
            Data::Written(value) => {
                let state = rewriter.build(vector::TRANSFER_WRITE).operands(&[value, self.base]).group(&self.indices);
                state.results(self.written_tensor(rewriter).map(|tensor| rewriter.ty(tensor)))
            }
        };
        let state = state.optional(self.mask).attr(field::permutation_map, self.map.to_attr());
        rewriter.create(state.attr(field::in_bounds, in_bounds_attr(self.in_bounds.iter().copied())))
    }

    /// The vector that is read, or the tensor after the write.
    pub fn emit(&self, rewriter: &mut Rewriter) -> Option<ValueId> {
        let op = self.create(rewriter);
        rewriter.op(op).results().ids().first().copied()
    }

    pub fn written_tensor(&self, rewriter: &Rewriter) -> Option<ValueId> {
        (matches!(self.data, Data::Written(_)) && rewriter.ty(self.base).is_tensor()).then_some(self.base)
    }

    /// A tensor's dynamic size would take the tensor dialect to read.
    pub fn can_be_guarded(&self, rewriter: &Rewriter, options: Options) -> bool {
        let base = rewriter.ty(self.base);
        let looped = self.ty.rank().saturating_sub(options.target_rank).max(1);
        let mut checked = self.map.results.iter().zip(&self.in_bounds).take(looped).filter(|&(_, &inside)| !inside);
        !base.is_tensor()
            || (options.tensors
                && checked.all(|(result, _)| result.as_dim().is_none_or(|dim| base.dims()[dim] != DYNAMIC)))
    }

    /// Whether its first dimension can be taken off, and should be.
    pub fn has_rows(&self, rewriter: &Rewriter, options: Options) -> bool {
        let split_mask = self.mask_of_rows(rewriter).filter(|_| self.first_dim().is_some());
        self.ty.rank() > options.target_rank
            && !self.ty.scalable_dims()[0]
            && split_mask.is_none_or(|mask| !rewriter.ty(mask).scalable_dims()[0])
            && self.ty.element() == rewriter.ty(self.base).element()
    }

    /// The dimension of the base that the vector's first runs along; `None` where it repeats.
    pub fn first_dim(&self) -> Option<usize> {
        self.map.results.first()?.as_dim()
    }

    fn offset(&self, rewriter: &mut Rewriter, dim: usize, row: ValueId) -> ValueId {
        let sum = AffineMap::new(2, 0, [AffineExpr::dim(0) + AffineExpr::dim(1)]);
        composed_apply(rewriter, sum, &[self.indices[dim].into(), row.into()])
    }

    /// The transfer of one row, without a mask. For a write, the caller sets the value.
    pub fn row(&self, rewriter: &mut Rewriter, row: ValueId) -> Access {
        let mut indices = self.indices.clone();
        if let Some(dim) = self.first_dim() {
            indices[dim] = self.offset(rewriter, dim, row);
        }
        let map = self.map.with_results(self.map.results[1..].iter().copied());
        let ty = vector_of(dims_of(self.ty).skip(1), self.ty.element_or_self());
        Access { indices, mask: None, map, in_bounds: self.in_bounds[1..].to_vec(), ty, ..*self }
    }

    /// The mask, unless [`Access::guard`] accounts for all of it.
    pub fn mask_of_rows(&self, rewriter: &Rewriter) -> Option<ValueId> {
        self.mask.filter(|&mask| self.first_dim().is_none() || rewriter.ty(mask).rank() > 1)
    }

    /// Whether a row is inside the base and selected by a mask of rank 1; `None` where it always is.
    pub fn guard(&self, rewriter: &mut Rewriter, row: ValueId) -> Option<ValueId> {
        let dim = self.first_dim()?;
        let is_inside = (!self.in_bounds[0]).then(|| {
            let (base, which) = (rewriter.ty(self.base), rewriter.index_constant(dim as i64));
            let size = match base.is_tensor() {
                true => rewriter.index_constant(base.dims()[dim]),
                false => {
                    rewriter.emit_folded(rewriter.build(memref::DIM).operands(&[self.base, which]).result(Type::INDEX))
                }
            };
            let index = self.offset(rewriter, dim, row);
            rewriter.cmpi(CmpIPredicate::Sgt, size, index)
        });
        let mask = self.mask.filter(|&mask| rewriter.ty(mask).rank() == 1);
        let is_selected = mask.map(|mask| extract(rewriter, mask, &[row.into()]));
        is_inside.into_iter().chain(is_selected).reduce(|first, second| rewriter.apply(arith::ANDI, &[first, second]))
    }
}

/// Gives a transfer that has been made a mask, which `make` builds before it.
pub fn add_mask(rewriter: &mut Rewriter, op: OpId, make: impl FnOnce(&mut Rewriter) -> ValueId) {
    let mask = rewriter.at(Place::Before(op), make);
    rewriter.modify(op, |ir| ir.set_group(op, field::mask, &[mask]));
}

pub fn extract(rewriter: &mut Rewriter, source: ValueId, position: &[Mixed]) -> ValueId {
    let state = rewriter.build(vector::EXTRACT).operand(source).mixed(field::static_position, position);
    rewriter.emit(state.result(inner_type(rewriter.ty(source), position.len())))
}

pub fn insert(rewriter: &mut Rewriter, value: ValueId, dest: ValueId, position: &[Mixed]) -> ValueId {
    let state = rewriter.build(vector::INSERT).operands(&[value, dest]).mixed(field::static_position, position);
    rewriter.emit(state.result(rewriter.ty(dest)))
}

pub fn load(rewriter: &mut Rewriter, buffer: ValueId, indices: &[ValueId]) -> ValueId {
    rewriter
        .emit(rewriter.build(memref::LOAD).operand(buffer).group(indices).result(rewriter.ty(buffer).element_or_self()))
}

pub fn store(rewriter: &mut Rewriter, value: ValueId, buffer: ValueId, indices: &[ValueId]) {
    rewriter.create(rewriter.build(memref::STORE).operands(&[value, buffer]).group(indices));
}
