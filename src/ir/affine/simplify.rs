//! Simplifying an expression as a whole, by way of its flat form: a sum of scaled inputs and *locals*, which stand for
//! the divisions and the products of two variables.

use std::collections::BTreeMap;

use super::AffineExprKind::{Binary, Constant, Dim, Symbol};
use super::algebra::gcd;
use super::{AffineExpr, AffineOp};

/// In the order in which terms are summed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Variable {
    Dim(usize),
    Symbol(usize),
    Local(usize),
    One,
}

/// The coefficient of each variable.
#[derive(Clone)]
struct Flat(BTreeMap<Variable, i64>);

impl Flat {
    fn of(variable: Variable, coefficient: i64) -> Flat {
        Flat([(variable, coefficient)].into())
    }

    fn terms(&self) -> impl Iterator<Item = (Variable, i64)> + Clone {
        self.0.iter().map(|(&variable, &coefficient)| (variable, coefficient)).filter(|&(_, factor)| factor != 0)
    }

    fn map(mut self, change: impl Fn(i64) -> i64) -> Flat {
        self.0.values_mut().for_each(|coefficient| *coefficient = change(*coefficient));
        self
    }

    fn plus(mut self, other: &Flat) -> Flat {
        for (variable, added) in other.terms() {
            let coefficient = self.0.entry(variable).or_insert(0);
            *coefficient = coefficient.wrapping_add(added);
        }
        self
    }

    /// A fraction in its lowest terms.
    fn reduced(self, divisor: i64) -> (Flat, i64) {
        let common = self.0.values().fold(divisor, |common, &coefficient| gcd(common, coefficient));
        (self.map(|coefficient| coefficient / common), divisor / common)
    }
}

#[derive(Default)]
struct Flattener {
    locals: Vec<AffineExpr>,
}

impl Flattener {
    /// `None` where it divides by a constant that is not positive.
    fn flatten(&mut self, expr: AffineExpr) -> Option<Flat> {
        let (op, lhs, rhs) = match expr.kind() {
            Constant(value) => return Some(Flat::of(Variable::One, value)),
            Dim(position) => return Some(Flat::of(Variable::Dim(position), 1)),
            Symbol(position) => return Some(Flat::of(Variable::Symbol(position), 1)),
            Binary(op, lhs, rhs) => (op, lhs, rhs),
        };
        let (left, right) = (self.flatten(lhs)?, self.flatten(rhs)?);
        Some(match (op, rhs.as_constant()) {
            (AffineOp::Add, _) => left.plus(&right),
            (_, None) => match AffineExpr::binary(op, self.rebuild(&left), self.rebuild(&right)) {
                product if matches!(product.kind(), Binary(..)) => Flat::of(self.local(product), 1),
                simple => self.flatten(simple)?,
            },
            (AffineOp::Mul, Some(factor)) => left.map(|coefficient| coefficient.wrapping_mul(factor)),
            (_, Some(..=0)) => return None,
            (AffineOp::Mod, Some(modulus)) => match left.clone().reduced(modulus) {
                (_, 1) => Flat::of(Variable::One, 0),
                (dividend, divisor) => {
                    let quotient = self.local(self.rebuild(&dividend).floor_div(divisor));
                    left.plus(&Flat::of(quotient, -modulus))
                }
            },
            (_, Some(divisor)) => match left.reduced(divisor) {
                (dividend, 1) => dividend,
                (dividend, divisor) => {
                    Flat::of(self.local(AffineExpr::binary(op, self.rebuild(&dividend), divisor.into())), 1)
                }
            },
        })
    }

    fn local(&mut self, expr: AffineExpr) -> Variable {
        Variable::Local(self.locals.iter().position(|&known| known == expr).unwrap_or_else(|| {
            self.locals.push(expr);
            self.locals.len() - 1
        }))
    }

    fn sum(&self, terms: impl Iterator<Item = (Variable, i64)>) -> AffineExpr {
        terms.fold(AffineExpr::constant(0), |sum, (variable, coefficient)| {
            let term = match variable {
                Variable::Dim(position) => AffineExpr::dim(position),
                Variable::Symbol(position) => AffineExpr::symbol(position),
                Variable::Local(position) => self.locals[position],
                Variable::One => AffineExpr::constant(1),
            };
            sum + term * coefficient
        })
    }

