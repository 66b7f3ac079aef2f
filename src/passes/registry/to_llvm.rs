//! Conversions to the llvm dialect.

use crate::conversion::llvm::PatternOptions;
use crate::conversion::vector::lower::{CONTRACT_STRATEGIES, Strategy, TRANSPOSE_STRATEGIES};
use crate::conversion::{
    arith_to_llvm, cf_to_llvm, func_to_llvm, index_to_llvm, math_to_llvm, memref_to_llvm, to_llvm, ub_to_llvm,
};
use crate::ir::Result;
use crate::passes::{Pass, PassContext, PassOption};

const INDEX_BITS: PassOption =
    PassOption::unsigned("index-bitwidth", 0, "The width of `index`; 0 takes it from the data layout.");

const FIXED_INDEX_BITS: PassOption =
    PassOption::unsigned("index-bitwidth", 0, "The width of `index`; 0 stands for 64.");

const NO_CPU_DIALECTS: &str = "Accepted; the dialects of CPU extensions are not supported.";

fn lower_vectors(cx: &mut PassContext) -> Result {
    let options = cx.options;
    let strategy = Strategy {
        contract: options.text("vector-contract-lowering"),
        transpose: options.text("vector-transpose-lowering"),
    };
    let patterns = PatternOptions {
        reassociates_reductions: options.flag("reassociate-fp-reductions"),
        narrow_lane_numbers: options.flag("force-32bit-vector-indices"),
        vector_alignment: options.flag("use-vector-alignment"),
        ..PatternOptions::default()
    };
    crate::conversion::vector::run(cx.ir, cx.op, strategy, patterns)
}

pub static PASSES: &[Pass] = &[
    Pass::new("convert-arith-to-llvm", "ArithToLLVMConversionPass", "Lowers arith ops.", |cx| {
        arith_to_llvm::run(cx.ir, cx.op, cx.options.int("index-bitwidth"))
    })
    .with(&[FIXED_INDEX_BITS]),
    Pass::new("convert-index-to-llvm", "ConvertIndexToLLVMPass", "Lowers index ops.", |cx| {
        index_to_llvm::run(cx.ir, cx.op, cx.options.int("index-bitwidth"))
    })
    .with(&[FIXED_INDEX_BITS]),
    Pass::new(
        "convert-math-to-llvm",
        "ConvertMathToLLVMPass",
        "Lowers the math ops that LLVM has intrinsics for.",
        |cx| math_to_llvm::run(cx.ir, cx.op, cx.options.given_flag("approximate-log1p")),
    )
    .with(&[PassOption::flag(
        "approximate-log1p",
        true,
        "If given, true lowers `log1p(x)` to `log(1 + x)`, which is inexact near zero, and false leaves it for a library.",
    )]),
    Pass::new("convert-ub-to-llvm", "UBToLLVMConversionPass", "Lowers poison values and unreachable ends.", |cx| {
        ub_to_llvm::run(cx.ir, cx.op, cx.options.int("index-bitwidth"))
    })
    .with(&[FIXED_INDEX_BITS]),
    Pass::new("convert-cf-to-llvm", "ConvertControlFlowToLLVMPass", "Lowers branches and assertions.", |cx| {
        cf_to_llvm::run(cx.ir, cx.op, cx.options.int("index-bitwidth"))
    })
    .on("builtin.module")
    .with(&[INDEX_BITS]),
    Pass::new("convert-func-to-llvm", "ConvertFuncToLLVMPass", "Lowers functions, calls and returns.", |cx| {
        let bare_pointers = cx.options.flag("use-bare-ptr-memref-call-conv");
        func_to_llvm::run(cx.ir, cx.op, cx.options.int("index-bitwidth"), bare_pointers)
    })
    .on("builtin.module")
    .with(&[
        INDEX_BITS,
        PassOption::flag(
            "use-bare-ptr-memref-call-conv",
            false,
            "Pass each memref, which must be static, as one pointer.",
        ),
    ]),
    Pass::new("finalize-memref-to-llvm", "FinalizeMemRefToLLVMConversionPass", "Lowers memref ops.", |cx| {
        let (aligned, generic) = (cx.options.flag("use-aligned-alloc"), cx.options.flag("use-generic-functions"));
        memref_to_llvm::run(cx.ir, cx.op, cx.options.int("index-bitwidth"), aligned, generic)
    })
    .on("builtin.module")
    .with(&[
        INDEX_BITS,
        PassOption::flag("use-aligned-alloc", false, "Allocate with `aligned_alloc`, not `malloc`."),
        PassOption::flag(
            "use-generic-functions",
            false,
            "Call `_mlir_memref_to_llvm_alloc` and its like, not the C library.",
        ),
    ]),
    Pass::new("convert-vector-to-llvm", "ConvertVectorToLLVMPass", "Lowers vector ops.", lower_vectors)
        .divisible()
        .with(&[
            PassOption::flag("enable-amx", false, NO_CPU_DIALECTS),
            PassOption::flag("enable-arm-bf16", false, NO_CPU_DIALECTS),
            PassOption::flag("enable-arm-i8mm", false, NO_CPU_DIALECTS),
            PassOption::flag("enable-arm-neon", false, NO_CPU_DIALECTS),
            PassOption::flag("enable-arm-sve", false, NO_CPU_DIALECTS),
            PassOption::flag("enable-x86vector", false, NO_CPU_DIALECTS),
            PassOption::flag("force-32bit-vector-indices", true, "Compare lane numbers as 32-bit integers in masks."),
            PassOption::flag("reassociate-fp-reductions", false, "Let floating-point reductions go in any order."),
            PassOption::flag("use-vector-alignment", false, "Take vectors in memory to be aligned as a whole."),
            PassOption::choice(
                "vector-contract-lowering",
                CONTRACT_STRATEGIES,
                "What `vector.contract` is broken into.",
            ),
            PassOption::choice(
                "vector-transpose-lowering",
                TRANSPOSE_STRATEGIES,
                "What `vector.transpose` is broken into.",
            ),
        ]),
    Pass::new("convert-to-llvm", "ConvertToLLVMPass", "Lowers every dialect that has a lowering to llvm.", |cx| {
        to_llvm::run(cx.ir, cx.op, cx.options.list("filter-dialects"), cx.options.flag("dynamic"))
    })
    .with(&[
        PassOption::flag("allow-pattern-rollback", true, "Accepted; a pattern that fails is always taken back."),
        PassOption::flag("dynamic", false, "On a `gpu.module` with one NVIDIA target, lower its gpu ops too."),
        PassOption::list("filter-dialects", "Lower only the ops of these dialects."),
    ]),
];
