//! Patterns that make a mask directly in the form in which it is used.

use super::become_op;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::constants::{arith_constant, uniform_mask};
use crate::dialects::vector::mask::masked_op;
use crate::dialects::vector::shape::{Dim, Ints, array_ints, dims_of, permuted};
use crate::ir::{Attr, DYNAMIC, Op, OpId, Type, Value};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::arith::{MULI, SELECT, SUBI};
use crate::spec::ops::vector::{CONSTANT_MASK, CREATE_MASK, ConstantMask, Extract, Mask, Transpose, VSCALE};
use crate::spec::prelude::*;

fn become_constant_mask(rewriter: &mut Rewriter, id: OpId, mut sizes: Ints) -> Matched {
    if sizes.contains(&0) {
        sizes.fill(0);
    }
    let mask = rewriter.vector_constant_mask(&sizes, rewriter.op(id).result(0).ty());
    rewriter.replace(id, &[mask])
}

/// The constant by which a value multiplies `vector.vscale`.
fn vscale_factor(size: Value) -> Option<i64> {
    let op = size.defining_op()?;
    if op.is(VSCALE) {
        return Some(1);
    }
    let scale = op.is(MULI).then(|| op.operands().position(|factor| factor.defined_by(VSCALE).is_some()))??;
    op.operand(1 - scale).constant_int()
}

pub fn create_from_constants(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let known = |(size, dim): (Value, Dim)| match size.constant_int() {
        Some(size) => (size < 0 || !dim.scalable).then(|| size.clamp(0, dim.size)),
        None => (vscale_factor(size)? >= dim.size).then_some(dim.size),
    };
    let sizes = op.operands().zip(dims_of(op.result(0).ty()).chain([Dim::UNIT])).map(known).collect::<Option<_>>()?;
    become_constant_mask(rewriter, id, sizes)
}

pub fn extract_of_create_mask(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (mask, result, position) = (op.operand(0), op.result(0).ty(), Extract(op).static_position());
    let sizes =
        mask.defined_by(CREATE_MASK).filter(|_| result.is_vector() && position.len() < mask.ty().rank())?.operands();
    let is_inside = |((&index, size), &whole): ((&i64, Value), &i64)| match (index, arith_constant(size)?.as_i64()?) {
        (DYNAMIC, size) => (size >= whole).then_some(true),
        (index, size) => Some(index < size),
    };
    let mut inside = position.iter().zip(sizes).zip(mask.ty().dims()).map(is_inside);
    if uniform_mask(mask) == Some(false) || inside.clone().any(|inside| inside == Some(false)) {
        let none = rewriter.arith_constant(Attr::splat(result, Attr::bool(false)));
        return rewriter.replace(id, &[none]);
    }
    let inner = inside.all(|inside| inside.is_some()).then(|| sizes.slice(position.len()..).id_list())?;
    become_op(rewriter, id, CREATE_MASK, &inner)
}

pub fn slice_of_create_mask(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let mut sizes = op.operand(0).defined_by(CREATE_MASK)?.operands().id_list();
    for (size, offset) in sizes.iter_mut().zip(array_ints(op, field::offsets)) {
        let offset = rewriter.index_constant(offset);
        *size = rewriter.apply(SUBI, &[*size, offset]);
    }
    become_op(rewriter, id, CREATE_MASK, &sizes)
}

pub fn slice_of_constant_mask(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let mut sizes = Ints::from_slice(op.operand(0).defined_by(CONSTANT_MASK)?.ints(field::mask_dim_sizes));
    for ((size, offset), length) in
        sizes.iter_mut().zip(array_ints(op, field::offsets)).zip(array_ints(op, field::sizes))
    {
        *size = (*size - offset).clamp(0, length);
    }
    become_constant_mask(rewriter, id, sizes)
}

fn mask_maker(value: Value) -> Option<Op> {
    value.defining_op().filter(|op| (op.is(CREATE_MASK) || op.is(CONSTANT_MASK)) && value.ty().rank() > 0)
}

/// Replaces an op with a mask that has these dimensions of another.
fn become_mask_of_dims(rewriter: &mut Rewriter, id: OpId, maker: OpId, dims: &[i64]) -> Matched {
    let maker = rewriter.op(maker);
    if maker.is(CONSTANT_MASK) {
        return become_constant_mask(rewriter, id, permuted(ConstantMask(maker).mask_dim_sizes(), dims));
    }
    let sizes = permuted(maker.operands().ids(), dims);
    become_op(rewriter, id, CREATE_MASK, &sizes)
}

pub fn transpose_of_mask(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (maker, permutation) = (mask_maker(op.operand(0))?.id, Transpose(op).permutation());
    become_mask_of_dims(rewriter, id, maker, permutation)
}

/// The cast drops all trailing dimensions of size 1, and the mask is true along them.
pub fn shape_cast_of_mask(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (mask, result) = (rewriter.op(id).operand(0), rewriter.op(id).result(0).ty());
    let maker = mask_maker(mask)?;
    let kept = dims_of(mask.ty()).rposition(|dim| dim != Dim::UNIT).unwrap_or(0) + 1;
    let is_set = |index: usize| match maker.is(CONSTANT_MASK) {
        true => maker.ints(field::mask_dim_sizes)[index] == 1,
        false => arith_constant(maker.operand(index)) == Some(Attr::index(1)),
    };
    let dropped = kept..mask.ty().rank();
    let applies =
        !dropped.is_empty() && dims_of(mask.ty()).take(kept).eq(dims_of(result)) && dropped.clone().all(is_set);
    let maker = applies.then_some(maker.id)?;
    become_mask_of_dims(rewriter, id, maker, &(0..kept as i64).collect::<Ints>())
}

pub fn empty_with_passthru(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let passthru = Mask(op).passthru().filter(|_| masked_op(op).is_none())?.id;
    let &[yielded] = op.children().next()?.operands().ids() else { return None };
    let ty = rewriter.ty(yielded);
    if uniform_mask(op.operand(0)) == Some(true) && ty == op.result(0).ty() {
        return rewriter.replace(id, &[yielded]);
    }
    let fits =
        ty == rewriter.ty(passthru) && ty == op.result(0).ty() && ty.with_element(Type::I1) == op.operand(0).ty();
    let mask = fits.then_some(op.operand(0).id)?;
    become_op(rewriter, id, SELECT, &[mask, yielded, passthru])
}