    fn rebuild(&self, flat: &Flat) -> AffineExpr {
        self.sum(flat.terms())
    }

    /// For an expression that is not pure, MLIR groups the terms by the position of their first input.
    fn rebuild_grouped(&self, flat: &Flat) -> AffineExpr {
        let place = |variable| {
            let operands = match variable {
                Variable::Dim(position) => return Some((position, 0, -(position as i64))),
                Variable::Symbol(position) => return Some((position, 3, 0)),
                Variable::Local(index) => self.locals[index].kind(),
                Variable::One => return None,
            };
            let (Binary(_, lhs, rhs), Variable::Local(index)) = (operands, variable) else { return None };
            match (lhs.kind(), rhs.kind()) {
                (Dim(position), Constant(_)) => Some((position, 1, -(index as i64))),
                (Dim(position), Symbol(symbol)) => Some((position, 2, symbol as i64)),
                (Symbol(position), Constant(_) | Symbol(_)) => Some((position, 4, index as i64)),
                _ => None,
            }
        };
        let mut terms: Vec<_> = flat.terms().collect();
        terms.sort_by_key(|&(variable, _)| place(variable).ok_or(()));
        self.sum(terms.into_iter())
    }
}

/// `expr / symbol`, where that leaves no remainder.
fn exact_quotient(expr: AffineExpr, symbol: AffineExpr) -> Option<AffineExpr> {
    let divided = |part| exact_quotient(part, symbol);
    match expr.kind() {
        Constant(0) => Some(expr),
        Symbol(_) if expr == symbol => Some(AffineExpr::constant(1)),
        Binary(op @ (AffineOp::Add | AffineOp::Mod), lhs, rhs) => {
            Some(AffineExpr::binary(op, divided(lhs)?, divided(rhs)?))
        }
        Binary(AffineOp::Mul, lhs, rhs) => divided(lhs).map(|lhs| lhs * rhs).or_else(|| Some(lhs * divided(rhs)?)),
        _ => None,
    }
}

/// `expr / symbol`, rounded as `op` does. Two such divisions can change places, but a sum may hold only one: the
/// fractions of several could add up to a whole.
fn divided_by_symbol(expr: AffineExpr, symbol: AffineExpr, op: AffineOp) -> Option<AffineExpr> {
    let (exact, rounded) = (|part| exact_quotient(part, symbol), |part| divided_by_symbol(part, symbol, op));
    match expr.kind() {
        _ if op == AffineOp::Mod => exact(expr),
        Binary(AffineOp::Add, lhs, rhs) => match exact(rhs) {
            Some(rhs) => Some(rounded(lhs)? + rhs),
            None => Some(exact(lhs)? + rounded(rhs)?),
        },
        Binary(inner, lhs, rhs) if inner == op => Some(AffineExpr::binary(op, rounded(lhs)?, rhs)),
        _ => exact(expr),
    }
}

/// Whether an expression is `x - x mod modulus`.
fn is_rounded_down_to(expr: AffineExpr, modulus: AffineExpr) -> bool {
    let summands = expr.summands();
    summands.iter().enumerate().any(|(index, summand)| {
        let subtracted = summand.with_constant(AffineOp::Mul).filter(|&(_, factor)| factor == -1);
        let remainder = subtracted.and_then(|(term, _)| term.operands_of(AffineOp::Mod));
        remainder.filter(|&(_, inner)| inner == modulus).is_some_and(|(whole, _)| {
            let others = summands[..index].iter().chain(&summands[index + 1..]);
            (others.fold(AffineExpr::constant(0), |sum, &other| sum + other) - whole).simplified().as_constant()
                == Some(0)
        })
    })
}

