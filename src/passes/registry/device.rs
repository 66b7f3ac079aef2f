//! Conversions of device code to a vendor's dialect.

use crate::conversion::gpu::function::lost_noalias_warnings;
use crate::conversion::gpu::lowered_for;
use crate::conversion::llvm::Lowering;
use crate::conversion::{amdgpu_to_rocdl, gpu_to_nvvm, gpu_to_rocdl, math_to_rocdl, nvgpu_to_nvvm, nvvm_to_llvm};
use crate::ir::Attr;
use crate::lint;
use crate::passes::{Pass, PassContext, PassOption, one_step};
use crate::target::chips::{Family, Resolved};

const ALLOWED_DIALECTS: PassOption =
    PassOption::list("allowed-dialects", "Beside gpu and math, lower only these dialects.");
const INDEX_BITS: PassOption =
    PassOption::unsigned("index-bitwidth", 0, "The width of `index`; 0 takes it from the data layout.");
const BARE_POINTERS: PassOption =
    PassOption::flag("use-bare-ptr-memref-call-conv", false, "Pass each memref, which must be static, as one pointer.");

/// The lowering that [`INDEX_BITS`] and [`BARE_POINTERS`] ask for.
fn device_lowering(cx: &mut PassContext) -> Lowering {
    let mut lowering = Lowering::new(cx.ir.op(cx.op), cx.options.int(INDEX_BITS.name));
    lowering.options.bare_pointers = cx.options.flag(BARE_POINTERS.name);
    cx.diagnostics.extend(lost_noalias_warnings(cx.ir.op(cx.op), &lowering));
    lowering
}

fn note_chipset(cx: &mut PassContext) {
    let particular = cx.ir.op(cx.op).preorder().filter(|&op| lint::lowering::depends_on_chip(op));
    for (op, name) in particular.map(|op| (op.id, op.name())).collect::<Vec<_>>() {
        lowered_for::note(cx.ir, op, name, Attr::string(cx.options.text("chipset")));
    }
}

pub static PASSES: &[Pass] = &[
    Pass::new(
        "convert-amdgpu-to-rocdl",
        "ConvertAMDGPUToROCDLPass",
        "Lowers the amdgpu dialect to the intrinsics of one chip.",
        |cx| {
            note_chipset(cx);
            amdgpu_to_rocdl::run(cx.ir, cx.op, cx.options.text("chipset"))
        },
    )
    .with(&[PassOption::text("chipset", "gfx000", "The chip, such as gfx942.").checked(check_chipset)]),
    Pass::new(
        "convert-gpu-to-rocdl",
        "ConvertGpuOpsToROCDLOps",
        "Lowers a GPU module to the llvm and rocdl dialects.",
        |cx| {
            note_chipset(cx);
            let (mut lowering, dialects) = (device_lowering(cx), cx.options.list(ALLOWED_DIALECTS.name));
            gpu_to_rocdl::run(
                cx.ir,
                cx.op,
                &mut lowering,
                dialects,
                cx.options.text("chipset"),
                cx.options.text("runtime"),
            )
        },
    )
    .on("gpu.module")
    .with(&[
        ALLOWED_DIALECTS,
        PassOption::text("chipset", "gfx000", "The chip, such as gfx942.").checked(check_chipset),
        INDEX_BITS,
        PassOption::choice("runtime", &["unknown", "HIP", "OpenCL"], "The runtime for which to lower `gpu.printf`."),
        BARE_POINTERS,
    ]),
    Pass::new(
        "convert-math-to-rocdl",
        "ConvertMathToROCDL",
        "Turns math ops into calls of AMD's device library.",
        |cx| math_to_rocdl::run(cx.ir, cx.op, cx.options.text("chipset")),
    )
    .on("builtin.module")
    .with(&[PassOption::text("chipset", "", "The chip; from gfx900 on, `math.clampf` is lowered too.")
        .checked(check_chipset)]),
    Pass::new(
        "gpu-expand-portable-ops",
        "GpuExpandPortableOpsPass",
        "Spells out subgroup ops at a chip's wave size, and for AMD assertions and casts of 8-bit floats. MLIR lacks this pass.",
        one_step::expand_portable_ops,
    )
    .on("gpu.module")
    .with(&[
        PassOption::text("chip", "gfx900", "An AMD or NVIDIA chip."),
        PassOption::text("features", "", "The target's features, which may choose the wave size."),
    ]),
    Pass::new(
        "convert-gpu-to-nvvm",
        "ConvertGpuOpsToNVVMOps",
        "Lowers a GPU module to the llvm and nvvm dialects.",
        |cx| {
            let mut lowering = device_lowering(cx);
            gpu_to_nvvm::run(
                cx.ir,
                cx.op,
                &mut lowering,
                cx.options.list("allowed-dialects"),
                cx.options.flag("has-redux"),
            )
        },
    )
    .on("gpu.module")
    .with(&[
        PassOption::flag("allow-pattern-rollback", true, "Accepted; a pattern that fails is always taken back."),
        ALLOWED_DIALECTS,
        PassOption::flag("has-redux", false, "The chip has `redux.sync`, so uniform reductions of `i32` can use it."),
        INDEX_BITS,
        BARE_POINTERS,
    ]),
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

fn check_chipset(name: &str) -> Result<(), String> {
    // The defaults, and two chips that MLIR's inputs still name though LLVM has dropped them.
    if matches!(name, "" | "gfx000" | "gfx940" | "gfx941") {
        return Ok(());
    }
    let invalid = |reason: String| format!("Invalid chipset name: {name}: {reason}");
    match Resolved::new(name, "").map_err(|fault| invalid(fault.to_string()))?.chip {
        chip if chip.family != Family::Amdgcn => Err(invalid("name a chip such as gfx90a or gfx1100".into())),
        chip if !name.starts_with(chip.name) => Err(invalid(format!("write {}", chip.name))),
        _ => Ok(()),
    }
}
