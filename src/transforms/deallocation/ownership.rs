//! `ownership-based-buffer-deallocation`.
//!
//! A function owns none of its arguments, and its caller owns all of its results. A region owns nothing that it
//! captures or is first given. A block hands what it owns on to its successors, or to the op around it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::{self, frees, is_call, is_manual};
use super::liveness::live_buffers;
use super::manual::Manual;
use crate::dataflow::CallGraph;
use crate::dialects::arith::build::BuildArith;
use crate::dialects::common::function::{set_types, types_of};
use crate::dialects::common::strided::is_strided;
use crate::dialects::memref::slice::Slice;
use crate::dialects::scf::control::if_else;
use crate::ir::{Attr, BlockId, Ir, Op, OpId, Place, RegionId, Result, Type, ValueId, Values};
use crate::rewrite::{ConstantValue, Rewriter};
use crate::spec::ops::{arith, bufferization, cf, func, memref, scf};
use crate::spec::prelude::*;
use crate::spec::{Field, field};
use crate::transforms::dependence::allocations::is_on_heap;
use crate::transforms::dependence::buffers::{is_buffer, is_fresh, sources};

/// The `i1` that says whether a buffer is owned; `None` where it would take a test of addresses to know.
type Ownership = Option<ValueId>;

/// What the block in work has to free, and what it only borrows.
struct Scope<'l> {
    block: BlockId,
    owned: Vec<(ValueId, ValueId)>,
    captured: FxHashMap<ValueId, ValueId>,
    live_in: &'l FxHashMap<BlockId, Vec<ValueId>>,
}

struct Pass<'a> {
    rewriter: Rewriter<'a>,
    /// As it is in the block that defines the buffer, and so in those after it.
    ownership: FxHashMap<ValueId, Ownership>,
    /// What stands for the results of the ops that got more.
    renamed: FxHashMap<ValueId, ValueId>,
    /// The functions that return a flag for each buffer, and their calls.
    flagged: FxHashSet<OpId>,
    manual: Manual,
}

pub fn run(ir: &mut Ir, root: OpId, is_dynamic: bool) -> Result {
    let functions = ir.op(root).postorder().filter(|op| op.is(func::FUNC) && op.body().is_some());
    let functions: Vec<_> = functions.map(|op| limits::check(op).map(|()| op.id)).collect::<Result<_>>()?;
    let flagged = if is_dynamic { private_functions_and_calls(ir.op(root)) } else { FxHashSet::default() };
    free_in(ir, root, &functions, flagged, Manual::default());
    Ok(())
}

/// Frees all but the program's own memrefs, in functions that have been checked.
pub(super) fn run_beside(ir: &mut Ir, root: OpId, functions: &[OpId], manual: Manual) {
    free_in(ir, root, functions, FxHashSet::default(), manual);
}

fn free_in(ir: &mut Ir, root: OpId, functions: &[OpId], flagged: FxHashSet<OpId>, manual: Manual) {
    let (ownership, renamed) = Default::default();
    let mut pass = Pass { rewriter: Rewriter::new(ir, root), ownership, renamed, flagged, manual };
    for &function in functions {
        pass.region(pass.rewriter.op(function).region_ids()[0]);
        if pass.flagged.contains(&function) {
            add_flag_results(pass.rewriter.ir, function);
        }
    }
}

/// A signature can change only if all its uses are calls that this pass sees.
fn private_functions_and_calls(root: Op) -> FxHashSet<OpId> {
    let graph = CallGraph::new(root);
    let is_seen = |call: Op| call.is(func::CALL) && call.enclosing(func::FUNC).is_some();
    let is_free = |&op: &Op| op.is(func::FUNC) && graph.has_only_known_callers(op) && graph.callers(op).all(is_seen);
    let functions = root.preorder().filter(is_free);
    functions.flat_map(|function| graph.callers(function).chain([function])).map(|op| op.id).collect()
}

