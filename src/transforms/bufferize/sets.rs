//! Sets of tensors that may share a buffer, each with its writes and the stretches of time in which it must not change.
//!
//! Two sets are compared by looking up the entries of the smaller in the larger, and joined by moving them there. That
//! keeps a long chain of ops on one buffer from taking quadratic time.

use std::collections::BTreeSet;

use super::order::{Span, Time};

/// An interval tree whose nodes are implicit: a span belongs to the highest bit in which its ends differ.
#[derive(Default)]
struct Intervals {
    /// The level, one end, and the entry.
    starts: BTreeSet<(u32, Time, usize)>,
    ends: BTreeSet<(u32, Time, usize)>,
    /// A bit for each level in use.
    levels: u64,
}

impl Intervals {
    fn insert(&mut self, span: &Span, entry: usize) {
        let level = Time::BITS - (span.start() ^ span.end()).leading_zeros();
        self.starts.insert((level, *span.start(), entry));
        self.ends.insert((level, *span.end(), entry));
        self.levels |= 1 << level;
    }

    /// The spans of a node all cross its middle, so on either side of that one end decides.
    fn around(&self, time: Time) -> impl Iterator<Item = usize> {
        let levels = (0..=Time::BITS).filter(|level| self.levels >> level & 1 == 1);
        let found = levels.flat_map(move |level| {
            let low_bits = ((1u64 << level) - 1) as Time;
            match time & low_bits <= low_bits / 2 {
                true => self.starts.range((level, time & !low_bits, 0)..=(level, time, usize::MAX)),
                false => self.ends.range((level, time, 0)..=(level, time | low_bits, usize::MAX)),
            }
        });
        found.map(|entry| entry.2)
    }
}

#[derive(Default)]
pub struct Set {
    /// Each window with its number.
    windows: Vec<(Span, usize)>,
    index: Intervals,
    /// Each write's time and number.
    writes: BTreeSet<(Time, usize)>,
    pub is_read: bool,
    pub is_read_only: bool,
    /// Several threads write it, though it was made outside them.
    pub is_contended: bool,
    /// The first and the last member.
    members: [usize; 2],
}

impl Set {
    pub fn add_window(&mut self, span: Span, number: usize) {
        self.index.insert(&span, number);
        self.windows.push((span, number));
    }

    pub fn add_write(&mut self, time: Time, number: usize) {
        self.writes.insert((time, number));
    }

    pub fn is_written(&self) -> bool {
        !self.writes.is_empty()
    }

    pub fn windows_around(&self, time: Time) -> impl Iterator<Item = usize> {
        self.index.around(time)
    }

    pub fn writes_in(&self, span: &Span) -> impl Iterator<Item = usize> + use<'_> {
        self.writes.range((*span.start(), 0)..=(*span.end(), usize::MAX)).map(|write| write.1)
    }

    fn size(&self) -> usize {
        self.windows.len() + self.writes.len()
    }

    /// Each window of one set with each write of the other that falls into it.
    pub fn overlaps<'s>(&'s self, other: &'s Set) -> impl Iterator<Item = (usize, usize)> {
        let (small, large) = if self.size() <= other.size() { (self, other) } else { (other, self) };
        let disturbed =
            small.windows.iter().flat_map(|(span, window)| large.writes_in(span).map(|write| (*window, write)));
        let disturbing = |&(time, write): &(Time, usize)| large.windows_around(time).map(move |window| (window, write));
        disturbed.chain(small.writes.iter().flat_map(disturbing))
    }
}

pub struct Sets {
    /// Only those of leaders are in use.
    sets: Vec<Set>,
    leaders: Vec<usize>,
    counts: Vec<usize>,
    next_members: Vec<Option<usize>>,
}

impl Sets {
    pub fn singletons(count: usize) -> Sets {
        let sets = (0..count).map(|member| Set { members: [member; 2], ..Set::default() }).collect();
        Sets { sets, leaders: (0..count).collect(), counts: vec![1; count], next_members: vec![None; count] }
    }

    pub fn leader(&self, mut member: usize) -> usize {
        while self.leaders[member] != member {
            member = self.leaders[member];
        }
        member
    }

    pub fn of(&self, member: usize) -> &Set {
        &self.sets[self.leader(member)]
    }

    pub fn of_mut(&mut self, member: usize) -> &mut Set {
        let leader = self.leader(member);
        &mut self.sets[leader]
    }

    pub fn members(&self, member: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.of(member).members[0]), |&member| self.next_members[member])
    }

    /// The members of the first set come first.
    pub fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.leader(first), self.leader(second));
        if first == second {
            return;
        }
        let (mut large, mut small) = (std::mem::take(&mut self.sets[first]), std::mem::take(&mut self.sets[second]));
        self.next_members[large.members[1]] = Some(small.members[0]);
        let members = [large.members[0], small.members[1]];
        if large.size() < small.size() {
            std::mem::swap(&mut large, &mut small);
        }
        small.windows.into_iter().for_each(|(span, number)| large.add_window(span, number));
        large.writes.extend(small.writes);
        large.is_read |= small.is_read;
        large.is_read_only |= small.is_read_only;
        large.is_contended |= small.is_contended;
        large.members = members;
        let (leader, follower) =
            if self.counts[first] < self.counts[second] { (second, first) } else { (first, second) };
        self.counts[leader] += self.counts[follower];
        self.leaders[follower] = leader;
        self.sets[leader] = large;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_finds_exactly_the_spans_around_it() {
        let spans: Vec<Span> = (0..40).flat_map(|start| (start..40).map(move |end| start..=end)).collect();
        let mut intervals = Intervals::default();
        spans.iter().enumerate().for_each(|(entry, span)| intervals.insert(span, entry));
        for time in 0..42 {
            let expected: BTreeSet<_> = (0..spans.len()).filter(|&entry| spans[entry].contains(&time)).collect();
            assert_eq!(intervals.around(time).collect::<BTreeSet<_>>(), expected);
        }
    }
}
