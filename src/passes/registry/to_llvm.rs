//! Conversions to the llvm dialect.

use crate::conversion::llvm::{PatternOptions, debug_scopes, half_division};
use crate::conversion::vector::lower::{ContractLowering, Strategy, TransposeLowering};
use crate::conversion::{
    arith_to_llvm, cf_to_llvm, func_to_llvm, index_to_llvm, math_to_llvm, memref_to_llvm, to_llvm, ub_to_llvm,
};
use crate::ir::Attr;
use crate::passes::Pass;
use crate::passes::options::{Typed, choice, flag, list, optional_flag, unsigned, with_options};
use crate::spec::cases::{Case, DIEmissionKind};
use crate::spec::field;
use crate::spec::prelude::*;

const INDEX_BITS: Typed<i64> = unsigned("index-bitwidth", 0, "The width of `index`; 0 takes it from the data layout.");

const FIXED_INDEX_BITS: Typed<i64> = unsigned("index-bitwidth", 0, "The width of `index`; 0 stands for 64.");

const NO_CPU_DIALECTS: &str = "Accepted; the dialects of CPU extensions are not supported.";

pub static PASSES: &[Pass] = &[
    Pass::configured(
        "convert-arith-to-llvm",
        "ArithToLLVMConversionPass",
        "Lowers arith ops.",
        with_options!(cx, [index_bitwidth = FIXED_INDEX_BITS], arith_to_llvm::run(cx.ir, cx.op, index_bitwidth)),
    ),
    Pass::configured(
        "convert-index-to-llvm",
        "ConvertIndexToLLVMPass",
        "Lowers index ops.",
        with_options!(cx, [index_bitwidth = FIXED_INDEX_BITS], index_to_llvm::run(cx.ir, cx.op, index_bitwidth)),
    ),
    Pass::configured(
        "convert-math-to-llvm",
        "ConvertMathToLLVMPass",
        "Lowers the math ops that LLVM has intrinsics for.",
        with_options!(
            cx,
            [approximate_log1p = optional_flag(
                "approximate-log1p",
                true,
                "If given, true lowers `log1p(x)` to `log(1 + x)`, which is inexact near zero, and false \
                  leaves it for a library.",
            )],
            math_to_llvm::run(cx.ir, cx.op, approximate_log1p)
        ),
    ),
    Pass::configured(
        "convert-ub-to-llvm",
        "UBToLLVMConversionPass",
        "Lowers poison values and unreachable ends.",
        with_options!(cx, [index_bitwidth = FIXED_INDEX_BITS], ub_to_llvm::run(cx.ir, cx.op, index_bitwidth)),
    ),
    Pass::configured(
        "convert-cf-to-llvm",
        "ConvertControlFlowToLLVMPass",
        "Lowers branches and assertions.",
        with_options!(cx, [index_bitwidth = INDEX_BITS], cf_to_llvm::run(cx.ir, cx.op, index_bitwidth)),
    )
    .on("builtin.module"),
    Pass::configured(
        "convert-func-to-llvm",
        "ConvertFuncToLLVMPass",
        "Lowers functions, calls and returns.",
        with_options!(
            cx,
            [
                index_bitwidth = INDEX_BITS,
                use_bare_ptr_memref_call_conv = flag(
                    "use-bare-ptr-memref-call-conv",
                    false,
                    "Pass each memref, which must be static, as one pointer.",
                )
            ],
            {
                let bare_pointers = use_bare_ptr_memref_call_conv;
                func_to_llvm::run(cx.ir, cx.op, index_bitwidth, bare_pointers)
            }
        ),
    )
    .on("builtin.module"),
    Pass::configured(
        "finalize-memref-to-llvm",
        "FinalizeMemRefToLLVMConversionPass",
        "Lowers memref ops.",
        with_options!(
            cx,
            [
                index_bitwidth = INDEX_BITS,
                use_aligned_alloc = flag("use-aligned-alloc", false, "Allocate with `aligned_alloc`, not `malloc`."),
                use_generic_functions = flag(
                    "use-generic-functions",
                    false,
                    "Call `_mlir_memref_to_llvm_alloc` and its like, not the C library.",
                )
            ],
            {
                let (aligned, generic) = (use_aligned_alloc, use_generic_functions);
                memref_to_llvm::run(cx.ir, cx.op, index_bitwidth, aligned, generic)
            }
        ),
    )
    .on("builtin.module"),
    Pass::configured(
        "convert-vector-to-llvm",
        "ConvertVectorToLLVMPass",
        "Lowers vector ops.",
        with_options!(
            cx,
            [
                _ = flag("enable-amx", false, NO_CPU_DIALECTS),
                _ = flag("enable-arm-bf16", false, NO_CPU_DIALECTS),
                _ = flag("enable-arm-i8mm", false, NO_CPU_DIALECTS),
                _ = flag("enable-arm-neon", false, NO_CPU_DIALECTS),
                _ = flag("enable-arm-sve", false, NO_CPU_DIALECTS),
                _ = flag("enable-x86vector", false, NO_CPU_DIALECTS),
                force_32bit_vector_indices =
                    flag("force-32bit-vector-indices", true, "Compare lane numbers as 32-bit integers in masks."),
                reassociate_fp_reductions =
                    flag("reassociate-fp-reductions", false, "Let floating-point reductions go in any order."),
                use_vector_alignment =
                    flag("use-vector-alignment", false, "Take vectors in memory to be aligned as a whole."),
                vector_contract_lowering =
                    choice::<ContractLowering>("vector-contract-lowering", "What `vector.contract` is broken into."),
                vector_transpose_lowering =
                    choice::<TransposeLowering>("vector-transpose-lowering", "What `vector.transpose` is broken into.")
            ],
            {
                let strategy = Strategy { contract: vector_contract_lowering, transpose: vector_transpose_lowering };
                let patterns = PatternOptions {
                    reassociates_reductions: reassociate_fp_reductions,
                    narrow_lane_numbers: force_32bit_vector_indices,
                    vector_alignment: use_vector_alignment,
                    ..PatternOptions::default()
                };
                crate::conversion::vector::run(cx.ir, cx.op, strategy, patterns)
            }
        ),
    )
    .divisible(),
    Pass::configured(
        "convert-to-llvm",
        "ConvertToLLVMPass",
        "Lowers every dialect that has a lowering to llvm.",
        with_options!(
            cx,
            [
                _ = flag("allow-pattern-rollback", true, "Accepted; a pattern that fails is always taken back."),
                dynamic = flag("dynamic", false, "On a `gpu.module` with one NVIDIA target, lower its gpu ops too."),
                filter_dialects = list("filter-dialects", "Lower only the ops of these dialects.")
            ],
            to_llvm::run(cx.ir, cx.op, &filter_dialects, dynamic)
        ),
    ),
    Pass::new(
        "llvm-request-c-wrappers",
        "LLVMRequestCWrappersPass",
        "Asks for a C interface to each function.",
        |cx| {
            cx.ir.set_attr(cx.op, field::llvm::emit_c_interface, Attr::UNIT);
            Ok(())
        },
    )
    .on("func.func"),
    Pass::configured(
        "ensure-debug-info-scope-on-llvm-func",
        "DIScopeForLLVMFuncOpPass",
        "Gives each `llvm.func` the scope that line tables need.",
        with_options!(cx, [kind = choice::<Emission>("emission-kind", "How much debug information to emit.")], {
            debug_scopes::run(cx.ir, cx.op, DIEmissionKind::from_name(kind.name()).unwrap_or(DIEmissionKind::None));
            Ok(())
        }),
    )
    .on("builtin.module"),
    Pass::new(
        "llvm-optimize-for-nvvm-target",
        "NVVMOptimizeForTargetPass",
        "Divides `f16` by a refined reciprocal.",
        |cx| half_division::run(cx.ir, cx.op),
    )
    .divisible(),
];

crate::spec::cases::choice!(
    Emission Lines "LineTablesOnly", None "None", Full "Full", Directives "DebugDirectivesOnly"
);
