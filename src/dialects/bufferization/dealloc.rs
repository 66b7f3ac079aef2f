//! Patterns of `bufferization.dealloc`.

use rustc_hash::FxHashMap;

use crate::dialects::arith::build::BuildArith;
use crate::dialects::arith::fold::source_of;
use crate::ir::{Attr, Op, OpId, Type, ValueId};
use crate::rewrite::{ConstantValue, Matched, Rewriter};
use crate::spec::ops::{arith, bufferization, memref};
use crate::spec::prelude::*;
use crate::spec::{Effect, EffectKind, field};

/// A buffer, and the condition under which it is freed.
pub type Entry = (ValueId, ValueId);

pub fn entries(op: Op) -> Vec<Entry> {
    op.group(field::memrefs).zip(op.group(field::conditions)).map(|(buffer, flag)| (buffer.id, flag.id)).collect()
}

/// Declines if the op has these entries already.
pub fn set_entries(rewriter: &mut Rewriter, id: OpId, new: Vec<Entry>) -> Matched {
    (new != entries(rewriter.op(id))).then_some(())?;
    let (buffers, conditions): (Vec<_>, Vec<_>) = new.into_iter().unzip();
    rewriter.modify(id, |ir| {
        ir.set_group(id, field::memrefs, &buffers);
        ir.set_group(id, field::conditions, &conditions);
    });
    Some(())
}

pub fn merge_repeated_buffers(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let (mut merged, mut places) = (Vec::<Entry>::new(), FxHashMap::default());
    for (buffer, condition) in entries(rewriter.op(id)) {
        let place = *places.entry(buffer).or_insert(merged.len());
        match merged.get_mut(place) {
            None => merged.push((buffer, condition)),
            Some((_, earlier)) if *earlier != condition => {
                *earlier = rewriter.apply(arith::ORI, &[*earlier, condition])
            }
            Some(_) => {}
        }
    }
    set_entries(rewriter, id, merged)
}

pub fn merge_repeated_retained(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (mut distinct, mut seen, mut places) = (Vec::new(), FxHashMap::default(), Vec::new());
    for &buffer in op.group(field::retained).ids() {
        let place = *seen.entry(buffer).or_insert(distinct.len());
        distinct.extend((place == distinct.len()).then_some(buffer));
        places.push(place);
    }
    let state = (distinct.len() < places.len()).then(|| rewriter.build(bufferization::DEALLOC))?;
    let state = state.group(op.group(field::memrefs).ids()).group(op.group(field::conditions).ids());
    let new = rewriter.create(state.group(&distinct).results(distinct.iter().map(|_| Type::I1)));
    let flags: Vec<_> = places.into_iter().map(|place| rewriter.op(new).result(place).id).collect();
    rewriter.replace(id, &flags)
}

pub fn erase_if_empty(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let count = op.group(field::memrefs).is_empty().then(|| op.results().len())?;
    let unowned = rewriter.arith_constant(Attr::bool(false));
    rewriter.replace(id, &vec![unowned; count])
}

pub fn drop_never_freed(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let mut entries = entries(rewriter.op(id));
    entries.retain(|&(_, condition)| rewriter.value(condition).constant().and_then(Attr::as_bool) != Some(false));
    set_entries(rewriter, id, entries)
}

fn is_allocation(op: Op, buffer: ValueId) -> bool {
    op.effects().is_some_and(|effects| effects.contains(&Effect { kind: EffectKind::Allocate, value: Some(buffer) }))
}

/// What an allocation gives is its own base buffer.
pub fn free_allocation_directly(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let mut entries = entries(rewriter.op(id));
    for (buffer, _) in &mut entries {
        let source = source_of(rewriter.value(*buffer), memref::EXTRACT_STRIDED_METADATA);
        let allocated = source.filter(|source| source.defining_op().is_some_and(|op| is_allocation(op, source.id)));
        *buffer = allocated.map_or(*buffer, |allocated| allocated.id);
    }
    set_entries(rewriter, id, entries)
}

pub fn drop_unused_allocations(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let only_allocates = |op: Op, buffer| {
        op.results().len() == 1 && is_allocation(op, buffer) && op.effects().is_some_and(|effects| effects.len() == 1)
    };
    let (mut entries, mut unused) = (entries(rewriter.op(id)), Vec::new());
    entries.retain(|&(buffer, _)| {
        let value = rewriter.value(buffer);
        let idle = value.defining_op().filter(|&op| value.has_one_use() && only_allocates(op, buffer));
        unused.extend(idle.map(|op| op.id));
        idle.is_none()
    });
    set_entries(rewriter, id, entries)?;
    unused.into_iter().try_for_each(|allocation| rewriter.erase(allocation))
}
