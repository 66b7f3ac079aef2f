//! Building affine expressions, maps and sets, over declared names or over SSA values.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::ir::{AffineExpr, AffineMap, AffineOp, Attr, AttrKind, Diagnostic, IntegerSet, Result, Span};
use crate::syntax::Token;

/// Keeps the functions that recurse over an expression within the stack.
const MAX_DEPTH: u32 = 4096;

/// Where each dimension and symbol of some expressions is first named.
#[derive(Default)]
pub struct AffineOperands<'s> {
    pub dims: Vec<Span>,
    pub symbols: Vec<Span>,
    names: FxHashMap<&'s [u8], AffineExpr>,
}

impl<'s> AffineOperands<'s> {
    fn add(&mut self, name: &'s [u8], span: Span, is_symbol: bool) -> AffineExpr {
        *self.names.entry(name).or_insert_with(|| {
            let list = if is_symbol { &mut self.symbols } else { &mut self.dims };
            list.push(span);
            if is_symbol { AffineExpr::symbol(list.len() - 1) } else { AffineExpr::dim(list.len() - 1) }
        })
    }
}

#[derive(Default)]
pub struct AffineScope<'s> {
    inputs: AffineOperands<'s>,
    over_ssa_values: bool,
    after_operator: bool,
}

/// An expression, and a bound on the depth of its tree.
#[derive(Clone, Copy)]
pub struct Term {
    pub expr: AffineExpr,
    depth: u32,
}

impl Term {
    pub fn negated(self) -> Term {
        Term { expr: -self.expr, ..self }
    }
}

impl<'s> Builder<'_, 's> {
    /// Exchanges the caller's operands with the builder's; once before the run and once after.
    pub(super) fn lend_operands(&self, operands: &mut AffineOperands<'s>) {
        let mut scope = self.affine.borrow_mut();
        scope.over_ssa_values = true;
        std::mem::swap(&mut scope.inputs, operands);
    }

    pub fn declare(&self, name: Span, is_symbol: bool) -> Result {
        let inputs = &mut self.affine.borrow_mut().inputs;
        if inputs.names.contains_key(self.bytes(name)) {
            return Err(self.at(name, format!("redefinition of identifier '{}'", self.spelling(name))));
        }
        inputs.add(self.bytes(name), name, is_symbol);
        Ok(())
    }

    pub fn affine_map(&self, results: Vec<Term>) -> Attr {
        let AffineOperands { dims, symbols, .. } = self.affine.take().inputs;
        AffineMap::new(dims.len(), symbols.len(), results.iter().map(|term| term.expr)).to_attr()
    }

    pub fn integer_set(&self, constraints: Vec<(AffineExpr, bool)>) -> Attr {
        let AffineOperands { dims, symbols, .. } = self.affine.take().inputs;
        let (constraints, equalities): &(Vec<_>, Vec<_>) = &constraints.into_iter().unzip();
        Attr::new(AttrKind::IntegerSet(IntegerSet {
            dims: dims.len(),
            symbols: symbols.len(),
            constraints,
            equalities,
        }))
    }

    pub fn affine_attr(&self, keyword: Span, (start, attr): (u32, Attr)) -> Result<Attr> {
        match (self.bytes(keyword), attr.as_affine_map()) {
            (b"affine_map", None) => Err(self.at_offset(start, "expected AffineMap, but got IntegerSet")),
            (b"affine_set", Some(_)) => Err(self.at_offset(start, "expected IntegerSet, but got AffineMap")),
            _ => Ok(attr),
        }
    }

    fn leaf(&self, expr: AffineExpr) -> Term {
        self.affine.borrow_mut().after_operator = false;
        Term { expr, depth: 0 }
    }

    pub fn affine_constant(&self, token: Span) -> Result<Term> {
        let value = self.unsigned(token).ok_or_else(|| self.at(token, "constant too large for index"))?;
        Ok(self.leaf(AffineExpr::constant(value)))
    }

    pub fn affine_name(&self, name: Span) -> Result<Term> {
        let known = self.affine.borrow().inputs.names.get(self.bytes(name)).copied();
        Ok(self.leaf(known.ok_or_else(|| self.before(name, "use of undeclared identifier"))?))
    }

    pub fn affine_operand(&self, name: Span, is_symbol: bool) -> Result<Term> {
        if !self.affine.borrow().over_ssa_values {
            return Err(self.before(name, "unexpected ssa identifier"));
        }
        let input = self.affine.borrow_mut().inputs.add(self.bytes(name), name, is_symbol);
        Ok(self.leaf(input))
    }

    pub fn operator<T>(&self, operator: T) -> T {
        self.affine.borrow_mut().after_operator = true;
        operator
    }

    pub fn open_bracket(&self) {
        self.affine.borrow_mut().after_operator = false;
    }

    pub fn no_operand(&self) -> Diagnostic {
        let parser = self.parser();
        let previous = parser.text[..parser.previous_end()].last();
        let error = parser.plain_error_here(match parser.token() {
            _ if self.affine.borrow().after_operator => "missing right operand of binary operator",
            Token::Plus | Token::Star => "missing left operand of binary operator",
            Token::RParen if previous == Some(&b'(') => "no expression inside parentheses",
            _ => "expected affine expression",
        });
        let before_minus = || parser.text[..parser.previous_end() - 1].trim_ascii_end().last();
        let negates = previous == Some(&b'-') && before_minus().is_some_and(|byte| b"([,+-*=".contains(byte));
        if negates { error.then(parser.plain_error_here("missing operand of negation")) } else { error }
    }

    fn combine(&self, op: AffineOp, lhs: Term, rhs: Term) -> Result<Term> {
        let depth = lhs.depth.max(rhs.depth) + 1;
        if depth > MAX_DEPTH {
            return Err(self.here(format!("affine expression is deeper than the limit of {MAX_DEPTH} levels")));
        }
        Ok(Term { expr: AffineExpr::binary(op, lhs.expr, rhs.expr), depth })
    }

    pub fn add(&self, lhs: Term, subtract: bool, rhs: Term) -> Result<Term> {
        self.combine(AffineOp::Add, lhs, if subtract { rhs.negated() } else { rhs })
    }

    pub fn multiply(&self, lhs: Term, (op, token): (AffineOp, Span), rhs: Term) -> Result<Term> {
        let operand = match op {
            _ if rhs.expr.is_symbolic() => return self.combine(op, lhs, rhs),
            AffineOp::Mul if lhs.expr.is_symbolic() => return self.combine(op, lhs, rhs),
            AffineOp::Mul => "at least one of the multiply operands".into(),
            _ => format!("right operand of {}", self.spelling(token)),
        };
        Err(self.at(token, format!("non-affine expression: {operand} has to be either a constant or symbolic")))
    }
}
