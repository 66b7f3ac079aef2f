//! Happens-before: whether one access is ordered before another in every schedule.
//!
//! Most answers come from comparing numbers. Threads are numbered through the whole run, so that a job, a block and a
//! wave are each a range, and each range knows when it last met at a barrier. The other edges, through atomics,
//! mbarriers and named barriers, are logged, and searched only for an access that nothing simpler has ordered.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::Site;
use super::grid::Shape;

pub const HOST: u32 = u32::MAX >> 1;
/// Marks the unit that does a thread's asynchronous copies. No barrier waits for it.
pub const ASYNC: u32 = 1 << 31;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[repr(u8)]
pub enum Touch {
    #[default]
    Read,
    AtomicRead,
    AtomicWrite,
    Write,
    /// A write that leaves the value as it was.
    Rewrite,
}

/// An access. The default is one that precedes everything.
#[derive(Clone, Copy, Default)]
pub struct Stamp {
    pub thread: u32,
    pub time: u32,
    /// The site, and in the low bits the touch.
    what: u32,
}

impl Stamp {
    #[inline]
    pub fn new(thread: u32, time: u32, site: Site, touch: Touch) -> Stamp {
        Stamp { thread, time, what: site.0 << 3 | touch as u32 }
    }

    pub fn site(self) -> Site {
        Site(self.what >> 3)
    }

    #[inline]
    pub fn is(self, touch: Touch) -> bool {
        self.what & 7 == touch as u32
    }

    #[inline]
    pub fn by(self, thread: u32) -> Stamp {
        Stamp { thread, ..self }
    }

    pub fn with(self, touch: Touch) -> Stamp {
        Stamp::new(self.thread, self.time, self.site(), touch)
    }
}

/// A block or a wave, all of whose accesses before the time `synced` precede what any of its threads does next.
#[derive(Clone, Copy, Default)]
pub struct Team {
    pub first: u32,
    pub count: u32,
    pub synced: u32,
}

impl Team {
    #[inline]
    pub fn has(self, thread: u32) -> bool {
        thread.wrapping_sub(self.first) < self.count
    }
}

/// What the threads of one wave come after.
#[derive(Clone, Copy, Default)]
pub struct View {
    /// `None` on the host.
    pub job: Option<usize>,
    /// All threads below this one.
    pub floor: u32,
    pub block: Team,
    pub wave: Team,
}

impl View {
    /// The quick test. If it fails, [`Order::precedes`] decides.
    #[inline]
    pub fn sees(&self, thread: u32, earlier: Stamp) -> bool {
        let has_met = |team: Team| team.has(earlier.thread) && earlier.time < team.synced;
        earlier.thread < self.floor || has_met(self.block) || earlier.thread == thread || has_met(self.wave)
    }
}

/// A launch, a copy or another step of a stream.
pub struct Job {
    pub threads: Range<u32>,
    pub shape: Shape,
    pub is_kernel: bool,
    pub after: Vec<usize>,
    /// As in [`View`].
    pub floor: u32,
    /// Of two jobs of one chain, the earlier precedes the later.
    chain: usize,
    is_continued: bool,
    queued_at: u32,
    /// When the host had waited for it.
    settled_at: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    Thread(u32),
    Wave(u32),
    Block(u32),
}

/// Whoever acquires `object` after the time `published` follows the scope's accesses at the times `covered`.
struct Release {
    object: u64,
    published: u32,
    covered: Range<u32>,
}

struct Acquire {
    thread: u32,
    time: u32,
    /// It follows what was published until then.
    seen: u32,
}

/// A thread's place in the order, such as that of a fence.
#[derive(Clone, Copy)]
pub struct Moment {
    pub thread: u32,
    pub times: [u32; 2],
    pub view: View,
}

pub struct Order {
    pub now: u32,
    pub jobs: Vec<Job>,
    /// The host has waited for all jobs before this one.
    first_unsettled: usize,
    releases: FxHashMap<Scope, Vec<Release>>,
    acquires: FxHashMap<u64, Vec<Acquire>>,
    pub logged_bytes: u64,
    ancestry: RefCell<FxHashMap<[usize; 2], bool>>,
}

