//! `bufferization.dealloc`, as comparisons of addresses and conditional frees.

use rustc_hash::FxHashSet;

use super::clone::allocate;
use super::helper::{list_of, load, store};
use crate::dialects::arith::build::BuildArith;
use crate::dialects::scf::control::when;
use crate::ir::{Attr, DYNAMIC, Name, Op, OpId, Result, Type, Value, ValueId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::cases::CmpIPredicate;
use crate::spec::field;
use crate::spec::ops::{arith, func, memref};
use crate::spec::prelude::*;
use crate::transforms::dependence::allocations::{Allocation, Allocations, base, views};
use crate::transforms::dependence::buffers::sources;

/// A `memref.view` that a buffer may come from, and whose address is not that of its allocation.
fn shifted_view(buffer: Value<'_>) -> Option<Op<'_>> {
    let (mut pending, mut seen) = (vec![buffer], FxHashSet::default());
    while let Some(value) = pending.pop() {
        match value.defined_by(memref::VIEW).filter(|view| view.operand(1).constant_int() != Some(0)) {
            None => pending.extend(sources(value).into_iter().flatten().filter(|source| seen.insert(source.id))),
            view => return view,
        }
    }
    None
}

/// Addresses tell allocations apart only if no view has moved them. A view in plain sight is looked through.
pub fn check_addresses(op: Op) -> Result {
    let buffers = || op.group(field::memrefs).chain(op.group(field::retained));
    if op.group(field::memrefs).is_empty() || buffers().nth(1).is_none() {
        return Ok(());
    }
    let (all, freed) = (Allocations::of(buffers()), op.group(field::memrefs).len());
    for (position, buffer) in buffers().map(base).enumerate() {
        let Some(view) = shifted_view(buffer) else { continue };
        let mut compared = all.candidates(&all.all[position]).filter(|&other| other.min(position) < freed);
        let viewed = Allocation::of(view.operand(0));
        if compared.any(|other| all.all[other].base != buffer && all.all[other].is_same(&viewed) != Some(false)) {
            let error = op.error("cannot tell from addresses whether two of its buffers are one allocation");
            return Err(error.with_note(view.loc(), "since this view has an address of its own"));
        }
    }
    Ok(())
}

fn address(rewriter: &mut Rewriter, buffer: ValueId) -> ValueId {
    let value = rewriter.value(buffer);
    let buffer = if views(value).any(|it| it.defined_by(memref::VIEW).is_some()) { base(value).id } else { buffer };
    rewriter.apply_as(memref::EXTRACT_ALIGNED_POINTER_AS_INDEX, &[buffer], Type::INDEX)
}

fn free(rewriter: &mut Rewriter, buffer: ValueId) {
    rewriter.create(rewriter.build(memref::DEALLOC).operand(buffer));
}

pub fn lower(rewriter: &mut Rewriter, id: OpId, helper: Option<Name>) -> Matched {
    let op = rewriter.op(id);
    let [buffers, conditions, retained] =
        [field::memrefs, field::conditions, field::retained].map(|it| op.group(it).id_list());
    let flags = match (&buffers[..], helper) {
        ([], _) => vec![rewriter.arith_constant(Attr::bool(false)); retained.len()],
        (&[buffer], _) => lower_one(rewriter, buffer, conditions[0], &retained),
        (_, Some(helper)) => lower_many(rewriter, &buffers, &conditions, &retained, helper),
        (_, None) => {
            let message = "library function required for generic lowering, but cannot be automatically inserted when \
                operating on functions";
            return rewriter.fail(op.plain_error(message));
        }
    };
    rewriter.replace(id, &flags)
}

fn lower_one(rewriter: &mut Rewriter, buffer: ValueId, condition: ValueId, retained: &[ValueId]) -> Vec<ValueId> {
    if retained.is_empty() {
        when(rewriter, condition, |rewriter| free(rewriter, buffer));
        return Vec::new();
    }
    let own = address(rewriter, buffer);
    let compare = |&other: &ValueId| {
        let other = address(rewriter, other);
        rewriter.cmpi(CmpIPredicate::Ne, own, other)
    };
    let differs: Vec<_> = retained.iter().map(compare).collect();
    let tests = differs[1..].iter().chain([&condition]);
    let goes = tests.fold(differs[0], |all, &next| rewriter.apply(arith::ANDI, &[all, next]));
    when(rewriter, goes, |rewriter| free(rewriter, buffer));
    let yes = rewriter.arith_constant(Attr::bool(true));
    let flag = |differs: ValueId| {
        let is_same = rewriter.apply(arith::XORI, &[differs, yes]);
        rewriter.apply(arith::ANDI, &[is_same, condition])
    };
    differs.into_iter().map(flag).collect()
}

/// The code stays linear in the number of buffers, since a function compares lists of them.
fn lower_many(
    rewriter: &mut Rewriter,
    buffers: &[ValueId],
    conditions: &[ValueId],
    retained: &[ValueId],
    helper: Name,
) -> Vec<ValueId> {
    let list = |rewriter: &mut Rewriter, (like, element): (&[ValueId], Type)| {
        allocate(rewriter, memref::ALLOC, &[], list_of(like.len() as i64, element))
    };
    let unsized_form = |rewriter: &mut Rewriter, list: ValueId| {
        rewriter.apply_as(memref::CAST, &[list], list_of(DYNAMIC, rewriter.ty(list).element_or_self()))
    };
    let contents = [(buffers, Type::INDEX), (conditions, Type::I1), (retained, Type::INDEX)];
    let inputs = contents.map(|it| list(rewriter, it));
    for ((values, element), list) in contents.into_iter().zip(inputs) {
        for (&value, position) in values.iter().zip(0..) {
            let value = if element == Type::INDEX { address(rewriter, value) } else { value };
            let position = rewriter.index_constant(position);
            store(rewriter, value, list, position);
        }
    }
    let [listed, flags, kept] = inputs.map(|list| unsized_form(rewriter, list));
    let outputs @ [to_free, owned] = [buffers, retained].map(|like| list(rewriter, (like, Type::I1)));
    let arguments = [&[listed, kept, flags][..], &outputs.map(|list| unsized_form(rewriter, list))].concat();
    rewriter.create(rewriter.build(func::CALL).group(&arguments).attr(field::callee, Attr::symbol_ref(helper)));
    let read = |rewriter: &mut Rewriter, list: ValueId, position: usize| {
        let position = rewriter.index_constant(position as i64);
        load(rewriter, list, position)
    };
    for (position, &buffer) in buffers.iter().enumerate() {
        let goes = read(rewriter, to_free, position);
        when(rewriter, goes, |rewriter| free(rewriter, buffer));
    }
    let flags = (0..retained.len()).map(|position| read(rewriter, owned, position)).collect();
    [inputs[0], inputs[2], inputs[1], to_free, owned].into_iter().for_each(|list| free(rewriter, list));
    flags
}
