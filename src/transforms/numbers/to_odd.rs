//! Rounding to odd, which keeps a trace of the bits that it drops: rounding its result to a format with at least two
//! bits less gives what rounding once would have.

use num_bigint::BigInt;

use super::term::Term;
use crate::ir::{Float, FloatKind, Type};
use crate::spec::cases::{CmpFPredicate, CmpIPredicate};
use crate::spec::ops::arith::{BITCAST, EXTUI, SHRSI, XORI};

/// A wider float as an `f32`.
pub fn single(x: Term) -> Term {
    let nearest = x.resize(Type::F32);
    let back = nearest.resize(x.element());
    let went_up = back.abs().cmpf(CmpFPredicate::Ogt, x.abs()).cast(EXTUI, Type::I32);
    let is_inexact = back.cmpf(CmpFPredicate::One, x).cast(EXTUI, Type::I32);
    ((nearest.bits() - went_up) | is_inexact).cast(BITCAST, Type::F32)
}

/// `a * b + c`, for operands that were widened from a format of at most half the precision.
pub fn fused<'f>(a: Term<'f>, b: Term<'f>, c: Term<'f>) -> Term<'f> {
    let nearest = a.fused(b, c);
    // The larger term minus the sum is exact, and the smaller term then leaves what was dropped.
    let is_product_larger = (a * b).abs().cmpf(CmpFPredicate::Ogt, c.abs());
    let dropped = is_product_larger.select(a.fused(b, -nearest) + c, a.fused(b, c - nearest));
    let bits = nearest.bits();
    let is_inexact = dropped.cmpf(CmpFPredicate::One, a.float(0.0)).cast(EXTUI, bits.element());
    let went_up = (bits.with(XORI, dropped.bits()) >> bits.int(a.format().width() - 1)) & is_inexact;
    ((bits - went_up) | is_inexact).cast(BITCAST, a.element())
}

/// An integer with so few significant bits that `wide` holds it, and which `narrow` rounds as it does `x`.
pub fn integer(x: Term, is_signed: bool, wide: FloatKind, narrow: FloatKind) -> Option<Term> {
    let (width, kept) = (x.element().width()?, narrow.precision() + 2);
    let range = Float::largest(narrow).to_int()?.bits();
    let step = wide.precision().checked_sub(kept).filter(|&step| step > 0)?;
    let limits = (wide.precision()..width - u32::from(is_signed).min(width)).step_by(step as usize);
    let mut limits = limits.take_while(|&limit| u64::from(limit) < range).peekable();
    limits.peek()?;
    let size = if is_signed { x.with(XORI, x.with(SHRSI, x.int(width - 1))) } else { x };
    Some(limits.fold(x, |result, limit| {
        let unit: BigInt = BigInt::from(1) << (limit - kept);
        let low = x.int(&unit - 1);
        // The sum carries into the last kept bit if any bit below it is set.
        let odd = (x | ((x & low) + low)) & x.int(-unit);
        size.cmpi(CmpIPredicate::Uge, x.int(BigInt::from(1) << limit)).select(odd, result)
    }))
}
