//! Linear constraints on integers, and the elimination of their variables after Gauss, Fourier and Motzkin.
//!
//! Elimination works over the rationals and rounds each new constraint. So it may miss a contradiction or give a loose
//! bound, but never the reverse.

use std::collections::BTreeMap;

use crate::ir::{AffineExpr, AffineExprKind, AffineOp, ValueId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    /// One that the user of a system numbers.
    Named(usize),
    /// One that the system made.
    Local(usize),
    /// The same two kinds in the second of two systems that were joined.
    OtherNamed(usize),
    OtherLocal(usize),
    /// A value of the IR, which joined systems have in common.
    Shared(ValueId),
}

/// A sum of scaled variables and a constant.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form {
    /// Sorted, and without zeros.
    terms: Vec<(Variable, i128)>,
    constant: i128,
}

impl From<i64> for Form {
    fn from(constant: i64) -> Form {
        Form { terms: Vec::new(), constant: constant.into() }
    }
}

impl From<Variable> for Form {
    fn from(variable: Variable) -> Form {
        Form { terms: vec![(variable, 1)], constant: 0 }
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

impl Form {
    /// `None` where a number grows so large that the product of two might overflow.
    fn sum(parts: [(i128, &Form); 2]) -> Option<Form> {
        let (mut terms, mut constant) = (Vec::<(Variable, i128)>::new(), 0i128);
        for (factor, form) in parts {
            terms.extend(form.terms.iter().map(|&(variable, coefficient)| (variable, coefficient * factor)));
            constant = constant.checked_add(form.constant * factor)?;
        }
        terms.sort_by_key(|term| term.0);
        terms.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            kept.1 = kept.1.saturating_add(if is_same { next.1 } else { 0 });
            is_same
        });
        terms.retain(|term| term.1 != 0);
        let fits = terms.iter().map(|term| term.1).chain([constant]).all(|number| i64::try_from(number).is_ok());
        fits.then_some(Form { terms, constant })
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i64, other: &Form) -> Option<Form> {
        Form::sum([(1, self), (factor.into(), other)])
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.constant.try_into().ok().filter(|_| self.terms.is_empty())
    }

    /// `None` unless one of the two is a constant.
    pub fn times(&self, other: &Form) -> Option<Form> {
        let scaled = |form, factor: &Form| Form::default().plus(factor.as_constant()?, form);
        scaled(self, other).or_else(|| scaled(other, self))
    }

    fn coefficient(&self, variable: Variable) -> i128 {
        self.terms.iter().find(|term| term.0 == variable).map_or(0, |term| term.1)
    }

    /// The same form in the second of two joined systems.
    pub fn as_other(&self) -> Form {
        let rename = |&(variable, coefficient): &(Variable, i128)| match variable {
            Variable::Named(number) => (Variable::OtherNamed(number), coefficient),
            Variable::Local(number) => (Variable::OtherLocal(number), coefficient),
            _ => (variable, coefficient),
        };
        Form { terms: self.terms.iter().map(rename).collect(), constant: self.constant }
    }
}

/// Why an elimination stopped.
#[derive(PartialEq, Eq)]
enum Stop {
    Contradiction,
    TooLarge,
}

/// Each elimination may square the number of constraints.
const MOST_CONSTRAINTS: usize = 1024;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct System {
    zero: Vec<Form>,
    not_negative: Vec<Form>,
    locals: usize,
    /// The dividend, the divisor and the variable of each division, so that equal ones are known to be equal.
    quotients: Vec<(Form, i64, Form)>,
}

/// Adding constraints. One that overflows is left out, which only admits more points.
impl System {
    pub fn local(&mut self) -> Form {
        self.locals += 1;
        Variable::Local(self.locals - 1).into()
    }

    pub fn equate(&mut self, first: &Form, second: &Form) {
        self.zero.extend(first.plus(-1, second));
    }

    /// `low + gap <= high`.
    pub fn order(&mut self, low: &Form, gap: i64, high: &Form) {
        self.not_negative.extend(high.plus(-1, low).and_then(|distance| distance.plus(-1, &gap.into())));
    }

    /// Both sets of constraints, with only the shared variables in common.
    pub fn joined(&self, other: &System) -> System {
        let join = |own: &[Form], more: &[Form]| own.iter().cloned().chain(more.iter().map(Form::as_other)).collect();
        let (zero, not_negative) = (join(&self.zero, &other.zero), join(&self.not_negative, &other.not_negative));
        System { zero, not_negative, locals: self.locals, quotients: Vec::new() }
    }

    fn quotient(&mut self, dividend: Form, divisor: i64) -> Option<Form> {
        if let Some(number) = dividend.as_constant() {
            return Some(number.div_euclid(divisor).into());
        } else if let Some((.., known)) = self.quotients.iter().find(|known| known.0 == dividend && known.1 == divisor)
        {
            return Some(known.clone());
        }
        let quotient = self.local();
        let multiple = quotient.times(&divisor.into())?;
        self.order(&multiple, 0, &dividend);
        self.order(&dividend, 1 - divisor, &multiple);
        self.quotients.push((dividend, divisor, quotient.clone()));
        Some(quotient)
    }

