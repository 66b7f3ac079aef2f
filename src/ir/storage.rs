//! The flat tables behind an [`Ir`]. Entries are never reused: an erased op keeps its id and is marked.

use std::collections::VecDeque;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Attr, Loc, Name, Op, OpKind, Settings, Source, Type};
use crate::parallel::Threads;

macro_rules! id {
    ($id:ident indexes $table:ident of $data:ident) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub struct $id(NonZeroU32);

        impl $id {
            pub(super) fn from_index(index: usize) -> $id {
                $id(NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// Dense from 0, for side tables.
            pub fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl Dense for $id {
            fn index(self) -> usize {
                self.index()
            }
        }

        impl Index<$id> for Tables {
            type Output = $data;

            fn index(&self, id: $id) -> &$data {
                &self.$table[id.index()]
            }
        }

        impl IndexMut<$id> for Tables {
            fn index_mut(&mut self, id: $id) -> &mut $data {
                self.revision += 1;
                &mut self.$table[id.index()]
            }
        }
    };
}

/// An id that can index a side table.
pub trait Dense: Copy {
    fn index(self) -> usize;
}

id!(OpId indexes ops of OpData);
id!(ValueId indexes values of ValueData);
id!(BlockId indexes blocks of BlockData);
id!(RegionId indexes regions of RegionData);
id!(UseId indexes uses of UseData);

/// A run of entries in one of the pools.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Run {
    pub start: u32,
    pub len: u32,
}

impl Run {
    pub fn append<T>(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Run {
        let start = pool.len();
        // Runs are short or empty, for which `extend` takes longer to get ready.
        items.into_iter().for_each(|item| pool.push(item));
        Run { start: start as u32, len: (pool.len() - start) as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

/// Declares a value that a reader may bring up to date.
macro_rules! cached {
    ($name:ident($atomic:ident of $plain:ty)) => {
        #[derive(Default)]
        pub(super) struct $name($atomic);

        impl $name {
            pub fn get(&self) -> $plain {
                self.0.load(Ordering::Acquire)
            }

            pub fn set(&self, value: $plain) {
                self.0.store(value, Ordering::Release);
            }
        }

        impl Clone for $name {
            fn clone(&self) -> $name {
                $name($atomic::new(self.get()))
            }
        }
    };
}

cached!(CachedNumber(AtomicU32 of u32));
cached!(CachedFlag(AtomicBool of bool));

#[derive(Clone)]
pub(super) struct OpData {
    pub kind: OpKind,
    pub loc: Loc,
    /// That of the block that it is in.
    pub label: Option<BlockId>,
    pub previous: Option<OpId>,
    pub next: Option<OpId>,
    /// Rises along the block while the block's `ordered` is set.
    pub order: CachedNumber,
    pub erased: bool,
    /// See [`Op::has_checked_signature`].
    pub is_checked: CachedFlag,
    pub operands: Run,
    pub results: Run,
    pub properties: Run,
    pub successors: Run,
    pub regions: Run,
    /// A dictionary of the attributes that are not inherent.
    pub attributes: Option<Attr>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Op(OpId),
    Block(BlockId),
    /// A stand-in for a value that is used before it is defined.
    Nobody,
}

#[derive(Clone)]
pub(super) struct ValueData {
    pub ty: Type,
    pub owner: Owner,
    pub position: u32,
    pub first_use: Option<UseId>,
}

/// A link of a value's use-list, which runs from the newest use to the oldest.
#[derive(Clone)]
pub(super) struct UseData {
    pub user: OpId,
    pub previous: Option<UseId>,
    pub next: Option<UseId>,
}

#[derive(Clone)]
pub(super) struct BlockData {
    /// What its ops know it by. That is its own id, until a split trades labels to leave the longer half untouched.
    pub label: BlockId,
    pub parent: Option<RegionId>,
    pub previous: Option<BlockId>,
    pub next: Option<BlockId>,
    pub first: Option<OpId>,
    pub last: Option<OpId>,
    pub arguments: SmallVec<[ValueId; 4]>,
    pub argument_locs: Vec<Loc>,
    /// Each branch here and its successor's index, oldest first.
    pub branches: VecDeque<(OpId, u32)>,
    /// Whether the ops' `order` is up to date.
    pub ordered: CachedFlag,
}

impl BlockData {
    pub fn empty(id: BlockId) -> BlockData {
        BlockData {
            label: id,
            parent: None,
            previous: None,
            next: None,
            first: None,
            last: None,
            arguments: SmallVec::new(),
            argument_locs: Vec::new(),
            branches: VecDeque::new(),
            ordered: CachedFlag::default(),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct RegionData {
    pub parent: Option<OpId>,
    pub first: Option<BlockId>,
    pub last: Option<BlockId>,
}

#[derive(Clone, Default)]
pub(super) struct Tables {
    /// Rises with every change.
    pub revision: u64,
    pub ops: Vec<OpData>,
    pub values: Vec<ValueData>,
    pub blocks: Vec<BlockData>,
    /// The block that has each label.
    pub labelled: Vec<BlockId>,
    pub regions: Vec<RegionData>,
    /// Parallel to `operand_pool`.
    pub uses: Vec<UseData>,
    pub operand_pool: Vec<ValueId>,
    pub result_pool: Vec<ValueId>,
    pub property_pool: Vec<Option<Attr>>,
    pub successor_pool: Vec<BlockId>,
    pub region_pool: Vec<RegionId>,
}

/// An entry of a file's `{-# ... #-}` section.
#[derive(Clone, Debug)]
pub struct Resource {
    /// From `external_resources`, not `dialect_resources`.
    pub external: bool,
    /// The dialect or group.
    pub owner: Name,
    pub name: Name,
    /// A string, a boolean, or for a blob the string of its bytes.
    pub value: Attr,
    /// Set for a blob.
    pub alignment: Option<u32>,
}

/// The symbols of one table, by name.
pub type Symbols = Arc<FxHashMap<Name, OpId>>;

/// The ops of one input.
pub struct Ir {
    pub(super) tables: Tables,
    pub source: Arc<Source>,
    pub settings: Settings,
    pub resources: Vec<Resource>,
    pub threads: Threads,
    /// What the parser had to leave out. They are for showing once the IR is known to be valid.
    pub reading_warnings: Vec<super::Diagnostic>,
    /// An op in which nothing could be folded or simplified, and the revision at which that was so.
    pub settled: Option<(OpId, u64)>,
    /// What each table held when it was last searched, which may since have changed.
    pub symbol_hints: Mutex<FxHashMap<OpId, Symbols>>,
    /// The running sums of each long list of sizes that splits a group of operands.
    pub part_ends: Mutex<FxHashMap<Attr, Box<[usize]>>>,
}

impl Ir {
    pub fn new(source: Arc<Source>, settings: Settings) -> Ir {
        Ir {
            tables: Tables::default(),
            source,
            settings,
            resources: Vec::new(),
            threads: None,
            reading_warnings: Vec::new(),
            settled: None,
            symbol_hints: Mutex::default(),
            part_ends: Mutex::default(),
        }
    }

    /// Makes room for the ops that so much text is likely to hold. Growing would copy the tables, while room that is
    /// not used takes no memory.
    pub fn reserve_for_text(&mut self, bytes: usize) {
        const BYTES_PER_OP: usize = 48;
        self.reserve_for_ops(bytes / BYTES_PER_OP);
    }

    pub fn reserve_for_ops(&mut self, count: usize) {
        const MOST_OPS: usize = 1 << 19;
        let (tables, ops) = (&mut self.tables, count.min(MOST_OPS));
        tables.ops.reserve(ops);
        tables.values.reserve(ops + ops / 4);
        tables.result_pool.reserve(ops);
        tables.uses.reserve(2 * ops);
        tables.operand_pool.reserve(2 * ops);
        tables.property_pool.reserve(3 * ops);
        tables.blocks.reserve(ops / 3);
        tables.regions.reserve(ops / 3);
    }

    /// The threads among which to share work on many ops. Starting one is not worth it for a small input.
    pub fn worthwhile_threads(&self) -> Threads {
        const FEWEST_OPS: usize = 4096;
        if self.op_bound() < FEWEST_OPS { Some(std::num::NonZeroUsize::MIN) } else { self.threads }
    }

    /// A number that stays the same for as long as nothing is changed.
    pub fn revision(&self) -> u64 {
        self.tables.revision
    }

    /// One more than the highest index of a value.
    pub fn value_bound(&self) -> usize {
        self.tables.values.len()
    }

    /// The ops made since [`Ir::op_bound`] was `bound`.
    pub fn ops_since(&self, bound: usize) -> impl Iterator<Item = Op<'_>> {
        (bound..self.op_bound()).map(|index| self.op(OpId::from_index(index)))
    }

    /// One more than the highest index of an op.
    pub fn op_bound(&self) -> usize {
        self.tables.ops.len()
    }
}
