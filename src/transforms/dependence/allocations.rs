//! Whether memrefs belong to one allocation, even if they look at different parts of it.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::buffers::{Buffer, buffers, is_fresh, viewed};
use crate::ir::{Op, Value};
use crate::spec::Trait;
use crate::spec::ops::memref;
use crate::spec::prelude::*;

/// The memref, that of which it is a view or the base buffer, and so on.
pub fn views<'a>(memref: Value<'a>) -> impl Iterator<Item = Value<'a>> {
    let whole = |&part: &Value<'a>| {
        viewed(part).or_else(|| Some(part.defined_by(memref::EXTRACT_STRIDED_METADATA)?.operand(0)))
    };
    // In a graph region views may form a cycle.
    successors(Some(memref), whole).take(memref.ir.op_bound())
}

pub fn base(memref: Value<'_>) -> Value<'_> {
    views(memref).last().unwrap_or(memref)
}

/// The least that is known of any of a memref's origins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    Allocated,
    AllocatedOrArgument,
    Nothing,
}

impl Known {
    const ALL: [Known; 3] = [Known::Allocated, Known::AllocatedOrArgument, Known::Nothing];

    /// Whether memrefs with no origin in common are surely of different allocations.
    fn separates(self, other: Known) -> bool {
        self.min(other) == Known::Allocated && self.max(other) != Known::Nothing
    }
}

pub struct Allocation<'a> {
    pub base: Value<'a>,
    origins: Vec<Buffer>,
    known: Known,
}

impl<'a> Allocation<'a> {
    pub fn of(memref: Value<'a>) -> Allocation<'a> {
        let base = base(memref);
        let origins = buffers(Some(base));
        let known = |origin: &Buffer| match *origin {
            Buffer::Exclusive(value) if is_fresh(memref.ir.value(value)) => Known::Allocated,
            // Arguments that do not overlap may still be parts of one allocation.
            Buffer::Exclusive(_) | Buffer::Argument(_) => Known::AllocatedOrArgument,
            Buffer::Global(_) | Buffer::Unknown(_) => Known::Nothing,
        };
        Allocation { base, known: origins.iter().map(known).max().unwrap_or(Known::Nothing), origins }
    }

    /// `None` where that depends on the run.
    pub fn is_same(&self, other: &Allocation) -> Option<bool> {
        if self.base == other.base || (self.origins.len() == 1 && self.origins == other.origins) {
            return Some(true);
        }
        let meet = self.origins.iter().any(|origin| other.origins.contains(origin));
        (!meet && self.known.separates(other.known)).then_some(false)
    }

    /// Whether this is allocated in a block of which the other is an argument.
    fn is_younger(&self, other: &Allocation) -> bool {
        let (Some(maker), Some(block)) = (self.base.defining_op(), other.base.argument_of()) else { return false };
        is_fresh(self.base) && maker.self_and_ancestors().any(|op| op.block() == Some(block))
    }

    /// Whether some run may allocate it, as opposed to being given it.
    pub fn may_be_new(&self) -> bool {
        self.origins.iter().any(|origin| match *origin {
            Buffer::Exclusive(value) => self.base.ir.value(value).defining_op().is_some_and(is_on_heap),
            Buffer::Argument(_) | Buffer::Global(_) => false,
            Buffer::Unknown(_) => true,
        })
    }
}

/// A list of allocations, filed so that those that may be the same as another are found without a look at the rest.
pub struct Allocations<'a> {
    pub all: Vec<Allocation<'a>>,
    by_origin: FxHashMap<Buffer, Vec<usize>>,
    by_known: [Vec<usize>; Known::ALL.len()],
}

impl<'a> Allocations<'a> {
    pub fn of(memrefs: impl Iterator<Item = Value<'a>>) -> Allocations<'a> {
        let all = memrefs.map(Allocation::of).collect();
        let mut filed = Allocations { all, by_origin: FxHashMap::default(), by_known: Default::default() };
        for (position, allocation) in filed.all.iter().enumerate() {
            allocation.origins.iter().for_each(|&origin| filed.by_origin.entry(origin).or_default().push(position));
            filed.by_known[allocation.known as usize].push(position);
        }
        filed
    }

    /// The positions of those that [`Allocation::is_same`] does not rule out. One may come several times.
    pub fn candidates<'s>(&'s self, one: &'s Allocation) -> impl Iterator<Item = usize> + 's {
        let known = one.known;
        let unseparated = Known::ALL.into_iter().filter(move |other| !other.separates(known));
        let sharing = one.origins.iter().filter_map(|origin| self.by_origin.get(origin));
        sharing.chain(unseparated.map(|other| &self.by_known[other as usize])).flatten().copied()
    }

    /// Whether any but the one at the position `except` may be the same.
    pub fn may_hold(&self, one: &Allocation, except: Option<usize>) -> bool {
        let mut others = self.candidates(one).filter(|&it| Some(it) != except).map(|it| &self.all[it]);
        others.any(|other| !one.is_younger(other) && !other.is_younger(one))
    }
}

/// Whether what an op allocates is for `memref.dealloc` to free.
pub fn is_on_heap(allocation: Op) -> bool {
    !allocation.has(Trait::StackAllocation) && allocation.dialect() != "gpu"
}
