//! The ways to make IR smaller. An edit may leave IR that is not valid; the search then takes it back.

use rustc_hash::FxHashSet;

use super::stand_ins::{has_free_type, referenced_names, retype, stand_in};
use crate::ir::{Ir, Name, Op, OpId, OpState, Place, Value, ValueId};
use crate::rewrite::{Greedy, Patterns, RegionSimplification};
use crate::spec::Trait;
use crate::spec::ops::cf;
use crate::spec::prelude::*;

/// An op, and which of its regions, operands, successors or attributes is meant.
pub type Target = (OpId, usize);

pub struct Edit {
    pub targets: fn(Op) -> Vec<Target>,
    pub apply: fn(&mut Ir, OpId, &[Target]),
}

pub const EDITS: &[Edit] = &[
    Edit { targets: |root| find(root, |op| usize::from(op.has(Trait::Isolated))), apply: remove },
    Edit { targets: |root| find(root, returned_count), apply: drop_returned },
    Edit { targets: |root| find(root, |op| usize::from(!op.has(Trait::Terminator))), apply: remove },
    Edit { targets: |root| find(root, |op| usize::from(op.is_trivially_dead())), apply: remove },
    Edit { targets: |root| find(root, |op| op.region_ids().len()), apply: unwrap },
    Edit { targets: |root| find(root, |op| op.successor_ids().len()), apply: take_branch },
    Edit { targets: |root| find(root, |op| usize::from(returned_count(op) > 0)), apply: return_earlier },
    Edit { targets: |root| find(root, argument_count), apply: drop_argument },
    Edit { targets: |root| find(root, |op| op.discardable_attrs().len()), apply: drop_attribute },
];

/// From the last to the first, so that users go before what they use, and positions stay right.
fn find(root: Op, count: impl Fn(Op) -> usize) -> Vec<Target> {
    let mut all: Vec<_> = root.preorder().skip(1).flat_map(|op| (0..count(op)).map(move |at| (op.id, at))).collect();
    all.reverse();
    all
}

fn each(ir: &mut Ir, root: OpId, targets: &[Target], edit: impl Fn(&mut Ir, Target, &FxHashSet<Name>) -> Option<()>) {
    let referenced = referenced_names(ir.op(root));
    for &target in targets {
        if !ir.op(target.0).is_erased() {
            edit(ir, target, &referenced);
        }
    }
}

/// Gives the op's results these values where their types fit, and stand-ins elsewhere, and erases it.
fn replace(ir: &mut Ir, op: OpId, values: &[ValueId], referenced: &FxHashSet<Name>) -> Option<()> {
    for result in ir.op(op).results().filter(|it| !it.is_unused()).map(|it| it.id).collect::<Vec<_>>() {
        let ty = ir.type_of(result);
        let given = values.get(ir.value(result).position()).copied().filter(|&value| ir.type_of(value) == ty);
        let value = given.or_else(|| stand_in(ir, op, ty, referenced))?;
        ir.replace_all_uses(result, value);
    }
    ir.erase(op);
    Some(())
}

/// What only the op used goes with it.
fn remove(ir: &mut Ir, root: OpId, targets: &[Target]) {
    each(ir, root, targets, |ir, (op, _), referenced| {
        let holds_used = ir.op(op).preorder().filter_map(Op::symbol_name).any(|name| referenced.contains(&name));
        (!holds_used).then(|| replace(ir, op, &[], referenced))?
    });
}

/// Puts the ops of a region in the place of the op around them.
fn unwrap(ir: &mut Ir, root: OpId, targets: &[Target]) {
    each(ir, root, targets, |ir, (op, region), referenced| {
        let region =
            ir.op(op).regions().nth(region).filter(|it| it.has_one_block() && !ir.op(op).has(Trait::Function))?;
        let (block, arguments) = (region.entry()?.id, region.arguments().id_list());
        for argument in arguments {
            let outer = |value: &Value| !ir.op(op).regions().any(|region| region.defines(*value));
            let initial = ir.value(argument).origins().and_then(|all| Some(all.into_iter().find(outer)?.id));
            if !ir.value(argument).is_unused() {
                let value = initial.or_else(|| stand_in(ir, op, ir.type_of(argument), referenced))?;
                ir.replace_all_uses(argument, value);
            }
        }
        let yielded = ir.block(block).terminator().map(|it| it.operands().id_list()).unwrap_or_default();
        let inner: Vec<_> = ir.block(block).ops().filter(|op| !op.has(Trait::Terminator)).map(|op| op.id).collect();
        inner.into_iter().for_each(|inner| ir.insert(inner, Place::Before(op)));
        replace(ir, op, &yielded, referenced)
    });
}

