//! Math, as calls into NVIDIA's libdevice.

use super::PREFERRED;
use crate::conversion::gpu::library::{self, Functions};
use crate::conversion::llvm::{BuildCalls, BuildLlvm, LlvmPattern, Match, one_to_one, with_attrs_of};
use crate::dialects::llvm::types::{function, ptr, void};
use crate::ir::{MlirFault, Place, Type};
use crate::rewrite::{Matched, Rewriter};
use crate::spec::ops::{llvm, math};
use crate::spec::prelude::*;
use crate::spec::{OpDef, Trait};
use crate::verify::Symbolic;

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::when(|def| stem(def).is_some(), library::scalarize).benefit(PREFERRED),
    LlvmPattern::when(|def| stem(def).is_some(), call).benefit(PREFERRED),
    LlvmPattern::on(&[math::SINCOS], sine_and_cosine),
];

/// The name of an op's function, between `__nv_` and the letter for the type.
fn stem(def: &OpDef) -> Option<&'static str> {
    const SAME_NAME: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 \
        floor fma isfinite isinf isnan log log10 log1p log2 round rsqrt sin sinh sqrt tan tanh";
    Some(match def.name {
        "arith.remf" => "fmod",
        "arith.maxnumf" => "fmax",
        "arith.minnumf" => "fmin",
        "math.absf" => "fabs",
        "math.absi" => "abs",
        "math.fpowi" => "powi",
        "math.powf" => "pow",
        "math.roundeven" => "rint",
        name => name.strip_prefix("math.").filter(|name| SAME_NAME.split(' ').any(|known| known == *name))?,
    })
}

fn call(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (stem, op) = (stem(matched.def)?, rewriter.op(matched.op));
    // By way of `f32` it would round twice.
    if op.is(math::FMA)
        && [Type::F16, Type::BF16].contains(&op.result(0).ty())
        && !op.ir.settings.keeps(MlirFault::FloatExpansion)
    {
        return one_to_one(rewriter, matched, with_attrs_of(op, llvm::INTR_FMA));
    }
    let (single, fast) = (&format!("__nv_{stem}f"), &format!("__nv_fast_{stem}f"));
    let (plain, double) = (&format!("__nv_{stem}"), &format!("__nv_{stem}d"));
    let functions = match stem {
        "abs" => Functions { i32: plain, ..Functions::default() },
        "isfinite" => Functions { f32: "__nv_finitef", f64: double, ..Functions::default() },
        "isinf" | "isnan" => Functions { f32: single, f64: double, ..Functions::default() },
        "cos" | "sin" | "tan" | "exp" | "pow" | "log" | "log10" | "log2" => {
            Functions { f32: single, f64: plain, f32_approx: fast, ..Functions::default() }
        }
        _ => Functions { f32: single, f64: plain, ..Functions::default() },
    };
    library::call(rewriter, matched, functions)
}

/// The function returns both results through pointers.
fn sine_and_cosine(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let (op, mut angle) = (rewriter.op(matched.op), matched.operands[0]);
    let (ty, approximates) = (rewriter.ty(angle), library::may_approximate(op));
    let (computed, name) = match ty {
        _ if ty == Type::F64 => (ty, "__nv_sincos"),
        _ if ![Type::F32, Type::F16, Type::BF16].contains(&ty) => return None,
        _ => (Type::F32, if approximates { "__nv_fast_sincosf" } else { "__nv_sincosf" }),
    };
    let around = |wanted| op.ancestors().find(|op| op.has(wanted));
    let (caller, entry) = (around(Trait::Function)?.id, around(Trait::AllocationScope)?.body()?.id);
    let module = op.nearest_symbol_table()?.id;
    if computed != ty {
        angle = rewriter.apply_as(llvm::FPEXT, &[angle], computed);
    }
    let slots = rewriter.at(Place::Start(entry), |rewriter| {
        let one = rewriter.llvm_int(Type::I32, 1);
        [(); 2].map(|()| rewriter.llvm_alloca(computed, one))
    });
    let callee = rewriter.llvm_function(
        module,
        Place::Before(caller),
        name,
        function(void(), &[computed, ptr(0), ptr(0)], false),
    )?;
    rewriter.llvm_call(callee, &[angle, slots[0], slots[1]]);
    let results = slots.map(|slot| rewriter.llvm_load(computed, slot));
    let results =
        results.map(|result| if computed == ty { result } else { rewriter.apply_as(llvm::FPTRUNC, &[result], ty) });
    rewriter.replace(matched.op, &results)
}
