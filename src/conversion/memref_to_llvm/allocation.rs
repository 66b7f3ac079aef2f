//! Memory on the heap, on the stack and in globals.

use super::original_type;
use crate::conversion::llvm::{
    BuildCalls, BuildLlvm, CallRuntime, Descriptor, Extents, Index, Lowering, Match, Stored, Unranked,
};
use crate::dialects::common::strided::Strided;
use crate::dialects::llvm::types;
use crate::ir::{Attr, OpId, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::Linkage;
use crate::spec::field;
use crate::spec::ops::llvm;
use crate::spec::ops::memref::{Alloc, Global};
use crate::spec::prelude::*;
use crate::verify::Symbolic;

/// The converted element type, for a memref with the identity layout.
fn contiguous_element(cx: &Lowering, memref: Type) -> Option<Type> {
    cx.element_type(memref).filter(|_| memref.has_identity_layout())
}

fn finish(rewriter: &mut Rewriter, matched: &Match, pointers: [ValueId; 2], extents: &Extents) -> Matched {
    let memref = rewriter.op(matched.op).result(0).ty();
    let descriptor = Descriptor::of_extents(rewriter, matched.cx, memref, pointers, extents)?;
    rewriter.replace(matched.op, &[descriptor.0])
}

/// `malloc`, `aligned_alloc` or `free`, or the user's stand-in for it.
fn heap_function(rewriter: &mut Rewriter, matched: &Match, name: &str, result: Type, params: &[Type]) -> Option<OpId> {
    let generic = format!("_mlir_memref_to_llvm_{}", if name == "malloc" { "alloc" } else { name });
    rewriter.runtime_function(
        matched.op,
        if matched.cx.options.generic_functions { &generic } else { name },
        result,
        params,
    )
}

fn in_space(rewriter: &mut Rewriter, pointer: ValueId, ty: Type) -> ValueId {
    if rewriter.ty(pointer) == ty { pointer } else { rewriter.apply_as(llvm::ADDRSPACECAST, &[pointer], ty) }
}

fn round_up(rewriter: &mut Rewriter, value: ValueId, multiple: ValueId) -> ValueId {
    let one = rewriter.llvm_index(rewriter.ty(multiple), 1);
    let slack = rewriter.apply(llvm::SUB, &[multiple, one]);
    let beyond = rewriter.apply(llvm::ADD, &[value, slack]);
    let excess = rewriter.apply(llvm::UREM, &[beyond, multiple]);
    rewriter.apply(llvm::SUB, &[beyond, excess])
}

fn element_bytes(cx: &Lowering, element: Type) -> u64 {
    let (index, pointer) = (cx.layout.size(cx.index), cx.pointer_bytes(0) as u64);
    match element {
        _ if element.is_memref() => 2 * pointer + (1 + 2 * element.rank() as u64) * index,
        _ if element.is_unranked_memref() => index + pointer,
        _ => cx.layout.size(element),
    }
}

pub fn on_heap(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, memref) = (matched.cx, original_type(rewriter, matched, field::memref));
    let (element, pointer) = (contiguous_element(cx, memref)?, cx.pointer_type(memref)?);
    let (scalar, stated) = (memref.element()?, Alloc(rewriter.op(matched.op)).alignment());
    let allocate = match cx.options.aligned_alloc {
        true => heap_function(rewriter, matched, "aligned_alloc", types::ptr(0), &[cx.index; 2])?,
        false => heap_function(rewriter, matched, "malloc", types::ptr(0), &[cx.index])?,
    };
    let extents = Extents::new(rewriter, cx, memref.dims(), &matched.operands)?;
    let bytes = cx.size_in_bytes(rewriter, element, Index::Value(extents.count));

    if cx.options.aligned_alloc {
        // It wants a power of two, and a size that is a multiple of that.
        let each = element_bytes(cx, scalar);
        let alignment = stated.map(|bytes| bytes as u64).or(each.max(16).checked_next_power_of_two())?;
        let factor =
            memref.dims().iter().filter(|&&dim| dim >= 0).fold(each, |bytes, &dim| bytes.wrapping_mul(dim as u64));
        let multiple = rewriter.llvm_index(cx.index, alignment as i64);
        let bytes = if factor.is_multiple_of(alignment) { bytes } else { round_up(rewriter, bytes, multiple) };
        let allocated = rewriter.llvm_call(allocate, &[multiple, bytes])?;
        let allocated = in_space(rewriter, allocated, pointer);
        return finish(rewriter, matched, [allocated; 2], &extents);
    }

    // `malloc` suits scalars. For anything else, ask for more and start at the first suitable address.
    let alignment = match stated {
        Some(bytes) => Some(rewriter.llvm_index(cx.index, bytes)),
        None if scalar.is_signless() || scalar.is_index() || scalar.is_float() => None,
        None => Some(cx.size_in_bytes(rewriter, element, Index::Constant(1))),
    };
    let bytes = alignment.map_or(bytes, |alignment| rewriter.apply(llvm::ADD, &[bytes, alignment]));
    let allocated = rewriter.llvm_call(allocate, &[bytes])?;
    let allocated = in_space(rewriter, allocated, pointer);
    let aligned = alignment.map_or(allocated, |alignment| {
        let address = rewriter.apply_as(llvm::PTRTOINT, &[allocated], cx.index);
        let address = round_up(rewriter, address, alignment);
        rewriter.apply_as(llvm::INTTOPTR, &[address], pointer)
    });
    finish(rewriter, matched, [allocated, aligned], &extents)
}

