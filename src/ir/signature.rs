//! Remembering something about an op for all others with its signature. Most ops repeat an earlier one's.
//!
//! A signature is all of an op but its place and the identity of its operands and successors.

use std::hash::Hasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::{Attr, Op};

/// In a smaller input, remembering costs more than it saves.
const FEWEST_OPS: usize = 2048;
const MOST_WORDS: usize = 21;
/// Bounds the memory.
const MOST_ENTRIES: usize = 16 << 10;

#[derive(Default)]
pub struct Signature {
    words: [usize; MOST_WORDS],
    length: usize,
    hash: u64,
}

impl Signature {
    /// Whether the op has one: a small op without regions, in a large input. Filling it in place saves a copy.
    pub fn take_from(&mut self, op: Op) -> bool {
        let (operands, results, properties) = (op.operands(), op.results(), op.properties());
        let is_plain = op.region_ids().is_empty() && op.successor_ids().len() < 8;
        let is_small = operands.len() + results.len() <= MOST_WORDS - 4 && properties.len() <= usize::BITS as usize;
        if !is_plain || !is_small || op.ir.op_bound() < FEWEST_OPS {
            return false;
        }
        // An address may mean something else under another lease.
        self.words[3] = crate::lease::current_id() as usize;
        let mut length = 4;
        for group in [operands, results] {
            for (word, value) in self.words[length..].iter_mut().zip(group.ids()) {
                *word = op.ir.type_of(*value).address();
            }
            length += group.len();
        }
        let mut slots = 0;
        for (slot, attr) in properties.iter().enumerate().filter_map(|(slot, &attr)| Some((slot, attr?))) {
            let Some(word) = self.words.get_mut(length) else { return false };
            (*word, length, slots) = (attr.address(), length + 1, slots | 1 << slot);
        }
        self.words[0] = (op.kind().0 as usize) << 8 | op.successor_ids().len() << 5 | operands.len();
        (self.words[1], self.words[2]) = (slots, op.ir.tables[op.id].attributes.map_or(0, Attr::address));
        self.length = length;
        let mut hasher = FxHasher::default();
        self.words().iter().for_each(|&word| hasher.write_usize(word));
        self.hash = hasher.finish();
        true
    }

    fn is(&self, words: &[usize]) -> bool {
        words.len() == self.length && words.iter().zip(&self.words).all(|(first, second)| first == second)
    }

    fn words(&self) -> &[usize] {
        &self.words[..self.length]
    }
}

#[derive(Default)]
pub struct BySignature<V> {
    /// The signatures, end to end.
    words: Vec<usize>,
    entries: HashTable<(u64, Range<usize>, V)>,
}

impl<V> BySignature<V> {
    pub const fn new() -> Self {
        BySignature { words: Vec::new(), entries: HashTable::new() }
    }

    #[inline]
    pub fn get(&self, signature: &Signature) -> Option<&V> {
        let found = self.entries.find(signature.hash, |(_, range, _)| signature.is(&self.words[range.clone()]));
        found.map(|(_, _, value)| value)
    }

    /// For a signature that is not there yet.
    pub fn insert(&mut self, signature: &Signature, value: V) {
        if self.entries.len() == MOST_ENTRIES {
            self.words.clear();
            self.entries.clear();
        }
        let start = self.words.len();
        self.words.extend_from_slice(signature.words());
        self.entries.insert_unique(signature.hash, (signature.hash, start..self.words.len(), value), |entry| entry.0);
    }
}
