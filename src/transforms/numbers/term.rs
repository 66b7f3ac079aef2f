//! Formulas that make their ops as they are evaluated, on a scalar or on each lane alike.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Shl, Shr, Sub};

use num_bigint::BigInt;

use crate::dialects::arith::build::BuildArith;
use crate::ir::{Attr, FloatKind, OpKind, Param, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::{CmpFPredicate, CmpIPredicate, FastMathFlags};
use crate::spec::ops::{arith, math};
use crate::spec::prelude::*;
use crate::spec::{attrs, field};

/// Hides the rewriter's lifetimes from a [`Term`].
trait Sink {
    fn make(&self, build: &dyn Fn(&mut Rewriter) -> ValueId) -> (ValueId, Type);
}

impl Sink for RefCell<&mut Rewriter<'_>> {
    fn make(&self, build: &dyn Fn(&mut Rewriter) -> ValueId) -> (ValueId, Type) {
        let mut rewriter = self.borrow_mut();
        let id = build(&mut rewriter);
        (id, rewriter.ty(id))
    }
}

#[derive(Clone, Copy)]
pub struct Term<'f> {
    id: ValueId,
    ty: Type,
    sink: &'f dyn Sink,
    /// What the formula's ops get, for now.
    flags: &'f Cell<FastMathFlags>,
}

/// Whether [`evaluate`] takes a value of this type: a constant needs a shape that is known.
pub fn can_hold_constants(ty: Type) -> bool {
    !ty.is_shaped() || ty.has_static_shape()
}

/// A formula that gives `None` must not have made any op.
pub fn evaluate(
    rewriter: &mut Rewriter,
    input: ValueId,
    formula: impl for<'f> FnOnce(Term<'f>) -> Option<Term<'f>>,
) -> Option<ValueId> {
    let (ty, sink) = (rewriter.ty(input), RefCell::new(rewriter));
    let flags = Cell::default();
    formula(Term { id: input, ty, sink: &sink, flags: &flags }).map(|term| term.id)
}

