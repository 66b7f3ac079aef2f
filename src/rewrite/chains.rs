//! Looking back through a chain of inserts. An index of long chains lets a fold skip those that wrote elsewhere.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::ir::{Op, OpId, Value, ValueId};

/// The most ops of a chain at which one fold or pattern looks one by one. It also ends the way round a ring.
pub const MOST_LOOKS: usize = 1024;
/// Shorter chains are not indexed.
const FEWEST_LOOKS: usize = 16;

/// For the ops of one kind: which operand an op inserts into, and at what position. A negative index is not known.
pub type AsInsert = fn(Op) -> Option<(usize, &'static [i64])>;

struct Link {
    op: OpId,
    operand: usize,
    base: ValueId,
    position: &'static [i64],
}

#[derive(Default)]
pub struct Chains {
    /// In each, an op inserts into the result of the one before it.
    chains: Vec<Vec<Link>>,
    /// The chain of each op, and its place there.
    places: FxHashMap<OpId, (usize, usize)>,
    /// For a chain and a [`key`], the places in ascending order.
    writers: FxHashMap<(usize, u64), SmallVec<[u32; 2]>>,
}

/// Stands for the inserts at a position, or for those anywhere inside it. A collision only shortens a skip.
fn key(position: &[i64], is_inside: bool) -> u64 {
    FxBuildHasher.hash_one((position, is_inside))
}

fn known_part(position: &[i64]) -> &[i64] {
    &position[..position.iter().take_while(|&&index| index >= 0).count()]
}

impl Link {
    fn keys(&self) -> impl Iterator<Item = u64> {
        let position = known_part(self.position);
        (0..=position.len()).map(move |length| key(&position[..length], length < position.len()))
    }
}

impl Chains {
    /// `from`, or an earlier value of its chain that holds the same at `wanted`. `looks` counts the ops seen so far.
    pub fn skip<'a>(&mut self, from: Value<'a>, wanted: &[i64], looks: usize, as_insert: AsInsert) -> Value<'a> {
        let Some((chain, place)) = (looks >= FEWEST_LOOKS).then(|| self.place_of(from, as_insert)).flatten() else {
            return from;
        };
        let wanted = known_part(wanted);
        let keys = (0..=wanted.len()).map(|length| key(&wanted[..length], false)).chain([key(wanted, true)]);
        let last_of = |places: &[u32]| places[..places.partition_point(|&it| it as usize <= place)].last().copied();
        let nearest = keys.filter_map(|key| last_of(self.writers.get(&(chain, key))?)).max();
        let op = from.ir.op(self.chains[chain][nearest.unwrap_or(0) as usize].op);
        if op.is_erased() { from } else { op.result(0) }
    }

    /// An op that now inserts into another value ends its chain.
    pub(super) fn note_change(&mut self, op: Op) {
        if let Some(&(chain, place)) = self.places.get(&op.id) {
            let Link { operand, base, .. } = self.chains[chain][place];
            if op.operands().ids().get(operand) != Some(&base) {
                self.truncate(chain, place);
            }
        }
    }

    /// Adds the inserts that lead to a value, as far as they are new.
    fn place_of(&mut self, value: Value, as_insert: AsInsert) -> Option<(usize, usize)> {
        let (mut earlier, mut links, mut known) = (value, Vec::new(), None);
        while let Some((op, (operand, position))) = earlier.defining_op().and_then(|op| Some((op, as_insert(op)?))) {
            known = self.places.get(&op.id).copied();
            if known.is_some() {
                break;
            } else if links.len() == value.ir.op_bound() {
                return None;
            }
            earlier = op.operand(operand);
            links.push(Link { op: op.id, operand, base: earlier.id, position });
        }
        let chain = match known {
            _ if links.is_empty() => return known,
            // Of two branches, the longer one continues the chain.
            Some((chain, place)) if self.chains[chain].len() - place <= links.len() => {
                self.truncate(chain, place + 1);
                chain
            }
            _ => {
                self.chains.push(Vec::new());
                self.chains.len() - 1
            }
        };
        for link in links.into_iter().rev() {
            let place = self.chains[chain].len();
            link.keys().for_each(|key| self.writers.entry((chain, key)).or_default().push(place as u32));
            self.places.insert(link.op, (chain, place));
            self.chains[chain].push(link);
        }
        Some((chain, self.chains[chain].len() - 1))
    }

    fn truncate(&mut self, chain: usize, length: usize) {
        for link in self.chains[chain].drain(length..) {
            link.keys().for_each(|key| _ = self.writers.get_mut(&(chain, key)).and_then(SmallVec::pop));
            self.places.remove(&link.op);
        }
    }
}
