//! Counts what a chip's memory would do for the accesses of each wave, and how often its lanes part.

use rustc_hash::FxHashMap;

use super::fault::Site;
use super::memory::{Memory, Owner};
use super::registers::{Lanes, Reg, Registers};
use crate::target::chips::MemorySystem;

/// The most that one instruction moves for a lane.
const WIDEST_BYTES: u64 = 16;
const BANK_BYTES: u64 = 4;

/// A request is one instruction of one wave.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Counts {
    pub global_requests: u64,
    pub transactions: u64,
    /// What the same bytes would take if they lay together and aligned.
    pub ideal_transactions: u64,
    pub shared_requests: u64,
    /// The passes that are added because lanes want different words of one bank.
    pub bank_conflicts: u64,
    pub branches: u64,
    pub divergent_branches: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Counts) {
        self.global_requests += other.global_requests;
        self.transactions += other.transactions;
        self.ideal_transactions += other.ideal_transactions;
        self.shared_requests += other.shared_requests;
        self.bank_conflicts += other.bank_conflicts;
        self.branches += other.branches;
        self.divergent_branches += other.divergent_branches;
    }
}

/// One scalar of a load or a store, as the code has it.
#[derive(Clone, Copy)]
pub struct Piece {
    pub address: Reg,
    pub offset: u64,
    pub bytes: u64,
    pub is_write: bool,
    /// Grows along the code, and so tells the next element of a vector from the next trip of a loop.
    pub position: usize,
    pub system: MemorySystem,
}

/// The machine moves a vector scalar by scalar. Those that follow each other are put together again here.
struct Request {
    owner: (Site, u32, u64),
    last: Piece,
    bytes: u64,
    addresses: [u64; 64],
    shared_lanes: u64,
    global_lanes: u64,
}

#[derive(Default)]
pub struct Traffic {
    counts: FxHashMap<Site, Counts>,
    open: Option<Request>,
}

impl Traffic {
    /// `owner` is the op, the wave's first thread and its active lanes.
    pub fn count_access(&mut self, piece: Piece, owner: (Site, u32, u64), regs: &Registers, memory: &Memory) {
        let mut request =
            Request { owner, last: piece, bytes: piece.bytes, addresses: [0; 64], shared_lanes: 0, global_lanes: 0 };
        for lane in Lanes(owner.2) {
            let address = &mut request.addresses[lane];
            *address = regs.row(piece.address)[lane].get().wrapping_add(piece.offset);
            match memory.around(*address).map(|found| (found.owner, found.base)) {
                None if *address >> 32 == 0 => request.shared_lanes |= 1 << lane,
                None | Some((Owner::Private | Owner::Workgroup, _)) => {}
                Some((owner, start)) => {
                    if let Owner::Window { base, .. } = owner {
                        *address = base.wrapping_add(address.wrapping_sub(start));
                    }
                    request.global_lanes |= 1 << lane;
                }
            }
        }
        self.add(request);
    }

    pub fn count_branch(&mut self, site: Site, is_divergent: bool) {
        let counts = self.counts.entry(site).or_default();
        counts.branches += 1;
        counts.divergent_branches += u64::from(is_divergent);
    }

    pub fn finish(mut self) -> FxHashMap<Site, Counts> {
        self.close();
        self.counts
    }

    fn add(&mut self, next: Request) {
        let continues = |open: &&mut Request| {
            (open.owner, open.last.is_write) == (next.owner, next.last.is_write)
                && open.last.position < next.last.position
                && open.bytes + next.bytes <= WIDEST_BYTES
                && Lanes(next.owner.2).all(|lane| open.addresses[lane].wrapping_add(open.bytes) == next.addresses[lane])
        };
        match self.open.as_mut().filter(continues) {
            Some(open) => (open.last, open.bytes) = (next.last, open.bytes + next.bytes),
            None => {
                self.close();
                self.open = Some(next);
            }
        }
    }

    fn close(&mut self) {
        let Some(request) = self.open.take() else { return };
        let counts = self.counts.entry(request.owner.0).or_default();
        if request.global_lanes != 0 {
            let size = request.last.system.transaction_bytes;
            counts.global_requests += 1;
            counts.transactions += request.units(request.global_lanes, size).len() as u64;
            counts.ideal_transactions += (request.units(request.global_lanes, 1).len() as u64).div_ceil(size);
        }
        if request.shared_lanes != 0 {
            counts.shared_requests += 1;
            counts.bank_conflicts += request.conflicts();
        }
    }
}

impl Request {
    /// The aligned pieces of this size that the lanes touch, each once.
    fn units(&self, lanes: u64, size: u64) -> Vec<u64> {
        let starts = Lanes(lanes).map(|lane| self.addresses[lane]);
        let mut units: Vec<u64> = starts.flat_map(|at| at / size..=at.saturating_add(self.bytes - 1) / size).collect();
        units.sort_unstable();
        units.dedup();
        units
    }

    /// A pass serves as many lanes as the banks are wide enough for, but at most 32, and one word of each bank.
    fn conflicts(&self) -> u64 {
        let MemorySystem { banks, pairs_distant_lanes, .. } = self.last.system;
        let together = (banks * BANK_BYTES / self.bytes.next_power_of_two()).clamp(1, 32) as usize;
        let mut groups = [0u64; 64];
        for lane in Lanes(self.shared_lanes) {
            let group = match pairs_distant_lanes && self.bytes == WIDEST_BYTES && !self.last.is_write {
                true => lane / 32 * 4 + ((lane / 4 % 4) ^ (lane / 16 % 2)),
                false => lane / together,
            };
            groups[group] |= 1 << lane;
        }
        let added_passes = |lanes: u64| {
            let mut words = vec![0u64; banks as usize];
            self.units(lanes, BANK_BYTES).into_iter().for_each(|word| words[(word % banks) as usize] += 1);
            words.into_iter().max().unwrap_or(1) - 1
        };
        groups.into_iter().filter(|&lanes| lanes != 0).map(added_passes).sum()
    }
}