    /// An expression's value, given those of its dimensions and then its symbols. `None` unless it is linear.
    pub fn flatten(&mut self, expr: AffineExpr, dims: usize, inputs: &[Form]) -> Option<Form> {
        let (op, lhs, rhs) = match expr.kind() {
            AffineExprKind::Constant(number) => return Some(number.into()),
            AffineExprKind::Dim(position) => return inputs.get(position).cloned(),
            AffineExprKind::Symbol(position) => return inputs.get(dims + position).cloned(),
            AffineExprKind::Binary(op, lhs, rhs) => {
                (op, self.flatten(lhs, dims, inputs)?, self.flatten(rhs, dims, inputs)?)
            }
        };
        let divisor = rhs.as_constant().filter(|&divisor| divisor > 0);
        match op {
            AffineOp::Add => lhs.plus(1, &rhs),
            AffineOp::Mul => lhs.times(&rhs),
            AffineOp::FloorDiv => self.quotient(lhs, divisor?),
            AffineOp::CeilDiv => self.quotient(lhs.plus(1, &(divisor? - 1).into())?, divisor?),
            AffineOp::Mod => lhs.plus(-divisor?, &self.quotient(lhs.clone(), divisor?)?),
        }
    }
}

/// Solving.
impl System {
    /// Brings each constraint to its lowest terms, and drops those that say nothing new.
    fn reduce(&mut self) -> Result<(), Stop> {
        for (forms, is_equality) in [(&mut self.zero, true), (&mut self.not_negative, false)] {
            for form in forms.iter_mut() {
                let common = form.terms.iter().fold(0, |common, term| gcd(common, term.1));
                let holds = match (common, is_equality) {
                    (0, true) => form.constant == 0,
                    (0, false) => form.constant >= 0,
                    _ => !is_equality || form.constant % common == 0,
                };
                if !holds {
                    return Err(Stop::Contradiction);
                }
                form.terms.iter_mut().for_each(|term| term.1 /= common);
                form.constant = form.constant.div_euclid(common.max(1));
            }
            forms.retain(|form| !form.terms.is_empty());
        }
        self.not_negative.sort_unstable();
        self.not_negative.dedup_by(|looser, kept| looser.terms == kept.terms);
        Ok(())
    }

    fn eliminate(&mut self, variable: Variable) -> Result<(), Stop> {
        let size = |form: &Form| form.coefficient(variable).abs();
        let pivots = (0..self.zero.len()).filter(|&index| size(&self.zero[index]) != 0);
        if let Some(pivot) = pivots.min_by_key(|&index| size(&self.zero[index])) {
            let pivot = self.zero.remove(pivot);
            let sign = pivot.coefficient(variable).signum();
            for form in self.zero.iter_mut().chain(&mut self.not_negative).filter(|form| size(form) != 0) {
                let parts = [(size(&pivot), &*form), (-sign * form.coefficient(variable), &pivot)];
                *form = Form::sum(parts).unwrap_or_default();
            }
            return self.reduce();
        }
        let bounds: Vec<_> = self.not_negative.extract_if(.., |form| size(form) != 0).collect();
        let (lower, upper): (Vec<_>, Vec<_>) = bounds.iter().partition(|form| form.coefficient(variable) > 0);
        if self.not_negative.len() + lower.len() * upper.len() > MOST_CONSTRAINTS {
            return Err(Stop::TooLarge);
        }
        for low in lower {
            self.not_negative.extend(upper.iter().filter_map(|high| Form::sum([(size(high), low), (size(low), high)])));
        }
        self.reduce()
    }

    /// The variable whose elimination loses least: one that an equation gives, or one with unit coefficients.
    fn best_variable(&self, kept: Option<Variable>) -> Option<Variable> {
        let is_free = |term: &&(Variable, i128)| Some(term.0) != kept;
        let solved = self.zero.iter().flat_map(|form| &form.terms).filter(is_free).min_by_key(|term| term.1.abs());
        solved.map(|term| term.0).or_else(|| {
            // For the upper and the lower bounds: how many there are, and whether one is scaled.
            let mut sides = BTreeMap::<Variable, [(usize, bool); 2]>::new();
            for &(variable, coefficient) in self.not_negative.iter().flat_map(|form| &form.terms).filter(is_free) {
                let side = &mut sides.entry(variable).or_default()[usize::from(coefficient > 0)];
                *side = (side.0 + 1, side.1 || coefficient.abs() != 1);
            }
            sides
                .into_iter()
                .min_by_key(|&(_, [upper, lower])| (upper.1 && lower.1, upper.0 * lower.0))
                .map(|best| best.0)
        })
    }

    /// Eliminates the given variables in their order, and then all but one.
    fn project(&mut self, first: impl Iterator<Item = Variable>, kept: Option<Variable>) -> Result<(), Stop> {
        self.reduce()?;
        for variable in first {
            self.eliminate(variable)?;
        }
        while let Some(variable) = self.best_variable(kept) {
            self.eliminate(variable)?;
        }
        Ok(())
    }

    pub fn is_surely_empty(mut self) -> bool {
        self.project(std::iter::empty(), None) == Err(Stop::Contradiction)
    }

    /// A lower and an upper bound of a form. How tight they are depends on the variables that go first.
    pub fn bounds(mut self, form: &Form, first: impl Iterator<Item = Variable>) -> [Option<i64>; 2] {
        let value = Variable::Local(self.locals);
        self.equate(&value.into(), form);
        if self.project(first, Some(value)).is_err() {
            return [None; 2];
        }
        [1, -1].map(|sign| {
            let limits =
                self.zero.iter().chain(self.not_negative.iter().filter(|form| form.coefficient(value) == sign));
            limits.filter_map(|form| i64::try_from(-form.constant * form.coefficient(value)).ok()).next()
        })
    }
}
