//! Loads, stores and copies, with every check on them.

use std::cell::Cell;

use super::context::Context;
use super::fault::{Checked, Fault, Kind, Site};
use super::memory::{Allocation, Owner};
use super::order::{ASYNC, Stamp, Touch};
use super::registers::{Datum, Lanes, Origin, Reg, Registers};
use super::shadow::Visitor;

/// Workgroup memory has addresses of 32 bits, as on the chips: the rank of another block of the cluster plus one, the
/// number of a buffer plus one, and an offset. The low 18 bits are what they would be if the buffers lay side by side.
pub const RANK_SHIFT: u32 = 27;
const BUFFER_SHIFT: u32 = 20;
const BUFFER_START: u64 = 1 << 18;
const MOST_BUFFERS: usize = (1 << (RANK_SHIFT - BUFFER_SHIFT)) - 1;

/// How an access takes part in the order.
#[derive(Clone, Copy, PartialEq, Default)]
pub struct Manner {
    pub is_atomic: bool,
    pub acquires: bool,
    pub releases: bool,
    /// It is over only when the thread has waited for it.
    pub is_async: bool,
}

impl Manner {
    pub const PLAIN: Manner = Manner { is_atomic: false, acquires: false, releases: false, is_async: false };
    pub const RELAXED: Manner = Manner { is_atomic: true, ..Manner::PLAIN };
    pub const ORDERED: Manner = Manner { acquires: true, releases: true, ..Manner::RELAXED };
    pub const ASYNC: Manner = Manner { is_async: true, ..Manner::PLAIN };
}

#[derive(Clone, Copy)]
pub struct Access {
    pub address: Reg,
    pub offset: u64,
    pub value: Reg,
    /// A power of two.
    pub alignment: u64,
    pub manner: Manner,
}

/// Bytes that were read, to be written elsewhere.
pub struct Bytes {
    data: Vec<u8>,
    known: Vec<u8>,
    origins: Vec<(u64, Origin)>,
}

impl Bytes {
    pub fn undefined(count: u64) -> Bytes {
        Bytes { data: vec![0; count as usize], known: vec![0; count as usize], origins: Vec::new() }
    }

    pub fn known(data: Vec<u8>) -> Bytes {
        Bytes { known: vec![0xFF; data.len()], data, origins: Vec::new() }
    }
}

fn verb(is_write: bool) -> &'static str {
    if is_write { "writes" } else { "reads" }
}

#[inline(always)]
fn word_at<const BYTES: usize>(bytes: &[u8], offset: u64) -> u64 {
    let mut word = [0; 8];
    word[..BYTES].copy_from_slice(&bytes[offset as usize..][..BYTES]);
    u64::from_le_bytes(word)
}

/// The quickest way to read, for the first lanes of a wave. `None` if anything is amiss with one of them.
#[inline(always)]
fn read_wave<const BYTES: usize>(
    allocation: &mut Allocation,
    offsets: impl ExactSizeIterator<Item = u64> + Clone,
    alignment: u64,
    values: &[Cell<u64>],
    reader: Option<&mut Visitor>,
    is_cluster: bool,
) -> Option<()> {
    let (data, mut known, mut low_bits) = (allocation.data.as_chunks::<BYTES>().0, u64::MAX, 0);
    let definedness = allocation.known.as_chunks::<BYTES>().0.get(..data.len())?;
    for (offset, value) in offsets.clone().zip(values) {
        let index = offset as usize / BYTES;
        value.set(word_at::<BYTES>(data.get(index)?, 0));
        known &= word_at::<BYTES>(&definedness[index], 0);
        low_bits |= offset;
    }
    (known == u64::MAX >> (64 - 8 * BYTES) && low_bits & (alignment.max(BYTES as u64) - 1) == 0).then_some(())?;
    let (Some(reader), is_local) = (reader, allocation.owner == Owner::Workgroup && !is_cluster) else {
        return Some(());
    };
    allocation.shadow.read_wave(offsets, BYTES as u64, reader, is_local).ok()
}

