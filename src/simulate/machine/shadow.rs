//! For each piece of an allocation, the accesses with which a later one could race.
//!
//! A cell keeps the last plain write and two of the accesses since: the latest, and the one that the fewest barriers
//! would order. That finds every race where barriers and streams are all the ordering there is, and invents none.

use super::order::{ASYNC, Order, Stamp, Touch, View};

const PAGE_SHIFT: u32 = 10;

#[derive(Clone, Copy, Default)]
struct Cell {
    write: Stamp,
    latest: Stamp,
    farthest: Stamp,
}

/// Its cells are as large as the accesses so far allow.
#[derive(Clone, Default)]
struct Page {
    shift: u32,
    cells: Box<[Cell]>,
}

#[derive(Clone, Default)]
pub struct Shadow {
    pages: Vec<Page>,
    pub bytes: u64,
    /// The time of the last access that was no plain read; the end of time after an asynchronous one.
    written_at: u32,
    /// Reads of a block's own memory that can race with nothing so far. Mostly a barrier makes them void before they
    /// would matter, so they are recorded only when another access comes first.
    deferred: Vec<WaveRead>,
    deferred_offsets: Vec<u32>,
}

#[derive(Clone)]
struct WaveRead {
    view: View,
    /// That of the first lane.
    stamp: Stamp,
    bytes: u64,
    lanes: usize,
}

pub struct Visitor<'a> {
    pub order: &'a Order,
    pub view: View,
    /// Whose order counts. It differs from the stamp's for an asynchronous copy.
    pub thread: u32,
    pub stamp: Stamp,
    /// The host's accesses need no record while the device has nothing to do.
    pub leaves_record: bool,
}

impl Visitor<'_> {
    /// For an access of the stamp's own thread.
    #[inline(always)]
    pub fn at(&mut self, stamp: Stamp) -> &mut Self {
        (self.thread, self.stamp) = (stamp.thread, stamp);
        self
    }

    #[inline(always)]
    fn follows(&self, earlier: Stamp) -> Result<(), Stamp> {
        let is_ordered = self.view.sees(self.thread, earlier) || self.order.precedes(earlier, self.thread, &self.view);
        if is_ordered { Ok(()) } else { Err(earlier) }
    }

    /// How wide a barrier it would take to order the access; 0 if it is ordered.
    #[inline(always)]
    fn distance(&self, earlier: Stamp) -> u8 {
        let View { block, wave, floor, .. } = self.view;
        match earlier.thread {
            thread if !block.has(thread) => {
                if thread < floor {
                    0
                } else {
                    self.distance_beyond_block(earlier)
                }
            }
            _ if earlier.time < block.synced => 0,
            thread if !wave.has(thread) => 2,
            thread => u8::from(thread != self.thread && earlier.time >= wave.synced),
        }
    }

    #[inline(never)]
    fn distance_beyond_block(&self, earlier: Stamp) -> u8 {
        match self.view.job.is_some_and(|job| self.order.jobs[job].threads.contains(&earlier.thread)) {
            true => 3,
            false if self.order.is_of_earlier_job(earlier, &self.view) => 0,
            false => 4,
        }
    }

    #[inline(always)]
    fn share(&self, cell: &mut Cell, stamp: Stamp) {
        if self.leaves_record {
            if self.distance(cell.latest) >= self.distance(cell.farthest) {
                cell.farthest = cell.latest;
            }
            cell.latest = stamp;
        }
    }

    #[inline(always)]
    fn read(&self, cell: &mut Cell) -> Result<(), Stamp> {
        self.follows(cell.write)?;
        for other in [cell.latest, cell.farthest] {
            if other.is(Touch::AtomicWrite) {
                self.follows(other)?;
            }
        }
        self.share(cell, self.stamp);
        Ok(())
    }

    #[inline(always)]
    fn visit(&self, cell: &mut Cell) -> Result<(), Stamp> {
        let (stamp, others) = (self.stamp, [cell.latest, cell.farthest]);
        if stamp.is(Touch::Read) {
            return self.read(cell);
        }
        if stamp.is(Touch::AtomicRead) || stamp.is(Touch::AtomicWrite) {
            self.follows(cell.write)?;
            let is_plain = |other: &Stamp| other.is(Touch::Read) || other.is(Touch::Rewrite);
            let mut conflicts = others.into_iter().filter(|other| stamp.is(Touch::AtomicWrite) && is_plain(other));
            conflicts.try_for_each(|other| self.follows(other))?;
            self.share(cell, stamp);
            return Ok(());
        }
        // Threads may all store the same value. What they would overwrite otherwise is still remembered.
        let is_same = stamp.is(Touch::Rewrite);
        let mut conflicts = others.into_iter().filter(|other| !(is_same && other.is(Touch::Rewrite)));
        conflicts.try_for_each(|other| self.follows(other))?;
        match self.follows(cell.write) {
            Err(earlier) if is_same => self.share(cell, earlier.with(Touch::Rewrite)),
            Err(earlier) => return Err(earlier),
            Ok(()) if is_same => {}
            Ok(()) => *cell = Cell::default(),
        }
        cell.write = stamp;
        Ok(())
    }
}

