//! `convert-complex-to-standard`: complex ops become arith and math ops on the parts.

use super::arithmetic::{Range, product, quotient};
use super::number::{ComplexTerm, Parts, flags_of, join};
use super::{accurate, plain};
use crate::dialects::complex::part_type;
use crate::ir::{Ir, MlirFault, Op, OpId, OpKind, Result, Type};
use crate::rewrite::{ConstantValue, Conversion, Legality, Matched, Patterns, Rewriter};
use crate::spec::cases::{CmpFPredicate, FastMathFlags};
use crate::spec::ops::complex::*;
use crate::spec::ops::{arith, math};
use crate::spec::prelude::*;
use crate::transforms::numbers::term::{Term, evaluate};

/// An op of one operand, with its plain formula and its accurate one.
type Function = (OpKind, fn(Term<'_>) -> Term<'_>, fn(Parts<'_>) -> Parts<'_>);

static FUNCTIONS: &[Function] = &[
    (COS, plain::cos, accurate::cos),
    (EXP, plain::exp, accurate::exp),
    (EXPM1, plain::expm1, accurate::expm1),
    (LOG, plain::log, accurate::log),
    (LOG1P, plain::log1p, accurate::log1p),
    (RSQRT, plain::rsqrt, accurate::rsqrt),
    (SIGN, plain::sign, accurate::sign),
    (SIN, plain::sin, accurate::sin),
    (SQRT, plain::sqrt, accurate::sqrt),
    (TAN, plain::tan, accurate::tan),
    (TANH, plain::tanh, accurate::tanh),
];

pub fn run(ir: &mut Ir, root: OpId, range: Range) -> Result {
    if !ir.op(root).preorder().any(|op| op.dialect() == "complex") {
        return Ok(());
    }
    let legality = |op: Op| match op.dialect() {
        "arith" | "math" => Legality::Legal,
        _ if matches!(op.kind(), CREATE | RE | IM) => Legality::Legal,
        _ => Legality::Unknown,
    };
    let patterns = Patterns::default()
        .with_closure_where(|def| def.dialect == "complex", move |rewriter, op| expand(rewriter, op, range));
    Conversion::new(&(), legality).with_rewrites(patterns).run(ir, root)
}

pub(super) fn expand(rewriter: &mut Rewriter, id: OpId, range: Range) -> Matched {
    let op = rewriter.op(id);
    let (kind, flags, first, last) = (op.kind(), flags_of(op), op.operands().first()?, op.operands().next_back()?);
    let (part, whole_exponent, first, last) = (part_type(first.ty())?, last.constant_int(), first.id, last.id);
    let is_plain = rewriter.ir.settings.keeps(MlirFault::ComplexExpansion);
    let result = evaluate(rewriter, first, |z| {
        let w = z.other(last);
        z.under(flags, || exactly(kind, z, w, range)).or_else(|| match is_plain {
            true => z.under(flags, || plainly(kind, z, w)),
            false => z.under(harmless(flags), || accurately(kind, z, w, part, whole_exponent)),
        })
    })?;
    rewriter.replace(id, &[result])
}

/// The accurate formulas compute with infinities and NaN, and count on the order of their ops.
pub(super) fn harmless(flags: FastMathFlags) -> FastMathFlags {
    FastMathFlags(flags.0 & (FastMathFlags::CONTRACT | FastMathFlags::AFN).0)
}

/// The ops that have one formula. `w` is the last operand.
fn exactly<'f>(kind: OpKind, z: Term<'f>, w: Term<'f>, range: Range) -> Option<Term<'f>> {
    let partwise = |real: OpKind| join([RE, IM].map(|part| z.part(part).with(real, w.part(part))));
    let compared = |predicate, both: OpKind| {
        let ([a, b], [c, d]) = (z.parts(), w.parts());
        a.cmpf(predicate, c).with(both, b.cmpf(predicate, d))
    };
    Some(match kind {
        ADD => partwise(arith::ADDF),
        SUB => partwise(arith::SUBF),
        MUL => join(product(z.parts(), w.parts())),
        DIV if range != Range::Improved => join(quotient(range, z.parts(), w.parts())),
        EQ => compared(CmpFPredicate::Oeq, arith::ANDI),
        NEQ => compared(CmpFPredicate::Une, arith::ORI),
        NEG => z.strictly(|| join(z.parts().map(|part| -part))),
        CONJ => z.strictly(|| join([z.part(RE), -z.part(IM)])),
        ANGLE => {
            let [x, y] = z.parts();
            y.with(math::ATAN2, x)
        }
        _ => return None,
    })
}

fn plainly<'f>(kind: OpKind, z: Term<'f>, w: Term<'f>) -> Option<Term<'f>> {
    Some(match kind {
        ABS => plain::abs(z),
        ATAN2 => plain::atan2(z, w),
        DIV => join(quotient(Range::Improved, z.parts(), w.parts())),
        POW => plain::pow(z, w),
        POWI => plain::powi(z, w),
        _ => FUNCTIONS.iter().find(|row| row.0 == kind)?.1(z),
    })
}

fn accurately<'f>(kind: OpKind, z: Term<'f>, w: Term<'f>, part: Type, exponent: Option<i64>) -> Option<Term<'f>> {
    // An exponent multiplies the error of the angle, and `f32` would not even hold it.
    let least = if kind == POWI && exponent.is_none() { Type::F64 } else { Type::F32 };
    let wide = if part.width() < least.width() { least } else { part };
    let parts = |number: Term<'f>| number.parts().map(|it| it.resize(wide));
    let result = match (kind, exponent) {
        (ABS, _) => return Some(accurate::abs(parts(z)).resize(part)),
        (ATAN2, _) => accurate::atan2(parts(z), parts(w)),
        (DIV, _) => accurate::div(parts(z), parts(w)),
        (POW, _) => accurate::pow(parts(z), parts(w)),
        (POWI, Some(exponent)) => accurate::whole_power(parts(z), exponent),
        (POWI, None) => {
            let real = w.cast(arith::SITOFP, wide);
            accurate::pow(parts(z), [real, real.float(0.0)])
        }
        _ => FUNCTIONS.iter().find(|row| row.0 == kind)?.2(parts(z)),
    };
    Some(join(result.map(|it| it.resize(part))))
}
