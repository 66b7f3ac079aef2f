//! What an op's `bufferize` clause says about one of its operands.

pub use super::definition::bufferize::{Bufferize, Operands, Role, Sizes};
use super::prelude::*;
use crate::ir::Op;

impl Operands {
    pub fn positions(&self, op: Op) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(move |&group| op.range_of(group))
    }

    pub fn contains(&self, op: Op, position: usize) -> bool {
        self.0.iter().any(|&group| op.range_of(group).contains(&position))
    }
}

impl Bufferize {
    fn is_taken_back(&self, op: Op) -> bool {
        self.unless.is_some_and(|slot| op.properties()[slot].is_some())
    }

    pub fn writes(&self, op: Op, position: usize) -> bool {
        let updates = matches!(self.role, Role::Updates | Role::Carries) && self.sources.contains(op, position);
        updates || (self.writes.contains(op, position) && !self.is_taken_back(op))
    }

    pub fn is_read_only(&self, op: Op) -> bool {
        self.read_only && !self.is_taken_back(op)
    }
}