fn add_flag_results(ir: &mut Ir, function: OpId) {
    let [inputs, mut results] = types_of(ir.op(function));
    let count = results.iter().filter(|ty| ty.is_memref() || ty.is_unranked_memref()).count();
    results.resize(results.len() + count, Type::I1);
    set_types(ir, function, &inputs, &results);
    pad_result_attrs(ir, function, results.len());
}

fn pad_result_attrs(ir: &mut Ir, op: OpId, count: usize) {
    let mut attrs = ir.op(op).array(field::res_attrs).to_vec();
    if !attrs.is_empty() {
        attrs.resize(count, Attr::dictionary(&[]));
        ir.set_attr(op, field::res_attrs, Attr::array(&attrs));
    }
}

fn buffers_in(values: Values) -> Vec<ValueId> {
    values.filter(is_buffer).map(|value| value.id).collect()
}

/// Regions and the ops in their blocks.
impl Pass<'_> {
    fn truth(&mut self, value: bool) -> ValueId {
        self.rewriter.arith_constant(Attr::bool(value))
    }

    fn truth_at_start(&mut self, block: BlockId, value: bool) -> ValueId {
        self.rewriter.at(Place::Start(block), |rewriter| rewriter.arith_constant(Attr::bool(value)))
    }

    fn current(&self, buffer: ValueId) -> ValueId {
        self.renamed.get(&buffer).copied().unwrap_or(buffer)
    }

    fn ownership_in(&self, scope: &Scope, buffer: ValueId) -> Ownership {
        scope.captured.get(&buffer).copied().or_else(|| *self.ownership.get(&buffer)?)
    }

    fn own(&mut self, scope: &mut Scope, buffer: ValueId, flag: ValueId) {
        self.ownership.insert(buffer, Some(flag));
        scope.owned.push((buffer, flag));
    }

    fn region(&mut self, region: RegionId) {
        if self.rewriter.ir.region(region).is_empty() {
            return;
        }
        let live = live_buffers(self.rewriter.ir.region(region));
        let order: Vec<_> = live.iter().map(|&(block, _)| block).collect();
        let live_in: FxHashMap<_, _> = live.into_iter().collect();
        // Their branches would lack the flags.
        let unreachable = self.rewriter.ir.region(region).blocks().filter(|block| !live_in.contains_key(&block.id));
        for block in unreachable.map(|block| block.id).collect::<Vec<_>>() {
            self.rewriter.erase_block(block);
        }
        for block in order {
            let ops: Vec<_> = self.rewriter.ir.block(block).ops().map(|op| op.id).collect();
            let holders = ops.iter().map(|&op| self.rewriter.op(op)).filter(|op| !op.is(func::FUNC));
            holders
                .flat_map(|op| op.region_ids().to_vec())
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| self.region(it));
            let mut scope = Scope { block, owned: Vec::new(), captured: FxHashMap::default(), live_in: &live_in };
            self.enter(&mut scope, region);
            ops.into_iter().for_each(|op| self.visit(&mut scope, op));
        }
    }

    fn enter(&mut self, scope: &mut Scope, region: RegionId) {
        self.rewriter.set_place(Place::Start(scope.block));
        for &buffer in &scope.live_in[&scope.block] {
            let buffer = self.current(buffer);
            self.rewriter.loc = self.rewriter.value(buffer).loc();
            if self.rewriter.value(buffer).region().is_some_and(|home| home.id == region) {
                scope.owned.extend(self.ownership_in(scope, buffer).map(|flag| (buffer, flag)));
            } else {
                scope.captured.insert(buffer, self.truth(false));
            }
        }
        let block = self.rewriter.ir.block(scope.block);
        let is_sent_flags = !block.is_entry() || block.parent_op().is_some_and(|op| op.branches_to_regions());
        for argument in buffers_in(block.arguments()) {
            let loc = self.rewriter.value(argument).loc();
            self.rewriter.loc = loc;
            let flag = if is_sent_flags {
                self.rewriter.ir.add_argument(scope.block, Type::I1, loc)
            } else {
                self.truth(false)
            };
            self.own(scope, argument, flag);
        }
    }

    fn visit(&mut self, scope: &mut Scope, id: OpId) {
        self.rewriter.go_to(id);
        let op = self.rewriter.op(id);
        let (results, is_last) = (buffers_in(op.results()), op.block().and_then(|it| it.terminator()) == Some(op));
        if frees(op) && is_manual(op) {
            buffers_in(op.operands()).into_iter().for_each(|buffer| self.assert_unowned(scope, buffer));
        }
        let op = self.rewriter.op(id);
        if op.is(cf::COND_BR) {
            self.fork(scope, id);
        } else if !op.successor_ids().is_empty() {
            let entries = self.entries(scope);
            self.hand_over(scope, id, 0, &entries)
                .into_iter()
                .for_each(|(buffer, flag)| self.update(scope, buffer, flag));
        } else if is_last {
            self.leave(scope, id);
        } else if op.branches_to_regions() || matches!(op.kind(), scf::PARALLEL | scf::FORALL) {
            self.enter_regions(scope, id);
        } else if self.flagged.contains(&id) && is_call(op) {
            self.receive_flags(scope, id);
        } else if is_call(op) {
            let flag = self.truth(true);
            for buffer in results {
                let flag = if self.manual.has(buffer) { self.truth(false) } else { flag };
                self.own(scope, buffer, flag);
            }
        } else {
            results.into_iter().for_each(|buffer| self.define(scope, id, buffer));
        }
    }

    fn assert_unowned(&mut self, scope: &Scope, buffer: ValueId) {
        if let Some(flag) = self.ownership_in(scope, buffer) {
            let all_set = self.truth(true);
            let unowned = self.rewriter.apply(arith::XORI, &[flag, all_set]);
            let message = Attr::string("expected that the block does not have ownership");
            self.rewriter.create(self.rewriter.build(cf::ASSERT).operand(unowned).attr(field::msg, message));
        }
    }

    fn define(&mut self, scope: &mut Scope, id: OpId, buffer: ValueId) {
        let (op, value) = (self.rewriter.op(id), self.rewriter.value(buffer));
        if is_fresh(value) {
            let is_owned = is_on_heap(op) && !is_manual(op) && !self.manual.has(buffer);
            let flag = self.truth_at_start(scope.block, is_owned);
            self.ownership.insert(buffer, Some(flag));
            scope.owned.extend(is_owned.then_some((buffer, flag)));
            return;
        }
        let constant = |flag: ValueId| self.rewriter.value(flag).constant();
        let agreed = |first: Ownership, second: Ownership| {
            first
                .zip(second)
                .filter(|&(a, b)| a == b || constant(a).is_some_and(|it| Some(it) == constant(b)))
                .map(|it| it.0)
        };
        let operands = op.viewed().map_or_else(|| buffers_in(op.operands()), |source| vec![source.id]);
        let ownership = match operands.iter().filter_map(|operand| self.ownership.get(operand).copied()).reduce(agreed)
        {
            // A buffer that is loaded is not owned with the one that held it.
            Some(ownership) => ownership.filter(|_| sources(value).is_some()),
            None => Some(self.truth(false)),
        };
        self.ownership.insert(buffer, ownership);
    }

    fn enter_regions(&mut self, scope: &mut Scope, id: OpId) {
        let unowned = self.truth_at_start(scope.block, false);
        let op = self.rewriter.op(id);
        let given = op.flows().into_iter().find(|flow| flow.sender == op);
        if let Some((flow, last)) = given.zip(op.def().operands.len().checked_sub(1)) {
            let (flags, end) = (vec![unowned; buffers_in(flow.from).len()], op.operands().len());
            self.rewriter.ir.splice_group(id, Field::Operands(last), end..end, &flags);
        }
        self.receive_flags(scope, id);
    }

    /// Gives the op a flag for each buffer among its results.
    fn receive_flags(&mut self, scope: &mut Scope, id: OpId) {
        let op = self.rewriter.op(id);
        let (old, buffers) = (op.results().id_list(), buffers_in(op.results()));
        if buffers.is_empty() {
            return;
        }
        let state = self.rewriter.ir.state_of(id).results(buffers.iter().map(|_| Type::I1));
        let new = self.rewriter.create_with_regions(state, id);
        let results = self.rewriter.op(new).results().id_list();
        if is_call(self.rewriter.op(new)) {
            pad_result_attrs(self.rewriter.ir, new, results.len());
        }
        for (buffer, &flag) in buffers.into_iter().zip(&results[old.len()..]) {
            let renamed = results[self.rewriter.value(buffer).position()];
            self.renamed.insert(buffer, renamed);
            self.own(scope, renamed, flag);
        }
        self.rewriter.replace(id, &results[..old.len()]);
    }
}

