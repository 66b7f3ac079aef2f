//! Finding an inherent attribute's slot by its name, which hand-written syntax and verifiers do all the time.

use super::List;

const SHORT_NAME: usize = 15;
const BUCKETS: usize = 64;

pub struct SlotNames {
    pub keys: List<u128>,
    /// For each [`bucket`], a slot before which no name is of that bucket. `llvm.func` has over forty.
    pub starts: [u8; BUCKETS],
}

impl Default for SlotNames {
    fn default() -> SlotNames {
        SlotNames { keys: List::default(), starts: [u8::MAX; BUCKETS] }
    }
}

/// The length and some bytes, which are all of a short name. Overlapping reads spare a call to copy memory.
#[inline(always)]
fn key_of(name: &str) -> u128 {
    let (bytes, length) = (name.as_bytes(), name.len().min(u8::MAX.into()) as u64);
    let (head, tail) = if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u64::from_le_bytes(head), u64::from_le_bytes(tail) >> 8)
    } else if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u32::from_le_bytes(head).into(), u32::from_le_bytes(tail).into())
    } else {
        (bytes.iter().fold(0, |head, &byte| head << 8 | u64::from(byte)), 0)
    };
    u128::from(head) << 64 | u128::from(tail << 8 | length)
}

#[inline(always)]
fn bucket(key: u128) -> usize {
    const SPREADER: u64 = 0x9E37_79B9_7F4A_7C15;
    ((key as u64 ^ (key >> 64) as u64).wrapping_mul(SPREADER) >> (u64::BITS - BUCKETS.ilog2())) as usize
}

impl SlotNames {
    pub fn push(&mut self, name: &str) {
        let key = key_of(name);
        let start = &mut self.starts[bucket(key)];
        *start = u8::try_from(self.keys.len()).map_or(*start, |slot| slot.min(*start));
        self.keys.to_mut().push(key);
    }

    /// `has_name` tells apart the long names that start and end alike.
    #[inline(always)]
    pub fn find(&self, name: &str, has_name: impl Fn(usize) -> bool) -> Option<usize> {
        let key = key_of(name);
        // `Iterator::find` would not be inlined.
        let mut slot = usize::from(self.starts[bucket(key)]);
        while *self.keys.get(slot)? != key || (name.len() > SHORT_NAME && !has_name(slot)) {
            slot += 1;
        }
        Some(slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_many_names_is_found_in_its_slot() {
        let names: Vec<_> = (0..600).flat_map(|n| [format!("a{n}"), format!("alike_at_{n:03}_both_ends")]).collect();
        let mut slots = SlotNames::default();
        names.iter().for_each(|name| slots.push(name));
        let find = |name: &str| slots.find(name, |slot| names[slot] == name);
        assert!(names.iter().enumerate().all(|(slot, name)| find(name) == Some(slot)));
        assert_eq!([find("a600"), find("alike_at_600_both_ends"), find("")], [None; 3]);
    }
}
