//! `convert-gpu-to-rocdl`: a `gpu.module`'s ops, of every dialect that has a lowering, become llvm and rocdl ops.

mod lanes;
pub mod portable;

use super::gpu::index::{self, Level, Role};
use super::gpu::shuffle::{HALF_WAVE, constant_width, may_cross_halves};
use super::gpu::{Device, function, lower_module, lowered_for, printf};
use super::llvm::{LlvmPattern, Lowering, llvm_legality};
use super::{amdgpu_to_rocdl, math_to_llvm, math_to_rocdl};
use crate::dialects::gpu::WAVE_SIZE;
use crate::ir::{Attr, Ir, Op, OpId, Result, Type};
use crate::rewrite::{Legality, Patterns};
use crate::spec::cases::choice;
use crate::spec::field;
use crate::spec::ops::rocdl::*;
use crate::spec::ops::{func, gpu, llvm};
use crate::spec::prelude::*;

const DATA_LAYOUT: &str = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-\
    p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-\
    v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

const DEVICE: Device = Device {
    private_space: 5,
    workgroup_space: 3,
    kernel_attr: field::rocdl::kernel,
    block_size_attr: field::rocdl::reqd_work_group_size,
    cluster_size_attr: None,
    dynamic_shared_alignment: 0,
};

static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[gpu::BARRIER], |rewriter, it| rewriter.replace_with(it.op, rewriter.build(BARRIER))),
    LlvmPattern::on(&[gpu::THREAD_ID], |rewriter, it| {
        index::lower(rewriter, it, [WORKITEM_ID_X, WORKITEM_ID_Y, WORKITEM_ID_Z], Level::Block, Role::Id)
    }),
    LlvmPattern::on(&[gpu::BLOCK_ID], |rewriter, it| {
        index::lower(rewriter, it, [WORKGROUP_ID_X, WORKGROUP_ID_Y, WORKGROUP_ID_Z], Level::Grid, Role::Id)
    }),
    LlvmPattern::on(&[gpu::BLOCK_DIM], |rewriter, it| {
        index::lower(rewriter, it, [WORKGROUP_DIM_X, WORKGROUP_DIM_Y, WORKGROUP_DIM_Z], Level::Block, Role::Dim)
    }),
    LlvmPattern::on(&[gpu::GRID_DIM], |rewriter, it| {
        index::lower(rewriter, it, [GRID_DIM_X, GRID_DIM_Y, GRID_DIM_Z], Level::Grid, Role::Dim)
    }),
];

choice!(Runtime Unknown "unknown", Hip "HIP", OpenCl "OpenCL");

/// `gpu.printf` has a lowering only where `runtime` is `HIP` or `OpenCL`.
pub fn run(ir: &mut Ir, module: OpId, cx: &mut Lowering, dialects: &[String], chip: &str, runtime: Runtime) -> Result {
    let chipset = amdgpu_to_rocdl::chipset(chip, ir.op(module))?;
    let layout = ir.op(module).string(field::llvm::data_layout).unwrap_or(DATA_LAYOUT.into());
    amdgpu_to_rocdl::configure(cx);
    (cx.options.chipset, cx.options.device, cx.options.llvm_layout) = (chipset, DEVICE, layout.as_str());
    check_bare_pointers(ir.op(module), cx)?;
    ir.set_attr(module, field::llvm::data_layout, Attr::string(layout));
    note_shuffles(ir, module, chip);

    let rewrites = Patterns::default()
        .with_closure(&[gpu::SHUFFLE], 1, move |rewriter, op| lanes::promote_shuffle(rewriter, op, chipset));
    let printing: &[LlvmPattern] = match runtime {
        Runtime::Hip => const { &[LlvmPattern::on(&[gpu::PRINTF], printf::hip)] },
        Runtime::OpenCl => const { &[LlvmPattern::on(&[gpu::PRINTF], printf::opencl)] },
        _ => &[],
    };
    // These serve for what the library lacks.
    let intrinsics =
        if dialects.is_empty() || dialects.iter().any(|name| name == "math") { math_to_llvm::PATTERNS } else { &[] };
    let tables = [
        amdgpu_to_rocdl::PATTERNS,
        PATTERNS,
        function::PATTERNS,
        super::gpu::workgroup::PATTERNS,
        lanes::PATTERNS,
        printing,
        math_to_rocdl::PATTERNS,
        intrinsics,
    ];
    lower_module(ir, module, cx, dialects, rewrites, &tables, legality)?;
    state_flat_sizes(ir, module);
    Ok(())
}

/// This pass knows no wave size, and takes for granted that a permutation reaches all lanes.
fn note_shuffles(ir: &mut Ir, module: OpId, chip: &str) {
    for shuffle in ir.op(module).preorder().filter(|op| op.is(gpu::SHUFFLE)).map(|op| op.id).collect::<Vec<_>>() {
        if constant_width(ir.op(shuffle)) > Some(HALF_WAVE) {
            lowered_for::note(ir, shuffle, WAVE_SIZE, Attr::i64(2 * HALF_WAVE));
        }
        if may_cross_halves(ir.op(shuffle)) {
            lowered_for::note(ir, shuffle, ir.op(shuffle).name(), Attr::string(chip));
        }
    }
}

fn legality(op: Op) -> Legality {
    match op.kind() {
        gpu::MODULE | gpu::YIELD => Legality::Legal,
        llvm::INTR_EXP | llvm::INTR_LOG if op.operand(0).ty() == Type::F32 => Legality::Legal,
        _ if op.is(func::FUNC) || op.dialect() == "gpu" || math_to_rocdl::needs_library(op) => Legality::Illegal,
        _ if op.dialect() == "rocdl" => Legality::Legal,
        _ => llvm_legality(op),
    }
}

fn check_bare_pointers(module: Op, lowering: &Lowering) -> Result {
    let cannot_be_bare = |ty: &Type| ty.is_unranked_memref() || ty.is_memref() && lowering.bare_pointer(*ty).is_none();
    let mut functions = module.children().filter(|op| op.is(gpu::FUNC) && lowering.options.bare_pointers);
    match functions.find(|&function| crate::dialects::gpu::function::signature(function).0.iter().any(cannot_be_bare)) {
        Some(function) => Err(function.plain_error(
            "bare pointer calling convention requires all memrefs to have static shape and use the identity map",
        )),
        None => Ok(()),
    }
}

/// A required block size must agree with the range of flat sizes, which has a default of its own.
fn state_flat_sizes(ir: &mut Ir, module: OpId) {
    let functions = ir.op(module).children().filter(|op| op.is(llvm::FUNC));
    let sized = functions.filter_map(|function| Some((function.id, function.attr(DEVICE.block_size_attr)?.as_ints()?)));
    for (function, sizes) in sized.collect::<Vec<_>>() {
        let threads = sizes.iter().fold(1u32, |product, &size| product.wrapping_mul(size as u32));
        ir.set_attr(
            function,
            field::rocdl::flat_work_group_size,
            Attr::string(format!("{threads},{threads}").as_str()),
        );
    }
}