impl Order {
    pub fn new() -> Order {
        let (jobs, releases, acquires, ancestry) = Default::default();
        Order { now: 1, jobs, first_unsettled: 0, releases, acquires, logged_bytes: 0, ancestry }
    }

    /// Gives a time after all so far.
    pub fn tick(&mut self) -> u32 {
        self.now = self.now.saturating_add(1);
        self.now
    }

    pub fn next_thread(&self) -> u32 {
        self.jobs.last().map_or(1, |job| job.threads.end)
    }

    pub fn host_floor(&self) -> u32 {
        self.jobs.get(self.first_unsettled).map_or(self.next_thread(), |job| job.threads.start)
    }

    /// The caller has checked that the threads can be numbered.
    pub fn add_job(&mut self, shape: Shape, is_kernel: bool, mut after: Vec<usize>) -> usize {
        after.sort_unstable();
        let (first, id) = (self.next_thread(), self.jobs.len());
        let mut floor = after.iter().map(|&job| self.jobs[job].floor).fold(self.host_floor(), u32::max);
        for threads in after.iter().map(|&job| &self.jobs[job].threads) {
            floor = if floor >= threads.start { floor.max(threads.end) } else { floor };
        }
        let tail = after.iter().copied().find(|&job| !self.jobs[job].is_continued);
        let chain = tail.map_or(id, |tail| {
            self.jobs[tail].is_continued = true;
            self.jobs[tail].chain
        });
        let (threads, queued_at) = (first..first + shape.threads() as u32, self.tick());
        let (is_continued, settled_at) = (false, None);
        self.jobs.push(Job { threads, shape, is_kernel, after, floor, chain, is_continued, queued_at, settled_at });
        id
    }

    /// The host has waited for the job, and so for all before it.
    pub fn settle(&mut self, job: usize) {
        let (mut pending, now) = (vec![job], self.now);
        while let Some(job) = pending.pop() {
            if self.jobs[job].settled_at.is_none() {
                self.jobs[job].settled_at = Some(now);
                pending.extend(&self.jobs[job].after);
            }
        }
        while self.jobs.get(self.first_unsettled).is_some_and(|job| job.settled_at.is_some()) {
            self.first_unsettled += 1;
        }
        if self.is_settled() {
            (self.releases, self.acquires, self.ancestry, self.logged_bytes) = Default::default();
        }
    }

    pub fn is_settled(&self) -> bool {
        self.first_unsettled == self.jobs.len()
    }

    /// `None` for the host.
    pub fn job_of(&self, thread: u32) -> Option<usize> {
        let job = self.jobs.partition_point(|job| job.threads.end <= thread & !ASYNC);
        (job < self.jobs.len()).then_some(job)
    }

    fn job_precedes(&self, earlier: usize, later: usize) -> bool {
        let (first, second) = (&self.jobs[earlier], &self.jobs[later]);
        if earlier >= later {
            return false;
        }
        if first.chain == second.chain || first.settled_at.is_some_and(|time| time < second.queued_at) {
            return true;
        }
        *self.ancestry.borrow_mut().entry([earlier, later]).or_insert_with(|| {
            let (mut pending, mut seen) = (vec![later], FxHashSet::default());
            while let Some(job) = pending.pop() {
                if self.jobs[job].chain == first.chain {
                    return true;
                }
                pending.extend(self.jobs[job].after.iter().filter(|&&job| job >= earlier && seen.insert(job)));
            }
            false
        })
    }

    /// Whether streams and the host's waits order the access before all of the view's job.
    pub fn is_of_earlier_job(&self, earlier: Stamp, view: &View) -> bool {
        match (self.job_of(earlier.thread), view.job) {
            (Some(earlier), Some(later)) => self.job_precedes(earlier, later),
            (Some(earlier), None) => self.jobs[earlier].settled_at.is_some(),
            (None, Some(later)) => earlier.time < self.jobs[later].queued_at,
            (None, None) => true,
        }
    }

