//! How control, and values with it, pass between an op and its regions.

use smallvec::SmallVec;

use crate::dialects::common::function::first_mismatch;
use crate::ir::{Op, Result, Value, ValueId, Values};
use crate::spec::prelude::*;
use crate::spec::{Trait, field, ops};

/// One way that control can go: from the op or a terminator, into a region or out to the op's results.
#[derive(Clone, Copy)]
pub struct Edge<'a> {
    pub from: Op<'a>,
    /// A region; `None` for the results.
    pub to: Option<usize>,
    /// The operands of `from` from this one on are passed along.
    pub first_operand: usize,
    /// The arguments or results that take them.
    pub inputs: Values<'a>,
}

impl<'a> Edge<'a> {
    pub fn operands(self) -> Values<'a> {
        self.from.operands().slice(self.first_operand..)
    }
}

/// Whether [`edges`] knows the op.
pub fn has_edges(op: Op) -> bool {
    [ops::scf::EXECUTE_REGION, ops::scf::IF, ops::scf::INDEX_SWITCH, ops::scf::FOR, ops::scf::WHILE]
        .contains(&op.kind())
}

/// The edges from the op itself, then those from each terminator.
pub fn edges(op: Op<'_>) -> SmallVec<[Edge<'_>; 4]> {
    let edge = |from, first_operand, to: Option<usize>| {
        let induction_variables = usize::from(matches!(op.kind(), ops::scf::FOR | ops::affine::FOR));
        let inputs = to.map_or(op.results(), |region| op.region(region).arguments().slice(induction_variables..));
        Edge { from, to, first_operand, inputs }
    };
    let mut edges = SmallVec::new();
    match op.kind() {
        ops::affine::IF if op.region(1).is_empty() => edges.push(edge(op, op.operands().len(), None)),
        ops::scf::FOR => edges.extend([edge(op, 3, Some(0)), edge(op, 3, None)]),
        ops::affine::FOR => edges.extend([Some(0), None].map(|to| edge(op, op.group_range(field::inits).start, to))),
        ops::scf::WHILE => edges.push(edge(op, 0, Some(0))),
        _ => {}
    }
    for (index, region) in op.regions().enumerate() {
        for last in region.blocks().filter_map(|block| block.last_op()) {
            match op.kind() {
                _ if !last.has(Trait::ReturnLike) && !last.is(ops::scf::CONDITION) => {}
                ops::scf::FOR | ops::affine::FOR => edges.extend([edge(last, 0, Some(0)), edge(last, 0, None)]),
                ops::scf::WHILE if index == 0 => edges.extend([edge(last, 1, None), edge(last, 1, Some(1))]),
                ops::scf::WHILE => edges.push(edge(last, 0, Some(0))),
                _ => edges.push(edge(last, 0, None)),
            }
        }
    }
    edges
}

pub fn verify_edges(op: Op) -> Result {
    for edge in edges(op) {
        let (operands, inputs) = (edge.operands(), edge.inputs);
        let fault = if operands.len() != inputs.len() {
            let (passed, needed) = (operands.len(), inputs.len());
            format!("region branch point has {passed} operands, but region successor needs {needed} inputs")
        } else if let Some((index, passed, needed)) = first_mismatch(operands.types(), inputs.types()) {
            format!("successor operand type #{index} '{passed}' should match successor input type #{index} '{needed}'")
        } else {
            continue;
        };
        let from = if edge.from == op { "parent".into() } else { format!("Operation {}", edge.from.name()) };
        let to = edge.to.map_or("parent".into(), |region| format!("Region #{region}"));
        let error = op.error(format_args!("along control flow edge from {from} to {to}: {fault}"));
        return Err(error.with_note(edge.from.loc(), "region branch point"));
    }
    Ok(())
}

/// The values that the edges of an op pass to one of its results or region arguments.
pub fn sources(op: Op<'_>, input: ValueId) -> impl Iterator<Item = Value<'_>> {
    let position = op.ir.value(input).position();
    edges(op).into_iter().filter_map(move |edge| {
        let index = position.checked_sub(edge.inputs.first()?.position())?;
        edge.operands().get(index).filter(|_| edge.inputs.ids().get(index) == Some(&input))
    })
}
