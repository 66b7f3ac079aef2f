//! Conversions of device code to a vendor's dialect.

use crate::conversion::gpu::function::lost_noalias_warnings;
use crate::conversion::gpu::lowered_for;
use crate::conversion::gpu_to_rocdl::Runtime;
use crate::conversion::llvm::Lowering;
use crate::conversion::{amdgpu_to_rocdl, gpu_to_nvvm, gpu_to_rocdl, math_to_rocdl, nvgpu_to_nvvm, nvvm_to_llvm};
use crate::ir::Attr;
use crate::passes::options::{Typed, choice, flag, list, text, unsigned, with_options};
use crate::passes::{Pass, PassContext, one_step};
use crate::spec::prelude::*;
use crate::target::amd;
use crate::target::amd::AMDGCN;
use crate::target::chips::Resolved;

const ALLOWED_DIALECTS: Typed<Vec<String>> =
    list("allowed-dialects", "Beside gpu and math, lower only these dialects.");
const INDEX_BITS: Typed<i64> = unsigned("index-bitwidth", 0, "The width of `index`; 0 takes it from the data layout.");
const BARE_POINTERS: Typed<bool> =
    flag("use-bare-ptr-memref-call-conv", false, "Pass each memref, which must be static, as one pointer.");

fn device_lowering(cx: &mut PassContext, index_bits: i64, bare_pointers: bool) -> Lowering {
    let mut lowering = Lowering::new(cx.ir.op(cx.op), index_bits);
    lowering.options.bare_pointers = bare_pointers;
    cx.diagnostics.extend(lost_noalias_warnings(cx.ir.op(cx.op), &lowering));
    lowering
}

fn note_chipset(cx: &mut PassContext, chipset: &str) {
    let particular = cx.ir.op(cx.op).preorder().filter(|&op| amd::lowered::depends_on_chip(op));
    for (op, name) in particular.map(|op| (op.id, op.name())).collect::<Vec<_>>() {
        lowered_for::note(cx.ir, op, name, Attr::string(chipset));
    }
}

pub static PASSES: &[Pass] = &[
    Pass::configured(
        "convert-amdgpu-to-rocdl",
        "ConvertAMDGPUToROCDLPass",
        "Lowers the amdgpu dialect to the intrinsics of one chip.",
        with_options!(cx, [chipset = text("chipset", "gfx000", "The chip, such as gfx942.").checked(check_chipset)], {
            note_chipset(cx, &chipset);
            amdgpu_to_rocdl::run(cx.ir, cx.op, &chipset)
        }),
    ),
    Pass::configured(
        "convert-gpu-to-rocdl",
        "ConvertGpuOpsToROCDLOps",
        "Lowers a GPU module to the llvm and rocdl dialects.",
        with_options!(
            cx,
            [
                allowed_dialects = ALLOWED_DIALECTS,
                chipset = text("chipset", "gfx000", "The chip, such as gfx942.").checked(check_chipset),
                index_bitwidth = INDEX_BITS,
                runtime = choice::<Runtime>("runtime", "The runtime for which to lower `gpu.printf`."),
                bare_pointers = BARE_POINTERS
            ],
            {
                note_chipset(cx, &chipset);
                let mut lowering = device_lowering(cx, index_bitwidth, bare_pointers);
                gpu_to_rocdl::run(cx.ir, cx.op, &mut lowering, &allowed_dialects, &chipset, runtime)
            }
        ),
    )
    .on("gpu.module"),
    Pass::configured(
        "convert-math-to-rocdl",
        "ConvertMathToROCDL",
        "Turns math ops into calls of AMD's device library.",
        with_options!(
            cx,
            [chipset =
                text("chipset", "", "The chip; from gfx900 on, `math.clampf` is lowered too.").checked(check_chipset)],
            math_to_rocdl::run(cx.ir, cx.op, &chipset)
        ),
    )
    .on("builtin.module"),
    Pass::configured(
        "gpu-expand-portable-ops",
        "GpuExpandPortableOpsPass",
        "Spells out subgroup ops at a chip's wave size, and for AMD assertions and casts of 8-bit floats. \
         MLIR lacks this pass.",
        with_options!(
            cx,
            [
                chip = text("chip", "gfx900", "An AMD or NVIDIA chip."),
                features = text("features", "", "The target's features, which may choose the wave size.")
            ],
            one_step::expand_portable_ops(cx, &chip, &features)
        ),
    )
    .on("gpu.module"),
    Pass::configured(
        "convert-gpu-to-nvvm",
        "ConvertGpuOpsToNVVMOps",
        "Lowers a GPU module to the llvm and nvvm dialects.",
        with_options!(
            cx,
            [
                _ = flag("allow-pattern-rollback", true, "Accepted; a pattern that fails is always taken back."),
                allowed_dialects = ALLOWED_DIALECTS,
                has_redux =
                    flag("has-redux", false, "The chip has `redux.sync`, so uniform reductions of `i32` can use it."),
                index_bitwidth = INDEX_BITS,
                bare_pointers = BARE_POINTERS
            ],
            {
                let mut lowering = device_lowering(cx, index_bitwidth, bare_pointers);
                gpu_to_nvvm::run(cx.ir, cx.op, &mut lowering, &allowed_dialects, has_redux)
            }
        ),
    )
    .on("gpu.module"),
    Pass::new("convert-nvgpu-to-nvvm", "ConvertNVGPUToNVVMPass", "Lowers nvgpu ops to the nvvm dialect.", |cx| {
        nvgpu_to_nvvm::run(cx.ir, cx.op)
    }),
    Pass::new(
        "convert-nvvm-to-llvm",
        "ConvertNVVMToLLVMPass",
        "Turns nvvm ops that have no intrinsic into inline PTX.",
        |cx| nvvm_to_llvm::run(cx.ir, cx.op),
    ),
];

pub(super) fn check_chipset(name: &str) -> Result<(), String> {
    // The defaults, and two chips that MLIR's inputs still name though LLVM has dropped them.
    if matches!(name, "" | "gfx000" | "gfx940" | "gfx941") {
        return Ok(());
    }
    let invalid = |reason: String| format!("Invalid chipset name: {name}: {reason}");
    match Resolved::new(name, "").map_err(|fault| invalid(fault.to_string()))?.chip {
        chip if chip.family != &AMDGCN => Err(invalid("name a chip such as gfx90a or gfx1100".into())),
        chip if !name.starts_with(chip.name) => Err(invalid(format!("write {}", chip.name))),
        _ => Ok(()),
    }
}