fn cancel_symbols(expr: AffineExpr) -> AffineExpr {
    let Binary(op, lhs, rhs) = expr.kind() else { return expr };
    let (lhs, rhs) = (cancel_symbols(lhs), cancel_symbols(rhs));
    let quotient = || rhs.as_symbol().and_then(|_| divided_by_symbol(lhs, rhs, op));
    let cancelled = match op {
        AffineOp::Add | AffineOp::Mul => None,
        AffineOp::Mod => (is_rounded_down_to(lhs, rhs) || quotient().is_some()).then(|| AffineExpr::constant(0)),
        AffineOp::FloorDiv | AffineOp::CeilDiv => quotient(),
    };
    cancelled.unwrap_or_else(|| AffineExpr::binary(op, lhs, rhs))
}

/// The least and the greatest value, where they are known.
pub type Bounds = [Option<i64>; 2];

impl AffineExpr {
    /// The terms of a sum, left to right.
    pub fn summands(self) -> Vec<AffineExpr> {
        self.operands_of(AffineOp::Add).map_or(vec![self], |(lhs, rhs)| [lhs.summands(), rhs.summands()].concat())
    }

    pub fn simplified(self) -> AffineExpr {
        let expr = if self.is_pure() { self } else { cancel_symbols(self) };
        let mut flattener = Flattener::default();
        let Some(flat) = flattener.flatten(expr) else { return expr };
        match flattener.rebuild(&flat) {
            rebuilt if expr.is_pure() || rebuilt == expr => rebuilt,
            _ => flattener.rebuild_grouped(&flat),
        }
    }

    /// The coefficients of the dimensions and the symbols, and last the constant. `None` unless it is linear.
    pub fn linear_coefficients(self, dims: usize, symbols: usize) -> Option<Vec<i64>> {
        let mut flattener = Flattener::default();
        let flat = flattener.flatten(self).filter(|_| flattener.locals.is_empty())?;
        let variables = (0..dims).map(Variable::Dim).chain((0..symbols).map(Variable::Symbol)).chain([Variable::One]);
        Some(variables.map(|variable| flat.0.get(&variable).copied().unwrap_or(0)).collect())
    }

    /// What the bounds of the dimensions and of the symbols imply.
    pub fn bounds(self, dims: &[Bounds], symbols: &[Bounds]) -> Bounds {
        match self.kind() {
            Binary(op @ (AffineOp::FloorDiv | AffineOp::CeilDiv | AffineOp::Mod), lhs, rhs) => {
                let Some(divisor @ 1..) = rhs.as_constant() else { return [None; 2] };
                let inner = lhs.bounds(dims, symbols);
                let applied = |op: AffineOp| inner.map(|bound| op.evaluate(bound?, divisor));
                let [low, high] = applied(AffineOp::FloorDiv);
                let wraps = op == AffineOp::Mod && (low.is_none() || low != high);
                if wraps { [Some(0), Some(divisor - 1)] } else { applied(op) }
            }
            _ => {
                let Some(coefficients) = self.linear_coefficients(dims.len(), symbols.len()) else { return [None; 2] };
                let terms = coefficients.iter().zip(dims.iter().chain(symbols).chain([&[Some(1); 2]]));
                [0, 1].map(|side| {
                    terms.clone().filter(|&(&factor, _)| factor != 0).try_fold(0i64, |sum, (&factor, bounds)| {
                        sum.checked_add(bounds[side ^ usize::from(factor < 0)]?.checked_mul(factor)?)
                    })
                })
            }
        }
    }

    /// The value where each input that occurs is known. The error says whether the value is undefined for that reason
    /// or, if `true`, because of its divisor.
    pub fn evaluate(self, dims: &[Option<i64>], symbols: &[Option<i64>]) -> Result<i64, bool> {
        match self.kind() {
            Constant(value) => Ok(value),
            Dim(position) => dims.get(position).copied().flatten().ok_or(false),
            Symbol(position) => symbols.get(position).copied().flatten().ok_or(false),
            Binary(op, lhs, rhs) => match (op, lhs.evaluate(dims, symbols)?, rhs.evaluate(dims, symbols)?) {
                (AffineOp::Add, lhs, rhs) => Ok(lhs.wrapping_add(rhs)),
                (AffineOp::Mul, lhs, rhs) => Ok(lhs.wrapping_mul(rhs)),
                (_, lhs, rhs) => op.evaluate(lhs, rhs).ok_or(true),
            },
        }
    }
}
