//! Decides for each operand whether its op may work in the operand's own buffer, or needs a copy.
//!
//! Every tensor starts with a buffer of its own. An operand goes in place, which joins its set with those of the
//! results that alias it, unless that would write to a read-only buffer or spoil a read.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::conflicts::{Judge, Window};
use super::facts::{Access, AccessId, Callees, Facts, Leg, Link, Summary, TensorId, legs, tensors_of};
use super::options::{Heuristic, Options};
use super::sets::Sets;
use crate::dialects::common::function::{argument_attrs, types_of};
use crate::ir::{Diagnostic, Op, Result, Value};
use crate::spec::bufferize::Role;
use crate::spec::prelude::*;
use crate::spec::{Trait, field};

/// Why an operand was not put in place.
pub enum Obstacle {
    /// These tensors have read-only aliases. They are listed only for `print-conflicts`.
    ReadOnly(Vec<TensorId>),
    Threads,
    Overwrite {
        read: AccessId,
        write: AccessId,
        definition: Option<TensorId>,
    },
}

pub struct Analysis<'a> {
    pub facts: Facts<'a>,
    pub options: &'a Options,
    pub roots: Vec<Op<'a>>,
    pub sets: Sets,
    pub in_place: Vec<bool>,
    /// Kept only for `print-conflicts`.
    pub obstacles: Vec<Obstacle>,
    windows: Vec<Window>,
    judge: Judge,
    /// For each tensor, the first one that surely has the same buffer.
    classes: Vec<TensorId>,
}

impl<'a> Analysis<'a> {
    /// Only what regions yield is in place.
    pub fn undecided(roots: &[Op<'a>], options: &'a Options, callees: &Callees) -> Analysis<'a> {
        let facts = Facts::of(roots, options, callees);
        let (mut sets, mut windows) = (Sets::singletons(facts.tensors.len()), Vec::new());
        facts.tensors.iter().enumerate().for_each(|(id, tensor)| sets.of_mut(id).is_read_only = tensor.is_read_only);
        for (id, access) in facts.accesses.iter().enumerate() {
            let set = sets.of_mut(access.tensor);
            set.is_read |= facts.needs_contents(access);
            if let Some(window) = Window::of_read(&facts, id) {
                set.add_window(window.span.clone(), windows.len());
                windows.push(window);
            }
        }
        facts.twins.iter().for_each(|&[first, second]| sets.join(first, second));
        let (in_place, classes) = (vec![false; facts.accesses.len()], (0..facts.tensors.len()).collect());
        let (roots, obstacles, judge) = (roots.to_vec(), Vec::new(), Judge::default());
        let mut analysis = Analysis { facts, options, roots, sets, in_place, obstacles, windows, judge, classes };
        for id in 0..analysis.facts.accesses.len() {
            let access = &analysis.facts.accesses[id];
            if access.is_pinned() && !access.writes {
                analysis.put_in_place(id);
            }
        }
        analysis
    }

    pub fn of(roots: &[Op<'a>], options: &'a Options, callees: &Callees) -> Result<Analysis<'a>> {
        let mut analysis = Analysis::undecided(roots, options, callees);
        analysis.check_buffers_are_restricted()?;
        analysis.place_pinned_writes()?;
        for op in analysis.ops_in_order() {
            analysis.facts.accesses_of(op).for_each(|id| analysis.decide(id));
        }
        analysis.find_equivalents();
        if !options.allocs_from_loops {
            analysis.check_loops()?;
        }
        Ok(analysis)
    }

    /// A tensor that comes from a buffer could otherwise alias any other.
    fn check_buffers_are_restricted(&self) -> Result {
        let is_open =
            |op: &&Op| self.options.role(**op) == Some(Role::Wraps) && !op.flag(field::restrict) && !op.is_unused();
        let message = "to_tensor ops without `restrict` are not supported by One-Shot Analysis";
        self.facts.order.ops.iter().find(is_open).map_or(Ok(()), |op| Err(op.error(message)))
    }

