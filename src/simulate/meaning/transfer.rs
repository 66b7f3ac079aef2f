//! Vectors to and from memrefs and tensors.

use super::memref::alignment;
use super::{Meaning, on};
use crate::dialects::vector::transfer::Transfer;
use crate::ir::{Op, Type, Value};
use crate::simulate::coder::layout::{flat, positions};
use crate::simulate::coder::{Binary, Coded, Coder, MemRef, Regs, Relation};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::registers::{I64, Reg};
use crate::spec::field;
use crate::spec::ops::vector;
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[vector::LOAD], |c, op| {
        let (memref, indices) = start(c, op)?;
        load_vector(c, &memref, &indices, op.result(0).ty(), alignment(op))
    }),
    on(&[vector::STORE], |c, op| {
        let (memref, indices) = start(c, op)?;
        store_vector(c, &memref, &indices, op.operand(0), alignment(op))
    }),
    on(&[vector::MASKEDLOAD, vector::EXPANDLOAD, vector::GATHER], |c, op| {
        let (memref, mut elements) = selected(c, op)?;
        let outer = c.mask.clone().unwrap_or_default();
        elements.iter_mut().zip(&outer).for_each(|(it, &is_set)| it.condition = c.and(it.condition, is_set));
        let mut lanes = load_elements(c, &memref, &elements, &c.get(op.operand_named(field::pass_thru)))?;
        lanes.iter_mut().zip(outer).for_each(|(lane, is_set)| *lane = c.poison_unless(is_set, *lane));
        Ok(lanes)
    }),
    on(&[vector::MASKEDSTORE, vector::COMPRESSSTORE, vector::SCATTER], |c, op| {
        let (memref, elements) = selected(c, op)?;
        store_elements(c, &memref, &elements, &c.get(op.operand_named(field::valueToStore)))
    }),
    on(&[vector::TRANSFER_READ], |c, op| {
        let (memref, elements) = transferred(c, op)?;
        let padding = c.get(op.operand_named(field::padding)).into_iter().cycle();
        load_elements(c, &memref, &elements, &padding.take(c.scalars_of(op.results())?.len()).collect::<Regs>())
    }),
    on(&[vector::TRANSFER_WRITE], |c, op| {
        let (memref, elements) = transferred(c, op)?;
        store_elements(c, &memref, &elements, &c.get(op.operand(0)))
    }),
];

/// An element of a memref, which is touched only if its condition holds.
struct Element {
    indices: Regs,
    condition: Reg,
    alignment: Option<u64>,
}

fn start(c: &mut Coder, op: Op) -> Coded<(MemRef, Regs)> {
    let indices = if matches!(op.kind(), vector::GATHER | vector::SCATTER) { field::offsets } else { field::indices };
    let (base, updates) = (op.operand_named(field::base), op.results().types().any(|ty| ty.is_tensor()));
    Ok((if updates { c.destination(op, base) } else { c.memref(base) }?, c.all(op.group(indices))))
}

fn load_elements(c: &mut Coder, memref: &MemRef, elements: &[Element], others: &[Reg]) -> Coded {
    let mut all = Vec::new();
    for (element, others) in elements.iter().zip(others.chunks(others.len() / elements.len())) {
        all.extend(c.guarded(element.condition, others, |c| {
            let address = c.address(memref, &element.indices);
            c.load_value(address, memref.element, element.alignment, Manner::PLAIN)
        })?);
    }
    Ok(all)
}

fn store_elements(c: &mut Coder, memref: &MemRef, elements: &[Element], values: &[Reg]) -> Coded {
    for (element, values) in elements.iter().zip(values.chunks(values.len() / elements.len())) {
        c.when(element.condition, |c| {
            let address = c.address(memref, &element.indices);
            c.store_value(address, memref.element, values, element.alignment, Manner::PLAIN)
        })?;
    }
    Ok(memref.results())
}

