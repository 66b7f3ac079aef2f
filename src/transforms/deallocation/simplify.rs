//! `buffer-deallocation-simplification`: the patterns of `bufferization.dealloc` that need to know where buffers come
//! from.

use rustc_hash::FxHashSet;

use crate::dialects::arith::build::BuildArith;
use crate::dialects::bufferization::canonicalize;
use crate::dialects::bufferization::dealloc::{Entry, entries, set_entries};
use crate::ir::{Attr, Ir, Op, OpId, Place, Result, Type, ValueId};
use crate::rewrite::{ConstantValue, Greedy, Matched, Pattern, Patterns, RegionSimplification, Rewriter};
use crate::spec::field;
use crate::spec::ops::arith;
use crate::spec::ops::bufferization::{DEALLOC, Dealloc};
use crate::spec::prelude::*;
use crate::transforms::dependence::allocations::{Allocation, Allocations};

static PATTERNS: &[Pattern] = &[
    Pattern::on(&[DEALLOC], hand_to_retained),
    Pattern::on(&[DEALLOC], drop_unrelated_retained),
    Pattern::on(&[DEALLOC], split_off_unrelated),
    Pattern::on(&[DEALLOC], state_certain_flags),
];

pub fn run(ir: &mut Ir, root: OpId) -> Result {
    let mut patterns = Patterns::of(&[PATTERNS, canonicalize::PATTERNS]).restricted(|def| def.kind == DEALLOC);
    Greedy { regions: RegionSimplification::Normal, ..Greedy::default() }.run(ir, root, &mut patterns).map(drop)
}

/// Gives the new op's flags.
fn free(rewriter: &mut Rewriter, entries: &[Entry], retained: &[ValueId]) -> Vec<ValueId> {
    let (buffers, conditions): (Vec<_>, Vec<_>) = entries.iter().copied().unzip();
    let state = Dealloc::build(rewriter.loc, &buffers, &conditions, retained);
    let op = rewriter.create(state.results(retained.iter().map(|_| Type::I1)));
    rewriter.op(op).results().ids().to_vec()
}

/// The retained buffers that surely are one that an op lists.
struct Keepers {
    positions: Vec<usize>,
    /// No other may be.
    are_all: bool,
}

/// For each entry.
fn keepers(op: Op) -> Vec<Keepers> {
    let retained = Allocations::of(op.group(field::retained));
    let find = |freed: Allocation| {
        let mut positions: Vec<_> = retained.candidates(&freed).collect();
        positions.sort_unstable();
        positions.dedup();
        let count = positions.len();
        positions.retain(|&position| retained.all[position].is_same(&freed) == Some(true));
        Keepers { are_all: positions.len() == count, positions }
    };
    op.group(field::memrefs).map(Allocation::of).map(find).collect()
}

/// A buffer that is surely retained is never freed, and only adds its condition to the flags of its keepers.
fn hand_to_retained(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = rewriter.op(id);
    let (flags, mut seen) = (op.results().id_list(), FxHashSet::default());
    (!flags.is_empty() && op.group(field::retained).all(|buffer| seen.insert(buffer.id))).then_some(())?;
    let mut left = Vec::new();
    for (entry, keepers) in entries(op).into_iter().zip(keepers(op)) {
        if !keepers.are_all || keepers.positions.is_empty() {
            left.push(entry);
            continue;
        }
        rewriter.set_place(Place::After(id));
        for flag in keepers.positions.into_iter().map(|position| flags[position]) {
            let either = rewriter.apply(arith::ORI, &[flag, entry.1]);
            rewriter.replace_uses_where(flag, either, |it| it.user.results().ids() != [either]);
        }
    }
    set_entries(rewriter, id, left)
}

fn drop_unrelated_retained(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|op| !op.results().is_empty())?;
    let (freed, entries) = (Allocations::of(op.group(field::memrefs)), entries(op));
    let retained = op.group(field::retained).map(|it| freed.may_hold(&Allocation::of(it), None).then_some(it.id));
    let retained = Some(retained.collect::<Vec<_>>()).filter(|all| all.contains(&None))?;
    let unowned: Vec<_> =
        retained.iter().map(|it| it.is_none().then(|| rewriter.arith_constant(Attr::bool(false)))).collect();
    let mut flags = free(rewriter, &entries, &retained.into_iter().flatten().collect::<Vec<_>>()).into_iter();
    let flags: Vec<_> = unowned.into_iter().filter_map(|it| it.or_else(|| flags.next())).collect();
    rewriter.replace(id, &flags)
}

/// A buffer that can be none of the others gets an op of its own.
fn split_off_unrelated(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|op| op.group(field::memrefs).len() > 1)?;
    let (freed, retained) = (Allocations::of(op.group(field::memrefs)), op.group(field::retained).id_list());
    let (mut related, mut alone) = (Vec::new(), Vec::new());
    for (position, entry) in entries(op).into_iter().enumerate() {
        if freed.may_hold(&freed.all[position], Some(position)) { &mut related } else { &mut alone }.push(entry);
    }
    alone.first()?;
    let parts: Vec<_> = alone.into_iter().map(|entry| free(rewriter, &[entry], &retained)).collect();
    let mut flags = free(rewriter, &related, &retained);
    for part in parts {
        flags.iter_mut().zip(part).for_each(|(flag, more)| *flag = rewriter.apply(arith::ORI, &[*flag, more]));
    }
    rewriter.replace(id, &flags)
}

/// The keepers of a buffer whose condition is true own it. Once all flags are known so, such buffers need no entry.
fn state_certain_flags(rewriter: &mut Rewriter, id: OpId) -> Matched {
    let op = Some(rewriter.op(id)).filter(|op| !op.results().is_empty())?;
    let (flags, mut left, mut certain) = (op.results().id_list(), Vec::new(), FxHashSet::default());
    let mut has_changed = false;
    for (entry, keepers) in entries(op).into_iter().zip(keepers(op)) {
        if keepers.positions.is_empty() || rewriter.value(entry.1).constant() != Some(Attr::bool(true)) {
            left.push(entry);
            continue;
        }
        for position in keepers.positions {
            has_changed |= !rewriter.value(flags[position]).is_unused();
            rewriter.replace_uses(flags[position], entry.1);
            certain.insert(position);
        }
    }
    let shortened = (certain.len() == flags.len()).then(|| set_entries(rewriter, id, left)).flatten();
    shortened.or_else(|| has_changed.then(|| rewriter.modify(id, |_| ())))
}
