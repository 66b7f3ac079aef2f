//! The cf dialect: branches between blocks.

pub mod canonicalize;
pub mod switch;

use crate::ir::{Attr, BlockId, Loc, Op, OpState, Type, ValueId};
use crate::spec::prelude::*;
use crate::spec::{field, ops};

/// Where a branch goes, and what it passes there.
#[derive(Clone, PartialEq)]
pub struct Jump {
    pub block: BlockId,
    pub operands: Vec<ValueId>,
}

impl Jump {
    pub fn to(block: BlockId, operands: &[ValueId]) -> Jump {
        Jump { block, operands: operands.to_vec() }
    }

    pub fn of(branch: Op, successor: usize) -> Jump {
        Jump::to(branch.successor(successor).id, branch.successor_operands(successor).ids())
    }
}

pub fn br(loc: Loc, jump: &Jump) -> OpState {
    OpState::new(ops::cf::BR, loc).group(&jump.operands).successor(jump.block)
}

pub fn cond_br(loc: Loc, condition: ValueId, [yes, no]: &[Jump; 2]) -> OpState {
    let state = OpState::new(ops::cf::COND_BR, loc).operand(condition).group(&yes.operands).group(&no.operands);
    state.successor(yes.block).successor(no.block)
}

/// The cases' values have the type `ty` of the flag.
pub fn switch(loc: Loc, flag: ValueId, ty: Type, default: &Jump, cases: &[(Attr, Jump)]) -> OpState {
    let values: Vec<Attr> = cases.iter().map(|&(value, _)| value).collect();
    let sizes: Vec<i64> = cases.iter().map(|(_, jump)| jump.operands.len() as i64).collect();
    let operands: Vec<ValueId> = cases.iter().flat_map(|(_, jump)| jump.operands.iter().copied()).collect();
    let state = OpState::new(ops::cf::SWITCH, loc).operand(flag).group(&default.operands).group(&operands);
    let state = state.attr(field::case_values, switch::values_attr(ty, &values));
    let state = state.attr(field::case_operand_segments, Attr::i32_array(&sizes)).successor(default.block);
    cases.iter().fold(state, |state, (_, jump)| state.successor(jump.block))
}
