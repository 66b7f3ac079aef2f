//! Ops that describe the same memory in another way.

use super::original_type;
use crate::conversion::llvm::{BuildLlvm, Descriptor, Index, Lowering, Match, SplitWords, Stored, Unranked};
use crate::dialects::common::strided::Strided;
use crate::dialects::llvm::types;
use crate::ir::{DYNAMIC, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::ICmpPredicate;
use crate::spec::field;
use crate::spec::ops::{llvm, memref};
use crate::spec::prelude::*;

/// The allocated pointer, the aligned pointer and the offset of the op's first operand, or the first `N` of them.
fn leading_fields<const N: usize>(rewriter: &mut Rewriter, matched: &Match) -> Option<[ValueId; N]> {
    let (cx, memref, source) = (matched.cx, rewriter.op(matched.op).operand(0).ty(), matched.operands[0]);
    if memref.is_memref() {
        return Some(std::array::from_fn(|field| rewriter.llvm_extract(source, &[field as i64])));
    }
    let stored = Unranked(source).stored(rewriter, cx, memref)?;
    Some(std::array::from_fn(|field| stored.load(rewriter, cx, field as i64)))
}

/// A descriptor of the result type that has the source's pointers.
fn same_buffer(rewriter: &mut Rewriter, matched: &Match, result: Type) -> Option<Descriptor> {
    let mut descriptor = Descriptor::poison(rewriter, matched.cx, result)?;
    let [allocated, aligned] = leading_fields(rewriter, matched)?;
    descriptor.set_allocated(rewriter, allocated);
    descriptor.set_aligned(rewriter, aligned);
    Some(descriptor)
}

/// A constant for a number, or else the next of the dynamic values.
fn next_value(rewriter: &mut Rewriter, cx: &Lowering, number: i64, dynamic: &mut &[ValueId]) -> Option<ValueId> {
    if number == DYNAMIC { dynamic.split_off_first().copied() } else { Some(rewriter.llvm_index(cx.index, number)) }
}

pub fn reinterpret_cast(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, op) = (matched.cx, rewriter.op(matched.op));
    let [offsets, sizes, strides] =
        [field::static_offsets, field::static_sizes, field::static_strides].map(|name| op.ints(name));
    let (mut dynamic_sizes, mut dynamic_strides) = (matched.group(field::sizes), matched.group(field::strides));
    let mut descriptor = same_buffer(rewriter, matched, op.result(0).ty())?;
    let offset = next_value(rewriter, cx, *offsets.first()?, &mut matched.group(field::offsets))?;
    descriptor.set_offset(rewriter, offset);
    for (dim, (&size, &stride)) in sizes.iter().zip(strides).enumerate() {
        let size = next_value(rewriter, cx, size, &mut dynamic_sizes)?;
        descriptor.set_size(rewriter, dim, size);
        let stride = next_value(rewriter, cx, stride, &mut dynamic_strides)?;
        descriptor.set_stride(rewriter, dim, stride);
    }
    rewriter.replace(matched.op, &[descriptor.0])
}

pub fn reshape(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, op) = (matched.cx, rewriter.op(matched.op));
    let (result, shape) = (op.result(0).ty(), op.operand(1).id);
    if result.is_unranked_memref() {
        return reshape_to_unranked(rewriter, matched, result);
    }
    let (strides, offset) = result.strides_and_offset()?;
    let mut descriptor = same_buffer(rewriter, matched, result)?;
    let offset = next_value(rewriter, cx, offset, &mut &[][..])?;
    descriptor.set_offset(rewriter, offset);
    let mut product = None;
    for (dim, (&size, &stride)) in result.dims().iter().zip(&strides).enumerate().rev() {
        let stride = match (stride, product) {
            (DYNAMIC, Some(product)) => product,
            _ => rewriter.llvm_index(cx.index, if stride == DYNAMIC { 1 } else { stride }),
        };
        let size = next_value(rewriter, cx, size, &mut &[][..]).unwrap_or_else(|| {
            let position = rewriter.llvm_index(cx.index, dim as i64);
            let size = rewriter.apply(memref::LOAD, &[shape, position]);
            if rewriter.ty(size).is_index() {
                rewriter.unrealized_cast(size, cx.index)
            } else {
                rewriter.llvm_resize(size, cx.index)
            }
        });
        descriptor.set_size(rewriter, dim, size);
        descriptor.set_stride(rewriter, dim, stride);
        product = Some(rewriter.apply(llvm::MUL, &[stride, size]));
    }
    rewriter.replace(matched.op, &[descriptor.0])
}