/// The elements under a vector. Those of a memref of vectors make up its last dimensions.
fn block(c: &mut Coder, memref: &MemRef, indices: &[Reg], vector: Type, mut alignment: Option<u64>) -> Vec<Element> {
    let shape = &vector.dims()[..vector.rank().saturating_sub(memref.element.rank())];
    let element = |at: Vec<i64>| Element {
        indices: c.shifted(indices, &at[at.len().saturating_sub(indices.len())..]),
        condition: c.truth(true),
        alignment: alignment.take(),
    };
    positions(shape).map(element).collect()
}

pub fn load_vector(c: &mut Coder, memref: &MemRef, indices: &[Reg], vector: Type, alignment: Option<u64>) -> Coded {
    let (elements, unused) = (block(c, memref, indices, vector, alignment), c.poisons(&c.scalars(vector)?));
    load_elements(c, memref, &elements, &unused)
}

pub fn store_vector(c: &mut Coder, memref: &MemRef, indices: &[Reg], vector: Value, alignment: Option<u64>) -> Coded {
    let elements = block(c, memref, indices, vector.ty(), alignment);
    store_elements(c, memref, &elements, &c.get(vector))
}

/// Of an op with a mask as an operand.
fn selected(c: &mut Coder, op: Op) -> Coded<(MemRef, Vec<Element>)> {
    let ((memref, indices), mask) = (start(c, op)?, op.operand_named(field::mask));
    let (mut elements, mut count) = (block(c, &memref, &indices, mask.ty(), None), c.index(0));
    let shifts = matches!(op.kind(), vector::GATHER | vector::SCATTER).then(|| c.get(op.operand_named(field::indices)));
    for (at, (element, is_set)) in elements.iter_mut().zip(c.get(mask)).enumerate() {
        element.condition = is_set;
        let shift = match &shifts {
            Some(shifts) => c.to_index(shifts[at]),
            None if matches!(op.kind(), vector::EXPANDLOAD | vector::COMPRESSSTORE) => {
                let (before, one) = (count, c.resize(is_set, I64, false));
                count = c.add(count, one);
                before
            }
            None => continue,
        };
        element.indices = indices.clone();
        element.indices.last_mut().into_iter().for_each(|last| *last = c.binary(Binary::Add, *last, shift));
    }
    Ok((memref, elements))
}

/// The mask has the dimensions that the vector runs along, in the memref's order.
fn transferred(c: &mut Coder, op: Op) -> Coded<(MemRef, Vec<Element>)> {
    let (transfer, (memref, start)) = (Transfer::of(op), start(c, op)?);
    let dims: Vec<Option<usize>> = transfer.map.results.iter().map(|result| result.as_dim()).collect();
    let (shape, own_mask) = (&transfer.vector.ty().dims()[..dims.len()], transfer.mask.map(|mask| c.get(mask)));
    let mut mask_order: Vec<usize> = (0..dims.len()).filter(|&at| dims[at].is_some()).collect();
    mask_order.sort_by_key(|&at| dims[at]);
    let mask_shape: Vec<i64> = mask_order.iter().map(|&at| shape[at]).collect();
    let (masks, mut elements) = ([own_mask, c.mask.clone()], Vec::new());
    for position in positions(shape) {
        let (mut indices, mut condition) = (start.clone(), c.truth(true));
        for is_set in masks
            .iter()
            .flatten()
            .filter_map(|mask| mask.get(flat(&mask_shape, mask_order.iter().map(|&at| position[at]))))
        {
            condition = c.and(condition, *is_set);
        }
        for ((&dim, &shift), is_inside) in dims.iter().zip(&position).zip(transfer.in_bounds()) {
            let Some(dim) = dim else { continue };
            indices[dim] = c.with(Binary::Add, start[dim], shift);
            if !is_inside {
                let is_below = c.relate(Relation::Slt, indices[dim], memref.sizes[dim]);
                condition = c.and(condition, is_below);
            }
        }
        elements.push(Element { indices, condition, alignment: None });
    }
    Ok((memref, elements))
}
