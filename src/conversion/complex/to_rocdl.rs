//! `convert-complex-to-rocdl-library-calls`: complex functions become calls into AMD's `ocml` library.

use super::arithmetic::Range;
use super::number::flags_of;
use super::to_standard::expand;
use crate::conversion::math_to_libm::call_library;
use crate::dialects::complex::part_type;
use crate::dialects::vector::build::BuildVector;
use crate::ir::{Ir, MlirFault, Name, Op, OpId, OpKind, Result, Type};
use crate::rewrite::{Conversion, Legality, Matched, Pattern, Patterns, Rewriter};
use crate::spec::ops::complex::*;
use crate::spec::ops::vector;
use crate::spec::prelude::*;
use crate::transforms::numbers::term::evaluate;

const IN_LIBRARY: &[OpKind] = &[ABS, COS, EXP, LOG, SIN, SQRT, TAN, TANH];

static PATTERNS: &[Pattern] = &[Pattern::on(IN_LIBRARY, call), Pattern::on(&[POW, POWI], power)];

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    let legality = |op: Op| match op.kind() {
        POW | POWI => Legality::Illegal,
        kind if IN_LIBRARY.contains(&kind) => Legality::Illegal,
        CREATE | MUL | RE | IM | vector::FROM_ELEMENTS | vector::EXTRACT => Legality::Legal,
        _ if matches!(op.dialect(), "arith" | "func" | "math") => Legality::Legal,
        _ => Legality::Unknown,
    };
    Conversion::new(&(), legality).with_rewrites(Patterns::of(&[PATTERNS])).run(ir, root)
}

/// The library has no power, and `exp(w log z)` is NaN for a base of zero.
fn power(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    if op.is(POWI) || !rewriter.ir.settings.keeps(MlirFault::ComplexExpansion) {
        return expand(rewriter, id, Range::Improved);
    }
    let (flags, base, exponent) = (flags_of(op), op.operand(0).id, op.operand(1).id);
    let result =
        evaluate(rewriter, exponent, |w| Some(w.under(flags, || w.with(MUL, w.other(base).map(LOG)).map(EXP))))?;
    rewriter.replace(id, &[result])
}

/// The library's functions take and give a number as a vector of its parts.
fn call(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (number, ty) = (op.operand(0).id, op.result(0).ty());
    let part = part_type(rewriter.ty(number)).filter(|part| [Type::F32, Type::F64].contains(part))?;
    let name = Name::new(format!("__ocml_c{}_{part}", op.name().strip_prefix("complex.")?));
    if rewriter.ir.settings.keeps(MlirFault::ComplexExpansion) {
        let result = call_library(rewriter, id, name, &[number], ty, false)?;
        return rewriter.replace(id, &[result]);
    }
    let (pair, parts) = (Type::vector(&[2], part), [RE, IM].map(|kind| rewriter.apply_as(kind, &[number], part)));
    let argument = rewriter.emit(rewriter.build(vector::FROM_ELEMENTS).group(&parts).result(pair));
    let mut result = call_library(rewriter, id, name, &[argument], if ty == part { part } else { pair }, false)?;
    if ty != part {
        let parts = [0, 1].map(|lane| rewriter.vector_extract(result, &[lane]));
        result = rewriter.apply_as(CREATE, &parts, ty);
    }
    rewriter.replace(id, &[result])
}