/// The rank is known only at run time, so a loop fills in the sizes and strides, from the last dimension.
fn reshape_to_unranked(rewriter: &mut Rewriter, matched: &Match, result: Type) -> Matched {
    let (cx, shape) = (matched.cx, Descriptor(matched.operands[1]));
    let entry_type = cx.element_type(original_type(rewriter, matched, field::shape))?;
    let rank = shape.size(rewriter, 0);
    let (unranked, stored, _) = Unranked::on_stack(rewriter, cx, result, rank)?;
    let fields = leading_fields::<3>(rewriter, matched)?;
    stored.store(rewriter, &fields);
    let header = types::structure(&[stored.pointer, stored.pointer, cx.index, cx.index]);
    let sizes = rewriter.llvm_gep(stored.address, header, &[Index::Constant(0), Index::Constant(Stored::OFFSET + 1)]);
    let strides = rewriter.llvm_gep(sizes, cx.index, &[Index::Value(rank)]);
    let (entries, one) = (shape.aligned(rewriter), rewriter.llvm_index(cx.index, 1));
    let last = rewriter.apply(llvm::SUB, &[rank, one]);

    let op = rewriter.op(matched.op);
    let (block, region) = (op.block()?.id, op.parent_region()?.id);
    let rest = rewriter.split_block(Place::Before(matched.op));
    let test = rewriter.create_block(region, Some(rest), &[cx.index; 2]);
    let body = rewriter.create_block(region, Some(rest), &[]);
    let &[dim, stride] = rewriter.ir.block(test).arguments().ids() else { return None };
    rewriter.set_place(Place::End(block));
    rewriter.create(rewriter.build(llvm::BR).group(&[last, one]).successor(test));

    rewriter.set_place(Place::End(test));
    let zero = rewriter.llvm_index(cx.index, 0);
    let goes_on = rewriter.llvm_icmp(ICmpPredicate::Sge, dim, zero);
    rewriter.create(rewriter.build(llvm::COND_BR).operand(goes_on).successor(body).successor(rest));

    rewriter.set_place(Place::End(body));
    let entry = rewriter.llvm_gep(entries, entry_type, &[Index::Value(dim)]);
    let size = rewriter.llvm_load(entry_type, entry);
    let size = rewriter.llvm_resize(size, cx.index);
    for (array, value) in [(sizes, size), (strides, stride)] {
        let address = rewriter.llvm_gep(array, cx.index, &[Index::Value(dim)]);
        rewriter.llvm_store(value, address);
    }
    let (next_stride, next_dim) = (rewriter.apply(llvm::MUL, &[stride, size]), rewriter.apply(llvm::SUB, &[dim, one]));
    rewriter.create(rewriter.build(llvm::BR).group(&[next_dim, next_stride]).successor(test));
    rewriter.replace(matched.op, &[unranked.0])
}

pub fn transpose(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, source) = (rewriter.op(matched.op), Descriptor(matched.operands[0]));
    let permutation = memref::Transpose(op).permutation().as_affine_map()?;
    if permutation.is_identity() {
        return rewriter.replace(matched.op, &[source.0]);
    }
    let mut result = rewriter.llvm_poison(rewriter.ty(source.0));
    let mut transfer = |from: &[i64], to: &[i64]| {
        let value = rewriter.llvm_extract(source.0, from);
        result = rewriter.llvm_insert(result, value, to);
    };
    (0..3).for_each(|field| transfer(&[field], &[field]));
    for (from, to) in permutation.results.iter().zip(0..) {
        let from = from.as_dim()? as i64;
        [3, 4].into_iter().for_each(|array| transfer(&[array, from], &[array, to]));
    }
    rewriter.replace(matched.op, &[result])
}

pub fn view(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, result) = (matched.cx, original_type(rewriter, matched, field::result));
    let (source, (strides, offset)) = (Descriptor(matched.operands[0]), result.strides_and_offset()?);
    let mut descriptor = Descriptor::poison(rewriter, cx, result)?;
    let allocated = source.allocated(rewriter);
    descriptor.set_allocated(rewriter, allocated);
    let aligned = source.aligned(rewriter);
    let aligned = rewriter.llvm_gep(aligned, Type::I8, &[Index::Value(matched.operand(field::byte_shift))]);
    descriptor.set_aligned(rewriter, aligned);
    let offset = rewriter.llvm_index(cx.index, offset);
    descriptor.set_offset(rewriter, offset);
    let (mut dynamic, mut inner) = (matched.group(field::sizes).iter(), None);
    for (dim, (&size, &stride)) in result.dims().iter().zip(&strides).enumerate().rev() {
        let size = if size == DYNAMIC { *dynamic.next_back()? } else { rewriter.llvm_index(cx.index, size) };
        descriptor.set_size(rewriter, dim, size);
        let stride = match (stride, inner) {
            (DYNAMIC, Some((inner_stride, inner_size))) => rewriter.apply(llvm::MUL, &[inner_stride, inner_size]),
            _ => rewriter.llvm_index(cx.index, if stride == DYNAMIC { 1 } else { stride }),
        };
        descriptor.set_stride(rewriter, dim, stride);
        inner = Some((stride, size));
    }
    rewriter.replace(matched.op, &[descriptor.0])
}
