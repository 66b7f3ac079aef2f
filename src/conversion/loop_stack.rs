//! Keeps the stack from growing with each trip of a loop. A loop's body frees its stack memory when it ends, but the
//! blocks that it is lowered to do not.

use rustc_hash::FxHashSet;

use crate::dialects::llvm::types::ptr;
use crate::ir::{Ir, Op, OpId, Place};
use crate::rewrite::Rewriter;
use crate::spec::Trait;
use crate::spec::ops::{llvm, memref, scf};
use crate::spec::prelude::*;

fn is_loop(op: Op) -> bool {
    op.is_loop() && op.has(Trait::AllocationScope)
}

/// A buffer of a fixed size moves out of its loops, where all trips share it. Any other makes its loop restore the stack.
pub fn bound(ir: &mut Ir, root: OpId) {
    let allocas: Vec<OpId> = ir.op(root).preorder().filter(|op| op.is(memref::ALLOCA)).map(|op| op.id).collect();
    let mut restoring = FxHashSet::default();
    for alloca in allocas {
        let op = ir.op(alloca);
        let around = op.ancestors().take_while(|&outer| outer.dialect() == "scf" && outer.id != root);
        let Some(scope) = around.clone().find(|&outer| is_loop(outer)) else { continue };
        // In `scf.while` a buffer outlives the trip, so one from inside it stays there.
        let outermost = around.skip_while(|&outer| outer != scope).take_while(|outer| !outer.is(scf::WHILE)).last();
        let is_repeated = |op: Op| op.ancestors().take_while(|&outer| outer != scope).any(|outer| outer.is(scf::WHILE));
        match outermost.filter(|_| op.operands().is_empty() && !is_repeated(op)) {
            Some(outermost) => ir.insert(alloca, Place::Before(outermost.id)),
            None if restoring.insert(scope.id) => _ = restore_after_each_trip(ir, scope.id),
            None => {}
        }
    }
}

fn restore_after_each_trip(ir: &mut Ir, repeated: OpId) -> Option<()> {
    let body = ir.op(repeated).body()?;
    let (start, end) = (Place::Start(body.id), Place::Before(body.last_op()?.id));
    let mut rewriter = Rewriter::new(ir, repeated);
    let top = rewriter.at(start, |rewriter| rewriter.apply_as(llvm::INTR_STACKSAVE, &[], ptr(0)));
    rewriter.at(end, |rewriter| rewriter.create(rewriter.build(llvm::INTR_STACKRESTORE).operand(top)));
    Some(())
}
