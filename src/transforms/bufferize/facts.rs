//! What the definitions say of every tensor and every use of one, before anything is decided.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::options::Options;
use super::order::{Order, Time};
use crate::dialects::common::function::argument_attrs;
use crate::ir::{Op, OpId, Value, ValueId, Values};
use crate::spec::bufferize::{Bufferize, Role};
use crate::spec::prelude::*;
use crate::verify::{SymbolTables, Symbolic};

/// An index into [`Facts::tensors`].
pub type TensorId = usize;
/// An index into [`Facts::accesses`].
pub type AccessId = usize;

/// One operand that is a tensor.
pub struct Access<'a> {
    pub op: Op<'a>,
    pub position: usize,
    pub time: Time,
    pub tensor: TensorId,
    pub clause: Option<&'static Bufferize>,
    pub reads: bool,
    pub writes: bool,
    /// The tensors that share its buffer unless it is copied.
    pub aliases: SmallVec<[TensorId; 1]>,
}

impl Access<'_> {
    pub fn is_pinned(&self) -> bool {
        self.clause.is_some_and(|clause| clause.role == Role::Yields || clause.pins.contains(self.op, self.position))
    }

    /// Its op writes a part of a shared output, of which no thread can have a copy.
    pub fn is_shared_update(&self) -> bool {
        self.writes && self.clause.is_some_and(|clause| clause.inserts && clause.role == Role::Accesses)
    }

    /// Its op runs other code on the buffer, which takes it that nothing else writes there.
    pub fn holds_buffer(&self) -> bool {
        let hands_on =
            |clause: &Bufferize| matches!(clause.role, Role::Carries | Role::Calls) || clause.shares.is_some();
        self.writes && self.clause.is_some_and(hands_on)
    }
}

/// How a tensor's buffer relates to those of its sources.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Unknown,
    /// That of one of them, with the same subscripts.
    Same,
    Reshaped,
    Part,
    /// The same, if the loop passes it on.
    Carried,
}

/// The earliest of the values that may have given a tensor its contents.
#[derive(Clone, Copy)]
pub struct Definition {
    pub tensor: TensorId,
    pub time: Time,
    /// Another result of the same op is one too.
    pub has_twin: bool,
    /// The time of the latest.
    latest: Time,
}

pub struct Tensor<'a> {
    pub value: Value<'a>,
    pub time: Time,
    pub link: Link,
    pub sources: SmallVec<[AccessId; 1]>,
    pub is_read_only: bool,
    /// Something reads it, or a view of it.
    pub is_read: bool,
    /// `None` for undefined contents.
    pub definition: Option<Definition>,
    /// The earliest definition or allocation that it views.
    pub origin: TensorId,
    /// The first of the versions that have its subscripts.
    pub ancestor: TensorId,
}

/// What a call does to the buffers of its arguments and results.
#[derive(Default)]
pub struct Summary {
    /// For each argument, whether it is read and whether it is written.
    pub accesses: Vec<(bool, bool)>,
    /// For each argument, the results that may share its buffer.
    pub aliases: Vec<Vec<usize>>,
    /// For each result, the argument whose buffer it always has.
    pub equivalent: Vec<Option<usize>>,
    pub read_only: Vec<bool>,
    /// Results that may share a buffer.
    pub twins: Vec<[usize; 2]>,
}

#[derive(Default)]
pub struct Callees {
    pub summaries: FxHashMap<OpId, Summary>,
    /// A function without a summary may return a constant.
    pub may_return_constants: bool,
}

/// One region of a loop: the values that it takes, and those that it passes on.
pub struct Leg<'a> {
    pub arguments: Values<'a>,
    pub end: Op<'a>,
    pub first_operand: usize,
    pub sent: Values<'a>,
}

