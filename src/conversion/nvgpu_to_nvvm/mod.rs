//! `convert-nvgpu-to-nvvm`.

mod barrier;
mod copy;
mod structured;
mod warp;
mod warpgroup;

use super::gpu_to_nvvm::address_space;
use super::llvm::{Descriptor, Lowering, Match, llvm_legality};
use crate::conversion::llvm::BuildLlvm;
use crate::dialects::llvm::types::ptr;
use crate::ir::{Attr, Ir, Op, OpId, Result, Type, ValueId};
use crate::rewrite::{Conversion, Legality, Rewriter};
use crate::spec::FieldName;
use crate::spec::ops::llvm;
use crate::spec::prelude::*;
use crate::spec::types::{gpu, nvgpu};

pub fn run(ir: &mut Ir, op: OpId) -> Result {
    let mut cx = Lowering::new(ir.op(op), 64);
    (cx.address_spaces, cx.other_types) = (address_space, convert_type);
    let legality = |op: Op| match op.dialect() {
        "arith" | "memref" | "nvvm" | "vector" => Legality::Legal,
        "scf" => structured::legality(&cx, op),
        _ => llvm_legality(op),
    };
    let tables = [barrier::PATTERNS, copy::PATTERNS, warp::PATTERNS, warpgroup::PATTERNS, structured::PATTERNS];
    tables.into_iter().fold(Conversion::new(&cx, legality), Conversion::with).run(ir, op)
}

fn convert_type(cx: &Lowering, ty: Type) -> Option<Type> {
    match ty.as_dialect()?.0 {
        // The token of a copy holds nothing, and this stands in for it until it is dropped.
        nvgpu::DEVICE_ASYNC_TOKEN => Some(Type::I32),
        nvgpu::MBARRIER_TOKEN | nvgpu::WARPGROUP_DESCRIPTOR => Some(Type::I64),
        nvgpu::TENSORMAP_DESCRIPTOR => Some(ptr(0)),
        nvgpu::MBARRIER_GROUP => cx.convert(barrier::storage(ty)),
        nvgpu::WARPGROUP_ACCUMULATOR => cx.convert(warpgroup::accumulator_type(ty)?),
        // A loop may carry these beside the types above. Later passes convert them.
        gpu::MMA_MATRIX | gpu::ASYNC_TOKEN => Some(ty),
        _ => None,
    }
}

/// The address of an element of a memref operand.
fn address(rewriter: &mut Rewriter, matched: &Match, memref: FieldName, indices: &[ValueId]) -> Option<ValueId> {
    let ty = rewriter.op(matched.op).type_of(memref);
    Descriptor(matched.operand(memref)).element(rewriter, matched.cx, ty, indices, false)
}

/// Counts and coordinates are 32 bits wide on the device.
fn to_i32(rewriter: &mut Rewriter, index: ValueId) -> ValueId {
    rewriter.apply_as(llvm::TRUNC, &[index], Type::I32)
}

/// An `i64` whose attribute is an `i32`, as MLIR writes these.
fn small_i64(rewriter: &mut Rewriter, value: i64) -> ValueId {
    rewriter.llvm_constant(Type::I64, Attr::i32(value))
}
