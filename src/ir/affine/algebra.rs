//! Arithmetic on affine expressions. Each operator simplifies locally, by the rules and in the order that MLIR does,
//! because the shape of the tree shows in the output.

use std::ops::{Add, Mul, Neg, Rem, Sub};

use super::AffineExprKind::{Binary, Constant, Dim, Symbol};
use super::{AffineExpr, AffineOp};

pub fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.wrapping_abs() } else { gcd(b, a.wrapping_rem(b)) }
}

fn divides(divisor: i64, value: i64) -> bool {
    value.checked_rem(divisor) == Some(0)
}

impl AffineOp {
    /// `None` on overflow, and where the operation is undefined.
    pub fn evaluate(self, lhs: i64, rhs: i64) -> Option<i64> {
        let inexact_with_sign = |negative| i64::from(lhs % rhs != 0 && ((lhs < 0) != (rhs < 0)) == negative);
        match self {
            AffineOp::Add => lhs.checked_add(rhs),
            AffineOp::Mul => lhs.checked_mul(rhs),
            AffineOp::Mod => (rhs > 0).then(|| lhs.rem_euclid(rhs)),
            AffineOp::FloorDiv => Some(lhs.checked_div(rhs)? - inexact_with_sign(true)),
            AffineOp::CeilDiv => Some(lhs.checked_div(rhs)? + inexact_with_sign(false)),
        }
    }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> AffineExpr {
        AffineExpr::constant(value)
    }
}

/// Questions.
impl AffineExpr {
    pub fn as_symbol(self) -> Option<usize> {
        if let Symbol(position) = self.kind() { Some(position) } else { None }
    }

    pub fn operands_of(self, op: AffineOp) -> Option<(AffineExpr, AffineExpr)> {
        match self.kind() {
            Binary(own, lhs, rhs) if own == op => Some((lhs, rhs)),
            _ => None,
        }
    }

    /// The operands of `expr op constant`.
    pub fn with_constant(self, op: AffineOp) -> Option<(AffineExpr, i64)> {
        self.operands_of(op).and_then(|(lhs, rhs)| Some((lhs, rhs.as_constant()?)))
    }

    pub fn any(self, test: &impl Fn(AffineExpr) -> bool) -> bool {
        test(self) || matches!(self.kind(), Binary(_, lhs, rhs) if rhs.any(test) || lhs.any(test))
    }

    pub fn contains(self, part: AffineExpr) -> bool {
        self.any(&|node| node == part)
    }

    /// Whether no dimension occurs.
    pub fn is_symbolic(self) -> bool {
        !self.any(&|node| node.as_dim().is_some())
    }

    /// Whether it multiplies and divides by constants only.
    pub fn is_pure(self) -> bool {
        !self.any(&|node| match node.kind() {
            Binary(AffineOp::Add, ..) => false,
            Binary(AffineOp::Mul, lhs, rhs) => lhs.as_constant().or(rhs.as_constant()).is_none(),
            Binary(_, _, rhs) => rhs.as_constant().is_none(),
            _ => false,
        })
    }

    pub fn largest_known_divisor(self) -> i64 {
        match self.kind() {
            Dim(_) | Symbol(_) => 1,
            Constant(value) => value.wrapping_abs(),
            Binary(AffineOp::Mul, lhs, rhs) => {
                lhs.largest_known_divisor().checked_mul(rhs.largest_known_divisor()).unwrap_or(1)
            }
            Binary(AffineOp::Add | AffineOp::Mod, lhs, rhs) => {
                gcd(lhs.largest_known_divisor(), rhs.largest_known_divisor())
            }
            Binary(_, lhs, rhs) => match (lhs.largest_known_divisor(), rhs.as_constant()) {
                (known, Some(divisor)) if divides(divisor, known) => (known / divisor).wrapping_abs(),
                _ => 1,
            },
        }
    }

    pub fn is_multiple_of(self, factor: i64) -> bool {
        divides(factor, self.largest_known_divisor())
    }
}

