//! Lowering a transfer through a buffer on the stack, one loop for each dimension.
//!
//! A transfer under way is labelled. A labelled read is stored into the buffer, a labelled write is loaded from it,
//! and a mask is loaded from a buffer of its own.

use super::Options;
use super::transfer::{Access, Data, add_mask, load, store};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::scf::control::{for_loop, if_else};
use crate::dialects::vector::build::BuildVector;
use crate::dialects::vector::shape::{dims_of, vector_of};
use crate::ir::{Attr, Mapping, Op, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{memref, vector};
use crate::spec::prelude::*;
use crate::spec::{FieldName, Trait, field};

const LABEL: FieldName = FieldName::new("__vector_to_scf_lowering__");

/// Puts the transfer into the labelled form.
pub fn prepare(rewriter: &mut Rewriter, access: &Access, options: Options) -> Matched {
    let op =
        Some(rewriter.op(access.op)).filter(|op| op.attr(LABEL).is_none() && access.has_rows(rewriter, options))?;
    let scoped =
        op.self_and_ancestors().find(|op| op.parent().is_some_and(|scope| scope.has(Trait::AllocationScope)))?;
    let (buffer, mask_buffer) = rewriter.at(Place::Start(scoped.parent_region()?.entry()?.id), |rewriter| {
        let allocate =
            |rewriter: &mut Rewriter, ty| rewriter.apply_as(memref::ALLOCA, &[], Type::memref(&[], ty, None, None));
        (allocate(rewriter, access.ty), access.mask.map(|mask| allocate(rewriter, rewriter.ty(mask))))
    });
    let reload = |rewriter: &mut Rewriter, value, buffer| {
        store(rewriter, value, buffer, &[]);
        load(rewriter, buffer, &[])
    };
    let mask = access.mask.zip(mask_buffer).map(|(mask, buffer)| reload(rewriter, mask, buffer));
    let (labelled, written) = match access.data {
        Data::Read { .. } => (rewriter.clone_op(access.op, &mut Mapping::default()), None),
        Data::Written(value) => (access.op, Some(reload(rewriter, value, buffer))),
    };
    rewriter.modify(labelled, |ir| {
        written.into_iter().for_each(|value| ir.set_operand(labelled, 0, value));
        ir.set_attr(labelled, LABEL, Attr::UNIT);
        ir.set_group(labelled, field::mask, mask.as_slice());
    });
    if written.is_none() {
        let read = reload(rewriter, rewriter.op(labelled).result(0).id, buffer);
        rewriter.replace(access.op, &[read]);
    }
    Some(())
}

/// `memref<9xvector<5x6xf32>>` as `memref<9x5xvector<6xf32>>`.
fn by_rows(rewriter: &mut Rewriter, buffer: ValueId) -> ValueId {
    let (ty, element) = (rewriter.ty(buffer), rewriter.ty(buffer).element_or_self());
    let row = vector_of(dims_of(element).skip(1), element.element_or_self());
    rewriter.apply_as(
        vector::TYPE_CAST,
        &[buffer],
        Type::memref(&[ty.dims(), &element.dims()[..1]].concat(), row, None, None),
    )
}

/// The load or store that ties a labelled transfer to its buffer.
fn buffer_access(op: Op) -> Option<Op> {
    match op.kind() {
        vector::TRANSFER_READ => op.users().next().filter(|user| user.is(memref::STORE) && op.result(0).has_one_use()),
        _ => op.operand(0).defined_by(memref::LOAD),
    }
}

/// Turns the first dimension of a labelled transfer into a loop.
pub fn peel(rewriter: &mut Rewriter, access: &Access, options: Options) -> Matched {
    let op =
        Some(rewriter.op(access.op)).filter(|op| op.attr(LABEL).is_some() && access.has_rows(rewriter, options))?;
    let tie = buffer_access(op)?;
    let (tie, buffer, outer) = (tie.id, tie.operand_named(field::memref).id, tie.group(field::indices).id_list());
    let mask_buffer = match access.mask_of_rows(rewriter) {
        Some(mask) => Some(rewriter.value(mask).defined_by(memref::LOAD)?.operand(0).id),
        None => None,
    };

    let rows = by_rows(rewriter, buffer);
    let has_mask_rows = access.first_dim().is_some();
    let mask_rows = mask_buffer.map(|buffer| if has_mask_rows { by_rows(rewriter, buffer) } else { buffer });
    let limits = [0, access.ty.dims()[0], 1].map(|limit| rewriter.index_constant(limit));
    let result = for_loop(rewriter, limits, access.written_tensor(rewriter), |rewriter, row, tensor| {
        let slot = [&outer[..], &[row]].concat();
        let transfer_row = |rewriter: &mut Rewriter| {
            let mut part = Access { base: tensor.unwrap_or(access.base), ..access.row(rewriter, row) };
            if let Data::Written(value) = &mut part.data {
                *value = load(rewriter, rows, &slot);
            }
            let op = part.create(rewriter);
            rewriter.ir.set_attr(op, LABEL, (part.ty.rank() > options.target_rank).then_some(Attr::UNIT));
            if let Data::Read { .. } = part.data {
                store(rewriter, rewriter.op(op).result(0).id, rows, &slot);
            }
            if let Some((mask, mask_rows)) = access.mask.zip(mask_rows) {
                let loaded = rewriter.value(mask).defining_op().map(|load| memref::Load(load).indices().id_list());
                let slot = [&loaded.unwrap_or_default()[..], has_mask_rows.then_some(row).as_slice()].concat();
                add_mask(rewriter, op, |rewriter| load(rewriter, mask_rows, &slot));
            }
            tensor.map(|_| rewriter.op(op).result(0).id)
        };
        let pad_row = |rewriter: &mut Rewriter| {
            if let Data::Read { padding } = access.data {
                let padded = rewriter.vector_broadcast(padding, rewriter.ty(rows).element_or_self());
                store(rewriter, padded, rows, &slot);
            }
            tensor
        };
        let guard = access.guard(rewriter, row);
        if_else(rewriter, guard, tensor.map(|tensor| rewriter.ty(tensor)), transfer_row, pad_row)
    });
    match access.data {
        Data::Read { .. } => rewriter.erase(tie).and_then(|()| rewriter.erase(access.op)),
        Data::Written(_) => rewriter.replace(access.op, result.as_slice()),
    }
}
