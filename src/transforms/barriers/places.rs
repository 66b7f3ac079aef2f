//! Which memory some ops touch, in a form that tells quickly whether two groups of ops can race.

use rustc_hash::FxHashMap;

use crate::ir::{Attr, Op, Value, ValueId};
use crate::spec::ops::{gpu, memref};
use crate::spec::prelude::*;
use crate::spec::{EffectKind, Trait, field};

/// What is known of the origin of a buffer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Class {
    /// An allocation that only its own views reach.
    Private,
    /// An allocation that may have got another name.
    Escaped,
    Global,
    NoaliasArgument,
    Argument,
    /// Of an origin that cannot be traced.
    Other,
    /// No buffer in particular.
    Any,
}
use Class::*;

const CLASSES: [Class; 7] = [Private, Escaped, Global, NoaliasArgument, Argument, Other, Any];

/// Whether buffers of different names may overlap.
fn may_overlap(first: Class, second: Class) -> bool {
    match (first, second) {
        (Any, _) | (_, Any) => true,
        (Private, _) | (_, Private) => false,
        (Other, _) | (_, Other) => true,
        (Escaped, _) | (_, Escaped) => false,
        _ => first != second || first == Argument,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Value(ValueId),
    Symbol(Option<Attr>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Buffer(Class, Name);

const ANY: Buffer = Buffer(Any, Name::Symbol(None));

/// Whether the memory can be reached otherwise than through the value and its views.
fn escapes(allocation: Value) -> bool {
    let mut pending = vec![allocation];
    while let Some(value) = pending.pop() {
        for operand in value.uses() {
            let user = operand.user;
            if user.viewed() == Some(value) && user.results().len() == 1 {
                pending.push(user.result(0));
            } else if !user.is(memref::DIM) && !user.is(memref::RANK) {
                let is_accessed = user.effects().is_some_and(|all| all.iter().any(|it| it.value == Some(value.id)));
                if !is_accessed {
                    return true;
                }
            }
        }
    }
    false
}

fn buffer_at(base: Value) -> Buffer {
    let function = base.argument_of().filter(|block| block.is_entry()).and_then(|block| block.parent_op());
    let class = match (base.defining_op(), function.filter(|op| op.has(Trait::Function))) {
        (Some(op), _) if op.is(memref::GET_GLOBAL) => return Buffer(Global, Name::Symbol(op.attr(field::name))),
        (Some(op), _) if op.is(memref::ALLOC) || op.is(memref::ALLOCA) => {
            if escapes(base) {
                Escaped
            } else {
                Private
            }
        }
        (_, Some(function)) => {
            let attrs = function.array(field::arg_attrs).get(base.position());
            if attrs.is_some_and(|attrs| attrs.get("llvm.noalias").is_some()) { NoaliasArgument } else { Argument }
        }
        _ => Other,
    };
    Buffer(class, Name::Value(base.id))
}

/// The buffer behind each value that has been asked about.
#[derive(Default)]
pub struct Buffers(FxHashMap<ValueId, Buffer>);

impl Buffers {
    fn behind(&mut self, mut value: Value) -> Buffer {
        let mut path = Vec::new();
        // Each view is entered at once, so that views of each other in unreachable code end the search.
        let buffer = loop {
            if let Some(&known) = self.0.get(&value.id) {
                break known;
            }
            path.push(value.id);
            self.0.insert(value.id, ANY);
            match value.defining_op().filter(|op| op.result(0) == value).and_then(|op| op.viewed()) {
                Some(source) => value = source,
                None => break buffer_at(value),
            }
        };
        self.0.extend(path.into_iter().map(|view| (view, buffer)));
        buffer
    }

    /// Visits what an op and those inside it do to memory. Barriers do nothing.
    fn visit(&mut self, op: Op, visit: &mut dyn FnMut(EffectKind, Buffer)) {
        let (own, is_recursive) = (op.effects(), op.has(Trait::RecursiveEffects));
        if own.is_none() && !is_recursive && !op.is(gpu::BARRIER) {
            visit(EffectKind::Write, ANY);
        }
        for effect in own.into_iter().flatten() {
            visit(effect.kind, effect.value.map_or(ANY, |value| self.behind(op.ir.value(value))));
        }
        op.children().filter(|_| is_recursive).for_each(|child| self.visit(child, visit));
    }
}

/// Buffers, each with the number of its accesses.
#[derive(Default, Clone)]
struct Places {
    buffers: FxHashMap<Buffer, isize>,
    classes: [isize; CLASSES.len()],
}

impl Places {
    fn count(&mut self, buffer: Buffer, change: isize) {
        self.classes[buffer.0 as usize] += change;
        let count = self.buffers.entry(buffer).or_default();
        *count += change;
        if *count == 0 {
            self.buffers.remove(&buffer);
        }
    }

    fn classes(&self) -> impl Iterator<Item = Class> {
        CLASSES.into_iter().filter(|&class| self.classes[class as usize] > 0)
    }

    fn may_overlap(&self, other: &Places) -> bool {
        let (few, many) = if self.buffers.len() < other.buffers.len() { (self, other) } else { (other, self) };
        self.classes().any(|first| other.classes().any(|second| may_overlap(first, second)))
            || few.buffers.keys().any(|buffer| many.buffers.contains_key(buffer))
    }
}

/// What some ops do. Allocating orders nothing, so it is not kept.
#[derive(Default, Clone)]
pub struct Accesses {
    reads: Places,
    writes: Places,
    frees: Places,
}

impl Accesses {
    pub fn anything() -> Accesses {
        let mut accesses = Accesses::default();
        accesses.add_anything();
        accesses
    }

    pub fn add_anything(&mut self) {
        self.writes.count(ANY, 1);
    }

    pub fn of<'a>(ops: impl IntoIterator<Item = Op<'a>>, buffers: &mut Buffers) -> Accesses {
        let mut accesses = Accesses::default();
        ops.into_iter().for_each(|op| accesses.count(op, 1, buffers));
        accesses
    }

    /// Adds an op's accesses, or with -1 takes them out again.
    pub fn count(&mut self, op: Op, change: isize, buffers: &mut Buffers) {
        buffers.visit(op, &mut |kind, buffer| match kind {
            EffectKind::Read => self.reads.count(buffer, change),
            EffectKind::Write => self.writes.count(buffer, change),
            EffectKind::Free => self.frees.count(buffer, change),
            EffectKind::Allocate => {}
        });
    }

    /// Nothing can follow a free without an allocation in between.
    pub fn must_precede(&self, later: &Accesses) -> bool {
        self.writes.may_overlap(&later.reads)
            || [&later.writes, &later.frees].iter().any(|it| self.reads.may_overlap(it) || self.writes.may_overlap(it))
    }
}