/// The base buffers to free, and their conditions.
type Entries = (Vec<ValueId>, Vec<ValueId>);

/// The ends of blocks.
impl Pass<'_> {
    fn entries(&mut self, scope: &Scope) -> Entries {
        scope.owned.iter().map(|&(buffer, flag)| (self.base_buffer(buffer), flag)).unzip()
    }

    /// Only what an allocation gave may be freed, and not a view of it. No view has a layout without strides.
    fn base_buffer(&mut self, mut buffer: ValueId) -> ValueId {
        let (ty, rewriter) = (self.rewriter.ty(buffer), &mut self.rewriter);
        if ty.is_unranked_memref() {
            let scalar = Type::memref(&[], ty.element_or_self(), Some(Attr::strided(0, &[])), ty.memory_space());
            let start = Slice { offsets: vec![0.into()], sizes: Vec::new(), strides: Vec::new() };
            buffer =
                rewriter.emit(start.add_to(rewriter.build(memref::REINTERPRET_CAST).operand(buffer)).result(scalar));
        }
        if is_strided(rewriter.ty(buffer)) {
            rewriter.apply(memref::EXTRACT_STRIDED_METADATA, &[buffer])
        } else {
            buffer
        }
    }

    /// Gives the flags of the retained buffers.
    fn free(&mut self, (buffers, conditions): &Entries, retained: &[ValueId]) -> Vec<ValueId> {
        let state = bufferization::Dealloc::build(self.rewriter.loc, buffers, conditions, retained);
        let op = self.rewriter.create(state.results(retained.iter().map(|_| Type::I1)));
        self.rewriter.op(op).results().ids().to_vec()
    }

    fn update(&mut self, scope: &Scope, buffer: ValueId, flag: ValueId) {
        if self.rewriter.value(buffer).block().is_some_and(|block| block.id == scope.block) {
            self.ownership.insert(buffer, Some(flag));
        }
    }

    /// Frees what a successor does not need, and gives the other buffers with their flags.
    fn hand_over(&mut self, scope: &Scope, branch: OpId, way: usize, entries: &Entries) -> Vec<(ValueId, ValueId)> {
        let op = self.rewriter.op(branch);
        let (passed, mut retained) = (op.successor_operands(way).id_list(), buffers_in(op.successor_operands(way)));
        let count = retained.len();
        retained.extend(scope.live_in[&op.successor_ids()[way]].iter().map(|&buffer| self.current(buffer)));
        let flags = self.free(entries, &retained);
        let retained: Vec<_> = retained.into_iter().zip(flags).collect();
        // Of the equal flags of a repeated buffer, MLIR passes the last on a fork.
        let latest: FxHashMap<_, _> =
            retained.iter().copied().filter(|_| self.rewriter.op(branch).is(cf::COND_BR)).collect();
        let flags = retained[..count].iter().map(|(buffer, flag)| *latest.get(buffer).unwrap_or(flag));
        self.rewriter.ir.set_successor_operands(branch, way, &passed.into_iter().chain(flags).collect::<Vec<_>>());
        retained
    }

    /// Each way gets a `dealloc` of its own, whose conditions hold only if that way is taken.
    fn fork(&mut self, scope: &Scope, branch: OpId) {
        let (condition, (buffers, flags)) = (self.rewriter.op(branch).operand(0).id, self.entries(scope));
        let [first, second] = [0, 1].map(|way| {
            let only_on_way = |&flag: &ValueId| {
                let all_set = (way == 1).then(|| self.truth(true));
                let taken =
                    all_set.map_or(condition, |all_set| self.rewriter.apply(arith::XORI, &[all_set, condition]));
                self.rewriter.apply(arith::ANDI, &[flag, taken])
            };
            let entries = (buffers.clone(), flags.iter().map(only_on_way).collect());
            self.hand_over(scope, branch, way, &entries)
        });
        first.iter().for_each(|&(buffer, flag)| self.update(scope, buffer, flag));
        let (on_first, on_second): (FxHashMap<_, _>, FxHashMap<_, _>) =
            (first.into_iter().collect(), second.iter().copied().collect());
        let mut seen = FxHashSet::default();
        for (buffer, _) in second.into_iter().filter(|&(buffer, _)| seen.insert(buffer)) {
            let flag = on_second[&buffer];
            let either =
                on_first.get(&buffer).map(|&other| self.rewriter.apply(arith::SELECT, &[condition, other, flag]));
            self.update(scope, buffer, either.unwrap_or(flag));
        }
    }

    fn leave(&mut self, scope: &mut Scope, id: OpId) {
        let op = self.rewriter.op(id);
        let gives_flags = op.parent().is_some_and(|it| !it.is(func::FUNC) || self.flagged.contains(&it.id));
        let mut operands = op.operands().ids().to_vec();
        for position in if gives_flags { Vec::new() } else { self.manual.handed_over(op) } {
            operands[position] = self.owned_form(scope, operands[position]);
        }
        self.rewriter.go_to(id);
        let (entries, retained) = (self.entries(scope), buffers_in(self.rewriter.ir.values(&operands)));
        if !entries.0.is_empty() || !retained.is_empty() {
            let flags = self.free(&entries, &retained);
            operands.extend(flags.into_iter().filter(|_| gives_flags));
            self.rewriter.ir.set_operands(id, &operands);
        }
    }

    /// The buffer where it is owned, and a copy where it is not.
    fn owned_form(&mut self, scope: &mut Scope, buffer: ValueId) -> ValueId {
        let (value, ty) = (self.rewriter.value(buffer), self.rewriter.ty(buffer));
        let choice = value.defined_by(arith::SELECT).filter(|op| op.block().is_some_and(|it| it.id == scope.block));
        let flags = choice.and_then(|op| {
            Some([
                op.operand(0).id,
                self.ownership_in(scope, op.operand(1).id)?,
                self.ownership_in(scope, op.operand(2).id)?,
            ])
        });
        self.rewriter.loc = value.loc();
        let copy = |rewriter: &mut Rewriter| Some(rewriter.apply_as(bufferization::CLONE, &[buffer], ty));
        let flag = flags.map(|flags| self.rewriter.apply(arith::SELECT, &flags)).or(self.ownership_in(scope, buffer));
        let owned = match flag {
            Some(flag) if self.rewriter.value(flag).constant() == Some(Attr::bool(true)) => None,
            Some(_) => if_else(&mut self.rewriter, flag, Some(ty), |_| Some(buffer), copy),
            None => copy(&mut self.rewriter),
        };
        if let Some(owned) = owned {
            let flag = self.truth(true);
            self.own(scope, owned, flag);
        }
        owned.unwrap_or(buffer)
    }
}
