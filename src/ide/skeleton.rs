//! The modules of a chunk and the ops that stand directly in them: all that a function's body can see from outside.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};

use super::parsed::Parsed;
use crate::ir::{Name, Span};
use crate::spec::prelude::*;
use crate::spec::{Trait, ops};

pub struct Member {
    pub span: Span,
    pub name: Option<Name>,
    /// Of a function or a builtin module, which can be passed over.
    pub body: Option<Span>,
    pub is_module: bool,
    pub is_in_gpu_module: bool,
    pub has_results: bool,
    pub parent: Option<usize>,
    /// Where the innermost builtin module around it starts.
    pub scope: Option<u32>,
    /// Of all but its regions' contents, and the same of the modules around it.
    pub digest: u64,
}

pub fn encloses(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// From the last to the first, and each module before what it holds. The sorted bodies in `closed` are not entered.
pub fn members(parsed: &Parsed, closed: &[Span]) -> Vec<Member> {
    let (regions, mut members) = (&parsed.outline.regions[1..], Vec::<Member>::new());
    // The open members, and whether each is one to enter.
    let mut around = Vec::<(usize, bool)>::new();
    for text in parsed.outline.ops.iter().rev() {
        while around.pop_if(|(index, _)| !encloses(members[*index].span, text.span)).is_some() {}
        let parent = match around.last() {
            Some((_, false)) => continue,
            last => last.map(|&(index, _)| index),
        };
        let (op, outer) = (parsed.ir.op(text.id), parent.map(|index| &members[index]));
        let is_module = op.is(ops::builtin::MODULE);
        let body = (is_module || op.has(Trait::Function))
            .then(|| regions.get(regions.partition_point(|region| region.span.start < text.span.start)))
            .flatten()
            .map(|region| region.span)
            .filter(|&body| encloses(text.span, body));
        let mut hasher = DefaultHasher::new();
        let results = &parsed.text()[text.span.start as usize..text.name.start as usize];
        (outer.map(|outer| outer.digest), op.kind(), op.properties(), op.discardable_attrs()).hash(&mut hasher);
        (results, op.body().is_some()).hash(&mut hasher);
        let is_closed = body.is_some_and(|body| closed.binary_search_by_key(&body.start, |span| span.start).is_ok());
        around.push((members.len(), op.has(Trait::SymbolTable) && !is_closed));
        members.push(Member {
            span: text.span,
            name: op.symbol_name(),
            body,
            is_module,
            is_in_gpu_module: op.parent().is_some_and(|parent| parent.is(ops::gpu::MODULE)),
            has_results: !results.is_empty(),
            parent,
            scope: outer.and_then(|outer| if outer.is_module { Some(outer.span.start) } else { outer.scope }),
            digest: hasher.finish(),
        });
    }
    members
}

/// The symbols that have come, gone or changed. `None` if a value has, since any body may have a namesake of that.
pub fn changed_symbols(before: &[Member], after: &[Member]) -> Option<FxHashSet<Name>> {
    let mut surplus = FxHashMap::<u64, isize>::default();
    for (members, step) in [(before, 1), (after, -1)] {
        members.iter().for_each(|member| *surplus.entry(member.digest).or_default() += step);
    }
    let changed = before.iter().chain(after).filter(|member| surplus[&member.digest] != 0);
    changed.clone().all(|member| !member.has_results).then(|| changed.filter_map(|member| member.name).collect())
}
