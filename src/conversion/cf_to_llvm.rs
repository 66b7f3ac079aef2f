//! `convert-cf-to-llvm`: branches and assertions.

use super::llvm::{LlvmPattern, Lowering, Match};
use crate::conversion::llvm::{BuildCalls, CallRuntime};
use crate::dialects::llvm::types;
use crate::ir::{Ir, Op, OpId, Place, Result};
use crate::rewrite::{Conversion, Legality, Matched, Rewriter};
use crate::spec::ops::{cf, llvm};
use crate::spec::prelude::*;

pub static BRANCHES: &[LlvmPattern] = &[LlvmPattern::on(&[cf::BR, cf::COND_BR, cf::SWITCH], branch)];

/// For the host, where a failed assertion can print and abort.
pub static ASSERTIONS: &[LlvmPattern] = &[LlvmPattern::on(&[cf::ASSERT], assertion)];

pub fn run(ir: &mut Ir, root: OpId, index_bits: i64) -> Result {
    // Unlike the others, this pass does not ask the data layout.
    let lowering = Lowering::new(ir.op(root), if index_bits == 0 { 64 } else { index_bits });
    let legality = |op: Op| if op.dialect() == "cf" { Legality::Illegal } else { Legality::Legal };
    Conversion::new(&lowering, legality).with(BRANCHES).with(ASSERTIONS).run(ir, root)
}

/// The llvm op has the same fields. Each destination's arguments are converted with the first branch to it.
fn branch(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    for index in 0..rewriter.op(matched.op).successor_ids().len() {
        let op = rewriter.op(matched.op);
        let (block, passed) = (op.successor(index), rewriter.ir.values(&matched.operands[op.successor_range(index)?]));
        if !block.arguments().types().eq(passed.types()) {
            let (block, passed) = (block.id, passed.type_list());
            let converted = matched.cx.convert_block(rewriter, block)?;
            rewriter.ir.block(converted).arguments().types().eq(passed).then_some(())?;
        }
    }
    let op = rewriter.op(matched.op);
    let mut state = match op.kind() {
        cf::BR => rewriter.build(llvm::BR),
        cf::COND_BR => rewriter.build(llvm::COND_BR),
        _ => rewriter.build(llvm::SWITCH),
    };
    state.attributes.extend(op.inherent_attrs());
    state.attributes.extend(op.discardable_attrs().iter().filter(|_| !op.is(cf::SWITCH)));
    state.successors.extend_from_slice(op.successor_ids());
    rewriter.replace_with(matched.op, state.group(&matched.operands))
}

fn assertion(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    let (block, region, message) = (op.block()?.id, op.parent_region()?.id, cf::Assert(op).msg());
    let rest = rewriter.split_block(Place::Before(matched.op));
    let failure = rewriter.create_block(region, None, &[]);
    rewriter.llvm_print_text(matched.cx, matched.op, "assert_msg", message.bytes(), "puts")?;
    let abort = rewriter.runtime_function(matched.op, "abort", types::void(), &[])?;
    rewriter.llvm_call(abort, &[]);
    rewriter.create(rewriter.build(llvm::UNREACHABLE));

    rewriter.set_place(Place::End(block));
    let test = rewriter.build(llvm::COND_BR).operand(matched.operands[0]);
    rewriter.replace_with(matched.op, test.successor(rest).successor(failure))
}
