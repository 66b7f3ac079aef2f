//! Making the ops that ask for sizes, and those that make tensors of given sizes.

use easy_ext::ext;

use super::shapes::reshaped;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::mixed::{self, Mixed, MixedLists, WithMixedLists};
use crate::dialects::memref::Slice;
use crate::dialects::memref::canonicalize::regrouping::regroup;
use crate::dialects::memref::view_types::{Groups, group_size};
use crate::ir::{DYNAMIC, Mapping, Op, OpId, Place, Type, Value, ValueId};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::field;
use crate::spec::ops::{arith, memref, tensor};
use crate::spec::prelude::*;

/// The padding before and after each dimension.
pub type Amounts = [Vec<Mixed>; 2];

pub fn amounts(pad: Op) -> Amounts {
    [pad.mixed(field::low, field::static_low), pad.mixed(field::high, field::static_high)]
}

/// The same, with numbers in place of constants.
pub fn folded_amounts(pad: Op) -> Amounts {
    amounts(pad).map(|list| list.into_iter().map(|amount| amount.folded(pad.ir)).collect())
}

/// What the body of a pad gives, if that is the same for every element.
pub fn uniform_value(pad: Op<'_>) -> Option<Value<'_>> {
    Some(pad.body()?.last_op()?.operand(0)).filter(|value| value.constant().is_some() || value.block() != pad.body())
}

/// The window of these sizes at the start of a value.
pub fn leading_window(sizes: Vec<Mixed>) -> Slice {
    Slice { offsets: vec![0.into(); sizes.len()], strides: vec![1.into(); sizes.len()], sizes }
}

/// The shape that is left when each group of dimensions becomes one. A group with a dynamic size is dynamic.
pub fn collapsed_shape(shape: &[i64], groups: &Groups) -> Vec<i64> {
    let is_dynamic = |group: &[usize]| group.iter().any(|&dim| shape[dim] == DYNAMIC);
    groups.iter().map(|group| if is_dynamic(group) { DYNAMIC } else { group_size(shape, group) }).collect()
}

#[ext(BuildTensor)]
pub impl Rewriter<'_> {
    /// One size of a ranked tensor or memref; a number only where the type states it.
    fn size(&mut self, shaped: ValueId, dim: usize) -> Mixed {
        let ty = self.ty(shaped);
        if ty.dims()[dim] != DYNAMIC {
            return ty.dims()[dim].into();
        }
        let (kind, dim) = (if ty.is_tensor() { tensor::DIM } else { memref::DIM }, self.index_constant(dim as i64));
        self.emit_folded(self.build(kind).operands(&[shaped, dim]).result(Type::INDEX)).into()
    }

    fn sizes(&mut self, shaped: ValueId) -> Vec<Mixed> {
        (0..self.ty(shaped).rank()).map(|dim| self.size(shaped, dim)).collect()
    }

    /// A tensor of these sizes, with the element type and the encoding of `like`.
    fn empty(&mut self, sizes: &[Mixed], like: Type) -> ValueId {
        let ty = reshaped(like, &mixed::stored(sizes));
        self.emit(self.build(tensor::EMPTY).group(&mixed::values(sizes)).result(ty))
    }

    fn empty_like(&mut self, tensor: ValueId) -> ValueId {
        let sizes = self.sizes(tensor);
        self.empty(&sizes, self.ty(tensor))
    }

    fn collapse(&mut self, source: ValueId, groups: &Groups) -> ValueId {
        let ty = reshaped(self.ty(source), &collapsed_shape(self.ty(source).dims(), groups));
        self.emit(regroup(self, source, groups, None, ty))
    }

    /// Expands a tensor to a type that only adds dimensions of size 1.
    fn add_unit_dims(&mut self, source: ValueId, groups: &Groups, ty: Type) -> ValueId {
        let mut sizes: Vec<Mixed> = ty.dims().iter().map(|&size| size.into()).collect();
        for (group, size) in groups.iter().zip(self.sizes(source)) {
            for &dim in group.iter().filter(|&&dim| ty.dims()[dim] == DYNAMIC) {
                // MLIR divides by the rest of the group, and its divisor decides the order of the constants.
                let operands = [self.index_value(size), self.index_constant(1)];
                sizes[dim] = self.emit_folded(self.build(arith::DIVSI).operands(&operands)).into();
            }
        }
        self.emit(regroup(self, source, groups, Some(&sizes), ty))
    }

    /// The [`uniform_value`] of a pad, for use at the current place.
    fn padding_of(&mut self, pad: OpId) -> Option<ValueId> {
        let value = uniform_value(self.op(pad))?;
        match value.defining_op().filter(|_| value.block() == self.op(pad).body()).map(|constant| constant.id) {
            Some(constant) => {
                let copy = self.clone_op(constant, &mut Mapping::default());
                Some(self.op(copy).result(0).id)
            }
            None => Some(value.id),
        }
    }

    /// Pads another tensor with the [`uniform_value`] of a pad.
    fn pad_with_value_of(&mut self, pad: OpId, source: ValueId, amounts: &Amounts, ty: Type) -> Option<ValueId> {
        let value = self.padding_of(pad)?;
        let state = self.build(tensor::PAD).operand(source).mixed(field::static_low, &amounts[0]);
        let state = state.mixed(field::static_high, &amounts[1]).flag(field::nofold, self.op(pad).flag(field::nofold));
        let new = self.create(state.result(ty));
        self.at(Place::Before(new), |rewriter| {
            rewriter.create_block(rewriter.op(new).region(0).id, None, &vec![Type::INDEX; ty.rank()]);
            rewriter.create(rewriter.build(tensor::YIELD).operand(value));
        });
        Some(self.op(new).result(0).id)
    }
}
