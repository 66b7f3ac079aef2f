//! Fences, and the barriers of waves, blocks and clusters. Arriving never blocks; it gives a phase to wait for.

use super::code::Flow;
use super::context::{Barrier, Context};
use super::fault::{Checked, Kind};
use super::order::{ASYNC, Moment, View};
use super::registers::Lanes;

/// Which barrier is meant.
#[derive(Clone, Copy)]
pub enum Meeting {
    /// One of a block's. Without a count it is for all of its threads.
    Block {
        id: u64,
        threads: Option<u32>,
    },
    Cluster,
}

/// Objects of the order that are no addresses.
fn object(kind: u64, thread: u32, number: u64) -> u64 {
    (0x80 | kind) << 56 | (number % (1 << 24)) << 32 | u64::from(thread)
}

impl Barrier {
    fn complete(&mut self, now: u32) {
        (self.phase, self.arrived, self.completed_at) = (self.phase + 1, 0, now);
        self.votes = [0, self.votes[0]];
    }
}

impl Context<'_> {
    pub fn fence(&mut self, acquires: bool, releases: bool) {
        for lane in self.lanes() {
            if acquires {
                self.acquire_observed(lane);
            }
            if releases {
                self.wave.threads[lane].fence = Some(self.moment(lane));
            }
        }
        self.world.order.tick();
    }

    fn acquire_observed(&mut self, lane: usize) {
        let thread = self.thread(lane);
        for (object, seen) in self.wave.threads[lane].observed.drain(..) {
            self.world.order.acquire(object, thread, seen);
        }
    }

    /// Orders what the lanes have done before what any of them does next.
    pub fn sync_lanes(&mut self, lanes: u64) {
        if lanes.count_ones() == self.wave.team.count {
            self.wave.team.synced = self.world.order.tick();
            return;
        }
        let (object, now) = (object(0, self.thread(0), u64::from(self.world.order.now)), self.world.order.now);
        for lane in Lanes(lanes) {
            let moment = self.moment(lane);
            self.world.order.release(object, moment);
        }
        self.world.order.tick();
        Lanes(lanes).for_each(|lane| self.world.order.acquire(object, self.wave.team.first + lane as u32, now));
    }

    /// A lane comes to a `bar.warp.sync`, which need not be the same op for all of `members`.
    pub fn come_to_lanes(&mut self, lane: usize, members: u64) {
        self.wave.threads[lane].meeting = members | 1 << lane;
    }

    pub fn wait_for_lanes(&mut self) -> Flow {
        let mut flow = Flow::Next;
        for lane in self.lanes() {
            let members = self.wave.threads[lane].meeting;
            let live = members & self.wave.live;
            if Lanes(live).any(|other| self.wave.threads[other].meeting != members) {
                flow = Flow::Gather;
            } else if live != 0 {
                Lanes(live).for_each(|other| self.wave.threads[other].meeting = 0);
                self.sync_lanes(live);
            }
        }
        flow
    }

    fn key(&self, meeting: Meeting) -> u64 {
        match meeting {
            Meeting::Block { id, .. } => object(1, self.block().team.first, id),
            Meeting::Cluster => object(2, self.cluster.blocks[0].team.first, 0),
        }
    }

    pub fn barrier(&mut self, meeting: Meeting) -> &mut Barrier {
        let key = self.key(meeting);
        self.cluster.barriers.entry(key).or_default()
    }

    /// The lanes arrive, of which `votes` hold a predicate. `is_split` says that they may work before they wait, and
    /// `is_aligned` that all must arrive through one op. Gives the phase.
    pub fn arrive(
        &mut self,
        meeting: Meeting,
        lanes: u64,
        votes: u32,
        [is_split, is_aligned]: [bool; 2],
    ) -> Checked<u64> {
        let (lane, block_threads) = (lanes.trailing_zeros() as usize, self.block().team.count);
        let expected = match meeting {
            Meeting::Block { threads, .. } => threads.unwrap_or(block_threads),
            Meeting::Cluster => block_threads * self.cluster.blocks.len() as u32,
        };
        let is_whole_block = matches!(meeting, Meeting::Block { threads: None, .. }) && !is_split;
        for lane in Lanes(lanes) {
            self.acquire_observed(lane);
            if !is_whole_block {
                let (key, moment) = (self.key(meeting), self.moment(lane));
                self.world.order.release(key, moment);
            }
        }
        let (own, now) = ((self.site, self.thread(lane)), self.world.order.now);
        let barrier = self.barrier(meeting);
        if barrier.arrived == 0 {
            (barrier.opener, barrier.expected) = (own, expected);
        }
        let (phase, (site, thread)) = (barrier.phase, barrier.opener);
        if is_aligned && site != own.0 {
            let fault = self.fault(Kind::Barrier, lane, "is reached while other threads of the block wait elsewhere");
            return Err(fault.with_note(site, Some(thread), "is where they wait"));
        }
        barrier.arrived += lanes.count_ones();
        barrier.votes[0] += votes;
        let is_complete = barrier.arrived >= expected;
        if is_complete {
            barrier.complete(now);
        }
        let now = self.world.order.tick();
        if is_complete && is_whole_block {
            self.cluster.blocks[self.wave.rank].team.synced = now;
        }
        self.world.version += 1;
        Ok(phase)
    }

    /// Whether the phase is over.
    pub fn has_passed(&mut self, meeting: Meeting, lane: usize, phase: u64) -> bool {
        let (key, thread, barrier) = (self.key(meeting), self.thread(lane), self.barrier(meeting));
        let (has_passed, seen) = (barrier.phase > phase, barrier.completed_at);
        if has_passed {
            self.world.order.acquire(key, thread, seen);
        }
        has_passed
    }

    fn mbarrier_key(&mut self, lane: usize, address: u64) -> Checked<u64> {
        Ok(self.reach(lane, address, 8, true)?.unwrap_or(address))
    }

    pub fn init_mbarrier(&mut self, lane: usize, address: u64, count: u32) -> Checked {
        let key = self.mbarrier_key(lane, address)?;
        self.cluster.barriers.insert(key, Barrier { expected: count, ..Barrier::default() });
        Ok(())
    }

    fn mbarrier(&mut self, lane: usize, address: u64) -> Checked<(u64, &mut Barrier)> {
        let key = self.mbarrier_key(lane, address)?;
        if !self.cluster.barriers.contains_key(&key) {
            let fault = self.fault(Kind::Uninitialized, lane, "uses an mbarrier that has not been initialized");
            return Err(self.noting_allocation(fault, lane, address));
        }
        Ok((key, self.cluster.barriers.entry(key).or_default()))
    }

    /// Adds to the arrivals, and to the bytes that are awaited; `dropped` arrivals are no longer expected afterwards.
    /// Gives the phase.
    pub fn update_mbarrier(
        &mut self,
        lane: usize,
        address: u64,
        [arrivals, bytes, dropped]: [i64; 3],
        released: Moment,
    ) -> Checked<u64> {
        let (own, now) = ((self.site, self.thread(lane)), self.world.order.now);
        let (key, barrier) = self.mbarrier(lane, address)?;
        let phase = barrier.phase;
        barrier.opener = own;
        barrier.arrived = barrier.arrived.saturating_add((arrivals - dropped) as u32);
        barrier.expected = barrier.expected.saturating_sub(dropped as u32);
        barrier.pending_bytes = barrier.pending_bytes.saturating_add(bytes);
        if barrier.arrived > barrier.expected {
            let text = format!("makes {} arrivals at an mbarrier for {}", barrier.arrived, barrier.expected);
            return Err(self.fault(Kind::Barrier, lane, text));
        }
        if barrier.arrived == barrier.expected && barrier.pending_bytes == 0 {
            barrier.complete(now);
        }
        self.world.order.release(key, released);
        self.world.order.tick();
        self.world.version += 1;
        Ok(phase)
    }

    /// Whether the latest phase of this parity is over.
    pub fn test_mbarrier(&mut self, lane: usize, address: u64, parity: u64) -> Checked<bool> {
        let thread = self.thread(lane);
        let (key, barrier) = self.mbarrier(lane, address)?;
        let (is_over, seen) = (barrier.phase & 1 != parity & 1, barrier.completed_at);
        if is_over {
            self.world.order.acquire(key, thread, seen);
        }
        Ok(is_over)
    }

    /// The end of a lane's asynchronous copies from one time to another.
    pub fn copies_between(&self, lane: usize, times: [u32; 2]) -> Moment {
        Moment { thread: self.thread(lane) | ASYNC, times, view: View::default() }
    }

    pub fn commit_copies(&mut self, is_bulk: bool) {
        for lane in self.lanes() {
            self.wave.threads[lane].copy_groups[usize::from(is_bulk)].push_back(self.world.order.now);
        }
        self.world.order.tick();
    }

    /// Waits until at most `left` groups are unfinished.
    pub fn wait_for_copies(&mut self, is_bulk: bool, left: usize) {
        for lane in self.lanes() {
            let groups = &mut self.wave.threads[lane].copy_groups[usize::from(is_bulk)];
            let Some(until) = groups.drain(..groups.len().saturating_sub(left)).next_back() else { continue };
            let (thread, moment) = (self.thread(lane), self.copies_between(lane, [0, until]));
            self.world.order.release(object(3, thread, 0), moment);
            self.world.order.acquire(object(3, thread, 0), thread, self.world.order.now);
        }
        self.world.order.tick();
    }
}
