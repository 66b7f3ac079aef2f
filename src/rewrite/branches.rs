//! Changing what branches pass to blocks. A wide switch is rebuilt once, however many of its cases change.

use std::collections::BTreeMap;

use super::effort::SHORT;
use crate::ir::{BlockId, Ir, Op, OpId, ValueId};
use crate::spec::prelude::*;

struct Edit {
    successor: usize,
    /// In ascending order.
    removed: Vec<usize>,
    added: Vec<ValueId>,
}

impl Edit {
    fn operands(&self, branch: Op) -> Vec<ValueId> {
        let old = branch.successor_operands(self.successor).enumerate();
        let kept = old.filter(|(position, _)| self.removed.binary_search(position).is_err());
        kept.map(|(_, value)| value.id).chain(self.added.iter().copied()).collect()
    }
}

/// Takes one edit for each block. The branches are right only after [`BranchEdits::finish`].
#[derive(Default)]
pub struct BranchEdits(BTreeMap<OpId, Vec<Edit>>);

impl BranchEdits {
    /// Removes the arguments at some positions, in ascending order, and what the branches pass for them.
    pub fn erase_arguments(&mut self, ir: &mut Ir, block: BlockId, positions: &[usize]) {
        self.edit(ir, block, positions, &[]);
        positions.iter().rev().for_each(|&position| ir.erase_argument(block, position));
    }

    /// Lets each branch to the block pass more values.
    pub fn append(&mut self, ir: &mut Ir, block: BlockId, values: &[ValueId]) {
        self.edit(ir, block, &[], values);
    }

    pub fn finish(self, ir: &mut Ir) {
        for (op, edits) in self.0 {
            let lists = edits.iter().map(|edit| (edit.successor, edit.operands(ir.op(op)))).collect();
            ir.set_operands_of_successors(op, lists);
        }
    }

    fn edit(&mut self, ir: &mut Ir, block: BlockId, removed: &[usize], added: &[ValueId]) {
        for (op, successor) in ir.block(block).branches().map(|(op, index)| (op.id, index)).collect::<Vec<_>>() {
            let edit = Edit { successor, removed: removed.to_vec(), added: added.to_vec() };
            match ir.op(op).successor_ids().len() > SHORT {
                true => self.0.entry(op).or_default().push(edit),
                false => ir.set_successor_operands(op, successor, &edit.operands(ir.op(op))),
            }
        }
    }
}
