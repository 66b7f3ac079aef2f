//! Making arith ops that work on a scalar or on each lane of a shape alike.

use std::cmp::Ordering;

use crate::dialects::arith::build::BuildArith;
use crate::ir::{Attr, OpKind, Type, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::cases::CmpIPredicate;
use crate::spec::field;
use crate::spec::ops::arith::*;
use crate::spec::prelude::*;

/// Makes ops whose lanes all have the shape of one type.
pub struct Lanes<'r, 'a> {
    pub rewriter: &'r mut Rewriter<'a>,
    pub shape: Type,
    pub fastmath: Option<Attr>,
}

impl Lanes<'_, '_> {
    pub fn constant(&mut self, lane: Attr) -> ValueId {
        self.rewriter.arith_constant(Attr::splat(self.shape.with_element(lane.ty().unwrap_or(Type::NONE)), lane))
    }

    pub fn int(&mut self, width: u32, value: i64) -> ValueId {
        self.constant(Attr::int(Type::int(width), value))
    }

    pub fn ints<const N: usize>(&mut self, width: u32, values: [i64; N]) -> [ValueId; N] {
        values.map(|value| self.int(width, value))
    }

    pub fn cast(&mut self, kind: OpKind, value: ValueId, element: Type) -> ValueId {
        self.rewriter.apply_as(kind, &[value], self.shape.with_element(element))
    }

    /// Applies each op to the result so far and its own right operand.
    pub fn chain<const N: usize>(&mut self, start: ValueId, steps: [(OpKind, ValueId); N]) -> ValueId {
        steps.into_iter().fold(start, |lhs, (kind, rhs)| self.rewriter.apply(kind, &[lhs, rhs]))
    }

    fn like(&mut self, value: ValueId, number: i64) -> ValueId {
        self.constant(Attr::int(self.rewriter.ty(value).element_or_self(), number))
    }

    /// Applies an op whose right operand is a number.
    pub fn with(&mut self, lhs: ValueId, kind: OpKind, number: i64) -> ValueId {
        let rhs = self.like(lhs, number);
        self.chain(lhs, [(kind, rhs)])
    }

    pub fn compare(&mut self, lhs: ValueId, predicate: CmpIPredicate, number: i64) -> ValueId {
        let rhs = self.like(lhs, number);
        self.test(lhs, predicate, rhs)
    }

    pub fn select_number(&mut self, condition: ValueId, yes: i64, no: ValueId) -> ValueId {
        let yes = self.like(no, yes);
        self.select(condition, yes, no)
    }

    /// The bits of `value` from `shift` up, in an integer of this width.
    pub fn bits_from(&mut self, value: ValueId, shift: ValueId, width: u32) -> ValueId {
        let shifted = self.chain(value, [(SHRUI, shift)]);
        self.cast(TRUNCI, shifted, Type::int(width))
    }

    pub fn test(&mut self, lhs: ValueId, predicate: CmpIPredicate, rhs: ValueId) -> ValueId {
        self.rewriter.cmpi(predicate, lhs, rhs)
    }

    pub fn select(&mut self, condition: ValueId, yes: ValueId, no: ValueId) -> ValueId {
        self.rewriter.apply(SELECT, &[condition, yes, no])
    }

    pub fn select_if(
        &mut self,
        (lhs, predicate, rhs): (ValueId, CmpIPredicate, ValueId),
        yes: ValueId,
        no: ValueId,
    ) -> ValueId {
        let condition = self.test(lhs, predicate, rhs);
        self.select(condition, yes, no)
    }

    /// A float in a format of another width.
    pub fn resize(&mut self, value: ValueId, element: Type, rounding: Option<Attr>) -> ValueId {
        let state = match self.rewriter.ty(value).element_or_self().width().cmp(&element.width()) {
            Ordering::Less => self.rewriter.build(EXTF),
            Ordering::Greater => self.rewriter.build(TRUNCF).attr(field::roundingmode, rounding),
            Ordering::Equal => return value,
        };
        self.rewriter
            .emit(state.operand(value).attr(field::fastmath, self.fastmath).result(self.shape.with_element(element)))
    }
}
