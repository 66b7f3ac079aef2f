//! `remove-dead-values`: erases what no effect and no result of a public function depends on, arguments and results of
//! private functions included.

use rustc_hash::FxHashSet;

use super::canonicalize;
use crate::dataflow::CallGraph;
use crate::dataflow::links::Links;
use crate::dataflow::liveness::live_values;
use crate::dialects::common::function::{set_types, types_of};
use crate::ir::{Attr, BlockId, Ir, Op, OpId, OpState, Place, Result, Value, ValueId};
use crate::rewrite::{BranchEdits, Greedy, has_known_branches};
use crate::spec::ops::{gpu, scf, ub};
use crate::spec::prelude::*;
use crate::spec::{FieldName, OpDef, Trait, field};

/// A function, with whether each argument and each result stays, and its calls.
struct Signature(OpId, Vec<bool>, Vec<bool>, Vec<OpId>);

#[derive(Default)]
struct Plan {
    ops: Vec<OpId>,
    /// Operands that only become dead values.
    poisoned: Vec<(OpId, usize)>,
    arguments: Vec<(BlockId, Vec<usize>)>,
    signatures: Vec<Signature>,
}

fn plan(root: Op) -> Plan {
    let (calls, mut plan) = (CallGraph::new(root), Plan::default());
    let links = Links::new(root, &calls);
    let live = live_values(root, &calls, &links);
    let is_live = |value: Value| live.contains(&value.id);
    let is_passed_on = |op: Op, position| links.targets(op, position).is_some();
    for op in root.postorder().filter(|&op| op != root) {
        let lacks_operand = op.operands().enumerate().any(|(at, it)| !is_passed_on(op, at) && !is_live(it));
        let is_useless = || op.is_effect_free() && op.would_be_dead() && !op.results().any(is_live);
        if op.has(Trait::Function) {
            if calls.has_only_known_callers(op) && !op.is(gpu::FUNC) {
                let results = (0..types_of(op)[1].len()).map(|at| calls.callers(op).any(|it| is_live(it.result(at))));
                let (arguments, callers) = (op.region(0).arguments().map(is_live), calls.callers(op).map(|it| it.id));
                plan.signatures.push(Signature(op.id, arguments.collect(), results.collect(), callers.collect()));
            }
        } else if op.has(Trait::Terminator) {
            plan.ops.extend((lacks_operand && !op.successor_ids().is_empty()).then_some(op.id));
        } else if op.branches_to_regions() && !is_useless() {
            let mut seen = FxHashSet::default();
            for flow in op.flows() {
                let is_dead =
                    |at: usize| !links.targets(flow.sender, at).into_iter().flatten().any(|it| live.contains(it));
                let dead = (flow.first_operand..)
                    .take(flow.from.len())
                    .filter(|&at| is_dead(at) || !is_live(flow.sender.operand(at)));
                plan.poisoned.extend(dead.map(|at| (flow.sender.id, at)).filter(|&it| seen.insert(it)));
            }
        } else if op.as_call().is_none() && (lacks_operand && !is_repeated(op.def()) || is_useless()) {
            plan.ops.push(op.id);
        }
        for block in op.regions().flat_map(|it| it.blocks()).filter(|&it| has_known_branches(it)) {
            let is_dead = |it: &Value| !is_live(*it) && it.origins().is_some_and(|all| !all.into_iter().all(is_live));
            plan.arguments.push((block.id, block.arguments().filter(is_dead).map(Value::position).collect()));
        }
    }
    plan
}

/// Whether control passes through the op's regions in ways that its canonicalization knows.
fn is_repeated(def: &OpDef) -> bool {
    matches!(def.kind, scf::PARALLEL | scf::FORALL)
}

fn kept<T>(all: impl IntoIterator<Item = T>, stays: &[bool]) -> Vec<T> {
    all.into_iter().zip(stays).filter(|(_, stays)| **stays).map(|(item, _)| item).collect()
}

struct Eraser<'i> {
    ir: &'i mut Ir,
    /// Those that are gone if nothing uses them in the end.
    poisons: Vec<OpId>,
}

