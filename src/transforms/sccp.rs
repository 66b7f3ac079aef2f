//! `sccp`: replaces each value that is one constant on all ways that control can take.

use rustc_hash::FxHashMap;

use crate::dataflow::{CallGraph, constants};
use crate::ir::{BlockId, Ir, Loc, Op, OpId, Place, ValueId};
use crate::rewrite::constants_home;
use crate::spec::DialectDef;
use crate::spec::prelude::*;

/// From the last, as a stack gives them back in order.
fn blocks_of(op: Op) -> Vec<BlockId> {
    op.regions().flat_map(|region| region.blocks().map(|it| it.id).collect::<Vec<_>>().into_iter().rev()).collect()
}

pub fn run(ir: &mut Ir, root: OpId) {
    let (facts, mut made) = (constants::solve(ir.op(root), &CallGraph::new(ir.op(root))), FxHashMap::default());
    let mut replace = |ir: &mut Ir, value: ValueId, near: OpId| -> Option<()> {
        let ((constant, dialect), ty) = ((*facts.of(value)?)?, ir.type_of(value));
        let (state, entry) = (
            DialectDef::named(dialect)?.materialize?(constant, ty, Loc::Unknown)?,
            constants_home(ir.op(near))?.entry()?.id,
        );
        let op = *made.entry((entry, state.kind, constant, ty)).or_insert_with(|| {
            let op = ir.create(state);
            ir.insert(op, Place::Start(entry));
            op
        });
        ir.replace_all_uses(value, ir.op(op).result(0).id);
        Some(())
    };
    let mut pending = blocks_of(ir.op(root));
    while let Some(block) = pending.pop() {
        for op in ir.block(block).ops().map(|op| op.id).collect::<Vec<_>>() {
            let results = ir.op(op).results().id_list();
            let replaced = results.iter().filter_map(|&result| replace(ir, result, op)).count();
            match replaced > 0 && replaced == results.len() && ir.op(op).would_be_dead() {
                true => ir.erase(op),
                false => pending.extend(blocks_of(ir.op(op))),
            }
        }
        if let Some(last) = ir.block(block).last_op().map(|op| op.id) {
            ir.block(block).arguments().id_list().into_iter().for_each(|argument| _ = replace(ir, argument, last));
        }
    }
}