/// Building.
impl AffineExpr {
    pub fn binary(op: AffineOp, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr {
        let simplified = match (op, lhs.as_constant(), rhs.as_constant()) {
            (_, Some(lhs), Some(rhs)) => op.evaluate(lhs, rhs).map(AffineExpr::constant),
            (AffineOp::Add, ..) => simplify_sum(lhs, rhs),
            (AffineOp::Mul, ..) => simplify_product(lhs, rhs),
            (AffineOp::Mod, _, Some(modulus @ 1..)) => simplify_remainder(lhs, modulus),
            (AffineOp::Mod, ..) | (_, _, None | Some(0)) => None,
            (_, _, Some(divisor)) => simplify_quotient(op, lhs, divisor),
        };
        simplified.unwrap_or_else(|| {
            let out_of_order = match (lhs.kind(), rhs.kind()) {
                (Dim(first), Dim(second)) | (Symbol(first), Symbol(second)) => first > second,
                _ => false,
            };
            let swap = out_of_order && matches!(op, AffineOp::Add | AffineOp::Mul);
            AffineExpr::new(if swap { Binary(op, rhs, lhs) } else { Binary(op, lhs, rhs) })
        })
    }

    pub fn floor_div(self, divisor: impl Into<AffineExpr>) -> AffineExpr {
        AffineExpr::binary(AffineOp::FloorDiv, self, divisor.into())
    }

    pub fn ceil_div(self, divisor: impl Into<AffineExpr>) -> AffineExpr {
        AffineExpr::binary(AffineOp::CeilDiv, self, divisor.into())
    }

    /// Replaces each node that `replacement` has an answer for, outermost first, and simplifies what changed.
    pub fn replace_with(self, replacement: &impl Fn(AffineExpr) -> Option<AffineExpr>) -> AffineExpr {
        replacement(self).unwrap_or_else(|| {
            let Binary(op, lhs, rhs) = self.kind() else { return self };
            let replaced = (lhs.replace_with(replacement), rhs.replace_with(replacement));
            if replaced == (lhs, rhs) { self } else { AffineExpr::binary(op, replaced.0, replaced.1) }
        })
    }

    /// Inputs beyond the lists stay.
    pub fn replace_inputs(self, dims: &[AffineExpr], symbols: &[AffineExpr]) -> AffineExpr {
        self.replace_with(&|node| match node.kind() {
            Dim(position) => dims.get(position).copied(),
            Symbol(position) => symbols.get(position).copied(),
            _ => None,
        })
    }

    /// Adds to the position of every dimension and symbol.
    pub fn shifted(self, dims: usize, symbols: usize) -> AffineExpr {
        self.replace_with(&|node| match node.kind() {
            Dim(position) => Some(AffineExpr::dim(position + dims)),
            Symbol(position) => Some(AffineExpr::symbol(position + symbols)),
            _ => None,
        })
    }
}

/// The term and its constant factor.
fn scaled(expr: AffineExpr) -> (AffineExpr, i64) {
    expr.with_constant(AffineOp::Mul).unwrap_or((expr, 1))
}

fn simplify_sum(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    if let (Some(first), Some(second)) = (lhs.as_constant(), rhs.as_constant()) {
        return first.checked_add(second).map(AffineExpr::constant);
    } else if lhs.as_constant().is_some() || (!rhs.is_symbolic() && lhs.is_symbolic()) {
        return Some(rhs + lhs);
    }
    let ((left_term, left_factor), (right_term, right_factor)) = (scaled(lhs), scaled(rhs));
    match (lhs.with_constant(AffineOp::Add), rhs.as_constant()) {
        (_, Some(0)) => Some(lhs),
        (Some((rest, first)), Some(second)) => Some(rest + first.wrapping_add(second)),
        _ if left_term == right_term => Some(left_term * left_factor.wrapping_add(right_factor)),
        (Some((rest, constant)), None) => Some(rest + rhs + constant),
        _ => sum_as_remainder(lhs, rhs),
    }
}

/// `e - (e floordiv q) * q` is `e mod q`.
fn sum_as_remainder(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    let (term, factor) = rhs.operands_of(AffineOp::Mul)?;
    if let (Some((quotient, modulus)), Some(-1)) = (term.operands_of(AffineOp::Mul), factor.as_constant()) {
        return (quotient.operands_of(AffineOp::FloorDiv) == Some((lhs, modulus))).then(|| lhs % modulus);
    }
    let (dividend, modulus) = term.operands_of(AffineOp::FloorDiv)?;
    if dividend == lhs && modulus.as_constant() > Some(0) && modulus == -factor {
        return Some(lhs % modulus);
    }
    let (rest, last) = lhs.operands_of(AffineOp::Add)?;
    Some(rest + simplify_sum(last, rhs)?)
}

fn simplify_product(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    if !rhs.is_symbolic() || lhs.as_constant().is_some() {
        return lhs.is_symbolic().then(|| rhs * lhs);
    }
    match (lhs.with_constant(AffineOp::Mul), rhs.as_constant()) {
        (_, Some(1)) => Some(lhs),
        (_, Some(0)) => Some(rhs),
        (Some((term, first)), Some(second)) => Some(term * first.wrapping_mul(second)),
        (Some((term, constant)), None) => Some(term * rhs * constant),
        (None, _) => None,
    }
}

fn simplify_quotient(op: AffineOp, dividend: AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if divisor == 1 {
        return Some(dividend);
    } else if let Some((term, factor)) = dividend.with_constant(AffineOp::Mul) {
        return divides(divisor, factor).then(|| term * (factor / divisor));
    }
    let (lhs, rhs) = dividend.operands_of(AffineOp::Add).filter(|_| op == AffineOp::FloorDiv)?;
    (lhs.is_multiple_of(divisor) || rhs.is_multiple_of(divisor))
        .then(|| lhs.floor_div(divisor) + rhs.floor_div(divisor))
}

fn simplify_remainder(dividend: AffineExpr, modulus: i64) -> Option<AffineExpr> {
    match dividend.kind() {
        _ if dividend.is_multiple_of(modulus) => Some(AffineExpr::constant(0)),
        Binary(AffineOp::Add, lhs, rhs) if lhs.is_multiple_of(modulus) => Some(rhs % modulus),
        Binary(AffineOp::Add, lhs, rhs) if rhs.is_multiple_of(modulus) => Some(lhs % modulus),
        Binary(AffineOp::Mod, lhs, inner) => {
            inner.as_constant().filter(|&inner| inner >= 1 && divides(modulus, inner)).map(|_| lhs % modulus)
        }
        _ => None,
    }
}

macro_rules! operators {
    ($($name:ident::$method:ident = $op:ident),*) => {$(
        impl<Rhs: Into<AffineExpr>> $name<Rhs> for AffineExpr {
            type Output = AffineExpr;

            fn $method(self, rhs: Rhs) -> AffineExpr {
                AffineExpr::binary(AffineOp::$op, self, rhs.into())
            }
        }
    )*};
}

operators!(Add::add = Add, Mul::mul = Mul, Rem::rem = Mod);

impl Neg for AffineExpr {
    type Output = AffineExpr;

    fn neg(self) -> AffineExpr {
        self * -1
    }
}

impl<Rhs: Into<AffineExpr>> Sub<Rhs> for AffineExpr {
    type Output = AffineExpr;

    fn sub(self, rhs: Rhs) -> AffineExpr {
        self.add(-rhs.into())
    }
}
