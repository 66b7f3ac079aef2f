//! Copies on the device of the host's buffers, within one block. A copy stays until the host needs what it holds, so
//! what one kernel makes for the next never travels.

use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialects::bufferization::buffers::contiguous;
use crate::dialects::bufferization::sizes::queried;
use crate::ir::{Mapping, Op, OpId, Value, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::Trait;
use crate::spec::ops::{gpu, memref};
use crate::spec::prelude::*;
use crate::transforms::dependence::buffers::{AccessIndex, Aliasing};

/// What a kernel does with a buffer. One that it does not read, it writes whole.
pub struct Need {
    pub memref: ValueId,
    pub reads: bool,
    pub writes: bool,
    pub is_on_host: bool,
}

struct Mirror {
    host: ValueId,
    device: ValueId,
    /// The host's buffer is out of date.
    is_newer: bool,
}

pub struct Mirrors {
    /// In the order of their making; `None` once given up.
    all: Vec<Option<Mirror>>,
    by_host: FxHashMap<ValueId, usize>,
    index: AccessIndex<usize>,
    /// The block's allocations that hold nothing yet.
    blank: FxHashSet<ValueId>,
}

/// What a value is a view of, where the view stays inside that and can be taken of a copy as well.
fn plainly_viewed(value: Value<'_>) -> Option<Value<'_>> {
    use memref::{CAST, COLLAPSE_SHAPE, EXPAND_SHAPE, SUBVIEW, TRANSPOSE};
    let view = value
        .defining_op()
        .filter(|op| matches!(op.kind(), CAST | COLLAPSE_SHAPE | EXPAND_SHAPE | SUBVIEW | TRANSPOSE));
    Some(view?.operand(0)).filter(|source| source.ty().is_memref())
}

fn views(value: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    successors(Some(value), |&value| plainly_viewed(value))
}

impl Mirrors {
    pub fn new() -> Mirrors {
        let index = AccessIndex::new(Aliasing::Possible);
        Mirrors { all: Vec::new(), by_host: FxHashMap::default(), index, blank: FxHashSet::default() }
    }

    /// The buffer that is copied for a view: the whole, unless that is a part of a loop's or has gaps.
    fn copied_for(rewriter: &Rewriter, view: ValueId) -> ValueId {
        let (view, block) = (rewriter.value(view), rewriter.ir.resolve_place(rewriter.place()).0);
        let whole = views(view).last().unwrap_or(view);
        let is_local = whole.argument_of().or_else(|| whole.defining_op()?.block()).is_some_and(|own| own.id == block);
        let is_part = views(view).any(|value| value.defined_by(memref::SUBVIEW).is_some());
        if whole.ty() == contiguous(whole.ty(), None) && (is_local || !is_part) { whole.id } else { view.id }
    }

    /// Whether the device holds the latest contents of a memref, or of one that it is a view of.
    pub fn is_newer(&self, memref: Value) -> bool {
        views(memref).filter_map(|view| self.all[*self.by_host.get(&view.id)?].as_ref()).any(|mirror| mirror.is_newer)
    }

    /// Calls `launch` with the device's memref for each of the host's.
    pub fn lend(&mut self, rewriter: &mut Rewriter, needs: &[Need], launch: impl FnOnce(&mut Rewriter, Mapping)) {
        // Whole copies of two results that share a buffer would overwrite each other on their way back.
        let results: Vec<_> = needs.iter().filter(|need| need.writes).map(|need| need.memref).collect();
        let copied = |need: &Need| match need.is_on_host && (results.len() == 1 || !results.contains(&need.memref)) {
            true => Mirrors::copied_for(rewriter, need.memref),
            false => need.memref,
        };
        let hosts: Vec<_> = needs.iter().map(copied).collect();
        for (need, &host) in needs.iter().zip(&hosts) {
            self.give_up_rivals(rewriter, Some(host), need.writes, need.is_on_host.then_some(host));
        }
        let mut mapping = Mapping::default();
        // What is read comes first, since another need may name the same buffer.
        let mut lent: Vec<_> = needs.iter().zip(hosts).filter(|(need, _)| need.is_on_host).collect();
        lent.sort_by_key(|(need, _)| !need.reads);
        for &(need, host) in &lent {
            let mirror = self.mirror(rewriter, host, need.reads || host != need.memref);
            let steps: Vec<_> = views(rewriter.value(need.memref)).take_while(|view| view.id != host).collect();
            let steps: Vec<_> = steps.iter().rev().filter_map(|view| Some(view.defining_op()?.id)).collect();
            let mut own = Mapping::default();
            own.values.insert(host, mirror);
            steps.into_iter().for_each(|view| _ = rewriter.clone_op(view, &mut own));
            mapping.values.insert(need.memref, own.value(need.memref));
        }
        launch(rewriter, mapping);
        let written: Vec<_> = lent.iter().filter(|(need, _)| need.writes).map(|&(_, host)| host).collect();
        for &host in &written {
            let position = self.by_host[&host];
            if self.all[position].as_mut().is_some_and(|mirror| !std::mem::replace(&mut mirror.is_newer, true)) {
                self.index.add(Some(rewriter.value(host)), true, position);
            }
        }
        for need in needs.iter().filter(|need| need.writes) {
            self.blank.remove(&views(rewriter.value(need.memref)).last().map_or(need.memref, |whole| whole.id));
            if !need.is_on_host {
                self.give_up_rivals(rewriter, Some(need.memref), true, None);
            }
        }
        written.into_iter().for_each(|host| self.give_up_rivals(rewriter, Some(host), true, Some(host)));
    }

    fn mirror(&mut self, rewriter: &mut Rewriter, host: ValueId, needs_contents: bool) -> ValueId {
        if let Some(mirror) = self.by_host.get(&host).and_then(|&position| self.all[position].as_ref()) {
            return mirror.device;
        }
        let ty = contiguous(rewriter.ty(host), None);
        let sizes = queried(rewriter, host, ty);
        let device = rewriter.emit(rewriter.build(gpu::ALLOC).group(&[]).group(&sizes).group(&[]).result(ty));
        if needs_contents && !self.blank.contains(&host) {
            transfer(rewriter, host, device, true);
        }
        self.by_host.insert(host, self.all.len());
        self.index.add(Some(rewriter.value(host)), false, self.all.len());
        self.all.push(Some(Mirror { host, device, is_newer: false }));
        device
    }

    /// Gives up the copies that an access to a memref, or with `None` to any, would miss or outdate.
    fn give_up_rivals(&mut self, rewriter: &mut Rewriter, memref: Option<ValueId>, writes: bool, own: Option<ValueId>) {
        let rivals = self.index.conflicts(memref.map(|memref| rewriter.value(memref)), writes).copied();
        let is_rival = |&at: &usize| self.all[at].as_ref().is_some_and(|mirror| Some(mirror.host) != own);
        let mut rivals: Vec<_> = rivals.filter(is_rival).collect();
        rivals.sort_unstable();
        rivals.into_iter().for_each(|position| self.give_up(rewriter, position));
        if memref.is_none() && writes {
            self.index = AccessIndex::new(Aliasing::Possible);
        }
    }

    fn give_up(&mut self, rewriter: &mut Rewriter, position: usize) {
        let Some(mirror) = self.all[position].take() else { return };
        if mirror.is_newer {
            transfer(rewriter, mirror.host, mirror.device, false);
        }
        rewriter.create(rewriter.build(gpu::DEALLOC).group(&[]).operand(mirror.device));
    }

    /// Brings back what an op of the host needs.
    pub fn make_way(&mut self, rewriter: &mut Rewriter, id: OpId) {
        let op = rewriter.op(id);
        if op.has(Trait::Terminator) {
            return self.give_up_rivals(rewriter, None, true, None);
        }
        if op.is(memref::ALLOC) {
            self.blank.insert(op.result(0).id);
        }
        let is_view = |op: &Op| op.results().first().and_then(plainly_viewed).is_some();
        for operand in op.preorder().filter(|op| !is_view(op) && !op.is(memref::DIM)).flat_map(|op| op.operands()) {
            self.blank.remove(&views(operand).last().unwrap_or(operand).id);
        }
        let freed = op.is(memref::DEALLOC).then(|| self.by_host.get(&op.operand(0).id)).flatten();
        if let Some(mirror) = freed.and_then(|&position| self.all[position].as_mut()) {
            mirror.is_newer = false;
        }
        let accesses: Vec<_> = op.preorder().flat_map(|op| Aliasing::Possible.accesses(op)).collect();
        accesses.into_iter().for_each(|access| self.give_up_rivals(rewriter, access.memref, access.writes, None));
    }
}

/// The driver copies only dense buffers, so another is packed or unpacked on the host.
fn transfer(rewriter: &mut Rewriter, host: ValueId, device: ValueId, is_upload: bool) {
    let ty = rewriter.ty(device);
    let packed = (rewriter.ty(host) != ty).then(|| {
        let sizes = queried(rewriter, host, ty);
        rewriter.emit(rewriter.build(memref::ALLOC).group(&sizes).group(&[]).result(ty))
    });
    let mut stations: Vec<_> = [Some(host), packed, Some(device)].into_iter().flatten().collect();
    if !is_upload {
        stations.reverse();
    }
    for leg in stations.windows(2) {
        rewriter.create(match leg.contains(&device) {
            true => rewriter.build(gpu::MEMCPY).group(&[]).operands(&[leg[1], leg[0]]),
            false => rewriter.build(memref::COPY).operands(leg),
        });
    }
    packed.into_iter().for_each(|packed| _ = rewriter.create(rewriter.build(memref::DEALLOC).operand(packed)));
}
