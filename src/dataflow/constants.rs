//! Which values are always one constant, found by the ops' own folds.

use super::calls::CallGraph;
use super::solver::{Analysis, Facts};
use crate::ir::{Attr, Ir, Op, Value};
use crate::rewrite::{ConstantOp, Fold, fold_assuming};
use crate::spec::prelude::*;

/// The constant, and the dialect that can make an op of it.
pub type Constant = Option<(Attr, &'static str)>;

/// Folds may change an op in place, so they get a copy.
struct Constants(Ir);

pub fn solve(root: Op, calls: &CallGraph) -> Facts<Constant> {
    Facts::solve(root, calls, &mut Constants(root.ir.fork()))
}

impl Analysis for Constants {
    type Fact = Constant;

    fn unknown(&self, _: Value) -> Constant {
        None
    }

    fn join(&self, first: &Constant, second: &Constant) -> Constant {
        first.filter(|first| second.is_some_and(|second| second.0 == first.0))
    }

    fn infer(&mut self, op: Op, value: Value, facts: &Facts<Constant>) -> Option<Constant> {
        if !op.can_fold() || !op.region_ids().is_empty() {
            return Some(Some((op.constant()?, op.dialect())));
        }
        let constants: Vec<_> = op.operands().map(|operand| Some((*facts.of(operand.id)?)?.0)).collect();
        let own = match fold_assuming(&mut self.0, op.id, &constants)? {
            Fold::Each(mut all) => all.swap_remove(value.position()),
            only => only,
        };
        match own {
            Fold::Constant(constant) => Some(Some((constant, op.dialect()))),
            Fold::Value(same) => facts.of(same).copied(),
            _ => None,
        }
    }

    fn constant(&self, _: Value, fact: &Constant) -> Option<Attr> {
        Some((*fact)?.0)
    }
}