impl<'f> Term<'f> {
    pub fn make(self, build: impl Fn(&mut Rewriter) -> ValueId) -> Term<'f> {
        let (id, ty) = self.sink.make(&build);
        Term { id, ty, ..self }
    }

    pub fn id(self) -> ValueId {
        self.id
    }

    pub fn flags(self) -> FastMathFlags {
        self.flags.get()
    }

    /// Gives fast-math flags to the ops of a part of the formula.
    pub fn under<T>(self, flags: FastMathFlags, part: impl FnOnce() -> T) -> T {
        let outer = self.flags.replace(flags);
        let result = part();
        self.flags.set(outer);
        result
    }

    fn flagged(self, build: impl Fn(&mut Rewriter) -> ValueId) -> Term<'f> {
        self.make(|rewriter| {
            let id = build(rewriter);
            let op = rewriter.value(id).defining_op().filter(|_| self.flags().0 != 0);
            if let Some(op) = op.filter(|op| op.def().slot(field::fastmath).is_some()).map(|op| op.id) {
                let flags = Attr::dialect(attrs::arith::FASTMATH, &[Param::Int(self.flags().0)]);
                rewriter.ir.set_attr(op, field::fastmath, flags);
            }
            id
        })
    }

    /// Another value that is already there.
    pub fn other(self, value: ValueId) -> Term<'f> {
        self.make(|_| value)
    }

    pub fn element(self) -> Type {
        self.ty.element_or_self()
    }

    /// Panics for an integer.
    pub fn format(self) -> FloatKind {
        self.element().as_float().expect("the term is a float")
    }

    /// A constant of this term's shape.
    pub fn constant(self, lane: Attr) -> Term<'f> {
        let ty = self.ty.with_element(lane.ty().unwrap_or(self.element()));
        self.make(|rewriter| rewriter.arith_constant(Attr::splat(ty, lane)))
    }

    pub fn float(self, value: f64) -> Term<'f> {
        self.constant(Attr::float(self.element(), value))
    }

    pub fn int(self, value: impl Into<BigInt>) -> Term<'f> {
        self.constant(Attr::int(self.element(), value))
    }

    pub fn map(self, kind: OpKind) -> Term<'f> {
        self.flagged(|rewriter| rewriter.apply(kind, &[self.id]))
    }

    pub fn with(self, kind: OpKind, rhs: Term) -> Term<'f> {
        self.flagged(|rewriter| rewriter.apply_as(kind, &[self.id, rhs.id], self.ty))
    }

    pub fn cast(self, kind: OpKind, element: Type) -> Term<'f> {
        self.make(|rewriter| rewriter.apply_as(kind, &[self.id], self.ty.with_element(element)))
    }

    /// A float in a format of another width, or itself.
    pub fn resize(self, element: Type) -> Term<'f> {
        match self.element().width().cmp(&element.width()) {
            Ordering::Less => self.cast(arith::EXTF, element),
            Ordering::Equal => self,
            Ordering::Greater => self.cast(arith::TRUNCF, element),
        }
    }

    pub fn bits(self) -> Term<'f> {
        self.cast(arith::BITCAST, Type::int(self.format().width()))
    }

    pub fn abs(self) -> Term<'f> {
        self.map(math::ABSF)
    }

    pub fn signed_as(self, sign: Term) -> Term<'f> {
        self.with(math::COPYSIGN, sign)
    }

    pub fn fused(self, factor: Term, addend: Term) -> Term<'f> {
        self.flagged(|rewriter| rewriter.apply(math::FMA, &[self.id, factor.id, addend.id]))
    }

    pub fn cmpf(self, predicate: CmpFPredicate, rhs: Term) -> Term<'f> {
        self.flagged(|rewriter| rewriter.cmpf(predicate, self.id, rhs.id))
    }

    pub fn cmpi(self, predicate: CmpIPredicate, rhs: Term) -> Term<'f> {
        self.make(|rewriter| rewriter.cmpi(predicate, self.id, rhs.id))
    }

    pub fn equals(self, value: f64) -> Term<'f> {
        self.cmpf(CmpFPredicate::Oeq, self.float(value))
    }

    pub fn select(self, yes: Term, no: Term) -> Term<'f> {
        self.make(|rewriter| rewriter.apply(arith::SELECT, &[self.id, yes.id, no.id]))
    }
}

/// Each operator with its op on floats and on integers. A number on the right is a float constant.
macro_rules! operators {
    ($($name:ident $method:ident $float:ident $int:ident,)*) => {$(
        impl<'f> $name for Term<'f> {
            type Output = Term<'f>;

            fn $method(self, rhs: Term<'f>) -> Term<'f> {
                self.with(if self.element().is_float() { arith::$float } else { arith::$int }, rhs)
            }
        }

        impl<'f> $name<f64> for Term<'f> {
            type Output = Term<'f>;

            fn $method(self, rhs: f64) -> Term<'f> {
                self.with(arith::$float, self.float(rhs))
            }
        }
    )*};
}
operators!(Add add ADDF ADDI, Sub sub SUBF SUBI, Mul mul MULF MULI, Div div DIVF DIVUI,);

macro_rules! bit_operators {
    ($($name:ident $method:ident $kind:ident,)*) => {$(
        impl<'f> $name for Term<'f> {
            type Output = Term<'f>;

            fn $method(self, rhs: Term<'f>) -> Term<'f> {
                self.with(arith::$kind, rhs)
            }
        }
    )*};
}
bit_operators!(BitAnd bitand ANDI, BitOr bitor ORI, Shl shl SHLI, Shr shr SHRUI,);

impl<'f> Neg for Term<'f> {
    type Output = Term<'f>;

    fn neg(self) -> Term<'f> {
        self.map(arith::NEGF)
    }
}
