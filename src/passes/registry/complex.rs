//! Lowerings of complex numbers.

use crate::conversion::complex::{Range, to_llvm, to_rocdl, to_standard};
use crate::passes::Pass;
use crate::passes::options::{choice, optional_choice, with_options};
use crate::spec::cases;

// The same cases as `Range`, with MLIR's default for this pass first.
cases::choice!(LlvmRange Basic "basic", Improved "improved", Unchecked "none");

pub static PASSES: &[Pass] = &[
    Pass::configured(
        "convert-complex-to-standard",
        "ConvertComplexToStandardPass",
        "Lowers complex ops to arith and math ops on the parts.",
        with_options!(
            cx,
            [range = choice::<Range>("complex-range", "How to divide; all but `improved` overflow early.")],
            to_standard::run(cx.ir, cx.op, range)
        ),
    ),
    Pass::configured(
        "convert-complex-to-llvm",
        "ConvertComplexToLLVMPass",
        "Lowers complex values, casts, `abs` and the four basic operations to the llvm dialect.",
        with_options!(
            cx,
            [range = optional_choice::<LlvmRange>(
                "complex-range",
                "How to divide; all but `improved` overflow early. If left out, `improved`.",
            )],
            to_llvm::run(
                cx.ir,
                cx.op,
                range.map(|it| if it == LlvmRange::Improved { Range::Improved } else { Range::Basic })
            )
        ),
    ),
    Pass::new(
        "convert-complex-to-rocdl-library-calls",
        "ConvertComplexToROCDLLibraryCalls",
        "Turns complex functions into calls of AMD's device library.",
        |cx| to_rocdl::run(cx.ir, cx.op),
    )
    .on("builtin.module"),
];