    fn scopes_of(&self, thread: u32) -> impl Iterator<Item = Scope> + use<> {
        let teams = self.job_of(thread).filter(|_| thread & ASYNC == 0).map(|job| {
            let Job { threads, shape, .. } = &self.jobs[job];
            let in_block = (thread - threads.start) % shape.block_threads();
            [Scope::Wave(thread - in_block % shape.wave_size), Scope::Block(thread - in_block)]
        });
        [Scope::Thread(thread)].into_iter().chain(teams.into_iter().flatten())
    }

    /// Publishes what comes before a moment. The caller lets time pass afterwards.
    pub fn release(&mut self, object: u64, Moment { thread, times: [since, until], view }: Moment) {
        let (wave, block, published) = (view.wave, view.block, self.now);
        let scopes = [
            (Scope::Thread(thread), since..until.saturating_add(1)),
            (Scope::Wave(wave.first), 0..wave.synced),
            (Scope::Block(block.first), 0..block.synced),
        ];
        for (scope, covered) in scopes.into_iter().filter(|(_, covered)| !covered.is_empty()) {
            let list = self.releases.entry(scope).or_default();
            if list.last().is_none_or(|last| last.object != object || last.covered != covered) {
                list.push(Release { object, published, covered });
                self.logged_bytes += 4 * size_of::<Release>() as u64;
            }
        }
    }

    pub fn acquire(&mut self, object: u64, thread: u32, seen: u32) {
        let (list, time) = (self.acquires.entry(object).or_default(), self.now);
        // A thread that spins would log every round.
        if list.last().is_none_or(|last| (last.thread, last.time, last.seen) != (thread, time, seen)) {
            list.push(Acquire { thread, time, seen });
            self.logged_bytes += 2 * size_of::<Acquire>() as u64;
        }
    }

    #[cold]
    pub fn precedes(&self, earlier: Stamp, thread: u32, view: &View) -> bool {
        if self.is_of_earlier_job(earlier, view) {
            return true;
        }
        let is_seen =
            |acquire: &Acquire| view.sees(thread, Stamp { thread: acquire.thread, time: acquire.time, what: 0 });
        let (mut pending, mut next) = (vec![(earlier.thread, earlier.time)], 0);
        let (mut scopes_reached, mut objects_reached) = (FxHashMap::default(), FxHashMap::default());
        while let Some(&(thread, time)) = pending.get(next) {
            next += 1;
            let mut onward = Vec::new();
            for scope in self.scopes_of(thread).filter(|&scope| is_earliest(&mut scopes_reached, scope, time)) {
                let releases = self.releases.get(&scope).map_or(&[][..], Vec::as_slice);
                let later = &releases[releases.partition_point(|release| release.published < time)..];
                for &Release { object, published, .. } in later.iter().filter(|it| it.covered.contains(&time)) {
                    if !is_earliest(&mut objects_reached, object, published) {
                        continue;
                    }
                    let acquires = self.acquires.get(&object).into_iter().flatten().rev();
                    let acquires =
                        acquires.take_while(move |it| it.time >= published).filter(move |it| it.seen >= published);
                    if acquires.clone().any(is_seen) {
                        return true;
                    }
                    onward.push(acquires);
                }
            }
            pending.extend(onward.into_iter().flatten().map(|acquire| (acquire.thread, acquire.time)));
        }
        false
    }
}

/// Notes the time at which a search reaches something, and says whether it had not got there sooner.
fn is_earliest<K: Eq + std::hash::Hash>(reached: &mut FxHashMap<K, u32>, key: K, time: u32) -> bool {
    let earliest = reached.entry(key).or_insert(u32::MAX);
    let is_earlier = time < *earliest;
    *earliest = time.min(*earliest);
    is_earlier
}
