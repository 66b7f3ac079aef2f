//! Allocations, each with an identity, an owner and an address range of its own.
//!
//! An address holds a generation, an index into the table and an offset. The first byte lies well inside the range, so
//! that a pointer that strays to either side still names its allocation.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::fault::Site;
use super::registers::{Datum, Origin};
use super::shadow::Shadow;

pub const MOST_ALLOCATION_BYTES: u64 = 1 << 31;
/// For the program's data and all that is kept about it.
pub const MOST_BYTES: u64 = 8 << 30;

const START: u64 = 1 << 30;
const INDICES: usize = 1 << 24;
/// Function addresses lie above the last.
const GENERATIONS: u64 = 0x7F;
/// So many freed allocations are remembered before an index is used again.
const QUARANTINE: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Owner {
    Host,
    Device,
    /// Registered or managed: both sides reach it.
    Both,
    /// Of one block, or of one thread.
    Workgroup,
    Private,
    /// A tensor's storage, which both sides reach and no two threads write.
    Tensor,
    /// A buffer resource: a window on another allocation, beyond which loads give zero and stores are dropped.
    Window {
        base: u64,
        is_checked: bool,
    },
}

#[derive(Clone)]
pub struct Allocation {
    pub base: u64,
    pub size: u64,
    pub owner: Owner,
    pub site: Site,
    pub freed: Option<Site>,
    /// Whether the program frees it itself.
    pub is_on_heap: bool,
    pub is_constant: bool,
    /// Of a tensor's storage.
    pub(super) holders: u32,
    pub data: Vec<u8>,
    /// The bits of `data` that are defined.
    pub known: Vec<u8>,
    /// For undefined bytes that were stored. The others were never written.
    pub origins: FxHashMap<u64, Origin>,
    pub(super) shadow: Shadow,
}

#[derive(Clone, Default)]
pub struct Memory {
    /// The first is not used: small addresses are those of workgroup memory.
    table: Vec<Allocation>,
    free: VecDeque<usize>,
    pub used_bytes: u64,
}

pub fn index_of(address: u64) -> usize {
    (address >> 32) as usize % INDICES
}

impl Allocation {
    fn new(base: u64, size: u64, owner: Owner, site: Site) -> Allocation {
        let zeros = || vec![0; if matches!(owner, Owner::Window { .. }) { 0 } else { size as usize }];
        let (data, known, origins, shadow) = (zeros(), zeros(), FxHashMap::default(), Shadow::default());
        let (freed, is_on_heap, is_constant, holders) = (None, false, false, 0);
        Allocation { base, size, owner, site, freed, is_on_heap, is_constant, holders, data, known, origins, shadow }
    }

    fn footprint(&self) -> u64 {
        2 * self.data.len() as u64 + self.shadow.bytes + size_of::<Allocation>() as u64
    }

    /// `reader` is the origin if the bytes were never written.
    pub fn read(&self, offset: u64, bytes: u64, reader: Origin) -> Datum {
        let word = |from: &[u8], fill| {
            let mut word = [fill; 16];
            word[..bytes as usize].copy_from_slice(&from[offset as usize..][..bytes as usize]);
            u128::from_le_bytes(word)
        };
        let unknown = !word(&self.known, 0xFF);
        let stored = (unknown != 0).then(|| self.origins.get(&(offset + u64::from(unknown.trailing_zeros() / 8))));
        let origin = stored.flatten().copied().unwrap_or(Origin { allocated: Some(self.site), ..reader });
        Datum { bits: word(&self.data, 0), unknown, origin }
    }

    pub fn write(&mut self, offset: u64, bytes: u64, datum: Datum) {
        let range = offset as usize..(offset + bytes) as usize;
        self.data[range.clone()].copy_from_slice(&datum.bits.to_le_bytes()[..range.len()]);
        self.known[range.clone()].copy_from_slice(&(!datum.unknown).to_le_bytes()[..range.len()]);
        if datum.unknown != 0 {
            self.origins.extend((offset..offset + bytes).map(|offset| (offset, datum.origin)));
        }
    }

    pub fn initialize(&mut self, bytes: &[u8]) {
        let count = bytes.len().min(self.data.len());
        self.data[..count].copy_from_slice(&bytes[..count]);
        self.known.fill(0xFF);
    }
}

impl Memory {
    pub fn spend(&mut self, bytes: u64) -> Result<(), String> {
        self.used_bytes += bytes;
        if self.used_bytes > MOST_BYTES {
            return Err(format!("makes the simulation need more than {MOST_BYTES} bytes of memory"));
        }
        Ok(())
    }

    pub fn allocate(&mut self, size: u64, owner: Owner, site: Site) -> Result<&mut Allocation, String> {
        if size > MOST_ALLOCATION_BYTES {
            return Err(format!("allocates {size} bytes, but the simulator allows {MOST_ALLOCATION_BYTES} at once"));
        }
        if self.table.is_empty() {
            self.table.push(Allocation::new(0, 0, Owner::Both, site));
        }
        let reused = (self.free.len() > QUARANTINE).then(|| self.free.pop_front()).flatten();
        let index = reused.unwrap_or(self.table.len());
        if index == INDICES {
            return Err(format!("makes more than {INDICES} allocations that are alive at once"));
        }
        let generation = reused.map_or(0, |index| ((self.table[index].base >> 56) + 1) % GENERATIONS);
        let allocation = Allocation::new(generation << 56 | (index as u64) << 32 | START, size, owner, site);
        self.spend(allocation.footprint())?;
        match reused {
            Some(index) => self.table[index] = allocation,
            None => self.table.push(allocation),
        }
        Ok(&mut self.table[index])
    }

    /// Puts new memory at the address of an empty allocation.
    pub fn refill(&mut self, address: u64, data: &[u8]) {
        let empty = self.at(address);
        *empty = Allocation::new(empty.base, data.len() as u64, empty.owner, empty.site);
        empty.initialize(data);
        self.used_bytes += 2 * data.len() as u64;
    }

    pub fn release(&mut self, address: u64, site: Site) {
        let allocation = &mut self.table[index_of(address)];
        self.used_bytes -= allocation.footprint();
        let emptied = Allocation::new(allocation.base, 0, allocation.owner, allocation.site);
        *allocation = Allocation { size: allocation.size, freed: Some(site), ..emptied };
        self.free.push_back(index_of(address));
    }

    /// The allocation in whose range the address lies, or a later one that has taken over its index.
    #[inline]
    pub fn around(&self, address: u64) -> Option<&Allocation> {
        self.table.get(index_of(address)).filter(|_| index_of(address) != 0 && address >> 56 < GENERATIONS)
    }

    /// Of an address that has been checked.
    #[inline]
    pub fn at(&mut self, address: u64) -> &mut Allocation {
        &mut self.table[index_of(address)]
    }
}