pub fn free(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, memref) = (matched.cx, original_type(rewriter, matched, field::memref));
    let free = heap_function(rewriter, matched, "free", types::void(), &[types::ptr(0)])?;
    let allocated = match memref.is_memref() {
        true => Descriptor(matched.operands[0]).allocated(rewriter),
        false => Unranked(matched.operands[0]).stored(rewriter, cx, memref)?.load(rewriter, cx, Stored::ALLOCATED),
    };
    let allocated = in_space(rewriter, allocated, types::ptr(0));
    rewriter.llvm_call(free, &[allocated]);
    rewriter.erase(matched.op)
}

pub fn on_stack(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, memref) = (matched.cx, original_type(rewriter, matched, field::memref));
    let (element, pointer) = (contiguous_element(cx, memref)?, cx.pointer_type(memref)?);
    let extents = Extents::new(rewriter, cx, memref.dims(), &matched.operands)?;
    let slot = rewriter.build(llvm::ALLOCA).operand(extents.count).attr(field::elem_type, Attr::of_type(element));
    let slot =
        rewriter.emit(slot.attr(field::alignment, rewriter.op(matched.op).attr(field::alignment)).result(pointer));
    finish(rewriter, matched, [slot; 2], &extents)
}

pub fn scope(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (block, region, results) = (op.block()?.id, op.parent_region()?.id, op.results().type_list());
    let (body, first, end) = (op.region(0).id, op.body()?.id, op.region(0).last_block()?.last_op()?.id);
    let mut after = rewriter.split_block(Place::Before(matched.op));
    if !results.is_empty() {
        let rest = after;
        after = rewriter.create_block(region, Some(rest), &results);
        rewriter.create(rewriter.build(llvm::BR).successor(rest));
    }
    rewriter.inline_region(body, region, Some(after));

    rewriter.set_place(Place::End(block));
    let top = rewriter.apply_as(llvm::INTR_STACKSAVE, &[], types::ptr(0));
    rewriter.create(rewriter.build(llvm::BR).successor(first));

    rewriter.set_place(Place::Before(end));
    rewriter.create(rewriter.build(llvm::INTR_STACKRESTORE).operand(top));
    rewriter.replace_with(end, rewriter.build(llvm::BR).group(rewriter.op(end).operands().ids()).successor(after));
    rewriter.replace(matched.op, &rewriter.ir.block(after).arguments().id_list())
}

fn nested_arrays(cx: &Lowering, memref: Type) -> Option<Type> {
    let element = contiguous_element(cx, memref)?;
    Some(memref.dims().iter().rfold(element, |inner, &dim| types::array(inner, dim as u64)))
}

pub fn global(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (memref, initial) = (Global(op).r#type(), Global(op).initial_value());
    let ty = nested_arrays(matched.cx, memref)?;
    let Some(space) = matched.cx.address_space(memref) else {
        return rewriter.fail(op.error("memory space cannot be converted to an integer address space"));
    };
    let value = initial.filter(|&value| value != Attr::UNIT);
    let state = rewriter
        .build(llvm::MLIR_GLOBAL)
        .attr(field::sym_name, op.attr(field::sym_name))
        .attr(field::global_type, Attr::of_type(ty))
        .with(field::linkage, if op.visibility() == "public" { Linkage::External } else { Linkage::Private })
        .flag(field::constant, Global(op).constant())
        .attr(field::value, value.filter(|_| memref.rank() == 0).and_then(Attr::scalar_or_splat).or(value))
        .attr(field::alignment, op.attr(field::alignment))
        .attr(field::addr_space, Attr::i32(space.into()));
    let global = rewriter.create(state);
    if initial == Some(Attr::UNIT) {
        rewriter.create_block(rewriter.op(global).region(0).id, None, &[]);
        let undefined = rewriter.llvm_undef(ty);
        rewriter.create(rewriter.build(llvm::RETURN).operand(undefined));
    }
    rewriter.erase(matched.op)
}

pub fn get_global(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    /// Stands for the allocated pointer, so that freeing a global fails in a way that can be recognized.
    const NOT_ALLOCATED: i64 = 0xdead_beef;
    let (cx, memref) = (matched.cx, original_type(rewriter, matched, field::result));
    let (arrays, pointer) = (nested_arrays(cx, memref)?, cx.pointer_type(memref)?);
    let extents = Extents::new(rewriter, cx, memref.dims(), &[])?;
    // Unused, but part of MLIR's output.
    cx.size_in_bytes(rewriter, cx.element_type(memref)?, Index::Value(extents.count));
    let address =
        rewriter.build(llvm::MLIR_ADDRESSOF).attr(field::global_name, rewriter.op(matched.op).attr(field::name));
    let address = rewriter.emit(address.result(pointer));
    let first = rewriter.llvm_gep(address, arrays, &vec![Index::Constant(0); memref.rank() + 1]);
    let pointer_bits = 8 * cx.pointer_bytes(cx.address_space(memref)?) as u32;
    let marker = rewriter.llvm_index(Type::int(pointer_bits), NOT_ALLOCATED);
    let marker = rewriter.apply_as(llvm::INTTOPTR, &[marker], pointer);
    finish(rewriter, matched, [marker, first], &extents)
}
