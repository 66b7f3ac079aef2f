//! Casts between memref types, and questions to a descriptor.

use super::original_type;
use crate::conversion::llvm::{BuildLlvm, CallRuntime, Descriptor, Index, Match, Stored, Unranked};
use crate::ir::{DYNAMIC, Type};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::field;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;

pub fn cast(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, source) = (matched.cx, matched.operands[0]);
    let [from, to] = [field::source, field::dest].map(|name| original_type(rewriter, matched, name));
    let ty = cx.convert(to)?;
    let result = match (from.is_memref(), to.is_memref()) {
        (true, false) => {
            let address = rewriter.llvm_spill_counted_in(Type::I64, source);
            let rank = rewriter.llvm_index(cx.index, from.rank() as i64);
            rewriter.llvm_aggregate(ty, &[rank, address])
        }
        (false, true) => {
            let address = Unranked(source).address(rewriter);
            rewriter.llvm_load(ty, address)
        }
        _ => Some(source).filter(|_| rewriter.ty(source) == ty)?,
    };
    rewriter.replace(matched.op, &[result])
}

pub fn memory_space_cast(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, source) = (matched.cx, matched.operands[0]);
    let [from, to] = [field::source, field::dest].map(|name| original_type(rewriter, matched, name));
    let pointer = cx.pointer_type(to)?;
    if to.is_memref() {
        let mut fields = Descriptor(source).unpack(rewriter, to);
        fields[..2].iter_mut().for_each(|field| *field = rewriter.apply_as(llvm::ADDRSPACECAST, &[*field], pointer));
        let result = Descriptor::pack(rewriter, cx, to, &fields)?;
        return rewriter.replace(matched.op, &[result]);
    }
    let (rank, old) = (Unranked(source).rank(rewriter), Unranked(source).stored(rewriter, cx, from)?);
    let (result, new, bytes) = Unranked::on_stack(rewriter, cx, to, rank)?;
    let pointers = [Stored::ALLOCATED, Stored::ALIGNED].map(|field| old.load(rewriter, cx, field));
    let pointers = pointers.map(|old| rewriter.apply_as(llvm::ADDRSPACECAST, &[old], pointer));
    new.store(rewriter, &pointers);
    let [old_indices, new_indices] = [old, new].map(|stored| stored.field(rewriter, Stored::OFFSET));
    let done = rewriter.llvm_index(cx.index, 2 * cx.pointer_bytes(cx.address_space(to)?));
    let left = rewriter.apply(llvm::SUB, &[bytes, done]);
    rewriter.llvm_memcpy(new_indices, old_indices, left);
    rewriter.replace(matched.op, &[result.0])
}

pub fn dim(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, op, &[source, index]) = (matched.cx, rewriter.op(matched.op), &matched.operands[..]) else { return None };
    let memref = op.operand(0).ty();
    let constant = op.operand(1).constant_int().and_then(|dim| usize::try_from(dim).ok());
    let size = match constant.and_then(|dim| Some((dim, *memref.dims().get(dim)?))) {
        Some((dim, DYNAMIC)) => Descriptor(source).size(rewriter, dim),
        Some((_, size)) => rewriter.llvm_index(cx.index, size),
        None if memref.is_memref() => Descriptor(source).size_at(rewriter, cx, index),
        None => {
            // The sizes follow the offset, which ends the descriptor of rank 0.
            let header = cx.convert(Type::memref(&[], memref.element()?, None, None))?;
            let address = Unranked(source).address(rewriter);
            let offset = rewriter.llvm_gep(address, header, &[Index::Constant(0), Index::Constant(Stored::OFFSET)]);
            let one = rewriter.llvm_index(cx.index, 1);
            let position = rewriter.apply(llvm::ADD, &[one, index]);
            let address = rewriter.llvm_gep(offset, cx.index, &[Index::Value(position)]);
            rewriter.llvm_load(cx.index, address)
        }
    };
    rewriter.replace(matched.op, &[size])
}

pub fn rank(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let rank = match original_type(rewriter, matched, field::memref).shape() {
        Some(shape) => rewriter.llvm_index(matched.cx.index, shape.len() as i64),
        None => Unranked(matched.operands[0]).rank(rewriter),
    };
    rewriter.replace(matched.op, &[rank])
}

pub fn aligned_pointer(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, memref) = (matched.cx, original_type(rewriter, matched, field::source));
    let aligned = match memref.is_memref() {
        true => Descriptor(matched.operands[0]).aligned(rewriter),
        false => Unranked(matched.operands[0]).stored(rewriter, cx, memref)?.load(rewriter, cx, Stored::ALIGNED),
    };
    rewriter.replace_with(matched.op, rewriter.build(llvm::PTRTOINT).operand(aligned).result(cx.index))
}

pub fn metadata(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let [memref, base] = [field::source, field::base_buffer].map(|name| original_type(rewriter, matched, name));
    let source = Descriptor(matched.operands[0]);
    let (allocated, aligned) = (source.allocated(rewriter), source.aligned(rewriter));
    let mut results =
        vec![Descriptor::of_static(rewriter, matched.cx, base, allocated, aligned)?.0, source.offset(rewriter)];
    results.extend((0..memref.rank()).map(|dim| source.size(rewriter, dim)));
    results.extend((0..memref.rank()).map(|dim| source.stride(rewriter, dim)));
    rewriter.replace(matched.op, &results)
}
