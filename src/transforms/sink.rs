//! `control-flow-sink`: moves an op with no effects into the one arm of a conditional that uses it.

use rustc_hash::FxHashMap;

use crate::dataflow::runs_one_region;
use crate::ir::{Ir, Op, OpId, Place, Region};
use crate::spec::prelude::*;

/// What lanes do together changes with the lanes that do it.
fn may_involve_other_lanes(op: Op) -> bool {
    matches!(op.dialect(), "gpu" | "nvvm" | "rocdl" | "amdgpu" | "nvgpu") && !op.operands().is_empty()
}

fn sinks(op: Op, region: Region) -> bool {
    let is_inside = |op: Op| op.parent_region().is_some_and(|own| region.contains(own));
    // In the arm it would no longer be a valid symbol.
    let is_symbol = || !op.is_pure() && op.users().any(|user| user.dialect() == "affine");
    !is_inside(op)
        && op.users().all(is_inside)
        && op.is_effect_free()
        && op.successor_ids().is_empty()
        && !op.preorder().any(may_involve_other_lanes)
        && !is_symbol()
}

pub fn run(ir: &mut Ir, root: OpId) {
    /// A chain of conditionals would otherwise become a nest as deep as it is long.
    const MOST_ADDED_LEVELS: u32 = 32;
    let mut levels = FxHashMap::<OpId, u32>::default();
    let arms = ir.op(root).postorder().filter(|&op| runs_one_region(op)).flat_map(Op::regions);
    for (region, entry) in arms.filter_map(|it| Some((it.id, it.entry()?.id))).collect::<Vec<_>>() {
        let mut pending: Vec<OpId> = ir.region(region).ops().map(|op| op.id).collect();
        while let Some(user) = pending.pop() {
            for operand in ir.op(user).operands().id_list() {
                let Some(op) = ir.value(operand).defining_op() else { continue };
                let own = levels.get(&op.id).copied().unwrap_or(0);
                if own < MOST_ADDED_LEVELS && sinks(op, ir.region(region)) {
                    let outer = levels.entry(ir.region(region).parent_op().map_or(root, |it| it.id)).or_default();
                    *outer = (own + 1).max(*outer);
                    pending.push(op.id);
                    ir.insert(op.id, Place::Start(entry));
                }
            }
        }
    }
}
