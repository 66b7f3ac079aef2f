//! Which buffers a memref may look into, and which accesses may therefore conflict.

use std::iter::successors;

use rustc_hash::FxHashMap;

use crate::dialects::common::function::argument_attrs;
use crate::ir::{Attr, Ir, MlirFault, Op, OpId, Value, ValueId};
use crate::spec::prelude::*;
use crate::spec::{Effect, EffectKind, EffectList, Trait, field, ops};

/// What is assumed where the IR does not show whether memory is shared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aliasing {
    Possible,
    /// Arguments do not overlap, and ops with unknown effects touch nothing.
    OnlyWhereShown,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub op: OpId,
    /// `None` stands for any memory.
    pub memref: Option<ValueId>,
    pub writes: bool,
}

impl Aliasing {
    pub fn of(ir: &Ir) -> Aliasing {
        if ir.settings.keeps(MlirFault::Aliasing) { Aliasing::OnlyWhereShown } else { Aliasing::Possible }
    }

    /// An op's own accesses, without those of the ops inside it.
    pub fn accesses(self, op: Op) -> Vec<Access> {
        let is_opaque = self == Aliasing::Possible && !op.has(Trait::RecursiveEffects) && !op.is(ops::affine::PREFETCH);
        let anything = || EffectList::from_iter(is_opaque.then_some(Effect { kind: EffectKind::Write, value: None }));
        let effects = op.effects().unwrap_or_else(anything).into_iter().filter(|it| it.kind != EffectKind::Allocate);
        effects.map(|it| Access { op: op.id, memref: it.value, writes: it.kind != EffectKind::Read }).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Buffer {
    /// An allocation, or an argument that is marked `llvm.noalias`.
    Exclusive(ValueId),
    Global(Attr),
    Argument(ValueId),
    Unknown(Option<ValueId>),
}

const CLASSES: usize = 4;

impl Buffer {
    /// A number for the variant, and those of the variants whose other buffers may overlap this one.
    fn class(self) -> (usize, &'static [usize]) {
        match self {
            Buffer::Exclusive(_) => (0, &[3]),
            Buffer::Global(_) => (1, &[2, 3]),
            Buffer::Argument(_) => (2, &[1, 2, 3]),
            Buffer::Unknown(_) => (3, &[0, 1, 2, 3]),
        }
    }
}

/// How many values are followed back from one memref.
const MOST_STEPS: usize = 64;

pub fn is_buffer(value: &Value) -> bool {
    value.ty().is_memref() || value.ty().is_unranked_memref()
}

/// Whether its op allocates it.
pub fn is_fresh(value: Value) -> bool {
    let allocation = Effect { kind: EffectKind::Allocate, value: Some(value.id) };
    value.defining_op().and_then(Op::effects).is_some_and(|effects| effects.contains(&allocation))
}

/// The memref that a view is taken of.
pub fn viewed(value: Value<'_>) -> Option<Value<'_>> {
    value.defining_op().filter(|_| value.position() == 0)?.viewed()
}

/// The memrefs into one of which this one looks.
pub fn sources(value: Value<'_>) -> Option<Vec<Value<'_>>> {
    let passed_on = || {
        let op =
            value.defining_op().filter(|op| is_buffer(&value) && op.region_ids().is_empty() && op.is_effect_free())?;
        match op.is(ops::memref::DISTINCT_OBJECTS) {
            true => Some(vec![op.operands().get(value.position())?]),
            false => Some(op.operands().filter(is_buffer).collect::<Vec<_>>()).filter(|all| !all.is_empty()),
        }
    };
    viewed(value).map(|source| vec![source]).or_else(|| value.origins()).or_else(passed_on)
}

fn buffer(value: Value) -> Buffer {
    let entry = value.argument_of().filter(|block| block.is_entry());
    match entry.and_then(|block| block.parent_op()).filter(|op| op.has(Trait::Function)) {
        Some(function) if argument_attrs(function, value.position()).iter().any(|it| it.name == "llvm.noalias") => {
            Buffer::Exclusive(value.id)
        }
        Some(_) => Buffer::Argument(value.id),
        None if is_fresh(value) => Buffer::Exclusive(value.id),
        None => {
            let name = value.defined_by(ops::memref::GET_GLOBAL).and_then(|op| op.attr(field::name));
            name.map_or(Buffer::Unknown(Some(value.id)), Buffer::Global)
        }
    }
}

pub(super) fn buffers(memref: Option<Value>) -> Vec<Buffer> {
    let Some(memref) = memref else { return vec![Buffer::Unknown(None)] };
    let (mut reached, mut found, mut done) = (vec![memref], Vec::new(), 0);
    while let Some(&value) = reached.get(done) {
        done += 1;
        match sources(value).filter(|sources| reached.len() + sources.len() <= MOST_STEPS) {
            Some(sources) => {
                for source in sources {
                    reached.extend((!reached.contains(&source)).then_some(source));
                }
            }
            None => found.push(buffer(value)),
        }
    }
    found
}

/// Whether two memrefs may look into the same memory.
pub fn may_alias(first: Value, second: Value) -> bool {
    let others = buffers(Some(second));
    let meets = |one: Buffer| others.iter().any(|&other| one == other || one.class().1.contains(&other.class().0));
    buffers(Some(first)).into_iter().any(meets)
}

/// Whether a memref looks only into memory that is allocated inside an op.
pub fn is_allocated_in(memref: Value, op: Op) -> bool {
    buffers(Some(memref)).into_iter().all(|buffer| match buffer {
        Buffer::Exclusive(value) => op.ir.value(value).defining_op().is_some_and(|allocation| op.contains(allocation)),
        _ => false,
    })
}

/// A `memref.distinct_objects`, and which of its results a memref is a view of.
type Promise = Option<(OpId, usize)>;

fn promise(memref: Option<Value>) -> Promise {
    let mut views = successors(memref, |&value| viewed(value)).take(MOST_STEPS);
    views.find_map(|value| Some((value.defined_by(ops::memref::DISTINCT_OBJECTS)?.id, value.position())))
}

#[derive(Default)]
struct Shelves {
    by_buffer: FxHashMap<Buffer, Vec<usize>>,
    by_class: [Vec<usize>; CLASSES],
}

/// Accesses, filed so that those that may conflict with another are found without a look at the rest.
pub struct AccessIndex<T> {
    aliasing: Aliasing,
    items: Vec<(T, Promise)>,
    /// The reads, and the writes.
    shelves: [Shelves; 2],
}

impl<T> AccessIndex<T> {
    pub fn new(aliasing: Aliasing) -> Self {
        AccessIndex { aliasing, items: Vec::new(), shelves: Default::default() }
    }

    pub fn add(&mut self, memref: Option<Value>, writes: bool, item: T) {
        let shelves = &mut self.shelves[usize::from(writes)];
        for buffer in buffers(memref) {
            shelves.by_buffer.entry(buffer).or_default().push(self.items.len());
            shelves.by_class[buffer.class().0].push(self.items.len());
        }
        self.items.push((item, promise(memref)));
    }

    /// Those that may overlap a memref, less the reads unless it is written. One may come several times.
    pub fn conflicts(&self, memref: Option<Value>, writes: bool) -> impl Iterator<Item = &T> + use<'_, T> {
        let mut lists: Vec<&[usize]> = Vec::new();
        for buffer in buffers(memref) {
            let (own, others) = buffer.class();
            let others = if self.aliasing == Aliasing::Possible { others } else { &[] };
            for shelves in &self.shelves[usize::from(!writes)..] {
                lists.extend(shelves.by_buffer.get(&buffer).filter(|_| !others.contains(&own)).map(Vec::as_slice));
                lists.extend(others.iter().map(|&class| shelves.by_class[class].as_slice()));
            }
        }
        let own = promise(memref);
        let is_apart = move |other: Promise| own.zip(other).is_some_and(|(a, b)| a.0 == b.0 && a.1 != b.1);
        let items = lists.into_iter().flatten().map(|&index| &self.items[index]);
        items.filter(move |(_, other)| !is_apart(*other)).map(|(item, _)| item)
    }
}