    /// These have no choice, so that an obstacle is an error.
    fn place_pinned_writes(&mut self) -> Result {
        let all = 0..self.facts.accesses.len();
        let is_forced = |access: &Access| access.is_pinned() && access.writes;
        let forced: Vec<_> = all.clone().filter(|&id| is_forced(&self.facts.accesses[id])).collect();
        let mut spoilt = Vec::new();
        for &id in &forced {
            spoilt.extend(self.overwrite(id, true).map(|_| self.facts.accesses[id].tensor));
            self.put_in_place(id);
        }
        let spoilt: FxHashSet<_> = spoilt.into_iter().map(|tensor| self.sets.leader(tensor)).collect();
        for id in all.filter(|&id| !forced.is_empty() && self.facts.accesses[id].clause.is_some()) {
            let is_spoilt = self.leaders(id).iter().any(|leader| spoilt.contains(leader));
            let reason = match () {
                _ if is_spoilt || self.overwrite(id, false).is_some() => "cannot avoid RaW conflict",
                _ if self.in_place[id] && self.read_only(id).is_some() => "would write to read-only buffer",
                _ => continue,
            };
            return Err(self.facts.accesses[id]
                .op
                .error(format_args!("not bufferizable under the given constraints: {reason}")));
        }
        Ok(())
    }

