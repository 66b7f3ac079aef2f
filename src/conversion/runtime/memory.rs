//! Allocating, copying and filling device memory. Only buffers with the identity layout are contiguous enough.

use super::{call, call_for_pointer, on_stream};
use crate::conversion::llvm::{BuildLlvm, Descriptor, Extents, Index, LlvmPattern, Match};
use crate::dialects::common::strided::Strided;
use crate::dialects::llvm::types;
use crate::ir::{Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{gpu, llvm};
use crate::spec::prelude::*;
use crate::spec::{FieldName, field};

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[gpu::ALLOC], alloc),
    LlvmPattern::on(&[gpu::DEALLOC], dealloc),
    LlvmPattern::on(&[gpu::MEMCPY], memcpy),
    LlvmPattern::on(&[gpu::MEMSET], memset),
    LlvmPattern::on(&[gpu::HOST_REGISTER, gpu::HOST_UNREGISTER], register),
];

fn contiguous(rewriter: &Rewriter, matched: &Match, name: FieldName) -> Option<Type> {
    Some(rewriter.op(matched.op).type_of(name)).filter(|ty| ty.has_identity_layout())
}

fn cast_pointer(rewriter: &mut Rewriter, pointer: ValueId, ty: Type) -> ValueId {
    if rewriter.ty(pointer) == ty { pointer } else { rewriter.apply_as(llvm::ADDRSPACECAST, &[pointer], ty) }
}

/// A buffer's data, in the address space that the runtime takes.
fn data(rewriter: &mut Rewriter, matched: &Match, name: FieldName) -> ValueId {
    let aligned = Descriptor(matched.operand(name)).aligned(rewriter);
    cast_pointer(rewriter, aligned, types::ptr(0))
}

fn element_count(rewriter: &mut Rewriter, matched: &Match, name: FieldName) -> Option<ValueId> {
    let (ty, descriptor) = (contiguous(rewriter, matched, name)?, Descriptor(matched.operand(name)));
    if let Some(count) = ty.element_count() {
        return Some(rewriter.llvm_index(matched.cx.index, count));
    }
    (0..ty.rank()).fold(None, |product, dim| {
        let size = descriptor.size(rewriter, dim);
        Some(product.map_or(size, |product| rewriter.apply(llvm::MUL, &[product, size])))
    })
}

fn alloc(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, ty, view) = (matched.cx, contiguous(rewriter, matched, field::memref)?, rewriter.op(matched.op));
    let (is_shared, is_async) = (gpu::Alloc(view).host_shared(), gpu::Alloc(view).async_token().is_some());
    let allocate = |rewriter: &mut Rewriter, stream: Option<ValueId>| {
        let extents = Extents::new(rewriter, cx, ty.dims(), matched.group(field::dynamicSizes))?;
        let bytes = cx.size_in_bytes(rewriter, cx.element_type(ty)?, Index::Value(extents.count));
        let null = rewriter.llvm_zero(types::ptr(0));
        let shared = rewriter.llvm_int(Type::I8, is_shared.into());
        let pointer = call_for_pointer(rewriter, "mgpuMemAlloc", &[bytes, stream.unwrap_or(null), shared])?;
        let pointer = cast_pointer(rewriter, pointer, cx.pointer_type(ty)?);
        Some(vec![Descriptor::of_extents(rewriter, cx, ty, [pointer; 2], &extents)?.0])
    };
    if !is_shared {
        return on_stream(rewriter, matched, |rewriter, stream| allocate(rewriter, Some(stream)));
    }
    let results = (!is_async).then(|| allocate(rewriter, matched.optional(field::asyncDependencies)))??;
    rewriter.replace(matched.op, &results)
}

fn dealloc(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    on_stream(rewriter, matched, |rewriter, stream| {
        let pointer = Descriptor(matched.operand(field::memref)).allocated(rewriter);
        let pointer = cast_pointer(rewriter, pointer, types::ptr(0));
        call(rewriter, "mgpuMemFree", &[pointer, stream]).map(|()| Vec::new())
    })
}

fn memcpy(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    on_stream(rewriter, matched, |rewriter, stream| {
        contiguous(rewriter, matched, field::dst)?;
        let (cx, ty, count) =
            (matched.cx, contiguous(rewriter, matched, field::src)?, element_count(rewriter, matched, field::src)?);
        let null = rewriter.llvm_zero(cx.pointer_type(ty)?);
        let end = rewriter.llvm_gep(null, cx.element_type(ty)?, &[Index::Value(count)]);
        let bytes = rewriter.apply_as(llvm::PTRTOINT, &[end], cx.index);
        let [source, destination] = [field::src, field::dst].map(|name| data(rewriter, matched, name));
        call(rewriter, "mgpuMemcpy", &[destination, source, bytes, stream]).map(|()| Vec::new())
    })
}

fn memset(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    on_stream(rewriter, matched, |rewriter, stream| {
        let bits = rewriter.ty(matched.operand(field::value)).width().filter(|bits| [16, 32].contains(bits))?;
        let count = element_count(rewriter, matched, field::dst)?;
        let pattern = rewriter.apply_as(llvm::BITCAST, &[matched.operand(field::value)], Type::int(bits));
        let destination = data(rewriter, matched, field::dst);
        call(rewriter, &format!("mgpuMemset{bits}"), &[destination, pattern, count, stream]).map(|()| Vec::new())
    })
}

fn register(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (cx, ty) = (matched.cx, rewriter.op(matched.op).type_of(field::value));
    let element_size = cx.size_in_bytes(rewriter, cx.element_type(ty)?, Index::Constant(1));
    let arguments = [Descriptor(matched.operands[0]).unpack(rewriter, ty), vec![element_size]].concat();
    let name = if matched.def.kind == gpu::HOST_REGISTER {
        "mgpuMemHostRegisterMemRef"
    } else {
        "mgpuMemHostUnregisterMemRef"
    };
    call(rewriter, name, &arguments)?;
    rewriter.erase(matched.op)
}