pub fn legs(op: Op<'_>) -> Vec<Leg<'_>> {
    let flows = op.flows();
    let leg = |region| {
        let arguments = flows.iter().find(|flow| flow.region == Some(region))?.to;
        let exit = flows.iter().find(|flow| flow.sender.parent_region() == Some(region))?;
        Some(Leg { arguments, end: exit.sender, first_operand: exit.first_operand, sent: exit.from })
    };
    op.regions().filter_map(leg).collect()
}

pub fn tensors_of(values: Values<'_>) -> impl Iterator<Item = Value<'_>> {
    values.filter(|value| value.ty().is_tensor())
}

pub fn block_arguments(op: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    op.regions().flat_map(|region| region.blocks()).flat_map(|block| tensors_of(block.arguments()))
}

#[derive(Default)]
pub struct Facts<'a> {
    pub order: Order<'a>,
    pub tensors: Vec<Tensor<'a>>,
    pub accesses: Vec<Access<'a>>,
    /// Tensors that share a buffer whatever is decided.
    pub twins: Vec<[TensorId; 2]>,
    ids: FxHashMap<ValueId, TensorId>,
    by_op: FxHashMap<OpId, std::ops::Range<AccessId>>,
    /// For an argument of a loop's body, the initial value that only it can read.
    initial_values: FxHashMap<TensorId, AccessId>,
}

impl<'a> Facts<'a> {
    pub fn of(roots: &[Op<'a>], options: &Options, callees: &Callees) -> Facts<'a> {
        let mut facts = Facts { order: Order::of(roots), ..Facts::default() };
        let mut symbols = SymbolTables::default();
        for index in 0..facts.order.ops.len() {
            let op = facts.order.ops[index];
            let clause = options.clause(op);
            facts.add_op(op, clause, options);
            match clause.map(|clause| (clause, clause.role)) {
                None => facts.link_unknown(op),
                Some((_, Role::Calls)) => {
                    let callee = op.as_call().and_then(|call| symbols.lookup(op, call.callee?));
                    facts.link_call(op, callee.and_then(|callee| callees.summaries.get(&callee.id)), callees);
                }
                Some((clause, _)) => facts.link(op, clause, options),
            }
            clause.inspect(|clause| tensors_of(op.results()).for_each(|result| facts.trace(result, op, clause)));
        }
        facts.spread_reads();
        facts
    }

    pub fn id(&self, value: Value) -> Option<TensorId> {
        self.ids.get(&value.id).copied()
    }

    pub fn accesses_of(&self, op: Op) -> std::ops::Range<AccessId> {
        self.by_op.get(&op.id).cloned().unwrap_or_default()
    }

    pub fn access_at(&self, op: Op, position: usize) -> Option<AccessId> {
        let all = self.accesses_of(op);
        Some(all.start + self.accesses[all].binary_search_by_key(&position, |access| access.position).ok()?)
    }

    /// The tensors from which one may have its buffer.
    pub fn sources(&self, tensor: TensorId) -> impl Iterator<Item = TensorId> + Clone {
        self.tensors[tensor].sources.iter().map(|&source| self.accesses[source].tensor)
    }

    /// Whether the contents matter to the op, or to a user of the view that it makes.
    pub fn needs_contents(&self, access: &Access) -> bool {
        access.reads || (!access.writes && access.aliases.iter().any(|&alias| self.tensors[alias].is_read))
    }

    /// A tensor starts as its own definition.
    fn add(&mut self, value: Value<'a>) -> TensorId {
        *self.ids.entry(value.id).or_insert_with(|| {
            let (id, time) = (self.tensors.len(), self.order.time_of(value));
            self.tensors.push(Tensor {
                value,
                time,
                link: Link::Unknown,
                sources: SmallVec::new(),
                is_read_only: true,
                is_read: false,
                definition: Some(Definition { tensor: id, time, has_twin: false, latest: time }),
                origin: id,
                ancestor: id,
            });
            id
        })
    }

    fn add_op(&mut self, op: Op<'a>, clause: Option<&'static Bufferize>, options: &Options) {
        let first = self.accesses.len();
        for (position, value) in op.operands().enumerate().filter(|(_, value)| value.ty().is_tensor()) {
            let (reads, writes) = clause.map_or((true, true), |clause| {
                let is_listed =
                    matches!(clause.role, Role::Yields | Role::Carries) || clause.reads.contains(op, position);
                (is_listed && !clause.unread.is_some_and(|unread| unread(op, position)), clause.writes(op, position))
            });
            let (tensor, time) = (self.add(value), self.order.time(op));
            self.accesses.push(Access { op, position, time, tensor, clause, reads, writes, aliases: SmallVec::new() });
        }
        self.by_op.extend((first < self.accesses.len()).then_some((op.id, first..self.accesses.len())));
        for value in tensors_of(op.results()).chain(block_arguments(op)) {
            let is_read_only = |clause: &Bufferize| match value.argument_of() {
                Some(block) => clause.role == Role::Function && block.is_entry() && !may_write(op, value, options),
                None => clause.is_read_only(op) || clause.role == Role::Accesses,
            };
            let id = self.add(value);
            self.tensors[id].is_read_only = clause.is_none_or(is_read_only);
        }
    }

    fn alias(&mut self, access: Option<AccessId>, value: Option<Value<'a>>, link: Link) {
        let (Some(access), Some(value)) = (access, value.filter(|value| value.ty().is_tensor())) else { return };
        let id = self.add(value);
        self.accesses[access].aliases.push(id);
        self.tensors[id].sources.push(access);
        self.tensors[id].link = link;
    }

    fn link_unknown(&mut self, op: Op<'a>) {
        for access in self.accesses_of(op) {
            for value in op.results().chain(op.regions().flat_map(|region| region.arguments())) {
                self.alias(Some(access), Some(value), Link::Unknown);
            }
        }
    }

    fn link_call(&mut self, op: Op<'a>, summary: Option<&Summary>, callees: &Callees) {
        let results: Vec<_> = op.results().map(|result| self.id(result)).collect();
        let Some(summary) = summary else {
            self.link_unknown(op);
            for access in self.accesses_of(op) {
                (self.accesses[access].reads, self.accesses[access].writes) = (true, true);
            }
            let results: Vec<_> = results.into_iter().flatten().collect();
            results.iter().for_each(|&result| self.tensors[result].is_read_only = callees.may_return_constants);
            return self.twins.extend(results.windows(2).map(|pair| [pair[0], pair[1]]));
        };
        let arguments = op.as_call().into_iter().flat_map(|call| tensors_of(call.arguments));
        let skipped = op.operands().len() - op.as_call().map_or(0, |call| call.arguments.len());
        for access in self.accesses_of(op).rev().take(arguments.count()).rev() {
            let argument = self.accesses[access].position.saturating_sub(skipped);
            let (reads, writes) = summary.accesses.get(argument).copied().unwrap_or((true, true));
            (self.accesses[access].reads, self.accesses[access].writes) = (reads, writes);
            let aliases = summary.aliases.get(argument).map_or(&[][..], Vec::as_slice);
            for &result in aliases {
                let is_same = aliases.len() == 1 && summary.equivalent[result] == Some(argument);
                self.alias(
                    Some(access),
                    op.results().get(result),
                    if is_same { Link::Reshaped } else { Link::Unknown },
                );
            }
        }
        for (result, &is_read_only) in results.iter().zip(&summary.read_only) {
            result.inspect(|&result| self.tensors[result].is_read_only = is_read_only);
        }
        let result = |position: usize| results.get(position).copied().flatten();
        self.twins.extend(summary.twins.iter().filter_map(|&[first, second]| Some([result(first)?, result(second)?])));
    }

    fn link(&mut self, op: Op<'a>, clause: &'static Bufferize, options: &Options) {
        let sources: SmallVec<[_; 2]> = clause.sources.positions(op).map(|at| self.access_at(op, at)).collect();
        let mut first_result = |link| sources.iter().for_each(|&source| self.alias(source, op.results().first(), link));
        match clause.role {
            Role::Casts | Role::Picks => first_result(Link::Same),
            Role::Reshapes => first_result(Link::Reshaped),
            Role::Slices => first_result(Link::Part),
            Role::Updates => {
                for (&source, result) in sources.iter().flatten().zip(tensors_of(op.results())) {
                    self.alias(Some(source), Some(result), Link::Same);
                }
            }
            Role::Carries => {
                let first = legs(op).first().map(|leg| leg.arguments);
                for (index, source) in
                    sources.iter().enumerate().filter_map(|(index, source)| Some((index, (*source)?)))
                {
                    let ty = op.operand(self.accesses[source].position).ty();
                    self.alias(Some(source), op.results().get(index).filter(|it| it.ty() == ty), Link::Carried);
                    let argument = first.and_then(|arguments| self.id(arguments.get(index)?));
                    self.initial_values.extend(argument.map(|argument| (argument, source)));
                }
            }
            Role::Yields => {
                let parent = op.parent().filter(|&parent| options.role(parent) == Some(Role::Selects));
                for (position, result) in parent.into_iter().flat_map(|parent| parent.results().enumerate()) {
                    self.alias(self.access_at(op, position), Some(result), Link::Same);
                }
            }
            Role::Branches => {
                for (index, block) in op.successors().enumerate() {
                    for (position, argument) in op.successor_range(index).unwrap_or_default().zip(block.arguments()) {
                        self.alias(self.access_at(op, position), Some(argument), Link::Unknown);
                    }
                }
            }
            _ => {}
        }
    }

    /// Finds where a result's contents come from. Its sources have been traced, but for cycles in a graph region.
    fn trace(&mut self, result: Value<'a>, op: Op<'a>, clause: &Bufferize) {
        let id = self.add(result);
        let tensor = &self.tensors[id];
        if clause.undefined && self.accesses_of(op).is_empty() {
            return self.tensors[id].definition = None;
        }
        let sources = || self.sources(id).map(|source| &self.tensors[source]);
        let keeps_subscripts = tensor.link == Link::Same;
        let ancestor = sources().next().map(|first| first.ancestor).filter(|_| keeps_subscripts);
        let ancestor = ancestor.filter(|&first| sources().all(|source| source.ancestor == first)).unwrap_or(id);
        let inherited = sources().filter_map(|source| source.definition).reduce(|first, second| {
            let has_twin = first.time == second.time && (first.tensor != second.tensor || second.has_twin);
            let earliest = if second.time < first.time { second } else { first };
            Definition { has_twin: has_twin || earliest.has_twin, latest: first.latest.max(second.latest), ..earliest }
        });
        let defines = tensor.link == Link::Unknown
            || tensor.sources.iter().any(|&source| self.accesses[source].writes)
            || inherited.is_some_and(|inherited| self.order.span(op).contains(&inherited.latest));
        let origin = sources().map(|source| source.origin).min_by_key(|&origin| self.tensors[origin].time);
        let tensor = &mut self.tensors[id];
        tensor.ancestor = ancestor;
        if !defines {
            (tensor.definition, tensor.origin) = (inherited, origin.unwrap_or(id));
        }
    }

    fn spread_reads(&mut self) {
        let mut pending: Vec<_> =
            self.accesses.iter().filter(|access| access.reads).map(|access| access.tensor).collect();
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut self.tensors[id].is_read, true) {
                continue;
            }
            let sources = self.tensors[id].sources.iter().map(|&source| &self.accesses[source]);
            pending.extend(sources.filter(|source| !source.writes).map(|source| source.tensor));
            if let Some(&initial) = self.initial_values.get(&id) {
                self.accesses[initial].reads = true;
                pending.push(self.accesses[initial].tensor);
            }
        }
    }
}

fn may_write(function: Op, argument: Value, options: &Options) -> bool {
    let attrs = argument_attrs(function, argument.position());
    let stated = attrs.iter().find(|entry| entry.name == "bufferization.writable").and_then(|it| it.value.as_bool());
    stated.unwrap_or(!options.is_whole_program || function.visibility() == "private")
}
