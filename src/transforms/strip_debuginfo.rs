//! Makes every location unknown.

use crate::ir::{Ir, Loc, OpId, Region, ValueId};

pub fn run(ir: &mut Ir, root: OpId) {
    let ops = ir.op(root).preorder();
    let blocks = ops.clone().flat_map(|op| op.regions()).flat_map(Region::blocks);
    let arguments: Vec<ValueId> = blocks.flat_map(|block| block.arguments().ids()).copied().collect();
    ops.map(|op| op.id).collect::<Vec<_>>().into_iter().for_each(|op| ir.set_loc(op, Loc::Unknown));
    arguments.into_iter().for_each(|argument| ir.set_argument_loc(argument, Loc::Unknown));
}
