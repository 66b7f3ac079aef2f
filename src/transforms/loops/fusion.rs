//! `scf-parallel-loop-fusion`: joins neighbouring `scf.parallel` loops that have the same bounds.
//!
//! Loops are joined where MLIR's test of `memref.load` and `memref.store` passes, which decides the text, and the
//! dependence analysis agrees, which sees every access.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialects::scf::loops::{dimensions, is_consistent, parallel};
use crate::dialects::scf::{block_of, terminator_of};
use crate::ir::{Block, Ir, Op, OpId, Place, Region, Type, Value, ValueId};
use crate::rewrite::Rewriter;
use crate::spec::field;
use crate::spec::ops::{memref, scf};
use crate::spec::prelude::*;
use crate::transforms::dependence::buffers::{AccessIndex, Aliasing};
use crate::transforms::dependence::{Dependences, Reference};

pub fn run(ir: &mut Ir, root: OpId) {
    let blocks = ir.op(root).postorder().flat_map(Op::regions).flat_map(Region::blocks);
    for loops in blocks.flat_map(runs_in).filter(|loops| loops.len() > 1).collect::<Vec<_>>() {
        fuse(ir, &loops);
    }
}

fn is_candidate(op: Op) -> bool {
    op.is(scf::PARALLEL) && is_consistent(op) && !op.preorder().skip(1).any(|inner| inner.is(scf::PARALLEL))
}

/// The loops of a block, in runs that can each become one.
fn runs_in(block: Block) -> Vec<Vec<OpId>> {
    let (mut runs, mut open) = (Vec::<Vec<OpId>>::new(), None::<Run>);
    if block.ops().filter(|op| op.is(scf::PARALLEL)).nth(1).is_none() {
        return runs;
    }
    for op in block.ops() {
        if !is_candidate(op) {
            open = open.filter(|run| op.region_ids().is_empty() && op.is_effect_free() && !run.is_used_in(op));
            continue;
        }
        let (references, subscripts) = (Reference::all_in(op, Aliasing::of(op.ir)), Subscripts::of(op));
        open.take_if(|run| !run.admits(op, &references, &subscripts));
        runs.extend(open.is_none().then(Vec::new));
        open.get_or_insert_with(|| Run::new(op)).add(op, references, &subscripts);
        runs.last_mut().into_iter().for_each(|loops| loops.push(op.id));
    }
    runs
}

struct Run<'a> {
    first: Op<'a>,
    members: FxHashSet<OpId>,
    subscripts: Subscripts<'a>,
    dependences: Dependences,
}

impl<'a> Run<'a> {
    fn new(first: Op<'a>) -> Run<'a> {
        let dependences = Dependences::new(Aliasing::of(first.ir));
        Run { first, members: FxHashSet::default(), subscripts: Subscripts::new(), dependences }
    }

    fn is_used_in(&self, op: Op) -> bool {
        op.preorder().flat_map(Op::operands).filter_map(Value::defining_op).any(|op| self.members.contains(&op.id))
    }

    fn admits(&mut self, op: Op<'a>, references: &[Reference], subscripts: &Subscripts<'a>) -> bool {
        let bounds =
            |op: Op<'a>| [field::lowerBound, field::upperBound, field::step].map(|group| op.group(group).ids());
        // Such a pair has equal subscripts. Were they equal in two iterations too, the stores would already race.
        let reads_own_store = |earlier: &Reference, later: &Reference| {
            (earlier.kind, later.kind, earlier.memref) == (memref::STORE, memref::LOAD, later.memref)
                && earlier.is_unconditional
        };
        bounds(op) == bounds(self.first)
            && !self.is_used_in(op)
            && self.subscripts.agree_with(op.ir, subscripts)
            && !references.iter().any(|later| self.dependences.crosses(op, later, |it| reads_own_store(it, later)))
    }

    fn add(&mut self, op: Op<'a>, references: Vec<Reference>, subscripts: &Subscripts<'a>) {
        self.members.insert(op.id);
        references.into_iter().for_each(|reference| _ = self.dependences.add(op, reference));
        self.subscripts.loads_own_view |= subscripts.loads_own_view;
        for (&(memref, writes), &access) in &subscripts.by_memref {
            self.subscripts.add(op.ir.value(memref), writes, access);
        }
    }
}

/// Where some loops load and store.
struct Subscripts<'a> {
    /// For the loads or the stores of a memref, one of them if all have the same indices.
    by_memref: FxHashMap<(ValueId, bool), Option<Op<'a>>>,
    memrefs: AccessIndex<(ValueId, bool)>,
    /// A load's memref is defined in the load's own block.
    loads_own_view: bool,
}

