//! How far the ops of a function let two right results lie apart.

use crate::dialects::complex::part_type;
use crate::dialects::linalg::Structured;
use crate::ir::{Float, FloatKind, Name, Op, Type};
use crate::simulate::meaning::math_library;
use crate::spec::cases::LoopKind;
use crate::spec::field;
use crate::spec::ops::complex;
use crate::spec::prelude::*;

/// Parts of the names of ops that may combine floats in any order, or fuse a product with a sum.
const REORDERING: &[&str] =
    &["reduc", "contract", "outerproduct", "scan", "mma", "mfma", "atomic", "fmuladd", "softmax", "winograd"];
/// Parts of the names of ops that may give either zero.
const EITHER_ZERO: &[&str] = &["maxnum", "minnum", "fmax", "fmin"];
/// The mathematical functions that have one right result.
const EXACT: &[&str] =
    &["abs", "ceil", "copysign", "floor", "round", "rint", "trunc", "fma", "clamp", "mod", "max", "min", "is"];

#[derive(Default)]
pub struct Tolerance {
    /// As a part of the larger of 1 and the first value. Without one, the bits must agree.
    pub relative: Option<f64>,
    /// With huge or infinite inputs, another order may give any result.
    pub needs_moderate_floats: bool,
    /// The threads of a kernel print in no fixed order.
    pub reorders_lines: bool,
}

fn is_approximate(op: Op) -> bool {
    let library = op.symbol_name().map(Name::as_str).filter(|name| math_library(name).is_some());
    let intrinsic = op.name().strip_prefix("llvm.intr.").filter(|name| math_library(name).is_some());
    let name = library.or(intrinsic).or(op.name().strip_prefix("math."));
    name.is_some_and(|name| name != "sqrt" && !EXACT.iter().any(|exact| name.contains(exact)))
}

/// Whether the op stands for a formula or a sum whose steps may come in any order.
fn is_compound(op: Op) -> bool {
    use complex::{ADD, BITCAST, CONJ, CONSTANT, CREATE, EQ, IM, NEG, NEQ, RE, SUB};
    let is_exact = matches!(op.kind(), ADD | BITCAST | CONJ | CONSTANT | CREATE | EQ | IM | NEG | NEQ | RE | SUB);
    op.dialect() == "complex" && !is_exact
        || Structured::of(op).is_some_and(|nest| nest.iterators().contains(&LoopKind::Reduction))
}

fn float_in(ty: Type) -> Option<FloatKind> {
    part_type(ty.element_or_self()).unwrap_or(ty.element_or_self()).as_float()
}

impl Tolerance {
    pub fn of<'a>(ops: impl Iterator<Item = Op<'a>>) -> Tolerance {
        let mut tolerance = Tolerance::default();
        for op in ops {
            let is_named = |parts: &[&str]| parts.iter().any(|part| op.name().contains(part));
            tolerance.reorders_lines |= is_named(&["printf"]);
            let declared = op.type_attr(field::function_type).and_then(|ty| ty.as_function()).unwrap_or_default().0;
            let types = op.operands().types().chain(op.results().types()).chain(declared.iter().copied());
            let Some(precision) = types.filter_map(float_in).map(FloatKind::precision).min() else {
                continue;
            };
            let is_fast = [field::fastmath, field::fastmathFlags].iter().any(|&it| op.enum_value(it).unwrap_or(0) != 0);
            let reorders = is_fast || is_named(REORDERING) || is_compound(op);
            tolerance.needs_moderate_floats |= reorders;
            // A third of the digits may be lost.
            let own = (reorders || is_approximate(op)).then(|| 0.5f64.powi(2 * precision as i32 / 3));
            let own = own.or(is_named(EITHER_ZERO).then_some(0.0));
            tolerance.relative = tolerance.relative.into_iter().chain(own).reduce(f64::max);
        }
        tolerance
    }

    pub fn admits(&self, first: Float, second: Float) -> bool {
        let [a, b] = [first, second].map(|it| f64::from_bits(it.convert(FloatKind::F64).bits as u64));
        first.bits == second.bits || a.is_nan() && b.is_nan() || self.relative.is_some_and(|it| is_near(a, b, it))
    }

    /// The same for numbers as they were printed.
    pub fn admits_printed(&self, first: &str, second: &str) -> bool {
        const LAST_PRINTED_DIGIT: f64 = 1e-5;
        let (Ok(a), Ok(b)) = (first.parse::<f64>(), second.parse::<f64>()) else { return first == second };
        let tolerance = self.relative.map(|it| if it > 0.0 { it.max(LAST_PRINTED_DIGIT) } else { it });
        let are_whole = first.parse::<i128>().is_ok() && second.parse::<i128>().is_ok() && a != 0.0;
        first == second || a.is_nan() && b.is_nan() || !are_whole && tolerance.is_some_and(|it| is_near(a, b, it))
    }
}

fn is_near(first: f64, second: f64, tolerance: f64) -> bool {
    first.is_finite() && (first - second).abs() <= tolerance * first.abs().max(1.0)
}
