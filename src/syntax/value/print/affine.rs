//! Printing affine expressions, maps and sets.

use super::Printer;
use crate::ir::{AffineExpr, AffineExprKind, AffineMap, AffineOp, IntegerSet};

/// A part of an expression's text.
#[derive(Clone, Copy)]
pub enum AffinePiece {
    Text(&'static str),
    Number(i128),
    Dim(usize),
    Symbol(usize),
}

/// Spells out an expression, for a caller that has its own names for dimensions and symbols.
pub fn spell_affine_expr(expr: AffineExpr, emit: &mut dyn FnMut(AffinePiece)) {
    spell(expr, false, emit);
}

fn spell(expr: AffineExpr, bracketed: bool, emit: &mut dyn FnMut(AffinePiece)) {
    match expr.kind() {
        AffineExprKind::Constant(value) => emit(AffinePiece::Number(value.into())),
        AffineExprKind::Dim(position) => emit(AffinePiece::Dim(position)),
        AffineExprKind::Symbol(position) => emit(AffinePiece::Symbol(position)),
        AffineExprKind::Binary(..) if bracketed => {
            emit(AffinePiece::Text("("));
            spell(expr, false, emit);
            emit(AffinePiece::Text(")"));
        }
        AffineExprKind::Binary(op, lhs, rhs) => {
            let operator = match op {
                AffineOp::Add => {
                    spell(lhs, false, emit);
                    return spell_addend(rhs, emit);
                }
                AffineOp::Mul if rhs.as_constant() == Some(-1) => {
                    emit(AffinePiece::Text("-"));
                    return spell(lhs, true, emit);
                }
                AffineOp::Mul => " * ",
                AffineOp::Mod => " mod ",
                AffineOp::FloorDiv => " floordiv ",
                AffineOp::CeilDiv => " ceildiv ",
            };
            spell(lhs, true, emit);
            emit(AffinePiece::Text(operator));
            spell(rhs, true, emit);
        }
    }
}

/// A negative term is subtracted.
fn spell_addend(addend: AffineExpr, emit: &mut dyn FnMut(AffinePiece)) {
    let product = match addend.kind() {
        AffineExprKind::Binary(AffineOp::Mul, term, factor) => factor.as_constant().map(|factor| (term, factor)),
        _ => None,
    };
    match (product, addend.as_constant()) {
        (Some((term, -1)), _) => {
            emit(AffinePiece::Text(" - "));
            spell(term, matches!(term.kind(), AffineExprKind::Binary(AffineOp::Add, ..)), emit);
        }
        (Some((term, factor @ ..-1)), _) => {
            emit(AffinePiece::Text(" - "));
            spell(term, true, emit);
            emit(AffinePiece::Text(" * "));
            emit(AffinePiece::Number(-i128::from(factor)));
        }
        (_, Some(value @ ..0)) => {
            emit(AffinePiece::Text(" - "));
            emit(AffinePiece::Number(-i128::from(value)));
        }
        _ => {
            emit(AffinePiece::Text(" + "));
            spell(addend, false, emit);
        }
    }
}

impl Printer {
    pub fn affine_piece(&mut self, piece: AffinePiece) {
        match piece {
            AffinePiece::Text(text) => self.text(text),
            AffinePiece::Number(value) => self.display(value),
            AffinePiece::Dim(position) => self.display(format_args!("d{position}")),
            AffinePiece::Symbol(position) => self.display(format_args!("s{position}")),
        }
    }

    pub fn affine_expr(&mut self, expr: AffineExpr) {
        spell_affine_expr(expr, &mut |piece| self.affine_piece(piece));
    }

    fn affine_inputs(&mut self, dims: usize, symbols: usize) {
        self.text("(");
        self.comma_separated((0..dims).map(AffinePiece::Dim), Printer::affine_piece);
        self.text(")");
        if symbols > 0 {
            self.text("[");
            self.comma_separated((0..symbols).map(AffinePiece::Symbol), Printer::affine_piece);
            self.text("]");
        }
    }

    /// Without `affine_map<>` around it.
    pub fn affine_map(&mut self, map: AffineMap) {
        self.affine_inputs(map.dims, map.symbols);
        self.text(" -> (");
        self.comma_separated(map.results.iter().copied(), Printer::affine_expr);
        self.text(")");
    }

    pub fn integer_set(&mut self, set: IntegerSet) {
        self.affine_inputs(set.dims, set.symbols);
        self.text(" : (");
        self.comma_separated(set.constraints.iter().zip(set.equalities), |p, (&constraint, &is_equality)| {
            p.affine_expr(constraint);
            p.text(if is_equality { " == 0" } else { " >= 0" });
        });
        self.text(")");
    }
}