/// A value, or else which counter it is of the loop around an access.
fn identity(value: Value, access: Op) -> Result<ValueId, usize> {
    let around = || access.enclosing(scf::PARALLEL)?.body();
    if value.argument_of().is_some_and(|block| Some(block) == around()) { Err(value.position()) } else { Ok(value.id) }
}

impl<'a> Subscripts<'a> {
    fn new() -> Self {
        Subscripts {
            by_memref: FxHashMap::default(),
            memrefs: AccessIndex::new(Aliasing::Possible),
            loads_own_view: false,
        }
    }

    fn of(nest: Op<'a>) -> Self {
        let mut all = Subscripts::new();
        for op in nest.preorder().filter(|op| matches!(op.kind(), memref::LOAD | memref::STORE)) {
            let (memref, writes) = (op.operand_named(field::memref), op.is(memref::STORE));
            all.loads_own_view |= !writes && memref.defining_op().is_some_and(|view| view.block() == op.block());
            all.add(memref, writes, Some(op));
        }
        all
    }

    fn add(&mut self, memref: Value, writes: bool, access: Option<Op<'a>>) {
        if let Some(known) = self.by_memref.get_mut(&(memref.id, writes)) {
            *known = known.filter(|&known| access.is_some_and(|access| have_same_indices(known, access, !writes)));
        } else {
            self.by_memref.insert((memref.id, writes), access);
            self.memrefs.add(Some(memref), writes, (memref.id, writes));
        }
    }

    /// Whether each side loads what the other stores only through the same memref, and at the same indices.
    fn agree_with(&self, ir: &Ir, other: &Subscripts) -> bool {
        let agrees = |(&(memref, writes), &access): (&(ValueId, bool), &Option<Op>)| {
            self.memrefs.conflicts(Some(ir.value(memref)), writes).filter(|own| own.1 != writes).all(|own| {
                own.0 == memref && self.by_memref[own].zip(access).is_some_and(|(a, b)| have_same_indices(a, b, true))
            })
        };
        !self.loads_own_view && !other.loads_own_view && other.by_memref.iter().all(agrees)
    }
}

/// With `may_recompute`, equal ops on the same values count as the same index.
fn have_same_indices(first: Op, second: Op, may_recompute: bool) -> bool {
    let is_same = |(a, b): (Value, Value)| identity(a, first) == identity(b, second);
    let is_recomputed = |(a, b): (Value, Value)| {
        a.defining_op().zip(b.defining_op()).is_some_and(|(x, y)| {
            (x.kind(), x.properties(), x.discardable_attrs()) == (y.kind(), y.properties(), y.discardable_attrs())
                && (a.position(), x.operands().len()) == (b.position(), y.operands().len())
                && x.region_ids().is_empty()
                && x.is_effect_free()
                && x.operands().zip(y.operands()).all(is_same)
        })
    };
    let mut pairs = first.group(field::indices).zip(second.group(field::indices));
    pairs.all(|pair| is_same(pair) || (may_recompute && is_recomputed(pair)))
}

/// The new loop stands where the last one did.
fn fuse(ir: &mut Ir, loops: &[OpId]) {
    let Some(&last) = loops.last() else { return };
    let rewriter = &mut Rewriter::new(ir, last);
    let inits: Vec<_> = loops.iter().flat_map(|&id| scf::Parallel(rewriter.op(id)).init_vals().id_list()).collect();
    let dimensions = dimensions(rewriter.op(last));
    let state = parallel(rewriter, &dimensions, &inits);
    let fused = rewriter.create(state);
    let body = rewriter.create_block(rewriter.op(fused).region(0).id, None, &vec![Type::INDEX; dimensions.len()]);
    let (counters, results) = (rewriter.ir.block(body).arguments().id_list(), rewriter.op(fused).results().id_list());
    let (mut reduce, mut reduced) = (rewriter.build(scf::REDUCE), Vec::new());
    for &id in loops {
        let (end, done) = (terminator_of(rewriter.op(id), 0).id, reduced.len());
        rewriter.inline_block(block_of(rewriter.op(id), 0).id, Place::End(body), &counters);
        reduced.extend(rewriter.op(end).operands().ids());
        for old in rewriter.op(end).region_ids().to_vec() {
            let new = rewriter.ir.new_region();
            rewriter.inline_region(old, new, None);
            reduce.regions.push(new);
        }
        rewriter.erase(end);
        rewriter.replace(id, &results[done..reduced.len()]);
    }
    rewriter.create(reduce.group(&reduced));
}