impl Context<'_> {
    /// The address of the workgroup buffer that an op declares.
    pub fn workgroup_buffer(&mut self, declaration: Site, bytes: u64) -> Checked<u64> {
        let buffers = &mut self.cluster.buffers;
        let known = buffers.iter().position(|&(site, _)| site == declaration);
        let number = known.unwrap_or(buffers.len());
        if known.is_none() {
            buffers.push((declaration, bytes));
            let total = buffers.iter().fold(0, |total, &(_, bytes)| bytes.saturating_add(total));
            let refuse = |kind, text| Err(self.fault(kind, self.first_lane(), text));
            match self.cluster.device.map(|device| device.chip) {
                None => return refuse(Kind::HostMemory, "uses workgroup memory outside a kernel".into()),
                Some(chip) if total > chip.block_shared_memory => {
                    let (name, most) = (chip.name, chip.block_shared_memory);
                    return refuse(Kind::Launch, format!("needs {total} bytes of workgroup memory; {name} has {most}"));
                }
                _ if number == MOST_BUFFERS => {
                    return refuse(Kind::Limit, format!("needs more than {MOST_BUFFERS} workgroup buffers"));
                }
                _ => {}
            }
        }
        Ok(self.buffer_start(number))
    }

    fn buffer_start(&self, number: usize) -> u64 {
        let before: u64 = self.cluster.buffers[..number].iter().map(|(_, bytes)| bytes.next_multiple_of(1024)).sum();
        ((number as u64 + 1) << BUFFER_SHIFT) + BUFFER_START + before
    }

    /// Completes an address of workgroup memory of which only the low 18 bits were kept.
    pub fn completed(&self, low_bits: u64) -> u64 {
        let mut starts = (0..self.cluster.buffers.len()).map(|number| self.buffer_start(number));
        starts
            .rfind(|start| start % BUFFER_START <= low_bits)
            .map_or(0, |start| start - start % BUFFER_START + low_bits)
    }

    /// Turns an address of workgroup memory, which is relative to the block, into one of its allocation.
    pub fn absolute(&mut self, lane: usize, address: u64) -> Checked<u64> {
        let rank = ((address >> RANK_SHIFT) as usize).checked_sub(1).unwrap_or(self.wave.rank);
        let number = ((address % (1 << RANK_SHIFT)) as usize >> BUFFER_SHIFT).wrapping_sub(1);
        let (Some(block), Some(&(site, bytes))) = (self.cluster.blocks.get_mut(rank), self.cluster.buffers.get(number))
        else {
            return Ok(address);
        };
        if block.exited == block.team.count {
            return Err(self.fault(Kind::UseAfterFree, lane, "uses the workgroup memory of a block that has exited"));
        }
        block.buffers.resize(self.cluster.buffers.len(), None);
        let base = match block.buffers[number] {
            Some(base) => base,
            None => {
                let allocation = self.allocate(lane, bytes, Owner::Workgroup)?;
                allocation.site = site;
                let base = allocation.base;
                *self.cluster.blocks[rank].buffers[number].insert(base)
            }
        };
        Ok(base + address % (1 << RANK_SHIFT) - self.buffer_start(number))
    }

    /// Adds where the memory at an address comes from.
    pub fn noting_allocation(&mut self, fault: Fault, lane: usize, address: u64) -> Fault {
        let address = self.absolute(lane, address).unwrap_or(address);
        match self.world.memory.around(address) {
            Some(found) => fault.with_note(found.site, None, format!("allocates the {} bytes", found.size)),
            None => fault,
        }
    }

    /// The absolute address of bytes that this thread may touch; `None` beyond a buffer resource.
    pub fn reach(&mut self, lane: usize, address: u64, bytes: u64, is_write: bool) -> Checked<Option<u64>> {
        let (address, verb) = (self.absolute(lane, address)?, verb(is_write));
        let Some(found) = self.world.memory.around(address) else {
            let text = format!("{verb} {bytes} bytes at the address {address:#x}, which is in no allocation");
            return Err(self.fault(Kind::OutOfBounds, lane, text));
        };
        let (offset, size) = (address.wrapping_sub(found.base), found.size);
        let is_inside = offset <= size && bytes <= size - offset;
        let is_kernel = self.cluster.device.is_some();
        let (kind, text) = match found.owner {
            _ if found.base >> 56 != address >> 56 => {
                return Err(self.fault(Kind::UseAfterFree, lane, format!("{verb} memory that was freed long before")));
            }
            Owner::Window { is_checked: true, .. } if !is_inside => return Ok(None),
            Owner::Window { base, .. } => return self.reach(lane, base.wrapping_add(offset), bytes, is_write),
            _ if let Some(freed) = found.freed => {
                let fault = self.fault(Kind::UseAfterFree, lane, format!("{verb} memory that was freed"));
                return Err(self.noting_allocation(fault.with_note(freed, None, "frees it"), lane, address));
            }
            _ if !is_inside => {
                let offset = offset as i64;
                (Kind::OutOfBounds, format!("{verb} {bytes} bytes at offset {offset} of a buffer of {size} bytes"))
            }
            Owner::Host if is_kernel => (Kind::HostMemory, format!("{verb} host memory that is not registered")),
            Owner::Device if self.is_host() => (Kind::HostMemory, format!("{verb} device memory from the host")),
            _ if is_write && found.is_constant => (Kind::Undefined, "writes a constant".into()),
            _ => return Ok(Some(address)),
        };
        Err(self.noting_allocation(self.fault(kind, lane, text), lane, address))
    }

    #[cold]
    fn race(&mut self, lane: usize, address: u64, is_write: bool, earlier: Stamp) -> Fault {
        let found = self.world.memory.at(address);
        let (offset, size) = (address - found.base, found.size);
        let other = verb(!earlier.is(Touch::Read) && !earlier.is(Touch::AtomicRead));
        let text =
            format!("{} offset {offset} of a buffer of {size} bytes, which another thread {other}", verb(is_write));
        let unordered = match earlier.thread & ASYNC {
            0 => "and nothing orders the two",
            _ => "in a copy that has not been waited for",
        };
        let fault = self.fault(Kind::Race, lane, text);
        let fault = fault.with_note(earlier.site(), Some(earlier.thread), format!("{other} it, {unordered}"));
        self.noting_allocation(fault, lane, address)
    }

    /// Gives `work` an allocation, and a visitor if races in it are possible.
    #[inline(always)]
    fn visiting<T>(
        &mut self,
        address: u64,
        work: impl FnOnce(&mut Allocation, Option<Visitor>, &mut Registers) -> T,
    ) -> Checked<T> {
        let (view, leaves_record) = (self.view(), !self.is_host() || !self.world.queue.is_empty());
        let (allocation, order) = (self.world.memory.at(address), &self.world.order);
        let is_quiet = !leaves_record && (allocation.shadow.is_empty() || order.is_settled());
        let is_shared =
            !matches!(allocation.owner, Owner::Private | Owner::Tensor) && !allocation.is_constant && !is_quiet;
        let visitor = is_shared.then_some(Visitor { order, view, thread: 0, stamp: Stamp::default(), leaves_record });
        let before = allocation.shadow.bytes;
        let outcome = work(allocation, visitor, self.regs);
        let grown = allocation.shadow.bytes - before;
        if grown > 0 {
            self.spend(grown)?;
        }
        Ok(outcome)
    }

    /// Checks bytes that were reached for a race, and records the access.
    fn touch(&mut self, lane: usize, address: u64, bytes: u64, touch: Touch, manner: Manner) -> Checked<Option<Stamp>> {
        let thread = self.thread(lane);
        let stamp =
            Stamp::new(thread | if manner.is_async { ASYNC } else { 0 }, self.world.order.now, self.site, touch);
        self.visiting(address, |allocation, visitor, _| {
            allocation.shadow.touch(address - allocation.base, bytes, &Visitor { thread, stamp, ..visitor? }).err()
        })
    }

    fn check_race(&mut self, lane: usize, address: u64, bytes: u64, touch: Touch, manner: Manner) -> Checked {
        let is_write = !matches!(touch, Touch::Read | Touch::AtomicRead);
        let earlier = self.touch(lane, address, bytes, touch, manner)?;
        earlier.map_or(Ok(()), |earlier| Err(self.race(lane, address, is_write, earlier)))
    }

    fn check_alignment(&mut self, lane: usize, address: u64, alignment: u64, is_write: bool) -> Checked {
        if address & (alignment - 1) == 0 {
            return Ok(());
        }
        let (verb, offset) = (verb(is_write), address - self.world.memory.at(address).base);
        let text = format!("{verb} at offset {offset} of a buffer, but needs an alignment of {alignment} bytes");
        Err(self.noting_allocation(self.fault(Kind::Misaligned, lane, text), lane, address))
    }

    /// Reads up to 16 bytes.
    pub fn read(&mut self, lane: usize, address: u64, bytes: u64, alignment: u64, manner: Manner) -> Checked<Datum> {
        let Some(address) = self.reach(lane, address, bytes, false)? else { return Ok(Datum::default()) };
        self.check_alignment(lane, address, alignment, false)?;
        let (thread, now) = (self.thread(lane), self.world.order.now);
        self.check_race(lane, address, bytes, if manner.is_atomic { Touch::AtomicRead } else { Touch::Read }, manner)?;
        if manner.acquires {
            self.world.order.acquire(address, thread, now);
        } else if manner.is_atomic {
            // A fence follows the read that it is meant for closely.
            const REMEMBERED: usize = 16;
            let observed = &mut self.wave.threads[lane].observed;
            observed.retain(|&(object, _)| object != address);
            observed.insert(0, (address, now));
            observed.truncate(REMEMBERED);
        }
        let reader = self.origin(Kind::Uninitialized, lane);
        let allocation = self.world.memory.at(address);
        Ok(allocation.read(address - allocation.base, bytes, reader))
    }

    /// Says whether memory has changed.
    fn write(&mut self, lane: usize, address: u64, access: &Access) -> Checked<bool> {
        let (datum, bytes, manner) = (self.regs.get(access.value, lane), access.value.ty.bytes(), access.manner);
        let Some(address) = self.reach(lane, address, bytes, true)? else { return Ok(false) };
        self.check_alignment(lane, address, access.alignment, true)?;
        let allocation = self.world.memory.at(address);
        let offset = address - allocation.base;
        let old = allocation.read(offset, bytes, datum.origin);
        let is_same = (old.bits, old.unknown) == (datum.bits, datum.unknown);
        allocation.write(offset, bytes, datum);
        let plain = if is_same { Touch::Rewrite } else { Touch::Write };
        self.check_race(lane, address, bytes, if manner.is_atomic { Touch::AtomicWrite } else { plain }, manner)?;
        let released = if manner.releases { Some(self.moment(lane)) } else { self.wave.threads[lane].fence };
        if let Some(moment) = released.filter(|_| manner.is_atomic) {
            self.world.order.release(address, moment);
            self.world.order.tick();
        }
        if datum.unknown != 0 || manner.is_atomic {
            self.spend(0)?;
        }
        Ok(!is_same)
    }

    fn address_in(&self, access: &Access, lane: usize) -> u64 {
        self.regs.row(access.address)[lane].get().wrapping_add(access.offset)
    }

    pub fn load(&mut self, access: &Access) -> Checked {
        self.need(access.address)?;
        let mut rest = self.mask;
        while let Some(lane) = Lanes(rest).next() {
            let (address, bytes) = (self.address_in(access, lane), access.value.ty.bytes());
            rest = self.run_of::<false>(rest, address, access)?;
            if rest >> lane & 1 == 1 {
                let datum = self.read(lane, address, bytes, access.alignment, access.manner)?;
                self.regs.set(access.value, lane, datum);
                rest &= rest - 1;
            }
        }
        Ok(())
    }

    pub fn store(&mut self, access: &Access) -> Checked {
        self.need(access.address)?;
        let (mut rest, mut has_changed) = (self.mask, !access.manner.is_atomic);
        while let Some(lane) = Lanes(rest).next() {
            let address = self.address_in(access, lane);
            rest = self.run_of::<true>(rest, address, access)?;
            if rest >> lane & 1 == 1 {
                has_changed |= self.write(lane, address, access)?;
                rest &= rest - 1;
            }
        }
        self.world.version += u64::from(has_changed);
        if has_changed && access.manner.is_atomic {
            self.wave.idle_polls = 0;
        }
        Ok(())
    }

    /// The quick way for the first lanes of `lanes`, as long as they stay in one allocation and nothing is amiss. Gives
    /// the lanes that are left.
    fn run_of<const WRITES: bool>(&mut self, lanes: u64, first: u64, access: &Access) -> Checked<u64> {
        let ty = access.value.ty;
        if access.manner != Manner::PLAIN || u64::from(ty.width()) != 8 * ty.bytes() {
            return Ok(lanes);
        }
        let lane = lanes.trailing_zeros() as usize;
        let Some(reached) = self.reach(lane, first, ty.bytes(), WRITES)? else { return Ok(lanes) };
        if first >> 32 != 0 && reached != first {
            return Ok(lanes);
        }
        match ty.bytes() {
            1 => self.run_sized::<WRITES, 1>(lanes, first, reached, access),
            2 => self.run_sized::<WRITES, 2>(lanes, first, reached, access),
            4 => self.run_sized::<WRITES, 4>(lanes, first, reached, access),
            8 => self.run_sized::<WRITES, 8>(lanes, first, reached, access),
            _ => Ok(lanes),
        }
    }

    fn run_sized<const WRITES: bool, const BYTES: usize>(
        &mut self,
        lanes: u64,
        first: u64,
        reached: u64,
        access: &Access,
    ) -> Checked<u64> {
        let (first_thread, now, site) = (self.thread(0), self.world.order.now, self.site);
        let is_cluster = self.cluster.blocks.len() > 1;
        self.visiting(reached, |allocation, mut visitor, regs| {
            let (addresses, values) = (regs.row(access.address), regs.row(access.value));
            let shift = access.offset.wrapping_add(reached - allocation.base).wrapping_sub(first);
            let (last, all_known) = (allocation.size - BYTES as u64, u64::MAX >> (64 - 8 * BYTES));
            let unknown_lanes = if WRITES { regs.unknown_lanes(access.value) } else { 0 };
            if !WRITES && lanes > 1 && lanes & lanes.wrapping_add(1) == 0 {
                let count = lanes.trailing_ones() as usize;
                let offsets = addresses[..count].iter().map(|address| address.get().wrapping_add(shift));
                let reader = visitor.as_mut().map(|it| it.at(Stamp::new(first_thread, now, site, Touch::Read)));
                if read_wave::<BYTES>(allocation, offsets, access.alignment, values, reader, is_cluster).is_some() {
                    regs.mark_known(access.value, lanes);
                    return 0;
                }
            }
            let mut rest = lanes;
            while let Some(lane) = Lanes(rest).next() {
                let offset = addresses[lane].get().wrapping_add(shift);
                if offset > last || offset & (access.alignment - 1) != 0 || unknown_lanes >> lane & 1 == 1 {
                    break;
                }
                let is_known = word_at::<BYTES>(&allocation.known, offset) == all_known;
                let old = word_at::<BYTES>(&allocation.data, offset);
                let touch = match WRITES {
                    true if is_known && old == values[lane].get() => Touch::Rewrite,
                    true => Touch::Write,
                    false if is_known => Touch::Read,
                    false => break,
                };
                let visitor =
                    visitor.as_mut().map(|it| it.at(Stamp::new(first_thread + lane as u32, now, site, touch)));
                if visitor.is_some_and(|visitor| allocation.shadow.touch(offset, BYTES as u64, visitor).is_err()) {
                    break;
                }
                if WRITES {
                    let place = offset as usize..offset as usize + BYTES;
                    allocation.data[place.clone()].copy_from_slice(&values[lane].get().to_le_bytes()[..BYTES]);
                    allocation.known[place].fill(0xFF);
                } else {
                    values[lane].set(old);
                }
                rest &= rest - 1;
            }
            if !WRITES {
                regs.mark_known(access.value, lanes & !rest);
            }
            rest
        })
    }

    pub fn read_bytes(&mut self, lane: usize, address: u64, count: u64, manner: Manner) -> Checked<Bytes> {
        let reached = if count == 0 { None } else { self.reach(lane, address, count, false)? };
        let Some(address) = reached else {
            self.hold(count)?;
            return Ok(Bytes::known(vec![0; count as usize]));
        };
        self.check_race(lane, address, count, Touch::Read, manner)?;
        self.world.steps += count / 64;
        let allocation = self.world.memory.at(address);
        let start = address - allocation.base;
        let range = start as usize..(start + count) as usize;
        let (data, known) = (allocation.data[range.clone()].to_vec(), allocation.known[range].to_vec());
        let unknown =
            (0..count).take_while(|_| !allocation.origins.is_empty()).filter(|&at| known[at as usize] != 0xFF);
        let origins = unknown.filter_map(|at| Some((at, *allocation.origins.get(&(start + at))?))).collect();
        Ok(Bytes { data, known, origins })
    }

    pub fn write_bytes(&mut self, lane: usize, address: u64, bytes: &Bytes, manner: Manner) -> Checked {
        let count = bytes.data.len() as u64;
        let reached = if count == 0 { None } else { self.reach(lane, address, count, true)? };
        let Some(address) = reached else { return Ok(()) };
        let allocation = self.world.memory.at(address);
        let start = address - allocation.base;
        let range = start as usize..(start + count) as usize;
        let is_same = allocation.data[range.clone()] == bytes.data && allocation.known[range.clone()] == bytes.known;
        allocation.data[range.clone()].copy_from_slice(&bytes.data);
        allocation.known[range].copy_from_slice(&bytes.known);
        if !allocation.origins.is_empty() {
            (start..start + count).for_each(|at| _ = allocation.origins.remove(&at));
        }
        allocation.origins.extend(bytes.origins.iter().map(|&(at, origin)| (start + at, origin)));
        self.world.version += 1;
        self.world.steps += count / 64;
        self.check_race(lane, address, count, if is_same { Touch::Rewrite } else { Touch::Write }, manner)
    }

    pub fn copy(&mut self, lane: usize, [to, from, count]: [u64; 3], manner: Manner) -> Checked {
        let bytes = self.read_bytes(lane, from, count, manner)?;
        self.write_bytes(lane, to, &bytes, manner)
    }

    /// Writes `count` copies of a pattern.
    pub fn fill(&mut self, lane: usize, to: u64, pattern: &[u8], count: u64) -> Checked {
        match count > 0 && self.reach(lane, to, count.saturating_mul(pattern.len() as u64), true)?.is_some() {
            true => self.write_bytes(lane, to, &Bytes::known(pattern.repeat(count as usize)), Manner::PLAIN),
            false => Ok(()),
        }
    }

    pub fn read_word(&mut self, lane: usize, address: u64, bytes: u64) -> Checked<u64> {
        let datum = self.read(lane, address, bytes, 1, Manner::PLAIN)?;
        Ok(self.used(lane, datum)? as u64)
    }

    /// A string that ends in a zero.
    pub fn read_text(&mut self, lane: usize, address: u64) -> Checked<Vec<u8>> {
        let bytes = (0..).map(|at| self.read_word(lane, address.wrapping_add(at), 1).map(|byte| byte as u8));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }

    pub fn free(&mut self, lane: usize, address: u64) -> Checked {
        if address == 0 {
            return Ok(());
        }
        let found = self.world.memory.around(address).filter(|found| found.base == address);
        let fault = match found.map(|found| (found.freed, found.is_on_heap, found.size)) {
            Some((Some(freed), ..)) => {
                self.fault(Kind::UseAfterFree, lane, "frees memory again").with_note(freed, None, "frees it first")
            }
            Some((None, true, size)) => {
                let Some(earlier) = self.touch(lane, address, size, Touch::Write, Manner::PLAIN)? else {
                    self.world.memory.release(address, self.site);
                    return Ok(());
                };
                let fault = self.fault(Kind::UseAfterFree, lane, "frees memory that may still be in use");
                fault.with_note(earlier.site(), Some(earlier.thread), "uses it, and nothing orders the two")
            }
            _ => self.fault(Kind::Undefined, lane, "frees something that is not an allocation on the heap"),
        };
        Err(self.noting_allocation(fault, lane, address))
    }

    /// The address of constant words, which is the same for the same words.
    pub fn record(&mut self, lane: usize, words: &[u64]) -> Checked<u64> {
        if let Some(&address) = self.world.records.get(words) {
            return Ok(address);
        }
        let allocation = self.allocate(lane, 8 * words.len() as u64, Owner::Both)?;
        allocation.initialize(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
        allocation.is_constant = true;
        let address = allocation.base;
        self.world.records.insert(words.to_vec(), address);
        Ok(address)
    }

    /// The address of a buffer resource.
    pub fn window(&mut self, lane: usize, base: u64, size: u64, is_checked: bool) -> Checked<u64> {
        // No record is a word that is all ones and three more.
        let key = vec![u64::MAX, base, size, is_checked.into()];
        if let Some(&address) = self.world.records.get(&key) {
            return Ok(address);
        }
        let size = size.min(super::memory::MOST_ALLOCATION_BYTES);
        let address = self.allocate(lane, size, Owner::Window { base, is_checked })?.base;
        self.world.records.insert(key, address);
        Ok(address)
    }
}
