//! A complex number in a formula, as its two parts.

use easy_ext::ext;

use crate::ir::{Op, OpKind, Type, TypeKind};
use crate::spec::cases::CmpFPredicate::{Oeq, Uno};
use crate::spec::cases::FastMathFlags;
use crate::spec::field;
use crate::spec::ops::complex::{CREATE, IM, RE};
use crate::spec::prelude::*;
use crate::transforms::numbers::term::Term;

/// The real part, and the imaginary one.
pub type Parts<'f> = [Term<'f>; 2];

pub fn flags_of(op: Op) -> FastMathFlags {
    FastMathFlags(op.enum_value(field::fastmath).unwrap_or_default())
}

/// The value of a complex type that has these parts.
pub fn join([re, im]: Parts<'_>) -> Term<'_> {
    let ty = Type::new(TypeKind::Complex(re.element()));
    re.make(|rewriter| rewriter.apply_as(CREATE, &[re.id(), im.id()], ty))
}

/// One number or the other.
pub fn pick<'f>(condition: Term<'f>, yes: Parts<'f>, no: Parts<'f>) -> Parts<'f> {
    [0, 1].map(|part| condition.select(yes[part], no[part]))
}

#[ext(ComplexTerm)]
pub impl<'f> Term<'f> {
    /// A piece of a formula whose ops get no fast-math flags.
    fn strictly<T>(self, piece: impl FnOnce() -> T) -> T {
        self.under(FastMathFlags::default(), piece)
    }

    fn part(self, kind: OpKind) -> Term<'f> {
        self.strictly(|| self.map(kind))
    }

    fn parts(self) -> Parts<'f> {
        [RE, IM].map(|kind| self.part(kind))
    }

    fn is(self, other: Term) -> Term<'f> {
        self.cmpf(Oeq, other)
    }

    fn is_nan(self) -> Term<'f> {
        self.cmpf(Uno, self)
    }

    fn is_infinite(self) -> Term<'f> {
        self.abs().equals(f64::INFINITY)
    }
}
