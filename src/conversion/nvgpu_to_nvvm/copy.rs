//! Asynchronous copies and tensor maps.

use super::{address, barrier, small_i64, to_i32};
use crate::conversion::llvm::{BuildCalls, BuildLlvm, Descriptor, Index, LlvmPattern, Match};
use crate::dialects::llvm::types::{function, ptr};
use crate::dialects::nvgpu::copy::copied_bytes;
use crate::dialects::nvgpu::element_bits;
use crate::dialects::nvvm::fields::Fields;
use crate::dialects::nvvm::space;
use crate::ir::{Attr, Place, Type, ValueId};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::cases::{LoadCacheModifier, MemScopeKind};
use crate::spec::field;
use crate::spec::ops::{builtin, llvm, nvgpu, nvvm};
use crate::spec::prelude::*;

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[nvgpu::DEVICE_ASYNC_COPY], small_copy),
    LlvmPattern::on(&[nvgpu::DEVICE_ASYNC_CREATE_GROUP], |rewriter, matched| {
        rewriter.create(rewriter.build(nvvm::CP_ASYNC_COMMIT_GROUP));
        replace_token(rewriter, matched)
    }),
    LlvmPattern::on(&[nvgpu::DEVICE_ASYNC_WAIT], |rewriter, matched| {
        let pending = Attr::i32(rewriter.op(matched.op).number(field::numGroups));
        rewriter.replace_with(matched.op, rewriter.build(nvvm::CP_ASYNC_WAIT_GROUP).attr(field::n, pending))
    }),
    LlvmPattern::on(&[nvgpu::TMA_CREATE_DESCRIPTOR], create_tensor_map),
    LlvmPattern::on(&[nvgpu::TMA_FENCE_DESCRIPTOR], |rewriter, matched| {
        let size = rewriter.llvm_int(Type::I32, TENSOR_MAP_BYTES);
        let state = rewriter.build(nvvm::FENCE_PROXY_ACQUIRE).operands(&[matched.operands[0], size]);
        rewriter.replace_with(matched.op, state.with(field::scope, MemScopeKind::Sys))
    }),
    LlvmPattern::on(&[nvgpu::TMA_PREFETCH_DESCRIPTOR], |rewriter, matched| {
        let state = rewriter.build(nvvm::PREFETCH).operands(&matched.operands);
        rewriter.replace_with(matched.op, state.flag(field::tensormap, true))
    }),
    LlvmPattern::on(&[nvgpu::TMA_ASYNC_LOAD], tensor_load),
    LlvmPattern::on(&[nvgpu::TMA_ASYNC_STORE], tensor_store),
];

const TENSOR_MAP_BYTES: i64 = 128;

fn replace_token(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let nothing = rewriter.llvm_int(Type::I32, 0);
    rewriter.replace(matched.op, &[nothing])
}

fn small_copy(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (bytes, bits, cache) = (
        copied_bytes(op),
        element_bits(nvgpu::DeviceAsyncCopy(op).src().ty()),
        if nvgpu::DeviceAsyncCopy(op).bypass_l1() { LoadCacheModifier::Cg } else { LoadCacheModifier::Ca },
    );
    let target = address(rewriter, matched, field::dst, matched.group(field::dstIndices))?;
    let source = address(rewriter, matched, field::src, matched.group(field::srcIndices))?;
    let source = rewriter.apply_as(llvm::ADDRSPACECAST, &[source], ptr(space::GLOBAL));
    let bytes_read = matched.optional(field::srcElements).map(|count| {
        let [bits_to_bytes, bits] = [3, bits].map(|value| rewriter.llvm_int(Type::I32, value));
        let count = to_i32(rewriter, count);
        let total = rewriter.apply(llvm::MUL, &[bits, count]);
        rewriter.apply(llvm::LSHR, &[total, bits_to_bytes])
    });
    let state = rewriter.build(nvvm::CP_ASYNC_SHARED_GLOBAL).operands(&[target, source]).optional(bytes_read);
    rewriter.create(state.attr(field::size, Attr::i32(bytes)).with(field::modifier, cache));
    replace_token(rewriter, matched)
}

/// The CUDA driver's number for the element type of a tensor map.
fn driver_data_type(element: Type) -> Option<i64> {
    let names = ["ui8", "ui16", "ui32", "i32", "ui64", "i64", "f16", "f32", "f64", "bf16"];
    names
        .into_iter()
        .zip(0..)
        .find(|(name, _)| Type::from_keyword(name.as_bytes()) == Some(element))
        .map(|(_, number)| number)
}

fn create_tensor_map(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (tensor, map, module) =
        (nvgpu::TmaCreateDescriptor(op).tensor().ty(), op.result(0).ty(), op.enclosing(builtin::MODULE)?);
    let (module, end) = (module.id, Place::End(module.body()?.id));
    let Some(data_type) = driver_data_type(tensor.element_or_self()) else {
        return rewriter.fail(op.error(format!("cannot describe elements of type '{}'", tensor.element_or_self())));
    };
    let data_type = small_i64(rewriter, data_type);
    let mut arguments = Descriptor(matched.operand(field::tensor)).unpack(rewriter, tensor);
    arguments.push(data_type);
    let most_dimensions = small_i64(rewriter, 5);
    let sizes = rewriter.llvm_alloca(Type::I64, most_dimensions);
    for (&size, position) in matched.group(field::boxDimensions).iter().zip(0..) {
        let position = small_i64(rewriter, position);
        let slot = rewriter.llvm_gep(sizes, ptr(0), &[Index::Value(position)]);
        rewriter.llvm_store(size, slot);
    }
    for setting in [field::interleave, field::swizzle, field::l2promo, field::oob] {
        arguments.push(small_i64(rewriter, map.param(setting).int()?));
    }
    arguments.push(sizes);
    let ty = function(ptr(0), &rewriter.ir.values(&arguments).type_list(), false);
    let encode = rewriter.llvm_function(module, end, "mgpuTensorMapEncodeTiledMemref", ty)?;
    let encoded = rewriter.llvm_call(encode, &arguments)?;
    rewriter.replace(matched.op, &[encoded])
}

fn coordinates(rewriter: &mut Rewriter, matched: &Match) -> Vec<ValueId> {
    matched.group(field::coordinates).iter().map(|&coordinate| to_i32(rewriter, coordinate)).collect()
}

fn tensor_load(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let target = address(rewriter, matched, field::dst, &[])?;
    let target = rewriter.apply_as(llvm::ADDRSPACECAST, &[target], ptr(space::CLUSTER));
    let barrier = barrier::address(rewriter, matched)?;
    let coordinates = coordinates(rewriter, matched);
    let [map, mask, predicate] =
        [field::tensorMapDescriptor, field::multicastMask, field::predicate].map(|name| matched.group(name));
    let state = rewriter.build(nvvm::CP_ASYNC_BULK_TENSOR_SHARED_CLUSTER_GLOBAL).operand(target).group(map);
    let state = state.group(&coordinates).operand(barrier).group(&[]).group(mask).optional(None).group(predicate);
    rewriter.replace_with(matched.op, state)
}

fn tensor_store(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let source = address(rewriter, matched, field::src, &[])?;
    let coordinates = coordinates(rewriter, matched);
    let state =
        rewriter.build(nvvm::CP_ASYNC_BULK_TENSOR_GLOBAL_SHARED_CTA).group(matched.group(field::tensorMapDescriptor));
    rewriter.replace_with(
        matched.op,
        state.operand(source).group(&coordinates).optional(None).group(matched.group(field::predicate)),
    )
}