    /// Of two operands that cannot both be in place, the one that comes first here is.
    fn ops_in_order(&self) -> Vec<Op<'a>> {
        let mut ops: Vec<_> = self.roots.iter().flat_map(|root| root.postorder()).collect();
        match self.options.heuristic {
            Heuristic::TopDown => {}
            Heuristic::BottomUp => ops.reverse(),
            Heuristic::Fuzzer => fastrand::Rng::with_seed(self.options.seed).shuffle(&mut ops),
            Heuristic::FromTerminators => return self.ops_from_terminators(&ops),
        }
        ops
    }

    fn ops_from_terminators(&self, all: &[Op<'a>]) -> Vec<Op<'a>> {
        let (mut ops, mut seen) = (Vec::new(), FxHashSet::default());
        let leaves_region = |op: &&Op| op.has(Trait::ReturnLike) || self.options.role(**op) == Some(Role::Yields);
        for &end in all.iter().filter(leaves_region) {
            ops.extend(seen.insert(end.id).then_some(end));
            let mut pending: Vec<_> = self.facts.accesses_of(end).map(|id| self.facts.accesses[id].tensor).collect();
            while let Some(tensor) = pending.pop() {
                let value = self.facts.tensors[tensor].value;
                let Some(op) = value.defining_op().filter(|op| seen.insert(op.id)) else { continue };
                ops.push(op);
                if end.parent_region().is_some_and(|region| region.defines(value)) {
                    pending.extend(self.facts.sources(tensor));
                }
            }
        }
        let rest: Vec<_> =
            self.roots.iter().flat_map(|root| root.preorder()).filter(|op| !seen.contains(&op.id)).collect();
        ops.extend(rest.into_iter().rev());
        ops
    }

    fn decide(&mut self, id: AccessId) {
        if self.in_place[id] {
            return;
        }
        let obstacle = self.read_only(id).or_else(|| self.overwrite(id, self.facts.accesses[id].writes));
        // A shared output is written in any case, so the ops that are decided later must know of it.
        if obstacle.is_none() || self.facts.accesses[id].is_shared_update() {
            return self.put_in_place(id);
        }
        self.obstacles.extend(obstacle.filter(|_| self.options.print_conflicts));
    }

    /// The sets that become one if an operand is in place.
    fn leaders(&self, id: AccessId) -> SmallVec<[TensorId; 2]> {
        let access = &self.facts.accesses[id];
        let mut leaders: SmallVec<[_; 2]> =
            [&access.tensor].into_iter().chain(&access.aliases).map(|&tensor| self.sets.leader(tensor)).collect();
        leaders.sort_unstable();
        leaders.dedup();
        leaders
    }

    fn read_only(&self, id: AccessId) -> Option<Obstacle> {
        let (access, leaders) = (&self.facts.accesses[id], self.leaders(id));
        let sets = || leaders.iter().map(|&leader| self.sets.of(leader));
        let is_written = access.writes || sets().any(|set| set.is_written());
        (is_written && sets().any(|set| set.is_read_only)).then(|| {
            let tensors = [&access.tensor].into_iter().chain(&access.aliases).filter(|_| self.options.print_conflicts);
            let members = tensors.flat_map(|&tensor| self.sets.members(tensor));
            Obstacle::ReadOnly(members.filter(|&member| self.facts.tensors[member].is_read_only).collect())
        })
    }

    /// Whether several threads would make this write to one buffer.
    fn is_contended(&self, access: &Access) -> bool {
        let origin = self.facts.tensors[self.facts.tensors[access.tensor].origin].value;
        let threads_of = |block| self.facts.order.threads_of(block);
        self.options.parallel_regions && threads_of(origin.block()) != threads_of(access.op.block())
    }

    /// Each set is free of conflicts in itself, so only pairs from two sets count, and those with the new write.
    fn overwrite(&self, id: AccessId, writes: bool) -> Option<Obstacle> {
        let (access, leaders) = (&self.facts.accesses[id], self.leaders(id));
        let sets: SmallVec<[_; 2]> = leaders.iter().map(|&leader| self.sets.of(leader)).collect();
        let is_contended = (writes && self.is_contended(access)) || sets.iter().any(|set| set.is_contended);
        if is_contended && sets.iter().any(|set| set.is_read) {
            return Some(Obstacle::Threads);
        }
        let judge = |window: &Window, write: AccessId| {
            let definition = window.definition.map(|definition| definition.tensor);
            let obstacle = Obstacle::Overwrite { read: window.access, write, definition };
            self.judge.conflicts(&self.facts, window, write).then_some(obstacle)
        };
        let hold = Window::of_hold(&self.facts, id).filter(|_| writes);
        sets.iter().enumerate().find_map(|(index, set)| {
            let disturbed =
                writes.then(|| set.windows_around(access.time)).into_iter().flatten().map(|window| (window, id));
            let mut pairs = disturbed.chain(sets[..index].iter().flat_map(|other| set.overlaps(other)));
            let found = pairs.find_map(|(window, write)| judge(&self.windows[window], write));
            found.or_else(|| {
                hold.as_ref().and_then(|hold| set.writes_in(&hold.span).find_map(|write| judge(hold, write)))
            })
        })
    }

    fn put_in_place(&mut self, id: AccessId) {
        self.in_place[id] = true;
        let access = &self.facts.accesses[id];
        access.aliases.iter().for_each(|&alias| self.sets.join(alias, access.tensor));
        if access.writes {
            let is_contended = self.is_contended(access);
            let set = self.sets.of_mut(access.tensor);
            set.is_contended |= is_contended;
            set.add_write(access.time, id);
            if let Some(hold) = Window::of_hold(&self.facts, id) {
                set.add_window(hold.span.clone(), self.windows.len());
                self.windows.push(hold);
            }
        }
    }

    fn find_equivalents(&mut self) {
        for index in 0..self.facts.order.ops.len() {
            let op = self.facts.order.ops[index];
            let legs = if self.options.role(op) == Some(Role::Carries) { legs(op) } else { Vec::new() };
            for id in tensors_of(op.results()).filter_map(|result| self.facts.id(result)) {
                let tensor = &self.facts.tensors[id];
                let is_whole = match tensor.link {
                    Link::Same | Link::Reshaped => true,
                    Link::Carried => legs.iter().all(|leg| self.passes_on(leg, tensor.value.position())),
                    Link::Unknown | Link::Part => false,
                };
                let class = |&source: &AccessId| {
                    self.in_place[source].then(|| self.classes[self.facts.accesses[source].tensor])
                };
                let first = tensor.sources.first().and_then(class).filter(|_| is_whole);
                let common = first.filter(|_| tensor.sources.iter().all(|source| class(source) == first));
                self.classes[id] = common.unwrap_or(id);
            }
        }
    }

    pub fn are_equivalent(&self, first: Value, second: Value) -> bool {
        self.facts
            .id(first)
            .zip(self.facts.id(second))
            .is_some_and(|(first, second)| self.classes[first] == self.classes[second])
    }

    /// Whether a region of a loop ends with the buffer with which it starts, at one position.
    pub fn passes_on(&self, leg: &Leg, position: usize) -> bool {
        leg.arguments
            .get(position)
            .zip(leg.sent.get(position))
            .is_some_and(|(taken, sent)| self.are_equivalent(taken, sent))
    }

    fn check_loops(&self) -> Result {
        let fault = |leg: Leg| {
            let is_new = |&(position, sent): &(usize, Value)| sent.ty().is_tensor() && !self.passes_on(&leg, position);
            let (position, _) = leg.sent.enumerate().find(is_new)?;
            let what = if leg.first_operand > 0 { "Condition arg" } else { "Yield operand" };
            Some(leg.end.plain_error(format!("{what} #{position} is not equivalent to the corresponding iter bbArg")))
        };
        let loops = self.facts.order.ops.iter().filter(|&&op| self.options.role(op) == Some(Role::Carries));
        loops.filter_map(|&op| legs(op).into_iter().find_map(fault)).reduce(Diagnostic::then).map_or(Ok(()), Err)
    }

    pub fn returns(&self, function: Op<'a>) -> Vec<Op<'a>> {
        let ends = function.regions().flat_map(|region| region.blocks()).filter_map(|block| block.last_op());
        ends.filter(|&end| self.options.role(end) == Some(Role::Returns)).collect()
    }

    /// For each operand of a return, the argument that has the same buffer.
    pub fn returned_arguments(&self, function: Op, end: Op) -> Vec<Option<usize>> {
        let argument = |value: Value| {
            let first = self.facts.tensors[self.classes[self.facts.id(value)?]].value;
            (first.argument_of() == function.body()).then(|| first.position())
        };
        end.operands().map(argument).collect()
    }

    /// What callers must know of the function that was analysed.
    pub fn summary(&self, function: Op<'a>) -> Summary {
        let ([inputs, results], returns) = (types_of(function), self.returns(function));
        let argument = |position: usize| self.facts.id(function.body()?.arguments().get(position)?);
        let only_prints = self.options.is_whole_program
            && function.symbol_name().is_some_and(|name| name.as_str().starts_with("printMemref"));
        let access = |position: usize| {
            let stated = argument_attrs(function, position).iter().find(|entry| entry.name == "bufferization.access");
            match (stated.and_then(|entry| entry.value.as_str()), argument(position)) {
                (Some(word), _) => (word.contains("read"), word.contains("write")),
                (None, Some(id)) => (self.facts.tensors[id].is_read, self.sets.of(id).is_written()),
                (None, None) => (true, !only_prints),
            }
        };
        let mut summary = Summary { accesses: (0..inputs.len()).map(access).collect(), ..Summary::default() };
        let mut results_by_set = FxHashMap::<TensorId, Vec<usize>>::default();
        for (position, value) in returns.iter().flat_map(|end| end.operands().enumerate()) {
            self.facts.id(value).inspect(|&id| results_by_set.entry(self.sets.leader(id)).or_default().push(position));
        }
        summary.read_only = vec![false; results.len()];
        for (&leader, positions) in &mut results_by_set {
            positions.sort_unstable();
            positions.dedup();
            summary.twins.extend(positions.windows(2).map(|pair| [pair[0], pair[1]]));
            // Whether an argument may be written is the caller's to know.
            let is_constant = |member: TensorId| {
                let tensor = &self.facts.tensors[member];
                tensor.is_read_only && tensor.value.argument_of() != function.body()
            };
            if self.sets.members(leader).any(is_constant) {
                positions.iter().for_each(|&position| summary.read_only[position] = true);
            }
        }
        let aliases = |position: usize| match argument(position) {
            Some(id) => results_by_set.get(&self.sets.leader(id)).cloned().unwrap_or_default(),
            None => (0..results.len()).filter(|&result| results[result].is_tensor()).collect(),
        };
        summary.aliases = (0..inputs.len()).map(aliases).collect();
        let agreed = |first: Vec<Option<usize>>, second: Vec<_>| {
            first.into_iter().zip(second).map(|(first, second)| first.filter(|_| first == second)).collect()
        };
        let equivalent = returns.iter().map(|&end| self.returned_arguments(function, end)).reduce(agreed);
        summary.equivalent = equivalent.unwrap_or_else(|| vec![None; results.len()]);
        summary
    }
}