/// Makes a branch always go one way, and merges the blocks that then follow each other.
fn take_branch(ir: &mut Ir, root: OpId, targets: &[Target]) {
    each(ir, root, targets, |ir, (op, index), _| {
        let view = ir.op(op);
        let (successor, passed) = (view.successor(index), view.successor_operands(index).id_list());
        if view.successor_ids().len() > 1 {
            let branch = ir.create(OpState::new(cf::BR, view.loc()).group(&passed).successor(successor.id));
            ir.insert(branch, Place::Before(op));
        } else {
            let (block, own) = (successor.id, view.block().filter(|&own| own != successor)?.id);
            let first = successor.first_op().filter(|_| successor.branches().len() == 1)?.id;
            successor
                .arguments()
                .id_list()
                .into_iter()
                .zip(passed)
                .for_each(|(old, new)| ir.replace_all_uses(old, new));
            ir.move_tail(first, own);
            ir.detach_block(block);
        }
        ir.erase(op);
        Some(())
    });
    let driver =
        Greedy { folds: false, hoists_constants: false, regions: RegionSimplification::Disabled, ..Greedy::default() };
    // It erases the blocks that nothing reaches.
    _ = driver.run(ir, root, &mut Patterns::default());
}

fn returned_count(op: Op) -> usize {
    let is_return = op.has(Trait::ReturnLike) && op.parent().is_some_and(|it| it.has(Trait::Function));
    if is_return { op.operands().len() } else { 0 }
}

fn drop_returned(ir: &mut Ir, root: OpId, targets: &[Target]) {
    each(ir, root, targets, |ir, (op, position), referenced| {
        let (mut values, function) = (ir.op(op).operands().id_list(), ir.op(op).parent()?);
        let function = (position < values.len() && has_free_type(function, referenced)).then_some(function.id)?;
        values.remove(position);
        ir.set_operands(op, &values);
        retype(ir, function);
        Some(())
    });
}

/// Returns the operands of the op that makes the first returned value, in its place.
fn return_earlier(ir: &mut Ir, root: OpId, targets: &[Target]) {
    each(ir, root, targets, |ir, (op, _), referenced| {
        let (view, function) = (ir.op(op), ir.op(op).parent().filter(|&it| has_free_type(it, referenced))?.id);
        let last = view.operands().first()?.defining_op().filter(|last| last.users().all(|user| user == view))?;
        let kept = view.operands().filter(|value| value.defining_op() != Some(last));
        let (values, last): (Vec<_>, _) = (last.operands().chain(kept).map(|value| value.id).collect(), last.id);
        ir.set_operands(op, &values);
        ir.erase(last);
        retype(ir, function);
        Some(())
    });
}

fn argument_count(op: Op) -> usize {
    if op.has(Trait::Function) { op.region(0).arguments().len() } else { 0 }
}

/// Its uses go to an earlier argument of its type.
fn drop_argument(ir: &mut Ir, root: OpId, targets: &[Target]) {
    each(ir, root, targets, |ir, (function, position), referenced| {
        let entry = ir.op(function).body().filter(|_| has_free_type(ir.op(function), referenced))?;
        let (argument, entry_id) = (entry.arguments().get(position)?, entry.id);
        if !argument.is_unused() {
            let earlier = entry.arguments().take(position).find(|it| it.ty() == argument.ty())?;
            ir.replace_all_uses(argument.id, earlier.id);
        }
        ir.erase_argument(entry_id, position);
        retype(ir, function);
        Some(())
    });
}

fn drop_attribute(ir: &mut Ir, root: OpId, targets: &[Target]) {
    each(ir, root, targets, |ir, (op, position), _| {
        let mut attributes = ir.op(op).discardable_attrs().to_vec();
        (position < attributes.len()).then(|| attributes.remove(position))?;
        ir.set_discardable_attrs(op, &attributes);
        Some(())
    });
}