impl Eraser<'_> {
    fn poison(&mut self, value: ValueId, place: Place) -> ValueId {
        let poison =
            self.ir.create(OpState::new(ub::POISON, self.ir.value(value).loc()).result(self.ir.type_of(value)));
        self.ir.insert(poison, place);
        self.poisons.push(poison);
        self.ir.op(poison).result(0).id
    }

    fn forget(&mut self, value: ValueId, place: Place) {
        if !self.ir.value(value).is_unused() {
            let poison = self.poison(value, place);
            self.ir.replace_all_uses(value, poison);
        }
    }

    fn thin_attrs(&mut self, op: OpId, name: FieldName, stays: &[bool]) {
        let entries = kept(self.ir.op(op).array(name).iter().copied(), stays);
        let has_any = entries.iter().any(|entry| entry.as_dictionary().is_some_and(|it| !it.is_empty()));
        self.ir.set_attr(op, name, has_any.then(|| Attr::array(&entries)));
    }

    fn shrink(&mut self, Signature(function, arguments, results, calls): Signature) {
        let Some(entry) = self.ir.op(function).body().map(|entry| entry.id) else { return };
        for position in (0..arguments.len()).rev().filter(|&position| !arguments[position]) {
            self.forget(self.ir.block(entry).argument(position).id, Place::Start(entry));
            self.ir.erase_argument(entry, position);
        }
        let returns = self.ir.op(function).children().filter(|op| op.has(Trait::ReturnLike));
        for (op, values) in returns.map(|op| (op.id, kept(op.operands().id_list(), &results))).collect::<Vec<_>>() {
            self.ir.set_operands(op, &values);
        }
        let [inputs, outputs] = types_of(self.ir.op(function));
        let (inputs, outputs) = (kept(inputs, &arguments), kept(outputs, &results));
        set_types(self.ir, function, &inputs, &outputs);
        for &op in calls.iter().chain([&function]) {
            self.thin_attrs(op, field::arg_attrs, &arguments);
            self.thin_attrs(op, field::res_attrs, &results);
        }
        for call in calls {
            let passed = self.ir.op(call).as_call().map(|it| kept(it.arguments.id_list(), &arguments));
            self.ir.set_call_arguments(call, &passed.unwrap_or_default());
            if results.contains(&false) {
                let new =
                    self.ir.create_verbatim(&OpState { result_types: outputs[..].into(), ..self.ir.state_of(call) });
                self.ir.insert(new, Place::Before(call));
                let stayed = kept(self.ir.op(call).results().id_list(), &results);
                stayed
                    .into_iter()
                    .zip(self.ir.op(new).results().id_list())
                    .for_each(|(old, new)| self.ir.replace_all_uses(old, new));
                self.erase(call);
            }
        }
    }

    fn erase(&mut self, op: OpId) {
        if self.ir.op(op).has(Trait::Terminator) {
            let end = self.ir.create(OpState::new(ub::UNREACHABLE, self.ir.op(op).loc()));
            self.ir.insert(end, Place::Before(op));
        }
        self.ir.op(op).results().id_list().into_iter().for_each(|result| self.forget(result, Place::Before(op)));
        self.ir.erase(op);
    }
}

pub fn run(ir: &mut Ir, root: OpId, canonicalizes: bool) -> Result {
    let (plan, mut eraser) = (plan(ir.op(root)), Eraser { ir, poisons: Vec::new() });
    let mut edits = BranchEdits::default();
    for (block, positions) in plan.arguments.into_iter().filter(|(_, positions)| !positions.is_empty()) {
        positions.iter().for_each(|&at| eraser.forget(eraser.ir.block(block).argument(at).id, Place::Start(block)));
        edits.erase_arguments(eraser.ir, block, &positions);
    }
    edits.finish(eraser.ir);
    for (op, position) in plan.poisoned {
        let poison = eraser.poison(eraser.ir.op(op).operand(position).id, Place::Before(op));
        eraser.ir.set_operand(op, position, poison);
    }
    plan.signatures.into_iter().for_each(|signature| eraser.shrink(signature));
    plan.ops.into_iter().for_each(|op| eraser.erase(op));
    for poison in eraser.poisons {
        if !ir.op(poison).is_erased() && ir.op(poison).is_unused() {
            ir.erase(poison);
        }
    }
    let branches = |op: &Op| canonicalizes && (op.branches_to_regions() || is_repeated(op.def()));
    let ops: Vec<_> = ir.op(root).postorder().filter(branches).map(|op| op.id).collect();
    Greedy::default().run_on(ir, &ops, &mut canonicalize::patterns())
}
