//! The bufferization dialect. A tensor never shares its storage with a memref: what passes between them is copied.

use super::memref::descriptor_word;
use super::tensor::undefined;
use super::{Meaning, nothing, on};
use crate::dialects::common::strided::Strided;
use crate::ir::{DYNAMIC, Op, Type, Value};
use crate::simulate::coder::layout::{self, is_unranked};
use crate::simulate::coder::{Binary, Coded, Coder, Regs};
use crate::simulate::machine::memory::Owner;
use crate::simulate::machine::registers::{BOOL, I64, Reg};
use crate::spec::field;
use crate::spec::ops::bufferization;
use crate::spec::prelude::*;

pub static OPS: &[Meaning] = &[
    on(&[bufferization::DEALLOC_TENSOR], nothing),
    on(&[bufferization::ALLOC_TENSOR], |c, op| match op.optional(field::copy) {
        Some(source) => Ok(c.get(source)),
        None => Ok(undefined(c, op, &c.all(op.group(field::dynamic_sizes)))?.regs()),
    }),
    on(&[bufferization::TO_TENSOR], to_tensor),
    on(&[bufferization::TO_BUFFER], to_buffer),
    on(&[bufferization::CLONE], |c, op| buffer_with(c, op.operand(0), op.result(0).ty())),
    on(&[bufferization::MATERIALIZE_IN_DESTINATION], |c, op| {
        let (source, destination) = (op.operand(0), op.operand(1));
        c.demand_same_shape(source, destination)?;
        match op.results().first() {
            Some(result) => {
                let address = c.flattened(source)?.aligned;
                c.shaped_like(result.ty(), address, source)
            }
            None => c.copy_elements(&c.get(source), &c.get(destination), source.ty().element_or_self()),
        }
    }),
    on(&[bufferization::DEALLOC], deallocate),
];

/// What the elements of a tensor or a memref take with no gaps.
fn dense_bytes(c: &mut Coder, value: Value) -> Coded<Reg> {
    let size = layout::extent(value.ty().element_or_self())?.size;
    Ok(c.per_lane(&c.get(value), I64, move |cx, lane, x| Ok(cx.described(lane, x)?.count().saturating_mul(size))))
}

fn to_tensor(c: &mut Coder, op: Op) -> Coded {
    let (buffer, ty) = (op.operand(0), op.result(0).ty());
    let bytes = dense_bytes(c, buffer)?;
    let address = c.per_lane(&[bytes], I64, |cx, lane, bytes| cx.new_tensor(lane, bytes[0]));
    let result = c.shaped_like(ty, address, buffer)?;
    c.copy_elements(&c.get(buffer), &result, ty.element_or_self())?;
    // Bufferization may leave anything in such a buffer.
    if c.is_strict() && op.flag(field::writable) {
        let size = layout::extent(ty.element_or_self())?.size;
        c.act(&c.get(buffer), move |cx, lane, x| {
            let buffer = cx.described(lane, x)?;
            cx.forget(lane, size, &buffer)
        })?;
    }
    Ok(result)
}

/// The sizes, offset and strides that the type leaves open, for a buffer with as few gaps as it allows.
fn open_numbers(c: &mut Coder, ty: Type, sizes: &[Reg]) -> Regs {
    let mut numbers: Regs = sizes.iter().zip(ty.dims()).filter(|&(_, &it)| it == DYNAMIC).map(|(&it, _)| it).collect();
    let Some((stated, offset)) = ty.strides_and_offset().filter(|_| ty.layout().is_some()) else { return numbers };
    numbers.extend((offset == DYNAMIC).then(|| c.index(0)));
    let (mut span, mut strides) = (c.index(1), Vec::new());
    for (&size, &stride) in sizes.iter().zip(&stated).filter(|&(_, &stride)| stride != DYNAMIC) {
        let reach = c.with(Binary::Mul, size, stride);
        span = c.binary(Binary::MaxS, span, reach);
    }
    for (&size, _) in sizes.iter().zip(&stated).rev().filter(|&(_, &stride)| stride == DYNAMIC) {
        strides.push(span);
        span = c.mul(span, size);
    }
    numbers.extend(strides.into_iter().rev());
    numbers
}

/// A new buffer on the heap, with the elements of a tensor or a memref.
fn buffer_with(c: &mut Coder, source: Value, ty: Type) -> Coded {
    let buffer = if is_unranked(ty) {
        let bytes = dense_bytes(c, source)?;
        let address = c.allocate_heap(bytes, Owner::Host);
        c.shaped_like(ty, address, source)?
    } else {
        let sizes = c.sizes_of(source, ty.rank())?;
        let numbers = open_numbers(c, ty, &sizes);
        c.new_memref(ty, &numbers, |c, bytes| c.allocate_heap(bytes, Owner::Host))?.regs()
    };
    c.copy_elements(&c.get(source), &buffer, ty.element_or_self())?;
    Ok(buffer)
}

/// The op is pure, so two in a block that are alike give the same buffer.
fn to_buffer(c: &mut Coder, op: Op) -> Coded {
    let (tensor, ty) = (op.operand(0), op.result(0).ty());
    let is_twin = |other: &Op| {
        other.is(bufferization::TO_BUFFER)
            && other.block().map(|it| it.id) == op.block().map(|it| it.id)
            && other.is_before(op)
            && other.result(0).ty() == ty
            && other.flag(field::read_only) == op.flag(field::read_only)
    };
    if let Some(twin) = tensor.users().find(is_twin) {
        return Ok(c.get(twin.result(0)));
    }
    let (buffer, storage) = (buffer_with(c, tensor, ty)?, c.flattened(tensor)?.aligned);
    c.act(&[&[storage], &buffer[..]].concat(), |cx, lane, x| {
        if cx.world.memory.around(x[0]).is_some_and(|storage| storage.owner != Owner::Tensor) {
            let buffer = cx.described(lane, &x[1..])?;
            cx.world.input_buffers.insert(x[0], buffer);
        }
        Ok(())
    })?;
    Ok(buffer)
}

/// Two memrefs alias if they are of one allocation.
fn deallocate(c: &mut Coder, op: Op) -> Coded {
    let [owned, retained] = [field::memrefs, field::retained]
        .map(|group| op.group(group).map(|memref| descriptor_word(c, memref, 0)).collect::<Regs>());
    let (count, candidates) = (owned.len(), [owned, c.all(op.group(field::conditions))].concat());
    let chosen = move |x: &[u64]| -> Vec<u64> { (0..count).filter(|&at| x[count + at] == 1).map(|at| x[at]).collect() };
    let ownerships = retained.iter().map(|&memref| {
        let inputs = [&candidates[..], &[memref]].concat();
        c.per_lane(&inputs, BOOL, move |_, _, x| Ok(chosen(x).contains(&x[2 * count]).into()))
    });
    let ownerships = ownerships.collect();
    c.act(&[candidates, retained].concat(), move |cx, lane, x| {
        let mut freed = chosen(x);
        freed.sort_unstable();
        freed.dedup();
        freed.into_iter().filter(|it| !x[2 * count..].contains(it)).try_for_each(|address| cx.free(lane, address))
    })?;
    Ok(ownerships)
}
