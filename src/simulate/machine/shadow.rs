//! For each piece of an allocation, the accesses with which a later one could race.
//!
//! A cell keeps the last plain write and two of the accesses since: the latest, and the one that the fewest barriers
//! would order. That finds every race where barriers and streams are all the ordering there is, and invents none.

use super::order::{Order, Stamp, Touch, View};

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
    /// A bit for each of the first cells to which further reads add nothing, until a write or the next barrier.
    crowded: Vec<u64>,
    /// The first thread of the block that those are about, when it last met, and the size of a read.
    crowd: (u32, u32, usize),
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

    /// Whether the whole block follows the write, and another wave has read since the last barrier, as this one has.
    #[inline(always)]
    fn is_crowded(&self, cell: &Cell) -> bool {
        let (View { block, wave, .. }, Cell { write, farthest, .. }) = (self.view, *cell);
        let is_rival = block.has(farthest.thread) && !wave.has(farthest.thread) && farthest.time >= block.synced;
        is_rival && farthest.is(Touch::Read) && self.is_old(write)
    }

    #[inline(always)]
    fn is_old(&self, write: Stamp) -> bool {
        write.thread < self.view.floor || self.view.block.has(write.thread) && write.time < self.view.block.synced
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
        self.crowded.clear();
        match self.cell(offset, bytes) {
            Some(cell) if visitor.stamp.is(Touch::Read) => visitor.read(cell),
            Some(cell) => visitor.visit(cell),
            None => self.touch_range(offset, offset + bytes, visitor),
        }
    }

    /// The same for aligned plain reads by one lane after another, from the reader's.
    #[inline(always)]
    pub fn read_wave<const BYTES: usize>(
        &mut self,
        offsets: impl Iterator<Item = u64> + Clone,
        reader: &mut Visitor,
    ) -> Result<(), Stamp> {
        const MOST_CROWDED_WORDS: usize = 256;
        let crowd = (reader.view.block.first, reader.view.block.synced, BYTES);
        if std::mem::replace(&mut self.crowd, crowd) != crowd {
            self.crowded.clear();
        }
        // Later waves mostly read a few neighbouring cells, all of them crowded.
        let first = offsets.clone().next().unwrap_or(0) / BYTES as u64;
        if let Some(&bits) = self.crowded.get(first as usize / 64).filter(|&bits| bits >> (first % 64) & 1 == 1) {
            let cells = offsets.clone().map(|offset| offset / BYTES as u64);
            let (wanted, spread) =
                cells.fold((0u64, 0), |(all, spread), cell| (all | 1 << (cell % 64), spread | (cell ^ first)));
            if spread < 64 && wanted & !bits == 0 {
                return Ok(());
            }
        }
        let mut recent = [u64::MAX; 2];
        for (offset, thread) in offsets.zip(reader.thread..) {
            let (word, bit) = (offset as usize / BYTES / 64, 1 << (offset / BYTES as u64 % 64));
            // Of neighbouring lanes that read one place, two stand for all.
            if (recent[0] ^ offset) | (recent[1] ^ offset) == 0
                || self.crowded.get(word).is_some_and(|bits| bits & bit != 0)
            {
                continue;
            }
            recent = [offset, recent[0]];
            reader.at(reader.stamp.by(thread));
            let Some(cell) = self.cell(offset, BYTES as u64) else {
                self.touch_range(offset, offset + BYTES as u64, reader)?;
                continue;
            };
            // The first two reads since a write that the whole block follows need no choice of which to keep.
            if reader.leaves_record
                && cell.farthest.time == 0
                && !cell.latest.is(Touch::AtomicWrite)
                && reader.is_old(cell.write)
            {
                cell.farthest = std::mem::replace(&mut cell.latest, reader.stamp);
            } else {
                reader.read(cell)?;
            }
            if reader.is_crowded(cell) && word < MOST_CROWDED_WORDS {
                self.crowded.resize(self.crowded.len().max(word + 1), 0);
                self.crowded[word] |= bit;
            }
        }
        Ok(())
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
