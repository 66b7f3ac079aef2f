//! Turns the decisions into `bufferization.alloc_tensor` ops, after which every op can work in place.

use rustc_hash::FxHashSet;

use super::analysis::Analysis;
use super::facts::{Access, Leg, TensorId, legs};
use crate::dialects::bufferization::buffers::Buffers;
use crate::ir::{Op, OpId, Place, Result, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::bufferize::Role;
use crate::spec::ops::{tensor, vector};

enum Target {
    Operand(usize),
    /// A view is often smaller than what it views.
    Result(ValueId),
}

pub struct Planned {
    op: OpId,
    target: Target,
    keeps_contents: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Decisions,
    /// Without an analysis, nothing may be in place.
    EveryOperand,
    EveryWrite,
}

pub fn plan(analysis: &Analysis, basis: Basis) -> Vec<Planned> {
    let (facts, mut copies) = (&analysis.facts, Vec::new());
    for op in analysis.roots.iter().flat_map(|root| root.postorder()) {
        let Some(clause) = analysis.options.clause(op) else { continue };
        let is_copied = |&id: &usize| match basis {
            _ if facts.accesses[id].is_shared_update() => false,
            Basis::EveryWrite => facts.accesses[id].writes && !clause.exposes,
            _ => !analysis.in_place[id],
        };
        let first = copies.len();
        copies.extend(facts.accesses_of(op).filter(is_copied).map(|id| copy_of(analysis, &facts.accesses[id], basis)));
        copies[first..].sort_by_key(|copy: &Planned| matches!(copy.target, Target::Result(_)));
        if clause.role == Role::Carries && basis != Basis::EveryWrite {
            keep_trips_apart(analysis, op, &mut copies);
        }
    }
    copies
}

fn copy_of(analysis: &Analysis, access: &Access, basis: Basis) -> Planned {
    let tensors = &analysis.facts.tensors;
    let is_undefined = basis == Basis::Decisions && tensors[access.tensor].definition.is_none();
    let view = match access.aliases[..] {
        [only] if !access.writes && tensors[only].sources.len() == 1 => Some(tensors[only].value),
        _ => None,
    };
    let view = view.filter(|view| view.defining_op() == Some(access.op) && view.ty().shape().is_some());
    let target = view.map_or(Target::Operand(access.position), |view| Target::Result(view.id));
    Planned { op: access.op.id, target, keeps_contents: !is_undefined && analysis.facts.needs_contents(access) }
}

/// The analysis takes it that what a loop carries at a position shares a buffer only with the initial value there.
fn keep_trips_apart(analysis: &Analysis, op: Op, copies: &mut Vec<Planned>) {
    let (facts, sets, legs) = (&analysis.facts, &analysis.sets, legs(op));
    let span = facts.order.span(op);
    let is_outside = |member: TensorId| !(*span.start()..*span.end()).contains(&facts.tensors[member].time);
    let tensors = |leg: &Leg| -> Vec<(usize, TensorId)> {
        leg.sent.enumerate().filter_map(|(position, sent)| Some((position, facts.id(sent)?))).collect()
    };
    let mut copy = |leg: &Leg, position: usize| {
        copies.push(Planned {
            op: leg.end.id,
            target: Target::Operand(leg.first_operand + position),
            keeps_contents: true,
        })
    };
    let mut taken = FxHashSet::default();
    match &legs[..] {
        [] => {}
        [body] => {
            for (position, sent) in tensors(body) {
                let is_foreign = |member: TensorId| {
                    let value = facts.tensors[member].value;
                    let is_argument = value.argument_of().is_some_and(|block| block.parent_op() == Some(op));
                    is_outside(member) || (is_argument && body.arguments.get(position) != Some(value))
                };
                if sets.of(sent).is_read_only || sets.members(sent).any(is_foreign) || !taken.insert(sets.leader(sent))
                {
                    copy(body, position);
                }
            }
        }
        [test, .., last] => {
            let stays = |position: usize| {
                legs.iter().all(|leg| analysis.passes_on(leg, position))
                    && test.arguments.at(position).ty() == test.sent.at(position).ty()
            };
            tensors(test).into_iter().filter(|&(position, _)| !stays(position)).for_each(|(at, _)| copy(test, at));
            let is_written =
                test.arguments.filter_map(|argument| facts.id(argument)).any(|id| sets.of(id).is_written());
            let (kept, others): (Vec<_>, Vec<_>) =
                tensors(last).into_iter().partition(|&(position, _)| stays(position));
            taken.extend(kept.into_iter().map(|(_, sent)| sets.leader(sent)));
            for (position, sent) in others.into_iter().filter(|_| is_written) {
                if sets.of(sent).is_read_only || sets.members(sent).any(is_outside) || !taken.insert(sets.leader(sent))
                {
                    copy(last, position);
                }
            }
        }
    }
}

pub fn insert(rewriter: &mut Rewriter, buffers: &mut Buffers, copies: Vec<Planned>) -> Result {
    for Planned { op, target, keeps_contents } in copies {
        rewriter.go_to(op);
        match target {
            Target::Operand(position) => {
                // A mask holds only the op that it masks.
                if let Some(mask) = rewriter.op(op).parent().filter(|parent| parent.is(vector::MASK)) {
                    rewriter.set_place(Place::Before(mask.id));
                }
                let original = rewriter.op(op).operand(position).id;
                let copy = buffers.new_tensor(rewriter, original, keeps_contents)?;
                rewriter.ir.set_operand(op, position, copy);
            }
            Target::Result(view) => {
                rewriter.set_place(Place::After(op));
                let copy = buffers.new_tensor(rewriter, view, keeps_contents)?;
                rewriter.replace_uses_where(view, copy, |operand| {
                    !operand.user.is(tensor::DIM) && operand.user.results().ids() != [copy]
                });
            }
        }
    }
    Ok(())
}
