//! Converts the types of the values that loops and branches of the scf dialect carry.

use crate::conversion::llvm::{LlvmPattern, Lowering, Match};
use crate::ir::{Op, Values};
use crate::rewrite::{Legality, Matched, Rewriter};
use crate::spec::ops::scf;
use crate::spec::prelude::*;

pub static PATTERNS: &[LlvmPattern] = &[
    LlvmPattern::on(&[scf::FOR, scf::IF, scf::WHILE, scf::INDEX_SWITCH], rebuild),
    LlvmPattern::on(&[scf::YIELD, scf::CONDITION], |rewriter, matched| {
        rewriter.modify(matched.op, |ir| ir.set_operands(matched.op, &matched.operands));
        Some(())
    }),
];

pub fn legality(cx: &Lowering, op: Op) -> Legality {
    let converted = |values: Values| values.types().all(|ty| cx.convert(ty) == Some(ty));
    let is_rebuilt = |op: Op| matches!(op.kind(), scf::FOR | scf::IF | scf::WHILE | scf::INDEX_SWITCH);
    let is_legal = match op.kind() {
        scf::WHILE | scf::CONDITION => converted(op.operands()) && converted(op.results()),
        scf::YIELD => !op.parent().is_some_and(is_rebuilt) || converted(op.operands()),
        _ if is_rebuilt(op) => converted(op.results()),
        _ => return Legality::Unknown,
    };
    if is_legal { Legality::Legal } else { Legality::Illegal }
}

fn rebuild(rewriter: &mut Rewriter, matched: &Match) -> Matched {
    let op = rewriter.op(matched.op);
    // A switch takes only an index.
    let operands = if op.is(scf::INDEX_SWITCH) { op.operands().ids() } else { &matched.operands };
    let results = matched.cx.convert_all(op.results().types())?;
    let mut state = rewriter.build(op.kind()).operands(operands).attrs(op.all_attrs()).results(results);
    let regions = op.region_ids().to_vec();
    state.regions.extend(regions.iter().map(|_| rewriter.ir.new_region()));
    let new = rewriter.create(state);
    for (index, region) in regions.into_iter().enumerate() {
        if let Some(entry) = rewriter.ir.region(region).entry().map(|entry| entry.id) {
            matched.cx.convert_block(rewriter, entry)?;
        }
        rewriter.inline_region(region, rewriter.op(new).region(index).id, None);
    }
    rewriter.replace(matched.op, &rewriter.op(new).results().id_list())
}