impl Shadow {
    #[inline(always)]
    fn cell(&mut self, offset: u64, bytes: u64) -> Option<&mut Cell> {
        let page = self.pages.get_mut((offset >> PAGE_SHIFT) as usize)?;
        let fits = 1 << page.shift == bytes && offset & (bytes - 1) == 0;
        page.cells.get_mut((offset % (1 << PAGE_SHIFT) / bytes.max(1)) as usize).filter(|_| fits)
    }

    /// Checks and records an access. The error is the one that it races with.
    #[inline(always)]
    pub fn touch(&mut self, offset: u64, bytes: u64, visitor: &Visitor) -> Result<(), Stamp> {
        if !self.deferred.is_empty() {
            self.record_deferred(visitor);
        }
        if !visitor.stamp.is(Touch::Read) {
            let time = if visitor.stamp.thread & ASYNC == 0 { visitor.stamp.time } else { u32::MAX };
            self.written_at = self.written_at.max(time);
        }
        match self.cell(offset, bytes) {
            Some(cell) if visitor.stamp.is(Touch::Read) => visitor.read(cell),
            Some(cell) => visitor.visit(cell),
            None => self.touch_range(offset, offset + bytes, visitor),
        }
    }

    /// The same for plain reads by one lane after another, from the reader's. `is_local` says that no other block can
    /// reach the memory.
    #[inline(always)]
    pub fn read_wave(
        &mut self,
        offsets: impl ExactSizeIterator<Item = u64>,
        bytes: u64,
        reader: &mut Visitor,
        is_local: bool,
    ) -> Result<(), Stamp> {
        const MOST_DEFERRED: usize = 1 << 17;
        let Visitor { view, stamp, .. } = *reader;
        let is_full = self.deferred_offsets.len() > MOST_DEFERRED;
        if self.deferred.last().is_some_and(|last| is_full || last.stamp.time < view.block.synced) {
            self.record_deferred(reader);
        }
        if !is_local || self.written_at >= view.block.synced {
            return (offsets.zip(stamp.thread..))
                .try_for_each(|(at, thread)| self.touch(at, bytes, reader.at(stamp.by(thread))));
        }
        let room = self.deferred_offsets.capacity();
        self.deferred.push(WaveRead { view, stamp, bytes, lanes: offsets.len() });
        self.deferred_offsets.extend(offsets.map(|offset| offset as u32));
        self.bytes += 8 * (self.deferred_offsets.capacity() - room) as u64;
        Ok(())
    }

    /// Drops those that the block's last barrier has ordered before all that is to come.
    #[inline(never)]
    fn record_deferred(&mut self, next: &Visitor) {
        let (mut reads, mut offsets) = (std::mem::take(&mut self.deferred), std::mem::take(&mut self.deferred_offsets));
        let mut start = 0;
        for WaveRead { view, stamp, bytes, lanes } in reads.drain(..) {
            let own = &offsets[start..][..if stamp.time < next.view.block.synced { 0 } else { lanes }];
            for (&offset, thread) in own.iter().zip(stamp.thread..) {
                _ = self.touch(offset.into(), bytes, &Visitor { view, thread, stamp: stamp.by(thread), ..*next });
            }
            start += lanes;
        }
        offsets.clear();
        (self.deferred, self.deferred_offsets) = (reads, offsets);
    }

    #[inline(never)]
    fn touch_range(&mut self, mut start: u64, end: u64, visitor: &Visitor) -> Result<(), Stamp> {
        while start < end {
            let (number, first) = ((start >> PAGE_SHIFT) as usize, start % (1 << PAGE_SHIFT));
            let last = (first + end - start).min(1 << PAGE_SHIFT);
            start += last - first;
            if !visitor.leaves_record && self.pages.get(number).is_none_or(|page| page.cells.is_empty()) {
                continue;
            }
            if self.pages.len() <= number {
                self.bytes += ((number + 1 - self.pages.len()) * size_of::<Page>()) as u64;
                self.pages.resize(number + 1, Page::default());
            }
            let (page, shift) = (&mut self.pages[number], (first | last).trailing_zeros());
            if page.cells.is_empty() || shift < page.shift {
                let coarse = |index: usize| page.cells.get(index << shift >> page.shift).copied().unwrap_or_default();
                let cells: Box<[Cell]> = (0..1 << (PAGE_SHIFT - shift)).map(coarse).collect();
                self.bytes += ((cells.len() - page.cells.len()) * size_of::<Cell>()) as u64;
                *page = Page { shift, cells };
            }
            let cells = &mut page.cells[(first >> page.shift) as usize..(last >> page.shift) as usize];
            cells.iter_mut().try_for_each(|cell| visitor.visit(cell))?;
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }
}
